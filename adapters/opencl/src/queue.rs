//! Queues: submitting, flushing and finishing.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use smallvec::SmallVec;

use crate::{command, nvidia, parking, prelude::*};

/// How long a marker on an idle queue gets to complete.
const IDLE_PROBE: Duration = Duration::from_millis(2);

/// A command queue.
pub struct Queue {
    pub id: Id<Self>,
    pub functions: &'static Extensions,
    /// Where the context's USM is made of SVM.
    pub svm: Option<Arc<Svm>>,
    /// The context's.
    pub sees_memory: Arc<AtomicBool>,
    pub takes_plain: bool,
    /// Held for each enqueue on a fragile queue, which any thread may finish or poll.
    enqueuing: Mutex<()>,
    /// How many commands have been submitted, and how many of them have been flushed, and seen complete.
    submitted: AtomicU64,
    flushed: AtomicU64,
    finished: AtomicU64,
    /// The application has the native handle, and may submit behind our back.
    exposed: AtomicBool,
    /// It is an out-of-order queue of Intel's CPU driver. There a marker with no wait list races
    /// with every other enqueue, as does the one inside `clFinish`. And it needs [`parking`].
    pub is_fragile: bool,
    /// The context's.
    pub is_nvidia: bool,
}
counted!(
    Queue,
    clRetainCommandQueue,
    clReleaseCommandQueue,
    fn expose(&self) -> usize {
        self.exposed.store(true, Relaxed);
        self.sees_memory.store(false, Relaxed);
        self.native()
    }
);

/// The arguments that every `clEnqueue*` function starts and ends with.
#[derive(Clone, Copy)]
pub struct Submission {
    pub queue: cl_command_queue,
    pub count: u32,
    pub wait: *const cl_event,
    pub event: *mut cl_event,
}

impl Queue {
    pub fn new(id: Id<Self>, context: &Context, exposed: bool) -> Self {
        Self {
            id,
            functions: context.functions,
            svm: context.svm.clone(),
            sees_memory: context.sees_memory.clone(),
            takes_plain: context.takes_plain,
            enqueuing: Mutex::new(()),
            submitted: 0.into(),
            flushed: 0.into(),
            finished: 0.into(),
            exposed: exposed.into(),
            is_fragile: false,
            is_nvidia: context.is_nvidia,
        }
    }

