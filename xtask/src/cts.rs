//! Runs the conformance suite on one rig, with shared or with static adapters.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use unirt_kits::{
    IntelGpus, Rig, SimReport, check_engines, check_vulkan_layer, prepend_path, run,
    without_balance,
};

use crate::steps::Level;
use crate::{dist, workspace};

/// How the adapters reach the loader.
#[derive(Clone, Copy)]
pub enum Linkage {
    Shared,
    Static,
}

impl Linkage {
    /// Its part of a step's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Static => "static",
        }
    }
}

/// The tests whose processes end with objects alive on purpose, or release them only after the
/// validation layer has counted.
const UNBALANCED: &[&str] = &[
    "process::a_child_forked_after_init_exits_cleanly",
    "process::a_child_forked_after_init_is_refused_new_work",
    "process::exits_cleanly_with_objects_left_alive",
    "process::objects_can_be_released_after_the_drivers_exit_handlers",
];

/// A check of Level Zero's layer, which keeps its records with no lock and refuses to destroy physical
/// memory. So the tests of threads go without it, as does the warm run.
const LIFETIME_CHECK: &str = "ZE_ENABLE_HANDLE_LIFETIME";

/// What a simulated driver or a stand-in can do without.
const OPTIONAL_FEATURES: [&str; 3] = ["UNIRT_SIM_PEER", "UNIRT_SIM_EXTENSIONS", "UNIRT_SIM_HMM"];

/// The lowest level at which a step runs unasked.
pub fn level(rig: Rig, linkage: Linkage) -> Level {
    match (rig, linkage) {
        // With no cache hipRTC builds every program anew, and `hip-sim` has tried this linkage.
        (Rig::HipRocm, Linkage::Static) => Level::Nightly,
        _ => Level::Standard,
    }
}

/// One run of the suite within a step. Each has reports of its own.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// The tests of threads, where they cannot be in the cold run.
    Threads,
    /// The suite, with an empty cache. The static step has no cache.
    Cold,
    /// The tests of several devices again, on devices that are no peers.
    NoPeers,
    /// The suite again, from the cache, and with libsycl's name among its libraries.
    Warm,
}

impl Part {
    /// How the names of its reports end.
    fn suffix(self) -> &'static str {
        match self {
            Self::Threads => "-threads",
            Self::Cold => "",
            Self::NoPeers => "-no-peers",
            Self::Warm => "-warm",
        }
    }
}

/// Runs the released suite, and leaves its reports in `cts` under the target folder.
///
/// A simulated driver must also report no leak and no forbidden use, and so must Level Zero's
/// validation layer. With shared adapters the devices can be peers and have every extension, and
/// with static ones neither. Vulkan's validation layer must say nothing.
pub fn test(rig: Rig, linkage: Linkage, level: Level) -> Result<()> {
    let step = Step { rig, linkage, level, reports: workspace::target_folder()?.join("cts") };
    fs::create_dir_all(&step.reports)?;
    if step.cache().exists() {
        fs::remove_dir_all(step.cache())?;
    }
    let parts = [Part::Threads, Part::Cold, Part::NoPeers, Part::Warm];
    for part in parts.into_iter().filter(|&part| step.has(part)) {
        let mut suite = step.suite(part)?;
        step.select(part, &mut suite)?;
        run(&mut suite)?;
        step.check(part)?;
    }
    Ok(())
}

struct Step {
    rig: Rig,
    linkage: Linkage,
    level: Level,
    reports: PathBuf,
}

impl Step {
    fn is_shared(&self) -> bool {
        matches!(self.linkage, Linkage::Shared)
    }

    fn is_standard_on(&self, rigs: &[Rig]) -> bool {
        self.level == Level::Standard && rigs.contains(&self.rig)
    }

    fn has(&self, part: Part) -> bool {
        match part {
            Part::Threads => self.rig == Rig::LevelZeroSim,
            Part::Cold => true,
            // Other rigs have such devices in their static step.
            Part::NoPeers => self.is_shared() && self.is_standard_on(&[Rig::HipRocm]),
            // `hip-rocm` has this adapter's warm run.
            Part::Warm => self.is_shared() && !self.is_standard_on(&[Rig::HipSim]),
        }
    }

