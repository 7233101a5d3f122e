//! Images: making them, moving their pixels, and kernels that read and write them.

pub mod canvas;
mod refusals;

use std::ffi::CStr;

use self::{canvas::*, refusals::*};
use crate::harness::{
    commands::*,
    gate::{status, wait},
    prelude::*,
    record::Mode,
};

pub const TESTS: &[Test] = tests![
    each_kind_keeps_the_formats_that_all_devices_have,
    any_other_format_is_kept_or_refused,
    first_contents_may_have_gaps,
    boxes_are_written_and_read_with_pitches,
    boxes_are_copied_between_kinds_and_within_an_image,
    queries_describe_it,
    references_are_counted: Lifecycle,
    it_may_be_released_while_in_use: Lifecycle,
    commands_wait_for_events_and_name_themselves: Synchronization,
    a_native_handle_has_the_same_pixels: Interop,
    kernels_read_and_write_each_kind,
    kernels_convert_channels,
    kernels_see_its_size,
    a_recorded_launch_keeps_its_image: Lifecycle,
    pixels_follow_the_last_writer: MultiDevice,
    a_move_does_not_hold_up_the_caller: MultiDevice Synchronization,
    kernels_on_two_devices_share_it: MultiDevice Synchronization,
    creation_refuses_bad_arguments,
    creation_refuses_impossible_formats_and_pitches: Hardening,
    sizes_end_at_the_devices_limits,
    queries_refuse_bad_arguments,
    commands_refuse_bad_arguments,
    commands_refuse_bad_pitches_overlaps_and_mixed_formats: Hardening,
    buffers_stale_images_and_foreign_ones_are_refused: Hardening,
    kernels_refuse_the_wrong_kind_of_argument: Hardening,
];

/// The types that every device has with RGBA, and the bytes of a channel.
const PRIMARY: [(ImageChannelType, usize); 12] = [
    (ImageChannelType::UNORM_INT8, 1),
    (ImageChannelType::UNORM_INT16, 2),
    (ImageChannelType::SNORM_INT8, 1),
    (ImageChannelType::SNORM_INT16, 2),
    (ImageChannelType::SIGNED_INT8, 1),
    (ImageChannelType::SIGNED_INT16, 2),
    (ImageChannelType::SIGNED_INT32, 4),
    (ImageChannelType::UNSIGNED_INT8, 1),
    (ImageChannelType::UNSIGNED_INT16, 2),
    (ImageChannelType::UNSIGNED_INT32, 4),
    (ImageChannelType::HALF_FLOAT, 2),
    (ImageChannelType::FLOAT, 4),
];

fn each_kind_keeps_the_formats_that_all_devices_have(env: &Env) -> Outcome {
    let bench = bench(env)?;
    for shape in SHAPES {
        for (kind, size) in PRIMARY {
            let model = Model::random(shape, Format(ImageChannelOrder::RGBA, kind, 4 * size), 1);
            let kept = model.create(&bench).and_then(|image| model.check(&bench, *image));
            during((shape, kind), kept)?;
        }
    }
    Ok(())
}

fn any_other_format_is_kept_or_refused(env: &Env) -> Outcome {
    use ImageChannelOrder as O;
    let (bench, description) = (bench(env)?, PLANE.describe());
    let orders = [(O::R, 1), (O::A, 1), (O::LUMINANCE, 1), (O::RG, 2), (O::BGRA, 4), (O::SRGBA, 4)];
    let plain = orders.into_iter().flat_map(|(order, channels)| {
        PRIMARY.map(|(kind, size)| Format(order, kind, channels * size))
    });
    for format in plain.chain([Format(O::RGB, ImageChannelType::UNORM_SHORT_565, 2)]) {
        let (flags, mut image) = (MemFlags::READ_ONLY, MemHandle::NULL);
        refused!(
            SUCCESS | ERROR_UNSUPPORTED_IMAGE_FORMAT,
            urMemImageCreate(
                *bench.context,
                flags,
                &format.raw(),
                &description,
                null_mut(),
                &mut image
            )
        );
        let Ok(image) = Owned::new(image) else { continue };
        check_eq!(query!(usize, urMemImageGetInfo(*image, ImageInfo::ELEMENT_SIZE)), format.2);
        let mut model = Model::random(PLANE, format, 1);
        model.paint(&bench, *image, PLANE.whole(), [0; 2], 2)?;
        during(format, model.check(&bench, *image))?;
    }
    Ok(())
}

