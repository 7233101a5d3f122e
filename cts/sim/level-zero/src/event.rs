//! Events and their pools.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use unirt_sim_engine::{Handles, Signal, engine};

use crate::abi::*;
use crate::arguments::{Array, Out, Struct};
use crate::command::wait;
use crate::context::{self, Context, Place};
use crate::device::Device;
use crate::error::{Result, require, stale};
use crate::output::Output;
use crate::usage::Usage;

struct Pool {
    context: usize,
    devices: Vec<Device>,
    flags: u32,
    count: u32,
    is_counter_based: bool,
    taken: Mutex<BTreeSet<u32>>,
    usage: Usage,
}

pub struct Event {
    pool: Arc<Pool>,
    index: u32,
    usage: Usage,
    state: Mutex<Arc<State>>,
    mode: Mutex<Mode>,
}

/// What the driver has made of an ordinary event. A reset does not change it.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Unused,
    /// An in-order immediate list signalled it first, so it stands for that list's counter.
    Counter,
    /// Another kind of list has signalled it.
    Plain,
}

/// What commands signal and wait for. An ordinary event has one for life. A counter-based event
/// gets a new one for each command that signals it, so it is never reset and never in use.
#[derive(Default)]
pub struct State {
    pub signal: Signal,
    /// The device that signals it.
    device: Mutex<Option<Device>>,
    /// When that command started and ended.
    ticks: Mutex<[u64; 2]>,
    /// What that command prints to.
    output: Mutex<Option<Arc<Output>>>,
}

static POOLS: Handles<Pool> = Handles::new("event pool");
static EVENTS: Handles<Event> = Handles::new("event");

impl Event {
    fn get(handle: usize) -> Result<Arc<Self>> {
        EVENTS.get(handle).map_err(stale)
    }

    /// An event that a command is to use.
    pub fn get_for(place: Place, handle: usize) -> Result<Arc<Self>> {
        let event = Self::get(handle)?;
        place.admit("event", event.pool.context, &event.pool.devices)?;
        Ok(event)
    }

    fn get_on_host(handle: usize) -> Result<Arc<Self>> {
        let event = Self::get(handle)?;
        let is_visible = event.pool.flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE != 0;
        require!(is_visible, Synchronization, "the event's pool is not visible to the host");
        Ok(event)
    }

    /// What a command that names it holds.
    pub fn usage(&self) -> Option<Usage> {
        (!self.is_counter_based()).then(|| self.usage.clone())
    }

    pub fn is_counter_based(&self) -> bool {
        self.pool.is_counter_based
    }

    pub fn state(&self) -> Arc<State> {
        self.state.lock().clone()
    }

    /// Its state, for a call that sets or clears it.
    pub fn state_to_change(&self) -> Result<Arc<State>> {
        require!(!self.is_counter_based(), Unsupported, "the event is counter-based");
        Ok(self.state())
    }

    /// Notes what kind of list is to signal it.
    pub fn fit_to(&self, is_in_order_immediate: bool) {
        let mut mode = self.mode.lock();
        *mode =
            if is_in_order_immediate && *mode != Mode::Plain { Mode::Counter } else { Mode::Plain };
    }

    /// Whether it is not signalled, and no command is to signal it.
    pub fn is_for_the_host_to_signal(&self) -> bool {
        let state = self.state();
        state.device.lock().is_none() && !state.signal.is_set()
    }

    /// Checks that a command can wait for it.
    pub fn must_be_awaitable(&self, waiter: Device) -> Result {
        let lacks_counter = *self.mode.lock() == Mode::Counter && self.is_for_the_host_to_signal();
        require!(!lacks_counter, Argument, "the event is counter-based, and no command signals it");
        let is_timed = self.pool.flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP != 0;
        let is_far = self.state().device.lock().is_some_and(|it| it.root != waiter.root);
        let would_fault = is_timed && is_far && *self.mode.lock() == Mode::Counter;
        require!(!would_fault, Argument, "the event is timed, counter-based and of another GPU");
        Ok(())
    }

    /// Its state, for a command of `device` that will signal it.
    pub fn arm(&self, device: Device, output: Option<Arc<Output>>) -> Arc<State> {
        let mut state = self.state.lock();
        if self.is_counter_based() {
            *state = Arc::default();
        }
        *state.device.lock() = Some(device);
        *state.output.lock() = output;
        state.clone()
    }

