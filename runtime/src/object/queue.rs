//! Queues. What they run is in [`command`](crate::command).

use std::{any::Any, ops::Deref};

use crate::object::prelude::*;

/// Where commands are submitted to one device.
pub struct Queue<D: Driver> {
    /// Shared with the tracker, which keeps it until its work has ended.
    timeline: Arc<Timeline<D>>,
    pub context: Shared<Context<D>>,
    /// The [place](ContextCore::places) of its device or tile.
    pub place: usize,
    /// Where that is among the context's devices.
    pub device_index: usize,
    pub flags: QueueFlags,
    /// Whether `capture` holds one, which every command asks.
    is_capturing: AtomicBool,
    capture: Mutex<Option<Arc<dyn AnyCapture>>>,
    /// The application may give the native queue work at any time, and not only in a native command.
    is_lent: AtomicBool,
    native_commands: AtomicU32,
    clock: OnceLock<Shared<Self>>,
}
resource!(Queue, QueueHandle);

/// What queues and events know of a capture that they are part of.
pub trait AnyCapture: Any + Send + Sync {
    /// Whether it has not ended.
    fn is_live(&self) -> bool;
}

impl<D: Driver> Deref for Queue<D> {
    type Target = Arc<Timeline<D>>;
    #[inline(always)]
    fn deref(&self) -> &Arc<Timeline<D>> {
        &self.timeline
    }
}

impl<D: Driver> Queue<D> {
    fn new(
        timeline: Arc<Timeline<D>>,
        context: &Object<Context<D>>,
        place: usize,
        flags: QueueFlags,
    ) -> Self {
        Self {
            timeline,
            context: context.share(),
            place,
            device_index: context.index_at(place),
            flags,
            is_capturing: AtomicBool::new(false),
            capture: Mutex::new(None),
            is_lent: AtomicBool::new(false),
            native_commands: AtomicU32::new(0),
            clock: OnceLock::new(),
        }
    }

    pub fn create(context: &Object<Context<D>>, place: usize, flags: QueueFlags) -> Result<Self> {
        Ok(Self::new(context.core.create_queue(place, flags)?, context, place, flags))
    }

    /// Wraps the application's queue.
    ///
    /// # Safety
    /// `queue` is a live queue of the driver.
    pub unsafe fn import(
        context: &Object<Context<D>>,
        queue: Import,
        claims: QueueClaims,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let (raw, device, flags) = unsafe { context.raw.import_queue(queue, claims) }?;
        let timeline = Timeline::new(raw, &context.core, flags);
        let queue = Self::new(timeline, context, context.place_of(device)?, flags);
        queue.is_lent.store(true, Relaxed);
        queue.timeline.expose();
        Ok(queue)
    }

    /// An in-order queue for the runtime's own use.
    pub fn internal(context: &Object<Context<D>>, place: usize) -> Result<Shared<Self>> {
        Self::create(context, place, QueueFlags::EMPTY).map(Shared::internal)
    }

    /// A queue like this one, but that profiles, for the few events that need their times.
    pub fn clock(&self) -> Result<&Object<Self>> {
        if let Some(clock) = self.clock.get() {
            return Ok(clock);
        }
        let order = QueueFlags(self.flags.0 & QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE.0);
        let new = Self::create(&self.context, self.place, order | QueueFlags::PROFILING_ENABLE)?;
        Ok(self.clock.get_or_init(|| Shared::internal(new)))
    }

    /// Gives the application the driver's queue. No capture could see what it submits there.
    pub fn expose(&self) -> Result<NativeHandle> {
        let capture = self.capture.lock();
        let why = "the queue is capturing, and work for its native handle can't be captured";
        require!(capture.is_none(), ERROR_GRAPH_CAPTURE_UNSUPPORTED, "{why}");
        self.is_lent.fetch_or(self.native_commands.load(Relaxed) == 0, Relaxed);
        drop(capture);
        self.timeline.expose();
        Ok(self.raw.expose())
    }

    /// Runs the application's function of a native command.
    pub fn in_native_command(&self, function: impl FnOnce()) {
        self.native_commands.fetch_add(1, Relaxed);
        function();
        self.native_commands.fetch_sub(1, Relaxed);
    }

    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.is_capturing.load(Relaxed)
    }

    /// The capture that the queue is part of.
    pub fn any_capture(&self) -> Option<Arc<dyn AnyCapture>> {
        self.is_capturing().then(|| self.capture.lock().clone())?
    }

    pub fn join(&self, capture: Arc<dyn AnyCapture>) -> Result {
        let mut own = self.capture.lock();
        require!(own.is_none(), ERROR_INVALID_OPERATION, "the queue is capturing already");
        require!(
            !self.is_lent.load(Relaxed),
            ERROR_GRAPH_CAPTURE_UNSUPPORTED,
            "the application has the queue's native handle, and the graph would lack the work that \
             is given to it; capture on another queue"
        );
        *own = Some(capture);
        self.is_capturing.store(true, Relaxed);
        Ok(())
    }

    pub fn leave_capture(&self) {
        let mut own = self.capture.lock();
        *own = None;
        self.is_capturing.store(false, Relaxed);
    }

    pub fn profiles(&self) -> bool {
        self.flags.contains(QueueFlags::PROFILING_ENABLE)
    }

    pub fn is_on(&self, device: &Device<D>) -> bool {
        self.device().raw.native() == device.raw.native()
    }

    pub fn device(&self) -> &Object<Device<D>> {
        self.context.device_at(self.place)
    }
}

impl<D: Driver> Drop for Queue<D> {
    fn drop(&mut self) {
        self.timeline.retire();
    }
}

impl<D: Driver> Object<Queue<D>> {
    /// Submits a marker, even during a capture, and gives its event.
    pub fn marker(&self, command: Kind, wait: &[&D::Event]) -> Result<Shared<Event<D>>> {
        let origin = Origin::Queue(self.share());
        Ok(Shared::internal(Event { raw: self.mark(wait)?, first: None, origin, command }))
    }
}
