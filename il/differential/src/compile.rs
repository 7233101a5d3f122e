//! OpenCL C to SPIR-V, with the pinned clang.

use std::{fs, process::Command};

use anyhow::{Result, ensure};
use unirt_kits::Kit;

/// How much clang optimises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimization {
    /// Every variable is in memory, and every call is made.
    O0,
    /// Phis, selects and reshaped loops.
    O2,
    /// As for SYCL: like `O2`, but a loop keeps its test at the top.
    Sycl,
}

/// Compiles OpenCL C 2.0. Multiplications and additions are not fused, so each rounds.
pub fn compile(source: &str, optimization: Optimization) -> Result<Vec<u8>> {
    let (tools, scratch) = (Kit::Icpx.install()?.join("bin/compiler"), tempfile::tempdir()?);
    let run = |tool: &str, arguments: &[&str]| {
        let done = Command::new(tools.join(tool)).args(arguments).current_dir(&scratch).output()?;
        ensure!(done.status.success(), "{tool} failed:\n{}", String::from_utf8_lossy(&done.stderr));
        Ok(())
    };
    fs::write(scratch.path().join("module.cl"), source)?;
    let level: &[_] = match optimization {
        Optimization::O0 => &["-O0"],
        Optimization::O2 => &["-O2"],
        Optimization::Sycl => &["-O2", "-mllvm", "-sycl-opt"],
    };
    let language =
        ["-cl-std=CL2.0", "-target", "spir64", "-ffp-model=precise", "-ffp-contract=off"];
    run("clang", &[&language[..], level, &["-w", "-c", "-emit-llvm", "module.cl"]].concat())?;
    run("llvm-spirv", &["--spirv-max-version=1.4", "module.bc"])?;
    Ok(fs::read(scratch.path().join("module.spv"))?)
}
