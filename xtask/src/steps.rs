//! `cargo xtask test`: every check of the project, as steps that fail independently.

use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Result, anyhow};
use unirt_kits::{Kit, Rig, run};

use crate::cts::{self, Linkage};
use crate::{bench, cross, dist, features, hello, workspace};

/// One row of the closing table.
pub struct Step {
    /// Its name on the command line.
    name: String,
    /// The lowest level at which it runs unasked.
    level: Level,
    run: Box<dyn Fn(Level) -> Result<()> + Send + Sync>,
}

/// How thorough a run is.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Standard,
    Nightly,
}

/// The name that stands for every step of the conformance suite.
const CTS: &str = "cts";

/// Every step, in the order in which they run.
static STEPS: LazyLock<Vec<Step>> = LazyLock::new(|| {
    use Level::{Nightly, Standard};
    let mut steps = vec![
        Step::new("fmt", Standard, fmt),
        Step::new("clippy", Standard, clippy),
        Step::new("python", Standard, python),
        Step::new("install", Standard, install),
        Step::new("dist", Standard, || dist::build_in_target().map(drop)),
        Step::new("hello", Standard, hello::show),
        Step::new("cargo", Standard, || test(&["--exclude", "unirt-e2e"])),
        Step::new("loom", Standard, loom),
        Step::new("e2e", Standard, || test(&["--test", "e2e"])),
    ];
    for rig in Rig::with_commands() {
        steps.extend([Linkage::Shared, Linkage::Static].map(|linkage| Step {
            name: format!("{CTS}-{rig}-{}", linkage.name()),
            level: cts::level(rig, linkage),
            run: Box::new(move |level| cts::test(rig, linkage, level)),
        }));
    }
    steps.push(Step::new("features", Standard, features::check));
    steps.push(Step::new("slow", Nightly, || test(&["--tests", "--", "--ignored"])));
    steps.push(Step::new("mutations", Nightly, mutations));
    steps.push(Step::new("bench", Nightly, || bench::show(None, None)));
    steps.push(Step::new("cross", Nightly, cross::check));
    steps
});

impl Step {
    /// A step that does the same at every level.
    fn new(name: &str, level: Level, run: fn() -> Result<()>) -> Self {
        Self { name: name.into(), level, run: Box::new(move |_| run()) }
    }

    fn is_named(&self, name: &str) -> bool {
        self.name == name || name == CTS && self.name.starts_with(CTS)
    }
}

fn fmt() -> Result<()> {
    run(&mut workspace::cargo(&["fmt", "--all", "--check"]))
}

fn clippy() -> Result<()> {
    let mut cargo = workspace::cargo(&["clippy", "--workspace", "--all-targets", "--locked"]);
    run(cargo.args(["--keep-going", "--", "-D", "warnings"]))?;
    run(with_loom("clippy").args(["--tests", "--", "-D", "warnings"]))
}

/// A cargo command on the runtime, whose unit tests then have loom's locks and atomics.
fn with_loom(command: &str) -> Command {
    workspace::cargo(&[command, "--locked", "--package", "unirt-runtime", "--features", "loom"])
}

fn loom() -> Result<()> {
    run(with_loom("test").args(["--lib", "loom_tests"]))
}

fn python() -> Result<()> {
    let tools = Kit::Lint.install()?.join("bin");
    let tool = |name| {
        let mut command = Command::new(tools.join(name));
        command.current_dir(workspace::root());
        command
    };
    let mut mypy = tool("mypy");
    mypy.args(["--strict", "--cache-dir=/dev/null", "xtask/kits/src/conda_install.py"]);
    mypy.arg("--python-executable").arg(Kit::Rattler.install()?.join("bin/python"));
    let lint = run(tool("ruff").args(["check", "--no-cache"]));
    let format = run(tool("ruff").args(["format", "--check", "--no-cache"]));
    lint.and(format).and(run(&mut mypy))
}

/// Installs every toolkit, all at once, since an install mostly waits for the network or the disk.
fn install() -> Result<()> {
    thread::scope(|scope| {
        // Only `cargo xtask gpu` and nightly steps use those.
        let rare = [Kit::Offload, Kit::OneDpl, Kit::Cross, Kit::Naga, Kit::Slang];
        let kits = Kit::ALL.iter().filter(|kit| !rare.contains(kit));
        let installs: Vec<_> = kits.map(|kit| scope.spawn(|| kit.install())).collect();
        installs.into_iter().try_for_each(|install| {
            install.join().map_err(|_| anyhow!("an install panicked"))?.map(drop)
        })
    })
}

