//! Owners of the vendor's streams. Methods that add work expect the device to be current.

use crate::{
    backlog::{Backlog, Obstacle},
    large_arguments::ArgumentBuffer,
    latch::Latch,
    prelude::*,
    stream_pool::{Lease, StreamPool},
};

/// A place in a stream.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    /// Unlike a handle, it is never used again.
    pub stream: u64,
    /// How many commands the stream had by then.
    pub command: u64,
}

/// The flags of a queue that the driver is told of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    is_low: bool,
    is_high: bool,
    /// Whether it takes turns with the default stream.
    is_blocking: bool,
}

impl Kind {
    fn of(flags: QueueFlags) -> Self {
        Self {
            is_low: flags.contains(QueueFlags::PRIORITY_LOW),
            is_high: flags.contains(QueueFlags::PRIORITY_HIGH),
            is_blocking: flags.contains(QueueFlags::SYNC_WITH_DEFAULT_STREAM),
        }
    }

    pub fn create(self, gpu: Device) -> Result<Handle> {
        let _current = gpu.enter()?;
        let priority = match self {
            Self { is_low: true, .. } => gpu.api.priorities()?[0],
            Self { is_high: true, .. } => gpu.api.priorities()?[1],
            _ => 0,
        };
        gpu.api.create_stream(self.is_blocking, priority)
    }
}

/// Work that runs in order.
pub struct Stream {
    pub gpu: Device,
    pub handle: Handle,
    owned: bool,
    id: u64,
    commands: AtomicU64,
    argument_buffer: OnceLock<ArgumentBuffer>,
    /// There if the driver's streams share hardware queues.
    backlog: Option<Arc<Backlog>>,
    lease: Option<Lease>,
}

impl Stream {
    pub fn new(gpu: Device, flags: QueueFlags) -> Result<Self> {
        if flags.contains(QueueFlags::USE_DEFAULT_STREAM) {
            // SAFETY: each device has a default stream.
            return Ok(unsafe { Self::import(gpu, Import { handle: 0, owned: false }) });
        }
        let kind = Kind::of(flags);
        if !gpu.api.facts().shares_hardware_queues {
            return Ok(Self::of(gpu, Import { handle: kind.create(gpu)?, owned: true }));
        }
        let lease = StreamPool::of(gpu).take(kind)?;
        let mut stream = Self::of(gpu, Import { handle: lease.handle, owned: false });
        stream.lease = Some(lease);
        if kind.is_blocking {
            // The application orders its own work after ours through the default stream.
            stream.expose();
        }
        Ok(stream)
    }

    /// For short work of the adapter's own. Streams of one priority share hardware queues, where it
    /// would have to wait.
    pub fn internal(gpu: Device) -> Result<Self> {
        Self::new(gpu, QueueFlags::PRIORITY_HIGH)
    }

    /// # Safety
    /// It is a stream of that device, and lives as long as the result.
    pub unsafe fn import(gpu: Device, stream: Import) -> Self {
        let stream = Self::of(gpu, stream);
        stream.expose();
        stream
    }

    fn of(gpu: Device, Import { handle, owned }: Import) -> Self {
        static STREAMS: AtomicU64 = AtomicU64::new(0);
        Self {
            gpu,
            handle,
            owned,
            id: STREAMS.fetch_add(1, Relaxed),
            commands: AtomicU64::new(0),
            argument_buffer: OnceLock::new(),
            backlog: gpu.api.facts().shares_hardware_queues.then(|| Backlog::new(gpu, handle)),
            lease: None,
        }
    }

    /// The handle, for the application.
    pub fn expose(&self) -> Handle {
        self.backlog.iter().for_each(Backlog::lend);
        self.handle
    }

    /// Where its kernels find large arguments.
    pub fn argument_buffer(&self) -> Result<&ArgumentBuffer> {
        if let Some(buffer) = self.argument_buffer.get() {
            return Ok(buffer);
        }
        let buffer = ArgumentBuffer::new(self.gpu)?;
        Ok(self.argument_buffer.get_or_init(|| buffer))
    }

    /// The place of the latest command.
    pub fn end(&self) -> Position {
        Position { stream: self.id, command: self.commands.load(Relaxed) }
    }

    /// The place of a new command.
    pub fn advance(&self) -> Position {
        Position { stream: self.id, command: self.commands.fetch_add(1, Relaxed) + 1 }
    }

    /// Its backlog, if new calls must go there.
    #[inline(always)]
    pub fn held(&self) -> Result<Option<&Arc<Backlog>>> {
        let Some(backlog) = &self.backlog else { return Ok(None) };
        self.gpu.failure.health()?;
        Ok(backlog.is_held()?.then_some(backlog))
    }

