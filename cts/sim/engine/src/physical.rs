//! Physical memory: blocks that have no address until they are mapped.

use std::ffi::CStr;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::ops::Range;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::arena::Arena;
use crate::memory::{JUNK, paint};
use crate::store::{self, Part, Subject, Ticket};
use crate::{Kind, Memory, engine};

const DESCRIPTOR: &CStr = c"unirt-sim-handle";

/// A block, which lasts while a clone or a mapping has it. A face counts its handles to one.
#[derive(Clone)]
pub struct Physical(Arc<Block>);

struct Block {
    part: Part,
    kind: Kind,
    device: usize,
    /// Where it came from, unless that is another process.
    home: Option<(Arc<Arena>, Range<usize>)>,
    is_exported: AtomicBool,
}

impl Memory {
    /// A new block, full of junk, if there is room. The size is a whole number of pages.
    pub fn create_physical(&self, kind: Kind, device: usize, size: usize) -> Option<Physical> {
        let arena = self.arena_of(kind, device);
        let pages = arena.take_charged(size, size.checked_add(size_of::<u64>())?)?;
        let _open = arena.open();
        paint(&pages, JUNK);
        let part = arena.part(&(pages.start..pages.start + size));
        let home = Some((arena.clone(), pages));
        Some(Physical(Arc::new(Block { part, kind, device, home, is_exported: false.into() })))
    }
}

impl Physical {
    /// Its bytes.
    pub fn size(&self) -> usize {
        self.0.part.length
    }

    /// Where it is.
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// The device that it is on, or for which it was made.
    pub fn device(&self) -> usize {
        self.0.device
    }

    pub(crate) fn part(&self) -> &Part {
        &self.0.part
    }

    /// A ticket for it, which is good until this process ends.
    pub fn ticket(&self) -> Result<Ticket, String> {
        self.0.is_exported.store(true, Relaxed);
        self.0.part.ticket(Subject::Physical, [self.kind() as usize, self.device()])
    }

    /// Opens the block of a [`Self::ticket`]. It outlasts the process that made it.
    pub fn open(ticket: &Ticket) -> Result<Self, String> {
        let (part, words) = Part::redeem(ticket, Subject::Physical)?;
        let (kind, device) = engine().memory.place(words)?;
        Ok(Self(Arc::new(Block { part, kind, device, home: None, is_exported: true.into() })))
    }

    /// A descriptor that stands for it. Like a real driver's, it must be passed as it is, through
    /// a socket or `pidfd_getfd`: one that is opened anew through `/proc` stands for nothing.
    pub fn descriptor(&self) -> Result<OwnedFd, String> {
        let mut file = &*store::create(DESCRIPTOR, 0)?;
        count_descriptors_at_exit();
        let written = file.write_all(&self.ticket()?).and_then(|()| file.try_clone());
        written.map(OwnedFd::from).map_err(|error| format!("cannot export: {error}"))
    }

    /// Opens the block of a [`Self::descriptor`].
    pub fn open_descriptor(descriptor: BorrowedFd<'_>) -> Result<Self, String> {
        count_descriptors_at_exit();
        let mut ticket: Ticket = [0; _];
        let read = descriptor.try_clone_to_owned().map(File::from).and_then(|mut file| {
            file.read_exact_at(&mut ticket, 0).and_then(|()| file.stream_position())
        });
        match read {
            Ok(position) if position == ticket.len() as u64 => Self::open(&ticket),
            _ => Err("the descriptor is not one that was exported".into()),
        }
    }
}

/// The client closes them itself, so only the system knows which are open.
fn count_descriptors_at_exit() {
    engine().ledger.count_at_exit("descriptor of physical memory", || {
        let all = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
        let files = all.filter_map(|entry| fs::read_link(entry.path()).ok());
        let name = DESCRIPTOR.to_string_lossy();
        files.filter(|file| file.to_string_lossy().contains(&*name)).count() as u64
    });
}

impl Drop for Block {
    fn drop(&mut self) {
        let Some((arena, pages)) = &self.home else { return };
        arena.refund(self.part.length);
        // Nothing tells when the last other process has done with it.
        if !self.is_exported.load(Relaxed) {
            self.part.discard();
            arena.give_back(pages);
        }
    }
}
