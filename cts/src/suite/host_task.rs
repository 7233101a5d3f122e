//! Host tasks: the application's functions, run in a queue's order.

use std::{
    collections::HashSet,
    sync::{
        Mutex,
        atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::Duration,
};

use crate::harness::{
    commands::*,
    digits::Digits,
    gate::{Gate, eventually, status, wait},
    prelude::*,
    process::threads,
};

pub const TESTS: &[Test] = tests![
    takes_turns_with_kernels: Synchronization,
    runs_once_without_an_event,
    waits_for_another_queue: Synchronization,
    holds_back_what_waits_for_it: Synchronization,
    those_of_many_threads_run_one_at_a_time: Threads,
    thousands_do_not_take_a_thread_each: Threads Hardening,
    a_blocked_one_does_not_hold_up_those_of_other_queues: Synchronization Hardening,
    a_blocked_one_does_not_hold_up_pageable_copies_of_other_queues: Synchronization Hardening,
    a_blocked_one_holds_up_none_of_many_other_queues: Synchronization Hardening,
    may_wait_for_and_release_any_of_many_other_queues: Synchronization Hardening,
    may_free_memory,
    refuses_bad_arguments,
];

fn bench(env: &Env, flags: QueueFlags) -> Outcome<Bench> {
    needs!(env.claims(DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP)?, "host tasks");
    env.bench_with(flags)
}

fn takes_turns_with_kernels(env: &Env) -> Outcome {
    for order in orders(env)? {
        let bench = bench(env, order)?;
        let (kernel, usm) =
            (bench.kernel(module!("events"), c"append")?, bench.usm(UsmType::HOST, &[0_u32])?);
        let address = usm.at(0).addr();
        // SAFETY: it is host USM, which no kernel uses while the task runs.
        let append = || unsafe { *(address as *mut u32) = *(address as *mut u32) * 10 + 9 };
        let mut steps = Sequence::default();
        for digit in 1..=4_u32 {
            steps.launch(&bench, *kernel, 1, &[Arg::Pointer(usm.at(0)), Arg::value(digit)])?;
            steps.then(&bench, |on| on.call(&append))?;
        }
        steps.wait()?;
        check_computed_eq!((order, usm.read()?), (order, vec![19_293_949]));
    }
    Ok(())
}

fn runs_once_without_an_event(env: &Env) -> Outcome {
    for order in orders(env)? {
        let (bench, runs) = (bench(env, order)?, AtomicU32::new(0));
        let count = || _ = runs.fetch_add(1, SeqCst);
        let submitted = Vec::from_iter((0..100).map(|_| On::new(&bench).call(&count).ok()));
        bench.finish()?;
        check_same!(submitted, [Some(Status::SUCCESS); 100]);
        check_eq!(runs.load(SeqCst), 100);
    }
    Ok(())
}

fn waits_for_another_queue(env: &Env) -> Outcome {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    let (first, before) = (bench(env, QueueFlags::EMPTY)?, RUNS.load(SeqCst));
    let (second, mut event) = (first.sibling(QueueFlags::EMPTY)?, EventHandle::NULL);
    let (gate, running) = first.gate()?;
    let on = On { count: 1, wait: &*running, event: &mut event, ..On::new(&second) };
    statuses! { SUCCESS: on.call(&|| _ = RUNS.fetch_add(1, SeqCst)); }
    let event = Owned::new(event)?;
    check_eq!(
        query!(Command, urEventGetInfo(*event, EventInfo::COMMAND_TYPE)),
        Command::HOST_TASK_EXP
    );
    check!(status(*event)? != EventStatus::COMPLETE && RUNS.load(SeqCst) == before);
    gate.open();
    wait(&[*event])?;
    check_eq!(RUNS.load(SeqCst), before + 1);
    Ok(())
}

fn holds_back_what_waits_for_it(env: &Env) -> Outcome {
    let (first, (go, signal)) = (bench(env, QueueFlags::EMPTY)?, mpsc::channel::<()>());
    let (second, signal) = (first.sibling(QueueFlags::EMPTY)?, Mutex::new(signal));
    let block = || _ = signal.lock().map(|signal| signal.recv());
    statuses! { SUCCESS: On::new(&first).call(&block); }
    let early = || -> Outcome<_> {
        let behind = first.marker(&[])?;
        Ok([status(*behind)?, status(*second.marker(&[*behind])?)?])
    };
    let early = early();
    drop(go);
    first.finish().and(second.finish())?;
    check!(!early?.contains(&EventStatus::COMPLETE));
    Ok(())
}

fn those_of_many_threads_run_one_at_a_time(env: &Env) -> Outcome {
    let (bench, alone, runs) = (bench(env, QueueFlags::EMPTY)?, Mutex::new(()), AtomicU32::new(0));
    let task = || {
        if let Ok(_alone) = alone.try_lock() {
            std::thread::yield_now();
            runs.fetch_add(1, SeqCst);
        }
    };
    let submitted = on_threads(4, |_| {
        (0..100).try_for_each(|_| {
            statuses! { SUCCESS: On::new(&bench).call(&task); }
            Ok(())
        })
    });
    bench.finish().and(submitted)?;
    check_eq!(runs.load(SeqCst), 400);
    Ok(())
}

/// First they all wait for their turn. Then it comes, on an out-of-order queue for all at once, and
/// each finds the list of threads locked for a while.
fn thousands_do_not_take_a_thread_each(env: &Env) -> Outcome {
    const TASKS: usize = 2000;
    in_each_order(env, |bench| {
        let runners = Mutex::new(Vec::new());
        let task = || _ = runners.lock().map(|mut all| all.push(thread::current().id()));
        // Drivers start their own threads at their first command.
        bench.still_works()?;
        let before = threads()?;
        let (gate, gated) = bench.host_task_gate()?;
        let submitted = gate.fill_up(TASKS, |_| {
            statuses! { SUCCESS: On::new(bench).after(&gated).call(&task); }
            Ok(())
        });
        let waiting = threads();
        let locked = runners.lock();
        gate.open();
        thread::sleep(Duration::from_millis(100));
        drop(locked);
        bench.finish().and(submitted)?;
        let waiting = waiting?.saturating_sub(before);
        check!(waiting < TASKS / 10, "{TASKS} host tasks waited on {waiting} threads");
        let runners = runners.into_inner().unwrap_or_default();
        check_eq!(runners.len(), TASKS);
        let different = HashSet::<_>::from_iter(runners).len();
        check!(different < TASKS / 10, "{TASKS} host tasks ran on {different} threads");
        Ok(())
    })
}

/// Runs `work` while host tasks block three other queues of the bench's context. It must return.
fn beside_blocked_tasks(bench: &Bench, work: impl Fn() -> Outcome) -> Outcome {
    bench.needs(DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP)?;
    let others = (0..3).map(|_| bench.sibling(QueueFlags::EMPTY)).collect::<Outcome<Vec<_>>>()?;
    let (sender, receiver) = mpsc::channel();
    let (receiver, started) = (Mutex::new(Some(receiver)), AtomicUsize::new(0));
    // One task waits for the gate's message, and the others for that task.
    let block = || {
        started.fetch_add(1, SeqCst);
        _ = receiver.lock().map(|mut receiver| receiver.take().map(|it| it.recv()));
    };
    let gate = Gate::Message(sender);
    let check = || {
        for other in &others {
            statuses! { SUCCESS: On::new(other).call(&block); }
            ok!(urQueueFlush(*other.queue));
        }
        let all_started = eventually(|| Ok(started.load(SeqCst) == others.len()))?;
        check!(all_started, "a blocked host task holds up that of another queue");
        gate.does_not_block(work)
    };
    let outcome = check();
    gate.open();
    others.iter().try_for_each(Bench::finish).and(outcome)
}

fn a_blocked_one_does_not_hold_up_those_of_other_queues(env: &Env) -> Outcome {
    in_each_order(env, |bench| beside_blocked_tasks(bench, || in_host_task(bench, || Ok(()))))
}

fn a_blocked_one_does_not_hold_up_pageable_copies_of_other_queues(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let usm = bench.allocate::<u8>(UsmType::DEVICE, 1 << 20)?;
        let copy = |size| {
            let (from, mut to) = (vec![7; size], vec![0; size]);
            let mut steps = Sequence::default();
            // The queue is then busy when the copies are submitted.
            steps.then(bench, |on| on.usm_fill(usm.at(0), 1, source(&[1]), usm.size()))?;
            steps.then(bench, |on| on.memcpy(false, usm.at(0), source(&from), size))?;
            steps.then(bench, |on| on.memcpy(false, target(&mut to), usm.at(0), size))?;
            steps.wait()?;
            check!(to == from, "{size} bytes came back changed");
            Ok(())
        };
        beside_blocked_tasks(bench, || [64, usm.size()].into_iter().try_for_each(copy))
    })
}

