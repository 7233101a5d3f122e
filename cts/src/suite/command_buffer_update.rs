//! Updates of a finalised command buffer, which change its later replays and no earlier one.

use DeviceCommandBufferUpdateCapabilityFlags as Can;

use crate::harness::{
    commands::*,
    digits::Digits,
    gate::wait,
    prelude::*,
    record::{At, Mode},
};

pub const TESTS: &[Test] = tests![
    changes_a_value_and_keeps_the_other_arguments,
    changes_pointers_and_buffers,
    changes_the_size_of_local_memory,
    changes_each_part_of_the_range,
    changes_the_kernel_to_an_alternative_and_back,
    changes_several_commands_at_once,
    leaves_a_replay_in_flight_alone: Synchronization,
    a_new_buffer_moves_to_the_device: MultiDevice,
    replacing_a_freed_argument_lets_it_run_again: Hardening,
    a_free_waits_for_the_replays_that_have_its_memory: Synchronization Hardening,
    a_refused_update_changes_nothing: Hardening,
    needs_an_updatable_and_finalised_buffer,
    gives_a_command_a_new_event: Synchronization,
    changes_the_events_that_a_command_waits_for: Synchronization,
    updates_of_events_refuse_bad_arguments,
];

type Recorded = Owned<ExpCommandBufferHandle>;
type Desc = ExpCommandBufferUpdateKernelLaunchDesc;

/// A change to one launch. What is left at its default stays as it is.
#[derive(Clone, Copy, Default)]
struct Change<'a> {
    command: ExpCommandBufferCommandHandle,
    kernel: KernelHandle,
    dimensions: u32,
    grid: Grid<'a>,
    args: &'a [(u32, Arg)],
}

/// The lists that a [`Desc`] points to.
#[derive(Default)]
struct Lists {
    buffers: Vec<ExpCommandBufferUpdateMemobjArgDesc>,
    pointers: Vec<ExpCommandBufferUpdatePointerArgDesc>,
    values: Vec<ExpCommandBufferUpdateValueArgDesc>,
}

impl Change<'_> {
    fn describe(&self, lists: &mut Lists) -> Desc {
        #[allow(non_snake_case, reason = "it is the field's name")]
        for &(argIndex, ref arg) in self.args {
            let value = |size, start| ExpCommandBufferUpdateValueArgDesc {
                argIndex,
                argSize: size,
                pNewValueArg: start,
                ..Default::default()
            };
            match arg {
                Arg::Value(bytes) => {
                    lists.values.push(value(bytes.len(), source(bytes).cast_const()))
                }
                Arg::Sampler(sampler) => {
                    lists
                        .values
                        .push(value(size_of_val(sampler), std::ptr::from_ref(sampler).cast()));
                }
                Arg::Local(size) => lists.values.push(value(*size, null())),
                Arg::Pointer(pointer) => {
                    lists.pointers.push(ExpCommandBufferUpdatePointerArgDesc {
                        argIndex,
                        pNewPointerArg: std::ptr::from_ref(pointer).cast(),
                        ..Default::default()
                    })
                }
                Arg::Buffer(buffer) | Arg::Input(buffer) => {
                    lists.buffers.push(ExpCommandBufferUpdateMemobjArgDesc {
                        argIndex,
                        hNewMemObjArg: *buffer,
                        ..Default::default()
                    });
                }
            }
        }
        Desc {
            hCommand: self.command,
            hNewKernel: self.kernel,
            numNewMemObjArgs: lists.buffers.len() as u32,
            numNewPointerArgs: lists.pointers.len() as u32,
            numNewValueArgs: lists.values.len() as u32,
            newWorkDim: self.dimensions,
            pNewMemObjArgList: or_null(&lists.buffers),
            pNewPointerArgList: or_null(&lists.pointers),
            pNewValueArgList: or_null(&lists.values),
            pNewGlobalWorkOffset: or_null(self.grid.offset).cast_mut(),
            pNewGlobalWorkSize: or_null(self.grid.global).cast_mut(),
            pNewLocalWorkSize: or_null(self.grid.local).cast_mut(),
            ..Default::default()
        }
    }
}

fn update(recorded: &Recorded, changes: &[Change]) -> Outcome<Status> {
    let mut lists = Vec::from_iter(changes.iter().map(|_| Lists::default()));
    let descs =
        Vec::from_iter(changes.iter().zip(&mut lists).map(|(it, lists)| it.describe(lists)));
    Ok(call!(urCommandBufferUpdateKernelLaunchExp(**recorded, descs.len() as u32, descs.as_ptr())))
}

