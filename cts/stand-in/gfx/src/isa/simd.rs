//! The CPU's own vector instructions.

/// The loops over lanes use AVX2 and FMA, as a fused multiply-add is otherwise a call for each lane.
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
