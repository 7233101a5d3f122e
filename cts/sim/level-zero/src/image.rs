//! Images, their copies, and samplers.

use std::sync::Arc;

use unirt_sim_engine::{Access, Extent, Handles, Kind, Region, engine};
use unirt_sim_spirv::{self as spirv, Addressing, Argument, Format, Number, Swizzle};

use crate::abi::*;
use crate::append::{side, transfer};
use crate::arguments::{Array, Out, Struct};
use crate::command::Command;
use crate::context::{self, Place};
use crate::device::{Device, MAX_ALLOCATION};
use crate::error::{Code, Codes, Result, require, stale};
use crate::list::List;
use crate::usage::Usage;

/// The longest side of an image of one, two and three axes.
const MAX_SIDES: [u32; 3] = [16384, 8192, 2048];
const MAX_LAYERS: u32 = 2048;

pub struct Image {
    place: Place,
    /// Its texels, packed, in device memory that the client has no pointer to.
    start: usize,
    size: [u32; 3],
    format: Format,
    is_writable: bool,
    pub view: spirv::Image,
    pub usage: Usage,
}

pub struct Sampler {
    place: Place,
    pub argument: Argument,
    pub usage: Usage,
}

static IMAGES: Handles<Image> = Handles::new("image");
static SAMPLERS: Handles<Sampler> = Handles::new("sampler");

impl Image {
    /// An image that a command is to use.
    pub fn get_for(place: Place, handle: usize) -> Result<Arc<Self>> {
        let image = IMAGES.get(handle).map_err(stale)?;
        place.admit("image", image.place.context, &[image.place.device]).map(|()| image)
    }

    /// Reports a kernel's write that the image was not made for. Intel's GPUs carry it out.
    pub fn check_writes(&self) {
        if self.view.was_written() && !self.is_writable {
            engine().ledger.forbidden("a launch: it wrote to an image that kernels may only read");
        }
    }

    /// One side of a copy, which without a region is the whole. Layers count as the next axis.
    fn side(&self, part: Option<&ze_image_region_t>) -> Result<(Region, Extent)> {
        let origin = part.map_or([0; 3], |it| [it.originX, it.originY, it.originZ]);
        let sides = part.map_or(self.size, |it| [it.width, it.height, it.depth]);
        require!(!sides.contains(&0), Size, "a region of {sides:?} is empty");
        let size = self.size;
        let fits = (0..3).all(|axis| origin[axis].saturating_add(sides[axis]) <= size[axis]);
        require!(fits, Argument, "{sides:?} from {origin:?} overrun an image of {size:?}");
        let bytes = |[x, y, z]: [u32; 3]| [x as usize * self.format.size(), y as usize, z as usize];
        let (whole, [x, y, z]) = (Region::packed(self.start, bytes(size)), bytes(origin));
        let start = whole.start + x + y * whole.pitch + z * whole.slice_pitch;
        Ok((Region { start, ..whole }, bytes(sides)))
    }
}

impl Sampler {
    /// A sampler that a command is to use.
    pub fn get_for(place: Place, handle: usize) -> Result<Arc<Self>> {
        let sampler = SAMPLERS.get(handle).map_err(stale)?;
        place.admit("sampler", sampler.place.context, &[sampler.place.device]).map(|()| sampler)
    }
}

