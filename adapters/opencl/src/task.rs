//! Host tasks. A marker tells when the task's turn has come, and a second one holds the queue until
//! the task has set a user event.

use crate::{prelude::*, queue::Submission};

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

pub extern "C" fn idle(_: *mut std::ffi::c_void) {}

impl Queue {
    /// Whether an empty native kernel stands in for a marker. On PoCL's out-of-order queues, the
    /// time for markers grows with the cube of their number.
    fn skips_markers(&self) -> Result<bool> {
        // SAFETY: the queue is live, and so is its device.
        let (order, runs): (cl_bitfield, cl_bitfield) = unsafe {
            let device = query!(clGetCommandQueueInfo(self.id.get(), CL_QUEUE_DEVICE))?;
            let runs = query!(clGetDeviceInfo(device, CL_DEVICE_EXECUTION_CAPABILITIES))?;
            (query!(clGetCommandQueueInfo(self.id.get(), CL_QUEUE_PROPERTIES))?, runs)
        };
        let is_unordered = order & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0;
        Ok(is_unordered && !self.is_fragile && runs & CL_EXEC_NATIVE_KERNEL != 0)
    }

    /// # Safety
    /// The task stays valid until it has run.
    pub unsafe fn submit_task(
        &self,
        task: HostTask,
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
        let skips_markers = self.skips_markers()?;
        // SAFETY: neither command has addresses.
        let mark = |wait, want_event| unsafe {
            let mark = |on: Submission| match skips_markers {
                true => {
                    let (none, lists) = (ptr::null_mut(), (ptr::null(), ptr::null()));
                    enqueue!(on, clEnqueueNativeKernel(Some(idle), none, 0, 0, lists.0, lists.1))
                }
                false => enqueue!(on, clEnqueueMarkerWithWaitList()),
            };
            self.with_submission(wait, want_event, mark).map(|it| it.1)
        };
        let turn = mark(wait, true)?;
        let turn = turn.ok_or_else(|| error!(ERROR_OUT_OF_RESOURCES, "a marker has no event"))?;
        let done = mark(&[&release.event], want_event)?;
        self.flush()?;
        let before = Event { id: turn.id.retain()? };
        let run = move || {
            let mut release = release;
            match before.status() {
                Ok(EventStatus::ERROR) => {
                    release.status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                }
                // SAFETY: its turn has come, and the queue is held until `release` goes.
                _ => unsafe { task.run() },
            }
        };
        turn.notify(EventStatus::COMPLETE, Box::new(|| workers::run(Box::new(run))))?;
        Ok(done)
    }
}
