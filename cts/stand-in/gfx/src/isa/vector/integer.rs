//! What a lane does in the integer instructions. A `bool` is the lane's bit of a mask.

use super::kernel::{Kernel, each};
use crate::isa::compare::Condition;
use crate::value::{Value, ones};
use crate::wave::join;

pub fn kernel(name: &str) -> Option<Kernel> {
    match name {
        "mov_b32" | "accvgpr_read_b32" | "accvgpr_write_b32" | "accvgpr_mov_b32" => {
            each(|a: u32| a)
        }
        "mov_b64" => each(|a: u64| a),
        "cndmask_b32" => each(|a: u32, b: u32, is_b: bool| if is_b { b } else { a }),

        "add_u32" | "add_i32" => each(u32::wrapping_add),
        "sub_u32" | "sub_i32" => each(u32::wrapping_sub),
        "subrev_u32" => each(|a: u32, b: u32| b.wrapping_sub(a)),
        "add_co_u32" => each(|a: u32, b: u32| add(a, b, false)),
        "sub_co_u32" => each(|a: u32, b: u32| subtract(a, b, false)),
        "subrev_co_u32" => each(|a: u32, b: u32| subtract(b, a, false)),
        "addc_co_u32" | "add_co_ci_u32" => each(add),
        "subb_co_u32" | "sub_co_ci_u32" => each(subtract),
        "subbrev_co_u32" | "subrev_co_ci_u32" => each(|a, b, borrow| subtract(b, a, borrow)),
        "add3_u32" => each(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "xad_u32" => each(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        "sad_u32" => each(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        "add_lshl_u32" => each(|a: u32, b: u32, by: u32| a.wrapping_add(b).wrapping_shl(by)),
        "lshl_add_u32" => each(|a: u32, by: u32, c: u32| a.wrapping_shl(by).wrapping_add(c)),
        "lshl_add_u64" => each(|a: u64, by: u32, c: u64| (a << (by & 7)).wrapping_add(c)),

        "mul_lo_u32" => each(u32::wrapping_mul),
        "mul_hi_u32" => each(|a: u32, b: u32| high_product(a, b)),
        "mul_hi_i32" => each(|a: i32, b: i32| high_product(a, b)),
        "mul_u32_u24" => each(|a: u32, b: u32| u24(a).wrapping_mul(u24(b))),
        "mul_i32_i24" => each(|a: i32, b: i32| i24(a).wrapping_mul(i24(b))),
        "mul_hi_u32_u24" => each(|a: u32, b: u32| high_product(u24(a), u24(b))),
        "mul_hi_i32_i24" => each(|a: i32, b: i32| high_product(i24(a), i24(b))),
        "mad_u32_u24" => each(|a: u32, b: u32, c: u32| u24(a).wrapping_mul(u24(b)).wrapping_add(c)),
        "mad_i32_i24" => each(|a: i32, b: i32, c: i32| i24(a).wrapping_mul(i24(b)).wrapping_add(c)),
        "mad_u32_u16" => each(|a: u16, b: u16, c: u32| c.wrapping_add(u32::from(a) * u32::from(b))),
        "mad_i32_i16" => each(|a: i16, b: i16, c: i32| c.wrapping_add(i32::from(a) * i32::from(b))),
        "mad_u64_u32" => each(|a: u32, b: u32, c: u64| {
            let sum = c.wrapping_add(a.bits() * b.bits());
            (sum, sum < c)
        }),
        "mad_i64_i32" => each(|a: i32, b: i32, c: i64| {
            let sum = i128::from(i64::from(a) * i64::from(b)) + i128::from(c);
            (sum as i64, sum < 0)
        }),

        "not_b32" => each(|a: u32| !a),
        "and_b32" => each(|a: u32, b: u32| a & b),
        "or_b32" => each(|a: u32, b: u32| a | b),
        "xor_b32" => each(|a: u32, b: u32| a ^ b),
        "xnor_b32" => each(|a: u32, b: u32| !(a ^ b)),
        "or3_b32" => each(|a: u32, b: u32, c: u32| a | b | c),
        "xor3_b32" => each(|a: u32, b: u32, c: u32| a ^ b ^ c),
        "and_or_b32" => each(|a: u32, b: u32, c: u32| a & b | c),
        "lshl_or_b32" => each(|a: u32, by: u32, c: u32| a.wrapping_shl(by) | c),
        "lshlrev_b32" => each(|by: u32, a: u32| a.wrapping_shl(by)),
        "lshrrev_b32" => each(|by: u32, a: u32| a.wrapping_shr(by)),
        "ashrrev_i32" => each(|by: u32, a: i32| a.wrapping_shr(by)),
        "lshlrev_b64" => each(|by: u32, a: u64| a.wrapping_shl(by)),
        "lshrrev_b64" => each(|by: u32, a: u64| a.wrapping_shr(by)),
        "ashrrev_i64" => each(|by: u32, a: i64| a.wrapping_shr(by)),
        "alignbit_b32" => each(|a: u32, b: u32, by: u32| (join(b, a) >> (by % 32)) as u32),
        "alignbyte_b32" => each(|a: u32, b: u32, by: u32| (join(b, a) >> (by % 4 * 8)) as u32),
        "bfe_u32" => each(|a: u32, at: u32, count: u32| a.wrapping_shr(at) & mask(count)),
        "bfe_i32" => each(|a: i32, at: u32, count: u32| bit_field(a, at % 32, count % 32)),
        "bfi_b32" => each(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        "bfm_b32" => each(|count: u32, at: u32| mask(count).wrapping_shl(at)),
        "bfrev_b32" => each(u32::reverse_bits),
        "bcnt_u32_b32" => each(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        "ffbh_u32" | "clz_i32_u32" => each(|a: u32| position(a.leading_zeros(), 32)),
        "ffbl_b32" | "ctz_i32_b32" => each(|a: u32| position(a.trailing_zeros(), 32)),
        "ffbh_i32" | "cls_i32" => each(leading_sign_bits::<i32>),
        "perm_b32" => each(permute_bytes),

        "mov_b16" => each(|a: u16| a),
        "cndmask_b16" => each(|a: u16, b: u16, is_b: bool| if is_b { b } else { a }),
        "not_b16" => each(|a: u16| !a),
        "and_b16" => each(|a: u16, b: u16| a & b),
        "or_b16" => each(|a: u16, b: u16| a | b),
        "xor_b16" => each(|a: u16, b: u16| a ^ b),
        "add_u16" | "add_i16" => each(u16::wrapping_add),
        "sub_u16" | "sub_i16" => each(u16::wrapping_sub),
        "subrev_u16" => each(|a: u16, b: u16| b.wrapping_sub(a)),
        "mul_lo_u16" => each(u16::wrapping_mul),
        "mad_u16" | "mad_i16" => each(|a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c)),
        "lshlrev_b16" => each(|by: u16, a: u16| a << (by % 16)),
        "lshrrev_b16" => each(|by: u16, a: u16| a >> (by % 16)),
        "ashrrev_i16" => each(|by: u16, a: i16| a >> (by % 16)),
        "cvt_u32_u16" => each(|a: u16| u32::from(a)),
        "cvt_i32_i16" => each(|a: i16| i32::from(a)),
        "sat_pk_u8_i16" => each(|a: i32| {
            u16::from_le_bytes([a as i16, (a >> 16) as i16].map(|it| it.clamp(0, 0xff) as u8))
        }),
        "cvt_pk_u16_u32" => each(|a: u32, b: u32| a.min(0xffff) | b.min(0xffff) << 16),
        "cvt_pk_i16_i32" => each(|a: i32, b: i32| {
            let [low, high] = [a, b].map(|it| it.clamp(i16::MIN.into(), i16::MAX.into()));
            low & 0xffff | high << 16
        }),

        "dot2_u32_u16" => dot::<16>([false; 2]),
        "dot2_i32_i16" | "dot2c_i32_i16" => dot::<16>([true; 2]),
        "dot4_u32_u8" => dot::<8>([false; 2]),
        "dot4_i32_i8" | "dot4c_i32_i8" => dot::<8>([true; 2]),
        "dot8_u32_u4" => dot::<4>([false; 2]),
        "dot8_i32_i4" => dot::<4>([true; 2]),

        _ => match name.rsplit_once('_')? {
            (stem, "u16") => ordered::<u16>(stem),
            (stem, "i16") => ordered::<i16>(stem),
            (stem, "u32") => ordered::<u32>(stem),
            (stem, "i32") => ordered::<i32>(stem),
            (stem, "u64") => compare::<u64>(stem),
            (stem, "i64") => compare::<i64>(stem),
            _ => None,
        },
    }
}

/// The instructions with `clamp`.
pub fn saturating(name: &str) -> Option<Kernel> {
    match name {
        "add_u32" => each(u32::saturating_add),
        "sub_u32" => each(u32::saturating_sub),
        "subrev_u32" => each(|a: u32, b: u32| b.saturating_sub(a)),
        "add_i32" => each(i32::saturating_add),
        "sub_i32" => each(i32::saturating_sub),
        "add_u16" => each(u16::saturating_add),
        "sub_u16" => each(u16::saturating_sub),
        "subrev_u16" => each(|a: u16, b: u16| b.saturating_sub(a)),
        "add_i16" => each(i16::saturating_add),
        "sub_i16" => each(i16::saturating_sub),
        _ => None,
    }
}

fn ordered<T: Value + Ord>(stem: &str) -> Option<Kernel> {
    match stem {
        "min" => each(T::min),
        "max" => each(T::max),
        "min3" => each(|a: T, b: T, c: T| a.min(b).min(c)),
        "max3" => each(|a: T, b: T, c: T| a.max(b).max(c)),
        "minmax" => each(|a: T, b: T, c: T| a.min(b).max(c)),
        "maxmin" => each(|a: T, b: T, c: T| a.max(b).min(c)),
        "med3" => each(|a: T, b: T, c: T| a.min(b).max(a.max(b).min(c))),
        _ => compare::<T>(stem),
    }
}

fn compare<T: Value + Ord>(stem: &str) -> Option<Kernel> {
    let condition = Condition::parse(stem.strip_prefix("cmp_")?)?;
    each(move |a: T, b: T| condition.holds(a, b))
}

// Unlike the standard library's, these two are vectorized.
#[inline(always)]
fn add(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = a.wrapping_add(b).wrapping_add(carry.into());
    (sum, (sum < a) | (carry & (sum == a)))
}

#[inline(always)]
fn subtract(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    (a.wrapping_sub(b).wrapping_sub(borrow.into()), (a < b) | (borrow & (a == b)))
}

#[inline(always)]
fn high_product<T: Value>(a: T, b: T) -> T {
    T::of(a.bits().wrapping_mul(b.bits()) >> 32)
}

#[inline(always)]
fn u24(a: u32) -> u32 {
    a & 0xff_ffff
}

#[inline(always)]
fn i24(a: i32) -> i32 {
    a << 8 >> 8
}

#[inline(always)]
fn mask(count: u32) -> u32 {
    !u32::MAX.wrapping_shl(count)
}

/// `count` bits from bit `at`, extended as `T` is.
#[inline(always)]
pub fn bit_field<T: Value + Ord>(a: T, at: u32, count: u32) -> T {
    if T::of(u64::MAX) > T::of(0) {
        return T::of(a.bits() >> at & ones(count));
    }
    let unused = 64 - count.clamp(1, 64);
    let field = a.bits().cast_signed() >> at << unused >> unused;
    T::of(if count == 0 { 0 } else { field.cast_unsigned() })
}

/// Where a search for a bit ended, or -1 if it found none among `width`.
#[inline(always)]
pub fn position(skipped: u32, width: u32) -> u32 {
    if skipped < width { skipped } else { u32::MAX }
}

pub fn leading_sign_bits<T: Value>(a: T) -> u32 {
    let width = T::KIND.bits();
    let top = a.bits() << (64 - width);
    position(top.leading_zeros().max(top.leading_ones()), width)
}

fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(low, high);
    let select = |selector: u8| match selector {
        0..8 => (bytes >> (8 * selector)) as u8,
        8..12 => ((bytes >> (16 * (selector - 8))) as i16 >> 15) as u8,
        12 => 0,
        _ => u8::MAX,
    };
    u32::from_le_bytes(selectors.to_le_bytes().map(select))
}

/// Adds to the third source the products of the first two's fields.
pub fn dot<const BITS: u32>(are_signed: [bool; 2]) -> Option<Kernel> {
    let field = move |source: usize, word: u32, at: u32| match are_signed[source] {
        true => bit_field(word.cast_signed(), at, BITS).cast_unsigned(),
        false => bit_field(word, at, BITS),
    };
    each(move |a: u32, b: u32, start: u32| {
        let product = |at| field(0, a, at).wrapping_mul(field(1, b, at));
        (0..32 / BITS).fold(start, |sum, number| sum.wrapping_add(product(number * BITS)))
    })
}
