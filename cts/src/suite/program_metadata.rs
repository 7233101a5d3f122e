//! Program metadata in the form that libsycl gives it: what a kernel demands of its launches.

use std::ffi::CStr;

use crate::harness::{commands::*, prelude::*, ur::check_sentence};

pub const TESTS: &[Test] = tests![
    a_required_work_group_is_reported_and_enforced: Hardening,
    bounds_on_the_work_group_are_reported_and_enforced: Hardening,
    a_sub_group_size_that_the_device_lacks_is_refused: Hardening,
    malformed_entries_are_refused: Hardening,
];

/// Makes a program of `basic.cl` with one entry: a byte array of its length in bits, then `words`.
fn try_create(bench: &Bench, name: &CStr, words: &[u32], out: &mut ProgramHandle) -> Outcome<Status> {
    let (spirv, mut words) = (bench.il(module!("basic"))?, [&[32 * words.len() as u32, 0], words].concat());
    let entry = ProgramMetadata {
        pName: name.as_ptr(),
        r#type: ProgramMetadataType::BYTE_ARRAY,
        size: size_of_val(&*words),
        value: ProgramMetadataValue { pData: words.as_mut_ptr().cast() },
    };
    let properties = ProgramProperties { count: 1, pMetadatas: &entry, ..Default::default() };
    Ok(call!(urProgramCreateWithIL(*bench.context, spirv.as_ptr().cast(), spirv.len(), &properties, out)))
}

fn add_with(bench: &Bench, name: &CStr, words: &[u32]) -> Outcome<Owned<KernelHandle>> {
    let mut program = ProgramHandle::NULL;
    statuses! { SUCCESS: try_create(bench, name, words, &mut program); }
    let program = Owned::new(program)?;
    ok!(urProgramBuild(*bench.context, *program, null()));
    Ok(create!(urKernelCreate(*program, c"add".as_ptr())))
}

/// Launches 64 work-items, which must all run, or none.
fn try_groups(bench: &Bench, add: KernelHandle, local: &[usize]) -> Outcome<Status> {
    let (buffer, grid) = (bench.buffer(&[0_u32; 64])?, Grid { local, ..Grid::of(&[64]) });
    let status = bench.try_launch(add, grid, &[Arg::Buffer(*buffer), Arg::value(1_u32)], &[], null_mut())?;
    check_computed!(bench.read::<u32>(*buffer)?, [u32::from(status == Status::SUCCESS); 64]);
    Ok(status)
}

fn a_required_work_group_is_reported_and_enforced(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let add = add_with(&bench, c"add@reqd_work_group_size", &[8])?;
    let name = KernelGroupInfo::COMPILE_WORK_GROUP_SIZE;
    check_eq!(query!([usize], urKernelGetGroupInfo(*add, env.device, name)), [8, 1, 1]);
    statuses! {
        SUCCESS: try_groups(&bench, *add, &[8]), try_groups(&bench, *add, &[]);
        ERROR_INVALID_WORK_GROUP_SIZE: try_groups(&bench, *add, &[4]);
    }
    recovers(&bench)
}

fn bounds_on_the_work_group_are_reported_and_enforced(env: &Env) -> Outcome {
    use KernelGroupInfo as Info;
    let bench = env.bench()?;
    let cases: [(_, &[u32], _, &[usize]); 2] = [
        (c"add@max_work_group_size", &[8, 2, 3], Info::COMPILE_MAX_WORK_GROUP_SIZE, &[8, 2, 3]),
        (c"add@max_linear_work_group_size", &[8], Info::COMPILE_MAX_LINEAR_WORK_GROUP_SIZE, &[8]),
    ];
    for (name, words, query, answer) in cases {
        let add = add_with(&bench, name, words)?;
        check_eq!(query!([usize], urKernelGetGroupInfo(*add, env.device, query)), answer);
        statuses! {
            SUCCESS: try_groups(&bench, *add, &[8]), try_groups(&bench, *add, &[]);
            ERROR_INVALID_WORK_GROUP_SIZE: try_groups(&bench, *add, &[16]);
        }
    }
    recovers(&bench)
}

fn a_sub_group_size_that_the_device_lacks_is_refused(env: &Env) -> Outcome {
    let sizes = query!([u32], urDeviceGetInfo(env.device, DeviceInfo::SUB_GROUP_SIZES_INTEL));
    needs!(!sizes.is_empty(), "sub-groups");
    let (bench, name) = (env.bench()?, c"add@reqd_sub_group_size");
    let lacking = sizes.iter().sum::<u32>() + 1;
    statuses! {
        SUCCESS: try_groups(&bench, *add_with(&bench, name, &sizes[..1])?, &[]);
        ERROR_UNSUPPORTED_FEATURE: try_groups(&bench, *add_with(&bench, name, &[lacking])?, &[]);
    }
    recovers(&bench)
}

fn malformed_entries_are_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let cases: [(_, &[u32]); 5] = [
        (c"add@reqd_work_group_size", &[]),
        (c"add@reqd_work_group_size", &[1, 1, 1, 1]),
        (c"add@max_work_group_size", &[4, 0]),
        (c"add@max_linear_work_group_size", &[1, 1, 1]),
        (c"variable@global_id_mapping", &[]),
    ];
    for (name, words) in cases {
        statuses! { ERROR_INVALID_VALUE: try_create(&bench, name, words, &mut ProgramHandle::default()); }
        check_sentence()?;
    }
    bench.still_works()
}
