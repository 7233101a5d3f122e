//! Launches that must be refused, and launch properties, which must be unless they are claimed.

use super::program::BASIC;
use crate::harness::{prelude::*, process::has_libsycl, ur::explained};

pub const TESTS: &[Test] = tests![
    refuses_null_handles_and_pointers,
    refuses_unknown_enumerations,
    refuses_empty_ranges_and_work_groups,
    refuses_0_or_4_dimensions: Hardening,
    refuses_a_range_whose_ids_overflow: Hardening,
    refuses_a_work_group_that_does_not_divide_the_range: Hardening,
    refuses_a_work_group_that_is_too_large: Hardening,
    refuses_a_work_group_other_than_the_required: Hardening,
    refuses_arguments_that_were_never_given,
    refuses_arguments_that_only_an_earlier_launch_gave: Hardening,
    refuses_an_argument_too_many: Hardening,
    refuses_an_argument_of_the_wrong_size: Hardening,
    refuses_an_argument_of_the_wrong_kind: Hardening,
    refuses_a_value_at_null: Hardening,
    refuses_more_local_memory_than_there_is: Hardening,
    refuses_objects_of_another_context: Hardening,
    takes_empty_properties,
    is_cooperative_if_claimed,
    serializes_if_claimed,
    has_clusters_if_claimed,
    has_work_group_memory_if_claimed,
];

/// The arguments of a launch as C has them, so that a test can spoil any one.
#[derive(Clone, Copy)]
pub struct Call {
    queue: QueueHandle,
    kernel: KernelHandle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    args: (u32, *const ExpKernelArgProperties),
    properties: *const KernelLaunchExtProperties,
    wait: (u32, *const EventHandle),
}

impl Call {
    fn make(self) -> Outcome<Status> {
        let Self { queue, kernel, dimensions, offset, global, local, args, properties, wait } =
            self;
        Ok(call!(urEnqueueKernelLaunchWithArgsExp(
            queue,
            kernel,
            dimensions,
            offset,
            global,
            local,
            args.0,
            args.1,
            properties,
            wait.0,
            wait.1,
            null_mut()
        )))
    }

    fn gets(self, expected: Status, case: usize) -> Outcome {
        let status = self.make()?;
        check!(status == expected, "case {case} gave {status:?}, not {expected:?}");
        Ok(())
    }

    fn with(self, args: &[ExpKernelArgProperties]) -> Self {
        Self { args: (args.len() as u32, args.as_ptr()), ..self }
    }
}

/// All that a good launch needs, which adds 1 to each of 8 zeros in two work-groups.
pub struct Add {
    pub list: [ExpKernelArgProperties; 2],
    kernel: Owned<KernelHandle>,
    buffer: Owned<MemHandle>,
    bench: Bench,
}

impl Add {
    pub fn new(env: &Env) -> Outcome<Self> {
        let bench = env.bench()?;
        let (kernel, buffer) = (bench.kernel(BASIC, c"add")?, bench.buffer(&[0_u32; 8])?);
        Ok(Self {
            list: [argument(0, Arg::Buffer(*buffer)), value(1, &1_u32)],
            kernel,
            buffer,
            bench,
        })
    }

    pub fn call(&self) -> Call {
        Call {
            queue: *self.bench.queue,
            kernel: *self.kernel,
            dimensions: 1,
            offset: null(),
            global: [8, 1, 1, 1].as_ptr(),
            local: [4, 1, 1, 1].as_ptr(),
            args: (2, self.list.as_ptr()),
            properties: null(),
            wait: (0, null()),
        }
    }

    /// The call succeeds, and is the only launch to have run.
    pub fn runs(&self, call: Call) -> Outcome {
        check_eq!(call.make()?, Status::SUCCESS);
        check_computed_eq!(self.bench.read::<u32>(*self.buffer)?, [1; 8]);
        Ok(())
    }

