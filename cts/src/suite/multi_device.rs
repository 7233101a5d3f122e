//! Memory and programs across the devices of one context, and contexts used in turn.

use std::ops::Range;

use super::{
    buffer::{origin_step, part},
    usm::of_each_kind,
};
use crate::harness::{commands::*, prelude::*};

pub const TESTS: &[Test] = tests![
    a_buffer_follows_its_commands_from_device_to_device: MultiDevice,
    random_commands_match_a_model: MultiDevice,
    random_commands_match_a_model_on_one_device: Synchronization,
    many_random_commands_match_a_model: MultiDevice Nightly,
    devices_read_one_buffer_at_once: MultiDevice,
    usm_knows_its_device: MultiDevice,
    usm_is_copied_from_device_to_device: MultiDevice,
    host_usm_is_reached_by_every_device: MultiDevice,
    a_program_runs_only_where_it_was_built: MultiDevice Hardening,
    contexts_of_different_devices_work_in_turn: MultiDevice,
    platforms_work_in_turn: MultiDevice,
];

fn scrambles(memory: Arg, key: u32) -> [Arg; 2] {
    [memory, Arg::value(key)]
}

fn a_buffer_follows_its_commands_from_device_to_device(env: &Env) -> Outcome {
    let (benches, mut model) = (env.benches(QueueFlags::EMPTY)?, Random(1).bytes(100_000));
    let kernel = benches[0].kernel(MEMORY_KERNELS, c"scramble")?;
    let (buffer, mut steps) = (benches[0].buffer(&model)?, Sequence::default());
    for (key, bench) in (0..8).zip(benches.iter().cycle()) {
        steps.launch(bench, *kernel, model.len(), &scrambles(Arg::Buffer(*buffer), key))?;
        scramble(&mut model, key);
    }
    steps.wait()?;
    for bench in &benches {
        check_computed!(bench.read::<u8>(*buffer)?, model);
    }
    Ok(())
}

/// A buffer or a sub-buffer, and its bytes in the model.
struct View {
    buffer: Owned<MemHandle>,
    bytes: Range<usize>,
}

/// Two buffers with overlapping sub-buffers, and what they must hold, one after the other.
struct World<'a> {
    benches: &'a [Bench],
    scramble: KernelHandle,
    random: Random,
    steps: Sequence,
    views: Vec<View>,
    model: Vec<u8>,
    /// The sources of writes that may still be running.
    sources: Vec<Vec<u8>>,
}

impl<'a> World<'a> {
    fn new(benches: &'a [Bench], scramble: KernelHandle, seed: u64) -> Outcome<Self> {
        let step = benches.iter().try_fold(64, |step, on| Ok(origin_step(on.device)?.max(step)))?;
        let (size, mut random, mut views) = (8 * step, Random(seed), Vec::new());
        let model = random.bytes(2 * size);
        for start in [0, size] {
            let whole = benches[0].buffer(&model[start..][..size])?;
            for _ in 0..3 {
                let origin = random.within(0..6) * step;
                let length = random.within(step..size - origin + 1);
                let bytes = start + origin..start + origin + length;
                views.push(View { buffer: part(*whole, origin, length)?, bytes });
            }
            views.push(View { buffer: whole, bytes: start..start + size });
        }
        let (steps, sources) = Default::default();
        Ok(Self { benches, scramble, random, steps, views, model, sources })
    }

    fn view(&mut self) -> (MemHandle, Range<usize>) {
        let view = &self.views[self.random.within(0..self.views.len())];
        (*view.buffer, view.bytes.clone())
    }

