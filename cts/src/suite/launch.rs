//! Launches with every kind of argument, with required work-groups, and from many threads.

use std::ffi::CStr;

use super::{kernel::suggestions, program::BASIC};
use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    passes_scalars_of_each_width: Smoke,
    passes_vectors,
    passes_structures_by_value,
    passes_forty_arguments,
    needs_no_arguments,
    passes_pointers_into_each_kind_of_usm: Smoke,
    passes_null_for_a_pointer_or_a_buffer,
    passes_a_buffer_as_constant_memory,
    keeps_local_arrays_apart: Smoke,
    takes_arguments_in_any_order,
    copies_values_before_it_returns,
    uses_the_required_work_group,
    uses_the_suggested_work_group,
    threads_share_a_kernel_but_not_its_arguments: Threads,
];

/// What `items` work-items of a kernel in `values.cl` report, which must be `expected`.
fn reports(env: &Env, name: &CStr, items: usize, values: &[Arg], expected: &[u64]) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("values"), name)?;
    let out = bench.buffer(&vec![0_u64; expected.len()])?;
    bench.launch(*kernel, Grid::of(&[items]), &[&[Arg::Buffer(*out)], values].concat())?;
    check_computed!(bench.read::<u64>(*out)?, expected);
    Ok(())
}

/// A value made of these fields, each with its size in bytes. Padding is a field too.
fn record(fields: &[(u64, usize)]) -> Arg {
    let bytes = |&(value, size): &(u64, usize)| value.to_le_bytes().into_iter().take(size);
    Arg::Value(fields.iter().flat_map(bytes).collect())
}

const LONG: u64 = 0xfedc_ba98_7654_3210;
const PADDING: u64 = u64::MAX;

fn passes_scalars_of_each_width(env: &Env) -> Outcome {
    let values = [0xf1, LONG, 0xf2f3, 1.5_f32.to_bits().into(), 0xf4f5_f6f7];
    let args = values.into_iter().zip([1, 8, 2, 4, 4]).map(|field| record(&[field]));
    reports(env, c"scalars", 1, &Vec::from_iter(args), &values)
}

/// A vector of three has the size of one of four.
fn passes_vectors(env: &Env) -> Outcome {
    let args = [
        record(&[(1, 1), (2, 1)]),
        record(&[(3, 4), (4, 4), (5, 4), (PADDING, 4)]),
        record(&[(6, 8), (LONG, 8)]),
    ];
    reports(env, c"vectors", 1, &args, &[1, 2, 3, 4, 5, 6, LONG])
}

fn passes_structures_by_value(env: &Env) -> Outcome {
    let packed = record(&[(1, 1), (0xa1b2_c3d4, 4)]);
    let padded =
        record(&[(2, 1), (PADDING, 7), (LONG, 8), (10, 2), (20, 2), (30, 2), (PADDING, 2)]);
    let seen = |c: [u64; 3]| [&[1, 0xa1b2_c3d4, 2, LONG], &c[..]].concat();
    let expected = [[11, 20, 30], [10, 21, 30], [10, 20, 31]].map(seen).concat();
    reports(env, c"structures", 3, &[packed, padded], &expected)
}

fn passes_forty_arguments(env: &Env) -> Outcome {
    let args = Vec::from_iter((100_u32..140).map(Arg::value));
    reports(env, c"forty", 1, &args, &Vec::from_iter(100..140))
}

fn needs_no_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("pointers"), c"nothing")?;
    let event = bench.launch_after(*kernel, Grid::of(&[5]), &[], &[])?;
    ok!(urEventWait(1, &*event));
    let command = query!(Command, urEventGetInfo(*event, EventInfo::COMMAND_TYPE));
    check_eq!(command, Command::KERNEL_LAUNCH);
    Ok(())
}

fn passes_pointers_into_each_kind_of_usm(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs_usm(UsmType::DEVICE)?;
    let kernel = bench.kernel(BASIC, c"add")?;
    for kind in [UsmType::DEVICE, UsmType::HOST, UsmType::SHARED] {
        if matches!(bench.needs_usm(kind), Err(Stop::Unsupported(_))) {
            continue;
        }
        let usm = bench.usm(kind, &[1_u32, 2, 3, 4])?;
        bench.launch(*kernel, Grid::of(&[2]), &[Arg::Pointer(usm.at(1)), Arg::value(10_u32)])?;
        check_computed_eq!((kind, usm.read()?), (kind, vec![1, 12, 13, 4]));
    }
    Ok(())
}

/// Each null follows an argument that is not, so that a stale one would show.
fn passes_null_for_a_pointer_or_a_buffer(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("pointers"), c"load_or_seven")?;
    let (out, five) = (bench.buffer(&[0_u32])?, bench.buffer(&[5_u32])?);
    for null in [Arg::Pointer(null_mut()), Arg::Buffer(MemHandle::NULL)] {
        for (from, expected) in [(Arg::Buffer(*five), 5), (null, 7)] {
            bench.launch(*kernel, Grid::of(&[1]), &[Arg::Buffer(*out), from])?;
            check_computed_eq!(bench.read::<u32>(*out)?, [expected]);
        }
    }
    Ok(())
}

