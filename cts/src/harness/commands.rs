//! The commands that move memory, as short calls, and ways to order and to check them.

use std::{
    ffi::c_char,
    ptr::{null, null_mut},
    sync::Mutex,
};

use ur_api::*;

use super::{
    Env, Outcome,
    env::Bench,
    kernel::{Arg, Grid, Module, or_null},
    owned::Owned,
};

/// Checks a table of calls that each give an `Outcome<Status>`: `CODE | CODE: call, call;`.
macro_rules! statuses {
    ($($($expected:ident)|+: $($attempt:expr),+;)+) => {$(
        let expected = [$(ur_api::Status::$expected),+];
        $(
            let status: ur_api::Status = $attempt?;
            check!(
                expected.contains(&status),
                "{} returned {status:?}, not {expected:?}{}",
                stringify!($attempt),
                $crate::harness::ur::explain(status),
            );
        )+
    )+};
}

/// The kernels `scramble`, `copy` and `invert_from`.
pub const MEMORY_KERNELS: Module = module!("memory");

/// Does on the host what the kernel `scramble` does.
pub fn scramble(bytes: &mut [u8], key: u32) {
    for (at, byte) in bytes.iter_mut().enumerate() {
        *byte = (usize::from(*byte) * 3 + key as usize + at) as u8;
    }
}

/// Does on the host what a fill does.
pub fn fill(bytes: &mut [u8], pattern: &[u8]) {
    bytes.chunks_exact_mut(pattern.len()).for_each(|chunk| chunk.copy_from_slice(pattern));
}

/// Bytes for a command to read.
pub fn source(bytes: &[u8]) -> *mut c_void {
    bytes.as_ptr().cast_mut().cast()
}

/// Bytes for a command to write.
pub fn target(bytes: &mut [u8]) -> *mut c_void {
    bytes.as_mut_ptr().cast()
}

/// The bytes of a mapping, or of host or shared USM. The caller must stop using them before a
/// command does.
pub fn visible<'a>(start: *mut c_void, size: usize) -> &'a mut [u8] {
    // SAFETY: not promised, as for the calls that gave the address; see `ur`.
    unsafe { std::slice::from_raw_parts_mut(start.cast(), size) }
}

/// The arguments that every command starts and ends with.
#[derive(Clone, Copy)]
pub struct On {
    pub queue: QueueHandle,
    pub count: u32,
    pub wait: *const EventHandle,
    pub event: *mut EventHandle,
}

macro_rules! commands {
    ($($method:ident: $function:ident($($name:ident: $type:ty),*);)*) => {$(
        #[allow(clippy::too_many_arguments, reason = "they are those of the entry point")]
        pub fn $method(self, $($name: $type),*) -> Outcome<Status> {
            Ok(call!($function(self.queue, $($name,)* self.count, self.wait, self.event)))
        }
    )*};
}

impl On {
    /// On the bench's queue, with no events.
    pub fn new(bench: &Bench) -> Self {
        Self { queue: *bench.queue, count: 0, wait: null(), event: null_mut() }
    }

    /// After one event, which must outlive the result.
    pub fn after(self, event: &EventHandle) -> Self {
        Self { count: 1, wait: event, ..self }
    }

    /// Launches `items` work-items.
    pub fn launch(self, kernel: KernelHandle, items: usize, args: &[Arg]) -> Outcome<Status> {
        let args = Arg::list(args);
        let (count, list) = (args.len() as u32, or_null(&args));
        self.launch_with(kernel, 1, null(), &items, null(), count, list, null())
    }

