//! A command that stays unfinished for as long as a test likes, with no guess about timing.

use std::{
    ptr::null,
    sync::{
        atomic::{
            AtomicBool, AtomicU32, AtomicUsize,
            Ordering::{Release, SeqCst},
        },
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use ur_api::*;

use super::{
    Env, Outcome,
    commands::{during, orders},
    env::Bench,
    kernel::{Arg, Grid, or_null},
    memory::Usm,
    owned::Owned,
    stand_in,
};

/// The time that a runtime gets to do something wrong. No right one fails for being slower.
const PAUSE: Duration = Duration::from_millis(10);

/// Every driver's queues hold so many commands.
const ROOM: usize = 32;

/// How long a later submission may take before they are taken to be full.
const STUCK: Duration = Duration::from_secs(2);

/// The time after which a step that needs no more than a moment is taken to be stuck.
const TIMEOUT: Duration = Duration::from_secs(15);

/// What a gate is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateKind {
    HostTask,
    Kernel,
}

/// A command that runs until the gate is opened or dropped. Declare it after the memory that waits
/// behind it, so that a failing test drops it first. On a GPU, building may wait for the whole
/// device, so a test does that before the gate or after it has opened.
pub enum Gate<'a> {
    /// A kernel that spins.
    Kernel {
        flag: Usm<'a, u32>,
        /// On other runtimes, releasing a program may wait for its kernels.
        _kernel: Owned<KernelHandle>,
    },
    /// A host task, or anything else that waits for a message. Vulkan does not let a shader wait
    /// for the host, and drivers end one that tries.
    Message(Sender<()>),
}

impl Bench {
    /// Submits a gate, and gives it with its event.
    pub fn gate(&self) -> Outcome<(Gate<'_>, Owned<EventHandle>)> {
        self.gate_of(if self.takes_shaders() { GateKind::HostTask } else { GateKind::Kernel })
    }

    /// As `gate`. One that is a host task needs no build, and keeps no core busy.
    pub fn gate_of(&self, kind: GateKind) -> Outcome<(Gate<'_>, Owned<EventHandle>)> {
        self.prepare_gate(kind)?()
    }

    /// Does all that a gate needs and that may wait for the queue. The result submits it.
    pub fn prepare_gate<'a>(
        &'a self,
        kind: GateKind,
    ) -> Outcome<impl FnOnce() -> Outcome<(Gate<'a>, Owned<EventHandle>)>> {
        let parts = (kind == GateKind::Kernel).then(|| self.gate_kernel()).transpose()?;
        Ok(move || {
            let Some((owned, flag)) = parts else { return self.host_task_gate() };
            let (kernel, args) = (*owned, [Arg::Pointer(flag.at(0))]);
            stand_in::announce_gate(flag.at(0));
            let gate = Gate::Kernel { flag, _kernel: owned };
            let event = self.launch_after(kernel, Grid::of(&[1]), &args, &[])?;
            ok!(urQueueFlush(*self.queue));
            Ok((gate, event))
        })
    }

    /// The kinds of gate that suit the device.
    pub fn gate_kinds(&self) -> &'static [GateKind] {
        match self.takes_shaders() {
            true => &[GateKind::HostTask],
            false => &[GateKind::HostTask, GateKind::Kernel],
        }
    }

    /// The kernel that spins, and its flag.
    fn gate_kernel(&self) -> Outcome<(Owned<KernelHandle>, Usm<'_, u32>)> {
        type Access = DeviceUsmAccessCapabilityFlags;
        let access = query!(Access, urDeviceGetInfo(self.device, DeviceInfo::USM_HOST_SUPPORT));
        // A CPU shares the host's caches, whatever its driver claims.
        let is_cpu =
            query!(DeviceType, urDeviceGetInfo(self.device, DeviceInfo::TYPE)) == DeviceType::CPU;
        // So does the stand-in, which spins in the kernel's place.
        needs!(
            is_cpu || stand_in::is_attached() || access.contains(Access::CONCURRENT_ACCESS),
            "host USM with concurrent access"
        );
        Ok((self.kernel(module!("events"), c"gate")?, self.usm(UsmType::HOST, &[0])?))
    }

    /// Unlike a kernel's gate, it does not borrow the bench, whose queue can then be released.
    pub fn host_task_gate(&self) -> Outcome<(Gate<'static>, Owned<EventHandle>)> {
        let support = DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP;
        needs!(query!(bool, urDeviceGetInfo(self.device, support)), "host tasks");
        let (sender, receiver) = mpsc::channel::<()>();
        let receiver = Box::into_raw(Box::new(receiver)).cast();
        let event = create!(urEnqueueHostTaskExp(
            *self.queue,
            Some(await_message),
            receiver,
            null(),
            0,
            null()
        ));
        let gate = Gate::Message(sender);
        ok!(urQueueFlush(*self.queue));
        Ok((gate, event))
    }
}

