//! A map from addresses that only grows, so that it is read without a lock. Adapters reuse the
//! addresses of their handles, which bounds it.

use std::sync::OnceLock;

/// How many bits of an address's hash choose among the roots, and among a node's children.
const ROOT_BITS: u32 = 8;
const CHILD_BITS: u32 = 2;

/// A tree with a value in each node. The hash of an address is the way down to it.
pub(super) struct ByAddress<T>([Link<T>; 1 << ROOT_BITS]);

type Link<T> = OnceLock<Box<Node<T>>>;

/// On cache lines of its own, since threads write to different values.
#[repr(align(64))]
struct Node<T> {
    address: usize,
    value: T,
    children: [Link<T>; 1 << CHILD_BITS],
}

impl<T> ByAddress<T> {
    pub(super) const fn new() -> Self {
        Self([const { OnceLock::new() }; 1 << ROOT_BITS])
    }

    /// The value of an address, or the empty link where it belongs.
    #[inline(always)]
    fn find(&self, address: usize) -> Result<&T, &Link<T>> {
        // Fibonacci hashing spreads addresses whatever their stride.
        let hash = (address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut link = &self.0[(hash >> (u64::BITS - ROOT_BITS)) as usize];
        let mut way = hash << ROOT_BITS;
        while let Some(node) = link.get() {
            if node.address == address {
                return Ok(&node.value);
            }
            link = &node.children[(way >> (u64::BITS - CHILD_BITS)) as usize];
            way <<= CHILD_BITS;
        }
        Err(link)
    }

    #[inline(always)]
    pub(super) fn get(&self, address: usize) -> Option<&T> {
        self.find(address).ok()
    }

    pub(super) fn get_or_default(&self, address: usize) -> &T
    where
        T: Default,
    {
        let new = || Box::new(Node { address, value: T::default(), children: Default::default() });
        loop {
            match self.find(address) {
                Ok(value) => return value,
                // Another thread may fill the link first, with any address.
                Err(link) => _ = link.get_or_init(new),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    #[test]
    fn threads_that_add_the_same_addresses_get_one_value_for_each() {
        let (map, addresses) = (ByAddress::<AtomicUsize>::new(), || (0..5000).map(|it| it * 64));
        let add = || addresses().for_each(|it| _ = map.get_or_default(it).fetch_add(it, Relaxed));
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(add))));
        assert!(addresses().all(|it| map.get(it).unwrap().load(Relaxed) == 4 * it));
        assert!(map.get(1).is_none());
    }
}
