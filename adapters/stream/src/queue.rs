//! Queues: one stream if in order, and else a few, made as they are needed.

use std::sync::atomic::AtomicUsize;

use unirt_runtime::support::ending::done_at_exit;

use crate::{
    command,
    context::PerDevice,
    event::Start,
    graph::{Draft, Graph},
    prelude::*,
    shared_event::Watches,
    stream_pool::StreamPool,
    transfer,
};

/// The streams of an out-of-order queue. HIP has no more hardware queues than this by default.
const STREAMS: usize = 4;

/// How a command stands to the others of its queue.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// It follows its wait list.
    Own,
    /// With an empty wait list, it follows all earlier commands.
    Marker,
    /// A marker that all later commands follow.
    Barrier,
}

/// Where commands are submitted to one device.
pub struct Queue {
    /// It has the markers and barriers.
    first: Stream,
    /// Empty for an in-order queue.
    others: Box<[OnceLock<Stream>]>,
    turn: AtomicUsize,
    /// Whether there has been a barrier, which a new stream must wait for.
    has_barrier: AtomicBool,
    flags: QueueFlags,
    /// Its own, so that threads with a queue each share no lock.
    pool: Arc<Pool>,
    waits: Arc<StreamWaits>,
    pub(crate) watches: Watches,
    /// There if the queue profiles.
    clock: Option<Arc<Clock>>,
}

impl Queue {
    pub(crate) fn new(first: Stream, flags: QueueFlags, per_device: PerDevice) -> Self {
        let PerDevice { clock, waits } = per_device;
        let pool = Pool::new(first.gpu, false);
        let has_others = flags.contains(QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE)
            && !flags.contains(QueueFlags::USE_DEFAULT_STREAM);
        Self {
            first,
            others: (1..if has_others { STREAMS } else { 1 }).map(|_| OnceLock::new()).collect(),
            turn: AtomicUsize::new(0),
            has_barrier: false.into(),
            flags,
            pool,
            waits,
            watches: Watches::default(),
            clock: flags.contains(QueueFlags::PROFILING_ENABLE).then_some(clock),
        }
    }

    fn others(&self) -> impl Iterator<Item = &Stream> {
        self.others.iter().filter_map(OnceLock::get)
    }

    fn streams(&self) -> impl Iterator<Item = &Stream> {
        std::iter::once(&self.first).chain(self.others())
    }

    /// A stream that ends with one of `wait`, so that a chain needs no waits; else each in turn.
    fn choose(&self, wait: &[&Event]) -> Result<&Stream> {
        let ends_chain = |it: &&Stream| wait.iter().any(|event| event.position() == Some(it.end()));
        if let Some(stream) = self.streams().find(ends_chain) {
            return Ok(stream);
        }
        let Some(other) = (self.turn.fetch_add(1, Relaxed) % STREAMS).checked_sub(1) else {
            return Ok(&self.first);
        };
        let slot = &self.others[other];
        slot.get().map_or_else(|| self.add_stream(slot), Ok)
    }

