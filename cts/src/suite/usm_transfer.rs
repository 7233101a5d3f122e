//! Copies, fills and hints on USM, on queues of both orders.

use super::usm::{Request, kinds, of_each_kind};
use crate::harness::{commands::*, gate::{status, wait}, prelude::*};

pub const TESTS: &[Test] = tests![
    copies_between_all_kinds: Smoke,
    copies_rows_between_all_kinds,
    a_context_copies_without_a_queue,
    buffers_are_written_from_and_read_into_host_usm,
    fills_with_patterns_of_any_size_at_any_address,
    fills_rows,
    prefetches_keep_the_order_and_the_contents: Synchronization,
    advice_keeps_the_contents,
    hints_on_any_kind_of_usm_keep_their_place: Synchronization,
    memcpy_refuses_bad_arguments,
    memcpy_2d_refuses_bad_arguments,
    context_memcpy_refuses_bad_arguments,
    fill_refuses_bad_arguments,
    fill_2d_refuses_bad_arguments,
    prefetch_and_advise_refuse_bad_arguments,
    refuses_ranges_past_the_end: Hardening,
    refuses_ranges_that_overflow: Hardening,
    refuses_rows_past_the_end: Hardening,
    refuses_a_copy_that_overlaps_itself: Hardening,
    refuses_to_fill_freed_memory: Hardening,
];

const SIZE: usize = 70_001;

fn needs_context(bench: &Bench, feature: ContextInfo) -> Outcome {
    needs!(query!(bool, urContextGetInfo(*bench.context, feature)), format!("{feature:?}"));
    Ok(())
}

fn needs_context_memcpy(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::USM_CONTEXT_MEMCPY_SUPPORT_EXP)?, "urUSMContextMemcpyExp");
    Ok(())
}

/// Checks a copy between each two kinds of memory, the application's own among them. `copy` gets
/// the destination and the source, and waits; `model` does the same on the host.
fn check_all_kinds(
    bench: &Bench,
    copy: impl Fn(*mut c_void, *mut c_void) -> Outcome,
    model: impl Fn(&mut [u8], &[u8]),
) -> Outcome {
    let (data, before) = (Random(1).bytes(SIZE), Random(2).bytes(SIZE));
    let mut expected = before.clone();
    model(&mut expected, &data);
    let kinds: Vec<_> = kinds(bench)?.into_iter().map(Some).chain([None]).collect();
    for from_kind in &kinds {
        let from = from_kind.map(|kind| bench.usm(kind, &data)).transpose()?;
        for to_kind in &kinds {
            stand_in::new_case();
            let to = to_kind.map(|kind| bench.usm(kind, &before)).transpose()?;
            let mut own = before.clone();
            let start = |usm: &Option<Usm<u8>>, own| usm.as_ref().map_or(own, |usm| usm.at(0));
            bench.finish()?;
            let copied = copy(start(&to, target(&mut own)), start(&from, source(&data)));
            during((from_kind, to_kind), copied)?;
            let after = to.map_or(Ok(own), |usm| usm.read())?;
            check!(computed(after == expected), "the copy from {from_kind:?} to {to_kind:?} went wrong");
        }
    }
    Ok(())
}

/// Carries out a command, and waits for its event unless the call has blocked.
fn run(bench: &Bench, blocking: bool, command: impl Fn(On) -> Outcome<Status>) -> Outcome {
    if blocking {
        statuses! { SUCCESS: command(On::new(bench)); }
        return Ok(());
    }
    let mut steps = Sequence::default();
    steps.then(bench, command)?;
    steps.wait()
}

fn copies_between_all_kinds(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let cases = [(true, 0, 0, SIZE), (false, 3, 1021, 65_537), (false, SIZE - 1, 0, 1)];
        cases.into_iter().try_for_each(|(blocking, to_at, from_at, size)| {
            let copy = |to: *mut c_void, from: *mut c_void| {
                let (to, from) = (to.wrapping_byte_add(to_at), from.wrapping_byte_add(from_at));
                run(bench, blocking, |on| on.memcpy(blocking, to, from, size))
            };
            check_all_kinds(bench, copy, |to, from| {
                to[to_at..][..size].copy_from_slice(&from[from_at..][..size]);
            })
        })
    })
}

