//! Native commands: a function that gives work to the driver's own queue. These tests' functions give
//! that work through UR, so that they suit any driver.

use std::cell::Cell;

use crate::harness::{
    commands::*,
    gate::{status, wait},
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    takes_its_turn_among_other_commands: Synchronization,
    is_called_at_once_and_its_work_waits: Synchronization,
    finds_its_buffers_on_its_device: MultiDevice,
    refuses_bad_arguments,
];

fn claimed(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP)?, "native commands");
    Ok(())
}

/// Submits `work`, and checks that it has been called once, with the queue.
pub fn submit(on: On, buffers: &[MemHandle], work: impl Fn() -> Outcome) -> Outcome<Status> {
    extern "C" fn call(queue: QueueHandle, data: *mut c_void) {
        // SAFETY: the closure below outlives the call that runs this.
        unsafe { (*data.cast::<&mut dyn FnMut(QueueHandle)>())(queue) }
    }
    let mut calls = Vec::new();
    let mut function: &mut dyn FnMut(QueueHandle) = &mut |queue| calls.push((queue, work()));
    let list = if buffers.is_empty() { null() } else { buffers.as_ptr() };
    let status = call!(urEnqueueNativeCommandExp(
        on.queue, Some(call), (&raw mut function).cast(), buffers.len() as u32, list, null(),
        on.count, on.wait, on.event
    ));
    check_eq!(calls.len(), usize::from(status == Status::SUCCESS));
    for (queue, outcome) in calls {
        check_eq!(queue, on.queue);
        outcome?;
    }
    Ok(status)
}

fn takes_its_turn_among_other_commands(env: &Env) -> Outcome {
    claimed(env)?;
    in_each_order(env, |bench| {
        let (kernel, usm) = (bench.kernel(module!("events"), c"append")?, bench.usm(UsmType::DEVICE, &[0_u32])?);
        let args = |digit: u32| [Arg::Pointer(usm.at(0)), Arg::value(digit)];
        let mut steps = Sequence::default();
        for digit in 1..=4 {
            steps.launch(bench, *kernel, 1, &args(digit))?;
            steps.then(bench, |on| submit(on, &[], || bench.launch(*kernel, Grid::of(&[1]), &args(9))))?;
        }
        steps.wait()?;
        check_computed_eq!(usm.read()?, [19_293_949]);
        Ok(())
    })
}

fn is_called_at_once_and_its_work_waits(env: &Env) -> Outcome {
    claimed(env)?;
    let first = env.bench()?;
    let (second, inner, mut event) = (first.sibling(QueueFlags::EMPTY)?, Cell::new(None), EventHandle::NULL);
    let (gate, running) = first.gate()?;
    let on = On { count: 1, wait: &*running, event: &mut event, ..On::new(&second) };
    statuses! { SUCCESS: submit(on, &[], || second.marker(&[]).map(|it| inner.set(Some(it)))); }
    let (event, Some(inner)) = (Owned::new(event)?, inner.take()) else { fail!("there is no marker") };
    check_eq!(query!(Command, urEventGetInfo(*event, EventInfo::COMMAND_TYPE)), Command::ENQUEUE_NATIVE_EXP);
    check!(![status(*inner)?, status(*event)?].contains(&EventStatus::COMPLETE));
    gate.open();
    wait(&[*event])?;
    check_eq!(status(*inner)?, EventStatus::COMPLETE);
    Ok(())
}

/// A buffer's native handle is an address on all backends but OpenCL, whose driver moves it itself.
fn finds_its_buffers_on_its_device(env: &Env) -> Outcome {
    claimed(env)?;
    let is_opencl = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND)) == Backend::OPENCL;
    let benches = env.benches(QueueFlags::EMPTY)?;
    let (kernel, buffer) = (benches[0].kernel(module!("events"), c"append")?, benches[0].buffer(&[0_u32])?);
    let mut steps = Sequence::default();
    for (digit, bench) in (1..=4_u32).zip(benches.iter().cycle()) {
        let append = || {
            let address = native!(urMemGetNativeHandle(*buffer, bench.device)) as *mut c_void;
            let values = if is_opencl { Arg::Buffer(*buffer) } else { Arg::Pointer(address) };
            bench.launch(*kernel, Grid::of(&[1]), &[values, Arg::value(digit)])
        };
        steps.then(bench, |on| submit(on, &[*buffer], append))?;
    }
    steps.wait()?;
    check_computed_eq!(benches[0].read::<u32>(*buffer)?, [1234]);
    Ok(())
}

fn refuses_bad_arguments(env: &Env) -> Outcome {
    extern "C" fn nothing(_: QueueHandle, _: *mut c_void) {}
    claimed(env)?;
    let (bench, other) = (env.bench()?, env.bench()?);
    let (queue, foreign) = (*bench.queue, other.buffer(&[0_u8])?);
    let odd = ExpEnqueueNativeCommandProperties { flags: ExpEnqueueNativeCommandFlags(2), ..Default::default() };
    refused!(
        ERROR_INVALID_NULL_POINTER,
        urEnqueueNativeCommandExp(queue, None, null_mut(), 0, null(), null(), 0, null(), null_mut())
    );
    refused!(
        ERROR_INVALID_ENUMERATION,
        urEnqueueNativeCommandExp(queue, Some(nothing), null_mut(), 0, null(), &odd, 0, null(), null_mut())
    );
    statuses! {
        ERROR_INVALID_NULL_HANDLE: submit(On::new(&bench), &[MemHandle::NULL], || Ok(()));
        ERROR_INVALID_MEM_OBJECT: submit(On::new(&bench), &[*foreign], || Ok(()));
    }
    refuses_bad_orders(&bench, |on| submit(on, &[], || Ok(())))
}
