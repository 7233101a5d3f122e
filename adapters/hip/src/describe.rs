//! What a device says of itself.

use std::ffi::c_int;

use unirt_hip_sys::*;
use unirt_runtime::{Result, support::ending::twice};
use unirt_stream::{Addresses, Description, Features, has, text, truth};

use crate::library::{Library, call};

#[rustfmt::skip]
pub fn describe(hip: &Library, device: c_int) -> Result<Description> {
    let it: hipDeviceProp_tR0600 = call!(hip.hipGetDevicePropertiesR0600(_, device))?;
    let mut pci_address = [0; 32];
    call!(hip.hipDeviceGetPCIBusId(pci_address.as_mut_ptr(), pci_address.len() as _, device))?;
    // An `int` is too small for some limits, which then look negative.
    let sizes = |sides: [c_int; 3]| sides.map(|side| side as u32 as usize);
    Ok(Description {
        ordinal:              device,
        name:                 text(&it.name),
        arch:                 text(&it.gcnArchName),
        version:              text(&it.gcnArchName),
        uuid:                 it.uuid.bytes.map(|byte| byte as u8),
        pci_address:          text(&pci_address),
        width:                it.warpSize as u32,
        compute_units:        it.multiProcessorCount as u32,
        kilohertz:            it.clockRate as u32,
        memory:               it.totalGlobalMem,
        memory_kilohertz:     it.memoryClockRate as u32,
        memory_bus_bits:      it.memoryBusWidth as u32,
        cache:                it.l2CacheSize as usize,
        constant_memory:      it.totalConstMem,
        default_local_memory: it.sharedMemPerBlock,
        local_memory:         it.sharedMemPerBlock,
        group_registers:      it.regsPerBlock as u32,
        max_group:            it.maxThreadsPerBlock as usize,
        max_group_sides:      sizes(it.maxThreadsDim),
        max_grid:             sizes(it.maxGridSize),
        // The hardware is given a grid in work-items, as 32 bits.
        max_grid_items:       u32::MAX as usize,
        max_pitch:            it.memPitch,
        corrects_errors:      it.ECCEnabled != 0,
        integrated:           it.integrated != 0,
        // Where pages cannot migrate, the runtime gives pinned memory in its place.
        has_managed_memory:   true,
        concurrent_managed:   it.concurrentManagedAccess != 0,
        reaches_pageable:     it.pageableMemoryAccess != 0,
        host_atomics:         it.hostNativeAtomicSupported != 0,
        features:             features(hip, device, &it),
    })
}

#[rustfmt::skip]
fn features(hip: &Library, device: c_int, it: &hipDeviceProp_tR0600) -> Features {
    let maps = hipDeviceAttributeVirtualMemoryManagementSupported;
    Features {
        graphs: has!(hip: hipGraphCreate hipGraphDestroy hipGraphAddKernelNode hipGraphAddEmptyNode
            hipGraphAddChildGraphNode hipGraphInstantiateWithFlags hipGraphExecDestroy hipGraphLaunch),
        virtual_memory: call!(hip.hipDeviceGetAttribute(_, maps, device)).is_ok_and(truth)
            && has!(hip: hipMemGetAllocationGranularity hipMemAddressReserve hipMemAddressFree
                hipMemCreate hipMemRelease hipMemMap hipMemUnmap hipMemSetAccess),
        shares_physical: has!(hip: hipMemExportToShareableHandle hipMemImportFromShareableHandle),
        shares_memory: has!(hip: hipIpcGetMemHandle hipIpcOpenMemHandle hipIpcCloseMemHandle),
        registers: truth(it.hostRegisterSupported)
            && (truth(it.canUseHostPointerForRegisteredMem)
                || registers_in_place(hip, device).unwrap_or(false)),
        registers_read_only: truth(it.hostRegisterReadOnlySupported),
        cooperative: truth(it.cooperativeLaunch) && has!(hip: hipModuleLaunchCooperativeKernel
            hipModuleOccupancyMaxActiveBlocksPerMultiprocessor),
        // HIP waits only for memory of a special kind.
        word_waits: false,
    }
}

/// Whether a device finds registered memory at the host's address. HIP says so only of APUs, but for
/// other GPUs it depends on the kernel's driver, so a page is tried.
fn registers_in_place(hip: &Library, device: c_int) -> Result<bool> {
    #[repr(align(4096))]
    struct Page(#[expect(dead_code, reason = "only its address counts")] u8);

    let page = Box::new(Page(0));
    let start = &raw const *page as usize;
    let before = call!(hip.hipGetDevice(_))?;
    call!(hip.hipSetDevice(device))?;
    // SAFETY: the page is ours, and stays until it has been unregistered.
    let found = unsafe {
        hip.register(start, size_of::<Page>(), false).and_then(|()| {
            let found = hip.device_address(start);
            hip.unregister(start).and(found)
        })
    };
    twice(|| call!(hip.hipSetDevice(before)))?;
    Ok(found? == start)
}
