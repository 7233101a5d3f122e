//! Written by ../../regenerate. Do not edit.

// Each table that the loader asks for, with the places of the functions that it has here.
tables! {
    zeGetRTASBuilderExpProcAddrTable {}
    zeGetRTASParallelOperationExpProcAddrTable {}
    zeGetGlobalProcAddrTable {
        0 old fn zeInit(flags: ze_init_flags_t);
        1 new fn zeInitDrivers(pCount: *mut u32, phDrivers: *mut usize, desc: *mut ze_init_driver_type_desc_t);
    }
    zeGetDriverProcAddrTable {
        0 old fn zeDriverGet(pCount: *mut u32, phDrivers: *mut usize);
        1 old fn zeDriverGetApiVersion(hDriver: usize, version: *mut ze_api_version_t);
        2 old fn zeDriverGetProperties(hDriver: usize, pDriverProperties: *mut ze_driver_properties_t);
        3 old fn zeDriverGetIpcProperties(hDriver: usize, pIpcProperties: *mut ze_driver_ipc_properties_t);
        4 old fn zeDriverGetExtensionProperties(hDriver: usize, pCount: *mut u32, pExtensionProperties: *mut ze_driver_extension_properties_t);
        5 old fn zeDriverGetExtensionFunctionAddress(hDriver: usize, name: *const c_char, ppFunctionAddress: *mut *mut c_void);
        6 new fn zeDriverGetLastErrorDescription(hDriver: usize, ppString: *mut *const c_char);
    }
    zeGetDriverExpProcAddrTable {}
    zeGetDeviceProcAddrTable {
        0 old fn zeDeviceGet(hDriver: usize, pCount: *mut u32, phDevices: *mut usize);
        1 old fn zeDeviceGetSubDevices(hDevice: usize, pCount: *mut u32, phSubdevices: *mut usize);
        2 old fn zeDeviceGetProperties(hDevice: usize, pDeviceProperties: *mut ze_device_properties_t);
        3 old fn zeDeviceGetComputeProperties(hDevice: usize, pComputeProperties: *mut ze_device_compute_properties_t);
        4 old fn zeDeviceGetModuleProperties(hDevice: usize, pModuleProperties: *mut ze_device_module_properties_t);
        5 old fn zeDeviceGetCommandQueueGroupProperties(hDevice: usize, pCount: *mut u32, pCommandQueueGroupProperties: *mut ze_command_queue_group_properties_t);
        6 old fn zeDeviceGetMemoryProperties(hDevice: usize, pCount: *mut u32, pMemProperties: *mut ze_device_memory_properties_t);
        7 old fn zeDeviceGetMemoryAccessProperties(hDevice: usize, pMemAccessProperties: *mut ze_device_memory_access_properties_t);
        8 old fn zeDeviceGetCacheProperties(hDevice: usize, pCount: *mut u32, pCacheProperties: *mut ze_device_cache_properties_t);
        9 old fn zeDeviceGetImageProperties(hDevice: usize, pImageProperties: *mut ze_device_image_properties_t);
        11 old fn zeDeviceGetP2PProperties(hDevice: usize, hPeerDevice: usize, pP2PProperties: *mut ze_device_p2p_properties_t);
        12 old fn zeDeviceCanAccessPeer(hDevice: usize, hPeerDevice: usize, value: *mut ze_bool_t);
        13 old fn zeDeviceGetStatus(hDevice: usize);
        14 old fn zeDeviceGetGlobalTimestamps(hDevice: usize, hostTimestamp: *mut u64, deviceTimestamp: *mut u64);
        17 new fn zeDevicePciGetPropertiesExt(hDevice: usize, pPciProperties: *mut ze_pci_ext_properties_t);
        18 new fn zeDeviceGetRootDevice(hDevice: usize, phRootDevice: *mut usize);
    }
    zeGetDeviceExpProcAddrTable {}
    zeGetContextProcAddrTable {
        0 old fn zeContextCreate(hDriver: usize, desc: *const ze_context_desc_t, phContext: *mut usize);
        1 old fn zeContextDestroy(hContext: usize);
        2 old fn zeContextGetStatus(hContext: usize);
        4 old fn zeContextMakeMemoryResident(hContext: usize, hDevice: usize, ptr: *mut c_void, size: usize);
        5 old fn zeContextEvictMemory(hContext: usize, hDevice: usize, ptr: *mut c_void, size: usize);
        8 old fn zeContextCreateEx(hDriver: usize, desc: *const ze_context_desc_t, numDevices: u32, phDevices: *mut usize, phContext: *mut usize);
    }
    zeGetCommandQueueProcAddrTable {
        0 old fn zeCommandQueueCreate(hContext: usize, hDevice: usize, desc: *const ze_command_queue_desc_t, phCommandQueue: *mut usize);
        1 old fn zeCommandQueueDestroy(hCommandQueue: usize);
        2 old fn zeCommandQueueExecuteCommandLists(hCommandQueue: usize, numCommandLists: u32, phCommandLists: *mut usize, hFence: usize);
        3 old fn zeCommandQueueSynchronize(hCommandQueue: usize, timeout: u64);
        4 new fn zeCommandQueueGetOrdinal(hCommandQueue: usize, pOrdinal: *mut u32);
    }
    zeGetCommandListProcAddrTable {
        0 old fn zeCommandListCreate(hContext: usize, hDevice: usize, desc: *const ze_command_list_desc_t, phCommandList: *mut usize);
        1 old fn zeCommandListCreateImmediate(hContext: usize, hDevice: usize, altdesc: *const ze_command_queue_desc_t, phCommandList: *mut usize);
        2 old fn zeCommandListDestroy(hCommandList: usize);
        3 old fn zeCommandListClose(hCommandList: usize);
        4 old fn zeCommandListReset(hCommandList: usize);
        5 old fn zeCommandListAppendWriteGlobalTimestamp(hCommandList: usize, dstptr: *mut u64, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        6 old fn zeCommandListAppendBarrier(hCommandList: usize, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        8 old fn zeCommandListAppendMemoryCopy(hCommandList: usize, dstptr: *mut c_void, srcptr: *const c_void, size: usize, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        9 old fn zeCommandListAppendMemoryFill(hCommandList: usize, ptr: *mut c_void, pattern: *const c_void, pattern_size: usize, size: usize, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        10 old fn zeCommandListAppendMemoryCopyRegion(hCommandList: usize, dstptr: *mut c_void, dstRegion: *const ze_copy_region_t, dstPitch: u32, dstSlicePitch: u32, srcptr: *const c_void, srcRegion: *const ze_copy_region_t, srcPitch: u32, srcSlicePitch: u32, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        13 old fn zeCommandListAppendImageCopyRegion(hCommandList: usize, hDstImage: usize, hSrcImage: usize, pDstRegion: *const ze_image_region_t, pSrcRegion: *const ze_image_region_t, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        14 old fn zeCommandListAppendImageCopyToMemory(hCommandList: usize, dstptr: *mut c_void, hSrcImage: usize, pSrcRegion: *const ze_image_region_t, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        15 old fn zeCommandListAppendImageCopyFromMemory(hCommandList: usize, hDstImage: usize, srcptr: *const c_void, pDstRegion: *const ze_image_region_t, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        16 old fn zeCommandListAppendMemoryPrefetch(hCommandList: usize, ptr: *const c_void, size: usize);
        17 old fn zeCommandListAppendMemAdvise(hCommandList: usize, hDevice: usize, ptr: *const c_void, size: usize, advice: ze_memory_advice_t);
        18 old fn zeCommandListAppendSignalEvent(hCommandList: usize, hEvent: usize);
        19 old fn zeCommandListAppendWaitOnEvents(hCommandList: usize, numEvents: u32, phEvents: *mut usize);
        20 old fn zeCommandListAppendEventReset(hCommandList: usize, hEvent: usize);
        22 old fn zeCommandListAppendLaunchKernel(hCommandList: usize, hKernel: usize, pLaunchFuncArgs: *const ze_group_count_t, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        23 old fn zeCommandListAppendLaunchCooperativeKernel(hCommandList: usize, hKernel: usize, pLaunchFuncArgs: *const ze_group_count_t, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
        28 new fn zeCommandListHostSynchronize(hCommandList: usize, timeout: u64);
        29 new fn zeCommandListGetDeviceHandle(hCommandList: usize, phDevice: *mut usize);
        30 new fn zeCommandListGetContextHandle(hCommandList: usize, phContext: *mut usize);
        33 new fn zeCommandListIsImmediate(hCommandList: usize, pIsImmediate: *mut ze_bool_t);
    }
    zeGetCommandListExpProcAddrTable {
        1 new fn zeCommandListImmediateAppendCommandListsExp(hCommandListImmediate: usize, numCommandLists: u32, phCommandLists: *mut usize, hSignalEvent: usize, numWaitEvents: u32, phWaitEvents: *mut usize);
    }
    zeGetImageProcAddrTable {
        0 old fn zeImageGetProperties(hDevice: usize, desc: *const ze_image_desc_t, pImageProperties: *mut ze_image_properties_t);
        1 old fn zeImageCreate(hContext: usize, hDevice: usize, desc: *const ze_image_desc_t, phImage: *mut usize);
        2 old fn zeImageDestroy(hImage: usize);
    }
    zeGetImageExpProcAddrTable {}
    zeGetMemProcAddrTable {
        0 old fn zeMemAllocShared(hContext: usize, device_desc: *const ze_device_mem_alloc_desc_t, host_desc: *const ze_host_mem_alloc_desc_t, size: usize, alignment: usize, hDevice: usize, pptr: *mut *mut c_void);
        1 old fn zeMemAllocDevice(hContext: usize, device_desc: *const ze_device_mem_alloc_desc_t, size: usize, alignment: usize, hDevice: usize, pptr: *mut *mut c_void);
        2 old fn zeMemAllocHost(hContext: usize, host_desc: *const ze_host_mem_alloc_desc_t, size: usize, alignment: usize, pptr: *mut *mut c_void);
        3 old fn zeMemFree(hContext: usize, ptr: *mut c_void);
        4 old fn zeMemGetAllocProperties(hContext: usize, ptr: *const c_void, pMemAllocProperties: *mut ze_memory_allocation_properties_t, phDevice: *mut usize);
        5 old fn zeMemGetAddressRange(hContext: usize, ptr: *const c_void, pBase: *mut *mut c_void, pSize: *mut usize);
        6 old fn zeMemGetIpcHandle(hContext: usize, ptr: *const c_void, pIpcHandle: *mut ze_ipc_mem_handle_t);
        7 old fn zeMemOpenIpcHandle(hContext: usize, hDevice: usize, handle: ze_ipc_mem_handle_t, flags: ze_ipc_memory_flags_t, pptr: *mut *mut c_void);
        8 old fn zeMemCloseIpcHandle(hContext: usize, ptr: *const c_void);
        9 new fn zeMemFreeExt(hContext: usize, pMemFreeDesc: *const ze_memory_free_ext_desc_t, ptr: *mut c_void);
    }
    zeGetMemExpProcAddrTable {}
    zeGetFenceProcAddrTable {
        0 old fn zeFenceCreate(hCommandQueue: usize, desc: *const ze_fence_desc_t, phFence: *mut usize);
        1 old fn zeFenceDestroy(hFence: usize);
        2 old fn zeFenceHostSynchronize(hFence: usize, timeout: u64);
        3 old fn zeFenceQueryStatus(hFence: usize);
        4 old fn zeFenceReset(hFence: usize);
    }
    zeGetEventPoolProcAddrTable {
        0 old fn zeEventPoolCreate(hContext: usize, desc: *const ze_event_pool_desc_t, numDevices: u32, phDevices: *mut usize, phEventPool: *mut usize);
        1 old fn zeEventPoolDestroy(hEventPool: usize);
    }
    zeGetEventProcAddrTable {
        0 old fn zeEventCreate(hEventPool: usize, desc: *const ze_event_desc_t, phEvent: *mut usize);
        1 old fn zeEventDestroy(hEvent: usize);
        2 old fn zeEventHostSignal(hEvent: usize);
        3 old fn zeEventHostSynchronize(hEvent: usize, timeout: u64);
        4 old fn zeEventQueryStatus(hEvent: usize);
        5 old fn zeEventHostReset(hEvent: usize);
        6 old fn zeEventQueryKernelTimestamp(hEvent: usize, dstptr: *mut ze_kernel_timestamp_result_t);
    }
    zeGetEventExpProcAddrTable {}
    zeGetModuleProcAddrTable {
        0 old fn zeModuleCreate(hContext: usize, hDevice: usize, desc: *const ze_module_desc_t, phModule: *mut usize, phBuildLog: *mut usize);
        1 old fn zeModuleDestroy(hModule: usize);
        2 old fn zeModuleDynamicLink(numModules: u32, phModules: *mut usize, phLinkLog: *mut usize);
        3 old fn zeModuleGetNativeBinary(hModule: usize, pSize: *mut usize, pModuleNativeBinary: *mut u8);
        4 old fn zeModuleGetGlobalPointer(hModule: usize, pGlobalName: *const c_char, pSize: *mut usize, pptr: *mut *mut c_void);
        5 old fn zeModuleGetKernelNames(hModule: usize, pCount: *mut u32, pNames: *mut *const c_char);
        6 old fn zeModuleGetProperties(hModule: usize, pModuleProperties: *mut ze_module_properties_t);
        7 old fn zeModuleGetFunctionPointer(hModule: usize, pFunctionName: *const c_char, pfnFunction: *mut *mut c_void);
    }
    zeGetModuleBuildLogProcAddrTable {
        0 old fn zeModuleBuildLogDestroy(hModuleBuildLog: usize);
        1 old fn zeModuleBuildLogGetString(hModuleBuildLog: usize, pSize: *mut usize, pBuildLog: *mut c_char);
    }
    zeGetKernelProcAddrTable {
        0 old fn zeKernelCreate(hModule: usize, desc: *const ze_kernel_desc_t, phKernel: *mut usize);
        1 old fn zeKernelDestroy(hKernel: usize);
        3 old fn zeKernelSetGroupSize(hKernel: usize, groupSizeX: u32, groupSizeY: u32, groupSizeZ: u32);
        4 old fn zeKernelSuggestGroupSize(hKernel: usize, globalSizeX: u32, globalSizeY: u32, globalSizeZ: u32, groupSizeX: *mut u32, groupSizeY: *mut u32, groupSizeZ: *mut u32);
        5 old fn zeKernelSuggestMaxCooperativeGroupCount(hKernel: usize, totalGroupCount: *mut u32);
        6 old fn zeKernelSetArgumentValue(hKernel: usize, argIndex: u32, argSize: usize, pArgValue: *const c_void);
        7 old fn zeKernelSetIndirectAccess(hKernel: usize, flags: ze_kernel_indirect_access_flags_t);
        8 old fn zeKernelGetIndirectAccess(hKernel: usize, pFlags: *mut ze_kernel_indirect_access_flags_t);
        9 old fn zeKernelGetSourceAttributes(hKernel: usize, pSize: *mut u32, pString: *mut *mut c_char);
        10 old fn zeKernelGetProperties(hKernel: usize, pKernelProperties: *mut ze_kernel_properties_t);
        11 old fn zeKernelGetName(hKernel: usize, pSize: *mut usize, pName: *mut c_char);
    }
    zeGetKernelExpProcAddrTable {
        0 new fn zeKernelSetGlobalOffsetExp(hKernel: usize, offsetX: u32, offsetY: u32, offsetZ: u32);
    }
    zeGetSamplerProcAddrTable {
        0 old fn zeSamplerCreate(hContext: usize, hDevice: usize, desc: *const ze_sampler_desc_t, phSampler: *mut usize);
        1 old fn zeSamplerDestroy(hSampler: usize);
    }
    zeGetPhysicalMemProcAddrTable {
        0 old fn zePhysicalMemCreate(hContext: usize, hDevice: usize, desc: *mut ze_physical_mem_desc_t, phPhysicalMemory: *mut usize);
        1 old fn zePhysicalMemDestroy(hContext: usize, hPhysicalMemory: usize);
    }
    zeGetVirtualMemProcAddrTable {
        0 old fn zeVirtualMemReserve(hContext: usize, pStart: *const c_void, size: usize, pptr: *mut *mut c_void);
        1 old fn zeVirtualMemFree(hContext: usize, ptr: *const c_void, size: usize);
        2 old fn zeVirtualMemQueryPageSize(hContext: usize, hDevice: usize, size: usize, pagesize: *mut usize);
        3 old fn zeVirtualMemMap(hContext: usize, ptr: *const c_void, size: usize, hPhysicalMemory: usize, offset: usize, access: ze_memory_access_attribute_t);
        4 old fn zeVirtualMemUnmap(hContext: usize, ptr: *const c_void, size: usize);
        5 old fn zeVirtualMemSetAccessAttribute(hContext: usize, ptr: *const c_void, size: usize, access: ze_memory_access_attribute_t);
        6 old fn zeVirtualMemGetAccessAttribute(hContext: usize, ptr: *const c_void, size: usize, access: *mut ze_memory_access_attribute_t, outSize: *mut usize);
    }
    zeGetFabricVertexExpProcAddrTable {}
    zeGetFabricEdgeExpProcAddrTable {}
    zetGetMetricProgrammableExpProcAddrTable {}
    zetGetMetricTracerExpProcAddrTable {}
    zetGetMetricDecoderExpProcAddrTable {}
    zetGetDeviceProcAddrTable {}
    zetGetDeviceExpProcAddrTable {}
    zetGetContextProcAddrTable {}
    zetGetCommandListProcAddrTable {}
    zetGetModuleProcAddrTable {}
    zetGetKernelProcAddrTable {}
    zetGetMetricProcAddrTable {}
    zetGetMetricExpProcAddrTable {}
    zetGetMetricGroupProcAddrTable {}
    zetGetMetricGroupExpProcAddrTable {}
    zetGetMetricStreamerProcAddrTable {}
    zetGetMetricQueryPoolProcAddrTable {}
    zetGetMetricQueryProcAddrTable {}
    zetGetTracerExpProcAddrTable {}
    zetGetDebugProcAddrTable {}
    zesGetGlobalProcAddrTable {
        0 new fn zesInit(flags: zes_init_flags_t);
    }
    zesGetDeviceProcAddrTable {
        12 new fn zesDeviceEnumFans(hDevice: usize, pCount: *mut u32, phFan: *mut usize);
        14 new fn zesDeviceEnumFrequencyDomains(hDevice: usize, pCount: *mut u32, phFrequency: *mut usize);
        16 new fn zesDeviceEnumMemoryModules(hDevice: usize, pCount: *mut u32, phMemory: *mut usize);
        19 new fn zesDeviceGetCardPowerDomain(hDevice: usize, phPower: *mut usize);
    }
    zesGetDeviceExpProcAddrTable {}
    zesGetDriverProcAddrTable {
        2 new fn zesDriverGet(pCount: *mut u32, phDrivers: *mut usize);
    }
    zesGetDriverExpProcAddrTable {
        0 new fn zesDriverGetDeviceByUuidExp(hDriver: usize, uuid: zes_uuid_t, phDevice: *mut usize, onSubdevice: *mut ze_bool_t, subdeviceId: *mut u32);
    }
    zesGetOverclockProcAddrTable {}
    zesGetSchedulerProcAddrTable {}
    zesGetPerformanceFactorProcAddrTable {}
    zesGetPowerProcAddrTable {
        0 new fn zesPowerGetProperties(hPower: usize, pProperties: *mut zes_power_properties_t);
    }
    zesGetFrequencyProcAddrTable {
        0 new fn zesFrequencyGetProperties(hFrequency: usize, pProperties: *mut zes_freq_properties_t);
        4 new fn zesFrequencyGetState(hFrequency: usize, pState: *mut zes_freq_state_t);
    }
    zesGetEngineProcAddrTable {}
    zesGetStandbyProcAddrTable {}
    zesGetFirmwareProcAddrTable {}
    zesGetFirmwareExpProcAddrTable {}
    zesGetMemoryProcAddrTable {
        0 new fn zesMemoryGetProperties(hMemory: usize, pProperties: *mut zes_mem_properties_t);
        1 new fn zesMemoryGetState(hMemory: usize, pState: *mut zes_mem_state_t);
    }
    zesGetFabricPortProcAddrTable {}
    zesGetTemperatureProcAddrTable {}
    zesGetPsuProcAddrTable {}
    zesGetFanProcAddrTable {
        5 new fn zesFanGetState(hFan: usize, units: zes_fan_speed_units_t, pSpeed: *mut i32);
    }
    zesGetLedProcAddrTable {}
    zesGetRasProcAddrTable {}
    zesGetRasExpProcAddrTable {}
    zesGetDiagnosticsProcAddrTable {}
    zesGetVFManagementExpProcAddrTable {}
}
