//! Command lists: regular ones record commands, and immediate ones submit them.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use unirt_sim_engine::{Handles, Signal};

use crate::abi::*;
use crate::append::signalling;
use crate::arguments::{Array, Out, Struct};
use crate::command::{Command, Lane, Order, wait};
use crate::context::{self, Place};
use crate::device::Engines;
use crate::driver;
use crate::error::{Code, Codes, Result, require, stale};
use crate::event::Event;
use crate::usage::{Usage, alone};

const KIND: &str = "command list";

pub struct List {
    pub place: Place,
    pub engines: Engines,
    usage: Usage,
    is_in_order: bool,
    /// That of an immediate list.
    lane: Option<Lane>,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    recorded: Vec<Command>,
    is_closed: bool,
    /// The end of the last command, if it is immediate and in order.
    last: Option<Signal>,
}

/// The event that a command signals, or 0, and those that it waits for.
pub type Events = (usize, u32, Array<usize>);

static LISTS: Handles<List> = Handles::new(KIND);

impl List {
    pub fn get(handle: usize) -> Result<Arc<Self>> {
        LISTS.get(handle).map_err(stale)
    }

    fn create(place: Place, ordinal: u32, is_in_order: bool, lane: Option<Lane>) -> Result<usize> {
        require!(
            !is_in_order || driver::is_new(),
            Enumeration,
            "this driver has no in-order lists"
        );
        let usage = lane.as_ref().map_or_else(|| Usage::new(KIND), |lane| lane.usage.clone());
        let (engines, contents) = (Engines::get(ordinal)?, Mutex::default());
        Ok(LISTS.insert(Self { place, engines, usage, is_in_order, lane, contents }))
    }

    pub fn is_immediate(&self) -> bool {
        self.lane.is_some()
    }

    fn enter(&self) -> Result<MutexGuard<'_, Contents>> {
        alone(self.contents.try_lock(), KIND)
    }

    fn enter_to_append(&self) -> Result<MutexGuard<'_, Contents>> {
        let contents = self.enter()?;
        require!(!contents.is_closed, Argument, "the list is closed");
        self.place.device.health().map(|()| contents)
    }

    /// Appends something that leaves no command, if it passes a check.
    pub fn note(handle: usize, check: impl FnOnce(&Self) -> Result) -> Result {
        let list = Self::get(handle)?;
        let _alone = list.enter_to_append()?;
        check(&list)
    }

    /// Appends the command that `make` gives.
    pub fn append(
        handle: usize,
        (signal, wait_count, waits): Events,
        make: impl FnOnce(&Self) -> Result<Command>,
    ) -> Result {
        let list = Self::get(handle)?;
        let mut contents = list.enter_to_append()?;
        let event = |handle| Event::get_for(list.place, handle);
        let waits = waits.read(wait_count as usize)?;
        let waits_for_own = waits.contains(&signal);
        let mut command = Command {
            waits: waits.into_iter().map(event).collect::<Result<_>>()?,
            signal: (signal != 0).then(|| event(signal)).transpose()?,
            ..make(&list)?
        };
        let counts = command.signal.as_ref().is_some_and(|event| event.is_counter_based());
        require!(list.is_in_order || !counts, Argument, "the event is for in-order lists alone");
        require!(counts || !waits_for_own, Synchronization, "it waits for its own event");
        command.waits.iter().try_for_each(|event| event.must_be_awaitable(list.place.device))?;
        command.signal.iter().for_each(|it| it.fit_to(list.is_in_order && list.is_immediate()));
        let Some(lane) = &list.lane else {
            command.uses.push(list.usage.clone());
            contents.recorded.push(command);
            return Ok(());
        };
        let end = lane.submit(&command, contents.last.clone(), None)?;
        contents.last = list.is_in_order.then(|| end.clone());
        if command.blocks {
            wait(&[end], u64::MAX, || list.place.device.health())?;
        }
        lane.flush()
    }

    /// The lists of a submission, if a lane may execute them.
    pub fn get_all(lane: &Lane, count: u32, handles: Array<usize>) -> Result<Vec<Arc<Self>>> {
        require!(count > 0, Size, "there are no lists");
        lane.place.device.health()?;
        let get = |handle| Self::get(handle).and_then(|list| list.check_for(lane).map(|()| list));
        handles.read(count as usize)?.into_iter().map(get).collect()
    }

    fn check_for(&self, queue: &Lane) -> Result {
        require!(self.lane.is_none(), ListType, "the list is immediate");
        require!(self.engines == queue.engines, ListType, "the list is for other engines");
        queue.place.admit(KIND, self.place.context, &[self.place.device])?;
        require!(self.enter()?.is_closed, Argument, "the list is not closed");
        self.usage.must_be_idle()
    }

    pub fn execute(&self, queue: &Lane, fence: Option<&Usage>) -> Result {
        let mut last = None;
        for command in &self.enter()?.recorded {
            last = self.is_in_order.then_some(queue.submit(command, last, fence)?);
        }
        Ok(())
    }
}

