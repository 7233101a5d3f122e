//! One event: its properties, waiting for it, its callbacks, its lifetime and its native handle.

use std::sync::mpsc;

use crate::harness::{
    commands::recovers,
    gate::{status, wait},
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    reports_its_queue_context_and_command: Smoke,
    queries_refuse_bad_arguments,
    wait_refuses_bad_arguments,
    is_not_complete_until_its_command_ends: Synchronization,
    can_be_waited_for_again_after_completion: Smoke Synchronization,
    completes_under_polling_alone: Synchronization,
    one_wait_takes_events_of_several_contexts: Synchronization,
    counts_its_references: Lifecycle,
    released_while_unfinished_its_command_still_runs: Lifecycle,
    released_while_another_queue_waits_on_it: Lifecycle Synchronization,
    outlives_its_queue_and_context: Lifecycle,
    callbacks_run_once_and_not_before_their_status: Synchronization,
    callback_on_a_completed_event_still_runs,
    callback_runs_after_the_event_is_released: Lifecycle,
    set_callback_refuses_bad_arguments,
    native_handle_makes_an_event_that_follows_the_command: Interop,
    an_imported_event_reports_its_commands_queue: Interop,
    an_event_that_only_opencl_remembers_reports_its_queue: Interop,
    native_handle_calls_refuse_bad_arguments: Interop,
    wait_lists_refuse_bad_arguments,
    wait_list_with_a_released_event_is_refused: Hardening,
    wait_list_with_an_event_of_another_context_is_refused: Hardening,
];

const ONE: Grid = Grid { global: &[1], local: &[], offset: &[] };

fn reports_its_queue_context_and_command(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (queue, buffer, mut host) = (*bench.queue, bench.buffer(&[0_u32; 4])?, [0_u32; 4]);
    let (kernel, host) = (bench.kernel(module!("events"), c"add")?, host.as_mut_ptr().cast());
    let args = [Arg::Buffer(*buffer), Arg::value(1_u32)];
    let events = [
        (bench.launch_after(*kernel, ONE, &args, &[])?, Command::KERNEL_LAUNCH),
        (bench.marker(&[])?, Command::EVENTS_WAIT),
        (
            create!(urEnqueueEventsWaitWithBarrier(queue, 0, null())),
            Command::EVENTS_WAIT_WITH_BARRIER,
        ),
        (
            create!(urEnqueueMemBufferRead(queue, *buffer, true, 0, 16, host, 0, null())),
            Command::MEM_BUFFER_READ,
        ),
        (
            create!(urEnqueueMemBufferFill(queue, *buffer, host, 4, 0, 16, 0, null())),
            Command::MEM_BUFFER_FILL,
        ),
    ];
    for (event, command) in &events {
        check_eq!(query!(Command, urEventGetInfo(**event, EventInfo::COMMAND_TYPE)), *command);
        check_eq!(query!(QueueHandle, urEventGetInfo(**event, EventInfo::COMMAND_QUEUE)), queue);
        check_eq!(
            query!(ContextHandle, urEventGetInfo(**event, EventInfo::CONTEXT)),
            *bench.context
        );
    }
    bench.finish()
}

fn queries_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (event, name, mut place) = (bench.marker(&[])?, EventInfo::CONTEXT, 0_usize);
    let (place, none) = ((&raw mut place).cast(), EventHandle::NULL);
    refused!(ERROR_INVALID_NULL_HANDLE, urEventGetInfo(none, name, 8, place, null_mut()));
    refused!(
        ERROR_INVALID_ENUMERATION,
        urEventGetInfo(*event, EventInfo(99), 8, place, null_mut())
    );
    refused!(ERROR_INVALID_SIZE, urEventGetInfo(*event, name, 0, place, null_mut()));
    refused!(ERROR_INVALID_SIZE, urEventGetInfo(*event, name, 7, place, null_mut()));
    refused!(ERROR_INVALID_NULL_POINTER, urEventGetInfo(*event, name, 8, null_mut(), null_mut()));
    refused!(ERROR_INVALID_NULL_POINTER, urEventGetInfo(*event, name, 0, null_mut(), null_mut()));
    refused!(ERROR_INVALID_NULL_HANDLE, urEventRetain(none));
    refused!(ERROR_INVALID_NULL_HANDLE, urEventRelease(none));
    bench.finish()
}

