//! The stages for command buffers and cooperative launches.

use std::ptr::{null, null_mut};

use ur_api::*;

use crate::bench::{BYTES, Bench, WORDS, has, host, numbered, pointer, word};
use crate::call::{Outcome, Owned};
use crate::stages::BASIC;

const MEETING: &[u8] = include_bytes!("../../../kernels/meeting.spv");

pub fn command_buffer(bench: &Bench, updatable: bool) -> Outcome<Owned<ExpCommandBufferHandle>> {
    let description = ExpCommandBufferDesc {
        isUpdatable: updatable.into(),
        isInOrder: true.into(),
        ..Default::default()
    };
    Ok(create!(urCommandBufferCreateExp(*bench.context, bench.devices[0], &description)))
}

/// Appends a command to an in-order buffer, with its waits and its answers left out.
macro_rules! append {
    ($function:ident($($argument:expr),*), $command:expr) => {
        ur!($function($($argument,)* 0, null(), 0, null(), null_mut(), null_mut(), $command))
    };
}

pub fn append_fill(buffer: ExpCommandBufferHandle, to: *mut c_void) -> Outcome {
    append!(urCommandBufferAppendUSMFillExp(buffer, to, host([1; WORDS]), 4, BYTES), null_mut())
}

pub fn replay(bench: &Bench, buffer: ExpCommandBufferHandle) -> Outcome {
    ur!(urEnqueueCommandBufferExp(bench.queue(), buffer, 0, null(), null_mut()))
}

/// A fill, a kernel, a hint and a copy, replayed before and after an update of the kernel.
pub fn command_buffers(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (values, copy) = (bench.allocate(UsmType::SHARED)?, bench.allocate(UsmType::DEVICE)?);
    let (add, buffer) = (bench.kernel(BASIC, c"add")?, command_buffer(&bench, true)?);
    let (arguments, mut command) = (numbered(&[pointer(values), word(&10)]), Default::default());
    append_fill(*buffer, values)?;
    append!(
        urCommandBufferAppendKernelLaunchWithArgsExp(
            *buffer,
            *add,
            1,
            null(),
            &WORDS,
            &WORDS,
            2,
            arguments.as_ptr(),
            0,
            null_mut()
        ),
        &mut command
    )?;
    let towards = UsmMigrationFlags::HOST_TO_DEVICE;
    append!(urCommandBufferAppendUSMPrefetchExp(*buffer, values, BYTES, towards), null_mut())?;
    append!(urCommandBufferAppendUSMMemcpyExp(*buffer, copy, values, BYTES), null_mut())?;
    ur!(urCommandBufferFinalizeExp(*buffer))?;
    replay(&bench, *buffer)?;
    assert_eq!(bench.read(copy)?, [11; WORDS]);

    let amount = ExpCommandBufferUpdateValueArgDesc {
        argIndex: 1,
        argSize: 4,
        pNewValueArg: host([20; WORDS]),
        ..Default::default()
    };
    let update = ExpCommandBufferUpdateKernelLaunchDesc {
        hCommand: command,
        newWorkDim: 1,
        numNewValueArgs: 1,
        pNewValueArgList: &amount,
        ..Default::default()
    };
    ur!(urCommandBufferUpdateKernelLaunchExp(*buffer, 1, &update))?;
    replay(&bench, *buffer)?;
    assert_eq!(bench.read(copy)?, [21; WORDS]);
    Ok(())
}

/// A command buffer with a vendor's graph in it, which the program leaves empty.
pub fn native_nodes(devices: &[DeviceHandle]) -> Outcome {
    extern "C" fn fill_in(_: *mut c_void) {}
    if !has(devices[0], DeviceInfo::COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP)? {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let values = bench.filled(0)?;
    let (child, buffer) = (command_buffer(&bench, false)?, command_buffer(&bench, false)?);
    ur!(urCommandBufferAppendNativeCommandExp(
        *buffer,
        Some(fill_in),
        null_mut(),
        *child,
        0,
        null(),
        null_mut()
    ))?;
    append_fill(*buffer, values)?;
    ur!(urCommandBufferFinalizeExp(*buffer))?;
    replay(&bench, *buffer)?;
    assert_eq!(bench.read(values)?, [1; WORDS]);
    Ok(())
}

/// Two groups that wait for each other.
pub fn cooperation(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (meet, counts) = (bench.kernel(MEETING, c"meet")?, bench.filled(0)?);
    let most: u32 = get!(urKernelSuggestMaxCooperativeGroupCount(*meet, devices[0], 1, &1, 0));
    assert!(most >= 2);
    let together =
        KernelLaunchExtProperties { flags: KernelLaunchFlags::COOPERATIVE, ..Default::default() };
    ur!(urEnqueueKernelLaunchWithArgsExp(
        bench.queue(),
        *meet,
        1,
        null(),
        &2,
        &1,
        1,
        &pointer(counts),
        &together,
        0,
        null(),
        null_mut()
    ))?;
    assert_eq!(bench.read(counts)?[..4], [2, 2, 2, 0]);
    Ok(())
}
