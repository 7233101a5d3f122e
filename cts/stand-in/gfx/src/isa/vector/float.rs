//! What a lane does in the floating-point instructions.
//!
//! Where the hardware approximates, as in `v_rcp_f32`, the result here is rounded correctly.

use std::f64::consts::TAU;

use super::division;
use super::kernel::{Kernel, each};
use crate::isa::compare::Condition;
use crate::value::{Float, Half, Kind, Number, ones, power_of_two};

/// The first 1201 bits of 2 / π.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

unsafe extern "C" {
    safe fn ldexp(value: f64, exponent: i32) -> f64;
    safe fn frexp(value: f64, exponent: &mut i32) -> f64;
}

pub fn kernel(name: &str) -> Option<Kernel> {
    match name {
        "cvt_f16_f32" => each(convert::<f32, Half>),
        "cvt_f16_i16" => each(convert::<i16, Half>),
        "cvt_f16_u16" => each(convert::<u16, Half>),
        "cvt_f32_f16" => each(convert::<Half, f32>),
        "cvt_f32_f64" => each(convert::<f64, f32>),
        "cvt_f32_i32" => each(convert::<i32, f32>),
        "cvt_f32_u32" => each(convert::<u32, f32>),
        "cvt_f64_f32" => each(convert::<f32, f64>),
        "cvt_f64_i32" => each(convert::<i32, f64>),
        "cvt_f64_u32" => each(convert::<u32, f64>),
        "cvt_i16_f16" => each(convert::<Half, i16>),
        "cvt_u16_f16" => each(convert::<Half, u16>),
        "cvt_i32_f32" => each(convert::<f32, i32>),
        "cvt_u32_f32" => each(convert::<f32, u32>),
        "cvt_i32_f64" => each(convert::<f64, i32>),
        "cvt_u32_f64" => each(convert::<f64, u32>),
        "cvt_flr_i32_f32" | "cvt_floor_i32_f32" => each(|a: f32| a.floor() as i32),
        "cvt_rpi_i32_f32" | "cvt_nearest_i32_f32" => each(|a: f32| (a + 0.5).floor() as i32),
        "cvt_f32_ubyte0" | "cvt_f32_ubyte1" | "cvt_f32_ubyte2" | "cvt_f32_ubyte3" => {
            let shift = 8 * (name.as_bytes().last()? - b'0');
            each(move |a: u32| f32::from((a >> shift) as u8))
        }
        "cvt_pkrtz_f16_f32" | "cvt_pk_rtz_f16_f32" => {
            each(|a: f32, b: f32| pack(toward_zero(a), toward_zero(b)))
        }
        "pack_b32_f16" => each(pack),
        // No instruction has this name. It is the operation of `v_fma_mixlo_f16`.
        "fma_f16_f32" => each(|a: f32, b: f32, c: f32| convert::<f32, Half>(a.fma(b, c))),
        "fma_legacy_f16" => kernel("fma_f16"),
        "div_fixup_legacy_f16" => kernel("div_fixup_f16"),
        "mul_legacy_f32" | "mul_dx9_zero_f32" => {
            each(|a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
        }
        "ldexp_f16" => each(|a: Half, by: i16| Half::narrow(ldexp(a.wide(), by.into()))),
        "frexp_exp_i16_f16" => each(|a: Half| split(a.wide()).1 as i16),
        "trig_preop_f64" => each(segment_of_two_over_pi),
        "div_scale_f32" => each(division::scale::<f32>),
        "div_scale_f64" => each(division::scale::<f64>),
        "div_fmas_f32" => each(division::fma_and_scale::<f32>),
        "div_fmas_f64" => each(division::fma_and_scale::<f64>),
        _ => match name.rsplit_once('_')? {
            (stem, "f16") => typed::<Half>(stem),
            (stem, "f32") => typed::<f32>(stem),
            (stem, "f64") => typed::<f64>(stem),
            _ => None,
        },
    }
}

fn typed<T: Float>(stem: &str) -> Option<Kernel> {
    match stem {
        "add" => each(|a: T, b: T| T::narrow(a.wide() + b.wide())),
        "sub" => each(|a: T, b: T| T::narrow(a.wide() - b.wide())),
        "subrev" => each(|a: T, b: T| T::narrow(b.wide() - a.wide())),
        "mul" => each(|a: T, b: T| T::narrow(a.wide() * b.wide())),
        "fma" | "fmac" | "fmaak" | "fmamk" => each(T::fma),
        "min" => each(min::<T>),
        "max" => each(max::<T>),
        "min3" => each(|a: T, b: T, c: T| min(min(a, b), c)),
        "max3" => each(|a: T, b: T, c: T| max(max(a, b), c)),
        "minmax" => each(|a: T, b: T, c: T| max(min(a, b), c)),
        "maxmin" => each(|a: T, b: T, c: T| min(max(a, b), c)),
        "med3" => each(|a: T, b: T, c: T| match [a, b, c].iter().any(|it| it.wide().is_nan()) {
            true => min(min(a, b), c),
            false => max(min(a, b), min(max(a, b), c)),
        }),
        "floor" => each(|a: T| T::narrow(a.wide().floor())),
        "ceil" => each(|a: T| T::narrow(a.wide().ceil())),
        "trunc" => each(|a: T| T::narrow(a.wide().trunc())),
        "rndne" => each(|a: T| T::narrow(a.wide().round_ties_even())),
        "fract" => each(|a: T| {
            let fraction = T::narrow(a.wide() - a.wide().floor());
            if fraction.wide() == 1.0 { T::of(fraction.bits() - 1) } else { fraction }
        }),
        "ldexp" => each(|a: T, by: i32| T::narrow(ldexp(a.wide(), by))),
        "frexp_mant" => each(|a: T| T::narrow(split(a.wide()).0)),
        "frexp_exp_i32" => each(|a: T| split(a.wide()).1),
        "rcp" | "rcp_iflag" => transcendental::<T>(f64::recip),
        "sqrt" => transcendental::<T>(f64::sqrt),
        "rsq" => transcendental::<T>(|a| a.sqrt().recip()),
        "exp" => transcendental::<T>(f64::exp2),
        "log" => transcendental::<T>(f64::log2),
        "sin" => each(|turns: T| T::narrow((turns.wide() % 1.0 * TAU).sin())),
        "cos" => each(|turns: T| T::narrow((turns.wide() % 1.0 * TAU).cos())),
        "div_fixup" => each(division::fix_up::<T>),
        "cmp_class" => each(|a: T, classes: u32| classes >> class(a) & 1 != 0),
        _ => {
            let condition = Condition::parse(stem.strip_prefix("cmp_")?)?;
            each(move |a: T, b: T| condition.holds(a.wide(), b.wide()))
        }
    }
}

#[inline(always)]
fn convert<A: Number, B: Number>(a: A) -> B {
    B::narrow(a.wide())
}

/// For `f32` these flush denormals, whatever the float mode is.
fn transcendental<T: Float>(function: fn(f64) -> f64) -> Option<Kernel> {
    let flush = |a: T| match T::KIND == Kind::F32 && a.exponent() == 0 {
        true => T::of(a.bits() & T::SIGN),
        false => a,
    };
    each(move |a: T| flush(T::narrow(function(flush(a).wide()))))
}

/// A number wins over a NaN, and -0 is less than +0.
#[inline(always)]
fn min<T: Float>(a: T, b: T) -> T {
    let (x, y) = (a.wide(), b.wide());
    if (x < y) | y.is_nan() | ((x == y) & x.is_sign_negative()) { a } else { b }
}

#[inline(always)]
fn max<T: Float>(a: T, b: T) -> T {
    let (x, y) = (a.wide(), b.wide());
    if (x > y) | y.is_nan() | ((x == y) & y.is_sign_negative()) { a } else { b }
}

fn split(value: f64) -> (f64, i32) {
    let mut exponent = 0;
    let fraction = frexp(value, &mut exponent);
    (fraction, if value.is_finite() { exponent } else { 0 })
}

/// The two NaNs are classes 0 and 1. The others go from minus infinity to plus infinity.
fn class<T: Float>(a: T) -> u32 {
    let fraction = a.bits() & ones(T::FRACTION);
    let distance_from_zero = match (a.exponent(), fraction) {
        (0, 0) => 0,
        (0, _) => 1,
        (exponent, _) if exponent <= 2 * T::BIAS => 2,
        (_, 0) => 3,
        _ => return (fraction >> (T::FRACTION - 1)) as u32,
    };
    if a.bits() & T::SIGN == 0 { 6 + distance_from_zero } else { 5 - distance_from_zero }
}

fn pack(low: Half, high: Half) -> u32 {
    u32::from(high.0) << 16 | u32::from(low.0)
}

fn toward_zero(a: f32) -> Half {
    let nearest: Half = convert(a);
    Half(nearest.0 - u16::from(nearest.wide().abs() > a.wide().abs()))
}

/// One of the runs of 53 bits of 2 / π that matter when `angle` is reduced.
fn segment_of_two_over_pi(angle: f64, segment: u32) -> f64 {
    let skipped = 53 * (segment % 32) as i32 + (angle.exponent() - 1077).max(0);
    let word = |number: i32| u128::from(TWO_OVER_PI.get(number as usize).copied().unwrap_or(0));
    let window = word(skipped / 64) << 64 | word(skipped / 64 + 1);
    let bits = (window << (skipped % 64) >> (128 - 53)) as u64;
    let scale = if angle.exponent() >= 1968 { power_of_two(128) } else { 1.0 };
    ldexp(bits as f64 * scale, -53 - skipped)
}
