//! The older way to launch, up to oneAPI 2026.1: arguments are set on the kernel one by one, and
//! stay there. A loader that lacks these entry points skips the tests.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    arguments_stay_until_they_are_replaced,
    takes_pointers_and_local_memory,
    setting_refuses_bad_arguments,
    launch_refuses_a_kernel_with_an_argument_missing,
];

fn launch(bench: &Bench, kernel: KernelHandle, items: usize) -> Outcome<Status> {
    let (queue, offset) = (*bench.queue, 0);
    Ok(call!(urEnqueueKernelLaunch(queue, kernel, 1, &offset, &items, &items, null(), 0, null(), null_mut())))
}

fn set_amount(kernel: KernelHandle, index: u32, amount: u32) -> Outcome<Status> {
    Ok(call!(urKernelSetArgValue(kernel, index, 4, null(), (&raw const amount).cast())))
}

fn arguments_stay_until_they_are_replaced(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(module!("events"), c"append")?, bench.buffer(&[0_u32; 4])?);
    ok!(urKernelSetArgMemObj(*kernel, 0, null(), *buffer));
    for digit in [1, 2] {
        check_eq!(set_amount(*kernel, 1, digit)?, Status::SUCCESS);
        check_eq!([launch(&bench, *kernel, 4)?, launch(&bench, *kernel, 4)?], [Status::SUCCESS; 2]);
    }
    check_computed!(bench.read::<u32>(*buffer)?, [1122; 4]);
    Ok(())
}

fn takes_pointers_and_local_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(module!("reverse"), c"reverse")?;
    let values = bench.usm(UsmType::DEVICE, &[1_u32, 2, 3, 4])?;
    ok!(urKernelSetArgPointer(*kernel, 0, null(), values.at(0)));
    ok!(urKernelSetArgLocal(*kernel, 1, values.size(), null()));
    check_eq!(launch(&bench, *kernel, 4)?, Status::SUCCESS);
    check_computed!(values.read()?, [4, 3, 2, 1]);
    Ok(())
}

fn setting_refuses_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[0_u32])?);
    let (none, wide) = (KernelHandle::NULL, [0_u64].as_ptr().cast());
    check_eq!(set_amount(none, 1, 0)?, Status::ERROR_INVALID_NULL_HANDLE);
    check_eq!(set_amount(*kernel, 2, 0)?, Status::ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
    refused!(ERROR_INVALID_NULL_POINTER, urKernelSetArgValue(*kernel, 1, 4, null(), null()));
    refused!(ERROR_INVALID_KERNEL_ARGUMENT_SIZE, urKernelSetArgValue(*kernel, 1, 8, null(), wide));
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelSetArgLocal(none, 0, 4, null()));
    refused!(ERROR_INVALID_KERNEL_ARGUMENT_INDEX, urKernelSetArgLocal(*kernel, 2, 4, null()));
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelSetArgPointer(none, 0, null(), null()));
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelSetArgMemObj(none, 0, null(), *buffer));
    refused!(ERROR_INVALID_KERNEL_ARGUMENT_INDEX, urKernelSetArgMemObj(*kernel, 2, null(), *buffer));
    let unknown = KernelArgMemObjProperties { memoryAccess: MemFlags(1 << 31), ..Default::default() };
    refused!(ERROR_INVALID_ENUMERATION, urKernelSetArgMemObj(*kernel, 0, &unknown, *buffer));
    refused!(ERROR_INVALID_NULL_HANDLE, urKernelSetArgSampler(*kernel, 0, null(), SamplerHandle::NULL));
    Ok(())
}

fn launch_refuses_a_kernel_with_an_argument_missing(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (kernel, buffer) = (bench.kernel(module!("basic"), c"add")?, bench.buffer(&[5_u32])?);
    ok!(urKernelSetArgMemObj(*kernel, 0, null(), *buffer));
    check_eq!(launch(&bench, *kernel, 1)?, Status::ERROR_INVALID_KERNEL_ARGS);
    check_eq!(launch(&bench, KernelHandle::NULL, 1)?, Status::ERROR_INVALID_NULL_HANDLE);
    check_eq!([set_amount(*kernel, 1, 2)?, launch(&bench, *kernel, 1)?], [Status::SUCCESS; 2]);
    check_computed!(bench.read::<u32>(*buffer)?, [7]);
    Ok(())
}
