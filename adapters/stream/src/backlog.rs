//! The calls of a stream that wait on the host, for a driver whose streams share hardware queues.
//!
//! There, a stream that waits for a host task stops its hardware queue, and with it streams that
//! have nothing to do with the task, perhaps one that the task waits for. So the driver is given
//! nothing that waits for the host. A stream's calls behind a task stay here until it has run, and
//! so do another stream's, if they follow one of these.
//!
//! The application expects to find all earlier work on a stream or an event whose handle it has. For
//! those the calls are *handed over* at once, with host functions that wait for the tasks.

use std::{collections::VecDeque, sync::atomic::Ordering::SeqCst};

use unirt_runtime::support::ending::twice;

use crate::{latch::Latch, prelude::*, stream};

/// A call of the driver, given the stream's handle.
pub type Call = Box<dyn FnOnce(&dyn Api, Handle) -> Result + Send>;

/// A place in a backlog. Its latch is set once the driver has all the calls before it.
pub struct Point {
    pub latch: Latch,
    backlog: Arc<Backlog>,
}

/// What holds a backlog up.
#[derive(Clone)]
pub enum Obstacle {
    /// Work on the host.
    Task(Arc<Latch>),
    /// An event that another stream has yet to record.
    Point(Arc<Point>),
}

impl Obstacle {
    fn latch(&self) -> &Latch {
        match self {
            Self::Task(latch) => latch,
            Self::Point(point) => &point.latch,
        }
    }
}

enum Entry {
    Call(Call),
    Wait(Obstacle),
    Point(Arc<Point>),
}

/// What became of a backlog's first entry.
enum Progress {
    Made,
    Blocked(Obstacle),
    Empty,
}

pub struct Backlog {
    gpu: Device,
    /// It is live for as long as there are entries, since the stream is not idle until then.
    stream: Handle,
    entries: Mutex<VecDeque<Entry>>,
    /// There are entries, or one is being carried out. Only the stream's submitter sets it.
    is_held: AtomicBool,
    /// Held while an entry is carried out.
    turn: Mutex<()>,
    is_lent: AtomicBool,
    /// A call or a task has failed. Its command had been accepted, so the stream fails for good.
    failure: OnceLock<Error>,
}

impl Backlog {
    pub fn new(gpu: Device, stream: Handle) -> Arc<Self> {
        let (entries, is_held, turn, is_lent, failure) = Default::default();
        Arc::new(Self { gpu, stream, entries, is_held, turn, is_lent, failure })
    }

    /// Whether a call must be [added](Self::add), as it would overtake others.
    #[inline]
    pub fn is_held(&self) -> Result<bool> {
        if self.is_held.load(Acquire) { Ok(true) } else { self.health().map(|()| false) }
    }

    #[inline]
    fn health(&self) -> Result {
        self.failure.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Makes a call after the earlier ones.
    pub fn add(self: &Arc<Self>, call: Call) {
        self.push(Entry::Call(call));
    }

    /// Holds later calls back. [`workers::start`] must have succeeded.
    pub fn wait_for(self: &Arc<Self>, obstacle: Obstacle) {
        self.push(Entry::Wait(obstacle));
    }

    /// The end of the calls so far, unless the driver has them all.
    pub fn end(self: &Arc<Self>) -> Result<Option<Arc<Point>>> {
        let mut entries = self.entries.lock();
        if !self.is_held()? {
            return Ok(None);
        }
        let point = Arc::new(Point { latch: Latch::default(), backlog: self.clone() });
        entries.push_back(Entry::Point(point.clone()));
        Ok(Some(point))
    }

    /// Keeps nothing back from now on.
    pub fn lend(self: &Arc<Self>) {
        self.is_lent.store(true, SeqCst);
        self.hand_over();
    }

    fn push(self: &Arc<Self>, entry: Entry) {
        let mut entries = self.entries.lock();
        entries.push_back(entry);
        let was_held = self.is_held.swap(true, Release);
        drop(entries);
        if self.is_lent.load(SeqCst) {
            self.hand_over();
        }
        if !was_held {
            self.resume();
        }
    }

    /// Carries entries out up to an obstacle, and has a worker go on once that is gone.
    fn resume(self: &Arc<Self>) {
        loop {
            match self.step(false) {
                Progress::Made => {}
                Progress::Empty => return,
                Progress::Blocked(obstacle) => {
                    let backlog = self.clone();
                    return obstacle.latch().then(Box::new(move || backlog.resume()));
                }
            }
        }
    }

    fn hand_over(self: &Arc<Self>) {
        if let Ok(Some(end)) = self.end() {
            end.hand_over();
        }
    }

    /// Carries out the first entry. If it `hands_over`, a task is no obstacle.
    fn step(self: &Arc<Self>, hands_over: bool) -> Progress {
        let _turn = self.turn.lock();
        let mut entries = self.entries.lock();
        if let Some(Entry::Wait(obstacle)) = entries.front()
            && obstacle.latch().get().is_none()
            && !(hands_over && matches!(obstacle, Obstacle::Task(_)))
        {
            return Progress::Blocked(obstacle.clone());
        }
        let entry = entries.pop_front();
        // Whoever sees the last point reached must find the stream idle once the driver does.
        if entry.iter().chain(&*entries).all(|it| matches!(it, Entry::Point(_))) {
            self.is_held.store(false, Release);
        }
        drop(entries);
        match entry {
            None => return Progress::Empty,
            Some(Entry::Call(call)) => self.call(call),
            Some(Entry::Wait(obstacle)) => self.pass(obstacle),
            Some(Entry::Point(point)) => point.latch.set(self.outcome()),
        }
        Progress::Made
    }

    fn call(&self, call: Call) {
        if self.failure.get().is_none() {
            self.note(self.gpu.with(|api| call(api, self.stream)));
        }
    }

    fn pass(self: &Arc<Self>, obstacle: Obstacle) {
        if let Some(outcome) = obstacle.latch().get() {
            return self.note(outcome);
        }
        let (backlog, task) = (self.clone(), obstacle.clone());
        let wait = move || backlog.note(task.latch().wait());
        // SAFETY: the stream is live.
        let waits = self.gpu.with(|api| unsafe { stream::call_host(api, self.stream, wait) });
        if waits.is_err() {
            self.note(waits.and(obstacle.latch().wait()));
        }
    }

    fn note(&self, outcome: Result) {
        if let Err(error) = outcome {
            let _ = self.failure.set(error);
        }
    }

    /// That of the calls so far. A failed event counts as ended, so the stream's work must be.
    fn outcome(&self) -> Result {
        let Some(error) = self.failure.get() else { return Ok(()) };
        // SAFETY: the stream is live.
        let _ = twice(|| self.gpu.with(|api| unsafe { api.finish_stream(self.stream) }));
        Err(error.clone())
    }
}

impl Point {
    /// Gives the driver all the calls before it, and those of other streams that they follow.
    pub fn hand_over(self: Arc<Self>) {
        let mut needed = vec![self];
        while let Some(point) = needed.last() {
            if point.latch.get().is_some() {
                needed.pop();
            } else if let Progress::Blocked(Obstacle::Point(earlier)) = point.backlog.step(true) {
                needed.push(earlier);
            }
        }
    }
}
