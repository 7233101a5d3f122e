//! Streams for reuse, for a driver whose streams share hardware queues.
//!
//! There, destroying even an idle stream waits for its hardware queue, and so for other streams'
//! kernels. HIP also looks at an event's stream whenever it is asked about the event. So streams are
//! kept until their device's last context goes.

use std::collections::{BTreeMap, BTreeSet};

use crate::{prelude::*, stream::Kind};

/// With more streams in use than this, one is taken to be busy, since asking them all is slow.
const MOST_ASKED: usize = 32;

/// A stream's kind, and its number in the order of creation.
type Key = (Kind, u64);

pub struct StreamPool {
    gpu: Device,
    spare: Mutex<BTreeMap<Key, Handle>>,
    leased: Mutex<BTreeSet<Handle>>,
    created: AtomicU64,
}

impl StreamPool {
    /// The device's pool.
    pub fn of(gpu: Device) -> Arc<Self> {
        let mut shared = gpu.spare_streams.lock();
        shared.upgrade().unwrap_or_else(|| {
            let (spare, leased) = Default::default();
            let pool = Arc::new(Self { gpu, spare, leased, created: 0.into() });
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
        self.leased.lock().insert(handle);
        Ok(Lease { pool: self, key, handle })
    }

    /// Whether a stream of the device may have work. A call that waits on an idle one can then wait
    /// for that work too, in a hardware queue or a copy engine that the two share.
    pub fn may_be_busy(gpu: Device) -> Result<bool> {
        let Some(pool) = gpu.spare_streams.lock().upgrade() else { return Ok(false) };
        let streams = Vec::from_iter(pool.leased.lock().iter().copied().take(MOST_ASKED + 1));
        if streams.len() > MOST_ASKED {
            return Ok(true);
        }
        for stream in streams {
            // SAFETY: a stream lives as long as its pool.
            if !unsafe { gpu.api.stream_is_idle(stream) }? {
                return Ok(true);
            }
        }
        Ok(false)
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
        self.pool.leased.lock().remove(&self.handle);
        self.pool.spare.lock().insert(self.key, self.handle);
    }
}
