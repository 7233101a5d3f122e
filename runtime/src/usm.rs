//! Unified shared memory. Each context knows its allocations, so that frees and copies can be
//! checked and queries need no driver.

use std::collections::{BTreeMap, btree_map::Entry};

use parking_lot::RwLock;
use ur_api::*;

use crate::{
    Api, Property, Result,
    boundary::{Chain, Info, Out, Pointer, Unused, known},
    context::Context,
    device::Device,
    driver::{Allocation, Device as _, Driver, Memory, Native, UsmRequest},
    error::unanswered,
    fork,
    handle::{Object, Shared},
};

/// A context's live allocations, by first address.
#[derive(Default)]
pub struct Allocations(RwLock<BTreeMap<usize, Block>>);

/// An allocation, and the driver's address for it, which is lower if it was padded to align it.
struct Block {
    allocation: Allocation,
    raw: usize,
    /// The runtime frees it, and the application may not.
    held: bool,
}

/// Memory that a buffer uses. Unless it is only borrowed, it is freed when this is dropped.
pub struct Held<D: Driver> {
    pub start: Pointer,
    owner: Option<Shared<Context<D>>>,
}

// SAFETY: it is only an address until it is dropped, and any thread may free USM.
unsafe impl<D: Driver> Send for Held<D> {}
// SAFETY: likewise.
unsafe impl<D: Driver> Sync for Held<D> {}

impl<D: Driver> Held<D> {
    /// USM of the context's device at this place, or else of the host.
    pub fn allocate(
        context: &Object<Context<D>>,
        device: Option<usize>,
        size: usize,
    ) -> Result<Self> {
        Ok(Self { start: context.allocate_held(device, size)?, owner: Some(context.share()) })
    }

    /// Takes over the application's `allocation`, which `start` is in.
    pub fn take(
        context: &Object<Context<D>>,
        start: Pointer,
        allocation: Allocation,
    ) -> Result<Self> {
        let base = allocation.base;
        let is_whole = base == start.addr().get();
        require!(is_whole, ERROR_INVALID_VALUE, "{start:?} is only a part of the USM at {base:#x}");
        let mut blocks = context.allocations.0.write();
        let block = blocks.entry(base).or_insert(Block { allocation, raw: base, held: false });
        require!(
            !block.held,
            ERROR_INVALID_VALUE,
            "the USM at {start:?} has a buffer as its owner"
        );
        block.held = true;
        Ok(Self { start, owner: Some(context.share()) })
    }

    pub fn borrow(start: Pointer) -> Self {
        Self { start, owner: None }
    }
}

impl<D: Driver> Drop for Held<D> {
    fn drop(&mut self) {
        self.owner.as_ref().inspect(|context| context.give_up(self.start.addr().get()));
    }
}

impl Allocations {
    fn around(&self, address: usize) -> Option<Allocation> {
        let before = self.0.read().range(..=address).next_back()?.1.allocation;
        (address - before.base < before.size).then_some(before)
    }
}

impl<D: Driver> Context<D> {
    /// The allocation that holds an address, if it is USM of this context.
    pub fn allocation(&self, address: Pointer) -> Result<Option<Allocation>> {
        match self.allocations.around(address.addr().get()) {
            None if self.is_exposed() => self.raw.find(address),
            found => Ok(found),
        }
    }

    /// Whether an address is in USM that was allocated through this context.
    pub fn holds(&self, address: Pointer) -> bool {
        self.allocations.around(address.addr().get()).is_some()
    }

    /// Checks that `size` bytes stay inside the allocation that they start in. Tells whether there
    /// is one: other memory is the application's own, and its size is unknown.
    pub fn check_span(&self, start: Pointer, size: usize, name: &str) -> Result<bool> {
        let end = start.addr().get().checked_add(size).filter(|_| size <= isize::MAX as usize);
        require!(size != 0, ERROR_INVALID_SIZE, "the size is 0");
        require!(
            end.is_some(),
            ERROR_INVALID_SIZE,
            "{size} bytes at {name} pass the end of memory"
        );
        let Some(allocation) = self.allocation(start)? else { return Ok(false) };
        let room = allocation.base + allocation.size - start.addr().get();
        require!(
            size <= room,
            ERROR_INVALID_SIZE,
            "{size} bytes at {name} pass the end of its allocation, which has {room} left"
        );
        Ok(true)
    }

