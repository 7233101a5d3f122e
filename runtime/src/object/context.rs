//! Contexts: devices of one platform that share buffers, USM and programs.

use std::ops::Deref;

use crate::{base::statics::Attached, object::prelude::*};

/// A device gets up to this many transfer queues, so that a transfer seldom waits behind another's
/// events.
const MAX_TRANSFER_QUEUES: usize = 16;

/// A group of devices.
pub struct Context<D: Driver> {
    /// Each with its device, least recently used first.
    transfer_queues: Mutex<Vec<(usize, Arc<Timeline<D>>)>>,
    /// What it has allocated.
    pub memory: Attached,
    pub core: Deferred<D, Arc<ContextCore<D>>>,
    pub deleters: Mutex<Vec<Notify>>,
}
resource!(Context, ContextHandle);

/// The part of a context that lasts until its last queue and allocation have gone back to the driver.
pub struct ContextCore<D: Driver> {
    pub raw: D::Context,
    /// At least one, and all different.
    pub devices: Vec<Shared<Device<D>>>,
    /// The tiles of those that are not among them, each with the index of its device.
    tiles: Vec<(Shared<Device<D>>, usize)>,
    pub work: &'static Tracker<D>,
    /// The application has the native handle, so the context may hold USM that we never saw.
    exposed: AtomicBool,
}

impl<D: Driver> Deref for Context<D> {
    type Target = ContextCore<D>;
    #[inline(always)]
    fn deref(&self) -> &ContextCore<D> {
        &self.core
    }
}

impl<D: Driver> Context<D> {
    pub fn publish(
        raw: D::Context,
        devices: Vec<Shared<Device<D>>>,
        exposed: bool,
    ) -> ContextHandle {
        let tiles = devices.iter().enumerate().flat_map(|(index, device)| {
            device.all_tiles().into_iter().map(move |tile| (tile, index))
        });
        let tiles = tiles.filter(|(tile, _)| !devices.iter().any(|it| it.is(tile))).collect();
        let core =
            ContextCore { raw, devices, tiles, work: Tracker::get(), exposed: exposed.into() };
        Shared::publish(Self {
            transfer_queues: Mutex::default(),
            memory: Attached::new(),
            core: Deferred::unless_borrowed(core.raw.is_borrowed(), Arc::new(core)),
            deleters: Mutex::default(),
        })
    }

    /// Whether both stand for the same context of the driver. HIP and CUDA give all contexts of a
    /// device one native handle, so that counts only where the application has seen it.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.is_exposed() && other.is_exposed() && self.raw.native() == other.raw.native()
    }

    /// An in-order queue on a device, for the runtime's own copies: an idle one if possible.
    pub fn transfer_queue(&self, device: usize) -> Result<Arc<Timeline<D>>> {
        let mut queues = self.transfer_queues.lock();
        let own = || (0..queues.len()).filter(|&index| queues[index].0 == device);
        let is_idle = |&index: &usize| queues[index].1.raw.is_idle().unwrap_or(false);
        let is_full = own().count() >= MAX_TRANSFER_QUEUES;
        let queue = match own().find(is_idle).or(own().next().filter(|_| is_full)) {
            Some(index) => queues.remove(index).1,
            None => self.core.create_queue(device, QueueFlags::EMPTY)?,
        };
        queues.push((device, queue.clone()));
        Ok(queue)
    }
}

impl<D: Driver> Drop for Context<D> {
    /// The application may go on to free what the work uses, or to destroy a context that it lent us.
    fn drop(&mut self) {
        self.core.work.finish(&self.core);
        self.deleters.get_mut().drain(..).for_each(|deleter| deleter());
    }
}

impl<D: Driver> ContextCore<D> {
    /// A queue on the device at this place.
    pub fn create_queue(
        self: &Arc<Self>,
        place: usize,
        flags: QueueFlags,
    ) -> Result<Arc<Timeline<D>>> {
        fork::refuse_in_child()?;
        let raw = self.raw.create_queue(&self.device_at(place).raw, flags)?;
        Ok(Timeline::new(raw, self, flags))
    }

    /// Waits for the work so far, before a change to memory that can't be put off.
    pub fn finish(&self) -> Result {
        require!(
            self.work.finish(self),
            ERROR_INVALID_OPERATION,
            "the call waits for the context's work, which may be waiting for this host task"
        );
        Ok(())
    }

    pub fn note_exposed(&self) {
        self.exposed.store(true, Relaxed);
    }

    pub fn is_exposed(&self) -> bool {
        self.exposed.load(Relaxed)
    }

    /// All that may have queues and USM: its devices, and then their tiles. A *place* counts these.
    pub fn places(&self) -> impl Iterator<Item = &Shared<Device<D>>> {
        self.devices.iter().chain(self.tiles.iter().map(|(tile, _)| tile))
    }

    /// The place of the device or tile with this native handle.
    pub fn place_of(&self, device: NativeHandle) -> Result<usize> {
        let place = self.places().position(|own| own.raw.native() == device);
        place.ok_or_else(|| error!(ERROR_INVALID_DEVICE, "the device is not one of the context's"))
    }

    #[inline]
    pub fn device_at(&self, place: usize) -> &Shared<Device<D>> {
        self.devices.get(place).unwrap_or_else(|| &self.tiles[place - self.devices.len()].0)
    }

    /// Where a place is in [`devices`](Self::devices). A tile counts as its device, whose programs,
    /// buffers and images it shares.
    pub fn index_at(&self, place: usize) -> usize {
        place.checked_sub(self.devices.len()).map_or(place, |tile| self.tiles[tile].1)
    }

    /// Likewise for the device with this native handle.
    pub fn position(&self, device: NativeHandle) -> Result<usize> {
        Ok(self.index_at(self.place_of(device)?))
    }

    /// Where a device is in [`devices`](Self::devices).
    pub fn index_of(&self, device: &Device<D>) -> Result<usize> {
        self.position(device.raw.native())
    }

    /// Fails unless the device at this place claims a feature, and this process may use it.
    pub fn require_of(&self, device: usize, feature: DeviceInfo) -> Result {
        fork::refuse_in_child()?;
        let is_claimed = self.devices[device].has(feature);
        require!(is_claimed, ERROR_UNSUPPORTED_FEATURE, "the device does not claim {feature:?}");
        Ok(())
    }

    /// Likewise for every device.
    pub fn require_all(&self, feature: DeviceInfo) -> Result {
        (0..self.devices.len()).try_for_each(|device| self.require_of(device, feature))
    }

    /// Likewise for some device.
    pub fn require_any(&self, feature: DeviceInfo) -> Result {
        let all = (0..self.devices.len()).map(|device| self.require_of(device, feature));
        all.reduce(Result::or).unwrap_or(Ok(()))
    }

    /// The largest allocation that every device allows.
    pub fn max_allocation(&self) -> u64 {
        self.devices.iter().map(|device| device.limits().max_allocation).min().unwrap_or(0)
    }
}
