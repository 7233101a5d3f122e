//! The end of the process. Drivers and layers tear themselves down in exit handlers, and a call
//! after that may crash.

use std::{
    process,
    sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::*},
    thread,
    time::{Duration, Instant},
};

use unirt_runtime::driver::Notify;

use crate::lane::{self, Point};

/// How long an exit waits for unfinished work, whose workers would go on calling the driver.
const PATIENCE: Duration = Duration::from_secs(2);

static EXITING: AtomicBool = AtomicBool::new(false);

/// The jobs that have not ended.
static JOBS: AtomicU32 = AtomicU32::new(0);

/// The process that has the workers. A forked child inherits only the handler.
static OWNER: AtomicU32 = AtomicU32::new(0);

/// Arranges to learn of the exit before the handlers that drivers and layers have by now.
pub fn watch() {
    if OWNER.swap(process::id(), Relaxed) == 0 {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        end_children_early();
    }
    // SAFETY: the handler may run on any thread, and more than once.
    unsafe { libc::atexit(wind_down) };
}

/// Keeps a forked child from running the exit handlers that it inherits. NVIDIA's would destroy the
/// parent's device through the descriptors that both have, and the validation layer's would wait
/// for the parent's threads. One handler cannot be taken back alone, so the child skips them all.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn end_children_early() {
    use std::{ffi::c_void, ptr::null_mut};

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(i32, *mut c_void), data: *mut c_void) -> i32;
    }
    extern "C" fn end_if_child(status: i32, _: *mut c_void) {
        if OWNER.load(Relaxed) != process::id() {
            // SAFETY: these are the last two steps of an exit.
            unsafe {
                libc::fflush(null_mut());
                libc::_exit(status);
            }
        }
    }
    /// The parent adds it, since the child may inherit the list of handlers locked.
    extern "C" fn before_fork() {
        // SAFETY: the adapter's library is never unloaded.
        unsafe { on_exit(end_if_child, null_mut()) };
    }
    // SAFETY: likewise.
    unsafe { libc::pthread_atfork(Some(before_fork), None, None) };
}

/// A job for a worker, which an exit waits for. It may still be inside the driver, or be
/// destroying its objects, after its work is seen to be complete.
pub fn awaited(job: impl FnOnce() + Send + 'static) -> Notify {
    JOBS.fetch_add(1, Relaxed);
    Box::new(|| {
        job();
        JOBS.fetch_sub(1, Release);
    })
}

/// Counts a submission. Layers add handlers as their parts are first used, so ours is put in front
/// again, ever more seldom.
pub fn note_submission() {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    if COUNT.fetch_add(1, Relaxed).is_power_of_two() && !is_exiting() {
        watch();
    }
}

extern "C" fn wind_down() {
    // Windows has ended all other threads by the time that a library's handler runs.
    if EXITING.swap(true, Relaxed) || OWNER.load(Relaxed) != process::id() || cfg!(windows) {
        return;
    }
    let (work, start) = (lane::unfinished(), Instant::now());
    let is_busy = || work.iter().any(Point::is_pending) || JOBS.load(Acquire) != 0;
    while is_busy() && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Whether drivers and layers may be gone. A `Drop` then leaves its objects be.
pub fn is_exiting() -> bool {
    EXITING.load(Relaxed)
}
