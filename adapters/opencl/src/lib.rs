//! The OpenCL adapter: unirt's driver traits over the system's OpenCL loader.

#![allow(non_snake_case, reason = "extension functions keep their C names")]

#[macro_use]
extern crate unirt_runtime;

#[macro_use]
mod cl;

mod arguments;
mod command;
mod context;
mod device;
mod event;
mod icd;
mod identity;
mod image;
mod instances;
mod kernel;
mod memory;
mod nvidia;
mod parking;
mod platform;
mod prelude;
mod program;
mod properties;
mod queue;
mod svm;
mod task;
mod waiting;

use unirt_runtime::prelude::*;

/// OpenCL 1.2 and later.
pub enum OpenCl {}

// SAFETY: OpenCL is thread-safe but for kernel arguments, which `Kernel` locks, and it keeps
// released objects until the commands that use them have completed.
unsafe impl Driver for OpenCl {
    const NAME: &'static CStr = c"opencl";
    const BACKEND: Backend = Backend::OPENCL;

    type Platform = platform::Platform;
    type Device = device::Device;
    type Context = context::Context;
    type Queue = queue::Queue;
    type Event = event::Event;
    type Buffer = memory::Buffer;
    type Module = program::Module;
    type Kernel = kernel::Kernel;

    fn discover() -> Discovery<Self> {
        platform::discover()
    }

    /// A launch lists all SVM as in use, and NVIDIA's driver waits for the device to free any.
    fn frees_wait() -> bool {
        svm::is_used()
    }
}

adapter!(OpenCl);
