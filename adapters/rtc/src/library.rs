//! Where ROCm's and CUDA's libraries are, and what to install if they are not.

use std::path::Path;

use unirt_runtime::support::library::{self, Layout, Library};
use unirt_translate::gpu::Dialect;

use crate::NAMES;

const ROCM: Layout = Layout {
    // A HIP runtime may not load what another release's compiler makes.
    companion: Some("libamdhip64.so"),
    variables: &["ROCM_PATH", "HIP_PATH"],
    toolkits: Some(("/opt", "rocm")),
    drivers: &[],
    wheels: &["_rocm_sdk_core/lib", "torch/lib"],
    unsupported: &["5", "4", "8"],
};

const CUDA: Layout = Layout {
    companion: None,
    variables: &["CUDA_HOME", "CUDA_PATH"],
    toolkits: Some(("/usr/local", "cuda")),
    drivers: &["/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/run/opengl-driver/lib"],
    wheels: &["nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib", "torch/lib"],
    unsupported: &["11.2", "10.2", "14"],
};

/// Opens a library of ROCm or CUDA. `names` are its supported releases, best first, such as
/// `["libamdhip64.so.7", "libamdhip64.so.6"]`. The error says what to install.
pub fn open_library(dialect: Dialect, names: &[&str]) -> Result<Library, String> {
    search(dialect, names, library::open)
}

/// Offers `take` each file that has one of the `names`, best first, until it succeeds.
pub fn search<T>(
    dialect: Dialect,
    names: &[&str],
    take: impl Fn(&Path) -> Result<T, String>,
) -> Result<T, String> {
    let layout = if dialect == Dialect::Hip { &ROCM } else { &CUDA };
    library::search(layout, names, take).map_err(|why| format!("{why}; {}", advice(dialect, names)))
}

fn advice(dialect: Dialect, names: &[&str]) -> &'static str {
    match (dialect, names) {
        (Dialect::Hip, _) => {
            "install ROCm 6 or 7 (conda-forge: hip-runtime-amd), or name its folder in ROCM_PATH"
        }
        (Dialect::Cuda, [name]) if *name == NAMES.cuda => {
            "install NVIDIA's driver for CUDA 12 or 13"
        }
        (Dialect::Cuda, [_]) => {
            "install NVRTC from CUDA 12 (PyPI: nvidia-cuda-nvrtc-cu12), or name the toolkit's \
             folder in CUDA_HOME"
        }
        (Dialect::Cuda, _) => {
            "install NVRTC from CUDA 12 or 13, no newer than the driver (PyPI: nvidia-cuda-nvrtc \
             or nvidia-cuda-nvrtc-cu12), or name the toolkit's folder in CUDA_HOME"
        }
    }
}