    /// Adds a random command, on a random queue and range.
    fn step(&mut self) -> Outcome {
        let bench = &self.benches[self.random.within(0..self.benches.len())];
        let ((buffer, view), (other, other_view)) = (self.view(), self.view());
        let Self { random, steps, model, .. } = self;
        let size = random.within(1..view.len().min(other_view.len()) + 1);
        let [offset, other_offset] =
            [&view, &other_view].map(|v| random.within(0..v.len() - size + 1));
        let (at, other_at) = (view.start + offset, other_view.start + other_offset);
        let (data, expected) = (random.bytes(size), &mut model[at..at + size]);
        match random.within(0..8) {
            0 => {
                steps.then(bench, |on| on.write(buffer, false, offset, size, source(&data)))?;
                expected.copy_from_slice(&data);
                self.sources.push(data);
            }
            1 => {
                steps.then(bench, |on| on.fill(buffer, source(&data), 1, offset, size))?;
                expected.fill(data[0]);
            }
            2 => {
                let mut read = data;
                steps.then(bench, |on| on.read(buffer, true, offset, size, target(&mut read)))?;
                check_computed!(read, expected);
            }
            3 => {
                let ways = [MapFlags::READ, MapFlags::WRITE, MapFlags::WRITE_INVALIDATE_REGION];
                let (flags, mut mapping) = (ways[random.within(0..3)], null_mut());
                steps.then(bench, |on| on.map(buffer, true, flags, offset, size, &mut mapping))?;
                if flags != MapFlags::WRITE_INVALIDATE_REGION {
                    check_computed!(visible(mapping, size), expected);
                }
                if flags != MapFlags::READ {
                    visible(mapping, size).copy_from_slice(&data);
                    expected.copy_from_slice(&data);
                }
                steps.then(bench, |on| on.unmap(buffer, mapping))?;
            }
            4 | 5 if at.abs_diff(other_at) >= size => {
                steps.then(bench, |on| on.copy(other, buffer, other_offset, offset, size))?;
                model.copy_within(other_at..other_at + size, at);
            }
            _ => {
                // Whole work-groups of one size, since some drivers compile anew for each size.
                let (key, items) = (data[0].into(), view.len() / 64 * 64);
                steps.launch(bench, self.scramble, items, &scrambles(Arg::Buffer(buffer), key))?;
                scramble(&mut model[view][..items], key);
            }
        }
        Ok(())
    }

    /// Checks every view on every queue.
    fn check(&self) -> Outcome {
        self.steps.wait()?;
        for bench in self.benches {
            for view in &self.views {
                check_computed!(bench.read::<u8>(*view.buffer)?, self.model[view.bytes.clone()]);
            }
        }
        Ok(())
    }
}

/// Runs a world for each seed, on the given queues and an out-of-order one beside each.
fn check_worlds(env: &Env, mut benches: Vec<Bench>, seeds: Range<u64>) -> Outcome {
    let orders = orders(env)?;
    let siblings = benches.iter().map(|bench| bench.sibling(orders[orders.len() - 1]));
    benches.extend(siblings.collect::<Outcome<Vec<_>>>()?);
    let kernel = benches[0].kernel(MEMORY_KERNELS, c"scramble")?;
    for seed in seeds {
        let mut world = World::new(&benches, *kernel, seed)?;
        for step in 0..200 {
            during(format_args!("seed {seed}, step {step}"), world.step())?;
        }
        during(format_args!("seed {seed}"), world.check())?;
    }
    Ok(())
}

fn random_commands_match_a_model(env: &Env) -> Outcome {
    check_worlds(env, env.benches(QueueFlags::EMPTY)?, 0..10)
}

fn random_commands_match_a_model_on_one_device(env: &Env) -> Outcome {
    check_worlds(env, vec![env.bench()?], 10..20)
}

fn many_random_commands_match_a_model(env: &Env) -> Outcome {
    check_worlds(env, env.benches(QueueFlags::EMPTY)?, 20..500)
}

fn devices_read_one_buffer_at_once(env: &Env) -> Outcome {
    let (benches, data) = (env.benches(QueueFlags::EMPTY)?, Random(1).bytes(1 << 18));
    let (size, zeros) = (data.len(), vec![0_u8; data.len()]);
    let (copy, from) = (benches[0].kernel(MEMORY_KERNELS, c"copy")?, benches[0].buffer(&zeros)?);
    statuses! { SUCCESS: On::new(&benches[0]).write(*from, true, 0, size, source(&data)); }
    benches[0].finish()?;
    let mut copies = Vec::new();
    for bench in &benches {
        let to = bench.buffer(&zeros)?;
        bench.launch(*copy, Grid::of(&[size]), &[Arg::Buffer(*to), Arg::Buffer(*from)])?;
        copies.push(to);
    }
    for (bench, to) in benches.iter().zip(copies) {
        check_computed!(bench.read::<u8>(*to)?, data);
    }
    Ok(())
}

