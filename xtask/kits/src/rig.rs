//! Rigs: the environment in which a command sees one test driver and no other.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::{fmt, fs};

use anyhow::Result;

use crate::{Kit, cache_folder, level_zero, make_once, prepend_path, rocm, sim, vulkan, xe};

macro_rules! rigs {
    ($($(#[$doc:meta])* $rig:ident = $name:literal, $adapter:literal, $devices:literal;)*) => {
        /// A test driver, set up in a known way.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rig {
            $($(#[$doc])* $rig,)*
        }

        impl Rig {
            /// Every rig.
            pub const ALL: &[Self] = &[$(Self::$rig),*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$rig => $name,)*
                }
            }

            /// The adapter that drives it, named as in `unirt ls`.
            pub fn adapter(self) -> &'static str {
                match self {
                    $(Self::$rig => $adapter,)*
                }
            }

            /// How many devices it shows.
            pub fn device_count(self) -> usize {
                match self {
                    $(Self::$rig => $devices,)*
                }
            }
        }
    };
}

// Each rig's name, adapter and number of devices.
rigs! {
    /// Intel's CPU OpenCL driver.
    OpenClIntel = "opencl-intel", "opencl", 1;
    /// PoCL, with CPU devices.
    OpenClPocl = "opencl-pocl", "opencl", 2;
    /// The native CPU adapter, with no OpenCL driver.
    NativeCpu = "native-cpu", "native-cpu", 1;
    /// The simulated HIP driver, with a gfx90a and a gfx1100.
    HipSim = "hip-sim", "hip", 2;
    /// AMD's HIP runtime and hipRTC over the stand-in for HSA, with a gfx942 and a gfx1100.
    HipRocm = "hip-rocm", "hip", 2;
    /// The simulated CUDA driver.
    CudaSim = "cuda-sim", "cuda", 2;
    /// The simulated Level Zero driver, under the real loader and its validation layer.
    LevelZeroSim = "level-zero-sim", "level-zero", 2;
    /// Intel's Level Zero driver over the stand-in for `xe`, as Arc B580s. Kernels do not run.
    LevelZeroIntel = "level-zero-intel", "level-zero", 2;
    /// Mesa's CPU driver for Vulkan, under the validation layer. Any error or warning of the layer
    /// kills the process.
    VulkanLavapipe = "vulkan-lavapipe", "vulkan", 2;
    /// Mesa's driver for AMD GPUs over its drm-shim, as an RX 6800, under the same layer. It builds
    /// shaders, and runs nothing.
    VulkanRadv = "vulkan-radv", "vulkan", 1;
}

impl Rig {
    /// The rigs whose queues carry out commands, if only copies. The suite runs on these.
    pub fn with_commands() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&rig| rig != Self::VulkanRadv)
    }

    /// The rigs that [take kernel SPIR-V](Self::takes_kernels), and [run it](Self::runs_kernels).
    pub fn with_kernels() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|rig| rig.takes_kernels() && rig.runs_kernels())
    }

    /// Whether its devices take kernel SPIR-V, as SYCL and OpenCL C are compiled to. If not, they
    /// take compute shaders.
    pub fn takes_kernels(self) -> bool {
        self.adapter() != "vulkan"
    }

    /// Whether what its devices build also runs. If not, no result of a kernel can be checked.
    pub fn runs_kernels(self) -> bool {
        !matches!(self, Self::LevelZeroIntel | Self::VulkanRadv)
    }

    /// Whether its driver is simulated, and so writes a [`SimReport`](crate::SimReport).
    pub fn is_simulated(self) -> bool {
        self.simulator().is_some()
    }

    /// The simulated driver's package, and the vendor's libraries that it stands in for.
    fn simulator(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Self::HipSim => Some(("unirt-sim-gpu", &["libamdhip64.so.6", "libhiprtc.so.6"])),
            Self::CudaSim => Some(("unirt-sim-gpu", &["libcuda.so.1", "libnvrtc.so.13"])),
            Self::LevelZeroSim => Some(("unirt-sim-level-zero", &["libze_intel_gpu.so.1"])),
            _ => None,
        }
    }

    /// Sets up `command` to see just this rig's driver, which is installed if it is missing.
    pub fn apply(&self, command: &mut Command) -> Result<()> {
        command.env("UNIRT_ADAPTERS", self.adapter()).env_remove("OCL_ICD_FILENAMES");
        if *self == Self::OpenClPocl {
            command.env("POCL_DEVICES", "cpu cpu");
        }
        match self {
            Self::VulkanLavapipe => vulkan::show_lavapipe(command)?,
            Self::VulkanRadv => vulkan::show_radv(command)?,
            _ => vulkan::hide(command),
        }
        if let Some((package, names)) = self.simulator() {
            let folder = sim::install_as(self.name(), package, names)?;
            if *self == Self::LevelZeroSim {
                level_zero::show(&folder.join(names[0]), command)?;
            }
            prepend_path(command, "LD_LIBRARY_PATH", &folder)?;
            command.env("UNIRT_SIM_CACHE", folder.with_file_name("images"));
        }
        match self {
            Self::HipRocm => rocm::show(command)?,
            Self::LevelZeroIntel => xe::show(command)?,
            _ => {}
        }
        match self.opencl_driver()? {
            Some(driver) => show_opencl_drivers(self.name(), &[driver], command),
            None => {
                let empty = cache_folder()?.join("rigs").join(self.name());
                fs::create_dir_all(&empty)?;
                command.env("OCL_ICD_VENDORS", empty);
                Ok(())
            }
        }
    }

    /// Sets up `command` to see every real driver that takes kernels, each with one device.
    pub fn apply_all(command: &mut Command) -> Result<()> {
        command
            .env_remove("UNIRT_ADAPTERS")
            .env_remove("OCL_ICD_FILENAMES")
            .env("POCL_DEVICES", "cpu");
        vulkan::hide(command);
        let drivers = Self::ALL.iter().filter_map(|rig| rig.opencl_driver().transpose());
        show_opencl_drivers("all", &drivers.collect::<Result<Vec<_>>>()?, command)
    }

    fn opencl_driver(self) -> Result<Option<PathBuf>> {
        Ok(match self {
            Self::OpenClIntel => Some(Kit::IntelOpenCl.install()?.join("lib/libintelocl.so")),
            Self::OpenClPocl => Some(Kit::Pocl.install()?.join("lib/libpocl.so.2")),
            _ => None,
        })
    }
}

pub(crate) fn show_opencl_drivers(
    name: &str,
    drivers: &[PathBuf],
    command: &mut Command,
) -> Result<()> {
    // The machine may have no ICD loader. Ours is linked into a folder of its own, because the
    // libraries beside it would shadow the machine's.
    let loader = Kit::Basics.install()?.join("lib/libOpenCL.so.1");
    let folder = cache_folder()?.join("rigs").join(name);
    make_once(&folder, &format!("{loader:?}\n{drivers:?}"), |_| {
        symlink(&loader, folder.join("libOpenCL.so.1"))?;
        for (number, driver) in drivers.iter().enumerate() {
            fs::write(folder.join(format!("{number}.icd")), driver.as_os_str().as_bytes())?;
        }
        Ok(())
    })?;
    command.env("OCL_ICD_VENDORS", &folder);
    prepend_path(command, "LD_LIBRARY_PATH", &folder)
}

impl fmt::Display for Rig {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
