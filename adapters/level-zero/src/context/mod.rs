//! Contexts, and the objects that come back as native handles.

mod shared;

use std::collections::HashMap;

use unirt_runtime::{support::signals::Signals, ur_api::Command};
use unirt_system::descriptors::Loan;

use crate::{
    device, prelude::*, promise::Completion, shared_event::SharedEvent, stream::NativeKind,
};

pub use self::shared::{Shared, WORKER_TIMEOUT};

static EXPOSED: Exposed<Shared> = Exposed::new();

/// Some devices, in a context of the driver.
pub struct Context {
    pub shared: Arc<Shared>,
    pub devices: Vec<Device>,
    /// Pairs of different devices, of which the first reaches the memory of the second.
    peers: Vec<[Device; 2]>,
    /// The descriptors that go with exported memory, by the bytes of each export.
    pub loans: Mutex<HashMap<Vec<u8>, Loan>>,
}

impl Context {
    fn of(devices: &[&Device], shared: impl FnOnce() -> Result<Arc<Shared>>) -> Result<Self> {
        let devices = Vec::from_iter(devices.iter().map(|&&device| device));
        let mut peers = Vec::new();
        for pair in devices.iter().flat_map(|&a| devices.iter().map(move |&b| [a, b])) {
            if !pair[0].is(pair[1]) && pair[0].reach(pair[1])?.access {
                peers.push(pair);
            }
        }
        Ok(Self { shared: shared()?, devices, peers, loans: Mutex::default() })
    }

    pub fn get(&self) -> ze_context_handle_t {
        self.shared.handle.get()
    }

    /// Whether `device` can use the device USM of `owner`.
    pub fn reaches(&self, device: Device, owner: Device) -> bool {
        device.covers(owner) || self.peers.iter().any(|[a, b]| a.covers(device) && b.covers(owner))
    }

    /// The device of a native queue: as the application says, or else as the driver does. It does
    /// not tell a command queue's, which is then taken to be the first.
    unsafe fn device_of(
        &self,
        list: NativeHandle,
        kind: NativeKind,
        claimed: Option<NativeHandle>,
    ) -> Result<Device> {
        let mut told = self.devices[0].get();
        if claimed.is_none() && self.devices.len() > 1 && kind == NativeKind::ImmediateList {
            // SAFETY: the caller's promise that the list is live.
            unsafe { ze!(zeCommandListGetDeviceHandle?(list as _, &raw mut told)) }?;
        }
        let handle = claimed.unwrap_or(told as NativeHandle);
        let found = device::find(&self.devices, handle);
        found
            .ok_or_else(|| error!(ERROR_INVALID_DEVICE, "the queue's device is not in the context"))
    }
}

impl Native for Context {
    fn native(&self) -> NativeHandle {
        self.shared.handle.native()
    }

    fn expose(&self) -> NativeHandle {
        if !self.shared.is_exposed.swap(true, Relaxed) {
            EXPOSED.add(self.native(), &self.shared);
        }
        self.native()
    }

    fn is_borrowed(&self) -> bool {
        self.shared.handle.is_borrowed()
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Context<LevelZero> for Context {
    fn new(platform: &&'static Platform, devices: &[&Device]) -> Result<Self> {
        Self::of(devices, || platform.create_context().map(Shared::new))
    }

    fn create_queue(&self, device: &Device, flags: QueueFlags) -> Result<Queue> {
        Queue::new(&self.shared, device, flags, |engine| self.shared.stream(engine))
    }

    fn create_shared_event(&self) -> Result<Box<dyn driver::SharedEvent<LevelZero>>> {
        Ok(Box::new(SharedEvent(Signals::new()?)))
    }

    fn open_shared_event(
        &self,
        exported: &[u8],
    ) -> Result<Box<dyn driver::SharedEvent<LevelZero>>> {
        Ok(Box::new(SharedEvent(Signals::open(exported)?)))
    }

    fn images(&self) -> Option<&dyn Images<LevelZero>> {
        Some(self)
    }
}

// SAFETY: see `LevelZero`.
unsafe impl Interop<LevelZero> for Context {
    unsafe fn import(_: &&'static Platform, devices: &[&Device], import: Import) -> Result<Self> {
        let known = EXPOSED.find(import.handle);
        // SAFETY: the caller's promise.
        let new = || Shared::new(unsafe { Object::import(import) });
        let context = Self::of(devices, || Ok(known.unwrap_or_else(new)))?;
        context.shared.handle.adopt(import);
        context.expose();
        Ok(context)
    }

    unsafe fn import_queue(
        &self,
        import: Import,
        claims: QueueClaims,
    ) -> Result<(Queue, NativeHandle, QueueFlags)> {
        let is_command_queue = claims.kind == Some(NativeKind::CommandQueue as i32);
        let kind =
            if is_command_queue { NativeKind::CommandQueue } else { NativeKind::ImmediateList };
        let known = Stream::known(import.handle);
        let claimed = known.as_ref().map(|stream| stream.device().native()).or(claims.device);
        // SAFETY: the caller's promise.
        let device = unsafe { self.device_of(import.handle, kind, claimed) }?;
        // The handle is of the kind that it is, whatever the flags prefer.
        let flags = QueueFlags(claims.flags.0 & !QueueFlags::SUBMISSION_BATCHED.0);
        let queue = Queue::new(&self.shared, device, flags, |engine| {
            // SAFETY: the caller's promise, and that is its device.
            let new = || unsafe { Stream::import(&self.shared, import, kind, engine) };
            known.inspect(|stream| stream.adopt(import)).map_or_else(new, Ok)
        })?;
        queue.expose();
        Ok((queue, device.native(), claims.flags))
    }

    unsafe fn import_event(&self, event: Import) -> Result<(Event, Command)> {
        // SAFETY: the caller's promise.
        let signal = unsafe { Signal::import(event) };
        Ok((Event::new(Completion::Signal(signal), None), Command::EVENTS_WAIT))
    }

    unsafe fn import_module(&self, module: Import) -> Result<(Module, Vec<NativeHandle>)> {
        // SAFETY: the caller's promise.
        let module = unsafe { Module::import(self, module) };
        let devices = self.devices.iter().filter(|device| module.is_for(device));
        let devices = devices.map(Native::native).collect();
        Ok((module, devices))
    }

    unsafe fn import_kernel(&self, kernel: Import) -> Result<(Kernel, CString, NativeHandle)> {
        // SAFETY: the caller's promise.
        unsafe { Kernel::import(self, kernel) }
    }
}
