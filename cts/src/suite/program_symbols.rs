//! What the host can reach inside a program: specialization constants, variables and functions.

use super::{program::BASIC, program_binary::reload, program_build::compile};
use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    constants_of_each_width_take_their_values,
    constants_count_from_the_next_build,
    constants_last_through_link_and_binary,
    constants_are_set_on_a_kernel_if_claimed,
    set_constants_refuses_bad_arguments,
    a_variable_is_shared_by_host_and_kernels,
    each_program_has_its_own_variable,
    a_variable_has_an_address_and_a_size,
    get_variable_pointer_refuses_bad_arguments,
    variable_copies_refuse_bad_arguments,
    variable_copies_refuse_to_pass_the_end: Hardening,
    a_function_has_an_address_or_says_why_not,
    get_function_pointer_refuses_bad_arguments,
];

const CONSTANTS: Module = module!("constants");
const DEFAULTS: [u64; 5] = [0, 2, 3, 4, 5];
/// The id of the third constant, an `int`.
const INT: u32 = 12;

pub const GLOBALS: Module = Module { kernels: spirv!("globals"), shaders: None };
pub const COUNTERS: *const std::ffi::c_char = c"counters".as_ptr();

fn constant<T>(id: u32, value: &'static T) -> SpecializationConstantInfo {
    SpecializationConstantInfo {
        id,
        size: size_of::<T>(),
        pValue: std::ptr::from_ref(value).cast(),
    }
}

fn specializing(env: &Env) -> Outcome<(Bench, Owned<ProgramHandle>)> {
    needs!(env.claims(DeviceInfo::PROGRAM_SET_SPECIALIZATION_CONSTANTS)?, "specialization");
    let bench = env.bench()?;
    bench.program(CONSTANTS).map(|program| (bench, program))
}

fn reported(bench: &Bench, kernel: KernelHandle) -> Outcome<Vec<u64>> {
    let out = bench.buffer(&[u64::MAX; 5])?;
    bench.launch(kernel, Grid::of(&[1]), &[Arg::Buffer(*out)])?;
    bench.read(*out)
}

fn constants(bench: &Bench, program: ProgramHandle) -> Outcome<Vec<u64>> {
    reported(bench, *create!(urKernelCreate(program, c"report".as_ptr())))
}

fn constants_of_each_width_take_their_values(env: &Env) -> Outcome {
    let (bench, program) = specializing(env)?;
    let values = [
        constant(14, &99.0_f32),
        constant(10, &true),
        constant(11, &0x1234_i16),
        constant(INT, &0x1234_5678_i32),
        constant(13, &0x12_3456_789a_i64),
    ];
    ok!(urProgramSetSpecializationConstants(*program, 5, values.as_ptr()));
    ok!(urProgramBuild(*bench.context, *program, null()));
    check_computed_eq!(constants(&bench, *program)?, [1, 0x1234, 0x1234_5678, 0x12_3456_789a, 99]);
    Ok(())
}

fn constants_count_from_the_next_build(env: &Env) -> Outcome {
    let (bench, program) = specializing(env)?;
    ok!(urProgramBuild(*bench.context, *program, null()));
    ok!(urProgramSetSpecializationConstants(*program, 1, &constant(INT, &20)));
    ok!(urProgramSetSpecializationConstants(*program, 1, &constant(INT, &30)));
    check_computed_eq!(constants(&bench, *program)?, DEFAULTS);
    ok!(urProgramBuild(*bench.context, *program, null()));
    check_computed_eq!(constants(&bench, *program)?, [0, 2, 30, 4, 5]);
    Ok(())
}

fn constants_last_through_link_and_binary(env: &Env) -> Outcome {
    let (bench, program) = specializing(env)?;
    let (context, other) = (*bench.context, compile(&bench, BASIC)?);
    ok!(urProgramSetSpecializationConstants(*program, 1, &constant(INT, &30)));
    ok!(urProgramCompile(context, *program, null()));
    let linked = create!(urProgramLink(context, 2, [*other, *program].as_ptr(), null()));
    check_computed_eq!(constants(&bench, *reload(&bench, *linked)?)?, [0, 2, 30, 4, 5]);
    Ok(())
}

/// Both calls that set constants have the same errors.
macro_rules! refuses_bad_constants {
    ($function:ident, $handle:expr) => {
        let good = constant(INT, &30);
        let no_value = SpecializationConstantInfo { pValue: null(), ..good };
        refusals! { $function:
            (Default::default(), 1, &good) => ERROR_INVALID_NULL_HANDLE,
            ($handle, 1, null()) => ERROR_INVALID_NULL_POINTER,
            ($handle, 0, &good) => ERROR_INVALID_SIZE,
            ($handle, 1, &no_value) => ERROR_INVALID_VALUE,
            ($handle, 1, &constant(INT, &30_i64)) => ERROR_INVALID_VALUE,
            ($handle, 1, &constant(999, &30)) => ERROR_INVALID_SPEC_ID,
        }
    };
}