/// More queues of each order than a driver has hardware queues. Each has run a command.
pub fn many_queues(env: &Env, bench: &Bench) -> Outcome<Vec<Bench>> {
    const COUNT: usize = 12;
    let orders = orders(env)?.into_iter().cycle().take(COUNT);
    let queues = orders.map(|order| bench.sibling(order)).collect::<Outcome<Vec<_>>>()?;
    queues.iter().try_for_each(|queue| wait(&[*queue.marker(&[])?]))?;
    Ok(queues)
}

/// Nor does a queue that waits for it.
fn a_blocked_one_holds_up_none_of_many_other_queues(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (behind, beside) = (Digits::new(bench)?, Digits::new(bench)?);
        let (follower, others) = (bench.sibling(QueueFlags::EMPTY)?, many_queues(env, bench)?);
        let (gate, gated) = bench.host_task_gate()?;
        let last = behind.launch(&follower, 2, &[*behind.launch(bench, 1, &[*gated])?])?;
        for other in &others {
            gate.does_not_block(|| beside.launch(other, 0, &[]).and_then(|_| other.finish()))?;
        }
        follower.holds_back(*last)?;
        gate.open();
        wait(&[*last])?;
        check_computed_eq!(behind.read()?, 12);
        Ok(())
    })
}

fn may_wait_for_and_release_any_of_many_other_queues(env: &Env) -> Outcome {
    let bench = bench(env, QueueFlags::EMPTY)?;
    let usm = bench.allocate::<u8>(UsmType::DEVICE, 64)?;
    let others = Mutex::new(many_queues(env, &bench)?);
    in_host_task(&bench, || {
        for (byte, other) in (1..).zip(std::mem::take(&mut *others.lock().unwrap())) {
            let (on, mut seen) = (On::new(&other), [0; 64]);
            statuses! { SUCCESS: on.usm_fill(usm.at(0), 1, source(&[byte]), usm.size()); }
            other.finish()?;
            statuses! { SUCCESS: on.memcpy(true, target(&mut seen), usm.at(0), usm.size()); }
            check_eq!(seen, [byte; 64]);
            statuses! { SUCCESS: on.marker(); }
            other.queue.release()?;
        }
        Ok(())
    })
}

fn may_free_memory(env: &Env) -> Outcome {
    let bench = bench(env, QueueFlags::EMPTY)?;
    let usm = std::mem::ManuallyDrop::new(bench.allocate::<u32>(UsmType::DEVICE, 1)?);
    let free = || -> Outcome<Status> { Ok(call!(urUSMFree(*bench.context, usm.at(0)))) };
    statuses! { SUCCESS: in_host_task(&bench, free); }
    Ok(())
}

fn refuses_bad_arguments(env: &Env) -> Outcome {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    extern "C" fn count(_: *mut c_void) {
        RUNS.fetch_add(1, SeqCst);
    }
    let bench = bench(env, QueueFlags::EMPTY)?;
    let odd = ExpHostTaskProperties { flags: ExpHostTaskFlags(2), ..Default::default() };
    statuses! {
        ERROR_INVALID_NULL_POINTER: On::new(&bench).host_task(None, null_mut(), null());
        ERROR_INVALID_ENUMERATION: On::new(&bench).host_task(Some(count), null_mut(), &odd);
    }
    refuses_bad_orders(&bench, |on| on.host_task(Some(count), null_mut(), null()))?;
    check_eq!(RUNS.load(SeqCst), 0);
    Ok(())
}
