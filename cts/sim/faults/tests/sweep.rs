//! Runs the workload once for each driver call that it makes, with that call failing, and again
//! with the devices lost at that call.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use unirt_kits::{Rig, SimReport, build_library, without_balance};

/// Defines the names of the functions in a binding's list.
macro_rules! names {
    ($($list:ident { $(fn $name:ident $parameters:tt -> $returned:ty;)* })*) => {
        pub const NAMES: &[&str] = &[$($(stringify!($name),)*)*];
    };
}

mod cuda {
    unirt_cuda_sys::functions!(names);
}

mod hip {
    unirt_hip_sys::functions!(names);
}

mod level_zero {
    unirt_level_zero_sys::functions!(names);
}

const CUDA: (Rig, &[&str]) = (Rig::CudaSim, cuda::NAMES);
const HIP: (Rig, &[&str]) = (Rig::HipSim, hip::NAMES);
const LEVEL_ZERO: (Rig, &[&str]) = (Rig::LevelZeroSim, level_zero::NAMES);

/// What goes wrong at the chosen call, as the variable that asks for it.
const FAIL: &str = "UNIRT_SIM_FAIL";
const LOSE: &str = "UNIRT_SIM_LOSE";

/// The step that takes only a stage's first call of each function.
const FIRST_ONLY: usize = usize::MAX;

const WORKLOAD: &str = env!("CARGO_BIN_EXE_unirt-workload");

struct Subject {
    rig: Rig,
    adapter: PathBuf,
    /// Whether the driver has its optional extensions: `on` or `off`.
    extensions: &'static str,
}

impl Subject {
    /// Gives the driver's report and the errors that the workload printed, unless it went wrong.
    fn run(&self, stages: &[&str], fault: Option<(&str, &str)>) -> Result<(SimReport, String)> {
        let (file, mut workload) = (tempfile::NamedTempFile::new()?, Command::new(WORKLOAD));
        self.rig.apply(&mut workload)?;
        SimReport::request(&mut workload, file.path())?;
        workload.env("UR_ADAPTERS_FORCE_LOAD", &self.adapter).env("UNIRT_PERSONALITY", "native");
        workload.env("UNIRT_SIM_EXTENSIONS", self.extensions);
        if self.extensions == "off" || stages.contains(&"queries") {
            // Under that check the adapter uses no build logs and no Sysman, which must fail too.
            workload.env_remove("ZE_ENABLE_HANDLE_LIFETIME");
        }
        let output = workload.args(stages).env("UNIRT_CACHE_SIZE", "0").envs(fault).output()?;
        let [errors, log] =
            [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        ensure!(output.status.success(), "it ended with {}\n{errors}{log}", output.status);
        let report = SimReport::read(file.path())?;
        report.check().map_err(|error| error.context(errors.to_string()))?;
        // A destroy that is made to fail still takes effect, which only the driver's ledger knows.
        if self.rig == Rig::LevelZeroSim && report.injected == 0 {
            without_balance(&log)?;
        }
        Ok((report, errors.into()))
    }

    /// Each stage with each `step`th of its calls of each function, as `FUNCTION:N`. Calls are
    /// numbered within their function, since threads make the order of all calls vary.
    fn calls<'a>(&self, stages: &'a str, step: usize) -> Result<Vec<(&'a str, String)>> {
        let (start_up, mut calls) = (self.run(&[], None)?.0.calls, vec![]);
        for (index, stage) in stages.lines().enumerate() {
            let (report, errors) = self.run(&[stage], None)?;
            ensure!(errors.is_empty(), "{stage}, with no fault: {errors}");
            for (name, count) in report.calls {
                // The calls before the first stage are the same for all.
                let done = start_up.get(&name).filter(|_| index > 0).unwrap_or(&0);
                calls.extend(
                    (done + 1..=count).step_by(step).map(|n| (stage, format!("{name}:{n}"))),
                );
            }
        }
        Ok(calls)
    }
}

