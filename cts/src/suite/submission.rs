//! A call that is not blocking returns while an earlier command is unfinished, whatever the driver
//! would do. Its command still runs in its turn.

use std::{
    sync::atomic::{AtomicPtr, Ordering::SeqCst},
    thread,
};

use super::{
    pool::MIB,
    program_symbols::{COUNTERS, GLOBALS},
};
use crate::harness::{
    commands::*, digits::Digits, gate::{Gate, status, wait}, prelude::*, record::Mode, ur::explain,
};

pub const TESTS: &[Test] = tests![
    pageable_copies_return_at_once: Synchronization Hardening,
    pageable_copies_of_rows_return_at_once: Synchronization Hardening,
    a_pageable_source_is_read_in_its_turn: Synchronization Hardening,
    new_buffers_and_their_first_uses_return_at_once: Synchronization Hardening,
    buffer_transfers_return_at_once: Synchronization Hardening,
    maps_return_at_once: Synchronization Hardening,
    a_first_launch_returns_at_once: Synchronization Hardening,
    fills_with_any_pattern_return_at_once: Synchronization Hardening,
    copies_of_global_variables_return_at_once: Synchronization Hardening,
    replays_return_at_once: Synchronization Hardening,
    prefetches_return_at_once: Synchronization Hardening,
    transfers_of_shared_usm_return_at_once: Synchronization Hardening,
    copies_of_idle_queues_return_at_once: Synchronization Hardening,
    copies_between_devices_return_at_once: MultiDevice Hardening,
    uses_of_an_event_return_at_once_while_a_thread_waits_for_it: Threads Hardening,
];

/// A queue on which nothing can run, since it is behind a gate.
pub struct Held<'a> {
    pub gate: Gate<'a>,
    bench: &'a Bench,
    /// What an out-of-order queue's next command waits for. An in-order queue's have no events.
    last: Option<Owned<EventHandle>>,
}

impl Held<'_> {
    /// Adds a command after the others. The call must succeed while the gate is closed.
    #[track_caller]
    pub fn then(&mut self, command: impl FnOnce(On) -> Outcome<Status>) -> Outcome {
        let (on, mut event) = (On::new(self.bench), EventHandle::NULL);
        let on = self.last.as_deref().map_or(on, |last| On { event: &mut event, ..on.after(last) });
        let status = self.gate.does_not_block(|| command(on))?;
        let (place, why) = (std::panic::Location::caller(), explain(status));
        check!(status == Status::SUCCESS, "the command at {place} returned {status:?}{why}");
        if self.last.is_some() {
            self.last = Some(Owned::new(event)?);
        }
        Ok(())
    }

    /// Lets the commands run, and waits for them.
    pub fn finish(self) -> Outcome {
        self.gate.open();
        self.bench.finish()
    }
}

impl Drop for Held<'_> {
    /// A test that fails early must not free host memory that its commands still use.
    fn drop(&mut self) {
        self.gate.open();
        let _ = self.bench.finish();
    }
}

/// Runs a test on a queue of each order and with each kind of gate, which `hold` submits. Each run
/// has a new context, in which nothing has been set up by an earlier one.
pub fn behind_each_gate(
    env: &Env,
    test: impl for<'a> Fn(&'a Bench, &dyn Fn() -> Outcome<Held<'a>>) -> Outcome,
) -> Outcome {
    for order in orders(env)? {
        for &kind in env.bench()?.gate_kinds() {
            let bench = env.bench_with(order)?;
            let hold = || {
                let (gate, gated) = bench.gate_of(kind)?;
                Ok(Held {
                    gate,
                    bench: &bench,
                    last: (order != QueueFlags::EMPTY).then_some(gated),
                })
            };
            during((order, kind), test(&bench, &hold))?;
        }
    }
    Ok(())
}

/// Bytes that repeat at a length of which no pitch or piece is a multiple.
fn bytes(size: usize) -> Vec<u8> {
    let mut bytes = Random(size as u64).bytes(1021).repeat(size.div_ceil(1021));
    bytes.truncate(size);
    bytes
}

/// Drivers treat small and large copies differently, and a staged one may go in pieces.
const SIZES: [usize; 3] = [64, 256 << 10, 36 * MIB];

