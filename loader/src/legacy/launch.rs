//! The calls that use a kernel's stored arguments. Each becomes its `WithArgs` counterpart.

use std::slice;

use smallvec::SmallVec;
use ur_api::*;

use super::arguments::{self, raw};
use crate::{dispatch, error::Result};

/// Up to this many arguments need no heap.
const INLINE_ARGUMENTS: usize = 128;

#[inline]
pub(crate) unsafe fn urEnqueueKernelLaunch(
    queue: QueueHandle,
    kernel: KernelHandle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    properties: *const KernelLaunchExtProperties,
    wait_count: u32,
    waits: *const EventHandle,
    event: *mut EventHandle,
) -> Result {
    let (count, args) = raw(&[]);
    // SAFETY: the caller keeps the entry point's contract.
    let launched = unsafe {
        urEnqueueKernelLaunchWithArgsExp(
            queue, kernel, dimensions, offset, global, local, count, args, properties, wait_count,
            waits, event,
        )
    };
    // The two calls document different codes for a property that the device lacks.
    launched.map_err(|status| match status {
        Status::ERROR_INVALID_OPERATION if !properties.is_null() => {
            Status::ERROR_UNSUPPORTED_FEATURE
        }
        other => other,
    })
}

/// Stored arguments fill in for those that the call leaves out.
#[inline]
pub(crate) unsafe fn urEnqueueKernelLaunchWithArgsExp(
    queue: QueueHandle,
    kernel: KernelHandle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    count: u32,
    args: *const ExpKernelArgProperties,
    properties: *const KernelLaunchExtProperties,
    wait_count: u32,
    waits: *const EventHandle,
    event: *mut EventHandle,
) -> Result {
    // SAFETY: the caller keeps the entry point's contract, and each list outlives the launch.
    let launch = move |(count, args)| unsafe {
        dispatch::urEnqueueKernelLaunchWithArgsExp(
            queue, kernel, dimensions, offset, global, local, count, args, properties, wait_count,
            waits, event,
        )
    };
    if !arguments::may_exist(kernel) {
        return launch((count, args));
    }
    arguments::with(kernel, move |stored| {
        if stored.is_empty() || count == 0 || args.is_null() {
            return launch(if count == 0 && !stored.is_empty() {
                raw(stored)
            } else {
                (count, args)
            });
        }
        // SAFETY: the caller passes `count` arguments.
        with_both(stored, unsafe { slice::from_raw_parts(args, count as usize) }, launch)
    })
}

/// Launches with the `given` arguments, and the `stored` ones of other indices.
#[inline(never)]
fn with_both(
    stored: &[ExpKernelArgProperties],
    given: &[ExpKernelArgProperties],
    launch: impl FnOnce((u32, *const ExpKernelArgProperties)) -> Result,
) -> Result {
    let is_given = |index| given.iter().any(|argument| argument.index == index);
    let mut merged = SmallVec::<[_; INLINE_ARGUMENTS]>::new();
    merged.extend(stored.iter().filter(|argument| !is_given(argument.index)).copied());
    if merged.is_empty() {
        return launch(raw(given));
    }
    merged.extend_from_slice(given);
    merged.sort_unstable_by_key(|argument| argument.index);
    launch(raw(&merged))
}

pub(crate) unsafe fn urCommandBufferAppendKernelLaunchExp(
    buffer: ExpCommandBufferHandle,
    kernel: KernelHandle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    alternative_count: u32,
    alternatives: *mut KernelHandle,
    sync_count: u32,
    syncs: *const ExpCommandBufferSyncPoint,
    wait_count: u32,
    waits: *const EventHandle,
    sync: *mut ExpCommandBufferSyncPoint,
    event: *mut EventHandle,
    command: *mut ExpCommandBufferCommandHandle,
) -> Result {
    // SAFETY: the caller keeps the entry point's contract, and `stored` outlives the call.
    arguments::with(kernel, |stored| unsafe {
        let (count, args) = raw(stored);
        dispatch::urCommandBufferAppendKernelLaunchWithArgsExp(
            buffer,
            kernel,
            dimensions,
            offset,
            global,
            local,
            count,
            args,
            alternative_count,
            alternatives,
            sync_count,
            syncs,
            wait_count,
            waits,
            sync,
            event,
            command,
        )
    })
}

pub(crate) unsafe fn urKernelGetSuggestedLocalWorkSize(
    kernel: KernelHandle,
    queue: QueueHandle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *mut usize,
) -> Result {
    // SAFETY: the caller keeps the entry point's contract, and `stored` outlives the call.
    unsafe {
        let with_arguments = arguments::with(kernel, |stored| {
            let (count, args) = raw(stored);
            (count != 0).then(|| {
                dispatch::urKernelGetSuggestedLocalWorkSizeWithArgs(
                    kernel, queue, dimensions, offset, global, count, args, local,
                )
            })
        });
        match with_arguments {
            None | Some(Err(Status::ERROR_UNSUPPORTED_FEATURE)) => {
                dispatch::urKernelGetSuggestedLocalWorkSize(
                    kernel, queue, dimensions, offset, global, local,
                )
            }
            Some(result) => result,
        }
    }
}
