//! Kernels: creation, queries, execution settings and native handles.

use super::program::BASIC;
use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    reports_its_name_arguments_and_owners: Smoke,
    create_refuses_bad_arguments,
    create_refuses_a_program_that_is_not_built: Hardening,
    counts_references: Lifecycle,
    outlives_its_program_and_runs_after_its_release: Lifecycle,
    reports_its_work_group_limits,
    reports_its_sub_groups,
    queries_refuse_bad_arguments,
    reaches_any_usm_once_allowed,
    reaches_the_usm_that_is_listed,
    takes_each_cache_setting,
    set_exec_info_refuses_bad_arguments,
    suggests_work_groups_that_fit,
    suggests_the_required_work_group,
    suggestions_refuse_bad_arguments,
    round_trips_through_its_native_handle: Interop,
    native_calls_refuse_bad_arguments: Interop,
];

const GROUPS: Module = module!("groups");

fn basic(env: &Env) -> Outcome<(Bench, Owned<KernelHandle>)> {
    let bench = env.bench()?;
    bench.kernel(BASIC, c"add").map(|kernel| (bench, kernel))
}

fn reports_its_name_arguments_and_owners(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let program = bench.build(BASIC)?;
    let kernel = create!(urKernelCreate(*program, c"add".as_ptr()));
    check_eq!(query!(String, urKernelGetInfo(*kernel, KernelInfo::FUNCTION_NAME)), "add");
    check_eq!(query!(u32, urKernelGetInfo(*kernel, KernelInfo::NUM_ARGS)), 2);
    check_eq!(query!(ContextHandle, urKernelGetInfo(*kernel, KernelInfo::CONTEXT)), *bench.context);
    check_eq!(query!(ProgramHandle, urKernelGetInfo(*kernel, KernelInfo::PROGRAM)), *program);
    let attributes = query!(String, urKernelGetInfo(*kernel, KernelInfo::ATTRIBUTES));
    check!(!attributes.contains("reqd_work_group_size"));
    for optional in [KernelInfo::NUM_REGS, KernelInfo::SPILL_MEM_SIZE] {
        if answers!(urKernelGetInfo(*kernel, optional)) {
            check_eq!(query!([u32], urKernelGetInfo(*kernel, optional)).len(), 1);
        }
    }
    Ok(())
}

