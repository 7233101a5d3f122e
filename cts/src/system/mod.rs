//! What the suite needs from the system: a worker that can be talked to, watched and killed, a
//! fork, a clock, a limit on memory, a crash, and its own output. `unix.rs` describes each item.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod own;

pub use own::*;
