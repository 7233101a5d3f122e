//! Fills, and copies of rows. HIP refuses one that runs from a mapping of virtual memory into the
//! next, so they are cut there. It takes a plain copy whole.

use unirt_hip_sys::*;
use unirt_runtime::{Result, driver::Allocation};
use unirt_stream::{Api, Handle, Rows, Word};

use crate::library::{Library, call};

/// How many bytes from `address` on lie in its allocation or mapping. Pageable memory has no end.
fn room(address: usize, allocation: Option<Allocation>) -> usize {
    let room = allocation.map(|it| (it.base + it.size).saturating_sub(address));
    room.unwrap_or(usize::MAX)
}

/// How many whole rows fit in `room` bytes.
fn rows_in(room: usize, width: usize, pitch: usize) -> usize {
    room.checked_sub(width).map_or(0, |spare| (spare / pitch.max(1)).saturating_add(1))
}

/// How many of `count` words from `to` on one call can set.
pub fn words_at_once(hip: &Library, to: usize, word: Word, count: usize) -> Result<usize> {
    let (_, size) = word.parts();
    let words = room(to, hip.find(to)?) / size as usize;
    // With room for none, the driver is the one to refuse.
    Ok(if words == 0 { count } else { count.min(words) })
}

/// # Safety
/// As for [`Api::set`].
pub unsafe fn set(
    hip: &Library,
    stream: Handle,
    mut to: usize,
    word: Word,
    mut count: usize,
) -> Result {
    let (_, size) = word.parts();
    while count > 0 {
        let words = words_at_once(hip, to, word, count)?;
        match word {
            Word::Byte(it) => call!(hip.hipMemsetD8Async(to as _, it, words, stream as _)),
            Word::Short(it) => call!(hip.hipMemsetD16Async(to as _, it, words, stream as _)),
            Word::Int(it) => call!(hip.hipMemsetD32Async(to as _, it as _, words, stream as _)),
        }?;
        to += words * size as usize;
        count -= words;
    }
    Ok(())
}

/// # Safety
/// As for [`Api::copy_rows`].
pub unsafe fn copy_rows(hip: &Library, stream: Handle, mut rows: Rows) -> Result {
    while rows.count > 0 {
        // SAFETY: the caller's promise.
        let copied = unsafe { copy_first_rows(hip, stream, rows) }?;
        rows.to += copied * rows.to_pitch;
        rows.from += copied * rows.from_pitch;
        rows.count -= copied;
    }
    Ok(())
}

/// Copies as many rows as one call can, and says how many.
///
/// # Safety
/// As for [`Api::copy_rows`].
unsafe fn copy_first_rows(hip: &Library, stream: Handle, rows: Rows) -> Result<usize> {
    let Rows { to, to_pitch, from, from_pitch, width, count } = rows;
    let source = hip.find(from)?;
    let target = hip.find(to)?;
    let count = count.min(rows_in(room(from, source), width, from_pitch));
    let count = count.min(rows_in(room(to, target), width, to_pitch));
    if count == 0 {
        // SAFETY: the caller's promise.
        return unsafe { hip.copy(stream, to, from, width) }.map(|()| 1);
    }
    // Left to find the direction itself, ROCm 6.0 counts an offset into managed or pinned memory
    // twice. All that HIP knows may be called the device's.
    let kind = match (source, target) {
        (None, None) => hipMemcpyHostToHost,
        (None, Some(_)) => hipMemcpyHostToDevice,
        (Some(_), None) => hipMemcpyDeviceToHost,
        (Some(_), Some(_)) => hipMemcpyDeviceToDevice,
    };
    let (to, from, stream) = (to as _, from as _, stream as _);
    call!(hip.hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, count, kind, stream))?;
    Ok(count)
}