fn copies_rows_between_all_kinds(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        needs_context(bench, ContextInfo::USM_MEMCPY2D_SUPPORT)?;
        let cases = [(true, 64, 64, 64, 9), (false, 101, 37, 33, 21), (true, 1, 4096, 1, 17)];
        cases.into_iter().try_for_each(|(blocking, to_pitch, from_pitch, width, height)| {
            let copy = |to, from| {
                run(bench, blocking, |on| {
                    on.memcpy_2d(blocking, to, to_pitch, from, from_pitch, width, height)
                })
            };
            check_all_kinds(bench, copy, |to, from| {
                for (to, from) in to.chunks_mut(to_pitch).zip(from.chunks(from_pitch)).take(height)
                {
                    to[..width].copy_from_slice(&from[..width]);
                }
            })
        })
    })
}

fn a_context_copies_without_a_queue(env: &Env) -> Outcome {
    needs_context_memcpy(env)?;
    let bench = env.bench()?;
    let copy = |to, from: *mut c_void| {
        ok!(urUSMContextMemcpyExp(*bench.context, to, from, SIZE - 1));
        Ok(())
    };
    check_all_kinds(&bench, copy, |to, from| to[..SIZE - 1].copy_from_slice(&from[..SIZE - 1]))
}

fn buffers_are_written_from_and_read_into_host_usm(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (data, zeros) = (Random(1).bytes(SIZE), vec![0_u8; SIZE]);
        let (from, to) = (bench.usm(UsmType::HOST, &data)?, bench.usm(UsmType::HOST, &zeros)?);
        let (buffer, mut steps) = (bench.buffer(&zeros)?, Sequence::default());
        steps.then(bench, |on| on.write(*buffer, false, 0, SIZE, from.at(0)))?;
        steps.then(bench, |on| on.read(*buffer, true, 0, SIZE, to.at(0)))?;
        check_same!(visible(to.at(0), SIZE), data);
        Ok(())
    })
}

fn fills_with_patterns_of_any_size_at_any_address(env: &Env) -> Outcome {
    const SIZE: usize = 300_000;
    let mut random = Random(1);
    let first = random.bytes(SIZE);
    in_each_order(env, |bench| {
        of_each_kind(bench, |kind| {
            let (usm, mut model) = (bench.usm(kind, &first)?, first.clone());
            for length in [1, 2, 3, 4, 8, 12, 16, 32, 64, 128, 129, 256, 4096, 70_001] {
                for (start, count) in [(0, 1), (length, SIZE / length - 2), (1, 3)] {
                    let (mut pattern, size) = (random.bytes(length), count * length);
                    fill(&mut model[start..][..size], &pattern);
                    let (mut steps, bytes) = (Sequence::default(), source(&pattern));
                    steps.then(bench, |on| on.usm_fill(usm.at(start), length, bytes, size))?;
                    // The pattern is the caller's again once the call returns.
                    pattern.fill(0);
                    check!(computed(usm.read()? == model), "{count} patterns of {length} at {start}");
                }
            }
            Ok(())
        })
    })
}

fn fills_rows(env: &Env) -> Outcome {
    let cases =
        [(1, 1, 1, 1), (64, 4, 64, 9), (101, 1, 33, 21), (50, 8, 24, 7), (600, 256, 512, 3)];
    in_each_order(env, |bench| {
        needs_context(bench, ContextInfo::USM_FILL2D_SUPPORT)?;
        of_each_kind(bench, |kind| {
            for case @ (pitch, length, width, height) in cases {
                stand_in::new_case();
                let (mut model, pattern) = (Random(1).bytes(4096), Random(2).bytes(length));
                let usm = bench.usm(kind, &model)?;
                run(bench, false, |on| {
                    on.usm_fill_2d(usm.at(0), pitch, length, source(&pattern), width, height)
                })?;
                for row in model.chunks_mut(pitch).take(height) {
                    fill(&mut row[..width], &pattern);
                }
                check!(computed(usm.read()? == model), "the fill {case:?} went wrong");
            }
            Ok(())
        })
    })
}

