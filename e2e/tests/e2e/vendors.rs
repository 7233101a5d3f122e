//! The translator's output under each release of hipRTC and NVRTC, and HIP with no GPU at all.

#[allow(dead_code, reason = "the rest is for damaging modules")]
#[path = "../../../il/tests/il/random.rs"]
mod random;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use libtest_mimic::Trial;
use unirt_il::{Code, Param};
use unirt_kits::{Embedded, Kit, Rig, modules_in, use_rocm_7, wheel_modules};

use self::random::Random;
use crate::dist::{Stack, isolated, unirt};
use crate::outcome::Outcome;
use crate::{checkout, sycl, test};

/// Each architecture with its compiler, and whether that is nightly. The rig `hip-rocm` also builds
/// everything for gfx942 and gfx1100 under ROCm 6.
const TARGETS: [(&str, Toolkits, bool); 7] = [
    ("gfx90a", Toolkits::Rocm7, false),
    ("sm_90", Toolkits::Usual, false),
    ("gfx90a", Toolkits::Usual, true),
    ("gfx942", Toolkits::Usual, true),
    ("gfx1100", Toolkits::Usual, true),
    ("gfx1201", Toolkits::Rocm7, true),
    ("sm_52", Toolkits::Cuda12Too, true),
];

const BFLOAT16: &[u8] = b"__devicelib_ConvertFToBF16INTEL";

/// The nightly sample is split, so that it fills all cores and a part can be run alone.
const SAMPLE_PARTS: u64 = 10;
const MODULES_IN_A_PART: usize = 30;

pub fn tests() -> Result<Vec<Trial>> {
    let mut tests = Vec::new();
    for (target, toolkits, is_nightly) in TARGETS {
        let group = format!("vendors::{toolkits:?}::{target}").to_lowercase();
        let whole = tests! { group, (toolkits, target):
            the_sycl_programs_compile,
            the_suites_kernels_compile,
        };
        tests.extend(whole.map(|test| test.with_ignored_flag(is_nightly)));
        tests.extend((0..SAMPLE_PARTS).map(|part| {
            let name = format!("{group}::a_sample_of_dpnp_compiles::{part}");
            test(name, move |scratch| a_sample_compiles(toolkits, target, part, scratch))
                .with_ignored_flag(true)
        }));
    }
    for name in sycl::program_names()? {
        for gpus in ["gfx942,gfx1100", "gfx1100,gfx942"] {
            let name = name.clone();
            let is_nightly = name != "atomics";
            let trial = test(format!("vendors::rocm7::{gpus}::{name}"), move |scratch| {
                passes_under_rocm_7(&name, gpus, scratch)
            });
            tests.push(trial.with_ignored_flag(is_nightly));
        }
    }
    tests.extend(tests! { "vendors", ():
        the_hip_runtime_has_every_function_that_is_bound,
        the_hip_runtime_loads_and_says_if_it_has_no_device,
        an_architecture_that_hiprtc_does_not_know_is_an_error,
        old_nvidia_gpus_get_cuda_12_beside_13,
    });
    Ok(tests)
}

/// The vendors' compilers that are installed.
#[derive(Clone, Copy, Debug)]
pub enum Toolkits {
    /// ROCm 6.3 and CUDA 13.
    Usual,
    /// ROCm 7's in the place of 6.3's.
    Rocm7,
    /// CUDA 12's too, where CUDA 13's is found first.
    Cuda12Too,
}

impl Toolkits {
    /// `unirt ARGUMENTS`, with the toolkits made known in the ways that users make them known.
    pub fn unirt(self, arguments: &[&str], scratch: &Path) -> Result<Command> {
        let mut command = unirt(arguments, scratch)?;
        command.env("ROCM_PATH", Kit::Hip.install()?).env("VIRTUAL_ENV", Kit::Cuda.install()?);
        match self {
            Self::Usual => {}
            Self::Rocm7 => use_rocm_7(&mut command)?,
            Self::Cuda12Too => _ = command.env("CONDA_PREFIX", Kit::Cuda12.install()?),
        }
        Ok(command)
    }
}

/// Links modules into one program, which must come out as machine code for `target`.
fn compiles(toolkits: Toolkits, target: &str, modules: &[Embedded], scratch: &Path) -> Result<()> {
    let arguments = ["compile", "--emit=image", "-o", "image", "--target", target];
    let mut command = toolkits.unirt(&arguments, scratch)?;
    for (number, (_, bytes)) in modules.iter().enumerate() {
        fs::write(scratch.join(format!("{number}.spv")), bytes)?;
        command.arg(format!("{number}.spv"));
    }
    let places = || Vec::from_iter(modules.iter().map(|(place, _)| &place[..])).join("\n");
    let outcome = Outcome::of_success(&mut command).with_context(places)?;
    // EM_CUDA or EM_AMDGPU.
    let machine = if target.starts_with("sm_") { [190, 0] } else { [224, 0] };
    outcome.expect(fs::read(scratch.join("image"))?.get(18..20) == Some(&machine), "GPU code")
}

