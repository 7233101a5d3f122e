//! Reserved addresses, physical memory and the mappings between them. Nothing here waits for a
//! device. The two vendors number their choices alike.

use std::os::fd::{BorrowedFd, IntoRawFd};

use unirt_cuda_sys::*;
use unirt_sim_engine::{Access, Handles, Kind, Physical, User, engine};

use super::Vendor;
use super::device::Device;
use crate::error::{Code, Codes, Result, require};

const PAGE: usize = 4096;

struct Block {
    physical: Physical,
    is_exportable: bool,
}

static BLOCKS: Handles<Block> = Handles::new("physical memory");

/// The type of a location, and its number.
pub type Location = (u32, i32);

/// What is asked of physical memory.
#[derive(Clone, Copy)]
pub struct Properties {
    pub kind: u32,
    pub handle_types: u32,
    pub location: Location,
}

impl Properties {
    fn device(self, vendor: Vendor) -> Result<Device> {
        let Self { kind, handle_types, location } = self;
        require!(kind == CU_MEM_ALLOCATION_TYPE_PINNED, Value, "the allocation's type is {kind}");
        if handle_types != CU_MEM_HANDLE_TYPE_NONE {
            must_be_descriptor(handle_types)?;
        }
        device_at(vendor, location)
    }
}

fn device_at(vendor: Vendor, (kind, ordinal): Location) -> Result<Device> {
    require!(kind == CU_MEM_LOCATION_TYPE_DEVICE, Value, "the location's type is {kind}");
    vendor.device(ordinal)
}

fn must_be_descriptor(handle_type: u32) -> Result {
    let is_it = handle_type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    require!(is_it, NotSupported, "the devices have no handles of type {handle_type}");
    Ok(())
}

fn grain(vendor: Vendor) -> usize {
    vendor.pick(2 << 20, PAGE)
}

/// Checks what most calls have: flags that are not in use yet, and a size in whole grains.
fn check(vendor: Vendor, size: usize, flags: u64) -> Result {
    require!(flags == 0, Value, "the flags must be 0");
    let grain = grain(vendor);
    require!(size > 0 && size.is_multiple_of(grain), Value, "{size} is no multiple of {grain}");
    Ok(())
}

pub fn granularity(vendor: Vendor, properties: Properties, option: u32) -> Result<usize> {
    properties.device(vendor)?;
    match option {
        CU_MEM_ALLOC_GRANULARITY_MINIMUM => Ok(grain(vendor)),
        CU_MEM_ALLOC_GRANULARITY_RECOMMENDED => Ok(2 << 20),
        _ => Err(Code::Value.because(format!("there is no granularity {option}"))),
    }
}

/// The hint is never taken.
pub fn reserve(
    vendor: Vendor,
    size: usize,
    align: usize,
    hint: usize,
    flags: u64,
) -> Result<usize> {
    check(vendor, size, flags)?;
    require!(align == 0 || align.is_power_of_two(), Value, "the alignment is {align}");
    require!(hint.is_multiple_of(PAGE), Value, "the hint {hint:#x} is within a page");
    Ok(engine().memory.space.reserve(size, align.max(grain(vendor))).ok_or(Code::OutOfMemory)?)
}

pub fn free(start: usize, size: usize) -> Result {
    engine().memory.space.free(start, size).map_err(Code::Value.as_cause())
}

pub fn create(vendor: Vendor, size: usize, properties: Properties, flags: u64) -> Result<usize> {
    check(vendor, size, flags)?;
    let device = properties.device(vendor)?;
    device.health()?;
    let physical = engine().memory.create_physical(Kind::Device, device.index, size);
    let is_exportable = properties.handle_types != CU_MEM_HANDLE_TYPE_NONE;
    Ok(BLOCKS.insert(Block { physical: physical.ok_or(Code::OutOfMemory)?, is_exportable }))
}

/// Its mappings keep it.
pub fn release(block: usize) -> Result {
    BLOCKS.remove(block).map(drop).map_err(Code::Value.as_cause())
}

pub fn map(
    vendor: Vendor,
    at: usize,
    size: usize,
    offset: usize,
    block: usize,
    flags: u64,
) -> Result {
    check(vendor, size, flags)?;
    require!(at.is_multiple_of(grain(vendor)), Value, "{at:#x} is within a grain");
    require!(offset == 0, NotSupported, "the offset must be 0");
    let physical = &BLOCKS.get(block).map_err(Code::Value.as_cause())?.physical;
    // CUDA's header allows less than the whole, but its driver does not.
    let fits = vendor.pick(size == physical.size(), true);
    require!(fits, NotSupported, "{size} bytes are not all of the physical memory");
    Device { vendor, index: physical.device() }.health()?;
    engine().memory.space.map(at, size, physical, 0).map_err(Code::Value.as_cause())
}

pub fn unmap(at: usize, size: usize) -> Result {
    engine().memory.space.unmap(at, size).map_err(Code::Value.as_cause())
}

/// Gives each location its rights to whole mappings.
pub fn set_access(vendor: Vendor, at: usize, size: usize, rights: &[(Location, u32)]) -> Result {
    require!(!rights.is_empty(), Value, "no location is given");
    let space = &engine().memory.space;
    let windows = space.windows(at, size).map_err(Code::Value.as_cause())?;
    let are_whole = windows.iter().all(|it| at <= it.mapping.start && it.mapping.end - at <= size);
    require!(are_whole, Value, "the range has only part of a mapping");
    rights.iter().try_for_each(|&(location, flags)| {
        let access = match flags {
            CU_MEM_ACCESS_FLAGS_PROT_NONE => Access::None,
            CU_MEM_ACCESS_FLAGS_PROT_READ => Access::Read,
            CU_MEM_ACCESS_FLAGS_PROT_READWRITE => Access::ReadWrite,
            _ => return Err(Code::Value.because(format!("there is no access {flags}"))),
        };
        let device = device_at(vendor, location)?;
        let mut owners = windows.iter().map(|it| Device { vendor, index: it.physical.device() });
        let reaches = owners.all(|owner| owner == device || device.can_reach(owner));
        require!(reaches, Device, "device {} cannot be a peer of the memory's", device.index);
        device.health()?;
        space.allow(at, size, User::Device(device.index), access).map_err(Code::Value.as_cause())
    })
}

/// A descriptor, which the caller must close.
pub fn export(block: usize, handle_type: u32, flags: u64) -> Result<i32> {
    require!(flags == 0, Value, "the flags must be 0");
    must_be_descriptor(handle_type)?;
    let block = BLOCKS.get(block).map_err(Code::Value.as_cause())?;
    require!(block.is_exportable, Value, "the memory was not made for handles of this type");
    Ok(block.physical.descriptor().map_err(|_| Code::OutOfMemory)?.into_raw_fd())
}

/// The descriptor stays the caller's, who cannot know whether it is a good one.
pub fn import(descriptor: i32, handle_type: u32) -> Result<usize> {
    must_be_descriptor(handle_type)?;
    // SAFETY: it only asks whether the descriptor is open.
    let is_open = unsafe { libc::fcntl(descriptor, libc::F_GETFD) } != -1;
    require!(is_open, Value, "{descriptor} is not an open descriptor");
    // SAFETY: it is open, and the caller keeps it so.
    let physical = Physical::open_descriptor(unsafe { BorrowedFd::borrow_raw(descriptor) });
    Ok(BLOCKS.insert(Block { physical: physical.map_err(|_| Code::Value)?, is_exportable: false }))
}
