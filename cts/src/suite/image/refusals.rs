//! Mistakes in making and using images.

use super::canvas::*;
use crate::harness::{commands::*, prelude::*};

pub fn creation_refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, mut pixels) = (bench(env)?, [0_u8; 4096]);
    let (context, format, good) = (*bench.context, BYTES.raw(), VOLUME.describe());
    let (none, host, out) = (MemFlags::EMPTY, target(&mut pixels), &mut MemHandle::default());
    let (copy, lend) = (MemFlags::ALLOC_COPY_HOST_POINTER, MemFlags::USE_HOST_POINTER);
    refusals! { urMemImageCreate:
        (ContextHandle::NULL, none, &format, &good, null_mut(), out) => ERROR_INVALID_NULL_HANDLE,
        (context, MemFlags(1 << 30), &format, &good, null_mut(), out) => ERROR_INVALID_ENUMERATION,
        (context, none, null(), &good, null_mut(), out) => ERROR_INVALID_NULL_POINTER,
        (context, none, &format, null(), null_mut(), out) => ERROR_INVALID_NULL_POINTER,
        (context, none, &format, &good, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (context, copy, &format, &good, null_mut(), out) => ERROR_INVALID_HOST_PTR,
        (context, lend, &format, &good, null_mut(), out) => ERROR_INVALID_HOST_PTR,
        (context, none, &format, &good, host, out) => ERROR_INVALID_HOST_PTR,
    }
    for bad in [
        ImageDesc { stype: StructureType::SAMPLER_DESC, ..good },
        ImageDesc { r#type: MemType(99), ..good },
        ImageDesc { numMipLevel: 1, ..good },
        ImageDesc { numSamples: 1, ..good },
        ImageDesc { rowPitch: 64, ..good },
        ImageDesc { slicePitch: 512, ..good },
    ] {
        refused!(
            ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            urMemImageCreate(context, none, &format, &bad, null_mut(), out)
        );
    }
    Ok(())
}

pub fn creation_refuses_impossible_formats_and_pitches(env: &Env) -> Outcome {
    let (bench, mut pixels) = (bench(env)?, [0_u8; 4096]);
    let (context, good, host) = (*bench.context, VOLUME.describe(), target(&mut pixels));
    let (flags, out) = (MemFlags::ALLOC_COPY_HOST_POINTER, &mut MemHandle::default());
    let unknown = ImageFormat { channelType: ImageChannelType(99), ..BYTES.raw() };
    let unpacked = ImageFormat { channelType: ImageChannelType::UNORM_SHORT_565, ..BYTES.raw() };
    caught!(
        ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
        urMemImageCreate(context, flags, &unknown, &good, host, out)
    );
    caught!(
        ERROR_UNSUPPORTED_IMAGE_FORMAT,
        urMemImageCreate(context, flags, &unpacked, &good, host, out)
    );
    for (row, slice) in [(28, 0), (32, 160), (usize::MAX - 3, 0), (32, usize::MAX - 31)] {
        let bad = ImageDesc { rowPitch: row, slicePitch: slice, ..good };
        caught!(
            ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            urMemImageCreate(context, flags, &BYTES.raw(), &bad, host, out)
        );
    }
    Ok(())
}

pub fn sizes_end_at_the_devices_limits(env: &Env) -> Outcome {
    use DeviceInfo as I;
    let (bench, flags, format) = (bench(env)?, MemFlags::READ_WRITE, BYTES.raw());
    for (kind, axis, limit) in [
        (MemType::IMAGE1D, 0, I::IMAGE2D_MAX_WIDTH),
        (MemType::IMAGE1D_ARRAY, 1, I::IMAGE_MAX_ARRAY_SIZE),
        (MemType::IMAGE2D, 0, I::IMAGE2D_MAX_WIDTH),
        (MemType::IMAGE2D, 1, I::IMAGE2D_MAX_HEIGHT),
        (MemType::IMAGE2D_ARRAY, 2, I::IMAGE_MAX_ARRAY_SIZE),
        (MemType::IMAGE3D, 0, I::IMAGE3D_MAX_WIDTH),
        (MemType::IMAGE3D, 1, I::IMAGE3D_MAX_HEIGHT),
        (MemType::IMAGE3D, 2, I::IMAGE3D_MAX_DEPTH),
    ] {
        let most = query!(usize, urDeviceGetInfo(env.device, limit));
        let describe = |size| {
            Shape(kind, std::array::from_fn(|at| if at == axis { size } else { 1 })).describe()
        };
        create!(urMemImageCreate(*bench.context, flags, &format, &describe(most), null_mut()));
        for size in [0, most + 1, usize::MAX] {
            let (bad, out) = (describe(size), &mut MemHandle::default());
            refused!(
                ERROR_INVALID_IMAGE_SIZE,
                urMemImageCreate(*bench.context, flags, &format, &bad, null_mut(), out)
            );
        }
    }
    Ok(())
}

pub fn queries_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = bench(env)?;
    let (image, mut room) = (Model::random(PLANE, BYTES, 1).create(&bench)?, [0_u8; 8]);
    let (name, to) = (ImageInfo::WIDTH, target(&mut room));
    refusals! { urMemImageGetInfo:
        (MemHandle::NULL, name, 8, to, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*image, ImageInfo(99), 8, to, null_mut()) => ERROR_INVALID_ENUMERATION,
        (*image, name, 0, to, null_mut()) => ERROR_INVALID_SIZE,
        (*image, name, 1, to, null_mut()) => ERROR_INVALID_SIZE,
        (*image, name, 8, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (*image, name, 0, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}

pub fn commands_refuse_bad_arguments(env: &Env) -> Outcome {
    let (bench, mut memory) = (bench(env)?, [0_u8; 4096]);
    let (on, host, none) = (On::new(&bench), target(&mut memory), MemHandle::NULL);
    for shape in SHAPES {
        let (model, all) = (Model::random(shape, BYTES, 1), shape.whole());
        let (a, b) = (model.create(&bench)?, model.create(&bench)?);
        statuses! {
            ERROR_INVALID_NULL_HANDLE:
                on.read_image(none, true, all, (0, 0), host),
                on.write_image(none, true, all, (0, 0), host),
                on.copy_image(none, all, *b, [0; 3]),
                on.copy_image(*a, all, none, [0; 3]);
            ERROR_INVALID_NULL_POINTER:
                on.read_image(*a, true, all, (0, 0), null_mut()),
                on.write_image(*a, true, all, (0, 0), null_mut());
        }
        for axis in 0..3 {
            let with = |mut sizes: [usize; 3], size| {
                sizes[axis] = size;
                sizes
            };
            let origins = [1, usize::MAX].map(|at| Area { origin: with([0; 3], at), ..all });
            let extents =
                [0, shape.1[axis] + 1].map(|size| Area { extent: with(shape.1, size), ..all });
            for bad in origins.into_iter().chain(extents) {
                statuses! { ERROR_INVALID_SIZE:
                    on.read_image(*a, true, bad, (0, 0), host),
                    on.write_image(*a, true, bad, (0, 0), host),
                    on.copy_image(*a, bad, *b, [0; 3]),
                    on.copy_image(*a, Area { origin: [0; 3], ..bad }, *b, bad.origin);
                }
            }
        }
        refuses_bad_orders(&bench, |on| on.read_image(*a, true, all, (0, 0), host))?;
        refuses_bad_orders(&bench, |on| on.write_image(*a, true, all, (0, 0), host))?;
        refuses_bad_orders(&bench, |on| on.copy_image(*a, all, *b, [0; 3]))?;
        model.check(&bench, *a)?;
    }
    Ok(())
}

pub fn commands_refuse_bad_pitches_overlaps_and_mixed_formats(env: &Env) -> Outcome {
    let (bench, mut memory) = (bench(env)?, [0_u8; 4096]);
    let (on, host, model) = (On::new(&bench), target(&mut memory), Model::random(VOLUME, BYTES, 1));
    let (image, other) = (model.create(&bench)?, Model::random(VOLUME, FLOATS, 2).create(&bench)?);
    for pitches in [(28, 0), (32, 160), (usize::MAX / 2, 0), (0, usize::MAX / 2)] {
        statuses! { ERROR_INVALID_SIZE:
            on.read_image(*image, true, VOLUME.whole(), pitches, host),
            on.write_image(*image, true, VOLUME.whole(), pitches, host);
        }
    }
    statuses! {
        ERROR_OVERLAPPING_REGIONS: on.copy_image(*image, VOLUME.middle(), *image, [0; 3]);
        ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR: on.copy_image(*other, VOLUME.whole(), *image, [0; 3]);
    }
    model.check(&bench, *image).and_then(|()| recovers(&bench))
}

pub fn buffers_stale_images_and_foreign_ones_are_refused(env: &Env) -> Outcome {
    let (bench, elsewhere, mut memory) = (bench(env)?, env.bench()?, [0_u8; 4096]);
    let (on, host, model) = (On::new(&bench), target(&mut memory), Model::random(PLANE, BYTES, 1));
    let (image, buffer) = (model.create(&bench)?, bench.buffer(&[0_u8; 4096])?);
    let (foreign, stale, all) =
        (model.create(&elsewhere)?, model.create(&bench)?.release()?, PLANE.whole());
    for bad in [*buffer, *foreign, stale] {
        statuses! { ERROR_INVALID_MEM_OBJECT:
            on.read_image(bad, true, all, (0, 0), host),
            on.write_image(bad, true, all, (0, 0), host),
            on.copy_image(bad, all, *image, [0; 3]),
            on.copy_image(*image, all, bad, [0; 3]);
        }
    }
    statuses! { ERROR_INVALID_MEM_OBJECT:
        on.read(*image, true, 0, 4, host),
        on.write(*image, true, 0, 4, host),
        on.copy(*image, *buffer, 0, 0, 4),
        on.fill(*image, host, 4, 0, 4);
    }
    caught!(
        ERROR_INVALID_MEM_OBJECT,
        urMemImageGetInfo(*buffer, ImageInfo::WIDTH, 8, host, null_mut())
    );
    caught!(ERROR_INVALID_MEM_OBJECT, urMemRelease(stale));
    model.check(&bench, *image)
}

pub fn kernels_refuse_the_wrong_kind_of_argument(env: &Env) -> Outcome {
    let (bench, elsewhere, model) = (bench(env)?, env.bench()?, Model::random(PLANE, BYTES, 1));
    let (image, foreign) = (model.create(&bench)?, model.create(&elsewhere)?);
    let (load, buffer) = (bench.kernel(KERNELS, c"load_2d")?, bench.buffer(&[0_u32; 4])?);
    let line = Model::random(SHAPES[0], BYTES, 2).create(&bench)?;
    let sampler = create!(urSamplerCreate(*bench.context, &SamplerDesc::default()));
    let launch = |args: [Arg; 2]| bench.try_launch(*load, Grid::of(&[1]), &args, &[], null_mut());
    statuses! {
        ERROR_INVALID_KERNEL_ARGS:
            launch([Arg::Buffer(*buffer), Arg::Buffer(*buffer)]),
            launch([Arg::Buffer(MemHandle::NULL), Arg::Buffer(*buffer)]),
            launch([Arg::Input(*line), Arg::Buffer(*buffer)]),
            launch([Arg::value(0_u64), Arg::Buffer(*buffer)]),
            launch([Arg::Sampler(*sampler), Arg::Buffer(*buffer)]),
            launch([Arg::Input(*image), Arg::Buffer(*image)]);
        ERROR_INVALID_MEM_OBJECT: launch([Arg::Input(*foreign), Arg::Buffer(*buffer)]);
    }
    recovers(&bench)
}
