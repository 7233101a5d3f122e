//! Queues: creation, properties, order, lifetime and native handles.

use crate::harness::{commands::in_each_order, gate::status, prelude::*};

pub const TESTS: &[Test] = tests![
    reports_its_context_and_device: Smoke,
    reports_its_flags_and_works_with_each,
    a_host_queue_has_no_size,
    counts_its_references: Lifecycle,
    create_refuses_bad_arguments,
    create_refuses_a_device_of_another_context: MultiDevice,
    runs_commands_in_order: Smoke Synchronization,
    is_empty_when_new_and_when_finished: Synchronization,
    is_not_empty_while_a_command_runs: Synchronization,
    finish_completes_every_command: Synchronization,
    flush_gets_commands_going: Synchronization,
    release_gets_commands_going: Synchronization Lifecycle,
    a_fresh_queue_takes_128_threads_at_once: Threads,
    its_native_handle_makes_a_working_queue: Interop,
];

/// The flags that the device claims, among those that are more than hints.
fn claimed_flags(env: &Env) -> Outcome<Vec<QueueFlags>> {
    let claimed = query!(QueueFlags, urDeviceGetInfo(env.device, DeviceInfo::QUEUE_PROPERTIES));
    let (unordered, timed) =
        (QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE, QueueFlags::PROFILING_ENABLE);
    let all = [QueueFlags::EMPTY, unordered, timed, unordered | timed];
    Ok(all.into_iter().filter(|&flags| claimed.contains(flags)).collect())
}

/// Enqueues a fill of one element of a buffer. `event` may be null.
fn set(
    queue: QueueHandle,
    buffer: MemHandle,
    at: usize,
    to: u32,
    event: *mut EventHandle,
) -> Outcome {
    ok!(urEnqueueMemBufferFill(
        queue,
        buffer,
        (&raw const to).cast(),
        4,
        4 * at,
        4,
        0,
        null(),
        event
    ));
    Ok(())
}

fn set_with_event(
    bench: &Bench,
    buffer: MemHandle,
    at: usize,
    to: u32,
) -> Outcome<Owned<EventHandle>> {
    let mut event = EventHandle::NULL;
    set(*bench.queue, buffer, at, to, &mut event)?;
    Owned::new(event)
}

fn is_complete(event: EventHandle) -> Outcome<bool> {
    let status = status(event)?;
    check!(status != EventStatus::ERROR, "the command failed");
    Ok(status == EventStatus::COMPLETE)
}

/// Polls, since a wait would get the command going itself. The test's time limit ends it.
fn poll(event: EventHandle) -> Outcome {
    while !is_complete(event)? {
        std::thread::yield_now();
    }
    Ok(())
}

fn reports_its_context_and_device(env: &Env) -> Outcome {
    let context = env.context()?;
    let queue = create!(urQueueCreate(*context, env.device, null()));
    check_eq!(query!(ContextHandle, urQueueGetInfo(*queue, QueueInfo::CONTEXT)), *context);
    check_eq!(query!(DeviceHandle, urQueueGetInfo(*queue, QueueInfo::DEVICE)), env.device);
    check_eq!(query!(QueueFlags, urQueueGetInfo(*queue, QueueInfo::FLAGS)), QueueFlags::EMPTY);
    Ok(())
}

fn reports_its_flags_and_works_with_each(env: &Env) -> Outcome {
    let hints = [
        QueueFlags::DISCARD_EVENTS,
        QueueFlags::PRIORITY_LOW,
        QueueFlags::PRIORITY_HIGH,
        QueueFlags::SUBMISSION_BATCHED,
        QueueFlags::SUBMISSION_IMMEDIATE,
        QueueFlags::USE_DEFAULT_STREAM,
        QueueFlags::SYNC_WITH_DEFAULT_STREAM,
        QueueFlags::LOW_POWER_EVENTS_SUPPORT_EXP,
    ];
    let first = env.bench()?;
    let buffer = first.buffer(&[u32::MAX])?;
    for flags in claimed_flags(env)?.into_iter().chain(hints) {
        let bench = first.sibling(flags)?;
        let reported = query!(QueueFlags, urQueueGetInfo(*bench.queue, QueueInfo::FLAGS));
        let ignored = hints.contains(&flags) && reported == QueueFlags::EMPTY;
        check!(reported == flags || ignored, "a queue with {flags:?} reports {reported:?}");
        set(*bench.queue, *buffer, 0, flags.0, null_mut())?;
        check_computed!(bench.read::<u32>(*buffer)?, [flags.0]);
    }
    Ok(())
}

