//! The last release of an object returns while work is in flight, and that work still runs.

use super::{host_task::many_queues, submission::behind_each_gate};
use crate::harness::{
    commands::{On, Sequence, during, orders, source, target},
    digits::Digits,
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    a_busy_queue_goes_at_once: Lifecycle Hardening,
    idle_queues_go_at_once_beside_a_busy_one: Lifecycle Hardening,
    an_incomplete_event_goes_at_once: Lifecycle Hardening,
    a_buffer_goes_at_once_whether_in_use_or_idle: Lifecycle Hardening,
    a_kernel_and_its_program_go_at_once_whether_in_use_or_idle: Lifecycle Hardening,
    an_executable_graph_goes_at_once_while_it_is_replayed: Lifecycle Hardening,
];

fn a_busy_queue_goes_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let mut expected = 0;
    for order in orders(env)? {
        for &kind in bench.gate_kinds() {
            let (busy, idle) = (bench.sibling(order)?, bench.sibling(order)?);
            let mut seen = [0; 4];
            let mut steps = Sequence::default();
            let (gate, _) = bench.gate_of(kind)?;
            steps.then(&bench, On::marker)?;
            steps.launch(&busy, *digits.kernel, 1, &digits.args(1))?;
            let copy = |on: On| on.memcpy(false, target(&mut seen), digits.number.at(0), 4);
            gate.does_not_block(|| steps.then(&busy, copy))?;
            for queue in [busy.queue, idle.queue] {
                during((order, kind), gate.does_not_block(|| queue.release()))?;
            }
            gate.open();
            steps.wait()?;
            expected = 10 * expected + 1;
            check_computed_eq!(u32::from_ne_bytes(seen), expected);
        }
    }
    Ok(())
}

/// Some of them share the busy one's hardware queue.
fn idle_queues_go_at_once_beside_a_busy_one(env: &Env) -> Outcome {
    let bench = env.bench()?;
    for &kind in bench.gate_kinds() {
        let others = many_queues(env, &bench)?;
        let (gate, _) = bench.gate_of(kind)?;
        for other in others {
            during(kind, gate.does_not_block(|| other.queue.release()))?;
        }
        gate.open();
        bench.finish()?;
    }
    Ok(())
}

fn an_incomplete_event_goes_at_once(env: &Env) -> Outcome {
    let first = env.bench()?;
    let digits = Digits::new(&first)?;
    for order in orders(env)? {
        let bench = first.sibling(order)?;
        for &kind in bench.gate_kinds() {
            let (gate, gated) = bench.gate_of(kind)?;
            let one = digits.launch(&bench, 1, &[*gated])?;
            let two = digits.launch(&first, 2, &[*one])?;
            for event in [gated, one, two] {
                during((order, kind), gate.does_not_block(|| event.release()))?;
            }
            gate.open();
            check_computed_eq!(digits.read()? % 100, 12);
            bench.finish()?;
        }
    }
    Ok(())
}

/// A driver may wait for the whole device to free memory that nothing uses.
fn a_buffer_goes_at_once_whether_in_use_or_idle(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let mut cases = Vec::new();
        // The second size is too large to be kept for reuse.
        for size in [64, 80 << 20] {
            let new = || {
                Ok(create!(urMemBufferCreate(*bench.context, MemFlags::READ_WRITE, size, null())))
            };
            let buffers = [new()?, new()?];
            for buffer in &buffers {
                statuses! { SUCCESS: On::new(bench).write(**buffer, true, 0, 4, source(b"kept")); }
            }
            cases.push(buffers);
        }
        let mut seen = [[0; 4]; 2];
        let mut held = hold()?;
        for ([used, idle], seen) in cases.into_iter().zip(&mut seen) {
            held.then(|on| on.read(*used, false, 0, 4, target(seen)))?;
            held.gate.does_not_block(|| used.release())?;
            held.gate.does_not_block(|| idle.release())?;
        }
        held.finish()?;
        check_eq!(seen, [*b"kept"; 2]);
        Ok(())
    })
}

/// A driver may wait for the whole device to unload code that nothing uses.
fn a_kernel_and_its_program_go_at_once_whether_in_use_or_idle(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let usm = bench.usm(UsmType::DEVICE, &[1_u32])?;
        let programs = [bench.build(module!("basic"))?, bench.build(module!("basic"))?];
        let kernel =
            |program: &ProgramHandle| Ok(create!(urKernelCreate(*program, c"add".as_ptr())));
        let [used, idle] = [kernel(&programs[0])?, kernel(&programs[1])?];
        bench.adds(*idle)?;
        let mut held = hold()?;
        held.then(|on| on.launch(*used, 1, &[Arg::Pointer(usm.at(0)), Arg::value(6_u32)]))?;
        for (kernel, program) in [used, idle].into_iter().zip(programs) {
            held.gate.does_not_block(|| kernel.release())?;
            held.gate.does_not_block(|| program.release())?;
        }
        held.finish()?;
        check_computed_eq!(usm.read()?, [7]);
        Ok(())
    })
}

/// By then the graph has the last reference to its kernel.
fn an_executable_graph_goes_at_once_while_it_is_replayed(env: &Env) -> Outcome {
    behind_each_gate(env, |bench, hold| {
        let digits = Digits::new(bench)?;
        let captured = bench.capture(|| digits.launch(bench, 3, &[]).map(drop))?;
        digits.kernel.release()?;
        let mut held = hold()?;
        for _ in 0..2 {
            held.then(|on| on.graph(*captured.executable))?;
        }
        held.gate.does_not_block(|| captured.executable.release())?;
        held.gate.does_not_block(|| captured.graph.release())?;
        held.finish()?;
        check_computed_eq!(digits.number.read()?, [33]);
        Ok(())
    })
}
