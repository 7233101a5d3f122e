//! Streams, whose commands run in order, and how far each has come.

mod target;
mod wait;

use std::collections::VecDeque;

use unirt_runtime::support::ending::twice;

use self::target::Target;
pub use self::target::{NativeKind, new_regular_list};
use crate::{
    prelude::*,
    queue::Wanted,
    signal::{CommandEvents, Progress},
};

/// A stream that holds this many events starts to ask the driver which it can let go.
const MANY_HELD: usize = 64;

/// It then asks once in this many commands.
const ASKING_PERIOD: u64 = 32;

static EXPOSED: Exposed<Stream> = Exposed::new();

/// What a list was made for.
#[derive(Clone, Copy)]
pub struct Engine {
    pub device: Device,
    pub ordinal: u32,
    pub priority: ze_command_queue_priority_t,
}

/// What every `zeCommandListAppend…` with events takes.
pub struct Ends {
    pub list: ze_command_list_handle_t,
    pub signal: ze_event_handle_t,
    pub count: u32,
    pub wait: *mut ze_event_handle_t,
}

impl Ends {
    /// For a command with no events.
    pub fn bare(list: ze_command_list_handle_t) -> Self {
        Self { list, signal: ptr::null_mut(), count: 0, wait: ptr::null_mut() }
    }

    /// With nothing to wait for, a barrier waits for all that the list has.
    pub fn barrier(self) -> Result {
        // SAFETY: whoever made this has the list to itself, and holds the events.
        unsafe { ze!(zeCommandListAppendBarrier(self.list, self.signal, self.count, self.wait)) }
    }
}

pub struct Stream {
    target: Target,
    engine: Engine,
    /// The driver does not keep the order, so each command waits for the event of the last.
    is_chained: bool,
    pub progress: Arc<Progress>,
    /// The number of the last command. It changes under the lock.
    submitted: AtomicU64,
    events: CommandEvents,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The events that commands signal or wait for, each with the number of its command.
    held: VecDeque<(u64, Signal)>,
    /// The event that tells when some of those can go.
    checkpoint: Option<Signal>,
    /// The last command that a wait on the list itself has seen complete.
    synchronized: u64,
    /// The application has the list, and may append commands that we never see.
    is_exposed: bool,
}

impl Stream {
    /// One on a new immediate list.
    pub fn new(context: &Shared, engine: Engine) -> Result<Arc<Self>> {
        let in_order = engine.device.platform.has.in_order_lists;
        let list = Target::new_list(&context.handle, engine, in_order)?;
        Ok(Self::of(list, engine, !in_order, CommandEvents::clone(&context.command_events)))
    }

    /// One on a new command queue.
    pub fn new_queue(context: &Shared, engine: Engine) -> Result<Arc<Self>> {
        Ok(Self::foreign(context, Target::new_queue(&context.handle, engine)?, engine))
    }

    /// # Safety
    /// The handle is live, of this kind, and of the context and the engine's device.
    pub unsafe fn import(
        context: &Shared,
        import: Import,
        kind: NativeKind,
        engine: Engine,
    ) -> Result<Arc<Self>> {
        // SAFETY: the caller's promise.
        let target = unsafe { Target::import(import, kind, &context.handle, engine) }?;
        Ok(Self::foreign(context, target, engine))
    }

    /// One that is unlike the context's lists. It gets events of its own, because Intel's driver
    /// fits an event to the first kind of list that signals it.
    fn foreign(context: &Shared, target: Target, engine: Engine) -> Arc<Self> {
        Self::of(target, engine, true, CommandEvents::new(&context.handle))
    }

    fn of(target: Target, engine: Engine, is_chained: bool, events: CommandEvents) -> Arc<Self> {
        let (progress, submitted, state) = Default::default();
        Arc::new(Self { target, engine, is_chained, progress, submitted, events, state })
    }

