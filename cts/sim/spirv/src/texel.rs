//! Formats of texels, and OpenCL's conversions between them and what a kernel sees.

use unirt_il::spirv::{ImageChannelDataType, ImageChannelOrder};

/// The bits of red, green, blue and alpha: floats, unless the format has plain integers.
pub type Texel = [u32; 4];

/// What the bits of a component mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// An integer without a sign.
    Unsigned,
    /// An integer with one.
    Signed,
    /// A fraction from 0 to 1.
    Unorm,
    /// A fraction from -1 to 1.
    Snorm,
    /// A float or a half.
    Float,
}

/// Where a channel comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swizzle {
    /// The component at this place in memory. One that the format lacks is 0, or 1 if the fourth.
    Component(usize),
    /// Always 0.
    Zero,
    /// Always 1.
    One,
}

/// How a texel lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    number: Number,
    /// The bytes of a component.
    width: usize,
    count: usize,
    channels: [Swizzle; 4],
    pub(crate) data_type: ImageChannelDataType,
}

impl Format {
    /// That of `count` components of `width` bytes, if OpenCL has such a data type.
    pub fn new(number: Number, width: usize, count: usize, channels: [Swizzle; 4]) -> Option<Self> {
        use ImageChannelDataType::*;
        let data_type = match (number, width) {
            (Number::Unsigned, 1) => UnsignedInt8,
            (Number::Unsigned, 2) => UnsignedInt16,
            (Number::Unsigned, 4) => UnsignedInt32,
            (Number::Signed, 1) => SignedInt8,
            (Number::Signed, 2) => SignedInt16,
            (Number::Signed, 4) => SignedInt32,
            (Number::Unorm, 1) => UnormInt8,
            (Number::Unorm, 2) => UnormInt16,
            (Number::Snorm, 1) => SnormInt8,
            (Number::Snorm, 2) => SnormInt16,
            (Number::Float, 2) => HalfFloat,
            (Number::Float, 4) => Float,
            _ => return None,
        };
        let channels = channels.map(|channel| match channel {
            Swizzle::Component(3) if count < 4 => Swizzle::One,
            Swizzle::Component(place) if place >= count => Swizzle::Zero,
            other => other,
        });
        Some(Self { number, width, count, channels, data_type })
    }

    /// The bytes of a texel.
    pub fn size(&self) -> usize {
        self.width * self.count
    }

    /// Whether kernels see integers, which cannot be filtered.
    pub fn has_integers(&self) -> bool {
        matches!(self.number, Number::Unsigned | Number::Signed)
    }

    /// The nearest of OpenCL's orders.
    pub(crate) fn order(&self) -> ImageChannelOrder {
        use ImageChannelOrder::*;
        use Swizzle::Component as At;
        match (self.count, self.channels) {
            (1, [At(0), At(0), At(0), At(0)]) => Intensity,
            (1, [At(0), At(0), At(0), _]) => Luminance,
            (1, [.., At(0)]) => A,
            (1, _) => R,
            (2, [.., At(1)]) => RA,
            (2, _) => RG,
            (_, [At(2), At(1), At(0), _]) => BGRA,
            (_, [At(1), At(2), At(3), _]) => ARGB,
            (_, [At(3), At(2), At(1), _]) => ABGR,
            _ => RGBA,
        }
    }

    /// What a kernel sees of a texel's bytes. Those of the border are zeros.
    pub(crate) fn decode(&self, bytes: &[u8]) -> Texel {
        self.channels.map(|channel| match channel {
            Swizzle::Component(place) => {
                let bytes = &bytes[place * self.width..][..self.width];
                self.expand(bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte)))
            }
            Swizzle::Zero => 0,
            Swizzle::One if self.has_integers() => 1,
            Swizzle::One => 1_f32.to_bits(),
        })
    }

    /// Stores a kernel's texel. The first channel of a component decides it.
    pub(crate) fn encode(&self, texel: Texel, bytes: &mut [u8]) {
        for (channel, value) in self.channels.into_iter().zip(texel).rev() {
            if let Swizzle::Component(place) = channel {
                let narrow = self.narrow(value).to_le_bytes();
                bytes[place * self.width..][..self.width].copy_from_slice(&narrow[..self.width]);
            }
        }
    }

    /// The bits that a component lacks of 32, and its greatest value without a sign and with one.
    fn range(&self) -> (usize, u32, i32) {
        let spare = 32 - 8 * self.width;
        (spare, u32::MAX >> spare, i32::MAX >> spare)
    }

    fn expand(&self, bits: u32) -> u32 {
        let (spare, most, most_signed) = self.range();
        let signed = (bits << spare) as i32 >> spare;
        match self.number {
            Number::Signed => signed as u32,
            Number::Unorm => (bits as f32 / most as f32).to_bits(),
            Number::Snorm => (signed as f32 / most_signed as f32).max(-1.0).to_bits(),
            Number::Float if self.width == 2 => from_half(bits).to_bits(),
            Number::Unsigned | Number::Float => bits,
        }
    }

    /// Rounds to the nearest, and saturates. NaN makes a fraction 0.
    fn narrow(&self, bits: u32) -> u32 {
        let ((_, most, most_signed), float) = (self.range(), f32::from_bits(bits));
        let signed = |value: i32| value.clamp(!most_signed, most_signed) as u32;
        match self.number {
            Number::Unsigned => bits.min(most),
            Number::Signed => signed(bits as i32),
            Number::Unorm => ((float * most as f32).round_ties_even() as u32).min(most),
            Number::Snorm => signed((float * most_signed as f32).round_ties_even() as i32),
            Number::Float if self.width == 2 => to_half(float),
            Number::Float => bits,
        }
    }
}

