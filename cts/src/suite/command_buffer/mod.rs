//! Command buffers: commands recorded once, and replayed in the order of their sync points.

mod errors;
mod events;
pub(super) mod plan;

use self::{
    errors::*,
    events::*,
    plan::{Step, World},
};
use crate::harness::{
    commands::*,
    digits::Digits,
    gate::{status, time, wait},
    prelude::*,
    record::{At, Mode},
};

pub const TESTS: &[Test] = tests![
    runs_at_each_replay_and_not_before: Smoke,
    random_commands_follow_their_sync_points: Synchronization,
    random_commands_run_in_order_without_sync_points: Synchronization,
    many_random_plans_agree_with_the_model: Synchronization Nightly,
    takes_thousands_of_commands: Nightly,
    buffers_move_between_devices_for_a_replay: MultiDevice,
    keeps_its_own_copy_of_values_and_patterns,
    launches_with_offsets_and_local_memory,
    takes_the_arguments_that_were_set_on_the_kernel,
    takes_a_kernel_with_no_arguments_in_either_way,
    hints_pass_their_order_on: Synchronization,
    a_replay_waits_and_is_waited_for: Synchronization,
    an_empty_one_passes_its_wait_list_on: Synchronization,
    replays_on_several_queues_take_turns: Synchronization,
    threads_replay_one_buffer_at_once: Threads,
    the_times_of_a_replay_span_its_commands,
    keeps_what_it_recorded_alive: Lifecycle,
    the_last_release_waits_for_a_replay: Lifecycle,
    tells_its_count_and_description,
    a_native_command_is_called_at_once_or_refused: Interop,
    a_command_waits_for_an_event: Synchronization,
    a_commands_event_completes_with_the_next_replay: Synchronization,
    commands_of_two_buffers_wait_for_each_other: Synchronization,
    a_commands_event_outlives_a_buffer_that_never_ran: Lifecycle,
    events_are_refused_where_they_are_not_claimed,
    creation_refuses_bad_arguments,
    every_append_refuses_bad_lists,
    every_append_refuses_an_unknown_sync_point: Hardening,
    a_finalised_buffer_takes_no_more: Hardening,
    a_launch_refuses_bad_arguments,
    a_transfer_refuses_bad_arguments,
    a_transfer_refuses_a_range_beyond_its_memory: Hardening,
    a_replay_refuses_bad_arguments: Hardening,
    a_replay_refuses_another_device: MultiDevice Hardening,
];

fn runs_at_each_replay_and_not_before(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let recorded =
        bench.record(Mode::IN_ORDER, |at| (1..=3).try_for_each(|n| digits.record(at, n)))?;
    check_computed_eq!(digits.read()?, 0);
    bench.replay(*recorded)?;
    digits.launch(&bench, 9, &[])?;
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 1_239_123);
    Ok(())
}

/// Records a plan. An in-order buffer gets no sync points.
fn record(
    bench: &Bench,
    mode: Mode,
    world: &World,
    plan: &[Step],
) -> Outcome<Owned<ExpCommandBufferHandle>> {
    bench.record(mode, |at| {
        let mut points = vec![0; plan.len()];
        for (place, step) in plan.iter().enumerate() {
            let after = Vec::from_iter(step.after.iter().map(|&earlier| points[earlier]));
            let ordered = At { point: &mut points[place], ..at.after(&after) };
            world.append(step, if mode.in_order { at } else { ordered })?;
        }
        Ok(())
    })
}

/// Replays plans of several lengths: once, and then twice in a row with new bytes on the host.
fn plans_agree(env: &Env, mode: Mode, seeds: std::ops::Range<u64>) -> Outcome {
    in_each_order(env, |bench| {
        let mut world = World::new(bench, true, &mut Random(0))?;
        seeds.clone().try_for_each(|seed| {
            let mut random = Random(seed);
            let plan = world.plan([3, 12, 60][seed as usize % 3], &mut random);
            let recorded = during(seed, record(bench, mode, &world, &plan))?;
            for replays in 1..=2 {
                world.stir(&mut random);
                for _ in 0..replays {
                    bench.replay(*recorded)?;
                    world.expect(&plan);
                }
                during((seed, replays), world.check(bench))?;
            }
            Ok(())
        })
    })
}