fn wait_refuses_bad_arguments(env: &Env) -> Outcome {
    let event = env.bench()?.marker(&[])?;
    refused!(ERROR_INVALID_NULL_POINTER, urEventWait(1, null()));
    refused!(ERROR_INVALID_VALUE, urEventWait(0, &*event));
    wait(&[*event])
}

fn is_not_complete_until_its_command_ends(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (gate, running) = bench.gate()?;
    let behind = bench.marker(&[])?;
    check!(status(*running)? != EventStatus::COMPLETE);
    check!(status(*behind)? != EventStatus::COMPLETE);
    gate.open();
    wait(&[*behind])?;
    check_eq!([status(*running)?, status(*behind)?], [EventStatus::COMPLETE; 2]);
    Ok(())
}

fn can_be_waited_for_again_after_completion(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let event = bench.marker(&[])?;
    bench.finish()?;
    check_eq!(status(*event)?, EventStatus::COMPLETE);
    wait(&[*event])?;
    wait(&[*event, *event])?;
    check_eq!(status(*event)?, EventStatus::COMPLETE);
    Ok(())
}

/// SYCL programs poll with no flush. A runtime that never starts the work runs out of time here.
fn completes_under_polling_alone(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(module!("events"), c"add")?, bench.buffer(&[1_u32])?);
    let event =
        bench.launch_after(*kernel, ONE, &[Arg::Buffer(*buffer), Arg::value(2_u32)], &[])?;
    while status(*event)? != EventStatus::COMPLETE {
        check!(status(*event)? != EventStatus::ERROR);
        std::thread::yield_now();
    }
    check_computed!(bench.read::<u32>(*buffer)?, [3]);
    Ok(())
}

fn one_wait_takes_events_of_several_contexts(env: &Env) -> Outcome {
    let events = [env.bench()?.marker(&[])?, env.bench()?.marker(&[])?];
    match call!(urEventWait(2, [*events[0], *events[1]].as_ptr())) {
        // The specification lists this code, without saying when.
        Status::ERROR_INVALID_CONTEXT => events.iter().try_for_each(|event| wait(&[**event]))?,
        other => check_eq!(other, Status::SUCCESS),
    }
    check_eq!([status(*events[0])?, status(*events[1])?], [EventStatus::COMPLETE; 2]);
    Ok(())
}

fn counts_its_references(env: &Env) -> Outcome {
    let event = env.bench()?.marker(&[])?;
    wait(&[*event])?;
    let count = || Ok(query!(u32, urEventGetInfo(*event, EventInfo::REFERENCE_COUNT)));
    let before = count()?;
    ok!(urEventRetain(*event));
    check_eq!(count()?, before + 1);
    ok!(urEventRelease(*event));
    check_eq!(count()?, before);
    event.release().map(drop)
}

fn released_while_unfinished_its_command_still_runs(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(module!("events"), c"add")?, bench.buffer(&[1_u32])?);
    let (gate, running) = bench.gate()?;
    let behind =
        bench.launch_after(*kernel, ONE, &[Arg::Buffer(*buffer), Arg::value(2_u32)], &[])?;
    running.release()?;
    behind.release()?;
    gate.open();
    check_computed!(bench.read::<u32>(*buffer)?, [3]);
    Ok(())
}

fn released_while_another_queue_waits_on_it(env: &Env) -> Outcome {
    let first = env.bench()?;
    let second = first.sibling(QueueFlags::EMPTY)?;
    let (kernel, buffer) = (first.kernel(module!("events"), c"append")?, first.buffer(&[0_u32])?);
    let append = |digit: u32| [Arg::Buffer(*buffer), Arg::value(digit)];
    let (gate, _running) = first.gate()?;
    let earlier = first.launch_after(*kernel, ONE, &append(1), &[])?;
    let later = second.launch_after(*kernel, ONE, &append(2), &[*earlier])?;
    earlier.release()?;
    check!(status(*later)? != EventStatus::COMPLETE);
    gate.open();
    check_computed!(second.read::<u32>(*buffer)?, [12]);
    Ok(())
}

fn outlives_its_queue_and_context(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let event = bench.marker(&[])?;
    bench.queue.release()?;
    bench.context.release()?;
    wait(&[*event])?;
    check_eq!(status(*event)?, EventStatus::COMPLETE);
    event.release().map(drop)
}

type Call = (EventHandle, ExecutionInfo);

