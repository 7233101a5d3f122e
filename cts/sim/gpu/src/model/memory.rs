//! Allocations, copies, fills and hints.

use std::thread;
use std::time::Duration;

use unirt_cuda_sys::{
    CU_MEM_ADVISE_SET_ACCESSED_BY, CU_MEM_ADVISE_SET_PREFERRED_LOCATION,
    CU_MEM_ADVISE_SET_READ_MOSTLY, CU_MEM_ADVISE_UNSET_ACCESSED_BY,
};
use unirt_sim_engine::{Access, Allocation, Extent, Kind, Origin, Region, User, engine};

use super::device::{Device, MAX_PITCH};
use super::stream::{self, Outcome, Stream, Work};
use super::{Vendor, sharing};
use crate::error::{Code, Codes, Result, require};

/// What both vendors promise of an allocation.
pub const ALIGNMENT: usize = 256;

pub fn allocate(vendor: Vendor, kind: Kind, size: usize) -> Result<usize> {
    let device = vendor.current()?;
    device.health()?;
    if size == 0 {
        require!(vendor == Vendor::Hip && kind != Kind::Shared, Value, "the size is 0");
        return Ok(0);
    }
    Ok(engine().memory.allocate(kind, device.index, size, ALIGNMENT).ok_or(Code::OutOfMemory)?)
}

/// Frees host memory, or else memory of the other kinds. Like the real calls, it first waits for
/// the device that the memory was made for, and for no other.
pub fn free(vendor: Vendor, address: usize, is_host: bool) -> Result {
    vendor.current()?;
    if address == 0 {
        return Ok(());
    }
    let found = engine().memory.find(address).filter(|found| {
        found.bytes.start == address
            && found.origin == Origin::Own
            && (found.kind == Kind::Host) == is_host
    });
    let unknown = || Code::Value.because(format!("{address:#x} is not for this function to free"));
    let health = stream::drain(Device { vendor, index: found.ok_or_else(unknown)?.device });
    engine().memory.free(address).map_err(Code::Address.as_cause()).and(health)
}

fn locate(region: Region, extent: Extent) -> Result<Option<Allocation>> {
    engine().memory.locate_region(region, extent).map_err(Code::Value.as_cause())
}

/// Fails unless a device has the right to a region. Only mapped and registered memory has rights.
fn permits(device: Device, region: Region, extent: Extent, need: Access) -> Outcome {
    let memory = &engine().memory;
    if need == Access::ReadWrite
        && memory.find(region.start).is_some_and(|it| sharing::is_read_only(&it))
    {
        return Err("the memory is registered as read-only".into());
    }
    memory.space.permits(User::Device(device.index), region.start, region.span(extent), need)
}

/// One side of a copy.
#[derive(Clone, Copy)]
pub struct Side {
    pub region: Region,
    /// Whether the caller says that it is on a device, or that it is not.
    pub on_device: Option<bool>,
}

impl Side {
    /// A row, wherever it is.
    pub fn at(address: usize) -> Self {
        Self { region: Region::at(address), on_device: None }
    }

    /// Rows that start `x` bytes into their pitch.
    pub fn pitched(start: usize, pitch: usize, x: usize, width: usize) -> Result<Self> {
        let fits = (x.saturating_add(width)..=MAX_PITCH).contains(&pitch);
        require!(fits, Pitch, "a pitch of {pitch} for {width} bytes at {x}");
        Ok(Self { region: Region { start: start + x, pitch, slice_pitch: 0 }, on_device: None })
    }

    /// None for pageable memory.
    fn kind(self, extent: Extent) -> Result<Option<Kind>> {
        let kind = locate(self.region, extent)?.map(|found| found.kind);
        let is_as_said = match self.on_device {
            Some(true) => kind.is_some(),
            Some(false) => kind != Some(Kind::Device),
            None => true,
        };
        require!(is_as_said, Direction, "the memory is not where the call says");
        Ok(kind)
    }
}

/// ROCm 6.3 lets only a plain copy run from one mapping of virtual memory into the next.
fn check_one_mapping(device: Device, region: Region, extent: Extent) -> Result {
    let room = locate(region, extent)?.map_or(usize::MAX, |it| it.bytes.end - region.start);
    let is_taken = device.vendor == Vendor::Cuda || region.span(extent) <= room;
    require!(is_taken, Value, "a fill or a copy of rows runs past the end of its mapping");
    Ok(())
}