    fn cache(&self) -> PathBuf {
        self.reports.join("cache")
    }

    fn file(&self, part: Part, ending: &str) -> PathBuf {
        let (rig, linkage) = (self.rig, self.linkage.name());
        self.reports.join(format!("{rig}-{linkage}{}.{ending}", part.suffix()))
    }

    /// The whole suite, on all the rig's devices.
    fn suite(&self, part: Part) -> Result<Command> {
        static DIST: OnceLock<PathBuf> = OnceLock::new();
        static STATIC: OnceLock<PathBuf> = OnceLock::new();
        let mut suite = Command::new(once(&DIST, dist::build_in_target)?.join("bin/unirt-cts"));
        suite.args(["--adapter", self.rig.adapter(), "--jobs", "2"]);
        suite.args((self.level == Level::Nightly).then_some("--level=nightly"));
        suite.arg("--junit").arg(self.file(part, "xml"));
        suite.arg("--json").arg(self.file(part, "json"));
        if !self.is_shared() {
            suite.arg("--loader").arg(once(&STATIC, || build_static_loader(self.level))?);
        }
        // Either would put other adapters in the place of those under test.
        suite.env_remove("UR_ADAPTERS_FORCE_LOAD").env_remove("UR_ADAPTERS_SEARCH_PATH");
        self.rig.apply(&mut suite)?;
        let options = if self.is_shared() { "on" } else { "off" };
        suite.envs(OPTIONAL_FEATURES.map(|variable| (variable, options)));
        if self.rig.is_simulated() {
            SimReport::request(&mut suite, &self.file(part, "driver.txt"))?;
        }
        if self.rig == Rig::LevelZeroSim && !self.is_shared() {
            // The shared step has this adapter alone. Here every worker starts another beside it.
            suite.env("UNIRT_ADAPTERS", "level-zero,native-cpu");
        }
        if self.rig == Rig::LevelZeroIntel {
            let gpus = if self.is_shared() { IntelGpus::B580 } else { IntelGpus::Max1550 };
            gpus.choose(&mut suite).arg("--allow-unchecked");
            // What the suite's kernel would print.
            suite.env("UNIRT_XE_PRINTF", "a kernel prints");
        }
        Ok(suite)
    }

    /// Narrows the suite to a part's tests and devices.
    fn select(&self, part: Part, suite: &mut Command) -> Result<()> {
        // Level Zero's devices are alike, and every wave on those of `hip-rocm` is interpreted.
        let takes_one = [Rig::HipRocm, Rig::LevelZeroSim, Rig::LevelZeroIntel];
        let has_one_device = match part {
            Part::Threads | Part::Cold => self.is_standard_on(&takes_one),
            Part::NoPeers => false,
            Part::Warm => self.level == Level::Standard,
        };
        suite.args(has_one_device.then(|| format!("--device={}:0", self.rig.adapter())));
        if self.is_shared() && part != Part::Threads {
            suite.arg("--cache").arg(self.cache());
        }
        match part {
            Part::Threads => _ = suite.args(["--tag", "threads"]).env_remove(LIFETIME_CHECK),
            Part::Cold => _ = suite.args(self.has(Part::Threads).then_some("--skip-tag=threads")),
            Part::NoPeers => _ = suite.args(["--tag", "multi-device"]).env("UNIRT_SIM_PEER", "off"),
            Part::Warm => {
                suite.env_remove(LIFETIME_CHECK);
                // With nothing stored, only what libsycl changes could come out differently.
                if self.is_standard_on(&[Rig::HipRocm, Rig::LevelZeroIntel])
                    || !self.cache().exists()
                {
                    suite.args([
                        "libsycl::",
                        "launch_errors::",
                        "command_buffer::",
                        "usm_transfer::",
                    ]);
                }
                if self.has_libsycl(part) {
                    preload_libsycl(suite, &self.reports)?;
                }
            }
        }
        Ok(())
    }

