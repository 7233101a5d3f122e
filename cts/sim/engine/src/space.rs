//! Reserved ranges of addresses, the physical memory that is mapped into them, and who may use it.
//!
//! As with an arena, the pages can be touched only while something that has the right runs.

use std::collections::BTreeMap;
use std::ops::Range;

use parking_lot::Mutex;

use crate::arena::PAGE;
use crate::{Physical, engine, store};

const RESERVATION: &str = "reserved range";
const MAPPING: &str = "mapping";

/// What may be done with mapped memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Nothing, as at first.
    #[default]
    None,
    /// Reading.
    Read,
    /// Reading and writing.
    ReadWrite,
}

/// Who touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum User {
    /// The program itself.
    Host,
    /// The commands of a device.
    Device(usize),
}

/// Addresses with one block behind them, and the same rights throughout.
#[derive(Clone)]
pub struct Window {
    /// Its addresses.
    pub bytes: Range<usize>,
    /// Those of the call that mapped it, of which a change of rights may have made several windows.
    pub mapping: Range<usize>,
    /// What is behind it.
    pub physical: Physical,
    rights: BTreeMap<User, Access>,
}

impl Window {
    /// What a user may do with it.
    pub fn access(&self, user: User) -> Access {
        self.rights.get(&user).copied().unwrap_or_default()
    }
}

/// The reserved ranges of the process. All sizes and addresses are in whole pages of 4 KiB; a face
/// checks its vendor's granularity.
#[derive(Default)]
pub struct Space(Mutex<State>);

#[derive(Default)]
struct State {
    /// The end of each, by its start.
    reserved: BTreeMap<usize, usize>,
    /// Those that were freed. They are not used again, so that a stale pointer is known as one.
    retired: BTreeMap<usize, usize>,
    windows: BTreeMap<usize, Window>,
    /// How many kernels each device is running. Under None are the copies, which were checked.
    running: BTreeMap<Option<usize>, usize>,
}

/// Keeps windows within reach.
pub struct Entered<'a>(&'a Space, Option<usize>);

fn holding(ranges: &BTreeMap<usize, usize>, address: usize) -> Option<Range<usize>> {
    let (&start, &end) = ranges.range(..=address).next_back()?;
    (address < end).then_some(start..end)
}

fn pages(start: usize, size: usize) -> Result<Range<usize>, String> {
    let end = start.checked_add(size).filter(|_| size > 0 && (start | size).is_multiple_of(PAGE));
    Ok(start..end.ok_or_else(|| format!("{size} bytes at {start:#x} are not whole pages"))?)
}

impl Space {
    /// The start of a new range, if there is room. It has the alignment asked for (a power of two)
    /// and no better.
    pub fn reserve(&self, size: usize, align: usize) -> Option<usize> {
        let align = align.max(PAGE);
        // SAFETY: the system chooses the addresses.
        let taken = unsafe { store::reserve(None, size.checked_add(align.checked_mul(3)?)?) };
        let start = taken.ok()?.next_multiple_of(2 * align) + align;
        self.0.lock().reserved.insert(start, start + size);
        engine().ledger.created(RESERVATION);
        Some(start)
    }

    /// Frees a whole range, in which nothing may be mapped.
    pub fn free(&self, start: usize, size: usize) -> Result<(), String> {
        let (bytes, mut state) = (pages(start, size)?, self.0.lock());
        if state.reserved.get(&start) != Some(&bytes.end) {
            return Err(format!("{size} bytes at {start:#x} are not one whole reserved range"));
        }
        if !state.overlapping(&bytes).is_empty() {
            return Err("part of the range is still mapped".into());
        }
        state.reserved.remove(&start);
        state.retired.insert(start, bytes.end);
        engine().ledger.destroyed(RESERVATION);
        Ok(())
    }

    /// The live range that holds an address.
    pub fn reservation(&self, address: usize) -> Option<Range<usize>> {
        holding(&self.0.lock().reserved, address)
    }

    /// Maps `size` bytes of a block, from `offset`, with no rights for anybody.
    pub fn map(&self, at: usize, size: usize, of: &Physical, offset: usize) -> Result<(), String> {
        let (bytes, source, mut state) = (pages(at, size)?, pages(offset, size)?, self.0.lock());
        if source.end > of.size() {
            return Err(format!("{size} bytes at {offset} overrun a block of {}", of.size()));
        }
        if holding(&state.reserved, at).is_none_or(|range| range.end < bytes.end) {
            return Err(format!("{size} bytes at {at:#x} are not within one reserved range"));
        }
        if !state.overlapping(&bytes).is_empty() {
            return Err("part of the range is mapped already".into());
        }
        // SAFETY: the addresses are reserved, and nothing is there.
        unsafe { of.part().slice(source).map(Some(at), libc::PROT_NONE) }?;
        let (mapping, physical) = (bytes.clone(), of.clone());
        state.windows.insert(at, Window { bytes, mapping, physical, rights: BTreeMap::new() });
        engine().ledger.created(MAPPING);
        Ok(())
    }