/// Always the whole workspace, so that cargo picks the same features and builds nothing twice.
fn test(arguments: &[&str]) -> Result<()> {
    let mut cargo = workspace::cargo(&["test", "--workspace", "--locked", "--no-fail-fast"]);
    // No test uses the user's program cache. One that wants a cache makes its own.
    run(cargo.args(arguments).env("UNIRT_CACHE_SIZE", "0"))
}

/// The test that `cargo` runs on a few thousand damaged modules, on ten million.
fn mutations() -> Result<()> {
    let mut cargo = workspace::cargo(&["test", "--release", "--locked", "--package", "unirt-il"]);
    run(cargo.args(["--test", "il"]).env("UNIRT_TEST_MUTATIONS", "10000000"))
}

/// The names that [`select`] takes.
pub fn names() -> impl Iterator<Item = &'static str> {
    STEPS.iter().map(|step| step.name.as_str()).chain([CTS])
}

/// The steps that `named` asks for; with no names, those of the standard level.
/// The nightly level adds its own.
pub fn select(named: &[impl AsRef<str>], level: Level) -> impl Iterator<Item = &'static Step> {
    STEPS.iter().filter(move |step| {
        named.iter().any(|name| step.is_named(name.as_ref()))
            || if step.level == Level::Nightly { level == Level::Nightly } else { named.is_empty() }
    })
}

/// How each step went. It prints as a table.
pub struct Report(Vec<(String, Result<()>, Duration)>);

impl Report {
    /// Runs all of `steps`, whichever of them fail.
    pub fn of<'a>(steps: impl IntoIterator<Item = &'a Step>, level: Level) -> Self {
        let timed = |step: &Step| {
            eprintln!("\n==> {}", step.name);
            let start = Instant::now();
            (step.name.clone(), (step.run)(level), start.elapsed())
        };
        Self(steps.into_iter().map(timed).collect())
    }

    /// Whether every step passed.
    pub fn passed(&self) -> bool {
        self.0.iter().all(|(_, result, _)| result.is_ok())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.0.iter().map(|(name, ..)| name.len()).fold(10, usize::max);
        let mut row = |name: &str, passed: bool, time: Duration, why: &str| {
            let result = if passed { "ok" } else { "FAILED" };
            let line = format!("{name:<width$} {result:<6} {:>7.1} s  {why}", time.as_secs_f64());
            writeln!(f, "{}", line.trim_end())
        };
        for (name, result, time) in &self.0 {
            let why = result.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default();
            row(name, result.is_ok(), *time, &why)?;
        }
        row("total", self.passed(), self.0.iter().map(|(.., time)| time).sum(), "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failing_step_fails_the_run_but_does_not_stop_the_next() {
        let step = |name, run| Step::new(name, Level::Standard, run);
        let steps = [step("bad", || Err(anyhow!("why"))), step("good", || Ok(()))];
        let report = Report::of(&steps, Level::Standard);
        assert!(!report.passed());
        let table = report.to_string();
        let rows: Vec<Vec<_>> = table.lines().map(|row| row.split_whitespace().collect()).collect();
        assert_eq!([rows[0][0], rows[0][1], rows[0][4]], ["bad", "FAILED", "why"]);
        assert_eq!(rows[1][..2], ["good", "ok"]);
        assert_eq!(rows[2][..2], ["total", "FAILED"]);
    }

    fn selected(named: &[&str], level: Level) -> Vec<&'static str> {
        select(named, level).map(|step| step.name.as_str()).collect()
    }

    #[test]
    fn nightly_steps_run_only_when_asked_for() {
        let usual = selected(&[], Level::Standard);
        assert!(usual.contains(&"e2e") && !usual.contains(&"slow"));
        assert_eq!(selected(&[], Level::Nightly).len(), STEPS.len());
        assert_eq!(selected(&["fmt"], Level::Standard), ["fmt"]);
        assert_eq!(
            selected(&["fmt"], Level::Nightly),
            ["fmt", "cts-hip-rocm-static", "slow", "mutations", "bench", "cross"]
        );
    }

    #[test]
    fn cts_names_a_shared_and_a_static_step_for_each_rig() {
        let steps = selected(&["cts"], Level::Standard);
        assert_eq!(steps.len(), 2 * Rig::with_commands().count());
        assert_eq!(steps[..2], ["cts-opencl-intel-shared", "cts-opencl-intel-static"]);
    }
}
