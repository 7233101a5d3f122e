//! Queues in numbers: one for each thread, one for many threads, and thousands that are short-lived.

use std::time::{Duration, Instant};

use super::free::uses::POINTERS;
use crate::harness::{
    commands::{On, during, orders, visible},
    gate::{eventually, wait},
    prelude::*,
    process::thread_time,
};

pub const TESTS: &[Test] = tests![
    finish_waits_while_threads_with_their_own_queues_free_memory: Threads Synchronization,
    finish_waits_on_threads_queues_whose_native_handles_are_out: Threads Interop,
    finish_waits_on_a_queue_that_threads_share: Threads Synchronization,
    markers_and_barriers_wait_on_a_queue_that_threads_share: Threads Synchronization,
    threads_with_their_own_queues_keep_going: Threads Nightly,
    thousands_of_released_queues_all_run: Lifecycle,
    releasing_busy_queues_costs_the_same_for_each: Lifecycle Hardening,
];

const THREADS: usize = 8;

/// How much a thread does. A slow device gets fewer rounds, and no test depends on how many.
#[derive(Clone, Copy)]
struct Effort {
    rounds: u32,
    time: Duration,
}

const BRIEF: Effort = Effort { rounds: 4000, time: Duration::from_millis(400) };

/// The queues that the threads use.
#[derive(Clone, Copy, PartialEq)]
enum Queues {
    Own,
    OwnWithNativeHandles,
    OneShared,
}

/// Each thread allocates, launches, calls `complete`, looks at the result and frees, again and again.
fn results_are_there_after(
    env: &Env,
    queues: Queues,
    effort: Effort,
    complete: impl Fn(&Bench, u32) -> Outcome + Sync,
) -> Outcome {
    let first = env.bench()?;
    let program = first.build(POINTERS)?;
    for order in orders(env)? {
        let shared = first.sibling(order)?;
        // An in-order queue gives a driver less to get wrong.
        let time = if order == QueueFlags::EMPTY { effort.time / 4 } else { effort.time };
        let work = |_| {
            let own = first.sibling(order)?;
            if queues == Queues::OwnWithNativeHandles {
                native!(urQueueGetNativeHandle(*own.queue, null_mut()));
            }
            let bench = if queues == Queues::OneShared { &shared } else { &own };
            let kernel = create!(urKernelCreate(*program, c"load_or_seven".as_ptr()));
            let mut start = None;
            for round in 0..effort.rounds {
                let word = bench.allocate::<u32>(UsmType::HOST, 1)?;
                visible(word.at(0), 4).fill(0);
                let args = [Arg::Pointer(word.at(0)), Arg::Pointer(null_mut())];
                let _event = match round % 4 {
                    0 => bench.launch(*kernel, Grid::of(&[1]), &args).map(|()| None)?,
                    _ => Some(bench.launch_after(*kernel, Grid::of(&[1]), &args, &[])?),
                };
                complete(bench, round)?;
                check!(computed(word.peek(0) == 7), "the kernel of round {round} had not run");
                word.free()?;
                // The first round may compile the kernel.
                if start.get_or_insert_with(Instant::now).elapsed() > time {
                    break;
                }
            }
            Ok(())
        };
        during(order, on_threads(THREADS, work))?;
    }
    Ok(())
}

fn finish_waits_while_threads_with_their_own_queues_free_memory(env: &Env) -> Outcome {
    let effort = Effort { time: Duration::from_millis(1200), ..BRIEF };
    results_are_there_after(env, Queues::Own, effort, |bench, _| bench.finish())
}

fn finish_waits_on_threads_queues_whose_native_handles_are_out(env: &Env) -> Outcome {
    results_are_there_after(env, Queues::OwnWithNativeHandles, BRIEF, |bench, _| bench.finish())
}

fn finish_waits_on_a_queue_that_threads_share(env: &Env) -> Outcome {
    results_are_there_after(env, Queues::OneShared, BRIEF, |bench, _| bench.finish())
}