    commands! {
        launch_with: urEnqueueKernelLaunchWithArgsExp(
            kernel: KernelHandle, dimensions: u32, offset: *const usize, global: *const usize,
            local: *const usize, arguments: u32, args: *const ExpKernelArgProperties,
            properties: *const KernelLaunchExtProperties
        );
        replay: urEnqueueCommandBufferExp(buffer: ExpCommandBufferHandle);
        graph: urEnqueueGraphExp(graph: ExpExecutableGraphHandle);
        read_global: urEnqueueDeviceGlobalVariableRead(
            program: ProgramHandle, name: *const c_char, blocking: bool, size: usize, offset: usize,
            to: *mut c_void
        );
        write_global: urEnqueueDeviceGlobalVariableWrite(
            program: ProgramHandle, name: *const c_char, blocking: bool, size: usize, offset: usize,
            from: *mut c_void
        );
        marker: urEnqueueEventsWait();
        barrier: urEnqueueEventsWaitWithBarrier();
        read: urEnqueueMemBufferRead(
            from: MemHandle, blocking: bool, offset: usize, size: usize, to: *mut c_void
        );
        write: urEnqueueMemBufferWrite(
            to: MemHandle, blocking: bool, offset: usize, size: usize, from: *mut c_void
        );
        copy: urEnqueueMemBufferCopy(
            from: MemHandle, to: MemHandle, from_offset: usize, to_offset: usize, size: usize
        );
        fill: urEnqueueMemBufferFill(
            to: MemHandle, pattern: *mut c_void, pattern_size: usize, offset: usize, size: usize
        );
        unmap: urEnqueueMemUnmap(buffer: MemHandle, mapping: *mut c_void);
        read_rect: urEnqueueMemBufferReadRect(
            from: MemHandle, blocking: bool, from_origin: RectOffset, to_origin: RectOffset,
            region: RectRegion, from_row: usize, from_slice: usize, to_row: usize, to_slice: usize,
            to: *mut c_void
        );
        write_rect: urEnqueueMemBufferWriteRect(
            to: MemHandle, blocking: bool, to_origin: RectOffset, from_origin: RectOffset,
            region: RectRegion, to_row: usize, to_slice: usize, from_row: usize, from_slice: usize,
            from: *mut c_void
        );
        copy_rect: urEnqueueMemBufferCopyRect(
            from: MemHandle, to: MemHandle, from_origin: RectOffset, to_origin: RectOffset,
            region: RectRegion, from_row: usize, from_slice: usize, to_row: usize, to_slice: usize
        );
        memcpy: urEnqueueUSMMemcpy(blocking: bool, to: *mut c_void, from: *mut c_void, size: usize);
        memcpy_2d: urEnqueueUSMMemcpy2D(
            blocking: bool, to: *mut c_void, to_pitch: usize, from: *mut c_void, from_pitch: usize,
            width: usize, height: usize
        );
        usm_fill: urEnqueueUSMFill(
            to: *mut c_void, pattern_size: usize, pattern: *mut c_void, size: usize
        );
        usm_fill_2d: urEnqueueUSMFill2D(
            to: *mut c_void, pitch: usize, pattern_size: usize, pattern: *mut c_void, width: usize,
            height: usize
        );
        host_task: urEnqueueHostTaskExp(
            function: ExpHostTaskFunction, data: *mut c_void,
            properties: *const ExpHostTaskProperties
        );
        prefetch: urEnqueueUSMPrefetch(start: *mut c_void, size: usize, flags: UsmMigrationFlags);
    }

    /// Submits a host task that calls `task`, which must outlive the command.
    pub fn call<F: Fn() + Sync>(self, task: &F) -> Outcome<Status> {
        extern "C" fn run<F: Fn()>(task: *mut c_void) {
            // SAFETY: the test keeps the closure until its queue has finished.
            unsafe { (*task.cast::<F>())() }
        }
        self.host_task(Some(run::<F>), std::ptr::from_ref(task).cast_mut().cast(), null())
    }

    pub fn map(
        self,
        buffer: MemHandle,
        blocking: bool,
        flags: MapFlags,
        offset: usize,
        size: usize,
        mapping: *mut *mut c_void,
    ) -> Outcome<Status> {
        let Self { queue, count, wait, event } = self;
        Ok(call!(urEnqueueMemBufferMap(
            queue, buffer, blocking, flags, offset, size, count, wait, event, mapping
        )))
    }
}

/// Commands that each wait for the event of the one before, so run in turn on any queues.
#[derive(Default)]
pub struct Sequence(Option<Owned<EventHandle>>);