fn a_host_queue_has_no_size(env: &Env) -> Outcome {
    let bench = env.bench()?;
    refused!(
        ERROR_INVALID_QUEUE,
        urQueueGetInfo(*bench.queue, QueueInfo::SIZE, 0, null_mut(), &mut 0)
    );
    Ok(())
}

fn counts_its_references(env: &Env) -> Outcome {
    let Bench { queue, context: _context, .. } = env.bench()?;
    let count = || Ok(query!(u32, urQueueGetInfo(*queue, QueueInfo::REFERENCE_COUNT)));
    check_eq!(count()?, 1);
    ok!(urQueueRetain(*queue));
    check_eq!(count()?, 2);
    ok!(urQueueRelease(*queue));
    check_eq!(count()?, 1);
    queue.release().map(drop)
}

fn create_refuses_bad_arguments(env: &Env) -> Outcome {
    let (context, mut queue) = (env.context()?, QueueHandle::NULL);
    let with = |flags| QueueProperties { flags, ..Default::default() };
    refused!(ERROR_INVALID_NULL_POINTER, urQueueCreate(*context, env.device, null(), null_mut()));
    refused!(
        ERROR_INVALID_ENUMERATION,
        urQueueCreate(*context, env.device, &with(QueueFlags(1 << 30)), &mut queue)
    );
    for contradiction in [
        QueueFlags::PRIORITY_HIGH | QueueFlags::PRIORITY_LOW,
        QueueFlags::SUBMISSION_BATCHED | QueueFlags::SUBMISSION_IMMEDIATE,
    ] {
        refused!(
            ERROR_INVALID_QUEUE_PROPERTIES,
            urQueueCreate(*context, env.device, &with(contradiction), &mut queue)
        );
    }
    Ok(())
}

fn create_refuses_a_device_of_another_context(env: &Env) -> Outcome {
    let (peer, context) = (env.benches(QueueFlags::EMPTY)?[1].device, env.context()?);
    refused!(ERROR_INVALID_DEVICE, urQueueCreate(*context, peer, null(), &mut Default::default()));
    Ok(())
}

/// Each step moves the value one place on, so it reaches the end only if none is early.
fn runs_commands_in_order(env: &Env) -> Outcome {
    const PLACES: usize = 200;
    let bench = env.bench()?;
    let (queue, buffer) = (*bench.queue, bench.buffer(&[0_u32; PLACES])?);
    set(queue, *buffer, 0, 7, null_mut())?;
    for to in (1..PLACES).map(|place| 4 * place) {
        ok!(urEnqueueMemBufferCopy(queue, *buffer, *buffer, to - 4, to, 4, 0, null(), null_mut()));
    }
    check_computed!(bench.read::<u32>(*buffer)?, [7; PLACES]);
    Ok(())
}

fn is_empty_when_new_and_when_finished(env: &Env) -> Outcome {
    for flags in claimed_flags(env)? {
        let bench = env.bench_with(flags)?;
        let (queue, buffer) = (*bench.queue, bench.buffer(&[0_u32])?);
        needs!(answers!(urQueueGetInfo(queue, QueueInfo::EMPTY)), "UR_QUEUE_INFO_EMPTY");
        let is_empty = || Ok(query!(bool, urQueueGetInfo(queue, QueueInfo::EMPTY)));

        check!(is_empty()?, "a new queue with {flags:?} is not empty");
        let event = set_with_event(&bench, *buffer, 0, 1)?;
        check!(!is_empty()? || is_complete(*event)?, "a busy queue with {flags:?} is empty");
        bench.finish()?;
        check!(is_empty()?, "a finished queue with {flags:?} is not empty");
    }
    Ok(())
}

fn is_not_empty_while_a_command_runs(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        needs!(answers!(urQueueGetInfo(*bench.queue, QueueInfo::EMPTY)), "UR_QUEUE_INFO_EMPTY");
        let _running = bench.gate()?;
        check!(!query!(bool, urQueueGetInfo(*bench.queue, QueueInfo::EMPTY)));
        Ok(())
    })
}