/// The bytes go down, across the host, up and down again, so each source has just been written.
fn pageable_copies_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut cases = Vec::new();
        for size in SIZES {
            let (data, host) = (bytes(size), [(); 3].map(|()| vec![0; size]));
            let usm = [bench.usm(UsmType::DEVICE, &data)?, bench.allocate(UsmType::DEVICE, size)?];
            cases.push((data, host, usm));
        }
        let mut held = hold()?;
        for (data, host, usm) in &mut cases {
            let [first, second, last] = host.each_mut().map(|it| target(it));
            for pair in [usm[0].at(0), first, second, usm[1].at(0), last].windows(2) {
                held.then(|on| on.memcpy(false, pair[1], pair[0], data.len()))?;
            }
        }
        held.finish()?;
        for (data, host, _) in &cases {
            check!(host.iter().all(|it| it == data), "{} bytes arrived changed", data.len());
        }
        Ok(())
    })
}

fn pageable_copies_of_rows_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut cases = Vec::new();
        for (width, height) in [(5, 3), (64 << 10, 40)] {
            let (data, pitch) = (bytes(width * height), width + 3);
            let usm = [
                bench.usm(UsmType::DEVICE, &data)?,
                bench.allocate(UsmType::DEVICE, 2 * data.len())?,
            ];
            let host = [vec![0; pitch * height], vec![0; data.len()]];
            cases.push((data, host, usm, [width, height, pitch]));
        }
        let mut held = hold()?;
        for (_, host, usm, shape) in &mut cases {
            let [width, height, pitch] = *shape;
            let [wide, last] = host.each_mut().map(|it| target(it));
            let places =
                [(usm[0].at(0), width), (wide, pitch), (usm[1].at(0), 2 * width), (last, width)];
            for pair in places.windows(2) {
                let ((from, from_pitch), (to, to_pitch)) = (pair[0], pair[1]);
                held.then(|on| on.memcpy_2d(false, to, to_pitch, from, from_pitch, width, height))?;
            }
        }
        held.finish()?;
        for (data, [wide, last], _, [width, _, pitch]) in &cases {
            check!(last == data, "rows of {width} bytes arrived changed");
            let is_gap_kept = wide.chunks(*pitch).all(|row| row[*width..] == [0; 3]);
            check!(is_gap_kept, "the gaps between rows of {width} bytes were written");
        }
        Ok(())
    })
}

/// A host task writes the source, and another spoils it after the copy.
fn a_pageable_source_is_read_in_its_turn(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut host = vec![0; SIZES[1]];
        let (start, size) = (target(&mut host) as usize, host.len());
        let writes = [7, 9].map(|byte| move || visible(start as *mut c_void, size).fill(byte));
        let usm = [
            bench.allocate::<u8>(UsmType::DEVICE, SIZES[0])?,
            bench.allocate(UsmType::DEVICE, size)?,
        ];
        let buffer = bench.buffer(&[0_u8; 64])?;
        let mut held = hold()?;
        held.then(|on| on.call(&writes[0]))?;
        for usm in &usm {
            held.then(|on| on.memcpy(false, usm.at(0), start as *mut c_void, usm.size()))?;
        }
        held.then(|on| on.write(*buffer, false, 0, 64, start as *mut c_void))?;
        held.then(|on| on.call(&writes[1]))?;
        held.finish()?;
        for copied in [usm[0].read()?, usm[1].read()?, bench.read(*buffer)?] {
            check!(copied == vec![7; copied.len()], "{} bytes were read out of turn", copied.len());
        }
        Ok(())
    })
}

fn new_buffers_and_their_first_uses_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
        let ways = [
            MemFlags::ALLOC_COPY_HOST_POINTER,
            MemFlags::USE_HOST_POINTER,
            MemFlags::ALLOC_HOST_POINTER,
            MemFlags::EMPTY,
        ];
        let mut cases = Vec::from_iter(
            ways.into_iter().flat_map(|way| [64, MIB].map(|size| (way, bytes(size)))),
        );
        let mut buffers = Vec::new();
        let mut held = hold()?;
        for (way, data) in &mut cases {
            let (size, start) = (data.len(), target(data));
            let has_data = ways[..2].contains(way);
            let from = BufferProperties {
                pHost: if has_data { start } else { null_mut() },
                ..Default::default()
            };
            let flags = MemFlags::READ_WRITE | *way;
            let buffer = held.gate.does_not_block(|| {
                Ok(create!(urMemBufferCreate(*bench.context, flags, size, &from)))
            });
            let buffer = during((*way, size), buffer)?;
            if *way == MemFlags::ALLOC_COPY_HOST_POINTER {
                // The application may use its memory again as soon as the call has returned.
                data.fill(0);
            }
            if !has_data {
                held.then(|on| on.write(*buffer, false, 0, size, start))?;
            }
            let args = [Arg::Buffer(*buffer), Arg::value(3_u32)];
            during((*way, size), held.then(|on| on.launch(*kernel, 64, &args)))?;
            buffers.push((*way, size, buffer));
        }
        held.finish()?;
        for (way, size, buffer) in buffers {
            let mut expected = bytes(size);
            scramble(&mut expected[..64], 3);
            check!(computed(bench.read::<u8>(*buffer)? == expected), "{size} bytes with {way:?} are wrong");
        }
        Ok(())
    })
}