/// The body of a gate that waits for a message.
///
/// # Safety
/// `receiver` is a `Receiver<()>` that was boxed for this one call.
pub unsafe extern "C" fn await_message(receiver: *mut c_void) {
    // SAFETY: the caller gives up the box.
    let _ = unsafe { Box::from_raw(receiver.cast::<Receiver<()>>()) }.recv();
}

impl Gate<'_> {
    /// Makes a call that may wait for the command. The gate opens when the call has returned, or
    /// has had time to start waiting.
    pub fn open_during<T>(&self, call: impl FnOnce() -> T) -> T {
        let (result, _) = self.open_if_slow(5 * PAUSE, call);
        self.open();
        result
    }

    /// Makes a call that may wait for the command. The gate opens only if the call has had time to
    /// start waiting, and has not returned.
    pub fn open_if_needed<T>(&self, call: impl FnOnce() -> T) -> T {
        self.open_if_slow(5 * PAUSE, call).0
    }

    /// Checks that a call returns only after the gate has opened, which it does after a pause.
    #[track_caller]
    pub fn blocks<T>(&self, call: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let (result, was_open) = self.open_if_slow(PAUSE, call);
        let place = std::panic::Location::caller();
        check!(was_open || result.is_err(), "the call at {place} did not wait for the gate");
        result
    }

    /// Checks that a call returns while the gate is closed. If it is stuck, the gate opens.
    #[track_caller]
    pub fn does_not_block<T>(&self, call: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let (result, was_open) = self.open_if_slow(TIMEOUT, call);
        let place = std::panic::Location::caller();
        check!(!was_open, "the call at {place} waited for the gate");
        result
    }

    /// Takes `count` steps that submit work behind the gate. A driver's queues hold only so much, so
    /// the gate opens if one step is stuck. Says how many had returned by then, if it did.
    pub fn fill_up(&self, count: usize, step: impl Fn(usize) -> Outcome) -> Outcome<Option<usize>> {
        let (returned, signal) = mpsc::channel::<()>();
        let taken = &AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let watcher = scope.spawn(move || {
                let mut seen = usize::MAX;
                let limit = || if taken.load(SeqCst) < ROOM { TIMEOUT } else { STUCK };
                while signal.recv_timeout(limit()) == Err(RecvTimeoutError::Timeout) {
                    if std::mem::replace(&mut seen, taken.load(SeqCst)) == seen {
                        self.open();
                        return Some(seen);
                    }
                }
                None
            });
            let steps =
                (0..count).try_for_each(|at| step(at).map(|()| taken.store(at + 1, SeqCst)));
            drop(returned);
            let stuck_at = steps.map(|()| watcher.join().ok().flatten())?;
            check!(stuck_at.is_none_or(|at| at >= ROOM), "step {stuck_at:?} waited for the gate");
            Ok(stuck_at)
        })
    }

    /// Makes a call, and opens the gate if that lasts for `limit`. Says whether it did.
    fn open_if_slow<T>(&self, limit: Duration, call: impl FnOnce() -> T) -> (T, bool) {
        let (returned, signal) = mpsc::channel::<()>();
        let is_open = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if signal.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                    is_open.store(true, SeqCst);
                    self.open();
                }
            });
            let result = call();
            let was_open = is_open.load(SeqCst);
            drop(returned);
            (result, was_open)
        })
    }

    /// Lets the command end.
    pub fn open(&self) {
        match self {
            Self::Kernel { flag, .. } => {
                // SAFETY: the flag is host USM, which the kernel only reads.
                unsafe { AtomicU32::from_ptr(flag.at(0).cast()) }.store(1, Release);
            }
            // It fails only if the task has ended already.
            Self::Message(sender) => _ = sender.send(()),
        }
    }
}

