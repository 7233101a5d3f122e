//! Commands that wait on the host, because a host task before them has not ended.
//!
//! The driver must not have them yet. Lists share hardware queues, so one that waited for the host
//! would hold up others, and shared USM moves to the device as a command is appended, before the
//! task has written it.
//!
//! Each such command has a [`Promise`] for an event, and goes to the driver once all that it waits
//! for has.

use std::collections::BTreeMap;

use super::order::{Order, Placement, Role, Wanted};
use crate::{
    prelude::*,
    promise::{Completion, Outcome, Promise},
};

/// Adds a command to a stream, and owns all that it needs for that.
pub type Add = Box<dyn Fn(Placement) -> Result<Option<Signal>> + Send>;

/// All of a queue that changes.
pub struct State {
    pub order: Order,
    /// By number, and so in the order of their submission.
    backlog: BTreeMap<u64, Held>,
    next_number: u64,
    /// The held command that every new one follows: the last, or out of order the last barrier.
    barrier: Option<u64>,
    /// The last held command that follows all before it.
    marker: u64,
    /// Why a held command failed, until the application has been told.
    pub failure: Option<Error>,
    /// The application has the queue's handle, so its commands must be with the driver.
    pub is_exposed: bool,
}

struct Held {
    role: Role,
    wait: Vec<Completion>,
    wanted: Wanted,
    add: Add,
    promise: Arc<Promise>,
}

impl Held {
    /// One of the events that it waits for, and that the driver does not have yet.
    fn obstacle(&self) -> Option<&Arc<Promise>> {
        self.wait.iter().rev().find_map(Completion::open_promise)
    }
}

/// Names a held command.
#[derive(Clone)]
pub struct Ticket {
    queue: Weak<Mutex<State>>,
    number: u64,
}

impl State {
    pub fn new(order: Order) -> Self {
        Self {
            order,
            backlog: BTreeMap::new(),
            next_number: 0,
            barrier: None,
            marker: 0,
            failure: None,
            is_exposed: false,
        }
    }

    /// The events of the held commands, from this number on.
    pub fn promises(&self, first: u64) -> impl Iterator<Item = Arc<Promise>> {
        self.backlog.range(first..).map(|(_, held)| held.promise.clone())
    }

    fn held_barrier(&self) -> Option<&Held> {
        self.backlog.get(&self.barrier?)
    }

    /// Whether a new command follows one that the driver does not have yet.
    #[inline]
    pub fn must_hold(&self, role: Role, wait: &[&Event]) -> bool {
        let follows_held =
            !self.backlog.is_empty() && (role.follows_all || self.held_barrier().is_some());
        follows_held || wait.iter().any(|event| event.completion.open_promise().is_some())
    }

    /// Adds a command to the backlog of `this`, which is the lock around `self`. The caller then
    /// passes the ticket to [`release`], since the last obstacle may have gone meanwhile.
    pub fn hold(
        &mut self,
        this: &Arc<Mutex<Self>>,
        role: Role,
        wait: &[&Event],
        wanted: Wanted,
        add: Add,
    ) -> Result<(Arc<Promise>, Ticket)> {
        let number = self.next_number;
        let mut wait = Vec::from_iter(wait.iter().map(|event| event.completion.clone()));
        wait.extend(self.held_barrier().map(|held| Completion::Promise(held.promise.clone())));
        if role.follows_all && !self.order.in_order {
            // They are named now, because the streams may get later commands before this one.
            wait.extend(self.order.record_events(|_| true)?.into_iter().map(Completion::Signal));
            wait.extend(self.promises(self.marker).map(Completion::Promise));
            self.marker = number;
        }
        if role.is_barrier || self.order.in_order {
            self.barrier = Some(number);
        }
        let ticket = Ticket { queue: Arc::downgrade(this), number };
        let held = Held {
            role: Role { follows_all: false, ..role },
            wait,
            wanted: if wanted == Wanted::Nothing { Wanted::Untimed } else { wanted },
            add,
            promise: Promise::of_command(ticket.clone()),
        };
        let promise = held.promise.clone();
        self.backlog.insert(number, held);
        self.next_number += 1;
        Ok((promise, ticket))
    }

    /// Gives the driver a held command that has no obstacle. Returns those that waited for this.
    fn submit(&mut self, number: u64) -> Vec<Ticket> {
        let Some(held) = self.backlog.remove(&number) else { return Vec::new() };
        let wait = Vec::from_iter(held.wait.iter().filter_map(Completion::signal).cloned());
        // No later call could try again.
        let mut place_twice = |role, add: &dyn Fn(Placement) -> _| {
            let first = self.order.place(role, &wait, held.wanted, add);
            first.or_else(|_| self.order.place(role, &wait, held.wanted, add))
        };
        let placed = held.wait.iter().try_for_each(Completion::check);
        let outcome = match placed.and_then(|()| place_twice(held.role, &held.add)) {
            Ok(signal) => Outcome { signal, result: Ok(()) },
            Err(error) => {
                // Its event must still not end before the work that it follows.
                let role = Role { suits_copy_engine: false, ..held.role };
                let signal = place_twice(role, &|at| at.add(Ends::barrier)).unwrap_or_else(|_| {
                    wait.iter().for_each(|signal| drop(signal.wait()));
                    self.order.streams().iter().for_each(|stream| drop(stream.finish()));
                    None
                });
                self.failure.get_or_insert_with(|| error.clone());
                Outcome { signal, result: Err(error) }
            }
        };
        // Whoever sees the event complete may destroy the kernel.
        drop(held.add);
        held.promise.keep(outcome)
    }
}

/// Gives the driver each of these commands that has no obstacle left, and then likewise those that
/// waited for it. The others are looked at again when their obstacle goes.
pub fn release(mut tickets: Vec<Ticket>) {
    tickets.reverse();
    while let Some(ticket) = tickets.pop() {
        let Some(queue) = ticket.queue.upgrade() else { continue };
        let mut state = queue.lock();
        let Some(held) = state.backlog.get(&ticket.number) else { continue };
        match held.obstacle() {
            Some(promise) => tickets.extend(promise.add_waiter(ticket)),
            None => tickets.extend(state.submit(ticket.number).into_iter().rev()),
        }
    }
}

impl Ticket {
    /// Gives the driver this command now, after the earlier ones of its queue and all that they
    /// wait for. The device then waits for the host tasks among those.
    pub fn force(&self) {
        let Some(queue) = self.queue.upgrade() else { return };
        loop {
            let mut state = queue.lock();
            let Some((&first, held)) = state.backlog.range(..=self.number).next() else { return };
            if let Some(promise) = held.obstacle().cloned() {
                drop(state);
                promise.force();
            } else {
                let waiters = state.submit(first);
                drop(state);
                release(waiters);
            }
        }
    }
}
