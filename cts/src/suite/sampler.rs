//! Samplers: their queries, and what a kernel reads through each kind.

use SamplerAddressingMode as Addressing;
use SamplerFilterMode as Filter;

use super::image::canvas::{FLOATS, KERNELS, Model, Shape, bench, bytes_of, needs_images};
use crate::harness::{commands::*, prelude::*};

pub const TESTS: &[Test] = tests![
    every_mode_can_be_made_and_asked_for,
    references_are_counted: Lifecycle,
    nearest_pixels_follow_each_addressing_mode,
    blended_pixels_follow_each_addressing_mode,
    it_serves_each_device_of_its_context: MultiDevice,
    a_native_handle_samples_alike: Interop,
    refuses_bad_arguments,
    kernels_refuse_stale_and_foreign_ones: Hardening,
];

const ADDRESSING: [Addressing; 5] = [
    Addressing::NONE,
    Addressing::CLAMP_TO_EDGE,
    Addressing::CLAMP,
    Addressing::REPEAT,
    Addressing::MIRRORED_REPEAT,
];

/// The image is a square with so many pixels to a side.
const SIDE: i32 = 4;

fn mode(normalized: bool, addressing: Addressing, filter: Filter) -> SamplerDesc {
    SamplerDesc {
        normalizedCoords: normalized,
        addressingMode: addressing,
        filterMode: filter,
        ..Default::default()
    }
}

fn colour(x: i32, y: i32) -> [f32; 4] {
    [10 + 10 * x, 100 + 20 * y, 8 * x * y, 64].map(|channel| channel as f32)
}

/// What a sampler gives at a place that is counted in pixels.
fn expected(mode: &SamplerDesc, place: [f32; 2]) -> [f32; 4] {
    let inside = |at: i32| match mode.addressingMode {
        Addressing::CLAMP => Some(at).filter(|at| (0..SIDE).contains(at)),
        Addressing::REPEAT => Some(at.rem_euclid(SIDE)),
        Addressing::MIRRORED_REPEAT => {
            Some(at.rem_euclid(2 * SIDE).min((-1 - at).rem_euclid(2 * SIDE)))
        }
        _ => Some(at.clamp(0, SIDE - 1)),
    };
    let [across, down] = place.map(|at| {
        let at = if mode.filterMode == Filter::LINEAR { at - 0.5 } else { at.floor() };
        let (first, weight) = (at.floor() as i32, at - at.floor());
        [(inside(first), 1.0 - weight), (inside(first + 1), weight)]
    });
    let mut sum = [0.0; 4];
    for ((x, a), (y, b)) in across.into_iter().flat_map(|x| down.map(|y| (x, y))) {
        let pixel = x.zip(y).map_or([0.0; 4], |(x, y)| colour(x, y));
        sum.iter_mut().zip(pixel).for_each(|(sum, channel)| *sum += a * b * channel);
    }
    sum
}

/// The kernel `sample`, with an image for it.
struct Scene {
    kernel: Owned<KernelHandle>,
    image: Owned<MemHandle>,
}

impl Scene {
    fn new(bench: &Bench) -> Outcome<Self> {
        let pixels = Vec::from_iter((0..SIDE * SIDE).flat_map(|at| colour(at % SIDE, at / SIDE)));
        let shape = Shape(MemType::IMAGE2D, [SIDE as usize, SIDE as usize, 1]);
        let image = Model { shape, format: FLOATS, bytes: bytes_of(&pixels) }.create(bench)?;
        Ok(Self { kernel: bench.kernel(KERNELS, c"sample")?, image })
    }

