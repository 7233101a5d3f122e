//! Queues and their commands.

use std::{
    ops::Range,
    ptr::{self, NonNull},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use opencl_sys::*;
use parking_lot::RwLock;
use smallvec::SmallVec;
use unirt_runtime::{
    Result,
    driver::{self, Command, Event as _, Native, Pitched, Place},
    ur_api::{EventStatus, MapFlags},
};

use crate::{
    OpenCl, cl::Id, context::Context, draining::Work, event::Event, memory::Buffer, parking,
    platform::Extensions, svm::Svm, waiting,
};

/// The largest pattern that OpenCL fills with: a `double16`.
const MAX_PATTERN: usize = 128;

/// How long a marker on an idle queue gets to complete.
const IDLE_PROBE: Duration = Duration::from_millis(2);

/// A command queue.
pub struct Queue {
    pub id: Id<Self>,
    functions: &'static Extensions,
    /// Where the context's USM is made of SVM.
    svm: Option<Arc<Svm>>,
    /// Held for writing while a host task's two markers go in.
    turn: RwLock<()>,
    /// How many commands have been submitted, and how many of them a `finish` has seen complete.
    submitted: AtomicU64,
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
            turn: RwLock::new(()),
            submitted: 0.into(),
            finished: 0.into(),
            exposed: exposed.into(),
            parks: false,
            part_of: context.work.clone(),
        })
    }

    /// Runs `enqueue`, which must make an event exactly when the submission has a place for one.
    #[inline]
    pub fn with_submission<T>(
        &self,
        wait: &[&Event],
        want_event: bool,
        enqueue: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<(T, Option<Event>)> {
        let _turn = self.turn.read();
        self.in_turn(wait, want_event, enqueue)
    }

    #[inline]
    fn in_turn<T>(
        &self,
        wait: &[&Event],
        want_event: bool,
        enqueue: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<(T, Option<Event>)> {
        let wait: SmallVec<[_; 8]> = wait.iter().map(|event| event.id.get()).collect();
        let mut event = ptr::null_mut();
        let result = enqueue(Submission {
            queue: self.id.get(),
            count: wait.len() as u32,
            wait: if wait.is_empty() { ptr::null() } else { wait.as_ptr() },
            event: if want_event { &raw mut event } else { ptr::null_mut() },
        })?;
        self.submitted.fetch_add(1, Relaxed);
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

    /// # Safety
    /// The addresses in `command` stay valid until it completes.
    #[inline]
    unsafe fn enqueue(&self, command: &Command<OpenCl>, on: Submission) -> Result {
        use Place::{Address, Buffer};
        let (usm, svm) = (self.functions, self.svm.as_deref());
        // SAFETY: the runtime has checked the command, and the caller vouches for its addresses.
        unsafe {
            match *command {
                Command::Launch { kernel, range, arguments } => kernel.with(arguments, svm, |id| {
                    let (offset, global) = (range.offset.as_ptr(), range.global.as_ptr());
                    let local = range.local.as_ref().map_or(ptr::null(), |local| local.as_ptr());
                    enqueue!(
                        on,
                        clEnqueueNDRangeKernel(id, range.dimensions, offset, global, local)
                    )
                }),
                Command::HostTask { .. } => {
                    fail!(ERROR_INVALID_OPERATION, "a host task is more than one command")
                }
                Command::Marker | Command::Prefetch { .. } | Command::Advise { .. } => {
                    enqueue!(on, clEnqueueMarkerWithWaitList())
                }
                Command::Barrier => enqueue!(on, clEnqueueBarrierWithWaitList()),
                Command::Copy { to, from, size } => match (to, from) {
                    (Address(to), Address(from)) if svm.is_some() => {
                        enqueue!(on, clEnqueueSVMMemcpy(CL_FALSE, to.cast(), from.cast(), size))
                    }
                    (Address(to), Address(from)) => {
                        enqueue!(
                            on,
                            usm.clEnqueueMemcpyINTEL(CL_FALSE, to.cast(), from.cast(), size)
                        )
                    }
                    (Address(to), Buffer(from, at)) => {
                        enqueue!(
                            on,
                            clEnqueueReadBuffer(from.id.get(), CL_FALSE, at, size, to.cast())
                        )
                    }
                    (Buffer(to, at), Address(from)) => {
                        enqueue!(
                            on,
                            clEnqueueWriteBuffer(to.id.get(), CL_FALSE, at, size, from.cast())
                        )
                    }
                    (Buffer(to, to_at), Buffer(from, at)) => {
                        enqueue!(
                            on,
                            clEnqueueCopyBuffer(from.id.get(), to.id.get(), at, to_at, size)
                        )
                    }
                },
                Command::CopyBox { ref to, ref from, extent } => copy_box(to, from, extent, on),
                Command::Fill { to, pattern, size } => {
                    let (bytes, length) = (pattern.as_ptr().cast(), pattern.len());
                    match to {
                        Address(to) if svm.is_some() => {
                            enqueue!(on, clEnqueueSVMMemFill(to.cast(), bytes, length, size))
                        }
                        Address(to) => {
                            enqueue!(on, usm.clEnqueueMemFillINTEL(to.cast(), bytes, length, size))
                        }
                        Buffer(to, at) => {
                            enqueue!(on, clEnqueueFillBuffer(to.id.get(), bytes, length, at, size))
                        }
                    }
                }
                Command::Unmap { buffer, address } => {
                    enqueue!(on, clEnqueueUnmapMemObject(buffer.id.get(), address.as_ptr().cast()))
                }
            }
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.parks && *self.submitted.get_mut() != 0 {
            self.id.retain().into_iter().for_each(parking::park);
        }
        if let Some(work) = &self.part_of {
            work.end(&self.id);
        }
    }
}

/// # Safety
/// As for [`Queue::enqueue`].
unsafe fn copy_box(
    to: &Pitched<OpenCl>,
    from: &Pitched<OpenCl>,
    extent: [usize; 3],
    on: Submission,
) -> Result {
    let origin = |side: &Pitched<OpenCl>| match side.start {
        Place::Buffer(_, at) => [at % side.row, at % side.slice / side.row, at / side.slice],
        Place::Address(_) => [0; 3],
    };
    let (to_origin, from_origin) = (origin(to), origin(from));
    let (to_at, from_at, extent) = (to_origin.as_ptr(), from_origin.as_ptr(), extent.as_ptr());
    // SAFETY: the caller's promise.
    unsafe {
        match (to.start, from.start) {
            (Place::Buffer(a, _), Place::Buffer(b, _)) => enqueue!(
                on,
                clEnqueueCopyBufferRect(
                    b.id.get(),
                    a.id.get(),
                    from_at,
                    to_at,
                    extent,
                    from.row,
                    from.slice,
                    to.row,
                    to.slice
                )
            ),
            (Place::Address(host), Place::Buffer(buffer, _)) => enqueue!(
                on,
                clEnqueueReadBufferRect(
                    buffer.id.get(),
                    CL_FALSE,
                    from_at,
                    to_at,
                    extent,
                    from.row,
                    from.slice,
                    to.row,
                    to.slice,
                    host.cast()
                )
            ),
            (Place::Buffer(buffer, _), Place::Address(host)) => enqueue!(
                on,
                clEnqueueWriteBufferRect(
                    buffer.id.get(),
                    CL_FALSE,
                    to_at,
                    from_at,
                    extent,
                    to.row,
                    to.slice,
                    from.row,
                    from.slice,
                    host.cast()
                )
            ),
            _ => fail!(ERROR_UNSUPPORTED_FEATURE, "OpenCL copies no boxes between addresses"),
        }
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Queue<OpenCl> for Queue {
    fn takes(&self, command: &Command<OpenCl>) -> bool {
        match command {
            Command::Fill { to, pattern, .. } => {
                let (start, length) = match *to {
                    Place::Buffer(_, offset) => (offset, pattern.len()),
                    Place::Address(address) => (address.addr(), pattern.len()),
                };
                length.is_power_of_two() && length <= MAX_PATTERN && start.is_multiple_of(length)
            }
            Command::CopyBox { to, from, .. } => match (to.start, from.start) {
                (Place::Address(_), Place::Address(_)) => false,
                // Within one buffer OpenCL takes only one layout.
                (Place::Buffer(a, _), Place::Buffer(b, _)) if a.native() == b.native() => {
                    (to.row, to.slice) == (from.row, from.slice)
                }
                _ => true,
            },
            Command::Prefetch { .. } | Command::Advise { .. } => false,
            _ => true,
        }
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

    fn flush(&self) -> Result {
        // SAFETY: the queue is live.
        unsafe { cl!(clFlush(self.id.get())) }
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
        if self.finished.load(Relaxed) == self.submitted.load(Relaxed)
            && !self.exposed.load(Relaxed)
        {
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
