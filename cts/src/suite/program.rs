//! Programs made from SPIR-V or from native handles, and what they tell about themselves.

use crate::harness::{prelude::*, ur::explained};

pub const TESTS: &[Test] = tests![
    gives_back_its_context_device_and_il: Smoke,
    takes_il_in_the_other_byte_order,
    keeps_its_own_copy_of_unaligned_il,
    takes_metadata,
    create_with_il_refuses_bad_arguments,
    refuses_what_is_not_spirv,
    refuses_truncated_spirv: Hardening,
    refuses_malformed_spirv: Hardening,
    names_its_kernels,
    get_info_refuses_bad_arguments,
    counts_references: Lifecycle,
    round_trips_through_its_native_handle: Interop,
    native_calls_refuse_bad_arguments: Interop,
];

pub const BASIC: Module = module!("basic");

/// Checks that the `add` kernel of a program gives the right values.
pub fn adds(bench: &Bench, program: ProgramHandle) -> Outcome {
    bench.adds(*create!(urKernelCreate(program, c"add".as_ptr())))
}

fn builds_and_adds(bench: &Bench, program: ProgramHandle) -> Outcome {
    ok!(urProgramBuild(*bench.context, program, null()));
    adds(bench, program)
}

fn gives_back_its_context_device_and_il(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let program = bench.program(BASIC)?;
    let context = query!(ContextHandle, urProgramGetInfo(*program, ProgramInfo::CONTEXT));
    check_eq!(context, *bench.context);
    check_eq!(query!(u32, urProgramGetInfo(*program, ProgramInfo::NUM_DEVICES)), 1);
    check_eq!(
        query!([DeviceHandle], urProgramGetInfo(*program, ProgramInfo::DEVICES)),
        [env.device]
    );
    check_same!(query!([u8], urProgramGetInfo(*program, ProgramInfo::IL)), bench.il(BASIC)?);
    Ok(())
}

/// SPIR-V is a list of words, and its magic number tells their byte order.
fn takes_il_in_the_other_byte_order(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let swapped: Vec<_> = bench.il(BASIC)?.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
    builds_and_adds(&bench, *bench.program_of(&swapped)?)
}

fn keeps_its_own_copy_of_unaligned_il(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let mut il = [&[0], bench.il(BASIC)?].concat();
    let program = bench.program_of(&il[1..])?;
    il.fill(0xff);
    builds_and_adds(&bench, *program)
}

fn metadata() -> ProgramMetadata {
    ProgramMetadata {
        pName: c"add@unknown_to_everyone".as_ptr(),
        r#type: ProgramMetadataType::UINT32,
        size: 0,
        value: ProgramMetadataValue { data32: 1 },
    }
}

fn takes_metadata(env: &Env) -> Outcome {
    let (bench, entry) = (env.bench()?, metadata());
    let properties = ProgramProperties { count: 1, pMetadatas: &entry, ..Default::default() };
    let il = bench.il(BASIC)?;
    let (il, size) = (il.as_ptr().cast(), il.len());
    builds_and_adds(&bench, *create!(urProgramCreateWithIL(*bench.context, il, size, &properties)))
}

fn create_with_il_refuses_bad_arguments(env: &Env) -> Outcome {
    let (context, entry, mut out) = (env.context()?, metadata(), ProgramHandle::NULL);
    let (il, size) = (BASIC.kernels.as_ptr().cast(), BASIC.kernels.len());
    let no_list = ProgramProperties { count: 1, ..Default::default() };
    let no_count = ProgramProperties { pMetadatas: &entry, ..Default::default() };
    refusals! { urProgramCreateWithIL:
        (ContextHandle::NULL, il, size, null(), &mut out) => ERROR_INVALID_NULL_HANDLE,
        (*context, null(), size, null(), &mut out) => ERROR_INVALID_NULL_POINTER,
        (*context, il, size, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (*context, il, size, &no_list, &mut out) => ERROR_INVALID_NULL_POINTER,
        (*context, il, size, &no_count, &mut out) => ERROR_INVALID_SIZE,
        (*context, il, 0, null(), &mut out) => ERROR_INVALID_SIZE,
    }
    Ok(())
}

/// An adapter may leave the check to the build.
fn refuses_what_is_not_spirv(env: &Env) -> Outcome {
    let (context, noise, mut out) = (env.context()?, Random(1).bytes(400), ProgramHandle::NULL);
    let il = noise.as_ptr().cast();
    match call!(urProgramCreateWithIL(*context, il, noise.len(), null(), &mut out)) {
        Status::SUCCESS => {
            let program = Owned::new(out)?;
            refused!(ERROR_PROGRAM_BUILD_FAILURE, urProgramBuild(*context, *program, null()));
        }
        status => check_eq!(status, Status::ERROR_INVALID_BINARY),
    }
    Ok(())
}

fn is_invalid(bench: &Bench, il: &[u8], fault: &str) -> Outcome {
    let (start, mut out) = (il.as_ptr().cast(), ProgramHandle::NULL);
    explained(|| {
        let status =
            call!(urProgramCreateWithIL(*bench.context, start, il.len(), null(), &mut out));
        check!(status == Status::ERROR_INVALID_BINARY, "a module {fault} gave {status:?}");
        Ok(())
    })
}

/// The module to damage. Even a device that takes no SPIR-V must refuse it as invalid.
fn whole(bench: &Bench) -> Outcome<&'static [u8]> {
    if bench.takes_shaders() { bench.il(BASIC) } else { Ok(BASIC.kernels) }
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Where the first instruction with this opcode starts.
fn find(words: &[u32], opcode: u16) -> Outcome<usize> {
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len());
    match std::iter::successors(Some(5), next).find(|&at| words[at] as u16 == opcode) {
        Some(at) => Ok(at),
        None => fail!("basic.spv has no opcode {opcode}"),
    }
}

