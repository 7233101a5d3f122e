//! Reads, writes, copies, fills and maps of buffers, on queues of both orders.

use super::buffer::{origin_step, part};
use crate::harness::{commands::*, prelude::*};

pub const TESTS: &[Test] = tests![
    writes_and_reads_touch_only_their_range: Smoke,
    a_blocking_call_is_done_with_host_memory_when_it_returns: Synchronization,
    copies_between_buffers_and_within_one,
    fills_with_patterns_of_each_power_of_two,
    fills_with_patterns_of_other_sizes: Hardening,
    a_mapping_shows_and_takes_bytes: Smoke,
    several_mappings_are_open_at_once,
    read_and_write_refuse_bad_arguments,
    copy_refuses_bad_arguments,
    fill_refuses_bad_arguments,
    map_and_unmap_refuse_bad_arguments,
    refuses_ranges_past_the_end,
    refuses_ranges_that_overflow: Hardening,
    refuses_a_copy_that_overlaps_itself: Hardening,
    refuses_a_buffer_of_another_context: Hardening,
    refuses_to_unmap_what_is_not_mapped: Hardening,
];

const SIZE: usize = 70_001;

/// Offsets and sizes: everything, each end, and aligned and odd runs.
const RANGES: [(usize, usize); 6] =
    [(0, SIZE), (0, 1), (SIZE - 1, 1), (4096, 4096), (3, 65_537), (1021, 7)];

fn writes_and_reads_touch_only_their_range(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let mut random = Random(1);
        let mut model = random.bytes(SIZE);
        let buffer = bench.buffer(&model)?;
        for (offset, size) in RANGES {
            let (data, mut back) = (random.bytes(size), vec![0; size + 1]);
            let mut steps = Sequence::default();
            steps.then(bench, |on| on.write(*buffer, false, offset, size, source(&data)))?;
            steps.then(bench, |on| on.read(*buffer, false, offset, size, target(&mut back)))?;
            steps.wait()?;
            check_same!(back, [&data[..], &[0]].concat());
            model[offset..][..size].copy_from_slice(&data);
            check_same!(bench.read::<u8>(*buffer)?, model);
        }
        Ok(())
    })
}

fn a_blocking_call_is_done_with_host_memory_when_it_returns(env: &Env) -> Outcome {
    const SIZE: usize = 4 << 20;
    in_each_order(env, |bench| {
        let mut host = vec![1_u8; SIZE];
        let buffer = bench.buffer(&host)?;
        let mut steps = Sequence::default();
        host.fill(2);
        steps.then(bench, |on| on.write(*buffer, true, 0, SIZE, source(&host)))?;
        host.fill(3);
        steps.then(bench, |on| on.read(*buffer, true, 0, SIZE, target(&mut host)))?;
        check_eq!(host.iter().rposition(|&byte| byte != 2), None);
        Ok(())
    })
}

fn copies_between_buffers_and_within_one(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (data, mut model) = (Random(1).bytes(SIZE), Random(2).bytes(2 * SIZE));
        let (from, to) = (bench.buffer(&data)?, bench.buffer(&model)?);
        for (offset, size) in RANGES {
            // The second copy's ranges touch, but don't overlap.
            let (at, mut steps) = (SIZE - offset - size, Sequence::default());
            steps.then(bench, |on| on.copy(*from, *to, offset, at, size))?;
            steps.then(bench, |on| on.copy(*to, *to, at, at + size, size))?;
            model[at..][..size].copy_from_slice(&data[offset..][..size]);
            model.copy_within(at..at + size, at + size);
            check_computed!(bench.read::<u8>(*to)?, model);
        }
        check_same!(bench.read::<u8>(*from)?, data);
        Ok(())
    })
}

/// Fills short and long runs of a buffer, and of a sub-buffer, whose origin is no multiple of most
/// patterns.
fn check_fills(env: &Env, pattern_sizes: &[usize]) -> Outcome {
    const SIZE: usize = 400_000;
    let step = origin_step(env.device)?;
    let mut random = Random(1);
    let first = random.bytes(step + SIZE);
    in_each_order(env, |bench| {
        let (whole, mut model) = (bench.buffer(&first)?, first.clone());
        let part = part(*whole, step, SIZE)?;
        for &length in pattern_sizes {
            for (buffer, origin) in [(*whole, 0), (*part, step)] {
                for (offset, size) in [(0, length), (length, (SIZE / length - 2) * length)] {
                    let mut pattern = random.bytes(length);
                    fill(&mut model[origin + offset..][..size], &pattern);
                    let (mut steps, bytes) = (Sequence::default(), source(&pattern));
                    steps.then(bench, |on| on.fill(buffer, bytes, length, offset, size))?;
                    // The pattern is the caller's again once the call returns.
                    pattern.fill(0);
                    let same = bench.read::<u8>(*whole)? == model;
                    check!(computed(same), "{size} bytes at {origin} + {offset}, in patterns of {length}");
                }
            }
        }
        Ok(())
    })
}

fn fills_with_patterns_of_each_power_of_two(env: &Env) -> Outcome {
    check_fills(env, &[1, 2, 4, 8, 16, 32, 64, 128, 256, 4096])
}

