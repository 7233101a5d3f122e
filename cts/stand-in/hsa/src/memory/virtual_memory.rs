//! Reserved addresses, physical memory, and mappings of the one to the other.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Range;
use std::os::fd::IntoRawFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use super::page_table::{Backing, Entry, PageTable, page_table};
use super::pages::{ADDRESS_LIMIT, PAGE, Pages, duplicate, new_file, pages_around};
use super::pool::{COARSE_GRAINED, Charge, Pool};
use crate::abi::{Array, Error, Out, Status};
use crate::agent::{Agent, Agents};
use crate::lock;

/// The bits of `hsa_access_permission_t`.
const READ: u32 = 1;
const WRITE: u32 = 2;

/// By their first address. This lock is taken before the page table's.
static RESERVATIONS: Mutex<BTreeMap<u64, Pages>> = Mutex::new(BTreeMap::new());

/// Physical memory, which lives while it has a handle or a mapping.
pub struct Physical {
    /// One more byte follows the memory, and tells an importer the node that it is on.
    file: File,
    size: u64,
    pool: Pool,
    /// None if it was imported.
    _charge: Option<Charge>,
}

/// `hsa_amd_vmem_alloc_handle_t`. HIP files it as the memory's address, so it is one, as in ROCr:
/// the start of a range of that size, beyond all that a process can map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
struct Handle(u64);

static HANDLES: Mutex<BTreeMap<Handle, Arc<Physical>>> = Mutex::new(BTreeMap::new());

impl Handle {
    fn new(physical: Physical) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(2 * ADDRESS_LIMIT);
        let handle = Self(NEXT.fetch_add(physical.size, SeqCst));
        lock(&HANDLES).insert(handle, Arc::new(physical));
        handle
    }

    fn physical(self) -> Result<Arc<Physical>, Error> {
        lock(&HANDLES).get(&self).cloned().ok_or(Error::INVALID_ALLOCATION)
    }
}

fn whole_pages(start: u64, size: u64) -> Result<Range<u64>, Error> {
    Error::INVALID_ARGUMENT.unless(start.is_multiple_of(PAGE) && size.is_multiple_of(PAGE))?;
    pages_around(start, size)
}

fn reservation_at(reservations: &BTreeMap<u64, Pages>, address: u64) -> Result<&Pages, Error> {
    let nearest = reservations.range(..=address).next_back().map(|(_, pages)| pages);
    nearest.filter(|pages| pages.addresses().contains(&address)).ok_or(Error::INVALID_ARGUMENT)
}

fn is_any_mapped(table: &PageTable, pages: &Range<u64>) -> bool {
    let last = table.mappings.range(..pages.end).next_back();
    last.is_some_and(|(_, mapping)| mapping.entry.pages.end > pages.start)
}

/// Fails unless `pages` are exactly some whole mappings of physical memory.
fn check_whole_mappings(table: &PageTable, pages: &Range<u64>) -> Status {
    let mut next = pages.start;
    while next < pages.end {
        let mapping = table.mappings.get(&next).ok_or(Error::INVALID_ALLOCATION)?;
        Error::INVALID_ALLOCATION.unless(matches!(mapping.backing, Backing::Virtual(_)))?;
        next = mapping.entry.pages.end;
    }
    Error::INVALID_ARGUMENT.unless(next == pages.end)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_reserve(start: Out<u64>, size: u64, hint: u64) -> Status {
    whole_pages(0, size)?;
    let pages = Pages::reserve(size, hint)?;
    let first = pages.addresses().start;
    lock(&RESERVATIONS).insert(first, pages);
    start.put(first)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_free(start: u64, size: u64) -> Status {
    let pages = whole_pages(start, size)?;
    let mut reservations = lock(&RESERVATIONS);
    Error::INVALID_ARGUMENT.unless(reservation_at(&reservations, start)?.addresses() == pages)?;
    Error::RESOURCE_FREE.unless(!is_any_mapped(&page_table(), &pages))?;
    reservations.remove(&start);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_handle_create(
    pool: Pool,
    size: u64,
    _kind: u32,
    _flags: u64,
    handle: Out<Handle>,
) -> Status {
    whole_pages(0, size)?;
    let charge = Charge::new(pool.owner(), size)?;
    let file = new_file(size)?;
    file.write_all_at(&[pool.owner().node() as u8], size).map_err(|_| Error::OUT_OF_RESOURCES)?;
    handle.put(Handle::new(Physical { file, size, pool, _charge: Some(charge) }))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_handle_release(handle: Handle) -> Status {
    lock(&HANDLES).remove(&handle).map(drop).ok_or(Error::INVALID_ALLOCATION)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_export_shareable_handle(descriptor: Out<i32>, handle: Handle) -> Status {
    let file = handle.physical()?.file.try_clone().map_err(|_| Error::OUT_OF_RESOURCES)?;
    descriptor.put(file.into_raw_fd())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_import_shareable_handle(descriptor: i32, handle: Out<Handle>) -> Status {
    let file = duplicate(descriptor)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len()).saturating_sub(1);
    whole_pages(0, size)?;
    let mut node = [0];
    file.read_exact_at(&mut node, size).map_err(|_| Error::INVALID_ARGUMENT)?;
    let pool = Pool::new(Agent::of_node(node[0].into()), COARSE_GRAINED);
    handle.put(Handle::new(Physical { file, size, pool, _charge: None }))
}

/// No agent has access until it is given.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_map(start: u64, size: u64, offset: u64, handle: Handle) -> Status {
    let physical = handle.physical()?;
    let pages = whole_pages(start, size)?;
    Error::INVALID_ARGUMENT.unless(whole_pages(offset, size)?.end <= physical.size)?;
    let reservations = lock(&RESERVATIONS);
    let mut table = page_table();
    Error::INVALID_ARGUMENT.unless(!is_any_mapped(&table, &pages))?;
    reservation_at(&reservations, start)?.show(pages.clone(), &physical.file, offset)?;
    let entry = Entry::new(pages, physical.pool, Agents::default());
    table.insert(entry, Backing::Virtual(physical));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_unmap(start: u64, size: u64) -> Status {
    let pages = whole_pages(start, size)?;
    let reservations = lock(&RESERVATIONS);
    let mut table = page_table();
    check_whole_mappings(&table, &pages)?;
    table.mappings.retain(|start, _| !pages.contains(start));
    reservation_at(&reservations, start)?.hide(pages)
}

/// `hsa_amd_memory_access_desc_t`.
#[repr(C)]
struct Access {
    permissions: u32,
    agent: Agent,
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_set_access(
    start: u64,
    size: u64,
    accesses: Array<Access>,
    count: usize,
) -> Status {
    let pages = whole_pages(start, size)?;
    let mut table = page_table();
    check_whole_mappings(&table, &pages)?;
    for (_, mapping) in table.mappings.range_mut(pages) {
        let entry = &mut mapping.entry;
        for &Access { permissions, agent } in accesses.first(count) {
            Error::INVALID_AGENT.unless(permissions == 0 || entry.pool.is_reachable_by(agent))?;
            entry.readers.set(agent, permissions & READ != 0);
            entry.writers.set(agent, permissions & WRITE != 0);
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_get_access(address: u64, permissions: Out<u32>, agent: Agent) -> Status {
    let mut table = page_table();
    let entry = &table.mapping_at(address).ok_or(Error::INVALID_ALLOCATION)?.entry;
    let bit = |agents: Agents, bit| if agents.contains(agent) { bit } else { 0 };
    permissions.put(bit(entry.readers, READ) | bit(entry.writers, WRITE))
}
