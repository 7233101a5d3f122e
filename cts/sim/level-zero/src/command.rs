//! Commands, and the order in which an engine may run them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use unirt_sim_engine::{Signal, engine};

use crate::abi::*;
use crate::arguments::Struct;
use crate::context::{Context, Place};
use crate::device::{Engines, KERNEL_CLOCK_BITS};
use crate::error::{Code, Result, require};
use crate::event::Event;
use crate::output::Output;
use crate::usage::Usage;

/// How long a wait goes without looking whether the device is lost.
const PATIENCE: Duration = Duration::from_millis(20);

/// What a command does. An error is a forbidden use, and loses the device.
pub type Work = Arc<dyn Fn() -> std::result::Result<(), String> + Send + Sync>;

/// How a command stands to the others of its lane, apart from its events.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// It may overtake and be overtaken.
    Free,
    /// What follows waits for it.
    Gate,
    /// It also waits for all that came before.
    Barrier,
}

/// What an append leaves. A regular list runs it each time that it is executed.
pub struct Command {
    pub name: &'static str,
    pub order: Order,
    pub waits: Vec<Arc<Event>>,
    pub signal: Option<Arc<Event>>,
    /// What must stay until it has ended.
    pub uses: Vec<Usage>,
    pub work: Work,
    /// Where a launch prints to.
    pub output: Option<Arc<Output>>,
    /// An immediate list waits for it before the append returns.
    pub blocks: bool,
}

impl Command {
    /// One that does nothing, yet.
    pub fn new(name: &'static str, order: Order) -> Self {
        Self {
            name,
            order,
            waits: vec![],
            signal: None,
            uses: vec![],
            work: Arc::new(|| Ok(())),
            output: None,
            blocks: false,
        }
    }
}

/// The way into an engine: a queue, or the one that an immediate list implies.
pub struct Lane {
    pub place: Place,
    pub ordinal: u32,
    pub engines: Engines,
    pub usage: Usage,
    is_synchronous: bool,
    pending: Mutex<Pending>,
}

#[derive(Default)]
struct Pending {
    /// The ends of the commands that no other is known to wait for.
    ends: Vec<Signal>,
    gate: Option<Signal>,
    /// The buffers of the kernels that it has launched since it last printed.
    outputs: Vec<Arc<Output>>,
}

/// For each root and group of engines, the end of the last command that waits for the host. With
/// one hardware queue for all lists, nothing gets past that.
static STALLS: Mutex<BTreeMap<(usize, u32), Signal>> = Mutex::new(BTreeMap::new());

impl Lane {
    /// `kind` is what reports call it.
    pub fn new(
        kind: &'static str,
        place: Place,
        desc: Struct<ze_command_queue_desc_t>,
    ) -> Result<Self> {
        let ze_command_queue_desc_t { ordinal, index, mode, .. } = desc.read()?;
        let engines = Engines::get(ordinal)?;
        require!(index < engines.count, Argument, "the group {ordinal} has no engine {index}");
        let is_synchronous = mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
        Ok(Self {
            place,
            ordinal,
            engines,
            usage: Usage::new(kind),
            is_synchronous,
            pending: <_>::default(),
        })
    }

    /// Has a command run, and gives its end. `previous` is the one before it in an in-order list.
    pub fn submit(
        &self,
        command: &Command,
        previous: Option<Signal>,
        fence: Option<&Usage>,
    ) -> Result<Signal> {
        let (device, context) = (self.place.device, Context::get(self.place.context)?);
        let events = command.waits.iter().chain(&command.signal).filter_map(|event| event.usage());
        let around = [&self.usage, &context.usage].into_iter().chain(fence);
        let uses = events.chain(command.uses.iter().chain(around).cloned());
        let holds = uses.map(|usage| usage.hold()).collect::<Result<Vec<_>>>()?;

        let pending = &mut *self.pending.lock();
        let waits = command.waits.iter().map(|event| event.state().signal.clone());
        let mut after = Vec::from_iter(waits.chain(pending.gate.clone()).chain(previous));
        if command.order == Order::Barrier {
            after.append(&mut pending.ends);
        }
        let (mut stalls, hardware_queue) = (STALLS.lock(), (device.root, self.ordinal));
        after.extend(stalls.get(&hardware_queue).cloned());
        let stalls_others = !engine().settings.own_queues
            && command.waits.iter().any(|event| event.is_for_the_host_to_signal());
        if let Some(output) = &command.output
            && !pending.outputs.iter().any(|known| Arc::ptr_eq(known, output))
        {
            pending.outputs.push(output.clone());
        }
        let state = command.signal.as_ref().map(|event| event.arm(device, command.output.clone()));
        let (name, work, to_signal) = (command.name, command.work.clone(), state.clone());
        let end = engine().scheduler.submit(after, move || {
            let start = device.clock(KERNEL_CLOCK_BITS);
            device.run(|| work().map_err(|why| format!("{name}: {why}")));
            // Whoever sees the event may destroy all of it.
            drop((work, holds));
            if let Some(state) = to_signal {
                state.complete(name, [start, device.clock(KERNEL_CLOCK_BITS)]);
            }
        });
        if stalls_others {
            stalls.insert(hardware_queue, end.clone());
        }
        drop(stalls);
        state.inspect(|state| engine().scheduler.promise(&state.signal, &end));
        if pending.ends.len() == pending.ends.capacity() {
            pending.ends.retain(|end| !end.is_set());
        }
        pending.ends.push(end.clone());
        if command.order != Order::Free {
            pending.gate = Some(end.clone());
        }
        Ok(end)
    }

    /// What is set once all that has been submitted has ended.
    pub fn ends(&self) -> Vec<Signal> {
        self.pending.lock().ends.clone()
    }

    /// Ends a call that has submitted something.
    pub fn flush(&self) -> Result {
        if self.is_synchronous { self.synchronize(u64::MAX) } else { Ok(()) }
    }

    pub fn wait(&self, timeout: u64) -> Result {
        wait(&self.ends(), timeout, || self.place.device.health())
    }

    /// The client's own wait, after which the kernels' output appears.
    pub fn synchronize(&self, timeout: u64) -> Result {
        self.wait(timeout).map(|()| self.print())
    }

    pub fn print(&self) {
        let outputs = std::mem::take(&mut self.pending.lock().outputs);
        outputs.iter().for_each(|output| output.print());
    }
}

/// Waits until signals are set, `timeout` nanoseconds have passed, or `health` fails.
pub fn wait(signals: &[Signal], timeout: u64, health: impl Fn() -> Result) -> Result {
    let (start, scheduler) = (Instant::now(), &engine().scheduler);
    let unset = Vec::from_iter(signals.iter().filter(|signal| !scheduler.poll(signal)));
    for signal in unset {
        while !signal.is_set() {
            health()?;
            let left = Duration::from_nanos(timeout).saturating_sub(start.elapsed());
            if left.is_zero() {
                return Err(Code::NotReady.into());
            }
            scheduler.wait_for(signal, left.min(PATIENCE));
        }
    }
    health()
}