fn random_commands_follow_their_sync_points(env: &Env) -> Outcome {
    plans_agree(env, Mode::PLAIN, 0..9)
}

fn random_commands_run_in_order_without_sync_points(env: &Env) -> Outcome {
    plans_agree(env, Mode::IN_ORDER, 10..16)
}

fn many_random_plans_agree_with_the_model(env: &Env) -> Outcome {
    plans_agree(env, Mode::PLAIN, 100..400)
}

/// A wide fan of fills, and after all of them a long chain of launches.
fn takes_thousands_of_commands(env: &Env) -> Outcome {
    const COUNT: usize = 2000;
    in_each_order(env, |bench| {
        let add = bench.kernel(module!("basic"), c"add")?;
        let cells = bench.usm(UsmType::DEVICE, &[0_u32; COUNT])?;
        let recorded = bench.record(Mode::PLAIN, |at| {
            let (mut points, args) = (vec![0; COUNT], [Arg::Pointer(cells.at(0)), Arg::value(1)]);
            for (cell, point) in points.iter_mut().enumerate() {
                let (at, bytes) = (At { point, ..at }, (cell as u32).to_ne_bytes());
                statuses! { SUCCESS: at.usm_fill(cells.at(cell), source(&bytes), 4, 4); }
            }
            for _ in 0..COUNT {
                let mut point = 0;
                let at = At { point: &mut point, ..at.after(&points) };
                statuses! { SUCCESS: at.launch(*add, Grid::of(&[COUNT]), &args, &[]); }
                points = vec![point];
            }
            Ok(())
        })?;
        bench.replay(*recorded).and_then(|()| bench.replay(*recorded))?;
        check_computed!(cells.read()?, Vec::from_iter(COUNT as u32..2 * COUNT as u32));
        Ok(())
    })
}

fn buffers_move_between_devices_for_a_replay(env: &Env) -> Outcome {
    let (benches, mut random) = (env.benches(QueueFlags::EMPTY)?, Random(7));
    let mut world = World::new(&benches[0], false, &mut random)?;
    let plans = [(); 4].map(|()| world.plan(5, &mut random));
    let bench = |number: usize| &benches[number % 2];
    let recorded = (0..4).map(|at| record(bench(at), Mode::PLAIN, &world, &plans[at]));
    let recorded = recorded.collect::<Outcome<Vec<_>>>()?;
    let mut last = benches[0].marker(&[])?;
    for round in 0..30 {
        let chosen = random.within(0..4);
        last = bench(chosen).replay_after(*recorded[chosen], &[*last])?;
        world.expect(&plans[chosen]);
        if round % 3 == 0 {
            let plain = world.plan(1, &mut random);
            last = world.submit(&plain[0], bench(round), &[*last])?;
            world.expect(&plain);
        }
        if round % 5 == 4 {
            wait(&[*last])?;
            during(round, world.check(bench(round)))?;
        }
    }
    Ok(())
}

fn keeps_its_own_copy_of_values_and_patterns(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[0_u32; 3])?);
    let (usm, mut bytes) = (bench.usm(UsmType::DEVICE, &[0_u8; 9])?, [5, 0, 0, 0]);
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        let (mut args, mut items) = (Arg::list(&[Arg::Buffer(*buffer), Arg::value(0)]), [2]);
        args[1].value = ExpKernelArgValue { value: source(&bytes) };
        statuses! { SUCCESS:
            at.fill(*buffer, source(&bytes), 4, 0, 12),
            at.launch_with(*kernel, 1, null(), &items[0], null(), 2, args.as_ptr(), 0, null_mut()),
            at.usm_fill(usm.at(0), source(&bytes), 3, 9);
        }
        bytes.fill(0xff);
        items.fill(1);
        std::hint::black_box((&bytes, &items));
        Ok(())
    })?;
    bench.replay(*recorded)?;
    check_computed!(bench.read::<u32>(*buffer)?, [10, 10, 5]);
    check_same!(usm.read()?, [5, 0, 0].repeat(3));
    Ok(())
}

