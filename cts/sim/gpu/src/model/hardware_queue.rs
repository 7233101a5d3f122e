//! HIP's hardware queues. Streams share a few, and each runs its commands in the order that they came.

use std::collections::BTreeMap;

use parking_lot::Mutex;

/// How many a device has for each priority, as `GPU_MAX_HW_QUEUES` is by default.
const PER_PRIORITY: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HardwareQueue {
    device: usize,
    priority: i32,
    index: usize,
}

/// How many streams each has.
static STREAMS: Mutex<BTreeMap<HardwareQueue, usize>> = Mutex::new(BTreeMap::new());

impl HardwareQueue {
    /// The one with the fewest streams, for a new stream.
    pub fn acquire(device: usize, priority: i32) -> Self {
        let mut streams = STREAMS.lock();
        let all =
            (0..PER_PRIORITY).map(|index| Self { device, priority: priority.signum(), index });
        let chosen = all.min_by_key(|it| streams.get(it).copied().unwrap_or(0)).expect("a queue");
        *streams.entry(chosen).or_default() += 1;
        chosen
    }

    pub fn release(self) {
        STREAMS.lock().entry(self).and_modify(|streams| *streams -= 1);
    }
}