    /// Each call gets its status and runs nothing, and then a good one works.
    fn refuses(&self, calls: &[(Call, Status)]) -> Outcome {
        for (case, &(call, expected)) in calls.iter().enumerate() {
            call.gets(expected, case)?;
        }
        self.runs(self.call())
    }

    /// The same, for mistakes that must also be explained.
    fn catches(&self, expected: Status, calls: &[Call]) -> Outcome {
        for (case, call) in calls.iter().enumerate() {
            explained(|| call.gets(expected, case))?;
        }
        self.runs(self.call())
    }
}

/// An argument that is no value.
fn argument(index: u32, arg: Arg) -> ExpKernelArgProperties {
    ExpKernelArgProperties { index, ..Arg::list(&[arg])[0] }
}

fn value<T>(index: u32, value: &'static T) -> ExpKernelArgProperties {
    ExpKernelArgProperties {
        r#type: ExpKernelArgType::VALUE,
        index,
        size: size_of::<T>(),
        value: ExpKernelArgValue { value: std::ptr::from_ref(value).cast() },
        ..Default::default()
    }
}

fn refuses_null_handles_and_pointers(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let (good, marker) = (add.call(), add.bench.marker(&[])?);
    add.refuses(&[
        (Call { queue: QueueHandle::NULL, ..good }, Status::ERROR_INVALID_NULL_HANDLE),
        (Call { kernel: KernelHandle::NULL, ..good }, Status::ERROR_INVALID_NULL_HANDLE),
        (Call { global: null(), ..good }, Status::ERROR_INVALID_NULL_POINTER),
        (Call { args: (2, null()), ..good }, Status::ERROR_INVALID_NULL_POINTER),
        (Call { wait: (1, null()), ..good }, Status::ERROR_INVALID_EVENT_WAIT_LIST),
        (Call { wait: (0, &*marker), ..good }, Status::ERROR_INVALID_EVENT_WAIT_LIST),
        (Call { wait: (1, &EventHandle::NULL), ..good }, Status::ERROR_INVALID_EVENT_WAIT_LIST),
    ])
}

