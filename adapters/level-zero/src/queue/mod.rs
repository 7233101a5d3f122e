//! Queues. A command goes to a stream, in the queue's `order`, or waits in its `backlog` first.

mod backlog;
mod order;

use unirt_runtime::support::ending::{twice, wait_while};

use self::{
    backlog::{Add, State},
    order::{Order, Role},
};
pub use self::{
    backlog::{Ticket, release},
    order::{Placement, Wanted},
};
use crate::{
    command,
    context::WORKER_TIMEOUT,
    copy,
    graph::{Graph, List},
    output,
    prelude::*,
    promise::{Completion, Promise},
    stream::Engine,
};

/// Where commands are submitted to one device.
pub struct Queue {
    context: Arc<Shared>,
    device: Device,
    flags: QueueFlags,
    state: Arc<Mutex<State>>,
}

impl Queue {
    pub(crate) fn new(
        context: &Arc<Shared>,
        device: Device,
        flags: QueueFlags,
        first: impl FnOnce(Engine) -> Result<Arc<Stream>>,
    ) -> Result<Self> {
        let priority = if flags.contains(QueueFlags::PRIORITY_HIGH) {
            ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH
        } else if flags.contains(QueueFlags::PRIORITY_LOW) {
            ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW
        } else {
            ZE_COMMAND_QUEUE_PRIORITY_NORMAL
        };
        if flags.contains(QueueFlags::PROFILING_ENABLE) {
            device.clock.start()?;
        }
        let engine = Engine { device, ordinal: device.compute_engine, priority };
        let in_order = !flags.contains(QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let order = Order::new(context, engine, in_order, first(engine)?);
        let state = Arc::new(Mutex::new(State::new(order)));
        Ok(Self { context: context.clone(), device, flags, state })
    }

    #[inline]
    fn role(&self, command: &Command<LevelZero>, wait: &[&Event]) -> Role {
        let is_barrier = matches!(command, Command::Barrier);
        Role {
            suits_copy_engine: match *command {
                Command::Copy { to, from, size } if self.device.copy_engine.is_some() => {
                    copy::suits_copy_engine(&self.context, to.address(), from.address(), size)
                }
                _ => false,
            },
            follows_all: wait.is_empty() && (is_barrier || matches!(command, Command::Marker)),
            is_barrier,
        }
    }

    /// Submits the command that `add` makes. If it has to wait on the host, `keep` gives the same
    /// in a form that lasts, where there is one.
    #[inline]
    fn submit_with(
        &self,
        role: Role,
        wait: &[&Event],
        want_event: bool,
        add: impl FnOnce(Placement) -> Result<Option<Signal>>,
        keep: impl FnOnce() -> Result<Option<Add>>,
    ) -> Result<Option<Event>> {
        let is_timed = want_event && self.flags.contains(QueueFlags::PROFILING_ENABLE);
        let submitted = is_timed.then(|| (self.device, host::now()));
        let wanted = match want_event {
            false => Wanted::Nothing,
            true if is_timed => Wanted::Timed,
            true => Wanted::Untimed,
        };
        let mut state = self.state.lock();
        // A marker may be the runtime's own, whose failure nobody would see.
        if let Some(failure) = state.failure.take_if(|_| role.is_barrier || !role.follows_all) {
            return Err(failure);
        }
        if state.must_hold(role, wait) {
            if !state.is_exposed
                && let Some(add) = keep()?
            {
                let (promise, ticket) = state.hold(&self.state, role, wait, wanted, add)?;
                drop(state);
                release(vec![ticket]);
                return Ok(want_event.then(|| Event::new(Completion::Promise(promise), submitted)));
            }
            drop(state);
            self.force_backlog();
            wait.iter().for_each(|event| event.completion.force());
            state = self.state.lock();
        }
        wait.iter().try_for_each(|event| event.completion.check())?;
        let wait: SmallVec<[_; INLINE_WAITS]> =
            wait.iter().filter_map(|event| event.completion.signal()).cloned().collect();
        let signal = state.order.place(role, &wait, wanted, add)?;
        Ok(signal.map(|signal| Event::new(Completion::Signal(signal), submitted)))
    }

    #[cold]
    fn force_backlog(&self) {
        let last = self.state.lock().promises(0).last();
        last.inspect(|promise| promise.force());
    }

    /// Submits work that is no `Command`, to a compute engine.
    pub(crate) fn append(
        &self,
        wait: &[&Event],
        want_event: bool,
        add: impl Fn(Placement) -> Result<Option<Signal>> + Clone + Send + 'static,
    ) -> Result<Option<Event>> {
        self.submit_with(Role::default(), wait, want_event, &add, || {
            Ok(Some(Box::new(add.clone())))
        })
    }

    /// Runs a host task after all commands so far.
    pub(crate) fn after_all(&self, task: impl FnOnce() + Send + 'static) -> Result {
        self.host_task(Role { follows_all: true, ..Role::default() }, &[], false, task).map(drop)
    }

    /// A task runs between two commands that do nothing. The first tells when its turn has come,
    /// and the second waits for its end.
    fn host_task(
        &self,
        role: Role,
        wait: &[&Event],
        want_event: bool,
        task: impl FnOnce() + Send + 'static,
    ) -> Result<Option<Event>> {
        let nothing = |at: Placement| at.add(Ends::barrier);
        workers::start()?;
        let (ended, end) = Promise::of_host(&self.context)?;
        let turn = self.submit_with(role, wait, true, nothing, || Ok(Some(Box::new(nothing))))?;
        let Some(turn) = turn else { fail!(ERROR_UNKNOWN, "the queue made no event") };
        let event = self.append(&[&turn, &Event::new(ended, None)], want_event, nothing)?;
        let turn = turn.completion;
        let watched = turn.clone();
        let run = move || {
            if matches!(twice(|| turn.is_done()), Ok(true)) {
                output::flush();
                task();
            }
            drop(turn);
            end();
        };
        watch::after(watched, Box::new(run));
        Ok(event)
    }
}

impl Drop for Queue {
    /// The streams go back to the context here, and not on a worker that is just leaving.
    fn drop(&mut self) {
        wait_while(WORKER_TIMEOUT, || Arc::strong_count(&self.state) > 1);
    }
}

impl Native for Queue {
    fn native(&self) -> NativeHandle {
        self.state.lock().order.native_stream().native()
    }

