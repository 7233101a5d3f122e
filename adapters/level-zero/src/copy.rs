//! Copies, kept from two shortcuts that Intel's driver takes in `zeCommandListAppendMemoryCopy`.
//!
//! Both are fast and right when nothing comes before the copy, and are avoided otherwise.

use crate::{prelude::*, queue::Placement};

/// A shorter copy is over before a change of engines would pay.
const LONG_COPY: usize = 256 << 10;

/// The most bytes that the driver copies on the CPU from pageable memory to a device, on any GPU.
const CPU_UPLOAD: usize = 10 << 20;

/// Likewise in the other ways between the host and a device.
const CPU_COPY: usize = 64 << 10;

const PAGEABLE: UsmType = UsmType::UNKNOWN;

enum Shortcut {
    /// The call waits for the list and the events, and then copies. A region is never copied so.
    OnCpu,
    /// The call reads pageable memory at once, out of turn, unless the copy has an event to wait
    /// for.
    Staged,
}

/// The kinds of memory at the two ends.
fn kinds(context: &Shared, to: *mut u8, from: *mut u8) -> Result<(UsmType, UsmType)> {
    let kind = |address: *mut u8| memory::kind_at(context, address.cast()).map(|found| found.0);
    Ok((kind(to)?, kind(from)?))
}

fn is_between_host_and_device(kinds: (UsmType, UsmType)) -> bool {
    matches!(
        kinds,
        (UsmType::DEVICE, UsmType::HOST | PAGEABLE) | (UsmType::HOST | PAGEABLE, UsmType::DEVICE)
    )
}

/// Whether it is a long copy between the host and a device. The compute engines are faster at the
/// rest.
#[inline]
pub fn suits_copy_engine(context: &Shared, to: *mut u8, from: *mut u8, size: usize) -> bool {
    size >= LONG_COPY && kinds(context, to, from).is_ok_and(is_between_host_and_device)
}

/// The shortcut that the driver might take.
fn shortcut(kinds: (UsmType, UsmType), size: usize) -> Option<Shortcut> {
    let most = if kinds.1 == PAGEABLE { CPU_UPLOAD } else { CPU_COPY };
    match kinds {
        _ if is_between_host_and_device(kinds) && size <= most => Some(Shortcut::OnCpu),
        (PAGEABLE, _) | (_, PAGEABLE) => Some(Shortcut::Staged),
        _ => None,
    }
}

/// Adds a copy to a stream.
///
/// # Safety
/// Both ends stay valid until it completes.
pub unsafe fn add(
    at: Placement,
    to: *mut u8,
    from: *mut u8,
    size: usize,
) -> Result<Option<Signal>> {
    // SAFETY: the caller's promise, and the stream gives a locked list and live events.
    let plain = |ends| unsafe { append(to, from, size, ends) };
    if at.stream.is_known_unused() && at.wait.iter().all(|signal| signal.is_known_done()) {
        return at.add(plain);
    }
    let Some(shortcut) = shortcut(kinds(at.context, to, from)?, size) else { return at.add(plain) };
    let is_done = |signal: &&Signal| matches!(signal.is_done(), Ok(true));
    if at.wait.iter().all(is_done) && at.stream.poll(0)? {
        return at.add(plain);
    }
    match shortcut {
        Shortcut::OnCpu => {
            let row = |start| Pitched { start: Place::Address(start), row: size, slice: size };
            // SAFETY: as for the plain copy.
            at.add(|ends| unsafe { append_box(&row(to), &row(from), [size, 1, 1], ends) })
        }
        Shortcut::Staged => {
            let signalled = at.context.host_events.take(None)?;
            signalled.raise()?;
            let wait = [at.wait, &[&signalled]].concat();
            Placement { wait: &wait, ..at }.add(plain)
        }
    }
}

/// Appends a copy to a list.
///
/// # Safety
/// Both ends are valid whenever it runs, and no other thread uses the list.
pub unsafe fn append(to: *mut u8, from: *mut u8, size: usize, ends: Ends) -> Result {
    let Ends { list, signal, count, wait } = ends;
    // SAFETY: the caller's promise.
    unsafe {
        ze!(zeCommandListAppendMemoryCopy(list, to.cast(), from.cast(), size, signal, count, wait))
    }
}

/// Appends a copy of a box to a list.
///
/// # Safety
/// As for [`append`].
pub unsafe fn append_box(
    to: &Pitched<LevelZero>,
    from: &Pitched<LevelZero>,
    extent: [usize; 3],
    Ends { list, signal, count, wait }: Ends,
) -> Result {
    let [width, height, depth] = extent.map(|side| side as u32);
    let region = ze_copy_region_t { width, height, depth, ..Default::default() };
    let [(to, to_row, to_slice), (from, from_row, from_slice)] =
        [to, from].map(|end| (end.start.address().cast(), end.row as u32, end.slice as u32));
    // SAFETY: the caller's promise.
    unsafe {
        ze!(zeCommandListAppendMemoryCopyRegion(
            list, to, &region, to_row, to_slice, from, &region, from_row, from_slice, signal,
            count, wait
        ))
    }
}
