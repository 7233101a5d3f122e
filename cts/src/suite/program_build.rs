//! Building, compiling and linking, for a context or for a list of devices, and their reports.

use super::program::{BASIC, adds};
use super::program_binary::{load, save};
use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    reports_status_options_and_log: Smoke,
    links_a_kernel_with_a_library,
    builds_for_listed_devices,
    compiles_and_links_for_listed_devices,
    an_undefined_function_fails_the_build,
    an_undefined_function_fails_the_link,
    a_function_defined_twice_fails_the_link,
    links_dynamically_if_claimed,
    level_zero_neither_compiles_nor_links_a_native_binary,
    builds_on_several_threads: Threads,
    build_and_compile_refuse_bad_arguments,
    link_refuses_bad_arguments,
    calls_for_listed_devices_refuse_bad_arguments,
    get_build_info_refuses_bad_arguments,
    link_refuses_a_part_that_is_not_compiled: Hardening,
    refuses_a_program_of_another_context: Hardening,
];

pub const CALLER: Module = module!("caller");
pub const CALLEE: Module = module!("callee");
/// `CALLER`, for the tests that need its import.
const IMPORTER: Module = Module { shaders: None, ..CALLER };

pub fn compile(bench: &Bench, module: Module) -> Outcome<Owned<ProgramHandle>> {
    let linker = query!(bool, urDeviceGetInfo(bench.device, DeviceInfo::LINKER_AVAILABLE));
    needs!(linker, "a linker");
    let program = bench.program(module)?;
    ok!(urProgramCompile(*bench.context, *program, null()));
    Ok(program)
}

/// Checks that a program linked from `CALLER` and `CALLEE` gives the right values. As shaders,
/// each of them has a kernel.
pub fn triples(bench: &Bench, program: ProgramHandle) -> Outcome {
    for name in [c"call"].into_iter().chain(bench.takes_shaders().then_some(c"triple")) {
        let kernel = create!(urKernelCreate(program, name.as_ptr()));
        let buffer = bench.buffer(&[1_u32, 2, 50])?;
        bench.launch(*kernel, Grid::of(&[3]), &[Arg::Buffer(*buffer)])?;
        check_computed!(bench.read::<u32>(*buffer)?, [3, 6, 150]);
    }
    Ok(())
}

fn status(env: &Env, program: ProgramHandle) -> Outcome<ProgramBuildStatus> {
    let name = ProgramBuildInfo::STATUS;
    Ok(query!(ProgramBuildStatus, urProgramGetBuildInfo(program, env.device, name)))
}

fn stage(env: &Env, program: ProgramHandle) -> Outcome<ProgramBinaryType> {
    let name = ProgramBuildInfo::BINARY_TYPE;
    Ok(query!(ProgramBinaryType, urProgramGetBuildInfo(program, env.device, name)))
}

fn log(env: &Env, program: ProgramHandle) -> Outcome<String> {
    Ok(query!(String, urProgramGetBuildInfo(program, env.device, ProgramBuildInfo::LOG)))
}

fn needs_device_lists(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::MULTI_DEVICE_COMPILE_SUPPORT_EXP)?, "builds for listed devices");
    Ok(())
}

fn reports_status_options_and_log(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let program = bench.program(BASIC)?;
    check_eq!(status(env, *program)?, ProgramBuildStatus::NONE);

    // Each backend has options of its own.
    let mut options = null();
    ok!(urPlatformGetBackendOption(env.platform, c"-O0".as_ptr(), &mut options));
    ok!(urProgramBuild(*bench.context, *program, options));
    // SAFETY: the platform gave a C string.
    let options = unsafe { std::ffi::CStr::from_ptr(options) }.to_string_lossy();
    let name = ProgramBuildInfo::OPTIONS;
    check_eq!(query!(String, urProgramGetBuildInfo(*program, env.device, name)), options);
    check_eq!(status(env, *program)?, ProgramBuildStatus::SUCCESS);
    check_eq!(stage(env, *program)?, ProgramBinaryType::EXECUTABLE);
    log(env, *program)?;
    adds(&bench, *program)
}

fn links_a_kernel_with_a_library(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (caller, callee) = (compile(&bench, CALLER)?, compile(&bench, CALLEE)?);
    check_eq!(status(env, *caller)?, ProgramBuildStatus::SUCCESS);
    check_eq!(stage(env, *caller)?, ProgramBinaryType::COMPILED_OBJECT);
    let linked = create!(urProgramLink(*bench.context, 2, [*caller, *callee].as_ptr(), null()));
    drop((caller, callee));
    check_eq!(status(env, *linked)?, ProgramBuildStatus::SUCCESS);
    check_eq!(stage(env, *linked)?, ProgramBinaryType::EXECUTABLE);
    triples(&bench, *linked)
}

