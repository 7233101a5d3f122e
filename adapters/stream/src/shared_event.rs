//! Events that processes share: the runtime's [`Signals`], given by streams.

use parking_lot::Mutex;
use unirt_runtime::{
    Result, driver,
    support::{signals::Signals, watch, workers},
};

use crate::{Event, Queue, Vendor};

/// One holder's shared event.
pub struct SharedEvent {
    signals: Signals,
    /// The number of this holder's latest signal, and the event that the driver knows it by.
    own: Mutex<Option<(u64, Event)>>,
}

impl SharedEvent {
    pub fn new(signals: Signals) -> Self {
        Self { signals, own: Mutex::new(None) }
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::SharedEvent<D> for SharedEvent {
    fn export(&self) -> Result<Vec<u8>> {
        self.signals.export()
    }

    fn signal(&self, queue: &Queue) -> Result {
        workers::start()?;
        let reached = queue.after_all(|_| Ok(()))?;
        let signal = self.signals.begin()?;
        let (number, in_turn) = (signal.number(), signal.clone());
        // The stream ends the signal, so that it is over for everybody once the queue has finished.
        // The watcher stands in if the device fails, or other host functions hold that one up.
        let passed = queue.after_all(|stream| stream.call_host(move || in_turn.end()));
        watch::after(reached, Box::new(move || signal.end()));
        *self.own.lock() = Some((number, passed?));
        Ok(())
    }

    fn latest(&self, _: &Queue) -> Result<Event> {
        let signal = self.signals.latest()?;
        Ok(match &*self.own.lock() {
            Some((number, event)) if *number == signal.number() => event.clone(),
            _ => Event::of_signal(signal),
        })
    }
}