/// Spare pixels after each row, and spare rows after each slice.
const GAPS: [[usize; 2]; 4] = [[0, 0], [3, 0], [0, 2], [3, 2]];

fn first_contents_may_have_gaps(env: &Env) -> Outcome {
    let bench = bench(env)?;
    for flags in [MemFlags::ALLOC_COPY_HOST_POINTER, MemFlags::USE_HOST_POINTER] {
        for (shape, gaps) in SHAPES.into_iter().flat_map(|shape| GAPS.map(|gaps| (shape, gaps))) {
            let (model, layout) =
                (Model::random(shape, BYTES, 1), shape.whole().layout(BYTES, gaps));
            let (mut memory, (row, slice)) =
                (model.get(shape.whole(), layout), shape.pitches(layout));
            let description = ImageDesc { rowPitch: row, slicePitch: slice, ..shape.describe() };
            let host = target(&mut memory);
            let image =
                create!(urMemImageCreate(*bench.context, flags, &BYTES.raw(), &description, host));
            if flags != MemFlags::USE_HOST_POINTER {
                memory.fill(0);
            }
            during((flags, shape, gaps), model.check(&bench, *image))?;
        }
    }
    Ok(())
}

fn boxes_are_written_and_read_with_pitches(env: &Env) -> Outcome {
    needs_images(env)?;
    in_each_order(env, |bench| {
        for shape in SHAPES {
            let mut model = Model::random(shape, FLOATS, 1);
            let image = model.create(bench)?;
            for (seed, gaps) in (2..).zip(GAPS) {
                model.paint(bench, *image, shape.middle(), gaps, seed)?;
                during((shape, gaps), model.check(bench, *image))?;
                during((shape, gaps), model.check_area(bench, *image, shape.middle(), gaps))?;
            }
        }
        Ok(())
    })
}

fn boxes_are_copied_between_kinds_and_within_an_image(env: &Env) -> Outcome {
    let bench = bench(env)?;
    let copy = |from: &Model, source, area: Area, to: &mut Model, target, origin| {
        statuses! { SUCCESS: On::new(&bench).copy_image(source, area, target, origin); }
        let layout = area.layout(BYTES, [0; 2]);
        to.put(Area { origin, ..area }, layout, &from.get(area, layout));
        during((from.shape, to.shape), to.check(&bench, target))
    };
    for shape in SHAPES {
        let (from, mut to) = (Model::random(shape, BYTES, 1), Model::random(shape, BYTES, 2));
        let (source, target) = (from.create(&bench)?, to.create(&bench)?);
        copy(&from, *source, shape.middle(), &mut to, *target, shape.1.map(|size| size / 2))?;
        let left = Area { origin: [0; 3], extent: [2, shape.1[1], shape.1[2]] };
        copy(&to.clone(), *target, left, &mut to, *target, [2, 0, 0])?;
    }
    let (plane, mut volume) = (Model::random(PLANE, BYTES, 3), Model::random(VOLUME, BYTES, 4));
    let (source, target) = (plane.create(&bench)?, volume.create(&bench)?);
    copy(&plane, *source, PLANE.middle(), &mut volume, *target, [1, 2, 3])
}