fn create_refuses_bad_arguments(env: &Env) -> Outcome {
    let (program, mut out) = (env.bench()?.build(BASIC)?, KernelHandle::NULL);
    refusals! { urKernelCreate:
        (ProgramHandle::NULL, c"add".as_ptr(), &mut out) => ERROR_INVALID_NULL_HANDLE,
        (*program, null(), &mut out) => ERROR_INVALID_NULL_POINTER,
        (*program, c"add".as_ptr(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    for name in [c"", c"ad", c"adds", c"ADD", c"add;add", c"%s%n\xff"] {
        refused!(ERROR_INVALID_KERNEL_NAME, urKernelCreate(*program, name.as_ptr(), &mut out));
    }
    Ok(())
}

fn create_refuses_a_program_that_is_not_built(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (program, mut out) = (bench.program(BASIC)?, KernelHandle::NULL);
    caught!(ERROR_INVALID_PROGRAM_EXECUTABLE, urKernelCreate(*program, c"add".as_ptr(), &mut out));
    bench.still_works()
}

fn counts_references(env: &Env) -> Outcome {
    let (_, kernel) = basic(env)?;
    let count = || Ok(query!(u32, urKernelGetInfo(*kernel, KernelInfo::REFERENCE_COUNT)));
    let before = count()?;
    ok!(urKernelRetain(*kernel));
    check_eq!(count()?, before + 1);
    ok!(urKernelRelease(*kernel));
    check_eq!(count()?, before);
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelRetain(KernelHandle::NULL));
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelRelease(KernelHandle::NULL));
    kernel.release().map(drop)
}

fn outlives_its_program_and_runs_after_its_release(env: &Env) -> Outcome {
    let (bench, kernel) = basic(env)?;
    let buffer = bench.buffer(&[0_u32; 4096])?;
    for _ in 0..100 {
        bench.launch(*kernel, Grid::of(&[4096]), &[Arg::Buffer(*buffer), Arg::value(2_u32)])?;
    }
    kernel.release()?;
    check_computed!(bench.read::<u32>(*buffer)?, [200; 4096]);
    Ok(())
}

fn group_info(env: &Env, kernel: KernelHandle, name: KernelGroupInfo) -> Outcome<Vec<usize>> {
    Ok(query!([usize], urKernelGetGroupInfo(kernel, env.device, name)))
}

fn reports_its_work_group_limits(env: &Env) -> Outcome {
    use KernelGroupInfo as Info;
    let program = env.bench()?.build(GROUPS)?;
    let free = create!(urKernelCreate(*program, c"mirror".as_ptr()));
    let fixed = create!(urKernelCreate(*program, c"four_by_two".as_ptr()));
    check_eq!(group_info(env, *free, Info::COMPILE_WORK_GROUP_SIZE)?, [0, 0, 0]);
    check_eq!(group_info(env, *fixed, Info::COMPILE_WORK_GROUP_SIZE)?, [4, 2, 1]);

    let most = query!(usize, urDeviceGetInfo(env.device, DeviceInfo::MAX_WORK_GROUP_SIZE));
    let local = query!(u64, urDeviceGetInfo(env.device, DeviceInfo::LOCAL_MEM_SIZE)) as usize;
    for (name, range) in [
        (Info::WORK_GROUP_SIZE, 1..=most),
        (Info::PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 1..=most),
        (Info::LOCAL_MEM_SIZE, size_of::<[u32; 16]>()..=local),
        (Info::PRIVATE_MEM_SIZE, 0..=1 << 20),
    ] {
        let value = query!(usize, urKernelGetGroupInfo(*free, env.device, name));
        check!(range.contains(&value), "{name:?} is {value}, not in {range:?}");
    }
    for (name, count, zeros) in [
        (Info::GLOBAL_WORK_SIZE, 3, 0),
        (Info::COMPILE_MAX_WORK_GROUP_SIZE, 3, 3),
        (Info::COMPILE_MAX_LINEAR_WORK_GROUP_SIZE, 1, 1),
    ] {
        if answers!(urKernelGetGroupInfo(*free, env.device, name)) {
            let sizes = group_info(env, *free, name)?;
            let shape = (sizes.len(), sizes.iter().filter(|&&size| size == 0).count());
            check!(shape == (count, zeros), "{name:?} is {sizes:?}");
        }
    }
    Ok(())
}

fn reports_its_sub_groups(env: &Env) -> Outcome {
    use KernelSubGroupInfo as Info;
    let (_, kernel) = basic(env)?;
    let ask = |name| Ok(query!(u32, urKernelGetSubGroupInfo(*kernel, env.device, name)));
    let most = query!(usize, urDeviceGetInfo(env.device, DeviceInfo::MAX_WORK_GROUP_SIZE)) as u32;
    check!((1..=most).contains(&ask(Info::MAX_SUB_GROUP_SIZE)?));
    check!((1..=most).contains(&ask(Info::MAX_NUM_SUB_GROUPS)?));
    // The source requires neither.
    check_eq!((ask(Info::COMPILE_NUM_SUB_GROUPS)?, ask(Info::SUB_GROUP_SIZE_INTEL)?), (0, 0));
    Ok(())
}

fn queries_refuse_bad_arguments(env: &Env) -> Outcome {
    let ((_, kernel), device, mut value) = (basic(env)?, env.device, 0_u64);
    let (name, out) = (KernelInfo::CONTEXT, (&raw mut value).cast());
    refusals! { urKernelGetInfo:
        (KernelHandle::NULL, name, 8, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, KernelInfo(999), 8, out, null_mut()) => ERROR_INVALID_ENUMERATION,
        (*kernel, name, 0, out, null_mut()) => ERROR_INVALID_SIZE,
        (*kernel, name, 7, out, null_mut()) => ERROR_INVALID_SIZE,
        (*kernel, name, 8, null_mut(), &mut 0) => ERROR_INVALID_NULL_POINTER,
        (*kernel, name, 0, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    let name = KernelGroupInfo::WORK_GROUP_SIZE;
    refusals! { urKernelGetGroupInfo:
        (KernelHandle::NULL, device, name, 8, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, DeviceHandle::NULL, name, 8, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, device, KernelGroupInfo(999), 8, out, null_mut()) => ERROR_INVALID_ENUMERATION,
    }
    let name = KernelSubGroupInfo::MAX_SUB_GROUP_SIZE;
    refusals! { urKernelGetSubGroupInfo:
        (KernelHandle::NULL, device, name, 4, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, DeviceHandle::NULL, name, 4, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, device, KernelSubGroupInfo(999), 4, out, null_mut()) => ERROR_INVALID_ENUMERATION,
    }
    check_eq!(value, 0);
    Ok(())
}

fn set<T: ?Sized>(kernel: KernelHandle, name: KernelExecInfo, value: &T) -> Outcome {
    let start = std::ptr::from_ref(value).cast();
    ok!(urKernelSetExecInfo(kernel, name, size_of_val(value), null(), start));
    Ok(())
}

/// Has a kernel follow an address in a buffer, after `allow` has been given both.
fn follows(env: &Env, allow: fn(KernelHandle, *mut c_void) -> Outcome) -> Outcome {
    let bench = env.bench()?;
    let target = bench.usm(UsmType::DEVICE, &[10_u32, 20])?;
    let kernel = bench.kernel(module!("pointers"), c"follow")?;
    let addresses = bench.buffer(&[target.at(1) as u64])?;
    allow(*kernel, target.at(0))?;
    bench.launch(*kernel, Grid::of(&[1]), &[Arg::Buffer(*addresses)])?;
    check_computed_eq!(target.read()?, [10, 21]);
    Ok(())
}

fn reaches_any_usm_once_allowed(env: &Env) -> Outcome {
    follows(env, |kernel, _| set(kernel, KernelExecInfo::USM_INDIRECT_ACCESS, &true))
}

fn reaches_the_usm_that_is_listed(env: &Env) -> Outcome {
    follows(env, |kernel, usm| set(kernel, KernelExecInfo::USM_PTRS, &[usm]))
}

fn takes_each_cache_setting(env: &Env) -> Outcome {
    let (bench, kernel) = basic(env)?;
    for &(_, setting) in KernelCacheConfig::MEMBERS {
        set(*kernel, KernelExecInfo::CACHE_CONFIG, &setting)?;
        bench.adds(*kernel)?;
    }
    Ok(())
}

fn set_exec_info_refuses_bad_arguments(env: &Env) -> Outcome {
    let (_, kernel) = basic(env)?;
    let (name, yes) = (KernelExecInfo::USM_INDIRECT_ACCESS, std::ptr::from_ref(&true).cast());
    refusals! { urKernelSetExecInfo:
        (KernelHandle::NULL, name, 1, null(), yes) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, KernelExecInfo(999), 1, null(), yes) => ERROR_INVALID_ENUMERATION,
        (*kernel, name, 1, null(), null()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}

/// What each of the two calls suggests. The specification has no query for them.
pub fn suggestions(
    bench: &Bench,
    kernel: KernelHandle,
    global: &[usize],
    args: &[Arg],
) -> Outcome<[Vec<usize>; 2]> {
    let (queue, dimensions, list) = (*bench.queue, global.len() as u32, Arg::list(args));
    let (offset, range, count) = ([0; 3].as_ptr(), global.as_ptr(), args.len() as u32);
    let mut groups = [vec![0; global.len()], vec![0; global.len()]];
    let [first, second] = groups.each_mut().map(Vec::as_mut_ptr);
    optional!(urKernelGetSuggestedLocalWorkSizeWithArgs(
        kernel,
        queue,
        dimensions,
        offset,
        range,
        count,
        list.as_ptr(),
        first
    ));
    optional!(urKernelGetSuggestedLocalWorkSize(kernel, queue, dimensions, offset, range, second));
    Ok(groups)
}

fn suggests_work_groups_that_fit(env: &Env) -> Outcome {
    let (bench, kernel) = basic(env)?;
    let buffer = bench.buffer(&[0_u32])?;
    let args = [Arg::Buffer(*buffer), Arg::value(0_u32)];
    let most = group_info(env, *kernel, KernelGroupInfo::WORK_GROUP_SIZE)?[0];
    let sides = query!([usize], urDeviceGetInfo(env.device, DeviceInfo::MAX_WORK_ITEM_SIZES));
    for global in [&[1][..], &[10_007], &[1 << 20], &[30, 49], &[1, 1, 4096], &[64, 64, 64]] {
        for local in suggestions(&bench, *kernel, global, &args)? {
            let fits = |axis: usize| {
                global[axis].is_multiple_of(local[axis]) && local[axis] <= sides[axis]
            };
            let small = local.iter().product::<usize>() <= most;
            check!(
                small && (0..global.len()).all(fits),
                "{local:?} is no work-group of {global:?}"
            );
        }
    }
    Ok(())
}

fn suggests_the_required_work_group(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(GROUPS, c"four_by_two")?, bench.buffer(&[0_u32; 2])?);
    check_eq!(suggestions(&bench, *kernel, &[64, 64], &[Arg::Buffer(*buffer)])?, [[4, 2]; 2]);
    Ok(())
}

fn suggestions_refuse_bad_arguments(env: &Env) -> Outcome {
    let (bench, kernel) = basic(env)?;
    let (kernel, queue, mut local) = (*kernel, *bench.queue, 0);
    let (zero, size, out) = ([0].as_ptr(), [64].as_ptr(), &raw mut local);
    for (kernel, queue, offset, size, out, expected) in [
        (KernelHandle::NULL, queue, zero, size, out, Status::ERROR_INVALID_NULL_HANDLE),
        (kernel, QueueHandle::NULL, zero, size, out, Status::ERROR_INVALID_NULL_HANDLE),
        (kernel, queue, null(), size, out, Status::ERROR_INVALID_NULL_POINTER),
        (kernel, queue, zero, null(), out, Status::ERROR_INVALID_NULL_POINTER),
        (kernel, queue, zero, size, null_mut(), Status::ERROR_INVALID_NULL_POINTER),
    ] {
        let plain = call!(urKernelGetSuggestedLocalWorkSize(kernel, queue, 1, offset, size, out));
        let with_args = call!(urKernelGetSuggestedLocalWorkSizeWithArgs(
            kernel,
            queue,
            1,
            offset,
            size,
            0,
            null(),
            out
        ));
        check_eq!([plain, with_args], [expected; 2]);
    }
    let unknown = ExpKernelArgProperties { r#type: ExpKernelArgType(999), ..Default::default() };
    refusals! { urKernelGetSuggestedLocalWorkSizeWithArgs:
        (kernel, queue, 1, zero, size, 1, null(), out) => ERROR_INVALID_NULL_POINTER,
        (kernel, queue, 1, zero, size, 1, &unknown, out) => ERROR_INVALID_ENUMERATION,
    }
    Ok(())
}

fn round_trips_through_its_native_handle(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (context, program) = (*bench.context, bench.build(BASIC)?);
    let kernel = create!(urKernelCreate(*program, c"add".as_ptr()));
    let native = native!(urKernelGetNativeHandle(*kernel));
    let borrowed = KernelNativeProperties::default();
    for (program, properties) in [(*program, &raw const borrowed), (ProgramHandle::NULL, null())] {
        let mut twin = KernelHandle::NULL;
        match call!(urKernelCreateWithNativeHandle(native, context, program, properties, &mut twin))
        {
            // An adapter may need the program.
            Status::ERROR_INVALID_NULL_HANDLE if program == ProgramHandle::NULL => continue,
            Status::ERROR_UNSUPPORTED_FEATURE => {
                return Err(Stop::Unsupported("native kernels".into()));
            }
            status => check_eq!(status, Status::SUCCESS),
        }
        let twin = Owned::new(twin)?;
        check_eq!(query!(String, urKernelGetInfo(*twin, KernelInfo::FUNCTION_NAME)), "add");
        bench.adds(*twin)?;
    }
    // Neither twin owned the native kernel, so it is still there.
    bench.adds(*kernel)
}

fn native_calls_refuse_bad_arguments(env: &Env) -> Outcome {
    let ((bench, kernel), mut out) = (basic(env)?, KernelHandle::NULL);
    let program = query!(ProgramHandle, urKernelGetInfo(*kernel, KernelInfo::PROGRAM));
    let native = native!(urKernelGetNativeHandle(*kernel));
    refusals! { urKernelGetNativeHandle:
        (KernelHandle::NULL, &mut 0) => ERROR_INVALID_NULL_HANDLE,
        (*kernel, null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    refusals! { urKernelCreateWithNativeHandle:
        (native, ContextHandle::NULL, program, null(), &mut out) => ERROR_INVALID_NULL_HANDLE,
        (native, *bench.context, program, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}