fn prefetches_keep_the_order_and_the_contents(env: &Env) -> Outcome {
    const SIZE: usize = 1 << 20;
    in_each_order(env, |bench| {
        let usm = bench.allocate::<u8>(UsmType::SHARED, SIZE)?;
        let ways = [UsmMigrationFlags::HOST_TO_DEVICE, UsmMigrationFlags::DEVICE_TO_HOST];
        for (byte, flags) in (1..).zip(ways) {
            let mut steps = Sequence::default();
            steps.then(bench, |on| on.usm_fill(usm.at(0), 1, source(&[byte]), SIZE))?;
            steps.then(bench, |on| on.prefetch(usm.at(0), SIZE, flags))?;
            steps.then(bench, |on| on.prefetch(usm.at(4097), 5, flags))?;
            steps.wait()?;
            check_eq!(visible(usm.at(0), SIZE).iter().rposition(|&found| found != byte), None);
        }
        Ok(())
    })
}

fn advice_keeps_the_contents(env: &Env) -> Outcome {
    let (bench, data) = (env.bench()?, Random(1).bytes(SIZE));
    let usm = bench.usm(UsmType::SHARED, &data)?;
    for &(_, advice) in UsmAdviceFlags::MEMBERS {
        let advice = UsmAdviceFlags(advice);
        let event = create!(urEnqueueUSMAdvise(*bench.queue, usm.at(0), SIZE, advice));
        ok!(urEventWait(1, &*event));
        check_same!(usm.read()?, data);
    }
    Ok(())
}

/// Only shared USM can move, but SYCL lets a program hint at any.
fn hints_on_any_kind_of_usm_keep_their_place(env: &Env) -> Outcome {
    let bench = env.bench()?;
    of_each_kind(&bench, |kind| {
        let (queue, usm) = (*bench.queue, bench.usm(kind, &[7_u8; 4096])?);
        let (at, flags) = (usm.at(0), UsmMigrationFlags::HOST_TO_DEVICE);
        let filled = create!(urEnqueueUSMFill(queue, at, 1, source(&[9]), 4096, 0, null()));
        let fetched = create!(urEnqueueUSMPrefetch(queue, at, 4096, flags, 0, null()));
        let advised = create!(urEnqueueUSMAdvise(queue, at, 4096, UsmAdviceFlags::SET_READ_MOSTLY));
        wait(&[*advised])?;
        check_eq!([status(*filled)?, status(*fetched)?], [EventStatus::COMPLETE; 2]);
        check_same!(usm.read()?, [9; 4096]);
        Ok(())
    })
}

/// 64 bytes of a kind that the device has, for calls that must be refused.
fn scratch(bench: &Bench) -> Outcome<Usm<'_, u8>> {
    bench.usm(kinds(bench)?[0], &[0; 64])
}

fn memcpy_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, usm) = (On::new(&bench), scratch(&bench)?);
    let (to, from) = (usm.at(0), usm.at(32));
    statuses! {
        ERROR_INVALID_NULL_POINTER:
            on.memcpy(true, null_mut(), from, 8), on.memcpy(true, to, null_mut(), 8);
        ERROR_INVALID_SIZE: on.memcpy(true, to, from, 0);
    }
    refuses_bad_orders(&bench, |on| on.memcpy(true, to, from, 8))
}

fn memcpy_2d_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    needs_context(&bench, ContextInfo::USM_MEMCPY2D_SUPPORT)?;
    let (on, usm) = (On::new(&bench), scratch(&bench)?);
    let (to, from) = (usm.at(0), usm.at(32));
    statuses! {
        ERROR_INVALID_NULL_POINTER:
            on.memcpy_2d(true, null_mut(), 8, from, 8, 4, 2),
            on.memcpy_2d(true, to, 8, null_mut(), 8, 4, 2);
        ERROR_INVALID_SIZE:
            on.memcpy_2d(true, to, 0, from, 8, 4, 2),
            on.memcpy_2d(true, to, 8, from, 0, 4, 2),
            on.memcpy_2d(true, to, 3, from, 8, 4, 2),
            on.memcpy_2d(true, to, 8, from, 3, 4, 2),
            on.memcpy_2d(true, to, 8, from, 8, 4, 0);
    }
    refuses_bad_orders(&bench, |on| on.memcpy_2d(true, to, 8, from, 8, 4, 2))
}