/// Sends its arguments through the boxed sender, which it then drops.
unsafe extern "C" fn report(event: EventHandle, when: ExecutionInfo, sender: *mut c_void) {
    // SAFETY: `watch` boxed the sender for this one call.
    let _ = unsafe { Box::from_raw(sender.cast::<mpsc::Sender<Call>>()) }.send((event, when));
}

/// Sets a callback, whose call can be received.
fn watch(event: EventHandle, when: ExecutionInfo) -> Outcome<mpsc::Receiver<Call>> {
    let (sender, receiver) = mpsc::channel();
    let sender = Box::into_raw(Box::new(sender)).cast();
    optional!(urEventSetCallback(event, when, Some(report), sender));
    Ok(receiver)
}

fn callbacks_run_once_and_not_before_their_status(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let buffer = bench.buffer(&[0_u8])?;
    let (gate, _running) = bench.gate()?;
    let pattern = [7_u8].as_ptr().cast();
    let event = create!(urEnqueueMemBufferFill(*bench.queue, *buffer, pattern, 1, 0, 1, 0, null()));
    let moments = [ExecutionInfo::SUBMITTED, ExecutionInfo::RUNNING, ExecutionInfo::COMPLETE];
    let calls = moments.map(|when| watch(*event, when)).into_iter().collect::<Outcome<Vec<_>>>()?;
    check!(calls[1..].iter().all(|call| call.try_recv().is_err()), "a callback ran early");
    gate.open();
    bench.finish()?;
    for (call, when) in calls.into_iter().zip(moments) {
        check_eq!(Vec::from_iter(call), [(*event, when)]);
    }
    Ok(())
}

fn callback_on_a_completed_event_still_runs(env: &Env) -> Outcome {
    let event = env.bench()?.marker(&[])?;
    wait(&[*event])?;
    check_eq!(
        watch(*event, ExecutionInfo::COMPLETE)?.recv(),
        Ok((*event, ExecutionInfo::COMPLETE))
    );
    Ok(())
}

fn callback_runs_after_the_event_is_released(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (gate, event) = bench.gate()?;
    let call = watch(*event, ExecutionInfo::COMPLETE)?;
    let event = event.release()?;
    gate.open();
    bench.finish()?;
    check_eq!(call.recv(), Ok((event, ExecutionInfo::COMPLETE)));
    Ok(())
}

fn set_callback_refuses_bad_arguments(env: &Env) -> Outcome {
    extern "C" fn never(_: EventHandle, _: ExecutionInfo, _: *mut c_void) {}
    let event = env.bench()?.marker(&[])?;
    let set =
        |event, when, callback| Ok(call!(urEventSetCallback(event, when, callback, null_mut())));
    let complete = ExecutionInfo::COMPLETE;
    check_eq!(set(EventHandle::NULL, complete, Some(never))?, Status::ERROR_INVALID_NULL_HANDLE);
    check_eq!(set(*event, complete, None)?, Status::ERROR_INVALID_NULL_POINTER);
    check_eq!(set(*event, ExecutionInfo(99), Some(never))?, Status::ERROR_INVALID_ENUMERATION);
    check_eq!(
        set(*event, ExecutionInfo::QUEUED, Some(never))?,
        Status::ERROR_UNSUPPORTED_ENUMERATION
    );
    wait(&[*event])
}

fn native_handle_makes_an_event_that_follows_the_command(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (gate, event) = bench.gate()?;
    let native = native!(urEventGetNativeHandle(*event));
    let twin = create!(urEventCreateWithNativeHandle(native, *bench.context, null()));
    check_eq!(query!(ContextHandle, urEventGetInfo(*twin, EventInfo::CONTEXT)), *bench.context);
    let behind = bench.sibling(QueueFlags::EMPTY)?.marker(&[*twin])?;
    check!(status(*twin)? != EventStatus::COMPLETE && status(*behind)? != EventStatus::COMPLETE);
    gate.open();
    wait(&[*behind])?;
    // The twin did not own the native event, so the original goes on without it.
    twin.release()?;
    check_eq!(status(*event)?, EventStatus::COMPLETE);
    Ok(())
}

fn queue_of(event: EventHandle) -> Outcome<QueueHandle> {
    Ok(query!(QueueHandle, urEventGetInfo(event, EventInfo::COMMAND_QUEUE)))
}

fn native_queue(queue: QueueHandle) -> Outcome<NativeHandle> {
    let mut native = 0;
    optional!(urQueueGetNativeHandle(queue, null_mut(), &mut native));
    Ok(native)
}