    /// Samples inside the image and, where the mode says what lies there, on all sides of it.
    fn check(&self, bench: &Bench, sampler: SamplerHandle, mode: &SamplerDesc) -> Outcome {
        let along: &[f32] = match mode.addressingMode {
            Addressing::NONE => &[0.75, 1.5, 2.25, 3.25],
            _ => &[-5.25, -1.5, -0.25, 0.25, 1.5, 2.75, 3.75, 4.25, 6.5, 9.25],
        };
        let places = Vec::from_iter(along.iter().flat_map(|&y| along.iter().map(move |&x| [x, y])));
        let scale = if mode.normalizedCoords { SIDE as f32 } else { 1.0 };
        let entries = places.iter().flat_map(|[x, y]| [x / scale, y / scale, 0.0, 0.0]);
        let buffer = bench.buffer(&Vec::from_iter(entries))?;
        let args = [Arg::Input(*self.image), Arg::Sampler(sampler), Arg::Buffer(*buffer)];
        bench.launch(*self.kernel, Grid::of(&[places.len()]), &args)?;
        for (&place, seen) in places.iter().zip(bench.read::<f32>(*buffer)?.chunks(4)) {
            // Hardware blends with weights of 8 bits.
            let right = expected(mode, place);
            let is_close = seen.iter().zip(right).all(|(a, b)| (a - b).abs() < 1.0);
            check!(computed(is_close), "the colour at {place:?} is {seen:?}, not {right:?}");
        }
        Ok(())
    }
}

fn every_mode_can_be_made_and_asked_for(env: &Env) -> Outcome {
    let bench = bench(env)?;
    for (normalized, filter) in
        [false, true].into_iter().flat_map(|it| [(it, Filter::NEAREST), (it, Filter::LINEAR)])
    {
        for addressing in ADDRESSING {
            let sampler =
                create!(urSamplerCreate(*bench.context, &mode(normalized, addressing, filter)));
            check_eq!(
                query!(ContextHandle, urSamplerGetInfo(*sampler, SamplerInfo::CONTEXT)),
                *bench.context
            );
            check_eq!(
                query!(bool, urSamplerGetInfo(*sampler, SamplerInfo::NORMALIZED_COORDS)),
                normalized
            );
            check_eq!(
                query!(Addressing, urSamplerGetInfo(*sampler, SamplerInfo::ADDRESSING_MODE)),
                addressing
            );
            check_eq!(query!(Filter, urSamplerGetInfo(*sampler, SamplerInfo::FILTER_MODE)), filter);
        }
    }
    Ok(())
}

fn references_are_counted(env: &Env) -> Outcome {
    let context = needs_images(env).and_then(|()| env.context())?;
    let sampler = create!(urSamplerCreate(*context, &SamplerDesc::default()));
    context.release()?;
    let count = || -> Outcome<u32> {
        Ok(query!(u32, urSamplerGetInfo(*sampler, SamplerInfo::REFERENCE_COUNT)))
    };
    ok!(urSamplerRetain(*sampler));
    check_eq!(count()?, 2);
    ok!(urSamplerRelease(*sampler));
    check_eq!(count()?, 1);
    sampler.release().map(drop)
}

fn follows_each_addressing_mode(env: &Env, filter: Filter) -> Outcome {
    let bench = bench(env)?;
    let scene = Scene::new(&bench)?;
    // Only coordinates from 0 to 1 can repeat.
    for (normalized, modes) in [(false, &ADDRESSING[..3]), (true, &ADDRESSING[..])] {
        for &addressing in modes {
            let mode = mode(normalized, addressing, filter);
            let sampler = create!(urSamplerCreate(*bench.context, &mode));
            during((normalized, addressing), scene.check(&bench, *sampler, &mode))?;
        }
    }
    Ok(())
}

fn nearest_pixels_follow_each_addressing_mode(env: &Env) -> Outcome {
    follows_each_addressing_mode(env, Filter::NEAREST)
}

fn blended_pixels_follow_each_addressing_mode(env: &Env) -> Outcome {
    follows_each_addressing_mode(env, Filter::LINEAR)
}

