//! End-to-end tests: real programs, on real drivers, against a release folder that was moved.
//!
//! The tests are listed at run time, so that a new rig or a new program in `sycl/` needs no edit
//! here. Ignored tests are the nightly level.

/// An array of tests named `GROUP::FUNCTION`. Each function gets the arguments, then a scratch
/// folder.
macro_rules! tests {
    ($group:expr, $arguments:tt: $($function:ident),+ $(,)?) => {
        [$(tests!(@one $group, $function $arguments)),+]
    };
    (@one $group:expr, $function:ident ($($argument:expr),*)) => {
        crate::test(format!("{}::{}", $group, stringify!($function)), move |scratch| {
            $function($($argument,)* scratch)
        })
    };
}

mod amd_atomics;
mod broken_drivers;
mod builds;
mod c_example;
mod cache;
mod claims;
mod compile;
mod dist;
mod gpu_choice;
mod hsa;
mod installing;
mod intel_gpu;
mod intel_queries;
mod leak_checker;
mod level_zero;
mod native_cpu;
mod outcome;
mod python;
mod radv;
mod random_kernels;
mod selector;
mod settings;
mod svm;
mod sycl;
mod vendors;
mod vulkan;
mod xe;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<ExitCode> {
    // The longest come first, so that the short ones fill the other cores.
    let tests = [
        python::tests(),
        sycl::tests()?,
        random_kernels::tests(),
        level_zero::tests()?,
        xe::tests()?,
        intel_gpu::tests(),
        intel_queries::tests(),
        installing::tests(),
        vendors::tests()?,
        amd_atomics::tests(),
        native_cpu::tests(),
        builds::tests(),
        claims::tests(),
        compile::tests(),
        selector::tests(),
        settings::tests(),
        gpu_choice::tests(),
        c_example::tests(),
        cache::tests(),
        hsa::tests(),
        leak_checker::tests(),
        svm::tests(),
        vulkan::tests(),
        radv::tests(),
        broken_drivers::tests(),
    ];
    let tests = tests.into_iter().flatten().collect();
    Ok(libtest_mimic::run(&Arguments::from_args(), tests).exit_code())
}

/// A test that gets an empty folder to write in.
fn test(name: impl Into<String>, body: impl FnOnce(&Path) -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || {
        let scratch = tempfile::tempdir()?;
        body(scratch.path()).map_err(|error| format!("{error:#}").into())
    })
}

/// The full path of a file in the checkout.
fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