    /// Runs `enqueue`, which must make an event exactly when the submission has a place for one.
    #[inline(always)]
    pub fn with_submission<T>(
        &self,
        wait: &[&Event],
        want_event: bool,
        enqueue: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<(T, Option<Event>)> {
        let _alone = self.is_fragile.then(|| self.enqueuing.lock());
        let (mut ids, mut event) = (SmallVec::<[_; INLINE_WAITS]>::new(), ptr::null_mut());
        wait.iter().for_each(|event| ids.push(event.id.get()));
        let result = enqueue(Submission {
            queue: self.id.get(),
            count: wait.len() as u32,
            wait: if wait.is_empty() { ptr::null() } else { ids.as_ptr() },
            event: if want_event { &raw mut event } else { ptr::null_mut() },
        })?;
        self.submitted.fetch_add(1, Release);
        // SAFETY: a new event comes with a reference.
        Ok((result, want_event.then(|| Event { id: unsafe { Id::adopt(event) } })))
    }

    pub fn is_known_idle(&self) -> bool {
        self.finished.load(Acquire) == self.submitted.load(Relaxed) && !self.exposed.load(Relaxed)
    }

    /// An event that completes after all that has been submitted, with no further call.
    fn flushed_marker(&self) -> Result<Event> {
        let (id, mut marker) = (self.id.get(), ptr::null_mut());
        let alone = self.enqueuing.lock();
        // SAFETY: the queue is live, and a new event comes with a reference.
        unsafe {
            cl!(clEnqueueMarkerWithWaitList(id, 0, ptr::null(), &raw mut marker))?;
            drop(alone);
            let marker = Event { id: Id::adopt(marker) };
            cl!(clFlush(id)).map(|()| marker)
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.is_fragile && (*self.submitted.get_mut() != 0 || *self.exposed.get_mut()) {
            self.id.retain().into_iter().for_each(parking::park);
        }
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Queue<OpenCl> for Queue {
    fn takes(&self, command: &Command<OpenCl>) -> bool {
        if let (true, Command::CopyBox { to, from, extent }) = (self.is_nvidia, command)
            && ![to, from].into_iter().all(|end| nvidia::takes_box(end, extent[2]))
        {
            return false;
        }
        command::is_possible(command)
    }

    #[inline]
    unsafe fn submit(
        &self,
        command: &Command<OpenCl>,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        if let &Command::HostTask(task) = command {
            // SAFETY: the caller's promise.
            return unsafe { self.submit_task(task, wait, want_event) };
        }
        let source = match *command {
            Command::Copy { from: Place::Address(source), .. } => Some(source),
            Command::CopyBox { from: Pitched { start: Place::Address(source), .. }, .. } => {
                Some(source)
            }
            _ => None,
        };
        // SAFETY: the caller's promise.
        let enqueue = |on| unsafe { self.enqueue(command, on) };
        Ok(self.with_source(source, wait, want_event, enqueue)?.1)
    }

    fn map(
        &self,
        buffer: &Buffer,
        flags: MapFlags,
        bytes: Range<usize>,
        wait: &[&Event],
    ) -> Result<(NonNull<u8>, Event)> {
        // The flags have OpenCL's values, which forbids "invalidate" beside the others.
        let flags = match flags {
            MapFlags::WRITE_INVALIDATE_REGION => CL_MAP_WRITE_INVALIDATE_REGION,
            MapFlags::READ => CL_MAP_READ,
            _ => CL_MAP_READ | CL_MAP_WRITE,
        };
        let (id, at, size) = (buffer.id.get(), bytes.start, bytes.len());
        // SAFETY: the runtime has checked the range.
        let (address, event) = self.with_submission(wait, true, |on| unsafe {
            create!(clEnqueueMapBuffer(
                on.queue, id, CL_FALSE, flags, at, size, on.count, on.wait, on.event
            ))
        })?;
        let mapped = NonNull::new(address.cast()).zip(event);
        mapped.ok_or_else(|| error!(ERROR_OUT_OF_RESOURCES, "the buffer could not be mapped"))
    }

    /// Every wait list and every poll asks for this, mostly with nothing new to flush.
    fn flush(&self) -> Result {
        let submitted = self.submitted.load(Acquire);
        if self.flushed.load(Acquire) < submitted || self.exposed.load(Relaxed) {
            // SAFETY: the queue is live.
            unsafe { cl!(clFlush(self.id.get())) }?;
            self.flushed.fetch_max(submitted, Release);
        }
        Ok(())
    }

    fn finish(&self) -> Result {
        let submitted = self.submitted.load(Relaxed);
        if self.is_fragile && self.is_known_idle() {
            return Ok(());
        }
        // SAFETY: the queue is live.
        let finish = || unsafe { cl!(clFinish(self.id.get())) };
        let finished = if self.is_fragile { None } else { waiting::inside(finish) };
        finished.unwrap_or_else(|| self.flushed_marker()?.wait())?;
        self.finished.fetch_max(submitted, Release);
        Ok(())
    }

    /// OpenCL has no such query, so a marker is watched for a moment.
    fn is_idle(&self) -> Result<bool> {
        if self.is_known_idle() {
            return Ok(true);
        }
        let marker = self.flushed_marker()?;
        let start = Instant::now();
        while marker.status()? != EventStatus::COMPLETE {
            if start.elapsed() > IDLE_PROBE {
                return Ok(false);
            }
            std::thread::yield_now();
        }
        Ok(true)
    }
}
