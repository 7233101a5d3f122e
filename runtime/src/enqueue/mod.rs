//! Submitting work: wait lists, events and blocking, which all commands share.

mod arguments;
mod buffer;
mod detour;
mod image;
mod launch;
mod map;
mod range;
mod steps;
mod task;
mod transfer;
mod usm;

use smallvec::SmallVec;
use ur_api::{Command as Kind, EventHandle, ExpEnqueueExtProperties, Status};

use self::detour::Detour;
pub use self::{
    arguments::{Given, check_argument},
    steps::Steps,
    transfer::{Carriers, End},
};
use crate::{
    Api, Result,
    boundary::{FromC, Objects, Out, from_c, known, slice},
    buffer::{Claim, Use},
    driver::{Buffer as _, Command, Driver, Event as _, Queue as _},
    event::{AnyEvent, Event, Origin, Signal},
    fork,
    handle::{Object, Shared},
    queue::Queue,
};

/// How a command is ordered: the events that it waits for, and where its own goes.
pub struct Order<'a, D: Driver> {
    wait: Objects<'a, Event<D>>,
    event: Option<Out<EventHandle>>,
    blocking: bool,
    /// The buffers that may have to be moved to the queue's device for it.
    uses: Vec<Use<'a, D>>,
    detour: Option<Box<Detour<'a, D>>>,
    /// The queue has been asked whether it is capturing.
    is_routed: bool,
}

from_c! {
    [D: Driver] |(count, list, event) = (u32, *const EventHandle, *mut EventHandle), name|
        -> Order<'_, D>
    {
        require!(
            (count == 0) == list.is_null(),
            ERROR_INVALID_EVENT_WAIT_LIST,
            "{name} is {list:?}, but numEventsInWaitList is {count}"
        );
        let mut order = Order::unordered(FromC::from_c(event, "phEvent")?);
        if count != 0 {
            order.wait_for(slice(list, count as usize, name)?)?;
        }
        Ok(order)
    }
}

impl<'a, D: Driver> Order<'a, D> {
    /// With no wait list.
    pub fn unordered(event: Option<Out<EventHandle>>) -> Self {
        Self {
            wait: Objects::new(),
            event,
            blocking: false,
            uses: Vec::new(),
            detour: None,
            is_routed: false,
        }
    }

    /// Takes in a wait list. It is kept apart from the launches that have none.
    ///
    /// # Safety
    /// The handles are as `ur_api.h` requires, during `'a`.
    #[inline(never)]
    unsafe fn wait_for(&mut self, list: &[EventHandle]) -> Result {
        for &event in list {
            // SAFETY: the caller's promise.
            let event = unsafe { AnyEvent::from_c(event, "each entry of phEventWaitList") };
            match event.map_err(|it| it.with_status(Status::ERROR_INVALID_EVENT_WAIT_LIST))? {
                AnyEvent::Plain(event) => self.wait.push(event),
                AnyEvent::Signal(signal) => self.detour.get_or_insert_default().wait.push(signal),
            }
        }
        Ok(())
    }

    /// Makes the call wait for the command, if `blocking`.
    pub fn blocking(self, blocking: bool) -> Self {
        Self { blocking, ..self }
    }

    /// Submits one UR command, which `work` may carry out in several steps.
    #[inline]
    pub fn run(
        mut self,
        queue: &Object<Queue<D>>,
        command: Kind,
        work: impl FnOnce(&mut Steps<D>) -> Result,
    ) -> Result {
        fork::refuse_in_child()?;
        if self.takes_detour(queue) {
            return self.run_on_detour(queue, command, Box::new(work));
        }
        let mut wait = SmallVec::<[_; 8]>::new();
        for &event in &self.wait {
            wait.push(event.raw_for(queue)?);
        }
        let want_event = self.wants_event();
        if !D::Buffer::IN_DRIVER && !self.uses.is_empty() {
            let event = issue(queue, command, &wait, &mut self.uses, want_event, work)?;
            return self.hand_out(event);
        }
        let mut steps = Steps::new(&queue.raw, &wait, want_event);
        work(&mut steps)?;
        let (first, Some(raw)) = steps.into_events() else { return Ok(()) };
        if self.blocking {
            raw.wait()?;
        }
        if let Some(out) = self.event {
            let origin = Origin::Queue(queue.share());
            out.write(Shared::publish(Event { raw, first, origin, command }));
        }
        Ok(())
    }