impl Drop for Gate<'_> {
    fn drop(&mut self) {
        self.open();
    }
}

/// Runs a test while a queue of the bench's context is busy: of each order, with each kind of gate,
/// and released.
pub fn with_each_busy_queue(
    env: &Env,
    bench: &Bench,
    mut test: impl FnMut(&Gate) -> Outcome,
) -> Outcome {
    for order in orders(env)? {
        for &kind in bench.gate_kinds() {
            let busy = bench.sibling(order)?;
            let (gate, _) = busy.gate_of(kind)?;
            during((order, kind), test(&gate))?;
            gate.open();
            busy.finish()?;
        }
        let released = bench.sibling(order)?;
        let (gate, gated) = released.host_task_gate()?;
        released.queue.release()?;
        during((order, "a released queue"), test(&gate))?;
        gate.open();
        wait(&[*gated])?;
    }
    Ok(())
}

/// Whether a condition comes to hold by itself, before the timeout.
pub fn eventually(mut holds: impl FnMut() -> Outcome<bool>) -> Outcome<bool> {
    let start = Instant::now();
    while !holds()? {
        if start.elapsed() > TIMEOUT {
            return Ok(false);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(true)
}

/// How far an event's command has come.
pub fn status(event: EventHandle) -> Outcome<EventStatus> {
    Ok(query!(EventStatus, urEventGetInfo(event, EventInfo::COMMAND_EXECUTION_STATUS)))
}

/// One of an event's times.
pub fn time(event: EventHandle, name: ProfilingInfo) -> Outcome<u64> {
    Ok(query!(u64, urEventGetProfilingInfo(event, name)))
}

/// Waits for events.
pub fn wait(events: &[EventHandle]) -> Outcome {
    ok!(urEventWait(events.len() as u32, events.as_ptr()));
    Ok(())
}

impl Bench {
    /// Checks that an event of the queue stays incomplete, though it is given time to complete.
    #[track_caller]
    pub fn holds_back(&self, event: EventHandle) -> Outcome {
        ok!(urQueueFlush(*self.queue));
        std::thread::sleep(PAUSE);
        let place = std::panic::Location::caller();
        check!(status(event)? != EventStatus::COMPLETE, "the event at {place} completed early");
        Ok(())
    }

    /// A new reusable event.
    pub fn reusable_event(&self, flags: ExpEventFlags) -> Outcome<Owned<EventHandle>> {
        self.needs(DeviceInfo::REUSABLE_EVENTS_SUPPORT_EXP)?;
        if flags.contains(ExpEventFlags::ENABLE_PROFILING) {
            self.needs(DeviceInfo::PER_EVENT_PROFILING_SUPPORT_EXP)?;
        }
        let desc = ExpEventDesc { flags, ..Default::default() };
        Ok(create!(urEventCreateExp(*self.context, self.device, &desc)))
    }

    /// Submits a barrier that signals a reusable event.
    pub fn signal(&self, event: EventHandle, after: &[EventHandle]) -> Outcome {
        let (count, list, mut given) = (after.len() as u32, or_null(after), event);
        ok!(urEnqueueEventsWaitWithBarrierExt(*self.queue, null(), count, list, &mut given));
        check_eq!(given, event);
        Ok(())
    }

    /// Submits a marker after some events or, with none, after all earlier commands.
    pub fn marker(&self, after: &[EventHandle]) -> Outcome<Owned<EventHandle>> {
        Ok(create!(urEnqueueEventsWait(*self.queue, after.len() as u32, or_null(after))))
    }
}
