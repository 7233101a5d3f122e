//! The Level Zero adapter, for Intel's GPUs.
//!
//! A `queue` spreads commands over `stream`s, which are immediate command lists that run in order
//! and are tied together by `signal`s.

#[macro_use]
extern crate unirt_runtime;

#[macro_use]
mod ze;

mod address_space;
mod clock;
mod command;
mod compiler;
mod context;
mod copy;
mod device;
mod event;
mod graph;
mod hardware;
mod image;
mod kernel;
mod layer;
mod memory;
mod output;
mod platform;
mod prelude;
mod program;
mod promise;
mod properties;
mod queue;
mod shared_event;
mod sharing;
mod signal;
mod source;
mod stream;
mod sysman;

use unirt_runtime::prelude::*;

/// The GPUs that have a Level Zero driver.
pub enum LevelZero {}

// SAFETY: command lists, kernels and event pools are used under locks, and the rest of Level Zero
// takes calls from any thread.
unsafe impl Driver for LevelZero {
    const NAME: &'static CStr = c"level-zero";
    const BACKEND: Backend = Backend::LEVEL_ZERO;

    type Platform = &'static platform::Platform;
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

adapter!(LevelZero);