fn update_and_replay(bench: &Bench, recorded: &Recorded, change: Change) -> Outcome {
    statuses! { SUCCESS: update(recorded, &[change]); }
    bench.replay(**recorded)
}

/// Appends a command in one dimension, and gives a change to it that changes nothing.
fn append(at: At, command: impl FnOnce(At) -> Outcome<Status>) -> Outcome<Change<'static>> {
    let mut change = Change { dimensions: 1, ..Default::default() };
    statuses! { SUCCESS: command(At { command: &mut change.command, ..at }); }
    Ok(change)
}

/// An updatable buffer of one command, which has been replayed once.
fn replayed(
    bench: &Bench,
    kinds: Can,
    command: impl FnOnce(At) -> Outcome<Status>,
) -> Outcome<(Recorded, Change<'static>)> {
    bench.needs_updates(kinds)?;
    let mut same = Change::default();
    let recorded = bench.record(Mode::UPDATABLE, |at| append(at, command).map(|it| same = it))?;
    bench.replay(*recorded)?;
    Ok((recorded, same))
}

fn spell(digits: &Digits, digit: u32) -> impl FnOnce(At) -> Outcome<Status> {
    move |at| at.launch(*digits.kernel, Digits::GRID, &digits.args(digit), &[])
}

fn changes_a_value_and_keeps_the_other_arguments(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let digits = Digits::new(bench)?;
        let (recorded, same) = replayed(bench, Can::KERNEL_ARGUMENTS, spell(&digits, 1))?;
        for digit in 2..=4 {
            update_and_replay(
                bench,
                &recorded,
                Change { args: &[(1, Arg::value(digit))], ..same },
            )?;
        }
        update_and_replay(bench, &recorded, same)?;
        check_computed_eq!(digits.read()?, 12_344);
        Ok(())
    })
}

fn changes_pointers_and_buffers(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, usm) = (Digits::new(&bench)?, bench.usm(UsmType::DEVICE, &[2_u32])?);
    let buffers = [bench.buffer(&[3_u32])?, bench.buffer(&[4_u32])?];
    let (recorded, same) = replayed(&bench, Can::KERNEL_ARGUMENTS, spell(&digits, 1))?;
    let [first, second] = buffers.each_ref().map(|buffer| Arg::Buffer(**buffer));
    for arg in [Arg::Pointer(usm.at(0)), first, second, Arg::Pointer(usm.at(0))] {
        update_and_replay(&bench, &recorded, Change { args: &[(0, arg)], ..same })?;
    }
    check_computed_eq!((digits.read()?, usm.read()?), (1, vec![211]));
    check_computed_eq!([bench.read::<u32>(*buffers[0])?, bench.read(*buffers[1])?], [[31], [41]]);
    Ok(())
}

fn replacing_a_freed_argument_lets_it_run_again(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let (recorded, same) = replayed(&bench, Can::KERNEL_ARGUMENTS, spell(&digits, 1))?;
    let replay = || On::new(&bench).replay(*recorded);
    let point_at = |usm: &Usm<u32>| {
        update_and_replay(
            &bench,
            &recorded,
            Change { args: &[(0, Arg::Pointer(usm.at(0)))], ..same },
        )
    };
    let mut current = digits.number;
    for start in [2_u32, 3] {
        current.free()?;
        // It may have the address of the last.
        current = bench.usm(UsmType::DEVICE, &[start])?;
        statuses! {
            ERROR_INVALID_MEM_OBJECT: replay();
            SUCCESS: update(&recorded, &[Change { args: &[(1, Arg::value(5_u32))], ..same }]);
            ERROR_INVALID_MEM_OBJECT: replay();
        }
        point_at(&current)?;
        check_computed_eq!(current.read()?, [10 * start + 5]);
    }
    // Memory that an update has taken out no longer matters.
    let last = bench.usm(UsmType::DEVICE, &[4_u32])?;
    point_at(&last)?;
    current.free()?;
    bench.replay(*recorded)?;
    check_computed_eq!(last.read()?, [455]);
    Ok(())
}

/// A replay in flight keeps the old argument, and the next has the new one.
fn a_free_waits_for_the_replays_that_have_its_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let new = bench.usm(UsmType::DEVICE, &[0_u32])?;
    let (recorded, same) = replayed(&bench, Can::KERNEL_ARGUMENTS, spell(&digits, 1))?;
    let (gate, _) = bench.host_task_gate()?;
    bench.replay(*recorded)?;
    let change = Change { args: &[(0, Arg::Pointer(new.at(0)))], ..same };
    statuses! { SUCCESS: gate.does_not_block(|| update(&recorded, &[change])); }
    gate.blocks(|| digits.number.free())?;
    let (gate, _) = bench.host_task_gate()?;
    bench.replay(*recorded)?;
    gate.blocks(|| new.free())
}

