//! Events: waiting, status, profiling and callbacks.

mod any;
mod signal;

use ur_api::*;

pub use self::{
    any::{AnyEvent, Awaited, Events, Handles, RawEvents, raw_for},
    signal::Signal,
};
use crate::{
    Api, Property, Result,
    boundary::{Info, List, Out, Owned, from_c, present},
    context::Context,
    driver::{Driver, Event as _, Interop, Native, Queue as _},
    error::unanswered,
    fork,
    handle::{Object, Shared, resource},
    personality,
    queue::Queue,
};

/// The completion of one command.
pub struct Event<D: Driver> {
    pub raw: D::Event,
    /// Where the command took several steps: the first, which gives its start time.
    pub first: Option<D::Event>,
    pub origin: Origin<D>,
    pub command: Command,
}
resource!(Event, EventHandle);

/// Where an event comes from.
pub enum Origin<D: Driver> {
    Queue(Shared<Queue<D>>),
    /// Made from a native handle, or on a queue that the application never sees.
    Context(Shared<Context<D>>),
}

impl<D: Driver> Event<D> {
    /// An event that stands for no work, and is complete.
    fn empty(context: &Object<Context<D>>) -> Result<Shared<Self>> {
        let queue = Queue::internal(context, 0)?;
        let event = queue.mark(Command::EVENTS_WAIT, &[])?;
        event.raw.wait().map(|()| event)
    }

    pub fn context(&self) -> &Object<Context<D>> {
        match &self.origin {
            Origin::Queue(queue) => &queue.context,
            Origin::Context(context) => context,
        }
    }

    pub fn queue(&self) -> Option<&Object<Queue<D>>> {
        match &self.origin {
            Origin::Queue(queue) => Some(queue),
            Origin::Context(_) => None,
        }
    }

    /// Makes sure that the command gets going, for whoever depends on it without waiting.
    pub fn flush(&self) -> Result {
        self.queue().filter(|_| !fork::in_child()).map_or(Ok(()), |queue| queue.raw.flush())
    }

    /// Whether every command that `queue` is given from now on follows this one anyway.
    pub fn is_behind(&self, queue: &Queue<D>) -> bool {
        queue.is_in_order() && self.is_of(queue)
    }

    fn is_of(&self, queue: &Queue<D>) -> bool {
        self.queue().is_some_and(|own| std::ptr::eq(&**own, queue))
    }

    /// The driver's event, for a command of `queue` to wait for.
    #[inline]
    pub fn raw_for(&self, queue: &Queue<D>) -> Result<&D::Event> {
        if !self.is_of(queue) {
            require_context(self.context(), &queue.context)?;
            self.flush()?;
        }
        Ok(&self.raw)
    }

    fn wait(&self) -> Result {
        if fork::in_child() && self.raw.status()? == EventStatus::COMPLETE {
            return Ok(());
        }
        fork::refuse_in_child().and_then(|()| self.raw.wait())
    }

    fn status(&self) -> Result<EventStatus> {
        let status = self.raw.status()?;
        if status != EventStatus::QUEUED {
            return Ok(status);
        }
        // The caller may poll until the command completes.
        self.flush().map(|()| EventStatus::SUBMITTED)
    }

    fn time(&self, moment: ProfilingInfo) -> Result<u64> {
        require!(
            self.queue().is_none_or(|queue| queue.profiles()),
            ERROR_PROFILING_INFO_NOT_AVAILABLE,
            "the event's queue was made without UR_QUEUE_FLAG_PROFILING_ENABLE"
        );
        // These two have passed, but drivers tell them only at the end. Releasing a queue may wait
        // for its work, so from then on this may too. So may a timestamp, whose time libsycl asks
        // for at once.
        let released = self.queue().is_some_and(|queue| queue.public_count() == 0);
        let is_stamp = self.command == Command::TIMESTAMP_RECORDING_EXP;
        if (released || is_stamp) && moment <= ProfilingInfo::COMMAND_SUBMIT && !fork::in_child() {
            self.raw.wait()?;
        }
        let complete = self.status()? == EventStatus::COMPLETE;
        require!(complete, ERROR_PROFILING_INFO_NOT_AVAILABLE, "the command has not completed");
        let moment = match moment {
            // A timestamp is asked for at one moment, and taken at another.
            ProfilingInfo::COMMAND_SUBMIT if is_stamp => ProfilingInfo::COMMAND_QUEUED,
            ProfilingInfo::COMMAND_START if is_stamp => ProfilingInfo::COMMAND_END,
            _ => moment,
        };
        // No moment comes before an earlier one, whatever the driver's clocks say.
        (0..=moment.0).map(ProfilingInfo).try_fold(0, |latest, moment| {
            let first = self.first.as_ref().filter(|_| moment <= ProfilingInfo::COMMAND_START);
            Ok(first.unwrap_or(&self.raw).time(moment)?.max(latest))
        })
    }
}

/// Fails unless an event of the context `own` can be in the wait list of a command of `other`.
fn require_context<D: Driver>(own: &Context<D>, other: &Context<D>) -> Result {
    let why = "an event of the wait list is of another context than the command";
    require!(own.is(other), ERROR_INVALID_EVENT_WAIT_LIST, "{why}");
    Ok(())
}

