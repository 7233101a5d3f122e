//! All the work that a context has in flight. `urUSMFree` names no queue, so pooled memory that it
//! frees must wait for them all.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use super::cache::{Fence, is_over};
use crate::{
    Result,
    driver::{Command, Driver, Queue as _},
    handle::{Object, Shared},
    queue::Queue,
};

/// A context's queues.
pub struct Traffic<D: Driver> {
    /// Those that the application holds, by address. They own the context, so none may stay longer.
    queues: Mutex<HashMap<usize, Shared<Queue<D>>>>,
    /// The ends of queues that were released while they were busy.
    ends: Mutex<Fence<D>>,
}

impl<D: Driver> Default for Traffic<D> {
    fn default() -> Self {
        Self { queues: Mutex::default(), ends: Mutex::default() }
    }
}

pub fn address<D: Driver>(queue: &Queue<D>) -> usize {
    std::ptr::from_ref(queue).addr()
}

/// An event for all that a queue has in flight, if it has anything.
fn end_of<D: Driver>(queue: &Queue<D>) -> Result<Option<Arc<D::Event>>> {
    if queue.raw.is_idle()? {
        return Ok(None);
    }
    // SAFETY: a marker has no addresses.
    let end = unsafe { queue.raw.submit(&Command::Marker, &[], true) }?;
    queue.raw.flush().map(|()| end.map(Arc::new))
}

impl<D: Driver> Traffic<D> {
    /// The events after which all that has been submitted so far has completed.
    pub fn fence(&self) -> Result<Fence<D>> {
        // In this order, a queue that is being released is in at least one of the two.
        let queues = Vec::from_iter(self.queues.lock().values().cloned());
        let mut fence = self.unfinished_ends(None);
        for queue in queues {
            fence.extend(end_of(&queue)?);
        }
        Ok(fence)
    }

    fn unfinished_ends(&self, new: Option<Arc<D::Event>>) -> Fence<D> {
        let mut ends = self.ends.lock();
        ends.retain(|end| !is_over(&**end));
        ends.extend(new);
        ends.clone()
    }

    pub fn clear(&self) {
        self.ends.lock().clear();
    }
}

impl<D: Driver> Queue<D> {
    /// Notes that the application holds a queue, and gives its handle.
    pub fn enlist(queue: &Object<Self>) -> ur_api::QueueHandle {
        queue.context.pools.traffic.queues.lock().insert(address(queue), queue.share());
        queue.handle()
    }

    /// Notes that it no longer does.
    pub fn delist(&self) {
        let pools = &self.context.pools;
        // Work from before the first pool uses no pooled memory. A queue that fails has none left.
        if pools.exist() {
            pools.traffic.unfinished_ends(end_of(self).unwrap_or_default());
        }
        pools.traffic.queues.lock().remove(&address(self));
    }
}
