//! Runs the conformance suite on one rig, with shared or with static adapters.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use serde_json::Value;
use unirt_kits::{Rig, SimReport, check_vulkan_layer, run, without_balance};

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

/// Runs the released suite, and leaves its reports in `cts` under the target folder.
///
/// A simulated driver must also report no leak and no forbidden use, and so must Level Zero's
/// validation layer. With shared adapters the devices can be peers and have every extension, and
/// with static ones neither. Vulkan's validation layer must say nothing.
pub fn test(rig: Rig, linkage: Linkage, level: Level) -> Result<()> {
    static DIST: OnceLock<PathBuf> = OnceLock::new();
    static STATIC: OnceLock<PathBuf> = OnceLock::new();
    let reports = workspace::target_folder()?.join("cts");
    fs::create_dir_all(&reports)?;
    // A part of the suite that runs apart has reports of its own.
    let file = |part, ending| reports.join(format!("{rig}-{}{part}.{ending}", linkage.name()));
    let command = |part| {
        let mut suite = Command::new(once(&DIST, dist::build_in_target)?.join("bin/unirt-cts"));
        suite.args(["--adapter", rig.adapter(), "--jobs", "2"]);
        if let Linkage::Static = linkage {
            suite.arg("--loader").arg(once(&STATIC, || build_static_loader(level))?);
        }
        // Either would put other adapters in the place of those under test.
        suite.env_remove("UR_ADAPTERS_FORCE_LOAD").env_remove("UR_ADAPTERS_SEARCH_PATH");
        rig.apply(&mut suite)?;
        suite.args((level == Level::Nightly).then_some("--level=nightly"));
        suite.arg("--junit").arg(file(part, "xml")).arg("--json").arg(file(part, "json"));
        if rig.is_simulated() {
            let options = if let Linkage::Shared = linkage { "on" } else { "off" };
            suite.env("UNIRT_SIM_PEER", options).env("UNIRT_SIM_EXTENSIONS", options);
            SimReport::request(&mut suite, &file(part, "driver.txt"))?;
        }
        if let (Rig::LevelZeroSim, Linkage::Static) = (rig, linkage) {
            // The shared step has this adapter alone. Here every worker starts another beside it.
            suite.env("UNIRT_ADAPTERS", "level-zero,native-cpu");
        }
        anyhow::Ok(suite)
    };
    let check = |part| {
        match rig {
            Rig::LevelZeroSim => drop(without_balance(&printed(&file(part, "json"), UNBALANCED)?)?),
            Rig::VulkanLavapipe => check_vulkan_layer(&printed(&file(part, "json"), &[])?)?,
            _ => {}
        }
        if rig.is_simulated() {
            SimReport::read(&file(part, "driver.txt"))?.check()
        } else {
            Ok(())
        }
    };
    if rig != Rig::LevelZeroSim {
        return run_cold_and_warm(&mut command("")?, linkage, || check(""));
    }
    run(command("-threads")?.args(["--tag", "threads"]).env_remove(LIFETIME_CHECK))?;
    check("-threads")?;
    run_cold_and_warm(command("")?.args(["--skip-tag", "threads"]), linkage, || check(""))
}

/// `check` follows each run.
fn run_cold_and_warm(
    suite: &mut Command,
    linkage: Linkage,
    check: impl Fn() -> Result<()>,
) -> Result<()> {
    // With a cache, the suite runs cold and then warm. The static step runs it with none.
    if let Linkage::Shared = linkage {
        let cache = workspace::target_folder()?.join("cts/cache");
        if cache.exists() {
            fs::remove_dir_all(&cache)?;
        }
        run(suite.arg("--cache").arg(&cache)).and_then(|()| check())?;
        if !cache.exists() {
            return Ok(());
        }
        suite.env_remove(LIFETIME_CHECK);
    }
    run(suite).and_then(|()| check())
}

/// What the workers of a JSON report printed, but for the tests in `except`.
fn printed(report: &Path, except: &[&str]) -> Result<String> {
    let report: Value = serde_json::from_slice(&fs::read(report)?)?;
    let results = report["results"].as_array().context("the report has no results")?;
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
