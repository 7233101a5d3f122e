//! A device's clock, in nanoseconds.
//!
//! The drivers only tell the milliseconds between two events, as a float, which after a minute is
//! off by microseconds. So moments are measured from a recent anchor, and each anchor from the last.

use crate::prelude::*;

/// An anchor serves new commands for this long.
const ANCHOR_LIFE: u64 = 250_000_000;

/// The most nanoseconds that a duration loses to [`Anchor::round_down`].
const MAX_ROUNDING: u64 = 250;

/// The device's clock loses less than one part in so many against the host's.
const DRIFT: u64 = 5000;

/// What a device keeps of its clock, which itself lasts only while somebody has it.
#[derive(Default)]
pub struct Timeline {
    clock: Mutex<Weak<Clock>>,
    /// How far the clock was ahead of the host's, wrapping. The next one goes on from there.
    lead: AtomicU64,
}

/// An event whose time is known.
pub struct Anchor {
    event: RawEvent,
    device: u64,
    /// The host's time just after it.
    host: u64,
}

impl Anchor {
    /// The time of a later event that is done.
    pub fn time_of(&self, event: &RawEvent) -> Result<u64> {
        Ok(self.device + event.since(&self.event)?)
    }

    /// Takes from a time what the floats that led to it may have added. Otherwise a command's end
    /// could come after the next one's start, where both fall on one tick.
    pub fn round_down(&self, time: u64) -> u64 {
        let error = 2 + ((time - self.device) >> (f32::MANTISSA_DIGITS - 2));
        time - error.min(MAX_ROUNDING)
    }

    /// A time that the device's clock has just passed, without asking the device.
    pub fn about_now(&self) -> u64 {
        let age = host::now().saturating_sub(self.host);
        self.device + age - age / DRIFT
    }
}

pub struct Clock {
    gpu: Device,
    /// Timed events.
    pub pool: Arc<Pool>,
    /// A stream that has only anchors, and the latest.
    state: Mutex<(Option<Stream>, Option<Arc<Anchor>>)>,
}

impl Clock {
    /// The device's clock. It takes nothing from the driver until it is read.
    pub fn of(gpu: Device) -> Arc<Self> {
        let mut shared = gpu.timeline.clock.lock();
        shared.upgrade().unwrap_or_else(|| {
            let clock = Arc::new(Self { gpu, pool: Pool::new(gpu, true), state: Mutex::default() });
            *shared = Arc::downgrade(&clock);
            clock
        })
    }

    /// An anchor for a command that is about to be submitted.
    pub fn recent_anchor(&self) -> Result<Arc<Anchor>> {
        self.anchor(ANCHOR_LIFE)
    }

    /// The device's time and the host's.
    pub fn timestamps(&self) -> Result<(u64, u64)> {
        self.anchor(0).map(|anchor| (anchor.device, anchor.host))
    }

    fn anchor(&self, life: u64) -> Result<Arc<Anchor>> {
        let (stream, latest) = &mut *self.state.lock();
        if let Some(recent) = latest.as_ref().filter(|it| host::now() < it.host + life) {
            return Ok(recent.clone());
        }
        let _current = self.gpu.enter()?;
        let stream = match stream {
            Some(stream) => stream,
            None => stream.insert(Stream::internal(self.gpu)?),
        };
        let event = stream.record_event(&self.pool)?;
        event.finish()?;
        let (host, lead) = (host::now(), &self.gpu.timeline.lead);
        let device = match latest {
            Some(latest) => latest.time_of(&event)?,
            None => host.wrapping_add(lead.load(Relaxed)),
        };
        lead.store(device.wrapping_sub(host), Relaxed);
        Ok(latest.insert(Arc::new(Anchor { event, device, host })).clone())
    }
}