const OP_ENTRY_POINT: u16 = 15;
const OP_TYPE_POINTER: u16 = 32;
const OP_STORE: u16 = 62;
const OP_RETURN: u16 = 253;

/// A cut just before the kernel is declared leaves a valid module with nothing in it.
fn refuses_truncated_spirv(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let il = whole(&bench)?;
    let empty = 4 * find(&words(il), OP_ENTRY_POINT)?;
    for size in (1..il.len()).filter(|&size| size != empty) {
        is_invalid(&bench, &il[..size], &format!("cut to {size} bytes"))?;
    }
    bench.still_works()
}

fn refuses_malformed_spirv(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let good = words(whole(&bench)?);
    let (pointer, store) = (find(&good, OP_TYPE_POINTER)?, find(&good, OP_STORE)?);
    for (fault, at, word) in [
        ("of version 9.0", 1, 0x0009_0000),
        ("with ids beyond its bound", 3, 2),
        ("with an absurd bound", 3, u32::MAX),
        ("with an instruction of no words", store, OP_STORE.into()),
        ("with an instruction that passes the end", store, 0xffff_0000 | u32::from(OP_STORE)),
        ("with an undefined operand", store + 2, good[3]),
        ("with a type for a value", store + 2, good[pointer + 1]),
        ("with a store through a number", store + 1, good[store + 2]),
        ("with a type that points to itself", pointer + 3, good[pointer + 1]),
        ("with a kernel that is no function", find(&good, OP_ENTRY_POINT)? + 2, good[pointer + 1]),
        ("with OpNop for a block's end", find(&good, OP_RETURN)?, 0x0001_0000),
    ] {
        let mut il = whole(&bench)?.to_vec();
        il[4 * at..][..4].copy_from_slice(&u32::to_le_bytes(word));
        is_invalid(&bench, &il, fault)?;
    }
    bench.still_works()
}

fn names_its_kernels(env: &Env) -> Outcome {
    let program = env.bench()?.build(module!("groups"))?;
    if answers!(urProgramGetInfo(*program, ProgramInfo::NUM_KERNELS)) {
        check_eq!(query!(usize, urProgramGetInfo(*program, ProgramInfo::NUM_KERNELS)), 2);
    }
    if answers!(urProgramGetInfo(*program, ProgramInfo::KERNEL_NAMES)) {
        let names = query!(String, urProgramGetInfo(*program, ProgramInfo::KERNEL_NAMES));
        let mut names: Vec<_> = names.split(';').collect();
        names.sort_unstable();
        check_eq!(names, ["four_by_two", "mirror"]);
    }
    Ok(())
}

fn get_info_refuses_bad_arguments(env: &Env) -> Outcome {
    let program = env.bench()?.program(BASIC)?;
    let (name, mut value) = (ProgramInfo::CONTEXT, 0_u64);
    let out = (&raw mut value).cast();
    refusals! { urProgramGetInfo:
        (ProgramHandle::NULL, name, 8, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*program, ProgramInfo(999), 8, out, null_mut()) => ERROR_INVALID_ENUMERATION,
        (*program, name, 0, out, null_mut()) => ERROR_INVALID_SIZE,
        (*program, name, 7, out, null_mut()) => ERROR_INVALID_SIZE,
        (*program, name, 8, null_mut(), &mut 0) => ERROR_INVALID_NULL_POINTER,
        (*program, name, 0, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    check_eq!(value, 0);
    Ok(())
}

fn counts_references(env: &Env) -> Outcome {
    let program = env.bench()?.program(BASIC)?;
    let count = || Ok(query!(u32, urProgramGetInfo(*program, ProgramInfo::REFERENCE_COUNT)));
    let before = count()?;
    ok!(urProgramRetain(*program));
    check_eq!(count()?, before + 1);
    ok!(urProgramRelease(*program));
    check_eq!(count()?, before);
    refused!(ERROR_INVALID_NULL_HANDLE, urProgramRetain(ProgramHandle::NULL));
    refused!(ERROR_INVALID_NULL_HANDLE, urProgramRelease(ProgramHandle::NULL));
    program.release().map(drop)
}

fn round_trips_through_its_native_handle(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let program = bench.build(BASIC)?;
    let native = native!(urProgramGetNativeHandle(*program));
    let borrowed = ProgramNativeProperties::default();
    for properties in [&borrowed, null()] {
        let mut twin = ProgramHandle::NULL;
        optional!(urProgramCreateWithNativeHandle(native, *bench.context, properties, &mut twin));
        let twin = Owned::new(twin)?;
        let context = query!(ContextHandle, urProgramGetInfo(*twin, ProgramInfo::CONTEXT));
        check_eq!(context, *bench.context);
        adds(&bench, *twin)?;
    }
    // Neither twin owned the native program, so it is still there.
    adds(&bench, *program)
}

fn native_calls_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (program, mut out) = (bench.build(BASIC)?, ProgramHandle::NULL);
    let native = native!(urProgramGetNativeHandle(*program));
    refusals! { urProgramGetNativeHandle:
        (ProgramHandle::NULL, &mut 0) => ERROR_INVALID_NULL_HANDLE,
        (*program, null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    refusals! { urProgramCreateWithNativeHandle:
        (native, ContextHandle::NULL, null(), &mut out) => ERROR_INVALID_NULL_HANDLE,
        (native, *bench.context, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}