    fn expose(&self) -> NativeHandle {
        self.state.lock().is_exposed = true;
        self.force_backlog();
        self.state.lock().order.expose(self.flags.contains(QueueFlags::SUBMISSION_BATCHED))
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Queue<LevelZero> for Queue {
    const HAS_NATIVE_KINDS: bool = true;

    fn native_kind(&self) -> i32 {
        self.state.lock().order.native_stream().kind() as i32
    }

    fn takes(&self, command: &Command<LevelZero>) -> bool {
        command::is_possible(self.device, command)
    }

    #[inline]
    unsafe fn submit(
        &self,
        command: &Command<LevelZero>,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        if let Command::HostTask(task) = *command {
            // SAFETY: it runs in its turn, and its command waits for its end.
            let run = move || unsafe { task.run() };
            return self.host_task(Role::default(), wait, want_event, run);
        }
        // SAFETY: the caller's promise.
        let add = |at: Placement| unsafe { command::add(at, command) };
        let keep = || {
            let Some(kept) = command::Owned::new(self.device, command)? else { return Ok(None) };
            // SAFETY: the caller's promise lasts until the command completes.
            Ok(Some(Box::new(move |at: Placement| unsafe { command::add(at, kept.get()) }) as Add))
        };
        self.submit_with(self.role(command, wait), wait, want_event, add, keep)
    }

    unsafe fn create_graph(
        &self,
        nodes: &[Node<LevelZero>],
    ) -> Result<Option<Box<dyn driver::Graph<LevelZero>>>> {
        // SAFETY: the caller's promise.
        let graph = unsafe { Graph::new(&self.context, self.device, nodes) }?;
        Ok(graph.map(|graph| Box::new(graph) as _))
    }

    fn open_graph(&self) -> Result<Box<dyn OpenGraph>> {
        Ok(Box::new(List::new(&self.context, self.device)?))
    }

    fn finish(&self) -> Result {
        let held = Vec::from_iter(self.state.lock().promises(0));
        held.into_iter().for_each(|promise| _ = promise.wait());
        let streams = self.state.lock().order.streams();
        let finished = streams.iter().map(|stream| stream.finish()).fold(Ok(()), Result::and);
        output::flush();
        self.state.lock().failure.take().map_or(finished, Err)
    }

    fn is_idle(&self) -> Result<bool> {
        let state = self.state.lock();
        if state.promises(0).next().is_some() {
            return Ok(false);
        }
        let streams = state.order.streams();
        drop(state);
        let is_idle = streams.iter().try_fold(true, |idle, it| Ok(idle && it.is_idle()?));
        output::flush();
        is_idle
    }
}
