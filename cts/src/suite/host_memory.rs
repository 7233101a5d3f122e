//! A command reads and writes the host's memory in its turn, and never as it is submitted. Drivers
//! have shortcuts for each kind of memory and range of sizes.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use super::{pool::MIB, submission::behind_each_gate};
use crate::harness::{commands::*, gate::wait, prelude::*};

pub const TESTS: &[Test] = tests![
    short_copies_wait_their_turn: Synchronization Hardening,
    copies_of_more_sizes_wait_their_turn: Synchronization Nightly,
    copies_wait_their_turn_on_a_queue_whose_handle_is_out: Synchronization Interop,
    copies_wait_for_an_event_of_another_queue: Synchronization Hardening,
    copies_from_pageable_memory_to_any_usm_wait_their_turn: Synchronization Hardening,
    a_copy_takes_what_a_host_task_wrote: Synchronization,
    a_kernel_takes_what_a_host_task_wrote_to_shared_usm: Synchronization,
    host_tasks_follow_events_that_were_released: Synchronization Lifecycle,
];

/// Each is just above or below a limit of a driver's.
const SHORT: [usize; 3] = [127, 1025, (64 << 10) + 1];
const MORE: [usize; 4] = [1, 50 << 10, MIB + 1, 10 * MIB + 1];

/// Memory that the host can touch: pageable, or else USM.
struct Visible<'a> {
    start: *mut c_void,
    size: usize,
    _pageable: Vec<u8>,
    _usm: Option<Usm<'a, u8>>,
}

impl<'a> Visible<'a> {
    /// Zeros. The kind `UNKNOWN` stands for pageable memory.
    fn new(bench: &'a Bench, kind: UsmType, size: usize) -> Outcome<Self> {
        let usm = (kind != UsmType::UNKNOWN).then(|| bench.allocate(kind, size)).transpose()?;
        let mut pageable = vec![0; if usm.is_some() { 0 } else { size }];
        let start = usm.as_ref().map_or(target(&mut pageable), |usm| usm.at(0));
        visible(start, size).fill(0);
        Ok(Self { start, size, _pageable: pageable, _usm: usm })
    }

    fn bytes(&self) -> &[u8] {
        visible(self.start, self.size)
    }
}

/// Bytes that go from a device to the host, back up and down again. Each copy's source is written by
/// the copy before.
struct Relay<'a> {
    data: Vec<u8>,
    device: [Usm<'a, u8>; 2],
    host: [Visible<'a>; 2],
    kind: UsmType,
}

impl<'a> Relay<'a> {
    /// One of each size through pageable memory, and one through host USM.
    fn all(bench: &'a Bench, sizes: &[usize]) -> Outcome<Vec<Self>> {
        let new = |kind, size: usize| {
            let mut data = Random(size as u64).bytes(251).repeat(size.div_ceil(251));
            data.truncate(size);
            let device = [bench.usm(UsmType::DEVICE, &data)?, bench.allocate(UsmType::DEVICE, size)?];
            let host = [Visible::new(bench, kind, size)?, Visible::new(bench, kind, size)?];
            Ok(Self { data, device, host, kind })
        };
        let of_kind = |kind| sizes.iter().map(move |&size| new(kind, size));
        [UsmType::UNKNOWN, UsmType::HOST].into_iter().flat_map(of_kind).collect()
    }

    /// Its copies, each as `(to, from)`.
    fn copies(&self) -> [(*mut c_void, *mut c_void); 3] {
        let [first, second] = self.device.each_ref().map(|usm| usm.at(0));
        let [via, last] = self.host.each_ref().map(|host| host.start);
        [(via, first), (second, via), (last, second)]
    }

    fn check(&self) -> Outcome {
        let (size, kind) = (self.data.len(), self.kind);
        check!(self.host[1].bytes() == self.data, "{size} bytes changed on their way through {kind:?}");
        Ok(())
    }
}

/// `prepare` is called just before the queue is held.
fn relay_behind_each_gate(env: &Env, sizes: &[usize], prepare: fn(&Bench) -> Outcome) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let relays = Relay::all(bench, sizes)?;
        prepare(bench)?;
        let mut held = hold()?;
        for relay in &relays {
            for (to, from) in relay.copies() {
                held.then(|on| on.memcpy(false, to, from, relay.data.len()))?;
            }
        }
        held.finish()?;
        relays.iter().try_for_each(Relay::check)
    })
}

fn short_copies_wait_their_turn(env: &Env) -> Outcome {
    relay_behind_each_gate(env, &SHORT, |_| Ok(()))
}

fn copies_of_more_sizes_wait_their_turn(env: &Env) -> Outcome {
    relay_behind_each_gate(env, &MORE, |_| Ok(()))
}

fn copies_wait_their_turn_on_a_queue_whose_handle_is_out(env: &Env) -> Outcome {
    relay_behind_each_gate(env, &[8 << 10], |bench| {
        optional!(urQueueGetNativeHandle(*bench.queue, null_mut(), &mut 0));
        Ok(())
    })
}