/// Packed layouts, those of three components and those of media are not supported.
fn format(of: ze_image_format_t) -> Result<Format> {
    let number = match of.type_ {
        ZE_IMAGE_FORMAT_TYPE_UINT => Number::Unsigned,
        ZE_IMAGE_FORMAT_TYPE_SINT => Number::Signed,
        ZE_IMAGE_FORMAT_TYPE_UNORM => Number::Unorm,
        ZE_IMAGE_FORMAT_TYPE_SNORM => Number::Snorm,
        ZE_IMAGE_FORMAT_TYPE_FLOAT => Number::Float,
        other => return Err(Code::Enumeration.because(format!("no format has the type {other}"))),
    };
    let (width, count) = match of.layout {
        ZE_IMAGE_FORMAT_LAYOUT_8 => (1, 1),
        ZE_IMAGE_FORMAT_LAYOUT_16 => (2, 1),
        ZE_IMAGE_FORMAT_LAYOUT_32 => (4, 1),
        ZE_IMAGE_FORMAT_LAYOUT_8_8 => (1, 2),
        ZE_IMAGE_FORMAT_LAYOUT_16_16 => (2, 2),
        ZE_IMAGE_FORMAT_LAYOUT_32_32 => (4, 2),
        ZE_IMAGE_FORMAT_LAYOUT_8_8_8_8 => (1, 4),
        ZE_IMAGE_FORMAT_LAYOUT_16_16_16_16 => (2, 4),
        ZE_IMAGE_FORMAT_LAYOUT_32_32_32_32 => (4, 4),
        _ => return Err(Code::ImageFormat.into()),
    };
    let swizzles = [of.x, of.y, of.z, of.w];
    let are_known = swizzles.iter().all(|&it| it <= ZE_IMAGE_FORMAT_SWIZZLE_X);
    require!(are_known, Enumeration, "the swizzles are {swizzles:?}");
    let channels = swizzles.map(|swizzle| match swizzle {
        ..=ZE_IMAGE_FORMAT_SWIZZLE_A => Swizzle::Component(swizzle as usize),
        ZE_IMAGE_FORMAT_SWIZZLE_1 => Swizzle::One,
        _ => Swizzle::Zero,
    });
    Ok(Format::new(number, width, count, channels).ok_or(Code::ImageFormat)?)
}

/// How many axes an image has, and its size along them, followed by its layers.
fn shape(desc: &ze_image_desc_t) -> Result<(usize, [u32; 3])> {
    let ze_image_desc_t { height, depth, arraylevels, miplevels, flags, .. } = *desc;
    let known = ZE_IMAGE_FLAG_KERNEL_WRITE | ZE_IMAGE_FLAG_BIAS_UNCACHED;
    require!(flags & !known == 0, Enumeration, "the flags are {flags:#x}");
    require!(miplevels == 0, Argument, "the image has {miplevels} mipmap levels");
    let width = desc.width.try_into().unwrap_or(u32::MAX);
    let (axes, size) = match desc.type_ {
        ZE_IMAGE_TYPE_1D => (1, [width, 1, 1]),
        ZE_IMAGE_TYPE_1DARRAY => (1, [width, arraylevels, 1]),
        ZE_IMAGE_TYPE_2D => (2, [width, height, 1]),
        ZE_IMAGE_TYPE_2DARRAY => (2, [width, height, arraylevels]),
        ZE_IMAGE_TYPE_3D => (3, [width, height, depth]),
        other => return Err(Code::Enumeration.because(format!("the device has no type {other}"))),
    };
    let most = |axis| if axis < axes { MAX_SIDES[axes - 1] } else { MAX_LAYERS };
    let fits = (0..3).all(|axis| (1..=most(axis)).contains(&size[axis]));
    require!(fits, UnsupportedSize, "no image of {axes} axes has the size {size:?}");
    Ok((axes, size))
}

/// It has no images of buffers.
pub fn zeDeviceGetImageProperties(
    device: usize,
    out: Struct<ze_device_image_properties_t>,
) -> Result {
    Device::get(device)?;
    out.write(|it| {
        [it.maxImageDims1D, it.maxImageDims2D, it.maxImageDims3D] = MAX_SIDES;
        (it.maxImageArraySlices, it.maxSamplers) = (MAX_LAYERS, 16);
        (it.maxReadImageArgs, it.maxWriteImageArgs) = (128, 128);
    })
}

pub fn zeImageGetProperties(
    device: usize,
    desc: Struct<ze_image_desc_t>,
    out: Struct<ze_image_properties_t>,
) -> Result {
    let desc = Device::get(device).and(desc.read())?;
    let filters = match shape(&desc).and(format(desc.format))?.has_integers() {
        true => ZE_IMAGE_SAMPLER_FILTER_FLAG_POINT,
        false => ZE_IMAGE_SAMPLER_FILTER_FLAG_POINT | ZE_IMAGE_SAMPLER_FILTER_FLAG_LINEAR,
    };
    out.write(|it| it.samplerFilterFlags = filters)
}

pub fn zeImageCreate(
    context: usize,
    device: usize,
    desc: Struct<ze_image_desc_t>,
    out: Out<usize>,
) -> Result {
    let (place, desc) = (Place::get(context, device)?, desc.read()?);
    let ((axes, size), format) = (shape(&desc)?, format(desc.format)?);
    let bytes = size.iter().fold(format.size(), |bytes, &side| bytes * side as usize);
    out.make(|| {
        let allocate = || engine().memory.allocate(Kind::Device, place.device.root, bytes, 0);
        let start = (bytes <= MAX_ALLOCATION).then(allocate).flatten();
        let start = start.ok_or(Code::OutOfDeviceMemory)?;
        let is_writable = desc.flags & ZE_IMAGE_FLAG_KERNEL_WRITE != 0;
        let view = spirv::Image::new(start, format, axes, size);
        let usage = Usage::new("image");
        Ok(IMAGES.insert(Image { place, start, size, format, is_writable, view, usage }))
    })
}

