//! The order that events put on commands: within a queue, across queues, devices and threads.

use crate::harness::{
    gate::{status, wait},
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    an_in_order_queue_needs_no_events: Smoke Synchronization,
    a_wait_list_orders_an_out_of_order_queue: Smoke Synchronization,
    an_event_may_replace_the_one_it_waits_for: Synchronization,
    a_marker_without_a_list_waits_for_all_earlier_commands: Synchronization,
    a_barrier_holds_back_later_commands: Synchronization,
    a_command_waits_for_an_event_of_another_queue: Synchronization,
    copies_interleave_with_kernels_on_two_queues: Synchronization,
    copies_interleave_with_kernels_on_two_devices: Synchronization MultiDevice,
    host_visible_memory_is_current_after_a_wait: Smoke Synchronization,
    threads_pass_events_between_devices: Synchronization MultiDevice Threads,
    queues_released_with_work_in_flight_leave_the_device_working: Lifecycle,
    many_launches_from_eight_threads_are_right: Threads,
    a_million_launches_from_eight_threads_leave_memory_flat: Threads Nightly,
];

const ANY_ORDER: QueueFlags = QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE;
const ITEMS: usize = 256;
const GRID: Grid = Grid { global: &[ITEMS], local: &[], offset: &[] };

/// A buffer to which launches append digits, so that its values spell their order.
struct Digits {
    kernel: Owned<KernelHandle>,
    buffer: Owned<MemHandle>,
}

impl Digits {
    fn new(bench: &Bench) -> Outcome<Self> {
        let kernel = bench.kernel(module!("events"), c"append")?;
        Ok(Self { kernel, buffer: bench.buffer(&[0_u32; ITEMS])? })
    }

    fn append(
        &self,
        bench: &Bench,
        digit: u32,
        after: &[EventHandle],
    ) -> Outcome<Owned<EventHandle>> {
        bench.launch_after(
            *self.kernel,
            GRID,
            &[Arg::Buffer(*self.buffer), Arg::value(digit)],
            after,
        )
    }

    fn check(&self, bench: &Bench, expected: u32) -> Outcome {
        check_computed!(bench.read::<u32>(*self.buffer)?, [expected; ITEMS]);
        Ok(())
    }
}

fn an_in_order_queue_needs_no_events(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    for digit in 1..=9_u32 {
        bench.launch(*digits.kernel, GRID, &[Arg::Buffer(*digits.buffer), Arg::value(digit)])?;
    }
    digits.check(&bench, 123_456_789)
}

fn a_wait_list_orders_an_out_of_order_queue(env: &Env) -> Outcome {
    let bench = env.bench_with(ANY_ORDER)?;
    let (digits, mut events) = (Digits::new(&bench)?, Vec::<Owned<_>>::new());
    for digit in 1..=9 {
        let all: Vec<_> = events.iter().map(|event| **event).collect();
        events.push(digits.append(&bench, digit, &all)?);
    }
    digits.check(&bench, 123_456_789)
}

fn an_event_may_replace_the_one_it_waits_for(env: &Env) -> Outcome {
    let bench = env.bench_with(ANY_ORDER)?;
    let digits = Digits::new(&bench)?;
    let first = digits.append(&bench, 1, &[])?;
    let mut place = *first;
    let both = &raw mut place;
    ok!(urEnqueueEventsWait(*bench.queue, 1, both, both));
    let marker = Owned::new(place)?;
    check!(*marker != *first);
    digits.append(&bench, 2, &[*marker])?;
    digits.check(&bench, 12)
}

fn a_marker_without_a_list_waits_for_all_earlier_commands(env: &Env) -> Outcome {
    let bench = env.bench_with(ANY_ORDER)?;
    let (gate, running) = bench.gate()?;
    let marker = bench.marker(&[])?;
    check!(status(*marker)? != EventStatus::COMPLETE);
    gate.open();
    wait(&[*marker])?;
    check_eq!(status(*running)?, EventStatus::COMPLETE);
    Ok(())
}