/// `ur_api.h` forbids these, but SYCL fills with any type.
fn fills_with_patterns_of_other_sizes(env: &Env) -> Outcome {
    check_fills(env, &[3, 12, 24, 129, 1000, 70_001])
}

fn a_mapping_shows_and_takes_bytes(env: &Env) -> Outcome {
    let (reads, writes) = (MapFlags::READ, MapFlags::WRITE);
    let discards = MapFlags::WRITE_INVALIDATE_REGION;
    in_each_order(env, |bench| {
        let mut random = Random(1);
        let mut model = random.bytes(SIZE);
        let buffer = bench.buffer(&model)?;
        for flags in [reads, writes, reads | writes, discards] {
            for ((offset, size), blocking) in RANGES.into_iter().zip([true, false].repeat(3)) {
                let (mut steps, mut mapping) = (Sequence::default(), null_mut());
                steps.then(bench, |on| on.fill(*buffer, source(&[42]), 1, offset, 1))?;
                model[offset] = 42;
                steps.then(bench, |on| {
                    on.map(*buffer, blocking, flags, offset, size, &mut mapping)
                })?;
                if !blocking {
                    steps.wait()?;
                }
                let (mapped, expected) = (visible(mapping, size), &mut model[offset..][..size]);
                if flags != discards {
                    check_same!(mapped, expected);
                }
                if flags != reads {
                    expected.copy_from_slice(&random.bytes(size));
                    mapped.copy_from_slice(expected);
                }
                steps.then(bench, |on| on.unmap(*buffer, mapping))?;
                check_same!(bench.read::<u8>(*buffer)?, model);
            }
        }
        Ok(())
    })
}

fn several_mappings_are_open_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, buffer) = (On::new(&bench), bench.buffer(&[0_u8; 300])?);
    let map = |flags, offset| -> Outcome<*mut c_void> {
        let mut mapping = null_mut();
        statuses! { SUCCESS: on.map(*buffer, true, flags, offset, 100, &mut mapping); }
        Ok(mapping)
    };
    let (low, high) = (map(MapFlags::WRITE, 0)?, map(MapFlags::WRITE, 200)?);
    visible(low, 100).fill(1);
    visible(high, 100).fill(2);
    statuses! { SUCCESS: on.unmap(*buffer, low), on.unmap(*buffer, high); }
    check_same!(bench.read::<u8>(*buffer)?, [[1; 100], [0; 100], [2; 100]].concat());

    // Readers may share a range, and each needs an unmap of its own.
    let (first, second) = (map(MapFlags::READ, 200)?, map(MapFlags::READ, 200)?);
    statuses! { SUCCESS: on.unmap(*buffer, first); }
    bench.finish()?;
    check_same!(visible(second, 100), [2; 100]);
    statuses! { SUCCESS: on.unmap(*buffer, second); }
    bench.finish()
}

fn read_and_write_refuse_bad_arguments(env: &Env) -> Outcome {
    let (bench, mut host) = (env.bench()?, [0; 64]);
    let (on, buffer, host) = (On::new(&bench), bench.buffer(&host)?, target(&mut host));
    for transfer in [On::read, On::write] {
        statuses! {
            ERROR_INVALID_NULL_HANDLE: transfer(on, MemHandle::NULL, true, 0, 64, host);
            ERROR_INVALID_NULL_POINTER: transfer(on, *buffer, true, 0, 64, null_mut());
        }
        refuses_bad_orders(&bench, |on| transfer(on, *buffer, true, 0, 64, host))?;
    }
    Ok(())
}

fn copy_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, buffer) = (On::new(&bench), bench.buffer(&[0_u8; 64])?);
    statuses! {
        ERROR_INVALID_NULL_HANDLE:
            on.copy(MemHandle::NULL, *buffer, 0, 0, 8), on.copy(*buffer, MemHandle::NULL, 0, 0, 8);
    }
    refuses_bad_orders(&bench, |on| on.copy(*buffer, *buffer, 0, 32, 8))
}

fn fill_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, buffer, pattern) = (On::new(&bench), bench.buffer(&[0_u8; 64])?, source(&[1; 8]));
    statuses! {
        ERROR_INVALID_NULL_HANDLE: on.fill(MemHandle::NULL, pattern, 4, 0, 64);
        ERROR_INVALID_NULL_POINTER: on.fill(*buffer, null_mut(), 4, 0, 64);
        ERROR_INVALID_SIZE:
            on.fill(*buffer, pattern, 0, 0, 64),
            on.fill(*buffer, pattern, 4, 0, 0),
            on.fill(*buffer, pattern, 8, 0, 4),
            on.fill(*buffer, pattern, 4, 0, 6),
            on.fill(*buffer, pattern, 4, 2, 8);
    }
    refuses_bad_orders(&bench, |on| on.fill(*buffer, pattern, 4, 0, 64))?;
    check_same!(bench.read::<u8>(*buffer)?, [0; 64]);
    Ok(())
}

