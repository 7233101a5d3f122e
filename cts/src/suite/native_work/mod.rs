//! Work that a library gives to a queue's native handle, where UR does not see it submitted.

mod command_queue;
mod vendor;

use self::{
    command_queue::*,
    vendor::{FILLED, NativeQueue},
};
use super::{
    capture::errors::ends_without_a_graph, free::reuse::check_kept, native_command,
};
use crate::harness::{
    commands::{On, during, in_each_order},
    digits::Digits,
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    holds_back_the_reuse_of_freed_memory: Interop Synchronization Hardening,
    follows_the_commands_that_wait_for_a_host_task: Interop Synchronization,
    asking_for_the_handle_fails_a_capture: Interop Hardening,
    a_queue_whose_handle_is_out_neither_begins_nor_joins_a_capture: Interop Hardening,
    a_handle_that_a_native_command_took_hinders_no_capture: Interop Hardening,
    an_imported_command_queue_runs_the_commands: Interop,
    an_imported_command_queue_takes_every_kind_of_command: Interop,
    a_batched_queue_has_a_command_queue_for_its_handle: Interop,
];

/// Another queue, made from a native handle which it does not own.
fn imported(bench: &Bench, native: NativeHandle) -> Outcome<Bench> {
    let (borrowed, mut twin) = (QueueNativeProperties::default(), QueueHandle::NULL);
    optional!(urQueueCreateWithNativeHandle(
        native,
        *bench.context,
        bench.device,
        &borrowed,
        &mut twin
    ));
    Ok(Bench { queue: Owned::new(twin)?, ..bench.sibling(QueueFlags::EMPTY)? })
}

/// The free cannot know that the work names the memory, so it does not wait.
fn holds_back_the_reuse_of_freed_memory(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let native = NativeQueue::of(env, bench)?;
        let other = bench.sibling(QueueFlags::EMPTY)?;
        // The second size is too large to be kept for reuse.
        for size in [4096, 80 << 20] {
            let allocate = || other.allocate::<u32>(UsmType::DEVICE, size / 4);
            let memory = allocate()?;
            // To UR, the queue is idle from here on.
            bench.finish()?;
            during(
                size,
                native.with_held_fill(memory.at(0), |gate| check_kept(gate, memory, allocate)),
            )?;
        }
        Ok(())
    })
}

/// The task is another queue's, and the handle is taken before the commands or after them.
fn follows_the_commands_that_wait_for_a_host_task(env: &Env) -> Outcome {
    for is_taken_first in [true, false] {
        let first = env.bench()?;
        let (digits, lent) = (Digits::new(&first)?, first.sibling(QueueFlags::EMPTY)?);
        let native = is_taken_first.then(|| NativeQueue::of(env, &lent)).transpose()?;
        let (gate, gated) = first.host_task_gate()?;
        digits.launch(&lent, 2, &[*digits.launch(&first, 1, &[*gated])?])?;
        let native = native.map_or_else(|| NativeQueue::of(env, &lent), Ok)?;
        gate.open_during(|| native.fill(digits.number.at(0)))?;
        digits.launch(&lent, 3, &[])?;
        lent.finish()?;
        check_computed_eq!((is_taken_first, digits.read()?), (is_taken_first, 10 * FILLED + 3));
    }
    Ok(())
}

fn asking_for_the_handle_fails_a_capture(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        native!(urQueueGetNativeHandle(*bench.sibling(QueueFlags::EMPTY)?.queue, null_mut()));
        let (digits, forked) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        for asked in [bench, &forked] {
            bench.begin_capture()?;
            let first = digits.launch(bench, 1, &[])?;
            bench.marker(&[*digits.launch(&forked, 2, &[*first])?])?;
            caught!(
                ERROR_GRAPH_CAPTURE_UNSUPPORTED,
                urQueueGetNativeHandle(*asked.queue, null_mut(), &mut 0)
            );
            ends_without_a_graph(bench, Status::ERROR_GRAPH_CAPTURE_INVALIDATED)?;
        }
        check_computed_eq!(digits.read()?, 0);
        Ok(())
    })
}

/// A library may give the handle work at any time, which the graph would lack.
fn a_queue_whose_handle_is_out_neither_begins_nor_joins_a_capture(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (digits, exposed) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        let twin = imported(&exposed, native!(urQueueGetNativeHandle(*exposed.queue, null_mut())))?;
        for lent in [&exposed, &twin] {
            caught!(ERROR_GRAPH_CAPTURE_UNSUPPORTED, urQueueBeginGraphCaptureExp(*lent.queue));
            bench.begin_capture()?;
            let first = digits.launch(bench, 1, &[])?;
            caught!(
                ERROR_GRAPH_CAPTURE_UNSUPPORTED,
                urEnqueueEventsWait(*lent.queue, 1, &*first, null_mut())
            );
            ends_without_a_graph(bench, Status::ERROR_GRAPH_CAPTURE_INVALIDATED)?;
            lent.still_works()?;
        }
        // A graph that another queue has captured still runs on it.
        let graph = bench.capture(|| digits.launch(bench, 2, &[]).map(drop))?;
        exposed.run(&graph).and_then(|()| exposed.finish())?;
        check_computed_eq!(digits.read()?, 2);
        Ok(())
    })
}

/// Such a handle is for that command's work alone.
fn a_handle_that_a_native_command_took_hinders_no_capture(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP)?, "native commands");
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let fill = || NativeQueue::of(env, &bench)?.fill(digits.number.at(0));
    statuses! { SUCCESS: native_command::submit(On::new(&bench), &[], fill); }
    bench.run(&bench.capture(|| digits.launch(&bench, 1, &[]).map(drop))?)?;
    check_computed_eq!(digits.read()?, 10 * FILLED + 1);
    Ok(())
}

