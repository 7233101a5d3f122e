//! What a device claims to libsycl: its aspects, its extensions and its limits.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use unirt_kits::Rig;

use crate::checkout;
use crate::dist::Stack;
use crate::outcome::Outcome;
use crate::sycl::{UNSUPPORTED, program};

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::new();
    for rig in [Rig::NativeCpu, Rig::CudaSim, Rig::HipSim, Rig::HipRocm, Rig::LevelZeroSim] {
        tests.extend(tests! { format!("claims::{rig}"), (rig):
            each_is_used_by_a_program_that_runs_here,
            a_failed_assertion_is_reported,
        });
    }
    for rig in [Rig::HipSim, Rig::HipRocm] {
        tests.extend(tests! { format!("claims::{rig}"), (rig):
            a_failed_assertion_ends_the_work_items_that_wait_for_it,
        });
    }
    tests.extend(tests! { "claims", (Rig::CudaSim): a_stored_binary_takes_all_that_is_reported });
    tests
}

fn each_is_used_by_a_program_that_runs_here(rig: Rig, scratch: &Path) -> Result<()> {
    let outcome = Outcome::of(&mut Stack::Unirt.command(rig, &program("claims")?, scratch)?)?;
    outcome.passes("claims")?;
    outcome.says("claim cl_khr_fp64 ")?;
    for line in outcome.stdout.lines().filter_map(|line| line.strip_prefix("claim ")) {
        let [claim, name, word] = Vec::from_iter(line.split(' '))[..] else {
            return outcome.expect(false, format_args!("a program in {line:?}"));
        };
        let source = fs::read_to_string(checkout(&format!("e2e/sycl/{name}.cpp")));
        ensure!(source.is_ok_and(|it| it.contains(word)), "{name} does not use {claim} by {word}");
        ensure!(!UNSUPPORTED.contains(&(rig, name)), "{name} uses {claim}, but not on {rig}");
    }
    Ok(())
}

fn a_failed_assertion_is_reported(rig: Rig, scratch: &Path) -> Result<()> {
    let outcome =
        Outcome::of(Stack::Unirt.command(rig, &program("claims")?, scratch)?.arg("fail"))?;
    outcome.expect(!outcome.status.success(), "a failure")?;
    if ["cuda", "hip"].contains(&rig.adapter()) {
        // The program gets an error, which it could catch. Other drivers abort.
        outcome.says("UR_RESULT_ERROR_DEVICE_LOST")?;
    }
    outcome.says("within the bound")
}

/// On HIP no trap ends them.
fn a_failed_assertion_ends_the_work_items_that_wait_for_it(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = Stack::Unirt.command(rig, &program("claims")?, scratch)?;
    let outcome = Outcome::of(command.args(["fail", "waiting"]))?;
    outcome.says("within the bound")?;
    outcome.says("UR_RESULT_ERROR_DEVICE_LOST")
}

/// It cannot build another variant of a kernel, so it must have come with all that a launch needs.
fn a_stored_binary_takes_all_that_is_reported(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = Stack::Traced.command(rig, &program("device_limits")?, scratch)?;
    command.env("SYCL_CACHE_PERSISTENT", "1").env("SYCL_CACHE_DIR", scratch.join("sycl-cache"));
    Outcome::of(&mut command)?.passes("device_limits")?;
    let warm = Outcome::of(&mut command)?;
    warm.passes("device_limits")?;
    warm.says("32776 bytes of arguments")?;
    warm.says("urProgramCreateWithBinary")
}