/// The bytes pass through three buffers that no command has used before.
fn buffer_transfers_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut cases = Vec::new();
        for size in [64, 4 * MIB] {
            let (data, zeros) = (bytes(size), vec![0; size]);
            let buffers = [bench.buffer(&data)?, bench.buffer(&zeros)?, bench.buffer(&zeros)?];
            cases.push((data, [(); 3].map(|()| zeros.clone()), buffers));
        }
        let mut held = hold()?;
        for (data, host, buffers) in &mut cases {
            let [first, second, last] = host.each_mut().map(|it| target(it));
            let (size, [a, b, c]) = (data.len(), buffers.each_ref().map(|it| **it));
            let (origin, row) = (RectOffset::default(), size / 4);
            let rows = RectRegion { width: row as u64, height: 4, depth: 1 };
            held.then(|on| on.read(a, false, 0, size, first))?;
            held.then(|on| on.write(b, false, 0, size, first))?;
            held.then(|on| {
                on.read_rect(b, false, origin, origin, rows, row, size, row, size, second)
            })?;
            held.then(|on| {
                on.write_rect(c, false, origin, origin, rows, row, size, row, size, second)
            })?;
            held.then(|on| on.fill(a, source(&[0]), 1, 0, size))?;
            held.then(|on| on.copy(c, a, 0, 0, size))?;
            held.then(|on| on.read(a, false, 0, size, last))?;
        }
        held.finish()?;
        for (data, host, _) in &cases {
            check!(computed(host.iter().all(|it| it == data)), "{} bytes arrived changed", data.len());
        }
        Ok(())
    })
}

/// A host task changes the mapping between the map and the unmap.
fn maps_return_at_once(env: &Env) -> Outcome {
    const SIZE: usize = 256 << 10;
    behind_each_gate(env, |bench, hold| {
        let mut own = bytes(SIZE);
        let from = BufferProperties { pHost: target(&mut own), ..Default::default() };
        let flags = MemFlags::READ_WRITE | MemFlags::USE_HOST_POINTER;
        let buffers = [
            bench.buffer(&bytes(SIZE))?,
            create!(urMemBufferCreate(*bench.context, flags, SIZE, &from)),
        ];
        let mappings = [(); 2].map(|()| AtomicPtr::new(null_mut()));
        let changes =
            mappings.each_ref().map(|at| move || scramble(visible(at.load(SeqCst), 64), 5));
        let mut held = hold()?;
        for ((buffer, mapping), change) in buffers.iter().zip(&mappings).zip(&changes) {
            let access = MapFlags::READ | MapFlags::WRITE;
            held.then(|on| on.fill(**buffer, source(&[1]), 1, 0, 32))?;
            held.then(|on| on.map(**buffer, false, access, 0, SIZE, mapping.as_ptr()))?;
            held.then(|on| on.call(change))?;
            held.then(|on| on.unmap(**buffer, mapping.load(SeqCst)))?;
        }
        held.finish()?;
        let mut expected = bytes(SIZE);
        expected[..32].fill(1);
        scramble(&mut expected[..64], 5);
        for buffer in buffers {
            check_same!(bench.read::<u8>(*buffer)?, expected);
        }
        Ok(())
    })
}

/// A driver may load a kernel only when it is first launched, and wait for the device to do so.
fn a_first_launch_returns_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut expected = bytes(64);
        let (program, usm) = (bench.build(MEMORY_KERNELS)?, bench.usm(UsmType::DEVICE, &expected)?);
        let mut held = hold()?;
        let kernel = held
            .gate
            .does_not_block(|| Ok(create!(urKernelCreate(*program, c"scramble".as_ptr()))))?;
        // Another range may need another work-group, and so other code.
        for items in [64, 7] {
            held.then(|on| {
                on.launch(*kernel, items, &[Arg::Pointer(usm.at(0)), Arg::value(3_u32)])
            })?;
            scramble(&mut expected[..items], 3);
        }
        held.finish()?;
        check_computed!(usm.read()?, expected);
        Ok(())
    })
}

