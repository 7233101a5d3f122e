//! Owners of the vendor's streams and events. Methods that add work expect the device to be current.

use std::{
    collections::VecDeque,
    ffi::c_void,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use unirt_runtime::{Result, driver::Import, support::ending::done_at_exit, ur_api::QueueFlags};

use crate::{Device, Handle};

/// A pool keeps at most this many events that are not in use.
const SPARE_EVENTS: usize = 1024;

/// A place in a stream.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    /// Unlike a handle, it is never used again.
    pub stream: u64,
    /// How many commands the stream had by then.
    pub command: u64,
}

/// Work that runs in order.
pub struct Stream {
    pub gpu: Device,
    pub handle: Handle,
    owned: bool,
    id: u64,
    commands: AtomicU64,
}

impl Stream {
    pub fn new(gpu: Device, flags: QueueFlags) -> Result<Self> {
        let owned = !flags.contains(QueueFlags::USE_DEFAULT_STREAM);
        let create = |api: &dyn crate::Api| {
            let priority = match flags {
                _ if flags.contains(QueueFlags::PRIORITY_LOW) => api.priorities()?[0],
                _ if flags.contains(QueueFlags::PRIORITY_HIGH) => api.priorities()?[1],
                _ => 0,
            };
            api.create_stream(flags.contains(QueueFlags::SYNC_WITH_DEFAULT_STREAM), priority)
        };
        let handle = if owned { gpu.with(create)? } else { 0 };
        // SAFETY: it is new, or the default stream.
        Ok(unsafe { Self::import(gpu, Import { handle, owned }) })
    }

    /// # Safety
    /// It is a stream of that device, and lives as long as the result.
    pub unsafe fn import(gpu: Device, Import { handle, owned }: Import) -> Self {
        static STREAMS: AtomicU64 = AtomicU64::new(0);
        Self { gpu, handle, owned, id: STREAMS.fetch_add(1, Relaxed), commands: AtomicU64::new(0) }
    }

    /// The place of the latest command.
    pub fn end(&self) -> Position {
        Position { stream: self.id, command: self.commands.load(Relaxed) }
    }

    /// The place of a new command.
    pub fn advance(&self) -> Position {
        Position { stream: self.id, command: self.commands.fetch_add(1, Relaxed) + 1 }
    }

    pub fn is_idle(&self) -> Result<bool> {
        // SAFETY: the stream is live.
        unsafe { self.gpu.api.stream_is_idle(self.handle) }
    }

    pub fn finish(&self) -> Result {
        // SAFETY: the stream is live.
        unsafe { self.gpu.api.finish_stream(self.handle) }
    }

    /// Holds later work back until a mark, which may be another device's.
    pub fn follow(&self, mark: &Mark) -> Result {
        // SAFETY: both are live.
        unsafe { self.gpu.api.follow(self.handle, mark.handle) }
    }

    /// Marks the work so far, with an event from one of the device's pools.
    pub fn mark(&self, pool: &Arc<Pool>) -> Result<Mark> {
        let handle = pool.take().map_or_else(|| self.gpu.api.create_event(pool.timed), Ok)?;
        let mark = Mark { handle, pool: pool.clone(), owned: true, exposed: false.into() };
        // SAFETY: both are live.
        unsafe { self.gpu.api.record(handle, self.handle) }?;
        Ok(mark)
    }

    /// Has the driver's thread run `work` in its turn. It must neither call the driver nor panic.
    pub fn call_host<F: FnOnce() + Send + 'static>(&self, work: F) -> Result {
        unsafe extern "C" fn run<F: FnOnce()>(work: *mut c_void) {
            // SAFETY: the driver calls this once, with the box from below.
            let work = unsafe { Box::from_raw(work.cast::<F>()) };
            work();
        }
        let work = Box::into_raw(Box::new(work));
        // SAFETY: the stream is live, and the box is the driver's unless it refuses.
        unsafe {
            let called = self.gpu.api.call_host(self.handle, run::<F>, work.cast());
            called.inspect_err(|_| drop(Box::from_raw(work)))
        }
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

/// A device's events that nobody has.
pub struct Pool {
    gpu: Device,
    timed: bool,
    spare: Mutex<VecDeque<Handle>>,
}

impl Pool {
    pub fn new(gpu: Device, timed: bool) -> Arc<Self> {
        Arc::new(Self { gpu, timed, spare: Mutex::default() })
    }

    /// The oldest spare event, if it can be recorded yet.
    fn take(&self) -> Option<Handle> {
        let (api, mut spare) = (self.gpu.api, self.spare.lock());
        // SAFETY: a spare event is live.
        let is_done = |event| matches!(unsafe { api.event_is_done(event) }, Ok(true));
        spare.pop_front_if(|event| api.facts().records_pending || is_done(*event))
    }

    fn destroy(&self, event: Handle) {
        // SAFETY: a mark or this pool has just given up the event.
        self.gpu.discard(|api| unsafe { api.destroy_event(event) });
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        std::mem::take(self.spare.get_mut()).into_iter().for_each(|event| self.destroy(event));
    }
}

/// A recorded event. Its pool gets it back even if its work is not done, since a stream that
/// follows an event waits for the work that it stood for at that time.
pub struct Mark {
    pub handle: Handle,
    pool: Arc<Pool>,
    owned: bool,
    /// The application knows the handle, so it must never stand for other work.
    exposed: AtomicBool,
}

impl Mark {
    /// # Safety
    /// It is an event, and lives as long as the result.
    pub unsafe fn import(pool: &Arc<Pool>, Import { handle, owned }: Import) -> Self {
        Self { handle, pool: pool.clone(), owned, exposed: true.into() }
    }

    pub fn expose(&self) -> Handle {
        self.exposed.store(true, Relaxed);
        self.handle
    }

    pub fn is_done(&self) -> Result<bool> {
        // SAFETY: the event is live.
        self.pool.gpu.with(|api| unsafe { api.event_is_done(self.handle) })
    }

    pub fn finish(&self) -> Result {
        // SAFETY: the event is live.
        done_at_exit(self.pool.gpu.with(|api| unsafe { api.finish_event(self.handle) }))
    }

    /// The nanoseconds since an earlier mark. Both are timed, done, and of one device.
    pub fn since(&self, earlier: &Self) -> Result<u64> {
        // SAFETY: both are live.
        let elapsed = self.pool.gpu.with(|api| unsafe { api.elapsed(earlier.handle, self.handle) });
        Ok((f64::from(elapsed?) * 1e6).round() as u64)
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        if !*self.exposed.get_mut() {
            let mut spare = self.pool.spare.lock();
            if spare.len() < SPARE_EVENTS {
                return spare.push_back(self.handle);
            }
        }
        if self.owned {
            self.pool.destroy(self.handle);
        }
    }
}
