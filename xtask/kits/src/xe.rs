//! Intel's GPU driver over the stand-in for Linux's `xe` driver.

use std::fs;
use std::process::Command;

use anyhow::{Result, bail};

use crate::rig::show_opencl_drivers;
use crate::{Kit, Rig, cache_folder, level_zero, prepend_path, sim};

const STAND_IN: &str = "libunirt_xe.so";

/// The driver would copy and fill with kernels of its own, which do not run. These settings move
/// copies to and from the host, and fills of up to 64 MiB with one byte, to a copy engine.
const ON_THE_COPY_ENGINE: [(&str, &str); 3] = [
    ("NEOReadDebugKeys", "1"),
    ("ForceCopyOperationOffloadForComputeCmdList", "1"),
    ("OverrideFillCopyOffloadThresholdKb", "65536"),
];

/// What [`Rig::LevelZeroIntel`] can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntelGpus {
    /// Two Arc B580s, which it shows unless asked for others.
    B580,
    /// A Data Center GPU Max 1550, whose two tiles are a device each.
    Max1550,
    /// An Arc A770, for queries and builds. Its copies are not carried out.
    A770,
}

impl IntelGpus {
    /// Its part of a test's or a report's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::B580 => "b580",
            Self::Max1550 => "max1550",
            Self::A770 => "a770",
        }
    }

    /// Has the rig under `command` show these.
    pub fn choose(self, command: &mut Command) -> &mut Command {
        let cards = if self == Self::B580 { 2 } else { 1 };
        command.env("UNIRT_XE_GPUS", vec![self.name(); cards].join(","))
    }
}

/// Has a command on the rig see Intel's OpenCL driver for the same GPUs too, as oneMKL needs.
pub fn show_intel_gpu_opencl(command: &mut Command) -> Result<()> {
    let driver = Kit::IntelGpu.install()?.join("lib/intel-opencl/libigdrcl.so");
    show_opencl_drivers("intel-gpu-opencl", &[driver], command)
}

/// Has `command` find Intel's driver, and the stand-in below it.
pub(crate) fn show(command: &mut Command) -> Result<()> {
    let libraries = Kit::IntelGpu.install()?.join("lib");
    prepend_path(command, "LD_LIBRARY_PATH", &libraries)?;
    level_zero::show_unchecked(&libraries.join("libze_intel_gpu.so.1"), command)?;

    // `LD_PRELOAD` has no way to escape a space in a path.
    let folder = sim::install_as(Rig::LevelZeroIntel.name(), "unirt-xe", &[STAND_IN])?;
    prepend_path(command, "LD_LIBRARY_PATH", &folder)?;
    prepend_path(command, "LD_PRELOAD", STAND_IN.as_ref())?;

    command.envs(ON_THE_COPY_ENGINE);

    // The driver's cache is keyed by its compiler, the GPU, the module and the options.
    let cache = cache_folder()?.join("rigs/intel-gpu-cache");
    fs::create_dir_all(&cache)?;
    command.env("NEO_CACHE_DIR", cache).env("NEO_CACHE_PERSISTENT", "1");
    Ok(())
}

/// Fails if the stand-in has printed a page fault or an unknown command. A program that does not
/// wait for that engine gets no error.
pub fn check_engines(printed: &str) -> Result<()> {
    match printed.lines().find(|line| line.contains("unirt-xe:")) {
        Some(fault) => bail!("{fault}"),
        None => Ok(()),
    }
}