    /// Frees what the application left behind.
    pub fn free_all(&mut self) {
        let left = std::mem::take(self.allocations.0.get_mut());
        for base in left.into_values().filter_map(|block| Pointer::new(block.raw as *mut u8)) {
            // SAFETY: the allocation is live, and its context is going away.
            let _ = unsafe { self.raw.free(base) };
        }
    }

    /// USM for the runtime's own use: of the device at this place, or else of the host.
    pub fn allocate_held(&self, device: Option<usize>, size: usize) -> Result<Pointer> {
        let kind = if device.is_some() { UsmType::DEVICE } else { UsmType::HOST };
        let device = device.map(|index| &self.devices[index].raw);
        let (host_hints, device_hints) = Default::default();
        self.enter(UsmRequest { kind, device, size, align: 0, host_hints, device_hints }, true)
    }

    /// Frees USM that the runtime holds. Nobody could act on a failure.
    pub fn give_up(&self, base: usize) {
        let block = self.allocations.0.write().remove(&base);
        if let Some(raw) = block.and_then(|block| Pointer::new(block.raw as *mut u8)) {
            // SAFETY: the allocation is live, and only one caller can have removed it.
            let _ = unsafe { self.raw.free(raw) };
        }
    }

    fn allocate(
        &self,
        kind: UsmType,
        device: Option<&Device<D>>,
        description: Chain<UsmDesc>,
        pool: UsmPoolHandle,
        size: usize,
    ) -> Result<*mut c_void> {
        let UsmDesc { hints, align, .. } = description.head.copied().unwrap_or_default();
        known(hints, "pUSMDesc->hints")?;
        let host_hints = description.find::<UsmHostDesc>().copied().unwrap_or_default().flags;
        let device_hints = description.find::<UsmDeviceDesc>().copied().unwrap_or_default().flags;
        require!(pool == UsmPoolHandle::NULL, ERROR_UNSUPPORTED_FEATURE, "there are no USM pools");
        let aligned = align == 0 || align.is_power_of_two();
        require!(aligned, ERROR_INVALID_VALUE, "the alignment {align} is not a power of two");

        let supports = |device: &Device<D>| device.raw.usm(kind).0 != 0;
        let (supported, most) = match device {
            Some(device) => {
                self.index_of(device)?;
                (supports(device), device.limits().max_allocation)
            }
            None => (self.devices.iter().any(|device| supports(device)), self.max_allocation()),
        };
        require!(supported, ERROR_INVALID_OPERATION, "the device has no {kind:?} memory");
        require!(
            device.is_some() || self.raw.has_host_usm(),
            ERROR_INVALID_OPERATION,
            "the context's devices cannot agree on an address for host USM; give each its own context"
        );
        let fits = (1..=most).contains(&(size as u64));
        require!(fits, ERROR_INVALID_USM_SIZE, "the size is {size}, but must be 1 to {most} bytes");

        let device = device.map(|device| &device.raw);
        let request = UsmRequest { kind, device, size, align, host_hints, device_hints };
        Ok(self.enter(request, false)?.as_ptr().cast())
    }

    /// Allocates, and keeps a record of it.
    fn enter(&self, request: UsmRequest<D>, held: bool) -> Result<Pointer> {
        fork::refuse_in_child()?;
        let UsmRequest { kind, device, size, align, .. } = request;
        let start = self.allocate_alignable(request)?;
        let raw = start.addr().get();
        let base = raw.next_multiple_of(align.max(1) as usize);
        let allocation = Allocation { kind, base, size, device: device.map(Native::native) };
        self.allocations.0.write().insert(base, Block { allocation, raw, held });
        Ok(start.map_addr(|raw_start| raw_start.saturating_add(base - raw)))
    }

