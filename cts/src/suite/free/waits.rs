//! What a free waits for, and what it does not.

use std::sync::Mutex;

use super::{MIB, uses::*, with_each_sort};
use crate::harness::{
    commands::{On, Sequence, during, orders},
    gate::{GateKind, wait},
    prelude::*,
};

/// Where and how a command is submitted.
#[derive(Clone, Copy, Debug)]
struct Place {
    order: QueueFlags,
    has_event: bool,
    is_released: bool,
}

impl Place {
    const PLAIN: Self = Self { order: QueueFlags::EMPTY, has_event: false, is_released: false };

    fn all(env: &Env) -> Outcome<Vec<Self>> {
        let each = |order| {
            let ways = [(false, false), (true, false), (false, true)];
            ways.map(|(has_event, is_released)| Self { order, has_event, is_released })
        };
        Ok(orders(env)?.into_iter().flat_map(each).collect())
    }
}

/// Holds a command back on a new queue beside `bench`. The free must wait for it, and its result
/// must then be there.
fn check_waits(
    (bench, scene): (&Bench, &Scene),
    place: Place,
    (route, how): (Route, Use),
    memory: Usm<u32>,
) -> Outcome {
    let check = || {
        let submit = scene.prepare(route, how, memory.at(0))?;
        let own = bench.sibling(place.order)?;
        let (gate, gated) = own.host_task_gate()?;
        let mut event = EventHandle::NULL;
        let on =
            On { event: if place.has_event { &mut event } else { null_mut() }, ..On::new(&own) };
        // On an in-order queue the command has no wait list either.
        let on = if place.order == QueueFlags::EMPTY { on } else { on.after(&gated) };
        statuses! { SUCCESS: gate.does_not_block(|| submit(on)); }
        if place.has_event {
            gate.does_not_block(|| Owned::new(event)?.release())?;
        }
        let mut queue = Some(own.queue);
        if let Some(queue) = queue.take_if(|_| place.is_released) {
            gate.does_not_block(|| queue.release())?;
        }
        gate.blocks(|| memory.free())?;
        check_computed_eq!(scene.take_seen(), if how.is_seen() { VALUE } else { 0 });
        if let Some(queue) = queue {
            ok!(urQueueFinish(*queue));
        }
        Ok(())
    };
    during((place, route, how), check())
}

pub fn waits_for_each_command_that_names_the_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    for place in Place::all(env)? {
        for how in Route::Direct.uses() {
            let memory = bench.usm(how.kind(), &[VALUE; WORDS])?;
            check_waits((&bench, &scene), place, (Route::Direct, how), memory)?;
        }
    }
    Ok(())
}

pub fn waits_for_a_replay_that_names_the_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    let mut places = Place::all(env)?.into_iter().cycle();
    for route in Route::REPLAYS {
        for (how, place) in route.uses().zip(&mut places) {
            let memory = bench.usm(how.kind(), &[VALUE; WORDS])?;
            check_waits((&bench, &scene), place, (route, how), memory)?;
        }
    }
    Ok(())
}

pub fn waits_for_memory_of_each_kind_size_and_pool(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    with_each_sort(env, &bench, |allocate| {
        [Use::InteriorArgument, Use::CopySource, Use::Fill].into_iter().try_for_each(|how| {
            check_waits((&bench, &scene), Place::PLAIN, (Route::Direct, how), allocate()?)
        })
    })
}

pub fn waits_for_a_command_behind_a_running_kernel(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    let memory = bench.usm(UsmType::DEVICE, &[VALUE; WORDS])?;
    let submit = scene.prepare(Route::Direct, Use::Argument, memory.at(0))?;
    let (gate, _) = bench.gate()?;
    statuses! { SUCCESS: submit(On::new(&bench)); }
    gate.blocks(|| memory.free())?;
    check_computed_eq!(scene.take_seen(), VALUE);
    Ok(())
}

/// Two commands read the memory, and only one is held back: the first, or the second.
pub fn waits_for_all_the_commands_and_not_only_the_last(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    let unordered = orders(env)?.into_iter().filter(|&order| order != QueueFlags::EMPTY);
    let two_queues = [bench.sibling(QueueFlags::EMPTY)?, bench.sibling(QueueFlags::EMPTY)?];
    let one_queue = unordered.map(|order| bench.sibling(order)).collect::<Outcome<Vec<_>>>()?;
    for queues in one_queue.iter().map(|queue| [queue; 2]).chain([two_queues.each_ref()]) {
        for held in 0..2 {
            let memory = bench.usm(UsmType::DEVICE, &[VALUE; WORDS])?;
            let load = scene.prepare(Route::Direct, Use::Argument, memory.at(0))?;
            let other = scene.prepare(Route::Direct, Use::Fill, memory.at(0))?;
            let (gate, gated) = bench.host_task_gate()?;
            for (at, queue) in queues.into_iter().enumerate() {
                let on = On::new(queue);
                statuses! { SUCCESS: if at == held { load(on.after(&gated)) } else { other(on) }; }
                ok!(urQueueFlush(on.queue));
            }
            during(held, gate.blocks(|| memory.free()))?;
            check_computed_eq!(scene.take_seen(), VALUE);
            queues.into_iter().try_for_each(Bench::finish)?;
        }
    }
    Ok(())
}