    /// Submits a command.
    ///
    /// # Safety
    /// The addresses in `command` stay valid until it completes.
    #[inline(always)]
    pub unsafe fn submit(
        mut self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        command: &Command<D>,
    ) -> Result {
        let is_alone = self.wait.is_empty() && self.uses.is_empty() && self.event.is_none();
        if is_alone && matches!(command, Command::Launch { .. }) && !self.takes_detour(queue) {
            fork::refuse_in_child()?;
            // SAFETY: the caller's promise.
            return unsafe { queue.raw.submit(command, &[], false) }.map(drop);
        }
        // SAFETY: the caller's promise.
        self.run(queue, kind, |steps| unsafe { steps.last(command) })
    }

    /// Submits a command that has nothing to do but keep its place in the order.
    pub fn mark(self, queue: &Object<Queue<D>>, kind: Kind) -> Result {
        // SAFETY: a marker has no addresses.
        unsafe { self.submit(queue, kind, &Command::Marker) }
    }
}

/// Submits one UR command once its buffers are on the queue's device. They keep its event if it
/// writes, so there may be one though none is wanted.
#[inline(never)]
pub fn issue<D: Driver>(
    queue: &Object<Queue<D>>,
    command: Kind,
    wait: &[&D::Event],
    uses: &mut [Use<D>],
    want_event: bool,
    work: impl FnOnce(&mut Steps<D>) -> Result,
) -> Result<Option<Shared<Event<D>>>> {
    let claim = Claim::new(uses, wait)?;
    let mut wait = SmallVec::<[_; 8]>::from_slice(wait);
    for event in claim.pending.iter().filter(|event| !event.is_behind(queue)) {
        wait.push(event.raw_for(queue)?);
    }
    let mut steps = Steps::new(&queue.raw, &wait, want_event || claim.writes());
    work(&mut steps)?;
    let (first, last) = steps.into_events();
    drop(wait);
    let event = last.map(|raw| {
        Shared::internal(Event { raw, first, origin: Origin::Queue(queue.share()), command })
    });
    claim.settle(event.as_ref());
    Ok(event)
}

impl<D: Driver> Api<D> {
    pub fn urEnqueueEventsWait(queue: &Object<Queue<D>>, order: Order<D>) -> Result {
        order.mark(queue, Kind::EVENTS_WAIT)
    }

    pub fn urEnqueueEventsWaitWithBarrier(queue: &Object<Queue<D>>, order: Order<D>) -> Result {
        // SAFETY: a barrier has no addresses.
        unsafe { order.submit(queue, Kind::EVENTS_WAIT_WITH_BARRIER, &Command::Barrier) }
    }

    /// The only flag is a hint about power. `*phEvent` may be a reusable event to signal.
    pub fn urEnqueueEventsWaitWithBarrierExt(
        queue: &Object<Queue<D>>,
        properties: Option<&ExpEnqueueExtProperties>,
        order: Order<D>,
    ) -> Result {
        if let Some(properties) = properties {
            known(properties.flags, "pProperties->flags")?;
        }
        let Some(signal) = order.event.as_ref().and_then(|it| Signal::reusable(it.read())) else {
            return Self::urEnqueueEventsWaitWithBarrier(queue, order);
        };
        signal.check_queue(queue)?;
        Self::urEnqueueEventsWaitWithBarrier(queue, order.signalling(signal))
    }
}
