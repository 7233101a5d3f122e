//! The end of the process. Drivers and layers tear themselves down in exit handlers, and a call
//! after that may crash.

use std::{
    process,
    sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::*},
    time::Duration,
};

use unirt_runtime::{
    driver::Notify,
    support::{ending::linger, watch::Watched},
};
use unirt_system::exit;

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
        // NVIDIA's handlers would destroy the parent's device through the descriptors that both
        // have, and the validation layer's would wait for the parent's threads.
        exit::end_children_early();
    }
    exit::add_handler(wind_down);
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
    let work = lane::unfinished();
    linger(PATIENCE, || work.iter().any(Point::is_pending) || JOBS.load(Acquire) != 0);
}

/// Whether drivers and layers may be gone. A `Drop` then leaves its objects be.
pub fn is_exiting() -> bool {
    EXITING.load(Relaxed)
}
