//! Queues: submitting, flushing and finishing.

use std::{
    ops::Range,
    ptr::{self, NonNull},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::*},
    },
    time::{Duration, Instant},
};

use opencl_sys::*;
use parking_lot::RwLock;
use smallvec::SmallVec;
use unirt_runtime::{
    Result,
    driver::{self, Command, Event as _, INLINE_WAITS},
    ur_api::{EventStatus, MapFlags},
};

use crate::{
    OpenCl, cl::Id, command, context::Context, draining::Work, event::Event, memory::Buffer,
    parking, platform::Extensions, svm::Svm, waiting,
};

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
    /// The context's launches with plain addresses, if it has such, and whether they list this queue.
    pub plain: Option<(Arc<Work>, Arc<AtomicBool>)>,
    /// Held for writing while a host task's two markers go in.
    turn: RwLock<()>,
    /// How many commands have been submitted, and how many of them have been flushed, and seen complete.
    submitted: AtomicU64,
    flushed: AtomicU64,
    finished: AtomicU64,
    /// The application has the native handle, and may submit behind our back.
    exposed: AtomicBool,
    /// It goes to [`parking`] in the end.
    pub parks: bool,
    part_of: Option<Arc<Work>>,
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
    pub fn new(id: Id<Self>, context: &Context, exposed: bool) -> Result<Self> {
        context.work.iter().try_for_each(|work| work.add(&id))?;
        Ok(Self {
            id,
            functions: context.functions,
            svm: context.svm.clone(),
            sees_memory: context.sees_memory.clone(),
            plain: context.plain.clone().map(|work| (work, Arc::default())),
            turn: RwLock::new(()),
            submitted: 0.into(),
            flushed: 0.into(),
            finished: 0.into(),
            exposed: exposed.into(),
            parks: false,
            part_of: context.work.clone(),
        })
    }

    /// Runs `enqueue`, which must make an event exactly when the submission has a place for one.
    #[inline(always)]
    pub fn with_submission<T>(
        &self,
        wait: &[&Event],
        want_event: bool,
        enqueue: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<(T, Option<Event>)> {
        let _turn = self.turn.read();
        self.in_turn(wait, want_event, enqueue)
    }

    #[inline(always)]
    fn in_turn<T>(
        &self,
        wait: &[&Event],
        want_event: bool,
        enqueue: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<(T, Option<Event>)> {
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

    /// Submits a marker after `first` and one after `second`, with no other thread's command
    /// between them. The first is flushed.
    pub fn mark_twice(
        &self,
        first: &[&Event],
        second: &Event,
        want_second: bool,
    ) -> Result<(Event, Option<Event>)> {
        // SAFETY: the queue and the events are live.
        let mark = |on: Submission| unsafe { enqueue!(on, clEnqueueMarkerWithWaitList()) };
        let turn = self.turn.write();
        let ((), first) = self.in_turn(first, true, mark)?;
        let ((), second) = self.in_turn(&[second], want_second, mark)?;
        drop(turn);
        driver::Queue::flush(self)?;
        let first = first.ok_or_else(|| error!(ERROR_OUT_OF_RESOURCES, "a marker has no event"))?;
        Ok((first, second))
    }

    fn is_known_idle(&self) -> bool {
        self.finished.load(Relaxed) == self.submitted.load(Relaxed) && !self.exposed.load(Relaxed)
    }

    /// An event that completes after all that has been submitted, with no further call.
    pub fn flushed_marker(queue: &Id<Self>) -> Result<Event> {
        let (id, mut marker) = (queue.get(), ptr::null_mut());
        // SAFETY: the queue is live, and a new event comes with a reference.
        unsafe {
            cl!(clEnqueueMarkerWithWaitList(id, 0, ptr::null(), &raw mut marker))?;
            let marker = Event { id: Id::adopt(marker) };
            cl!(clFlush(id)).map(|()| marker)
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.parks && *self.submitted.get_mut() != 0 {
            self.id.retain().into_iter().for_each(parking::park);
        }
        let listed = self.plain.as_ref().filter(|(_, is_listed)| is_listed.load(SeqCst));
        for work in self.part_of.iter().chain(listed.map(|(work, _)| work)) {
            work.end(&self.id, !self.is_known_idle());
        }
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Queue<OpenCl> for Queue {
    fn takes(&self, command: &Command<OpenCl>) -> bool {
        command::is_possible(command)
    }

    #[inline]
    unsafe fn submit(
        &self,
        command: &Command<OpenCl>,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        if let &Command::HostTask { function, data } = command {
            // SAFETY: the caller's promise.
            return unsafe { self.submit_task(function, data as usize, wait, want_event) };
        }
        // SAFETY: the caller's promise.
        Ok(self.with_submission(wait, want_event, |on| unsafe { self.enqueue(command, on) })?.1)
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
        // SAFETY: the queue is live.
        let finished = waiting::inside(|| unsafe { cl!(clFinish(self.id.get())) });
        finished.unwrap_or_else(|| waiting::outside(&Self::flushed_marker(&self.id)?))?;
        self.finished.fetch_max(submitted, Relaxed);
        Ok(())
    }

    /// OpenCL has no such query, so a marker is watched for a moment.
    fn is_idle(&self) -> Result<bool> {
        if self.is_known_idle() {
            return Ok(true);
        }
        let marker = Self::flushed_marker(&self.id)?;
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
