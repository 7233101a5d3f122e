//! The driver's events, and their reuse.
//!
//! A stream holds a [`Signal`] for as long as one of its commands may signal it or wait for it. So
//! when the last holder lets go, nothing refers to the event, and it can be reset.

use std::mem::ManuallyDrop;

use unirt_runtime::support::ending::twice;

use crate::{
    prelude::*,
    stream::{Engine, new_regular_list},
};

/// The events in one of the driver's pools.
const POOL_SIZE: u32 = 128;

static EXPOSED: Exposed<Slot> = Exposed::new();

pub type ContextHandle = Arc<Object<_ze_context_handle_t>>;

/// What is known of a stream, whose commands are numbered from 1 and complete in that order.
#[derive(Default)]
pub struct Progress {
    completed: AtomicU64,
}

impl Progress {
    #[inline]
    pub fn has_completed(&self, command: u64) -> bool {
        self.completed.load(Acquire) >= command
    }

    /// Learns from the driver's answer on whether a command has completed, and passes that on.
    pub fn note(&self, command: u64, answer: Result<bool>) -> Result<bool> {
        if matches!(answer, Ok(true)) {
            self.completed.fetch_max(command, Release);
        }
        answer
    }
}

/// A pool, which must go after its events and before its context.
struct RawPool {
    handle: Object<_ze_event_pool_handle_t>,
    _context: ContextHandle,
}

struct Slot {
    handle: Object<_ze_event_handle_t>,
    _pool: Option<Arc<RawPool>>,
    home: Weak<EventPool>,
    /// The stream and the command that signal it, unless the host or the application does.
    origin: Option<(Arc<Progress>, u64)>,
}

/// The events that commands signal. Once an in-order immediate list has signalled one, Intel's
/// driver makes it counter-based, and the host can never signal it.
#[derive(Clone)]
pub struct CommandEvents {
    pub untimed: Arc<EventPool>,
    pub timed: Arc<EventPool>,
}

impl CommandEvents {
    pub fn new(context: &ContextHandle) -> Self {
        Self { untimed: EventPool::new(context, false), timed: EventPool::new(context, true) }
    }
}

/// A context's events of one kind.
pub struct EventPool {
    /// The list of [`Self::keep_plain`], which must go before the context.
    unused_list: Mutex<Option<Object<_ze_command_list_handle_t>>>,
    context: ContextHandle,
    flags: ze_event_pool_flags_t,
    spare: Mutex<Vec<Arc<Slot>>>,
    /// The newest pool, and how many of its places are taken.
    newest: Mutex<Option<(Arc<RawPool>, u32)>>,
}

impl EventPool {
    pub fn new(context: &ContextHandle, timed: bool) -> Arc<Self> {
        let timestamps = if timed { ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP } else { 0 };
        let flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | timestamps;
        let (unused_list, spare, newest) = Default::default();
        Arc::new(Self { unused_list, context: context.clone(), flags, spare, newest })
    }

    /// An event that is not signalled. `origin` is the command that will signal it.
    #[inline]
    pub fn take(self: &Arc<Self>, origin: Option<(&Arc<Progress>, u64)>) -> Result<Signal> {
        self.take_or(origin, || self.create())
    }

    /// As `take`, for a timed event that an in-order immediate list of `engine` will signal.
    ///
    /// Such an event must not become counter-based. Intel's driver would block in a query of it for
    /// up to five seconds, and have another card that waits for it read memory that it cannot reach.
    pub fn take_plain(
        self: &Arc<Self>,
        origin: Option<(&Arc<Progress>, u64)>,
        engine: Engine,
    ) -> Result<Signal> {
        self.take_or(origin, || {
            let slot = self.create()?;
            self.keep_plain(slot.handle.get(), engine).map(|()| slot)
        })
    }

    /// Has a regular list that never runs signal a new event, which settles its kind for good.
    fn keep_plain(&self, signal: ze_event_handle_t, engine: Engine) -> Result {
        let mut kept = self.unused_list.lock();
        let list = kept.take().map_or_else(|| new_regular_list(&self.context, engine), Ok)?;
        Ends { signal, ..Ends::bare(list.get()) }.barrier()?;
        // SAFETY: the list is live and locked, and has never been executed.
        unsafe { ze!(zeCommandListReset(list.get())) }?;
        *kept = Some(list);
        Ok(())
    }

    #[inline]
    fn take_or(
        &self,
        origin: Option<(&Arc<Progress>, u64)>,
        create: impl FnOnce() -> Result<Arc<Slot>>,
    ) -> Result<Signal> {
        let spare = self.spare.lock().pop();
        let mut slot = match spare {
            Some(slot) => {
                // SAFETY: the event is live, and no command refers to it.
                unsafe { ze!(zeEventHostReset(slot.handle.get())) }?;
                slot
            }
            None => create()?,
        };
        if let Some(slot) = Arc::get_mut(&mut slot) {
            slot.origin = origin.map(|(progress, command)| (progress.clone(), command));
        }
        Ok(Signal(ManuallyDrop::new(slot)))
    }

