//! Allocations, copies, fills and hints.

use unirt_cuda_sys::{
    CU_MEM_ADVISE_SET_ACCESSED_BY, CU_MEM_ADVISE_SET_PREFERRED_LOCATION,
    CU_MEM_ADVISE_SET_READ_MOSTLY, CU_MEM_ADVISE_UNSET_ACCESSED_BY,
};
use unirt_sim_engine::{Allocation, Extent, Kind, Origin, Region, engine};

use super::Vendor;
use super::device::{Device, MAX_PITCH};
use super::stream::{self, Stream};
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
        found.bytes.start == address && found.origin == Origin::Own && (found.kind == Kind::Host) == is_host
    });
    let unknown = || Code::Value.because(format!("{address:#x} is not for this function to free"));
    let health = stream::drain(Device { vendor, index: found.ok_or_else(unknown)?.device });
    engine().memory.free(address).map_err(|why| Code::Address.because(why)).and(health)
}

fn locate(region: Region, extent: Extent) -> Result<Option<Allocation>> {
    engine().memory.locate_region(region, extent).map_err(|why| Code::Value.because(why))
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

/// # Safety
/// A side in pageable memory stays valid until the copy is done.
pub unsafe fn copy(stream: Stream, to: Side, from: Side, extent: Extent) -> Result {
    if extent.contains(&0) {
        return stream.device.health();
    }
    let (to_kind, from_kind) = (to.kind(extent)?, from.kind(extent)?);
    let (to, mut from) = (to.region, from.region);
    require!(to.start.abs_diff(from.start) >= extent[0], Value, "the two sides overlap");
    let is_host = |kind| matches!(kind, None | Some(Kind::Host));
    let is_pageable = to_kind.is_none() || from_kind.is_none();
    let mut staged = Vec::<u8>::new();
    let blocks = match stream.device.vendor {
        Vendor::Hip => is_pageable,
        Vendor::Cuda if is_host(to_kind) && is_host(from_kind) => true,
        Vendor::Cuda if !is_pageable => false,
        // CUDA may block, or stage the source at once, or do it all later.
        Vendor::Cuda => match engine().scheduler.random() % 3 {
            0 if from_kind.is_none() && from.span(extent) <= 64 << 10 => {
                staged.resize(extent.iter().product(), 0);
                let stage = Region::packed(staged.as_mut_ptr() as usize, extent);
                // SAFETY: the caller's promise, and the stage has room.
                unsafe { engine().memory.copy(stage, from, extent) }
                    .map_err(|why| Code::Value.because(why))?;
                from = stage;
                false
            }
            choice => choice == 1,
        },
    };
    let done = stream.enqueue("a copy", move || {
        let _staged = staged;
        // SAFETY: the caller's promise, or the stage that is kept here.
        unsafe { engine().memory.copy(to, from, extent) }
    })?;
    if blocks {
        engine().scheduler.wait(&done);
    }
    stream.device.health()
}

/// Sets `count` values.
pub fn fill<const N: usize>(stream: Stream, to: usize, value: [u8; N], count: usize) -> Result {
    require!(to.is_multiple_of(N), Value, "{to:#x} is not aligned for values of {N} bytes");
    if count == 0 {
        return stream.device.health();
    }
    let (to, extent) = (Region::at(to), [count.saturating_mul(N), 1, 1]);
    let reaches = |found| engine().memory.reaches(stream.device.index, &found);
    require!(locate(to, extent)?.is_some_and(reaches), Value, "the device cannot reach the memory");
    stream.enqueue("a fill", move || engine().memory.fill(to, extent, &value)).map(drop)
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
    stream
        .enqueue("a prefetch", move || engine().memory.locate(address, length).map(drop))
        .map(drop)
}

/// Takes the advice that both vendors have, under the same numbers.
pub fn advise(vendor: Vendor, address: usize, length: usize, advice: u32, device: i32) -> Result {
    let known = CU_MEM_ADVISE_SET_READ_MOSTLY..=CU_MEM_ADVISE_UNSET_ACCESSED_BY;
    require!(known.contains(&advice), Value, "there is no advice {advice}");
    let has_device =
        advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
    check_hint(vendor, address, length, has_device.then_some(device))
}
