//! Samplers: which texels a coordinate stands for, by OpenCL's rules.

pub use unirt_il::spirv::SamplerAddressingMode as Addressing;

use crate::Argument;

/// How a kernel reads an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// What becomes of coordinates outside the image.
    pub addressing: Addressing,
    /// Whether the image's sides count as 1.
    pub is_normalized: bool,
    /// Whether neighbouring texels are blended.
    pub is_linear: bool,
}

impl Sampler {
    /// What a kernel's parameter is given for it.
    pub fn argument(self) -> Argument {
        let bytes = [self.addressing as u8, self.is_normalized.into(), self.is_linear.into(), 0];
        Argument::Bytes(u64::from(u32::from_le_bytes(bytes)).to_ne_bytes().into())
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        let [addressing, normalized, filter, ..] = bits.to_le_bytes();
        let addressing = Addressing::from_u32(addressing.into()).unwrap_or(Addressing::None);
        Self { addressing, is_normalized: normalized != 0, is_linear: filter != 0 }
    }

    /// The two texels that are blended along an axis of `size`, each with its weight. They may lie
    /// outside the image. Without filtering, the first is the one to take.
    pub(crate) fn taps(self, coordinate: f64, size: u32) -> [(i64, f32); 2] {
        let (side, last) = (size as f32, i64::from(size) - 1);
        let s = if self.is_normalized { coordinate as f32 } else { coordinate as f32 / side };
        let texels = match self.addressing {
            Addressing::Repeat => f64::from((s - s.floor()) * side),
            Addressing::RepeatMirrored => {
                f64::from((s - 2.0 * (0.5 * s).round_ties_even()).abs() * side)
            }
            _ if self.is_normalized => f64::from(s * side),
            _ => coordinate,
        };
        let start = if self.is_linear { texels - 0.5 } else { texels };
        let (first, share) = (start.floor() as i64, (start - start.floor()) as f32);
        let address = |index: i64| match self.addressing {
            Addressing::Repeat => index.rem_euclid(size.into()),
            Addressing::ClampToEdge | Addressing::RepeatMirrored => index.clamp(0, last),
            Addressing::Clamp | Addressing::None => index,
        };
        [(address(first), 1.0 - share), (address(first.saturating_add(1)), share)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_addressing_mode_finds_its_texels_beyond_the_edge() {
        for (addressing, nearest, blended) in [
            (Addressing::Clamp, 5, [-1, 0]),
            (Addressing::ClampToEdge, 3, [0, 0]),
            (Addressing::Repeat, 1, [3, 0]),
            (Addressing::RepeatMirrored, 2, [0, 0]),
        ] {
            let sampler = Sampler { addressing, is_normalized: true, is_linear: false };
            assert_eq!(sampler.taps(1.375, 4)[0].0, nearest, "{addressing:?}");
            let taps = Sampler { is_linear: true, ..sampler }.taps(0.0625, 4);
            assert_eq!(taps, [(blended[0], 0.25), (blended[1], 0.75)], "{addressing:?}");
        }
    }
}
