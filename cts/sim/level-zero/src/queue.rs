//! Command queues, which execute regular lists, and their fences.

use std::sync::Arc;

use parking_lot::Mutex;
use unirt_sim_engine::{Handles, Signal, engine};

use crate::abi::*;
use crate::arguments::{Array, Out, Struct};
use crate::command::{Lane, wait};
use crate::context::{self, Place};
use crate::error::{Result, require, stale};
use crate::list::List;
use crate::usage::Usage;

struct Fence {
    queue: usize,
    place: Place,
    /// Set from its submission until its reset.
    submitted: Signal,
    /// The ends of the commands that it stands for.
    ends: Mutex<Vec<Signal>>,
    usage: Usage,
}

static QUEUES: Handles<Lane> = Handles::new("command queue");
static FENCES: Handles<Fence> = Handles::new("fence");

fn queue(handle: usize) -> Result<Arc<Lane>> {
    QUEUES.get(handle).map_err(stale)
}

fn fence(handle: usize) -> Result<Arc<Fence>> {
    FENCES.get(handle).map_err(stale)
}

pub fn zeCommandQueueCreate(
    context: usize,
    device: usize,
    desc: Struct<ze_command_queue_desc_t>,
    out: Out<usize>,
) -> Result {
    let lane = Lane::new("command queue", Place::get(context, device)?, desc)?;
    let is_in_order = desc.read()?.flags & ZE_COMMAND_QUEUE_FLAG_IN_ORDER != 0;
    require!(!is_in_order, Enumeration, "the flag for order is for immediate lists alone");
    out.make(|| Ok(QUEUES.insert(lane)))
}

pub fn zeCommandQueueDestroy(handle: usize) -> Result {
    let queue = queue(handle)?;
    require!(!FENCES.any(|fence| fence.queue == handle), InUse, "the queue still has fences");
    context::destroy(&QUEUES, handle, queue.place.context, &queue.usage)
}

pub fn zeCommandQueueExecuteCommandLists(
    handle: usize,
    count: u32,
    lists: Array<usize>,
    to_signal: usize,
) -> Result {
    let queue = queue(handle)?;
    let lists = List::get_all(&queue, count, lists)?;
    let fence = (to_signal != 0).then(|| fence(to_signal)).transpose()?;
    if let Some(fence) = &fence {
        require!(fence.queue == handle, Synchronization, "the fence is of another queue");
        require!(!fence.submitted.is_set(), Synchronization, "the fence has not been reset");
    }
    let usage = fence.as_ref().map(|fence| &fence.usage);
    lists.iter().try_for_each(|list| list.execute(&queue, usage))?;
    if let Some(fence) = fence {
        *fence.ends.lock() = queue.ends();
        engine().scheduler.set(&fence.submitted);
    }
    queue.flush()
}

pub fn zeCommandQueueSynchronize(handle: usize, timeout: u64) -> Result {
    queue(handle)?.synchronize(timeout)
}

pub fn zeCommandQueueGetOrdinal(handle: usize, out: Out<u32>) -> Result {
    out.put(queue(handle)?.ordinal)
}

pub fn zeFenceCreate(handle: usize, desc: Struct<ze_fence_desc_t>, out: Out<usize>) -> Result {
    let (place, submitted) = (queue(handle)?.place, Signal::default());
    if desc.read()?.flags & ZE_FENCE_FLAG_SIGNALED != 0 {
        engine().scheduler.set(&submitted);
    }
    let (ends, usage) = (Mutex::default(), Usage::new("fence"));
    out.make(|| Ok(FENCES.insert(Fence { queue: handle, place, submitted, ends, usage })))
}

pub fn zeFenceDestroy(handle: usize) -> Result {
    let fence = fence(handle)?;
    context::destroy(&FENCES, handle, fence.place.context, &fence.usage)
}

pub fn zeFenceHostSynchronize(handle: usize, timeout: u64) -> Result {
    let fence = fence(handle)?;
    let health = || fence.place.device.health();
    wait(std::slice::from_ref(&fence.submitted), timeout, health)?;
    let ends = fence.ends.lock().clone();
    wait(&ends, timeout, health)?;
    queue(fence.queue).map(|queue| queue.print())
}

pub fn zeFenceQueryStatus(handle: usize) -> Result {
    zeFenceHostSynchronize(handle, 0)
}

pub fn zeFenceReset(handle: usize) -> Result {
    engine().scheduler.reset(&fence(handle)?.submitted);
    Ok(())
}