fn finish_completes_every_command(env: &Env) -> Outcome {
    for flags in claimed_flags(env)? {
        let bench = env.bench_with(flags)?;
        let buffer = bench.buffer(&[0_u32; 64])?;
        bench.finish()?;
        let events = (0..64).map(|at| set_with_event(&bench, *buffer, at, 1));
        let events = events.collect::<Outcome<Vec<_>>>()?;
        bench.finish()?;
        for event in &events {
            check!(is_complete(**event)?, "a command outlasted the finish, with {flags:?}");
        }
        check_computed!(bench.read::<u32>(*buffer)?, [1; 64]);
    }
    Ok(())
}

fn flush_gets_commands_going(env: &Env) -> Outcome {
    let bench = env.bench_with(QueueFlags::SUBMISSION_BATCHED)?;
    let buffer = bench.buffer(&[0_u32])?;
    ok!(urQueueFlush(*bench.queue));
    let event = set_with_event(&bench, *buffer, 0, 7)?;
    ok!(urQueueFlush(*bench.queue));
    poll(*event)?;
    check_computed!(bench.sibling(QueueFlags::EMPTY)?.read::<u32>(*buffer)?, [7]);
    Ok(())
}

fn release_gets_commands_going(env: &Env) -> Outcome {
    let reader = env.bench()?;
    let (writer, buffer) =
        (reader.sibling(QueueFlags::SUBMISSION_BATCHED)?, reader.buffer(&[0_u32])?);
    let event = set_with_event(&writer, *buffer, 0, 7)?;
    writer.queue.release()?;
    poll(*event)?;
    check_computed!(reader.read::<u32>(*buffer)?, [7]);
    Ok(())
}

/// Whatever a queue sets up on first use, all the threads race for it.
fn a_fresh_queue_takes_128_threads_at_once(env: &Env) -> Outcome {
    const THREADS: usize = 128;
    let first = env.bench()?;
    let program = first.build(module!("basic"))?;
    // A kernel each, since the specification does not promise that threads can share one.
    let kernels = (0..THREADS).map(|_| Ok(create!(urKernelCreate(*program, c"add".as_ptr()))));
    let kernels = kernels.collect::<Outcome<Vec<_>>>()?;
    for flags in claimed_flags(env)? {
        let buffers = (0..THREADS).map(|_| first.buffer(&[1_u32, 2]));
        let buffers = buffers.collect::<Outcome<Vec<_>>>()?;
        let fresh = first.sibling(flags)?;
        on_threads(THREADS, |thread| {
            let args = [Arg::Buffer(*buffers[thread]), Arg::value(thread as u32)];
            fresh.launch(*kernels[thread], Grid::of(&[2]), &args)
        })?;
        for (thread, buffer) in (0..).zip(&buffers) {
            check_computed!(fresh.read::<u32>(**buffer)?, [thread + 1, thread + 2]);
        }
    }
    Ok(())
}

fn its_native_handle_makes_a_working_queue(env: &Env) -> Outcome {
    let original = env.bench()?;
    let (queue, context, device) = (*original.queue, *original.context, env.device);
    refused!(ERROR_INVALID_NULL_POINTER, urQueueGetNativeHandle(queue, null_mut(), null_mut()));
    let native = native!(urQueueGetNativeHandle(queue, null_mut()));
    refused!(
        ERROR_INVALID_NULL_POINTER,
        urQueueCreateWithNativeHandle(native, context, device, null(), null_mut())
    );

    let (borrowed, mut twin) = (QueueNativeProperties::default(), QueueHandle::NULL);
    optional!(urQueueCreateWithNativeHandle(native, context, device, &borrowed, &mut twin));
    let twin = Bench { queue: Owned::new(twin)?, ..original.sibling(QueueFlags::EMPTY)? };
    check_eq!(query!(ContextHandle, urQueueGetInfo(*twin.queue, QueueInfo::CONTEXT)), context);
    check_eq!(query!(DeviceHandle, urQueueGetInfo(*twin.queue, QueueInfo::DEVICE)), device);
    twin.still_works()?;
    twin.queue.release()?;
    original.still_works()
}
