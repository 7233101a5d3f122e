//! The life of a process: forks, and releases while it exits.

use std::{
    cell::Cell,
    io::{self, Read, Write},
    sync::Mutex,
};

use super::handles::scene::{Kind, Scene};
use crate::{harness::{prelude::*, start::{adapters, devices}, ur::last_error}, system};

pub const TESTS: &[Test] = tests![
    parent_and_child_both_work_after_a_fork_before_init: Isolated Lifecycle,
    a_child_forked_after_listing_works_or_is_told_to_spawn: Isolated Lifecycle Hardening,
    a_child_forked_after_listing_runs_the_programs_exit_handlers: Isolated Lifecycle,
    a_child_forked_after_work_runs_the_programs_exit_handlers: Isolated Lifecycle Hardening,
    a_child_forked_after_init_exits_cleanly: Isolated Lifecycle Hardening,
    a_child_forked_after_init_is_refused_new_work: Isolated Hardening,
    objects_can_be_released_during_exit: Isolated Lifecycle Hardening,
    objects_can_be_released_after_the_drivers_exit_handlers: Isolated Lifecycle Hardening,
    exits_cleanly_with_objects_left_alive: Isolated Lifecycle Hardening,
];

/// Where a child tells its parent what went wrong.
static COMPLAINTS: Mutex<Option<io::PipeWriter>> = Mutex::new(None);

/// How a child starts the name of a feature that the device lacks.
const LACKS: &str = "lacks ";

fn complain(outcome: Outcome) {
    if let (Err(stop), Some(pipe)) = (outcome, &mut *COMPLAINTS.lock().unwrap()) {
        let written = match stop {
            Stop::Unsupported(feature) => write!(pipe, "{LACKS}{feature}"),
            stop => write!(pipe, "{stop:?}"),
        };
        written.expect("the parent reads until the child has gone");
    }
}

/// Runs `work` in a forked child, which must then get through an ordinary `exit`.
fn in_child(work: impl FnOnce() -> Outcome) -> Outcome {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::Unsupported => Stop::Skipped(error.to_string()),
        _ => Stop::Failed(format!("cannot run a child: {error}")),
    };
    let (mut reader, writer) = io::pipe().map_err(failed)?;
    // The parent drops the closure, and so its own copy of the writer.
    let child = system::fork(move || {
        *COMPLAINTS.lock().unwrap() = Some(writer);
        complain(work());
    });
    let (wait, mut complaints) = (child.map_err(failed)?, String::new());
    reader.read_to_string(&mut complaints).map_err(failed)?;
    let status = wait().map_err(failed)?;
    if let Some(feature) = complaints.strip_prefix(LACKS).filter(|_| status.success()) {
        return Err(Stop::Unsupported(feature.into()));
    }
    check!(complaints.is_empty(), "in the child: {complaints}");
    check!(status.success(), "the child ended with {status}");
    Ok(())
}

fn parent_and_child_both_work_after_a_fork_before_init(_: &Env) -> Outcome {
    let work = || Env::start()?.bench()?.still_works();
    in_child(work)?;
    work()
}

/// Lists the devices of every adapter and asks each for all of its properties, as dpctl does.
fn list_everything() -> Outcome<Vec<Env>> {
    let mut all = Vec::new();
    for adapter in 0..adapters()?.len() {
        all.extend(devices(adapter)?.into_iter().map(|(_, env)| env));
    }
    for env in &all {
        for &(_, name) in DeviceInfo::MEMBERS {
            call!(urDeviceGetInfo(env.device, DeviceInfo(name), 0, null_mut(), &mut 0));
        }
    }
    Ok(all)
}

fn is_told_to_spawn(env: &Env) -> Outcome {
    refused!(ERROR_INVALID_OPERATION, urContextCreate(1, &env.device, null(), &mut Default::default()));
    let message = last_error();
    check!(message.contains("multiprocessing") && message.contains("spawn"), "the error is {message:?}");
    Ok(())
}

/// A GPU's driver has opened the device by then, and PoCL has started its threads. Vulkan's drivers
/// share an instance, so lavapipe goes with any GPU beside it.
fn a_child_forked_after_listing_works_or_is_told_to_spawn(_: &Env) -> Outcome {
    let env = Env::start()?;
    let all = list_everything()?;
    let mut must_work = !query!(String, urPlatformGetInfo(env.platform, PlatformInfo::VERSION)).contains("PoCL");
    for other in all {
        let kind = query!(DeviceType, urDeviceGetInfo(other.device, DeviceInfo::TYPE));
        let il = query!(String, urDeviceGetInfo(other.device, DeviceInfo::IL_VERSION));
        let is_bound = other.device == env.device || (other.adapter == env.adapter && il.contains("Vulkan"));
        must_work &= kind == DeviceType::CPU || !is_bound;
    }
    let work = || env.bench()?.still_works();
    for _ in 0..2 {
        in_child(|| if must_work { work().and_then(|()| in_child(|| is_told_to_spawn(&env))) } else { is_told_to_spawn(&env) })?;
    }
    work()
}