fn context_memcpy_refuses_bad_arguments(env: &Env) -> Outcome {
    needs_context_memcpy(env)?;
    let (bench, mut host) = (env.bench()?, [0; 128]);
    let (context, usm, host) = (*bench.context, scratch(&bench)?, target(&mut host));
    refusals! { urUSMContextMemcpyExp:
        (ContextHandle::NULL, usm.at(0), host, 8) => ERROR_INVALID_NULL_HANDLE,
        (context, null_mut(), host, 8) => ERROR_INVALID_NULL_POINTER,
        (context, usm.at(0), null(), 8) => ERROR_INVALID_NULL_POINTER,
        (context, usm.at(0), host, 0) => ERROR_INVALID_SIZE,
        (context, usm.at(0), host, 65) => ERROR_INVALID_SIZE,
        (context, host, usm.at(0), 65) => ERROR_INVALID_SIZE,
    }
    Ok(())
}

fn fill_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, usm, pattern) = (On::new(&bench), scratch(&bench)?, source(&[1; 8]));
    statuses! {
        ERROR_INVALID_NULL_POINTER:
            on.usm_fill(null_mut(), 4, pattern, 64), on.usm_fill(usm.at(0), 4, null_mut(), 64);
        ERROR_INVALID_SIZE:
            on.usm_fill(usm.at(0), 0, pattern, 64),
            on.usm_fill(usm.at(0), 4, pattern, 0),
            on.usm_fill(usm.at(0), 8, pattern, 4),
            on.usm_fill(usm.at(0), 4, pattern, 6);
    }
    refuses_bad_orders(&bench, |on| on.usm_fill(usm.at(0), 4, pattern, 64))?;
    check_same!(usm.read()?, [0; 64]);
    Ok(())
}

fn fill_2d_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    needs_context(&bench, ContextInfo::USM_FILL2D_SUPPORT)?;
    let (on, usm, pattern) = (On::new(&bench), scratch(&bench)?, source(&[1; 16]));
    let to = usm.at(0);
    statuses! {
        ERROR_INVALID_NULL_POINTER:
            on.usm_fill_2d(null_mut(), 8, 4, pattern, 4, 2),
            on.usm_fill_2d(to, 8, 4, null_mut(), 4, 2);
        ERROR_INVALID_SIZE:
            on.usm_fill_2d(to, 0, 4, pattern, 4, 2),
            on.usm_fill_2d(to, 3, 4, pattern, 4, 2),
            on.usm_fill_2d(to, 8, 0, pattern, 4, 2),
            on.usm_fill_2d(to, 8, 16, pattern, 4, 2),
            on.usm_fill_2d(to, 8, 4, pattern, 0, 2),
            on.usm_fill_2d(to, 8, 4, pattern, 4, 0),
            on.usm_fill_2d(to, 8, 4, pattern, 5, 2);
    }
    refuses_bad_orders(&bench, |on| on.usm_fill_2d(to, 8, 4, pattern, 4, 2))?;
    check_same!(usm.read()?, [0; 64]);
    Ok(())
}

fn advise(on: On, start: *mut c_void, size: usize, advice: UsmAdviceFlags) -> Outcome<Status> {
    Ok(call!(urEnqueueUSMAdvise(on.queue, start, size, advice, on.event)))
}

fn prefetch_and_advise_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, usm) = (On::new(&bench), bench.allocate::<u8>(UsmType::SHARED, 64)?);
    let (at, way, advice) = (usm.at(0), UsmMigrationFlags::HOST_TO_DEVICE, UsmAdviceFlags::DEFAULT);
    statuses! {
        ERROR_INVALID_NULL_HANDLE: advise(On { queue: QueueHandle::NULL, ..on }, at, 64, advice);
        ERROR_INVALID_NULL_POINTER:
            on.prefetch(null_mut(), 64, way), advise(on, null_mut(), 64, advice);
        ERROR_INVALID_ENUMERATION:
            on.prefetch(at, 64, UsmMigrationFlags(1 << 2)),
            advise(on, at, 64, UsmAdviceFlags(1 << 30));
        ERROR_INVALID_SIZE: on.prefetch(at, 0, way), advise(on, at, 0, advice);
    }
    refuses_bad_orders(&bench, |on| on.prefetch(at, 64, way))
}

