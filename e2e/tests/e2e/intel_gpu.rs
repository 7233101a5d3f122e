//! What only Intel's GPUs have: their kernels, tiles and libraries.
//!
//! On the real driver no kernel runs, so the programs check that each launch reached the stand-in.
//! The same programs on Intel's own adapters are the control.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::{
    Images, IntelGpus, Kit, Rig, compile_sycl, compile_sycl_for, prepend_path,
    show_intel_gpu_opencl,
};

use crate::checkout;
use crate::dist::{Stack, unirt};
use crate::level_zero::passes_cleanly;
use crate::outcome::Outcome;

const RIG: Rig = Rig::LevelZeroIntel;

pub const HIERARCHY: &str = "ZE_FLAT_DEVICE_HIERARCHY";

fn nightly(trial: Trial) -> Trial {
    trial.with_ignored_flag(true)
}

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::from(tests! { "intel-gpu::simulated", ():
        an_esimd_kernel_runs,
        tiles_run_kernels_in_the_context_of_their_card,
    });
    for (stack, group) in [(Stack::Unirt, "intel-gpu"), (Stack::Intel, "intel-gpu::control")] {
        for gpus in [IntelGpus::B580, IntelGpus::Max1550] {
            let trials = tests! { format!("{group}::{}", gpus.name()), (stack, gpus):
                onemkl_launches_and_leaves_allocation_to_the_pool,
                onednn_finds_the_gpu_and_launches,
                kernels_for_intels_compiler_launch,
            };
            let is_standard = gpus == IntelGpus::B580;
            tests.extend(trials.map(|trial| trial.with_ignored_flag(!is_standard)));
        }
        tests.extend(tests! { group, (stack):
            kernels_for_intels_compiler_launch_on_opencl,
            tiles_launch_in_the_context_of_their_card,
        });
        tests.extend(tests! { group, (stack): invoke_simd_launches }.map(nightly));
    }
    tests
}

fn source(name: &str) -> PathBuf {
    checkout(&format!("e2e/intel-gpu/{name}"))
}

fn on_real_driver(
    stack: Stack,
    gpus: IntelGpus,
    program: &Path,
    scratch: &Path,
) -> Result<Command> {
    let mut command = stack.command(RIG, program, scratch)?;
    gpus.choose(&mut command);
    Ok(command)
}

fn kernels_for_intels_compiler_launch(stack: Stack, gpus: IntelGpus, scratch: &Path) -> Result<()> {
    let program = compile_sycl(&source("intel_only.cpp"))?;
    Outcome::of(&mut on_real_driver(stack, gpus, &program, scratch)?)?.passes("intel_only")
}

fn kernels_for_intels_compiler_launch_on_opencl(stack: Stack, scratch: &Path) -> Result<()> {
    let program = compile_sycl(&source("intel_only.cpp"))?;
    let mut command = on_real_driver(stack, IntelGpus::B580, &program, scratch)?;
    show_intel_gpu_opencl(&mut command)?;
    command.env("UNIRT_ADAPTERS", "opencl").env("ONEAPI_DEVICE_SELECTOR", "opencl:0");
    Outcome::of(command.args(["vectors", "shared_local_memory", "joint_matrix"]))?
        .passes("intel_only")
}

fn an_esimd_kernel_runs(scratch: &Path) -> Result<()> {
    let program = compile_sycl(&source("intel_only.cpp"))?;
    let mut command = Stack::Unirt.command(Rig::LevelZeroSim, &program, scratch)?;
    passes_cleanly(command.arg("scalars"), "intel_only", scratch)?.says("launched scalars")
}

fn invoke_simd_launches(stack: Stack, scratch: &Path) -> Result<()> {
    let program = compile_sycl(&source("invoke_simd.cpp"))?;
    let mut command = on_real_driver(stack, IntelGpus::B580, &program, scratch)?;
    // The extension asks for both.
    command.env("IGC_VCSaveStackCallLinkage", "1").env("IGC_VCDirectCallsOnly", "1");
    Outcome::of(&mut command)?.passes("invoke_simd")
}

/// Each way to list a card's tiles that also gives the card, and what the tiles then are.
const HIERARCHIES: [(&str, &str); 2] = [("COMPOSITE", "sub-devices"), ("COMBINED", "components")];

fn tiles_launch_in_the_context_of_their_card(stack: Stack, scratch: &Path) -> Result<()> {
    let program = compile_sycl(&source("tiles.cpp"))?;
    HIERARCHIES.into_iter().try_for_each(|(hierarchy, tiles)| {
        let mut command = on_real_driver(stack, IntelGpus::Max1550, &program, scratch)?;
        let outcome = Outcome::of(command.env(HIERARCHY, hierarchy))?;
        outcome.passes("tiles").and(outcome.says(tiles))
    })
}

fn tiles_run_kernels_in_the_context_of_their_card(scratch: &Path) -> Result<()> {
    let program = compile_sycl(&source("tiles.cpp"))?;
    HIERARCHIES.into_iter().try_for_each(|(hierarchy, tiles)| {
        let mut command = Stack::Unirt.command(Rig::LevelZeroSim, &program, scratch)?;
        // Under the layer's lifetime check there are no composite devices.
        command.env(HIERARCHY, hierarchy).env_remove("ZE_ENABLE_HANDLE_LIFETIME");
        passes_cleanly(&mut command, "tiles", scratch)?.says(tiles)
    })
}

fn onednn_finds_the_gpu_and_launches(stack: Stack, gpus: IntelGpus, scratch: &Path) -> Result<()> {
    let program = compile_sycl_for(&source("onednn.cpp"), Images::OneDnnSpirv)?;
    let mut command = on_real_driver(stack, gpus, &program, scratch)?;
    show_intel_gpu_opencl(&mut command)?;
    // oneDNN has no run path to the libraries of oneAPI that it needs.
    prepend_path(&mut command, "LD_LIBRARY_PATH", &Kit::Icpx.install()?.join("lib"))?;
    Outcome::of(&mut command)?.passes("onednn")
}

/// With only the Level Zero adapter loaded, oneMKL is the first to open pip's ICD loader.
fn onemkl_launches_and_leaves_allocation_to_the_pool(
    stack: Stack,
    gpus: IntelGpus,
    scratch: &Path,
) -> Result<()> {
    let python = Kit::Python2026_2.install()?.join("bin/python");
    let mut command = on_real_driver(stack, gpus, &python, scratch)?;
    if stack == Stack::Unirt {
        command = unirt(&["run", "--device", "level-zero", "--"], scratch)?;
        RIG.apply(command.arg(python))?;
        gpus.choose(&mut command);
    }
    show_intel_gpu_opencl(&mut command)?;
    Outcome::of_success(command.arg("-I").arg(source("onemkl.py")))?.says("ok onemkl")
}