/// With no wait list, each stands for all the queue's earlier commands.
fn markers_and_barriers_wait_on_a_queue_that_threads_share(env: &Env) -> Outcome {
    results_are_there_after(env, Queues::OneShared, BRIEF, |bench, round| {
        let mut event = EventHandle::NULL;
        let on = On { event: &mut event, ..On::new(bench) };
        statuses! { SUCCESS: if round % 7 == 6 { on.barrier() } else { on.marker() }; }
        wait(&[*Owned::new(event)?])
    })
}

fn threads_with_their_own_queues_keep_going(env: &Env) -> Outcome {
    let effort = Effort { rounds: 20_000, time: Duration::from_secs(20) };
    results_are_there_after(env, Queues::Own, effort, |bench, _| bench.finish())
}

/// A word for each of many launches, which sets it to 7.
struct Words<'a> {
    kernel: Owned<KernelHandle>,
    usm: Usm<'a, u32>,
}

impl<'a> Words<'a> {
    fn new(bench: &'a Bench, count: usize) -> Outcome<Self> {
        let kernel = bench.kernel(POINTERS, c"load_or_seven")?;
        Ok(Self { kernel, usm: bench.usm(UsmType::HOST, &vec![0; count])? })
    }

    fn launch(&self, on: On, number: usize) -> Outcome {
        let args = [Arg::Pointer(self.usm.at(number)), Arg::Pointer(null_mut())];
        statuses! { SUCCESS: on.launch(*self.kernel, 1, &args); }
        Ok(())
    }

    /// Checks that the first `count` launches run with no further call, and clears their words.
    fn all_run(&self, count: usize) -> Outcome {
        for number in 0..count {
            let has_run = || Ok(computed(self.usm.peek(number) == 7));
check!(eventually(has_run)?, "launch {number} does not run");
        }
        visible(self.usm.at(0), 4 * count).fill(0);
        Ok(())
    }
}

fn thousands_of_released_queues_all_run(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let words = Words::new(&bench, 5000)?;
    for order in orders(env)? {
        let count = if order == QueueFlags::EMPTY { 500 } else { 5000 };
        for number in 0..count {
            let brief = bench.sibling(order)?;
            words.launch(On::new(&brief), number)?;
            ok!(urQueueFlush(*brief.queue));
            brief.queue.release()?;
        }
        during(order, words.all_run(count))?;
    }
    Ok(())
}

/// Four times as many queues cost four times as much. If each looked at all the others, it would be
/// sixteen times. The time is this thread's own, and a disturbed measurement is made again.
fn releasing_busy_queues_costs_the_same_for_each(env: &Env) -> Outcome {
    const FEW: usize = 500;
    let bench = env.bench()?;
    let words = Words::new(&bench, 4 * FEW)?;
    let cost = |count| -> Outcome<Duration> {
        let (gate, gated) = bench.host_task_gate()?;
        let before = thread_time()?;
        let stuck_at = gate.fill_up(count, |number| {
            let brief = bench.sibling(QueueFlags::EMPTY)?;
            words.launch(On::new(&brief).after(&gated), number)?;
            brief.queue.release()?;
            bench.allocate::<u8>(UsmType::DEVICE, 64)?.free()
        })?;
        let spent = thread_time()? - before;
        gate.open();
        words.all_run(count)?;
        let full = |at| Stop::Skipped(format!("the driver holds only {at} waiting queues"));
        stuck_at.map_or(Ok(spent), |at| Err(full(at)))
    };
    cost(10)?;
    let mut ratios = Vec::new();
    for _ in 0..3 {
        let few = cost(FEW)?;
        let ratio = cost(4 * FEW)?.div_duration_f64(few);
        if ratio < 9. {
            return Ok(());
        }
        ratios.push(ratio);
    }
    fail!("four times as many queues cost {ratios:.1?} times as much")
}