/// Except on Level Zero, any context can copy another's host USM. Only a CPU's kernels can be relied
/// on to reach it.
pub fn waits_for_a_queue_of_another_context(env: &Env) -> Outcome {
    let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
    needs!(backend != Backend::LEVEL_ZERO, "memory that another context can use");
    let (owner, bench) = (env.bench()?, env.bench()?);
    let scene = Scene::new(&bench)?;
    let is_cpu =
        query!(DeviceType, urDeviceGetInfo(env.device, DeviceInfo::TYPE)) == DeviceType::CPU;
    let launches =
        [Use::Argument, Use::InsideValue].into_iter().filter(|_| is_cpu && !bench.takes_shaders());
    let copies =
        [Use::CopySource, Use::CopyTarget, Use::Copy2DSource, Use::BufferRead, Use::BufferWrite];
    for (how, place) in launches.chain(copies).zip(Place::all(env)?.into_iter().cycle()) {
        let memory = owner.usm(UsmType::HOST, &[VALUE; WORDS])?;
        check_waits((&bench, &scene), place, (Route::Direct, how), memory)?;
    }
    Ok(())
}

pub fn waits_for_a_queue_of_another_device(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    let scene = Scene::new(&benches[1])?;
    let uses = [
        (UsmType::HOST, Use::Argument),
        (UsmType::HOST, Use::CopySource),
        (UsmType::DEVICE, Use::CopySource),
    ];
    for (kind, how) in uses {
        let memory = benches[0].usm(kind, &[VALUE; WORDS])?;
        during(
            kind,
            check_waits((&benches[1], &scene), Place::PLAIN, (Route::Direct, how), memory),
        )?;
    }
    Ok(())
}

/// Commands that have completed no longer count, even on the queue that is now busy.
pub fn does_not_wait_for_unrelated_work(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    for &kind in bench.gate_kinds() {
        let mut all = Vec::new();
        with_each_sort(env, &bench, |allocate| {
            for how in [Use::Argument, Use::CopyToPageable] {
                let memory = allocate()?;
                let submit = scene.prepare(Route::Direct, how, memory.at(0))?;
                statuses! { SUCCESS: submit(On::new(&bench)); }
                all.push(memory);
            }
            Ok(())
        })?;
        // The runtime is not told that they have completed, as it is by `urQueueFinish`.
        wait(&[*bench.marker(&[])?])?;
        let (gate, _) = bench.gate_of(kind)?;
        for (number, memory) in all.into_iter().enumerate() {
            during((kind, number), gate.does_not_block(|| memory.free()))?;
        }
    }
    bench.finish()
}

/// The command is in flight at the free, and the gate after it stays closed.
pub fn does_not_wait_for_a_later_command_of_the_same_queue(env: &Env) -> Outcome {
    let first = env.bench()?;
    let scene = Scene::new(&first)?;
    let ways = [
        (Route::Direct, Use::Argument),
        (Route::Direct, Use::InsideValue),
        (Route::Direct, Use::CopySource),
        (Route::CommandBuffer, Use::Argument),
        (Route::Graph, Use::CopySource),
    ];
    for order in orders(env)? {
        let bench = first.sibling(order)?;
        let with_tasks = ways.map(|way| (way, GateKind::HostTask));
        let with_kernel = first.gate_kinds()[1..].iter().map(|&kind| (ways[0], kind));
        for ((route, how), kind) in with_tasks.into_iter().chain(with_kernel) {
            let memory = first.usm(UsmType::DEVICE, &[VALUE; WORDS])?;
            let submit = scene.prepare(route, how, memory.at(0))?;
            let close_later = bench.prepare_gate(kind)?;
            let (earlier, gated) = first.host_task_gate()?;
            statuses! { SUCCESS: submit(On::new(&bench).after(&gated)); }
            if kind == GateKind::Kernel {
                // Started first, it could take the only thread of a small CPU device for good.
                ok!(urEnqueueEventsWaitWithBarrier(*bench.queue, 0, null(), null_mut()));
            }
            let (later, _) = earlier.does_not_block(close_later)?;
            let freed = later.does_not_block(|| earlier.blocks(|| memory.free()));
            during((order, route, how, kind), freed)?;
            check_computed_eq!(scene.take_seen(), VALUE);
            later.open();
            bench.finish()?;
        }
    }
    Ok(())
}

/// They come to more than is kept for reuse.
pub fn does_not_wait_however_many_pile_up(env: &Env) -> Outcome {
    let bench = env.bench()?;
    for &kind in bench.gate_kinds() {
        let (gate, _) = bench.gate_of(kind)?;
        for size in [64, MIB].repeat(400) {
            let pair = || bench.allocate::<u8>(UsmType::DEVICE, size)?.free();
            during((kind, size), gate.does_not_block(pair))?;
        }
    }
    bench.finish()
}

/// The commands come after the task, so a wait for them would never end. They still find the memory.
pub fn never_waits_in_a_host_task(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (scene, other) = (Scene::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    with_each_sort(env, &bench, |allocate| {
        for (queue, how) in [(&bench, Use::Argument), (&other, Use::CopySource)] {
            let memory = allocate()?;
            let submit = scene.prepare(Route::Direct, how, memory.at(0))?;
            // Its past as the source of a copy must not make the free wait either.
            let copy = scene.prepare(Route::Direct, Use::CopyToPageable, memory.at(0))?;
            statuses! { SUCCESS: copy(On::new(&bench)); }
            let (memory, freed) = (Mutex::new(Some(memory)), Mutex::new(None));
            let free = || {
                let outcome = memory.lock().ok().and_then(|mut it| it.take()).map(Usm::free);
                _ = freed.lock().map(|mut freed| *freed = outcome);
            };
            let mut steps = Sequence::default();
            let (gate, _) = bench.host_task_gate()?;
            steps.then(&bench, |on| on.call(&free))?;
            steps.then(queue, &submit)?;
            gate.open();
            steps.wait()?;
            let Some(freed) = freed.lock().ok().and_then(|mut it| it.take()) else {
                fail!("the host task has not run")
            };
            freed?;
            check_computed_eq!(scene.take_seen(), VALUE);
        }
        Ok(())
    })
}
