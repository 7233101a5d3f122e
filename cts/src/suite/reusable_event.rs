//! Reusable events, which barriers signal again and again. Each use is of the latest signal.

use std::sync::mpsc;

use crate::harness::{
    commands::*,
    digits::Digits,
    gate::{status, time, wait},
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    a_new_one_holds_nothing_back,
    each_signal_follows_the_queues_earlier_commands: Synchronization,
    a_signal_follows_its_wait_list_and_holds_later_commands_back: Synchronization,
    a_later_signal_does_not_change_an_earlier_wait: Synchronization,
    orders_two_queues_round_after_round: Synchronization,
    orders_two_devices: MultiDevice,
    calls_back_for_the_latest_signal,
    a_release_does_not_wait_for_the_signal: Lifecycle,
    a_timed_one_has_new_times_at_each_signal,
    an_untimed_one_has_times_only_from_a_profiling_queue,
    threads_signal_and_wait_at_once: Threads,
    creation_refuses_bad_arguments,
    a_refused_signal_changes_nothing: Hardening,
];

const PLAIN: ExpEventFlags = ExpEventFlags::EMPTY;

fn a_new_one_holds_nothing_back(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let event = bench.reusable_event(PLAIN)?;
    check_eq!(query!(ContextHandle, urEventGetInfo(*event, EventInfo::CONTEXT)), *bench.context);
    check_eq!(query!(u32, urEventGetInfo(*event, EventInfo::REFERENCE_COUNT)), 1);
    check_eq!(status(*event)?, EventStatus::COMPLETE);
    wait(&[*event, *bench.marker(&[*event])?])
}

fn each_signal_follows_the_queues_earlier_commands(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let event = bench.reusable_event(PLAIN)?;
        for _ in 0..3 {
            let (gate, running) = bench.gate()?;
            bench.signal(*event, &[])?;
            bench.holds_back(*event)?;
            gate.open();
            wait(&[*event])?;
            check_eq!([status(*event)?, status(*running)?], [EventStatus::COMPLETE; 2]);
        }
        let queue = query!(QueueHandle, urEventGetInfo(*event, EventInfo::COMMAND_QUEUE));
        check_eq!(queue, *bench.queue);
        check_eq!(query!(u32, urEventGetInfo(*event, EventInfo::REFERENCE_COUNT)), 1);
        Ok(())
    })
}

fn a_signal_follows_its_wait_list_and_holds_later_commands_back(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (event, other) = (bench.reusable_event(PLAIN)?, bench.sibling(QueueFlags::EMPTY)?);
        let digits = Digits::new(bench)?;
        let (gate, _) = other.gate()?;
        bench.signal(*event, &[*digits.launch(&other, 1, &[])?])?;
        bench.holds_back(*digits.launch(bench, 2, &[])?)?;
        bench.holds_back(*event)?;
        gate.open();
        check_computed_eq!(digits.read()?, 12);
        Ok(())
    })
}

fn a_later_signal_does_not_change_an_earlier_wait(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (event, digits) = (bench.reusable_event(PLAIN)?, Digits::new(&bench)?);
    let (other, idle) = (bench.sibling(QueueFlags::EMPTY)?, bench.sibling(QueueFlags::EMPTY)?);
    let (gate, _) = other.gate()?;
    digits.launch(&other, 1, &[])?;
    other.signal(*event, &[])?;
    let waiting = digits.launch(&bench, 2, &[*event])?;
    idle.signal(*event, &[])?;
    ok!(urQueueFlush(*idle.queue));
    bench.holds_back(*waiting)?;
    gate.open();
    check_computed_eq!(digits.read()?, 12);
    Ok(())
}

/// Two queues take turns, with one event for both ways.
fn take_turns(benches: [&Bench; 2]) -> Outcome {
    let (event, kernel) =
        (benches[0].reusable_event(PLAIN)?, benches[0].kernel(MEMORY_KERNELS, c"scramble")?);
    let (bytes, mut model) = (benches[0].usm(UsmType::HOST, &[0_u8; 64])?, [0; 64]);
    for key in 0..40_u32 {
        let (bench, args) =
            (benches[key as usize % 2], [Arg::Pointer(bytes.at(0)), Arg::value(key)]);
        bench.launch_after(*kernel, Grid::of(&[64]), &args, &[*event])?;
        bench.signal(*event, &[])?;
        scramble(&mut model, key);
    }
    wait(&[*event])?;
    check_computed!(bytes.read()?, model);
    Ok(())
}

fn orders_two_queues_round_after_round(env: &Env) -> Outcome {
    in_each_order(env, |bench| take_turns([bench, &bench.sibling(QueueFlags::EMPTY)?]))
}

fn orders_two_devices(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    take_turns([&benches[0], &benches[1]])
}

fn calls_back_for_the_latest_signal(env: &Env) -> Outcome {
    unsafe extern "C" fn tell(event: EventHandle, _: ExecutionInfo, sender: *mut c_void) {
        // SAFETY: the sender was boxed for this one call.
        let _ = unsafe { Box::from_raw(sender.cast::<mpsc::Sender<EventHandle>>()) }.send(event);
    }
    let bench = env.bench()?;
    let event = bench.reusable_event(PLAIN)?;
    for _ in 0..2 {
        let ((gate, _), (sender, told)) = (bench.gate()?, mpsc::channel::<EventHandle>());
        bench.signal(*event, &[])?;
        let sender = Box::into_raw(Box::new(sender)).cast();
        ok!(urEventSetCallback(*event, ExecutionInfo::COMPLETE, Some(tell), sender));
        bench.holds_back(*event)?;
        check!(told.try_recv().is_err(), "the callback came before the signal");
        gate.open();
        check_eq!(told.recv(), Ok(*event));
    }
    Ok(())
}

