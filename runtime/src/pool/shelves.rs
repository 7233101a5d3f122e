//! A cache's books: slabs from the driver, cut into slots of one class each. No driver is called.

use std::collections::{BTreeSet, HashMap};

use ur_api::{UsmDeviceMemFlags, UsmHostMemFlags, UsmType};

use crate::usm::Block;

/// Every slot is aligned to this, if its slab is.
const UNIT: usize = 256;

/// Slots that can stand in for each other. The size comes first, so that it orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub size: usize,
    pub align: u32,
    pub kind: UsmType,
    /// The place of the device among the context's.
    pub device: Option<usize>,
    pub hints: (u32, u32),
}

impl Class {
    /// With the size rounded up to one of four steps between powers of two, but not past `most`.
    pub fn rounded(self, most: usize) -> Self {
        let step = (self.size.next_power_of_two() / 8).max(UNIT).max(self.align as usize);
        let size = self.size.next_multiple_of(step);
        if size <= most { Self { size, ..self } } else { self }
    }

    /// How many slots make a slab of `least` bytes or more, within `most`.
    pub fn slots(self, least: usize, most: usize) -> usize {
        let keeps_aligned = self.size.is_multiple_of(UNIT.max(self.align as usize));
        if keeps_aligned { least.div_ceil(self.size).min(most / self.size).max(1) } else { 1 }
    }

    pub fn hints(self) -> (UsmHostMemFlags, UsmDeviceMemFlags) {
        (UsmHostMemFlags(self.hints.0), UsmDeviceMemFlags(self.hints.1))
    }
}

/// One slot.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Where the driver's allocation starts.
    slab: usize,
    base: usize,
}

impl Slot {
    pub fn of(block: &Block) -> Self {
        Self { slab: block.raw.addr().get(), base: block.allocation.base }
    }
}

struct Slab {
    block: Block,
    class: Class,
    /// Slots that came back. Those from `untouched` on have never been out.
    returned: Vec<usize>,
    untouched: usize,
    out: usize,
}

/// Slabs, and which of their slots can be given out.
#[derive(Default)]
pub struct Shelves {
    slabs: HashMap<usize, Slab>,
    /// Slabs with some slots out and some not.
    partial: BTreeSet<(Class, usize)>,
    /// Slabs with no slot out, and the sum of their sizes.
    empty: BTreeSet<(Class, usize)>,
    idle: usize,
}

impl Shelves {
    pub fn idle(&self) -> usize {
        self.idle
    }

    pub fn class_of(&self, slot: Slot) -> Option<Class> {
        self.slabs.get(&slot.slab).map(|slab| slab.class)
    }

    /// The slab's record, but with the slot's address.
    pub fn block_of(&self, slot: Slot) -> Option<Block> {
        let mut block = self.slabs.get(&slot.slab)?.block;
        block.allocation.base = slot.base;
        Some(block)
    }

    /// Adds a slab, which has room for a whole number of slots.
    pub fn add(&mut self, class: Class, block: Block) {
        let (key, untouched) = (block.raw.addr().get(), block.allocation.base);
        self.slabs.insert(key, Slab { block, class, returned: Vec::new(), untouched, out: 0 });
        self.empty.insert((class, key));
        self.idle += block.allocation.size;
    }

    pub fn take(&mut self, class: Class) -> Option<Slot> {
        let first = |set: &BTreeSet<_>| set.range((class, 0)..=(class, usize::MAX)).next().copied();
        let key = first(&self.partial).or_else(|| first(&self.empty))?;
        let slab = self.slabs.get_mut(&key.1)?;
        let base = slab.returned.pop().unwrap_or_else(|| {
            slab.untouched += class.size;
            slab.untouched - class.size
        });
        slab.out += 1;
        if self.empty.remove(&key) {
            self.idle -= slab.block.allocation.size;
        }
        match slab.returned.is_empty() && slab.untouched == slab.block.end() {
            true => self.partial.remove(&key),
            false => self.partial.insert(key),
        };
        Some(Slot { slab: key.1, base })
    }

    pub fn put(&mut self, slot: Slot) {
        let Some(slab) = self.slabs.get_mut(&slot.slab) else { return };
        let key = (slab.class, slot.slab);
        slab.returned.push(slot.base);
        slab.out -= 1;
        if slab.out == 0 {
            self.partial.remove(&key);
            self.empty.insert(key);
            self.idle += slab.block.allocation.size;
        } else {
            self.partial.insert(key);
        }
    }

    /// The slabs with no slot out, with their classes, from the largest class down.
    pub fn empty(&self) -> impl Iterator<Item = (Class, &Block)> {
        self.empty
            .iter()
            .rev()
            .filter_map(|(class, key)| Some((*class, &self.slabs.get(key)?.block)))
    }

    /// Removes one of those.
    pub fn remove(&mut self, block: &Block) {
        let key = block.raw.addr().get();
        if let Some(slab) = self.slabs.remove(&key) {
            self.empty.remove(&(slab.class, key));
            self.idle -= block.allocation.size;
        }
    }

    pub fn into_slabs(self) -> Vec<Block> {
        self.slabs.into_values().map(|slab| slab.block).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{boundary::Pointer, driver::Allocation, usm::Source};

    fn class(size: usize, align: u32) -> Class {
        Class { size, align, kind: UsmType::HOST, device: None, hints: (0, 0) }
    }

    #[test]
    fn rounding_wastes_at_most_a_quarter_and_keeps_to_the_limit() {
        for size in (1024..1 << 22).step_by(977) {
            assert!((size..=size + size / 4).contains(&class(size, 0).rounded(usize::MAX).size));
            assert_eq!(class(size, 0).rounded(size).size, size);
        }
        assert_eq!(class(1, 4096).rounded(usize::MAX).slots(10_000, usize::MAX), 3);
        assert_eq!(class(1, 4096).rounded(100).slots(10_000, 100), 1);
    }

    #[test]
    fn a_slab_is_idle_only_while_all_its_slots_are_back() {
        let (mut shelves, class, base) = (Shelves::default(), class(256, 0), 0x1000);
        let allocation = Allocation { kind: class.kind, base, size: 768, device: None };
        let start = Pointer::new(std::ptr::without_provenance_mut(base)).unwrap();
        shelves.add(class, Block::whole(start, allocation, Source::Cached));
        for _ in 0..2 {
            let slots = Vec::from_iter(std::iter::from_fn(|| shelves.take(class)));
            let bases = BTreeSet::from_iter(slots.iter().map(|slot| slot.base));
            assert_eq!((slots.len(), bases), (3, [0x1000, 0x1100, 0x1200].into()));
            for slot in slots {
                assert_eq!((shelves.idle(), shelves.empty().count()), (0, 0));
                shelves.put(slot);
            }
            assert_eq!((shelves.idle(), shelves.empty().count()), (768, 1));
        }
    }
}
