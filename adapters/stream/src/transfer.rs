//! Copies, fills and hints. All expect their device to be current.
//!
//! The drivers keep to a stream's order only where a device takes part. They may read pageable
//! memory at once, and work within the host's memory at once too. HIP counts managed memory as the
//! host's, and makes the caller wait for such work.

use unirt_runtime::ur_api::UsmAdviceFlags as Flags;

use crate::{Advice, Ordinal, Rows, Word, prelude::*, stream_pool::StreamPool};

/// A fill writes its pattern word by word. A longer one is better copied from the host.
pub const MAX_PATTERN: usize = 32;

/// Where a box of bytes starts, and the steps between its rows and between its slices.
#[derive(Clone, Copy)]
pub struct Block {
    pub start: usize,
    pub row: usize,
    pub slice: usize,
}

/// The kind of USM at an address; none for pageable memory.
fn kind(gpu: Device, address: usize) -> Result<Option<UsmType>> {
    Ok(gpu.api.find(address)?.map(|allocation| allocation.kind))
}

fn is_on_host(kind: Option<UsmType>) -> bool {
    kind.is_none_or(|kind| kind == UsmType::HOST)
}

/// Whether a copy is between pageable memory and a device, which the drivers make during the call.
pub fn is_pageable_copy(gpu: Device, to: usize, from: usize) -> Result<bool> {
    let kinds = [kind(gpu, to)?, kind(gpu, from)?];
    Ok(kinds.contains(&None) && !kinds.into_iter().all(is_on_host))
}

/// Has the host do some work in its turn.
fn on_host(stream: &Stream, work: impl FnOnce() + Send + 'static) -> Result {
    if !stream.is_idle()? {
        return stream.call_host(work);
    }
    work();
    Ok(())
}

/// Makes calls that the driver would block in until the stream had done them.
fn without_blocking(
    stream: &Stream,
    calls: impl FnOnce(&Stream) -> Result + Send + 'static,
) -> Result {
    let is_clear = stream.is_idle()? && !StreamPool::may_be_busy(stream.gpu)?;
    if is_clear { calls(stream) } else { stream.aside(calls) }
}

/// A box as few sets of rows as will do, with the rows as long as they can be.
fn as_rows(to: Block, from: Block, extent: [usize; 3]) -> impl Iterator<Item = Rows> {
    let [width, count, mut slices] = extent;
    let mut rows = Rows {
        to: to.start,
        to_pitch: to.row,
        from: from.start,
        from_pitch: from.row,
        width,
        count,
    };
    let join = |rows: &mut Rows| {
        if rows.to_pitch == rows.width && rows.from_pitch == rows.width {
            (rows.width, rows.count) = (rows.width * rows.count, 1);
        }
    };
    join(&mut rows);
    if rows.count == 1 {
        (rows.to_pitch, rows.from_pitch, rows.count, slices) = (to.slice, from.slice, slices, 1);
        join(&mut rows);
    } else if to.row.checked_mul(count) == Some(to.slice)
        && from.row.checked_mul(count) == Some(from.slice)
    {
        (rows.count, slices) = (count * slices, 1);
    }
    (0..slices).map(move |slice| Rows {
        to: rows.to + slice * to.slice,
        from: rows.from + slice * from.slice,
        ..rows
    })
}

/// Where each row goes, and where it comes from.
fn each_row(rows: Rows) -> impl Iterator<Item = (usize, usize)> {
    (0..rows.count)
        .map(move |row| (rows.to + row * rows.to_pitch, rows.from + row * rows.from_pitch))
}

/// Copies a box of bytes, rows and slices.
///
/// # Safety
/// Both blocks hold it, and stay valid until the copy completes.
pub unsafe fn copy(sink: &impl Sink, to: Block, from: Block, extent: [usize; 3]) -> Result {
    let (gpu, sets) = (sink.gpu(), as_rows(to, from, extent));
    let ends = [gpu.api.find(to.start)?, gpu.api.find(from.start)?];
    let kinds @ [target, source] = ends.map(|end| end.map(|it| it.kind));
    if is_on_host(source) && is_on_host(target) {
        return on_host(sink.stream()?, || {
            for rows in sets {
                for (to, from) in each_row(rows) {
                    // SAFETY: the caller's promise.
                    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, rows.width) };
                }
            }
        });
    }
    if source.is_none() {
        // The runtime has just found the stream idle, but another thread's work may write it.
        sink.stream()?.finish()?;
    } else if sink.stream().is_err() && target.is_none() {
        fail!(ERROR_UNSUPPORTED_FEATURE, "a graph does not hold a copy to pageable memory")
    }
    // SAFETY: the caller's promise.
    unsafe {
        if !is_within_reach(gpu, ends) {
            // The driver takes only single rows then, and passes them through the host.
            return without_blocking(sink.stream()?, |stream| add_rows(stream, sets, 0));
        }
        let is_managed = !kinds.contains(&None) && !kinds.contains(&Some(UsmType::DEVICE));
        let max_pitch = gpu.about.max_pitch;
        match blocking_stream(sink).filter(|_| is_managed) {
            Some(stream) => without_blocking(stream, move |it| add_rows(it, sets, max_pitch)),
            None => add_rows(sink, sets, max_pitch),
        }
    }
}