    /// Makes a call that adds work, now or in its turn.
    #[inline]
    pub fn call(&self, call: impl FnOnce(&dyn Api, Handle) -> Result + Send + 'static) -> Result {
        let Some(backlog) = self.held()? else { return call(self.gpu.api, self.handle) };
        backlog.add(Box::new(call));
        Ok(())
    }

    pub fn is_idle(&self) -> Result<bool> {
        // SAFETY: the stream is live.
        Ok(self.held()?.is_none() && unsafe { self.gpu.api.stream_is_idle(self.handle) }?)
    }

    pub fn finish(&self) -> Result {
        let end = self.backlog.as_ref().map_or(Ok(None), Backlog::end);
        let handed_over = end.and_then(|end| end.map_or(Ok(()), |end| end.latch.wait()));
        // SAFETY: the stream is live.
        unsafe { self.gpu.api.finish_stream(self.handle) }?;
        handed_over.and_then(|()| self.held().map(drop))
    }

    /// Holds later work back until an event, which may be another device's.
    pub fn wait_event(&self, event: &RawEvent) -> Result {
        if let (Some(backlog), Some(point)) = (&self.backlog, event.unrecorded_until()?) {
            backlog.wait_for(Obstacle::Point(point.clone()));
        }
        let Some(backlog) = self.held()? else {
            // SAFETY: both are live.
            return unsafe { self.gpu.api.wait_event(self.handle, event.handle()) };
        };
        let event = event.clone();
        // SAFETY: both are live, since the call owns the event.
        backlog.add(Box::new(move |api, stream| unsafe { api.wait_event(stream, event.handle()) }));
        Ok(())
    }

    /// Records the work so far in an event from one of the device's pools.
    pub fn record_event(&self, pool: &Arc<Pool>) -> Result<RawEvent> {
        let event = RawEvent::unrecorded(pool)?;
        let Some(backlog) = self.held()? else {
            // SAFETY: both are live.
            unsafe { self.gpu.api.record_event(event.handle(), self.handle) }?;
            return Ok(event);
        };
        let kept = event.clone();
        // SAFETY: both are live, since the call owns the event.
        backlog.add(Box::new(move |api, on| unsafe { api.record_event(kept.handle(), on) }));
        Ok(event.recorded_at(backlog.end()?))
    }

    /// Has the driver's thread run `work` in its turn. It must be short, and must neither call the
    /// driver nor panic.
    pub fn call_host(&self, work: impl FnOnce() + Send + 'static) -> Result {
        // SAFETY: the stream is live.
        self.call(|api, stream| unsafe { call_host(api, stream, work) })
    }

    /// Has a worker run `task` in its turn, and keeps later calls in the backlog until then.
    pub fn hold_for(&self, task: impl FnOnce() -> Result + Send + 'static) -> Result {
        let Some(backlog) = &self.backlog else {
            fail!(ERROR_UNSUPPORTED_FEATURE, "the stream has no backlog")
        };
        workers::start()?;
        let turn = self.record_event(&Pool::new(self.gpu, false))?;
        let done = Arc::new(Latch::default());
        backlog.wait_for(Obstacle::Task(done.clone()));
        turn.then(move |earlier_work| done.set(earlier_work.and_then(|()| task())));
        Ok(())
    }

    /// Makes calls from which the driver returns only when their work is done. A worker makes them
    /// in their turn, on the idle stream that `calls` is given.
    pub fn aside(&self, calls: impl FnOnce(&Self) -> Result + Send + 'static) -> Result {
        let gpu = self.gpu;
        self.hold_for(move || {
            let _current = gpu.enter()?;
            let stream = Self::internal(gpu)?;
            calls(&stream).and(stream.finish())
        })
    }
}

/// # Safety
/// The stream is live.
pub unsafe fn call_host<F>(api: &dyn Api, stream: Handle, work: F) -> Result
where
    F: FnOnce() + Send + 'static,
{
    unsafe extern "C" fn run<F: FnOnce()>(work: *mut c_void) {
        // SAFETY: the driver calls this once, with the box from below.
        let work = unsafe { Box::from_raw(work.cast::<F>()) };
        work();
    }
    let work = Box::into_raw(Box::new(work));
    // SAFETY: the caller's promise, and the box is the driver's unless it refuses.
    unsafe {
        api.call_host(stream, run::<F>, work.cast()).inspect_err(|_| drop(Box::from_raw(work)))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: it is ours, and this is its last use.
            self.gpu.discard(|api| unsafe { api.destroy_stream(self.handle) });
        }
    }
}
