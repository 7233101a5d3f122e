//! Events that exist before their command is submitted, and may stand for one command after
//! another: reusable and shared events, timestamps, and the events of recorded commands.

use std::collections::BTreeSet;

use crate::{driver::SharedEvent, object::prelude::*};

/// An event that stands for the latest command to signal it.
pub struct Signal<D: Driver> {
    latest: Mutex<Latest<D>>,
    pub sharing: Option<Sharing<D>>,
    pub context: Shared<Context<D>>,
    pub command: Kind,
    /// It has times even on a queue that does not profile.
    pub is_timed: bool,
}
resource!(Signal, EventHandle);

enum Latest<D: Driver> {
    Never,
    Submitted(Shared<Event<D>>, Shared<Queue<D>>),
    /// A node of a capture, which may have ended.
    Captured(Weak<dyn AnyCapture>, usize, Shared<Queue<D>>),
}

/// The part of an event that other processes see.
pub struct Sharing<D: Driver> {
    /// What the driver last gave for it.
    pub seen: Mutex<Option<Shared<Event<D>>>>,
    pub raw: Arc<dyn SharedEvent<D>>,
    pub device_index: usize,
    pub is_opened: bool,
}

/// The handles of the live reusable events. A barrier is given one where its own event would go,
/// and that place may as well hold garbage, which must not be followed.
static REUSABLE: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

impl<D: Driver> Signal<D> {
    /// The event for a command of `queue`, with no public reference yet.
    pub fn internal(queue: &Queue<D>, command: Kind, is_timed: bool) -> Shared<Self> {
        let (latest, context) = (Latest::Never.into(), queue.context.clone());
        Shared::internal(Self { latest, sharing: None, context, command, is_timed })
    }

    pub fn publish_reusable(
        context: &Object<Context<D>>,
        is_timed: bool,
        sharing: Option<Sharing<D>>,
    ) -> EventHandle {
        let (latest, context) = (Latest::Never.into(), context.share());
        let command = Kind::EVENTS_WAIT_WITH_BARRIER;
        let handle = Shared::publish(Self { latest, sharing, context, command, is_timed });
        REUSABLE.lock().insert(handle.0.addr());
        handle
    }

    /// The reusable event with this handle, which may be any bits.
    pub fn reusable(handle: EventHandle) -> Option<Shared<Self>> {
        let live = (!handle.0.is_null()).then(|| REUSABLE.lock())?;
        // SAFETY: the set has only live handles, and its lock holds back their last release.
        let find = || unsafe { Object::lookup(handle, "phEvent") }.ok().map(Object::share);
        live.contains(&handle.0.addr()).then(find)?
    }

    /// Takes one reference from the application.
    pub fn release(this: &Shared<Self>) -> Result {
        if this.release()? && this.command == Kind::EVENTS_WAIT_WITH_BARRIER && !fork::in_child() {
            REUSABLE.lock().remove(&this.handle().0.addr());
        }
        Ok(())
    }

    pub fn is_shared(&self) -> bool {
        self.sharing.is_some()
    }

    /// Whether the event is there to be seen from outside a graph, so that replays must signal it.
    pub fn is_watched(&self) -> bool {
        self.is_timed || self.is_shared()
    }

    /// Fails unless a command of `queue` may signal the event.
    pub fn check_queue(&self, queue: &Queue<D>) -> Result {
        let is_there = |it: &Sharing<D>| {
            self.context.index_of(queue.device()).is_ok_and(|index| index == it.device_index)
        };
        let suits = self.context.is(&queue.context)
            && self.sharing.as_ref().is_none_or(|it| it.is_opened || is_there(it));
        require!(suits, ERROR_INVALID_EVENT, "*phEvent is of another context or device");
        Ok(())
    }

    /// Makes it stand for `event`, which `queue` has just been given. Gives the event with its times.
    pub fn set(
        &self,
        queue: &Object<Queue<D>>,
        mut event: Shared<Event<D>>,
    ) -> Result<Shared<Event<D>>> {
        if self.is_timed && !queue.profiles() {
            // The queue passes through a marker on another, which does profile.
            event = queue.clock()?.marker(self.command, &[event.raw_for(queue)?])?;
            let bars = self.command == Kind::EVENTS_WAIT_WITH_BARRIER;
            let back = if bars { Command::Barrier } else { Command::Marker };
            // SAFETY: neither has addresses.
            unsafe { queue.submit(&back, &[event.raw_for(queue)?], false) }?;
        }
        if let Some(sharing) = &self.sharing {
            queue.submit_with(|_| (), false, |raw, _| sharing.raw.signal(raw).map(|()| None))?;
            queue.raw.flush()?;
        }
        self.replace(Latest::Submitted(event.clone(), queue.share()));
        Ok(event)
    }

