//! A GPU's memory, and the handles with which another process opens it.
//!
//! It all lies in one sparse file, each allocation at the offset that is its address. Another
//! process opens that file through `/proc`. The bytes behind an allocation's guard page hold the
//! stamp that makes its handle good, until it is freed.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::process;
use std::sync::LazyLock;

use super::page_table::{Backing, Entry, Mapping, page_table};
use super::pages::{ADDRESS_LIMIT, PAGE, Pages, new_file};
use super::pool::{COARSE_GRAINED, Pool};
use crate::abi::{Array, Error, Out, Status};
use crate::agent::{Agent, Agents};
use crate::system::now;

static FILE: LazyLock<Result<File, Error>> = LazyLock::new(|| new_file(ADDRESS_LIMIT));

fn file() -> Result<&'static File, Error> {
    FILE.as_ref().map_err(|&error| error)
}

/// An allocation on a GPU.
pub struct Vram {
    pages: Pages,
    process: u32,
    stamp: u64,
}

impl Vram {
    pub fn commit(pages: Pages) -> Result<Self, Error> {
        pages.show(pages.addresses(), file()?, pages.addresses().start)?;
        Ok(Self { pages, process: process::id(), stamp: now() })
    }
}

impl Drop for Vram {
    fn drop(&mut self) {
        // A forked child shares the file, and must leave its parent's memory alone.
        let (true, Ok(file)) = (self.process == process::id(), file()) else { return };
        let pages = self.pages.addresses();
        let size = pages.end + PAGE - pages.start;
        let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
        // SAFETY: the client has given the memory up.
        unsafe { libc::fallocate(file.as_raw_fd(), mode, pages.start as _, size as _) };
    }
}

/// `hsa_amd_ipc_memory_t`.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Handle {
    process: u32,
    descriptor: i32,
    inode: u32,
    /// In pages.
    size: u32,
    /// The allocation's first address, plus the number of its GPU's node.
    place: u64,
    stamp: u64,
}

impl Handle {
    fn start(self) -> u64 {
        self.place / PAGE * PAGE
    }

    fn size(self) -> u64 {
        u64::from(self.size) * PAGE
    }

    /// The exporter's file, if the allocation is still in it.
    fn open(self) -> Option<File> {
        let Self { process, descriptor, inode, stamp, .. } = self;
        let path = format!("/proc/{process}/fd/{descriptor}");
        // The numbers may by now be those of another process's file, which must not be opened.
        fs::metadata(&path).ok().filter(|found| found.ino() as u32 == inode)?;
        let file = File::options().read(true).write(true).open(path).ok()?;
        let mut found = [0; 8];
        file.read_exact_at(&mut found, self.start().checked_add(self.size())?).ok()?;
        (found == stamp.to_le_bytes()).then_some(file)
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_ipc_memory_create(start: u64, _size: u64, handle: Out<Handle>) -> Status {
    let table = page_table();
    let Some(Mapping { entry, backing: Backing::Device(vram, _) }) = table.mappings.get(&start)
    else {
        return Err(Error::INVALID_ARGUMENT);
    };
    let file = file()?;
    let stamped = file.write_all_at(&vram.stamp.to_le_bytes(), entry.pages.end);
    let metadata = stamped.and_then(|()| file.metadata()).map_err(|_| Error::OUT_OF_RESOURCES)?;
    handle.put(Handle {
        process: vram.process,
        descriptor: file.as_raw_fd(),
        inode: metadata.ino() as u32,
        size: ((entry.pages.end - start) / PAGE) as u32,
        place: start + entry.pool.owner().node() as u64,
        stamp: vram.stamp,
    })
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_ipc_memory_attach(
    &handle: &Handle,
    _size: u64,
    agent_count: u32,
    agents: Array<Agent>,
    start: Out<u64>,
) -> Status {
    let file = handle.open().ok_or(Error::INVALID_ARGUMENT)?;
    let pool = Pool::new(Agent::of_node((handle.place % PAGE) as usize), COARSE_GRAINED);
    let agents = agents.first(agent_count as usize);
    Error::INVALID_AGENT.unless(agents.iter().all(|&agent| pool.is_reachable_by(agent)))?;
    let users = if agents.is_empty() { Agents::of(&[pool.owner()]) } else { Agents::of(agents) };
    let pages = Pages::reserve(handle.size(), 0)?;
    let addresses = pages.addresses();
    pages.show(addresses.clone(), &file, handle.start())?;
    page_table().insert(Entry::new(addresses.clone(), pool, users), Backing::Imported(pages));
    start.put(addresses.start)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_ipc_memory_detach(start: u64) -> Status {
    let mut table = page_table();
    let backing = table.mappings.get(&start).map(|mapping| &mapping.backing);
    Error::INVALID_ARGUMENT.unless(matches!(backing, Some(Backing::Imported(_))))?;
    table.mappings.remove(&start);
    Ok(())
}
