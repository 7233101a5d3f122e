//! What a kernel needs of the machine around the GPU.

use std::ops::Range;

/// Memory that the GPU can reach. Its addresses are those of this process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// Whole pages, as a GPU maps nothing smaller.
    pub addresses: Range<u64>,
    /// Whether stores and atomics are allowed.
    pub is_writable: bool,
    /// Whether it is fine-grained memory on the far side of PCIe, where only some atomics work.
    pub is_over_pcie: bool,
}

/// The GPU's page tables and its interrupt line.
pub trait System {
    /// The region that holds `address`, if this GPU has it mapped. Answers are cached in a dispatch.
    fn region(&self, address: u64) -> Option<Region>;

    /// A wave has changed a signal that has an `event_mailbox_ptr`, as a hostcall does.
    fn interrupt(&self);

    /// Whether to give up the dispatch. A kernel that runs long, or polls, asks now and then.
    fn is_cancelled(&self) -> bool;
}
