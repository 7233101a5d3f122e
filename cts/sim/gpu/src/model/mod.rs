//! What CUDA and HIP have in common, with the few places where their documents differ.

pub mod device;
pub mod event;
pub mod graph;
mod hardware_queue;
pub mod launch;
pub mod memory;
pub mod module;
pub mod sharing;
pub mod stream;
pub mod virtual_memory;

use crate::error::{Code, Codes, Error};

/// Whose rules apply.
#[derive(Clone, Copy, PartialEq)]
pub enum Vendor {
    Cuda,
    Hip,
}

impl Vendor {
    /// The one that is this vendor's.
    pub fn pick<T>(self, cuda: T, hip: T) -> T {
        if self == Self::Cuda { cuda } else { hip }
    }
}

fn stale(why: String) -> Error {
    Code::Handle.because(why)
}