pub fn zeCommandListCreate(
    context: usize,
    device: usize,
    desc: Struct<ze_command_list_desc_t>,
    out: Out<usize>,
) -> Result {
    let (place, desc) = (Place::get(context, device)?, desc.read()?);
    let is_in_order = desc.flags & ZE_COMMAND_LIST_FLAG_IN_ORDER != 0;
    let is_relaxed = desc.flags & ZE_COMMAND_LIST_FLAG_RELAXED_ORDERING != 0;
    require!(!(is_in_order && is_relaxed), Enumeration, "it is to be both in order and relaxed");
    out.make(|| List::create(place, desc.commandQueueGroupOrdinal, is_in_order, None))
}

pub fn zeCommandListCreateImmediate(
    context: usize,
    device: usize,
    desc: Struct<ze_command_queue_desc_t>,
    out: Out<usize>,
) -> Result {
    let place = Place::get(context, device)?;
    let (lane, desc) = (Lane::new(KIND, place, desc)?, desc.read()?);
    let is_in_order = desc.flags & ZE_COMMAND_QUEUE_FLAG_IN_ORDER != 0;
    out.make(|| List::create(place, desc.ordinal, is_in_order, Some(lane)))
}

pub fn zeCommandListDestroy(handle: usize) -> Result {
    let list = List::get(handle)?;
    let _alone = list.enter()?;
    context::destroy(&LISTS, handle, list.place.context, &list.usage)
}

pub fn zeCommandListClose(list: usize) -> Result {
    let list = List::get(list)?;
    list.enter()?.is_closed = list.lane.is_none();
    Ok(())
}

pub fn zeCommandListReset(list: usize) -> Result {
    let list = List::get(list)?;
    let mut contents = list.enter()?;
    list.usage.must_be_idle()?;
    *contents = Contents::default();
    Ok(())
}

/// The lists start after the waits, and end before the signal. Nothing orders one against another.
pub fn zeCommandListImmediateAppendCommandListsExp(
    handle: usize,
    count: u32,
    lists: Array<usize>,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    let list = List::get(handle)?;
    let lane = list.lane.as_ref().ok_or_else(|| Code::ListType.because("the list is regular"))?;
    let lists = List::get_all(lane, count, lists)?;
    let uses = lists.iter().map(|list| list.usage.clone()).collect();
    let end = Command { uses, ..Command::new("the end of lists", Order::Barrier) };
    List::append(handle, (0, n, waits), |_| Ok(Command::new("the start of lists", Order::Gate)))?;
    lists.iter().try_for_each(|list| list.execute(lane, None))?;
    List::append(handle, signalling(signal), |_| Ok(end))
}

pub fn zeCommandListHostSynchronize(list: usize, timeout: u64) -> Result {
    let regular = || Code::Argument.because("the list is not immediate");
    List::get(list)?.lane.as_ref().ok_or_else(regular)?.synchronize(timeout)
}

pub fn zeCommandListGetDeviceHandle(list: usize, out: Out<usize>) -> Result {
    out.put(List::get(list)?.place.device.handle())
}

pub fn zeCommandListGetContextHandle(list: usize, out: Out<usize>) -> Result {
    out.put(List::get(list)?.place.context)
}

pub fn zeCommandListIsImmediate(list: usize, out: Out<u8>) -> Result {
    out.put(List::get(list)?.is_immediate().into())
}
