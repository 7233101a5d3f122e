//! Streams for reuse, for a driver whose streams share hardware queues.
//!
//! There, destroying even an idle stream waits for its hardware queue, and so for other streams'
//! kernels. HIP also looks at an event's stream whenever it is asked about the event. So streams are
//! kept until their device's last context goes.

use std::collections::BTreeMap;

use crate::{prelude::*, stream::Kind};

/// A stream's kind, and its number in the order of creation.
type Key = (Kind, u64);

pub struct StreamPool {
    gpu: Device,
    spare: Mutex<BTreeMap<Key, Handle>>,
    created: AtomicU64,
}

impl StreamPool {
    /// The device's pool.
    pub fn of(gpu: Device) -> Arc<Self> {
        let mut shared = gpu.spare_streams.lock();
        shared.upgrade().unwrap_or_else(|| {
            let pool = Arc::new(Self { gpu, spare: Mutex::default(), created: 0.into() });
            *shared = Arc::downgrade(&pool);
            pool
        })
    }

    /// The oldest that is spare, since the driver gives the first few a hardware queue each.
    pub fn take(self: Arc<Self>, kind: Kind) -> Result<Lease> {
        let oldest = self.spare.lock().extract_if((kind, 0)..(kind, u64::MAX), |_, _| true).next();
        let (key, handle) = match oldest {
            Some(spare) => spare,
            None => ((kind, self.created.fetch_add(1, Relaxed)), kind.create(self.gpu)?),
        };
        Ok(Lease { pool: self, key, handle })
    }
}

impl Drop for StreamPool {
    fn drop(&mut self) {
        for &stream in self.spare.get_mut().values() {
            // SAFETY: it is ours, and this is its last use.
            self.gpu.discard(|api| unsafe { api.destroy_stream(stream) });
        }
    }
}

/// A stream that goes back to its pool.
pub struct Lease {
    pool: Arc<StreamPool>,
    key: Key,
    pub handle: Handle,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.spare.lock().insert(self.key, self.handle);
    }
}
