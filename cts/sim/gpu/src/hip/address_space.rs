//! HIP's virtual memory, memory of other processes, and registered memory.

use std::ffi::c_void;

use unirt_hip_sys::*;
use unirt_sim_engine::{Kind, engine};

use super::VENDOR;
use crate::call::{Out, given, list, out};
use crate::error::{Result, require};
use crate::model::sharing;
use crate::model::virtual_memory::{self as space, Properties};

type Asked<'a> = Option<&'a hipMemAllocationProp>;
type NewBlock = Out<hipMemGenericAllocationHandle_t>;
type NewAddress = Out<*mut c_void>;

fn properties(asked: Asked<'_>) -> Result<Properties> {
    let &hipMemAllocationProp { type_, requestedHandleType, location, .. } = given(asked)?;
    let location = (location.type_, location.id);
    Ok(Properties { kind: type_, handle_types: requestedHandleType, location })
}

pub fn hipMemGetAllocationGranularity(size: Out<usize>, asked: Asked<'_>, option: u32) -> Result {
    size.put(space::granularity(VENDOR, properties(asked)?, option)?)
}

pub fn hipMemAddressReserve(
    start: NewAddress,
    size: usize,
    align: usize,
    hint: usize,
    flags: u64,
) -> Result {
    start.make(|| Ok(space::reserve(VENDOR, size, align, hint, flags)? as _))
}

pub fn hipMemAddressFree(start: usize, size: usize) -> Result {
    space::free(start, size)
}

pub fn hipMemCreate(block: NewBlock, size: usize, asked: Asked<'_>, flags: u64) -> Result {
    block.make(|| Ok(space::create(VENDOR, size, properties(asked)?, flags)? as _))
}

pub fn hipMemRelease(block: usize) -> Result {
    space::release(block)
}

pub fn hipMemMap(at: usize, size: usize, offset: usize, block: usize, flags: u64) -> Result {
    space::map(VENDOR, at, size, offset, block, flags)
}

pub fn hipMemUnmap(at: usize, size: usize) -> Result {
    space::unmap(at, size)
}

pub unsafe fn hipMemSetAccess(
    at: usize,
    size: usize,
    all: *const hipMemAccessDesc,
    count: usize,
) -> Result {
    // SAFETY: the list has `count` entries.
    let all = unsafe { list(all, count) }?.iter();
    let rights = Vec::from_iter(all.map(|it| ((it.location.type_, it.location.id), it.flags)));
    space::set_access(VENDOR, at, size, &rights)
}

pub unsafe fn hipMemExportToShareableHandle(
    to: usize,
    block: usize,
    kind: u32,
    flags: u64,
) -> Result {
    // SAFETY: the place for a descriptor is an `int`.
    unsafe { out(to) }.make(|| space::export(block, kind, flags))
}

/// Before ROCm 7.1 the pointer is to the descriptor, where CUDA's value is the descriptor.
pub unsafe fn hipMemImportFromShareableHandle(block: NewBlock, from: usize, kind: u32) -> Result {
    require!(from >= 1 << 16, Value, "this release takes the address of the descriptor");
    // SAFETY: it points at an `int`.
    let descriptor = unsafe { out(from) }.get()?;
    block.make(|| Ok(space::import(descriptor, kind)? as _))
}

pub fn hipIpcGetMemHandle(handle: Out<hipIpcMemHandle_t>, start: usize) -> Result {
    handle.put(hipIpcMemHandle_t { reserved: sharing::export(VENDOR, start)? })
}

pub fn hipIpcOpenMemHandle(start: NewAddress, handle: hipIpcMemHandle_t, flags: u32) -> Result {
    start.make(|| Ok(sharing::open(VENDOR, handle.reserved, flags)? as _))
}

pub fn hipIpcCloseMemHandle(start: usize) -> Result {
    sharing::close(start)
}

pub fn hipHostRegister(start: usize, size: usize, flags: u32) -> Result {
    sharing::register(VENDOR, start, size, flags)
}

pub fn hipHostGetDevicePointer(place: NewAddress, address: usize, flags: u32) -> Result {
    require!(flags == 0, Value, "the flags must be 0");
    let is_pinned = engine().memory.find(address).is_some_and(|it| it.kind == Kind::Host);
    require!(is_pinned, Value, "{address:#x} is not in pinned memory");
    place.put(address as _)
}

pub fn hipHostUnregister(start: usize) -> Result {
    sharing::unregister(VENDOR, start)
}