fn sweep((rig, functions): (Rig, &[&str]), variable: &str, step: usize) -> Result<()> {
    let mut called = sweep_with("on", rig, variable, step)?;
    if rig == Rig::LevelZeroSim {
        called.extend(sweep_with("off", rig, variable, step)?);
    }
    // Only a failure makes the adapter ask for an error or its name, and those calls cannot fail.
    // Level Zero's loader answers its own functions, which start with `zel`.
    let is_exempt = |name: &str| name.contains("Error") || name.starts_with("zel");
    let is_missed = |name: &&&str| !called.contains(**name) && !is_exempt(name);
    let missed: Vec<_> = functions.iter().filter(is_missed).collect();
    ensure!(missed.is_empty(), "the workload never calls {missed:?}");
    Ok(())
}

/// Gives the functions that were called.
fn sweep_with(
    extensions: &'static str,
    rig: Rig,
    variable: &str,
    step: usize,
) -> Result<BTreeSet<String>> {
    let adapter = build_library(&format!("unirt-{}-plugin", rig.adapter()))?;
    let subject = Subject { rig, adapter, extensions };
    let stages = String::from_utf8(Command::new(WORKLOAD).arg("--list").output()?.stdout)?;
    let calls = subject.calls(&stages, step)?;
    let called = calls.iter().filter_map(|(_, call)| call.split(':').next());
    let called: BTreeSet<_> = called.map(String::from).collect();

    let (to_do, failures) = (Mutex::new(calls.iter()), Mutex::new(String::new()));
    let work = || {
        let taken = std::iter::from_fn(|| to_do.lock().unwrap().next());
        // The second run of the stage shows what the fault has left behind.
        let injected =
            taken.map(|(stage, call)| match subject.run(&[stage, stage], Some((variable, call))) {
                Ok((report, _)) => report.injected as usize,
                Err(error) => {
                    *failures.lock().unwrap() +=
                        &format!("\n{stage} with {variable}={call}: {error:#}");
                    0
                }
            });
        injected.sum::<usize>()
    };
    let injected: usize = thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(work)).into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    let failures = failures.into_inner()?;
    ensure!(failures.is_empty(), "{failures}");
    // How often the adapter polls, and finds a pool empty, depends on timing.
    ensure!(injected >= calls.len() * 9 / 10, "only {injected} of {} calls came", calls.len());
    println!("{rig}: {variable} at {injected} calls of {} functions", called.len());
    Ok(called)
}

#[test]
fn any_cuda_call_can_fail() -> Result<()> {
    sweep(CUDA, FAIL, 1)
}

#[test]
fn any_hip_call_can_fail() -> Result<()> {
    sweep(HIP, FAIL, 1)
}

#[test]
fn the_devices_can_be_lost_in_any_function() -> Result<()> {
    sweep(CUDA, LOSE, 8).and(sweep(HIP, LOSE, 8))
}

#[test]
fn any_level_zero_function_can_fail() -> Result<()> {
    sweep(LEVEL_ZERO, FAIL, FIRST_ONLY)
}

/// The launches' own calls have returned by then.
#[test]
fn a_finish_reports_a_launch_that_level_zero_refused_after_a_host_task() -> Result<()> {
    const LAUNCH: &str = "zeCommandListAppendLaunchKernel";
    let adapter = build_library("unirt-level-zero-plugin")?;
    let subject = Subject { rig: Rig::LevelZeroSim, adapter, extensions: "on" };
    let (_, errors) = subject.run(&["held-commands"], Some((FAIL, LAUNCH)))?;
    ensure!(errors.contains(&format!("urQueueFinish: {LAUNCH} failed")), "{errors}");
    Ok(())
}

#[test]
#[ignore = "nightly"]
fn any_level_zero_call_can_fail() -> Result<()> {
    sweep(LEVEL_ZERO, FAIL, 1)
}

#[test]
fn level_zero_devices_can_be_lost_in_any_function() -> Result<()> {
    sweep_with("on", Rig::LevelZeroSim, LOSE, FIRST_ONLY).map(drop)
}

#[test]
#[ignore = "nightly"]
fn level_zero_devices_can_be_lost_at_any_call() -> Result<()> {
    sweep(LEVEL_ZERO, LOSE, 1)
}

#[test]
#[ignore = "nightly"]
fn the_devices_can_be_lost_at_any_call() -> Result<()> {
    sweep(CUDA, LOSE, 1).and(sweep(HIP, LOSE, 1))
}
