//! Unmodified SYCL programs, built by icpx 2025.3, on every rig.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::{Kit, Rig, SimReport, compile_sycl, run};

use crate::dist::{self, Stack, goes_through_unirt_alone, isolated, watching_libraries};
use crate::outcome::Outcome;
use crate::{checkout, level_zero, test};

/// The programs that need something that a rig's driver lacks. They must exit with 77 there.
pub const UNSUPPORTED: &[(Rig, &str)] = &[
    // It has one device.
    (Rig::OpenClIntel, "multi_device"),
    // It gives the host no way to reach a program's global variables.
    (Rig::OpenClPocl, "device_globals"),
    // It has no collectives for a part of a sub-group.
    (Rig::OpenClPocl, "sub_groups"),
    // It has no function pointers.
    (Rig::OpenClPocl, "indirect_calls"),
    // It has one device, which cannot be split, and only says that it is OpenCL.
    (Rig::NativeCpu, "multi_device"),
    (Rig::NativeCpu, "sub_devices"),
    (Rig::NativeCpu, "opencl_interop"),
    // Nor can a GPU be split.
    (Rig::HipSim, "sub_devices"),
    (Rig::HipSim, "opencl_interop"),
    (Rig::HipRocm, "sub_devices"),
    (Rig::HipRocm, "opencl_interop"),
    (Rig::CudaSim, "sub_devices"),
    (Rig::CudaSim, "opencl_interop"),
    // Level Zero splits a device by its tiles, and not into equal parts of a chosen size.
    (Rig::LevelZeroSim, "sub_devices"),
    (Rig::LevelZeroSim, "opencl_interop"),
    // OpenCL has no virtual memory.
    (Rig::OpenClIntel, "virtual_memory"),
    (Rig::OpenClPocl, "virtual_memory"),
    // The validation layer's lifetime check refuses to destroy physical memory, so `level_zero`
    // runs it with that check off.
    (Rig::LevelZeroSim, "virtual_memory"),
    // The CPU drivers have no cooperative launches.
    (Rig::OpenClIntel, "root_group"),
    (Rig::OpenClPocl, "root_group"),
    (Rig::NativeCpu, "root_group"),
    // It is about our translator, and these drivers take SPIR-V themselves.
    (Rig::OpenClIntel, "unusual_code"),
    (Rig::OpenClPocl, "unusual_code"),
    // Only the adapters for OpenCL and Level Zero have images.
    (Rig::NativeCpu, "images"),
    (Rig::HipSim, "images"),
    (Rig::HipRocm, "images"),
    (Rig::CudaSim, "images"),
];

/// The programs in which the simulated HIP driver can see what AMD's own runtime lets pass: leaks,
/// missing waits and calls after exit. It runs the others only nightly.
const FOR_HIP_SIM: &[&str] =
    &["atomics", "held_queue", "many_threads", "multi_device", "static_objects", "virtual_memory"];

pub fn tests() -> Result<Vec<Trial>> {
    let mut tests = Vec::new();
    for rig in Rig::with_kernels() {
        for name in program_names()? {
            for (stack, group) in [(Stack::Unirt, "sycl"), (Stack::Intel, "baseline::sycl")] {
                // Intel's own stack has no device for SPIR-V on the others, but for Level Zero,
                // which has tests of its own. On OpenCL it has no pools, timestamps or native
                // commands, and can neither update a graph nor record all kinds of command. Nor
                // does it promise what a free waits for.
                let is_beyond =
                    ["graph_", "held_queue", "memory_pools", "opencl_interop", "queue_extensions"];
                let is_beyond = is_beyond.iter().any(|start| name.starts_with(start));
                if stack == Stack::Intel && (rig.adapter() != "opencl" || is_beyond) {
                    continue;
                }
                let is_nightly = stack == Stack::Intel
                    || rig == Rig::HipSim && !FOR_HIP_SIM.contains(&name.as_str());
                let name = name.clone();
                let trial = test(format!("{group}::{rig}::{name}"), move |scratch| {
                    program_passes(stack, rig, &name, scratch)
                });
                tests.push(trial.with_ignored_flag(is_nightly));
            }
        }
        tests.extend(tests! { format!("sycl::{rig}"), (rig):
            sycl_ls_lists_the_devices,
            calls_go_through_unirt_and_intels_libraries_stay_unloaded,
            binaries_round_trip_through_the_persistent_cache,
            a_queue_in_a_global_may_outlive_the_driver,
        });
    }
    for name in program_names()? {
        let full_name = format!("sycl::{}::gfx1100::{name}", Rig::HipRocm);
        tests.push(test(full_name, move |scratch| program_passes_on_gfx1100(&name, scratch)));
    }
    for rig in [Rig::NativeCpu, Rig::CudaSim, Rig::HipRocm] {
        tests.extend(tests! { format!("sycl::{rig}"), (rig):
            endless_recursion_is_an_error,
        });
    }
    tests.extend(tests! { "sycl", (Rig::OpenClIntel):
        without_unirt_intels_libraries_are_seen_to_load,
        the_folder_works_under_a_name_with_a_space,
    });
    Ok(tests)
}

pub fn program_names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(checkout("e2e/sycl"))? {
        let file = entry?.file_name();
        names.extend(file.to_string_lossy().strip_suffix(".cpp").map(str::to_owned));
    }
    names.sort();
    Ok(names)
}

