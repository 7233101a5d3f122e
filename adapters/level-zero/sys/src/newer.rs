//! Extensions that are newer than the header from which the rest is generated, or Intel's own.

#![allow(missing_docs, nonstandard_style, reason = "the names are Level Zero's")]

use core::ffi::{c_char, c_void};

use crate::{ze_driver_handle_t, ze_result_t, ze_structure_type_t};

pub const ZE_EXTERNAL_MEMORY_MAPPING_EXT_NAME: &[u8] = b"ZE_extension_external_memmap_sysmem\0";

pub const ZE_STRUCTURE_TYPE_EXTERNAL_MEMMAP_SYSMEM_EXT_DESC: ze_structure_type_t = 0x0002_0037;

#[repr(C)]
pub struct ze_external_memmap_sysmem_ext_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub pSystemMemory: *mut c_void,
    pub size: u64,
}

pub const ZE_STRUCTURE_TYPE_DEVICE_CACHELINE_SIZE_EXT: ze_structure_type_t = 0x0002_0028;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ze_device_cache_line_size_ext_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub cacheLineSize: usize,
}

pub const ZE_STRUCTURE_TYPE_DEVICE_USABLEMEM_SIZE_EXT_PROPERTIES: ze_structure_type_t = 0x0002_0041;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ze_device_usablemem_size_ext_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub currUsableMemSize: u64,
}

pub const ZE_INTEL_GET_DRIVER_VERSION_STRING_EXP_NAME: &[u8] =
    b"ZE_intel_get_driver_version_string\0";

pub type zeIntelGetDriverVersionString =
    unsafe extern "C" fn(ze_driver_handle_t, *mut c_char, *mut usize) -> ze_result_t;

pub const ZE_INTEL_DEVICE_BLOCK_ARRAY_EXP_PROPERTIES: ze_structure_type_t = 0x0003_0007;

pub const ZE_INTEL_DEVICE_EXP_FLAG_2D_BLOCK_STORE: u32 = 1 << 0;
pub const ZE_INTEL_DEVICE_EXP_FLAG_2D_BLOCK_LOAD: u32 = 1 << 1;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ze_intel_device_block_array_exp_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: u32,
}

pub const ZE_STRUCTURE_TYPE_INTEL_XE_DEVICE_EXP_PROPERTIES: ze_structure_type_t = 0x0003_0021;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ze_intel_xe_device_exp_properties_t {
    pub stype: ze_structure_type_t,
    pub pNext: *mut c_void,
    pub numXeStacks: u32,
    pub numXeRegionsPerStack: u32,
    pub numXeClustersPerRegion: u32,
    pub numXeCorePerCluster: u32,
    pub numExecutionEnginesPerXeCore: u32,
    pub maxNumHwThreadsPerExecutionEngine: u32,
    pub maxNumLanesPerHwThread: u32,
}