const HALF_INFINITY: u32 = 0x7c00;

/// The step between halves whose exponent has these bits.
fn half_step(exponent: u32) -> f32 {
    f32::from_bits((exponent.max(1) + 127 - 25) << 23)
}

fn from_half(bits: u32) -> f32 {
    let (exponent, fraction) = (bits >> 10 & 31, bits & 1023);
    let size = match exponent {
        31 => f32::from_bits(f32::INFINITY.to_bits() | fraction << 13),
        _ => (fraction + 1024 * exponent.min(1)) as f32 * half_step(exponent),
    };
    if bits >> 15 == 0 { size } else { -size }
}

fn to_half(value: f32) -> u32 {
    let exponent = (value.abs().to_bits() >> 23).saturating_sub(127 - 15).clamp(1, 31);
    // The leading bit, and a carry out of the fraction, add to the exponent.
    let steps = (value.abs() / half_step(exponent)).round_ties_even() as u32;
    let size = steps.saturating_add((exponent - 1) << 10).min(HALF_INFINITY);
    value.to_bits() >> 31 << 15 | if value.is_nan() { HALF_INFINITY | 512 } else { size }
}

#[cfg(test)]
mod tests {
    use super::Swizzle::Component as At;
    use super::*;

    const PLAIN: [Swizzle; 4] = [At(0), At(1), At(2), At(3)];

    fn stored(number: Number, channels: [Swizzle; 4], texel: Texel) -> [u8; 4] {
        let mut bytes = [0; 4];
        Format::new(number, 1, 4, channels).unwrap().encode(texel, &mut bytes);
        bytes
    }

    #[test]
    fn a_write_rounds_to_even_and_saturates() {
        let floats = [0.5, 2.0, -2.0, f32::NAN].map(f32::to_bits);
        assert_eq!(stored(Number::Unorm, PLAIN, floats), [128, 255, 0, 0]);
        assert_eq!(stored(Number::Snorm, PLAIN, floats), [64, 127, 128, 0]);
        let integers = [5, 300, -300, -1].map(i32::cast_unsigned);
        assert_eq!(stored(Number::Unsigned, PLAIN, integers), [5, 255, 255, 255]);
        assert_eq!(stored(Number::Signed, PLAIN, integers), [5, 127, 128, 255]);
    }

    #[test]
    fn channels_follow_the_swizzle_and_missing_ones_are_black_and_opaque() {
        let argb = [At(1), At(2), At(3), At(0)];
        assert_eq!(stored(Number::Unsigned, argb, [1, 2, 3, 4]), [4, 1, 2, 3]);
        let format = Format::new(Number::Snorm, 1, 2, PLAIN).unwrap();
        assert_eq!(format.decode(&[128, 127]).map(f32::from_bits), [-1.0, 1.0, 0.0, 1.0]);
        assert_eq!(format.order(), ImageChannelOrder::RG);
    }

    #[test]
    fn every_half_comes_back_and_ties_go_to_the_even_one() {
        assert_eq!([0x3c00, 0xc100, 0x7bff].map(from_half), [1.0, -2.5, 65504.0]);
        for bits in 0..HALF_INFINITY - 1 {
            let (value, next) = (from_half(bits), from_half(bits + 1));
            assert_eq!([to_half(value), to_half(-value)], [bits, bits | 0x8000]);
            assert_eq!(to_half(value.midpoint(next)), bits + bits % 2);
        }
        assert_eq!([65520.0, f32::INFINITY].map(to_half), [HALF_INFINITY; 2]);
        assert!(from_half(to_half(f32::NAN)).is_nan());
    }
}