fn changes_the_size_of_local_memory(env: &Env) -> Outcome {
    let (bench, mut model) = (env.bench()?, Vec::from_iter(0..64_u32));
    let (kernel, values) = (bench.kernel(module!("reverse"), c"reverse")?, bench.buffer(&model)?);
    let kinds = Can::KERNEL_ARGUMENTS | Can::GLOBAL_WORK_SIZE | Can::LOCAL_WORK_SIZE;
    let (recorded, same) = replayed(&bench, kinds, |at| {
        let grid = Grid { local: &[4], ..Grid::of(&[4]) };
        at.launch(*kernel, grid, &[Arg::Buffer(*values), Arg::Local(16)], &[])
    })?;
    model[..4].reverse();
    for items in [64, 2, 16] {
        let (grid, args) = (
            Grid { global: &[items], local: &[items], offset: &[] },
            &[(1, Arg::Local(items * 4))],
        );
        update_and_replay(&bench, &recorded, Change { grid, args, ..same })?;
        model[..items].reverse();
    }
    check_computed!(bench.read::<u32>(*values)?, model);
    Ok(())
}

fn changes_each_part_of_the_range(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("ids"), c"locate")?;
    // Only the first work-item has room to report its place, and the others count as one.
    let (visits, place) = (bench.buffer(&[0_u32; 2])?, bench.buffer(&[0_u64; 22])?);
    let args = [Arg::Buffer(*visits), Arg::Buffer(*place), Arg::value(1_u64)];
    let grid = |global, local, offset| Grid { global, local, offset };
    let kinds = Can::GLOBAL_WORK_SIZE | Can::LOCAL_WORK_SIZE | Can::GLOBAL_WORK_OFFSET;
    let (recorded, same) =
        replayed(&bench, kinds, |at| at.launch(*kernel, grid(&[8], &[4], &[]), &args, &[]))?;
    let mut items = 8;
    for (change, whole) in [
        (grid(&[], &[], &[5]), grid(&[8], &[4], &[5])),
        (grid(&[], &[2], &[]), grid(&[8], &[2], &[5])),
        // The old work-group would not fit, so the runtime must choose anew.
        (grid(&[7], &[], &[]), grid(&[7], &[], &[5])),
        (grid(&[6, 4, 2], &[3, 2, 1], &[1, 2, 3]), grid(&[6, 4, 2], &[3, 2, 1], &[1, 2, 3])),
        (grid(&[9, 5], &[], &[0, 0]), grid(&[9, 5], &[], &[0, 0])),
    ] {
        let dimensions = whole.global.len() as u32;
        update_and_replay(&bench, &recorded, Change { dimensions, grid: change, ..same })?;
        items += whole.global.iter().product::<usize>() as u32;
        check_computed_eq!(bench.read::<u32>(*visits)?.iter().sum::<u32>(), items);
        let place = bench.read::<u64>(*place)?;
        for (field, expected) in [(2, whole.global), (3, whole.offset), (5, whole.local)] {
            let found = place[field..].iter().step_by(7).map(|&size| size as usize);
            let found = Vec::from_iter(found.take(expected.len()));
            check!(computed(found == expected), "after {change:?} there is {found:?} for {expected:?}");
        }
    }
    Ok(())
}

fn changes_the_kernel_to_an_alternative_and_back(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, add) = (Digits::new(&bench)?, bench.kernel(module!("basic"), c"add")?);
    let nothing = bench.kernel(module!("pointers"), c"nothing")?;
    let (recorded, same) = replayed(&bench, Can::KERNEL_HANDLE | Can::KERNEL_ARGUMENTS, |at| {
        at.launch(*digits.kernel, Digits::GRID, &digits.args(1), &[*add, *nothing])
    })?;
    let args = |value| Vec::from_iter((0..).zip(digits.args(value)));
    update_and_replay(&bench, &recorded, Change { kernel: *add, args: &args(20), ..same })?;
    // A change that names no kernel keeps the alternative.
    update_and_replay(&bench, &recorded, Change { args: &[(1, Arg::value(300))], ..same })?;
    update_and_replay(&bench, &recorded, Change { kernel: *nothing, ..same })?;
    update_and_replay(
        &bench,
        &recorded,
        Change { kernel: *digits.kernel, args: &args(4), ..same },
    )?;
    check_computed_eq!(digits.read()?, 3214);
    Ok(())
}