fn links_dynamically_if_claimed(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::DYNAMIC_LINK_SUPPORT_EXP)?, "dynamic linking");
    let (bench, mut device) = (env.bench()?, env.device);
    let (caller, callee) = (bench.program(CALLER)?, bench.program(CALLEE)?);
    let (context, both) = (*bench.context, [*caller, *callee]);
    refused!(ERROR_INVALID_PROGRAM, urProgramDynamicLinkExp(context, 2, both.as_ptr()));
    for program in both {
        let flags = ExpProgramFlags::ALLOW_UNRESOLVED_SYMBOLS;
        ok!(urProgramBuildExp(program, 1, &mut device, flags, null()));
    }
    refused!(ERROR_INVALID_SIZE, urProgramDynamicLinkExp(context, 0, both.as_ptr()));
    refused!(ERROR_PROGRAM_LINK_FAILURE, urProgramDynamicLinkExp(context, 1, both.as_ptr()));
    ok!(urProgramDynamicLinkExp(context, 2, both.as_ptr()));
    drop(callee);
    triples(&bench, *caller)
}

fn level_zero_neither_compiles_nor_links_a_native_binary(env: &Env) -> Outcome {
    let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
    needs!(backend == Backend::LEVEL_ZERO, "the Level Zero backend");
    let bench = env.bench()?;
    let (context, loaded) = (*bench.context, load(&bench, &save(*bench.build(BASIC)?)?)?);
    let mut linked = ProgramHandle::NULL;
    refused!(ERROR_INVALID_OPERATION, urProgramCompile(context, *loaded, null()));
    refused!(ERROR_INVALID_OPERATION, urProgramLink(context, 1, &*loaded, null(), &mut linked));
    ok!(urProgramBuild(context, *loaded, null()));
    adds(&bench, *loaded)
}

fn builds_for_listed_devices(env: &Env) -> Outcome {
    needs_device_lists(env)?;
    let (bench, mut device) = (env.bench()?, env.device);
    let program = bench.program(BASIC)?;
    ok!(urProgramBuildExp(*program, 1, &mut device, ExpProgramFlags::EMPTY, null()));
    check_eq!(stage(env, *program)?, ProgramBinaryType::EXECUTABLE);
    adds(&bench, *program)
}

fn compiles_and_links_for_listed_devices(env: &Env) -> Outcome {
    needs_device_lists(env)?;
    let (bench, mut device, flags) = (env.bench()?, env.device, ExpProgramFlags::EMPTY);
    let (caller, callee) = (bench.program(CALLER)?, bench.program(CALLEE)?);
    let (context, parts) = (*bench.context, [*callee, *caller]);
    for part in parts {
        ok!(urProgramCompileExp(part, 1, &mut device, flags, null()));
        check_eq!(stage(env, part)?, ProgramBinaryType::COMPILED_OBJECT);
    }
    let linked =
        create!(urProgramLinkExp(context, 1, &mut device, flags, 2, parts.as_ptr(), null()));
    check_eq!(stage(env, *linked)?, ProgramBinaryType::EXECUTABLE);
    triples(&bench, *linked)
}

fn an_undefined_function_fails_the_build(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let program = bench.program(IMPORTER)?;
    refused!(ERROR_PROGRAM_BUILD_FAILURE, urProgramBuild(*bench.context, *program, null()));
    check_eq!(status(env, *program)?, ProgramBuildStatus::ERROR);
    let log = log(env, *program)?;
    check!(log.contains("triple"), "the log does not name the function: {log:?}");
    Ok(())
}

/// A link that fails gives null, or a program that holds the log.
fn link_fails(env: &Env, bench: &Bench, parts: &[ProgramHandle]) -> Outcome {
    let (count, mut out) = (parts.len() as u32, parts[0]);
    refused!(
        ERROR_PROGRAM_LINK_FAILURE,
        urProgramLink(*bench.context, count, parts.as_ptr(), null(), &mut out)
    );
    check!(out != parts[0], "phProgram was not written");
    if let Ok(failed) = Owned::new(out) {
        check!(!log(env, *failed)?.is_empty());
    }
    Ok(())
}

fn an_undefined_function_fails_the_link(env: &Env) -> Outcome {
    let bench = env.bench()?;
    link_fails(env, &bench, &[*compile(&bench, IMPORTER)?])
}

fn a_function_defined_twice_fails_the_link(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let parts = [compile(&bench, CALLER)?, compile(&bench, CALLEE)?, compile(&bench, CALLEE)?];
    link_fails(env, &bench, &parts.each_ref().map(|part| **part))
}

