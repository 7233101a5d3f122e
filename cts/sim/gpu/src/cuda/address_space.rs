//! CUDA's virtual memory, memory of other processes, and registered memory.

use unirt_cuda_sys::*;

use super::VENDOR;
use crate::call::{Out, given, list, out};
use crate::error::Result;
use crate::model::sharing;
use crate::model::virtual_memory::{self as space, Properties};

type Asked<'a> = Option<&'a CUmemAllocationProp>;

fn properties(asked: Asked<'_>) -> Result<Properties> {
    let &CUmemAllocationProp { type_, requestedHandleTypes, location, .. } = given(asked)?;
    let location = (location.type_, location.id);
    Ok(Properties { kind: type_, handle_types: requestedHandleTypes, location })
}

pub fn cuMemGetAllocationGranularity(size: Out<usize>, asked: Asked<'_>, option: u32) -> Result {
    size.put(space::granularity(VENDOR, properties(asked)?, option)?)
}

pub fn cuMemAddressReserve(
    start: Out<u64>,
    size: usize,
    align: usize,
    hint: usize,
    flags: u64,
) -> Result {
    start.make(|| Ok(space::reserve(VENDOR, size, align, hint, flags)? as _))
}

pub fn cuMemAddressFree(start: usize, size: usize) -> Result {
    space::free(start, size)
}

pub fn cuMemCreate(block: Out<u64>, size: usize, asked: Asked<'_>, flags: u64) -> Result {
    block.make(|| Ok(space::create(VENDOR, size, properties(asked)?, flags)? as _))
}

pub fn cuMemRelease(block: usize) -> Result {
    space::release(block)
}

pub fn cuMemMap(at: usize, size: usize, offset: usize, block: usize, flags: u64) -> Result {
    space::map(VENDOR, at, size, offset, block, flags)
}

pub fn cuMemUnmap(at: usize, size: usize) -> Result {
    space::unmap(at, size)
}

pub unsafe fn cuMemSetAccess(
    at: usize,
    size: usize,
    all: *const CUmemAccessDesc,
    count: usize,
) -> Result {
    // SAFETY: the list has `count` entries.
    let all = unsafe { list(all, count) }?.iter();
    let rights = Vec::from_iter(all.map(|it| ((it.location.type_, it.location.id), it.flags)));
    space::set_access(VENDOR, at, size, &rights)
}

pub unsafe fn cuMemExportToShareableHandle(
    to: usize,
    block: usize,
    kind: u32,
    flags: u64,
) -> Result {
    // SAFETY: the place for a descriptor is an `int`.
    unsafe { out(to) }.make(|| space::export(block, kind, flags))
}

/// The pointer's value is the descriptor.
pub fn cuMemImportFromShareableHandle(block: Out<u64>, descriptor: usize, kind: u32) -> Result {
    block.make(|| Ok(space::import(descriptor.try_into().unwrap_or(-1), kind)? as _))
}

pub fn cuIpcGetMemHandle(handle: Out<CUipcMemHandle>, start: usize) -> Result {
    handle.put(CUipcMemHandle { reserved: sharing::export(VENDOR, start)? })
}

pub fn cuIpcOpenMemHandle_v2(start: Out<u64>, handle: CUipcMemHandle, flags: u32) -> Result {
    start.make(|| Ok(sharing::open(VENDOR, handle.reserved, flags)? as _))
}

pub fn cuIpcCloseMemHandle(start: usize) -> Result {
    sharing::close(start)
}

pub fn cuMemHostRegister_v2(start: usize, size: usize, flags: u32) -> Result {
    sharing::register(VENDOR, start, size, flags)
}

pub fn cuMemHostUnregister(start: usize) -> Result {
    sharing::unregister(VENDOR, start)
}
