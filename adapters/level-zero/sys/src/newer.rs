//! An extension that is newer than the header from which the rest is generated.

#![allow(missing_docs, nonstandard_style, reason = "the names are Level Zero's")]

use core::ffi::c_void;

use crate::ze_structure_type_t;

pub const ZE_EXTERNAL_MEMORY_MAPPING_EXT_NAME: &[u8] = b"ZE_extension_external_memmap_sysmem\0";

pub const ZE_STRUCTURE_TYPE_EXTERNAL_MEMMAP_SYSMEM_EXT_DESC: ze_structure_type_t = 0x0002_0037;

#[repr(C)]
pub struct ze_external_memmap_sysmem_ext_desc_t {
    pub stype: ze_structure_type_t,
    pub pNext: *const c_void,
    pub pSystemMemory: *mut c_void,
    pub size: u64,
}
