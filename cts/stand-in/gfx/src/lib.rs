//! Runs an AQL kernel dispatch as real gfx942 or gfx1100 machine code, on the calling thread.
//!
//! AMD's disassembler gives the text of an instruction when a wave first reaches it. `isa` turns
//! the text into a closure, which `code` keeps and `scheduler` runs on the waves of a `launch`.

mod code;
mod comgr;
mod fault;
mod isa;
mod launch;
mod memory;
mod scheduler;
mod syntax;
mod system;
mod value;
mod wave;

pub use self::code::Code;
pub use self::comgr::listing;
pub use self::fault::{Cause, Fault};
pub use self::system::{Region, System};

/// The high half of the flat addresses that mean LDS, for `group_segment_aperture_base_hi`.
pub const GROUP_APERTURE_HI: u32 = 0x0001_0000;
/// The high half of the flat addresses that mean scratch, for `private_segment_aperture_base_hi`.
pub const PRIVATE_APERTURE_HI: u32 = 0x0002_0000;

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    /// MI300, with waves of 64.
    Gfx942,
    /// W7900, with waves of 32.
    Gfx1100,
}

impl Arch {
    fn wave_size(self) -> usize {
        match self {
            Self::Gfx942 => 64,
            Self::Gfx1100 => 32,
        }
    }
}

/// A dispatch. A kernel can read the packet and the queue, so [`System::region`] must know both.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// The address of the `hsa_kernel_dispatch_packet_t`, in its slot.
    pub packet: u64,
    /// The address of the `amd_queue_t`.
    pub queue: u64,
    /// The packet's index in the queue.
    pub id: u64,
    /// Whether all work-groups must be resident at once, as on a cooperative queue.
    pub is_cooperative: bool,
}
