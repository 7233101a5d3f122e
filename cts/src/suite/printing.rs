//! What a kernel prints is on standard output by the time that the host knows the kernel has ended.

use std::{
    fs::{self, File},
    process,
};

use super::program_binary::reload;
use crate::{
    harness::{
        commands::*,
        gate::{GateKind, eventually, status, wait},
        prelude::*,
        record::Mode,
    },
    system,
};

pub const TESTS: &[Test] = tests![
    output_is_there_after_any_wait: Synchronization,
    output_of_a_program_from_a_binary_is_there_after_any_wait: Synchronization,
    output_of_a_replay_is_there_after_a_wait: Synchronization,
    level_zero_prints_when_polled_and_while_later_work_waits: Synchronization,
];

const PRINTING: Module = Module { kernels: spirv!("printing"), shaders: None };

/// What the kernel `say` prints.
const LINE: &str = "a kernel prints";

/// A way to learn that a launch, whose event this is, has ended.
type Way = (&'static str, fn(&Bench, EventHandle) -> Outcome);

const WAITS: [Way; 6] = [
    ("a finish", |bench, _| bench.finish()),
    ("a wait for its event", |_, launch| wait(&[launch])),
    ("a wait for a later event", |bench, _| wait(&[*bench.marker(&[])?])),
    ("a finish after a wait for a later event", |bench, _| {
        wait(&[*bench.marker(&[])?]).and_then(|()| bench.finish())
    }),
    ("a finish after polling", |bench, launch| poll(launch).and_then(|()| bench.finish())),
    ("a long blocking copy", |bench, launch| {
        let (usm, mut host) = (bench.allocate::<u8>(UsmType::DEVICE, 1 << 20)?, vec![0; 1 << 20]);
        let on = On::new(bench).after(&launch);
        statuses! { SUCCESS: on.memcpy(true, target(&mut host), usm.at(0), usm.size()); }
        // Dropping it would finish the queue.
        usm.free()
    }),
];

/// UR does not promise these, and CUDA prints only in a call that waits.
const OTHER_WAYS: [Way; 3] = [
    ("polling its event", |_, launch| poll(launch)),
    ("polling the queue", |bench, _| {
        let is_empty = || Ok(query!(bool, urQueueGetInfo(*bench.queue, QueueInfo::EMPTY)));
        check!(eventually(is_empty)?);
        Ok(())
    }),
    ("a finish of another queue", |bench, launch| {
        let other = bench.sibling(QueueFlags::EMPTY)?;
        other.marker(&[launch]).and_then(|_| other.finish())
    }),
];

fn poll(event: EventHandle) -> Outcome {
    check!(eventually(|| Ok(status(event)? == EventStatus::COMPLETE))?);
    Ok(())
}

/// Checks that the kernel's line, and no more, has reached standard output when `work` returns.
fn prints_once<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    if stand_in::is_attached() && std::env::var("UNIRT_XE_PRINTF").as_deref() != Ok(LINE) {
        return Err(Stop::Unchecked(format!("UNIRT_XE_PRINTF is not {LINE:?}")));
    }
    let skipped = |why| Stop::Skipped(format!("standard output cannot be read: {why}"));
    let path = std::env::temp_dir().join(format!("unirt-cts-output-{}", process::id()));
    let outcome = File::create(&path).and_then(|file| system::with_output_to(&file, work));
    let printed = fs::read_to_string(&path);
    let _ = fs::remove_file(path);
    let value = outcome.map_err(skipped)??;
    check_eq!(printed.map_err(skipped)?, format!("{LINE}\n"));
    Ok(value)
}

fn launch(bench: &Bench, kernel: KernelHandle) -> Outcome<Owned<EventHandle>> {
    bench.launch_after(kernel, Grid::of(&[1]), &[], &[])
}

fn prints_after_each(bench: &Bench, kernel: KernelHandle, ways: &[Way]) -> Outcome {
    ways.iter().try_for_each(|(name, way)| {
        during(name, prints_once(|| way(bench, *launch(bench, kernel)?)))
    })
}

fn output_is_there_after_any_wait(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let kernel = bench.kernel(PRINTING, c"say")?;
        prints_after_each(bench, *kernel, &WAITS)?;
        // A launch that repeats the one before may have no event in the driver.
        (0..2).try_for_each(|_| {
            prints_once(|| {
                statuses! { SUCCESS: On::new(bench).launch(*kernel, 1, &[]); }
                wait(&[*bench.marker(&[])?])
            })
        })
    })
}

/// A cached program comes this way too.
fn output_of_a_program_from_a_binary_is_there_after_any_wait(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let program = reload(&bench, *bench.build(PRINTING)?)?;
    let kernel = create!(urKernelCreate(*program, c"say".as_ptr()));
    prints_after_each(&bench, *kernel, &WAITS)
}

fn output_of_a_replay_is_there_after_a_wait(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(PRINTING, c"say")?;
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        statuses! { SUCCESS: at.launch(*kernel, Grid::of(&[1]), &[], &[]); }
        Ok(())
    })?;
    WAITS.iter().try_for_each(|(name, way)| {
        during(name, prints_once(|| way(&bench, *bench.replay_after(*recorded, &[])?)))
    })
}

fn level_zero_prints_when_polled_and_while_later_work_waits(env: &Env) -> Outcome {
    let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
    needs!(backend == Backend::LEVEL_ZERO, "the Level Zero backend");
    in_each_order(env, |bench| {
        let kernel = bench.kernel(PRINTING, c"say")?;
        prints_after_each(bench, *kernel, &OTHER_WAYS)?;
        let close = bench.prepare_gate(GateKind::Kernel)?;
        let gate = prints_once(|| {
            let later = bench.marker(&[*launch(bench, *kernel)?])?;
            let (gate, _) = close()?;
            wait(&[*later]).map(|()| gate)
        })?;
        gate.open();
        bench.finish()
    })
}
