//! Level Zero's other kind of native queue, a `ze_command_queue_handle_t`.

use super::vendor::NativeQueue;
use crate::harness::{
    commands::*,
    digits::Digits,
    gate::{time, wait},
    prelude::*,
    record::Mode,
};

/// The kind of handle that `pNativeData` stands for.
const COMMAND_QUEUE: i32 = 0;

/// A bench's native queue, which must be Level Zero's.
fn level_zero(env: &Env, bench: &Bench) -> Outcome<NativeQueue> {
    let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
    needs!(backend == Backend::LEVEL_ZERO, "the Level Zero backend");
    NativeQueue::of(env, bench)
}

fn import(bench: &Bench, handle: NativeHandle, flags: QueueFlags, owned: bool) -> Outcome<Bench> {
    let (mut kind, mut order) = (COMMAND_QUEUE, QueueProperties { flags, ..Default::default() });
    let mut description = QueueNativeDesc {
        pNext: (&raw mut order).cast(),
        pNativeData: (&raw mut kind).cast(),
        ..Default::default()
    };
    let properties = QueueNativeProperties {
        pNext: (&raw mut description).cast(),
        isNativeHandleOwned: owned,
        ..Default::default()
    };
    let queue =
        create!(urQueueCreateWithNativeHandle(handle, *bench.context, bench.device, &properties));
    Ok(Bench { queue, ..bench.sibling(QueueFlags::EMPTY)? })
}

/// A queue's native handle, which must be a command queue.
fn command_queue_of(bench: &Bench) -> Outcome<NativeHandle> {
    let mut kind = -1;
    let mut description =
        QueueNativeDesc { pNativeData: (&raw mut kind).cast(), ..Default::default() };
    let handle = native!(urQueueGetNativeHandle(*bench.queue, &mut description));
    check_eq!(kind, COMMAND_QUEUE);
    Ok(handle)
}

/// The driver's own wait on the handle must cover the commands. They are enough for the runtime to
/// use its lists and events again.
pub fn an_imported_command_queue_runs_the_commands(env: &Env) -> Outcome {
    const ROUNDS: u8 = 40;
    let home = env.bench()?;
    let driver = level_zero(env, &home)?;
    for (flags, owned) in [(QueueFlags::EMPTY, false), (QueueFlags::PROFILING_ENABLE, true)] {
        let handle = driver.create_command_queue(native!(urDeviceGetNativeHandle(env.device)))?;
        let bench = import(&home, handle, flags, owned)?;
        check_eq!(command_queue_of(&bench)?, handle);
        let usm = home.allocate::<u8>(UsmType::DEVICE, 64)?;
        let (sent, mut seen) = (Vec::from_iter(1..=ROUNDS), [0; ROUNDS as usize]);
        let mut steps = Sequence::default();
        for at in 0..sent.len() {
            steps.then(&bench, |on| on.memcpy(false, usm.at(0), source(&sent[at..]), 1))?;
            steps.then(&bench, |on| on.memcpy(false, target(&mut seen[at..]), usm.at(0), 1))?;
        }
        driver.finish_command_queue(handle)?;
        check_computed!(seen, sent);
        drop(steps);
        bench.finish()?;
        check!(query!(bool, urQueueGetInfo(*bench.queue, QueueInfo::EMPTY)));
        bench.queue.release()?;
        if !owned {
            driver.destroy_command_queue(handle)?;
        }
    }
    Ok(())
}

pub fn an_imported_command_queue_takes_every_kind_of_command(env: &Env) -> Outcome {
    let home = env.bench()?;
    let driver = level_zero(env, &home)?;
    let handle = driver.create_command_queue(native!(urDeviceGetNativeHandle(env.device)))?;
    let bench = import(&home, handle, QueueFlags::PROFILING_ENABLE, true)?;
    let (digits, shared) = (Digits::new(&bench)?, bench.allocate::<u8>(UsmType::SHARED, 64)?);
    let recorded = bench.record(Mode::IN_ORDER, |at| digits.record(at, 3))?;

    let (gate, gated) = home.host_task_gate()?;
    let first = digits.launch(&home, 1, &[*gated])?;
    let second = gate.does_not_block(|| digits.launch(&bench, 2, &[*first]))?;
    bench.holds_back(*second)?;
    gate.open();
    bench.replay(*recorded)?;
    let on = On::new(&bench);
    statuses! { SUCCESS: on.prefetch(shared.at(0), 64, UsmMigrationFlags::HOST_TO_DEVICE); }
    in_host_task(&bench, || Ok(()))?;
    wait(&[*digits.launch(&home, 5, &[*digits.launch(&bench, 4, &[])?])?])?;
    check_computed_eq!(digits.read()?, 12345);
    check!(time(*second, ProfilingInfo::COMMAND_START)? <= time(*second, ProfilingInfo::COMMAND_END)?);
    Ok(())
}

/// SYCL's `no_immediate_command_list` asks for one. It follows the commands from before.
pub fn a_batched_queue_has_a_command_queue_for_its_handle(env: &Env) -> Outcome {
    let home = env.bench()?;
    let driver = level_zero(env, &home)?;
    for order in orders(env)? {
        let bench = home.sibling(order | QueueFlags::SUBMISSION_BATCHED)?;
        let (usm, mut seen) = (bench.usm(UsmType::DEVICE, &[7_u8; 64])?, [0; 64]);
        let (gate, gated) = bench.host_task_gate()?;
        let on = On::new(&bench).after(&gated);
        let copy = || on.memcpy(false, target(&mut seen), usm.at(0), 64);
        statuses! { SUCCESS: gate.does_not_block(copy); }
        let handle = gate.does_not_block(|| command_queue_of(&bench))?;
        gate.blocks(|| driver.finish_command_queue(handle))?;
        check_same!(seen, [7; 64]);
        check_eq!(command_queue_of(&import(&home, handle, order, false)?)?, handle);
        bench.still_works()?;
    }
    Ok(())
}
