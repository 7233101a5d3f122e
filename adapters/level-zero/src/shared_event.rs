//! Events that processes share, on the runtime's [`Signals`].
//!
//! An IPC event pool would not do. Intel's driver remembers that an event of its own process has
//! completed, and so misses the reset with which another process starts the next signal.

use unirt_runtime::support::signals::{Signal, Signals};

use crate::{prelude::*, promise::Promise};

pub struct SharedEvent(pub Signals);

/// A signal that ends as this is dropped, and so also if the work before it fails.
struct Pending(Signal);

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.end();
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::SharedEvent<LevelZero> for SharedEvent {
    fn export(&self) -> Result<Vec<u8>> {
        self.0.export()
    }

    /// The queue waits for the signal's end, so that one that has finished has also signalled.
    fn signal(&self, queue: &Queue) -> Result {
        let pending = Pending(self.0.begin()?);
        queue.after_all(|| drop(pending))
    }

    fn latest(&self, context: &Context) -> Result<Event> {
        let (completion, complete) = Promise::of_host(&context.shared)?;
        watch::notify(self.0.latest()?, EventStatus::COMPLETE, complete)?;
        Ok(Event::new(completion, None))
    }
}
