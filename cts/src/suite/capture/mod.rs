//! Queue capture: a queue's commands go into a graph instead of running.

pub mod errors;
mod events;

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use self::{errors::*, events::*};
use super::command_buffer::plan::World;
use crate::harness::{commands::*, digits::Digits, gate::wait, prelude::*, record::Mode};

pub const TESTS: &[Test] = tests![
    commands_run_at_each_launch_and_not_before: Smoke,
    random_commands_of_one_queue_agree_with_the_model: Synchronization,
    random_forks_and_joins_agree_with_the_model: Synchronization,
    a_fork_captures_until_the_end,
    a_barrier_orders_an_out_of_order_capture: Synchronization,
    other_queues_keep_running,
    takes_host_tasks_command_buffers_and_graphs,
    a_launch_waits_and_is_waited_for: Synchronization,
    goes_into_a_given_graph,
    graphs_have_rising_ids,
    destruction_calls_each_callback_once: Lifecycle,
    an_instance_outlives_what_it_was_made_from: Lifecycle Hardening,
    a_queue_can_be_released_in_mid_capture: Lifecycle Hardening,
    destroying_the_graph_ends_its_capture: Lifecycle Hardening,
    threads_capture_at_once: Threads,
    a_dump_names_the_kernels,
    native_handles_are_given_or_refused: Interop,
    a_reusable_event_forks_and_joins: Synchronization,
    events_can_be_made_and_released_in_mid_capture: Lifecycle,
    an_event_from_outside_is_waited_for_at_launch: Synchronization,
    a_timed_event_gets_its_times_at_each_launch,
    the_host_cannot_look_at_a_captured_event: Hardening,
    a_captured_event_is_refused_outside_its_graph: Hardening,
    a_blocking_call_breaks_the_capture,
    an_unjoined_fork_ends_without_a_graph,
    two_captures_cannot_merge,
    a_refused_command_leaves_the_capture_good: Hardening,
    calls_out_of_turn_are_refused: Hardening,
    null_pointers_and_bad_lists_are_refused,
];

fn commands_run_at_each_launch_and_not_before(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    check!(!bench.needs(CAPTURE).and_then(|()| bench.is_capturing())?);
    let graph = bench.capture(|| {
        check!(bench.is_capturing()?);
        (1..=3)
            .try_for_each(|digit| bench.launch(*digits.kernel, Digits::GRID, &digits.args(digit)))
    })?;
    check_eq!((bench.is_capturing()?, digits.read()?), (false, 0));
    bench.run(&graph)?;
    digits.launch(&bench, 9, &[]).and_then(|_| bench.finish())?;
    bench.sibling(QueueFlags::EMPTY)?.run(&graph)?;
    check_computed_eq!(digits.read()?, 1_239_123);
    Ok(())
}

const CAPTURE: DeviceInfo = DeviceInfo::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP;

/// Captures plans on `bench` and `forks` more queues, with an event for each hazard.
fn plans_agree(bench: &Bench, forks: usize) -> Outcome {
    let others =
        (0..forks).map(|_| bench.sibling(QueueFlags::EMPTY)).collect::<Outcome<Vec<_>>>()?;
    let mut world = World::new(bench, true, &mut Random(0))?;
    for seed in 0..4 {
        let mut random = Random(seed);
        let plan = world.plan([6, 40][seed as usize % 2], &mut random);
        let graph = bench.capture(|| {
            let (start, mut events) = (bench.marker(&[])?, Vec::<Owned<EventHandle>>::new());
            for step in &plan {
                let queue = others.get(random.within(0..forks + 1)).unwrap_or(bench);
                let after = Vec::from_iter(step.after.iter().map(|&at| *events[at]));
                events.push(world.submit(
                    step,
                    queue,
                    if after.is_empty() { std::slice::from_ref(&start) } else { &after },
                )?);
            }
            bench.marker(&Vec::from_iter(events.iter().map(|event| **event))).map(drop)
        });
        let graph = during(seed, graph)?;
        for _ in 0..2 {
            world.stir(&mut random);
            bench.run(&graph)?;
            world.expect(&plan);
            during(seed, world.check(bench))?;
        }
    }
    Ok(())
}

fn random_commands_of_one_queue_agree_with_the_model(env: &Env) -> Outcome {
    in_each_order(env, |bench| plans_agree(bench, 0))
}

fn random_forks_and_joins_agree_with_the_model(env: &Env) -> Outcome {
    in_each_order(env, |bench| plans_agree(bench, 2))
}

fn graph_of(bench: &Bench) -> Outcome<ExpGraphHandle> {
    let mut graph = ExpGraphHandle::NULL;
    ok!(urQueueGetGraphExp(*bench.queue, &mut graph));
    Ok(graph)
}

