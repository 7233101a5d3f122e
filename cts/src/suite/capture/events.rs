//! Events during a capture. One that a captured command signals stands for a place in the graph.

use crate::harness::{
    commands::*,
    digits::Digits,
    gate::{status, time, wait},
    prelude::*,
};

const PLAIN: ExpEventFlags = ExpEventFlags::EMPTY;

/// PyTorch makes one stream wait for another in this way.
pub fn a_reusable_event_forks_and_joins(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (event, digits) = (bench.reusable_event(PLAIN)?, Digits::new(&bench)?);
    let other = bench.sibling(QueueFlags::EMPTY)?;
    let graph = bench.capture(|| {
        for (digit, from, to) in [(1, &bench, &other), (2, &other, &bench)] {
            digits.launch(from, digit, &[])?;
            from.signal(*event, &[])?;
            ok!(urEnqueueEventsWaitWithBarrier(*to.queue, 1, &*event, null_mut()));
        }
        digits.launch(&bench, 3, &[]).map(drop)
    })?;
    bench.run(&graph)?;
    // A signal outside a capture makes it an ordinary event again.
    digits.launch(&other, 4, &[])?;
    other.signal(*event, &[])?;
    wait(&[*event])?;
    check_computed_eq!(digits.read()?, 1234);
    Ok(())
}

pub fn events_can_be_made_and_released_in_mid_capture(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let earlier = digits.launch(&bench, 1, &[])?;
    let graph = bench.capture(|| {
        wait(&[*earlier])?;
        check_eq!(status(*earlier)?, EventStatus::COMPLETE);
        earlier.release()?;
        let (made, launched) = (bench.reusable_event(PLAIN)?, digits.launch(&bench, 2, &[])?);
        check_eq!(
            query!(Command, urEventGetInfo(*launched, EventInfo::COMMAND_TYPE)),
            Command::KERNEL_LAUNCH
        );
        other.signal(*made, &[*launched])?;
        digits.launch(&bench, 3, &[*made])?;
        made.release().and(launched.release()).map(drop)
    })?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 123);
    Ok(())
}

pub fn an_event_from_outside_is_waited_for_at_launch(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let (gate, _) = other.gate()?;
    let outside = digits.launch(&other, 1, &[])?;
    let graph = bench.capture(|| digits.launch(&bench, 2, &[*outside]).map(drop))?;
    check!(!other.is_capturing()?);
    outside.release()?;
    let launch = create!(urEnqueueGraphExp(*bench.queue, *graph.executable, 0, null()));
    // Destroying the graph may wait for it, so the gate opens even after a failure.
    let held = bench.holds_back(*launch);
    gate.open();
    held?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 122);
    Ok(())
}

pub fn a_timed_event_gets_its_times_at_each_launch(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, timed) = (Digits::new(&bench)?, ExpEventFlags::ENABLE_PROFILING);
    let (start, end) = (bench.reusable_event(timed)?, bench.reusable_event(timed)?);
    let graph = bench.capture(|| {
        bench.signal(*start, &[])?;
        digits.launch(&bench, 1, &[])?;
        bench.signal(*end, &[])
    })?;
    let mut times = Vec::new();
    for _ in 0..2 {
        ok!(urEnqueueGraphExp(*bench.queue, *graph.executable, 0, null(), null_mut()));
        wait(&[*end])?;
        for event in [*start, *end] {
            times.push(time(event, ProfilingInfo::COMMAND_END)?);
        }
    }
    check!(times.is_sorted() && times[0] < times[2], "the times are {times:?}");
    // The graph signals them for nobody now.
    start.release().and(end.release())?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 111);
    Ok(())
}

/// Checks that each way for the host to wait for an event, or to ask after it, is refused.
fn host_is_refused(event: EventHandle, expected: Status) -> Outcome {
    extern "C" fn ignore(_: EventHandle, _: ExecutionInfo, _: *mut c_void) {}
    let (mut room, state) = ([0; 8], EventInfo::COMMAND_EXECUTION_STATUS);
    let room = target(&mut room);
    let statuses = [
        call!(urEventWait(1, &event)),
        call!(urEventGetInfo(event, state, 4, room, null_mut())),
        call!(urEventGetProfilingInfo(event, ProfilingInfo::COMMAND_END, 8, room, null_mut())),
        call!(urEventSetCallback(event, ExecutionInfo::COMPLETE, Some(ignore), null_mut())),
    ];
    check_same!(statuses, [expected; 4]);
    crate::harness::ur::check_sentence()
}

pub fn the_host_cannot_look_at_a_captured_event(env: &Env) -> Outcome {
    let bench = env.bench_with(QueueFlags::PROFILING_ENABLE)?;
    let (digits, reusable) = (Digits::new(&bench)?, bench.reusable_event(PLAIN)?);
    let graph = bench.capture(|| {
        let launched = digits.launch(&bench, 1, &[])?;
        bench.signal(*reusable, &[])?;
        for event in [*launched, *reusable] {
            host_is_refused(event, Status::ERROR_GRAPH_CAPTURE_UNSUPPORTED)?;
        }
        caught!(ERROR_GRAPH_CAPTURE_UNSUPPORTED, urQueueFinish(*bench.queue));
        ok!(urQueueFlush(*bench.queue));
        digits.launch(&bench, 2, &[]).map(drop)
    })?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 12);
    Ok(())
}

pub fn a_captured_event_is_refused_outside_its_graph(env: &Env) -> Outcome {
    let bench = env.bench_with(QueueFlags::PROFILING_ENABLE)?;
    let digits = Digits::new(&bench)?;
    bench.begin_capture()?;
    let event = digits.launch(&bench, 1, &[])?;
    let graph = bench.end_capture()?;
    bench.run(&graph)?;
    host_is_refused(*event, Status::ERROR_GRAPH_INTERNAL_EVENT)?;
    caught!(ERROR_GRAPH_INTERNAL_EVENT, urEnqueueEventsWait(*bench.queue, 1, &*event, null_mut()));
    check!(!bench.is_capturing()?);
    drop(graph);
    host_is_refused(*event, Status::ERROR_GRAPH_INTERNAL_EVENT)?;
    event.release().and_then(|_| bench.still_works())
}
