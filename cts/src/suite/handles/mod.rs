//! What holds for handles of every kind: bad ones are refused, and releases work in any order.

mod calls;
mod optional_calls;
pub(super) mod scene;

use self::{
    calls::{Position, Role},
    scene::{Kind, Scene},
};
use crate::harness::{commands::recovers, prelude::*, ur::last_error};

pub const TESTS: &[Test] = tests![
    a_null_handle_is_refused_wherever_one_is_required,
    a_null_handle_is_refused_in_every_list: Hardening,
    a_released_handle_is_refused_everywhere: Hardening Lifecycle,
    a_handle_of_another_kind_is_refused_everywhere: Hardening,
    a_second_release_is_refused_and_harms_no_child: Hardening Lifecycle,
    a_released_handle_stays_refused_for_a_thousand_more_objects: Hardening Lifecycle,
    children_work_after_their_parents_are_released: Hardening Lifecycle,
    objects_can_be_released_in_a_few_orders: Hardening Lifecycle,
    objects_can_be_released_in_many_orders: Hardening Lifecycle Nightly,
    threads_retain_and_release_at_once: Threads Lifecycle,
];

/// Puts each of `substitutes(position)` in each position. The call must be refused with a sentence
/// of its own, and do no harm.
fn check_refusals(scene: &Scene, substitutes: impl Fn(Position) -> Vec<*mut c_void>) -> Outcome {
    let mut faults = Vec::new();
    for position in Position::all(scene)? {
        for handle in substitutes(position) {
            // This gives the last error a sentence that the next one cannot be taken for.
            refused!(ERROR_INVALID_NULL_POINTER, urPlatformGetApiVersion(scene.get(), null_mut()));
            let earlier = last_error();
            let status = position.call_with(scene, handle)?;
            let expected = match position.role {
                Role::Awaited => Status::ERROR_INVALID_EVENT_WAIT_LIST,
                _ if handle.is_null() && status == Status::ERROR_INVALID_NULL_HANDLE => status,
                _ => position.kind.invalid(),
            };
            let sentence = last_error();
            if status != expected || sentence.is_empty() || sentence == earlier {
                faults.push(format!("{position} gave {status:?} for {handle:?} ({sentence})"));
                break;
            }
        }
    }
    check!(faults.is_empty(), "{}", faults.join("; "));
    scene.still_works()
}

fn a_null_handle_is_refused_wherever_one_is_required(env: &Env) -> Outcome {
    let scene = Scene::full(env)?;
    for position in Position::all(&scene)?.into_iter().filter(|at| at.role == Role::Required) {
        let status = position.call_with(&scene, null_mut())?;
        check!(status == Status::ERROR_INVALID_NULL_HANDLE, "{position} gave {status:?}");
    }
    scene.still_works()
}

fn a_null_handle_is_refused_in_every_list(env: &Env) -> Outcome {
    check_refusals(&Scene::full(env)?, |position| match position.role {
        Role::Listed | Role::Awaited => vec![null_mut()],
        Role::Required | Role::Optional => vec![],
    })
}

fn a_released_handle_is_refused_everywhere(env: &Env) -> Outcome {
    let (live, released) = (Scene::full(env)?, Scene::released(env)?);
    check_refusals(&live, |Position { kind, .. }| {
        let lasts = matches!(kind, Kind::Adapter | Kind::Platform | Kind::Device);
        Vec::from_iter((!lasts).then(|| released.raw(kind)))
    })
}

fn a_handle_of_another_kind_is_refused_everywhere(env: &Env) -> Outcome {
    let scene = Scene::full(env)?;
    check_refusals(&scene, |position| {
        let others = scene.kinds().filter(|&kind| kind.by_type() != position.kind.by_type());
        others.map(|kind| scene.raw(kind)).collect()
    })
}

/// A count that children share with the application would let this destroy their parent.
fn a_second_release_is_refused_and_harms_no_child(env: &Env) -> Outcome {
    let mut scene = Scene::full(env)?;
    for kind in scene.live() {
        scene.release(kind)?;
        for _ in 0..8 {
            check_eq!((kind, kind.release(scene.raw(kind))?), (kind, kind.invalid()));
        }
    }
    recovers(&env.bench()?)
}

fn a_released_handle_stays_refused_for_a_thousand_more_objects(env: &Env) -> Outcome {
    let (live, released) = (Scene::settled(env)?, Scene::released(env)?);
    let bench = Bench::new(live.get(), env.device, QueueFlags::EMPTY)?;
    for later in 0..1000 {
        let _new = (
            env.bench()?,
            bench.program(module!("basic"))?,
            create!(urKernelCreate(live.get(), c"add".as_ptr())),
            bench.buffer(&[0_u8])?,
            create!(urEnqueueEventsWait(*bench.queue, 0, null())),
        );
        for kind in Kind::MORTAL {
            let status = kind.release(released.raw(kind))?;
            check!(status == kind.invalid(), "{later} objects on, the {kind:?} gave {status:?}");
        }
    }
    recovers(&bench)
}

fn children_work_after_their_parents_are_released(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, whole) = (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[1_u32, 2, 3])?);
    let region = BufferRegion { size: 8, ..Default::default() };
    let (flags, kind) = (MemFlags::READ_WRITE, BufferCreateType::REGION);
    let part = create!(urMemBufferPartition(*whole, flags, kind, &region));
    // The kernel's program has gone already. The bench gets a context that has no part in this.
    whole.release()?;
    let Bench { queue, context, device, il_version } = bench;
    context.release()?;
    let orphan = Bench { queue, context: env.context()?, device, il_version };

    let args = [Arg::Buffer(*part), Arg::value(10_u32)];
    orphan.launch(*kernel, Grid::of(&[2]), &args)?;
    kernel.release()?;
    check_computed!(orphan.read::<u32>(*part)?, [11, 12]);
    Ok(())
}

/// Releases scenes whose launch may still be running: parents first, then in shuffled orders.
fn release_in_orders(env: &Env, count: usize) -> Outcome {
    let (mut order, mut random) = (Scene::full(env)?.live(), Random(1));
    for _ in 0..count {
        let mut scene = Scene::new(env)?.furnished(env)?;
        order.iter().try_for_each(|&kind| scene.release(kind))?;
        for last in 1..order.len() {
            order.swap(last, random.within(0..last + 1));
        }
    }
    env.bench()?.still_works()
}

fn objects_can_be_released_in_a_few_orders(env: &Env) -> Outcome {
    release_in_orders(env, 4)
}

fn objects_can_be_released_in_many_orders(env: &Env) -> Outcome {
    release_in_orders(env, 100)
}

fn threads_retain_and_release_at_once(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (context, queue, buffer) = (*bench.context, *bench.queue, bench.buffer(&[7_u32])?);
    let counts = || {
        Ok([
            query!(u32, urContextGetInfo(context, ContextInfo::REFERENCE_COUNT)),
            query!(u32, urQueueGetInfo(queue, QueueInfo::REFERENCE_COUNT)),
            query!(u32, urMemGetInfo(*buffer, MemInfo::REFERENCE_COUNT)),
        ])
    };
    let before = counts()?;
    on_threads(8, |_| {
        for _ in 0..5000 {
            ok!(urContextRetain(context));
            ok!(urQueueRetain(queue));
            ok!(urMemRetain(*buffer));
            ok!(urContextRelease(context));
            ok!(urQueueRelease(queue));
            ok!(urMemRelease(*buffer));
        }
        Ok(())
    })?;
    check_eq!(counts()?, before);
    check_same!(bench.read::<u32>(*buffer)?, [7]);
    Ok(())
}