fn queries_describe_it(env: &Env) -> Outcome {
    let bench = bench(env)?;
    for shape in SHAPES {
        let (model, given) = (Model::random(shape, FLOATS, 1), shape.describe());
        let image = model.create(&bench)?;
        let format = query!(ImageFormat, urMemImageGetInfo(*image, ImageInfo::FORMAT));
        check_eq!((format.channelOrder, format.channelType), (FLOATS.0, FLOATS.1));
        let size = |name| -> Outcome<usize> { Ok(query!(usize, urMemImageGetInfo(*image, name))) };
        check_eq!(
            [size(ImageInfo::WIDTH)?, size(ImageInfo::HEIGHT)?, size(ImageInfo::DEPTH)?],
            [given.width, given.height, given.depth]
        );
        check_eq!(
            [size(ImageInfo::ARRAY_SIZE)?, size(ImageInfo::ELEMENT_SIZE)?],
            [given.arraySize, 16]
        );
        check!(size(ImageInfo::ROW_PITCH)? >= 16 * given.width);
        check_eq!(size(ImageInfo::SLICE_PITCH)? == 0, given.depth + given.arraySize == 0);
        for name in [ImageInfo::NUM_MIP_LEVELS, ImageInfo::NUM_SAMPLES] {
            check_eq!(query!(u32, urMemImageGetInfo(*image, name)), 0);
        }
        check!(query!(usize, urMemGetInfo(*image, MemInfo::SIZE)) >= model.bytes.len());
        check_eq!(query!(ContextHandle, urMemGetInfo(*image, MemInfo::CONTEXT)), *bench.context);
    }
    Ok(())
}

fn references_are_counted(env: &Env) -> Outcome {
    let (bench, model) = (bench(env)?, Model::random(PLANE, BYTES, 1));
    let image = model.create(&bench)?;
    let count =
        || -> Outcome<u32> { Ok(query!(u32, urMemGetInfo(*image, MemInfo::REFERENCE_COUNT))) };
    ok!(urMemRetain(*image));
    check_eq!(count()?, 2);
    ok!(urMemRelease(*image));
    check_eq!(count()?, 1);
    model.check(&bench, *image)
}

fn it_may_be_released_while_in_use(env: &Env) -> Outcome {
    let (bench, model) = (bench(env)?, Model::random(VOLUME, BYTES, 1));
    let (from, to) = (model.create(&bench)?, Model::random(VOLUME, BYTES, 2).create(&bench)?);
    let (gate, _) = bench.gate()?;
    statuses! { SUCCESS: On::new(&bench).copy_image(*from, VOLUME.whole(), *to, [0; 3]); }
    gate.open_during(|| from.release())?;
    model.check(&bench, *to)
}

fn commands_wait_for_events_and_name_themselves(env: &Env) -> Outcome {
    let (gated, model, all) = (bench(env)?, Model::random(VOLUME, BYTES, 1), VOLUME.whole());
    let blank = Model::random(VOLUME, BYTES, 2);
    let layout = all.layout(BYTES, [3, 2]);
    let (written, pitches) = (model.get(all, layout), VOLUME.pitches(layout));
    for order in orders(env)? {
        let (bench, mut seen) = (gated.sibling(order)?, blank.get(all, layout));
        let (a, b, to) = (blank.create(&bench)?, blank.create(&bench)?, target(&mut seen));
        let (gate, mut last) = gated.gate()?;
        let steps: [(_, &dyn Fn(On) -> Outcome<Status>); 3] = [
            (Command::MEM_IMAGE_WRITE, &|on| {
                on.write_image(*a, false, all, pitches, source(&written))
            }),
            (Command::MEM_IMAGE_COPY, &|on| on.copy_image(*a, all, *b, [0; 3])),
            (Command::MEM_IMAGE_READ, &|on| on.read_image(*b, false, all, pitches, to)),
        ];
        for (kind, step) in steps {
            let mut event = EventHandle::NULL;
            statuses! { SUCCESS: step(On { count: 1, wait: &*last, event: &mut event, ..On::new(&bench) }); }
            last = Owned::new(event)?;
            check_eq!(query!(Command, urEventGetInfo(*last, EventInfo::COMMAND_TYPE)), kind);
            check!(status(*last)? != EventStatus::COMPLETE);
        }
        gate.open();
        wait(&[*last])?;
        check_computed!(seen, written);
    }
    Ok(())
}