fn a_fork_captures_until_the_end(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let graph = bench.capture(|| {
        check!(!other.is_capturing()?);
        digits.launch(&other, 2, &[*digits.launch(&bench, 1, &[])?])?;
        check!(other.is_capturing()?);
        check_eq!(graph_of(&other)?, graph_of(&bench)?);
        digits.launch(&bench, 4, &[*digits.launch(&other, 3, &[])?]).map(drop)
    })?;
    check!(!other.is_capturing()?);
    wait(&[*digits.launch(&other, 9, &[])?])?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 91_234);
    Ok(())
}

fn a_barrier_orders_an_out_of_order_capture(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let digits = Digits::new(bench)?;
        let graph = bench.capture(|| {
            for digit in 1..=8 {
                digits.launch(bench, digit, &[])?;
                ok!(urEnqueueEventsWaitWithBarrier(*bench.queue, 0, null(), null_mut()));
            }
            Ok(())
        })?;
        bench.run(&graph)?;
        check_computed_eq!(digits.read()?, 12_345_678);
        Ok(())
    })
}

fn other_queues_keep_running(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let other = bench.sibling(QueueFlags::EMPTY)?;
    let digits = Digits::new(&other)?;
    let graph = bench.capture(|| {
        digits.launch(&bench, 2, &[])?;
        digits.launch(&other, 1, &[])?;
        check_computed_eq!(digits.read()?, 1);
        other.still_works()
    })?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 12);
    Ok(())
}

fn takes_host_tasks_command_buffers_and_graphs(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs(DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP)?;
    let (digits, copy) = (Digits::new(&bench)?, bench.usm(UsmType::HOST, &[0_u32])?);
    let seen = std::sync::Mutex::new(Vec::new());
    let look = || _ = seen.lock().map(|mut seen| seen.push(visible(copy.at(0), 4).to_vec()));
    let recorded = bench.record(Mode::PLAIN, |at| digits.record(at, 1))?;
    let inner = bench.capture(|| digits.launch(&bench, 2, &[]).map(drop))?;
    let outer = bench.capture(|| {
        let on = On::new(&bench);
        bench.replay(*recorded)?;
        ok!(urEnqueueGraphExp(*bench.queue, *inner.executable, 0, null(), null_mut()));
        statuses! { SUCCESS: on.memcpy(false, copy.at(0), digits.number.at(0), 4), on.call(&look); }
        digits.launch(&bench, 3, &[]).map(drop)
    })?;
    bench.run(&outer).and_then(|()| bench.run(&outer))?;
    check_computed_eq!(digits.read()?, 123_123);
    check_computed!(
        seen.into_inner().unwrap_or_default(),
        [12_u32, 12_312].map(|it| it.to_ne_bytes().to_vec())
    );
    Ok(())
}

fn a_launch_waits_and_is_waited_for(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (digits, other) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        let graph = bench.capture(|| digits.launch(bench, 2, &[]).map(drop))?;
        let (gate, _) = other.gate()?;
        let first = digits.launch(&other, 1, &[])?;
        let launch = create!(urEnqueueGraphExp(*bench.queue, *graph.executable, 1, &*first));
        let last = digits.launch(&other, 3, &[*launch])?;
        bench.holds_back(*launch)?;
        let kind = query!(Command, urEventGetInfo(*launch, EventInfo::COMMAND_TYPE));
        gate.open();
        wait(&[*last])?;
        check_eq!(kind, Command::ENQUEUE_GRAPH_EXP);
check_computed_eq!(digits.read()?, 123);
        Ok(())
    })
}

fn new_graph(bench: &Bench) -> Outcome<Owned<ExpGraphHandle>> {
    bench.needs(CAPTURE)?;
    Ok(create!(urGraphCreateExp(*bench.context)))
}

fn goes_into_a_given_graph(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, graph, mut ended) = (Digits::new(&bench)?, new_graph(&bench)?, Default::default());
    let is_empty = || {
        let mut is = false;
        ok!(urGraphIsEmptyExp(*graph, &mut is));
        Ok(is)
    };
    check!(is_empty()?);
    let empty = create!(urGraphInstantiateGraphExp(*graph));
    ok!(urQueueBeginCaptureIntoGraphExp(*bench.queue, *graph));
    check_eq!(graph_of(&bench)?, *graph);
    digits.launch(&bench, 5, &[])?;
    ok!(urQueueEndGraphCaptureExp(*bench.queue, &mut ended));
    check_eq!((ended, is_empty()?), (*graph, false));
    let instances = [
        empty,
        create!(urGraphInstantiateGraphExp(*graph)),
        create!(urGraphInstantiateGraphExp(*graph)),
    ];
    for instance in &instances {
        ok!(urEnqueueGraphExp(*bench.queue, **instance, 0, null(), null_mut()));
    }
    check_computed_eq!(digits.read()?, 55);
    Ok(())
}

