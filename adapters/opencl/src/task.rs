//! Host tasks. A marker tells when the task's turn has come, and a second one holds the queue until
//! the task has set a user event.

use std::ffi::c_void;

use opencl_sys::*;
use unirt_runtime::{Result, driver::Event as _, support::workers, ur_api::EventStatus};

use crate::{cl::Id, event::Event, queue::Queue};

/// A user event, which is set when this is dropped, so that no failure leaves a queue held.
struct Release {
    event: Event,
    status: cl_int,
}

impl Drop for Release {
    fn drop(&mut self) {
        // SAFETY: the event is live. If the driver objects, there is nothing left to do.
        let _ = unsafe { cl!(clSetUserEventStatus(self.event.id.get(), self.status)) };
    }
}

impl Queue {
    /// Submits a call of `function` with `data`.
    ///
    /// # Safety
    /// Both stay valid until it has run.
    pub unsafe fn submit_task(
        &self,
        function: unsafe extern "C" fn(*mut c_void),
        data: usize,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        workers::start()?;
        // SAFETY: the queue keeps its context alive, and a new event comes with a reference.
        let user = unsafe {
            let context = query!(clGetCommandQueueInfo(self.id.get(), CL_QUEUE_CONTEXT))?;
            Event { id: Id::adopt(create!(clCreateUserEvent(context))?) }
        };
        let release = Release { event: user, status: CL_COMPLETE };
        let (turn, done) = self.mark_twice(wait, &release.event, want_event)?;
        let before = Event { id: turn.id.retain()? };
        let task = move || {
            let mut release = release;
            match before.status() {
                Ok(EventStatus::ERROR) => {
                    release.status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                }
                // SAFETY: the caller's promise.
                _ => workers::as_host_task(|| unsafe { function(data as *mut c_void) }),
            }
        };
        turn.notify(EventStatus::COMPLETE, Box::new(|| workers::run(Box::new(task))))?;
        Ok(done)
    }
}