/// Drivers have fills for only a few sizes of pattern.
fn fills_with_any_pattern_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut cases = Vec::new();
        for length in [1, 3, 8, 12, 128, 1000] {
            let zeros = vec![0_u8; 40 * length];
            let usm = [bench.usm(UsmType::DEVICE, &zeros)?, bench.usm(UsmType::DEVICE, &zeros)?];
            cases.push((length, usm, bench.buffer(&zeros)?));
        }
        let mut held = hold()?;
        for &(length, ref usm, ref buffer) in &cases {
            let mut pattern = bytes(length);
            let (from, size) = (target(&mut pattern), usm[0].size());
            held.then(|on| on.usm_fill(usm[0].at(0), length, from, size))?;
            held.then(|on| on.usm_fill_2d(usm[1].at(0), size / 4, length, from, size / 4, 4))?;
            held.then(|on| on.fill(**buffer, from, length, 0, size))?;
            // The calls have copied it.
            pattern.fill(0);
        }
        held.finish()?;
        for (length, usm, buffer) in &cases {
            for filled in [usm[0].read()?, usm[1].read()?, bench.read(**buffer)?] {
                check!(computed(filled == bytes(*length).repeat(40)), "a fill with {length} bytes is wrong");
            }
        }
        Ok(())
    })
}

/// These are the program's first commands.
fn copies_of_global_variables_return_at_once(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::GLOBAL_VARIABLE_SUPPORT)?, "global variables");
    behind_each_gate(env, |bench, hold| {
        let program = bench.build(GLOBALS)?;
        let (mut first, mut last) = ([0_u32; 4], [0_u32; 4]);
        let [via, to] = [&mut first, &mut last].map(|it| it.as_mut_ptr().cast());
        let mut held = hold()?;
        held.then(|on| on.read_global(*program, COUNTERS, false, 16, 0, via))?;
        held.then(|on| on.write_global(*program, COUNTERS, false, 12, 4, via))?;
        held.then(|on| on.read_global(*program, COUNTERS, false, 16, 0, to))?;
        held.finish()?;
        check_eq!([first, last], [[1, 2, 3, 4], [1, 1, 2, 3]]);
        Ok(())
    })
}

/// The first replay of each may make a graph of the driver's, and the second finds that in flight.
fn replays_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let (digits, mut seen) = (Digits::new(bench)?, [0; 4]);
        let recorded = bench.record(Mode::IN_ORDER, |at| {
            digits.record(at, 1)?;
            statuses! { SUCCESS: at.memcpy(target(&mut seen), digits.number.at(0), 4); }
            Ok(())
        })?;
        let graph = bench.capture(|| digits.launch(bench, 2, &[]).map(drop))?;
        let mut held = hold()?;
        for _ in 0..2 {
            held.then(|on| on.replay(*recorded))?;
            held.then(|on| on.graph(*graph.executable))?;
        }
        held.finish()?;
        check_computed_eq!((digits.read()?, u32::from_ne_bytes(seen)), (1212, 121));
        Ok(())
    })
}

fn prefetches_return_at_once(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut expected = bytes(64);
        let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
        let usm = bench.usm(UsmType::SHARED, &expected)?;
        let args = [Arg::Pointer(usm.at(0)), Arg::value(3_u32)];
        let mut held = hold()?;
        for way in [UsmMigrationFlags::HOST_TO_DEVICE, UsmMigrationFlags::DEVICE_TO_HOST] {
            held.then(|on| on.prefetch(usm.at(0), usm.size(), way))?;
            held.then(|on| on.launch(*kernel, usm.size(), &args))?;
            scramble(&mut expected, 3);
        }
        held.finish()?;
        check_computed!(usm.read()?, expected);
        Ok(())
    })
}

/// A driver may count shared USM as the host's memory, and wait to copy within that. Each copy starts
/// inside its allocations.
fn transfers_of_shared_usm_return_at_once(env: &Env) -> Outcome {
    const OFFSET: usize = 24;
    const ROW: usize = 48;
    const ROWS: usize = 4;
    behind_each_gate(env, |bench, hold| {
        use UsmType as Kind;
        let (pattern, zeros) = (bytes(12), [0_u8; OFFSET + ROW * ROWS]);
        let kinds = [Kind::SHARED, Kind::SHARED, Kind::HOST, Kind::SHARED, Kind::DEVICE];
        let new = || kinds.map(|kind| bench.usm(kind, &zeros)).into_iter().collect();
        let (whole, by_rows): (Outcome<Vec<_>>, Outcome<Vec<_>>) = (new(), new());
        let (whole, by_rows) = (whole?, by_rows?);
        let mut held = hold()?;
        for first in [&whole[0], &by_rows[0]] {
            held.then(|on| on.usm_fill(first.at(OFFSET), 12, source(&pattern), ROW * ROWS))?;
        }
        for pair in whole.windows(2) {
            held.then(|on| on.memcpy(false, pair[1].at(OFFSET), pair[0].at(OFFSET), ROW * ROWS))?;
        }
        for pair in by_rows.windows(2) {
            let (to, from) = (pair[1].at(OFFSET), pair[0].at(OFFSET));
            held.then(|on| on.memcpy_2d(false, to, ROW, from, ROW, ROW / 2, ROWS))?;
        }
        held.finish()?;
        let mut expected = zeros;
        fill(&mut expected[OFFSET..], &pattern);
        check_computed!(whole[kinds.len() - 1].read()?, expected);
        expected[OFFSET..].chunks_mut(ROW).for_each(|row| row[ROW / 2..].fill(0));
        check_computed!(by_rows[kinds.len() - 1].read()?, expected);
        Ok(())
    })
}

