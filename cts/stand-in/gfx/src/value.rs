//! The types that instructions work on. An instruction's meaning is a closure, and the types of
//! its parameters say how the operands are read.

/// How an operand is read or written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// One bit: the lane's of a mask for a vector instruction, and SCC for a scalar one.
    Flag,
    B16,
    B32,
    B64,
    I64,
    F16,
    F32,
    F64,
}

impl Kind {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Flag => 1,
            Self::B16 | Self::F16 => 16,
            Self::B32 | Self::F32 => 32,
            Self::B64 | Self::I64 | Self::F64 => 64,
        }
    }

    /// Whether it takes two registers.
    pub const fn is_wide(self) -> bool {
        self.bits() == 64
    }
}

pub trait Value: Copy + 'static {
    const KIND: Kind;
    /// Ignores the bits above its own.
    fn of(bits: u64) -> Self;
    /// Sign-extended if it is a signed integer.
    fn bits(self) -> u64;
}

/// A value that an `f64` holds exactly.
pub trait Number: Value {
    fn wide(self) -> f64;
    /// Rounds a float to nearest even. Truncates and saturates an integer.
    fn narrow(wide: f64) -> Self;
}

/// One operation in `f64`, narrowed, is rounded correctly for each of these. Only `fma` is not.
pub trait Float: Number {
    /// The bits of the fraction.
    const FRACTION: u32;
    const BIAS: i32;
    const SIGN: u64 = 1 << (Self::KIND.bits() - 1);

    fn fma(self, times: Self, plus: Self) -> Self;

    /// The exponent's field, with its bias.
    fn exponent(self) -> i32 {
        ((self.bits() & !Self::SIGN) >> Self::FRACTION) as i32
    }
}

macro_rules! values {
    ($($type:ty: $kind:ident, $of:expr, $bits:expr;)*) => {$(
        impl Value for $type {
            const KIND: Kind = Kind::$kind;
            #[inline(always)]
            fn of(bits: u64) -> Self {
                $of(bits)
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                $bits(self)
            }
        }
    )*};
}

values! {
    bool: Flag, |bits| bits as u32 != 0, u64::from;
    u16: B16, |bits| bits as u16, u64::from;
    i16: B16, |bits| bits as i16, |it| it as u64;
    u32: B32, |bits| bits as u32, u64::from;
    i32: B32, |bits| bits as i32, |it| it as u64;
    u64: B64, u64::from, u64::from;
    i64: I64, u64::cast_signed, i64::cast_unsigned;
    Half: F16, |bits| Half(bits as u16), |Half(bits)| u64::from(bits);
    f32: F32, |bits| f32::from_bits(bits as u32), |it| f32::to_bits(it).into();
    f64: F64, f64::from_bits, f64::to_bits;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn narrow(wide: f64) -> Self {
                wide as Self
            }
        }
    )*};
}

numbers!(u16 i16 u32 i32 f32 f64);

impl Float for f32 {
    const FRACTION: u32 = 23;
    const BIAS: i32 = 127;
    #[inline(always)]
    fn fma(self, times: Self, plus: Self) -> Self {
        self.mul_add(times, plus)
    }
}

impl Float for f64 {
    const FRACTION: u32 = 52;
    const BIAS: i32 = 1023;
    #[inline(always)]
    fn fma(self, times: Self, plus: Self) -> Self {
        self.mul_add(times, plus)
    }
}

/// An IEEE float of 16 bits.
#[derive(Clone, Copy)]
pub struct Half(pub u16);

impl Half {
    const INFINITY: u16 = 0x7c00;
    const QUIET: u16 = 0x0200;
    /// How many more bits the fraction of an `f64` has.
    const SHIFT: u32 = f64::FRACTION - Self::FRACTION;
}

impl Float for Half {
    const FRACTION: u32 = 10;
    const BIAS: i32 = 15;
    fn fma(self, times: Self, plus: Self) -> Self {
        Self::narrow(self.wide() * times.wide() + plus.wide())
    }
}

impl Number for Half {
    fn wide(self) -> f64 {
        let fraction = self.0 & 0x3ff;
        let magnitude = match self.exponent() {
            0 => f64::from(fraction) * power_of_two(-24),
            31 => f64::of(f64::INFINITY.bits() | u64::from(fraction) << Self::SHIFT),
            exponent => f64::from(fraction | 0x400) * power_of_two(exponent - 25),
        };
        if self.bits() & Self::SIGN == 0 { magnitude } else { -magnitude }
    }

    fn narrow(wide: f64) -> Self {
        let exponent = (wide.exponent() - f64::BIAS).max(1 - Self::BIAS);
        let magnitude = if wide.is_nan() {
            Self::INFINITY | Self::QUIET | (wide.bits() >> Self::SHIFT) as u16 & 0x3ff
        } else if exponent > Self::BIAS {
            Self::INFINITY
        } else {
            // The hidden bit adds one to the exponent, and rounding may carry into it too.
            let significand = (wide.abs() * power_of_two(10 - exponent)).round_ties_even();
            ((exponent + Self::BIAS - 1) << Self::FRACTION) as u16 + significand as u16
        };
        Self(u16::from(wide.is_sign_negative()) << 15 | magnitude)
    }
}

/// For the exponents of normal numbers.
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + f64::BIAS) as u64) << f64::FRACTION)
}

/// A mask of `count` bits, up to 64.
#[inline(always)]
pub const fn ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// What an instruction gives: a value, a flag, or both.
pub trait Output {
    const VALUE: Option<Kind>;
    const HAS_FLAG: bool;
    fn split(self) -> (u64, bool);
}

impl<T: Value> Output for T {
    const VALUE: Option<Kind> = if Self::HAS_FLAG { None } else { Some(T::KIND) };
    const HAS_FLAG: bool = matches!(T::KIND, Kind::Flag);
    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.bits(), self.bits() != 0)
    }
}

impl<T: Value> Output for (T, bool) {
    const VALUE: Option<Kind> = Some(T::KIND);
    const HAS_FLAG: bool = true;
    #[inline(always)]
    fn split(self) -> (u64, bool) {
        (self.0.bits(), self.1)
    }
}

pub const MOST_INPUTS: usize = 4;

/// A closure from values to an [`Output`].
pub trait Meaning<Inputs>: Send + Sync + 'static {
    const INPUTS: &[Kind];
    type Output: Output;
    /// `input` gives the bits of the input of a number and a kind.
    fn apply(&self, input: impl Fn(usize, Kind) -> u64) -> (u64, bool);
}

macro_rules! meaning {
    ($($input:ident $number:literal)*) => {
        impl<F, R: Output, $($input: Value),*> Meaning<($($input,)*)> for F
        where
            F: Fn($($input),*) -> R + Send + Sync + 'static,
        {
            const INPUTS: &[Kind] = &[$($input::KIND),*];
            type Output = R;
            #[inline(always)]
            fn apply(&self, input: impl Fn(usize, Kind) -> u64) -> (u64, bool) {
                self($($input::of(input($number, $input::KIND))),*).split()
            }
        }
    };
}

meaning!(A 0);
meaning!(A 0 B 1);
meaning!(A 0 B 1 C 2);
meaning!(A 0 B 1 C 2 D 3);
