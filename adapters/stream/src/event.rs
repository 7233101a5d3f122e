//! Events, their times, and their callbacks.

use std::sync::Arc;

use unirt_runtime::{
    Result,
    driver::{self, Import, Native, Notify},
    support::{
        signals::Signal,
        watch::{self, Watched},
    },
    ur_api::{EventStatus, NativeHandle, ProfilingInfo},
};

use crate::{
    clock::{Anchor, Clock},
    gates::Gates,
    mark::{Mark, Pool},
    stream::{Position, Stream},
};

/// The completion of one command.
#[derive(Clone)]
pub struct Event {
    end: End,
    /// Unknown for the application's own event, and for a signal.
    position: Option<Position>,
    start: Option<Start>,
}

#[derive(Clone)]
enum End {
    Mark(Mark),
    /// Of a shared event. The driver knows nothing of it, so it holds no stream up until one follows it.
    Signal(Signal),
}

/// The start of a command on a profiling queue.
#[derive(Clone)]
pub(crate) struct Start {
    anchor: Arc<Anchor>,
    submitted: u64,
    mark: Mark,
}

impl Start {
    pub fn record(stream: &Stream, clock: &Clock) -> Result<Self> {
        let anchor = clock.recent_anchor()?;
        Ok(Self { submitted: anchor.about_now(), anchor, mark: stream.mark(&clock.pool)? })
    }
}

impl Event {
    pub(crate) fn new(end: Mark, position: Position, start: Option<Start>) -> Self {
        Self { end: End::Mark(end), position: Some(position), start }
    }

    /// # Safety
    /// As for [`Mark::import`].
    pub(crate) unsafe fn import(pool: &Arc<Pool>, event: Import) -> Self {
        // SAFETY: the caller's promise.
        let end = End::Mark(unsafe { Mark::import(pool, event) });
        Self { end, position: None, start: None }
    }

    pub(crate) fn of_signal(signal: Signal) -> Self {
        Self { end: End::Signal(signal), position: None, start: None }
    }

    /// Holds a stream's later work back until the event. The stream's device is current.
    #[inline]
    pub(crate) fn hold(&self, stream: &Stream, gates: &Gates) -> Result {
        match &self.end {
            End::Mark(mark) => stream.follow(mark),
            End::Signal(signal) => gates.hold(stream, signal.clone()),
        }
    }

    fn is_done(&self) -> Result<bool> {
        match &self.end {
            End::Mark(mark) => mark.is_done(),
            End::Signal(signal) => signal.is_over(),
        }
    }

    pub(crate) fn position(&self) -> Option<Position> {
        self.position
    }
}

impl Watched for Event {
    fn is_pending(&self) -> bool {
        matches!(self.is_done(), Ok(false))
    }

    fn place(&self) -> Option<(u64, u64)> {
        self.position().map(|at| (at.stream, at.command))
    }
}

impl Native for Event {
    fn native(&self) -> NativeHandle {
        match &self.end {
            End::Mark(mark) => mark.handle(),
            End::Signal(_) => std::ptr::from_ref(self).addr(),
        }
    }

    fn expose(&self) -> NativeHandle {
        match &self.end {
            End::Mark(mark) => mark.expose(),
            End::Signal(_) => 0,
        }
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl driver::Event for Event {
    fn status(&self) -> Result<EventStatus> {
        Ok(match &self.start {
            _ if self.is_done()? => EventStatus::COMPLETE,
            Some(start) if start.mark.is_done()? => EventStatus::RUNNING,
            _ => EventStatus::SUBMITTED,
        })
    }

    fn wait(&self) -> Result {
        match &self.end {
            End::Mark(mark) => mark.finish(),
            End::Signal(signal) => signal.wait(),
        }
    }

    fn time(&self, moment: ProfilingInfo) -> Result<u64> {
        let (Some(start), End::Mark(end)) = (&self.start, &self.end) else {
            fail!(ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event's queue does not profile")
        };
        let is_early = [ProfilingInfo::COMMAND_QUEUED, ProfilingInfo::COMMAND_SUBMIT];
        let is_early = is_early.contains(&moment);
        if !self.is_done()? {
            require!(is_early, ERROR_PROFILING_INFO_NOT_AVAILABLE, "the command has not completed");
            return Ok(start.submitted);
        }
        let started = start.anchor.time_of(&start.mark)?;
        Ok(match moment {
            _ if is_early => start.submitted.min(started),
            ProfilingInfo::COMMAND_START => started,
            // From the start, so that a duration is exact however long the command had to wait.
            _ => started + end.since(&start.mark)?,
        })
    }

    fn notify(&self, status: EventStatus, notify: Notify) -> Result {
        watch::notify(self.clone(), status, notify)
    }
}
