//! Whether a device has a feature for the very width, scope and memory that a shader uses it with.
//! These are the rules that Vulkan calls `RuntimeSpirv`.

use std::collections::BTreeSet;

use unirt_runtime::il::{
    shader::{AtomicKind, Use},
    spirv::{ExecutionMode, Scope},
};

use crate::prelude::*;

/// The names of the features that the device lacks.
pub fn lacking(gpu: &Gpu, uses: &BTreeSet<Use>) -> BTreeSet<String> {
    let absent = uses.iter().filter(|&&it| !has(gpu, it)).map(|&it| feature_name(it));
    absent.chain(tied_float_modes(gpu, uses).map(String::from)).collect()
}

fn has(gpu: &Gpu, wanted: Use) -> bool {
    let features = &gpu.features;
    let flag = match wanted {
        Use::Atomic { is_shared, kind, bits } => atomics(gpu, kind, bits)[usize::from(is_shared)],
        Use::Clock(Scope::Device) => features.clock.shader_device_clock,
        Use::Clock(_) => features.clock.shader_subgroup_clock,
        Use::FloatMode { mode, bits, .. } => float_mode(gpu, mode, bits),
        Use::ExtendedSubGroupType => features.v12.shader_subgroup_extended_types,
        Use::ClusteredRotate => features.rotate.shader_subgroup_rotate_clustered,
    };
    flag != vk::FALSE
}

/// As `vulkaninfo` shows it.
fn feature_name(wanted: Use) -> String {
    match wanted {
        Use::Atomic { is_shared, kind, bits } => {
            let memory = if is_shared { "Shared" } else { "Buffer" };
            match kind {
                AtomicKind::Integer => format!("shader{memory}Int{bits}Atomics"),
                AtomicKind::Float => format!("shader{memory}Float{bits}Atomics"),
                AtomicKind::FloatAdd => format!("shader{memory}Float{bits}AtomicAdd"),
                AtomicKind::FloatMinMax => format!("shader{memory}Float{bits}AtomicMinMax"),
            }
        }
        Use::Clock(scope) => format!("shader{scope:?}Clock"),
        Use::FloatMode { mode, bits, .. } => format!("shader{mode:?}Float{bits}"),
        Use::ExtendedSubGroupType => "shaderSubgroupExtendedTypes".into(),
        Use::ClusteredRotate => "shaderSubgroupRotateClustered".into(),
    }
}

/// The features for buffers, and for work-group memory.
#[rustfmt::skip]
fn atomics(gpu: &Gpu, kind: AtomicKind, bits: u32) -> [vk::Bool32; 2] {
    use AtomicKind::*;
    let (v12, one, two) = (&gpu.features.v12, &gpu.features.atomic_float, &gpu.features.atomic_float2);
    match (kind, bits) {
        (Integer, 64)     => [v12.shader_buffer_int64_atomics, v12.shader_shared_int64_atomics],
        (Float, 16)       => [two.shader_buffer_float16_atomics, two.shader_shared_float16_atomics],
        (Float, 32)       => [one.shader_buffer_float32_atomics, one.shader_shared_float32_atomics],
        (Float, 64)       => [one.shader_buffer_float64_atomics, one.shader_shared_float64_atomics],
        (FloatAdd, 16)    => [two.shader_buffer_float16_atomic_add, two.shader_shared_float16_atomic_add],
        (FloatAdd, 32)    => [one.shader_buffer_float32_atomic_add, one.shader_shared_float32_atomic_add],
        (FloatAdd, 64)    => [one.shader_buffer_float64_atomic_add, one.shader_shared_float64_atomic_add],
        (FloatMinMax, 16) => [two.shader_buffer_float16_atomic_min_max, two.shader_shared_float16_atomic_min_max],
        (FloatMinMax, 32) => [two.shader_buffer_float32_atomic_min_max, two.shader_shared_float32_atomic_min_max],
        (FloatMinMax, 64) => [two.shader_buffer_float64_atomic_min_max, two.shader_shared_float64_atomic_min_max],
        _ => [vk::FALSE; 2],
    }
}

#[rustfmt::skip]
fn float_mode(gpu: &Gpu, mode: ExecutionMode, bits: u32) -> vk::Bool32 {
    use ExecutionMode::*;
    let it = &gpu.v12;
    match (mode, bits) {
        (DenormPreserve, 16)           => it.shader_denorm_preserve_float16,
        (DenormPreserve, 32)           => it.shader_denorm_preserve_float32,
        (DenormPreserve, 64)           => it.shader_denorm_preserve_float64,
        (DenormFlushToZero, 16)        => it.shader_denorm_flush_to_zero_float16,
        (DenormFlushToZero, 32)        => it.shader_denorm_flush_to_zero_float32,
        (DenormFlushToZero, 64)        => it.shader_denorm_flush_to_zero_float64,
        (RoundingModeRTE, 16)          => it.shader_rounding_mode_rte_float16,
        (RoundingModeRTE, 32)          => it.shader_rounding_mode_rte_float32,
        (RoundingModeRTE, 64)          => it.shader_rounding_mode_rte_float64,
        (RoundingModeRTZ, 16)          => it.shader_rounding_mode_rtz_float16,
        (RoundingModeRTZ, 32)          => it.shader_rounding_mode_rtz_float32,
        (RoundingModeRTZ, 64)          => it.shader_rounding_mode_rtz_float64,
        (SignedZeroInfNanPreserve, 16) => it.shader_signed_zero_inf_nan_preserve_float16,
        (SignedZeroInfNanPreserve, 32) => it.shader_signed_zero_inf_nan_preserve_float32,
        (SignedZeroInfNanPreserve, 64) => it.shader_signed_zero_inf_nan_preserve_float64,
        _ => vk::FALSE,
    }
}

/// The properties that forbid an entry point to give two widths the opposite modes that it does.
fn tied_float_modes(gpu: &Gpu, uses: &BTreeSet<Use>) -> impl Iterator<Item = &'static str> {
    use {ExecutionMode::*, vk::ShaderFloatControlsIndependence as Independence};
    uses.iter().filter_map(move |&wanted| {
        let Use::FloatMode { entry, mode, bits: own } = wanted else { return None };
        let (mode, independence, name) = match mode {
            DenormPreserve => (
                DenormFlushToZero,
                gpu.v12.denorm_behavior_independence,
                "denormBehaviorIndependence",
            ),
            RoundingModeRTE => {
                (RoundingModeRTZ, gpu.v12.rounding_mode_independence, "roundingModeIndependence")
            }
            _ => return None,
        };
        let tied: &[u32] = match independence {
            Independence::ALL => &[],
            Independence::TYPE_32_ONLY => &[16, 64],
            _ => &[16, 32, 64],
        };
        let clashes = |&bits: &u32| uses.contains(&Use::FloatMode { entry, mode, bits });
        (tied.contains(&own) && tied.iter().any(clashes)).then_some(name)
    })
}
