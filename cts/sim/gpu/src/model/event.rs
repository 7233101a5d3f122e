//! Events: each stands for the point in a stream at which it was last recorded.

use std::sync::Arc;

use parking_lot::Mutex;
use unirt_sim_engine::{Handles, Signal, engine};

use super::device::Device;
use super::stream::Stream;
use super::{Vendor, stale};
use crate::error::{Code, Codes, Result, require};

const BLOCKING_SYNC: u32 = 1;
const DISABLE_TIMING: u32 = 2;

pub struct Event {
    device: Device,
    has_timing: bool,
    recorded: Mutex<Option<Signal>>,
}

static EVENTS: Handles<Event> = Handles::new("event");

pub fn create(vendor: Vendor, flags: u32) -> Result<usize> {
    let known = BLOCKING_SYNC | DISABLE_TIMING;
    require!(flags & !known == 0, Value, "{flags:#x} are not an event's flags");
    let (device, has_timing) = (vendor.current()?, flags & DISABLE_TIMING == 0);
    device.health()?;
    Ok(EVENTS.insert(Event { device, has_timing, recorded: Mutex::new(None) }))
}

pub fn destroy(handle: usize) -> Result {
    EVENTS.remove(handle).map_err(stale)?.device.health()
}

impl Event {
    pub fn get(handle: usize) -> Result<Arc<Self>> {
        EVENTS.get(handle).map_err(stale)
    }

    fn signal(&self) -> Option<Signal> {
        self.recorded.lock().clone()
    }

    pub fn record(&self, stream: Stream) -> Result {
        let (ours, theirs) = (self.device.index, stream.device.index);
        require!(ours == theirs, Handle, "the event is of device {ours}, the stream of {theirs}");
        let mut recorded = self.recorded.lock();
        let is_pending = recorded.as_ref().is_some_and(|signal| !signal.is_set());
        let is_hip = self.device.vendor == Vendor::Hip;
        require!(!(is_hip && is_pending), Value, "the event's last recording has not completed");
        *recorded = Some(stream.mark(None)?);
        Ok(())
    }

    /// Has a stream wait for it.
    pub fn hold(&self, stream: Stream, flags: u32) -> Result {
        require!(flags == 0, Value, "the flags must be 0");
        stream.mark(self.signal()).map(drop)
    }

    pub fn query(&self) -> Result {
        let is_done = self.signal().is_none_or(|signal| engine().scheduler.poll(&signal));
        self.device.health()?;
        is_done.then_some(()).ok_or(Code::NotReady.into())
    }

    pub fn synchronize(&self) -> Result {
        let recorded = self.recorded.lock();
        let signal = recorded.clone();
        // HIP keeps the lock, which every other use of the event needs.
        let _held = (self.device.vendor == Vendor::Hip).then_some(recorded);
        signal.inspect(|signal| engine().scheduler.wait(signal));
        self.device.health()
    }

    /// In milliseconds.
    pub fn until(&self, end: &Self) -> Result<f32> {
        require!(self.device == end.device, Handle, "the events are of different devices");
        require!(self.has_timing && end.has_timing, Handle, "an event was made without timing");
        self.device.health()?;
        let (Some(start), Some(end)) = (self.signal(), end.signal()) else {
            return Err(Code::Handle.because("an event has not been recorded"));
        };
        let step = self.device.vendor.pick(500, 1000);
        let read = |signal: Signal| {
            engine().scheduler.poll(&signal);
            Some((engine().device_time(self.device.index, signal.time()?) / step * step) as i64)
        };
        let (start, end) = read(start).zip(read(end)).ok_or(Code::NotReady)?;
        Ok(((end - start) as f64 / 1e6) as f32)
    }
}
