//! Images and samplers. The driver moves an image between the context's devices.

use unirt_runtime::ur_api::{
    ImageChannelOrder as Order, ImageChannelType as Type, SamplerAddressingMode as Addressing,
    SamplerFilterMode as Filter,
};

use crate::{memory::memory_flags, prelude::*};

const KINDS: [(MemType, cl_mem_object_type); 5] = [
    (MemType::IMAGE1D, CL_MEM_OBJECT_IMAGE1D),
    (MemType::IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY),
    (MemType::IMAGE2D, CL_MEM_OBJECT_IMAGE2D),
    (MemType::IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY),
    (MemType::IMAGE3D, CL_MEM_OBJECT_IMAGE3D),
];

const ORDERS: [(Order, cl_channel_order); 13] = [
    (Order::A, CL_A),
    (Order::R, CL_R),
    (Order::RG, CL_RG),
    (Order::RA, CL_RA),
    (Order::RGB, CL_RGB),
    (Order::RGBX, CL_RGBx),
    (Order::RGBA, CL_RGBA),
    (Order::BGRA, CL_BGRA),
    (Order::ARGB, CL_ARGB),
    (Order::ABGR, CL_ABGR),
    (Order::INTENSITY, CL_INTENSITY),
    (Order::LUMINANCE, CL_LUMINANCE),
    (Order::SRGBA, CL_sRGBA),
];

const TYPES: [(Type, cl_channel_type); 15] = [
    (Type::SNORM_INT8, CL_SNORM_INT8),
    (Type::SNORM_INT16, CL_SNORM_INT16),
    (Type::UNORM_INT8, CL_UNORM_INT8),
    (Type::UNORM_INT16, CL_UNORM_INT16),
    (Type::UNORM_SHORT_565, CL_UNORM_SHORT_565),
    (Type::UNORM_SHORT_555, CL_UNORM_SHORT_555),
    (Type::INT_101010, CL_UNORM_INT_101010),
    (Type::SIGNED_INT8, CL_SIGNED_INT8),
    (Type::SIGNED_INT16, CL_SIGNED_INT16),
    (Type::SIGNED_INT32, CL_SIGNED_INT32),
    (Type::UNSIGNED_INT8, CL_UNSIGNED_INT8),
    (Type::UNSIGNED_INT16, CL_UNSIGNED_INT16),
    (Type::UNSIGNED_INT32, CL_UNSIGNED_INT32),
    (Type::HALF_FLOAT, CL_HALF_FLOAT),
    (Type::FLOAT, CL_FLOAT),
];

const ADDRESSING: [(Addressing, cl_addressing_mode); 5] = [
    (Addressing::NONE, CL_ADDRESS_NONE),
    (Addressing::CLAMP_TO_EDGE, CL_ADDRESS_CLAMP_TO_EDGE),
    (Addressing::CLAMP, CL_ADDRESS_CLAMP),
    (Addressing::REPEAT, CL_ADDRESS_REPEAT),
    (Addressing::MIRRORED_REPEAT, CL_ADDRESS_MIRRORED_REPEAT),
];

const FILTERS: [(Filter, cl_filter_mode); 2] =
    [(Filter::NEAREST, CL_FILTER_NEAREST), (Filter::LINEAR, CL_FILTER_LINEAR)];

/// OpenCL's value for one of UR's, or 0, which drivers refuse.
fn to_cl<T: PartialEq>(table: &[(T, u32)], value: T) -> u32 {
    table.iter().find(|row| row.0 == value).map_or(0, |row| row.1)
}

fn from_cl<T: Copy>(table: &[(T, u32)], value: u32) -> Option<T> {
    table.iter().find(|row| row.1 == value).map(|row| row.0)
}

/// A `cl_mem` that is an image.
struct Image(Id<Buffer>);

impl Resource for Image {
    fn handle(&self) -> NativeHandle {
        self.0.get() as NativeHandle
    }
}

struct Sampler {
    id: Id<Self>,
}
counted!(Sampler, clRetainSampler, clReleaseSampler);

