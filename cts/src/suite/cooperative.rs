//! Cooperative launches, whose work-groups all run at once, and work-group scratch memory.

use crate::harness::{commands::recovers, prelude::*};

pub const TESTS: &[Test] = tests![
    work_groups_can_wait_for_each_other,
    more_groups_than_fit_are_refused: Hardening,
    larger_groups_never_allow_more,
    counting_groups_refuses_bad_arguments,
    scratch_memory_counts_as_local_memory: Hardening,
];

const GROUP: usize = 4;

/// A shader's work-groups cannot wait for each other.
const MEETING: Module = Module { kernels: spirv!("meeting"), shaders: None };

fn claiming(env: &Env, kind: KernelLaunchPropertiesFlags) -> Outcome<Bench> {
    let kinds = query!(KernelLaunchPropertiesFlags, urDeviceGetInfo(env.device, DeviceInfo::KERNEL_LAUNCH_CAPABILITIES));
    needs!(kinds.contains(kind), format!("{kind:?}"));
    env.bench()
}

fn bench(env: &Env) -> Outcome<(Bench, Owned<KernelHandle>)> {
    let bench = claiming(env, KernelLaunchPropertiesFlags::COOPERATIVE)?;
    let kernel = bench.kernel(MEETING, c"meet")?;
    Ok((bench, kernel))
}

fn most(bench: &Bench, kernel: KernelHandle, group: usize, local_memory: usize) -> Outcome<usize> {
    let mut count = u32::MAX;
    ok!(urKernelSuggestMaxCooperativeGroupCount(kernel, bench.device, 1, &group, local_memory, &mut count));
    Ok(count as usize)
}

fn launch(bench: &Bench, kernel: KernelHandle, groups: usize, args: &[Arg], how: &KernelLaunchExtProperties) -> Outcome<Status> {
    let (args, items) = (Arg::list(args), groups * GROUP);
    Ok(call!(urEnqueueKernelLaunchWithArgsExp(
        *bench.queue, kernel, 1, null(), &items, &GROUP, args.len() as u32, args.as_ptr(), how, 0,
        null(), null_mut()
    )))
}

fn together() -> KernelLaunchExtProperties {
    KernelLaunchExtProperties { flags: KernelLaunchFlags::COOPERATIVE, ..Default::default() }
}

fn work_groups_can_wait_for_each_other(env: &Env) -> Outcome {
    let (bench, kernel) = bench(env)?;
    let groups = most(&bench, *kernel, GROUP, 0)?;
    check!(groups > 0);
    let counts = bench.buffer(&vec![0_u32; 1 + groups])?;
    statuses! { SUCCESS: launch(&bench, *kernel, groups, &[Arg::Buffer(*counts)], &together()); }
    check_computed!(bench.read::<u32>(*counts)?, vec![groups as u32; 1 + groups]);
    Ok(())
}

fn more_groups_than_fit_are_refused(env: &Env) -> Outcome {
    let (bench, kernel) = bench(env)?;
    let groups = most(&bench, *kernel, GROUP, 0)? + 1;
    let counts = bench.buffer(&vec![0_u32; 1 + groups])?;
    statuses! { ERROR_OUT_OF_RESOURCES: launch(&bench, *kernel, groups, &[Arg::Buffer(*counts)], &together()); }
    recovers(&bench)
}

fn larger_groups_never_allow_more(env: &Env) -> Outcome {
    let (bench, kernel) = bench(env)?;
    let largest = query!(usize, urKernelGetGroupInfo(*kernel, env.device, KernelGroupInfo::WORK_GROUP_SIZE));
    let few = most(&bench, *kernel, largest, 0)?;
    check!(0 < few && few <= most(&bench, *kernel, 1, 0)?);
    check_eq!([most(&bench, *kernel, largest + 1, 0)?, most(&bench, *kernel, 1, usize::MAX)?], [0, 0]);
    Ok(())
}

fn counting_groups_refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, kernel) = bench(env)?;
    let (kernel, device, sides) = (*kernel, bench.device, [1; 4].as_ptr());
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelSuggestMaxCooperativeGroupCount(KernelHandle::NULL, device, 1, sides, 0, &mut 0));
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelSuggestMaxCooperativeGroupCount(kernel, DeviceHandle::NULL, 1, sides, 0, &mut 0));
    refused!(ERROR_INVALID_NULL_POINTER, urKernelSuggestMaxCooperativeGroupCount(kernel, device, 1, null(), 0, &mut 0));
    refused!(ERROR_INVALID_NULL_POINTER, urKernelSuggestMaxCooperativeGroupCount(kernel, device, 1, sides, 0, null_mut()));
    for dimensions in [0, 4] {
        refused!(ERROR_INVALID_WORK_DIMENSION, urKernelSuggestMaxCooperativeGroupCount(kernel, device, dimensions, sides, 0, &mut 0));
    }
    Ok(())
}

fn scratch_memory_counts_as_local_memory(env: &Env) -> Outcome {
    let bench = claiming(env, KernelLaunchPropertiesFlags::WORK_GROUP_MEMORY)?;
    let (kernel, values) = (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[1_u32; GROUP])?);
    let with_scratch = |workgroup_mem_size| {
        let mut scratch = KernelLaunchWorkgroupProperty { workgroup_mem_size, ..Default::default() };
        let how = KernelLaunchExtProperties { pNext: (&raw mut scratch).cast(), ..Default::default() };
        launch(&bench, *kernel, 1, &[Arg::Buffer(*values), Arg::value(2_u32)], &how)
    };
    let all = query!(u64, urDeviceGetInfo(env.device, DeviceInfo::LOCAL_MEM_SIZE));
    statuses! {
        SUCCESS: with_scratch(1024);
        ERROR_OUT_OF_RESOURCES: with_scratch(all as usize + 1), with_scratch(usize::MAX);
    }
    check_same!(bench.read::<u32>(*values)?, [3; GROUP]);
    Ok(())
}