/// Each copy has a queue of its own, which is idle.
fn copies_wait_for_an_event_of_another_queue(env: &Env) -> Outcome {
    let bench = env.bench()?;
    for &kind in bench.gate_kinds() {
        let relays = Relay::all(&bench, &[64, 8 << 10])?;
        let (gate, mut last) = bench.gate_of(kind)?;
        let submitted = relays.iter().try_for_each(|relay| {
            relay.copies().into_iter().try_for_each(|(to, from)| {
                let (other, mut event) = (bench.sibling(QueueFlags::EMPTY)?, EventHandle::NULL);
                let on = On { event: &mut event, ..On::new(&other).after(&last) };
                let copy = || on.memcpy(false, to, from, relay.data.len());
                statuses! { SUCCESS: gate.does_not_block(copy); }
                last = Owned::new(event)?;
                Ok(())
            })
        });
        gate.open();
        during(kind, wait(&[*last]).and(submitted))?;
        during(kind, relays.iter().try_for_each(Relay::check))?;
    }
    Ok(())
}

fn copies_from_pageable_memory_to_any_usm_wait_their_turn(env: &Env) -> Outcome {
    const SIZE: usize = 4096;
    behind_each_gate(env, |bench, hold| {
        let device = bench.usm(UsmType::DEVICE, &[7_u8; SIZE])?;
        let ends = [Visible::new(bench, UsmType::HOST, SIZE)?, Visible::new(bench, UsmType::SHARED, SIZE)?];
        let mut pageable = [0; SIZE];
        let via = target(&mut pageable);
        let mut held = hold()?;
        held.then(|on| on.memcpy(false, via, device.at(0), SIZE))?;
        for end in &ends {
            held.then(|on| on.memcpy(false, end.start, via, SIZE))?;
        }
        held.finish()?;
        for end in &ends {
            check_computed!(end.bytes(), [7; SIZE]);
        }
        Ok(())
    })
}

/// A driver may move shared USM to the device as a command is submitted.
fn a_copy_takes_what_a_host_task_wrote(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        for kind in [UsmType::UNKNOWN, UsmType::HOST, UsmType::SHARED] {
            for size in [64, 64 << 10, 300 << 10] {
                let (from, mut seen) = (Visible::new(bench, kind, size)?, vec![0; size]);
                let (device, start) = (bench.allocate::<u8>(UsmType::DEVICE, size)?, from.start.addr());
                // Some drivers use a kernel between shared USM and a device.
                let to = if kind == UsmType::SHARED { target(&mut seen) } else { device.at(0) };
                let write = || visible(start as *mut c_void, size).fill(7);
                let mut steps = Sequence::default();
                let (gate, gated) = bench.host_task_gate()?;
                steps.then(bench, |on| on.after(&gated).call(&write))?;
                steps.then(bench, |on| gate.does_not_block(|| on.memcpy(false, to, from.start, size)))?;
                gate.open();
                steps.wait()?;
                let seen = if kind == UsmType::SHARED { seen } else { device.read()? };
                check!(seen == vec![7; size], "{size} bytes of {kind:?} were read before the task");
            }
        }
        Ok(())
    })
}

/// The kernel is released, and its arguments are set again, before its turn comes.
fn a_kernel_takes_what_a_host_task_wrote_to_shared_usm(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (kernel, usm) =
            (bench.kernel(module!("events"), c"append")?, bench.usm(UsmType::SHARED, &[0_u32])?);
        let address = usm.at(0).addr();
        // SAFETY: it is shared USM, which no kernel uses while the task runs.
        let append = || unsafe { *(address as *mut u32) = *(address as *mut u32) * 10 + 9 };
        let mut steps = Sequence::default();
        let (gate, gated) = bench.host_task_gate()?;
        steps.then(bench, |on| on.after(&gated).marker())?;
        for digit in 1..=3_u32 {
            steps.then(bench, |on| on.call(&append))?;
            steps.launch(bench, *kernel, 1, &[Arg::Pointer(usm.at(0)), Arg::value(digit)])?;
        }
        kernel.release()?;
        gate.open();
        steps.wait()?;
        check_computed_eq!(usm.read()?, [919_293]);
        Ok(())
    })
}

/// A runtime uses events again, and a driver may not let the host signal one that a command has.
fn host_tasks_follow_events_that_were_released(env: &Env) -> Outcome {
    const ROUNDS: u32 = 8;
    for profiling in [QueueFlags::EMPTY, QueueFlags::PROFILING_ENABLE] {
        for order in orders(env)? {
            let (bench, runs) = (env.bench_with(order | profiling)?, AtomicU32::new(0));
            bench.needs(DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP)?;
            let usm = bench.allocate::<u8>(UsmType::DEVICE, 64)?;
            let count = || _ = runs.fetch_add(1, SeqCst);
            for round in 1..=ROUNDS {
                let mut steps = Sequence::default();
                for _ in 0..round {
                    steps.then(&bench, |on| on.usm_fill(usm.at(0), 1, source(&[1]), usm.size()))?;
                }
                steps.then(&bench, |on| on.call(&count))?;
                bench.finish()?;
                check_eq!((order, runs.load(SeqCst)), (order, round));
            }
        }
    }
    Ok(())
}