fn refuses_unknown_enumerations(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let args =
        [ExpKernelArgProperties { r#type: ExpKernelArgType(999), ..add.list[0] }, add.list[1]];
    let flags =
        KernelLaunchExtProperties { flags: KernelLaunchFlags(1 << 20), ..Default::default() };
    add.refuses(&[
        (add.call().with(&args), Status::ERROR_INVALID_ENUMERATION),
        (Call { properties: &flags, ..add.call() }, Status::ERROR_INVALID_ENUMERATION),
    ])
}

fn refuses_empty_ranges_and_work_groups(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    // SYCL allows an empty range. The check that follows the calls shows that nothing has run.
    let no_items =
        if has_libsycl() { Status::SUCCESS } else { Status::ERROR_INVALID_WORK_DIMENSION };
    let cases = [(1, &[0, 1, 1]), (2, &[4, 0, 1]), (3, &[4, 1, 0])].map(|(dimensions, empty)| {
        let good = Call { dimensions, ..add.call() };
        [
            (Call { global: empty.as_ptr(), ..good }, no_items),
            (Call { local: empty.as_ptr(), ..good }, Status::ERROR_INVALID_WORK_GROUP_SIZE),
        ]
    });
    add.refuses(cases.as_flattened())
}

fn refuses_0_or_4_dimensions(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let calls = [0, 4].map(|dimensions| Call { dimensions, ..add.call() });
    add.catches(Status::ERROR_INVALID_WORK_DIMENSION, &calls)
}

fn refuses_a_range_whose_ids_overflow(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let wraps = Call { offset: &(usize::MAX - 3), ..add.call() };
    let too_many = Call { dimensions: 3, global: [1 << 30; 3].as_ptr(), ..add.call() };
    add.catches(Status::ERROR_INVALID_VALUE, &[wraps, too_many])
}

fn refuses_a_work_group_that_does_not_divide_the_range(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let calls = [&[3, 1, 1], &[16, 1, 1], &[4, 2, 1], &[4, 1, 2]].map(|local| Call {
        dimensions: 3,
        local: local.as_ptr(),
        ..add.call()
    });
    add.catches(Status::ERROR_INVALID_WORK_GROUP_SIZE, &calls)
}

fn refuses_a_work_group_that_is_too_large(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let most = query!(usize, urDeviceGetInfo(env.device, DeviceInfo::MAX_WORK_GROUP_SIZE));
    let groups = [[1, most + 1, 1], [2, most, 1], [1, 2, most], [1, (1 << 32) + 1, 1]];
    let calls = groups.each_ref().map(|group| Call {
        dimensions: 3,
        global: group.as_ptr(),
        local: group.as_ptr(),
        ..add.call()
    });
    add.catches(Status::ERROR_INVALID_WORK_GROUP_SIZE, &calls)
}

fn refuses_a_work_group_other_than_the_required(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let kernel = add.bench.kernel(module!("groups"), c"four_by_two")?;
    let call = Call { kernel: *kernel, dimensions: 2, ..add.call().with(&add.list[..1]) };
    let calls = [
        Call { global: [8, 8].as_ptr(), local: [2, 4].as_ptr(), ..call },
        Call { global: [6, 8].as_ptr(), local: null(), ..call },
        Call { dimensions: 1, ..call },
    ];
    add.catches(Status::ERROR_INVALID_WORK_GROUP_SIZE, &calls)
}

fn refuses_arguments_that_were_never_given(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    add.refuses(&[
        (Call { args: (0, null()), ..add.call() }, Status::ERROR_INVALID_KERNEL_ARGS),
        (add.call().with(&add.list[..1]), Status::ERROR_INVALID_KERNEL_ARGS),
    ])
}

/// What an earlier launch was given may be gone by now.
fn refuses_arguments_that_only_an_earlier_launch_gave(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    check_eq!(add.call().with(&[add.list[0], value(1, &0_u32)]).make()?, Status::SUCCESS);
    let twice = [add.list[1]; 2];
    let calls = [&add.list[1..], &twice].map(|args| add.call().with(args));
    add.catches(Status::ERROR_INVALID_KERNEL_ARGS, &calls)
}

/// Tries each of these beside the good arguments, in the place of the one with its index.
fn refuses_each(env: &Env, expected: Status, wrong: &[ExpKernelArgProperties]) -> Outcome {
    let add = Add::new(env)?;
    let list = |wrong: &ExpKernelArgProperties| {
        let others = add.list.iter().filter(|good| good.index != wrong.index);
        Vec::from_iter(others.chain([wrong]).copied())
    };
    let lists = Vec::from_iter(wrong.iter().map(list));
    add.catches(expected, &Vec::from_iter(lists.iter().map(|list| add.call().with(list))))
}

fn refuses_an_argument_too_many(env: &Env) -> Outcome {
    let wrong = [value(2, &1_u32), value(u32::MAX, &1_u32)];
    refuses_each(env, Status::ERROR_INVALID_KERNEL_ARGUMENT_INDEX, &wrong)
}

fn refuses_an_argument_of_the_wrong_size(env: &Env) -> Outcome {
    let wrong = [value(1, &1_u16), value(1, &1_u64), value(1, &[0_u8; 0]), value(0, &1_u32)];
    refuses_each(env, Status::ERROR_INVALID_KERNEL_ARGUMENT_SIZE, &wrong)
}

fn refuses_an_argument_of_the_wrong_kind(env: &Env) -> Outcome {
    let wrong = [
        argument(0, Arg::Local(32)),
        argument(1, Arg::Local(4)),
        argument(1, Arg::Pointer(null_mut())),
        argument(1, Arg::Buffer(MemHandle::NULL)),
    ];
    refuses_each(env, Status::ERROR_INVALID_KERNEL_ARGS, &wrong)
}

fn refuses_a_value_at_null(env: &Env) -> Outcome {
    let wrong = ExpKernelArgProperties { value: Default::default(), ..value(1, &1_u32) };
    refuses_each(env, Status::ERROR_INVALID_NULL_POINTER, &[wrong])
}

fn refuses_more_local_memory_than_there_is(env: &Env) -> Outcome {
    let add = Add::new(env)?;
    let kernel = add.bench.kernel(module!("groups"), c"mirror")?;
    let all = query!(u64, urDeviceGetInfo(env.device, DeviceInfo::LOCAL_MEM_SIZE)) as usize;
    // Two arrays that each fit, and two whose sum wraps around.
    let lists = [all / 2 + 8, usize::MAX / 2 + 9]
        .map(|size| [add.list[0], argument(1, Arg::Local(size)), argument(2, Arg::Local(size))]);
    let calls = lists.each_ref().map(|list| Call { kernel: *kernel, ..add.call().with(list) });
    add.catches(Status::ERROR_OUT_OF_RESOURCES, &calls)
}

fn refuses_objects_of_another_context(env: &Env) -> Outcome {
    let (add, foreign) = (Add::new(env)?, Add::new(env)?);
    add.catches(Status::ERROR_INVALID_MEM_OBJECT, &[add.call().with(&foreign.list)])?;
    let queue = *add.bench.queue;
    foreign.catches(Status::ERROR_INVALID_KERNEL, &[Call { queue, ..foreign.call() }])
}

/// A launch with these properties runs if the device has the capability, and is refused if not.
fn works_if_claimed(
    env: &Env,
    capability: KernelLaunchPropertiesFlags,
    flags: KernelLaunchFlags,
    next: *mut c_void,
) -> Outcome {
    let (add, name) = (Add::new(env)?, DeviceInfo::KERNEL_LAUNCH_CAPABILITIES);
    let properties = KernelLaunchExtProperties { flags, pNext: next, ..Default::default() };
    let call = Call { properties: &properties, ..add.call() };
    if query!(KernelLaunchPropertiesFlags, urDeviceGetInfo(env.device, name)).contains(capability) {
        add.runs(call)
    } else {
        add.refuses(&[(call, Status::ERROR_INVALID_OPERATION)])
    }
}

fn takes_empty_properties(env: &Env) -> Outcome {
    works_if_claimed(env, KernelLaunchPropertiesFlags::EMPTY, KernelLaunchFlags::EMPTY, null_mut())
}

fn is_cooperative_if_claimed(env: &Env) -> Outcome {
    let capability = KernelLaunchPropertiesFlags::COOPERATIVE;
    works_if_claimed(env, capability, KernelLaunchFlags::COOPERATIVE, null_mut())
}

fn serializes_if_claimed(env: &Env) -> Outcome {
    let capability = KernelLaunchPropertiesFlags::OPPORTUNISTIC_QUEUE_SERIALIZE;
    works_if_claimed(env, capability, KernelLaunchFlags::OPPORTUNISTIC_QUEUE_SERIALIZE, null_mut())
}

fn has_clusters_if_claimed(env: &Env) -> Outcome {
    let mut pairs = KernelLaunchClusterProperty { clusterDim: [2, 1, 1], ..Default::default() };
    let capability = KernelLaunchPropertiesFlags::CLUSTER_DIMENSION;
    works_if_claimed(env, capability, KernelLaunchFlags::EMPTY, (&raw mut pairs).cast())
}

fn has_work_group_memory_if_claimed(env: &Env) -> Outcome {
    let mut memory = KernelLaunchWorkgroupProperty { workgroup_mem_size: 64, ..Default::default() };
    let capability = KernelLaunchPropertiesFlags::WORK_GROUP_MEMORY;
    works_if_claimed(env, capability, KernelLaunchFlags::EMPTY, (&raw mut memory).cast())
}