fn it_serves_each_device_of_its_context(env: &Env) -> Outcome {
    needs_images(env)?;
    let (benches, mode) =
        (env.benches(QueueFlags::EMPTY)?, mode(true, Addressing::REPEAT, Filter::NEAREST));
    let (scene, sampler) =
        (Scene::new(&benches[0])?, create!(urSamplerCreate(*benches[0].context, &mode)));
    benches.iter().rev().try_for_each(|bench| scene.check(bench, *sampler, &mode))
}

fn a_native_handle_samples_alike(env: &Env) -> Outcome {
    let (bench, mode) = (bench(env)?, mode(true, Addressing::REPEAT, Filter::NEAREST));
    let (scene, sampler) = (Scene::new(&bench)?, create!(urSamplerCreate(*bench.context, &mode)));
    let (native, out) =
        (native!(urSamplerGetNativeHandle(*sampler)), &mut SamplerHandle::default());
    refusals! { urSamplerGetNativeHandle:
        (SamplerHandle::NULL, &mut 0) => ERROR_INVALID_NULL_HANDLE,
        (*sampler, null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    refusals! { urSamplerCreateWithNativeHandle:
        (native, ContextHandle::NULL, null(), out) => ERROR_INVALID_NULL_HANDLE,
        (native, *bench.context, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    let twin = create!(urSamplerCreateWithNativeHandle(native, *bench.context, null()));
    scene.check(&bench, *twin, &mode)?;
    twin.release()?;
    scene.check(&bench, *sampler, &mode)
}

fn refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, good, mut room) = (bench(env)?, SamplerDesc::default(), [0_u8; 4]);
    let (context, out) = (*bench.context, &mut SamplerHandle::default());
    refusals! { urSamplerCreate:
        (ContextHandle::NULL, &good, out) => ERROR_INVALID_NULL_HANDLE,
        (context, null(), out) => ERROR_INVALID_NULL_POINTER,
        (context, &good, null_mut()) => ERROR_INVALID_NULL_POINTER,
        (context, &mode(true, Addressing(9), Filter::NEAREST), out) => ERROR_INVALID_ENUMERATION,
        (context, &mode(true, Addressing::NONE, Filter(9)), out) => ERROR_INVALID_ENUMERATION,
    }
    refused!(ERROR_INVALID_NULL_HANDLE, urSamplerRetain(SamplerHandle::NULL));
    refused!(ERROR_INVALID_NULL_HANDLE, urSamplerRelease(SamplerHandle::NULL));
    let sampler = create!(urSamplerCreate(context, &good));
    let (name, to) = (SamplerInfo::FILTER_MODE, target(&mut room));
    refusals! { urSamplerGetInfo:
        (SamplerHandle::NULL, name, 4, to, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*sampler, SamplerInfo(99), 4, to, null_mut()) => ERROR_INVALID_ENUMERATION,
        (*sampler, name, 1, to, null_mut()) => ERROR_INVALID_SIZE,
        (*sampler, name, 4, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}

fn kernels_refuse_stale_and_foreign_ones(env: &Env) -> Outcome {
    let (bench, elsewhere, good) = (bench(env)?, env.context()?, SamplerDesc::default());
    let (scene, buffer) = (Scene::new(&bench)?, bench.buffer(&[0_f32; 4])?);
    let foreign = create!(urSamplerCreate(*elsewhere, &good));
    let stale = create!(urSamplerCreate(*bench.context, &good)).release()?;
    let launch = |sampler| {
        let args = [Arg::Input(*scene.image), sampler, Arg::Buffer(*buffer)];
        bench.try_launch(*scene.kernel, Grid::of(&[1]), &args, &[], null_mut())
    };
    statuses! {
        ERROR_INVALID_NULL_HANDLE: launch(Arg::Sampler(SamplerHandle::NULL));
        ERROR_INVALID_SAMPLER: launch(Arg::Sampler(*foreign)), launch(Arg::Sampler(stale));
        ERROR_INVALID_KERNEL_ARGS: launch(Arg::Input(*scene.image)), launch(Arg::value(0_u64));
    }
    recovers(&bench)
}
