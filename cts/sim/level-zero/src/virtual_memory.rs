//! Reserved addresses, physical memory, and the mappings of one to the other.

use std::collections::BTreeMap;
use std::ffi::c_void;

use parking_lot::Mutex;
use unirt_sim_engine::{Access, Handles, Kind, Origin, Physical, User, engine};

use crate::abi::*;
use crate::arguments::{Out, Struct};
use crate::context::{self, Context, Place};
use crate::device::Device;
use crate::driver;
use crate::error::{Code, Codes, Result, invalid, require, stale};
use crate::memory::{Block, PAGE};
use crate::usage::Usage;

const LARGE_PAGE: usize = 2 << 20;

struct Pages {
    place: Place,
    physical: Physical,
    usage: Usage,
}

/// Addresses of a context, with the size and the physical memory of each mapping, by its start.
struct Reservation {
    context: usize,
    mappings: BTreeMap<usize, (usize, usize)>,
}

static PAGES: Handles<Pages> = Handles::new("physical memory");
/// By their first address.
static RESERVATIONS: Mutex<BTreeMap<usize, Reservation>> = Mutex::new(BTreeMap::new());

/// As on Intel's GPUs, a greater size has greater pages.
fn page_for(size: usize) -> Result<usize> {
    require!(size > 0, UnsupportedSize, "the size is 0");
    Ok(if size < LARGE_PAGE { PAGE } else { LARGE_PAGE })
}

fn whole_pages(at: usize, size: usize, page: usize) -> Result {
    require!(at.is_multiple_of(page), Alignment, "{at:#x} is within a page of {page}");
    let is_whole = size > 0 && size.is_multiple_of(page);
    require!(is_whole, UnsupportedSize, "{size} bytes are not whole pages of {page}");
    Ok(())
}

/// Changes the reservation that holds some pages.
fn within(
    context: usize,
    (at, size): (usize, usize),
    change: impl FnOnce(&mut Reservation) -> Result,
) -> Result {
    Context::get(context).and(whole_pages(at, size, PAGE))?;
    let mut all = RESERVATIONS.lock();
    let range = engine().memory.space.reservation(at).filter(|range| size <= range.end - at);
    let found = range.and_then(|range| all.get_mut(&range.start));
    let found = found.filter(|found| found.context == context);
    change(found.ok_or_else(|| Code::Argument.because("the context has not reserved the range"))?)
}

impl Reservation {
    /// Ends the mappings that start in a range.
    fn unmap(&mut self, at: usize, size: usize) -> Result {
        let starts = Vec::from_iter(self.mappings.range(at..at + size).map(|(start, _)| *start));
        for block in starts.iter().filter_map(|&start| Block::find(start)) {
            block.usage.must_be_idle()?;
        }
        engine().memory.space.unmap(at, size).map_err(invalid)?;
        for start in starts {
            self.mappings.remove(&start);
            Block::forget(start);
        }
        Ok(())
    }
}

fn access(attribute: u32) -> Result<Access> {
    match attribute {
        ZE_MEMORY_ACCESS_ATTRIBUTE_NONE => Ok(Access::None),
        ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY => Ok(Access::Read),
        ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE => Ok(Access::ReadWrite),
        other => Err(Code::Enumeration.because(format!("no access attribute is {other}"))),
    }
}

/// The rights are those of every device. Whether one reaches the memory is checked apart.
fn allow(at: usize, size: usize, access: Access) -> Result {
    let allow = |it: Device| engine().memory.space.allow(at, size, User::Device(it.root), access);
    Device::roots().try_for_each(allow).map_err(invalid)
}

pub fn zeVirtualMemQueryPageSize(
    context: usize,
    on: usize,
    size: usize,
    out: Out<usize>,
) -> Result {
    Place::get(context, on)?;
    out.put(page_for(size)?)
}

/// The start that is asked for is never available.
pub fn zeVirtualMemReserve(
    context: usize,
    wish: usize,
    size: usize,
    out: Out<*mut c_void>,
) -> Result {
    let page = Context::get(context).and(page_for(size))?;
    whole_pages(wish, size, page)?;
    out.make(|| {
        let start = engine().memory.space.reserve(size, page).ok_or(Code::OutOfHostMemory)?;
        RESERVATIONS.lock().insert(start, Reservation { context, mappings: BTreeMap::new() });
        Ok(start as _)
    })
}

