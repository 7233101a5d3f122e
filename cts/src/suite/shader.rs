//! Compute shaders: how their interfaces become arguments, and which devices refuse which SPIR-V.

use std::ffi::CStr;

use super::{
    buffer::{origin_step, part},
    index_space::{REFUSALS, locate},
    program::BASIC,
};
use crate::harness::{prelude::*, ur::explained};

pub const TESTS: &[Test] = tests![
    arguments_are_bindings_in_order_and_then_push_constants: Smoke,
    an_array_is_as_long_as_its_buffer_or_sub_buffer,
    an_array_runs_to_the_end_of_its_usm,
    each_launch_keeps_its_own_uniforms_and_bindings,
    a_binding_refuses_null_and_misaligned_addresses: Hardening,
    a_launch_sets_only_the_open_sides_of_the_work_group,
    an_offset_moves_a_fixed_work_group,
    more_groups_than_one_dispatch_has_all_run,
    ids_beyond_32_bits_are_refused: Hardening,
    what_a_launch_sets_is_no_program_constant,
    images_and_arrays_of_descriptors_fail_the_build: Hardening,
    kernel_spirv_fails_with_a_log_where_shaders_run: Hardening,
    shaders_are_refused_where_kernels_run: Hardening,
];

const ONE: Grid = Grid { global: &[1], local: &[], offset: &[] };

fn bench(env: &Env) -> Outcome<Bench> {
    let bench = env.bench()?;
    needs!(bench.takes_shaders(), "compute shaders");
    Ok(bench)
}

/// A kernel of `mapping.comp`.
fn mapping(env: &Env, name: &CStr) -> Outcome<(Bench, Owned<KernelHandle>)> {
    let bench = bench(env)?;
    let program = bench.program_of(bench.shaders(spirv!("shaders/mapping"))?)?;
    ok!(urProgramBuild(*bench.context, *program, null()));
    Ok((bench, create!(urKernelCreate(*program, name.as_ptr()))))
}

/// Checks that a launch is refused with one of these codes, and a sentence.
fn refuses(bench: &Bench, kernel: KernelHandle, grid: Grid, args: &[Arg], codes: &[Status]) -> Outcome {
    explained(|| {
        let status = bench.try_launch(kernel, grid, args, &[], null_mut())?;
        check!(codes.contains(&status), "{grid:?} gave {status:?}, not one of {codes:?}");
        Ok(())
    })
}

fn arguments_are_bindings_in_order_and_then_push_constants(env: &Env) -> Outcome {
    let (bench, kernel) = mapping(env, c"gather")?;
    check_eq!(query!(u32, urKernelGetInfo(*kernel, KernelInfo::NUM_ARGS)), 9);
    let (second, seventh, ninth) =
        (bench.buffer(&[1_u32])?, bench.buffer(&[8_u32])?, bench.buffer(&[10_u32])?);
    // A vector of three may come with its padding or without.
    for vector in [&[3_u32, 4, 5][..], &[3, 4, 5, u32::MAX]] {
        let seen = bench.buffer(&[0_u32; 10])?;
        let args = [
            Arg::Buffer(*seen),
            Arg::Input(*second),
            Arg::value(2_u32),
            Arg::Value(vector.iter().flat_map(|word| word.to_ne_bytes()).collect()),
            Arg::value(6_u32),
            Arg::value(7_u32),
            Arg::Input(*seventh),
            Arg::value(9_u32),
            Arg::Input(*ninth),
        ];
        bench.launch(*kernel, ONE, &args)?;
        check_eq!(bench.read::<u32>(*seen)?, Vec::from_iter(1..=10));
    }
    Ok(())
}

/// How many words the kernel `measure` finds in `memory`.
fn length(bench: &Bench, kernel: KernelHandle, memory: Arg) -> Outcome<usize> {
    let seen = bench.buffer(&[u32::MAX])?;
    bench.launch(kernel, ONE, &[Arg::Buffer(*seen), memory])?;
    Ok(bench.read::<u32>(*seen)?[0] as usize)
}

fn an_array_is_as_long_as_its_buffer_or_sub_buffer(env: &Env) -> Outcome {
    let ((bench, kernel), step) = (mapping(env, c"measure")?, origin_step(env.device)?);
    for size in [4, 28, 4001] {
        let buffer = bench.buffer(&vec![0_u8; size])?;
        check_eq!(length(&bench, *kernel, Arg::Buffer(*buffer))?, size / 4);
    }
    let whole = bench.buffer(&vec![0_u8; 3 * step + 100])?;
    for (origin, size) in [(0, 12), (step, 20), (2 * step, step + 100)] {
        let part = part(*whole, origin, size)?;
        check_eq!(length(&bench, *kernel, Arg::Buffer(*part))?, size / 4);
    }
    Ok(())
}