fn passes_a_buffer_as_constant_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("pointers"), c"load_constant")?;
    let (out, from) = (bench.buffer(&[0_u32])?, bench.buffer(&[5_u32, 6])?);
    bench.launch(*kernel, Grid::of(&[1]), &[Arg::Buffer(*out), Arg::Buffer(*from)])?;
    check_computed_eq!(bench.read::<u32>(*out)?, [6]);
    Ok(())
}

/// The arrays grow between the launches, and 3 bytes leave the next one to be aligned.
fn keeps_local_arrays_apart(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("groups"), c"mirror")?;
    let values = Vec::from_iter(1..=96_u32);
    for group in [3, 16] {
        let buffer = bench.buffer(&values)?;
        let args = [Arg::Buffer(*buffer), Arg::Local(group), Arg::Local(8 * group)];
        bench.launch(*kernel, Grid { global: &[96], local: &[group], offset: &[] }, &args)?;
        let mirrored = values.chunks(group).flat_map(|group| group.iter().rev());
        check_computed!(bench.read::<u32>(*buffer)?, Vec::from_iter(mirrored.map(|v| 10_101 * v)));
    }
    Ok(())
}

fn takes_arguments_in_any_order(env: &Env) -> Outcome {
    let mut launch = super::launch_errors::Add::new(env)?;
    launch.list.reverse();
    launch.runs(launch.call())
}

fn copies_values_before_it_returns(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, sum) = (bench.kernel(BASIC, c"add")?, bench.buffer(&[0_u32])?);
    let mut args = [Arg::Buffer(*sum), Arg::value(0_u32)];
    for amount in 1..=200_u8 {
        if let Arg::Value(bytes) = &mut args[1] {
            bytes[0] = amount;
        }
        bench.launch(*kernel, Grid::of(&[1]), &args)?;
    }
    check_computed_eq!(bench.read::<u32>(*sum)?, [(1..=200).sum::<u32>()]);
    Ok(())
}

fn uses_the_required_work_group(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("groups"), c"four_by_two")?;
    for local in [&[4, 2][..], &[]] {
        let sides = bench.buffer(&[0_u32; 2])?;
        let grid = Grid { global: &[16, 16], local, offset: &[] };
        bench.launch(*kernel, grid, &[Arg::Buffer(*sides)])?;
        check_computed_eq!(bench.read::<u32>(*sides)?, [4, 2]);
    }
    Ok(())
}

/// There are more ranges than a runtime would remember, and each comes twice.
fn uses_the_suggested_work_group(env: &Env) -> Outcome {
    /// Where the first work-item of `locate` reports each side of its work-group.
    const SIDES: [usize; 3] = [5, 12, 19];
    let ranges = [&[1024][..], &[1000], &[4800], &[1009], &[1 << 18], &[1024, 2], &[30, 49], &[4, 6, 100], &[1]];
    for bench in [env.bench()?].iter().chain(&env.benches(QueueFlags::EMPTY).unwrap_or_default()) {
        let kernel = bench.kernel(module!("ids"), c"locate")?;
        let (visits, place) = (bench.buffer(&[0_u32; 2])?, bench.buffer(&[0_u64; 22])?);
        let args = [Arg::Buffer(*visits), Arg::Buffer(*place), Arg::value(1_u64)];
        for global in ranges.into_iter().chain(ranges.into_iter().rev()) {
            bench.launch(*kernel, Grid::of(global), &args)?;
            let seen = bench.read::<u64>(*place)?;
            let used = Vec::from_iter(SIDES[..global.len()].iter().map(|&at| seen[at] as usize));
            for suggested in suggestions(bench, *kernel, global, &args)? {
                check!(computed(used == suggested), "{global:?} ran in groups of {used:?}, not {suggested:?}");
            }
        }
    }
    Ok(())
}

fn threads_share_a_kernel_but_not_its_arguments(env: &Env) -> Outcome {
    const LAUNCHES: u32 = 500;
    let bench = env.bench()?;
    let kernel = bench.kernel(BASIC, c"add")?;
    on_threads(8, |thread| {
        let (own, amount) = (bench.sibling(QueueFlags::EMPTY)?, thread as u32 + 1);
        let sums = own.buffer(&[0_u32; 3])?;
        for _ in 0..LAUNCHES {
            own.launch(*kernel, Grid::of(&[3]), &[Arg::Buffer(*sums), Arg::value(amount)])?;
        }
        check_computed_eq!(own.read::<u32>(*sums)?, [LAUNCHES * amount; 3]);
        Ok(())
    })
}
