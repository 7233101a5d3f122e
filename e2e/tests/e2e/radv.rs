//! Shaders on Mesa's real compiler for AMD GPUs, which aborts on some of what a GPU lacks.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::{Kit, Rig};

use crate::checkout;
use crate::dist::{c_program, isolated};
use crate::outcome::Outcome;

/// The shim's name for a GPU, and what RADV reports that it lacks of the features below.
type Gpu = (&'static str, &'static [&'static str]);

const RX_6800: Gpu = ("navi21", &["BufferFloat32AtomicAdd"]);
const RX_7900: Gpu = ("navi31", &["BufferFloat64AtomicMinMax"]);
const VEGA_64: Gpu = (
    "vega10",
    &["BufferFloat32AtomicAdd", "BufferFloat32AtomicMinMax", "BufferFloat64AtomicMinMax"],
);

/// None of them has these.
const ALL_LACK: [&str; 2] = ["BufferFloat16Atomics", "denormBehaviorIndependence"];

/// A feature, and the definitions with which `features.comp` uses it.
#[rustfmt::skip]
const FEATURES: &[(&str, &[&str])] = &[
    ("BufferInt64Atomics",         &["T=int64_t", "USE=atomicMax(in_buffer, x)"]),
    ("SharedInt64Atomics",         &["T=int64_t", "USE=atomicMax(in_shared, x)"]),
    ("BufferFloat16Atomics",       &["T=float16_t", "USE=atomicExchange(in_buffer, x)"]),
    ("BufferFloat32Atomics",       &["T=float", "USE=atomicExchange(in_buffer, x)"]),
    ("BufferFloat64Atomics",       &["T=double", "USE=atomicExchange(in_buffer, x)"]),
    ("BufferFloat32AtomicAdd",     &["T=float", "USE=atomicAdd(in_buffer, x)"]),
    ("SharedFloat32AtomicAdd",     &["T=float", "USE=atomicAdd(in_shared, x)"]),
    ("BufferFloat32AtomicMinMax",  &["T=float", "USE=atomicMin(in_buffer, x)"]),
    ("SharedFloat32AtomicMinMax",  &["T=float", "USE=atomicMin(in_shared, x)"]),
    ("BufferFloat64AtomicMinMax",  &["T=double", "USE=atomicMax(in_buffer, x)"]),
    ("SharedFloat64AtomicMinMax",  &["T=double", "USE=atomicMax(in_shared, x)"]),
    ("DeviceClock",                &["T=uint64_t", "USE=clockRealtimeEXT()"]),
    ("SubgroupExtendedTypes",      &["T=float16_t", "USE=subgroupAdd(x)"]),
    ("SubgroupRotateClustered",    &["T=float", "USE=subgroupClusteredRotate(x, 1, 4)"]),
    ("DenormFlushToZeroFloat32",   &["T=float16_t", "USE=x * x", "OPPOSITE_DENORMALS=32"]),
    ("denormBehaviorIndependence", &["T=float16_t", "USE=x * x", "OPPOSITE_DENORMALS=64"]),
];

pub fn tests() -> Vec<Trial> {
    Vec::from(tests! { "radv", ():
        a_shader_is_refused_only_for_a_feature_that_the_gpu_lacks,
        the_suites_shaders_build,
    })
}

/// What comes of building each module for a GPU. The layer stops the process at any misuse.
fn build(gpu: &str, modules: &[PathBuf], scratch: &Path) -> Result<Outcome> {
    let mut build = c_program("e2e/vulkan/build.c", scratch)?;
    Rig::VulkanRadv.apply(&mut build)?;
    Outcome::of_success(build.env("AMDGPU_GPU_ID", gpu).args(modules))
}

fn a_shader_is_refused_only_for_a_feature_that_the_gpu_lacks(scratch: &Path) -> Result<()> {
    for (feature, definitions) in FEATURES {
        let mut glslang = isolated(Kit::Vulkan.install()?.join("bin/glslang"), scratch);
        glslang.args(["--target-env", "vulkan1.2", "-o", feature]);
        glslang.args(definitions.iter().map(|it| format!("-D{it}")));
        Outcome::of_success(glslang.arg(checkout("e2e/vulkan/features.comp")))?;
    }
    let modules = Vec::from_iter(FEATURES.iter().map(|(feature, _)| feature.into()));
    for (gpu, lacks) in [RX_6800, RX_7900, VEGA_64] {
        let outcome = build(gpu, &modules, scratch)?;
        for (feature, _) in FEATURES {
            let is_refused = lacks.contains(feature) || ALL_LACK.contains(feature);
            let wanted = if is_refused { feature } else { "built" };
            let mut lines = outcome.stdout.lines().filter_map(|line| line.strip_prefix(feature));
            let is_right = lines.any(|result| result.contains(wanted));
            outcome.expect(is_right, format!("{wanted} for {feature} on {gpu}"))?;
        }
    }
    Ok(())
}

fn the_suites_shaders_build(scratch: &Path) -> Result<()> {
    let mut modules = Vec::new();
    for entry in fs::read_dir(checkout("cts/kernels/shaders"))? {
        modules.push(entry?.path());
    }
    modules.retain(|path| path.extension().is_some_and(|ending| ending == "spv"));
    // No adapter can run these two, and the suite checks that they are refused.
    modules.retain(|path| !path.ends_with("array.spv") && !path.ends_with("image.spv"));
    for (gpu, _) in [RX_6800, RX_7900] {
        let outcome = build(gpu, &modules, scratch)?;
        outcome
            .expect(outcome.stdout.matches(": built\n").count() == modules.len(), "all built")?;
    }
    Ok(())
}
