//! Images and samplers. Each belongs to one device.

use unirt_runtime::ur_api::{
    ImageChannelOrder as Order, ImageChannelType as Type, SamplerAddressingMode as Addressing,
};

use crate::prelude::*;

impl<T: Kind + 'static> Resource for Object<T> {
    fn handle(&self) -> NativeHandle {
        self.get() as NativeHandle
    }
}

/// The driver's format, for those that kernels can both read and write.
#[rustfmt::skip]
fn format(shape: &ImageShape) -> Option<ze_image_format_t> {
    let ImageFormat { channelOrder: order, channelType: channel } = shape.format;
    let [r, g, b] = [ZE_IMAGE_FORMAT_SWIZZLE_R, ZE_IMAGE_FORMAT_SWIZZLE_G, ZE_IMAGE_FORMAT_SWIZZLE_B];
    let [a, zero, one] = [ZE_IMAGE_FORMAT_SWIZZLE_A, ZE_IMAGE_FORMAT_SWIZZLE_0, ZE_IMAGE_FORMAT_SWIZZLE_1];
    let (channels, [x, y, z, w]) = match order {
        Order::R    => (1, [r, zero, zero, one]),
        Order::RG   => (2, [r, g, zero, one]),
        Order::RGBA => (4, [r, g, b, a]),
        Order::BGRA => (4, [b, g, r, a]),
        _ => return None,
    };
    let type_ = match channel {
        Type::UNSIGNED_INT8 | Type::UNSIGNED_INT16 | Type::UNSIGNED_INT32 => ZE_IMAGE_FORMAT_TYPE_UINT,
        Type::SIGNED_INT8 | Type::SIGNED_INT16 | Type::SIGNED_INT32       => ZE_IMAGE_FORMAT_TYPE_SINT,
        Type::UNORM_INT8 | Type::UNORM_INT16 => ZE_IMAGE_FORMAT_TYPE_UNORM,
        Type::SNORM_INT8 | Type::SNORM_INT16 => ZE_IMAGE_FORMAT_TYPE_SNORM,
        Type::HALF_FLOAT | Type::FLOAT       => ZE_IMAGE_FORMAT_TYPE_FLOAT,
        _ => return None,
    };
    let layout = match (channels, shape.pixel / channels) {
        (1, 1) => ZE_IMAGE_FORMAT_LAYOUT_8,
        (1, 2) => ZE_IMAGE_FORMAT_LAYOUT_16,
        (1, _) => ZE_IMAGE_FORMAT_LAYOUT_32,
        (2, 1) => ZE_IMAGE_FORMAT_LAYOUT_8_8,
        (2, 2) => ZE_IMAGE_FORMAT_LAYOUT_16_16,
        (2, _) => ZE_IMAGE_FORMAT_LAYOUT_32_32,
        (_, 1) => ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8,
        (_, 2) => ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16,
        (_, _) => ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32,
    };
    Some(ze_image_format_t { layout, type_, x, y, z, w })
}

// SAFETY: see `LevelZero`.
unsafe impl Images<LevelZero> for Context {
    fn serve_all_devices(&self) -> bool {
        false
    }

    fn take_pitches(&self) -> bool {
        false
    }

    unsafe fn create_image(
        &self,
        device: &Device,
        shape: &ImageShape,
        flags: MemFlags,
        _: Option<Pixels>,
    ) -> Result<Arc<dyn Resource>> {
        let ImageFormat { channelOrder: order, channelType: channel } = shape.format;
        let Some(format) = format(shape) else {
            fail!(
                ERROR_UNSUPPORTED_IMAGE_FORMAT,
                "Level Zero has no {order:?} images of {channel:?}"
            )
        };
        let [_, y, z] = shape.size.map(|side| side as u32);
        let (type_, height, depth, layers) = match shape.kind {
            MemType::IMAGE1D => (ZE_IMAGE_TYPE_1D, 1, 1, 0),
            MemType::IMAGE1D_ARRAY => (ZE_IMAGE_TYPE_1DARRAY, 1, 1, y),
            MemType::IMAGE2D => (ZE_IMAGE_TYPE_2D, y, 1, 0),
            MemType::IMAGE2D_ARRAY => (ZE_IMAGE_TYPE_2DARRAY, y, 1, z),
            _ => (ZE_IMAGE_TYPE_3D, y, z, 0),
        };
        let description = tagged!(
            ze_image_desc_t: ZE_STRUCTURE_TYPE_IMAGE_DESC,
            flags: if flags.contains(MemFlags::READ_ONLY) { 0 } else { ZE_IMAGE_FLAG_KERNEL_WRITE },
            type_: type_,
            format: format,
            width: shape.size[0] as u64,
            height: height,
            depth: depth,
            arraylevels: layers,
        );
        // SAFETY: the context and the device are live.
        let create =
            |to| unsafe { ze!(zeImageCreate?(self.get(), device.get(), &description, to)) };
        Object::create(create).map(|image| Arc::new(image) as _)
    }

