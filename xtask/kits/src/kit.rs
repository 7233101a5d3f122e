//! The toolkits. Each one's packages are pinned in `pins/NAME.txt`.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::installer::Installer;
use crate::{cache_folder, make_once, prepend_path};

macro_rules! kits {
    ($($(#[$doc:meta])* $kit:ident = $installer:ident $(($suite:literal))? $name:literal,)*) => {
        /// A set of pinned packages, installed in a prefix of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kit {
            $($(#[$doc])* $kit,)*
        }

        impl Kit {
            /// Every toolkit.
            pub const ALL: &[Self] = &[$(Self::$kit),*];

            /// The name of its prefix and of its list of pins.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kit => $name,)*
                }
            }

            /// Its packages, as one `name==version` a line.
            pub fn pins(self) -> &'static str {
                match self {
                    $(Self::$kit => include_str!(concat!("../pins/", $name, ".txt")),)*
                }
            }

            fn installer(self) -> Installer {
                match self {
                    $(Self::$kit => Installer::$installer $(($suite))?,)*
                }
            }
        }
    };
}

kits! {
    /// oneAPI 2025.3: the SYCL compiler, libsycl, Intel's UR and Intel's CPU OpenCL driver.
    Icpx = Conda "icpx",
    /// Intel's CPU OpenCL driver from PyPI. Unlike conda's, it also loads in a process that
    /// already uses the machine's own, older C++ library.
    IntelOpenCl = Pip "intel-opencl",
    /// The PoCL OpenCL driver, and the SPIR-V tools.
    Pocl = Conda "pocl",
    /// NVRTC and CUDA's headers. The driver's own library comes only with a GPU.
    Cuda = Pip "cuda",
    /// CUDA 12's NVRTC, which knows the GPUs before Turing.
    Cuda12 = Pip "cuda-12",
    /// The HIP runtime and hipRTC from ROCm 6.3.
    Hip = Conda "hip",
    /// ROCm 7's compiler, under the HIP runtime and hipRTC of 6.4.
    Rocm7 = Debian("forky") "rocm-7",
    /// The Level Zero loader, its validation layer and its headers.
    LevelZero = Conda "level-zero",
    /// Intel's Level Zero and OpenCL drivers for GPUs, with their compiler. They need the C++
    /// library of [`Kit::Basics`].
    IntelGpu = Debian("forky") "intel-gpu",
    /// Mesa's CPU driver lavapipe, the Vulkan loader and validation layer, glslang and the SPIR-V
    /// tools.
    Vulkan = Conda "vulkan",
    /// Mesa's Vulkan driver for AMD GPUs, and its stand-in for the kernel driver.
    Radv = Debian("trixie") "radv",
    /// The WGSL compiler naga, which is built from source.
    Naga = Cargo "naga",
    /// The Slang compiler, in its makers' package for PyTorch.
    Slang = Pip "slang",
    /// A virtual environment with oneAPI 2026.2, dpctl, dpnp and pytest.
    Python2026_2 = Pip "python-2026.2",
    /// A virtual environment with oneAPI 2026.1, dpctl and pytest.
    Python2026_1 = Pip "python-2026.1",
    /// Intel's UR headers, loader and libsycl from oneAPI 2025.3.
    Ur2025_3 = Pip "ur-2025.3",
    /// Intel's UR headers, loader and libsycl from oneAPI 2026.0.
    Ur2026_0 = Pip "ur-2026.0",
    /// Intel's UR headers, loader and libsycl from oneAPI 2026.1.
    Ur2026_1 = Pip "ur-2026.1",
    /// Intel's UR headers, loader and libsycl from oneAPI 2026.2.
    Ur2026_2 = Pip "ur-2026.2",
    /// The OpenCL ICD loader, pkg-config, CMake and Ninja, which a machine may lack.
    Basics = Conda "basics",
    /// What icpx needs to build for NVIDIA and AMD GPUs ahead of time.
    Offload = Conda "offload",
    /// oneDNN with its headers, as built for SYCL in oneAPI 2025.3.
    OneDnn = Pip "onednn",
    /// oneDPL's headers.
    OneDpl = Pip "onedpl",
    /// Rust 1.94, with its standard library for aarch64 Linux, macOS and Windows.
    Cross = Conda "cross",
    /// ruff and mypy.
    Lint = Pip "lint",
    /// py-rattler, which installs conda packages where there is no micromamba.
    Rattler = Pip "rattler",
}

impl Kit {
    /// Returns the toolkit's prefix, after installing it if it is missing or its pins changed.
    ///
    /// Any number of threads and processes may call this at once.
    pub fn install(self) -> Result<PathBuf> {
        let prefix = cache_folder()?.join(self.name());
        make_once(&prefix, self.pins(), |lock| {
            eprintln!("Installing {} in {}", self.name(), prefix.display());
            self.installer().install(self.pins(), &prefix, lock)
        })?;
        Ok(prefix)
    }

    /// Has `command` find just these of its libraries. The others would shadow the machine's.
    pub(crate) fn show_libraries(self, names: &[&str], command: &mut Command) -> Result<()> {
        let lib = self.install()?.join("lib");
        let folder = cache_folder()?.join("rigs").join(format!("{}-{}", self.name(), names[0]));
        make_once(&folder, &names.join(" "), |_| {
            names.iter().try_for_each(|name| Ok(symlink(lib.join(name), folder.join(name))?))
        })?;
        prepend_path(command, "LD_LIBRARY_PATH", &folder)
    }
}
