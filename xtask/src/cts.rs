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

/// The GPUs of `level-zero-intel` in a step.
fn intel_gpus(linkage: Linkage) -> IntelGpus {
    match linkage {
        Linkage::Shared => IntelGpus::B580,
        Linkage::Static => IntelGpus::Max1550,
    }
}

/// Runs the released suite, and leaves its reports in `cts` under the target folder.
///
/// A simulated driver must also report no leak and no forbidden use, and so must Level Zero's
/// validation layer. With shared adapters the devices can be peers and have every extension, and
/// with static ones neither. Vulkan's validation layer must say nothing. The warm run, which only
/// shared adapters get, has libsycl's name among its libraries.
pub fn test(rig: Rig, linkage: Linkage, level: Level) -> Result<()> {
    static DIST: OnceLock<PathBuf> = OnceLock::new();
    static STATIC: OnceLock<PathBuf> = OnceLock::new();
    let reports = workspace::target_folder()?.join("cts");
    fs::create_dir_all(&reports)?;
    // Each run of the suite has reports of its own.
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
        let options = if let Linkage::Shared = linkage { "on" } else { "off" };
        suite.envs(OPTIONAL_FEATURES.map(|variable| (variable, options)));
        if rig.is_simulated() {
            SimReport::request(&mut suite, &file(part, "driver.txt"))?;
        }
        if let (Rig::LevelZeroSim, Linkage::Static) = (rig, linkage) {
            // The shared step has this adapter alone. Here every worker starts another beside it.
            suite.env("UNIRT_ADAPTERS", "level-zero,native-cpu");
        }
        if rig == Rig::LevelZeroIntel {
            intel_gpus(linkage).choose(&mut suite).arg("--allow-unchecked");
            // What the suite's kernel would print.
            suite.env("UNIRT_XE_PRINTF", "a kernel prints");
        }
        anyhow::Ok(suite)
    };
    let check = |part| {
        match rig {
            Rig::LevelZeroSim => drop(without_balance(&printed(&file(part, "json"), UNBALANCED)?)?),
            Rig::LevelZeroIntel => check_engines(&printed(&file(part, "json"), &[])?)?,
            Rig::VulkanLavapipe => check_vulkan_layer(&printed(&file(part, "json"), &[])?)?,
            _ => {}
        }
        if rig.is_simulated() {
            SimReport::read(&file(part, "driver.txt"))?.check()
        } else {
            Ok(())
        }
    };
    let run_part = |part, configure: &dyn Fn(&mut Command) -> Result<()>| {
        let mut suite = command(part)?;
        configure(&mut suite).and_then(|()| run(&mut suite)).and_then(|()| check(part))
    };

    // With shared adapters the suite runs cold and then warm. The static step has no cache.
    let cache = matches!(linkage, Linkage::Shared).then(|| reports.join("cache"));
    if let Some(cache) = cache.as_ref().filter(|cache| cache.exists()) {
        fs::remove_dir_all(cache)?;
    }
    let is_standard = level == Level::Standard;
    let first_device = format!("--device={}:0", rig.adapter());
    // Level Zero's devices are alike, and every wave on those of `hip-rocm` is interpreted.
    let has_one_device = is_standard && (rig == Rig::HipRocm || rig.adapter() == "level-zero");
    let has_threads_apart = rig == Rig::LevelZeroSim;
    if has_threads_apart {
        run_part("-threads", &|suite| {
            suite.args(has_one_device.then_some(&first_device));
            suite.args(["--tag", "threads"]).env_remove(LIFETIME_CHECK);
            Ok(())
        })?;
    }
    run_part("", &|suite| {
        suite.args(has_one_device.then_some(&first_device));
        suite.args(has_threads_apart.then_some("--skip-tag=threads"));
        suite.args(cache.iter().flat_map(|cache| ["--cache".as_ref(), cache.as_os_str()]));
        Ok(())
    })?;
    let Some(cache) = cache else { return Ok(()) };
    if rig == Rig::HipRocm && is_standard {
        run_part("-no-peers", &|suite| {
            suite
                .args(["--tag", "multi-device", "--cache"])
                .arg(&cache)
                .env("UNIRT_SIM_PEER", "off");
            Ok(())
        })?;
    }
    if rig == Rig::HipSim && is_standard {
        // `hip-rocm` has this adapter's warm run.
        return Ok(());
    }
    // The loader keeps Vulkan from libsycl.
    let has_libsycl = rig.takes_kernels();
    run_part("-warm", &|suite| {
        suite.arg("--cache").arg(&cache).env_remove(LIFETIME_CHECK);
        suite.args(is_standard.then_some(&first_device));
        let is_brief = is_standard && matches!(rig, Rig::HipRocm | Rig::LevelZeroIntel);
        if is_brief || !cache.exists() {
            // Just what libsycl changes. With nothing stored, no more could come out differently.
            suite.args(["libsycl::", "launch_errors::", "command_buffer::", "usm_transfer::"]);
        }
        if has_libsycl { preload_libsycl(suite, &reports) } else { Ok(()) }
    })?;
    if has_libsycl { check_libsycl_was_seen(&file("-warm", "json")) } else { Ok(()) }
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
