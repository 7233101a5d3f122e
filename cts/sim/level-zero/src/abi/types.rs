//! Written by ../../regenerate. Do not edit.

use core::ffi::*;

pub const ZE_MODULE_PROGRAM_EXP_NAME: &CStr = c"ZE_experimental_module_program";
pub const ZE_FLOAT_ATOMICS_EXT_NAME: &CStr = c"ZE_extension_float_atomics";
pub const ZE_GLOBAL_OFFSET_EXP_NAME: &CStr = c"ZE_experimental_global_offset";
pub const ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME: &CStr =
    c"ZE_experimental_relaxed_allocation_limits";
pub const ZE_PCI_PROPERTIES_EXT_NAME: &CStr = c"ZE_extension_pci_properties";
pub const ZE_MEMORY_FREE_POLICIES_EXT_NAME: &CStr = c"ZE_extension_memory_free_policies";
pub const ZE_DEVICE_IP_VERSION_EXT_NAME: &CStr = c"ZE_extension_device_ip_version";
pub const ZE_KERNEL_MAX_GROUP_SIZE_PROPERTIES_EXT_NAME: &CStr =
    c"ZE_extension_kernel_max_group_size_properties";
pub const ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME: &CStr = c"ZE_experimental_event_pool_counter_based";
pub const ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME: &CStr =
    c"ZE_experimental_immediate_command_list_append";