fn launches_with_offsets_and_local_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let add = bench.kernel(module!("basic"), c"add")?;
    let reverse = bench.kernel(module!("reverse"), c"reverse")?;
    let values = bench.buffer(&[1_u32, 2, 3, 4, 5, 6])?;
    let group = |size| Grid { global: size, local: size, offset: &[] };
    let shifted = Grid { offset: &[3], ..Grid::of(&[2]) };
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        statuses! { SUCCESS:
            at.launch(*reverse, group(&[2]), &[Arg::Buffer(*values), Arg::Local(8)], &[]),
            at.launch(*add, shifted, &[Arg::Buffer(*values), Arg::value(10)], &[]),
            at.launch(*reverse, group(&[6]), &[Arg::Buffer(*values), Arg::Local(24)], &[]);
        }
        Ok(())
    })?;
    bench.replay(*recorded)?;
    check_computed!(bench.read::<u32>(*values)?, [6, 15, 14, 3, 1, 2]);
    Ok(())
}

fn takes_the_arguments_that_were_set_on_the_kernel(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let kernel = *digits.kernel;
    ok!(urKernelSetArgPointer(kernel, 0, null(), digits.number.at(0)));
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        for digit in 1..=3_u32 {
            ok!(urKernelSetArgValue(kernel, 1, 4, null(), (&raw const digit).cast()));
            statuses! { SUCCESS: at.launch_as_set(kernel, 1, &0, &1, null(), 0, null_mut()); }
        }
        Ok(())
    })?;
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 123);
    Ok(())
}

fn takes_a_kernel_with_no_arguments_in_either_way(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (nothing, digits) = (bench.kernel(module!("pointers"), c"nothing")?, Digits::new(&bench)?);
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        let as_set = |kernel| at.launch_as_set(kernel, 1, null(), &1, null(), 0, null_mut());
        statuses! {
            SUCCESS: as_set(*nothing), at.launch(*nothing, Digits::GRID, &[], &[]);
            ERROR_INVALID_KERNEL_ARGS | ERROR_INVALID_KERNEL_ARGUMENT_INDEX: as_set(*digits.kernel);
        }
        digits.record(at, 1)
    })?;
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 1);
    Ok(())
}

fn hints_pass_their_order_on(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (digits, shared) = (Digits::new(bench)?, bench.usm(UsmType::SHARED, &[7_u32; 64])?);
        let recorded = bench.record(Mode::PLAIN, |at| {
            let (mut point, start, size) = (0, shared.at(0), shared.size());
            let first = At { point: &raw mut point, ..at };
            let next = At { points: 1, after: first.point, ..first };
            digits.record(first, 1)?;
            statuses! { SUCCESS: next.prefetch(start, size, UsmMigrationFlags::DEVICE_TO_HOST); }
            digits.record(next, 2)?;
            statuses! { SUCCESS: next.advise(start, size, UsmAdviceFlags::SET_READ_MOSTLY); }
            digits.record(next, 3)
        })?;
        bench.replay(*recorded)?;
        check_computed_eq!(digits.read()?, 123);
        check_same!(shared.read()?, [7; 64]);
        Ok(())
    })
}

fn a_replay_waits_and_is_waited_for(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (digits, other) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        let recorded = bench.record(Mode::PLAIN, |at| digits.record(at, 2))?;
        let (gate, _) = other.gate()?;
        let replay = bench.replay_after(*recorded, &[*digits.launch(&other, 1, &[])?])?;
        let last = digits.launch(&other, 3, &[*replay])?;
        bench.holds_back(*replay)?;
        let kind = query!(Command, urEventGetInfo(*replay, EventInfo::COMMAND_TYPE));
        check_eq!(kind, Command::ENQUEUE_COMMAND_BUFFER_EXP);
        let queue = query!(QueueHandle, urEventGetInfo(*replay, EventInfo::COMMAND_QUEUE));
        check_eq!(queue, *bench.queue);
        gate.open();
        wait(&[*last])?;
        check_computed_eq!(digits.read()?, 123);
        Ok(())
    })
}