fn map_and_unmap_refuse_bad_arguments(env: &Env) -> Outcome {
    let (bench, mut mapping) = (env.bench()?, null_mut());
    let (on, buffer, out) = (On::new(&bench), bench.buffer(&[0_u8; 64])?, &raw mut mapping);
    refuses_bad_orders(&bench, |on| on.map(*buffer, true, MapFlags::READ, 0, 64, out))?;
    statuses! {
        ERROR_INVALID_NULL_HANDLE: on.map(MemHandle::NULL, true, MapFlags::READ, 0, 64, out);
        ERROR_INVALID_NULL_POINTER: on.map(*buffer, true, MapFlags::READ, 0, 64, null_mut());
        ERROR_INVALID_ENUMERATION: on.map(*buffer, true, MapFlags(1 << 3), 0, 64, out);
        SUCCESS: on.map(*buffer, true, MapFlags::READ, 0, 64, out);
        ERROR_INVALID_NULL_HANDLE: on.unmap(MemHandle::NULL, mapping);
        ERROR_INVALID_NULL_POINTER: on.unmap(*buffer, null_mut());
    }
    refuses_bad_orders(&bench, |on| on.unmap(*buffer, mapping))?;
    statuses! { SUCCESS: on.unmap(*buffer, mapping); }
    bench.finish()
}

/// Checks that every command refuses these offsets and sizes in 64 bytes, and changes nothing. A
/// sub-buffer must end there too, though its buffer goes on.
fn check_refused(bench: &Bench, ranges: &[(usize, usize)]) -> Outcome {
    let (on, data, mut host) = (On::new(bench), Random(1).bytes(256), [0; 256]);
    let (small, large) = (bench.buffer(&data[..64])?, bench.buffer(&data)?);
    let (part, other) = (part(*large, 0, 64)?, bench.buffer(&host)?);
    for buffer in [*small, *part] {
        for &(offset, size) in ranges {
            statuses! {
                ERROR_INVALID_SIZE:
                    on.read(buffer, true, offset, size, target(&mut host)),
                    on.write(buffer, true, offset, size, source(&host)),
                    on.copy(buffer, *other, offset, 0, size),
                    on.copy(*other, buffer, 0, offset, size),
                    on.fill(buffer, source(&[0]), 1, offset, size),
                    on.map(buffer, true, MapFlags::READ, offset, size, &mut null_mut());
            }
        }
    }
    check_same!(bench.read::<u8>(*small)?, data[..64]);
    check_same!(bench.read::<u8>(*large)?, data);
    check_same!(bench.read::<u8>(*other)?, [0; 256]);
    check_same!(host, [0; 256]);
    Ok(())
}

fn refuses_ranges_past_the_end(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        check_refused(bench, &[(0, 65), (1, 64), (64, 1), (65, 1), (1 << 32, 1)])
    })
}

fn refuses_ranges_that_overflow(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        check_refused(bench, &[(usize::MAX, 2), (8, usize::MAX - 3), (1 << 63, 1 << 63)])?;
        recovers(bench)
    })
}

fn refuses_a_copy_that_overlaps_itself(env: &Env) -> Outcome {
    let (bench, step) = (env.bench()?, origin_step(env.device)?);
    let (on, data) = (On::new(&bench), Random(1).bytes(step + 64));
    let whole = bench.buffer(&data)?;
    let part = part(*whole, step, 64)?;
    statuses! {
        ERROR_OVERLAPPING_REGIONS:
            on.copy(*whole, *whole, 0, 31, 32),
            on.copy(*whole, *whole, 1, 0, 32),
            on.copy(*whole, *part, step, 1, 32);
    }
    check_same!(bench.read::<u8>(*whole)?, data);
    recovers(&bench)
}

fn refuses_a_buffer_of_another_context(env: &Env) -> Outcome {
    let (bench, mut host) = (env.bench()?, [0; 64]);
    let (on, own, foreign) = (On::new(&bench), bench.buffer(&host)?, env.bench()?.buffer(&host)?);
    statuses! {
        ERROR_INVALID_MEM_OBJECT:
            on.read(*foreign, true, 0, 64, target(&mut host)),
            on.write(*foreign, true, 0, 64, source(&host)),
            on.copy(*foreign, *own, 0, 0, 64),
            on.copy(*own, *foreign, 0, 0, 64),
            on.fill(*foreign, source(&[1]), 1, 0, 64),
            on.map(*foreign, true, MapFlags::READ, 0, 64, &mut null_mut());
    }
    recovers(&bench)
}

fn refuses_to_unmap_what_is_not_mapped(env: &Env) -> Outcome {
    let (bench, host, mut mapping) = (env.bench()?, [0; 64], null_mut());
    let (on, buffer, other) = (On::new(&bench), bench.buffer(&host)?, bench.buffer(&host)?);
    statuses! {
        SUCCESS: on.map(*buffer, true, MapFlags::READ, 0, 64, &mut mapping);
        ERROR_INVALID_VALUE: on.unmap(*buffer, source(&host)), on.unmap(*other, mapping);
        SUCCESS: on.unmap(*buffer, mapping);
        ERROR_INVALID_VALUE: on.unmap(*buffer, mapping);
    }
    recovers(&bench)
}