pub type ze_bool_t = u8;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_ipc_mem_handle_t {
    pub data: [c_char; 64usize],
}
pub const ZE_RESULT_SUCCESS: u32 = 0;
pub const ZE_RESULT_NOT_READY: u32 = 1;
pub const ZE_RESULT_ERROR_DEVICE_LOST: u32 = 1879048193;
pub const ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY: u32 = 1879048194;
pub const ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY: u32 = 1879048195;
pub const ZE_RESULT_ERROR_MODULE_BUILD_FAILURE: u32 = 1879048196;
pub const ZE_RESULT_ERROR_MODULE_LINK_FAILURE: u32 = 1879048197;
pub const ZE_RESULT_ERROR_UNINITIALIZED: u32 = 2013265921;
pub const ZE_RESULT_ERROR_UNSUPPORTED_VERSION: u32 = 2013265922;
pub const ZE_RESULT_ERROR_UNSUPPORTED_FEATURE: u32 = 2013265923;
pub const ZE_RESULT_ERROR_INVALID_ARGUMENT: u32 = 2013265924;
pub const ZE_RESULT_ERROR_INVALID_NULL_HANDLE: u32 = 2013265925;
pub const ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE: u32 = 2013265926;
pub const ZE_RESULT_ERROR_INVALID_NULL_POINTER: u32 = 2013265927;
pub const ZE_RESULT_ERROR_INVALID_SIZE: u32 = 2013265928;
pub const ZE_RESULT_ERROR_UNSUPPORTED_SIZE: u32 = 2013265929;
pub const ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT: u32 = 2013265930;
pub const ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT: u32 = 2013265931;
pub const ZE_RESULT_ERROR_INVALID_ENUMERATION: u32 = 2013265932;
pub const ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT: u32 = 2013265934;
pub const ZE_RESULT_ERROR_INVALID_NATIVE_BINARY: u32 = 2013265935;
pub const ZE_RESULT_ERROR_INVALID_GLOBAL_NAME: u32 = 2013265936;
pub const ZE_RESULT_ERROR_INVALID_KERNEL_NAME: u32 = 2013265937;
pub const ZE_RESULT_ERROR_INVALID_FUNCTION_NAME: u32 = 2013265938;
pub const ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION: u32 = 2013265939;
pub const ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION: u32 = 2013265940;
pub const ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX: u32 = 2013265941;
pub const ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE: u32 = 2013265942;
pub const ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED: u32 = 2013265944;
pub const ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE: u32 = 2013265945;
pub const ZE_RESULT_ERROR_OVERLAPPING_REGIONS: u32 = 2013265946;
pub const ZE_RESULT_ERROR_UNKNOWN: u32 = 2147483646;
pub type ze_result_t = c_uint;
pub const ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES: u32 = 33;
pub const ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES: u32 = 65539;
pub const ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES: u32 = 65545;
pub const ZE_STRUCTURE_TYPE_DEVICE_MEMORY_EXT_PROPERTIES: u32 = 65550;
pub const ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT: u32 = 65551;
pub const ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES: u32 = 65555;
pub const ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC: u32 = 131073;
pub const ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC: u32 = 131074;
pub const ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2: u32 = 131078;
pub const ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC: u32 = 131092;
pub type ze_structure_type_t = c_uint;
pub const ZE_BANDWIDTH_UNIT_BYTES_PER_NANOSEC: u32 = 1;
pub type ze_bandwidth_unit_t = c_uint;
pub type ze_init_flags_t = u32;
pub const ZE_INIT_FLAG_GPU_ONLY: u32 = 1;
pub type ze_init_driver_type_flags_t = u32;
pub const ZE_INIT_DRIVER_TYPE_FLAG_GPU: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_init_driver_type_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_init_driver_type_flags_t,
}
pub const ZE_API_VERSION_1_0: u32 = 65536;
pub const ZE_API_VERSION_1_1: u32 = 65537;
pub const ZE_API_VERSION_1_12: u32 = 65548;
pub type ze_api_version_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_driver_uuid_t {
    pub id: [u8; 16usize],
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_driver_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub uuid: ze_driver_uuid_t,
    pub driverVersion: u32,
}
pub type ze_ipc_property_flags_t = u32;
pub const ZE_IPC_PROPERTY_FLAG_MEMORY: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_driver_ipc_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ze_ipc_property_flags_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_driver_extension_properties_t {
    pub name: [c_char; 256usize],
    pub version: u32,
}
pub const ZE_DEVICE_TYPE_GPU: u32 = 1;
pub type ze_device_type_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_uuid_t {
    pub id: [u8; 16usize],
}
pub type ze_device_property_flags_t = u32;
pub const ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE: u32 = 2;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub type_: ze_device_type_t,
    pub vendorId: u32,
    pub deviceId: u32,
    pub flags: ze_device_property_flags_t,
    pub subdeviceId: u32,
    pub coreClockRate: u32,
    pub maxMemAllocSize: u64,
    pub maxHardwareContexts: u32,
    pub maxCommandQueuePriority: u32,
    pub numThreadsPerEU: u32,
    pub physicalEUSimdWidth: u32,
    pub numEUsPerSubslice: u32,
    pub numSubslicesPerSlice: u32,
    pub numSlices: u32,
    pub timerResolution: u64,
    pub timestampValidBits: u32,
    pub kernelTimestampValidBits: u32,
    pub uuid: ze_device_uuid_t,
    pub name: [c_char; 256usize],
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_compute_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub maxTotalGroupSize: u32,
    pub maxGroupSizeX: u32,
    pub maxGroupSizeY: u32,
    pub maxGroupSizeZ: u32,
    pub maxGroupCountX: u32,
    pub maxGroupCountY: u32,
    pub maxGroupCountZ: u32,
    pub maxSharedLocalMemory: u32,
    pub numSubGroupSizes: u32,
    pub subGroupSizes: [u32; 8usize],
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_native_kernel_uuid_t {
    pub id: [u8; 16usize],
}
pub type ze_device_module_flags_t = u32;
pub const ZE_DEVICE_MODULE_FLAG_FP16: u32 = 1;
pub const ZE_DEVICE_MODULE_FLAG_FP64: u32 = 2;
pub const ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS: u32 = 4;
pub type ze_device_fp_flags_t = u32;
pub const ZE_DEVICE_FP_FLAG_DENORM: u32 = 1;
pub const ZE_DEVICE_FP_FLAG_INF_NAN: u32 = 2;
pub const ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST: u32 = 4;
pub const ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO: u32 = 8;
pub const ZE_DEVICE_FP_FLAG_ROUND_TO_INF: u32 = 16;
pub const ZE_DEVICE_FP_FLAG_FMA: u32 = 32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_module_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub spirvVersionSupported: u32,
    pub flags: ze_device_module_flags_t,
    pub fp16flags: ze_device_fp_flags_t,
    pub fp32flags: ze_device_fp_flags_t,
    pub fp64flags: ze_device_fp_flags_t,
    pub maxArgumentsSize: u32,
    pub printfBufferSize: u32,
    pub nativeKernelSupported: ze_native_kernel_uuid_t,
}
pub type ze_command_queue_group_property_flags_t = u32;
pub const ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE: u32 = 1;
pub const ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY: u32 = 2;
pub const ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS: u32 = 4;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_command_queue_group_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ze_command_queue_group_property_flags_t,
    pub maxMemoryFillPatternSize: usize,
    pub numQueues: u32,
}
pub type ze_device_memory_property_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_memory_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ze_device_memory_property_flags_t,
    pub maxClockRate: u32,
    pub maxBusWidth: u32,
    pub totalSize: u64,
    pub name: [c_char; 256usize],
}
pub type ze_memory_access_cap_flags_t = u32;
pub const ZE_MEMORY_ACCESS_CAP_FLAG_RW: u32 = 1;
pub const ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC: u32 = 2;
pub const ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT: u32 = 4;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_memory_access_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub hostAllocCapabilities: ze_memory_access_cap_flags_t,
    pub deviceAllocCapabilities: ze_memory_access_cap_flags_t,
    pub sharedSingleDeviceAllocCapabilities: ze_memory_access_cap_flags_t,
    pub sharedCrossDeviceAllocCapabilities: ze_memory_access_cap_flags_t,
    pub sharedSystemAllocCapabilities: ze_memory_access_cap_flags_t,
}
pub type ze_device_cache_property_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_cache_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ze_device_cache_property_flags_t,
    pub cacheSize: usize,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_image_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub maxImageDims1D: u32,
    pub maxImageDims2D: u32,
    pub maxImageDims3D: u32,
    pub maxImageBufferSize: u64,
    pub maxImageArraySlices: u32,
    pub maxSamplers: u32,
    pub maxReadImageArgs: u32,
    pub maxWriteImageArgs: u32,
}
pub type ze_device_p2p_property_flags_t = u32;
pub const ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS: u32 = 1;
pub const ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS: u32 = 2;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_p2p_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ze_device_p2p_property_flags_t,
}
pub type ze_context_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_context_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_context_flags_t,
}
pub type ze_command_queue_flags_t = u32;
pub const ZE_COMMAND_QUEUE_FLAG_IN_ORDER: u32 = 2;
pub const ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS: u32 = 1;
pub type ze_command_queue_mode_t = c_uint;
pub type ze_command_queue_priority_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_command_queue_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub ordinal: u32,
    pub index: u32,
    pub flags: ze_command_queue_flags_t,
    pub mode: ze_command_queue_mode_t,
    pub priority: ze_command_queue_priority_t,
}
pub type ze_command_list_flags_t = u32;
pub const ZE_COMMAND_LIST_FLAG_RELAXED_ORDERING: u32 = 1;
pub const ZE_COMMAND_LIST_FLAG_IN_ORDER: u32 = 8;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_command_list_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub commandQueueGroupOrdinal: u32,
    pub flags: ze_command_list_flags_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_copy_region_t {
    pub originX: u32,
    pub originY: u32,
    pub originZ: u32,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_image_region_t {
    pub originX: u32,
    pub originY: u32,
    pub originZ: u32,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
}
pub type ze_memory_advice_t = c_uint;
pub type ze_event_pool_flags_t = u32;
pub const ZE_EVENT_POOL_FLAG_HOST_VISIBLE: u32 = 1;
pub const ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP: u32 = 4;
pub const ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP: u32 = 8;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_event_pool_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_event_pool_flags_t,
    pub count: u32,
}
pub type ze_event_scope_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_event_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub index: u32,
    pub signal: ze_event_scope_flags_t,
    pub wait: ze_event_scope_flags_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_timestamp_data_t {
    pub kernelStart: u64,
    pub kernelEnd: u64,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_timestamp_result_t {
    pub global: ze_kernel_timestamp_data_t,
    pub context: ze_kernel_timestamp_data_t,
}
pub type ze_fence_flags_t = u32;
pub const ZE_FENCE_FLAG_SIGNALED: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_fence_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_fence_flags_t,
}
pub type ze_image_flags_t = u32;
pub const ZE_IMAGE_FLAG_KERNEL_WRITE: u32 = 1;
pub const ZE_IMAGE_FLAG_BIAS_UNCACHED: u32 = 2;
pub const ZE_IMAGE_TYPE_1D: u32 = 0;
pub const ZE_IMAGE_TYPE_1DARRAY: u32 = 1;
pub const ZE_IMAGE_TYPE_2D: u32 = 2;
pub const ZE_IMAGE_TYPE_2DARRAY: u32 = 3;
pub const ZE_IMAGE_TYPE_3D: u32 = 4;
pub type ze_image_type_t = c_uint;
pub const ZE_IMAGE_FORMAT_LAYOUT_8: u32 = 0;
pub const ZE_IMAGE_FORMAT_LAYOUT_16: u32 = 1;
pub const ZE_IMAGE_FORMAT_LAYOUT_32: u32 = 2;
pub const ZE_IMAGE_FORMAT_LAYOUT_8_8: u32 = 3;
pub const ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8: u32 = 4;
pub const ZE_IMAGE_FORMAT_LAYOUT_16_16: u32 = 5;
pub const ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16: u32 = 6;
pub const ZE_IMAGE_FORMAT_LAYOUT_32_32: u32 = 7;
pub const ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32: u32 = 8;
pub type ze_image_format_layout_t = c_uint;
pub const ZE_IMAGE_FORMAT_TYPE_UINT: u32 = 0;
pub const ZE_IMAGE_FORMAT_TYPE_SINT: u32 = 1;
pub const ZE_IMAGE_FORMAT_TYPE_UNORM: u32 = 2;
pub const ZE_IMAGE_FORMAT_TYPE_SNORM: u32 = 3;
pub const ZE_IMAGE_FORMAT_TYPE_FLOAT: u32 = 4;
pub type ze_image_format_type_t = c_uint;
pub const ZE_IMAGE_FORMAT_SWIZZLE_A: u32 = 3;
pub const ZE_IMAGE_FORMAT_SWIZZLE_1: u32 = 5;
pub const ZE_IMAGE_FORMAT_SWIZZLE_X: u32 = 6;
pub type ze_image_format_swizzle_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_image_format_t {
    pub layout: ze_image_format_layout_t,
    pub type_: ze_image_format_type_t,
    pub x: ze_image_format_swizzle_t,
    pub y: ze_image_format_swizzle_t,
    pub z: ze_image_format_swizzle_t,
    pub w: ze_image_format_swizzle_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_image_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_image_flags_t,
    pub type_: ze_image_type_t,
    pub format: ze_image_format_t,
    pub width: u64,
    pub height: u32,
    pub depth: u32,
    pub arraylevels: u32,
    pub miplevels: u32,
}
pub type ze_image_sampler_filter_flags_t = u32;
pub const ZE_IMAGE_SAMPLER_FILTER_FLAG_POINT: u32 = 1;
pub const ZE_IMAGE_SAMPLER_FILTER_FLAG_LINEAR: u32 = 2;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_image_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub samplerFilterFlags: ze_image_sampler_filter_flags_t,
}
pub type ze_device_mem_alloc_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_mem_alloc_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_device_mem_alloc_flags_t,
    pub ordinal: u32,
}
pub type ze_host_mem_alloc_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_host_mem_alloc_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_host_mem_alloc_flags_t,
}
pub const ZE_MEMORY_TYPE_UNKNOWN: u32 = 0;
pub const ZE_MEMORY_TYPE_HOST: u32 = 1;
pub const ZE_MEMORY_TYPE_DEVICE: u32 = 2;
pub const ZE_MEMORY_TYPE_SHARED: u32 = 3;
pub type ze_memory_type_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_memory_allocation_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub type_: ze_memory_type_t,
    pub id: u64,
    pub pageSize: u64,
}
pub type ze_ipc_memory_flags_t = u32;
pub const ZE_IPC_MEMORY_FLAG_BIAS_CACHED: u32 = 1;
pub const ZE_IPC_MEMORY_FLAG_BIAS_UNCACHED: u32 = 2;
pub const ZE_MODULE_FORMAT_NATIVE: u32 = 1;
pub type ze_module_format_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_module_constants_t {
    pub numConstants: u32,
    pub pConstantIds: *const u32,
    pub pConstantValues: *mut *const c_void,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_module_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub format: ze_module_format_t,
    pub inputSize: usize,
    pub pInputModule: *const u8,
    pub pBuildFlags: *const c_char,
    pub pConstants: *const ze_module_constants_t,
}
pub type ze_module_property_flags_t = u32;
pub const ZE_MODULE_PROPERTY_FLAG_IMPORTS: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_module_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ze_module_property_flags_t,
}
pub type ze_kernel_flags_t = u32;
pub const ZE_KERNEL_FLAG_FORCE_RESIDENCY: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_kernel_flags_t,
    pub pKernelName: *const c_char,
}
pub type ze_kernel_indirect_access_flags_t = u32;
pub const ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST: u32 = 1;
pub const ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE: u32 = 2;
pub const ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED: u32 = 4;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_uuid_t {
    pub kid: [u8; 16usize],
    pub mid: [u8; 16usize],
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub numKernelArgs: u32,
    pub requiredGroupSizeX: u32,
    pub requiredGroupSizeY: u32,
    pub requiredGroupSizeZ: u32,
    pub requiredNumSubGroups: u32,
    pub requiredSubgroupSize: u32,
    pub maxSubgroupSize: u32,
    pub maxNumSubgroups: u32,
    pub localMemSize: u32,
    pub privateMemSize: u32,
    pub spillMemSize: u32,
    pub uuid: ze_kernel_uuid_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_preferred_group_size_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub preferredMultiple: u32,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_group_count_t {
    pub groupCountX: u32,
    pub groupCountY: u32,
    pub groupCountZ: u32,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_module_program_exp_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub count: u32,
    pub inputSizes: *const usize,
    pub pInputModules: *mut *const u8,
    pub pBuildFlags: *mut *const c_char,
    pub pConstants: *mut *const ze_module_constants_t,
}
pub const ZE_SAMPLER_ADDRESS_MODE_NONE: u32 = 0;
pub const ZE_SAMPLER_ADDRESS_MODE_REPEAT: u32 = 1;
pub const ZE_SAMPLER_ADDRESS_MODE_CLAMP: u32 = 2;
pub const ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER: u32 = 3;
pub const ZE_SAMPLER_ADDRESS_MODE_MIRROR: u32 = 4;
pub type ze_sampler_address_mode_t = c_uint;
pub const ZE_SAMPLER_FILTER_MODE_LINEAR: u32 = 1;
pub type ze_sampler_filter_mode_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_sampler_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub addressMode: ze_sampler_address_mode_t,
    pub filterMode: ze_sampler_filter_mode_t,
    pub isNormalized: ze_bool_t,
}
pub const ZE_MEMORY_ACCESS_ATTRIBUTE_NONE: u32 = 0;
pub const ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE: u32 = 1;
pub const ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY: u32 = 2;
pub type ze_memory_access_attribute_t = c_uint;
pub type ze_physical_mem_flags_t = u32;
pub const ZE_PHYSICAL_MEM_FLAG_ALLOCATE_ON_DEVICE: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_physical_mem_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_physical_mem_flags_t,
    pub size: usize,
}
pub type ze_device_fp_atomic_ext_flags_t = u32;
pub const ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_LOAD_STORE: u32 = 1;
pub const ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD: u32 = 2;
pub const ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_MIN_MAX: u32 = 4;
pub const ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_LOAD_STORE: u32 = 65536;
pub const ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD: u32 = 131072;
pub const ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX: u32 = 262144;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_float_atomic_ext_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub fp16Flags: ze_device_fp_atomic_ext_flags_t,
    pub fp32Flags: ze_device_fp_atomic_ext_flags_t,
    pub fp64Flags: ze_device_fp_atomic_ext_flags_t,
}
pub type ze_relaxed_allocation_limits_exp_flags_t = u32;
pub const ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_relaxed_allocation_limits_exp_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_relaxed_allocation_limits_exp_flags_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_pci_address_ext_t {
    pub domain: u32,
    pub bus: u32,
    pub device: u32,
    pub function: u32,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_pci_speed_ext_t {
    pub genVersion: i32,
    pub width: i32,
    pub maxBandwidth: i64,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_pci_ext_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub address: ze_pci_address_ext_t,
    pub maxSpeed: ze_pci_speed_ext_t,
}
pub type ze_driver_memory_free_policy_ext_flags_t = u32;
pub const ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE: u32 = 1;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_driver_memory_free_ext_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub freePolicies: ze_driver_memory_free_policy_ext_flags_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_memory_free_ext_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub freePolicy: ze_driver_memory_free_policy_ext_flags_t,
}
pub type ze_device_memory_ext_type_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_memory_ext_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub type_: ze_device_memory_ext_type_t,
    pub physicalSize: u64,
    pub readBandwidth: u32,
    pub writeBandwidth: u32,
    pub bandwidthUnit: ze_bandwidth_unit_t,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_device_ip_version_ext_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub ipVersion: u32,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_kernel_max_group_size_properties_ext_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub maxGroupSize: u32,
}
pub type ze_event_pool_counter_based_exp_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ze_event_pool_counter_based_exp_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ze_event_pool_counter_based_exp_flags_t,
}
pub type zes_structure_type_t = c_uint;
pub type zes_init_flags_t = u32;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct zes_uuid_t {
    pub id: [u8; 16usize],
}
pub const ZES_FAN_SPEED_UNITS_PERCENT: u32 = 1;
pub type zes_fan_speed_units_t = c_uint;
pub const ZES_FREQ_DOMAIN_GPU: u32 = 0;
pub type zes_freq_domain_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct zes_freq_properties_t {
    pub stype: zes_structure_type_t,
    pub pNext: *mut c_void,
    pub type_: zes_freq_domain_t,
    pub onSubdevice: ze_bool_t,
    pub subdeviceId: u32,
    pub canControl: ze_bool_t,
    pub isThrottleEventSupported: ze_bool_t,
    pub min: f64,
    pub max: f64,
}
pub type zes_freq_throttle_reason_flags_t = u32;
pub const ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP: u32 = 2;
pub const ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT: u32 = 8;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct zes_freq_state_t {
    pub stype: zes_structure_type_t,
    pub pNext: *const c_void,
    pub currentVoltage: f64,
    pub request: f64,
    pub tdp: f64,
    pub efficient: f64,
    pub actual: f64,
    pub throttleReasons: zes_freq_throttle_reason_flags_t,
}
pub type zes_mem_type_t = c_uint;
pub type zes_mem_loc_t = c_uint;
pub type zes_mem_health_t = c_uint;
#[repr(C)]
#[derive(Clone, Copy)]
pub struct zes_mem_properties_t {
    pub stype: zes_structure_type_t,
    pub pNext: *mut c_void,
    pub type_: zes_mem_type_t,
    pub onSubdevice: ze_bool_t,
    pub subdeviceId: u32,
    pub location: zes_mem_loc_t,
    pub physicalSize: u64,
    pub busWidth: i32,
    pub numChannels: i32,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct zes_mem_state_t {
    pub stype: zes_structure_type_t,
    pub pNext: *const c_void,
    pub health: zes_mem_health_t,
    pub free: u64,
    pub size: u64,
}
#[repr(C)]
#[derive(Clone, Copy)]
pub struct zes_power_properties_t {
    pub stype: zes_structure_type_t,
    pub pNext: *mut c_void,
    pub onSubdevice: ze_bool_t,
    pub subdeviceId: u32,
    pub canControl: ze_bool_t,
    pub isEnergyThresholdSupported: ze_bool_t,
    pub defaultLimit: i32,
    pub minLimit: i32,
    pub maxLimit: i32,
}
