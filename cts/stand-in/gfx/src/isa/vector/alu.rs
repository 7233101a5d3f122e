//! Binds a kernel to an instruction's operands, and runs it on a wave.

use super::cross_lane::Dpp;
use super::kernel::{Kernel, Pair, Results};
use super::operand::{Destination, Field, Modifiers, Source, pack};
use crate::isa::Op;
use crate::isa::simd::vectorized;
use crate::syntax::{Decorated, Instruction, Place, place};
use crate::value::{Kind, MOST_INPUTS};
use crate::wave::{Row, Scalar, Wave, span};

/// Room for what is on its way into and out of the ALU.
pub struct Latches {
    sources: [Pair; MOST_INPUTS],
    results: [Results; 2],
}

impl Default for Latches {
    fn default() -> Self {
        let pair = [Row::GARBAGE; 2];
        let results = [(); 2].map(|()| Results { value: pair, flag: Row::GARBAGE });
        Self { sources: [pair; MOST_INPUTS], results }
    }
}

/// Which halves of its operands an operation takes. Each mask has a bit for each source.
#[derive(Clone, Copy, Default)]
pub struct Selection {
    /// The high 16 bits of a VGPR, or for a type of 32 bits the second of two VGPRs.
    pub high_sources: usize,
    pub negated: usize,
    /// The sources that are `f16`, though the operation takes `f32`.
    pub widened: usize,
    pub is_high_result: bool,
    /// Whether a result of 16 bits leaves the rest of its VGPR.
    pub keeps_other_half: bool,
}

pub struct Alu {
    kernel: Kernel,
    sources: Vec<Source>,
    dpp: Option<Box<Dpp>>,
    destination: Option<Destination>,
    /// The SGPR for the lanes' flags.
    flags: Option<u8>,
}

impl Alu {
    pub fn new(it: &mut Instruction, kernel: Kernel, selection: Selection) -> Option<Self> {
        let destination = match kernel.value {
            Some(kind) => Some(destination(it, kind, selection)?),
            None => None,
        };
        let flags = if kernel.has_flag { Some(it.sgpr()?) } else { None };
        let kinds = kernel.inputs.iter().enumerate();
        let sources = kinds.map(|(number, &kind)| source(it, number, kind, selection));
        let sources = sources.collect::<Option<_>>()?;
        // DPP moves one word.
        let dpp = if kernel.inputs[0].is_wide() { None } else { Dpp::take(it).map(Box::new) };
        Some(Self { kernel, sources, dpp, destination, flags })
    }

    pub fn alone(self) -> Op {
        Box::new(move |wave, unit| {
            let Latches { sources, results: [results, _] } = &mut *unit.latches;
            self.run(wave, sources, results);
            Ok(())
        })
    }

    /// Both read their sources before either writes.
    pub fn together([first, second]: [Self; 2]) -> Op {
        Box::new(move |wave, unit| {
            let Latches { sources, results } = &mut *unit.latches;
            vectorized(
                wave,
                #[inline(always)]
                |wave| {
                    let first_lanes = first.compute(wave, sources, &mut results[0]);
                    second.run(wave, sources, &mut results[1]);
                    first.commit(wave, &results[0], first_lanes);
                },
            );
            Ok(())
        })
    }

    #[inline(always)]
    fn run(&self, wave: &mut Wave, latches: &mut [Pair; MOST_INPUTS], results: &mut Results) {
        vectorized(
            wave,
            #[inline(always)]
            |wave| {
                let lanes = self.compute(wave, latches, results);
                self.commit(wave, results, lanes);
            },
        );
    }

    /// Gives the lanes that are to be written.
    #[inline(always)]
    fn compute(
        &self,
        wave: &Wave,
        latches: &mut [Pair; MOST_INPUTS],
        results: &mut Results,
    ) -> u64 {
        let mut exec = wave.exec();
        let count = if self.dpp.is_some() { wave.size } else { span(exec) };
        let mut inputs = [&[Row::GARBAGE; 2]; MOST_INPUTS];
        let mut index = wave.indexing.source;
        let [latches @ .., last_latch] = latches;
        let mut spare = Some(last_latch);
        let mut latches = latches.iter_mut();
        for (input, source) in inputs.iter_mut().zip(&self.sources) {
            let Some(latch) = latches.next().or_else(|| spare.take()) else { break };
            *input = source.read(wave, std::mem::take(&mut index), latch, count);
        }
        // No instruction with DPP has four sources.
        if let Some((dpp, moved)) = self.dpp.as_ref().zip(spare) {
            exec = dpp.apply(&inputs[0][0], &mut moved[0], exec);
            inputs[0] = moved;
        }
        (self.kernel.run)(&inputs, results, count);
        exec
    }

    #[inline(always)]
    fn commit(&self, wave: &mut Wave, results: &Results, lanes: u64) {
        if let Some(destination) = &self.destination {
            destination.write(wave, &results.value, lanes);
        }
        if let Some(sgpr) = self.flags {
            wave.write_mask(sgpr, pack(&results.flag, lanes));
        }
    }
}

fn destination(it: &mut Instruction, kind: Kind, selection: Selection) -> Option<Destination> {
    let text = Decorated::parse(it.operand()?);
    let Place::Vector(vgpr) = place(text.operand, kind)? else { return None };
    let whole =
        Destination { vgpr, is_wide: kind.is_wide(), field: Field::WORD, keeps_rest: false };
    Some(if let Some(selector) = it.setting("dst_sel") {
        let unused = it.setting("dst_unused")?;
        let mut field = Field::parse(selector, unused == "UNUSED_SEXT")?;
        field.bits = field.bits.min(kind.bits());
        Destination { field, keeps_rest: unused == "UNUSED_PRESERVE", ..whole }
    } else if kind.bits() == 16 {
        let field = Field::half(selection.is_high_result || text.is_high_half);
        Destination { field, keeps_rest: selection.keeps_other_half, ..whole }
    } else {
        Destination { vgpr: vgpr + usize::from(selection.is_high_result), ..whole }
    })
}

fn source(it: &mut Instruction, number: usize, kind: Kind, selection: Selection) -> Option<Source> {
    let is_in = |mask: usize| mask >> number & 1 != 0;
    let is_widened = is_in(selection.widened);
    let kind = if is_widened { Kind::F16 } else { kind };
    let text = Decorated::parse(it.operand()?);
    let mut place = place(text.operand, kind)?;
    let mut field = Field::WORD;
    if let Some(selector) = ["src0_sel", "src1_sel"].get(number).and_then(|name| it.setting(name)) {
        field = Field::parse(selector, text.is_sign_extended)?;
    } else if text.is_high_half || (is_in(selection.high_sources) && kind.bits() == 16) {
        field = Field::half(true);
    } else if is_in(selection.high_sources) {
        place = match place {
            Place::Vector(vgpr) => Place::Vector(vgpr + 1),
            Place::Scalar(Scalar::Sgpr(sgpr)) => Place::Scalar(Scalar::Sgpr(sgpr + 1)),
            Place::Scalar(Scalar::Constant(bits)) => Place::Scalar(Scalar::Constant(bits >> 32)),
        };
    }
    let is_negated = text.is_negated != is_in(selection.negated);
    let modifiers = Modifiers { field, is_absolute: text.is_absolute, is_negated, is_widened };
    Some(Source { place, kind, modifiers: Some(modifiers).filter(|&it| it != Modifiers::NONE) })
}