    /// Memory that is aligned as asked or, from a driver that ignores that, has room to be.
    fn allocate_alignable(&self, request: UsmRequest<D>) -> Result<Pointer> {
        let (start, align) = (self.raw.allocate(&request)?, request.align.max(1) as usize);
        if start.addr().get().is_multiple_of(align) {
            return Ok(start);
        }
        // SAFETY: the allocation is live, and nobody has seen it.
        unsafe { self.raw.free(start) }?;
        self.raw.allocate(&UsmRequest { size: request.size + align - 1, ..request })
    }
}

impl<D: Driver> Api<D> {
    pub fn urUSMHostAlloc(
        context: &Object<Context<D>>,
        description: Chain<UsmDesc>,
        Unused(pool): Unused<UsmPoolHandle>,
        size: usize,
        out: Out<*mut c_void>,
    ) -> Result {
        out.give(context.allocate(UsmType::HOST, None, description, pool, size)?)
    }

    pub fn urUSMDeviceAlloc(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        description: Chain<UsmDesc>,
        Unused(pool): Unused<UsmPoolHandle>,
        size: usize,
        out: Out<*mut c_void>,
    ) -> Result {
        out.give(context.allocate(UsmType::DEVICE, Some(device), description, pool, size)?)
    }

    pub fn urUSMSharedAlloc(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        description: Chain<UsmDesc>,
        Unused(pool): Unused<UsmPoolHandle>,
        size: usize,
        out: Out<*mut c_void>,
    ) -> Result {
        out.give(context.allocate(UsmType::SHARED, Some(device), description, pool, size)?)
    }

    pub fn urUSMFree(context: &Object<Context<D>>, address: Pointer) -> Result {
        let base = address.addr().get();
        let block = match context.allocations.0.write().entry(base) {
            Entry::Occupied(entry) if entry.get().held => {
                fail!(
                    ERROR_INVALID_MEM_OBJECT,
                    "{base:#x} is a buffer's memory, which goes with it"
                )
            }
            Entry::Occupied(entry) => Some(entry.remove()),
            Entry::Vacant(_) => None,
        };
        if block.is_none() {
            match context.allocation(address)? {
                Some(allocation) if allocation.base == base => {}
                Some(Allocation { base: start, .. }) => fail!(
                    ERROR_INVALID_MEM_OBJECT,
                    "{base:#x} is inside the allocation at {start:#x}, not at its start"
                ),
                None => fail!(
                    ERROR_INVALID_MEM_OBJECT,
                    "{base:#x} has been freed already, or is not USM of this context"
                ),
            }
        }
        let raw = block.and_then(|block| Pointer::new(block.raw as *mut u8)).unwrap_or(address);
        // SAFETY: `raw` starts a live allocation, and only one caller can have removed it.
        if fork::in_child() { Ok(()) } else { unsafe { context.raw.free(raw) } }
    }

    pub fn urUSMGetMemAllocInfo(
        context: &Object<Context<D>>,
        address: Pointer,
        name: UsmAllocInfo,
        out: Info,
    ) -> Result {
        let Some(allocation) = context.allocation(address)? else {
            let asks_kind = name == UsmAllocInfo::TYPE;
            require!(asks_kind, ERROR_INVALID_MEM_OBJECT, "{address:?} is not USM of this context");
            return out.give(Property::of(UsmType::UNKNOWN));
        };
        out.give(match name {
            UsmAllocInfo::TYPE => Property::of(allocation.kind),
            UsmAllocInfo::BASE_PTR => Property::of(allocation.base),
            UsmAllocInfo::SIZE => Property::of(allocation.size),
            UsmAllocInfo::DEVICE => Property::of(match allocation.device {
                Some(device) => context.devices[context.position(device)?].lend(),
                None => DeviceHandle::NULL,
            }),
            _ => return unanswered(name),
        })
    }

    /// A hint that copies from this memory will follow. Copies are right without it.
    pub fn urUSMImportExp(_: &Object<Context<D>>, _: Pointer, size: usize) -> Result {
        require!(size != 0, ERROR_INVALID_SIZE, "the size is 0");
        Ok(())
    }

    /// Takes back the hint of `urUSMImportExp`.
    pub fn urUSMReleaseExp(_: &Object<Context<D>>, _: Pointer) -> Result {
        Ok(())
    }
}
