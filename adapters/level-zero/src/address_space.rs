//! Virtual and physical memory.

use crate::prelude::*;

/// An allocation of this size gets the driver's largest pages, which suit every size.
const LARGE: usize = 1 << 30;

/// The earliest version of Intel's driver that is known to map from an offset. Older ones take any
/// offset, and then map from the start.
const FIRST_WITH_OFFSETS: u32 = 0x0103_0000 + 39122;

fn page_size(context: ze_context_handle_t, gpu: &Gpu, size: usize) -> Result<usize> {
    let mut page = 0;
    // SAFETY: the context and the device are live, and the place is ours.
    unsafe { ze!(zeVirtualMemQueryPageSize?(context, gpu.get(), size, &raw mut page)) }?;
    require!(
        page.is_power_of_two(),
        ERROR_UNSUPPORTED_FEATURE,
        "the driver has pages of {page} bytes"
    );
    Ok(page)
}

/// Whether a device has virtual memory. No property tells, and early drivers refuse the calls.
pub fn is_on(gpu: &Gpu) -> Result<bool> {
    // That check refuses every `zePhysicalMemDestroy`, and then the context's end.
    if layer::checks_lifetimes() {
        return Ok(false);
    }
    if let Some(&known) = gpu.maps_pages.get() {
        return Ok(known);
    }
    let answer = match page_size(gpu.platform.create_context()?.get(), gpu, 1) {
        Err(error) if error.status() == Status::ERROR_UNSUPPORTED_FEATURE => false,
        other => other.map(|_| true)?,
    };
    Ok(*gpu.maps_pages.get_or_init(|| answer))
}

fn access(protection: Protection) -> ze_memory_access_attribute_t {
    match protection {
        Protection::None => ZE_MEMORY_ACCESS_ATTRIBUTE_NONE,
        Protection::Read => ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY,
        Protection::ReadWrite => ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE,
    }
}

/// The runtime has checked a mapping's arguments, so one that the driver calls invalid is beyond it.
fn of_a_mapping(error: Error) -> Error {
    if error.status() != Status::ERROR_INVALID_VALUE {
        return error;
    }
    let message = format!("{error}. Intel's driver maps physical memory in one place at a time");
    Error::new(Status::ERROR_UNSUPPORTED_FEATURE, message).with_vendor_code(error.vendor_code())
}

// SAFETY: see `LevelZero`.
unsafe impl AddressSpace<LevelZero> for Context {
    fn granularity(&self, device: &Device, size: usize) -> Result<Granularity> {
        let page = |size| page_size(self.get(), device, size);
        Ok(Granularity { minimum: page(size)?, recommended: page(size.max(LARGE))? })
    }

    fn reserve(&self, hint: Option<NonNull<u8>>, size: usize) -> Result<NonNull<u8>> {
        let (hint, mut start) = (hint.map_or(ptr::null_mut(), NonNull::as_ptr), ptr::null_mut());
        // SAFETY: the context is live, and the place is ours.
        unsafe { ze!(zeVirtualMemReserve?(self.get(), hint.cast(), size, &raw mut start)) }?;
        given(start as usize)
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, size: usize) -> Result {
        // SAFETY: the caller's promise.
        unsafe { ze!(zeVirtualMemFree?(self.get(), start.as_ptr().cast(), size)) }
    }

    fn create_physical(&self, device: &Device, size: usize, _: bool) -> Result<NativeHandle> {
        let description =
            tagged!(ze_physical_mem_desc_t: ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC, size: size);
        let mut handle = ptr::null_mut();
        // SAFETY: the context and the device are live, and the places are ours.
        unsafe {
            ze!(zePhysicalMemCreate?(
                self.get(),
                device.get(),
                &mut { description },
                &raw mut handle
            ))
        }?;
        Ok(handle as NativeHandle)
    }

    unsafe fn release_physical(&self, physical: Physical) -> Result {
        // SAFETY: the caller's promise.
        unsafe { ze!(zePhysicalMemDestroy?(self.get(), physical.handle as _)) }
    }

    unsafe fn map(&self, mapping: &Mapping<LevelZero>, protection: Protection) -> Result {
        let &Mapping { start, size, physical, offset, device } = mapping;
        require!(
            offset == 0 || device.platform.version >= FIRST_WITH_OFFSETS,
            ERROR_UNSUPPORTED_FEATURE,
            "this driver maps physical memory only from its start, and the offset is {offset}"
        );
        let (start, physical) = (start.as_ptr().cast(), physical.handle as _);
        let access = access(protection);
        // SAFETY: the caller's promise.
        unsafe { ze!(zeVirtualMemMap?(self.get(), start, size, physical, offset, access)) }
            .map_err(of_a_mapping)
    }

    unsafe fn unmap(&self, &Mapping { start, size, .. }: &Mapping<LevelZero>) -> Result {
        self.shared.frees.fetch_add(1, Release);
        // SAFETY: the caller's promise, and no work uses the range.
        unsafe { ze!(zeVirtualMemUnmap?(self.get(), start.as_ptr().cast(), size)) }
    }

    unsafe fn protect(&self, mapping: &Mapping<LevelZero>, protection: Protection) -> Result {
        let (start, access) = (mapping.start.as_ptr().cast(), access(protection));
        // SAFETY: the caller's promise, and no work needs an access that this takes away.
        unsafe { ze!(zeVirtualMemSetAccessAttribute?(self.get(), start, mapping.size, access)) }
    }
}
