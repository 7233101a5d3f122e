//! A range of addresses from which one owner's memory comes.
//!
//! A device's arena can be touched only while something holds it open, such as a command of that
//! device. A host, or another device's kernel, that follows a pointer into it at any other time
//! crashes, as it would on hardware.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::Memory;
use crate::store::{self, Part};

pub const PAGE: usize = 4096;
/// Addresses are used in turn, so a freed one comes back only after this many bytes.
pub const SPAN: usize = 1 << 40;
/// How many freed blocks keep their poison before their pages go back to the system.
const QUARANTINE: usize = 32;
const OPEN: i32 = libc::PROT_READ | libc::PROT_WRITE;

pub struct Arena {
    start: usize,
    /// What is behind it.
    whole: Part,
    /// The bytes that clients hold.
    used: AtomicUsize,
    /// How many hold it open.
    holders: Mutex<usize>,
    blocks: Mutex<Blocks>,
}

#[derive(Default)]
struct Blocks {
    /// The length of each block that is in use or in quarantine, by its offset.
    taken: BTreeMap<usize, usize>,
    freed: VecDeque<usize>,
    next: usize,
}

/// Keeps an arena open.
pub struct Open<'a>(&'a Arena);

impl Arena {
    /// The arena of a file's `index`th span.
    pub fn new(file: Arc<File>, index: usize) -> Result<Arc<Self>, String> {
        let whole = Part { file, offset: index * SPAN, length: SPAN };
        // SAFETY: the system chooses the addresses.
        let start = unsafe { whole.map(None, libc::PROT_NONE) }?;
        let (used, holders, blocks) = Default::default();
        Ok(Arc::new(Self { start, whole, used, holders, blocks }))
    }

    /// What is behind some of its addresses.
    pub fn part(&self, bytes: &Range<usize>) -> Part {
        self.whole.slice(bytes.start - self.start..bytes.end - self.start)
    }

    /// Puts something else behind a block that was taken, or its own part again.
    pub fn show(&self, block: &Range<usize>, part: &Part) -> Result<(), String> {
        let _open = self.open();
        // SAFETY: the block is the caller's.
        unsafe { part.map(Some(block.start), OPEN) }.map(drop)
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start..self.start + SPAN
    }

    pub fn open(&self) -> Open<'_> {
        let mut holders = self.holders.lock();
        if *holders == 0 {
            store::protect(&self.addresses(), OPEN);
        }
        *holders += 1;
        Open(self)
    }

    pub fn available(&self) -> usize {
        Memory::CAPACITY - self.used.load(Relaxed)
    }

    /// As [`Self::take`], if there is room for a client to hold `size` bytes more.
    pub fn take_charged(&self, size: usize, length: usize) -> Option<Range<usize>> {
        let charge = |used| (size <= Memory::CAPACITY - used).then(|| used + size);
        self.used.fetch_update(Relaxed, Relaxed, charge).ok()?;
        let block = self.take(length);
        if block.is_none() {
            self.refund(size);
        }
        block
    }

    pub fn refund(&self, size: usize) {
        self.used.fetch_sub(size, Relaxed);
    }

    /// Zeros that are never given back, since another process may have them, and room for a stamp.
    pub fn lasting(&self, length: usize) -> Result<Part, String> {
        let block = self.take(length + size_of::<u64>()).ok_or("there are no addresses left")?;
        Ok(self.part(&(block.start..block.start + length)))
    }

    /// Takes whole pages for `length` bytes.
    pub fn take(&self, length: usize) -> Option<Range<usize>> {
        let length = length.next_multiple_of(PAGE);
        let mut blocks = self.blocks.lock();
        let gap_from = |mut offset: usize| {
            for (&taken, &taken_length) in blocks.taken.range(offset..) {
                if offset + length <= taken {
                    break;
                }
                offset = taken + taken_length;
            }
            (offset + length <= SPAN).then_some(offset)
        };
        let offset = gap_from(blocks.next).or_else(|| gap_from(0))?;
        blocks.taken.insert(offset, length);
        blocks.next = offset + length;
        Some(self.start + offset..self.start + offset + length)
    }

    /// Gives back what [`Self::take`] gave.
    pub fn give_back(&self, block: &Range<usize>) {
        let mut blocks = self.blocks.lock();
        blocks.freed.push_back(block.start - self.start);
        if blocks.freed.len() > QUARANTINE
            && let Some(offset) = blocks.freed.pop_front()
            && let Some(length) = blocks.taken.remove(&offset)
        {
            self.whole.slice(offset..offset + length).discard();
        }
    }
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        let mut holders = self.0.holders.lock();
        *holders -= 1;
        if *holders == 0 {
            store::protect(&self.0.addresses(), libc::PROT_NONE);
        }
    }
}
