//! What the objects of one context of the driver share.

use std::{mem::ManuallyDrop, time::Duration};

use unirt_runtime::support::ending::{twice, wait_while};

use crate::{
    prelude::*,
    signal::{CommandEvents, ContextHandle},
    stream::Engine,
};

/// A context keeps up to this many streams that no queue has, since making a list is slow.
const SPARE_STREAMS: usize = 16;

/// How long a context or a queue that goes waits for the workers to let go of its parts.
pub const WORKER_TIMEOUT: Duration = Duration::from_secs(1);

/// A context of the driver. UR's contexts with one native handle share it, as do their objects.
pub struct Shared {
    pub handle: ContextHandle,
    pub command_events: ManuallyDrop<CommandEvents>,
    /// The events that only the host signals.
    pub host_events: ManuallyDrop<Arc<EventPool>>,
    spare_streams: Mutex<Vec<Arc<Stream>>>,
    /// How many allocations have been freed, closed or unmapped.
    pub frees: AtomicU64,
    /// The application has the handle, and may free memory without us.
    pub is_exposed: AtomicBool,
    /// The driver links a module on one thread at a time.
    pub linking: Mutex<()>,
}

impl Shared {
    pub(super) fn new(handle: Object<_ze_context_handle_t>) -> Arc<Self> {
        let handle = Arc::new(handle);
        let (spare_streams, frees, is_exposed, linking) = Default::default();
        Arc::new(Self {
            command_events: ManuallyDrop::new(CommandEvents::new(&handle)),
            host_events: ManuallyDrop::new(EventPool::new(&handle, false)),
            handle,
            spare_streams,
            frees,
            is_exposed,
            linking,
        })
    }

    /// A stream that has no work and no other user.
    pub fn stream(&self, engine: Engine) -> Result<Arc<Stream>> {
        let spare =
            self.spare_streams.lock().extract_if(.., |stream| stream.is_as_new(engine)).next();
        spare.map_or_else(|| Stream::new(self, engine), Ok)
    }

    /// Takes back a stream of a queue that is going.
    pub fn give_back(&self, stream: Arc<Stream>) {
        // Another queue may have it too, and the application may have destroyed a borrowed list.
        if Arc::strong_count(&stream) > 1 || stream.is_borrowed() {
            return;
        }
        // The queue's commands have ended, but a barrier of the stream's own may follow them.
        let is_idle = twice(|| stream.finish()).is_ok();
        let mut spare = self.spare_streams.lock();
        if is_idle && spare.len() < SPARE_STREAMS && !stream.is_exposed() {
            spare.push(stream);
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.spare_streams.get_mut().clear();
        // SAFETY: the fields are not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.command_events);
            ManuallyDrop::drop(&mut self.host_events);
        }
        // The application may exit next, or destroy a borrowed context.
        wait_while(WORKER_TIMEOUT, || Arc::strong_count(&self.handle) > 1);
    }
}