fn a_release_does_not_wait_for_the_signal(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (event, other) = (bench.reusable_event(PLAIN)?, bench.sibling(QueueFlags::EMPTY)?);
    let (gate, _) = other.gate()?;
    other.signal(*event, &[])?;
    let waiting = bench.marker(&[*event])?;
    event.release()?;
    bench.holds_back(*waiting)?;
    gate.open();
    wait(&[*waiting])
}

fn has_no_times(event: EventHandle) -> Outcome {
    let (name, mut end) = (ProfilingInfo::COMMAND_END, 0_u64);
    refused!(
        ERROR_PROFILING_INFO_NOT_AVAILABLE,
        urEventGetProfilingInfo(event, name, 8, (&raw mut end).cast(), null_mut())
    );
    Ok(())
}

fn a_timed_one_has_new_times_at_each_signal(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (event, digits) =
            (bench.reusable_event(ExpEventFlags::ENABLE_PROFILING)?, Digits::new(bench)?);
        has_no_times(*event)?;
        let mut before = 0;
        for digit in 1..=3 {
            digits.launch(bench, digit, &[])?;
            bench.signal(*event, &[])?;
            wait(&[*event])?;
            let start = time(*event, ProfilingInfo::COMMAND_START)?;
            let end = time(*event, ProfilingInfo::COMMAND_END)?;
            check!(
                before <= start && start <= end && before < end,
                "{start}..{end} follows {before}"
            );
            before = end;
        }
        Ok(())
    })
}

fn an_untimed_one_has_times_only_from_a_profiling_queue(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (event, timed) =
        (bench.reusable_event(PLAIN)?, bench.sibling(QueueFlags::PROFILING_ENABLE)?);
    timed.signal(*event, &[]).and_then(|()| wait(&[*event]))?;
    check!(time(*event, ProfilingInfo::COMMAND_END)? != 0);
    bench.signal(*event, &[]).and_then(|()| wait(&[*event]))?;
    has_no_times(*event)
}

fn threads_signal_and_wait_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let event = bench.reusable_event(PLAIN)?;
    on_threads(4, |_| {
        let own = bench.sibling(QueueFlags::EMPTY)?;
        for _ in 0..50 {
            own.signal(*event, &[])?;
            wait(&[*own.marker(&[*event])?, *event])?;
        }
        own.finish()
    })?;
    check_eq!(status(*event)?, EventStatus::COMPLETE);
    Ok(())
}

fn creation_refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, mut made) = (env.bench()?, EventHandle::NULL);
    bench.needs(DeviceInfo::REUSABLE_EVENTS_SUPPORT_EXP)?;
    let (context, device, desc) =
        (*bench.context, env.device, |flags| ExpEventDesc { flags, ..Default::default() });
    let timed = ExpEventFlags::ENABLE_PROFILING;
    refusals! { urEventCreateExp:
        (ContextHandle::NULL, device, &desc(PLAIN), &mut made) => ERROR_INVALID_NULL_HANDLE,
        (context, DeviceHandle::NULL, &desc(PLAIN), &mut made) => ERROR_INVALID_NULL_HANDLE,
        (context, device, null(), &mut made) => ERROR_INVALID_NULL_POINTER,
        (context, device, &desc(PLAIN), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (context, device, &desc(ExpEventFlags(4)), &mut made) => ERROR_INVALID_ENUMERATION,
        (context, device, &desc(timed | ExpEventFlags::IPC_EXP), &mut made)
            => ERROR_INVALID_VALUE | ERROR_UNSUPPORTED_FEATURE,
    }
    if !env.claims(DeviceInfo::PER_EVENT_PROFILING_SUPPORT_EXP)? {
        refused!(
            ERROR_UNSUPPORTED_FEATURE,
            urEventCreateExp(context, device, &desc(timed), &mut made)
        );
    }
    check_eq!(made, EventHandle::NULL);
    Ok(())
}

fn a_refused_signal_changes_nothing(env: &Env) -> Outcome {
    let (bench, stranger) = (env.bench()?, env.bench()?);
    let (event, idle) = (bench.reusable_event(PLAIN)?, bench.sibling(QueueFlags::EMPTY)?);
    let signal = |On { queue, count, wait, .. }| {
        Ok(call!(urEnqueueEventsWaitWithBarrierExt(queue, null(), count, wait, &mut { *event })))
    };
    let (gate, _) = bench.gate()?;
    bench.signal(*event, &[])?;
    statuses! {
        ERROR_INVALID_EVENT_WAIT_LIST: signal(On { count: 1, ..On::new(&idle) });
        ERROR_INVALID_CONTEXT | ERROR_INVALID_EVENT: signal(On::new(&stranger));
    }
    bench.holds_back(*event)?;
    gate.open();
    wait(&[*event]).and_then(|()| recovers(&bench))
}