fn constants_are_set_on_a_kernel_if_claimed(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(CONSTANTS, c"report")?;
    let status = call!(urKernelSetSpecializationConstants(*kernel, 1, &constant(INT, &30)));
    if env.claims(DeviceInfo::KERNEL_SET_SPECIALIZATION_CONSTANTS)? {
        check_eq!(status, Status::SUCCESS);
        check_eq!(reported(&bench, *kernel)?, [0, 2, 30, 4, 5]);
        refuses_bad_constants!(urKernelSetSpecializationConstants, *kernel);
    } else {
        check_eq!(status, Status::ERROR_UNSUPPORTED_FEATURE);
    }
    Ok(())
}

fn set_constants_refuses_bad_arguments(env: &Env) -> Outcome {
    let (_, program) = specializing(env)?;
    refuses_bad_constants!(urProgramSetSpecializationConstants, *program);
    Ok(())
}

fn with_globals(env: &Env) -> Outcome<(Bench, Owned<ProgramHandle>)> {
    needs!(env.claims(DeviceInfo::GLOBAL_VARIABLE_SUPPORT)?, "global variables");
    let bench = env.bench()?;
    bench.build(GLOBALS).map(|program| (bench, program))
}

/// Adds 1 to each counter in a kernel, and gives what that saw.
fn count(bench: &Bench, program: ProgramHandle) -> Outcome<Vec<u32>> {
    let kernel = create!(urKernelCreate(program, c"count".as_ptr()));
    let out = bench.buffer(&[0_u32; 4])?;
    bench.launch(*kernel, Grid::of(&[4]), &[Arg::Buffer(*out)])?;
    bench.read(*out)
}

fn a_variable_is_shared_by_host_and_kernels(env: &Env) -> Outcome {
    static NEW: [u32; 2] = [20, 30];
    let (bench, program) = with_globals(env)?;
    let (queue, from, mut seen) = (*bench.queue, NEW.as_ptr().cast(), [0_u32; 3]);
    let written = create!(urEnqueueDeviceGlobalVariableWrite(
        queue,
        *program,
        COUNTERS,
        false,
        8,
        4,
        from,
        0,
        null()
    ));
    check_computed_eq!(count(&bench, *program)?, [2, 21, 31, 5]);
    let to = seen.as_mut_ptr().cast();
    ok!(urEnqueueDeviceGlobalVariableRead(
        queue,
        *program,
        COUNTERS,
        true,
        12,
        4,
        to,
        1,
        &*written,
        null_mut()
    ));
    check_computed_eq!(seen, [21, 31, 5]);
    Ok(())
}

fn each_program_has_its_own_variable(env: &Env) -> Outcome {
    let (bench, first) = with_globals(env)?;
    let second = bench.build(GLOBALS)?;
    check_computed_eq!(count(&bench, *first)?, [2, 3, 4, 5]);
    check_computed_eq!(count(&bench, *second)?, [2, 3, 4, 5]);
    check_computed_eq!(count(&bench, *first)?, [3, 4, 5, 6]);
    Ok(())
}

fn a_variable_has_an_address_and_a_size(env: &Env) -> Outcome {
    let (bench, program) = with_globals(env)?;
    let (mut size, mut start, mut again, mut seen) = (0, null_mut(), null_mut(), [0_u32; 4]);
    ok!(urProgramGetGlobalVariablePointer(env.device, *program, COUNTERS, &mut size, &mut start));
    ok!(urProgramGetGlobalVariablePointer(env.device, *program, COUNTERS, null_mut(), &mut again));
    check_eq!((size, again), (16, start));
    let to = seen.as_mut_ptr().cast();
    ok!(urEnqueueUSMMemcpy(*bench.queue, true, to, start, 16, 0, null(), null_mut()));
    check_eq!(seen, [1, 2, 3, 4]);
    Ok(())
}

fn get_variable_pointer_refuses_bad_arguments(env: &Env) -> Outcome {
    let ((_, program), device) = (with_globals(env)?, env.device);
    let (size, out) = (&mut 0, &mut null_mut());
    refusals! { urProgramGetGlobalVariablePointer:
        (DeviceHandle::NULL, *program, COUNTERS, size, out) => ERROR_INVALID_NULL_HANDLE,
        (device, ProgramHandle::NULL, COUNTERS, size, out) => ERROR_INVALID_NULL_HANDLE,
        (device, *program, null(), size, out) => ERROR_INVALID_NULL_POINTER,
        (device, *program, COUNTERS, size, null_mut()) => ERROR_INVALID_NULL_POINTER,
        (device, *program, c"absent".as_ptr(), size, out) => ERROR_INVALID_VALUE,
    }
    Ok(())
}