/// Checks a copy, and gives the kinds of its target and its source.
fn check_copy(device: Device, to: Side, from: Side, extent: Extent) -> Result<[Option<Kind>; 2]> {
    let kinds = [to.kind(extent)?, from.kind(extent)?];
    let (to, from) = (to.region, from.region);
    if extent[1] > 1 {
        check_one_mapping(device, to, extent).and(check_one_mapping(device, from, extent))?;
    }
    require!(to.start.abs_diff(from.start) >= extent[0], Value, "the two sides overlap");
    permits_copy(device, to, from, extent).map(|()| kinds).map_err(Code::Value.as_cause())
}

/// Whether two regions are on different devices, which cannot be peers.
fn is_between_strangers(to: Region, from: Region) -> bool {
    let on_device =
        |it: Region| engine().memory.find(it.start).filter(|it| it.kind == Kind::Device);
    let ends = on_device(to).zip(on_device(from));
    !engine().settings.peer_access && ends.is_some_and(|(to, from)| to.device != from.device)
}

fn permits_copy(device: Device, to: Region, from: Region, extent: Extent) -> Outcome {
    permits(device, to, extent, Access::ReadWrite).and(permits(device, from, extent, Access::Read))
}

/// # Safety
/// A side in pageable memory is valid whenever it runs, or is the `stage`, which it keeps.
unsafe fn copying(
    device: Device,
    to: Region,
    from: Region,
    extent: Extent,
    stage: Vec<u8>,
) -> Work {
    Work::blaming(device, "a copy", move || {
        let _kept = &stage;
        permits_copy(device, to, from, extent)?;
        // SAFETY: the caller's promise.
        unsafe { engine().memory.copy(to, from, extent) }
    })
}

/// A graph's copy, which may not be empty.
///
/// # Safety
/// A side in pageable memory is valid whenever it runs.
pub unsafe fn copy_node(device: Device, to: Side, from: Side, extent: Extent) -> Result<Work> {
    require!(!extent.contains(&0), Value, "the copy is empty");
    check_copy(device, to, from, extent)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { copying(device, to.region, from.region, extent, vec![]) })
}

/// # Safety
/// A side in pageable memory stays valid until the copy is done.
pub unsafe fn copy(stream: Stream, to: Side, from: Side, extent: Extent) -> Result {
    if extent.contains(&0) {
        return stream.device.health();
    }
    let [to_kind, from_kind] = check_copy(stream.device, to, from, extent)?;
    let (to, mut from) = (to.region, from.region);
    let is_host = |kind| matches!(kind, None | Some(Kind::Host));
    let is_pageable = to_kind.is_none() || from_kind.is_none();
    let is_far = stream.device.vendor == Vendor::Hip && is_between_strangers(to, from);
    if is_far && extent[1] > 1 {
        // So does ROCm 6.3, and reports success.
        engine().ledger.forbidden("rows between devices that are no peers are not copied");
        return Ok(());
    }
    let mut staged = Vec::<u8>::new();
    let was_busy = stream.is_busy();
    let blocks = match stream.device.vendor {
        Vendor::Hip => is_pageable || is_far || ![to_kind, from_kind].contains(&Some(Kind::Device)),
        Vendor::Cuda if is_host(to_kind) && is_host(from_kind) => true,
        Vendor::Cuda if !is_pageable => false,
        // CUDA may block, or stage the source at once, or do it all later. Whichever it does, it
        // may first wait for the stream, so here it always does.
        Vendor::Cuda => match engine().scheduler.random() % 3 {
            0 if from_kind.is_none() && from.span(extent) <= 64 << 10 => {
                staged.resize(extent.iter().product(), 0);
                let stage = Region::packed(staged.as_mut_ptr() as usize, extent);
                // SAFETY: the caller's promise, and the stage has room.
                unsafe { engine().memory.copy(stage, from, extent) }
                    .map_err(Code::Value.as_cause())?;
                from = stage;
                was_busy
            }
            choice => was_busy || choice == 1,
        },
    };
    // SAFETY: the caller's promise.
    let done = stream.enqueue(unsafe { copying(stream.device, to, from, extent, staged) })?;
    if blocks {
        engine().scheduler.wait(&done);
    }
    stream.device.health()
}