    /// The stream of a handle that we made, or were given to keep.
    pub fn known(handle: NativeHandle) -> Option<Arc<Self>> {
        // A borrowed one may be gone by now, and another have its address.
        EXPOSED.find(handle).filter(|stream| !stream.is_borrowed() || Arc::strong_count(stream) > 1)
    }

    pub fn native(&self) -> NativeHandle {
        self.target.native()
    }

    pub fn kind(&self) -> NativeKind {
        match self.target {
            Target::List(_) => NativeKind::ImmediateList,
            Target::Queue(_) => NativeKind::CommandQueue,
        }
    }

    pub fn is_borrowed(&self) -> bool {
        self.target.is_borrowed()
    }

    /// Notes that the application has brought this very handle, perhaps for us to keep.
    pub fn adopt(&self, import: Import) {
        self.target.adopt(import);
    }

    pub fn expose(self: &Arc<Self>) -> NativeHandle {
        if !std::mem::replace(&mut self.state.lock().is_exposed, true) {
            EXPOSED.add(self.native(), self);
        }
        self.native()
    }

    pub fn is_exposed(&self) -> bool {
        self.state.lock().is_exposed
    }

    pub fn device(&self) -> Device {
        self.engine.device
    }

    /// Whether it can serve as a new stream on this engine.
    pub fn is_as_new(&self, Engine { device, ordinal, priority }: Engine) -> bool {
        let own = self.engine;
        let is_alike = own.device.is(device) && (own.ordinal, own.priority) == (ordinal, priority);
        is_alike && self.is_known_unused()
    }

    /// Whether it has no work, neither ours nor the application's.
    pub fn is_known_unused(&self) -> bool {
        self.is_known_idle() && !self.is_exposed()
    }

    /// Whether our commands have all completed, as far as can be told without the driver.
    #[inline]
    pub fn is_known_idle(&self) -> bool {
        self.progress.has_completed(self.submitted.load(Relaxed))
    }

    /// Whether a command that the application appends now could run before one of ours.
    pub fn may_be_overtaken(&self) -> bool {
        self.is_chained && !self.is_known_idle()
    }

    /// Whether this is the event of its last command.
    #[inline]
    pub fn ends_with(&self, signal: &Signal) -> bool {
        signal.command_on(&self.progress) == Some(self.submitted.load(Relaxed))
    }