/// Forks a child that only exits. A handler that is older than the runtime must run.
fn child_runs_exit_handlers(before_fork: impl FnOnce(&Env) -> Outcome) -> Outcome {
    extern "C" fn handler() {
        // It is the one thing that a child can say without failing.
        complain(Err(Stop::Unsupported("nothing".into())));
    }
    // SAFETY: the handler is part of the program, so it is there until the end.
    check_eq!(unsafe { libc::atexit(handler) }, 0);
    let env = Env::start()?;
    before_fork(&env)?;
    match in_child(|| Ok(())) {
        Err(Stop::Unsupported(lacks)) => check_eq!(lacks, "nothing"),
        Ok(()) => fail!("the child's exit skipped the program's handler"),
        Err(stop) => return Err(stop),
    }
    env.bench()?.still_works()
}

fn a_child_forked_after_listing_runs_the_programs_exit_handlers(_: &Env) -> Outcome {
    child_runs_exit_handlers(|_| list_everything().map(drop))
}

fn a_child_forked_after_work_runs_the_programs_exit_handlers(_: &Env) -> Outcome {
    child_runs_exit_handlers(|env| env.bench()?.still_works())
}

fn release_all(scene: &mut Scene) -> Outcome {
    ok!(urQueueFinish(scene.get()));
    Kind::MORTAL.into_iter().try_for_each(|kind| scene.release(kind))
}

/// The child does what libsycl's destructors do.
fn a_child_forked_after_init_exits_cleanly(_: &Env) -> Outcome {
    let mut scene = Scene::settled(&Env::start()?)?;
    in_child(|| release_all(&mut scene))?;
    scene.still_works()
}

/// It has none of the driver's threads, so the work would never be done.
fn a_child_forked_after_init_is_refused_new_work(_: &Env) -> Outcome {
    let env = Env::start()?;
    let bench = env.bench()?;
    in_child(|| {
        refused!(ERROR_INVALID_OPERATION, urEnqueueEventsWait(*bench.queue, 0, null(), null_mut()));
        is_told_to_spawn(&env)
    })?;
    bench.still_works()
}

thread_local! {
    /// It has no destructor, so exit handlers can still read it.
    static LEFT_FOR_EXIT: Cell<Option<&'static mut Scene>> = const { Cell::new(None) };
}

/// Has the process release [`LEFT_FOR_EXIT`] as it exits. Later handlers run earlier.
fn release_at_exit() -> Outcome {
    fn release() -> Outcome {
        let Some(scene) = LEFT_FOR_EXIT.take() else { fail!("nothing was left to release") };
        release_all(scene)?;
        ok!(urAdapterRelease(scene.get()));
        ok!(urLoaderTearDown());
        Ok(())
    }
    extern "C" fn handler() {
        complain(release());
    }
    // SAFETY: the handler is part of the program, so it is there until the end.
    check_eq!(unsafe { libc::atexit(handler) }, 0);
    Ok(())
}

fn leave_a_scene() -> Outcome {
    LEFT_FOR_EXIT.set(Some(Box::leak(Box::new(Scene::settled(&Env::start()?)?))));
    Ok(())
}

fn objects_can_be_released_during_exit(_: &Env) -> Outcome {
    in_child(|| leave_a_scene().and_then(|()| release_at_exit()))
}

/// As a static object's are, if it was constructed before the runtime started.
fn objects_can_be_released_after_the_drivers_exit_handlers(_: &Env) -> Outcome {
    // HIP and Level Zero's lifetime check crash on any call by then, so the objects must stay.
    let is_hip = std::env::var_os("UNIRT_ADAPTERS").is_some_and(|it| it == "hip");
    if is_hip || std::env::var_os("ZE_ENABLE_HANDLE_LIFETIME").is_some() {
        allow_leaks();
    }
    in_child(|| release_at_exit().and_then(|()| leave_a_scene()))
}

fn exits_cleanly_with_objects_left_alive(_: &Env) -> Outcome {
    allow_leaks();
    leave_a_scene()
}

/// Keeps a simulated driver from reporting what is alive at exit. An isolated test calls it first.
fn allow_leaks() {
    // SAFETY: the loader has not started, so there is no other thread.
    unsafe { std::env::set_var("UNIRT_SIM_LEAKS", "ignore") };
}
