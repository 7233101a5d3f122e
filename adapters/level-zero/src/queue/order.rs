//! Which stream a command goes to, and what it must wait for on the others.
//!
//! An in-order queue has one stream for kernels and an out-of-order queue a few. Both have one on a
//! copy engine. All but the first are made as they are needed.

use crate::{prelude::*, stream::Engine};

/// The compute streams of an out-of-order queue.
const COMPUTE_STREAMS: usize = 4;

/// Where the copy engine's stream is, after those.
const COPY_STREAM: usize = COMPUTE_STREAMS;

/// Where the command queue is, which is made only for the application to have.
const QUEUE_STREAM: usize = COPY_STREAM + 1;

const STREAMS: usize = QUEUE_STREAM + 1;

/// How a command stands to the others of its queue.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub suits_copy_engine: bool,
    /// It waits for all earlier commands.
    pub follows_all: bool,
    /// All later commands wait for it.
    pub is_barrier: bool,
}

/// The event that a command is to have.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Nothing,
    Untimed,
    Timed,
}

/// Where one command goes, and with which events.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub context: &'a Shared,
    pub stream: &'a Stream,
    pub wait: &'a [&'a Signal],
    pub wanted: Wanted,
}

impl Placement<'_> {
    /// Adds the command, which `append` makes with one call of the driver.
    #[inline]
    pub fn add(self, append: impl FnOnce(Ends) -> Result) -> Result<Option<Signal>> {
        self.stream.add(self.wait, self.wanted, append)
    }

    /// Likewise, but the command gets an event, wanted or not.
    pub fn add_with_event(self, append: impl FnOnce(Ends) -> Result) -> Result<Option<Signal>> {
        let wanted = if self.wanted == Wanted::Nothing { Wanted::Untimed } else { self.wanted };
        Self { wanted, ..self }.add(append)
    }
}

/// The streams of one queue.
pub struct Order {
    pub context: Arc<Shared>,
    engine: Engine,
    pub in_order: bool,
    streams: [Option<Arc<Stream>>; STREAMS],
    /// For each stream, a barrier on another that its next command must wait for.
    barriers: [Option<Signal>; STREAMS],
    /// The stream of the last command.
    last: usize,
    /// The stream that the application has, and on which it expects all commands.
    exposed: Option<usize>,
    /// That stream has yet to wait for the work that the others had.
    must_gather: bool,
}

impl Order {
    pub fn new(context: &Arc<Shared>, engine: Engine, in_order: bool, first: Arc<Stream>) -> Self {
        let mut streams = <[_; STREAMS]>::default();
        streams[0] = Some(first);
        Self {
            context: context.clone(),
            engine,
            in_order,
            streams,
            barriers: Default::default(),
            last: 0,
            exposed: None,
            must_gather: false,
        }
    }

    pub fn streams(&self) -> SmallVec<[Arc<Stream>; STREAMS]> {
        self.streams.iter().flatten().cloned().collect()
    }

    /// The stream that the application has, or else the first.
    pub fn native_stream(&self) -> &Arc<Stream> {
        let stream = self.streams[self.exposed.unwrap_or(0)].as_ref();
        stream.expect("the first stream and an exposed one last as long as the queue")
    }

    /// Events that follow the work of the streams that `chosen` picks.
    pub fn record_events(
        &self,
        chosen: impl Fn(usize) -> bool,
    ) -> Result<SmallVec<[Signal; STREAMS]>> {
        let streams = self.streams.iter().enumerate().filter(|it| chosen(it.0));
        streams.filter_map(|(_, stream)| stream.as_ref()?.record_event().transpose()).collect()
    }

    /// The stream for a command, by its place.
    #[inline]
    fn choose(&self, role: Role, wait: &[Signal]) -> usize {
        match self.exposed {
            Some(exposed) => exposed,
            None if role.suits_copy_engine => COPY_STREAM,
            None if self.in_order => 0,
            None => self.choose_compute_stream(wait),
        }
    }

    /// A stream that ends with one of `wait`, so that a chain needs no events; else an idle one;
    /// else each in turn.
    fn choose_compute_stream(&self, wait: &[Signal]) -> usize {
        let streams = &self.streams[..COMPUTE_STREAMS];
        let find = |suits: &dyn Fn(&Stream) -> bool| {
            streams.iter().position(|stream| stream.as_deref().is_some_and(suits))
        };
        find(&|stream| wait.iter().any(|signal| stream.ends_with(signal)))
            .or_else(|| find(&Stream::is_known_idle))
            .unwrap_or((self.last + 1) % COMPUTE_STREAMS)
    }

    /// Has `add` put a command on the stream that suits it. Gives its event, if that is wanted.
    #[inline]
    pub fn place(
        &mut self,
        role: Role,
        wait: &[Signal],
        wanted: Wanted,
        add: impl FnOnce(Placement) -> Result<Option<Signal>>,
    ) -> Result<Option<Signal>> {
        if self.must_gather {
            self.gather()?;
        }
        let index = self.choose(role, wait);
        let recorded = match self.in_order {
            true if index != self.last => self.record_events(|other| other == self.last)?,
            false if role.follows_all => self.record_events(|other| other != index)?,
            _ => SmallVec::new(),
        };
        let wait: SmallVec<[_; INLINE_WAITS]> =
            wait.iter().chain(&recorded).chain(&self.barriers[index]).collect();
        let stream = match &mut self.streams[index] {
            Some(stream) => stream,
            empty => empty.insert(new_stream(&self.context, self.engine, index)?),
        };

        let holds_others = role.is_barrier && !self.in_order;
        let needed =
            if holds_others && wanted == Wanted::Nothing { Wanted::Untimed } else { wanted };
        let signal =
            add(Placement { context: &self.context, stream, wait: &wait, wanted: needed })?;
        drop(wait);
        if holds_others {
            self.barriers.fill(signal.clone());
        }
        self.barriers[index] = None;
        self.last = index;
        Ok(signal.filter(|_| wanted != Wanted::Nothing))
    }

    /// Sends all later commands to one stream, and gives that to the application. It is the first,
    /// unless a command queue is preferred and one can be made.
    pub fn expose(&mut self, prefers_command_queue: bool) -> NativeHandle {
        if self.exposed.is_none() {
            if prefers_command_queue {
                self.streams[QUEUE_STREAM] = Stream::new_queue(&self.context, self.engine).ok();
            }
            self.exposed = Some(self.streams[QUEUE_STREAM].as_ref().map_or(0, |_| QUEUE_STREAM));
            // On a failure the next command tries again, and can report it.
            self.must_gather = self.gather().is_err();
        }
        self.native_stream().expose()
    }

    /// Makes the application's stream wait for all the others.
    fn gather(&mut self) -> Result {
        let exposed = self.exposed.unwrap_or(0);
        let recorded = self.record_events(|index| index != exposed)?;
        if !recorded.is_empty() || self.native_stream().may_be_overtaken() {
            self.native_stream().add(&Vec::from_iter(&recorded), Wanted::Nothing, Ends::barrier)?;
        }
        self.last = exposed;
        self.must_gather = false;
        Ok(())
    }
}

#[cold]
fn new_stream(context: &Shared, engine: Engine, index: usize) -> Result<Arc<Stream>> {
    let copies = engine.device.copy_engine.filter(|_| index == COPY_STREAM);
    context.stream(Engine { ordinal: copies.unwrap_or(engine.ordinal), ..engine })
}

impl Drop for Order {
    fn drop(&mut self) {
        self.barriers = Default::default();
        let streams = std::mem::take(&mut self.streams);
        streams.into_iter().flatten().for_each(|stream| self.context.give_back(stream));
    }
}