fn changes_several_commands_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs_updates(Can::KERNEL_ARGUMENTS)?;
    let (digits, mut same) = (Digits::new(&bench)?, Vec::new());
    let recorded = bench.record(Mode::UPDATABLE, |at| {
        (1..=3).try_for_each(|digit| append(at, spell(&digits, digit)).map(|it| same.push(it)))
    })?;
    bench.replay(*recorded)?;
    let [seven, eight, nine] = [7, 8, 9].map(|digit| [(1, Arg::value(digit))]);
    // Two changes to one command add up.
    let changes = [(2, &seven[..]), (0, &eight), (2, &nine), (0, &[])];
    let changes = changes.map(|(at, args)| Change { args, ..same[at] });
    statuses! { SUCCESS: update(&recorded, &changes); }
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 123_829);
    Ok(())
}

fn leaves_a_replay_in_flight_alone(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let digits = Digits::new(bench)?;
        let (recorded, same) = replayed(bench, Can::KERNEL_ARGUMENTS, spell(&digits, 1))?;
        let (gate, running) = bench.gate()?;
        bench.replay_after(*recorded, &[*running])?;
        gate.open_during(|| {
            [2, 3].into_iter().try_for_each(|digit| {
                update_and_replay(
                    bench,
                    &recorded,
                    Change { args: &[(1, Arg::value(digit))], ..same },
                )
            })
        })?;
        check_computed_eq!(digits.read()?, 1123);
        Ok(())
    })
}

fn a_new_buffer_moves_to_the_device(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    let (bench, peer) = (&benches[0], &benches[1]);
    let (digits, buffer) = (Digits::new(bench)?, bench.buffer(&[0_u32])?);
    let (recorded, same) = replayed(bench, Can::KERNEL_ARGUMENTS, spell(&digits, 1))?;
    let args = &[(0, Arg::Buffer(*buffer))];
    statuses! { SUCCESS: update(&recorded, &[Change { args, ..same }]); }
    for digit in [2, 3] {
        let args = [Arg::Buffer(*buffer), Arg::value(digit)];
        let there = peer.launch_after(*digits.kernel, Digits::GRID, &args, &[])?;
        wait(&[*bench.replay_after(*recorded, &[*there])?])?;
    }
    check_computed!(peer.read::<u32>(*buffer)?, [2131]);
    Ok(())
}

fn a_refused_update_changes_nothing(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let all = Can::KERNEL_ARGUMENTS | Can::GLOBAL_WORK_SIZE | Can::LOCAL_WORK_SIZE;
    let digits = Digits::new(&bench)?;
    let (_other, foreign) = replayed(&bench, all | Can::KERNEL_HANDLE, spell(&digits, 1))?;
    let (add, stranger) =
        (bench.kernel(module!("basic"), c"add")?, bench.kernel(module!("basic"), c"add")?);
    let recorded = bench.command_buffer(Mode::UPDATABLE)?;
    let at = At::new(*recorded);
    let same = append(at, |at| at.launch(*digits.kernel, Digits::GRID, &digits.args(2), &[*add]))?;
    let hint = append(at, |at| at.advise(digits.number.at(0), 4, UsmAdviceFlags::DEFAULT))?;
    ok!(urCommandBufferFinalizeExp(*recorded));

    let nine = [(1, Arg::value(9))];
    let after_a_good_one = |bad| update(&recorded, &[Change { args: &nine, ..same }, bad]);
    let (beyond, wide) = ([(2, Arg::value(9))], [(1, Arg::value(9_u64))]);
    let only_offset = Grid { offset: &[0, 0], ..Grid::default() };
    let huge = Grid { local: &[1 << 24], ..Grid::of(&[1 << 24]) };
    statuses! {
        ERROR_INVALID_NULL_HANDLE: after_a_good_one(Change { command: Default::default(), ..same });
        ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP:
            after_a_good_one(foreign), after_a_good_one(hint);
        ERROR_INVALID_KERNEL_ARGUMENT_INDEX: after_a_good_one(Change { args: &beyond, ..same });
        ERROR_INVALID_KERNEL_ARGUMENT_SIZE: after_a_good_one(Change { args: &wide, ..same });
        ERROR_INVALID_WORK_DIMENSION:
            after_a_good_one(Change { dimensions: 0, ..same }),
            after_a_good_one(Change { dimensions: 4, ..same });
        ERROR_INVALID_WORK_GROUP_SIZE: after_a_good_one(Change { grid: huge, ..same });
        ERROR_INVALID_VALUE:
            after_a_good_one(Change { kernel: *stranger, ..same }),
            after_a_good_one(Change { dimensions: 2, grid: Grid::of(&[1, 1]), ..same }),
            after_a_good_one(Change { dimensions: 2, grid: only_offset, ..same });
    }
    let desc = same.describe(&mut Lists::default());
    refusals! { urCommandBufferUpdateKernelLaunchExp:
        (*recorded, 0, &desc) => ERROR_INVALID_SIZE,
        (*recorded, 1, null()) => ERROR_INVALID_NULL_POINTER,
        (*recorded, 1, &Desc { numNewValueArgs: 1, ..desc }) => ERROR_INVALID_NULL_POINTER,
    }
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 12);
    recovers(&bench)
}