    /// Unmaps one whole mapping, or several that adjoin.
    pub fn unmap(&self, at: usize, size: usize) -> Result<(), String> {
        let (bytes, mut state) = (pages(at, size)?, self.0.lock());
        let windows = state.covering(&bytes)?;
        if windows.iter().any(|it| it.mapping.start < at || it.mapping.end > bytes.end) {
            return Err("the range has only part of a mapping".into());
        }
        // SAFETY: the addresses are ours. A command that still uses them is the client's fault.
        unsafe { store::reserve(Some(at), size) }?;
        for window in windows {
            state.windows.remove(&window.bytes.start);
            if window.bytes.start == window.mapping.start {
                engine().ledger.destroyed(MAPPING);
            }
        }
        Ok(())
    }

    /// Sets a user's rights to pages, all of which must be mapped.
    pub fn allow(&self, at: usize, size: usize, user: User, to: Access) -> Result<(), String> {
        let (bytes, mut state) = (pages(at, size)?, self.0.lock());
        for window in state.covering(&bytes)? {
            let Range { start, end } = window.bytes;
            let (low, high) = (start.max(at), end.min(bytes.end));
            for piece in [start..low, low..high, high..end].into_iter().filter(|it| !it.is_empty())
            {
                let mut piece = Window { bytes: piece, ..window.clone() };
                if piece.bytes.start == low {
                    piece.rights.insert(user, to);
                }
                state.protect(&piece);
                state.windows.insert(piece.bytes.start, piece);
            }
        }
        Ok(())
    }

    /// The windows that hold some bytes, in order. Fails unless all of the bytes are mapped.
    pub fn windows(&self, at: usize, size: usize) -> Result<Vec<Window>, String> {
        self.0.lock().covering(&(at..at.saturating_add(size)))
    }

    /// Fails if the bytes start in a reserved range, and the user lacks the right to any of them.
    pub fn permits(&self, user: User, at: usize, size: usize, need: Access) -> Result<(), String> {
        if !self.has_had(at) || self.windows(at, size)?.iter().all(|it| it.access(user) >= need) {
            return Ok(());
        }
        Err(format!("{user:?} has no {need:?} access to {size} mapped bytes at {at:#x}"))
    }

    /// Whether an address is in a range, live or freed.
    pub(crate) fn has_had(&self, address: usize) -> bool {
        let state = self.0.lock();
        holding(&state.reserved, address).or_else(|| holding(&state.retired, address)).is_some()
    }

    /// The window that holds an address.
    pub fn window(&self, address: usize) -> Option<Window> {
        let state = self.0.lock();
        let (_, window) = state.windows.range(..=address).next_back()?;
        window.bytes.contains(&address).then(|| window.clone())
    }

    /// Brings within reach what a device's kernels may use, or with None all that is mapped.
    pub(crate) fn enter(&self, device: Option<usize>) -> Entered<'_> {
        self.0.lock().count(device, 1);
        Entered(self, device)
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        self.0.0.lock().count(self.1, -1);
    }
}

impl State {
    fn overlapping(&self, bytes: &Range<usize>) -> Vec<Window> {
        let before_end = self.windows.range(..bytes.end).rev().map(|(_, window)| window);
        let mut found = Vec::from_iter(before_end.take_while(|it| it.bytes.end > bytes.start));
        found.reverse();
        found.into_iter().cloned().collect()
    }

    fn covering(&self, bytes: &Range<usize>) -> Result<Vec<Window>, String> {
        let windows = self.overlapping(bytes);
        let shared = |it: &Window| it.bytes.end.min(bytes.end) - it.bytes.start.max(bytes.start);
        if windows.is_empty() || windows.iter().map(shared).sum::<usize>() < bytes.len() {
            return Err(format!(
                "not all of {} bytes at {:#x} are mapped",
                bytes.len(),
                bytes.start
            ));
        }
        Ok(windows)
    }

    fn count(&mut self, device: Option<usize>, change: isize) {
        let count = self.running.entry(device).or_default();
        let was_idle = *count == 0;
        *count = count.saturating_add_signed(change);
        if was_idle || *count == 0 {
            self.windows.values().for_each(|window| self.protect(window));
        }
    }

    fn protect(&self, window: &Window) {
        let running = self.running.iter().filter(|(_, count)| **count > 0);
        let right = |device: Option<usize>| {
            device.map_or(Access::ReadWrite, |device| window.access(User::Device(device)))
        };
        let most =
            running.map(|(device, _)| right(*device)).fold(window.access(User::Host), Ord::max);
        let protection = match most {
            Access::None => libc::PROT_NONE,
            Access::Read => libc::PROT_READ,
            Access::ReadWrite => libc::PROT_READ | libc::PROT_WRITE,
        };
        store::protect(&window.bytes, protection);
    }
}
