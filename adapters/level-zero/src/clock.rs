//! A device's clock, in nanoseconds that never wrap.
//!
//! The driver's counters are short: a kernel's may wrap every few minutes. The host's clock tells
//! roughly what they would read without that, which settles the missing bits.

use crate::prelude::*;

const SECOND: u64 = 1_000_000_000;

pub struct Clock {
    device: NativeHandle,
    /// So many ticks take so many nanoseconds.
    rate: (u64, u64),
    /// The valid bits of the device's counter.
    mask: u64,
    /// Those of an event's.
    event_mask: u64,
    latest: Mutex<Option<Reading>>,
}

/// The device's ticks, with the missing bits, at some moment between two times of the host.
#[derive(Clone, Copy)]
struct Reading {
    ticks: u64,
    before: u64,
    after: u64,
}

fn mask(bits: u32) -> u64 {
    if (1..u64::BITS).contains(&bits) { (1 << bits) - 1 } else { u64::MAX }
}

/// The first count from `least` on whose valid bits are those of `raw`.
fn unwrap(raw: u64, mask: u64, least: u64) -> u64 {
    least.wrapping_add(raw.wrapping_sub(least) & mask)
}

fn scale(value: u64, times: u64, over: u64) -> u64 {
    (u128::from(value) * u128::from(times) / u128::from(over)) as u64
}

impl Clock {
    pub fn new(device: ze_device_handle_t, about: &ze_device_properties_t, in_hertz: bool) -> Self {
        let resolution = about.timerResolution.max(1);
        Self {
            device: device as NativeHandle,
            rate: if in_hertz { (resolution, SECOND) } else { (1, resolution) },
            mask: mask(about.timestampValidBits),
            event_mask: mask(about.kernelTimestampValidBits) & mask(about.timestampValidBits),
            latest: Mutex::new(None),
        }
    }

    pub fn nanoseconds(&self, ticks: u64) -> u64 {
        scale(ticks, self.rate.1, self.rate.0)
    }

    fn ticks(&self, nanoseconds: u64) -> u64 {
        scale(nanoseconds, self.rate.0, self.rate.1)
    }

    fn read(&self) -> Result<Reading> {
        let mut latest = self.latest.lock();
        let (before, mut raw) = (host::now(), 0);
        // SAFETY: the device is live, and the places are ours.
        unsafe { ze!(zeDeviceGetGlobalTimestamps(self.device as _, &mut 0, &raw mut raw)) }?;
        let ticks = latest.map_or(raw & self.mask, |last| {
            let expected = last.ticks + self.ticks(before - last.after);
            unwrap(raw, self.mask, expected.saturating_sub(self.mask / 2)).max(last.ticks)
        });
        Ok(*latest.insert(Reading { ticks, before, after: host::now() }))
    }

    /// Makes sure that the count has begun, as it must have before a command is timed.
    pub fn start(&self) -> Result {
        let has_begun = self.latest.lock().is_some();
        if has_begun { Ok(()) } else { self.read().map(drop) }
    }

    /// The device's time, and the host's just after it. libsycl works out each submission's time
    /// from one such pair, and an earlier host time could put a submission after its start.
    pub fn timestamps(&self) -> Result<(u64, u64)> {
        self.read().map(|now| (self.nanoseconds(now.ticks), now.after))
    }

    /// When a finished command was submitted, started and ended. `submitted` is the host's time.
    pub fn times(&self, submitted: u64, ran: ze_kernel_timestamp_data_t) -> Result<[u64; 3]> {
        Ok(self.place(self.read()?, submitted, ran).map(|ticks| self.nanoseconds(ticks)))
    }

    fn place(&self, now: Reading, submitted: u64, ran: ze_kernel_timestamp_data_t) -> [u64; 3] {
        let [earliest, latest] = [now.after, now.before]
            .map(|host| now.ticks.saturating_sub(self.ticks(host.saturating_sub(submitted))));
        // The two clocks drift apart, so the start may seem to come before the submission.
        let least = earliest.saturating_sub(self.event_mask / 16);
        let start = unwrap(ran.kernelStart, self.event_mask, least);
        [latest.min(start), start, unwrap(ran.kernelEnd, self.event_mask, start)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a command lies that ran during these ticks, on a 16-bit clock of one tick a nanosecond.
    fn placed(submitted: u64, start: u64, end: u64, now: u64) -> [u64; 3] {
        let about = ze_device_properties_t { kernelTimestampValidBits: 16, ..Default::default() };
        let ran =
            ze_kernel_timestamp_data_t { kernelStart: start & 0xffff, kernelEnd: end & 0xffff };
        let now = Reading { ticks: now, before: now, after: now };
        Clock::new(std::ptr::null_mut(), &about, false).place(now, submitted, ran)
    }

    #[test]
    fn times_come_out_whole_wherever_the_counter_wraps() {
        for submitted in (0..200_000).step_by(997) {
            let (start, end) = (submitted + 30_000, submitted + 90_000);
            assert_eq!(placed(submitted, start, end, end + 1_000_000), [submitted, start, end]);
        }
    }

    #[test]
    fn drift_does_not_put_the_start_a_whole_period_late() {
        assert_eq!(placed(500_100, 500_000, 500_200, 900_000), [500_000, 500_000, 500_200]);
    }
}