    /// The loader keeps Vulkan from libsycl.
    fn has_libsycl(&self, part: Part) -> bool {
        part == Part::Warm && self.rig.takes_kernels()
    }

    /// Fails if the driver or a layer has objected to a run that passed.
    fn check(&self, part: Part) -> Result<()> {
        let report = self.file(part, "json");
        match self.rig {
            Rig::LevelZeroSim => drop(without_balance(&printed(&report, UNBALANCED)?)?),
            Rig::LevelZeroIntel => check_engines(&printed(&report, &[])?)?,
            Rig::VulkanLavapipe => check_vulkan_layer(&printed(&report, &[])?)?,
            _ => {}
        }
        if self.rig.is_simulated() {
            SimReport::read(&self.file(part, "driver.txt"))?.check()?;
        }
        if self.has_libsycl(part) { check_libsycl_was_seen(&report) } else { Ok(()) }
    }
}

/// A preload that fails stops no program. But only with libsycl does unirt deny the 2D fill.
fn check_libsycl_was_seen(report: &Path) -> Result<()> {
    let is_denied =
        |it: &Value| it["test"] == "usm_transfer::fills_rows" && it["verdict"] == "unsupported";
    ensure!(results(report)?.iter().any(is_denied), "unirt did not see the stand-in for libsycl");
    Ok(())
}

fn results(report: &Path) -> Result<Vec<Value>> {
    let mut report: Value = serde_json::from_slice(&fs::read(report)?)?;
    serde_json::from_value(report["results"].take()).context("the report has no results")
}

/// Has `suite` load an empty library with libsycl's name, which turns on what unirt does for SYCL.
/// Adapters keep their true backends, so that the tests of native handles still run.
fn preload_libsycl(suite: &mut Command, folder: &Path) -> Result<()> {
    // The loader refuses a libsycl whose compiler's note does not name a release that it knows.
    let source = folder.join("libsycl.c");
    fs::write(&source, "#ident \"Intel(R) oneAPI DPC++/C++ Compiler 2026.2.0\"\n")?;
    run(Command::new("cc").arg("-shared").arg(source).arg("-o").arg(folder.join("libsycl.so.9")))?;
    // `LD_PRELOAD` has no way to escape a space in a path.
    prepend_path(suite, "LD_LIBRARY_PATH", folder)?;
    prepend_path(suite, "LD_PRELOAD", "libsycl.so.9".as_ref())?;
    suite.env("UNIRT_PERSONALITY", "native");
    Ok(())
}

/// What the workers of a JSON report printed, but for the tests in `except`.
fn printed(report: &Path, except: &[&str]) -> Result<String> {
    let results = results(report)?;
    let kept = results.iter().filter(|it| !except.iter().any(|&name| it["test"] == name));
    Ok(kept.filter_map(|it| it["output"].as_str()).collect())
}

/// What `build` gives, made once for all the steps. The two loaders take turns at one file name, so
/// each further build would compile one again.
fn once(made: &OnceLock<PathBuf>, build: impl FnOnce() -> Result<PathBuf>) -> Result<&Path> {
    match made.get() {
        Some(path) => Ok(path),
        None => build().map(|path| &**made.get_or_init(|| path)),
    }
}

/// Builds a loader with every adapter linked in, in a folder where no adapter's library lies.
///
/// The nightly level pays for a debug build, which puts the runtime's overflow checks and debug
/// assertions to the test.
fn build_static_loader(level: Level) -> Result<PathBuf> {
    let folder = workspace::target_folder()?.join("static");
    if level == Level::Standard {
        let loader = folder.join("libur_loader_2026.so");
        return dist::build_static_loader(&loader).map(|()| loader);
    }
    let mut cargo = workspace::cargo(&["build", "--locked", "--package", "unirt-loader-2026"]);
    run(cargo.args(["--all-features", "--target-dir"]).arg(&folder))?;
    Ok(folder.join("debug/libur_loader_2026.so"))
}
