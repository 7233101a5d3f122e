//! A recording that names USM which has been freed since is refused, and runs nothing.

use super::{
    free::{
        uses::{Route, Scene, Submit, Use, VALUE, WORDS},
        with_each_sort,
    },
    stream_alloc::{allocate, free},
};
use crate::harness::{
    commands::{On, during},
    prelude::*,
    ur::explained,
};

pub const TESTS: &[Test] = tests![
    is_refused_however_it_names_the_memory: Hardening,
    is_refused_for_memory_of_each_kind_and_size: Hardening,
    is_refused_after_a_stream_ordered_free: Hardening,
    goes_on_after_other_memory_is_freed: Hardening,
];

/// Replays, and checks that all of the recording has run.
fn check_runs(bench: &Bench, scene: &Scene, replay: &Submit, how: Use) -> Outcome {
    statuses! { SUCCESS: replay(On::new(bench)); }
    bench.finish()?;
    check_computed_eq!((scene.take_trace(), scene.take_seen() == VALUE), (true, how.is_seen()));
    Ok(())
}

fn check_refused(bench: &Bench, scene: &Scene, replay: &Submit) -> Outcome {
    let mut event = EventHandle::NULL;
    explained(|| {
        statuses! { ERROR_INVALID_MEM_OBJECT: replay(On { event: &mut event, ..On::new(bench) }); }
        Ok(())
    })?;
    bench.finish()?;
    check_eq!((event, scene.take_trace(), scene.take_seen()), (EventHandle::NULL, false, 0));
    Ok(())
}

/// The second allocation is likely to have the address of the first.
fn is_refused_however_it_names_the_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    for route in Route::REPLAYS {
        for (number, how) in route.uses().enumerate() {
            let check = || {
                let memory = bench.usm(how.kind(), &[VALUE; WORDS])?;
                let replay = scene.prepare(route, how, memory.at(0))?;
                // A first replay may make a graph of the driver's.
                if number % 2 == 0 {
                    check_runs(&bench, &scene, &replay, how)?;
                }
                memory.free()?;
                let new = bench.usm(how.kind(), &[5_u32; WORDS])?;
                check_refused(&bench, &scene, &replay)?;
                check_same!(new.read()?, [5; WORDS]);
                new.free()?;
                check_refused(&bench, &scene, &replay)
            };
            during((route, how), check())?;
        }
    }
    bench.still_works()
}

fn is_refused_for_memory_of_each_kind_and_size(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    with_each_sort(env, &bench, |allocate| {
        for (route, how) in [(Route::CommandBuffer, Use::Fill), (Route::Graph, Use::Argument)] {
            let memory = allocate()?;
            let replay = scene.prepare(route, how, memory.at(0))?;
            memory.free()?;
            let _new = allocate()?;
            during(route, check_refused(&bench, &scene, &replay))?;
        }
        Ok(())
    })
}

/// The same queue gets the memory again at once.
fn is_refused_after_a_stream_ordered_free(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs(DeviceInfo::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP)?;
    let scene = Scene::new(&bench)?;
    for route in Route::REPLAYS {
        let memory = allocate(&bench, UsmPoolHandle::NULL, 4 * WORDS)?;
        let replay = scene.prepare(route, Use::Fill, memory)?;
        check_runs(&bench, &scene, &replay, Use::Fill)?;
        free(&bench, memory)?;
        let new = allocate(&bench, UsmPoolHandle::NULL, 4 * WORDS)?;
        during(route, check_refused(&bench, &scene, &replay))?;
        free(&bench, new)?;
    }
    bench.finish()
}

/// That includes an earlier allocation at the same address.
fn goes_on_after_other_memory_is_freed(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let scene = Scene::new(&bench)?;
    let allocate = || bench.usm(UsmType::DEVICE, &[VALUE; WORDS]);
    for route in Route::REPLAYS {
        allocate()?.free()?;
        let (memory, other) = (allocate()?, allocate()?);
        let replay = scene.prepare(route, Use::InsideValue, memory.at(0))?;
        other.free()?;
        during(route, check_runs(&bench, &scene, &replay, Use::InsideValue))?;
    }
    Ok(())
}
