//! A stand-in for Linux's `xe` driver, as a library for `LD_PRELOAD`.
//!
//! It gives out memory, keeps page tables and carries out command buffers, but runs no kernel.

mod buffer;
mod client;
mod clock;
mod control;
mod interpose;
mod model;
mod query;
mod queue;
mod streamer;
mod uapi;
mod vm;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Why a system call fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Errno(i32);

type Result<T = (), E = Errno> = std::result::Result<T, E>;

impl From<std::io::Error> for Errno {
    fn from(error: std::io::Error) -> Self {
        Self(error.raw_os_error().unwrap_or(libc::EIO))
    }
}

const INVALID: Errno = Errno(libc::EINVAL);
const NOT_FOUND: Errno = Errno(libc::ENOENT);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
