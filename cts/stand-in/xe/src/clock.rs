//! The GPU's clock, and waiting for memory that the host writes with no system call.

use std::thread;
use std::time::{Duration, Instant};

pub const TICKS_PER_SECOND: u32 = 19_200_000;

const SHORTEST_SLEEP: Duration = Duration::from_micros(20);
const LONGEST_SLEEP: Duration = Duration::from_millis(2);

/// The host's clock that drivers pair with the GPU's.
pub fn host_nanoseconds() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` can be written.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_RAW, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

pub fn ticks_at(host_nanoseconds: u64) -> u64 {
    (u128::from(host_nanoseconds) * u128::from(TICKS_PER_SECOND) / 1_000_000_000) as u64
}

pub fn ticks() -> u64 {
    ticks_at(host_nanoseconds())
}

/// Asks `is_done` until it says yes or fails, less often as the wait grows.
pub fn poll<E>(mut is_done: impl FnMut() -> Result<bool, E>) -> Result<(), E> {
    let start = Instant::now();
    while !is_done()? {
        thread::sleep((start.elapsed() / 2).clamp(SHORTEST_SLEEP, LONGEST_SLEEP));
    }
    Ok(())
}
