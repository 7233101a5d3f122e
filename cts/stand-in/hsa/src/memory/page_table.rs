//! What each GPU has mapped.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use unirt_gfx::Region;

use super::ipc::Vram;
use super::pages::{Pages, are_mapped};
use super::pool::{COARSE_GRAINED, Charge, FINE_GRAINED, Pool};
use super::virtual_memory::Physical;
use crate::agent::{Agent, Agents};
use crate::lock;

/// Some pages, and who may use them.
#[derive(Clone)]
pub struct Entry {
    pub pages: Range<u64>,
    pub pool: Pool,
    pub readers: Agents,
    pub writers: Agents,
}

impl Entry {
    pub fn new(pages: Range<u64>, pool: Pool, users: Agents) -> Self {
        Self { pages, pool, readers: users, writers: users }
    }

    fn region(&self, gpu: Agent, address: u64) -> Option<Region> {
        (self.pages.contains(&address) && self.readers.contains(gpu)).then(|| Region {
            addresses: self.pages.clone(),
            is_writable: self.writers.contains(gpu),
            is_over_pcie: self.pool.owner() != gpu && self.pool.flags != COARSE_GRAINED,
        })
    }
}

/// What keeps a mapping's memory alive.
#[expect(dead_code, reason = "most fields are only dropped")]
pub enum Backing {
    Host(Pages, Charge),
    Device(Vram, Charge),
    /// An allocation of another process.
    Imported(Pages),
    /// Physical memory in a reserved range.
    Virtual(Arc<Physical>),
}

/// Memory that the stand-in has mapped into the process.
pub struct Mapping {
    pub entry: Entry,
    pub backing: Backing,
}

/// The client's own memory, pinned.
pub struct Pin {
    pub bytes: Range<u64>,
    pub entry: Entry,
}

pub struct PageTable {
    /// By their first address.
    pub mappings: BTreeMap<u64, Mapping>,
    /// They may overlap.
    pub pins: Vec<Pin>,
    /// The client's own memory, shared through HMM, by its first address. The client unmaps it
    /// without a word, so some of it may be gone.
    shared: BTreeMap<u64, Entry>,
}

pub fn page_table() -> MutexGuard<'static, PageTable> {
    static TABLE: Mutex<PageTable> = Mutex::new(PageTable {
        mappings: BTreeMap::new(),
        pins: Vec::new(),
        shared: BTreeMap::new(),
    });
    lock(&TABLE)
}

impl PageTable {
    pub fn insert(&mut self, entry: Entry, backing: Backing) {
        self.take_shared(&entry.pages);
        self.mappings.insert(entry.pages.start, Mapping { entry, backing });
    }

    pub fn mapping_at(&mut self, address: u64) -> Option<&mut Mapping> {
        let (_, mapping) = self.mappings.range_mut(..=address).next_back()?;
        mapping.entry.pages.contains(&address).then_some(mapping)
    }

    /// What `gpu` finds at `address`.
    pub fn region(&mut self, gpu: Agent, address: u64) -> Option<Region> {
        let mapped = self.mapping_at(address).and_then(|it| it.entry.region(gpu, address));
        let pinned = || self.pins.iter().find_map(|pin| pin.entry.region(gpu, address));
        let shared = || {
            let (_, entry) = self.shared.range(..=address).next_back()?;
            entry.region(gpu, address).filter(|region| are_mapped(&region.addresses))
        };
        mapped.or_else(pinned).or_else(shared)
    }

    /// Changes the entries of shared `pages`. Those that had none start out of every GPU's reach.
    pub fn change_shared(&mut self, pages: Range<u64>, change: impl Fn(&mut Entry)) {
        let fresh =
            |pages| Entry::new(pages, Pool::new(Agent::CPU, FINE_GRAINED), Agents::default());
        let mut entries = Vec::new();
        let mut next = pages.start;
        for entry in self.take_shared(&pages) {
            entries.push(fresh(next..entry.pages.start));
            next = entry.pages.end;
            entries.push(entry);
        }
        entries.push(fresh(next..pages.end));
        for mut entry in entries.into_iter().filter(|entry| !entry.pages.is_empty()) {
            change(&mut entry);
            self.shared.insert(entry.pages.start, entry);
        }
    }

    /// Cuts `pages` out of the shared entries, and gives the pieces in order.
    fn take_shared(&mut self, pages: &Range<u64>) -> Vec<Entry> {
        self.split_shared(pages.start);
        self.split_shared(pages.end);
        self.shared.extract_if(pages.clone(), |_, _| true).map(|(_, entry)| entry).collect()
    }

    fn split_shared(&mut self, address: u64) {
        if let Some((_, lower)) = self.shared.range_mut(..address).next_back()
            && lower.pages.end > address
        {
            let upper = Entry { pages: address..lower.pages.end, ..*lower };
            lower.pages.end = address;
            self.shared.insert(address, upper);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::pages::PAGE;

    const FIRST: Agent = Agent::of_node(1);
    const SECOND: Agent = Agent::of_node(2);

    /// Which of `memory`'s pages a GPU reaches.
    fn reached(gpu: Agent, memory: Range<u64>) -> Vec<bool> {
        let pages = memory.step_by(PAGE as usize);
        pages.map(|page| page_table().region(gpu, page).is_some()).collect()
    }

    #[test]
    fn a_change_of_shared_memory_touches_only_its_own_pages() {
        let memory = Pages::reserve(5 * PAGE, 0).unwrap();
        let allow = |gpu, pages: Range<u64>, is_allowed| {
            let start = memory.addresses().start;
            let pages = start + pages.start * PAGE..start + pages.end * PAGE;
            page_table().change_shared(pages, |entry| entry.readers.set(gpu, is_allowed));
        };
        allow(FIRST, 0..4, true);
        allow(FIRST, 1..2, false);
        allow(SECOND, 3..5, true);
        assert_eq!(reached(FIRST, memory.addresses()), [true, false, true, true, false]);
        assert_eq!(reached(SECOND, memory.addresses()), [false, false, false, true, true]);
    }
}