/// The handle may be a new one for the same native queue. Drivers reuse the handles of events.
fn an_imported_event_reports_its_commands_queue(env: &Env) -> Outcome {
    let first = env.bench()?;
    let second = first.sibling(QueueFlags::EMPTY)?;
    for bench in [&first, &second, &second, &first] {
        let event = bench.marker(&[])?;
        let native = native!(urEventGetNativeHandle(*event));
        let twin = create!(urEventCreateWithNativeHandle(native, *bench.context, null()));
        check_eq!(native_queue(queue_of(*twin)?)?, native_queue(*bench.queue)?);
        wait(&[*twin])?;
    }
    Ok(())
}

/// An imported event holds a reference to OpenCL's, so that can outlive the original.
fn an_event_that_only_opencl_remembers_reports_its_queue(env: &Env) -> Outcome {
    let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
    needs!(backend == Backend::OPENCL, "OpenCL's events");
    let bench = env.bench()?;
    let event = bench.marker(&[])?;
    let native = native!(urEventGetNativeHandle(*event));
    let _keeps_it = create!(urEventCreateWithNativeHandle(native, *bench.context, null()));
    event.release()?;
    let twin = create!(urEventCreateWithNativeHandle(native, *bench.context, null()));
    check_eq!(native_queue(queue_of(*twin)?)?, native_queue(*bench.queue)?);
    check_eq!(queue_of(*twin)?, queue_of(*twin)?);
    wait(&[*twin])
}

fn native_handle_calls_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (event, mut native, mut made) = (bench.marker(&[])?, 0, EventHandle::NULL);
    refused!(ERROR_INVALID_NULL_HANDLE, urEventGetNativeHandle(EventHandle::NULL, &mut native));
    refused!(ERROR_INVALID_NULL_POINTER, urEventGetNativeHandle(*event, null_mut()));
    refused!(SUCCESS | ERROR_UNSUPPORTED_FEATURE, urEventGetNativeHandle(*event, &mut native));
    refused!(
        ERROR_INVALID_NULL_HANDLE,
        urEventCreateWithNativeHandle(native, ContextHandle::NULL, null(), &mut made)
    );
    refused!(
        ERROR_INVALID_NULL_POINTER,
        urEventCreateWithNativeHandle(native, *bench.context, null(), null_mut())
    );
    bench.finish()
}

fn wait_lists_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (queue, event, out) = (*bench.queue, bench.marker(&[])?, null_mut());
    for (count, list) in [(1, null()), (0, &raw const *event), (1, &EventHandle::NULL)] {
        refused!(ERROR_INVALID_EVENT_WAIT_LIST, urEnqueueEventsWait(queue, count, list, out));
        refused!(
            ERROR_INVALID_EVENT_WAIT_LIST,
            urEnqueueEventsWaitWithBarrier(queue, count, list, out)
        );
        refused!(
            ERROR_INVALID_EVENT_WAIT_LIST,
            urEnqueueEventsWaitWithBarrierExt(queue, null(), count, list, out)
        );
    }
    let none = QueueHandle::NULL;
    refused!(ERROR_INVALID_NULL_HANDLE, urEnqueueEventsWait(none, 0, null(), out));
    refused!(ERROR_INVALID_NULL_HANDLE, urEnqueueEventsWaitWithBarrier(none, 0, null(), out));
    refused!(
        ERROR_INVALID_NULL_HANDLE,
        urEnqueueEventsWaitWithBarrierExt(none, null(), 0, null(), out)
    );
    let unknown = ExpEnqueueExtProperties { flags: ExpEnqueueExtFlags(1), ..Default::default() };
    refused!(
        ERROR_INVALID_ENUMERATION,
        urEnqueueEventsWaitWithBarrierExt(queue, &unknown, 0, null(), out)
    );
    bench.finish()
}

fn refuses_to_wait_for(bench: &Bench, event: EventHandle) -> Outcome {
    refused!(
        ERROR_INVALID_EVENT_WAIT_LIST,
        urEnqueueEventsWait(*bench.queue, 1, &event, null_mut())
    );
    recovers(bench)
}

fn wait_list_with_a_released_event_is_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let event = bench.marker(&[])?;
    bench.finish()?;
    refuses_to_wait_for(&bench, event.release()?)
}

fn wait_list_with_an_event_of_another_context_is_refused(env: &Env) -> Outcome {
    refuses_to_wait_for(&env.bench()?, *env.bench()?.marker(&[])?)
}
