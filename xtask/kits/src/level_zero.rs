//! The real Level Zero loader over the simulated driver, and what its validation layer reports.
//!
//! The layer refuses a call by its result alone, which only the loader's trace records. It prints
//! its count of leaks on standard error when the process ends.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Kit;

/// The loader needs a newer C++ library than the machine may have.
const LIBRARIES: [&str; 4] =
    ["libze_loader.so.1", "libze_validation_layer.so.1", "libstdc++.so.6", "libgcc_s.so.1"];

const CHECKS: [&str; 4] = [
    "ZE_ENABLE_VALIDATION_LAYER",
    "ZE_ENABLE_PARAMETER_VALIDATION",
    "ZE_ENABLE_HANDLE_LIFETIME",
    "ZEL_ENABLE_BASIC_LEAK_CHECKER",
];

/// The results that the layer never makes up, and that a correct client can get from a driver.
const OF_THE_DRIVER: &[&str] = &[
    "NOT_READY",
    "ERROR_DEVICE_LOST",
    "ERROR_OUT_OF_HOST_MEMORY",
    "ERROR_OUT_OF_DEVICE_MEMORY",
    "ERROR_UNSUPPORTED_FEATURE",
    "ERROR_UNSUPPORTED_IMAGE_FORMAT",
    "ERROR_MODULE_BUILD_FAILURE",
    "ERROR_MODULE_LINK_FAILURE",
    "ERROR_INVALID_MODULE_UNLINKED",
    "ERROR_INVALID_NATIVE_BINARY",
    "ERROR_INVALID_GLOBAL_NAME",
    "ERROR_INVALID_FUNCTION_NAME",
    "ERROR_INVALID_KERNEL_NAME",
    "ERROR_INVALID_KERNEL_ARGUMENT_INDEX",
    "ERROR_INVALID_KERNEL_ARGUMENT_SIZE",
];

/// Intel's driver refuses a second mapping so, which the specification allows. The simulated driver
/// reports by itself any other mapping that it calls invalid.
const SECOND_MAPPING: (&str, &str) = ("zeVirtualMemMap", "ZE_RESULT_ERROR_INVALID_ARGUMENT");

const BALANCE: &str = "Check balance of create/destroy calls";

/// Has `command` find the loader, with every check on and no driver but `driver`.
pub(crate) fn show(driver: &Path, command: &mut Command) -> Result<()> {
    show_unchecked(driver, command.envs(CHECKS.map(|name| (name, "1"))))
}

/// Has `command` find the loader, with no driver but `driver`.
pub(crate) fn show_unchecked(driver: &Path, command: &mut Command) -> Result<()> {
    command.env("ZE_ENABLE_ALT_DRIVERS", driver);
    Kit::LevelZero.show_libraries(&LIBRARIES, command)
}

fn trace_beside(report: &Path) -> PathBuf {
    OsString::from_iter([report.as_os_str(), ".layer".as_ref()]).into()
}

/// Has the loader trace to a file beside `report`, which is emptied.
pub(crate) fn request_trace(command: &mut Command, report: &Path) -> Result<()> {
    if !command.get_envs().any(|(name, value)| name == CHECKS[0] && value.is_some()) {
        return Ok(());
    }
    let trace = trace_beside(report);
    File::create(&trace).with_context(|| format!("cannot write {}", trace.display()))?;
    command.env("ZEL_ENABLE_LOADER_LOGGING", "1").env("ZEL_LOADER_LOGGING_LEVEL", "trace");
    command.env("ZEL_LOADER_LOG_DIR", trace.parent().context("the report has no folder")?);
    command.env("ZEL_LOADER_LOG_FILE", trace.file_name().context("the report has no name")?);
    command.env("ZEL_LOADER_LOG_PATTERN", "%v");
    Ok(())
}

/// The calls that the layer refused, if a trace was asked for. `was_failed` tells the functions
/// in which the driver injected a fault.
pub(crate) fn refusals(report: &Path, was_failed: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let trace = match File::open(trace_beside(report)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        trace => BufReader::new(trace?),
    };
    let (mut refusals, mut was_on) = (Vec::new(), false);
    for line in trace.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        was_on |= line.contains("Validation Layer Enabled");
        let failure = line.split_once("ERROR (").and_then(|(_, rest)| rest.split_once(") in "));
        if let Some((result, call)) = failure
            && !OF_THE_DRIVER.contains(&result.trim_start_matches("ZE_RESULT_"))
        {
            let function = call.split('(').next().unwrap_or(call);
            let was_injected = result == "ZE_RESULT_ERROR_UNKNOWN" && was_failed(function);
            if !was_injected && (function, result) != SECOND_MAPPING {
                refusals.push(format!("refused {function}: {result}"));
            }
        }
    }
    refusals.extend((!was_on).then(|| "the validation layer did not start".into()));
    Ok(refusals)
}

/// Takes the validation layer's counts out of what processes printed, and gives the rest. Fails if
/// there are no counts, or if what was created and what was destroyed differ.
pub fn without_balance(printed: &str) -> Result<String> {
    let leaks = printed.lines().filter(|line| line.contains("---> LEAK = "));
    let leaks = Vec::from_iter(leaks.flat_map(str::split_whitespace)).join(" ");
    ensure!(leaks.is_empty(), "the validation layer counts leaks: {leaks}");
    ensure!(printed.contains(BALANCE), "the validation layer counted nothing");
    let is_count = |line: &str| {
        line == BALANCE
            || line.starts_with("-----")
            || line.contains("\\--->")
            || line.trim_start().starts_with("ze") && line.trim_end().ends_with('|')
    };
    Ok(printed.lines().filter(|line| !is_count(line)).flat_map(|line| [line, "\n"]).collect())
}
