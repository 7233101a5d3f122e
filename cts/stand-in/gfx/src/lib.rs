//! Runs an AQL kernel dispatch as real gfx942 or gfx1100 machine code, on the calling thread.

mod fault;
mod system;

use std::ops::Range;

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

/// A loaded code object. It keeps each instruction from when it is first run.
pub struct Code {
    arch: Arch,
    image: Range<u64>,
}

impl Code {
    /// Takes the addresses that the code object's segments were loaded at.
    pub fn new(arch: Arch, image: Range<u64>) -> Self {
        Self { arch, image }
    }

    /// Runs a kernel of this code object to its end. Many threads may do so at once.
    ///
    /// # Safety
    ///
    /// The image, the packet, and each region that `system` gives must be mapped in this process
    /// for as long as the kernel uses them.
    pub unsafe fn run(&self, _dispatch: &Dispatch, _system: &dyn System) -> Result<(), Fault> {
        let cause = Cause::Unsupported(format!("{:?}", self.arch));
        Err(Fault { cause, offset: self.image.start, instruction: String::new() })
    }
}
