//! Making queues, asking about them and waiting for them.

use crate::api::prelude::*;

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
    NonNull::new(description?.pNativeData.cast()).filter(|_| D::Queue::HAS_NATIVE_KINDS)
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
        let queue = Queue::create(context, context.place_of(device.raw.native())?, flags)?;
        out.give(Shared::publish(queue))
    }

    pub fn urQueueRelease(queue: Shared<Queue<D>>) -> Result {
        // Events may keep the queue for a while, but its work must not wait for that.
        if !queue.release()? || fork::in_child() {
            return Ok(());
        }
        // No other queue could end the capture.
        queue.capture().filter(|capture| capture.began_on(&queue)).inspect(|it| it.abandon());
        queue.retire();
        Ok(())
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
        if fork::in_child() { Ok(()) } else { queue.finish() }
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
        let handle = queue.expose().map_err(|error| match queue.capture() {
            Some(capture) => capture.fail(error),
            None => error,
        })?;
        if let Some(place) = kind_place::<D>(description.head) {
            // SAFETY: see `kind_place`.
            unsafe { place.write(queue.raw.native_kind()) };
        }
        out.give(handle)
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
        out.give(Shared::publish(unsafe { Queue::import(context, queue, claims) }?))
    }
}