fn needs_an_updatable_and_finalised_buffer(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, open) = (Digits::new(&bench)?, bench.command_buffer(Mode::UPDATABLE)?);
    let (same, fixed) =
        (append(At::new(*open), spell(&digits, 1))?, bench.record(Mode::PLAIN, |_| Ok(()))?);
    statuses! { ERROR_INVALID_OPERATION: update(&open, &[same]), update(&fixed, &[same]); }
    Ok(())
}

fn gives_a_command_a_new_event(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let mut first = EventHandle::NULL;
    let (recorded, same) =
        replayed(&bench, Can::EVENTS, |at| spell(&digits, 1)(At { event: &mut first, ..at }))?;
    let first = Owned::new(first)?;
    wait(&[*first])?;
    let second = create!(urCommandBufferUpdateSignalEventExp(same.command));
    check!(*second != *first);
    let (gate, _) = bench.gate()?;
    bench.replay(*recorded)?;
    let last = digits.launch(&other, 2, &[*second])?;
    other.holds_back(*last)?;
    // The old event has no part in this replay.
    wait(&[*first])?;
    gate.open();
    wait(&[*last])?;
    check_computed_eq!(digits.read()?, 112);
    Ok(())
}

fn changes_the_events_that_a_command_waits_for(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other, old) =
        (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?, bench.marker(&[])?);
    let (recorded, same) =
        replayed(&bench, Can::EVENTS, |at| spell(&digits, 1)(At { count: 1, wait: &*old, ..at }))?;
    bench.finish()?;
    let (gate, _) = other.gate()?;
    ok!(urCommandBufferUpdateWaitEventsExp(same.command, 1, &*digits.launch(&other, 2, &[])?));
    bench.holds_back(*bench.replay_after(*recorded, &[])?)?;
    gate.open();
    check_computed_eq!(digits.read()?, 121);
    Ok(())
}

fn updates_of_events_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs_updates(Can::EVENTS)?;
    let (digits, event) = (Digits::new(&bench)?, bench.marker(&[])?);
    let (recorded, mut signal) = (bench.command_buffer(Mode::UPDATABLE)?, EventHandle::NULL);
    let at = At::new(*recorded);
    let both = append(At { count: 1, wait: &*event, event: &mut signal, ..at }, spell(&digits, 1))?;
    let (_signal, neither) = (Owned::new(signal)?, append(at, spell(&digits, 2))?.command);
    let both = both.command;
    refused!(ERROR_INVALID_OPERATION, urCommandBufferUpdateSignalEventExp(both, &mut signal));
    refused!(ERROR_INVALID_OPERATION, urCommandBufferUpdateWaitEventsExp(both, 1, &*event));
    ok!(urCommandBufferFinalizeExp(*recorded));
    refusals! { urCommandBufferUpdateSignalEventExp:
        (both, null_mut()) => ERROR_INVALID_NULL_POINTER,
        (neither, &mut signal) => ERROR_INVALID_OPERATION,
    }
    refusals! { urCommandBufferUpdateWaitEventsExp:
        (both, 1, null()) => ERROR_INVALID_EVENT_WAIT_LIST,
        (both, 0, &*event) => ERROR_INVALID_EVENT_WAIT_LIST,
        (both, 0, null()) => ERROR_INVALID_EVENT_WAIT_LIST,
        (both, 2, [*event; 2].as_ptr()) => ERROR_INVALID_EVENT_WAIT_LIST,
        (neither, 1, &*event) => ERROR_INVALID_EVENT_WAIT_LIST,
    }
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 12);
    Ok(())
}
