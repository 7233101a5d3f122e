//! Events that the driver does not have yet: of a command in a queue's backlog, or of the host.

use unirt_runtime::support::ending::twice;

use crate::{
    prelude::*,
    queue::{Ticket, release},
};

/// What became of a [`Promise`].
pub struct Outcome {
    /// There is none only after a failure, with nothing left to wait for.
    pub signal: Option<Signal>,
    pub result: Result,
}

/// An event that is to come.
pub struct Promise {
    source: Source,
    outcome: OnceLock<Outcome>,
    /// The held commands to look at once there is an outcome.
    waiters: Mutex<Vec<Ticket>>,
}

enum Source {
    Command(Ticket),
    /// The host signals this event. Unless it is forced, the driver sees it only then.
    Host(Signal),
}

impl Promise {
    fn new(source: Source) -> Arc<Self> {
        Arc::new(Self { source, outcome: OnceLock::new(), waiters: Mutex::default() })
    }

    pub fn of_command(ticket: Ticket) -> Arc<Self> {
        Self::new(Source::Command(ticket))
    }

    /// An event, and the job that completes it. The job keeps neither it nor its context alive.
    pub fn of_host(context: &Shared) -> Result<(Completion, Notify)> {
        let signal = context.host_events.take(None)?;
        let raise = signal.raiser();
        let promise = Self::new(Source::Host(signal));
        let weak = Arc::downgrade(&promise);
        let complete = move || {
            raise();
            weak.upgrade().inspect(|promise| promise.force());
        };
        Ok((Completion::Promise(promise), Box::new(complete)))
    }

    /// Sets the outcome, unless there is one. Returns the commands that waited for it.
    #[must_use]
    pub fn keep(&self, outcome: Outcome) -> Vec<Ticket> {
        let mut waiters = self.waiters.lock();
        self.outcome.get_or_init(|| outcome);
        std::mem::take(&mut waiters)
    }

    /// Has [`keep`](Self::keep) return a ticket, or gives it back if it is too late for that.
    pub fn add_waiter(&self, ticket: Ticket) -> Option<Ticket> {
        let mut waiters = self.waiters.lock();
        if self.outcome.get().is_some() {
            return Some(ticket);
        }
        waiters.push(ticket);
        None
    }

    /// Gives it an outcome now. The caller has locked no queue.
    pub fn force(&self) {
        match &self.source {
            Source::Command(ticket) => ticket.force(),
            Source::Host(signal) => {
                release(self.keep(Outcome { signal: Some(signal.clone()), result: Ok(()) }));
            }
        }
    }

    /// Waits for its outcome, but not for the event in that.
    pub fn wait(&self) -> &Outcome {
        self.outcome.wait()
    }
}

/// The end of a command.
#[derive(Clone)]
pub enum Completion {
    Signal(Signal),
    Promise(Arc<Promise>),
}

impl Completion {
    /// The driver's event, if there is one yet.
    #[inline]
    pub fn signal(&self) -> Option<&Signal> {
        match self {
            Self::Signal(signal) => Some(signal),
            Self::Promise(promise) => promise.outcome.get()?.signal.as_ref(),
        }
    }

    /// Its promise, while that has no outcome.
    #[inline]
    pub fn open_promise(&self) -> Option<&Arc<Promise>> {
        match self {
            Self::Promise(promise) if promise.outcome.get().is_none() => Some(promise),
            _ => None,
        }
    }

    /// Has the driver's event made now. The caller has locked no queue.
    pub fn force(&self) {
        self.open_promise().inspect(|promise| promise.force());
    }

    /// Fails if the driver has refused the command.
    #[inline]
    pub fn check(&self) -> Result {
        match self {
            Self::Signal(_) => Ok(()),
            Self::Promise(promise) => promise.outcome.get().map_or(Ok(()), |it| it.result.clone()),
        }
    }

    pub fn is_done(&self) -> Result<bool> {
        if self.open_promise().is_some() || !self.signal().map_or(Ok(true), Signal::is_done)? {
            return Ok(false);
        }
        self.check().map(|()| true)
    }

    pub fn wait(&self) -> Result {
        self.open_promise().inspect(|promise| _ = promise.wait());
        self.signal().map_or(Ok(()), Signal::wait).and(self.check())
    }
}

impl Watched for Completion {
    /// It asks twice, since after a passing failure the command may still be using its memory.
    fn is_pending(&self) -> bool {
        matches!(twice(|| self.is_done()), Ok(false))
    }

    fn place(&self) -> Option<(u64, u64)> {
        self.signal()?.place()
    }
}
