//! What an adapter implements: one vendor's API, and nothing that two vendors would both do.
//!
//! # The contract
//!
//! The runtime promises that arguments are checked before a method is called: objects are alive
//! and belong to one context, devices are in that context, ranges lie inside their buffers, and
//! sizes are not zero. A parent outlives its children. It also promises that:
//!
//! - only idle objects are dropped or freed: no work that was submitted through the runtime uses
//!   them. Events are the exception, and may go at any time. So an adapter tracks no lifetimes;
//! - one thread at a time submits to a queue.
//!
//! An implementation promises, and the traits are `unsafe` for this reason, that:
//!
//! - every method may be called from any thread, and from several at once;
//! - a submission does not wait for earlier commands, unless the driver's own queue is full;
//! - a [`Property`] has the type that `ur_api.h` gives for its query;
//! - memory is touched only where a command says.

#![allow(clippy::missing_safety_doc, reason = "the module states the contract once")]

mod address_space;
mod device;
mod graph;
mod image;
mod memory;
mod program;
mod queue;

use std::{
    ffi::{CStr, CString},
    ptr::NonNull,
};

use ur_api::*;

pub use self::{
    address_space::*,
    device::*,
    graph::*,
    image::*,
    memory::*,
    program::*,
    queue::{Command, *},
};
use crate::{Error, Property, Result, base::statics::Exported};

/// One vendor's API.
pub unsafe trait Driver: Exported + Sized {
    /// The adapter's name on command lines, such as `opencl`.
    const NAME: &'static CStr;
    /// Its true backend.
    const BACKEND: Backend;
    /// The target of the backend's own images, if libsycl gives that backend no SPIR-V. The adapter
    /// then has a second [`Personality`](crate::Personality), for programs without such images.
    const NATIVE_TARGET: Option<&'static CStr> = None;

    /// One installed driver.
    type Platform: Platform;
    /// A device or a sub-device.
    type Device: Device;
    /// Devices of one platform that share memory objects and programs.
    type Context: Context<Self> + Memory<Self> + Compiler<Self> + Interop<Self>;
    /// Where commands are submitted to one device.
    type Queue: Queue<Self>;
    /// The completion of one command.
    type Event: Event;
    /// A buffer, or a part of one.
    type Buffer: Buffer;
    /// Device code at some stage, for one or more devices.
    type Module: Module<Self>;
    /// One kernel of a module.
    type Kernel: Kernel<Self>;

    /// Starts the driver. Called once, when platforms are first asked for.
    fn discover() -> Discovery<Self>;

    /// Whether freeing memory or unloading a module may wait for all that the device is running.
    /// The runtime then does so only while the adapter has nothing in flight.
    fn frees_wait() -> bool {
        false
    }
}

/// What [`Driver::discover`] found.
pub struct Discovery<D: Driver> {
    /// Each usable platform, with its devices.
    pub platforms: Vec<(D::Platform, Vec<D::Device>)>,
    /// A message for each thing that is missing or broken, with what to install.
    pub problems: Vec<String>,
}

/// A vendor's object.
pub trait Native: Send + Sync + Sized + 'static {
    /// The vendor's handle, which also tells whether two values are the same object.
    fn native(&self) -> NativeHandle;

    /// The handle, as it goes to the application, which may then use the object behind our back.
    fn expose(&self) -> NativeHandle {
        self.native()
    }

    /// Whether this context or kernel is, or lies in, an object that the application only lent us.
    /// It may destroy that next, so the last release waits for work instead of putting this off.
    fn is_borrowed(&self) -> bool {
        false
    }
}

/// A vendor's handle that the application brings.
#[derive(Clone, Copy)]
pub struct Import {
    /// The handle. Never null.
    pub handle: NativeHandle,
    /// Whether the application's reference passes to us, should the import succeed.
    pub owned: bool,
}

/// What the application says of a native queue, for drivers that can't be asked.
#[derive(Clone, Copy)]
pub struct QueueClaims {
    /// Its device.
    pub device: Option<NativeHandle>,
    /// Its flags.
    pub flags: QueueFlags,
    /// Its kind, in the terms of [`Queue::native_kind`].
    pub kind: Option<i32>,
}

/// A group of devices.
pub unsafe trait Context<D: Driver>: Native {
    /// A context of these devices: at least one, all different, and of one platform.
    fn new(platform: &D::Platform, devices: &[&D::Device]) -> Result<Self>;

    /// A queue. Of `flags`, those that only tune speed may be ignored, and an out-of-order queue
    /// may run in order.
    fn create_queue(&self, device: &D::Device, flags: QueueFlags) -> Result<D::Queue>;

    /// An event that other processes can open. A device that has them
    /// answers `IPC_EVENT_SUPPORT_EXP`.
    fn create_shared_event(&self) -> Result<Box<dyn SharedEvent<D>>> {
        fail!(ERROR_UNSUPPORTED_FEATURE, "the driver can't share events between processes")
    }

    /// The event that another process exported. `exported` may be any bytes.
    fn open_shared_event(&self, _exported: &[u8]) -> Result<Box<dyn SharedEvent<D>>> {
        fail!(ERROR_UNSUPPORTED_FEATURE, "the driver can't share events between processes")
    }

    /// Its images and samplers, if the driver has any.
    fn images(&self) -> Option<&dyn Images<D>> {
        None
    }
}

/// Wraps a vendor's handles. Each `Import` must be a live handle of the kind that is named.
pub unsafe trait Interop<D: Driver>: Sized {
    /// The devices of a native context. With none, the application's list counts.
    unsafe fn devices_of(_context: NativeHandle) -> Result<Vec<NativeHandle>> {
        Ok(Vec::new())
    }
    /// A context on `platform`.
    unsafe fn import(
        platform: &D::Platform,
        devices: &[&D::Device],
        context: Import,
    ) -> Result<Self>;
    /// A queue of this context, with its device and flags.
    unsafe fn import_queue(
        &self,
        queue: Import,
        claims: QueueClaims,
    ) -> Result<(D::Queue, NativeHandle, QueueFlags)>;
    /// An event of this context, with the kind of its command.
    unsafe fn import_event(&self, event: Import) -> Result<(D::Event, ur_api::Command)>;
    /// A buffer of this context, with its size. Not called for a [`NoBuffer`].
    unsafe fn import_buffer(&self, _buffer: Import) -> Result<(D::Buffer, usize)> {
        NoBuffer::refuse()
    }
    /// A module of this context, with its devices.
    unsafe fn import_module(&self, module: Import) -> Result<(D::Module, Vec<NativeHandle>)>;
    /// A kernel of this context, with its name and its module. That is 0 if the driver can't tell.
    unsafe fn import_kernel(&self, kernel: Import) -> Result<(D::Kernel, CString, NativeHandle)>;
}
