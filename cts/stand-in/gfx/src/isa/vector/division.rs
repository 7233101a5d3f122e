//! The three steps that make a division by Newton's method exact for all operands. The first
//! scales the operands so that no step meets a denormal, the second scales the quotient back, and
//! the third deals with zeros, infinities and NaNs.

use crate::value::{Float, power_of_two};

/// The power of two that operands are scaled by: 64 for `f32`, and 128 for `f64`.
fn step<T: Float>() -> i32 {
    2 * T::KIND.bits() as i32
}

/// `v_div_scale`. `value` is one of the other two. The flag says that the quotient is scaled.
pub fn scale<T: Float>(value: T, denominator: T, numerator: T) -> (T, bool) {
    let up = T::narrow(value.wide() * power_of_two(step::<T>()));
    let down = T::narrow(value.wide() * power_of_two(-step::<T>()));
    let only = |which: T, scaled| (if value.wide() == which.wide() { scaled } else { value }, true);
    let is_tiny = |it: f64| it.abs() < power_of_two(1 - T::BIAS);
    let has_tiny_quotient = is_tiny(numerator.wide() / denominator.wide());
    if numerator.wide() == 0.0 || denominator.wide() == 0.0 {
        (T::narrow(f64::NAN), false)
    } else if numerator.exponent() - denominator.exponent() >= (T::BIAS + 1) / 4 * 3 {
        only(denominator, up)
    } else if denominator.exponent() == 0 {
        (up, false)
    } else if is_tiny(denominator.wide().recip()) {
        if has_tiny_quotient { only(denominator, down) } else { (down, false) }
    } else if has_tiny_quotient {
        only(numerator, up)
    } else if numerator.exponent() <= T::FRACTION as i32 + 1 {
        (up, false)
    } else {
        (value, false)
    }
}

/// `v_div_fmas`. It rounds once, even to a denormal.
pub fn fma_and_scale<T: Float>(a: T, b: T, quotient: T, is_scaled: bool) -> T {
    let sum = a.fma(b, quotient);
    if !is_scaled {
        return sum;
    }
    if quotient.exponent() > T::BIAS {
        return T::narrow(sum.wide() * power_of_two(step::<T>()));
    }
    let scale_down = |it: T| T::narrow(it.wide() * power_of_two(-step::<T>()));
    let lost = sum.wide() - scale_down(sum).wide() * power_of_two(step::<T>());
    let is_tie = lost.abs() == power_of_two(step::<T>() - T::BIAS - T::FRACTION as i32);
    // If the first rounding made a tie, its error says which side the exact sum is on.
    let error = a.wide().mul_add(b.wide(), quotient.wide() - sum.wide());
    scale_down(match is_tie && error != 0.0 {
        true if (error > 0.0) == (sum.wide() > 0.0) => T::of(sum.bits() + 1),
        true => T::of(sum.bits() - 1),
        false => sum,
    })
}

/// `v_div_fixup`.
pub fn fix_up<T: Float>(quotient: T, denominator: T, numerator: T) -> T {
    let is_ordinary = |it: T| it.wide().is_finite() && it.wide() != 0.0;
    let exact = numerator.wide() / denominator.wide();
    // Where the quotient overflows, Newton's method has made a NaN of it.
    let magnitude = if quotient.wide().is_nan() { f64::INFINITY } else { quotient.wide() };
    let underflows = numerator.exponent() - denominator.exponent() < -T::BIAS - T::FRACTION as i32;
    T::narrow(match is_ordinary(numerator) && is_ordinary(denominator) {
        true if underflows => 0_f64.copysign(exact),
        true => magnitude.copysign(exact),
        false => exact,
    })
}