/// Runs calls that must be refused, with 4096 bytes of each kind and 8192 of the application's own,
/// and checks that neither changes.
fn check_refused(
    env: &Env,
    attempts: impl Fn(&Bench, &Usm<u8>, *mut c_void) -> Outcome,
) -> Outcome {
    in_each_order(env, |bench| {
        of_each_kind(bench, |kind| {
            let (usm, mut host) = (bench.usm(kind, &[1; 4096])?, [2; 8192]);
            attempts(bench, &usm, target(&mut host))?;
            check_same!(usm.read()?, [1; 4096]);
            check_same!(host, [2; 8192]);
            Ok(())
        })?;
        recovers(bench)
    })
}

fn check_ranges(env: &Env, ranges: &[(usize, usize)]) -> Outcome {
    check_refused(env, |bench, usm, host| {
        let on = On::new(bench);
        for &(offset, size) in ranges {
            statuses! {
                ERROR_INVALID_SIZE:
                    on.memcpy(true, usm.at(offset), host, size),
                    on.memcpy(true, host, usm.at(offset), size),
                    on.usm_fill(usm.at(offset), 1, host, size),
                    on.prefetch(usm.at(offset), size, UsmMigrationFlags::HOST_TO_DEVICE),
                    advise(on, usm.at(offset), size, UsmAdviceFlags::DEFAULT);
            }
        }
        Ok(())
    })
}

fn refuses_ranges_past_the_end(env: &Env) -> Outcome {
    check_ranges(env, &[(0, 4097), (1, 4096), (4095, 2), (0, (1 << 32) + 1)])
}

fn refuses_ranges_that_overflow(env: &Env) -> Outcome {
    check_ranges(env, &[(0, usize::MAX), (8, usize::MAX - 3), (0, 1 << 63)])
}

fn refuses_rows_past_the_end(env: &Env) -> Outcome {
    check_refused(env, |bench, usm, host| {
        needs_context(bench, ContextInfo::USM_MEMCPY2D_SUPPORT)?;
        needs_context(bench, ContextInfo::USM_FILL2D_SUPPORT)?;
        let (on, start) = (On::new(bench), usm.at(0));
        // The last three wrap around to a size that would fit.
        let rows = [(64, 65), (4096, 2), (1 << 63, 3), (usize::MAX, 2), (64, (1 << 58) + 1)];
        for (pitch, height) in rows {
            statuses! {
                ERROR_INVALID_SIZE:
                    on.memcpy_2d(true, start, pitch, host, 64, 64, height),
                    on.memcpy_2d(true, host, 64, start, pitch, 64, height),
                    on.usm_fill_2d(start, pitch, 1, host, 64, height);
            }
        }
        Ok(())
    })
}

fn refuses_a_copy_that_overlaps_itself(env: &Env) -> Outcome {
    check_refused(env, |bench, usm, _| {
        let on = On::new(bench);
        statuses! {
            ERROR_OVERLAPPING_REGIONS:
                on.memcpy(true, usm.at(31), usm.at(0), 32),
                on.memcpy(true, usm.at(0), usm.at(1), 32);
            SUCCESS: on.memcpy(true, usm.at(32), usm.at(0), 32);
        }
        Ok(())
    })
}

fn refuses_to_fill_freed_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let any = query!(u32, urDeviceGetInfo(env.device, DeviceInfo::USM_SYSTEM_SHARED_SUPPORT));
    needs!(any == 0, "a device that reaches only USM");
    of_each_kind(&bench, |kind| {
        let mut start = null_mut();
        statuses! { SUCCESS: Request::new(&bench, kind, 64).submit(&mut start); }
        ok!(urUSMFree(*bench.context, start));
        statuses! {
            ERROR_INVALID_MEM_OBJECT: On::new(&bench).usm_fill(start, 1, source(&[1]), 64);
        }
        Ok(())
    })?;
    recovers(&bench)
}
