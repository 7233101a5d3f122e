//! A wave's registers.

use std::ops::{Deref, DerefMut};

use crate::value::ones;

pub const VCC: u8 = 106;
pub const M0: u8 = 124;
pub const EXEC: u8 = 126;
/// Takes the results that an instruction throws away.
pub const NULL: u8 = 128;
/// gfx942's accumulation registers are kept after the VGPRs.
pub const FIRST_AGPR: usize = 256;
pub const MOST_LANES: usize = 64;

/// What registers, LDS and scratch start as, so that no kernel can count on zeros.
pub const GARBAGE: u8 = 0xcd;

/// A VGPR: a word for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [u32; MOST_LANES]);

impl Row {
    pub const GARBAGE: Self = Self([u32::from_ne_bytes([GARBAGE; 4]); MOST_LANES]);
}

impl Deref for Row {
    type Target = [u32; MOST_LANES];
    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// An operand that is the same in all lanes.
#[derive(Clone, Copy)]
pub enum Scalar {
    Sgpr(u8),
    Constant(u64),
}

/// What is added to the numbers of an instruction's VGPRs, to index an array that is in them.
#[derive(Clone, Copy, Default)]
pub struct Indexing {
    pub source: usize,
    pub destination: usize,
}

pub struct Wave {
    pub pc: u64,
    pub scc: bool,
    pub indexing: Indexing,
    /// Long enough that 16 can be loaded from any number that a `u8` holds.
    pub sgprs: [u32; 256 + 16],
    /// One more than the kernel has, so that each is the first of a pair.
    pub vgprs: Vec<Row>,
    /// The private memory of each lane in turn.
    pub scratch: Vec<u8>,
    /// The number of lanes.
    pub size: usize,
}

impl Wave {
    pub fn new(size: usize, vgprs: usize, scratch_per_lane: usize) -> Self {
        Self {
            pc: 0,
            scc: false,
            indexing: Indexing::default(),
            sgprs: [Row::GARBAGE[0]; _],
            vgprs: vec![Row::GARBAGE; vgprs + 1],
            scratch: vec![GARBAGE; size * scratch_per_lane],
            size,
        }
    }

    /// Reads 64 bits, of which the caller may want only the low half.
    #[inline(always)]
    pub fn read(&self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::Sgpr(at) => join(self.sgprs[usize::from(at)], self.sgprs[usize::from(at) + 1]),
            Scalar::Constant(bits) => bits,
        }
    }

    #[inline(always)]
    pub fn write(&mut self, sgpr: u8, bits: u64, is_wide: bool) {
        self.sgprs[usize::from(sgpr)] = bits as u32;
        if is_wide {
            self.sgprs[usize::from(sgpr) + 1] = (bits >> 32) as u32;
        }
    }

    /// Reads a bit for each lane.
    #[inline(always)]
    pub fn mask(&self, sgpr: u8) -> u64 {
        self.read(Scalar::Sgpr(sgpr)) & ones(self.size as u32)
    }

    #[inline(always)]
    pub fn write_mask(&mut self, sgpr: u8, mask: u64) {
        self.write(sgpr, mask, self.size == MOST_LANES);
    }

    /// The active lanes.
    #[inline(always)]
    pub fn exec(&self) -> u64 {
        self.mask(EXEC)
    }
}

#[inline(always)]
pub fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The lanes of a mask, lowest first.
#[inline(always)]
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % MOST_LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// How many lanes there are up to the last of a mask. Loops over these can be vectorized.
#[inline(always)]
pub fn span(mask: u64) -> usize {
    MOST_LANES - mask.leading_zeros() as usize
}

#[inline(always)]
pub fn has(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 != 0
}