fn an_array_runs_to_the_end_of_its_usm(env: &Env) -> Outcome {
    /// In words. No device may demand more alignment than these 256 bytes.
    const STEP: usize = 64;
    let (bench, kernel) = mapping(env, c"measure")?;
    bench.needs_usm(UsmType::DEVICE)?;
    for kind in [UsmType::DEVICE, UsmType::HOST, UsmType::SHARED] {
        if matches!(bench.needs_usm(kind), Err(Stop::Unsupported(_))) {
            continue;
        }
        let usm = bench.allocate::<u32>(kind, 2 * STEP + 7)?;
        for start in [0, STEP, 2 * STEP] {
            let length = length(&bench, *kernel, Arg::Pointer(usm.at(start)))?;
            check_eq!((kind, length), (kind, 2 * STEP + 7 - start));
        }
    }
    Ok(())
}

/// Far more launches are in flight than one pool of descriptors or of uniforms would hold.
fn each_launch_keeps_its_own_uniforms_and_bindings(env: &Env) -> Outcome {
    const EACH: u32 = 300;
    let (bench, kernel) = mapping(env, c"note")?;
    let buffers = [bench.buffer(&[0_u32; EACH as usize])?, bench.buffer(&[0_u32; EACH as usize])?];
    let (gate, _running) = bench.gate()?;
    for at in 0..EACH {
        for (factor, buffer) in (2_u32..).zip(&buffers) {
            bench.launch(*kernel, ONE, &[Arg::Buffer(**buffer), Arg::value(at), Arg::value(factor * at)])?;
        }
    }
    gate.open();
    for (factor, buffer) in (2..).zip(&buffers) {
        check_same!(bench.read::<u32>(**buffer)?, Vec::from_iter((0..EACH).map(|at| factor * at)));
    }
    Ok(())
}

fn a_binding_refuses_null_and_misaligned_addresses(env: &Env) -> Outcome {
    let (bench, kernel) = mapping(env, c"measure")?;
    let (seen, usm) = (bench.buffer(&[7_u32])?, bench.allocate::<u8>(UsmType::DEVICE, 64)?);
    let mut plain = [0_u32; 16];
    for wrong in [
        Arg::Pointer(null_mut()),
        Arg::Buffer(MemHandle::NULL),
        Arg::Pointer(usm.at(1)),
        Arg::Pointer(plain.as_mut_ptr().cast()),
    ] {
        let codes = [Status::ERROR_INVALID_KERNEL_ARGS];
        refuses(&bench, *kernel, ONE, &[Arg::Buffer(*seen), wrong], &codes)?;
    }
    check_eq!(bench.read::<u32>(*seen)?, [7]);
    check_eq!(length(&bench, *kernel, Arg::Pointer(usm.at(0)))?, 16);
    Ok(())
}

fn a_launch_sets_only_the_open_sides_of_the_work_group(env: &Env) -> Outcome {
    let (bench, kernel) = mapping(env, c"two_high")?;
    let sides = |global, local| {
        let sides = bench.buffer(&[0_u32; 2])?;
        bench.launch(*kernel, Grid { global, local, offset: &[] }, &[Arg::Buffer(*sides)])?;
        bench.read::<u32>(*sides)
    };
    check_eq!(sides(&[24, 4], &[3, 2])?, [3, 2]);
    check_eq!(sides(&[24, 4], &[8, 2])?, [8, 2]);
    // The shader's own width is 4, and is taken where it divides the range.
    check_eq!(sides(&[24, 4], &[])?, [4, 2]);
    let chosen = sides(&[7, 4], &[])?;
    check!(matches!(chosen[..], [1 | 7, 2]), "{chosen:?} is no work-group of [7, 4]");

    let buffer = bench.buffer(&[0_u32; 2])?;
    for (global, local) in [(&[24, 4], &[4, 4][..]), (&[24, 3], &[])] {
        let (grid, args) = (Grid { global, local, offset: &[] }, [Arg::Buffer(*buffer)]);
        refuses(&bench, *kernel, grid, &args, &[Status::ERROR_INVALID_WORK_GROUP_SIZE])?;
    }
    Ok(())
}

