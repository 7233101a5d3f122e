//! Level Zero on the simulated driver: our adapter and Intel's, under our loader and Intel's.
//!
//! Intel's adapters are what keeps the simulation honest, since we wrote both it and ours.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use unirt_kits::{Kit, Rig, SimReport, compile_sycl, without_balance};

use crate::dist::{self, Stack, isolated, watching_libraries};
use crate::outcome::Outcome;
use crate::sycl::{self, UNSUPPORTED, program};
use crate::{c_example, checkout, test};

const RIG: Rig = Rig::LevelZeroSim;

/// The programs that run at the standard level, in the tests that repeat those of `sycl`.
const STANDARD: [&str; 3] = ["buffers", "fills_and_2d", "usm_pipeline"];

/// Which adapter a program of oneAPI 2025.3 runs on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Adapter {
    Ours,
    /// Intel's first, which serves its GPUs before Battlemage.
    Intel,
    /// Intel's second.
    IntelV2,
}

impl Adapter {
    fn command(self, program: &Path, scratch: &Path) -> Result<Command> {
        let stack = if self == Self::Ours { Stack::Unirt } else { Stack::Intel };
        let mut command = stack.command(RIG, program, scratch)?;
        if self != Self::Ours {
            command.env("SYCL_UR_USE_LEVEL_ZERO_V2", if self == Self::Intel { "0" } else { "1" });
            // Their profiling goes wrong across a wrap of the device's clock.
            command.env("UNIRT_SIM_WRAP", "0");
            // The layer refuses their immediate lists and some of their destroys.
            command.env_remove("ZE_ENABLE_VALIDATION_LAYER");
        }
        Ok(command)
    }

    /// Runs a check program, and gives the number of its driver calls.
    fn count_calls(self, program: &Path, arguments: &[&str], scratch: &Path) -> Result<u64> {
        let (outcome, report) = reported(self.command(program, scratch)?.args(arguments), scratch)?;
        outcome.passes(&program.file_name().unwrap_or_default().to_string_lossy())?;
        Ok(report.calls.values().sum())
    }
}

pub fn tests() -> Result<Vec<Trial>> {
    let mut tests = Vec::from(tests! { "level-zero", ():
        dpnp_sums_and_sorts_with_our_adapter_as_a_plug_in,
        native_handles_work_both_ways,
        a_host_task_holds_up_no_list_that_shares_its_hardware_queue,
        virtual_memory_works_without_the_lifetime_check,
        our_loader_runs_intels_2026_2_adapter,
        it_is_the_default_and_works_with_native_cpu_in_one_process,
        the_validation_layers_refusals_and_leaks_fail_a_test,
    });
    tests.extend(
        tests! { "level-zero", (): whole_programs_take_no_more_driver_calls_than_intels }
            .map(|trial| trial.with_ignored_flag(true)),
    );
    for order in ["in-order", "out-of-order"] {
        for [memory, pace] in
            [["usm", "batch"], ["usm", "wait"], ["buffer", "batch"], ["buffer", "wait"]]
        {
            let group = format!("level-zero::{order}-{memory}-{pace}");
            let trials = tests! { group, ([order, memory, pace]): a_launch_takes_no_more_driver_calls_than_intels };
            let nightly = (memory == "usm") != (order == "in-order") || pace == "wait";
            tests.extend(trials.map(|trial| trial.with_ignored_flag(nightly)));
        }
    }
    for name in programs()? {
        let nightly = !STANDARD.contains(&&*name);
        let mut add = |group: &str, body: fn(&str, &Path) -> Result<()>| {
            let (full_name, name) = (format!("level-zero::{group}::{name}"), name.clone());
            let trial = test(full_name, move |scratch| body(&name, scratch));
            tests.push(trial.with_ignored_flag(nightly));
        };
        add("no-extensions", passes_without_extensions);
        if suits_intels(&name) {
            add("intel", |name, scratch| passes_on_intels(Adapter::Intel, name, scratch));
            add("intel-v2", |name, scratch| passes_on_intels(Adapter::IntelV2, name, scratch));
        }
    }
    Ok(tests)
}

fn programs() -> Result<Vec<String>> {
    let mut names = sycl::program_names()?;
    names.retain(|name| !UNSUPPORTED.contains(&(RIG, name)));
    Ok(names)
}

/// In graphs and in `device_limits`, Intel's first adapter signals from the host events that only
/// devices see. In graphs its second signals events again with no reset. The simulation forbids
/// both. `held_queue`, `claims` and `unusual_code` test what only unirt promises.
fn suits_intels(name: &str) -> bool {
    let unsuited = ["multi_device", "device_limits", "held_queue", "claims", "unusual_code"];
    !unsuited.contains(&name) && !name.starts_with("graph_")
}

fn own_program(name: &str) -> Result<PathBuf> {
    compile_sycl(&checkout(&format!("e2e/level-zero/{name}.cpp")))
}

