//! What unirt promises of freed USM beyond the specification, on drivers that hold work back.

use std::process::Command;

use anyhow::{Result, ensure};
use unirt_kits::{Rig, SimReport, build_library};

const BOTH: [Rig; 2] = [Rig::CudaSim, Rig::LevelZeroSim];

/// Runs one of the workload's checks with this `UNIRT_POOL_SIZE`. No call may fail, and nothing leak.
fn check(rig: Rig, name: &str, size: &str) -> Result<SimReport> {
    let adapter = build_library(&format!("unirt-{}-plugin", rig.adapter()))?;
    let mut workload = Command::new(env!("CARGO_BIN_EXE_unirt-workload"));
    let file = tempfile::NamedTempFile::new()?;
    rig.apply(&mut workload)?;
    SimReport::request(&mut workload, file.path())?;
    workload.env("UR_ADAPTERS_FORCE_LOAD", adapter).env("UNIRT_PERSONALITY", "native");
    // That check of Level Zero's layer refuses to destroy physical memory.
    workload.env_remove("ZE_ENABLE_HANDLE_LIFETIME");
    // Work that nobody asks about is held back for up to an hour.
    workload.env("UNIRT_SIM_DELAY", "3600000000").env("UNIRT_CACHE_SIZE", "0");
    let output = workload.env("UNIRT_POOL_SIZE", size).arg(name).output()?;
    let [errors, log] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(
        output.status.success() && errors.is_empty(),
        "{rig}: {}\n{errors}{log}",
        output.status
    );
    let report = SimReport::read(file.path())?;
    report.check().map(|()| report)
}

#[test]
fn freed_memory_is_used_again_unless_the_size_is_zero() -> Result<()> {
    let [on, off] = ["", "0"].map(|size| check(Rig::CudaSim, "pool-reuse", size));
    let [on, off] = [on?.calls, off?.calls];
    assert_eq!([on["cuMemAlloc_v2"], off["cuMemAlloc_v2"]], [1, 100]);
    // A queue that has been finished needs no marker.
    assert!(on.get("cuEventRecord") <= off.get("cuEventRecord"));
    Ok(())
}

#[test]
fn freed_memory_comes_back_only_after_the_work_in_flight() -> Result<()> {
    BOTH.into_iter().try_for_each(|rig| check(rig, "pool-gate", "").map(drop))
}

#[test]
fn a_free_waits_for_a_copy_of_its_memory_to_the_host() -> Result<()> {
    BOTH.into_iter().try_for_each(|rig| check(rig, "pool-copy-out", "").map(drop))
}

#[test]
fn no_kind_of_work_writes_to_the_next_user_of_its_memory() -> Result<()> {
    check(Rig::CudaSim, "pool-ways", "").map(drop)
}

#[test]
fn freed_memory_stays_within_the_limit_and_goes_with_its_context() -> Result<()> {
    check(Rig::CudaSim, "pool-bound", "1M").map(drop)
}

#[test]
fn the_limit_is_for_each_device_and_the_host_across_contexts() -> Result<()> {
    check(Rig::CudaSim, "pool-bound-of-each-device", "1M").map(drop)
}

#[test]
fn only_memory_that_was_advised_or_exported_is_not_kept() -> Result<()> {
    check(Rig::CudaSim, "pool-not-kept", "").map(drop)
}

#[test]
fn asking_for_a_native_handle_waits_for_no_work_and_pooling_goes_on() -> Result<()> {
    BOTH.into_iter().try_for_each(|rig| check(rig, "pool-exposure", "").map(drop))
}

#[test]
fn every_context_gives_memory_back_before_an_allocation_fails() -> Result<()> {
    BOTH.into_iter().try_for_each(|rig| check(rig, "pool-room", "16G").map(drop))?;
    check(Rig::LevelZeroSim, "pool-room-for-image", "16G").map(drop)
}
