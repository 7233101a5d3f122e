//! Asking whether a stream is idle, and waiting until it is.
//!
//! The lock is not held while the host waits, beyond a moment: the work may be waiting for a host
//! task that submits more.

use std::time::Duration;

use unirt_runtime::support::ending::{done_at_exit, wait_while};

use super::{State, Target};
use crate::prelude::*;

/// How long the host waits on the list itself, in nanoseconds, before it turns to an event.
const SHORT_WAIT: u64 = 1_000_000;

/// How long a barrier on an idle list gets to complete.
const IDLE_PROBE: Duration = Duration::from_millis(2);

impl Stream {
    fn can_synchronize(&self) -> bool {
        self.device().platform.has.list_waits || matches!(self.target, Target::Queue(_))
    }

    /// Has the driver wait for all work so far, and tells whether that completed within `timeout`.
    fn synchronize(&self, state: &mut State, timeout: u64) -> Result<bool> {
        let last = self.submitted.load(Relaxed);
        let is_idle = self.progress.note(last, self.target.synchronize(timeout))?;
        if is_idle {
            state.synchronized = last;
        }
        Ok(is_idle)
    }

    /// Whether all work so far completes within `timeout`. Without a way to ask, it is not known
    /// to.
    pub fn poll(&self, timeout: u64) -> Result<bool> {
        let mut state = self.state.lock();
        let is_idle = !state.is_exposed && self.is_known_idle()
            || self.can_synchronize() && self.synchronize(&mut state, timeout)?;
        self.let_go(&mut state, 1);
        Ok(is_idle)
    }

    pub fn is_idle(&self) -> Result<bool> {
        if self.can_synchronize() {
            return self.poll(0);
        }
        if self.is_exposed() {
            // Only a new event follows the application's own work. It gets a moment to complete.
            let Some(last) = self.record_event()? else { return Ok(true) };
            wait_while(IDLE_PROBE, || matches!(last.is_done(), Ok(false)));
            return last.is_done();
        }
        // A new event at every call might never be found complete, so the last one counts.
        let tail = self.tail(&self.state.lock()).cloned();
        let last = if tail.is_some() || self.is_known_idle() { tail } else { self.record_event()? };
        last.map_or(Ok(true), |signal| signal.is_done())
    }

    /// Waits for all work so far. A loader that has shut down at exit has none left.
    pub fn finish(&self) -> Result {
        let wait = || -> Result {
            if !self.poll(SHORT_WAIT)? {
                self.record_event()?.map_or(Ok(()), |signal| signal.wait())?;
            }
            // The driver prints the output and the failed assertions of a list's kernels only
            // when the list itself is waited on, whatever events have shown.
            let mut state = self.state.lock();
            if self.can_synchronize() && state.synchronized != self.submitted.load(Relaxed) {
                self.synchronize(&mut state, if self.is_known_idle() { SHORT_WAIT } else { 0 })?;
            }
            Ok(())
        };
        done_at_exit(wait())
    }
}