/// Whether a device copies between these allocations itself. The runtime sees to that, but only for
/// the devices of one context.
fn is_within_reach(gpu: Device, ends: [Option<Allocation>; 2]) -> bool {
    let on_devices = ends.into_iter().flatten().filter(|it| it.kind == UsmType::DEVICE);
    on_devices.filter_map(|it| it.device).all(|owner| gpu.copies_with(owner as Ordinal))
}

/// The stream behind a sink, if the driver would block in its copies within managed memory.
fn blocking_stream(sink: &impl Sink) -> Option<&Stream> {
    sink.gpu().api.facts().blocks_on_managed.then(|| sink.stream().ok())?
}

/// Copies rows: one by one if they are further apart than `max_pitch`.
///
/// # Safety
/// As for [`copy`].
unsafe fn add_rows(sink: &impl Sink, sets: impl Iterator<Item = Rows>, max_pitch: usize) -> Result {
    for rows in sets {
        // SAFETY: the caller's promise.
        unsafe {
            if rows.count > 1 && rows.to_pitch.max(rows.from_pitch) <= max_pitch {
                sink.add(Step::CopyRows(&rows))?;
                continue;
            }
            for (to, from) in each_row(rows) {
                sink.add(Step::Copy { to, from, size: rows.width })?;
            }
        }
    }
    Ok(())
}

/// The widest word at the start of `bytes` that may be written at `address`, with its size.
fn first_word(address: usize, bytes: &[u8]) -> Option<(Word, usize)> {
    Some(match *bytes {
        [a, b, c, d, ..] if address.is_multiple_of(4) => {
            (Word::Int(u32::from_ne_bytes([a, b, c, d])), 4)
        }
        [a, b, ..] if address.is_multiple_of(2) => (Word::Short(u16::from_ne_bytes([a, b])), 2),
        [a, ..] => (Word::Byte(a), 1),
        [] => return None,
    })
}

/// The shortest start of a pattern that repeats to make all of it.
fn period(pattern: &[u8]) -> &[u8] {
    let repeats = |&length: &usize| pattern.chunks(length).all(|it| *it == pattern[..length]);
    &pattern[..(1..pattern.len()).find(repeats).unwrap_or(pattern.len())]
}

/// Repeats a pattern over `size` bytes, a multiple of its length.
///
/// # Safety
/// Those bytes stay valid until the fill completes.
pub unsafe fn fill(sink: &impl Sink, to: usize, pattern: &[u8], size: usize) -> Result {
    let pattern = period(pattern);
    let kind = kind(sink.gpu(), to)?;
    if is_on_host(kind) {
        let pattern = pattern.to_vec();
        // SAFETY: the caller's promise.
        return on_host(sink.stream()?, move || unsafe {
            let to = to as *mut u8;
            to.copy_from(pattern.as_ptr(), pattern.len());
            doublings(pattern.len(), size).for_each(|(at, size)| to.add(at).copy_from(to, size));
        });
    }
    let copies = first_word(to, pattern).is_some_and(|(_, length)| length < pattern.len());
    // SAFETY: the caller's promise.
    unsafe {
        match blocking_stream(sink).filter(|_| copies && kind == Some(UsmType::SHARED)) {
            Some(stream) => {
                let pattern = pattern.to_vec();
                without_blocking(stream, move |stream| add_fill(stream, to, &pattern, size))
            }
            None => add_fill(sink, to, pattern, size),
        }
    }
}

/// Sets a word over and over, or else writes the pattern once and spreads it by copies.
///
/// # Safety
/// As for [`fill`].
unsafe fn add_fill(sink: &impl Sink, to: usize, pattern: &[u8], size: usize) -> Result {
    let mut done = 0;
    // SAFETY: the caller's promise. The words are aligned, and all lies within the fill.
    unsafe {
        while let Some((word, length)) = first_word(to + done, &pattern[done..]) {
            if length == pattern.len() {
                return sink.add(Step::Set { to, word, count: size / length });
            }
            sink.add(Step::Set { to: to + done, word, count: 1 })?;
            done += length;
        }
        let copy = |(at, size)| sink.add(Step::Copy { to: to + at, from: to, size });
        doublings(done, size).try_for_each(copy)
    }
}

