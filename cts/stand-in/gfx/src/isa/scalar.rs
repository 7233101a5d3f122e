//! The scalar ALU. A `bool` among a closure's inputs or outputs is SCC.

use super::compare::Condition;
use super::vector::{bit_field, leading_sign_bits, position};
use super::{Op, op};
use crate::syntax::{Instruction, integer};
use crate::value::{Kind, MOST_INPUTS, Meaning, Output, Value, ones};
use crate::wave::{EXEC, M0, NULL, Scalar};

pub fn decode(it: &mut Instruction, name: &str) -> Option<Op> {
    match name {
        "add_u32" => bind(it, u32::overflowing_add),
        "add_i32" => bind(it, i32::overflowing_add),
        "sub_u32" => bind(it, u32::overflowing_sub),
        "sub_i32" => bind(it, i32::overflowing_sub),
        "addc_u32" => bind(it, u32::carrying_add),
        "subb_u32" => bind(it, u32::borrowing_sub),
        "mul_i32" => bind(it, i32::wrapping_mul),
        "mul_hi_u32" => bind(it, |a: u32, b: u32| ((a.bits() * b.bits()) >> 32) as u32),
        "mul_hi_i32" => bind(it, |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "abs_i32" => bind(it, |a: i32| nonzero(a.wrapping_abs())),
        "absdiff_i32" => bind(it, |a: i32, b: i32| nonzero(a.wrapping_sub(b).wrapping_abs())),
        "sext_i32_i8" => bind(it, |a: i32| i32::from(a as i8)),
        "sext_i32_i16" => bind(it, |a: i32| i32::from(a as i16)),
        "pack_ll_b32_b16" => bind(it, |a: u32, b: u32| a & 0xffff | b << 16),
        "pack_lh_b32_b16" => bind(it, |a: u32, b: u32| a & 0xffff | b & 0xffff_0000),
        "pack_hl_b32_b16" => bind(it, |a: u32, b: u32| a >> 16 | b << 16),
        "pack_hh_b32_b16" => bind(it, |a: u32, b: u32| a >> 16 | b & 0xffff_0000),
        "flbit_i32" | "cls_i32" => bind(it, leading_sign_bits::<i32>),
        "lshl1_add_u32" | "lshl2_add_u32" | "lshl3_add_u32" | "lshl4_add_u32" => {
            let shift = name.as_bytes()[4] - b'0';
            bind(it, move |a: u32, b: u32| {
                let sum = (a.bits() << shift) + b.bits();
                (sum as u32, sum >> 32 != 0)
            })
        }
        "movk_i32" => {
            let constant = short_constant::<i32>(it)?;
            let to = it.sgpr()?;
            Some(op(move |wave| wave.write(to, constant.bits(), false)))
        }
        "addk_i32" => {
            let constant = short_constant::<i32>(it)?;
            bind_in_place(it, move |a: i32| a.overflowing_add(constant))
        }
        "mulk_i32" => {
            let constant = short_constant::<i32>(it)?;
            bind_in_place(it, move |a: i32| a.wrapping_mul(constant))
        }
        _ => match name.rsplit_once('_')? {
            (stem, "b32" | "u32") => typed::<u32>(it, stem),
            (stem, "b64" | "u64") => typed::<u64>(it, stem),
            (stem, "i32") => typed::<i32>(it, stem),
            (stem, "i64") => typed::<i64>(it, stem),
            _ => None,
        },
    }
}

/// The instructions that there are for several types.
fn typed<T: Value + Ord + Send + Sync>(it: &mut Instruction, stem: &str) -> Option<Op> {
    let width = T::KIND.bits();
    let bit = move |number: u32| 1_u64 << (number % width);
    let unsigned = move |a: T| a.bits() & ones(width);
    if let Some(name) = stem.strip_prefix("cmp_") {
        let condition = Condition::parse(name)?;
        return bind(it, move |a: T, b: T| condition.holds(a, b));
    }
    if let Some(name) = stem.strip_prefix("cmpk_") {
        let condition = Condition::parse(name)?;
        let constant = short_constant::<T>(it)?;
        return bind(it, move |a: T| condition.holds(a, constant));
    }
    if let Some(name) = stem.strip_suffix("_saveexec") {
        return save_exec::<T>(it, logic(name)?);
    }
    match stem {
        "mov" => bind(it, |a: T| a),
        "movrels" | "movreld" => indexed::<T>(it, stem == "movrels"),
        "cmov" => bind_in_place(it, |old: T, a: T, scc: bool| if scc { a } else { old }),
        "cselect" => bind(it, |a: T, b: T, scc: bool| if scc { a } else { b }),
        "min" => bind(it, |a: T, b: T| (a.min(b), a < b)),
        "max" => bind(it, |a: T, b: T| (a.max(b), a >= b)),
        "not" => bind(it, |a: T| nonzero(T::of(!a.bits()))),
        "lshl" => bind(it, move |a: T, by: u32| nonzero(T::of(a.bits() << (by % width)))),
        "lshr" => bind(it, move |a: T, by: u32| nonzero(T::of(a.bits() >> (by % width)))),
        "ashr" => bind(it, move |a: T, by: u32| {
            nonzero(T::of((a.bits().cast_signed() >> (by % width)).cast_unsigned()))
        }),
        "bfe" => bind(it, move |a: T, b: u32| nonzero(bit_field(a, b % width, b >> 16 & 0x7f))),
        "bfm" => bind(it, move |count: u32, at: u32| T::of((bit(count) - 1) << (at % width))),
        "brev" => bind(it, move |a: T| T::of(a.bits().reverse_bits() >> (64 - width))),
        "bcnt0_i32" => bind(it, move |a: T| nonzero(width - unsigned(a).count_ones())),
        "bcnt1_i32" => bind(it, move |a: T| nonzero(unsigned(a).count_ones())),
        "ff1_i32" | "ctz_i32" => bind(it, move |a: T| position(a.bits().trailing_zeros(), width)),
        "flbit_i32" | "cls_i32" if is_signed::<T>() => bind(it, leading_sign_bits::<T>),
        "flbit_i32" | "clz_i32" => {
            bind(it, move |a: T| position((a.bits() << (64 - width)).leading_zeros(), width))
        }
        "bitcmp0" => bind(it, move |a: T, at: u32| a.bits() & bit(at) == 0),
        "bitcmp1" => bind(it, move |a: T, at: u32| a.bits() & bit(at) != 0),
        "bitset0" => bind_in_place(it, move |a: T, at: u32| T::of(a.bits() & !bit(at))),
        "bitset1" => bind_in_place(it, move |a: T, at: u32| T::of(a.bits() | bit(at))),
        _ => {
            let logic = logic(stem)?;
            bind(it, move |a: T, b: T| nonzero(T::of(logic(a.bits(), b.bits()))))
        }
    }
}

fn logic(name: &str) -> Option<fn(u64, u64) -> u64> {
    Some(match name {
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "nand" => |a, b| !(a & b),
        "nor" => |a, b| !(a | b),
        "xnor" => |a, b| !(a ^ b),
        "andn1" | "and_not0" => |a, b| !a & b,
        "andn2" | "and_not1" => |a, b| a & !b,
        "orn1" | "or_not0" => |a, b| !a | b,
        "orn2" | "or_not1" => |a, b| a | !b,
        _ => return None,
    })
}

fn nonzero<T: Value>(value: T) -> (T, bool) {
    (value, value.bits() != 0)
}

fn is_signed<T: Value + Ord>() -> bool {
    T::of(u64::MAX) < T::of(0)
}

/// Takes the last operand, which has 16 bits.
fn short_constant<T: Value + Ord>(it: &mut Instruction) -> Option<T> {
    let bits = integer(it.operands.pop_back()?)?;
    Some(T::of(if is_signed::<T>() { (bits as i16).bits() } else { (bits as u16).bits() }))
}

fn save_exec<T: Value>(it: &mut Instruction, logic: fn(u64, u64) -> u64) -> Option<Op> {
    let to = it.sgpr()?;
    let source = it.scalar(T::KIND)?;
    Some(op(move |wave| {
        let old = wave.read(Scalar::Sgpr(EXEC));
        let new = T::of(logic(wave.read(source), old)).bits();
        wave.write(to, old, T::KIND.is_wide());
        wave.write(EXEC, new, T::KIND.is_wide());
        wave.scc = new != 0;
    }))
}

/// A move with M0 added to the number of its source, or else of its destination.
fn indexed<T: Value>(it: &mut Instruction, is_source: bool) -> Option<Op> {
    let to = it.sgpr()?;
    let from = it.scalar(T::KIND)?;
    Some(op(move |wave| {
        let index = wave.read(Scalar::Sgpr(M0)) as u8;
        let (to, from) = match from {
            Scalar::Sgpr(from) if is_source => (to, Scalar::Sgpr(from.wrapping_add(index))),
            _ => (to.wrapping_add(index), from),
        };
        wave.write(to, wave.read(from), T::KIND.is_wide());
    }))
}

/// For an instruction whose first input is its destination.
fn bind_in_place<I>(it: &mut Instruction, meaning: impl Meaning<I>) -> Option<Op> {
    it.operands.push_front(it.operands.front()?);
    bind(it, meaning)
}

fn bind<I, M: Meaning<I>>(it: &mut Instruction, meaning: M) -> Option<Op> {
    let to = if M::Output::VALUE.is_some() { it.sgpr()? } else { NULL };
    let sources = sources(it, M::INPUTS)?;
    Some(op(move |wave| {
        let (value, flag) = meaning.apply(|number, kind| match kind {
            Kind::Flag => wave.scc.into(),
            _ => wave.read(sources[number]),
        });
        if let Some(kind) = M::Output::VALUE {
            wave.write(to, value, kind.is_wide());
        }
        if M::Output::HAS_FLAG {
            wave.scc = flag;
        }
    }))
}

fn sources(it: &mut Instruction, kinds: &[Kind]) -> Option<[Scalar; MOST_INPUTS]> {
    let mut sources = [Scalar::Constant(0); MOST_INPUTS];
    for (source, &kind) in sources.iter_mut().zip(kinds).filter(|(_, kind)| **kind != Kind::Flag) {
        *source = it.scalar(kind)?;
    }
    Some(sources)
}
