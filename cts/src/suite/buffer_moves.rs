//! A buffer on several devices at once: its bytes follow it, though no event names their moves.

use std::sync::mpsc;

use super::buffer::{origin_step, part};
use crate::harness::{
    commands::*,
    gate::{status, wait},
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    a_writer_without_an_event_is_waited_for: MultiDevice Synchronization,
    two_queues_of_a_device_both_wait_for_the_bytes: MultiDevice Synchronization,
    a_move_does_not_hold_up_the_caller: MultiDevice Synchronization,
    a_write_reaches_devices_that_read_before: MultiDevice,
    devices_write_their_own_sub_buffers_at_once: MultiDevice,
    boxes_from_two_devices_interleave: MultiDevice,
    a_mapping_may_be_closed_on_another_device: MultiDevice,
    a_buffer_may_be_released_while_it_moves: MultiDevice Lifecycle,
    a_callback_may_release_a_buffer_in_use: Lifecycle,
    each_call_may_come_from_a_new_thread: MultiDevice Threads,
    a_native_handle_is_the_address_on_its_device: MultiDevice Interop,
    lent_usm_holds_the_last_contents: Interop,
    given_usm_goes_with_its_buffer: Interop Lifecycle,
];

const SIZE: usize = 1 << 16;
const IN_ORDER: QueueFlags = QueueFlags::EMPTY;

/// The kernels of `memory.cl`, and what one buffer must hold.
struct Model {
    scramble: Owned<KernelHandle>,
    copy: Owned<KernelHandle>,
    bytes: Vec<u8>,
}

impl Model {
    fn new(bench: &Bench) -> Outcome<(Self, Owned<MemHandle>)> {
        let (program, bytes) = (bench.build(MEMORY_KERNELS)?, Random(1).bytes(SIZE));
        let kernel = |name: &std::ffi::CStr| Ok(create!(urKernelCreate(*program, name.as_ptr())));
        let buffer = bench.buffer(&bytes)?;
        Ok((Self { scramble: kernel(c"scramble")?, copy: kernel(c"copy")?, bytes }, buffer))
    }

    /// With no event.
    fn scramble(&mut self, bench: &Bench, memory: Arg, after: &[EventHandle]) -> Outcome {
        let (grid, args) = (Grid::of(&[SIZE]), [memory, Arg::value(7_u32)]);
        statuses! { SUCCESS: bench.try_launch(*self.scramble, grid, &args, after, null_mut()); }
        scramble(&mut self.bytes, 7);
        Ok(())
    }

    /// Reads `from` on each queue at once, with a kernel that says it only reads.
    fn check_readers(&self, benches: &[&Bench], from: MemHandle) -> Outcome {
        let copies = benches.iter().map(|bench| bench.buffer(&[0_u8; SIZE]));
        let copies = copies.collect::<Outcome<Vec<_>>>()?;
        for (bench, to) in benches.iter().zip(&copies) {
            bench.launch(*self.copy, Grid::of(&[SIZE]), &[Arg::Buffer(**to), Arg::Input(from)])?;
        }
        for (bench, to) in benches.iter().zip(&copies).rev() {
            check_computed!(bench.read::<u8>(**to)?, self.bytes);
        }
        Ok(())
    }
}

/// Only its queue's order ties the writer to the event that the next device waits for.
fn a_writer_without_an_event_is_waited_for(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let ((mut model, buffer), mut last) = (Model::new(&benches[0])?, benches[0].marker(&[])?);
    for bench in benches.iter().cycle().take(9) {
        model.scramble(bench, Arg::Buffer(*buffer), &[*last])?;
        last = bench.marker(&[])?;
    }
    wait(&[*last])?;
    check_computed!(benches[1].read::<u8>(*buffer)?, model.bytes);
    Ok(())
}

fn two_queues_of_a_device_both_wait_for_the_bytes(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let ((mut model, buffer), second) = (Model::new(&benches[0])?, benches[1].sibling(IN_ORDER)?);
    for _ in 0..8 {
        model.scramble(&benches[0], Arg::Buffer(*buffer), &[])?;
        benches[0].finish()?;
        model.check_readers(&[&benches[1], &second], *buffer)?;
    }
    Ok(())
}

fn a_move_does_not_hold_up_the_caller(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let (here, there) = (&benches[0], &benches[1]);
    let (mut model, buffer) = Model::new(here)?;
    // An allocation may wait for the device, so the first round, with no gate, makes them all.
    for is_gated in [false, true] {
        let gate = is_gated.then(|| here.gate()).transpose()?;
        model.scramble(here, Arg::Buffer(*buffer), &[])?;
        model.scramble(there, Arg::Buffer(*buffer), &[*here.marker(&[])?])?;
        let done = there.marker(&[])?;
        check!(!is_gated || status(*done)? != EventStatus::COMPLETE);
        gate.as_ref().inspect(|(gate, _)| gate.open());
        check_computed!(there.read::<u8>(*buffer)?, model.bytes);
    }
    Ok(())
}