impl Sequence {
    /// Adds a command, which must succeed.
    #[track_caller]
    pub fn then(&mut self, bench: &Bench, command: impl FnOnce(On) -> Outcome<Status>) -> Outcome {
        let mut event = EventHandle::NULL;
        let (count, wait) = self.0.as_deref().map_or((0, null()), |last| (1, &raw const *last));
        let status = command(On { count, wait, event: &mut event, ..On::new(bench) })?;
        let (place, why) = (std::panic::Location::caller(), super::ur::explain(status));
        check!(status == Status::SUCCESS, "the command at {place} returned {status:?}{why}");
        self.0 = Some(Owned::new(event)?);
        Ok(())
    }

    /// Adds a launch of `items` work-items.
    pub fn launch(
        &mut self,
        bench: &Bench,
        kernel: KernelHandle,
        items: usize,
        args: &[Arg],
    ) -> Outcome {
        let wait = self.0.as_deref().copied();
        self.0 = Some(bench.launch_after(kernel, Grid::of(&[items]), args, wait.as_slice())?);
        Ok(())
    }

    /// Waits for all the commands so far.
    pub fn wait(&self) -> Outcome {
        if let Some(last) = self.0.as_deref() {
            ok!(urEventWait(1, last));
        }
        Ok(())
    }
}

impl Drop for Sequence {
    /// A test that fails early must not free host memory that its commands still use.
    fn drop(&mut self) {
        let _ = self.wait();
    }
}

/// Runs `work` in a host task of the bench's queue, finishes the queue, and gives the outcome.
pub fn in_host_task<T: Send>(bench: &Bench, work: impl Fn() -> Outcome<T> + Sync) -> Outcome<T> {
    bench.needs(DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP)?;
    let outcome = Mutex::new(None);
    let task = || _ = outcome.lock().map(|mut outcome| *outcome = Some(work()));
    statuses! { SUCCESS: On::new(bench).call(&task); }
    bench.finish()?;
    let Ok(Some(outcome)) = outcome.into_inner() else { fail!("the host task has not run") };
    outcome
}

/// The flags of an in-order queue, and of an out-of-order one if the device claims those.
pub fn orders(env: &Env) -> Outcome<Vec<QueueFlags>> {
    let claimed = query!(QueueFlags, urDeviceGetInfo(env.device, DeviceInfo::QUEUE_PROPERTIES));
    let orders = [QueueFlags::EMPTY, QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE];
    Ok(orders.into_iter().filter(|&order| claimed.contains(order)).collect())
}

/// Runs a test on a queue of each order.
pub fn in_each_order(env: &Env, mut test: impl FnMut(&Bench) -> Outcome) -> Outcome {
    for order in orders(env)? {
        super::stand_in::new_case();
        during(format_args!("queue flags {order:?}"), test(&env.bench_with(order)?))?;
    }
    Ok(())
}

/// Names the case of a table that an outcome belongs to, if it is a failure.
pub fn during<T>(case: impl std::fmt::Debug, outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|stop| match stop {
        super::Stop::Failed(reason) => super::Stop::Failed(format!("{reason}, with {case:?}")),
        other => other,
    })
}

/// Checks that a command, right in all else, is refused with a null queue or a bad wait list.
pub fn refuses_bad_orders(bench: &Bench, command: impl Fn(On) -> Outcome<Status>) -> Outcome {
    let (on, event) = (On::new(bench), create!(urEnqueueEventsWait(*bench.queue, 0, null())));
    statuses! {
        ERROR_INVALID_NULL_HANDLE: command(On { queue: QueueHandle::NULL, ..on });
        ERROR_INVALID_EVENT_WAIT_LIST:
            command(On { count: 1, ..on }),
            command(On { wait: &*event, ..on }),
            command(On { count: 1, wait: &EventHandle::NULL, ..on });
    }
    bench.finish()
}

/// Checks that the last refusal came with a sentence, and that the queue still works.
pub fn recovers(bench: &Bench) -> Outcome {
    super::ur::check_sentence()?;
    bench.still_works()
}
