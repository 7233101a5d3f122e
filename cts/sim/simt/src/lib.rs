//! Runs CUDA C++ and HIP C++ on the CPU, more strictly than a GPU would: the device half of the
//! simulated drivers. [`rtc`] makes images, and [`Module`] loads them.

mod abi;
mod compile;
mod dice;
mod fiber;
mod flow;
mod grid;
mod image;
mod launch;
mod module;
mod options;
mod ptx;
mod registers;
mod rewrite;
pub mod rtc;
mod tokens;
mod warp;

pub use abi::Location;
pub use compile::compile;
pub use module::{Function, Global, LoadError, Module, Parameter};
pub use options::{Arch, Dialect, Options};
pub use registers::REGISTER_FILE;

/// The most threads in a block.
pub const MAX_THREADS: u32 = 1024;

/// The most dynamic shared memory of a block, in bytes: what sm_90 allows.
pub const MAX_DYNAMIC_SHARED: usize = 227 << 10;

/// Why a launch stopped.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// What a driver would report it as.
    pub kind: FaultKind,
    /// What happened, in which kernel and block.
    pub message: String,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The grid, block, shared memory or parameters do not suit the kernel. Nothing ran.
    Launch,
    /// The kernel trapped.
    Trap,
    /// An assertion failed.
    Assert,
    /// An address is not a multiple of its access's alignment.
    Misaligned,
    /// An access through null or past dynamic shared memory, or an atomic one to private memory.
    Address,
    /// A warp operation's mask does not match the lanes that take part.
    Mask,
    /// Threads wait for each other at different barriers.
    Deadlock,
}
