//! How CUDA spells the calls for virtual memory, sharing and pinning.

use std::ffi::c_int;

use unirt_cuda_sys::*;
use unirt_runtime::{Result, driver::Protection};
use unirt_stream::*;

use crate::library::Library;

const DESCRIPTOR: CUmemAllocationHandleType = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

fn location(id: Ordinal) -> CUmemLocation {
    CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id }
}

fn memory_of(device: Ordinal, shareable: bool) -> CUmemAllocationProp {
    CUmemAllocationProp {
        type_: CU_MEM_ALLOCATION_TYPE_PINNED,
        requestedHandleTypes: if shareable { DESCRIPTOR } else { CU_MEM_HANDLE_TYPE_NONE },
        location: location(device),
        ..Default::default()
    }
}

/// An address, or the handle of physical memory.
fn word(number: u64) -> usize {
    number as usize
}

impl Addresses for Library {
    fn granularity(&self, device: Ordinal, least: bool) -> Result<usize> {
        let which = match least {
            true => CU_MEM_ALLOC_GRANULARITY_MINIMUM,
            false => CU_MEM_ALLOC_GRANULARITY_RECOMMENDED,
        };
        call!(self.cuMemGetAllocationGranularity(_, &memory_of(device, false), which))
    }
    fn reserve(&self, hint: usize, size: usize, align: usize) -> Result<usize> {
        call!(self.cuMemAddressReserve(_, size, align, hint as _, 0)).map(word)
    }
    unsafe fn unreserve(&self, start: usize, size: usize) -> Result {
        call!(self.cuMemAddressFree(start as _, size))
    }
    fn create_physical(&self, device: Ordinal, size: usize, shareable: bool) -> Result<Handle> {
        call!(self.cuMemCreate(_, size, &memory_of(device, shareable), 0)).map(word)
    }
    unsafe fn release_physical(&self, physical: Handle) -> Result {
        call!(self.cuMemRelease(physical as _))
    }
    unsafe fn map(&self, start: usize, size: usize, physical: Handle) -> Result {
        call!(self.cuMemMap(start as _, size, 0, physical as _, 0))
    }
    unsafe fn unmap(&self, start: usize, size: usize) -> Result {
        call!(self.cuMemUnmap(start as _, size))
    }
    unsafe fn protect(&self, start: usize, size: usize, device: Ordinal, to: Protection) -> Result {
        let flags = match to {
            Protection::None => CU_MEM_ACCESS_FLAGS_PROT_NONE,
            Protection::Read => CU_MEM_ACCESS_FLAGS_PROT_READ,
            Protection::ReadWrite => CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
        };
        let access = CUmemAccessDesc { location: location(device), flags };
        call!(self.cuMemSetAccess(start as _, size, &access, 1))
    }
    unsafe fn export_physical(&self, physical: Handle) -> Result<c_int> {
        let mut descriptor = -1;
        let place = (&raw mut descriptor).cast();
        call!(self.cuMemExportToShareableHandle(place, physical as _, DESCRIPTOR, 0))?;
        Ok(descriptor)
    }
    unsafe fn import_physical(&self, descriptor: c_int) -> Result<Handle> {
        call!(self.cuMemImportFromShareableHandle(_, descriptor as _, DESCRIPTOR)).map(word)
    }

    unsafe fn export_memory(&self, base: usize) -> Result<Passport> {
        call!(self.cuIpcGetMemHandle(_, base as _)).map(|it: CUipcMemHandle| it.reserved)
    }
    fn open_memory(&self, passport: Passport) -> Result<usize> {
        let (name, flags) =
            (CUipcMemHandle { reserved: passport }, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        call!(self.cuIpcOpenMemHandle_v2(_, name, flags)).map(word)
    }
    unsafe fn close_memory(&self, base: usize) -> Result {
        call!(self.cuIpcCloseMemHandle(base as _))
    }

    unsafe fn register(&self, start: usize, size: usize, read_only: bool) -> Result {
        let everywhere = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
        let access = if read_only { CU_MEMHOSTREGISTER_READ_ONLY } else { 0 };
        call!(self.cuMemHostRegister_v2(start as _, size, everywhere | access))
    }
    unsafe fn unregister(&self, start: usize) -> Result {
        call!(self.cuMemHostUnregister(start as _))
    }
}
