//! A command that stays unfinished for as long as a test likes, with no guess about timing.

use std::{
    ptr::null,
    sync::{
        atomic::{AtomicU32, Ordering::Release},
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use ur_api::*;

use super::{
    Outcome,
    env::Bench,
    kernel::{Arg, Grid, or_null},
    memory::Usm,
    owned::Owned,
};

/// The time that a runtime gets to do something wrong. No right one fails for being slower.
const PAUSE: Duration = Duration::from_millis(10);

/// A command that runs until the gate is opened or dropped. Declare it after the memory that waits
/// behind it, so that a failing test drops it first. On a GPU, allocating, freeing and building may
/// wait for the whole device, so a test does those before the gate or after it has opened.
pub enum Gate<'a> {
    /// A kernel that spins.
    Kernel {
        flag: Usm<'a, u32>,
        /// Releasing a program may wait for its kernels, so that comes after the opening.
        _kernel: Owned<KernelHandle>,
    },
    /// A host task that waits for a message. Vulkan does not let a shader wait for the host, and
    /// drivers end one that tries.
    HostTask(Sender<()>),
}

impl Bench {
    /// Submits a gate, and gives it with its event.
    pub fn gate(&self) -> Outcome<(Gate<'_>, Owned<EventHandle>)> {
        let gate = if self.takes_shaders() { self.host_task_gate() } else { self.kernel_gate() }?;
        ok!(urQueueFlush(*self.queue));
        Ok(gate)
    }

    fn kernel_gate(&self) -> Outcome<(Gate<'_>, Owned<EventHandle>)> {
        type Access = DeviceUsmAccessCapabilityFlags;
        let access = query!(Access, urDeviceGetInfo(self.device, DeviceInfo::USM_HOST_SUPPORT));
        // A CPU shares the host's caches, whatever its driver claims.
        let is_cpu =
            query!(DeviceType, urDeviceGetInfo(self.device, DeviceInfo::TYPE)) == DeviceType::CPU;
        needs!(
            is_cpu || access.contains(Access::CONCURRENT_ACCESS),
            "host USM with concurrent access"
        );
        let (owned, flag) =
            (self.kernel(module!("events"), c"gate")?, self.usm(UsmType::HOST, &[0])?);
        let (kernel, args) = (*owned, [Arg::Pointer(flag.at(0))]);
        let gate = Gate::Kernel { flag, _kernel: owned };
        Ok((gate, self.launch_after(kernel, Grid::of(&[1]), &args, &[])?))
    }

    fn host_task_gate(&self) -> Outcome<(Gate<'_>, Owned<EventHandle>)> {
        unsafe extern "C" fn block(receiver: *mut c_void) {
            // SAFETY: the receiver was boxed for this one call.
            let _ = unsafe { Box::from_raw(receiver.cast::<Receiver<()>>()) }.recv();
        }
        let support = DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP;
        needs!(query!(bool, urDeviceGetInfo(self.device, support)), "host tasks");
        let (sender, receiver) = mpsc::channel::<()>();
        let receiver = Box::into_raw(Box::new(receiver)).cast();
        let event =
            create!(urEnqueueHostTaskExp(*self.queue, Some(block), receiver, null(), 0, null()));
        Ok((Gate::HostTask(sender), event))
    }
}

impl Gate<'_> {
    /// Makes a call that may wait for the command. The gate opens when the call has returned, or
    /// has had time to start waiting.
    pub fn open_during<T>(&self, call: impl FnOnce() -> T) -> T {
        let (returned, signal) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let _ = signal.recv_timeout(5 * PAUSE);
                self.open();
            });
            let result = call();
            drop(returned);
            result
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
            Self::HostTask(sender) => _ = sender.send(()),
        }
    }
}

impl Drop for Gate<'_> {
    fn drop(&mut self) {
        self.open();
    }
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