/// hipRTC takes over half a second for even the smallest program. So each module joins the first
/// program that has no kernel of the same name.
fn all_compile(
    toolkits: Toolkits,
    target: &str,
    modules: Vec<Embedded>,
    scratch: &Path,
) -> Result<()> {
    let mut programs: Vec<(HashSet<String>, Vec<Embedded>)> = Vec::new();
    for module in modules {
        let code = Code::read(&module.1)?;
        let signatures = code.interface().map_or(&[][..], |it| &it.kernels);
        // These adapters have no images, and say so.
        if signatures.iter().flat_map(|it| &it.params).any(|it| matches!(it, Param::Image(_))) {
            continue;
        }
        // icpx adds two rival libraries for bfloat16, and the translator needs neither.
        if signatures.is_empty() && module.1.windows(BFLOAT16.len()).any(|it| it == BFLOAT16) {
            continue;
        }
        let kernels = HashSet::from_iter(signatures.iter().map(|it| it.name.clone()));
        match programs.iter_mut().find(|(taken, _)| taken.is_disjoint(&kernels)) {
            Some((taken, program)) => {
                taken.extend(kernels);
                program.push(module);
            }
            None => programs.push((kernels, vec![module])),
        }
    }
    programs.iter().try_for_each(|(_, program)| compiles(toolkits, target, program, scratch))
}

fn the_suites_kernels_compile(toolkits: Toolkits, target: &str, scratch: &Path) -> Result<()> {
    let mut modules = Vec::new();
    for entry in fs::read_dir(checkout("cts/kernels"))? {
        let file = entry?.path();
        if file.extension().is_some_and(|extension| extension == "spv") {
            modules.push((file.display().to_string(), fs::read(file)?));
        }
    }
    modules.sort();
    all_compile(toolkits, target, modules, scratch)
}

fn the_sycl_programs_compile(toolkits: Toolkits, target: &str, scratch: &Path) -> Result<()> {
    let mut modules = Vec::new();
    for name in sycl::program_names()? {
        let own = modules_in(&sycl::program(&name)?)?;
        ensure!(!own.is_empty(), "no module was found in {name}");
        modules.extend(own);
    }
    all_compile(toolkits, target, modules, scratch)
}

fn a_sample_compiles(toolkits: Toolkits, target: &str, seed: u64, scratch: &Path) -> Result<()> {
    static MODULES: LazyLock<Result<Vec<Embedded>>> = LazyLock::new(wheel_modules);
    let modules = MODULES.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    let mut random = Random(seed);
    (0..MODULES_IN_A_PART).try_for_each(|_| {
        compiles(toolkits, target, &modules[random.below(modules.len())..][..1], scratch)
    })
}

fn the_hip_runtime_has_every_function_that_is_bound(scratch: &Path) -> Result<()> {
    const SCRIPT: &str = "import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
print('missing:', [name for name in sys.argv[2:] if not hasattr(library, name)])";
    macro_rules! names {
        ($($group:ident { $(fn $name:ident $parameters:tt -> $result:ty;)* })*) => {
            const NAMES: &[&str] = &[$($(stringify!($name),)*)*];
        };
    }
    unirt_hip_sys::functions!(names);
    let mut python = isolated("python3", scratch);
    python.args(["-I", "-c", SCRIPT]).arg(Kit::Hip.install()?.join("lib/libamdhip64.so.6"));
    python.args(NAMES).arg("hipNoSuchFunction");
    Outcome::of_success(&mut python)?.says("missing: ['hipNoSuchFunction']")
}

fn the_hip_runtime_loads_and_says_if_it_has_no_device(scratch: &Path) -> Result<()> {
    let mut ls = Toolkits::Usual.unirt(&["ls"], scratch)?;
    // This hides the GPUs of a machine that has some.
    let outcome = Outcome::of_success(ls.env("HIP_VISIBLE_DEVICES", "-1"))?;
    outcome.says("hip: no devices\n  ! HIP finds no AMD GPU")
}

fn an_architecture_that_hiprtc_does_not_know_is_an_error(scratch: &Path) -> Result<()> {
    for target in ["gfx9ff", "gfx1100:xnack+"] {
        let mut command =
            Toolkits::Usual.unirt(&["compile", "-o", "out", "--target", target], scratch)?;
        let outcome = Outcome::of(command.arg(checkout("examples/c/saxpy.spv")))?;
        outcome.exits_with(125)?;
        outcome.says(&format!("this hipRTC does not know {target}"))?;
    }
    ensure!(!scratch.join("out").exists(), "a file was written");
    Ok(())
}

fn old_nvidia_gpus_get_cuda_12_beside_13(scratch: &Path) -> Result<()> {
    let atomics = modules_in(&sycl::program("atomics")?)?;
    for target in ["sm_52", "sm_70"] {
        all_compile(Toolkits::Cuda12Too, target, atomics.clone(), scratch)?;
    }
    let arguments = ["compile", "-o", "out", "--target", "sm_70", "0.spv"];
    let alone = Outcome::of(&mut Toolkits::Usual.unirt(&arguments, scratch)?)?;
    alone.exits_with(125)?;
    alone.says("GPUs before sm_75 need CUDA 12's NVRTC")
}

/// A program runs on the first of the `gpus`.
fn passes_under_rocm_7(name: &str, gpus: &str, scratch: &Path) -> Result<()> {
    let mut command = Stack::Unirt.command(Rig::HipRocm, &sycl::program(name)?, scratch)?;
    use_rocm_7(command.env("UNIRT_SIM_GPUS", gpus))?;
    let outcome = Outcome::of(&mut command)?;
    match sycl::UNSUPPORTED.contains(&(Rig::HipRocm, name)) {
        true => outcome.exits_with(77),
        false => outcome.passes(name),
    }
}
