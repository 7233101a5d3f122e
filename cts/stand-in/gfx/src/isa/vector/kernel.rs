//! Makes a loop over lanes out of what one lane does.

use crate::isa::simd::vectorized;
use crate::value::{Float, Half, Kind, MOST_INPUTS, Meaning, Output};
use crate::wave::{MOST_LANES, Row, join};

/// The low and the high words of an operand.
pub type Pair = [Row; 2];
pub type Inputs<'a> = [&'a Pair; MOST_INPUTS];

pub struct Results {
    pub value: Pair,
    /// All ones where the flag is set.
    pub flag: Row,
}

type Loop = dyn Fn(&Inputs, &mut Results, usize) + Send + Sync;

/// An operation on the first so many lanes, whether they are active or not.
pub struct Kernel {
    pub inputs: &'static [Kind],
    pub value: Option<Kind>,
    pub has_flag: bool,
    pub run: Box<Loop>,
}

pub fn each<I, M: Meaning<I>>(meaning: M) -> Option<Kernel> {
    let run = move |inputs: &Inputs, results: &mut Results, count: usize| {
        vectorized(
            results,
            #[inline(always)]
            |results| {
                for lane in 0..count.min(MOST_LANES) {
                    let (value, flag) = meaning.apply(|number, kind| {
                        let [low, high] = inputs[number];
                        join(low[lane], if kind.is_wide() { high[lane] } else { 0 })
                    });
                    if let Some(kind) = M::Output::VALUE {
                        results.value[0][lane] = value as u32;
                        if kind.is_wide() {
                            results.value[1][lane] = (value >> 32) as u32;
                        }
                    }
                    if M::Output::HAS_FLAG {
                        results.flag[lane] = if flag { u32::MAX } else { 0 };
                    }
                }
            },
        );
    };
    let (value, has_flag) = (M::Output::VALUE, M::Output::HAS_FLAG);
    Some(Kernel { inputs: M::INPUTS, value, has_flag, run: Box::new(run) })
}

impl Kernel {
    /// Keeps a float result between 0 and 1, and makes a NaN 0.
    pub fn clamped(self) -> Option<Self> {
        fn clamp<T: Float>(value: T) -> T {
            T::narrow(if value.wide() > 0.0 { value.wide().min(1.0) } else { 0.0 })
        }
        let clamp = match self.value? {
            Kind::F16 => each(clamp::<Half>)?,
            Kind::F32 => each(clamp::<f32>)?,
            Kind::F64 => each(clamp::<f64>)?,
            _ => return None,
        };
        let run = move |inputs: &Inputs, results: &mut Results, count| {
            (self.run)(inputs, results, count);
            let unclamped = results.value;
            (clamp.run)(&[&unclamped; MOST_INPUTS], results, count);
        };
        Some(Self { run: Box::new(run), ..self })
    }
}
