//! The work in flight in a context of the driver, and the objects that must outlast it.

use std::{
    collections::VecDeque,
    mem::ManuallyDrop,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64},
    },
    time::Duration,
};

use parking_lot::Mutex;
use unirt_runtime::{
    Result,
    support::{ending::linger, workers},
};

use crate::{
    lane::{Engine, Fence, Lane},
    signal::{ContextHandle, Supply},
    ze::*,
};

/// A context keeps up to this many lanes that no queue has, since making a list is slow.
const SPARE_LANES: usize = 16;

/// How long a context that goes waits for the workers to let go of its events.
const PATIENCE: Duration = Duration::from_secs(1);

/// A context of the driver. UR's contexts with one native handle share it, as do their objects.
pub struct Shared {
    pub handle: ContextHandle,
    /// Events without timestamps, and with them.
    supplies: ManuallyDrop<[Arc<Supply>; 2]>,
    pub(super) lanes: Mutex<Vec<Arc<Lane>>>,
    /// The oldest comes first.
    retired: Mutex<VecDeque<Retired>>,
    /// How many allocations have been freed, closed or unmapped.
    pub frees: Arc<AtomicU64>,
    /// The application has the handle, and may free memory without us.
    pub is_exposed: AtomicBool,
    /// The driver links a module on one thread at a time.
    pub linking: Mutex<()>,
}

/// What has been dropped, with the work that was in flight then.
type Retired = (Vec<Fence>, Box<dyn Send>);

impl Shared {
    pub(super) fn new(handle: Handle<_ze_context_handle_t>) -> Arc<Self> {
        let handle = Arc::new(handle);
        let supplies = ManuallyDrop::new([false, true].map(|timed| Supply::new(&handle, timed)));
        let (lanes, retired, frees, is_exposed, linking) = Default::default();
        Arc::new(Self { handle, supplies, lanes, retired, frees, is_exposed, linking })
    }

    #[inline]
    pub fn events(&self, timed: bool) -> &Arc<Supply> {
        &self.supplies[usize::from(timed)]
    }

    /// A lane that has no work and no other user.
    pub fn lane(&self, engine: Engine) -> Result<Arc<Lane>> {
        let mut lanes = self.lanes.lock();
        if let Some(spare) =
            lanes.iter().find(|it| Arc::strong_count(it) == 1 && it.is_as_new(engine))
        {
            return Ok(spare.clone());
        }
        let lane = Lane::new(&self.handle, engine, self.events(false))?;
        lanes.push(lane.clone());
        Ok(lane)
    }

    /// Destroys the lanes that no queue has and that have finished, but for some spare ones.
    pub fn prune_lanes(&self) {
        let mut room = SPARE_LANES;
        self.lanes.lock().retain(|lane| {
            if Arc::strong_count(lane) > 1 || lane.fence().is_some() {
                return true;
            }
            let stays = room > 0 && !lane.is_exposed();
            room -= usize::from(stays);
            stays
        });
    }

    /// Drops `object` once the work that is in flight now is over.
    pub fn retire(&self, object: impl Send + 'static) {
        let lanes = self.lanes.lock().clone();
        let fences = lanes.iter().filter_map(|lane| lane.fence()).collect();
        self.retired.lock().push_back((fences, Box::new(object)));
        self.sweep();
    }

    /// Drops the retired objects whose time has come.
    pub fn sweep(&self) {
        let mut retired = self.retired.lock();
        while retired.front().is_some_and(|(fences, _)| fences.iter().all(Fence::is_over)) {
            retired.pop_front();
        }
    }

    /// Waits for the work in flight, if that lets something be destroyed. Tells whether it did.
    pub fn catch_up(&self) -> bool {
        let has_retired = !self.retired.lock().is_empty();
        has_retired && self.settle().is_ok()
    }

    /// Waits for the work in flight, before a change to memory that can't be put off.
    pub fn settle(&self) -> Result {
        require!(
            !workers::in_host_task(),
            ERROR_INVALID_OPERATION,
            "this waits for the context's work, and so would a host task for itself"
        );
        let lanes = self.lanes.lock().clone();
        lanes.iter().for_each(|lane| lane.settle());
        self.sweep();
        Ok(())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.lanes.get_mut().iter().for_each(|lane| lane.settle());
        self.lanes.get_mut().clear();
        self.retired.get_mut().clear();
        // SAFETY: the field is not used again.
        unsafe { ManuallyDrop::drop(&mut self.supplies) };
        // The application may exit next, or destroy a borrowed context.
        linger(PATIENCE, || Arc::strong_count(&self.handle) > 1);
    }
}

/// An object that work in flight may use. It is retired as this is dropped.
pub struct Retiring<T: Kind + 'static> {
    handle: ManuallyDrop<Handle<T>>,
    context: Arc<Shared>,
}

impl<T: Kind> Retiring<T> {
    pub fn new(context: &Arc<Shared>, handle: Handle<T>) -> Self {
        Self { handle: ManuallyDrop::new(handle), context: context.clone() }
    }

    pub fn get(&self) -> *mut T {
        self.handle.get()
    }
}

impl<T: Kind> Drop for Retiring<T> {
    fn drop(&mut self) {
        let is_borrowed = self.handle.is_borrowed();
        // SAFETY: the field is not used again.
        self.context.retire(unsafe { ManuallyDrop::take(&mut self.handle) });
        if is_borrowed {
            // The application may destroy it next.
            self.context.catch_up();
        }
    }
}
