//! Allocations: who owns them, who may reach them, and what they hold when new and when freed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::{mem, ptr, slice};

use parking_lot::RwLock;

use crate::arena::{self, Arena, Open};
use crate::space::{Entered, Space};
use crate::{engine, store};

/// What new memory holds.
pub const JUNK: u8 = 0xcb;
/// What freed memory holds.
const POISON: u8 = 0xdf;
/// Junk and poison go this far into a block from each end, so that a huge one costs no pages.
const PAINTED: usize = 2 << 20;
/// The least junk on each side of an allocation, which must still be there when it is freed.
pub const MARGIN: usize = 64;

/// Where memory is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// On the host, within reach of devices.
    Host,
    /// On one device.
    Device,
    /// Wherever it is used.
    Shared,
}

/// How the driver came to know some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// [`Memory::allocate`].
    Own,
    /// [`Memory::adopt`].
    Adopted,
    /// [`Memory::register`].
    Registered,
    /// [`Memory::import`].
    Opened,
    /// [`Space::map`].
    Mapped,
}

/// Memory that the driver knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// Its addresses.
    pub bytes: Range<usize>,
    /// Where it is.
    pub kind: Kind,
    /// The device that it is on, or for which it was made.
    pub device: usize,
    /// How it came to be known.
    pub origin: Origin,
    /// The pages of an arena that are around it, if it is in one.
    pub(crate) block: Range<usize>,
}

impl Allocation {
    fn outside_arenas(origin: Origin, kind: Kind, device: usize, bytes: Range<usize>) -> Self {
        Self { bytes, kind, device, origin, block: 0..0 }
    }

    pub(crate) fn name(&self) -> &'static str {
        match (self.origin, self.kind) {
            (Origin::Registered, _) => "registration of host memory",
            (Origin::Opened, _) => "opened allocation",
            (Origin::Mapped, _) => "mapping",
            (_, Kind::Host) => "host allocation",
            (_, Kind::Device) => "device allocation",
            (_, Kind::Shared) => "shared allocation",
        }
    }
}

/// All memory that devices can reach.
pub struct Memory {
    /// One for each device, and a last one for host and shared memory.
    arenas: Vec<Arc<Arena>>,
    /// The ranges into which the client maps physical memory.
    pub space: Space,
    state: RwLock<State>,
}

#[derive(Default)]
struct State {
    allocations: BTreeMap<usize, Allocation>,
    /// A device, and another whose memory its kernels reach.
    peers: BTreeSet<(usize, usize)>,
}

impl Memory {
    /// The bytes that each device has. The host has as many.
    pub const CAPACITY: usize = 16 << 30;

    pub(crate) fn new(devices: usize) -> Result<Self, String> {
        let file = store::create(c"unirt-sim-memory", (devices + 1) * arena::SPAN)?;
        let arenas = (0..=devices).map(|index| Arena::new(file.clone(), index));
        let arenas = arenas.collect::<Result<Vec<_>, _>>()?;
        mem::forget(arenas[devices].open());
        Ok(Self { arenas, space: Space::default(), state: RwLock::default() })
    }

    pub(crate) fn devices(&self) -> usize {
        self.arenas.len() - 1
    }

    pub(crate) fn host_arena(&self) -> &Arc<Arena> {
        &self.arenas[self.devices()]
    }

    pub(crate) fn arena_of(&self, kind: Kind, device: usize) -> &Arc<Arena> {
        if kind == Kind::Device { &self.arenas[device] } else { self.host_arena() }
    }

    /// The address of new memory, if there is room. It has the alignment asked for (a power of
    /// two) and no better, so that nobody comes to rely on luck.
    pub fn allocate(&self, kind: Kind, device: usize, size: usize, align: usize) -> Option<usize> {
        let (arena, align) = (self.arena_of(kind, device), align.max(MARGIN));
        if size.max(align) > Self::CAPACITY {
            return None;
        }
        let block = arena.take_charged(size, size + 3 * align + MARGIN)?;
        let start = block.start.next_multiple_of(2 * align) + align;
        let _open = arena.open();
        paint(&block, JUNK);
        let bytes = start..start + size;
        margins(&bytes).iter().for_each(|margin| paint(margin, JUNK));
        let allocation = Allocation { bytes, kind, device, origin: Origin::Own, block };
        engine().ledger.created(allocation.name());
        self.insert(allocation);
        Some(start)
    }

    /// False if part of it is known already.
    pub(crate) fn insert(&self, new: Allocation) -> bool {
        let allocations = &mut self.state.write().allocations;
        let before = allocations.range(..new.bytes.end).next_back();
        let is_new = before.is_none_or(|(_, other)| other.bytes.end <= new.bytes.start);
        if is_new {
            allocations.insert(new.bytes.start, new);
        }
        is_new
    }

    /// Makes known some memory that is not ours, such as a module's variable. False if part of it
    /// is known already.
    pub fn adopt(&self, kind: Kind, device: usize, bytes: Range<usize>) -> bool {
        self.insert(Allocation::outside_arenas(Origin::Adopted, kind, device, bytes))
    }

