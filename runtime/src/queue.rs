//! Queues. What they run is in [`enqueue`](crate::enqueue).

use std::{
    ops::Deref,
    ptr::NonNull,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use ur_api::*;

use crate::{
    Api, Property, Result,
    boundary::{Chain, Info, Out, Owned, known},
    context::Context,
    device::Device,
    driver::{self, Context as _, Driver, Interop, Native, Queue as _, QueueClaims},
    error::unanswered,
    event::{Event, Origin},
    fork,
    handle::{Object, Shared, resource},
    personality,
    pool::Tracked,
    record::Capture,
};

/// Where commands are submitted to one device.
pub struct Queue<D: Driver> {
    /// Shared with the context, which must see its work but cannot own it. `raw` is in here.
    tracked: Arc<Tracked<D>>,
    pub context: Shared<Context<D>>,
    /// The device's place among the context's.
    pub device_index: usize,
    pub flags: QueueFlags,
    /// Whether `capture` holds one, which every command asks.
    is_capturing: AtomicBool,
    capture: Mutex<Option<Arc<Capture<D>>>>,
    clock: OnceLock<Shared<Self>>,
}
resource!(Queue, QueueHandle);

impl<D: Driver> Deref for Queue<D> {
    type Target = Tracked<D>;
    fn deref(&self) -> &Tracked<D> {
        &self.tracked
    }
}

impl<D: Driver> Queue<D> {
    fn new(
        raw: D::Queue,
        context: &Object<Context<D>>,
        device_index: usize,
        flags: QueueFlags,
    ) -> Self {
        let (is_capturing, capture, clock) = Default::default();
        let (tracked, context) = (Tracked::new(raw), context.share());
        Self { tracked, context, device_index, flags, is_capturing, capture, clock }
    }

    fn create(
        context: &Object<Context<D>>,
        device_index: usize,
        flags: QueueFlags,
    ) -> Result<Self> {
        fork::refuse_in_child()?;
        let raw = context.raw.create_queue(&context.devices[device_index].raw, flags)?;
        Ok(Self::new(raw, context, device_index, flags))
    }

    /// An in-order queue for the runtime's own use.
    pub fn internal(context: &Object<Context<D>>, device_index: usize) -> Result<Shared<Self>> {
        Self::create(context, device_index, QueueFlags::EMPTY).map(Shared::internal)
    }

    /// A queue like this one, but that profiles, for the few events that need their times.
    pub fn clock(&self) -> Result<&Object<Self>> {
        if let Some(clock) = self.clock.get() {
            return Ok(clock);
        }
        let order = QueueFlags(self.flags.0 & QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE.0);
        let new =
            Self::create(&self.context, self.device_index, order | QueueFlags::PROFILING_ENABLE)?;
        Ok(self.clock.get_or_init(|| Shared::internal(new)))
    }

    /// Keeps memory that is freed from now on for the command that the driver has just been given.
    /// Every command with addresses needs this, even if it failed.
    #[inline]
    pub fn note_work(&self) {
        self.context.pools.traffic.note(&self.tracked);
    }

    fn note_exposed(&self) {
        self.context.pools.traffic.note_exposed(&self.tracked);
        self.context.stop_caching();
    }

    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.is_capturing.load(Relaxed)
    }

    /// The capture that the queue is part of.
    pub fn capture(&self) -> Option<Arc<Capture<D>>> {
        self.is_capturing().then(|| self.capture.lock().clone())?
    }

    pub fn join(&self, capture: &Arc<Capture<D>>) -> Result {
        let mut own = self.capture.lock();
        require!(own.is_none(), ERROR_INVALID_OPERATION, "the queue is capturing already");
        *own = Some(capture.clone());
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

    pub fn is_in_order(&self) -> bool {
        !self.flags.contains(QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE)
    }

    pub fn device(&self) -> &Object<Device<D>> {
        &self.context.devices[self.device_index]
    }
}

impl<D: Driver> Drop for Queue<D> {
    fn drop(&mut self) {
        let pools = &self.context.pools;
        if pools.traffic.retire(&self.tracked, || pools.have_lent()).is_err() {
            self.context.stop_caching();
        }
    }
}

impl<D: Driver> Object<Queue<D>> {
    /// Submits a marker, even during a capture, and gives its event.
    pub fn mark(&self, command: Command, wait: &[&D::Event]) -> Result<Shared<Event<D>>> {
        // SAFETY: a marker has no addresses.
        let raw = unsafe { self.raw.submit(&driver::Command::Marker, wait, true) }?;
        self.note_work();
        let raw = raw.ok_or_else(|| error!(ERROR_UNKNOWN, "the driver made no event"))?;
        Ok(Shared::internal(Event {
            raw,
            first: None,
            origin: Origin::Queue(self.share()),
            command,
        }))
    }
}

fn check_flags(flags: QueueFlags) -> Result {
    known(flags, "pProperties->flags")?;
    for pair in [
        QueueFlags::PRIORITY_HIGH | QueueFlags::PRIORITY_LOW,
        QueueFlags::SUBMISSION_BATCHED | QueueFlags::SUBMISSION_IMMEDIATE,
    ] {
        require!(
            !flags.contains(pair),
            ERROR_INVALID_QUEUE_PROPERTIES,
            "{pair:?} is a contradiction"
        );
    }
    let on_device = flags.intersects(QueueFlags::ON_DEVICE | QueueFlags::ON_DEVICE_DEFAULT);
    require!(!on_device, ERROR_INVALID_QUEUE_PROPERTIES, "the device has no on-device queues");
    Ok(())
}

/// On a backend with several kinds of native queue, `pNativeData` is null or points at the kind.
fn kind_place<D: Driver>(description: Option<&QueueNativeDesc>) -> Option<NonNull<i32>> {
    D::Queue::NATIVE_KIND.and(NonNull::new(description?.pNativeData.cast()))
}

impl<D: Driver> Api<D> {
    pub fn urQueueCreate(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        properties: Option<&QueueProperties>,
        out: Out<QueueHandle>,
    ) -> Result {
        let flags = properties.map_or(QueueFlags::EMPTY, |properties| properties.flags);
        check_flags(flags)?;
        let queue = Queue::create(context, context.index_of(device)?, flags)?;
        out.give(Shared::publish(queue))
    }

    pub fn urQueueRetain(queue: &Object<Queue<D>>) -> Result {
        queue.retain()
    }

    pub fn urQueueRelease(queue: Shared<Queue<D>>) -> Result {
        // Events may keep the queue for a while, but its work must not wait for that.
        if !queue.release()? || fork::in_child() {
            return Ok(());
        }
        // No other queue could end the capture.
        queue.capture().filter(|capture| capture.began_on(&queue)).inspect(|it| it.abandon());
        if queue.is_known_idle() { Ok(()) } else { queue.raw.flush() }
    }

    pub fn urQueueGetInfo(queue: &Object<Queue<D>>, name: QueueInfo, out: Info) -> Result {
        out.give(match name {
            QueueInfo::CONTEXT => Property::of(queue.context.lend()),
            QueueInfo::DEVICE => Property::of(queue.device().lend()),
            QueueInfo::FLAGS => Property::of(queue.flags),
            QueueInfo::REFERENCE_COUNT => Property::of(queue.public_count()),
            QueueInfo::EMPTY => {
                Property::of(fork::refuse_in_child().and_then(|()| queue.raw.is_idle())?)
            }
            QueueInfo::SIZE => fail!(ERROR_INVALID_QUEUE, "only on-device queues have a size"),
            _ => return unanswered(name),
        })
    }

    /// A forked child has no work of its own to wait for, and libsycl calls this as it exits.
    pub fn urQueueFinish(queue: &Object<Queue<D>>) -> Result {
        let why = "the queue is capturing, so what it was given has not been submitted";
        require!(!queue.is_capturing(), ERROR_GRAPH_CAPTURE_UNSUPPORTED, "{why}");
        if fork::in_child() { Ok(()) } else { queue.drain() }
    }

    pub fn urQueueFlush(queue: &Object<Queue<D>>) -> Result {
        if fork::in_child() { Ok(()) } else { queue.raw.flush() }
    }

    pub fn urQueueGetNativeHandle(
        queue: &Object<Queue<D>>,
        description: Chain<QueueNativeDesc>,
        out: Out<NativeHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        if let Some((place, kind)) = kind_place::<D>(description.head).zip(D::Queue::NATIVE_KIND) {
            // SAFETY: see `kind_place`.
            unsafe { place.write(kind) };
        }
        queue.note_exposed();
        out.give(queue.raw.expose())
    }

    pub fn urQueueCreateWithNativeHandle(
        native: NativeHandle,
        context: &Object<Context<D>>,
        device: Option<&Object<Device<D>>>,
        properties: Chain<QueueNativeProperties>,
        out: Out<QueueHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        let queue = Owned(properties.head.is_some_and(|it| it.isNativeHandleOwned)).of(native)?;
        let claims = QueueClaims {
            device: device.map(|device| device.raw.native()),
            flags: properties.find::<QueueProperties>().map_or(QueueFlags::EMPTY, |it| it.flags),
            // SAFETY: see `kind_place`.
            kind: kind_place::<D>(properties.find()).map(|place| unsafe { place.read() }),
        };
        // SAFETY: UR has the application pass a live queue.
        let (raw, device, flags) = unsafe { context.raw.import_queue(queue, claims) }?;
        let queue = Queue::new(raw, context, context.position(device)?, flags);
        queue.note_exposed();
        out.give(Shared::publish(queue))
    }
}