    fn wait(&self, timeout: u64) -> Result {
        let (state, context) = (self.state(), Context::get(self.pool.context)?);
        let health = || state.device.lock().map_or_else(|| context.health(), Device::health);
        wait(std::slice::from_ref(&state.signal), timeout, health)
    }
}

impl State {
    /// Signals it for the command `name`, which ran over these ticks.
    pub fn complete(&self, name: &str, ticks: [u64; 2]) {
        // A device does not mind, but whoever waited for this command has not.
        if self.signal.is_set() {
            engine().ledger.forbidden(&format!("{name}: its event was signalled already"));
        }
        *self.ticks.lock() = ticks;
        engine().scheduler.set(&self.signal);
    }
}

pub fn zeEventPoolCreate(
    context: usize,
    desc: Struct<ze_event_pool_desc_t>,
    device_count: u32,
    devices: Array<usize>,
    out: Out<usize>,
) -> Result {
    let ze_event_pool_desc_t { flags, count, .. } = desc.read()?;
    require!(count > 0, Size, "the pool has no room");
    let is_counter_based = desc.request::<ze_event_pool_counter_based_exp_desc_t>()?.is_some();
    let devices = Device::get_all(device_count, devices)?;
    Context::get(context)?;
    devices.iter().try_for_each(|device| device.health())?;
    let (taken, usage) = (Mutex::default(), Usage::new("event pool"));
    let pool = Pool { context, devices, flags, count, is_counter_based, taken, usage };
    out.make(|| Ok(POOLS.insert(pool)))
}

pub fn zeEventPoolDestroy(handle: usize) -> Result {
    let pool = POOLS.get(handle).map_err(stale)?;
    require!(pool.taken.lock().is_empty(), InUse, "the pool still has events");
    context::destroy(&POOLS, handle, pool.context, &pool.usage)
}

pub fn zeEventCreate(pool: usize, desc: Struct<ze_event_desc_t>, out: Out<usize>) -> Result {
    let (pool, index) = (POOLS.get(pool).map_err(stale)?, desc.read()?.index);
    require!(index < pool.count, Argument, "a pool of {} has no place {index}", pool.count);
    out.make(|| {
        require!(pool.taken.lock().insert(index), Argument, "another event has the place {index}");
        let state = Arc::<State>::default();
        if pool.is_counter_based {
            engine().scheduler.set(&state.signal);
        }
        let (usage, state, mode) = (Usage::new("event"), state.into(), Mode::Unused.into());
        Ok(EVENTS.insert(Event { pool, index, usage, state, mode }))
    })
}

pub fn zeEventDestroy(handle: usize) -> Result {
    let event = Event::get(handle)?;
    event.usage.must_be_idle()?;
    event.pool.taken.lock().remove(&event.index);
    context::destroy(&EVENTS, handle, event.pool.context, &event.usage)
}

pub fn zeEventHostSignal(event: usize) -> Result {
    let event = Event::get_on_host(event)?;
    let is_counter = *event.mode.lock() == Mode::Counter;
    require!(!is_counter, Unsupported, "an in-order list has made the event counter-based");
    engine().scheduler.set(&event.state_to_change()?.signal);
    Ok(())
}

pub fn zeEventHostReset(event: usize) -> Result {
    let event = Event::get(event)?;
    event.usage.must_be_idle()?;
    let state = event.state_to_change()?;
    *state.device.lock() = None;
    engine().scheduler.reset(&state.signal);
    Ok(())
}

pub fn zeEventHostSynchronize(event: usize, timeout: u64) -> Result {
    let event = Event::get_on_host(event)?;
    event.wait(timeout)?;
    event.state().output.lock().take().inspect(|output| output.print());
    Ok(())
}

pub fn zeEventQueryStatus(event: usize) -> Result {
    Event::get_on_host(event)?.wait(0)
}

pub fn zeEventQueryKernelTimestamp(event: usize, out: Out<ze_kernel_timestamp_result_t>) -> Result {
    let event = Event::get(event)?;
    let timed = ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP;
    require!(event.pool.flags & timed != 0, Synchronization, "the event's pool has no timestamps");
    event.wait(0)?;
    let [kernelStart, kernelEnd] = *event.state().ticks.lock();
    let global = ze_kernel_timestamp_data_t { kernelStart, kernelEnd };
    // This one counts only while the context is on the device, so it says nothing of the time.
    let length = kernelEnd.wrapping_sub(kernelStart) as u32;
    let context = ze_kernel_timestamp_data_t { kernelStart: 0, kernelEnd: length.into() };
    out.put(ze_kernel_timestamp_result_t { global, context })
}
