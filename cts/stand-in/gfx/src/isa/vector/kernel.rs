//! Makes a loop over lanes out of what one lane does.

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

/// The loops use AVX2 and FMA, as a fused multiply-add is otherwise a call for each lane.
pub fn is_supported_by_cpu() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// Has `work` compiled for the CPU's vector instructions, with the promise that nothing else
/// points into `output`.
#[inline(always)]
pub fn vectorized<T, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    unsafe fn run<T, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
        work(output)
    }
    // SAFETY: no dispatch starts unless `is_supported_by_cpu`.
    unsafe { run(output, work) }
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