fn a_barrier_holds_back_later_commands(env: &Env) -> Outcome {
    let other = env.bench()?;
    let bench = other.sibling(ANY_ORDER)?;
    let (queue, digits) = (*bench.queue, Digits::new(&bench)?);
    let (gate, _running) = other.gate()?;
    let first = digits.append(&other, 1, &[])?;
    ok!(urEnqueueEventsWaitWithBarrier(queue, 1, &*first, null_mut()));
    let second = digits.append(&bench, 2, &[])?;
    ok!(urEnqueueEventsWaitWithBarrier(queue, 0, null(), null_mut()));
    digits.append(&bench, 3, &[])?;
    let flags = ExpEnqueueExtFlags::LOW_POWER_EVENTS_SUPPORT;
    let hint = ExpEnqueueExtProperties { flags, ..Default::default() };
    ok!(urEnqueueEventsWaitWithBarrierExt(queue, &hint, 0, null(), null_mut()));
    digits.append(&bench, 4, &[])?;
    check!(status(*second)? != EventStatus::COMPLETE);
    gate.open();
    digits.check(&bench, 1234)
}

fn a_command_waits_for_an_event_of_another_queue(env: &Env) -> Outcome {
    let first = env.bench()?;
    let second = first.sibling(QueueFlags::EMPTY)?;
    let digits = Digits::new(&first)?;
    let (gate, _running) = first.gate()?;
    let mut last = digits.append(&first, 1, &[])?;
    for (digit, bench) in (2..=6).zip([&second, &first].into_iter().cycle()) {
        last = digits.append(bench, digit, &[*last])?;
        check!(status(*last)? != EventStatus::COMPLETE);
    }
    gate.open();
    wait(&[*last])?;
    digits.check(&second, 123_456)
}

/// One queue appends to a buffer and the other copies it on, with nothing but events between them.
fn interleave(computing: &Bench, copying: &Bench) -> Outcome {
    let stages = (0..5).map(|_| computing.buffer(&[0_u32; ITEMS])).collect::<Outcome<Vec<_>>>()?;
    let kernel = computing.kernel(module!("events"), c"append")?;
    let mut last = copying.marker(&[])?;
    for (digit, pair) in (1_u32..).zip(stages.windows(2)) {
        let (from, to, size) = (*pair[0], *pair[1], ITEMS * 4);
        last = computing.launch_after(
            *kernel,
            GRID,
            &[Arg::Buffer(from), Arg::value(digit)],
            &[*last],
        )?;
        last = create!(urEnqueueMemBufferCopy(*copying.queue, from, to, 0, 0, size, 1, &*last));
    }
    wait(&[*last])?;
    for (stage, expected) in stages.iter().zip([1, 12, 123, 1234, 1234]) {
        check_computed!(copying.read::<u32>(**stage)?, [expected; ITEMS]);
    }
    Ok(())
}

fn copies_interleave_with_kernels_on_two_queues(env: &Env) -> Outcome {
    let bench = env.bench_with(ANY_ORDER)?;
    interleave(&bench, &bench.sibling(ANY_ORDER)?)
}

fn copies_interleave_with_kernels_on_two_devices(env: &Env) -> Outcome {
    let benches = env.benches(ANY_ORDER)?;
    interleave(&benches[0], &benches[1])
}

fn host_visible_memory_is_current_after_a_wait(env: &Env) -> Outcome {
    let bench = env.bench_with(ANY_ORDER)?;
    let kernel = bench.kernel(module!("events"), c"append")?;
    for kind in [UsmType::HOST, UsmType::SHARED] {
        let usm = bench.usm(kind, &[0_u32; ITEMS])?;
        let values = usm.at(0).cast::<[u32; ITEMS]>();
        for round in 1..50_u32 {
            // SAFETY: the host reaches both kinds, and no command is using the memory.
            unsafe { values.write([round; ITEMS]) };
            let args = [Arg::Pointer(usm.at(0)), Arg::value(7_u32)];
            wait(&[*bench.launch_after(*kernel, GRID, &args, &[])?])?;
            // SAFETY: as above, since the command has completed.
            let seen = unsafe { values.read() };
            check_computed!(seen, [round * 10 + 7; ITEMS]);
        }
    }
    Ok(())
}