/// A driver may put an idle queue on the hardware queue of a busy one.
fn copies_of_idle_queues_return_at_once(env: &Env) -> Outcome {
    /// More than HIP has hardware queues.
    const QUEUES: usize = 5;
    const SIZE: usize = 256 << 10;
    behind_each_gate(env, |bench, hold| {
        let data = bytes(SIZE);
        let shared = bench.usm(UsmType::SHARED, &data)?;
        let mut cases = Vec::new();
        for (from, kind) in [(source(&data), UsmType::DEVICE), (shared.at(0), UsmType::SHARED)] {
            for _ in 0..QUEUES {
                let to = bench.allocate::<u8>(kind, SIZE)?;
                cases.push((bench.sibling(QueueFlags::EMPTY)?, to, from));
            }
        }
        let held = hold()?;
        for (idle, to, from) in &cases {
            let copy = || On::new(idle).memcpy(false, to.at(0), *from, SIZE);
            statuses! { SUCCESS: held.gate.does_not_block(copy); }
        }
        held.finish()?;
        for (idle, to, _) in &cases {
            idle.finish()?;
            check_computed!(to.read()?, data);
        }
        Ok(())
    })
}

/// The bytes go there whole, come back as rows, and go there again as a box.
fn copies_between_devices_return_at_once(env: &Env) -> Outcome {
    const SIDE: usize = 8;
    const SLICE: usize = SIDE * SIDE;
    let benches = env.benches(QueueFlags::EMPTY)?;
    let (here, there) = (&benches[0], &benches[1]);
    let (data, zeros) = (bytes(SIDE * SLICE), [0_u8; SIDE * SLICE]);
    for &kind in here.gate_kinds() {
        let near = [here.usm(UsmType::DEVICE, &data)?, here.usm(UsmType::DEVICE, &zeros)?];
        let far = [there.usm(UsmType::DEVICE, &zeros)?, there.usm(UsmType::DEVICE, &zeros)?];
        let (buffer, origin) = (here.buffer(&zeros)?, RectOffset::default());
        let part = RectRegion { width: 5, height: 3, depth: SIDE as u64 };
        let mut held = Held { gate: here.gate_of(kind)?.0, bench: here, last: None };
        held.then(|on| on.memcpy(false, far[0].at(0), near[0].at(0), data.len()))?;
        held.then(|on| on.memcpy_2d(false, near[1].at(0), SIDE, far[0].at(0), SIDE, 6, SLICE))?;
        held.then(|on| on.write(*buffer, false, 0, data.len(), near[1].at(0)))?;
        held.then(|on| {
            let to = far[1].at(0);
            on.read_rect(*buffer, false, origin, origin, part, SIDE, SLICE, SIDE, SLICE, to)
        })?;
        held.finish()?;
        let arrived = |(at, &byte)| if at % SIDE < 5 && at % SLICE < 3 * SIDE { byte } else { 0 };
        check_computed!(far[1].read()?, Vec::from_iter(data.iter().enumerate().map(arrived)));
    }
    Ok(())
}

fn uses_of_an_event_return_at_once_while_a_thread_waits_for_it(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    for &kind in bench.gate_kinds() {
        let (gate, gated) = bench.gate_of(kind)?;
        let uses = || {
            // This gives the thread time to start waiting.
            bench.holds_back(*gated)?;
            check!(status(*gated)? != EventStatus::COMPLETE);
            digits.launch(&other, 1, &[*gated])
        };
        let follower = thread::scope(|scope| {
            let waiter = scope.spawn(|| wait(&[*gated]));
            let follower = gate.does_not_block(uses);
            gate.open();
            waiter.join().expect("a wait does not panic").and(follower)
        });
        wait(&[*during(kind, follower)?])?;
        check_computed_eq!(digits.read()? % 10, 1);
    }
    Ok(())
}
