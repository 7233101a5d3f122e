//! The model that CUDA and HIP share: streams, events, addresses and modules. A vendor's crate
//! implements [`Api`] and calls [`stream_adapter!`]; everything else is here.
//!
//! A `queue` orders commands on its `stream`s, and a `graph` records them. For both, `command` turns
//! each into steps, by way of `transfer` or `launch`. What must run on the host and may call UR, as
//! callbacks do, goes to the runtime's `workers`.

#[macro_use]
extern crate unirt_runtime;

mod address_space;
mod api;
mod backlog;
mod clock;
mod command;
mod context;
mod device;
mod event;
mod failure;
mod graph;
mod kernel;
mod large_arguments;
mod latch;
mod launch;
mod loaded;
mod local_memory;
mod memory;
mod own_memory;
mod platform;
mod prelude;
mod program;
mod properties;
mod queue;
mod raw_event;
mod shared_event;
mod stream;
mod stream_pool;
mod table;
mod transfer;
mod waits;

use unirt_runtime::driver::{Driver, NoBuffer};

pub use self::{
    api::*,
    context::Context,
    device::Device,
    event::Event,
    kernel::Kernel,
    platform::{Platform, discover},
    program::Module,
    queue::Queue,
    table::{Required, absent},
};
pub use unirt_runtime::support::text;
pub use unirt_translate::gpu::Dialect;

/// A driver that is made of this crate's types. [`stream_adapter!`] implements it.
pub trait Vendor:
    Driver<
        Platform = Platform,
        Device = Device,
        Context = Context,
        Queue = Queue,
        Event = Event,
        Buffer = NoBuffer,
        Module = Module,
        Kernel = Kernel,
    >
{
    /// The vendor's library once it has started, or a message on why it has not.
    fn api() -> Result<&'static dyn Api, String>;
}

/// Declares the driver `$driver` over `$api`, and its `ADAPTER`.
#[macro_export]
macro_rules! stream_adapter {
    ($(#[$doc:meta])* $driver:ident: $api:ty, $name:literal, $backend:ident, $target:ident) => {
        $(#[$doc])*
        pub enum $driver {}

        // SAFETY: the drivers take calls from any thread, and what `unirt-stream` shares is locked
        // or atomic.
        unsafe impl unirt_runtime::driver::Driver for $driver {
            const NAME: &'static std::ffi::CStr = $name;
            const BACKEND: unirt_runtime::ur_api::Backend = unirt_runtime::ur_api::Backend::$backend;
            const NATIVE_TARGET: Option<&'static std::ffi::CStr> =
                Some(unirt_runtime::ur_api::binary_target::$target);

            type Platform = $crate::Platform;
            type Device = $crate::Device;
            type Context = $crate::Context;
            type Queue = $crate::Queue;
            type Event = $crate::Event;
            type Buffer = unirt_runtime::driver::NoBuffer;
            type Module = $crate::Module;
            type Kernel = $crate::Kernel;

            fn discover() -> unirt_runtime::driver::Discovery<Self> {
                $crate::discover()
            }

            // CUDA also holds up every other thread's call meanwhile.
            fn frees_wait() -> bool {
                true
            }
        }

        impl $crate::Vendor for $driver {
            fn api() -> Result<&'static dyn $crate::Api, String> {
                static API: std::sync::OnceLock<Result<$api, String>> = std::sync::OnceLock::new();
                API.get_or_init(<$api>::start).as_ref().map(|api| api as _).map_err(String::clone)
            }
        }

        unirt_runtime::adapter!($driver);
    };
}
