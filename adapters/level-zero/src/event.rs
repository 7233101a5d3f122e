//! Events and their times.

use crate::{output, prelude::*, promise::Completion};

/// The completion of one command.
pub struct Event {
    pub(crate) completion: Completion,
    /// On a profiling queue, its device and the host's time at submission.
    submitted: Option<(Device, u64)>,
    /// Worked out once, so that all answers agree.
    times: OnceLock<[u64; 3]>,
}

impl Event {
    #[inline]
    pub(crate) fn new(completion: Completion, submitted: Option<(Device, u64)>) -> Self {
        Self { completion, submitted, times: OnceLock::new() }
    }

    fn times(&self) -> Result<[u64; 3]> {
        if let Some(&times) = self.times.get() {
            return Ok(times);
        }
        let (Some((device, submitted)), Some(signal)) = (self.submitted, self.completion.signal())
        else {
            fail!(ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event is not from a profiling queue")
        };
        let mut ran = ze_kernel_timestamp_result_t::default();
        // SAFETY: the event is live, and from a pool with timestamps.
        unsafe { ze!(zeEventQueryKernelTimestamp(signal.get(), &raw mut ran)) }?;
        let times = device.clock.times(submitted, ran.global)?;
        Ok(*self.times.get_or_init(|| times))
    }
}

impl Native for Event {
    fn native(&self) -> NativeHandle {
        self.completion.signal().map_or(0, |signal| signal.get() as NativeHandle)
    }

    fn expose(&self) -> NativeHandle {
        self.completion.force();
        self.completion.signal().map_or(0, Signal::expose)
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Event for Event {
    fn status(&self) -> Result<EventStatus> {
        if !self.completion.is_done()? {
            return Ok(EventStatus::SUBMITTED);
        }
        output::flush();
        Ok(EventStatus::COMPLETE)
    }

    fn wait(&self) -> Result {
        self.completion.wait().inspect(|()| output::flush())
    }

    fn time(&self, moment: ProfilingInfo) -> Result<u64> {
        let [submitted, started, ended] = self.times()?;
        Ok(match moment {
            ProfilingInfo::COMMAND_QUEUED | ProfilingInfo::COMMAND_SUBMIT => submitted,
            ProfilingInfo::COMMAND_START => started,
            _ => ended,
        })
    }

    fn notify(&self, status: EventStatus, notify: Notify) -> Result {
        watch::notify(self.completion.clone(), status, notify)
    }
}