fn graphs_have_rising_ids(env: &Env) -> Outcome {
    let (benches, mut ids) = ([env.bench()?, env.bench()?], [0; 6]);
    for (number, id) in ids.iter_mut().enumerate() {
        let (bench, mut again) = (&benches[number % 2], 0);
        let graph = if number < 4 { new_graph(bench)? } else { bench.capture(|| Ok(()))?.graph };
        ok!(urGraphGetIdExp(*graph, id));
        ok!(urGraphGetIdExp(*graph, &mut again));
        check_eq!(again, *id);
    }
    check!(ids.is_sorted_by(|a, b| a < b), "the ids are {ids:?}");
    Ok(())
}

fn destruction_calls_each_callback_once(env: &Env) -> Outcome {
    static SUM: AtomicU32 = AtomicU32::new(0);
    extern "C" fn add(amount: *mut c_void) {
        SUM.fetch_add(amount.addr() as u32, SeqCst);
    }
    let (bench, before) = (env.bench()?, SUM.load(SeqCst));
    let captured = bench.capture(|| bench.marker(&[]).map(drop))?;
    for amount in [1, 20] {
        let amount = std::ptr::without_provenance_mut(amount);
        ok!(urGraphSetDestructionCallbackExp(*captured.graph, Some(add), amount));
    }
    bench.run(&captured)?;
    captured.executable.release()?;
    check_eq!(SUM.load(SeqCst), before);
    captured.graph.release()?;
    check_eq!(SUM.load(SeqCst), before + 21);
    Ok(())
}

fn an_instance_outlives_what_it_was_made_from(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (out, other) = (bench.buffer(&[0_u32; 2])?, bench.sibling(QueueFlags::EMPTY)?);
    let captured = other.capture(|| {
        let (add, values) = (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[1_u32, 2])?);
        other.launch(*add, Grid::of(&[2]), &[Arg::Buffer(*values), Arg::value(10)])?;
        statuses! { SUCCESS: On::new(&other).copy(*values, *out, 0, 0, 8); }
        Ok(())
    })?;
    captured.graph.release()?;
    other.queue.release()?;
    ok!(urEnqueueGraphExp(*bench.queue, *captured.executable, 0, null(), null_mut()));
    captured.executable.release()?;
    check_computed!(bench.read::<u32>(*out)?, [11, 12]);
    Ok(())
}

fn a_queue_can_be_released_in_mid_capture(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, origin) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    origin.begin_capture()?;
    digits.launch(&bench, 2, &[*digits.launch(&origin, 1, &[])?])?;
    origin.queue.release()?;
    // Nothing could end the capture now, so its fork must not stay in it.
    check!(!bench.is_capturing()?);
    digits.launch(&bench, 3, &[])?;
    check_computed_eq!(digits.read()?, 3);
    Ok(())
}

fn destroying_the_graph_ends_its_capture(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, graph) = (Digits::new(&bench)?, new_graph(&bench)?);
    ok!(urQueueBeginCaptureIntoGraphExp(*bench.queue, *graph));
    digits.launch(&bench, 1, &[])?;
    graph.release()?;
    digits.launch(&bench, 2, &[])?;
    check!(!bench.is_capturing()?);
check_computed_eq!(digits.read()?, 2);
    Ok(())
}

fn threads_capture_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs(CAPTURE)?;
    on_threads(4, |thread| {
        let (own, digit) = (bench.sibling(QueueFlags::EMPTY)?, thread as u32 + 1);
        let digits = Digits::new(&own)?;
        for _ in 0..4 {
            own.run(
                &own.capture(|| {
                    (0..2).try_for_each(|_| digits.launch(&own, digit, &[]).map(drop))
                })?,
            )?;
        }
        check_computed_eq!(digits.read()?, 11_111_111 * digit);
        Ok(())
    })
}

fn a_dump_names_the_kernels(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let captured = bench.capture(|| digits.launch(&bench, 1, &[]).map(drop))?;
    let path = std::env::temp_dir().join(format!("unirt-cts graph {}.dot", std::process::id()));
    let name = |path: &std::path::Path| [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
    ok!(urGraphDumpContentsExp(*captured.graph, name(&path).as_ptr().cast()));
    let below_a_file =
        call!(urGraphDumpContentsExp(*captured.graph, name(&path.join("x")).as_ptr().cast()));
    let text = std::fs::read_to_string(&path).unwrap_or_default();
    let _ = std::fs::remove_file(&path);
    check!(text.contains("append"), "the dump is {text:?}");
    check!(below_a_file != Status::SUCCESS);
    Ok(())
}

fn native_handles_are_given_or_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let captured = bench.capture(|| digits.launch(&bench, 1, &[]).map(drop))?;
    check!(native!(urGraphExecutableGraphGetNativeHandleExp(*captured.executable)) != 0);
    check!(native!(urGraphGetNativeHandleExp(*captured.graph)) != 0);
    bench.run(&captured)?;
    check_computed_eq!(digits.read()?, 1);
    Ok(())
}