fn threads_pass_events_between_devices(env: &Env) -> Outcome {
    let benches = env.benches(ANY_ORDER)?;
    let kernel = benches[0].kernel(module!("events"), c"append")?;
    on_threads(8, |number| {
        let mut turns = benches.iter().cycle().skip(number);
        for _ in 0..10 {
            let buffer = benches[0].buffer(&[0_u32; ITEMS])?;
            let mut last = benches[0].marker(&[])?;
            for (digit, bench) in (1..=9_u32).zip(&mut turns) {
                last = bench.launch_after(
                    *kernel,
                    GRID,
                    &[Arg::Buffer(*buffer), Arg::value(digit)],
                    &[*last],
                )?;
            }
            wait(&[*last])?;
            check_computed!(benches[0].read::<u32>(*buffer)?, [123_456_789; ITEMS]);
        }
        Ok(())
    })
}

/// The runtime's own threads are then the last to use each queue. Polling lends them no hand.
fn queues_released_with_work_in_flight_leave_the_device_working(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let (gate, mut last) = bench.gate()?;
    for digit in 1..=8 {
        last = digits.append(&bench.sibling(ANY_ORDER)?, digit, &[*last])?;
    }
    last = digits.append(&bench, 9, &[*last])?;
    gate.open();
    while status(*last)? != EventStatus::COMPLETE {
        std::thread::yield_now();
    }
    digits.check(&bench, 123_456_789)
}

/// Launches one kernel `count` times in all, from eight threads with a queue each. Every launch
/// has an event, and waits for the one before.
fn launch_from_eight_threads(bench: &Bench, kernel: KernelHandle, count: u32) -> Outcome {
    /// Launches between waits, which bounds the work in flight.
    const BATCH: u32 = 125;
    on_threads(8, |number| {
        let bench = bench.sibling(if number % 2 == 0 { ANY_ORDER } else { QueueFlags::EMPTY })?;
        let (buffer, amount) = (bench.buffer(&[0_u32])?, number as u32 + 1);
        let (args, mut last) = ([Arg::Buffer(*buffer), Arg::value(amount)], bench.marker(&[])?);
        for launch in 1..=count / 8 {
            last = bench.launch_after(kernel, Grid::of(&[1]), &args, &[*last])?;
            if launch % BATCH == 0 {
                wait(&[*last])?;
            }
        }
        check_computed!(bench.read::<u32>(*buffer)?, [count / 8 * amount]);
        Ok(())
    })
}

fn many_launches_from_eight_threads_are_right(env: &Env) -> Outcome {
    let bench = env.bench()?;
    launch_from_eight_threads(&bench, *bench.kernel(module!("events"), c"add")?, 8000)
}

fn resident_bytes() -> Outcome<usize> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    let kibibytes = line.and_then(|line| line.trim().strip_suffix(" kB")?.parse::<usize>().ok());
    kibibytes
        .map(|count| count << 10)
        .ok_or(Stop::Skipped("the system does not tell memory use".into()))
}

fn a_million_launches_from_eight_threads_leave_memory_flat(env: &Env) -> Outcome {
    /// Eight bytes a launch: less than any object that one could leak.
    const MOST_GROWTH: usize = 8_000_000;
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("events"), c"add")?;
    // Pools and the allocator's arenas fill first.
    (0..4).try_for_each(|_| launch_from_eight_threads(&bench, *kernel, 24_000))?;
    let before = resident_bytes()?;
    launch_from_eight_threads(&bench, *kernel, 1_000_000)?;
    let growth = resident_bytes()?.saturating_sub(before);
    println!("memory grew by {growth} bytes");
    check!(growth <= MOST_GROWTH, "memory grew by {growth} bytes, from {before}");
    Ok(())
}