fn variable_copies_refuse_bad_arguments(env: &Env) -> Outcome {
    let (bench, program) = with_globals(env)?;
    let (queue, program, mut value) = (*bench.queue, *program, 0_u32);
    let (host, marker) = ((&raw mut value).cast::<c_void>(), bench.marker(&[])?);
    let no_wait = (0, null());
    for (queue, program, name, host, (count, wait), expected) in [
        (QueueHandle::NULL, program, COUNTERS, host, no_wait, Status::ERROR_INVALID_NULL_HANDLE),
        (queue, ProgramHandle::NULL, COUNTERS, host, no_wait, Status::ERROR_INVALID_NULL_HANDLE),
        (queue, program, null(), host, no_wait, Status::ERROR_INVALID_NULL_POINTER),
        (queue, program, COUNTERS, null_mut(), no_wait, Status::ERROR_INVALID_NULL_POINTER),
        (queue, program, COUNTERS, host, (1, null()), Status::ERROR_INVALID_EVENT_WAIT_LIST),
        (queue, program, COUNTERS, host, (0, &*marker), Status::ERROR_INVALID_EVENT_WAIT_LIST),
    ] {
        let write = call!(urEnqueueDeviceGlobalVariableWrite(
            queue,
            program,
            name,
            true,
            4,
            0,
            host,
            count,
            wait,
            null_mut()
        ));
        let read = call!(urEnqueueDeviceGlobalVariableRead(
            queue,
            program,
            name,
            true,
            4,
            0,
            host,
            count,
            wait,
            null_mut()
        ));
        check_eq!([write, read], [expected; 2]);
    }
    Ok(())
}

fn variable_copies_refuse_to_pass_the_end(env: &Env) -> Outcome {
    let (bench, program) = with_globals(env)?;
    let (queue, mut values) = (*bench.queue, [0_u32; 2]);
    let (host, no_event) = (values.as_mut_ptr().cast::<c_void>(), null_mut());
    for at in [12, usize::MAX - 3] {
        caught!(
            ERROR_INVALID_VALUE,
            urEnqueueDeviceGlobalVariableWrite(
                queue,
                *program,
                COUNTERS,
                true,
                8,
                at,
                host,
                0,
                null(),
                no_event
            )
        );
        caught!(
            ERROR_INVALID_VALUE,
            urEnqueueDeviceGlobalVariableRead(
                queue,
                *program,
                COUNTERS,
                true,
                8,
                at,
                host,
                0,
                null(),
                no_event
            )
        );
    }
    check_computed_eq!(count(&bench, *program)?, [2, 3, 4, 5]);
    Ok(())
}

/// The specification has no query for function pointers.
fn a_function_has_an_address_or_says_why_not(env: &Env) -> Outcome {
    let (program, mut address) = (env.bench()?.build(BASIC)?, null_mut());
    match call!(urProgramGetFunctionPointer(env.device, *program, c"add".as_ptr(), &mut address)) {
        Status::ERROR_UNSUPPORTED_FEATURE => {
            return Err(Stop::Unsupported("function pointers".into()));
        }
        Status::ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE => {}
        status => check_eq!((status, address.is_null()), (Status::SUCCESS, false)),
    }
    refused!(
        ERROR_INVALID_KERNEL_NAME,
        urProgramGetFunctionPointer(env.device, *program, c"absent".as_ptr(), &mut address)
    );
    Ok(())
}

fn get_function_pointer_refuses_bad_arguments(env: &Env) -> Outcome {
    let (unbuilt, device) = (env.bench()?.program(BASIC)?, env.device);
    let (name, out) = (c"add".as_ptr(), &mut null_mut());
    refusals! { urProgramGetFunctionPointer:
        (DeviceHandle::NULL, *unbuilt, name, out) => ERROR_INVALID_NULL_HANDLE,
        (device, ProgramHandle::NULL, name, out) => ERROR_INVALID_NULL_HANDLE,
        (device, *unbuilt, null(), out) => ERROR_INVALID_NULL_POINTER,
        (device, *unbuilt, name, null_mut()) => ERROR_INVALID_NULL_POINTER,
        (device, *unbuilt, name, out)
            => ERROR_INVALID_PROGRAM_EXECUTABLE | ERROR_UNSUPPORTED_FEATURE,
    }
    Ok(())
}