fn a_native_handle_has_the_same_pixels(env: &Env) -> Outcome {
    let (bench, mut model) = (bench(env)?, Model::random(PLANE, BYTES, 1));
    let (image, context) = (model.create(&bench)?, *bench.context);
    let (native, format, description) =
        (native!(urMemGetNativeHandle(*image, env.device)), BYTES.raw(), PLANE.describe());
    let out = &mut MemHandle::default();
    refusals! { urMemImageCreateWithNativeHandle:
        (native, ContextHandle::NULL, &format, &description, null(), out) => ERROR_INVALID_NULL_HANDLE,
        (native, context, null(), &description, null(), out) => ERROR_INVALID_NULL_POINTER,
        (native, context, &format, null(), null(), out) => ERROR_INVALID_NULL_POINTER,
        (native, context, &format, &description, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    let twin =
        create!(urMemImageCreateWithNativeHandle(native, context, &format, &description, null()));
    check_eq!(query!(usize, urMemImageGetInfo(*twin, ImageInfo::WIDTH)), description.width);
    model.paint(&bench, *twin, PLANE.middle(), [0; 2], 2)?;
    twin.release()?;
    model.check(&bench, *image)
}

/// The channels of an image of bytes, as a kernel has them.
fn widened(model: &Model) -> Vec<u32> {
    model.bytes.iter().map(|&byte| byte.into()).collect()
}

fn kernels_read_and_write_each_kind(env: &Env) -> Outcome {
    let bench = bench(env)?;
    let program = bench.build(KERNELS)?;
    let names: [[&CStr; 2]; 5] = [
        [c"load_1d", c"store_1d"],
        [c"load_1d_array", c"store_1d_array"],
        [c"load_2d", c"store_2d"],
        [c"load_2d_array", c"store_2d_array"],
        [c"load_3d", c"store_3d"],
    ];
    for (shape, [load, store]) in SHAPES.into_iter().zip(names) {
        let (before, after) = (Model::random(shape, BYTES, 1), Model::random(shape, BYTES, 2));
        let (image, grid) = (before.create(&bench)?, Grid::of(&shape.1));
        let (to, from) =
            (bench.buffer(&vec![0_u32; before.bytes.len()])?, bench.buffer(&widened(&after))?);
        bench.launch(*kernel(*program, load)?, grid, &[Arg::Input(*image), Arg::Buffer(*to)])?;
        bench.launch(*kernel(*program, store)?, grid, &[Arg::Buffer(*image), Arg::Input(*from)])?;
        check_computed_eq!((load, bench.read::<u32>(*to)?), (load, widened(&before)));
        during(store, after.check(&bench, *image))?;
    }
    Ok(())
}

fn kernels_convert_channels(env: &Env) -> Outcome {
    let (bench, grid) = (bench(env)?, Grid::of(&PLANE.1));
    let program = bench.build(KERNELS)?;
    let of_type = |kind, seed| Model::random(PLANE, Format(BYTES.0, kind, 4), seed);
    let (signed, unit) =
        (of_type(ImageChannelType::SIGNED_INT8, 1), of_type(ImageChannelType::UNORM_INT8, 2));
    let buffer = bench.buffer(&vec![0_u32; unit.bytes.len()])?;
    let run = |name, from: &Model, to| {
        bench.launch(
            *kernel(*program, name)?,
            grid,
            &[Arg::Input(*from.create(&bench)?), Arg::Buffer(to)],
        )
    };

    run(c"load_signed", &signed, *buffer)?;
    let extended = Vec::from_iter(signed.bytes.iter().map(|&byte| i32::from(byte.cast_signed())));
    check_computed!(bench.read::<i32>(*buffer)?, extended);

    run(c"load_float", &unit, *buffer)?;
    let fractions = Vec::from_iter(unit.bytes.iter().map(|&byte| f32::from(byte) / 255.0));
    check!(computed(bench.read::<f32>(*buffer)?.iter().zip(&fractions).all(|(a, b)| (a - b).abs() < 1e-6)));

    let image = of_type(ImageChannelType::UNORM_INT8, 3).create(&bench)?;
    run(c"convert", &Model { shape: PLANE, format: FLOATS, bytes: bytes_of(&fractions) }, *image)?;
    unit.check(&bench, *image)
}

fn kernels_see_its_size(env: &Env) -> Outcome {
    let bench = bench(env)?;
    let (image, sizes) =
        (Model::random(VOLUME, BYTES, 1).create(&bench)?, bench.buffer(&[0_i32; 3])?);
    let args = [Arg::Input(*image), Arg::Buffer(*sizes)];
    bench.launch(*bench.kernel(KERNELS, c"measure")?, Grid::of(&[1]), &args)?;
    check_computed!(bench.read::<i32>(*sizes)?, VOLUME.1.map(|size| size as i32));
    Ok(())
}

fn a_recorded_launch_keeps_its_image(env: &Env) -> Outcome {
    let (bench, mut model) = (bench(env)?, Model::random(PLANE, BYTES, 1));
    let (load, image) = (bench.kernel(KERNELS, c"load_2d")?, model.create(&bench)?);
    let to = bench.buffer(&vec![0_u32; model.bytes.len()])?;
    let recorded = bench.record(Mode::IN_ORDER, |at| {
        let args = [Arg::Input(*image), Arg::Buffer(*to)];
        statuses! { SUCCESS: at.launch(*load, Grid::of(&PLANE.1), &args, &[]); }
        Ok(())
    })?;
    model.paint(&bench, *image, PLANE.middle(), [0; 2], 2)?;
    image.release()?;
    bench.replay(*recorded)?;
    check_computed!(bench.read::<u32>(*to)?, widened(&model));
    Ok(())
}

fn a_move_does_not_hold_up_the_caller(env: &Env) -> Outcome {
    needs_images(env)?;
    let (benches, all) = (env.benches(QueueFlags::EMPTY)?, VOLUME.whole());
    let (model, image) =
        (Model::random(VOLUME, BYTES, 1), Model::random(VOLUME, BYTES, 2).create(&benches[0])?);
    let (mut seen, mut written) = (vec![0; model.bytes.len()], EventHandle::NULL);
    let (gate, _) = benches[0].gate()?;
    let first = On { event: &mut written, ..On::new(&benches[0]) };
    statuses! { SUCCESS: first.write_image(*image, false, all, (0, 0), source(&model.bytes)); }
    let written = Owned::new(written)?;
    let second = On { count: 1, wait: &*written, ..On::new(&benches[1]) };
    statuses! { SUCCESS: second.read_image(*image, false, all, (0, 0), target(&mut seen)); }
    gate.open();
    benches[1].finish()?;
    check_computed!(seen, model.bytes);
    Ok(())
}

fn pixels_follow_the_last_writer(env: &Env) -> Outcome {
    needs_images(env)?;
    let benches = env.benches(QueueFlags::EMPTY)?;
    let (mut model, mut random) = (Model::random(VOLUME, BYTES, 1), Random(2));
    let image = model.create(&benches[0])?;
    for step in 0..60 {
        let bench = &benches[random.within(0..benches.len())];
        let origin = VOLUME.1.map(|size| random.within(0..size / 2));
        let done = match random.within(0..5) {
            0 => model.paint(bench, *image, VOLUME.whole(), [0; 2], step),
            1 | 2 => model.paint(bench, *image, Area { origin, ..VOLUME.middle() }, [1, 0], step),
            _ => model.check(bench, *image),
        };
        during(step, done)?;
    }
    benches.iter().try_for_each(|bench| model.check(bench, *image))
}

fn kernels_on_two_devices_share_it(env: &Env) -> Outcome {
    needs_images(env)?;
    for order in orders(env)? {
        let (benches, grid) = (env.benches(order)?, Grid::of(&PLANE.1));
        let (program, image) =
            (benches[0].build(KERNELS)?, Model::random(PLANE, BYTES, 1).create(&benches[0])?);
        let (load, store) = (kernel(*program, c"load_2d")?, kernel(*program, c"store_2d")?);
        for (seed, [writer, reader]) in [(2, [1, 0]), (3, [0, 1])] {
            let (writer, reader) = (&benches[writer], &benches[reader]);
            let colours = widened(&Model::random(PLANE, BYTES, seed));
            let (from, to) =
                (writer.buffer(&colours)?, reader.buffer(&vec![0_u32; colours.len()])?);
            let stored = writer.launch_after(
                *store,
                grid,
                &[Arg::Buffer(*image), Arg::Input(*from)],
                &[],
            )?;
            reader.launch_after(
                *load,
                grid,
                &[Arg::Input(*image), Arg::Buffer(*to)],
                &[*stored],
            )?;
            check_computed!(reader.read::<u32>(*to)?, colours);
        }
    }
    Ok(())
}