fn an_offset_moves_a_fixed_work_group(env: &Env) -> Outcome {
    let (bench, kernel) = mapping(env, c"mark")?;
    let marks = bench.buffer(&[0_u32; 10])?;
    for offset in [&[3][..], &[], &[5]] {
        bench.launch(*kernel, Grid { offset, ..Grid::of(&[4]) }, &[Arg::Buffer(*marks)])?;
    }
    check_eq!(bench.read::<u32>(*marks)?, [1, 1, 1, 2, 1, 2, 2, 1, 1, 0]);
    Ok(())
}

/// A device need not dispatch more than 65535 groups along any axis.
fn more_groups_than_one_dispatch_has_all_run(env: &Env) -> Outcome {
    let bench = bench(env)?;
    let kernel = bench.kernel(module!("ids"), c"locate")?;
    for (global, local, offset) in [
        (&[65_536, 1, 1], &[1, 1, 1], &[][..]),
        (&[131_074, 1, 1], &[2, 1, 1], &[9, 0, 0]),
        (&[2, 65_537, 1], &[1, 1, 1], &[]),
        (&[1, 1, 131_071], &[1, 1, 1], &[1, 2, 3]),
    ] {
        check_eq!(locate(&bench, *kernel, Grid { global, local, offset })?, Status::SUCCESS);
    }
    Ok(())
}

fn ids_beyond_32_bits_are_refused(env: &Env) -> Outcome {
    let (bench, kernel) = mapping(env, c"mark")?;
    let marks = bench.buffer(&[0_u32; 4])?;
    for (global, offset) in [(4, (1 << 32) - 2), (4, 1 << 32), ((1 << 32) + 2, 0)] {
        let grid = Grid { global: &[global], local: &[], offset: &[offset] };
        refuses(&bench, *kernel, grid, &[Arg::Buffer(*marks)], &REFUSALS)?;
    }
    check_eq!(bench.read::<u32>(*marks)?, [0; 4]);
    Ok(())
}

/// These are the ids of a side of the work-group, and of a local array's length.
fn what_a_launch_sets_is_no_program_constant(env: &Env) -> Outcome {
    let (program, value) = (bench(env)?.program(module!("reverse"))?, 4_u32);
    for id in [0, 2000] {
        let constant = SpecializationConstantInfo { id, size: 4, pValue: (&raw const value).cast() };
        caught!(ERROR_INVALID_SPEC_ID, urProgramSetSpecializationConstants(*program, 1, &constant));
    }
    Ok(())
}

fn images_and_arrays_of_descriptors_fail_the_build(env: &Env) -> Outcome {
    let bench = bench(env)?;
    bench.fails_to_build(bench.shaders(spirv!("shaders/image"))?, "image")?;
    bench.fails_to_build(bench.shaders(spirv!("shaders/array"))?, "array")?;
    bench.still_works()
}

fn kernel_spirv_fails_with_a_log_where_shaders_run(env: &Env) -> Outcome {
    let bench = bench(env)?;
    for kernels in [BASIC.kernels, spirv!("globals"), spirv!("callee")] {
        bench.fails_to_build(kernels, "kernel")?;
        bench.fails_to_build(kernels, "shader")?;
        let program = bench.program_of(kernels)?;
        caught!(ERROR_PROGRAM_BUILD_FAILURE, urProgramCompile(*bench.context, *program, null()));
    }
    bench.still_works()
}

/// An adapter may leave the check to the build.
fn shaders_are_refused_where_kernels_run(env: &Env) -> Outcome {
    let bench = env.bench()?;
    needs!(!bench.takes_shaders(), "kernel SPIR-V");
    for il in [&spirv!("shaders/basic")[..], spirv!("shaders/reverse"), spirv!("shaders/groups")] {
        let (start, mut out) = (il.as_ptr().cast(), ProgramHandle::NULL);
        match call!(urProgramCreateWithIL(*bench.context, start, il.len(), null(), &mut out)) {
            Status::SUCCESS => Owned::new(out).and_then(|_| bench.fails_to_build(il, "shader"))?,
            status => {
                check_eq!(status, Status::ERROR_INVALID_BINARY);
                let sentence = crate::harness::ur::last_error();
                check!(sentence.contains("shader"), "the error does not say why: {sentence:?}");
            }
        }
    }
    bench.still_works()
}
