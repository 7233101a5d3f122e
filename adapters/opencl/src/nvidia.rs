//! What NVIDIA's driver needs around copies.

use crate::{prelude::*, queue::Submission, task::idle};

impl Queue {
    /// As [`with_submission`](Self::with_submission), for a command that may copy from `source`.
    #[inline(always)]
    pub fn with_source<T>(
        &self,
        source: Option<*mut u8>,
        wait: &[&Event],
        want_event: bool,
        enqueue: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<(T, Option<Event>)> {
        let downloads = match source {
            Some(source) if self.is_nvidia => self.after_downloads(source, wait)?,
            _ => None,
        };
        let downloads = downloads.as_ref();
        let wait = if downloads.is_some() { downloads.as_slice() } else { wait };
        self.with_submission(wait, want_event, enqueue)
    }

    /// An event that a copy from `source` must wait for in place of `wait`, if it needs one.
    ///
    /// A small copy to pageable memory is finished by a thread of the driver's, which later commands
    /// do not wait for, even by its event. So a copy from there may get the old bytes. A round trip
    /// through a callback does wait.
    #[cold]
    fn after_downloads(&self, source: *mut u8, wait: &[&Event]) -> Result<Option<Event>> {
        let svm = self.svm.as_ref().zip(NonNull::new(source));
        let is_svm = svm.is_some_and(|(svm, source)| svm.find(source).is_some());
        if is_svm || wait.is_empty() && self.is_known_idle() {
            return Ok(None);
        }
        // SAFETY: the task uses no data.
        unsafe { self.submit_task(HostTask::new(idle, ptr::null_mut()), wait, true) }
    }
}

/// Whether the driver takes a box at this end. It wants all of the last slice to be in a buffer.
pub fn takes_box(end: &Pitched<OpenCl>, slices: usize) -> bool {
    let Place::Buffer(buffer, start) = end.start else { return true };
    // SAFETY: the buffer is live.
    let size: Result<usize> = unsafe { query!(clGetMemObjectInfo(buffer.id.get(), CL_MEM_SIZE)) };
    size.is_ok_and(|size| start / end.slice + slices <= size / end.slice)
}
