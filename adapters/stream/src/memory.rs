//! Pinned, device and managed memory.

use std::collections::HashMap;

use unirt_runtime::support::ending::twice;

use crate::prelude::*;

/// A device's managed allocations.
///
/// NVIDIA's driver grants any amount, and takes the device's memory only page by page. A device whose
/// managed memory does not fit can hang, and no call tells how much has arrived. So all of it
/// counts against what is free.
#[derive(Default)]
pub struct Managed {
    sizes: HashMap<usize, usize>,
    total: usize,
}

impl Managed {
    fn require_room(&self, device: Device, size: usize) -> Result {
        if !device.api.facts().managed_must_fit {
            return Ok(());
        }
        let free = device.api.free_memory()?;
        require!(
            size <= free.saturating_sub(self.total),
            ERROR_OUT_OF_DEVICE_MEMORY,
            "{size} bytes do not fit on {}: {free} are free, and shared USM may yet take {}",
            device.about.name,
            self.total
        );
        Ok(())
    }

    /// Checks that other memory of this size leaves room for the managed.
    pub fn leave_room(&self, device: Device, size: usize) -> Result {
        if self.total > 0 { self.require_room(device, size) } else { Ok(()) }
    }
}

/// The drivers have one code for want of memory, wherever it is.
fn on_host(error: Error) -> Error {
    error.recoded(&[Status::ERROR_OUT_OF_DEVICE_MEMORY], Status::ERROR_OUT_OF_HOST_MEMORY)
}

fn allocate(device: Device, kind: UsmType, size: usize) -> Result<usize> {
    let _current = device.enter()?;
    if kind == UsmType::HOST {
        return device.api.allocate(kind, size).map_err(on_host);
    }
    let mut managed = device.managed.lock();
    match kind {
        UsmType::SHARED => managed.require_room(device, size),
        _ => managed.leave_room(device, size),
    }?;
    let base = device.api.allocate(kind, size)?;
    if kind == UsmType::SHARED {
        managed.sizes.insert(base, size);
        managed.total += size;
    } else {
        device.own_memory.add(base, size);
    }
    Ok(base)
}

/// # Safety
/// `base` starts a live allocation of that kind, which no work uses.
unsafe fn free(device: Device, kind: UsmType, base: usize) -> Result {
    // The driver may hand the address out again at once, so the entry goes first. It may also wait
    // for a host task that allocates, so the lock is not held.
    let size = device.managed.lock().sizes.remove(&base);
    device.own_memory.remove(base);
    // SAFETY: the caller's promise.
    let freed = device.release(|api| unsafe { api.free(kind, base) });
    if let Some(size) = size {
        let mut managed = device.managed.lock();
        match freed {
            Ok(()) => managed.total -= size,
            Err(_) => drop(managed.sizes.insert(base, size)),
        }
    }
    freed
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::Memory<D> for Context {
    fn copies_between(&self, one: &Device, other: &Device) -> bool {
        one.copies_with(other.about.ordinal)
    }

    fn allocate(&self, request: &UsmRequest<D>) -> Result<NonNull<u8>> {
        let device = request.device.map_or(self.first(), |device| device);
        given(allocate(device, request.kind, request.size)?)
    }

    unsafe fn free(&self, base: NonNull<u8>) -> Result {
        let base = base.as_ptr() as usize;
        let Some(found) = twice(|| self.first().with(|api| api.find(base)))? else {
            fail!(ERROR_INVALID_VALUE, "the driver knows no allocation at {base:#x}")
        };
        let owns = |device: &Device| match found.kind {
            UsmType::SHARED => device.managed.lock().sizes.contains_key(&base),
            _ => found.device == Some(driver::Native::native(device)),
        };
        let device = self.devices.iter().copied().find(owns).unwrap_or(self.first());
        // SAFETY: the caller's promise.
        unsafe { free(device, found.kind, base) }
    }

    fn find(&self, address: NonNull<u8>) -> Result<Option<Allocation>> {
        self.first().with(|api| api.find(address.as_ptr() as usize))
    }

    fn address_space(&self) -> Option<&dyn AddressSpace<D>> {
        self.has_virtual_memory().then_some(self)
    }

    fn sharing(&self) -> Option<&dyn Sharing<D>> {
        Some(self)
    }

    unsafe fn register(&self, start: NonNull<u8>, size: usize, read_only: bool) -> Result {
        let (device, start) = (self.first(), start.addr().get());
        let read_only = read_only && device.about.features.registers_read_only;
        // SAFETY: the caller's promise.
        device.with(|api| unsafe { api.register(start, size, read_only) }).map_err(on_host)
    }

    unsafe fn unregister(&self, start: NonNull<u8>) -> Result {
        // SAFETY: the caller's promise.
        self.first().give_back(|api| unsafe { api.unregister(start.addr().get()) })
    }
}
