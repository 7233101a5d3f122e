//! What `unirt compile` writes, loaded and run by a C program.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::Rig;

use crate::checkout;
use crate::dist::{self, unirt};
use crate::outcome::Outcome;

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::from(tests! { "compile", ():
        another_adapters_binary_is_refused,
        another_architectures_binary_is_refused,
    });
    for (rig, format) in [
        (Rig::NativeCpu, "cpu"),
        (Rig::VulkanLavapipe, "vulkan"),
        (Rig::LevelZeroSim, "ze-objects"),
        (Rig::HipRocm, "hip"),
    ] {
        tests.extend(
            tests! { format!("compile::{rig}"), (rig, format): a_binary_of_version_1_runs },
        );
    }
    for (rig, target) in
        [(Rig::NativeCpu, "host"), (Rig::HipRocm, "gfx942"), (Rig::CudaSim, "sm_90")]
    {
        tests.extend(tests! { format!("compile::{rig}"), (rig, target): the_binary_runs });
    }
    tests
}

/// Compiles the C example's kernel, and returns the command that runs the result.
fn example(rig: Rig, target: &str, scratch: &Path) -> Result<Command> {
    let mut compile = unirt(&["compile", "-o", "saxpy.bin", "--target", target], scratch)?;
    rig.apply(compile.arg(checkout("examples/c/saxpy.spv")))?;
    Outcome::of_success(&mut compile)?;

    let mut example = dist::c_program("e2e/compile/from_binary.c", scratch)?;
    example.arg("saxpy.bin");
    Ok(example)
}

fn the_binary_runs(rig: Rig, target: &str, scratch: &Path) -> Result<()> {
    let mut example = example(rig, target, scratch)?;
    rig.apply(&mut example)?;
    Outcome::of(&mut example)?.passes("saxpy")
}

fn a_binary_of_version_1_runs(rig: Rig, format: &str, scratch: &Path) -> Result<()> {
    let mut example = dist::c_program("e2e/compile/from_binary.c", scratch)?;
    rig.apply(example.arg(checkout(&format!("e2e/compile/saxpy-{format}-1.bin"))))?;
    Outcome::of(&mut example)?.passes("saxpy")
}

fn another_adapters_binary_is_refused(scratch: &Path) -> Result<()> {
    let mut example = example(Rig::NativeCpu, "host", scratch)?;
    Rig::OpenClPocl.apply(&mut example)?;
    Outcome::of(&mut example)?.says("the binary is for the adapter \"native-cpu\", not \"opencl\"")
}

fn another_architectures_binary_is_refused(scratch: &Path) -> Result<()> {
    let mut example = example(Rig::HipSim, "gfx1100", scratch)?;
    Rig::HipSim.apply(&mut example)?;
    Outcome::of(&mut example)?.says("the binary is for gfx1100, but the device is gfx90a")
}
