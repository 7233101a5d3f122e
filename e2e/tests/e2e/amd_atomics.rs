//! The machine code that AMD's compilers make of atomics, for GPUs that lose most of them over PCIe.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use unirt_kits::Kit;

use crate::checkout;
use crate::dist::isolated;
use crate::outcome::Outcome;
use crate::vendors::Toolkits;

/// The kernel's parameter is the address, or else points at it.
const ARGUMENT: &str = "OpBitcast %to_int %given";
const IN_MEMORY: &str = "OpLoad %to_int %given";

/// What PCIe carries, as gfx90a and gfx1100 name it.
const SAFE: [&str; 6] = ["add", "add_u32", "cmpswap", "cmpswap_x2", "cmpswap_b32", "cmpswap_b64"];

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::new();
    for (toolkits, name) in [(Toolkits::Usual, "rocm-6"), (Toolkits::Rocm7, "rocm-7")] {
        for target in ["gfx90a", "gfx1100"] {
            tests.extend(tests! { format!("amd-atomics::{name}::{target}"), (toolkits, target):
                only_an_argument_gets_those_that_pcie_lacks,
            });
        }
    }
    tests
}

fn only_an_argument_gets_those_that_pcie_lacks(
    toolkits: Toolkits,
    target: &str,
    scratch: &Path,
) -> Result<()> {
    let unknown = atomics(IN_MEMORY, toolkits, target, scratch)?;
    let is_safe = |name: &String| SAFE.contains(&name.as_str());
    ensure!(!unknown.is_empty() && unknown.iter().all(is_safe), "any memory gets {unknown:?}");

    // `sycl/atomics.cpp` shows that these are reached only in the device's own memory.
    let known = atomics(ARGUMENT, toolkits, target, scratch)?;
    for fast in ["add_f32", "min", "max", "and", "or", "xor"] {
        ensure!(known.iter().any(|name| name.contains(fast)), "no {fast} among {known:?}");
    }
    Ok(())
}

/// The operations of the kernel's atomic instructions, outside local memory.
fn atomics(
    address: &str,
    toolkits: Toolkits,
    target: &str,
    scratch: &Path,
) -> Result<BTreeSet<String>> {
    let source = fs::read_to_string(checkout("e2e/rocm/atomics.spvasm"))?;
    fs::write(scratch.join("source"), source.replace("ADDRESS", address))?;
    let mut assembler = isolated(Kit::Pocl.install()?.join("bin/spirv-as"), scratch);
    Outcome::of_success(assembler.args(["--target-env", "spv1.2", "source"]))?;
    let arguments = ["compile", "--emit=image", "-o", "image", "--target", target, "out.spv"];
    Outcome::of_success(&mut toolkits.unirt(&arguments, scratch)?)?;

    let comgr = Kit::Hip.install()?.join("lib/libamd_comgr.so.2");
    // SAFETY: the library is AMD's. It stays loaded, since its LLVM cannot be set up twice.
    std::mem::forget(unsafe { libloading::Library::new(comgr) }?);
    let code = unirt_elf::section(&scratch.join("image"), b".text")?;
    let listing = unirt_gfx::listing(target, &code).map_err(|why| anyhow!(why))?;
    let operation = |line: &String| {
        let (_space, operation) = line.split(' ').next()?.split_once("_atomic_")?;
        Some(operation.to_owned())
    };
    Ok(listing.iter().filter_map(operation).collect())
}
