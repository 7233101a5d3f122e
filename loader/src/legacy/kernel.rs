//! `urKernelSetArg*`, and the calls that begin and end the life of what they store.

use ur_api::*;

use super::arguments;
use crate::{
    adapter::Adapter,
    dispatch::{self, query, tables_of},
    error::{Result, from_adapter},
};

/// The largest value that is stored unchecked. Devices take a few kilobytes.
const MAX_VALUE_SIZE: usize = 1 << 20;

/// Checks an argument and stores it. A refused one leaves the kernel as it was.
#[inline(always)]
unsafe fn set(
    hKernel: KernelHandle,
    index: u32,
    r#type: ExpKernelArgType,
    size: usize,
    value: ExpKernelArgValue,
) -> Result {
    let argument = ExpKernelArgProperties { r#type, index, size, value, ..Default::default() };
    // SAFETY: the caller passes a kernel, and a `value` that fits `type` and `size`.
    unsafe {
        if arguments::set_again(hKernel, argument) {
            return Ok(());
        }
        check_and_set(hKernel, argument)
    }
}

#[inline(never)]
unsafe fn check_and_set(hKernel: KernelHandle, argument: ExpKernelArgProperties) -> Result {
    let ExpKernelArgProperties { r#type, index, size, .. } = argument;
    // SAFETY: as in `set`.
    unsafe {
        let tables = tables_of("hKernel", hKernel)?;
        match Adapter::with_tables(tables).and_then(|adapter| adapter.entry) {
            Some(entry) => from_adapter(tables, (entry.check_kernel_arg)(hKernel, &argument))?,
            None => check_index(hKernel, index)?,
        }
        if r#type == ExpKernelArgType::VALUE && size > MAX_VALUE_SIZE {
            fail!(ERROR_INVALID_KERNEL_ARGUMENT_SIZE, "argSize ({size}) is over {MAX_VALUE_SIZE}");
        }
        arguments::set(hKernel, argument);
    }
    Ok(())
}

/// As much as can be checked through UR alone. An adapter that does not know the count says 0.
unsafe fn check_index(kernel: KernelHandle, index: u32) -> Result {
    // SAFETY: the caller passes a kernel, and this is the property's type.
    match unsafe { query(dispatch::urKernelGetInfo, kernel, KernelInfo::NUM_ARGS) } {
        Ok(count @ 1_u32..) if index >= count => fail!(
            ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
            "argIndex is {index}, but the kernel has {count} argument(s)"
        ),
        _ => Ok(()),
    }
}

#[inline]
pub(crate) unsafe fn urKernelSetArgValue(
    hKernel: KernelHandle,
    index: u32,
    size: usize,
    _: *const KernelArgValueProperties,
    pArgValue: *const c_void,
) -> Result {
    // SAFETY: the caller passes a kernel and `size` bytes.
    unsafe {
        tables_of("hKernel", hKernel)?;
        require!(pArgValue);
        set(hKernel, index, ExpKernelArgType::VALUE, size, ExpKernelArgValue { value: pArgValue })
    }
}

pub(crate) unsafe fn urKernelSetArgLocal(
    hKernel: KernelHandle,
    index: u32,
    size: usize,
    _: *const KernelArgLocalProperties,
) -> Result {
    // SAFETY: the caller passes a kernel.
    unsafe { set(hKernel, index, ExpKernelArgType::LOCAL, size, Default::default()) }
}

#[inline]
pub(crate) unsafe fn urKernelSetArgPointer(
    hKernel: KernelHandle,
    index: u32,
    _: *const KernelArgPointerProperties,
    pointer: *const c_void,
) -> Result {
    let value = ExpKernelArgValue { pointer };
    // SAFETY: the caller passes a kernel.
    unsafe { set(hKernel, index, ExpKernelArgType::POINTER, size_of_val(&pointer), value) }
}

pub(crate) unsafe fn urKernelSetArgSampler(
    hKernel: KernelHandle,
    index: u32,
    _: *const KernelArgSamplerProperties,
    sampler: SamplerHandle,
) -> Result {
    let value = ExpKernelArgValue { sampler };
    // SAFETY: the caller passes a kernel and a sampler.
    unsafe {
        tables_of("hArgValue", sampler)?;
        set(hKernel, index, ExpKernelArgType::SAMPLER, size_of_val(&sampler), value)
    }
}

pub(crate) unsafe fn urKernelSetArgMemObj(
    hKernel: KernelHandle,
    index: u32,
    properties: *const KernelArgMemObjProperties,
    hMem: MemHandle,
) -> Result {
    // SAFETY: the properties are null or readable.
    let flags = match unsafe { properties.as_ref() }.map(|properties| properties.memoryAccess) {
        None | Some(MemFlags::EMPTY) => MemFlags::READ_WRITE,
        Some(flags) if flags.is_known() => flags,
        Some(flags) => {
            fail!(ERROR_INVALID_ENUMERATION, "memoryAccess ({flags:?}) has an unknown flag")
        }
    };
    let value = ExpKernelArgValue { memObjTuple: ExpKernelArgMemObjTuple { hMem, flags } };
    // SAFETY: the caller passes a kernel, and a memory object or null.
    unsafe { set(hKernel, index, ExpKernelArgType::MEM_OBJ, size_of_val(&hMem), value) }
}

pub(crate) unsafe fn urKernelRelease(hKernel: KernelHandle) -> Result {
    // SAFETY: the caller passes a kernel, and this is the property's type.
    unsafe {
        let references = || query(dispatch::urKernelGetInfo, hKernel, KernelInfo::REFERENCE_COUNT);
        let is_last = || references() == Ok(1_u32);
        arguments::release(hKernel, is_last, || dispatch::urKernelRelease(hKernel))
    }
}

// Intel's adapters hold references of their own, so a kernel can end without the loader seeing it.
// A new kernel at the same address must not inherit its arguments.

pub(crate) unsafe fn urKernelCreate(
    program: ProgramHandle,
    name: *const c_char,
    kernel: *mut KernelHandle,
) -> Result {
    // SAFETY: the caller keeps the entry point's contract, and success has written the handle.
    unsafe { dispatch::urKernelCreate(program, name, kernel).map(|()| arguments::forget(*kernel)) }
}

pub(crate) unsafe fn urKernelCreateWithNativeHandle(
    native: NativeHandle,
    context: ContextHandle,
    program: ProgramHandle,
    properties: *const KernelNativeProperties,
    kernel: *mut KernelHandle,
) -> Result {
    // SAFETY: the caller keeps the entry point's contract, and success has written the handle.
    unsafe {
        dispatch::urKernelCreateWithNativeHandle(native, context, program, properties, kernel)
            .map(|()| arguments::forget(*kernel))
    }
}