pub fn zeImageDestroy(handle: usize) -> Result {
    let image = IMAGES.get(handle).map_err(stale)?;
    context::destroy(&IMAGES, handle, image.place.context, &image.usage)?;
    engine().memory.free(image.start).map_err(|why| Code::Unknown.because(why))
}

pub fn zeCommandListAppendImageCopyRegion(
    list: usize,
    to: usize,
    from: usize,
    to_part: Option<&ze_image_region_t>,
    from_part: Option<&ze_image_region_t>,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    List::append(list, (signal, n, waits), |list| {
        let (to, from) = (Image::get_for(list.place, to)?, Image::get_for(list.place, from)?);
        require!(to.format == from.format, Argument, "the images' formats differ");
        let ((target, extent), (source, other)) = (to.side(to_part)?, from.side(from_part)?);
        require!(extent == other, Argument, "the regions are of {extent:?} and of {other:?}");
        require!(!target.overlaps(source, extent), Overlap, "the regions overlap");
        Ok(transfer(target, source, extent, vec![to.usage.clone(), from.usage.clone()]))
    })
}

/// A copy between an image and packed memory, to which it needs this access.
fn with_memory(
    place: Place,
    (image, part): (usize, Option<&ze_image_region_t>),
    (address, need): (usize, Access),
) -> Result<Command> {
    require!(address != 0, Null, "the memory is null");
    let image = Image::get_for(place, image)?;
    let (texels, extent) = image.side(part)?;
    let memory = Region::packed(address, extent);
    let mut uses = side(place, memory, extent, need)?;
    uses.push(image.usage.clone());
    let (to, from) = if need == Access::Read { (texels, memory) } else { (memory, texels) };
    Ok(transfer(to, from, extent, uses))
}

pub fn zeCommandListAppendImageCopyToMemory(
    list: usize,
    to: usize,
    from: usize,
    part: Option<&ze_image_region_t>,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    let make = |list: &List| with_memory(list.place, (from, part), (to, Access::ReadWrite));
    List::append(list, (signal, n, waits), make)
}

pub fn zeCommandListAppendImageCopyFromMemory(
    list: usize,
    to: usize,
    from: usize,
    part: Option<&ze_image_region_t>,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    let make = |list: &List| with_memory(list.place, (to, part), (from, Access::Read));
    List::append(list, (signal, n, waits), make)
}

pub fn zeSamplerCreate(
    context: usize,
    device: usize,
    desc: Struct<ze_sampler_desc_t>,
    out: Out<usize>,
) -> Result {
    let place = Place::get(context, device)?;
    let ze_sampler_desc_t { addressMode, filterMode, isNormalized, .. } = desc.read()?;
    let addressing = match addressMode {
        ZE_SAMPLER_ADDRESS_MODE_NONE => Addressing::None,
        ZE_SAMPLER_ADDRESS_MODE_REPEAT => Addressing::Repeat,
        ZE_SAMPLER_ADDRESS_MODE_CLAMP => Addressing::ClampToEdge,
        ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER => Addressing::Clamp,
        ZE_SAMPLER_ADDRESS_MODE_MIRROR => Addressing::RepeatMirrored,
        other => return Err(Code::Enumeration.because(format!("no addressing mode is {other}"))),
    };
    require!(filterMode <= ZE_SAMPLER_FILTER_MODE_LINEAR, Enumeration, "no filter is {filterMode}");
    let is_linear = filterMode == ZE_SAMPLER_FILTER_MODE_LINEAR;
    let sampler = spirv::Sampler { addressing, is_normalized: isNormalized != 0, is_linear };
    let (argument, usage) = (sampler.argument(), Usage::new("sampler"));
    out.make(|| Ok(SAMPLERS.insert(Sampler { place, argument, usage })))
}

pub fn zeSamplerDestroy(handle: usize) -> Result {
    let sampler = SAMPLERS.get(handle).map_err(stale)?;
    context::destroy(&SAMPLERS, handle, sampler.place.context, &sampler.usage)
}
