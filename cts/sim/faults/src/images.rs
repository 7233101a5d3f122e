//! The stage for images and samplers, on devices that have them.

use std::array;
use std::ptr::{null, null_mut};

use ur_api::*;

use crate::bench::{Bench, WORDS, has, host, words};
use crate::call::Outcome;

pub fn images(devices: &[DeviceHandle]) -> Outcome {
    if !has(devices[0], DeviceInfo::IMAGE_SUPPORT)? {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (context, queue) = (*bench.context, bench.queue());
    let _sampler = create!(urSamplerCreate(context, &SamplerDesc::default()));
    let format = ImageFormat {
        channelOrder: ImageChannelOrder::RGBA,
        channelType: ImageChannelType::UNSIGNED_INT8,
    };
    let shape = ImageDesc { r#type: MemType::IMAGE2D, width: 4, height: 4, ..Default::default() };
    let image = || {
        Ok(create!(urMemImageCreate(context, MemFlags::READ_WRITE, &format, &shape, null_mut())))
    };
    let (first, second) = (image()?, image()?);
    let (start, whole) = (RectOffset::default(), RectRegion { width: 4, height: 4, depth: 1 });
    let (pixels, seen) = (host(array::from_fn(|at| at as u32)), host([0; WORDS]));
    ur!(urEnqueueMemImageWrite(
        queue,
        *first,
        false,
        start,
        whole,
        0,
        0,
        pixels,
        0,
        null(),
        null_mut()
    ))?;
    ur!(urEnqueueMemImageCopy(queue, *first, *second, start, start, whole, 0, null(), null_mut()))?;
    ur!(urEnqueueMemImageRead(
        queue,
        *second,
        true,
        start,
        whole,
        0,
        0,
        seen,
        0,
        null(),
        null_mut()
    ))?;
    assert_eq!(words(seen), words(pixels));
    Ok(())
}