/// Whether the driver takes hints about an address. It refuses those that would do nothing.
fn takes_hints(gpu: Device, address: usize) -> Result<bool> {
    Ok(gpu.about.concurrent_managed && kind(gpu, address)? == Some(UsmType::SHARED))
}

/// # Safety
/// The bytes stay valid until the stream gets there.
pub unsafe fn prefetch(stream: &Stream, start: usize, size: usize, to_host: bool) -> Result {
    let gpu = stream.gpu;
    if !takes_hints(gpu, start)? {
        return Ok(());
    }
    let to = (!to_host).then_some(gpu.about.ordinal);
    // SAFETY: the caller's promise.
    let prefetch = move |on: &Stream| unsafe { gpu.api.prefetch(on.handle, start, size, to) };
    if !gpu.api.facts().blocks_on_managed {
        return prefetch(stream);
    }
    // A hint is not worth a failed queue.
    stream.aside(move |idle| prefetch(idle).or(Ok(())))
}

/// The flags that give and withdraw each advice, and whether it is about the host.
#[rustfmt::skip]
const ADVICE: [(Flags, Flags, Advice, bool); 6] = [
    (Flags::SET_READ_MOSTLY,             Flags::CLEAR_READ_MOSTLY,             Advice::ReadMostly,        false),
    (Flags::SET_PREFERRED_LOCATION,      Flags::CLEAR_PREFERRED_LOCATION,      Advice::PreferredLocation, false),
    (Flags::SET_PREFERRED_LOCATION_HOST, Flags::CLEAR_PREFERRED_LOCATION_HOST, Advice::PreferredLocation, true),
    (Flags::SET_ACCESSED_BY_DEVICE,      Flags::CLEAR_ACCESSED_BY_DEVICE,      Advice::AccessedBy,        false),
    (Flags::SET_ACCESSED_BY_HOST,        Flags::CLEAR_ACCESSED_BY_HOST,        Advice::AccessedBy,        true),
    (Flags::SET_NON_COHERENT_MEMORY,     Flags::CLEAR_NON_COHERENT_MEMORY,     Advice::NonCoherent,       false),
];

/// Advice changes no data, so it need not wait for its turn.
pub fn advise(gpu: Device, start: usize, size: usize, flags: Flags) -> Result {
    if takes_hints(gpu, start)? {
        for (set, clear, advice, about_host) in ADVICE {
            if flags.contains(set) || flags.contains(clear) || flags.contains(Flags::DEFAULT) {
                let place = (!about_host).then_some(gpu.about.ordinal);
                gpu.api.advise(start, size, (advice, flags.contains(set)), place)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_rows_pair_the_same_bytes_as_the_box() {
        let extents = (0..27).map(|n| [n % 3 + 1, n / 3 % 3 + 1, n / 9 + 1]);
        for (extent @ [width, rows, slices], gaps) in
            extents.flat_map(|extent| (0..16).map(move |gaps| (extent, gaps)))
        {
            let block = |start, gaps: usize| {
                let row = width + (gaps & 1);
                Block { start, row, slice: row * (rows + (gaps >> 1 & 1)) }
            };
            let (to, from) = (block(1000, gaps), block(0, gaps >> 2));
            let at = |it: Block, n: usize| {
                it.start + n % width + n / width % rows * it.row + n / width / rows * it.slice
            };
            let expected = (0..width * rows * slices).map(|n| (at(to, n), at(from, n)));
            let bytes = as_rows(to, from, extent).flat_map(|rows| {
                each_row(rows).flat_map(move |(a, b)| (0..rows.width).map(move |n| (a + n, b + n)))
            });
            assert!(bytes.eq(expected), "{extent:?} with gaps {gaps:04b}");
        }
    }

    #[test]
    fn a_box_without_gaps_is_one_copy() {
        let block = Block { start: 0, row: 4, slice: 12 };
        let sets = Vec::from_iter(as_rows(block, block, [4, 3, 2]).map(|it| (it.width, it.count)));
        assert_eq!(sets, [(24, 1)]);
    }

    #[test]
    fn a_pattern_shrinks_only_to_a_whole_period() {
        assert_eq!(period(&[0; 8]), [0]);
        assert_eq!(period(&[1, 2, 1, 2, 1, 2]), [1, 2]);
        assert_eq!(period(&[1, 2, 1]), [1, 2, 1]);
    }
}
