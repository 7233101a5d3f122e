//! What tests need from outside the project: pinned toolkits, installed on demand, and rigs,
//! which show a command one driver and no other.
//!
//! ```no_run
//! use unirt_kits::{Kit, Rig};
//!
//! let mut sycl_ls = std::process::Command::new(Kit::Icpx.install()?.join("bin/sycl-ls"));
//! Rig::OpenClIntel.apply(&mut sycl_ls)?;
//! # anyhow::Ok(())
//! ```

mod backdate;
mod debian;
mod embedded;
mod installer;
mod kit;
mod level_zero;
mod mpi;
mod process;
mod rig;
mod rocm;
mod sim;
mod store;
mod sycl;
mod vulkan;
mod xe;

pub use embedded::{Embedded, modules_in, wheel_modules};
pub use kit::Kit;
pub use level_zero::without_balance;
pub use mpi::install_mpich;
pub use process::{prepend_path, run};
pub use rig::Rig;
pub use rocm::use_rocm_7;
pub use sim::{SimReport, WHOLE_WORKSPACE, build_library};
pub use store::{Lock, cache_folder, make_once};
pub use sycl::{Images, compile_random_sycl, compile_sycl, compile_sycl_for};
pub use vulkan::check_vulkan_layer;
pub use xe::{IntelGpus, check_engines, show_intel_gpu_opencl};
