//! What the conformance suite cannot see through UR, tested beneath it on the simulated drivers.

#[macro_use]
mod rig;
mod binaries;
mod graphs;
mod hip;

use std::{
    ffi::c_void,
    sync::{Mutex, mpsc},
    time::Duration,
};

use unirt_runtime::{
    Result,
    driver::{
        Argument, Command, Context as _, Event as _, HostTask, Native, Place, Queue, Range,
        SharedEvent,
    },
    support::signals::Signals,
    ur_api::{EventStatus, QueueFlags, Status, UsmType},
};
use unirt_stream::Vendor;

use crate::rig::Bench;

on_both! {
    a_native_kernel_takes_local_arguments_and_the_global_offset_as_sycl_passes_them,
    a_native_kernel_has_its_scratch_memory_before_its_local_arguments,
    a_native_launch_that_cannot_be_right_is_refused,
    untouched_shared_usm_counts_against_free_memory_only_on_cuda,
    a_discrete_gpu_registers_host_memory,
    a_call_leaves_the_current_device_as_it_was,
    an_exposed_event_is_never_recorded_again,
    a_host_task_may_wait_for_a_callback,
    a_native_launch_behind_a_host_task_keeps_its_arguments,
    a_stream_waits_for_the_signal_of_another_holder,
}

const IN_ORDER: QueueFlags = QueueFlags(0);

const ONE_ITEM: Range = Range {
    dimensions: 2,
    offset: [0; 3],
    global: [1; 3],
    local: None,
    group: [1; 3],
    cooperative: false,
    scratch: 0,
};

/// Writes where its local arguments are, and its global offset.
const REPORT: &str = r#"
    struct Offset { unsigned side[3]; };
    extern "C" __global__ void report(unsigned *out, unsigned first, unsigned second) {
        out[0] = first; out[1] = second; out[2] = 0; out[3] = 0;
    }
    extern "C" __global__ void report_with_offset(unsigned *out, unsigned first, unsigned second,
                                                  Offset offset) {
        out[0] = first; out[1] = second; out[2] = offset.side[0]; out[3] = offset.side[1];
    }
"#;

/// What [`REPORT`] writes.
fn report<D: Vendor>(
    bench: &Bench<D>,
    range: &Range,
    [first, second]: [Argument<D>; 2],
) -> Result<[u32; 4]> {
    let (queue, kernel) = (bench.queue(0, IN_ORDER)?, bench.kernel(REPORT, c"report")?);
    let out = bench.allocate(UsmType::HOST, 16)?;
    let arguments = &[Argument::Pointer(out.as_ptr()), first, second];
    let done = bench.submit(&queue, Command::Launch { kernel: &kernel, range, arguments }, &[]);
    // SAFETY: the kernel has written that much.
    let written = done.and_then(|done| done.wait()).map(|()| unsafe { out.cast().read() });
    bench.free(out).and(written)
}

fn a_native_kernel_takes_local_arguments_and_the_global_offset_as_sycl_passes_them<D: Vendor>(
    bench: &Bench<D>,
) -> Result {
    let locals = |sizes: [usize; 2]| sizes.map(Argument::Local);
    assert_eq!(report(bench, &ONE_ITEM, locals([3, 24]))?, [0, 8, 0, 0]);
    let shifted = &Range { offset: [5, 7, 0], ..ONE_ITEM };
    // That is more than CUDA gives unasked.
    assert_eq!(report(bench, shifted, locals([3, 60 << 10]))?, [0, 128, 5, 7]);
    Ok(())
}

fn a_native_kernel_has_its_scratch_memory_before_its_local_arguments<D: Vendor>(
    bench: &Bench<D>,
) -> Result {
    let range = &Range { scratch: 100, ..ONE_ITEM };
    assert_eq!(report(bench, range, [8, 8].map(Argument::Local))?, [104, 112, 0, 0]);
    Ok(())
}

