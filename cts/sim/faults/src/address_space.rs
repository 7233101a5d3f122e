//! The stages for virtual memory and for registered host memory.

use std::ptr::{null, null_mut};

use ur_api::*;

use crate::bench::{BYTES, Bench, WORDS, has, host};
use crate::call::{Outcome, Owned, Undo};

/// The least physical memory that the first device gives.
pub fn grain(bench: &Bench) -> Outcome<usize> {
    let least = VirtualMemGranularityInfo::MINIMUM;
    Ok(query!(usize, urVirtualMemGranularityGetInfo(*bench.context, bench.devices[0], 1, least)))
}

pub fn physical(bench: &Bench, flags: PhysicalMemFlags) -> Outcome<Owned<PhysicalMemHandle>> {
    let properties = PhysicalMemProperties { flags, ..Default::default() };
    Ok(create!(urPhysicalMemCreate(*bench.context, bench.devices[0], grain(bench)?, &properties)))
}

/// Maps a grain of physical memory while `act` runs.
pub fn mapped<T>(
    bench: &Bench,
    physical: PhysicalMemHandle,
    act: impl FnOnce(*mut c_void) -> Outcome<T>,
) -> Outcome<T> {
    let (context, size) = (*bench.context, grain(bench)?);
    let start = get!(urVirtualMemReserve(context, null(), size));
    let _reserved = Undo(|| ur!(urVirtualMemFree(context, start, size)));
    ur!(urVirtualMemMap(context, start, size, physical, 0, VirtualMemAccessFlags::READ_WRITE))?;
    let result = act(start);
    // Level Zero cannot map the memory again until this has succeeded.
    bench.finish().and(ur!(urVirtualMemUnmap(context, start, size)))?;
    result
}

/// What is written through one mapping is read through another.
pub fn virtual_memory(devices: &[DeviceHandle]) -> Outcome {
    if !has(devices[0], DeviceInfo::VIRTUAL_MEMORY_SUPPORT)? {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let physical = physical(&bench, PhysicalMemFlags::EMPTY)?;
    mapped(&bench, *physical, |start| bench.copy(start, host([7; WORDS])))?;
    mapped(&bench, *physical, |start| {
        let read_only = VirtualMemAccessFlags::READ_ONLY;
        ur!(urVirtualMemSetAccess(*bench.context, start, grain(&bench)?, read_only))?;
        assert_eq!(bench.read(start)?, [7; WORDS]);
        Ok(())
    })
}

pub fn registration(devices: &[DeviceHandle]) -> Outcome {
    #[repr(align(4096))]
    struct Page([u32; 1024]);
    if !has(devices[0], DeviceInfo::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP)? {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (context, start) =
        (*bench.context, Box::leak(Box::new(Page([0; _]))).0.as_mut_ptr().cast());
    ur!(urUSMHostAllocRegisterExp(context, start, size_of::<Page>(), null()))?;
    let _registered = Undo(|| bench.finish().and(ur!(urUSMHostAllocUnregisterExp(context, start))));
    ur!(urEnqueueUSMFill(bench.queue(), start, 4, host([7; WORDS]), BYTES, 0, null(), null_mut()))?;
    assert_eq!(bench.read(start)?, [7; WORDS]);
    Ok(())
}
