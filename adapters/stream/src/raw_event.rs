//! Owners of the vendor's events. They are reused, so that recording one allocates nothing.

use std::collections::VecDeque;

use unirt_runtime::support::ending::done_at_exit;

use crate::{backlog::Point, prelude::*};

/// A pool keeps at most this many events that are not in use.
const SPARE_EVENTS: usize = 1024;

/// One event of the driver's.
struct Slot {
    gpu: Device,
    handle: Handle,
    owned: bool,
    /// The application knows the handle, so it must never stand for other work.
    exposed: AtomicBool,
}

impl Drop for Slot {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: it is ours, and this is its last use.
            self.gpu.discard(|api| unsafe { api.destroy_event(self.handle) });
        }
    }
}

/// Events of one device that nobody has.
pub struct Pool {
    gpu: Device,
    timed: bool,
    spare: Mutex<VecDeque<Arc<Slot>>>,
}

impl Pool {
    pub fn new(gpu: Device, timed: bool) -> Arc<Self> {
        Arc::new(Self { gpu, timed, spare: Mutex::default() })
    }

    /// The oldest spare event, if it can be recorded yet.
    fn take(&self) -> Option<Arc<Slot>> {
        let (api, mut spare) = (self.gpu.api, self.spare.lock());
        // SAFETY: a spare event is live.
        let is_done = |event| matches!(unsafe { api.event_is_done(event) }, Ok(true));
        spare.pop_front_if(|slot| api.facts().records_pending || is_done(slot.handle))
    }
}

/// A recorded event. Its pool gets it back even if its work is not done, since a stream that
/// follows an event waits for the work that it stood for at that time.
#[derive(Clone)]
pub struct RawEvent {
    slot: Arc<Slot>,
    pool: Arc<Pool>,
    /// Where its recording waited in a backlog. Until then, the driver takes it for complete.
    point: Option<Arc<Point>>,
}

impl RawEvent {
    /// An event for the caller to record. The pool's device is current.
    pub fn unrecorded(pool: &Arc<Pool>) -> Result<Self> {
        let gpu = pool.gpu;
        let new = |handle| Arc::new(Slot { gpu, handle, owned: true, exposed: false.into() });
        let slot = pool.take().map_or_else(|| gpu.api.create_event(pool.timed).map(new), Ok)?;
        Ok(Self { slot, pool: pool.clone(), point: None })
    }

    /// # Safety
    /// It is an event, and lives as long as the result.
    pub unsafe fn import(pool: &Arc<Pool>, Import { handle, owned }: Import) -> Self {
        let slot = Slot { gpu: pool.gpu, handle, owned, exposed: true.into() };
        Self { slot: slot.into(), pool: pool.clone(), point: None }
    }

    pub fn recorded_at(mut self, point: Option<Arc<Point>>) -> Self {
        self.point = point;
        self
    }

    /// The point in a backlog that has yet to be reached, if there is one.
    #[inline]
    pub fn unrecorded_until(&self) -> Result<Option<&Arc<Point>>> {
        let Some(point) = &self.point else { return Ok(None) };
        point.latch.get().map_or(Ok(Some(point)), |recorded| recorded.map(|()| None))
    }

    pub fn handle(&self) -> Handle {
        self.slot.handle
    }

    pub fn expose(&self) -> Handle {
        self.slot.exposed.store(true, Relaxed);
        self.point.iter().cloned().for_each(Point::hand_over);
        self.handle()
    }

    pub fn is_done(&self) -> Result<bool> {
        if self.unrecorded_until()?.is_some() {
            return Ok(false);
        }
        let gpu = self.pool.gpu;
        // SAFETY: the event is live.
        match gpu.with(|api| unsafe { api.event_is_done(self.handle()) }) {
            Ok(false) => Ok(false),
            done => done_at_exit(done.map(drop)).and(gpu.failure.health()).map(|()| true),
        }
    }

    pub fn finish(&self) -> Result {
        let gpu = self.pool.gpu;
        let recorded = self.point.as_ref().map_or(Ok(()), |point| point.latch.wait());
        // SAFETY: the event is live.
        let finish = |()| gpu.with(|api| unsafe { api.finish_event(self.handle()) });
        done_at_exit(recorded.and_then(finish)).and_then(|()| gpu.failure.health())
    }

    /// Has a worker run `job` once the work has ended, and tells it how. [`workers::start`] must
    /// have succeeded.
    pub fn then(self, job: impl FnOnce(Result) + Send + 'static) {
        let point = self.point.clone();
        let watch = move || {
            let watched = self.clone();
            let ended = move || {
                let outcome = self.finish();
                drop(self);
                job(outcome);
            };
            watch::after(watched, Box::new(ended));
        };
        match point {
            Some(point) => point.latch.then(Box::new(watch)),
            None => watch(),
        }
    }

    /// The nanoseconds since an earlier event. Both are timed, done, and of one device.
    pub fn since(&self, earlier: &Self) -> Result<u64> {
        let (from, to) = (earlier.handle(), self.handle());
        // SAFETY: both are live.
        let elapsed = self.pool.gpu.with(|api| unsafe { api.elapsed(from, to) });
        Ok((f64::from(elapsed?) * 1e6).round() as u64)
    }
}

impl Watched for RawEvent {
    fn is_pending(&self) -> bool {
        matches!(self.is_done(), Ok(false))
    }

    fn place(&self) -> Option<(u64, u64)> {
        None
    }
}

impl Drop for RawEvent {
    /// If the last two owners go at once, neither gives the event back, and it is destroyed.
    fn drop(&mut self) {
        if Arc::get_mut(&mut self.slot).is_some_and(|slot| !*slot.exposed.get_mut()) {
            let mut spare = self.pool.spare.lock();
            if spare.len() < SPARE_EVENTS {
                spare.push_back(self.slot.clone());
            }
        }
    }
}