    /// Makes it stand for a node that `queue` has added to a capture.
    pub fn set_captured(
        &self,
        capture: Weak<dyn AnyCapture>,
        node: usize,
        queue: &Object<Queue<D>>,
    ) {
        self.replace(Latest::Captured(capture, node, queue.share()));
    }

    fn replace(&self, latest: Latest<D>) {
        // Dropped once the lock is free, since that may destroy a queue.
        let _earlier = std::mem::replace(&mut *self.latest.lock(), latest);
    }

    pub fn queue(&self) -> QueueHandle {
        match &*self.latest.lock() {
            Latest::Never => QueueHandle::NULL,
            Latest::Submitted(_, queue) | Latest::Captured(.., queue) => queue.lend(),
        }
    }

    pub fn place_in(&self, capture: &dyn AnyCapture) -> Option<usize> {
        match *self.latest.lock() {
            Latest::Captured(ref own, node, _) if std::ptr::addr_eq(own.as_ptr(), capture) => {
                Some(node)
            }
            _ => None,
        }
    }

    /// The capture in progress that the event is part of.
    pub fn any_capture(&self) -> Option<Arc<dyn AnyCapture>> {
        let capture = match &*self.latest.lock() {
            Latest::Captured(capture, ..) => capture.upgrade(),
            _ => None,
        };
        capture.filter(|capture| capture.is_live())
    }

    /// The submitted command that the event stands for, if it has ever been signalled.
    pub fn latest(&self) -> Result<Option<Shared<Event<D>>>> {
        require!(
            self.any_capture().is_none(),
            ERROR_GRAPH_CAPTURE_UNSUPPORTED,
            "the event stands for a command that is being captured, so has not been submitted"
        );
        if let Some(sharing) = &self.sharing {
            fork::refuse_in_child()?;
            let raw = Fence::new(sharing.raw.latest(&self.context.raw)?);
            let (origin, command) = (Origin::Context(self.context.clone()), self.command);
            let event = Shared::internal(Event { raw, first: None, origin, command });
            *sharing.seen.lock() = Some(event.clone());
            return Ok(Some(event));
        }
        match &*self.latest.lock() {
            Latest::Never => Ok(None),
            Latest::Submitted(event, _) => Ok(Some(event.clone())),
            Latest::Captured(..) => fail!(
                ERROR_GRAPH_INTERNAL_EVENT,
                "the event stands for a command in a graph, and no replay has signalled it"
            ),
        }
    }

    /// Likewise, but an event that has never been signalled comes to stand for no work.
    pub fn latest_or_empty(&self) -> Result<Shared<Event<D>>> {
        let signal_at_once = || {
            let event = Event::empty(&self.context)?;
            let mut latest = self.latest.lock();
            if let (Latest::Never, Some(queue)) = (&*latest, event.queue()) {
                *latest = Latest::Submitted(event.clone(), queue.share());
            }
            Ok(event)
        };
        self.latest()?.map_or_else(signal_at_once, Ok)
    }

    pub fn status(&self) -> Result<EventStatus> {
        // Polling must not pile up waits for the same signal.
        let seen = self.sharing.as_ref().and_then(|it| it.seen.lock().clone());
        match seen.map(|event| event.status()).transpose()? {
            Some(status) if status != EventStatus::COMPLETE => Ok(status),
            _ => self.latest()?.map_or(Ok(EventStatus::COMPLETE), |event| event.status()),
        }
    }

    pub fn time(&self, moment: ProfilingInfo) -> Result<u64> {
        match self.latest()? {
            Some(event) if !self.is_shared() => event.time(moment),
            Some(_) => fail!(ERROR_PROFILING_INFO_NOT_AVAILABLE, "a shared event has no times"),
            None => fail!(ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event has not been signalled"),
        }
    }
}