fn usm_knows_its_device(env: &Env) -> Outcome {
    for bench in env.benches(QueueFlags::EMPTY)? {
        of_each_kind(&bench, |kind| {
            let (context, usm) = (*bench.context, bench.allocate::<u8>(kind, 64)?);
            let (at, name) = (usm.at(63), UsmAllocInfo::DEVICE);
            check_eq!(query!(UsmType, urUSMGetMemAllocInfo(context, at, UsmAllocInfo::TYPE)), kind);
            if kind != UsmType::HOST {
                check_eq!(
                    query!(DeviceHandle, urUSMGetMemAllocInfo(context, at, name)),
                    bench.device
                );
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn usm_is_copied_from_device_to_device(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    let (here, there) = (&benches[0], &benches[1]);
    let kernel = here.kernel(MEMORY_KERNELS, c"scramble")?;
    of_each_kind(here, |kind| {
        // The queue of either end may carry the copy.
        for carrier in [here, there] {
            let (size, mut model) = (1 << 16, Random(1).bytes(1 << 16));
            let (from, to) = (here.usm(kind, &model)?, there.allocate::<u8>(kind, size)?);
            let mut steps = Sequence::default();
            steps.launch(here, *kernel, size, &scrambles(Arg::Pointer(from.at(0)), 1))?;
            steps.then(carrier, |on| on.memcpy(false, to.at(0), from.at(0), size))?;
            steps.launch(there, *kernel, size, &scrambles(Arg::Pointer(to.at(0)), 2))?;
            scramble(&mut model, 1);
            scramble(&mut model, 2);
            check_computed!(to.read()?, model);
        }
        Ok(())
    })
}

fn host_usm_is_reached_by_every_device(env: &Env) -> Outcome {
    let (benches, mut model) = (env.benches(QueueFlags::EMPTY)?, Random(1).bytes(1 << 16));
    let kernel = benches[0].kernel(MEMORY_KERNELS, c"scramble")?;
    let (usm, mut steps) = (benches[0].usm(UsmType::HOST, &model)?, Sequence::default());
    for (key, bench) in (0..).zip(&benches) {
        bench.needs_usm(UsmType::HOST)?;
        steps.launch(bench, *kernel, model.len(), &scrambles(Arg::Pointer(usm.at(0)), key))?;
        scramble(&mut model, key);
    }
    steps.wait()?;
    check_computed!(visible(usm.at(0), model.len()), model);
    Ok(())
}

fn a_program_runs_only_where_it_was_built(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    for (built, other) in [(&benches[0], &benches[1]), (&benches[1], &benches[0])] {
        let (program, mut device) = (built.program(MEMORY_KERNELS)?, built.device);
        ok!(urProgramBuildExp(*program, 1, &mut device, ExpProgramFlags::EMPTY, null()));
        let kernel = create!(urKernelCreate(*program, c"scramble".as_ptr()));
        let mut model = Random(1).bytes(64);
        let buffer = built.buffer(&model)?;
        let (grid, args) = (Grid::of(&[64]), scrambles(Arg::Buffer(*buffer), 1));
        statuses! {
            ERROR_INVALID_PROGRAM_EXECUTABLE:
                other.try_launch(*kernel, grid, &args, &[], null_mut());
        }
        recovers(other)?;
        built.launch(*kernel, grid, &args)?;
        scramble(&mut model, 1);
        check_computed!(built.read::<u8>(*buffer)?, model);
    }
    Ok(())
}

/// Makes each call for two devices before the next, so that a runtime which leaves the vendor's
/// current device or context as it was works on the wrong one.
fn check_in_turn(devices: [DeviceHandle; 2]) -> Outcome {
    fn both<T>(make: impl FnMut(usize) -> Outcome<T>) -> Outcome<Vec<T>> {
        (0..2).map(make).collect()
    }
    const SIZE: usize = 4096;
    let contexts = both(|side| Ok(create!(urContextCreate(1, &devices[side], null()))))?;
    let benches = both(|side| Bench::new(*contexts[side], devices[side], QueueFlags::EMPTY))?;
    let kernels = both(|side| benches[side].kernel(MEMORY_KERNELS, c"scramble"))?;
    let mut models = [1, 2].map(|seed| Random(seed).bytes(SIZE));
    for key in 0..4 {
        let buffers = both(|side| benches[side].buffer(&models[side]))?;
        let events = both(|side| {
            let args = scrambles(Arg::Buffer(*buffers[side]), key);
            scramble(&mut models[side], key);
            benches[side].launch_after(*kernels[side], Grid::of(&[SIZE]), &args, &[])
        })?;
        for event in events {
            ok!(urEventWait(1, &*event));
        }
        check!(computed(both(|side| benches[side].read::<u8>(*buffers[side]))? == models));
    }
    Ok(())
}

fn contexts_of_different_devices_work_in_turn(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    check_in_turn([benches[0].device, benches[1].device])
}

/// With each other platform, of this adapter or another.
fn platforms_work_in_turn(env: &Env) -> Outcome {
    let mut others = 0;
    for adapter in handles!(urAdapterGet()) {
        let platforms: Vec<PlatformHandle> = handles!(urPlatformGet(adapter));
        for platform in platforms.into_iter().filter(|&platform| platform != env.platform) {
            if let Some(&other) = handles!(urDeviceGet(platform, DeviceType::ALL)).first()
                && query!(String, urDeviceGetInfo(other, DeviceInfo::IL_VERSION)).contains("SPIR-V")
            {
                check_in_turn([env.device, other])?;
                others += 1;
            }
        }
        ok!(urAdapterRelease(adapter));
    }
    if others == 0 { Err(Stop::Skipped("no other platform takes SPIR-V".into())) } else { Ok(()) }
}
