//! Reads a vector instruction's sources and writes its result, with their modifiers.

use super::kernel::Pair;
use crate::syntax::Place;
use crate::value::{Half, Kind, Number, Value, ones};
use crate::wave::{MOST_LANES, Row, Wave, span};

/// Some bits of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub shift: u32,
    pub bits: u32,
    pub is_signed: bool,
}

impl Field {
    pub const WORD: Self = Self { shift: 0, bits: 32, is_signed: false };

    pub fn half(is_high: bool) -> Self {
        Self { shift: if is_high { 16 } else { 0 }, bits: 16, is_signed: false }
    }

    /// What a selector of SDWA means.
    pub fn parse(selector: &str, is_signed: bool) -> Option<Self> {
        let (bits, number) = match selector.split_once('_') {
            Some(("BYTE", number)) => (8, number.parse().ok()?),
            Some(("WORD", number)) => (16, number.parse().ok()?),
            _ => return (selector == "DWORD").then_some(Self::WORD),
        };
        Some(Self { shift: bits * u32::min(number, 3), bits, is_signed })
    }

    #[inline(always)]
    fn extract(self, word: u32) -> u32 {
        let top = word << (32 - self.bits - self.shift);
        let unused = 32 - self.bits;
        if self.is_signed { (top.cast_signed() >> unused).cast_unsigned() } else { top >> unused }
    }
}

/// What is done to a source before the operation, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Modifiers {
    pub field: Field,
    pub is_absolute: bool,
    pub is_negated: bool,
    /// Whether an `f16` is made an `f32`.
    pub is_widened: bool,
}

impl Modifiers {
    pub const NONE: Self =
        Self { field: Field::WORD, is_absolute: false, is_negated: false, is_widened: false };

    #[inline(always)]
    fn apply(self, kind: Kind, rows: &mut Pair, count: usize) {
        let sign = 1_u32 << ((kind.bits() - 1) % 32);
        let kept = if self.is_absolute { !sign } else { u32::MAX };
        let flipped = if self.is_negated { sign } else { 0 };
        for word in &mut rows[usize::from(kind.is_wide())][..count] {
            *word = self.field.extract(*word) & kept ^ flipped;
        }
        if self.is_widened {
            widen(&mut rows[0][..count]);
        }
    }
}

fn widen(words: &mut [u32]) {
    words.iter_mut().for_each(|it| *it = (Half::of(it.bits()).wide() as f32).to_bits());
}

pub struct Source {
    pub place: Place,
    pub kind: Kind,
    pub modifiers: Option<Modifiers>,
}

impl Source {
    /// The first `count` lanes, in their VGPRs if they can be used as they are, or else in `latch`.
    /// `index` is added to the number of a VGPR.
    #[inline(always)]
    pub fn read<'a>(
        &self,
        wave: &'a Wave,
        index: usize,
        latch: &'a mut Pair,
        count: usize,
    ) -> &'a Pair {
        let words = 1 + usize::from(self.kind.is_wide());
        match self.place {
            Place::Vector(vgpr) => {
                // An index past the last VGPR reads the first.
                let pair = |vgpr: usize| wave.vgprs.get(vgpr..)?.first_chunk();
                let rows = pair(vgpr + index).or(pair(0)).unwrap_or(&[Row::GARBAGE; 2]);
                if self.modifiers.is_none() {
                    return rows;
                }
                (0..words).for_each(|word| copy(&mut latch[word], &rows[word], count));
            }
            Place::Scalar(scalar) if self.kind == Kind::Flag => {
                expand(&mut latch[0], wave.read(scalar), count);
            }
            Place::Scalar(scalar) => {
                let bits = wave.read(scalar);
                (0..words)
                    .for_each(|word| fill(&mut latch[word], (bits >> (32 * word)) as u32, count));
            }
        }
        if let Some(modifiers) = self.modifiers {
            modifiers.apply(self.kind, latch, count);
        }
        latch
    }
}

pub struct Destination {
    pub vgpr: usize,
    pub is_wide: bool,
    /// Where the result goes in the VGPR. A signed one fills the bits above it.
    pub field: Field,
    /// Whether the other bits are kept, or cleared.
    pub keeps_rest: bool,
}

impl Destination {
    #[inline(always)]
    pub fn write(&self, wave: &mut Wave, value: &Pair, exec: u64) {
        let count = span(exec);
        let first = self.vgpr + wave.indexing.destination;
        let rows = wave.vgprs.iter_mut().skip(first).take(1 + usize::from(self.is_wide));
        for (row, value) in rows.zip(value) {
            if self.field != Field::WORD {
                let Field { shift, bits, .. } = self.field;
                let low = Field { shift: 0, ..self.field };
                let kept = if self.keeps_rest { !((ones(bits) as u32) << shift) } else { 0 };
                merge(row, value, exec, |old, new| old & kept | low.extract(new) << shift);
            } else if exec == ones(count as u32) && count.is_multiple_of(GROUP) {
                copy(row, value, count);
            } else {
                merge(row, value, exec, |_, new| new);
            }
        }
    }
}

/// These loops take lanes in groups of a fixed size, which are a few instructions each.
const GROUP: usize = 16;

#[inline(always)]
fn groups(count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(MOST_LANES).div_ceil(GROUP)).map(|group| group * GROUP)
}

#[inline(always)]
fn copy(to: &mut Row, from: &Row, count: usize) {
    groups(count).for_each(|first| to[first..][..GROUP].copy_from_slice(&from[first..][..GROUP]));
}

#[inline(always)]
fn fill(to: &mut Row, word: u32, count: usize) {
    groups(count).for_each(|first| to[first..][..GROUP].fill(word));
}

/// All ones for each lane of a group that is in the mask.
#[inline(always)]
fn selectors(mask: u64, first: usize) -> [u32; GROUP] {
    let bits = (mask >> first) as u32;
    let mut selectors = [0; GROUP];
    for (lane, selector) in selectors.iter_mut().enumerate() {
        *selector = if bits & 1 << lane != 0 { u32::MAX } else { 0 };
    }
    selectors
}

#[inline(always)]
fn expand(to: &mut Row, mask: u64, count: usize) {
    groups(count).for_each(|first| to[first..][..GROUP].copy_from_slice(&selectors(mask, first)));
}

#[inline(always)]
fn merge(to: &mut Row, from: &Row, exec: u64, combine: impl Fn(u32, u32) -> u32) {
    for first in groups(span(exec)) {
        let selectors = selectors(exec, first);
        let mut merged = [0; GROUP];
        for lane in 0..GROUP {
            let old = to[first + lane];
            merged[lane] = old ^ (old ^ combine(old, from[first + lane])) & selectors[lane];
        }
        to[first..][..GROUP].copy_from_slice(&merged);
    }
}

/// The mask of the active lanes whose flag is set.
#[inline(always)]
pub fn pack(flags: &Row, exec: u64) -> u64 {
    let group =
        |first: usize| (0..GROUP).fold(0, |bits, lane| bits | flags[first + lane] & 1 << lane);
    groups(span(exec)).fold(0, |mask, first| mask | u64::from(group(first)) << first) & exec
}