    /// Makes the program's own memory host memory, until it is freed. Gives false if part of it is
    /// known already, and fails if it is not the program's.
    pub fn register(&self, device: usize, start: usize, size: usize) -> Result<bool, String> {
        let end = start.checked_add(size).filter(|_| size > 0).ok_or("the size is impossible")?;
        let page = start / arena::PAGE * arena::PAGE;
        // SAFETY: it only asks whether the pages exist.
        let exists = unsafe { libc::msync(page as _, end - page, libc::MS_ASYNC) } == 0;
        if !exists || self.is_simulated(start) {
            return Err(format!("{size} bytes at {start:#x} are not the program's own memory"));
        }
        let new = Allocation::outside_arenas(Origin::Registered, Kind::Host, device, start..end);
        let name = new.name();
        let is_new = self.insert(new);
        if is_new {
            engine().ledger.created(name);
        }
        Ok(is_new)
    }

    /// Frees the allocation that starts at an address, or forgets, unregisters or closes it.
    /// Fails if there is none, or if something wrote just outside it.
    pub fn free(&self, start: usize) -> Result<(), String> {
        let found = self.state.write().allocations.remove(&start);
        let found = found.ok_or_else(|| format!("no allocation starts at {start:#x}"))?;
        if found.origin != Origin::Adopted {
            engine().ledger.destroyed(found.name());
        }
        let (arena, block) = (self.arena_of(found.kind, found.device), &found.block);
        match found.origin {
            Origin::Own => retire(arena, &found),
            Origin::Opened => {
                arena.show(block, &arena.part(block)).map(|()| arena.give_back(block))
            }
            _ => Ok(()),
        }
    }

    /// The bytes that a device has left.
    pub fn available(&self, device: usize) -> usize {
        self.arenas[device].available()
    }

    /// The allocation, or the mapping, that holds an address.
    pub fn find(&self, address: usize) -> Option<Allocation> {
        let mapped = || {
            let window = self.space.window(address)?;
            let (kind, device) = (window.physical.kind(), window.physical.device());
            Some(Allocation::outside_arenas(Origin::Mapped, kind, device, window.mapping))
        };
        let state = self.state.read();
        let before = state.allocations.range(..=address).next_back().map(|(_, found)| found);
        before.filter(|found| found.bytes.contains(&address)).cloned().or_else(mapped)
    }

    /// The allocation that holds all of `length` bytes, or none for ordinary host memory.
    /// Fails for bytes that run past the end of an allocation, or that were freed. They may run
    /// from one mapping into the next.
    pub fn locate(&self, address: usize, length: usize) -> Result<Option<Allocation>, String> {
        match self.find(address) {
            Some(found) if found.origin == Origin::Mapped => {
                self.space.windows(address, length.max(1)).map(|_| Some(found))
            }
            Some(found) if length > found.bytes.end - address => Err(format!(
                "{length} bytes at offset {} overrun a {} of {}",
                address - found.bytes.start,
                found.name(),
                found.bytes.len()
            )),
            None if address < arena::PAGE || self.is_simulated(address) => {
                Err(format!("{address:#x} is in no live allocation"))
            }
            found => Ok(found),
        }
    }

    fn is_simulated(&self, address: usize) -> bool {
        self.arena_at(address).is_some() || self.space.has_had(address)
    }

    fn arena_at(&self, address: usize) -> Option<&Arc<Arena>> {
        self.arenas.iter().find(|arena| arena.addresses().contains(&address))
    }

    /// Lets the kernels of `device` reach the memory of `owner`, or no longer.
    /// False if that changes nothing.
    pub fn set_peer_access(&self, device: usize, owner: usize, on: bool) -> bool {
        let peers = &mut self.state.write().peers;
        if on { peers.insert((device, owner)) } else { peers.remove(&(device, owner)) }
    }

    /// Whether the kernels of `device` reach an allocation. For a mapping, [`Space::permits`] says.
    pub fn reaches(&self, device: usize, allocation: &Allocation) -> bool {
        allocation.kind != Kind::Device
            || allocation.origin == Origin::Mapped
            || self.is_peer(device, allocation.device)
    }

    fn is_peer(&self, device: usize, owner: usize) -> bool {
        device == owner || self.state.read().peers.contains(&(device, owner))
    }

    /// Runs a kernel of `device`, with the memory of the device and of its peers within reach.
    pub fn run_kernel<T>(&self, device: usize, kernel: impl FnOnce() -> T) -> T {
        let owners = self.arenas.iter().enumerate();
        let reached = owners.filter(|(owner, _)| self.is_peer(device, *owner));
        let _open: Vec<_> = reached.map(|(_, arena)| arena.open()).collect();
        let _mapped = self.space.enter(Some(device));
        kernel()
    }

    /// Brings an address within reach.
    pub(crate) fn open(&self, address: usize) -> (Option<Open<'_>>, Option<Entered<'_>>) {
        let mapped = self.space.has_had(address).then(|| self.space.enter(None));
        (self.arena_at(address).map(|arena| arena.open()), mapped)
    }
}