fn a_write_reaches_devices_that_read_before(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let (mut model, buffer) = Model::new(&benches[0])?;
    for (at, writer) in (1000..).step_by(999).zip(benches.iter().cycle()).take(6) {
        model.check_readers(&Vec::from_iter(&benches), *buffer)?;
        statuses! { SUCCESS: On::new(writer).fill(*buffer, source(&[at as u8]), 1, at, 3000); }
        model.bytes[at..][..3000].fill(at as u8);
        writer.finish()?;
    }
    model.check_readers(&Vec::from_iter(&benches), *buffer)
}

fn devices_write_their_own_sub_buffers_at_once(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let kernel = benches[0].kernel(MEMORY_KERNELS, c"scramble")?;
    let size = benches.iter().try_fold(4096, |size, on| Ok(origin_step(on.device)?.max(size)))?;
    let mut model = Random(1).bytes(benches.len() * size);
    let whole = benches[0].buffer(&model)?;
    let parts = (0..benches.len()).map(|index| part(*whole, index * size, size));
    let parts = parts.collect::<Outcome<Vec<_>>>()?;
    for round in 0..4 {
        let turns = benches.iter().cycle().skip(round as usize);
        for ((part, bytes), bench) in parts.iter().zip(model.chunks_mut(size)).zip(turns) {
            bench.launch(*kernel, Grid::of(&[size]), &[Arg::Buffer(**part), Arg::value(round)])?;
            scramble(bytes, round);
        }
        benches.iter().try_for_each(Bench::finish)?;
    }
    for bench in &benches {
        check_computed!(bench.read::<u8>(*whole)?, model);
    }
    Ok(())
}

fn boxes_from_two_devices_interleave(env: &Env) -> Outcome {
    let (benches, mut model) = (env.benches(IN_ORDER)?, Random(1).bytes(64 * 16));
    let (buffer, data) = (benches[0].buffer(&model)?, Random(2).bytes(20 * 16));
    let (region, mut steps) = (RectRegion { width: 20, height: 16, depth: 1 }, Sequence::default());
    for (x, bench) in [0, 30].into_iter().zip(&benches) {
        let (at, start) = (RectOffset { x: x as u64, y: 0, z: 0 }, RectOffset::default());
        steps.then(bench, |on| {
            on.write_rect(*buffer, false, at, start, region, 64, 0, 0, 0, source(&data))
        })?;
        for (row, new) in model.chunks_mut(64).zip(data.chunks(20)) {
            row[x..][..20].copy_from_slice(new);
        }
    }
    steps.wait()?;
    check_same!(benches[0].read::<u8>(*buffer)?, model);
    Ok(())
}

fn a_mapping_may_be_closed_on_another_device(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let ((mut model, buffer), mut mapping) = (Model::new(&benches[0])?, null_mut());
    let (here, there) = (On::new(&benches[0]), On::new(&benches[1]));
    model.scramble(&benches[0], Arg::Buffer(*buffer), &[])?;
    benches[0].finish()?;
    let flags = MapFlags::READ | MapFlags::WRITE;
    statuses! { SUCCESS: there.map(*buffer, true, flags, 100, 5000, &mut mapping); }
    check_computed!(visible(mapping, 5000), model.bytes[100..5100]);
    visible(mapping, 5000).reverse();
    model.bytes[100..5100].reverse();
    statuses! { SUCCESS: here.unmap(*buffer, mapping); }
    benches[0].finish()?;
    check_computed!(benches[1].read::<u8>(*buffer)?, model.bytes);
    Ok(())
}

fn a_buffer_may_be_released_while_it_moves(env: &Env) -> Outcome {
    let benches = env.benches(IN_ORDER)?;
    let ((mut model, from), to) = (Model::new(&benches[0])?, benches[1].buffer(&[0_u8; SIZE])?);
    model.scramble(&benches[0], Arg::Buffer(*from), &[])?;
    let (queue, written) = (*benches[1].queue, benches[0].marker(&[])?);
    ok!(urEnqueueMemBufferCopy(queue, *from, *to, 0, 0, SIZE, 1, &*written, null_mut()));
    from.release()?;
    // This one would get the memory, had it been freed too soon.
    let next = benches[0].buffer(&[0_u8; SIZE])?;
    check_same!(benches[0].read::<u8>(*next)?, [0; SIZE]);
    check_computed!(benches[1].read::<u8>(*to)?, model.bytes);
    Ok(())
}