pub fn zeVirtualMemFree(context: usize, at: usize, size: usize) -> Result {
    let space = &engine().memory.space;
    within(context, (at, size), |reservation| {
        let is_whole = space.reservation(at) == Some(at..at + size);
        require!(is_whole, Argument, "the range is only part of a reservation");
        for (start, (size, _)) in reservation.mappings.clone() {
            reservation.unmap(start, size)?;
        }
        space.free(at, size).map_err(invalid)
    })?;
    RESERVATIONS.lock().remove(&at);
    Ok(())
}

pub fn zePhysicalMemCreate(
    context: usize,
    device: usize,
    desc: Struct<ze_physical_mem_desc_t>,
    out: Out<usize>,
) -> Result {
    let ze_physical_mem_desc_t { flags, size, .. } = desc.read()?;
    let is_on_device = flags & !ZE_PHYSICAL_MEM_FLAG_ALLOCATE_ON_DEVICE == 0;
    require!(is_on_device, Enumeration, "the driver has physical memory only on devices");
    let place = Place::get(context, device)?;
    whole_pages(0, size, page_for(size)?)?;
    out.make(|| {
        let physical = engine().memory.create_physical(Kind::Device, place.device.root, size);
        let physical = physical.ok_or(Code::OutOfDeviceMemory)?;
        Ok(PAGES.insert(Pages { place, physical, usage: Usage::new("physical memory") }))
    })
}

fn is_mapped(physical: usize) -> bool {
    let all = RESERVATIONS.lock();
    all.values().flat_map(|it| it.mappings.values()).any(|&(_, of)| of == physical)
}

pub fn zePhysicalMemDestroy(context: usize, handle: usize) -> Result {
    let pages = PAGES.get(handle).map_err(stale)?;
    require!(pages.place.context == context, Argument, "the memory is of another context");
    require!(!is_mapped(handle), InUse, "the physical memory is still mapped");
    context::destroy(&PAGES, handle, context, &pages.usage)
}

pub fn zeVirtualMemMap(
    context: usize,
    at: usize,
    size: usize,
    handle: usize,
    offset: usize,
    attribute: u32,
) -> Result {
    let (pages, access) = (PAGES.get(handle).map_err(stale)?, access(attribute)?);
    require!(pages.place.context == context, Argument, "the memory is of another context");
    let page = page_for(size)?;
    whole_pages(at, size, page).and(whole_pages(offset, size, page))?;
    // The specification allows a second mapping, so Intel's refusal is not reported as a mistake.
    if is_mapped(handle) {
        return Err(Code::Argument.into());
    }
    let offset = if driver::is_new() { offset } else { 0 };
    within(context, (at, size), |reservation| {
        engine().memory.space.map(at, size, &pages.physical, offset).map_err(invalid)?;
        reservation.mappings.insert(at, (size, handle));
        let owner = (context, Some(pages.place.device));
        Block::new(Origin::Mapped, Kind::Device, owner, at..at + size).register();
        allow(at, size, access)
    })
}

pub fn zeVirtualMemUnmap(context: usize, at: usize, size: usize) -> Result {
    within(context, (at, size), |reservation| reservation.unmap(at, size))
}

pub fn zeVirtualMemSetAccessAttribute(context: usize, at: usize, size: usize, to: u32) -> Result {
    within(context, (at, size), |_| allow(at, size, access(to)?))
}

pub fn zeVirtualMemGetAccessAttribute(
    context: usize,
    at: usize,
    size: usize,
    attribute: Out<u32>,
    alike: Out<usize>,
) -> Result {
    within(context, (at, size), |_| {
        let of = |page| engine().memory.space.window(page).map(|it| it.access(User::Device(0)));
        let mut rights = (at..at + size).step_by(PAGE).map(|page| of(page).unwrap_or_default());
        let first = rights.next().unwrap_or_default();
        alike.put(PAGE * (1 + rights.take_while(|&next| next == first).count()))?;
        attribute.put(match first {
            Access::None => ZE_MEMORY_ACCESS_ATTRIBUTE_NONE,
            Access::Read => ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY,
            Access::ReadWrite => ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE,
        })
    })
}