    /// The event of the last command, if that has one and may still be running.
    fn tail<'a>(&self, state: &'a State) -> Option<&'a Signal> {
        state.held.back().map(|it| &it.1).filter(|signal| self.ends_with(signal))
    }

    /// Adds one command, which runs after `wait` and after all before it. `append` is one call
    /// of the driver.
    #[inline]
    pub fn add(
        &self,
        wait: &[&Signal],
        wanted: Wanted,
        append: impl FnOnce(Ends) -> Result,
    ) -> Result<Option<Signal>> {
        let state = &mut *self.state.lock();
        let may_be_overtaken = self.is_chained && state.is_exposed;
        self.add_locked(state, wait, wanted, |ends| {
            let list = ends.list;
            append(ends)?;
            if may_be_overtaken {
                // The application's next command must follow this one, which cannot be taken back.
                let _ = twice(|| Ends::bare(list).barrier());
            }
            Ok(())
        })
    }

    #[inline]
    fn add_locked(
        &self,
        state: &mut State,
        wait: &[&Signal],
        wanted: Wanted,
        append: impl FnOnce(Ends) -> Result,
    ) -> Result<Option<Signal>> {
        let command = self.submitted.load(Relaxed) + 1;
        let wants_checkpoint = self.let_go(state, command);
        let is_needed =
            |it: &&Signal| it.command_on(&self.progress).is_none() && !it.is_known_done();
        let needed: SmallVec<[&Signal; INLINE_WAITS]> =
            wait.iter().copied().filter(is_needed).collect();
        let mut handles: SmallVec<[_; INLINE_WAITS]> =
            needed.iter().map(|signal| signal.get()).collect();
        let mut needs_barrier = false;
        if self.is_chained {
            match self.tail(state).filter(|_| !state.is_exposed) {
                Some(tail) => handles.push(tail.get()),
                None => needs_barrier = state.is_exposed || !self.is_known_idle(),
            }
        }
        let origin = Some((&self.progress, command));
        let signal = match wanted {
            Wanted::Nothing if !self.is_chained && !wants_checkpoint => None,
            Wanted::Nothing | Wanted::Untimed => Some(self.events.untimed.take(origin)?),
            Wanted::Timed if self.is_chained => Some(self.events.timed.take(origin)?),
            Wanted::Timed => Some(self.events.timed.take_plain(origin, self.engine)?),
        };
        self.target.submit(&self.progress, command, |list| {
            if needs_barrier {
                Ends::bare(list).barrier()?;
            }
            append(Ends {
                list,
                signal: signal.as_ref().map_or(ptr::null_mut(), Signal::get),
                count: handles.len() as u32,
                wait: if handles.is_empty() { ptr::null_mut() } else { handles.as_mut_ptr() },
            })
        })?;

        if self.is_chained && self.tail(state).is_some() {
            // This command waits for it, so it is held that much longer.
            state.held.back_mut().into_iter().for_each(|tail| tail.0 = command);
        }
        self.submitted.store(command, Relaxed);
        state.held.extend(needed.into_iter().chain(&signal).map(|it| (command, it.clone())));
        if wants_checkpoint {
            state.checkpoint.clone_from(&signal);
        }
        Ok(signal.filter(|_| wanted != Wanted::Nothing))
    }

    /// Adds a command that takes no events. It runs after all before it, if the last was a barrier.
    pub fn add_bare(&self, append: impl FnOnce(Ends) -> Result) -> Result {
        let _state = self.state.lock();
        let command = self.submitted.load(Relaxed) + 1;
        self.target.submit(&self.progress, command, |list| append(Ends::bare(list)))?;
        self.submitted.store(command, Relaxed);
        Ok(())
    }

    /// Adds regular lists, as [`add`](Self::add) does a command.
    ///
    /// # Safety
    /// The lists are closed and idle, and live until they have run.
    pub unsafe fn add_lists(
        &self,
        lists: &mut [ze_command_list_handle_t],
        wait: &[&Signal],
        wanted: Wanted,
    ) -> Result<Option<Signal>> {
        let Target::Queue(queue) = &self.target else {
            let (length, lists) = (lists.len() as u32, lists.as_mut_ptr());
            // SAFETY: the caller's promise, and the stream gives the rest.
            return self.add(wait, wanted, |Ends { list, signal, count, wait }| unsafe {
                ze!(zeCommandListImmediateAppendCommandListsExp?(
                    list, length, lists, signal, count, wait
                ))
            });
        };
        let state = &mut *self.state.lock();
        self.add_locked(state, wait, Wanted::Nothing, Ends::barrier)?;
        // SAFETY: the caller's promise.
        unsafe { queue.execute(lists) }?;
        self.add_locked(state, &[], wanted, Ends::barrier)
    }

    /// Drops the events of commands that are over. Tells whether the next should be a checkpoint.
    #[inline]
    fn let_go(&self, state: &mut State, next: u64) -> bool {
        let asks = state.held.len() >= MANY_HELD && next.is_multiple_of(ASKING_PERIOD);
        state.checkpoint.take_if(|it| it.is_known_done() || asks && it.is_done().unwrap_or(false));
        while state.held.front().is_some_and(|it| self.progress.has_completed(it.0)) {
            state.held.pop_front();
        }
        asks && state.checkpoint.is_none()
    }

    /// An event that follows all work so far, unless that is known to have completed.
    pub fn record_event(&self) -> Result<Option<Signal>> {
        let mut state = self.state.lock();
        match self.tail(&state) {
            _ if !state.is_exposed && self.is_known_idle() => Ok(None),
            Some(tail) if !state.is_exposed => Ok(Some(tail.clone())),
            _ => self.add_locked(&mut state, &[], Wanted::Untimed, Ends::barrier),
        }
    }
}