fn a_native_launch_that_cannot_be_right_is_refused<D: Vendor>(bench: &Bench<D>) -> Result {
    let huge = [1 << 32, 1, 1];
    let refusal = |range: &_, first| report(bench, range, [first, Argument::Local(4)]).unwrap_err();
    for (error, cause) in [
        (refusal(&Range { offset: huge, ..ONE_ITEM }, Argument::Local(4)), "offset of 32 bits"),
        (refusal(&Range { global: huge, ..ONE_ITEM }, Argument::Local(4)), "as one grid"),
        (refusal(&ONE_ITEM, Argument::Local(1 << 20)), "bytes of local memory"),
        (refusal(&ONE_ITEM, Argument::Native), "is missing"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
    Ok(())
}

fn untouched_shared_usm_counts_against_free_memory_only_on_cuda<D: Vendor>(
    bench: &Bench<D>,
) -> Result {
    let most = bench.free_memory()? / 3 * 2;
    let first = bench.allocate(UsmType::SHARED, most)?;
    if D::NAME == c"hip" {
        bench.free(bench.allocate(UsmType::DEVICE, most)?)?;
        return bench.free(first);
    }
    for kind in [UsmType::SHARED, UsmType::DEVICE] {
        let error = bench.allocate(kind, most).unwrap_err();
        assert_eq!(error.status(), Status::ERROR_OUT_OF_DEVICE_MEMORY);
        assert!(error.to_string().contains(&format!("shared USM may yet take {most}")), "{error}");
    }
    bench.free(first)?;
    bench.free(bench.allocate(UsmType::SHARED, most)?)
}

fn a_discrete_gpu_registers_host_memory<D: Vendor>(_: &Bench<D>) -> Result {
    let about = D::api().unwrap().describe(0)?;
    assert!(!about.integrated && about.features.registers);
    Ok(())
}

fn a_call_leaves_the_current_device_as_it_was<D: Vendor>(bench: &Bench<D>) -> Result {
    let api = D::api().unwrap();
    for current in [api.current()?, api.start_device(1)?] {
        // SAFETY: it was current, or has just started.
        unsafe { api.make_current(current) }?;
        let memory = bench.allocate(UsmType::DEVICE, 64)?;
        let fill = Command::Fill { to: Place::Address(memory.as_ptr()), pattern: &[1], size: 64 };
        let filled = bench.submit(&bench.queue(0, QueueFlags::PROFILING_ENABLE)?, fill, &[])?;
        bench.submit(&bench.queue(1, IN_ORDER)?, Command::Marker, &[&filled])?.wait()?;
        bench.free(memory)?;
        assert_eq!(api.current()?, current);
    }
    Ok(())
}

fn an_exposed_event_is_never_recorded_again<D: Vendor>(bench: &Bench<D>) -> Result {
    let queue = bench.queue(0, IN_ORDER)?;
    let marker =
        || bench.submit(&queue, Command::Marker, &[]).and_then(|it| it.wait().map(|()| it));
    let pooled = marker()?.native();
    assert_eq!(marker()?.expose(), pooled);
    assert_ne!(marker()?.native(), pooled);
    Ok(())
}

fn a_host_task_may_wait_for_a_callback<D: Vendor>(bench: &Bench<D>) -> Result {
    unsafe extern "C" fn call(task: *mut c_void) {
        // SAFETY: it is the task from below, which outlives its command.
        unsafe { (*task.cast::<&mut dyn FnMut()>())() }
    }
    let (queue, other) = (bench.queue(0, IN_ORDER)?, bench.queue(1, IN_ORDER)?);
    let mut was_told = false;
    let mut task: &mut dyn FnMut() = &mut || {
        let (called, was_called) = mpsc::channel();
        let marker = bench.submit(&other, Command::Marker, &[]).unwrap();
        marker.notify(EventStatus::COMPLETE, Box::new(move || called.send(()).unwrap())).unwrap();
        was_told = was_called.recv().is_ok();
    };
    let command = Command::HostTask(HostTask::new(call, (&raw mut task).cast()));
    bench.submit(&queue, command, &[])?.wait()?;
    assert!(was_told);
    Ok(())
}

fn a_native_launch_behind_a_host_task_keeps_its_arguments<D: Vendor>(bench: &Bench<D>) -> Result {
    unsafe extern "C" fn wait(gate: *mut c_void) {
        // SAFETY: it is the lock from below, which outlives the command.
        drop(unsafe { &*gate.cast::<Mutex<()>>() }.lock());
    }
    let (queue, kernel) = (bench.queue(0, IN_ORDER)?, bench.kernel(REPORT, c"report")?);
    let (out, gate) = (bench.allocate(UsmType::HOST, 32)?, Mutex::new(()));
    let closed = gate.lock();
    let task = HostTask::new(wait, (&raw const gate).cast_mut().cast());
    bench.submit(&queue, Command::HostTask(task), &[])?;
    for (half, cooperative) in [false, true].into_iter().enumerate() {
        let range = &Range { offset: [5, half, 0], cooperative, ..ONE_ITEM };
        let out = Argument::Pointer(out.as_ptr().wrapping_add(16 * half));
        let arguments = &[out, Argument::Value(&[7, 0, 0, 0]), Argument::Local(4)];
        bench.submit(&queue, Command::Launch { kernel: &kernel, range, arguments }, &[])?;
    }
    drop(closed);
    Queue::<D>::finish(&queue)?;
    // SAFETY: the kernels have written that much.
    assert_eq!(unsafe { out.cast::<[u32; 8]>().read() }, [7, 0, 5, 0, 7, 0, 5, 1]);
    bench.free(out)
}

fn a_stream_waits_for_the_signal_of_another_holder<D: Vendor>(bench: &Bench<D>) -> Result {
    let (queue, other) = (bench.queue(0, IN_ORDER)?, Signals::new()?);
    let shared: Box<dyn SharedEvent<D>> = bench.context.open_shared_event(&other.export()?)?;
    // The second round uses the first one's word again.
    for _ in 0..2 {
        let signal = other.begin()?;
        let after = bench.submit(&queue, Command::Marker, &[&shared.latest(&bench.context)?])?;
        std::thread::sleep(Duration::from_millis(20));
        assert_ne!(after.status()?, EventStatus::COMPLETE);
        signal.end();
        after.wait()?;
    }
    shared.signal(&queue)?;
    Queue::<D>::finish(&queue)?;
    let seen = other.latest()?;
    assert_eq!((seen.number(), seen.is_complete()?), (3, true));
    Ok(())
}
