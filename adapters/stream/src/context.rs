//! Contexts, and the objects that come as native handles.
//!
//! All contexts use the devices' primary contexts, as the vendors' own libraries do, so memory and
//! streams pass freely between them.

use std::collections::HashMap;

use unirt_runtime::{support::signals::Signals, ur_api::Command};
use unirt_system::descriptors::Loan;

use crate::{
    Ordinal, large_arguments::BufferPool, prelude::*, shared_event::SharedEvent,
    stream_pool::StreamPool,
};

/// Some devices.
pub struct Context {
    pub(crate) devices: Arc<[Device]>,
    per_device: Vec<PerDevice>,
    /// Keeps what is in them from being freed when a queue goes.
    _pools: Vec<(Arc<BufferPool>, Arc<StreamPool>)>,
    /// The physical memory that other processes may open.
    pub(crate) loans: Mutex<HashMap<Handle, Loan>>,
}

/// What a context's queues on one device share.
#[derive(Clone)]
pub(crate) struct PerDevice {
    pub clock: Arc<Clock>,
    pub waits: Arc<StreamWaits>,
}

impl Context {
    fn of(devices: &[Device]) -> Self {
        let per_device = devices
            .iter()
            .map(|device| PerDevice { clock: Clock::of(device), waits: StreamWaits::new(device) });
        Self {
            devices: devices.into(),
            per_device: per_device.collect(),
            _pools: devices.iter().map(|it| (BufferPool::of(it), StreamPool::of(it))).collect(),
            loans: Mutex::default(),
        }
    }

    /// The device for calls that need some device to be current, and for handles that name none.
    pub(crate) fn first(&self) -> Device {
        self.devices[0]
    }

    fn index_of(&self, ordinal: Ordinal) -> Result<usize> {
        let index = self.devices.iter().position(|device| device.about.ordinal == ordinal);
        index.ok_or_else(|| error!(ERROR_INVALID_DEVICE, "device {ordinal} is not in the context"))
    }

    fn queue(&self, stream: Stream, flags: QueueFlags) -> Result<Queue> {
        let per_device = self.per_device[self.index_of(stream.gpu.about.ordinal)?].clone();
        Ok(Queue::new(stream, flags, per_device))
    }
}

impl Native for Context {
    /// No handle of the driver's stands for several devices.
    fn native(&self) -> NativeHandle {
        if self.devices.len() == 1 { self.expose() } else { Arc::as_ptr(&self.devices).addr() }
    }

    fn expose(&self) -> NativeHandle {
        self.first().primary_context().unwrap_or(0)
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::Context<D> for Context {
    fn new(_: &Platform, devices: &[&Device]) -> Result<Self> {
        Ok(Self::of(&Vec::from_iter(devices.iter().map(|&&device| device))))
    }

    fn create_queue(&self, device: &Device, flags: QueueFlags) -> Result<Queue> {
        self.queue(Stream::new(device, flags)?, flags)
    }

    fn create_shared_event(&self) -> Result<Box<dyn driver::SharedEvent<D>>> {
        Ok(Box::new(SharedEvent::new(Signals::new()?)))
    }

    fn open_shared_event(&self, exported: &[u8]) -> Result<Box<dyn driver::SharedEvent<D>>> {
        Ok(Box::new(SharedEvent::new(Signals::open(exported)?)))
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> Interop<D> for Context {
    unsafe fn devices_of(context: NativeHandle) -> Result<Vec<NativeHandle>> {
        let api = D::api().map_err(|why| error!(ERROR_UNINITIALIZED, "{why}"))?;
        // SAFETY: the caller's promise.
        Ok(vec![unsafe { api.device_of_context(context) }? as NativeHandle])
    }

    /// A primary context is never released, so it makes no difference who owns it.
    unsafe fn import(platform: &Platform, _: &[&Device], context: Import) -> Result<Self> {
        // SAFETY: the caller's promise.
        let ordinal = unsafe { platform.api.device_of_context(context.handle) }?;
        match platform.devices.iter().find(|device| device.about.ordinal == ordinal) {
            Some(device) if device.primary_context()? == context.handle => Ok(Self::of(&[device])),
            _ => fail!(ERROR_INVALID_CONTEXT, "the context is not the primary one of its device"),
        }
    }

    unsafe fn import_queue(
        &self,
        queue: Import,
        _: QueueClaims,
    ) -> Result<(Queue, NativeHandle, QueueFlags)> {
        // SAFETY: the caller's promise.
        let ordinal = self.first().with(|api| unsafe { api.device_of_stream(queue.handle) })?;
        let (device, flags) = (self.devices[self.index_of(ordinal)?], QueueFlags(0));
        // SAFETY: the caller's promise, and that is its device.
        let stream = unsafe { Stream::import(device, queue) };
        Ok((self.queue(stream, flags)?, device.native(), flags))
    }

    unsafe fn import_event(&self, event: Import) -> Result<(Event, Command)> {
        // SAFETY: the caller's promise.
        Ok((unsafe { Event::import(&Pool::new(self.first(), false), event) }, Command::EVENTS_WAIT))
    }

    unsafe fn import_module(&self, module: Import) -> Result<(Module, Vec<NativeHandle>)> {
        // SAFETY: the caller's promise.
        let (module, device) = unsafe { Module::import(self.first(), module) };
        Ok((module, vec![device.native()]))
    }

    unsafe fn import_kernel(&self, kernel: Import) -> Result<(Kernel, CString, NativeHandle)> {
        // SAFETY: the caller's promise.
        unsafe { Kernel::import(self.first(), kernel.handle) }
    }
}
