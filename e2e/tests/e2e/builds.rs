//! A kernel is built when it is first needed, and one that cannot be built fails alone.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::thread;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::Rig;

use crate::c_example::compile_to_spirv;
use crate::cache::{STORED, SUPPLIED, logging};
use crate::dist::{self, isolated};
use crate::outcome::Outcome;

const SMALL: &str = "-ULARGE";
const LARGE: &str = "-DLARGE";

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::from(tests! { "builds", (): a_long_build_says_so_only_on_a_terminal });
    for rig in [Rig::NativeCpu, Rig::CudaSim, Rig::HipSim] {
        tests.extend(tests! { format!("builds::{rig}"), (rig):
            only_a_kernel_that_is_used_is_built,
            the_next_kernel_is_built_on_an_idle_core,
            a_refused_kernel_stops_no_other_nor_does_it_in_a_binary,
        });
    }
    for rig in [Rig::CudaSim, Rig::HipSim] {
        tests.extend(tests! { format!("builds::{rig}"), (rig): a_small_program_is_loaded_whole });
    }
    // Only CUDA's driver waits for running kernels as it loads a module.
    tests.extend(tests! { "builds::cuda-sim", (Rig::CudaSim):
        all_kernels_are_loaded_before_one_that_may_wait_can_run,
    });
    tests
}

/// Builds `e2e/builds`. The result makes the command that runs some of its kernels.
fn user(rig: Rig, size: &str, scratch: &Path) -> Result<impl Fn(&str, &[&str]) -> Result<Command>> {
    let module = compile_to_spirv("e2e/builds/kernels.cl", &[size], scratch)?;
    let program = dist::c_program("e2e/builds/use_kernels.c", scratch)?;
    Ok(move |form: &str, kernels: &[&str]| {
        let mut command = logging(rig, isolated(program.get_program(), scratch))?;
        command.arg(form).arg(&module).args(kernels);
        Ok(command)
    })
}

fn says_so_often(outcome: &Outcome, text: &str, count: usize) -> Result<()> {
    outcome
        .expect(outcome.stderr.matches(text).count() == count, format_args!("{text:?} × {count}"))
}

fn only_a_kernel_that_is_used_is_built(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = user(rig, LARGE, scratch)?("spirv", &["third", "third"])?;
    for (stored, supplied) in [(1, 0), (0, 1)] {
        let outcome = Outcome::of_success(&mut command)?;
        outcome.says("third gives 21\nthird gives 21\n")?;
        says_so_often(&outcome, STORED, stored)?;
        says_so_often(&outcome, SUPPLIED, supplied)?;
    }
    Ok(())
}

fn the_next_kernel_is_built_on_an_idle_core(rig: Rig, scratch: &Path) -> Result<()> {
    let (user, ahead) =
        (user(rig, LARGE, scratch)?, usize::from(thread::available_parallelism()?.get() > 1));
    let outcome = Outcome::of_success(&mut user("spirv", &["first", "second"])?)?;
    says_so_often(&outcome, STORED, 2 + ahead)?;
    let outcome = Outcome::of_success(&mut user("spirv", &["third"])?)?;
    outcome.says("third gives 21")?;
    says_so_often(&outcome, SUPPLIED, ahead)
}

fn a_small_program_is_loaded_whole(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = user(rig, SMALL, scratch)?("spirv", &["first", "refused", "third"])?;
    let outcome = Outcome::of_success(&mut command)?;
    outcome.says("first gives 21\nrefused is not built: ")?;
    outcome.says("third gives 21")?;
    says_so_often(&outcome, STORED, 1)
}

fn all_kernels_are_loaded_before_one_that_may_wait_can_run(rig: Rig, scratch: &Path) -> Result<()> {
    let mut command = user(rig, LARGE, scratch)?("spirv", &["polls"])?;
    for what in [STORED, SUPPLIED] {
        let outcome = Outcome::of_success(&mut command)?;
        outcome.says("polls gives 2\n")?;
        says_so_often(&outcome, what, 6)?;
    }
    Ok(())
}

fn a_refused_kernel_stops_no_other_nor_does_it_in_a_binary(rig: Rig, scratch: &Path) -> Result<()> {
    let user = user(rig, LARGE, scratch)?;
    for form in ["spirv", "binary"] {
        let outcome =
            Outcome::of_success(&mut user(form, &["first", "fourth", "refused", "second"])?)?;
        outcome.says("first gives 21\nfourth gives 21\nrefused is not built: ")?;
        outcome.says("in the kernel \"refused\": ")?;
        outcome.says("\nsecond gives 21\n")?;
    }
    Ok(())
}

fn a_long_build_says_so_only_on_a_terminal(scratch: &Path) -> Result<()> {
    const NOTICE: &str = "unirt: still building the kernel \"first\"";
    let compiler = scratch.join("slow-cc");
    fs::write(&compiler, "#!/bin/sh\nsleep 4\nexec cc \"$@\"\n")?;
    fs::set_permissions(&compiler, Permissions::from_mode(0o755))?;
    let mut piped = user(Rig::NativeCpu, SMALL, scratch)?("spirv", &["first"])?;
    let mut on_terminal = logging(Rig::NativeCpu, isolated("python3", scratch))?;
    on_terminal.args(["-I", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]);
    on_terminal.arg(piped.get_program()).args(piped.get_args());
    for (command, is_told) in [(&mut on_terminal, true), (&mut piped, false)] {
        let outcome =
            Outcome::of_success(command.env("CC", &compiler).env("UNIRT_CACHE_SIZE", "0"))?;
        outcome.says("first gives 21")?;
        outcome.expect(outcome.says(NOTICE).is_ok() == is_told, "a notice on a terminal alone")?;
    }
    Ok(())
}