    unsafe fn import_image(&self, image: Import, _: &ImageShape) -> Result<Arc<dyn Resource>> {
        // SAFETY: the caller's promise.
        Ok(Arc::new(unsafe { Object::<_ze_image_handle_t>::import(image) }))
    }

    fn create_sampler(&self, device: &Device, mode: SamplerMode) -> Result<Arc<dyn Resource>> {
        let is_linear = mode.filter == SamplerFilterMode::LINEAR;
        let description = tagged!(
            ze_sampler_desc_t: ZE_STRUCTURE_TYPE_SAMPLER_DESC,
            addressMode: match mode.addressing {
                Addressing::CLAMP_TO_EDGE => ZE_SAMPLER_ADDRESS_MODE_CLAMP,
                Addressing::CLAMP => ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                Addressing::REPEAT => ZE_SAMPLER_ADDRESS_MODE_REPEAT,
                Addressing::MIRRORED_REPEAT => ZE_SAMPLER_ADDRESS_MODE_MIRROR,
                _ => ZE_SAMPLER_ADDRESS_MODE_NONE,
            },
            filterMode: if is_linear { ZE_SAMPLER_FILTER_MODE_LINEAR } else { ZE_SAMPLER_FILTER_MODE_NEAREST },
            isNormalized: mode.normalized.into(),
        );
        // SAFETY: the context and the device are live.
        let create =
            |to| unsafe { ze!(zeSamplerCreate?(self.get(), device.get(), &description, to)) };
        Object::create(create).map(|sampler| Arc::new(sampler) as _)
    }

    unsafe fn import_sampler(
        &self,
        sampler: Import,
    ) -> Result<(Arc<dyn Resource>, Option<SamplerMode>)> {
        // SAFETY: the caller's promise.
        Ok((Arc::new(unsafe { Object::<_ze_sampler_handle_t>::import(sampler) }), None))
    }

    unsafe fn move_pixels(
        &self,
        queue: &Queue,
        what: ImageMove,
        extent: [usize; 3],
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        let transfer = Transfer::new(what, extent);
        // SAFETY: the caller's promise, and the stream gives a locked list and live events.
        queue.append(wait, want_event, move |at| at.add(|ends| unsafe { transfer.append(ends) }))
    }
}

/// An image's handle, and a region of it.
type Part = (NativeHandle, ze_image_region_t);

/// A move of pixels that borrows nothing, since it may have to wait on the host.
#[derive(Clone, Copy)]
enum Transfer {
    Read { to: usize, from: Part },
    Write { to: Part, from: usize },
    Copy { to: Part, from: Part },
}

impl Transfer {
    fn new(what: ImageMove, extent: [usize; 3]) -> Self {
        let [width, height, depth] = extent.map(|side| side as u32);
        let part = |place: ImagePlace| {
            let [x, y, z] = place.origin.map(|it| it as u32);
            let region =
                ze_image_region_t { originX: x, originY: y, originZ: z, width, height, depth };
            (place.image.handle(), region)
        };
        let address = |pixels: Pixels| pixels.start.as_ptr() as usize;
        match what {
            ImageMove::Read { to, from } => Self::Read { to: address(to), from: part(from) },
            ImageMove::Write { to, from } => Self::Write { to: part(to), from: address(from) },
            ImageMove::Copy { to, from } => Self::Copy { to: part(to), from: part(from) },
        }
    }

    /// # Safety
    /// Both ends stay valid until it completes, and no other thread uses the list.
    unsafe fn append(self, Ends { list, signal, count, wait }: Ends) -> Result {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Read { to, from: (from, region) } => {
                    ze!(zeCommandListAppendImageCopyToMemory?(
                        list, to as _, from as _, &region, signal, count, wait
                    ))
                }
                Self::Write { to: (to, region), from } => {
                    ze!(zeCommandListAppendImageCopyFromMemory?(
                        list, to as _, from as _, &region, signal, count, wait
                    ))
                }
                Self::Copy { to: (to, to_box), from: (from, from_box) } => {
                    ze!(zeCommandListAppendImageCopyRegion?(
                        list, to as _, from as _, &to_box, &from_box, signal, count, wait
                    ))
                }
            }
        }
    }
}
