//! The commands that order, copy and fill.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use unirt_sim_engine::{Access, Extent, Region, engine};

use crate::abi::*;
use crate::arguments::{Array, bytes};
use crate::command::{Command, Order};
use crate::context::Place;
use crate::device::{CLOCK_BITS, Device};
use crate::error::{Code, Codes, Result, require};
use crate::event::Event;
use crate::list::{Events, List};
use crate::memory::Block;
use crate::shortcut;
use crate::usage::Usage;

pub fn signalling(event: usize) -> Events {
    (event, 0, Array::within(ptr::null()))
}

/// With events to wait for, it waits for nothing else.
pub fn zeCommandListAppendBarrier(
    list: usize,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    let order = if n == 0 { Order::Barrier } else { Order::Gate };
    List::append(list, (signal, n, waits), |_| Ok(Command::new("a barrier", order)))
}

pub fn zeCommandListAppendWaitOnEvents(list: usize, n: u32, waits: Array<usize>) -> Result {
    List::append(list, (0, n, waits), |_| Ok(Command::new("a wait", Order::Gate)))
}

/// Nothing says that it waits for the copies and kernels before it, so it does not.
pub fn zeCommandListAppendSignalEvent(list: usize, event: usize) -> Result {
    require!(event != 0, Handle, "the event is null");
    List::append(list, signalling(event), |_| Ok(Command::new("a signal", Order::Gate)))
}

pub fn zeCommandListAppendEventReset(list: usize, event: usize) -> Result {
    List::append(list, signalling(0), |list| {
        let event = Event::get_for(list.place, event)?;
        let (state, uses) = (event.state_to_change()?, Vec::from_iter(event.usage()));
        let work = Arc::new(move || {
            engine().scheduler.reset(&state.signal);
            Ok(())
        });
        Ok(Command { uses, work, ..Command::new("a reset", Order::Gate) })
    })
}

/// Checks one side of a transfer, and gives what the command must hold.
pub fn side(place: Place, at: Region, extent: Extent, need: Access) -> Result<Vec<Usage>> {
    if extent.contains(&0) {
        Ok(vec![])
    } else {
        Block::hold(place, at.start, at.span(extent), need)
    }
}

fn copy(place: Place, to: Region, from: Region, extent: Extent) -> Result<Command> {
    let uses =
        [side(place, to, extent, Access::ReadWrite)?, side(place, from, extent, Access::Read)?];
    Ok(transfer(to, from, extent, uses.concat()))
}

/// A copy whose sides have been checked.
pub fn transfer(to: Region, from: Region, extent: Extent, uses: Vec<Usage>) -> Command {
    let work = Arc::new(move || match extent.contains(&0) {
        true => Ok(()),
        // SAFETY: the client keeps ordinary host memory valid until the command has ended.
        false => unsafe { engine().memory.copy(to, from, extent) },
    });
    Command { uses, work, ..Command::new("a copy", Order::Free) }
}

pub fn zeCommandListAppendMemoryCopy(
    list: usize,
    to: usize,
    from: usize,
    size: usize,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    List::append(list, (signal, n, waits), |list| {
        let copy = copy(list.place, Region::at(to), Region::at(from), [size, 1, 1])?;
        Ok(if list.is_immediate() { shortcut::take(copy, to, from, size, n > 0) } else { copy })
    })
}

/// One side of a copy of a region. A depth of 0 makes it flat, with no regard for slices.
fn region(
    base: usize,
    part: Option<&ze_copy_region_t>,
    pitches: [u32; 2],
) -> Result<(Region, Extent)> {
    let part = part.ok_or_else(|| Code::Null.because("a region is null"))?;
    let [pitch, slice_pitch] = [pitches[0], if part.depth == 0 { 0 } else { pitches[1] }];
    let [pitch, slice_pitch] = [pitch as usize, slice_pitch as usize];
    let [x, y, z] = [part.originX, part.originY, part.originZ].map(|origin| origin as usize);
    let extent = [part.width, part.height, part.depth.max(1)].map(|side| side as usize);
    let [width, height, depth] = extent;
    require!(height < 2 || pitch >= width, Argument, "rows of {width} are {pitch} apart");
    let start = [x, y * pitch, z * slice_pitch].into_iter().fold(base, usize::saturating_add);
    let region = Region { start, pitch, slice_pitch };
    let slice = region.span([width, height, 1]);
    require!(
        depth < 2 || slice_pitch >= slice,
        Argument,
        "slices of {slice} are {slice_pitch} apart"
    );
    Ok((region, extent))
}

pub fn zeCommandListAppendMemoryCopyRegion(
    list: usize,
    to: usize,
    to_part: Option<&ze_copy_region_t>,
    to_pitch: u32,
    to_slice_pitch: u32,
    from: usize,
    from_part: Option<&ze_copy_region_t>,
    from_pitch: u32,
    from_slice_pitch: u32,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    let (to, extent) = region(to, to_part, [to_pitch, to_slice_pitch])?;
    let (from, other) = region(from, from_part, [from_pitch, from_slice_pitch])?;
    require!(extent == other, Argument, "the regions are of {extent:?} and of {other:?}");
    List::append(list, (signal, n, waits), |list| {
        let command = copy(list.place, to, from, extent)?;
        require!(!to.overlaps(from, extent), Overlap, "the regions overlap");
        Ok(command)
    })
}

pub fn zeCommandListAppendMemoryFill(
    list: usize,
    to: usize,
    pattern: *const c_void,
    width: usize,
    size: usize,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    List::append(list, (signal, n, waits), |list| {
        let most = list.engines.max_pattern;
        let fits = width.is_power_of_two() && width <= most;
        require!(fits, Size, "a pattern of {width} bytes is no power of two up to {most}");
        Block::reach_own(list.place, to, size)?;
        let uses = side(list.place, Region::at(to), [size, 1, 1], Access::ReadWrite)?;
        let pattern = bytes(pattern, width)?;
        let work = Arc::new(move || engine().memory.fill(Region::at(to), [size, 1, 1], &pattern));
        Ok(Command { uses, work, ..Command::new("a fill", Order::Free) })
    })
}

pub fn zeCommandListAppendWriteGlobalTimestamp(
    list: usize,
    to: usize,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    const EXTENT: Extent = [size_of::<u64>(), 1, 1];
    List::append(list, (signal, n, waits), |list| {
        let (to, device) = (Region::at(to), list.place.device);
        let uses = side(list.place, to, EXTENT, Access::ReadWrite)?;
        let work = Arc::new(move || {
            let ticks = device.clock(CLOCK_BITS);
            // SAFETY: as for a copy.
            unsafe { engine().memory.copy(to, Region::at(&raw const ticks as usize), EXTENT) }
        });
        Ok(Command { uses, work, ..Command::new("a timestamp", Order::Gate) })
    })
}

/// A hint is checked, and changes nothing. No event can say when it has ended, so it holds nothing.
pub fn zeCommandListAppendMemoryPrefetch(list: usize, at: usize, size: usize) -> Result {
    List::note(list, |list| Block::reach_own(list.place, at, size).map(drop))
}

pub fn zeCommandListAppendMemAdvise(
    list: usize,
    on: usize,
    at: usize,
    size: usize,
    _: u32,
) -> Result {
    Device::get(on)?;
    zeCommandListAppendMemoryPrefetch(list, at, size)
}
