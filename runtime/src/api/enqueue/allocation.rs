//! Allocations and frees that take their place in a queue's order.

use crate::{api::prelude::*, memory};

/// A wait list, which these calls have apart from their event.
type Wait = Unused<(u32, *const EventHandle)>;

fn allocate<D: Driver>(
    queue: &Object<Queue<D>>,
    pool: Option<&Object<UsmPool<D>>>,
    (kind, command): (UsmType, Kind),
    size: usize,
    properties: Option<&ExpAsyncUsmAllocProperties>,
    (Unused((count, list)), Unused(event)): (Wait, Unused<*mut EventHandle>),
    out: Out<*mut c_void>,
) -> Result {
    known(properties.copied().unwrap_or_default().flags, "pProperties->flags")?;
    // SAFETY: they are the application's, and are used during this call only.
    let order = unsafe { Order::from_c((count, list, event), "phEventWaitList") }?;
    order.refuse_capture(queue, "an allocation")?;
    let (context, device) = (&*queue.context, queue.place);
    let owner = (kind != UsmType::HOST).then_some(device);
    let heap = context.heap();
    let class = heap.class(kind, owner, size);
    heap.check_usm(class)?;
    let pool = pool.map_or_else(|| context.current_pool(device), Object::share);
    pool.check_serves(context, owner)?;
    let (source, in_order) = (Source::Pooled(pool.handle()), queue.is_in_order.then(|| queue.id()));
    order.run(queue, command, |steps| {
        let (start, after) = pool.cache.allocate(heap, class, in_order, source)?;
        let marked = steps.call(
            |_| (),
            |raw, wait, want_event| {
                let wait = Vec::from_iter(wait.iter().copied().chain(after.as_deref()));
                // SAFETY: a marker has no addresses.
                unsafe { raw.submit(&Command::Marker, &wait, want_event) }
            },
        );
        match marked {
            Ok(()) => out.write(start.as_ptr().cast()),
            Err(_) => heap.free(&heap.reclaim(start)?, memory::Wait::Nothing),
        }
        marked
    })
}

macro_rules! allocations {
    ($($name:ident: $kind:ident $command:ident,)*) => {$(
        pub fn $name(
            queue: &Object<Queue<D>>,
            pool: Option<&Object<UsmPool<D>>>,
            size: usize,
            properties: Option<&ExpAsyncUsmAllocProperties>,
            wait: Wait,
            out: Out<*mut c_void>,
            event: Unused<*mut EventHandle>,
        ) -> Result {
            let kind = (UsmType::$kind, Kind::$command);
            allocate(queue, pool, kind, size, properties, (wait, event), out)
        }
    )*};
}

impl<D: Driver> Api<D> {
    allocations! {
        urEnqueueUSMDeviceAllocExp: DEVICE ENQUEUE_USM_DEVICE_ALLOC_EXP,
        urEnqueueUSMSharedAllocExp: SHARED ENQUEUE_USM_SHARED_ALLOC_EXP,
        urEnqueueUSMHostAllocExp: HOST ENQUEUE_USM_HOST_ALLOC_EXP,
    }

    /// It takes USM of no pool too, which is reused as after `urUSMFree`.
    pub fn urEnqueueUSMFreeExp(
        queue: &Object<Queue<D>>,
        pool: Option<&Object<UsmPool<D>>>,
        start: Pointer,
        order: Order<D>,
    ) -> Result {
        order.refuse_capture(queue, "a free")?;
        let heap = queue.context.heap();
        order.run(queue, Kind::ENQUEUE_USM_FREE_EXP, |steps| {
            let block = heap.reclaim(start)?;
            let mut mark = || {
                let is_of_pool =
                    pool.is_none_or(|pool| block.source == Source::Pooled(pool.handle()));
                require!(is_of_pool, ERROR_INVALID_VALUE, "{start:?} is not of pPool");
                steps.mark()
            };
            let end = mark().inspect_err(|_| heap.allocations.insert(block))?;
            heap.free_after(&block, queue.id(), end);
            Ok(())
        })
    }
}
