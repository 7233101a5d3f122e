//! What a device says of itself.

use std::ffi::c_int;

use unirt_cuda_sys::*;
use unirt_runtime::Result;
use unirt_stream::{Description, Features, call, has, text, truth};

use crate::library::Library;

#[rustfmt::skip]
pub fn describe(cuda: &Library, index: c_int) -> Result<Description> {
    let device = call!(cuda.cuDeviceGet(_, index))?;
    let number = |name| call!(cuda.cuDeviceGetAttribute(_, name, device)).map(|it: c_int| it as u32);
    let size = |name| number(name).map(|it| it as usize);
    let has = |name| number(name).map(|it| it != 0);

    let (mut name, mut pci_address) = ([0; 256], [0; 32]);
    call!(cuda.cuDeviceGetName(name.as_mut_ptr(), name.len() as _, device))?;
    call!(cuda.cuDeviceGetPCIBusId(pci_address.as_mut_ptr(), pci_address.len() as _, device))?;
    let uuid: CUuuid = call!(cuda.cuDeviceGetUuid_v2(_, device))?;
    let major = number(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor = number(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    let default_local_memory = size(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?;
    Ok(Description {
        ordinal:            device,
        name:               text(&name),
        arch:               format!("sm_{major}{minor}"),
        version:            format!("{major}.{minor}"),
        uuid:               uuid.bytes.map(|byte| byte as u8),
        pci_address:        text(&pci_address),
        width:              number(CU_DEVICE_ATTRIBUTE_WARP_SIZE)?,
        compute_units:      number(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        kilohertz:          number(CU_DEVICE_ATTRIBUTE_CLOCK_RATE)?,
        memory:             call!(cuda.cuDeviceTotalMem_v2(_, device))?,
        memory_kilohertz:   number(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)?,
        memory_bus_bits:    number(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)?,
        cache:              size(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)?,
        constant_memory:    size(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)?,
        default_local_memory,
        local_memory:       size(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?.max(default_local_memory),
        group_registers:    number(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)?,
        max_group:          size(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        max_group_sides:   [size(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?,
                            size(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?,
                            size(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?],
        max_grid:          [size(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X)?,
                            size(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y)?,
                            size(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)?],
        max_grid_items:     usize::MAX,
        max_pitch:          size(CU_DEVICE_ATTRIBUTE_MAX_PITCH)?,
        corrects_errors:    has(CU_DEVICE_ATTRIBUTE_ECC_ENABLED)?,
        integrated:         has(CU_DEVICE_ATTRIBUTE_INTEGRATED)?,
        has_managed_memory: has(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY)?,
        concurrent_managed: has(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)?,
        reaches_pageable:   has(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)?,
        host_atomics:       has(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED)?,
        features:           features(cuda, device),
    })
}

#[rustfmt::skip]
fn features(cuda: &Library, device: CUdevice) -> Features {
    let can = |name| call!(cuda.cuDeviceGetAttribute(_, name, device)).is_ok_and(truth);
    Features {
        graphs: has!(cuda: cuGraphCreate cuGraphDestroy cuGraphAddKernelNode_v2 cuGraphAddEmptyNode
            cuGraphAddChildGraphNode cuGraphInstantiateWithFlags cuGraphExecDestroy cuGraphLaunch),
        virtual_memory: can(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)
            && has!(cuda: cuMemGetAllocationGranularity cuMemAddressReserve cuMemAddressFree
                cuMemCreate cuMemRelease cuMemMap cuMemUnmap cuMemSetAccess),
        shares_physical: can(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED)
            && has!(cuda: cuMemExportToShareableHandle cuMemImportFromShareableHandle),
        // The header names this attribute for memory too.
        shares_memory: can(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED)
            && has!(cuda: cuIpcGetMemHandle cuIpcOpenMemHandle_v2 cuIpcCloseMemHandle),
        registers: can(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED)
            && can(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)
            && has!(cuda: cuMemHostRegister_v2 cuMemHostUnregister),
        registers_read_only: can(CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED),
        cooperative: can(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH)
            && has!(cuda: cuLaunchCooperativeKernel cuOccupancyMaxActiveBlocksPerMultiprocessor),
        word_waits: has!(cuda: cuStreamWaitValue32_v2),
    }
}
