//! Contexts: their lanes and events, the objects that wait to be destroyed, and native handles.

use std::{
    collections::{HashMap, VecDeque},
    ffi::CString,
    mem::ManuallyDrop,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use unirt_runtime::{
    Result,
    driver::{self, Images, Import, Interop, Native, QueueClaims},
    support::{Exposed, ending::linger, workers},
    ur_api::{Command, NativeHandle, QueueFlags},
};
use unirt_system::descriptors::Loan;

use crate::{
    LevelZero,
    device::Device,
    event::Event,
    kernel::Kernel,
    lane::{Engine, Fence, Lane},
    platform::Platform,
    program::Module,
    queue::Queue,
    signal::{ContextHandle, Signal, Supply},
    ze::*,
};

/// A context keeps up to this many lanes that no queue has, since making a list is slow.
const SPARE_LANES: usize = 16;

/// How long a context that goes waits for the workers to let go of its events.
const PATIENCE: Duration = Duration::from_secs(1);

static EXPOSED: Exposed<Shared> = Exposed::new();

/// Some devices, in a context of the driver.
pub struct Context {
    pub shared: ManuallyDrop<Arc<Shared>>,
    pub devices: Vec<Device>,
    /// Pairs of different devices, of which the first reaches the memory of the second.
    peers: Vec<[Device; 2]>,
    /// The descriptors that go with exported memory, by the bytes of each export.
    pub loans: Mutex<HashMap<Vec<u8>, Loan>>,
}

/// A context of the driver. UR's contexts with one native handle share it, as do their objects.
pub struct Shared {
    pub handle: ContextHandle,
    /// Events without timestamps, and with them.
    supplies: ManuallyDrop<[Arc<Supply>; 2]>,
    lanes: Mutex<Vec<Arc<Lane>>>,
    /// The oldest comes first.
    retired: Mutex<VecDeque<Retired>>,
    /// How many allocations have been freed, closed or unmapped.
    pub frees: Arc<AtomicU64>,
    /// The application has the handle, and may free memory without us.
    pub is_exposed: AtomicBool,
    /// The driver links a module on one thread at a time.
    pub linking: Mutex<()>,
}

/// What has been dropped, with the work that was in flight then.
type Retired = (Vec<Fence>, Box<dyn Send>);

impl Shared {
    fn new(handle: Handle<_ze_context_handle_t>) -> Arc<Self> {
        let handle = Arc::new(handle);
        let supplies = ManuallyDrop::new([false, true].map(|timed| Supply::new(&handle, timed)));
        let (lanes, retired, frees, is_exposed, linking) = Default::default();
        Arc::new(Self { handle, supplies, lanes, retired, frees, is_exposed, linking })
    }

    #[inline]
    pub fn events(&self, timed: bool) -> &Arc<Supply> {
        &self.supplies[usize::from(timed)]
    }

    /// A lane that has no work and no other user.
    pub fn lane(&self, engine: Engine) -> Result<Arc<Lane>> {
        let mut lanes = self.lanes.lock();
        if let Some(spare) =
            lanes.iter().find(|it| Arc::strong_count(it) == 1 && it.is_as_new(engine))
        {
            return Ok(spare.clone());
        }
        let lane = Lane::new(&self.handle, engine, self.events(false))?;
        lanes.push(lane.clone());
        Ok(lane)
    }

    /// Destroys the lanes that no queue has and that have finished, but for some spare ones.
    pub fn prune_lanes(&self) {
        let mut room = SPARE_LANES;
        self.lanes.lock().retain(|lane| {
            if Arc::strong_count(lane) > 1 || lane.fence().is_some() {
                return true;
            }
            let stays = room > 0 && !lane.is_exposed();
            room -= usize::from(stays);
            stays
        });
    }

    /// Drops `object` once the work that is in flight now is over.
    pub fn retire(&self, object: impl Send + 'static) {
        let lanes = self.lanes.lock().clone();
        let fences = lanes.iter().filter_map(|lane| lane.fence()).collect();
        self.retired.lock().push_back((fences, Box::new(object)));
        self.sweep();
    }

    /// Drops the retired objects whose time has come.
    pub fn sweep(&self) {
        let mut retired = self.retired.lock();
        while retired.front().is_some_and(|(fences, _)| fences.iter().all(Fence::is_over)) {
            retired.pop_front();
        }
    }

    /// Waits for the work in flight, if that lets something be destroyed. Tells whether it did.
    pub fn catch_up(&self) -> bool {
        let has_retired = !self.retired.lock().is_empty();
        has_retired && self.settle().is_ok()
    }

    /// Waits for the work in flight, before a change to memory that can't be put off.
    pub fn settle(&self) -> Result {
        require!(
            !workers::in_host_task(),
            ERROR_INVALID_OPERATION,
            "this waits for the context's work, and so would a host task for itself"
        );
        let lanes = self.lanes.lock().clone();
        lanes.iter().for_each(|lane| lane.settle());
        self.sweep();
        Ok(())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.lanes.get_mut().iter().for_each(|lane| lane.settle());
        self.lanes.get_mut().clear();
        self.retired.get_mut().clear();
        // SAFETY: the field is not used again.
        unsafe { ManuallyDrop::drop(&mut self.supplies) };
        // The application may exit next, or destroy a borrowed context.
        linger(PATIENCE, || Arc::strong_count(&self.handle) > 1);
    }
}

/// An object that work in flight may use. It is retired as this is dropped.
pub struct Retiring<T: Kind + 'static> {
    handle: ManuallyDrop<Handle<T>>,
    context: Arc<Shared>,
}

