//! How HIP spells the calls for virtual memory, sharing and pinning.

use std::ffi::c_int;

use unirt_hip_sys::*;
use unirt_runtime::{Result, driver::Protection};
use unirt_stream::*;

use crate::library::{Library, call};

const DESCRIPTOR: hipMemAllocationHandleType = hipMemHandleTypePosixFileDescriptor;

/// The first release that imports a descriptor as CUDA does. Earlier ones take its address.
const IMPORTS_BY_VALUE: [c_int; 2] = [7, 1];

fn location(id: Ordinal) -> hipMemLocation {
    hipMemLocation { type_: hipMemLocationTypeDevice, id }
}

fn memory_of(device: Ordinal, shareable: bool) -> hipMemAllocationProp {
    hipMemAllocationProp {
        type_: hipMemAllocationTypePinned,
        requestedHandleType: if shareable { DESCRIPTOR } else { hipMemHandleTypeNone },
        location: location(device),
        ..Default::default()
    }
}

impl Addresses for Library {
    fn granularity(&self, device: Ordinal, least: bool) -> Result<usize> {
        let which = match least {
            true => hipMemAllocationGranularityMinimum,
            false => hipMemAllocationGranularityRecommended,
        };
        call!(self.hipMemGetAllocationGranularity(_, &memory_of(device, false), which))
    }
    fn reserve(&self, hint: usize, size: usize, align: usize) -> Result<usize> {
        call!(self.hipMemAddressReserve(_, size, align, hint as _, 0)).map(handle)
    }
    unsafe fn unreserve(&self, start: usize, size: usize) -> Result {
        call!(self.hipMemAddressFree(start as _, size))
    }
    fn create_physical(&self, device: Ordinal, size: usize, shareable: bool) -> Result<Handle> {
        call!(self.hipMemCreate(_, size, &memory_of(device, shareable), 0)).map(handle)
    }
    unsafe fn release_physical(&self, physical: Handle) -> Result {
        call!(self.hipMemRelease(physical as _))
    }
    unsafe fn map(&self, start: usize, size: usize, physical: Handle) -> Result {
        call!(self.hipMemMap(start as _, size, 0, physical as _, 0))
    }
    unsafe fn unmap(&self, start: usize, size: usize) -> Result {
        call!(self.hipMemUnmap(start as _, size))
    }
    unsafe fn protect(&self, start: usize, size: usize, device: Ordinal, to: Protection) -> Result {
        let flags = match to {
            Protection::None => hipMemAccessFlagsProtNone,
            Protection::Read => hipMemAccessFlagsProtRead,
            Protection::ReadWrite => hipMemAccessFlagsProtReadWrite,
        };
        let access = hipMemAccessDesc { location: location(device), flags };
        call!(self.hipMemSetAccess(start as _, size, &access, 1))
    }
    unsafe fn export_physical(&self, physical: Handle) -> Result<c_int> {
        let mut descriptor = -1;
        let place = (&raw mut descriptor).cast();
        call!(self.hipMemExportToShareableHandle(place, physical as _, DESCRIPTOR, 0))?;
        Ok(descriptor)
    }
    unsafe fn import_physical(&self, mut descriptor: c_int) -> Result<Handle> {
        let by_value = self.facts.version >= IMPORTS_BY_VALUE;
        let given = if by_value { descriptor as _ } else { (&raw mut descriptor).cast() };
        call!(self.hipMemImportFromShareableHandle(_, given, DESCRIPTOR)).map(handle)
    }

    unsafe fn export_memory(&self, base: usize) -> Result<Passport> {
        call!(self.hipIpcGetMemHandle(_, base as _)).map(|it: hipIpcMemHandle_t| it.reserved)
    }
    fn open_memory(&self, passport: Passport) -> Result<usize> {
        let name = hipIpcMemHandle_t { reserved: passport };
        call!(self.hipIpcOpenMemHandle(_, name, hipIpcMemLazyEnablePeerAccess)).map(handle)
    }
    unsafe fn close_memory(&self, base: usize) -> Result {
        call!(self.hipIpcCloseMemHandle(base as _))
    }

    unsafe fn register(&self, start: usize, size: usize, read_only: bool) -> Result {
        let everywhere = hipHostRegisterPortable | hipHostRegisterMapped;
        let access = if read_only { hipHostRegisterReadOnly } else { 0 };
        call!(self.hipHostRegister(start as _, size, everywhere | access))
    }
    unsafe fn device_address(&self, start: usize) -> Result<usize> {
        call!(self.hipHostGetDevicePointer(_, start as _, 0)).map(handle)
    }
    unsafe fn unregister(&self, start: usize) -> Result {
        call!(self.hipHostUnregister(start as _))
    }
}