fn a_callback_may_release_a_buffer_in_use(env: &Env) -> Outcome {
    type Job = (Owned<MemHandle>, mpsc::Sender<bool>);
    extern "C" fn release(_: EventHandle, _: ExecutionInfo, job: *mut c_void) {
        // SAFETY: the test gave up this box, and the callback runs once.
        let (buffer, sender) = *unsafe { Box::from_raw(job.cast::<Job>()) };
        let _ = sender.send(buffer.release().is_ok());
    }
    let (bench, (sender, released)) = (env.bench()?, mpsc::channel());
    let ((mut model, from), to) = (Model::new(&bench)?, bench.buffer(&[0_u8; SIZE])?);
    let (gate, running) = bench.gate()?;
    model.scramble(&bench, Arg::Buffer(*from), &[])?;
    statuses! { SUCCESS: On::new(&bench).copy(*from, *to, 0, 0, SIZE); }
    let job = Box::into_raw(Box::<Job>::new((from, sender))).cast();
    optional!(urEventSetCallback(*running, ExecutionInfo::COMPLETE, Some(release), job));
    gate.open();
    check_eq!(released.recv(), Ok(true));
    check_computed!(bench.read::<u8>(*to)?, model.bytes);
    Ok(())
}

/// A new thread has no current device or context of the vendor's.
fn each_call_may_come_from_a_new_thread(env: &Env) -> Outcome {
    fn apart<T: Send>(call: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
        let joined = std::thread::scope(|scope| scope.spawn(call).join());
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
    let benches = apart(|| env.benches(IN_ORDER))?;
    let (mut model, buffer) = apart(|| Model::new(&benches[0]))?;
    let mut last = apart(|| benches[0].marker(&[]))?;
    for bench in benches.iter().rev() {
        apart(|| model.scramble(bench, Arg::Buffer(*buffer), &[*last]))?;
        let done = std::mem::replace(&mut last, apart(|| bench.marker(&[]))?);
        apart(|| done.release())?;
    }
    apart(|| wait(&[*last]))?;
    check_computed!(apart(|| benches[1].read::<u8>(*buffer))?, model.bytes);
    apart(|| buffer.release())?;
    apart(|| model.scramble.release().and(model.copy.release()))?;
    benches.into_iter().try_for_each(|bench| apart(|| bench.queue.release().and(bench.context.release().map(drop))))
}

fn needs_addresses(env: &Env) -> Outcome {
    let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
    let has_addresses = [Backend::CUDA, Backend::HIP, Backend::LEVEL_ZERO].contains(&backend);
    let il = query!(String, urDeviceGetInfo(env.device, DeviceInfo::IL_VERSION));
    needs!(has_addresses || il.starts_with("Vulkan-SPIR-V"), "buffers whose native handles are addresses");
    Ok(())
}

fn a_native_handle_is_the_address_on_its_device(env: &Env) -> Outcome {
    needs_addresses(env)?;
    let benches = env.benches(IN_ORDER)?;
    let ((mut model, buffer), step) = (Model::new(&benches[0])?, origin_step(env.device)?);
    for bench in benches.iter().rev() {
        let address = native!(urMemGetNativeHandle(*buffer, bench.device));
        model.scramble(bench, Arg::Pointer(address as *mut c_void), &[])?;
        bench.finish()?;
        let part = part(*buffer, step, step)?;
        check_eq!(native!(urMemGetNativeHandle(*part, bench.device)), address + step);
    }
    check_computed!(benches[1].read::<u8>(*buffer)?, model.bytes);
    caught!(ERROR_INVALID_NULL_HANDLE, urMemGetNativeHandle(*buffer, DeviceHandle::NULL, &mut 0));
    Ok(())
}

fn import(bench: &Bench, start: *mut c_void, owned: bool) -> Outcome<Owned<MemHandle>> {
    let how = MemNativeProperties { isNativeHandleOwned: owned, ..Default::default() };
    Ok(create!(urMemBufferCreateWithNativeHandle(start.addr(), *bench.context, &how)))
}

fn lent_usm_holds_the_last_contents(env: &Env) -> Outcome {
    needs_addresses(env)?;
    let benches = if env.peers.is_empty() { vec![env.bench()?] } else { env.benches(IN_ORDER)? };
    let (home, away) = (&benches[0], &benches[benches.len() - 1]);
    let (mut model, _) = Model::new(home)?;
    super::usm::of_each_kind(home, |kind| {
        let usm = home.usm(kind, &model.bytes)?;
        let buffer = import(home, usm.at(0), false)?;
        check_eq!(query!(usize, urMemGetInfo(*buffer, MemInfo::SIZE)), SIZE);
        model.scramble(away, Arg::Buffer(*buffer), &[])?;
        away.finish()?;
        buffer.release()?;
        check_computed!(usm.read()?, model.bytes);
        Ok(())
    })
}

fn given_usm_goes_with_its_buffer(env: &Env) -> Outcome {
    needs_addresses(env)?;
    let (bench, data) = (env.bench()?, Random(1).bytes(SIZE));
    let usm = std::mem::ManuallyDrop::new(bench.usm(UsmType::DEVICE, &data)?);
    let (context, start) = (*bench.context, usm.at(0));
    let buffer = import(&bench, start, true)?;
    check_same!(bench.read::<u8>(*buffer)?, data);
    buffer.release()?;
    check_eq!(query!(UsmType, urUSMGetMemAllocInfo(context, start, UsmAllocInfo::TYPE)), UsmType::UNKNOWN);
    Ok(())
}
