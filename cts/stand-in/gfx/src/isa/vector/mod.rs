//! The vector ALU. `integer` and `float` say what one lane does, and `alu` runs that on a wave.

mod alu;
mod cross_lane;
mod division;
mod float;
mod integer;
mod kernel;
mod operand;

pub use self::alu::Latches;
use self::alu::{Alu, Selection};
pub use self::integer::{bit_field, leading_sign_bits, position};
use self::kernel::Kernel;
use super::Op;
use crate::syntax::Instruction;
use crate::wave::{Indexing, M0};

/// `name` is the mnemonic without its prefix.
pub fn decode(it: &mut Instruction, name: &str) -> Option<Op> {
    if let Some(mut second) = it.dual.take() {
        let half = |it: &mut Instruction| single(it, it.mnemonic.strip_prefix("v_dual_")?);
        let both = [half(it)?, half(&mut second)?];
        return second.is_used_up().then(|| Alu::together(both));
    }
    match name {
        "swap_b32" => {
            let mut back = it.clone();
            back.operands.make_contiguous().reverse();
            Some(Alu::together([single(it, "mov_b32")?, single(&mut back, "mov_b32")?]))
        }
        "movrels_b32" => indexed(it, |source| Indexing { source, destination: 0 }),
        "movreld_b32" => indexed(it, |destination| Indexing { source: 0, destination }),
        "fma_mix_f32" => mixed(it, "fma_f32", false),
        "fma_mixlo_f16" => mixed(it, "fma_f16_f32", false),
        "fma_mixhi_f16" => mixed(it, "fma_f16_f32", true),
        _ if cross_lane::is_one(name) => cross_lane::decode(it, name),
        _ => match name.strip_prefix("pk_") {
            Some(name) => packed(it, name),
            None => single(it, name).map(Alu::alone),
        },
    }
}

/// Takes `clamp`, which saturates an integer and keeps a float between 0 and 1.
fn kernel(it: &mut Instruction, name: &str) -> Option<Kernel> {
    let name = name.replace("_nc_", "_").replace("_legacy_u", "_u").replace("_legacy_i", "_i");
    if name == "dot4_i32_iu8" {
        // The modifier that negates a float says which sources are signed.
        let signed = it.bits("neg_lo").unwrap_or(0);
        return integer::dot::<8>([signed & 1 != 0, signed & 2 != 0]);
    }
    match it.flag("clamp") {
        true => integer::saturating(&name).or_else(|| float::kernel(&name)?.clamped()),
        false => integer::kernel(&name).or_else(|| float::kernel(&name)),
    }
}

fn single(it: &mut Instruction, name: &str) -> Option<Alu> {
    let mut kernel_name = name;
    let compare;
    // Write out the operands that the assembly language leaves implicit.
    if ["fmac_", "dot2c_", "dot4c_"].iter().any(|start| name.starts_with(start)) {
        it.operands.push_back(it.operands.front()?);
    } else if name.starts_with("div_fmas_") || (name == "cndmask_b32" && it.operands.len() == 3) {
        it.operands.push_back("vcc");
    } else if let Some(condition) = name.strip_prefix("cmpx_") {
        it.operands.push_front("exec");
        compare = format!("cmp_{condition}");
        kernel_name = &compare;
    }
    let kernel = kernel(it, kernel_name)?;
    let high = it.bits("op_sel").unwrap_or(0);
    let selection = Selection {
        high_sources: high,
        is_high_result: high >> kernel.inputs.len() & 1 != 0,
        keeps_other_half: keeps_other_half(it, name, &kernel),
        ..Selection::default()
    };
    Alu::new(it, kernel, selection)
}

/// A result of 16 bits clears the rest of its VGPR in gfx942's older instructions.
fn keeps_other_half(it: &Instruction, name: &str, kernel: &Kernel) -> bool {
    let is_new = kernel.inputs.len() == 3 || matches!(name, "add_i16" | "sub_i16");
    it.arch != crate::Arch::Gfx942 || (is_new && !name.contains("legacy"))
}

/// Two operations side by side, each of which chooses a half of every source.
fn packed(it: &mut Instruction, name: &str) -> Option<Op> {
    let low = [it.bits("op_sel").unwrap_or(0), it.bits("neg_lo").unwrap_or(0)];
    let high = [it.bits("op_sel_hi").unwrap_or(usize::MAX), it.bits("neg_hi").unwrap_or(0)];
    let half = |it: &mut Instruction, [high_sources, negated]: [usize; 2], is_high_result| {
        let kernel = kernel(it, name)?;
        let base = Selection { keeps_other_half: true, ..Selection::default() };
        Alu::new(it, kernel, Selection { high_sources, negated, is_high_result, ..base })
    };
    let mut second = it.clone();
    if name == "mov_b32" {
        // Each half of the result comes from a source of its own.
        it.operands.remove(2)?;
        second.operands.remove(1)?;
        return Some(Alu::together([
            half(it, low, false)?,
            half(&mut second, [low[0] >> 1, 0], true)?,
        ]));
    }
    Some(Alu::together([half(it, low, false)?, half(&mut second, high, true)?]))
}

/// An `f32` operation, some of whose sources are `f16`.
fn mixed(it: &mut Instruction, name: &str, is_high_result: bool) -> Option<Op> {
    let widened = it.bits("op_sel_hi").unwrap_or(0);
    let high_sources = it.bits("op_sel").unwrap_or(0) & widened;
    let kernel = kernel(it, name)?;
    let selection =
        Selection { high_sources, widened, is_high_result, keeps_other_half: true, negated: 0 };
    Alu::new(it, kernel, selection).map(Alu::alone)
}

/// A move with M0 added to the number of a VGPR.
fn indexed(it: &mut Instruction, indexing: fn(usize) -> Indexing) -> Option<Op> {
    let mov = single(it, "mov_b32")?.alone();
    Some(Box::new(move |wave, unit| {
        wave.indexing = indexing(wave.sgprs[usize::from(M0)] as usize);
        let result = mov(wave, unit);
        wave.indexing = Indexing::default();
        result
    }))
}
