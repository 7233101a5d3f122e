//! Which addresses are in a device's own memory, where AMD's fast atomics work.

use std::collections::BTreeMap;

use parking_lot::RwLock;
use unirt_translate::gpu::OwnTargets;

/// The end of each of a device's plain allocations, by its start.
///
/// The driver is not asked. Memory that another process shares may be a peer's, and a range of
/// virtual memory may span devices, though the driver names one device for either.
#[derive(Default)]
pub struct OwnMemory(RwLock<BTreeMap<usize, usize>>);

impl OwnMemory {
    pub fn add(&self, start: usize, size: usize) {
        self.0.write().insert(start, start + size);
    }

    pub fn remove(&self, start: usize) {
        self.0.write().remove(&start);
    }

    /// Ends a block of arguments with its [`OwnTargets`]. `targets` are offsets of addresses in it.
    #[inline(never)]
    pub fn mark(&self, targets: &[u64], block: &mut [u8]) {
        let allocations = self.0.read();
        let is_own = |&offset: &u64| {
            let address =
                block[offset as usize..].first_chunk().map_or(0, |it| usize::from_le_bytes(*it));
            allocations.range(..=address).next_back().is_some_and(|(_, &end)| address < end)
        };
        let bits =
            targets.iter().rev().fold(0, |bits, it| bits << 1 | OwnTargets::from(is_own(it)));
        if let Some(end) = block.last_chunk_mut() {
            *end = bits.to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_targets_within_a_live_allocation_are_marked() {
        let memory = OwnMemory::default();
        memory.add(0x1000, 0x100);
        memory.add(0x2000, 0x100);
        memory.remove(0x2000);
        let addresses: [u64; 6] = [0x1000, 0xfff, 0x10ff, 0x1100, 0x2000, !0];
        let mut block = addresses.map(u64::to_le_bytes).concat();
        memory.mark(&[0, 8, 16, 24, 32], &mut block);
        assert_eq!(block[40..], 0b00101_u64.to_le_bytes());
    }
}
