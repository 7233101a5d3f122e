//! Having the driver print what kernels have written with `printf`.
//!
//! It does so only when the host waits on the launch's own event, or on its list once that is idle.
//! But the host often learns of a kernel's end from a query or a later event. So each launch that
//! may print is noted here, and its event is waited on once it has completed.

use unirt_runtime::il::{
    Spirv,
    module::InstructionSet,
    spirv::{Op, OpenclStd100Op},
};

use crate::prelude::*;

/// For each kernel and stream, the last launch whose output may be unprinted.
static LAUNCHES: Mutex<Vec<(NativeHandle, Signal)>> = Mutex::new(Vec::new());

/// Whether there is any, so that other programs go without the lock.
static IS_ANY_NOTED: AtomicBool = AtomicBool::new(false);

/// Whether any function of the module calls `printf`.
pub fn is_in_spirv(spirv: &Spirv) -> bool {
    let module = spirv.module();
    module.instructions().any(|it| match (it.op, it.operands) {
        (Some(Op::ExtInst), &[set, number, ..]) => {
            number == OpenclStd100Op::printf as u32
                && module.instruction_set(set) == Some(InstructionSet::OpenCl)
        }
        _ => false,
    })
}

/// Likewise for a native binary, in which Intel's compiler names a `printf_buffer` argument.
pub fn is_in_binary(binary: &[u8]) -> bool {
    memchr::memmem::find(binary, b"printf").is_some()
}

fn with_launches(change: impl FnOnce(&mut Vec<(NativeHandle, Signal)>)) {
    let mut launches = LAUNCHES.lock();
    change(&mut launches);
    IS_ANY_NOTED.store(!launches.is_empty(), Release);
}

/// Notes a launch that may print.
pub fn note(kernel: NativeHandle, launch: &Signal) {
    let stream = |signal: &Signal| signal.place().map(|(stream, _)| stream);
    with_launches(|launches| {
        launches.retain(|(other, earlier)| *other != kernel || stream(earlier) != stream(launch));
        launches.push((kernel, launch.clone()));
    });
}

/// Forgets a kernel that is going. The driver prints the rest as it destroys it.
pub fn forget(kernel: NativeHandle) {
    with_launches(|launches| launches.retain(|it| it.0 != kernel));
}

/// Prints the output of the kernels whose launches have all completed. The launches of a kernel
/// share a buffer, and emptying that under one could lose its lines.
#[inline]
pub fn flush() {
    if IS_ANY_NOTED.load(Acquire) {
        with_launches(|launches| {
            let running = launches.iter().filter(|it| matches!(it.1.is_done(), Ok(false)));
            let running = Vec::from_iter(running.map(|it| it.0));
            let completed = launches.extract_if(.., |it| !running.contains(&it.0));
            completed.for_each(|(_, launch)| drop(launch.synchronize()));
        });
    }
}