impl<T: Kind> Retiring<T> {
    pub fn new(context: &Arc<Shared>, handle: Handle<T>) -> Self {
        Self { handle: ManuallyDrop::new(handle), context: context.clone() }
    }

    pub fn get(&self) -> *mut T {
        self.handle.get()
    }
}

impl<T: Kind> Drop for Retiring<T> {
    fn drop(&mut self) {
        let is_borrowed = self.handle.is_borrowed();
        // SAFETY: the field is not used again.
        self.context.retire(unsafe { ManuallyDrop::take(&mut self.handle) });
        if is_borrowed {
            // The application may destroy it next.
            self.context.catch_up();
        }
    }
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
        Ok(Self { shared: ManuallyDrop::new(shared()?), devices, peers, loans: Mutex::default() })
    }

    pub fn get(&self) -> ze_context_handle_t {
        self.shared.handle.get()
    }

    /// Whether `device` can use the device USM of `owner`.
    pub fn reaches(&self, device: Device, owner: Device) -> bool {
        device.is(owner) || self.peers.iter().any(|[a, b]| a.is(device) && b.is(owner))
    }

    /// The device of a native list: as the application says, or else as the driver does.
    unsafe fn device_of(
        &self,
        list: NativeHandle,
        claimed: Option<NativeHandle>,
    ) -> Result<Device> {
        let mut told = self.devices[0].get();
        if claimed.is_none() && self.devices.len() > 1 {
            // SAFETY: the caller's promise that the list is live.
            unsafe { ze!(zeCommandListGetDeviceHandle?(list as _, &raw mut told)) }?;
        }
        let handle = claimed.unwrap_or(told as NativeHandle);
        let found = self.devices.iter().copied().find(|device| device.native() == handle);
        found.ok_or_else(|| error!(ERROR_INVALID_DEVICE, "the list's device is not in the context"))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let shared = unsafe { ManuallyDrop::take(&mut self.shared) };
        if workers::in_host_task() {
            // Its end waits for all work, which includes this very task.
            workers::run(Box::new(|| drop(shared)));
        }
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
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Context<LevelZero> for Context {
    fn new(platform: &&'static Platform, devices: &[&Device]) -> Result<Self> {
        Self::of(devices, || platform.create_context().map(Shared::new))
    }

    fn create_queue(&self, device: &Device, flags: QueueFlags) -> Result<Queue> {
        Queue::new(&self.shared, device, flags, |engine| self.shared.lane(engine))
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
        let new = || Shared::new(unsafe { Handle::import(import) });
        let context = Self::of(devices, || Ok(known.unwrap_or_else(new)))?;
        context.shared.handle.adopt(import);
        context.expose();
        Ok(context)
    }

    unsafe fn import_queue(
        &self,
        list: Import,
        claims: QueueClaims,
    ) -> Result<(Queue, NativeHandle, QueueFlags)> {
        require!(
            claims.kind.is_none_or(|kind| kind == Queue::IMMEDIATE_LIST),
            ERROR_UNSUPPORTED_FEATURE,
            "a queue can be made of an immediate command list, but not of a command queue"
        );
        let known = Lane::known(list.handle);
        let claimed = known.as_ref().map(|lane| lane.device().native()).or(claims.device);
        // SAFETY: the caller's promise.
        let device = unsafe { self.device_of(list.handle, claimed) }?;
        let queue = Queue::new(&self.shared, device, claims.flags, |engine| {
            Ok(known.inspect(|lane| lane.handle().adopt(list)).unwrap_or_else(|| {
                // SAFETY: the caller's promise, and that is its device.
                let lane = unsafe { Lane::import(list, engine, self.shared.events(false)) };
                self.shared.lanes.lock().push(lane.clone());
                lane
            }))
        })?;
        queue.expose();
        Ok((queue, device.native(), claims.flags))
    }

    unsafe fn import_event(&self, event: Import) -> Result<(Event, Command)> {
        // SAFETY: the caller's promise.
        Ok((Event::new(unsafe { Signal::import(event) }, None), Command::EVENTS_WAIT))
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