    #[cold]
    fn add_stream<'a>(&self, slot: &'a OnceLock<Stream>) -> Result<&'a Stream> {
        let stream = Stream::new(self.first.gpu, self.flags)?;
        if self.has_barrier.load(Relaxed) {
            stream.wait_event(&self.first.record_event(&self.pool)?)?;
        }
        Ok(slot.get_or_init(|| stream))
    }

    /// Holds the first stream back for the work of the others.
    fn gather(&self) -> Result {
        self.others().try_for_each(|other| self.first.wait_event(&other.record_event(&self.pool)?))
    }

    /// Holds the other streams, and those to come, back for the work of the first.
    fn barrier(&self) -> Result {
        self.has_barrier.store(true, Relaxed);
        if self.others().next().is_none() {
            return Ok(());
        }
        let event = self.first.record_event(&self.pool)?;
        self.others().try_for_each(|other| other.wait_event(&event))
    }

    /// Lets `add` put work on the right stream, after `wait`.
    #[inline(never)]
    fn order(
        &self,
        scope: Scope,
        wait: &[&Event],
        want_event: bool,
        add: impl FnOnce(&Stream) -> Result,
    ) -> Result<Option<Event>> {
        let _current = self.first.gpu.enter()?;
        let (in_order, is_barrier) = (self.others.is_empty(), scope == Scope::Barrier);
        let gathers = wait.is_empty() && scope != Scope::Own;
        let stream =
            if in_order || is_barrier || gathers { &self.first } else { self.choose(wait)? };
        // Only events, and the choice of a stream for those that follow them, need the count.
        let position = if want_event || !in_order { stream.advance() } else { stream.end() };
        if gathers {
            self.gather()?;
        }
        for event in wait {
            if event.position().is_none_or(|at| at.stream != position.stream) {
                event.hold(stream, &self.waits)?;
            }
        }

        let clock = self.clock.as_ref().filter(|_| want_event);
        let start = clock.map(|clock| Start::record(stream, clock)).transpose()?;
        add(stream)?;
        let pool = clock.map_or(&self.pool, |clock| &clock.pool);
        let end = want_event.then(|| stream.record_event(pool)).transpose()?;
        if is_barrier && !in_order {
            self.barrier()?;
        }
        Ok(end.map(|end| Event::new(end, position, start)))
    }

    /// Submits the work that `add` puts on a stream, as one command.
    #[inline]
    pub(crate) fn run(
        &self,
        wait: &[&Event],
        want_event: bool,
        add: impl FnOnce(&Stream) -> Result,
    ) -> Result<Option<Event>> {
        self.order(Scope::Own, wait, want_event, add)
    }

    /// Likewise, after all earlier commands.
    pub(crate) fn after_all(&self, add: impl FnOnce(&Stream) -> Result) -> Result<Event> {
        let event = self.order(Scope::Marker, &[], true, add)?;
        event.ok_or_else(|| error!(ERROR_INVALID_EVENT, "the queue gave no event"))
    }
}

impl Native for Queue {
    fn native(&self) -> NativeHandle {
        self.first.handle
    }

    fn expose(&self) -> NativeHandle {
        self.first.expose()
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::Queue<D> for Queue {
    fn takes(&self, command: &Command<D>) -> bool {
        !matches!(command, Command::Fill { pattern, .. } if pattern.len() > transfer::MAX_PATTERN)
    }

    fn would_wait(&self, to: *mut u8, from: *mut u8, wait: &[&Event]) -> Result<bool> {
        let gpu = self.first.gpu;
        if !gpu.with(|_| transfer::is_pageable_copy(gpu, to.addr(), from.addr()))? {
            return Ok(false);
        }
        Ok(wait.iter().any(|event| event.is_pending())
            || !driver::Queue::<D>::is_idle(self)?
            || StreamPool::may_be_busy(gpu)?)
    }

    #[inline]
    unsafe fn submit(
        &self,
        command: &Command<D>,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        // Most launches have nothing to order but their place in the one stream.
        if let Command::Launch { kernel, range, arguments } = *command
            && (wait.is_empty() && !want_event && self.others.is_empty())
        {
            let (stream, gpu) = (&self.first, self.first.gpu);
            let _current = gpu.enter()?;
            // SAFETY: the caller's promise.
            return unsafe {
                kernel.on(gpu)?.for_group(range.group)?.launch(stream, range, arguments)
            }
            .map(|()| None);
        }
        let scope = match command {
            Command::Barrier => Scope::Barrier,
            Command::Marker => Scope::Marker,
            _ => Scope::Own,
        };
        // SAFETY: the caller's promise, and a worker runs a task in its turn.
        self.order(scope, wait, want_event, |stream| unsafe {
            match *command {
                Command::HostTask(task) => self.waits.run(stream, move || task.run()),
                _ => command::add(stream, command),
            }
        })
    }

    unsafe fn create_graph(&self, nodes: &[Node<D>]) -> Result<Option<Box<dyn driver::Graph<D>>>> {
        // SAFETY: the caller's promise.
        Ok(unsafe { Graph::new(self.first.gpu, nodes) }?.map(|graph| Box::new(graph) as _))
    }

    fn open_graph(&self) -> Result<Box<dyn OpenGraph>> {
        Ok(Box::new(Draft::new(self.first.gpu)?))
    }

    fn finish(&self) -> Result {
        done_at_exit(self.first.gpu.with(|_| self.streams().try_for_each(Stream::finish)))
    }

    fn is_idle(&self) -> Result<bool> {
        let _current = self.first.gpu.enter()?;
        self.streams().try_fold(true, |idle, stream| Ok(idle && stream.is_idle()?))
    }
}