fn filling(device: Device, to: Region, [count, rows]: [usize; 2], value: Vec<u8>) -> Result<Work> {
    let size = value.len();
    let is_aligned = (to.start | to.pitch).is_multiple_of(size);
    require!(is_aligned, Value, "{:#x} is not aligned for values of {size} bytes", to.start);
    let extent = [count.saturating_mul(size), rows, 1];
    let reaches = |found| engine().memory.reaches(device.index, &found);
    require!(locate(to, extent)?.is_some_and(reaches), Value, "the device cannot reach the memory");
    check_one_mapping(device, to, extent)?;
    let may = move || permits(device, to, extent, Access::ReadWrite);
    may().map_err(Code::Value.as_cause())?;
    let fill = move || may().and_then(|()| engine().memory.fill(to, extent, &value));
    Ok(Work::blaming(device, "a fill", fill))
}

/// Sets `count` values.
pub fn fill<const N: usize>(stream: Stream, to: usize, value: [u8; N], count: usize) -> Result {
    if count == 0 {
        return stream.device.health();
    }
    stream.enqueue(filling(stream.device, Region::at(to), [count, 1], value.into())?).map(drop)
}

/// A graph's fill, of rows of values of `size` bytes. One row needs no pitch.
pub fn fill_node(
    device: Device,
    to: usize,
    value: u32,
    size: u32,
    rows: [usize; 3],
) -> Result<Work> {
    let ([width, height, pitch], size) = (rows, size as usize);
    require!(matches!(size, 1 | 2 | 4), Value, "a value has {size} bytes");
    require!(width > 0 && height > 0, Value, "the fill is empty");
    let to = match height {
        1 => Side::at(to),
        _ => Side::pitched(to, pitch, 0, width.saturating_mul(size))?,
    };
    filling(device, to.region, [width, height], value.to_le_bytes()[..size].into())
}

/// Holds a stream until a word passes a test.
pub fn wait_for(
    stream: Stream,
    at: usize,
    test: impl Fn(u32) -> bool + Send + Sync + 'static,
) -> Result {
    let (device, from, extent) = (stream.device, Region::at(at), [4, 1, 1]);
    let is_fit =
        |it: Allocation| it.kind != Kind::Shared && engine().memory.reaches(device.index, &it);
    require!(
        locate(from, extent)?.is_some_and(is_fit),
        Value,
        "the word is pageable, managed or out of reach"
    );
    require!(at.is_multiple_of(4), Value, "{at:#x} is not aligned");
    let wait = move || loop {
        let mut word = 0_u32;
        engine().memory.find(at).ok_or("the word has been freed")?;
        // SAFETY: one side is the local, and the other is the driver's.
        unsafe { engine().memory.copy(Region::at(&raw mut word as usize), from, extent) }?;
        if test(word) || device.health().is_err() {
            return Ok(());
        }
        thread::sleep(Duration::from_micros(200));
    };
    stream.enqueue(Work::blaming(device, "a wait for a value", wait)).map(drop)
}

/// Checks what a prefetch or a piece of advice is about. `device` is -1 for the host.
pub fn check_hint(vendor: Vendor, address: usize, length: usize, device: Option<i32>) -> Result {
    device.filter(|&device| device != -1).map(|device| vendor.device(device)).transpose()?;
    let found = locate(Region::at(address), [length, 1, 1])?;
    require!(found.is_some_and(|found| found.kind == Kind::Shared), Value, "it is not managed");
    require!(length > 0, Value, "the range is empty");
    vendor.current()?.health()
}

pub fn prefetch(stream: Stream, address: usize, length: usize, device: i32) -> Result {
    check_hint(stream.device.vendor, address, length, Some(device))?;
    let check = move || engine().memory.locate(address, length).map(drop);
    let done = stream.enqueue(Work::blaming(stream.device, "a prefetch", check))?;
    if stream.device.vendor == Vendor::Hip {
        engine().scheduler.wait(&done);
    }
    Ok(())
}

/// Takes the advice that both vendors have, under the same numbers.
pub fn advise(vendor: Vendor, address: usize, length: usize, advice: u32, device: i32) -> Result {
    let known = CU_MEM_ADVISE_SET_READ_MOSTLY..=CU_MEM_ADVISE_UNSET_ACCESSED_BY;
    require!(known.contains(&advice), Value, "there is no advice {advice}");
    let has_device =
        advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
    check_hint(vendor, address, length, has_device.then_some(device))
}
