//! A stand-in for `libhsa-runtime64.so.1` (ROCr), with what AMD's `libamdhip64` asks of it.
//!
//! Hardware queues and copy engines are threads, and kernels run in [`unirt_gfx`]. The names and
//! numbers are those of `hsa.h` and `hsa_ext_amd.h`, less their prefixes.
//!
//! An exported function trusts its caller as ROCr does: handles are live, and pointers are valid.

mod abi;
mod absent;
mod agent;
mod code_object;
mod copy;
mod dispatch;
mod executable;
mod handler;
mod memory;
mod queue;
mod signal;
mod system;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{process, thread};

fn report(message: impl Display) {
    // Standard error may be closed, which is no reason to panic.
    let _ = io::stderr().write_all(format!("unirt-hsa: {message}\n").as_bytes());
}

/// Ends the process, as ROCr does when a GPU has a memory fault.
fn fatal(message: impl Display) -> ! {
    report(message);
    process::abort()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a thread that nobody joins.
fn spawn(name: &str, work: impl FnOnce() + Send + 'static) {
    /// What a C thread gets. HIP runs the application's host functions on one of ours.
    const STACK_SIZE: usize = 8 << 20;
    let builder = thread::Builder::new().name(name.into()).stack_size(STACK_SIZE);
    if let Err(error) = builder.spawn(work) {
        fatal(format_args!("cannot start the thread {name}: {error}"));
    }
}