/// The events of `urEventWait`, which has its own code for an empty list.
pub struct EventList<'a, D: Driver>(Handles<'a, D>);

from_c! {
    [D: Driver] |(count, first) = (u32, *const EventHandle), name| -> EventList<'_, D> {
        require!(count != 0 || first.is_null(), ERROR_INVALID_VALUE, "numEvents is 0");
        Handles::check(List::from_c((count, first), name)?.0, name).map(EventList)
    }
}

impl<D: Driver> Api<D> {
    pub fn urEventRetain(event: AnyEvent<D>) -> Result {
        match event {
            AnyEvent::Plain(event) => event.retain(),
            AnyEvent::Signal(signal) => signal.retain(),
        }
    }

    pub fn urEventRelease(event: AnyEvent<D>) -> Result {
        match event {
            // SAFETY: this is the last use.
            AnyEvent::Plain(event) => unsafe { event.release_in_place() }.map(drop),
            AnyEvent::Signal(signal) => Signal::release(&signal.share()),
        }
    }

    /// The events may be of different contexts. All are waited for, even if one has failed.
    pub fn urEventWait(EventList(events): EventList<D>) -> Result {
        let wait = |event: AnyEvent<D>| match event {
            AnyEvent::Plain(event) => event.wait(),
            AnyEvent::Signal(signal) => signal.latest()?.map_or(Ok(()), |event| event.wait()),
        };
        events.iter().map(wait).fold(Ok(()), Result::and)
    }

    pub fn urEventGetInfo(event: AnyEvent<D>, name: EventInfo, out: Info) -> Result {
        use AnyEvent::{Plain, Signal};
        out.give(match (name, &event) {
            (EventInfo::CONTEXT, _) => Property::of(event.context().lend()),
            (EventInfo::COMMAND_QUEUE, Plain(it)) => {
                Property::of(it.queue().map_or(QueueHandle::NULL, Object::lend))
            }
            (EventInfo::COMMAND_QUEUE, Signal(it)) => Property::of(it.queue()),
            (EventInfo::COMMAND_TYPE, Plain(it)) => Property::of(it.command),
            (EventInfo::COMMAND_TYPE, Signal(it)) => Property::of(it.command),
            (EventInfo::COMMAND_EXECUTION_STATUS, Plain(it)) => Property::of(it.status()?),
            (EventInfo::COMMAND_EXECUTION_STATUS, Signal(it)) => Property::of(it.status()?),
            (EventInfo::REFERENCE_COUNT, Plain(it)) => Property::of(it.public_count()),
            (EventInfo::REFERENCE_COUNT, Signal(it)) => Property::of(it.public_count()),
            _ => return unanswered(name),
        })
    }

    pub fn urEventGetProfilingInfo(event: AnyEvent<D>, name: ProfilingInfo, out: Info) -> Result {
        require!(!out.is_empty_place(), ERROR_INVALID_VALUE, "propSize is 0");
        out.give(Property::of(match event {
            AnyEvent::Plain(event) => event.time(name)?,
            AnyEvent::Signal(signal) => signal.time(name)?,
        }))
    }

    pub fn urEventSetCallback(
        event: AnyEvent<D>,
        when: ExecutionInfo,
        callback: EventCallback,
        user_data: *mut c_void,
    ) -> Result {
        let callback = present(callback, "pfnNotify")?;
        let status = match when {
            ExecutionInfo::COMPLETE => EventStatus::COMPLETE,
            ExecutionInfo::RUNNING => EventStatus::RUNNING,
            ExecutionInfo::SUBMITTED => EventStatus::SUBMITTED,
            _ => fail!(ERROR_UNSUPPORTED_ENUMERATION, "every event starts as {when:?}"),
        };
        fork::refuse_in_child()?;
        // The callback may run at once, and release the application's last reference.
        let (owner, event, user_data) = (event.keep(), event.submitted()?, user_data as usize);
        // SAFETY: UR has the application keep both valid until the callback has run.
        let call = move |handle| unsafe { callback(handle, when, user_data as *mut c_void) };
        let notify = move || match owner {
            Awaited::Plain(owner) => {
                call(owner.lend());
                owner.drop_outside_callback();
            }
            Awaited::Signal(owner) => {
                call(owner.lend());
                owner.drop_outside_callback();
            }
        };
        event.raw.notify(status, Box::new(notify))?;
        event.flush()
    }

    pub fn urEventGetNativeHandle(event: AnyEvent<D>, out: Out<NativeHandle>) -> Result {
        personality::require_native::<D>()?;
        let event = event.submitted()?;
        event.flush()?;
        out.give(event.raw.expose())
    }

    /// A null handle asks for an event that stands for no work.
    pub fn urEventCreateWithNativeHandle(
        native: NativeHandle,
        context: &Object<Context<D>>,
        owned: Owned,
        out: Out<EventHandle>,
    ) -> Result {
        if native == 0 {
            let event = Event::empty(context)?;
            return event.retain().and_then(|()| out.give(event.handle()));
        }
        personality::require_native::<D>()?;
        // SAFETY: UR has the application pass a live event.
        let (raw, command) = unsafe { context.raw.import_event(owned.of(native)?) }?;
        let origin = Origin::Context(context.share());
        out.give(Shared::publish(Event { raw, first: None, origin, command }))
    }
}
