//! The queue of an event that is made from a native handle.

use std::{any::Any, collections::BTreeMap};

use crate::object::prelude::*;

/// The queue of each live event whose native handle the application has. Few drivers can tell.
static QUEUES: Mutex<BTreeMap<NativeHandle, Box<dyn Any + Send>>> = Mutex::new(BTreeMap::new());

/// Whether there is any such event, so that other programs' events go without the lock.
static IS_ANY_EXPOSED: AtomicBool = AtomicBool::new(false);

impl<D: Driver> Origin<D> {
    /// That of an event that the application makes from `native`.
    pub fn of_import(context: &Object<Context<D>>, native: NativeHandle) -> Self {
        let queue = QUEUES
            .lock()
            .get(&native)
            .and_then(|queue| queue.downcast_ref::<Shared<Queue<D>>>().cloned());
        Self::Import(context.share(), queue.map_or_else(OnceLock::new, OnceLock::from))
    }
}

impl<D: Driver> Event<D> {
    /// The native handle, as it goes to the application.
    pub fn expose(&self) -> NativeHandle {
        let handle = self.raw.expose();
        if let Some(queue) = self.queue() {
            let mut queues = QUEUES.lock();
            queues.entry(handle).or_insert_with(|| Box::new(queue.share()));
            IS_ANY_EXPOSED.store(true, Relaxed);
        }
        handle
    }

    /// The queue that the command went to, as far as that is known. An imported event's queue
    /// orders nothing, since the application may signal the native event again elsewhere.
    pub fn reported_queue(&self) -> Result<Option<&Object<Queue<D>>>> {
        let Origin::Import(context, queue) = &self.origin else { return Ok(self.queue()) };
        if let (None, Some(handle)) = (queue.get(), self.raw.native_queue()?) {
            let claims = QueueClaims { device: None, flags: QueueFlags::EMPTY, kind: None };
            // SAFETY: the event keeps its native queue alive.
            let found = unsafe { Queue::import(context, Import { handle, owned: false }, claims) }?;
            queue.get_or_init(|| Shared::internal(found));
        }
        Ok(queue.get().map(|queue| &**queue))
    }

    #[cold]
    fn forget_queue(&self) {
        let mut queues = QUEUES.lock();
        // The event itself still owns the queue, so this does not destroy it under the lock.
        queues.remove(&self.raw.native());
        IS_ANY_EXPOSED.store(!queues.is_empty(), Relaxed);
    }
}

impl<D: Driver> Drop for Event<D> {
    #[inline]
    fn drop(&mut self) {
        if IS_ANY_EXPOSED.load(Relaxed) && self.queue().is_some() {
            self.forget_queue();
        }
    }
}
