//! Random kernels give the same results through the translator as on Intel's OpenCL, on the CPU
//! and on simulated GPUs.
//!
//! Each kernel is free of races and fully defined. `UNIRT_TEST_SEEDS=FIRST..END` runs others than
//! the usual ones. A kernel that differs is shown with every statement removed that is not needed.

mod code;
mod expressions;
mod kernel;
mod scope;
mod statements;

use std::{collections::BTreeSet, env, ops::Range};

use anyhow::{Context, Result, bail, ensure};
use unirt_differential::{Bytes, Optimization, Target, compile, on_rocm};

use crate::kernel::{Kernel, PRELUDE};

const USUAL: Range<u64> = 0..8;
const NIGHTLY: Range<u64> = 8..136;
const ON_ROCM: Range<u64> = 0..32;
const PER_MODULE: usize = 8;

#[test]
fn unoptimised_kernels_give_the_same_results() -> Result<()> {
    compare(chosen_seeds(USUAL)?, Optimization::O0, &[Target::NativeCpu])
}

#[test]
fn optimised_kernels_give_the_same_results() -> Result<()> {
    compare(chosen_seeds(USUAL)?, Optimization::O2, &Target::OURS[..3])
}

#[test]
#[ignore = "nightly"]
fn many_more_kernels_give_the_same_results() -> Result<()> {
    let [plain, optimised] = [Optimization::O0, Optimization::O2];
    compare(NIGHTLY, plain, &Target::OURS).and(compare(NIGHTLY, optimised, &Target::OURS))
}

#[test]
#[ignore = "nightly"]
fn kernels_give_the_same_results_in_amds_machine_code() -> Result<()> {
    on_rocm("kernels_give_the_same_results_in_amds_machine_code", || {
        compare(chosen_seeds(ON_ROCM)?, Optimization::O0, &Target::ROCM)?;
        compare(chosen_seeds(ON_ROCM)?, Optimization::O2, &Target::ROCM)
    })
}

fn chosen_seeds(usual: Range<u64>) -> Result<Range<u64>> {
    let Ok(text) = env::var("UNIRT_TEST_SEEDS") else { return Ok(usual) };
    let (first, end) = text.split_once("..").context("UNIRT_TEST_SEEDS is not FIRST..END")?;
    Ok(first.parse()?..end.parse()?)
}

/// Kernels, compiled together.
struct Module<'a> {
    kernels: &'a [Kernel],
    spirv: Vec<u8>,
}

impl<'a> Module<'a> {
    fn new(kernels: &'a [Kernel], optimization: Optimization) -> Result<Self> {
        let source: String = kernels.iter().map(|kernel| kernel.code.to_string()).collect();
        Ok(Self { kernels, spirv: compile(&format!("{PRELUDE}{source}"), optimization)? })
    }

    /// The buffers after each kernel.
    fn results(&self, target: Target) -> Result<Vec<Vec<Bytes>>> {
        let program = target.build(&self.spirv)?;
        self.kernels.iter().map(|kernel| program.run(&kernel.launch)).collect()
    }

    /// The kernels whose results on one of our targets are not those of `reference`.
    fn differing(&self, ours: &[Target], reference: Target) -> Result<Vec<(&'a Kernel, Target)>> {
        let (theirs, mut found) = (self.results(reference)?, Vec::new());
        for &target in ours {
            let ours = self.results(target)?;
            let differing = (0..ours.len()).filter(|&at| ours[at] != theirs[at]);
            found.extend(differing.map(|at| (&self.kernels[at], target)));
        }
        Ok(found)
    }
}

fn differs(
    kernel: &Kernel,
    optimization: Optimization,
    [ours, reference]: [Target; 2],
) -> Result<bool> {
    let module = Module::new(std::slice::from_ref(kernel), optimization)?;
    Ok(!module.differing(&[ours], reference)?.is_empty())
}

fn compare(seeds: Range<u64>, optimization: Optimization, targets: &[Target]) -> Result<()> {
    let kernels: Vec<_> = seeds.map(Kernel::new).collect();
    let mut overruled = BTreeSet::new();
    for kernels in kernels.chunks(PER_MODULE) {
        let first = || format!("in the module that starts with {}", kernels[0].launch.kernel);
        let module = Module::new(kernels, optimization).with_context(first)?;
        for (kernel, target) in module.differing(targets, Target::Intel).with_context(first)? {
            if differs(kernel, optimization, [target, second_opinion(target)])? {
                let Kernel { code, launch } = reduce(kernel.clone(), optimization, target);
                let range = [launch.global, launch.local, launch.offset];
                bail!(
                    "on {target:?} at {optimization:?}, with the range {range:?}, this differs:\n{code}"
                );
            }
            overruled.insert(&kernel.launch.kernel);
        }
    }
    println!("at {optimization:?}, the second opinion sides with the translator on {overruled:?}");
    ensure!(overruled.len() <= kernels.len().div_ceil(10), "Intel's driver is overruled too often");
    Ok(())
}

/// PoCL cannot share a process with ROCm. The other tests compare the native CPU with it.
fn second_opinion(target: Target) -> Target {
    if Target::ROCM.contains(&target) { Target::NativeCpu } else { Target::Pocl }
}

fn reduce(mut kernel: Kernel, optimization: Optimization, target: Target) -> Kernel {
    let mut needed = 0;
    while let Some(code) = kernel.code.without(needed) {
        let smaller = Kernel { code, launch: kernel.launch.clone() };
        match differs(&smaller, optimization, [target, Target::Intel]) {
            Ok(true) => kernel = smaller,
            _ => needed += 1,
        }
    }
    kernel
}