/// Checks the margins of an allocation that was freed, and poisons it.
fn retire(arena: &Arena, freed: &Allocation) -> Result<(), String> {
    let Allocation { bytes, block, .. } = freed;
    arena.refund(bytes.len());
    let _open = arena.open();
    let is_intact = margins(bytes).iter().all(|margin| {
        // SAFETY: the margins lie in the block, whose arena is open.
        unsafe { slice::from_raw_parts(margin.start as *const u8, MARGIN) == [JUNK; MARGIN] }
    });
    if block.len() > 2 * PAINTED {
        arena.part(block).discard();
    }
    paint(block, POISON);
    arena.give_back(block);
    let overrun = || format!("something wrote outside a {} of {} bytes", freed.name(), bytes.len());
    is_intact.then_some(()).ok_or_else(overrun)
}

fn margins(bytes: &Range<usize>) -> [Range<usize>; 2] {
    [bytes.start - MARGIN..bytes.start, bytes.end..bytes.end + MARGIN]
}

/// Fills the ends of a block whose arena is open.
pub fn paint(block: &Range<usize>, byte: u8) {
    let head = block.len().min(PAINTED);
    let tail = (block.len() - head).min(PAINTED);
    // SAFETY: both parts lie in the block, which no client owns just now.
    unsafe {
        ptr::write_bytes(block.start as *mut u8, byte, head);
        ptr::write_bytes((block.end - tail) as *mut u8, byte, tail);
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::os::fd::AsRawFd;

    use super::*;

    /// The byte at an address, if it is within reach. The system call fails where a load would crash.
    fn peek(address: usize) -> Option<u8> {
        let (mut reader, writer) = io::pipe().unwrap();
        // SAFETY: the kernel checks the address.
        (unsafe { libc::write(writer.as_raw_fd(), address as _, 1) } == 1).then(|| {
            let mut byte = [0];
            io::Read::read_exact(&mut reader, &mut byte).unwrap();
            byte[0]
        })
    }

    #[test]
    fn device_memory_is_within_reach_of_its_device_and_its_peers_alone() {
        let memory = Memory::new(2).unwrap();
        let address = memory.allocate(Kind::Device, 0, 8, 256).unwrap();
        let seen_by = |device| memory.run_kernel(device, || peek(address));
        assert_eq!([peek(address), seen_by(0), seen_by(1)], [None, Some(JUNK), None]);
        assert!(memory.set_peer_access(1, 0, true));
        assert_eq!([seen_by(1), peek(address)], [Some(JUNK), None]);
        memory.free(address).unwrap();
    }

    #[test]
    fn mapped_pages_are_within_reach_of_those_with_a_right_to_them() {
        let (memory, page) = (Memory::new(2).unwrap(), arena::PAGE);
        let (space, block) = (&memory.space, memory.create_physical(Kind::Device, 0, 2 * page));
        let at = space.reserve(2 * page, 0).unwrap();
        space.map(at, 2 * page, &block.unwrap(), 0).unwrap();
        space.allow(at + page, page, crate::User::Device(1), crate::Access::Read).unwrap();
        let seen_by = |device| memory.run_kernel(device, || [peek(at), peek(at + page)]);
        assert_eq!([seen_by(0), seen_by(1)], [[None, None], [None, Some(JUNK)]]);
        assert_eq!(peek(at + page), None);
        space.unmap(at, 2 * page).and_then(|()| space.free(at, 2 * page)).unwrap();
        assert_eq!(memory.available(0), Memory::CAPACITY);
    }

    #[test]
    fn freed_memory_is_poisoned_and_known_for_freed() {
        let memory = Memory::new(1).unwrap();
        let address = memory.allocate(Kind::Host, 0, 100, 256).unwrap();
        assert_eq!(address % 512, 256);
        assert!(memory.locate(address + 1, 99).is_ok() && memory.locate(address + 1, 100).is_err());
        memory.free(address).unwrap();
        assert_eq!(peek(address), Some(POISON));
        assert!(memory.locate(address, 1).is_err() && memory.free(address).is_err());
    }

    #[test]
    fn a_write_past_the_end_is_found_when_the_memory_is_freed() {
        let memory = Memory::new(1).unwrap();
        let address = memory.allocate(Kind::Shared, 0, 100, 256).unwrap();
        // SAFETY: the byte is in the margin.
        unsafe { *((address + 100) as *mut u8) = 0 };
        assert!(memory.free(address).unwrap_err().contains("wrote outside"));
    }

    #[test]
    fn huge_allocations_work_up_to_the_capacity_however_often() {
        let memory = Memory::new(1).unwrap();
        let huge = || memory.allocate(Kind::Device, 0, 9 << 30, 256);
        for _ in 0..130 {
            let address = huge().unwrap();
            assert_eq!(huge(), None);
            memory.free(address).unwrap();
        }
    }
}
