//! Index spaces: every work-item runs once, and its ids agree with each other and with the launch.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    ids_agree_in_one_dimension: Smoke,
    ids_agree_in_two_dimensions,
    ids_agree_in_three_dimensions,
    ids_agree_in_the_largest_work_group,
    offsets_beyond_32_bits_are_right_or_refused,
    more_than_65535_rows_of_groups_are_right_or_refused,
    ranges_around_2_to_the_31_are_right_or_refused: Nightly,
    ranges_around_2_to_the_32_are_right_or_refused: Nightly,
    odd_ranges_beyond_31_bits_are_right_or_refused: Nightly,
    planes_beyond_32_bits_are_right_or_refused: Nightly,
];

/// How many numbers `ids.cl` has in an `Axis`, and in a `Place`.
const AXIS: usize = 7;
const PLACE: usize = 1 + 3 * AXIS;

/// `sample` counts one work-item in this many.
const STRIDE: usize = 1 << 20;

/// The codes that a launch has for a range that the device cannot run.
pub const REFUSALS: [Status; 4] = [
    Status::ERROR_INVALID_VALUE,
    Status::ERROR_INVALID_WORK_DIMENSION,
    Status::ERROR_INVALID_WORK_GROUP_SIZE,
    Status::ERROR_OUT_OF_RESOURCES,
];

/// What the work-item with this linear id must report, in work-groups of `local`.
fn place(grid: Grid, local: [usize; 3], mut linear: usize) -> Vec<u64> {
    let (mut place, mut stride) = (vec![0], 1);
    for (axis, local) in local.into_iter().enumerate() {
        let size = grid.global.get(axis).copied().unwrap_or(1);
        let offset = grid.offset.get(axis).copied().unwrap_or(0);
        let id = linear % size;
        place[0] += id % local * stride;
        place.extend([offset + id, size, offset, id % local, local, id / local, size / local]);
        (linear, stride) = (linear / size, stride * local);
    }
    place.into_iter().map(|number| number as u64).collect()
}

/// Launches `locate`, and checks every work-item if that succeeds, and that none ran if not.
pub fn locate(bench: &Bench, kernel: KernelHandle, grid: Grid) -> Outcome<Status> {
    let count = grid.global.iter().product();
    let visits = bench.buffer(&vec![0_u32; count + 1])?;
    let places = bench.buffer(&vec![0_u64; count * PLACE])?;
    let args = [Arg::Buffer(*visits), Arg::Buffer(*places), Arg::value(count as u64)];
    let status = bench.try_launch(kernel, grid, &args, &[], null_mut())?;

    let mut once = vec![u32::from(status == Status::SUCCESS); count];
    once.push(0);
    check!(computed(bench.read::<u32>(*visits)? == once), "{grid:?} gave {status:?}, and wrong visits");
    if status == Status::SUCCESS {
        let places = bench.read::<u64>(*places)?;
        // Where the runtime chooses the work-group, all must agree with the first work-item.
        let chosen = |axis: usize| (places[1 + axis * AXIS + 4] as usize).max(1);
        let local = [0, 1, 2].map(|axis| grid.local.get(axis).copied().unwrap_or(chosen(axis)));
        for (linear, seen) in places.chunks(PLACE).enumerate() {
            let expected = place(grid, local, linear);
            check!(computed(seen == expected), "item {linear} of {grid:?} is {seen:?}, not {expected:?}");
        }
    }
    Ok(status)
}

/// Runs each range and work-group, with and without the offset.
fn ids_agree(env: &Env, offset: &[usize], shapes: &[(&[usize], &[usize])]) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("ids"), c"locate")?;
    for &(global, local) in shapes {
        for offset in [&[], offset] {
            check_eq!(locate(&bench, *kernel, Grid { global, local, offset })?, Status::SUCCESS);
        }
    }
    Ok(())
}

fn ids_agree_in_one_dimension(env: &Env) -> Outcome {
    ids_agree(env, &[13], &[(&[1], &[]), (&[1009], &[]), (&[105], &[7])])
}

fn ids_agree_in_two_dimensions(env: &Env) -> Outcome {
    ids_agree(env, &[5, 1001], &[(&[1, 67], &[]), (&[21, 10], &[3, 5])])
}

fn ids_agree_in_three_dimensions(env: &Env) -> Outcome {
    ids_agree(env, &[7, 11, 2], &[(&[11, 3, 7], &[]), (&[6, 9, 10], &[2, 3, 5])])
}

fn ids_agree_in_the_largest_work_group(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("ids"), c"locate")?;
    let name = KernelGroupInfo::WORK_GROUP_SIZE;
    let most = query!(usize, urKernelGetGroupInfo(*kernel, env.device, name));
    let side = query!([usize], urDeviceGetInfo(env.device, DeviceInfo::MAX_WORK_ITEM_SIZES))[0];
    let grid = Grid { global: &[2 * most.min(side)], local: &[most.min(side)], offset: &[] };
    check_eq!(locate(&bench, *kernel, grid)?, Status::SUCCESS);
    Ok(())
}

fn offsets_beyond_32_bits_are_right_or_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("ids"), c"locate")?;
    for offset in [(1 << 31) - 50, (1 << 32) - 50, 1 << 40] {
        let grid = Grid { global: &[105], local: &[7], offset: &[offset] };
        let status = locate(&bench, *kernel, grid)?;
        check!(status == Status::SUCCESS || REFUSALS.contains(&status), "{grid:?}: {status:?}");
    }
    Ok(())
}

/// Runs each range and work-group. A sample of the work-items must run once, or none at all.
fn right_or_refused(env: &Env, shapes: &[(&[usize], &[usize])]) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("ids"), c"sample")?;
    for &(global, local) in shapes {
        let (grid, count) = (Grid { global, local, offset: &[] }, global.iter().product::<usize>());
        let samples = count.div_ceil(STRIDE) + 1;
        let visits = bench.buffer(&vec![0_u32; samples + 1])?;
        let args = [Arg::Buffer(*visits), Arg::value(count as u64)];
        let status = bench.try_launch(*kernel, grid, &args, &[], null_mut())?;
        check!(status == Status::SUCCESS || REFUSALS.contains(&status), "{grid:?}: {status:?}");

        let mut once = vec![u32::from(status == Status::SUCCESS); samples];
        once.push(0);
        check!(computed(bench.read::<u32>(*visits)? == once), "{grid:?} gave {status:?}, and wrong visits");
    }
    Ok(())
}

/// Some GPUs have 16 bits for a group's second and third ids.
fn more_than_65535_rows_of_groups_are_right_or_refused(env: &Env) -> Outcome {
    right_or_refused(env, &[(&[16, 70_001], &[16, 1])])
}

fn around(env: &Env, size: usize) -> Outcome {
    right_or_refused(env, &[(&[size - 256], &[256]), (&[size], &[]), (&[size + 256], &[256])])
}

fn ranges_around_2_to_the_31_are_right_or_refused(env: &Env) -> Outcome {
    around(env, 1 << 31)
}

fn ranges_around_2_to_the_32_are_right_or_refused(env: &Env) -> Outcome {
    around(env, 1 << 32)
}

fn odd_ranges_beyond_31_bits_are_right_or_refused(env: &Env) -> Outcome {
    right_or_refused(
        env,
        &[(&[(1 << 31) + 1], &[]), (&[(1 << 32) - 1], &[]), (&[(1 << 32) + 1], &[])],
    )
}

fn planes_beyond_32_bits_are_right_or_refused(env: &Env) -> Outcome {
    right_or_refused(env, &[(&[1 << 17, (1 << 15) + 1], &[256, 1])])
}
