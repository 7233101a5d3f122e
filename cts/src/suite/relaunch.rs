//! Launching one kernel again and again. A runtime may remember what the driver was told before,
//! and must never let that show.

use super::program::BASIC;
use crate::harness::{gate::wait, prelude::*};

pub const TESTS: &[Test] = tests![
    each_launch_gets_its_own_arguments,
    reaches_memory_that_took_the_place_of_earlier_memory,
    freeing_large_memory_leaves_it_to_a_launch_in_flight,
    a_twin_from_the_native_handle_leaves_no_arguments_behind,
    an_event_may_replace_the_one_that_it_follows,
];

fn add(bench: &Bench, kernel: KernelHandle, to: Arg, amount: u32) -> Outcome {
    bench.launch(kernel, Grid::of(&[1]), &[to, Arg::value(amount)])
}

/// Few targets and amounts, so that launches often repeat an earlier one in whole or in part.
fn each_launch_gets_its_own_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, usm) = (bench.kernel(BASIC, c"add")?, bench.usm(UsmType::DEVICE, &[0_u32; 256])?);
    let buffers = [bench.buffer(&[0_u32])?, bench.buffer(&[0_u32])?];
    let mut targets = Vec::from_iter(buffers.iter().map(|buffer| Arg::Buffer(**buffer)));
    targets.extend((0..4).map(|place| Arg::Pointer(usm.at(64 * place))));
    let (mut random, mut sums) = (Random(1), [0; 6]);
    for _ in 0..300 {
        let (target, amount) = (random.within(0..6), random.within(1..3) as u32);
        add(&bench, *kernel, targets[target].clone(), amount)?;
        sums[target] += amount;
    }
    let mut found = [bench.read::<u32>(*buffers[0])?, bench.read(*buffers[1])?].concat();
    found.extend(usm.read()?.into_iter().step_by(64));
    check_computed!(found, sums);
    Ok(())
}

fn reaches_memory_that_took_the_place_of_earlier_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(BASIC, c"add")?;
    for first in 0..20_u32 {
        let buffer = bench.buffer(&[first])?;
        add(&bench, *kernel, Arg::Buffer(*buffer), 1)?;
        check_computed_eq!(bench.read::<u32>(*buffer)?, [first + 1]);
    }
    for first in 0..20_u32 {
        let kind = [UsmType::DEVICE, UsmType::HOST][first as usize / 2 % 2];
        let usm = bench.usm(kind, &[first])?;
        add(&bench, *kernel, Arg::Pointer(usm.at(0)), 1)?;
        check_computed_eq!(usm.read()?, [first + 1]);
    }
    Ok(())
}

/// The memory is more than a pool keeps. If it went at once, the launch would fault.
fn freeing_large_memory_leaves_it_to_a_launch_in_flight(env: &Env) -> Outcome {
    const SIZE: usize = 100 << 20;
    let bench = env.bench()?;
    bench.needs_usm(UsmType::DEVICE)?;
    let (context, kernel) = (*bench.context, bench.kernel(BASIC, c"add")?);
    for releases_queue in [false, true] {
        let (own, mut start) = (bench.sibling(QueueFlags::EMPTY)?, null_mut());
        ok!(urUSMDeviceAlloc(context, bench.device, null(), UsmPoolHandle::NULL, SIZE, &mut start));
        let (gate, gated) = bench.gate()?;
        let args = [Arg::Pointer(start), Arg::value(1_u32)];
        let launched = own.launch_after(*kernel, Grid::of(&[1]), &args, &[*gated])?;
        let kept = (!releases_queue).then_some((own, launched));
        let freed = gate.open_during(|| -> Outcome<_> { Ok(call!(urUSMFree(context, start))) });
        check_eq!(freed?, Status::SUCCESS);
        kept.map_or(Ok(()), |(_, launched)| wait(&[*launched]))?;
    }
    bench.adds(*kernel)
}

fn a_twin_from_the_native_handle_leaves_no_arguments_behind(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (context, program) = (*bench.context, bench.build(BASIC)?);
    let kernel = create!(urKernelCreate(*program, c"add".as_ptr()));
    let sums = [bench.buffer(&[0_u32])?, bench.buffer(&[0_u32])?];
    add(&bench, *kernel, Arg::Buffer(*sums[0]), 1)?;
    let (native, mut twin) = (native!(urKernelGetNativeHandle(*kernel)), KernelHandle::NULL);
    let status =
        call!(urKernelCreateWithNativeHandle(native, context, *program, null(), &mut twin));
    needs!(status != Status::ERROR_UNSUPPORTED_FEATURE, "native kernels");
    check_eq!(status, Status::SUCCESS);
    let twin = Owned::new(twin)?;
    for _ in 0..2 {
        add(&bench, *twin, Arg::Buffer(*sums[1]), 10)?;
        add(&bench, *kernel, Arg::Buffer(*sums[0]), 1)?;
    }
    check_computed_eq!([bench.read::<u32>(*sums[0])?, bench.read(*sums[1])?], [[3], [20]]);
    Ok(())
}

/// `phEvent` is `phEventWaitList`, as in many a C program's loop.
fn an_event_may_replace_the_one_that_it_follows(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, sum) = (bench.kernel(BASIC, c"add")?, bench.buffer(&[0_u32])?);
    let args = [Arg::Buffer(*sum), Arg::value(1_u32)];
    let first = bench.launch_after(*kernel, Grid::of(&[1]), &args, &[])?;
    let (list, mut event, none) = (Arg::list(&args), *first, null());
    let (queue, list, place) = (*bench.queue, list.as_ptr(), &raw mut event);
    #[rustfmt::skip]
    ok!(urEnqueueKernelLaunchWithArgsExp(
        queue, *kernel, 1, none, &1, none, 2, list, null(), 1, place, place,
    ));
    let second = Owned::new(event)?;
    check!(*second != *first);
    check_computed_eq!(bench.read::<u32>(*sum)?, [2]);
    Ok(())
}