fn builds_on_several_threads(env: &Env) -> Outcome {
    let bench = env.bench()?;
    on_threads(3, |_| bench.sibling(QueueFlags::EMPTY)?.still_works())
}

fn build_and_compile_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (context, program) = (*bench.context, bench.program(BASIC)?);
    refusals! { urProgramBuild:
        (ContextHandle::NULL, *program, null()) => ERROR_INVALID_NULL_HANDLE,
        (context, ProgramHandle::NULL, null()) => ERROR_INVALID_NULL_HANDLE,
    }
    refusals! { urProgramCompile:
        (ContextHandle::NULL, *program, null()) => ERROR_INVALID_NULL_HANDLE,
        (context, ProgramHandle::NULL, null()) => ERROR_INVALID_NULL_HANDLE,
    }
    Ok(())
}

fn link_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (context, part, mut out) = (*bench.context, compile(&bench, BASIC)?, ProgramHandle::NULL);
    refusals! { urProgramLink:
        (ContextHandle::NULL, 1, &*part, null(), &mut out) => ERROR_INVALID_NULL_HANDLE,
        (context, 1, null(), null(), &mut out) => ERROR_INVALID_NULL_POINTER,
        (context, 1, &*part, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (context, 0, &*part, null(), &mut out) => ERROR_INVALID_SIZE,
    }
    Ok(())
}

fn calls_for_listed_devices_refuse_bad_arguments(env: &Env) -> Outcome {
    needs_device_lists(env)?;
    let (bench, mut device, mut out) = (env.bench()?, env.device, ProgramHandle::NULL);
    let (context, part, list) = (*bench.context, compile(&bench, BASIC)?, &raw mut device);
    let (none, unknown) = (ExpProgramFlags::EMPTY, ExpProgramFlags(1 << 20));
    refusals! { urProgramBuildExp:
        (ProgramHandle::NULL, 1, list, none, null()) => ERROR_INVALID_NULL_HANDLE,
        (*part, 1, null_mut(), none, null()) => ERROR_INVALID_NULL_POINTER,
        (*part, 1, list, unknown, null()) => ERROR_INVALID_ENUMERATION,
    }
    refusals! { urProgramCompileExp:
        (ProgramHandle::NULL, 1, list, none, null()) => ERROR_INVALID_NULL_HANDLE,
        (*part, 1, null_mut(), none, null()) => ERROR_INVALID_NULL_POINTER,
        (*part, 1, list, unknown, null()) => ERROR_INVALID_ENUMERATION,
    }
    refusals! { urProgramLinkExp:
        (ContextHandle::NULL, 1, list, none, 1, &*part, null(), &mut out)
            => ERROR_INVALID_NULL_HANDLE,
        (context, 1, null_mut(), none, 1, &*part, null(), &mut out) => ERROR_INVALID_NULL_POINTER,
        (context, 1, list, none, 1, null(), null(), &mut out) => ERROR_INVALID_NULL_POINTER,
        (context, 1, list, none, 1, &*part, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (context, 1, list, unknown, 1, &*part, null(), &mut out) => ERROR_INVALID_ENUMERATION,
        (context, 1, list, none, 0, &*part, null(), &mut out) => ERROR_INVALID_SIZE,
    }
    Ok(())
}

fn get_build_info_refuses_bad_arguments(env: &Env) -> Outcome {
    let (program, device) = (env.bench()?.program(BASIC)?, env.device);
    let (name, mut value) = (ProgramBuildInfo::STATUS, 0_u32);
    let out = (&raw mut value).cast();
    refusals! { urProgramGetBuildInfo:
        (ProgramHandle::NULL, device, name, 4, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*program, DeviceHandle::NULL, name, 4, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*program, device, ProgramBuildInfo(999), 4, out, null_mut()) => ERROR_INVALID_ENUMERATION,
        (*program, device, name, 3, out, null_mut()) => ERROR_INVALID_SIZE,
    }
    Ok(())
}

fn link_refuses_a_part_that_is_not_compiled(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (part, mut out) = (bench.program(BASIC)?, ProgramHandle::NULL);
    caught!(ERROR_INVALID_PROGRAM, urProgramLink(*bench.context, 1, &*part, null(), &mut out));
    bench.still_works()
}

fn refuses_a_program_of_another_context(env: &Env) -> Outcome {
    let (bench, foreign) = (env.bench()?, env.bench()?.program(BASIC)?);
    caught!(ERROR_INVALID_PROGRAM, urProgramBuild(*bench.context, *foreign, null()));
    caught!(ERROR_INVALID_PROGRAM, urProgramCompile(*bench.context, *foreign, null()));
    bench.still_works()
}
