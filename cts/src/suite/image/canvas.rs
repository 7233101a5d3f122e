//! An image, beside a model of what it must hold.

use std::ffi::CStr;

use crate::harness::{commands::*, prelude::*};

pub const KERNELS: Module = Module { kernels: spirv!("images"), shaders: None };

/// A kind of image with its size. The layers of an array lie along its first unused axis.
#[derive(Clone, Copy, Debug)]
pub struct Shape(pub MemType, pub [usize; 3]);

pub const PLANE: Shape = Shape(MemType::IMAGE2D, [12, 6, 1]);
pub const VOLUME: Shape = Shape(MemType::IMAGE3D, [8, 6, 4]);
pub const SHAPES: [Shape; 5] = [
    Shape(MemType::IMAGE1D, [20, 1, 1]),
    Shape(MemType::IMAGE1D_ARRAY, [10, 4, 1]),
    PLANE,
    Shape(MemType::IMAGE2D_ARRAY, [6, 4, 8]),
    VOLUME,
];

/// A format, with the bytes of a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Format(pub ImageChannelOrder, pub ImageChannelType, pub usize);

pub const BYTES: Format = Format(ImageChannelOrder::RGBA, ImageChannelType::UNSIGNED_INT8, 4);
pub const FLOATS: Format = Format(ImageChannelOrder::RGBA, ImageChannelType::FLOAT, 16);

impl Format {
    pub fn raw(self) -> ImageFormat {
        ImageFormat { channelOrder: self.0, channelType: self.1 }
    }
}

impl Shape {
    /// With 0 for each size that the kind of image lacks.
    pub fn describe(self) -> ImageDesc {
        let Self(r#type, [width, y, z]) = self;
        let (height, depth, layers) = match r#type {
            MemType::IMAGE1D => (0, 0, 0),
            MemType::IMAGE1D_ARRAY => (0, 0, y),
            MemType::IMAGE2D => (y, 0, 0),
            MemType::IMAGE2D_ARRAY => (y, 0, z),
            _ => (y, z, 0),
        };
        ImageDesc { r#type, width, height, depth, arraySize: layers, ..Default::default() }
    }

    /// The row and slice pitches that UR takes for these steps along y and z.
    pub fn pitches(self, Layout { row, slice }: Layout) -> (usize, usize) {
        match self.0 {
            MemType::IMAGE1D | MemType::IMAGE2D => (row, 0),
            MemType::IMAGE1D_ARRAY => (0, row),
            _ => (row, slice),
        }
    }

    pub fn whole(self) -> Area {
        Area { origin: [0; 3], extent: self.1 }
    }

    /// A box that touches no edge, where the axis has room for that.
    pub fn middle(self) -> Area {
        Area { origin: self.1.map(|size| size / 4), extent: self.1.map(|size| size.div_ceil(2)) }
    }
}

/// A box of pixels.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub origin: [usize; 3],
    pub extent: [usize; 3],
}

impl Area {
    pub fn offset(self) -> RectOffset {
        let [x, y, z] = self.origin.map(|it| it as u64);
        RectOffset { x, y, z }
    }

    pub fn region(self) -> RectRegion {
        let [width, height, depth] = self.extent.map(|it| it as u64);
        RectRegion { width, height, depth }
    }

    /// The host's memory for it, with so many spare pixels after a row and rows after a slice.
    pub fn layout(self, format: Format, [pixels, rows]: [usize; 2]) -> Layout {
        let row = (self.extent[0] + pixels) * format.2;
        Layout { row, slice: row * (self.extent[1] + rows) }
    }
}

/// Bytes for a step along y and along z.
#[derive(Clone, Copy)]
pub struct Layout {
    pub row: usize,
    pub slice: usize,
}

impl On {
    pub fn read_image(
        self,
        image: MemHandle,
        blocking: bool,
        area: Area,
        (row, slice): (usize, usize),
        to: *mut c_void,
    ) -> Outcome<Status> {
        let (Self { queue, count, wait, event }, at, size) = (self, area.offset(), area.region());
        Ok(call!(urEnqueueMemImageRead(
            queue, image, blocking, at, size, row, slice, to, count, wait, event
        )))
    }

    pub fn write_image(
        self,
        image: MemHandle,
        blocking: bool,
        area: Area,
        (row, slice): (usize, usize),
        from: *mut c_void,
    ) -> Outcome<Status> {
        let (Self { queue, count, wait, event }, at, size) = (self, area.offset(), area.region());
        Ok(call!(urEnqueueMemImageWrite(
            queue, image, blocking, at, size, row, slice, from, count, wait, event
        )))
    }