fn an_empty_one_passes_its_wait_list_on(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (empty, other) =
            (bench.record(Mode::PLAIN, |_| Ok(()))?, bench.sibling(QueueFlags::EMPTY)?);
        let (gate, running) = other.gate()?;
        let replay = bench.replay_after(*empty, &[*running])?;
        bench.holds_back(*replay)?;
        gate.open();
        wait(&[*replay])
    })
}

/// libsycl counts on this, and passes no event from one replay to the next.
fn replays_on_several_queues_take_turns(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (digits, other) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        let recorded =
            bench.record(Mode::IN_ORDER, |at| digits.record(at, 1).and(digits.record(at, 2)))?;
        let (gate, _) = other.gate()?;
        digits.launch(&other, 9, &[])?;
        other.replay(*recorded)?;
        bench.replay(*recorded)?;
        bench.holds_back(*bench.replay_after(*recorded, &[])?)?;
        other.replay(*recorded)?;
        gate.open();
        other.finish()?;
        check_computed_eq!(digits.read()?, 912_121_212);
        Ok(())
    })
}

fn threads_replay_one_buffer_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (add, sums) =
        (bench.kernel(module!("basic"), c"add")?, bench.usm(UsmType::DEVICE, &[0_u32; 64])?);
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        let launch =
            |n| at.launch(*add, Grid::of(&[64]), &[Arg::Pointer(sums.at(0)), Arg::value(n)], &[]);
        statuses! { SUCCESS: launch(1), launch(1000); }
        Ok(())
    })?;
    on_threads(4, |_| {
        let own = bench.sibling(QueueFlags::EMPTY)?;
        (0..25).try_for_each(|_| own.replay(*recorded)).and_then(|()| own.finish())
    })?;
    check_computed!(sums.read()?, [100_100; 64]);
    Ok(())
}

fn the_times_of_a_replay_span_its_commands(env: &Env) -> Outcome {
    let bench = env.bench_with(QueueFlags::PROFILING_ENABLE)?;
    let (digits, mode) = (Digits::new(&bench)?, Mode { profiling: true, ..Mode::IN_ORDER });
    let recorded = bench.record(mode, |at| (1..=5).try_for_each(|n| digits.record(at, n)))?;
    let before = digits.launch(&bench, 9, &[])?;
    let (replay, after) = (bench.replay_after(*recorded, &[])?, digits.launch(&bench, 9, &[])?);
    check_computed_eq!(digits.read()?, 9_123_459);
    let (start, end) = (ProfilingInfo::COMMAND_START, ProfilingInfo::COMMAND_END);
    let times =
        [time(*before, end)?, time(*replay, start)?, time(*replay, end)?, time(*after, start)?];
    check!(times.is_sorted() && times[1] < times[2], "the times are {times:?}");
    check!(time(*replay, ProfilingInfo::COMMAND_SUBMIT)? <= times[1]);
    Ok(())
}

fn keeps_what_it_recorded_alive(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let out = bench.buffer(&[0_u32; 3])?;
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        let (add, values) =
            (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[1_u32, 2, 3])?);
        statuses! { SUCCESS:
            at.launch(*add, Grid::of(&[3]), &[Arg::Buffer(*values), Arg::value(10)], &[]),
            at.copy(*values, *out, 0, 0, 12);
        }
        add.release().and(values.release().map(drop))
    })?;
    let other = bench.sibling(QueueFlags::EMPTY)?;
    other.replay(*recorded)?;
    drop(other);
    bench.replay(*recorded)?;
    recorded.release()?;
    check_computed!(bench.read::<u32>(*out)?, [21, 22, 23]);
    Ok(())
}

