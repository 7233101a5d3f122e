//! Images as kernels see them: the table through which they read and write texels.

use std::slice;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use unirt_translate::abi::{ImageAccess, ImageTable};

use crate::texel::Texel;
use crate::{Argument, Format, Sampler};

/// The bytes of any texel outside an image.
const BORDER: [u8; 16] = [0; 16];

/// A view of packed texels in somebody else's memory.
#[repr(C)]
pub struct Image {
    /// First, so that its address is the image's.
    table: ImageTable,
    start: usize,
    format: Format,
    axes: usize,
    was_written: AtomicBool,
}

impl Image {
    /// `size` has the texels along each of the `axes`, then an array's layers, and then ones.
    pub fn new(start: usize, format: Format, axes: usize, size: [u32; 3]) -> Self {
        let (data_type, order) = (format.data_type as u32, format.order() as u32);
        let table = ImageTable { read, write, size, data_type, order };
        Self { table, start, format, axes, was_written: false.into() }
    }

    /// What a kernel's parameter is given for it. It must not move while the kernel runs.
    pub fn argument(&self) -> Argument {
        Argument::Bytes((self as *const Self as usize).to_ne_bytes().into())
    }

    /// Whether a kernel has written to it since this was last asked.
    pub fn was_written(&self) -> bool {
        self.was_written.swap(false, Relaxed)
    }

    /// Where a texel is, unless it is outside.
    fn address(&self, place: [i64; 3]) -> Option<usize> {
        let mut sides = place.into_iter().zip(self.table.size.map(i64::from)).rev();
        let index = sides
            .try_fold(0, |outer, (at, side)| (0..side).contains(&at).then(|| outer * side + at))?;
        Some(self.start + index as usize * self.format.size())
    }

    /// The layer that a coordinate beyond the image's axes chooses.
    fn layer(&self, coordinates: [f64; 3], axis: usize) -> i64 {
        (coordinates[axis].round_ties_even() as i64).clamp(0, i64::from(self.table.size[axis]) - 1)
    }

    fn sample(&self, sampler: Sampler, at: [f64; 3], fetch: impl Fn([i64; 3]) -> Texel) -> Texel {
        let taps: [_; 3] = std::array::from_fn(|axis| match axis < self.axes {
            true => sampler.taps(at[axis], self.table.size[axis]),
            false => [(self.layer(at, axis), 1.0); 2],
        });
        if !sampler.is_linear || self.format.has_integers() {
            return fetch(taps.map(|[(first, _), _]| first));
        }
        let mut sum = [0.0; 4];
        for corner in 0..1 << self.axes {
            let taps: [_; 3] = std::array::from_fn(|axis| taps[axis][corner >> axis & 1]);
            let weight: f32 = taps.iter().map(|(_, weight)| weight).product();
            for (sum, channel) in sum.iter_mut().zip(fetch(taps.map(|(index, _)| index))) {
                *sum += weight * f32::from_bits(channel);
            }
        }
        sum.map(f32::to_bits)
    }
}

/// # Safety
/// The table is an [`Image`]'s, whose texels are within reach.
unsafe extern "C" fn read(table: *const ImageTable, access: &mut ImageAccess) {
    // SAFETY: the caller's promise.
    let image = unsafe { &*table.cast::<Image>() };
    let fetch = |place| {
        // SAFETY: the caller's promise, and the address is that of a texel.
        let bytes = |at| unsafe { slice::from_raw_parts(at as *const u8, image.format.size()) };
        image.format.decode(image.address(place).map_or(&BORDER, bytes))
    };
    access.texel.write(image.sample(Sampler::from_bits(access.sampler), access.coordinates, fetch));
}

/// A write outside the image does nothing.
///
/// # Safety
/// As for [`read`], and the texel is set.
unsafe extern "C" fn write(table: *const ImageTable, access: &mut ImageAccess) {
    // SAFETY: the caller's promise.
    let (image, texel) = unsafe { (&*table.cast::<Image>(), access.texel.assume_init()) };
    let place = std::array::from_fn(|axis| match axis < image.axes {
        true => access.coordinates[axis] as i64,
        false => image.layer(access.coordinates, axis),
    });
    image.was_written.store(true, Relaxed);
    if let Some(at) = image.address(place) {
        // SAFETY: the caller's promise, and the address is that of a texel.
        let bytes = unsafe { slice::from_raw_parts_mut(at as *mut u8, image.format.size()) };
        image.format.encode(texel, bytes);
    }
}