pub fn program(name: &str) -> Result<PathBuf> {
    compile_sycl(&checkout(&format!("e2e/sycl/{name}.cpp")))
}

fn program_passes(stack: Stack, rig: Rig, name: &str, scratch: &Path) -> Result<()> {
    check_program(stack.command(rig, &program(name)?, scratch)?, rig, name, scratch)
}

/// A program takes the first device, which is otherwise the gfx942. The two are no peers here.
fn program_passes_on_gfx1100(name: &str, scratch: &Path) -> Result<()> {
    let mut command = Stack::Unirt.command(Rig::HipRocm, &program(name)?, scratch)?;
    command.env("UNIRT_SIM_GPUS", "gfx1100,gfx942").env("UNIRT_SIM_PEER", "off");
    check_program(command, Rig::HipRocm, name, scratch)
}

fn check_program(mut command: Command, rig: Rig, name: &str, scratch: &Path) -> Result<()> {
    let report = scratch.join("report");
    SimReport::request(&mut command, &report)?;
    if name == "many_threads" {
        // This check of Level Zero's layer keeps its records with no lock.
        command.env_remove("ZE_ENABLE_HANDLE_LIFETIME");
    }
    let outcome = Outcome::of(&mut command)?;
    if UNSUPPORTED.contains(&(rig, name)) {
        return outcome.exits_with(77);
    }
    outcome.passes(name)?;
    if rig == Rig::LevelZeroSim {
        level_zero::is_silent(&outcome)?;
    }
    if rig.is_simulated() { SimReport::read(&report)?.check() } else { Ok(()) }
}

fn endless_recursion_is_an_error(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = Stack::Unirt.command(rig, &program("indirect_calls")?, scratch)?;
    let outcome = Outcome::of(command.arg("endless"))?;
    outcome.says("recursion needs over")?;
    outcome.says("threw")?;
    outcome.exits_with(2)
}

fn a_queue_in_a_global_may_outlive_the_driver(rig: Rig, scratch: &Path) -> Result<()> {
    let report = scratch.join("report");
    let mut command = Stack::Unirt.command(rig, &program("static_objects")?, scratch)?;
    SimReport::request(&mut command, &report)?;
    // Nothing can be given back to a driver that has gone, and that check of Level Zero's crashes.
    command.env("UNIRT_SIM_LEAKS", "ignore").env_remove("ZE_ENABLE_HANDLE_LIFETIME");
    Outcome::of(command.arg("late"))?.passes("static_objects")?;
    if rig.is_simulated() { SimReport::read(&report)?.check() } else { Ok(()) }
}

fn sycl_ls_lists_the_devices(rig: Rig, scratch: &Path) -> Result<()> {
    let sycl_ls = Kit::Icpx.install()?.join("bin/sycl-ls");
    let outcome = Outcome::of_success(&mut Stack::Unirt.command(rig, &sycl_ls, scratch)?)?;
    let listed = outcome.stdout.lines().filter(|line| line.starts_with('[')).count();
    outcome.expect(listed == rig.device_count(), format_args!("{} devices", rig.device_count()))
}

fn calls_go_through_unirt_and_intels_libraries_stay_unloaded(
    rig: Rig,
    scratch: &Path,
) -> Result<()> {
    goes_through_unirt_alone(
        &mut Stack::Traced.command(rig, &program("buffers")?, scratch)?,
        &["urDeviceGet", "urMemBufferCreate", "urProgramCreateWithIL", "urEnqueueKernelLaunch"],
    )
}

/// Shows that the test above is able to fail.
fn without_unirt_intels_libraries_are_seen_to_load(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = Stack::Intel.command(rig, &program("buffers")?, scratch)?;
    let (outcome, libraries) = watching_libraries(&mut command)?;
    for name in ["libur_loader.so", "libur_adapter_opencl.so"] {
        let library = Kit::Icpx.install()?.join("lib").join(name).canonicalize()?;
        outcome.expect(libraries.contains(&library), format_args!("{name} in {libraries:?}"))?;
    }
    Ok(())
}

fn binaries_round_trip_through_the_persistent_cache(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = Stack::Traced.command(rig, &program("tiled_gemm")?, scratch)?;
    command.env("SYCL_CACHE_PERSISTENT", "1").env("SYCL_CACHE_DIR", scratch.join("sycl-cache"));
    let cold = Outcome::of(&mut command)?;
    cold.passes("tiled_gemm")?;
    cold.says("urProgramCreateWithIL")?;
    let warm = Outcome::of(&mut command)?;
    warm.passes("tiled_gemm")?;
    warm.says("urProgramCreateWithBinary")?;
    warm.expect(!warm.stderr.contains("urProgramCreateWithIL"), "no second build from SPIR-V")
}

/// `LD_PRELOAD` splits at spaces, and has no way to escape them.
fn the_folder_works_under_a_name_with_a_space(rig: Rig, scratch: &Path) -> Result<()> {
    let copy = scratch.join("my tools");
    run(Command::new("cp").arg("-a").arg(dist::folder()?).arg(&copy))?;
    let mut command = isolated(copy.join("bin/unirt"), scratch);
    rig.apply(command.args(["run", "--trace", "--"]).arg(program("buffers")?))?;
    let outcome = Outcome::of(&mut command)?;
    outcome.passes("buffers")?;
    outcome.says("urEnqueueKernelLaunch")
}