fn reported(command: &mut Command, scratch: &Path) -> Result<(Outcome, SimReport)> {
    let report = tempfile::tempdir_in(scratch)?.keep().join("report");
    SimReport::request(command, &report)?;
    Ok((Outcome::of(command)?, SimReport::read(&report)?))
}

/// Checks that the validation layer counted no leak, and that nothing else was printed.
pub fn is_silent(outcome: &Outcome) -> Result<()> {
    outcome.expect(without_balance(&outcome.stderr)?.is_empty(), "only the counts on stderr")
}

pub fn passes_cleanly(command: &mut Command, name: &str, scratch: &Path) -> Result<Outcome> {
    let (outcome, report) = reported(command, scratch)?;
    outcome.passes(name)?;
    report.check()?;
    is_silent(&outcome).map(|()| outcome)
}

fn passes_without_extensions(name: &str, scratch: &Path) -> Result<()> {
    let mut command = Adapter::Ours.command(&program(name)?, scratch)?;
    command.env("UNIRT_SIM_EXTENSIONS", "off").env("UNIRT_SIM_PEER", "off");
    passes_cleanly(&mut command, name, scratch).map(drop)
}

/// What Intel's adapter leaves alive at exit is its own affair. A use that the simulation forbids
/// would be a misreading of ours.
fn passes_on_intels(adapter: Adapter, name: &str, scratch: &Path) -> Result<()> {
    let mut command = adapter.command(&program(name)?, scratch)?;
    command.env("UNIRT_SIM_DEVICES", "1").env("UNIRT_SIM_LEAKS", "ignore");
    let (outcome, mut report) = reported(&mut command, scratch)?;
    outcome.passes(name)?;
    if (adapter, name) == (Adapter::Intel, "device_globals") {
        // In some runs it leaks an event, and destroys its pool all the same.
        report.findings.remove("forbidden zeEventPoolDestroy: the pool still has events");
    }
    // Neither ever asks for `ZE_IMAGE_FLAG_KERNEL_WRITE`.
    report.findings.remove("forbidden a launch: it wrote to an image that kernels may only read");
    report.check()
}

fn native_handles_work_both_ways(scratch: &Path) -> Result<()> {
    let mut command = Adapter::Ours.command(&own_program("interop")?, scratch)?;
    passes_cleanly(&mut command, "interop", scratch).map(drop)
}

/// All lists do on an Arc A770, and some on any GPU once there are many.
fn a_host_task_holds_up_no_list_that_shares_its_hardware_queue(scratch: &Path) -> Result<()> {
    let mut suite = isolated(dist::folder()?.join("bin/unirt-cts"), scratch);
    RIG.apply(suite.args(["--device=level-zero:0", "host_task::a_blocked", "host_task::may_"]))?;
    let (outcome, report) = reported(suite.env("UNIRT_SIM_QUEUES", "off"), scratch)?;
    outcome.exits_with(0).and(report.check())
}

/// The check refuses to destroy physical memory, so under it the adapter has none.
fn virtual_memory_works_without_the_lifetime_check(scratch: &Path) -> Result<()> {
    const CHECK: &str = "ZE_ENABLE_HANDLE_LIFETIME";
    let mut command = Adapter::Ours.command(&program("virtual_memory")?, scratch)?;
    passes_cleanly(command.env_remove(CHECK), "virtual_memory", scratch)?;

    let mut suite = isolated(dist::folder()?.join("bin/unirt-cts"), scratch);
    RIG.apply(suite.arg("virtual_memory::"))?;
    let (outcome, report) = reported(suite.env_remove(CHECK), scratch)?;
    outcome.exits_with(0)?;
    ensure!(report.calls.contains_key("zePhysicalMemDestroy"), "the suite had no virtual memory");
    report.check()
}

fn it_is_the_default_and_works_with_native_cpu_in_one_process(scratch: &Path) -> Result<()> {
    let mut command = Adapter::Ours.command(&program("platforms_in_turn")?, scratch)?;
    command.env("UNIRT_ADAPTERS", "level-zero,native-cpu");
    passes_cleanly(&mut command, "platforms_in_turn", scratch)?.says("Level-Zero\nplatforms: 2\n")
}

fn dpnp_sums_and_sorts_with_our_adapter_as_a_plug_in(scratch: &Path) -> Result<()> {
    let python = Kit::Python2026_2.install()?.join("bin/python");
    let mut command = Stack::Unirt.command(RIG, &python, scratch)?;
    command.args(["-I", "-m", "pytest", "--quiet", "--tb=short", "-p", "no:cacheprovider", "-k"]);
    command.arg("test_sum and int64 or test_sort and int32");
    command.arg(checkout("e2e/python/dpnp_against_numpy.py"));
    // dpnp never releases some of its queues and allocations.
    command.env("UNIRT_SIM_LEAKS", "ignore");
    let report = scratch.join("report");
    SimReport::request(&mut command, &report)?;
    let (outcome, libraries) = watching_libraries(&mut command)?;
    outcome.exits_with(0)?;
    outcome.says("\n4 passed")?;
    let dist = dist::folder()?;
    let all_ours = libraries.iter().all(|library| library.starts_with(dist));
    outcome.expect(all_ours, format_args!("only unirt's adapters, not {libraries:?}"))?;
    let report = SimReport::read(&report)?;
    ensure!(report.calls.contains_key("zeCommandListAppendLaunchKernel"), "no kernel ran");
    report.check()
}