fn the_last_release_waits_for_a_replay(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let recorded = bench.record(Mode::PLAIN, |at| digits.record(at, 4))?;
    let (gate, _) = bench.gate()?;
    let replay = bench.replay_after(*recorded, &[])?;
    // An earlier release does not wait.
    ok!(urCommandBufferRetainExp(*recorded));
    ok!(urCommandBufferReleaseExp(*recorded));
    let reached = gate.open_during(|| recorded.release().and_then(|_| status(*replay)))?;
    check_eq!(reached, EventStatus::COMPLETE);
check_computed_eq!(digits.read()?, 4);
    Ok(())
}

fn tells_its_count_and_description(env: &Env) -> Outcome {
    use ExpCommandBufferInfo as Info;
    let bench = env.bench()?;
    for mode in [Mode::PLAIN, Mode::UPDATABLE] {
        let buffer = bench.command_buffer(mode)?;
        let count = || -> Outcome<u32> {
            Ok(query!(u32, urCommandBufferGetInfoExp(*buffer, Info::REFERENCE_COUNT)))
        };
        check_eq!(count()?, 1);
        ok!(urCommandBufferRetainExp(*buffer));
        check_eq!(count()?, 2);
        ok!(urCommandBufferReleaseExp(*buffer));
        check_eq!(count()?, 1);
        let desc =
            query!(ExpCommandBufferDesc, urCommandBufferGetInfoExp(*buffer, Info::DESCRIPTOR));
        check_eq!(desc.stype, StructureType::EXP_COMMAND_BUFFER_DESC);
        check_eq!(
            [desc.isUpdatable, desc.isInOrder],
            [mode.updatable, mode.in_order].map(Bool::from)
        );
        let (mut room, name) = ([0; 4], Info::REFERENCE_COUNT);
        refusals! { urCommandBufferGetInfoExp:
            (*buffer, Info(2), 0, null_mut(), &mut 0) => ERROR_INVALID_ENUMERATION,
            (*buffer, name, 3, target(&mut room), null_mut()) => ERROR_INVALID_SIZE,
            (*buffer, name, 4, null_mut(), &mut 0) => ERROR_INVALID_NULL_POINTER,
            (*buffer, name, 0, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        }
    }
    Ok(())
}

/// No query says whether a device has them. The suite knows no vendor's calls, so it adds nothing.
fn a_native_command_is_called_at_once_or_refused(env: &Env) -> Outcome {
    unsafe extern "C" fn count(calls: *mut c_void) {
        // SAFETY: it is the test's counter, and the call comes during the append.
        unsafe { *calls.cast::<u32>() += 1 }
    }
    let bench = env.bench()?;
    let (digits, mut calls, mut appended) = (Digits::new(&bench)?, 0_u32, Status::SUCCESS);
    let has_children = env.claims(DeviceInfo::COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP)?;
    let (child, data) = (bench.command_buffer(Mode::PLAIN)?, (&raw mut calls).cast());
    let recorded = bench.record(Mode::PLAIN, |at| {
        let (mut first, child) = (0, if has_children { *child } else { Default::default() });
        digits.record(At { point: &mut first, ..at }, 1)?;
        let (mut second, mut native) = (first, 0);
        refusals! { urCommandBufferAppendNativeCommandExp:
            (at.buffer, None, data, child, 0, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        }
        let asked = if has_children { child } else { at.buffer };
        let has_handle = call!(urCommandBufferGetNativeHandleExp(asked, &mut native));
        appended = call!(urCommandBufferAppendNativeCommandExp(
            at.buffer,
            Some(count),
            data,
            child,
            1,
            &first,
            &mut second
        ));
        check_eq!((has_handle, native != 0), (appended, appended == Status::SUCCESS));
        digits.record(at.after(&[second]), 2)
    })?;
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 12);
    check!(
        matches!((appended, calls), (Status::SUCCESS, 1) | (Status::ERROR_UNSUPPORTED_FEATURE, 0)),
        "the append returned {appended:?} after {calls} calls"
    );
    Ok(())
}