impl Resource for Sampler {
    fn handle(&self) -> NativeHandle {
        self.native()
    }
}

/// The row and slice pitches as OpenCL takes them: the layers of a 1D array are slices, and an
/// image without slices has 0.
fn pitches(shape: &ImageShape, Pixels { row, slice, .. }: Pixels) -> (usize, usize) {
    match shape.kind {
        MemType::IMAGE1D | MemType::IMAGE2D => (row, 0),
        // Drivers disagree on which of the two they step by.
        MemType::IMAGE1D_ARRAY => (row, row),
        _ => (row, slice),
    }
}

/// NVIDIA's driver ignores gaps between slices when it uses the application's memory. UR cannot map
/// an image, so a copy serves as well.
fn flags_for(shape: &ImageShape, flags: MemFlags, host: Option<Pixels>) -> cl_mem_flags {
    let flags = memory_flags(flags);
    let has_gaps = |host: Pixels| shape.size[2] > 1 && host.slice != host.row * shape.size[1];
    if flags & CL_MEM_USE_HOST_PTR != 0 && host.is_some_and(has_gaps) {
        return flags & !CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    }
    flags
}

impl Context {
    /// Fails unless the driver lists the format. Drivers refuse others with various codes, or not
    /// at all.
    fn check_format(&self, shape: &ImageShape, flags: MemFlags, format: [u32; 2]) -> Result {
        let (id, kind, flags) = (self.id.get(), to_cl(&KINDS, shape.kind), memory_flags(flags));
        let access = flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
        // More than there are orders times types.
        let (mut listed, mut count) = ([[0_u32; 2]; 1024], 0);
        let (room, to) = (listed.len() as u32, listed.as_mut_ptr().cast());
        // SAFETY: a format is two such numbers, and there is room for as many as it says.
        unsafe { cl!(clGetSupportedImageFormats(id, access, kind, room, to, &raw mut count)) }?;
        require!(
            listed.iter().take(count as usize).any(|&it| it == format),
            ERROR_UNSUPPORTED_IMAGE_FORMAT,
            "the driver has no {:?} with {:?} of {:?}",
            shape.kind,
            shape.format.channelOrder,
            shape.format.channelType
        );
        Ok(())
    }
}

// SAFETY: see `OpenCl`.
unsafe impl Images<OpenCl> for Context {
    fn serve_all_devices(&self) -> bool {
        true
    }

    fn take_pitches(&self) -> bool {
        true
    }

    unsafe fn create_image(
        &self,
        _: &Device,
        shape: &ImageShape,
        flags: MemFlags,
        host: Option<Pixels>,
    ) -> Result<Arc<dyn Resource>> {
        let format =
            [to_cl(&ORDERS, shape.format.channelOrder), to_cl(&TYPES, shape.format.channelType)];
        self.check_format(shape, flags, format)?;
        let [x, y, z] = shape.size;
        let (row, slice) = host.map_or((0, 0), |host| pitches(shape, host));
        let description = cl_image_desc {
            image_type: to_cl(&KINDS, shape.kind),
            image_width: x,
            image_height: if shape.kind == MemType::IMAGE1D_ARRAY { 1 } else { y },
            image_depth: if shape.kind == MemType::IMAGE3D { z } else { 1 },
            image_array_size: match shape.kind {
                MemType::IMAGE1D_ARRAY => y,
                MemType::IMAGE2D_ARRAY => z,
                _ => 0,
            },
            image_row_pitch: row,
            image_slice_pitch: slice,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: ptr::null_mut(),
        };
        let flags = flags_for(shape, flags, host);
        let format = format.as_ptr().cast();
        let host = host.map_or(ptr::null_mut(), |host| host.start.as_ptr().cast());
        // SAFETY: the caller's promise, and a format is two such numbers.
        let id = unsafe {
            Id::adopt(create!(clCreateImage(self.id.get(), flags, format, &description, host))?)
        };
        Ok(Arc::new(Image(id)))
    }