fn our_loader_runs_intels_2026_2_adapter(scratch: &Path) -> Result<()> {
    let folder = Kit::Python2026_2.install()?.join("lib");
    for name in ["libur_adapter_level_zero.so.0", "libur_adapter_level_zero_v2.so.0"] {
        let adapter = folder.join(name).canonicalize()?;
        let mut saxpy = c_example::built(scratch)?;
        RIG.apply(&mut saxpy)?;
        saxpy.env("UR_ADAPTERS_FORCE_LOAD", &adapter).env_remove("ZE_ENABLE_VALIDATION_LAYER");
        saxpy.env("UR_LOADER_USE_LEVEL_ZERO_V2", if name.contains("v2") { "1" } else { "0" });
        let (outcome, libraries) = watching_libraries(&mut saxpy)?;
        outcome.passes("saxpy")?;
        let wanted = [dist::folder()?.join("lib/libur_loader.so.0").canonicalize()?, adapter];
        outcome.expect(libraries == wanted, format_args!("{wanted:?}, not {libraries:?}"))?;
    }
    Ok(())
}

/// Prints a row of calls, and fails if ours are more than either of Intel's.
fn compare(what: &str, count: impl Fn(Adapter) -> Result<f64>) -> Result<()> {
    let (ours, first, second) =
        (count(Adapter::Ours)?, count(Adapter::Intel)?, count(Adapter::IntelV2)?);
    let row = format!("{what}: ours {ours:.2}, Intel's {first:.2}, Intel's v2 {second:.2}");
    println!("{row}");
    ensure!(ours <= first.min(second), "{row}");
    Ok(())
}

/// A launch costs the calls that `2 * LAUNCHES` take beyond `LAUNCHES`, shared out. That leaves out
/// starting and building, and takes in waiting for events and making, reusing and destroying them.
fn a_launch_takes_no_more_driver_calls_than_intels(way: [&str; 3], scratch: &Path) -> Result<()> {
    const LAUNCHES: u64 = 256;
    let program = own_program("launches")?;
    compare(&way.join(" "), |adapter| {
        let calls = |launches: u64| {
            let arguments = [way[0], way[1], way[2], &launches.to_string()];
            adapter.count_calls(&program, &arguments, scratch).map(|calls| calls as f64)
        };
        Ok((calls(2 * LAUNCHES)? - calls(LAUNCHES)?) / LAUNCHES as f64)
    })
}

fn whole_programs_take_no_more_driver_calls_than_intels(scratch: &Path) -> Result<()> {
    let names = programs()?.into_iter().filter(|name| suits_intels(name));
    let verdicts = names.map(|name| {
        compare(&name, |adapter| Ok(adapter.count_calls(&program(&name)?, &[], scratch)? as f64))
    });
    Vec::from_iter(verdicts).into_iter().collect()
}

fn the_validation_layers_refusals_and_leaks_fail_a_test(scratch: &Path) -> Result<()> {
    const SCRIPT: &str = "import sys
from ctypes import *
ze, driver, context = CDLL('libze_loader.so.1'), c_void_p(), c_void_p()
assert ze.zeInit(1) == ze.zeDriverGet(byref(c_uint(1)), byref(driver)) == 0
ze.zeContextCreate(driver, (c_uint * 6)(int(sys.argv[1])), byref(context))
for _ in range(int(sys.argv[2])):
    ze.zeContextDestroy(context)";
    const CONTEXT_DESC: &str = "13";
    let run = |structure, destroys| {
        let mut python = isolated("python3", scratch);
        RIG.apply(python.args(["-I", "-c", SCRIPT, structure, destroys]))?;
        // The layer has to see it without the driver's help.
        let (outcome, report) = reported(python.env("UNIRT_SIM_LEAKS", "ignore"), scratch)?;
        outcome.exits_with(0).and(report.check()).and(is_silent(&outcome))
    };
    run(CONTEXT_DESC, "1")?;
    for (structure, destroys, finding) in [
        ("14", "0", "refused zeContextCreate: ZE_RESULT_ERROR_INVALID_ARGUMENT"),
        (CONTEXT_DESC, "2", "refused zeContextDestroy: ZE_RESULT_ERROR_INVALID_NULL_HANDLE"),
        (CONTEXT_DESC, "0", "zeContextDestroy = 0 ---> LEAK = 1"),
    ] {
        let verdict = format!("{:?}", run(structure, destroys));
        ensure!(verdict.contains(finding), "expected {finding:?}, not {verdict}");
    }
    Ok(())
}