    #[cold]
    fn create(self: &Arc<Self>) -> Result<Arc<Slot>> {
        let mut newest = self.newest.lock();
        let (pool, taken) = match newest.take().filter(|it| it.1 < POOL_SIZE) {
            Some(roomy) => newest.insert(roomy),
            None => newest.insert((self.create_pool()?, 0)),
        };
        let description = tagged!(
            ze_event_desc_t: ZE_STRUCTURE_TYPE_EVENT_DESC,
            index: *taken,
            signal: ZE_EVENT_SCOPE_FLAG_HOST,
            wait: ZE_EVENT_SCOPE_FLAG_HOST,
        );
        // SAFETY: the pool is live and locked, and the place in it is free.
        let handle = Object::create(|to| unsafe {
            ze!(zeEventCreate(pool.handle.get(), &description, to))
        })?;
        *taken += 1;
        Ok(Arc::new(Slot {
            handle,
            _pool: Some(pool.clone()),
            home: Arc::downgrade(self),
            origin: None,
        }))
    }

    fn create_pool(&self) -> Result<Arc<RawPool>> {
        let description = tagged!(
            ze_event_pool_desc_t: ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
            flags: self.flags,
            count: POOL_SIZE,
        );
        // SAFETY: the context is live. With no devices named, all of them see the events.
        let handle = Object::create(|to| unsafe {
            ze!(zeEventPoolCreate(self.context.get(), &description, 0, std::ptr::null_mut(), to))
        })?;
        Ok(Arc::new(RawPool { handle, _context: self.context.clone() }))
    }
}

/// A share in one of the driver's events.
#[derive(Clone)]
pub struct Signal(ManuallyDrop<Arc<Slot>>);

impl Drop for Signal {
    /// An event that was exposed, or whose last two holders let go at once, is destroyed instead.
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let mut slot = unsafe { ManuallyDrop::take(&mut self.0) };
        if let Some(home) = Arc::get_mut(&mut slot).and_then(|slot| slot.home.upgrade()) {
            home.spare.lock().push(slot);
        }
    }
}

impl Signal {
    /// # Safety
    /// The handle is a live event.
    pub unsafe fn import(event: Import) -> Self {
        let known = EXPOSED.find(event.handle).filter(|slot| slot.origin.is_some());
        Self(ManuallyDrop::new(known.unwrap_or_else(|| {
            // SAFETY: the caller's promise.
            let handle = unsafe { Object::import(event) };
            Arc::new(Slot { handle, _pool: None, home: Weak::new(), origin: None })
        })))
    }

    pub fn expose(&self) -> NativeHandle {
        EXPOSED.add(self.0.handle.native(), &self.0)
    }

    #[inline]
    pub fn get(&self) -> ze_event_handle_t {
        self.0.handle.get()
    }

    /// The number of its command, if that is on this stream.
    #[inline]
    pub fn command_on(&self, stream: &Arc<Progress>) -> Option<u64> {
        self.0.origin.as_ref().filter(|it| Arc::ptr_eq(&it.0, stream)).map(|it| it.1)
    }

    /// Whether it is signalled, as far as can be told without the driver.
    #[inline]
    pub fn is_known_done(&self) -> bool {
        self.0.origin.as_ref().is_some_and(|(progress, command)| progress.has_completed(*command))
    }

    fn ask(&self, question: impl FnOnce() -> Result<bool>) -> Result<bool> {
        match &self.0.origin {
            _ if self.is_known_done() => Ok(true),
            Some((progress, command)) => progress.note(*command, question()),
            None => question(),
        }
    }

    pub fn is_done(&self) -> Result<bool> {
        // SAFETY: the event is live.
        let query = || unsafe { ready!(zeEventQueryStatus(self.get())) };
        self.ask(query)
    }

    /// Signals an event that no command does.
    pub fn raise(&self) -> Result {
        // SAFETY: the event is live.
        unsafe { ze!(zeEventHostSignal(self.get())) }
    }

    /// A job that raises it, and keeps neither the event nor its context alive until then.
    pub fn raiser(&self) -> Notify {
        let slot = Arc::downgrade(&self.0);
        Box::new(move || {
            let signal = slot.upgrade().map(|slot| Self(ManuallyDrop::new(slot)));
            // The last holder can then reuse it.
            drop(slot);
            // Without this its waiters never go on.
            signal.inspect(|signal| drop(twice(|| signal.raise())));
        })
    }

    /// Has the driver wait for it, even if it is known to be signalled.
    pub fn synchronize(&self) -> Result {
        // SAFETY: the event is live.
        unsafe { ze!(zeEventHostSynchronize(self.get(), u64::MAX)) }
    }

    pub fn wait(&self) -> Result {
        self.ask(|| self.synchronize().map(|()| true)).map(drop)
    }

    /// A number for the stream of its command, and the command's number there.
    pub fn place(&self) -> Option<(u64, u64)> {
        let (stream, command) = self.0.origin.as_ref()?;
        Some((Arc::as_ptr(stream).addr() as u64, *command))
    }
}
