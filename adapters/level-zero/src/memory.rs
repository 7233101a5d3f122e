//! Host, device and shared USM, and the application's memory as host USM.

use crate::prelude::*;

/// Intel's driver refuses a larger alignment. The runtime pads an allocation that misses one.
const MAX_ALIGN: usize = 64 << 10;

/// The kind of memory at an address, and its device.
pub fn kind_at(
    context: &Shared,
    address: *const c_void,
) -> Result<(UsmType, Option<NativeHandle>)> {
    let mut found =
        tagged!(ze_memory_allocation_properties_t: ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
    let (context, mut device) = (context.handle.get(), ptr::null_mut());
    // SAFETY: the context is live, and the driver takes any address.
    unsafe { ze!(zeMemGetAllocProperties(context, address, &raw mut found, &raw mut device)) }?;
    let device = Some(device as NativeHandle).filter(|&device| device != 0);
    Ok(match found.type_ {
        ZE_MEMORY_TYPE_HOST => (UsmType::HOST, None),
        ZE_MEMORY_TYPE_DEVICE => (UsmType::DEVICE, device),
        ZE_MEMORY_TYPE_SHARED => (UsmType::SHARED, device),
        _ => (UsmType::UNKNOWN, None),
    })
}

impl Context {
    fn ask_for(&self, request: &UsmRequest<LevelZero>) -> Result<NonNull<u8>> {
        let &UsmRequest { kind, size, align, host_hints, device_hints, .. } = request;
        let relaxed = tagged!(
            ze_relaxed_allocation_limits_exp_desc_t: ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
            flags: ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE,
        );
        // The runtime lets such a size through only where the limits are relaxed.
        let mut owners = request.device.map_or(&self.devices[..], std::slice::from_ref).iter();
        let is_large = owners.any(|it| size as u64 > it.general.maxMemAllocSize);
        let is_large = is_large && self.devices[0].platform.has.relaxed_limits;
        let next = if is_large { (&raw const relaxed).cast() } else { ptr::null() };
        let mut host = tagged!(ze_host_mem_alloc_desc_t: ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
        let mut device =
            tagged!(ze_device_mem_alloc_desc_t: ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
        *(if kind == UsmType::HOST { &mut host.pNext } else { &mut device.pNext }) = next;
        if kind == UsmType::SHARED && host_hints.contains(UsmHostMemFlags::INITIAL_PLACEMENT) {
            host.flags = ZE_HOST_MEM_ALLOC_FLAG_BIAS_INITIAL_PLACEMENT;
        } else if kind == UsmType::SHARED
            && device_hints.contains(UsmDeviceMemFlags::INITIAL_PLACEMENT)
        {
            device.flags = ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_INITIAL_PLACEMENT;
        }

        let (context, align) = (self.get(), MAX_ALIGN.min(align as usize));
        let owner = request.device.map_or(ptr::null_mut(), |device| device.get());
        let mut base = ptr::null_mut();
        let to = &raw mut base;
        // SAFETY: the context and the device are live, and the descriptions outlast the call.
        unsafe {
            match kind {
                UsmType::HOST => ze!(zeMemAllocHost(context, &host, size, align, to)),
                UsmType::DEVICE => ze!(zeMemAllocDevice(context, &device, size, align, owner, to)),
                _ => ze!(zeMemAllocShared(context, &device, &host, size, align, owner, to)),
            }
        }?;
        given(base as usize)
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Memory<LevelZero> for Context {
    fn copies_between(&self, a: &Device, b: &Device) -> bool {
        self.reaches(a, b) && self.reaches(b, a)
    }

    /// Device USM becomes resident on all that reach it, so that a kernel may follow any
    /// pointer to it, and so that a lack of memory shows now.
    fn allocate(&self, request: &UsmRequest<LevelZero>) -> Result<NonNull<u8>> {
        let base = self.ask_for(request)?;
        let Some(owner) = request.device.filter(|_| request.kind == UsmType::DEVICE) else {
            return Ok(base);
        };
        let (context, start) = (self.get(), base.as_ptr().cast());
        for device in self.devices.iter().filter(|device| self.reaches(device, owner)) {
            // SAFETY: all three are live, and no work knows the memory yet.
            unsafe {
                ze!(zeContextMakeMemoryResident(context, device.get(), start, request.size))
                    .inspect_err(|_| drop(self.free(base)))
            }?;
        }
        Ok(base)
    }

    unsafe fn free(&self, base: NonNull<u8>) -> Result {
        self.shared.frees.fetch_add(1, Release);
        // SAFETY: the caller's promise.
        unsafe { ze!(zeMemFree(self.get(), base.as_ptr().cast())) }
    }

    fn find(&self, address: NonNull<u8>) -> Result<Option<Allocation>> {
        let (context, address) = (self.get(), address.as_ptr().cast());
        let (kind, device) = kind_at(&self.shared, address)?;
        if kind == UsmType::UNKNOWN {
            return Ok(None);
        }
        let (mut base, mut size) = (ptr::null_mut(), 0);
        // SAFETY: the address is in an allocation of the context.
        unsafe { ze!(zeMemGetAddressRange(context, address, &raw mut base, &raw mut size)) }?;
        Ok(Some(Allocation { kind, base: base as usize, size, device }))
    }

    fn address_space(&self) -> Option<&dyn AddressSpace<LevelZero>> {
        Some(self)
    }

    fn sharing(&self) -> Option<&dyn Sharing<LevelZero>> {
        Some(self)
    }

    unsafe fn register(&self, start: NonNull<u8>, size: usize, _read_only: bool) -> Result {
        let pages = ze_external_memmap_sysmem_ext_desc_t {
            stype: ZE_STRUCTURE_TYPE_EXTERNAL_MEMMAP_SYSMEM_EXT_DESC,
            pNext: ptr::null(),
            pSystemMemory: start.as_ptr().cast(),
            size: size as u64,
        };
        let host = tagged!(
            ze_host_mem_alloc_desc_t: ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
            pNext: (&raw const pages).cast(),
        );
        let mut base = ptr::null_mut();
        // SAFETY: the caller's promise, and the descriptions outlast the call.
        unsafe { ze!(zeMemAllocHost(self.get(), &host, size, 0, &raw mut base)) }?;
        if given(base as usize)? != start {
            // SAFETY: the allocation is new.
            unsafe { self.free(given(base as usize)?) }?;
            fail!(ERROR_UNSUPPORTED_FEATURE, "the driver put the memory at {start:?} at {base:?}")
        }
        Ok(())
    }

    unsafe fn unregister(&self, start: NonNull<u8>) -> Result {
        // SAFETY: the caller's promise.
        unsafe { self.free(start) }
    }
}