    unsafe fn import_image(&self, image: Import, shape: &ImageShape) -> Result<Arc<dyn Resource>> {
        let id = image.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetMemObjectInfo(id, CL_MEM_CONTEXT)))?;
            let kind = from_cl(&KINDS, query!(clGetMemObjectInfo(id, CL_MEM_TYPE))?);
            let is_same = kind == Some(shape.kind);
            require!(is_same, ERROR_INVALID_MEM_OBJECT, "the handle is no {:?}", shape.kind);
            // The size of a pixel decides how much of the application's memory a read fills.
            let pixel: usize = query!(clGetImageInfo(id, CL_IMAGE_ELEMENT_SIZE))?;
            require!(
                pixel == shape.pixel,
                ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                "the image's pixels have {pixel} bytes, and those of pImageFormat have {}",
                shape.pixel
            );
            Ok(Arc::new(Image(Id::import(image)?)))
        }
    }

    fn create_sampler(&self, _: &Device, mode: SamplerMode) -> Result<Arc<dyn Resource>> {
        // What repeats on coordinates that count pixels is undefined, and PoCL refuses to make it.
        let addressing = match mode.addressing {
            Addressing::REPEAT | Addressing::MIRRORED_REPEAT if !mode.normalized => {
                CL_ADDRESS_CLAMP_TO_EDGE
            }
            other => to_cl(&ADDRESSING, other),
        };
        let (normalized, filter) = (mode.normalized.into(), to_cl(&FILTERS, mode.filter));
        // SAFETY: the context is live.
        let id = unsafe {
            Id::adopt(create!(clCreateSampler(self.id.get(), normalized, addressing, filter))?)
        };
        Ok(Arc::new(Sampler { id }))
    }

    unsafe fn import_sampler(
        &self,
        sampler: Import,
    ) -> Result<(Arc<dyn Resource>, Option<SamplerMode>)> {
        let id = sampler.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetSamplerInfo(id, CL_SAMPLER_CONTEXT)))?;
            let ask = |name| -> Result<u32> { query!(clGetSamplerInfo(id, name)) };
            let normalized = ask(CL_SAMPLER_NORMALIZED_COORDS)? != 0;
            let mode = from_cl(&ADDRESSING, ask(CL_SAMPLER_ADDRESSING_MODE)?)
                .zip(from_cl(&FILTERS, ask(CL_SAMPLER_FILTER_MODE)?))
                .map(|(addressing, filter)| SamplerMode { normalized, addressing, filter });
            Ok((Arc::new(Sampler { id: Id::import(sampler)? }), mode))
        }
    }

    unsafe fn move_pixels(
        &self,
        queue: &Queue,
        what: ImageMove,
        extent: [usize; 3],
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        let (id, extent) = (|place: ImagePlace| place.image.handle() as cl_mem, extent.as_ptr());
        let source = match what {
            ImageMove::Write { from, .. } => Some(from.start.as_ptr()),
            _ => None,
        };
        // SAFETY: the runtime has checked the move, and the caller vouches for its addresses.
        let submitted = queue.with_source(source, wait, want_event, |on| unsafe {
            match what {
                ImageMove::Read { to, from } => {
                    let ((row, slice), at) = (pitches(from.shape, to), from.origin.as_ptr());
                    let to = to.start.as_ptr().cast();
                    enqueue!(on, clEnqueueReadImage(id(from), CL_FALSE, at, extent, row, slice, to))
                }
                ImageMove::Write { to, from } => {
                    let ((row, slice), at) = (pitches(to.shape, from), to.origin.as_ptr());
                    let from = from.start.as_ptr().cast();
                    enqueue!(
                        on,
                        clEnqueueWriteImage(id(to), CL_FALSE, at, extent, row, slice, from)
                    )
                }
                ImageMove::Copy { to, from } => {
                    let (from_at, to_at) = (from.origin.as_ptr(), to.origin.as_ptr());
                    enqueue!(on, clEnqueueCopyImage(id(from), id(to), from_at, to_at, extent))
                }
            }
        });
        Ok(submitted?.1)
    }
}
