//! The sides of a comparison, each of which runs `bench/calls/workload.cpp` in a process of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use unirt_kits::{Kit, Rig, run};

use crate::workspace;

/// What stands between the workload and the driver.
#[derive(Clone, Copy, Debug)]
pub enum Side {
    /// Nothing.
    Driver,
    /// Intel's UR 2026.2.1.
    Intel,
    /// unirt's loader and adapters.
    Unirt,
    /// Intel's loader over unirt's adapter, as a program of oneAPI 2026.2 has them.
    Plugin,
    /// Intel's UR 2025.3.
    Intel2025,
    /// unirt's loader for 2025.3, and its adapters.
    Unirt2025,
}

/// A release of unirt, the workload's builds, and caches that start empty.
pub struct Stage {
    pub dist: PathBuf,
    folder: TempDir,
}

impl Stage {
    /// Builds the workload for each ABI.
    pub fn set(dist: PathBuf) -> Result<Self> {
        let stage = Self { dist, folder: tempfile::tempdir()? };
        let (basics, old) = (Kit::Basics.install()?, Kit::Ur2025_3.install()?);
        for (name, headers, library) in [
            ("BARE_DRIVER", &basics, basics.join("lib/libOpenCL.so.1")),
            ("ONEAPI_2026", &stage.dist, stage.dist.join("lib/libur_loader.so.0")),
            ("ONEAPI_2025", &old, stage.dist.join("lib/oneapi-2025.3/libur_loader.so.0")),
        ] {
            let mut compiler = Command::new("c++");
            // Setting the trap flag goes through the stack.
            compiler.args(["-std=c++17", "-O2", "-pthread", "-mno-red-zone", "-D", name, "-I"]);
            compiler.arg(headers.join("include")).arg("-o").arg(stage.folder.path().join(name));
            run(compiler.arg(workspace::root().join("bench/calls/workload.cpp")).arg(library))?;
        }
        Ok(stage)
    }

    /// `program`, with every adapter allowed, Intel's CPU driver alone visible, and default settings.
    pub fn command(&self, program: &Path) -> Result<Command> {
        let mut command = Command::new(program);
        Rig::OpenClIntel.apply(&mut command)?;
        for setting in ["UNIRT_ADAPTERS", "UNIRT_CACHE_SIZE", "SYCL_CACHE_PERSISTENT"] {
            command.env_remove(setting);
        }
        command.env("UNIRT_CACHE_DIR", self.folder.path().join("unirt-cache"));
        command.env("SYCL_CACHE_DIR", self.folder.path().join("sycl-cache"));
        Ok(command)
    }

    /// The workload on one side. As it is, it finds the device and exits.
    pub fn workload(&self, side: Side) -> Result<Command> {
        let (build, loader_folder) = match side {
            Side::Driver => return self.command(&self.folder.path().join("BARE_DRIVER")),
            Side::Intel | Side::Plugin => ("ONEAPI_2026", Kit::Python2026_2.install()?.join("lib")),
            Side::Unirt => ("ONEAPI_2026", self.dist.join("lib")),
            Side::Intel2025 => ("ONEAPI_2025", Kit::Icpx.install()?.join("lib")),
            Side::Unirt2025 => ("ONEAPI_2025", self.dist.join("lib/oneapi-2025.3")),
        };
        let mut command = self.command(&self.folder.path().join(build))?;
        // On the library path, the rest of Intel's folder would take the place of the driver's own.
        command.env("LD_PRELOAD", loader_folder.join("libur_loader.so.0"));
        if let Side::Plugin = side {
            command.env("UR_ADAPTERS_FORCE_LOAD", self.dist.join("lib/libur_adapter_opencl.so.0"));
        }
        Ok(command)
    }

    /// Starts the workload on one side, and has it wait for requests.
    pub fn hire(&self, side: Side) -> Result<Worker> {
        let mut command = self.workload(side)?;
        command.arg(workspace::root().join("examples/c/saxpy.spv"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("the workload has no output")?);
        Ok(Worker { side, child, answers })
    }
}

/// A running workload. It ends when this is dropped, which closes its input.
pub struct Worker {
    side: Side,
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    /// Makes one of the requests that `workload.cpp` lists.
    pub fn ask(&mut self, request: &str) -> Result<f64> {
        let mut ask = || {
            writeln!(self.child.stdin.as_ref().context("it has no input")?, "{request}")?;
            let mut answer = String::new();
            ensure!(self.answers.read_line(&mut answer)? != 0, "it has ended");
            Ok(answer.trim().parse()?)
        };
        ask().with_context(|| format!("the side {:?} did not answer {request:?}", self.side))
    }

    /// Lets the workload check its last results and exit.
    pub fn dismiss(mut self) -> Result<()> {
        let status = self.child.wait()?;
        ensure!(status.success(), "the side {:?} failed ({status})", self.side);
        Ok(())
    }
}
