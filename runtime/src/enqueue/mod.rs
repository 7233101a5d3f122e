//! Submitting work: wait lists, events and blocking, which all commands share.

mod arguments;
mod buffer;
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

pub use self::{
    arguments::check_argument,
    steps::Steps,
    transfer::{Carriers, End},
};
use crate::{
    Api, Result,
    boundary::{FromC, Objects, Out, from_c, known, slice},
    buffer::{Claim, Use},
    context::Context,
    driver::{Buffer as _, Command, Driver, Event as _, Queue as _},
    event::{Event, Origin},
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
        for &event in slice(list, count as usize, name)? {
            let event = Object::lookup(event, "each entry of phEventWaitList");
            order.wait.push(event.map_err(|it| it.with_status(Status::ERROR_INVALID_EVENT_WAIT_LIST))?);
        }
        Ok(order)
    }
}

impl<'a, D: Driver> Order<'a, D> {
    /// With no wait list.
    pub fn unordered(event: Option<Out<EventHandle>>) -> Self {
        Self { wait: Objects::new(), event, blocking: false, uses: Vec::new() }
    }

    /// Makes the call wait for the command, if `blocking`.
    pub fn blocking(self, blocking: bool) -> Self {
        Self { blocking, ..self }
    }

    /// The driver's events to wait for, once they are known to suit `queue`.
    #[inline]
    fn begin(&self, queue: &Queue<D>) -> Result<SmallVec<[&'a D::Event; 8]>> {
        fork::refuse_in_child()?;
        let mut suited = SmallVec::new();
        for &event in &self.wait {
            if event.queue().is_none_or(|own| !std::ptr::eq(&**own, queue)) {
                require!(
                    event.context().is(&queue.context),
                    ERROR_INVALID_EVENT_WAIT_LIST,
                    "the event {:?} is of another context than the queue",
                    event.handle()
                );
                event.flush()?;
            }
            suited.push(&event.raw);
        }
        Ok(suited)
    }

    /// Blocks and hands out the event, as asked.
    #[inline]
    fn end(
        self,
        queue: &Object<Queue<D>>,
        command: Kind,
        first: Option<D::Event>,
        last: Option<D::Event>,
    ) -> Result {
        let Some(raw) = last else { return Ok(()) };
        if self.blocking {
            raw.wait()?;
        }
        if let Some(out) = self.event {
            let origin = Origin::Queue(queue.share());
            out.write(Shared::publish(Event { raw, first, origin, command }));
        }
        Ok(())
    }

    /// Submits one UR command, which `work` may carry out in several steps.
    #[inline]
    pub fn run(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        work: impl FnOnce(&mut Steps<D>) -> Result,
    ) -> Result {
        if !D::Buffer::IN_DRIVER && !self.uses.is_empty() {
            return self.run_after_moves(queue, kind, work);
        }
        let wait = self.begin(queue)?;
        let mut steps = Steps::new(&queue.raw, &wait, self.blocking || self.event.is_some());
        work(&mut steps)?;
        let (first, last) = steps.into_events();
        self.end(queue, kind, first, last)
    }

    /// Likewise, once its buffers are on the queue's device. They keep its event if it writes.
    #[inline(never)]
    fn run_after_moves(
        mut self,
        queue: &Object<Queue<D>>,
        command: Kind,
        work: impl FnOnce(&mut Steps<D>) -> Result,
    ) -> Result {
        let given = self.begin(queue)?;
        let claim = Claim::new(&mut self.uses, &given)?;
        let mut wait = Vec::from_iter(given);
        for event in &claim.pending {
            let is_own = event.queue().is_some_and(|own| std::ptr::eq(own, queue));
            if !is_own {
                event.flush()?;
            }
            if !(is_own && queue.is_in_order()) {
                wait.push(&event.raw);
            }
        }
        let want_event = claim.writes() || self.blocking || self.event.is_some();
        let mut steps = Steps::new(&queue.raw, &wait, want_event);
        work(&mut steps)?;
        let (first, last) = steps.into_events();
        let origin = Origin::Queue(queue.share());
        let event = last.map(|raw| Shared::internal(Event { raw, first, origin, command }));
        claim.settle(event.as_ref());
        let Some(event) = event else { return Ok(()) };
        if self.blocking {
            event.raw.wait()?;
        }
        self.event.map_or(Ok(()), |out| event.retain().and_then(|()| out.give(event.handle())))
    }

    /// Submits a command.
    ///
    /// # Safety
    /// The addresses in `command` stay valid until it completes.
    #[inline(always)]
    pub unsafe fn submit(self, queue: &Object<Queue<D>>, kind: Kind, command: &Command<D>) -> Result {
        let is_alone = self.wait.is_empty() && self.uses.is_empty() && self.event.is_none();
        if is_alone && matches!(command, Command::Launch { .. }) {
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

/// Hands out an event that stands for no work, and is complete.
pub fn empty_event<D: Driver>(context: &Object<Context<D>>, out: Out<EventHandle>) -> Result {
    let queue = Queue::internal(context, 0)?;
    Order::unordered(Some(out)).blocking(true).mark(&queue, Kind::EVENTS_WAIT)
}

impl<D: Driver> Api<D> {
    pub fn urEnqueueEventsWait(queue: &Object<Queue<D>>, order: Order<D>) -> Result {
        order.mark(queue, Kind::EVENTS_WAIT)
    }

    pub fn urEnqueueEventsWaitWithBarrier(queue: &Object<Queue<D>>, order: Order<D>) -> Result {
        // SAFETY: a barrier has no addresses.
        unsafe { order.submit(queue, Kind::EVENTS_WAIT_WITH_BARRIER, &Command::Barrier) }
    }

    /// The only flag is a hint about power.
    pub fn urEnqueueEventsWaitWithBarrierExt(
        queue: &Object<Queue<D>>,
        properties: Option<&ExpEnqueueExtProperties>,
        order: Order<D>,
    ) -> Result {
        if let Some(properties) = properties {
            known(properties.flags, "pProperties->flags")?;
        }
        Self::urEnqueueEventsWaitWithBarrier(queue, order)
    }
}
