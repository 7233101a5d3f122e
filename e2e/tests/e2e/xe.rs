//! SYCL programs on Intel's GPU driver over the stand-in for `xe`, where no kernel runs.
//!
//! A program gets as far as the first result that it checks. Intel's own adapter is the control,
//! which shows where that is.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::{IntelGpus, Rig, check_engines, compile_sycl};

use crate::dist::{self, Stack, isolated};
use crate::outcome::Outcome;
use crate::{checkout, sycl, test};

const RIG: Rig = Rig::LevelZeroIntel;

/// It is about our translator, and overflows the stack of Intel's compiler.
const LEFT_OUT: &str = "unusual_code";

/// The programs that are killed under Intel's adapter too.
const DRIVERS_FAULTS: &[(IntelGpus, &str)] = &[
    // The compiler refuses a module in which any kernel has over 2 KiB of arguments.
    (IntelGpus::B580, "device_limits"),
    (IntelGpus::Max1550, "device_limits"),
    // The program divides by a sub-group's size, which a kernel should have written.
    (IntelGpus::B580, "sub_groups"),
    (IntelGpus::Max1550, "sub_groups"),
];

/// The programs that stop sooner under Intel's adapter, and the check that they reach under ours.
const BEYOND_THE_CONTROL: &[(&str, &str)] = &[
    // It counts a pool's memory differently.
    ("memory_pools", "host[round] =="),
    // A B580 faults as it waits for a timed event of the other.
    ("multi_device", "FAIL event chain"),
];

/// The programs that make the most kinds of call after their first check. The nightly level builds
/// them again, with checks that do not end them.
const RUN_TO_THE_END: &[&str] = &[
    "graph_record",
    "graph_update",
    "images",
    "kernel_bundles",
    "memory_pools",
    "queue_extensions",
];

const CHECK_THAT_GOES_ON: &str = r#"
#undef CHECK
#define CHECK(...) ((__VA_ARGS__) ? void() : void(std::printf("FAIL line %d\n", __LINE__)))
"#;

pub fn tests() -> Result<Vec<Trial>> {
    let mut tests = Vec::from(tests! { "xe", ():
        the_suite_fails_unless_it_is_told_that_kernels_do_not_run,
    });
    for gpus in [IntelGpus::B580, IntelGpus::Max1550] {
        for name in sycl::program_names()?.into_iter().filter(|name| name != LEFT_OUT) {
            let full_name = format!("xe::{}::{name}", gpus.name());
            tests.push(test(full_name, move |scratch| ends_as_on_intels(gpus, &name, scratch)));
        }
        for name in RUN_TO_THE_END {
            let full_name = format!("xe::{}::to-the-end::{name}", gpus.name());
            let trial =
                test(full_name, move |scratch| fails_no_more_than_on_intels(gpus, name, scratch));
            tests.push(trial.with_ignored_flag(true));
        }
    }
    Ok(tests)
}

fn run_on(stack: Stack, gpus: IntelGpus, program: &Path, scratch: &Path) -> Result<Outcome> {
    Outcome::of(gpus.choose(&mut stack.command(RIG, program, scratch)?))
}

fn ends_as_on_intels(gpus: IntelGpus, name: &str, scratch: &Path) -> Result<()> {
    let program = sycl::program(name)?;
    let run = |stack| run_on(stack, gpus, &program, scratch);
    let ours = run(Stack::Unirt)?;
    if DRIVERS_FAULTS.contains(&(gpus, name)) {
        let control = run(Stack::Intel)?.status;
        let is_shared = control.code().is_none() && ours.status == control;
        return ours.expect(is_shared, format_args!("a signal, as on Intel's adapter ({control})"));
    }
    check_engines(&ours.stderr)?;
    ours.expect(matches!(ours.status.code(), Some(0 | 1 | 77)), "no crash")?;
    if ours.status.success() {
        return ours.passes(name);
    }
    if let Some((_, check)) = BEYOND_THE_CONTROL.iter().find(|(other, _)| *other == name) {
        return ours.says(check);
    }
    let control = run(Stack::Intel)?;
    let expected = verdicts(&control);
    let is_alike = !expected.is_empty() && verdicts(&ours) == expected;
    ours.expect(is_alike, format_args!("{expected:?}, as under Intel's adapter"))
}

fn fails_no_more_than_on_intels(gpus: IntelGpus, name: &str, scratch: &Path) -> Result<()> {
    let header = fs::read_to_string(checkout("e2e/sycl/check.hpp"))?;
    fs::write(scratch.join("check.hpp"), header + CHECK_THAT_GOES_ON)?;
    let source = scratch.join(name).with_extension("cpp");
    fs::copy(checkout(&format!("e2e/sycl/{name}.cpp")), &source)?;
    let program = compile_sycl(&source)?;

    let ours = run_on(Stack::Unirt, gpus, &program, scratch)?;
    check_engines(&ours.stderr)?;
    let control = run_on(Stack::Intel, gpus, &program, scratch)?;
    match control.status.code() {
        Some(77) => ours.exits_with(77)?,
        _ => ours.passes(name)?,
    }
    // The control throws in the middle of this one, and so says nothing of the later checks.
    if name == "graph_update" {
        return Ok(());
    }
    let excused = BTreeSet::from_iter(verdicts(&control));
    let own = &BTreeSet::from_iter(verdicts(&ours)) - &excused;
    ours.expect(own.is_empty(), format_args!("{own:?} under Intel's adapter too"))
}

/// The lines that say which checks failed, or which feature is missing.
fn verdicts(outcome: &Outcome) -> Vec<&str> {
    let is_verdict = |line: &&str| line.starts_with("FAIL") || line.starts_with("skip");
    outcome.stdout.lines().filter(is_verdict).collect()
}

fn the_suite_fails_unless_it_is_told_that_kernels_do_not_run(scratch: &Path) -> Result<()> {
    let mut suite = isolated(dist::folder()?.join("bin/unirt-cts"), scratch);
    RIG.apply(suite.args(["--device=level-zero:0", "launch::passes_scalars_of_each_width"]))?;
    Outcome::of(&mut suite)?.says("0 passed, 1 failed, 0 skipped\n")?;
    let told = Outcome::of_success(suite.arg("--allow-unchecked"))?;
    told.says("0 passed, 0 failed, 0 skipped, 1 unchecked\n")
}
