//! The Vulkan adapter, for the GPUs that have no compute stack installed.
//!
//! A `queue` turns commands into the steps of a `stream`: `batch`es for the device, and jobs for
//! the host. A stream counts its steps on a timeline semaphore, and an `event` is one value of
//! that. USM is cut from `block`s, whose device addresses each hold a `claim` against all others in
//! the process.

#[macro_use]
extern crate unirt_runtime;

#[macro_use]
mod error;

mod batch;
mod block;
mod claim;
mod clock;
mod context;
mod device;
mod event;
mod exit;
mod features;
mod group;
mod kernel;
mod launch;
mod layout;
mod memory;
mod needs;
mod object;
mod pipeline;
mod platform;
mod prelude;
mod program;
mod properties;
mod queue;
mod stream;
mod transfer;
mod unit;
mod uses;
mod view;

use unirt_runtime::prelude::*;

/// The devices that have a driver for Vulkan 1.2 or later.
pub enum Vulkan {}

// SAFETY: queues, command buffers and pools are used under locks, and the rest of Vulkan takes
// calls from any thread. Nothing is destroyed before the work that may use it has finished.
unsafe impl Driver for Vulkan {
    const NAME: &'static CStr = c"vulkan";
    const BACKEND: Backend = Backend::UNKNOWN;

    type Platform = platform::Platform;
    type Device = device::Device;
    type Context = context::Context;
    type Queue = queue::Queue;
    type Event = event::Event;
    type Buffer = NoBuffer;
    type Module = program::Module;
    type Kernel = kernel::Kernel;

    fn discover() -> Discovery<Self> {
        platform::discover()
    }
}

adapter!(Vulkan);
