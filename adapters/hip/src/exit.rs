//! The end of the process. HIP destroys its state in exit handlers, which run before the destructors
//! of older globals, and a call after that uses freed memory. So a handler of ours comes first, and
//! from then on every call fails as CUDA's do.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::*},
    time::Duration,
};

use unirt_runtime::{
    Result, fail,
    support::{ending::wait_while, fork},
};

/// How long the exit waits for other threads to leave HIP.
const TIMEOUT: Duration = Duration::from_secs(1);

static HAS_ENDED: AtomicBool = AtomicBool::new(false);
static CALLS: AtomicUsize = AtomicUsize::new(0);

/// Gets in front of the handlers that HIP has by now.
pub fn watch() {
    extern "C" fn end() {
        HAS_ENDED.store(true, SeqCst);
        wait_while(TIMEOUT, || !fork::in_child() && CALLS.load(SeqCst) != 0);
    }
    unirt_system::exit::add_handler(end);
}

/// Calls HIP, if it is still there.
#[inline]
pub fn unless_ended<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    CALLS.fetch_add(1, SeqCst);
    let result = if HAS_ENDED.load(SeqCst) { ended() } else { call() };
    CALLS.fetch_sub(1, Release);
    result
}

#[cold]
fn ended<T>() -> Result<T> {
    fail!(ERROR_UNINITIALIZED, "the process is exiting, and HIP has shut down")
}