    pub fn copy_image(
        self,
        from: MemHandle,
        area: Area,
        to: MemHandle,
        origin: [usize; 3],
    ) -> Outcome<Status> {
        let Self { queue, count, wait, event } = self;
        let (from_at, to_at, size) =
            (area.offset(), Area { origin, ..area }.offset(), area.region());
        Ok(call!(urEnqueueMemImageCopy(queue, from, to, from_at, to_at, size, count, wait, event)))
    }
}

/// What an image must hold.
#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Model {
    pub fn random(shape: Shape, format: Format, seed: u64) -> Self {
        Self {
            shape,
            format,
            bytes: Random(seed).bytes(shape.1.iter().product::<usize>() * format.2),
        }
    }

    /// Where each row of a box is, in the model and in memory of that layout.
    fn rows(&self, area: Area, layout: Layout) -> Vec<[std::ops::Range<usize>; 2]> {
        let (own, pixel) = (self.shape.whole().layout(self.format, [0; 2]), self.format.2);
        let Area { origin: [left, top, front], extent: [width, rows, slices] } = area;
        let row = |y: usize, z: usize| {
            let inside = left * pixel + (top + y) * own.row + (front + z) * own.slice;
            [inside, y * layout.row + z * layout.slice].map(|at| at..at + width * pixel)
        };
        (0..slices * rows).map(|index| row(index % rows, index / rows)).collect()
    }

    /// A box in memory of that layout, whose gaps hold [`GAP`].
    pub fn get(&self, area: Area, layout: Layout) -> Vec<u8> {
        let mut memory = vec![GAP; layout.slice * area.extent[2]];
        for [inside, outside] in self.rows(area, layout) {
            memory[outside].copy_from_slice(&self.bytes[inside]);
        }
        memory
    }

    pub fn put(&mut self, area: Area, layout: Layout, memory: &[u8]) {
        for [inside, outside] in self.rows(area, layout) {
            self.bytes[inside].copy_from_slice(&memory[outside]);
        }
    }

    /// An image that starts with these pixels.
    pub fn create(&self, bench: &Bench) -> Outcome<Owned<MemHandle>> {
        let (format, description) = (self.format.raw(), self.shape.describe());
        let (flags, host) = (MemFlags::ALLOC_COPY_HOST_POINTER, source(&self.bytes));
        Ok(create!(urMemImageCreate(*bench.context, flags, &format, &description, host)))
    }

    /// Writes new pixels into a box of the image, and of the model.
    pub fn paint(
        &mut self,
        bench: &Bench,
        image: MemHandle,
        area: Area,
        gaps: [usize; 2],
        seed: u64,
    ) -> Outcome {
        let layout = area.layout(self.format, gaps);
        let (memory, pitches) =
            (Random(seed).bytes(layout.slice * area.extent[2]), self.shape.pitches(layout));
        statuses! { SUCCESS: On::new(bench).write_image(image, true, area, pitches, source(&memory)); }
        self.put(area, layout, &memory);
        Ok(())
    }

    /// Checks a box of the image, and that reading it leaves the gaps alone.
    pub fn check_area(
        &self,
        bench: &Bench,
        image: MemHandle,
        area: Area,
        gaps: [usize; 2],
    ) -> Outcome {
        let layout = area.layout(self.format, gaps);
        let pitches = if gaps == [0; 2] { (0, 0) } else { self.shape.pitches(layout) };
        let mut seen = vec![GAP; layout.slice * area.extent[2]];
        statuses! { SUCCESS: On::new(bench).read_image(image, true, area, pitches, target(&mut seen)); }
        check_computed!(seen, self.get(area, layout));
        Ok(())
    }

    pub fn check(&self, bench: &Bench, image: MemHandle) -> Outcome {
        self.check_area(bench, image, self.shape.whole(), [0; 2])
    }
}

/// What lies between rows.
const GAP: u8 = 0xa5;

pub fn needs_images(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::IMAGE_SUPPORT)?, "images");
    Ok(())
}

/// A bench on a device that claims images.
pub fn bench(env: &Env) -> Outcome<Bench> {
    needs_images(env).and_then(|()| env.bench())
}

pub fn kernel(program: ProgramHandle, name: &CStr) -> Outcome<Owned<KernelHandle>> {
    Ok(create!(urKernelCreate(program, name.as_ptr())))
}

/// The bytes of some numbers.
pub fn bytes_of(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_ne_bytes()).collect()
}
