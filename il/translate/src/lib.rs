//! Translates kernel SPIR-V into source for a C-family compiler.
//!
//! `lower` links and specialises checked modules into the typed IR of `ir`. `passes` and a target's
//! own module (`host`, `gpu`) reshape it, and `write` prints it after the target's prelude.

#![forbid(unsafe_code)]

mod error;
pub mod gpu;
mod host;
mod ir;
pub mod limits;
mod lower;
mod passes;
mod write;

use std::collections::BTreeMap;

pub use error::Error;
pub use host::abi;
use unirt_il::Spirv;

/// A module, with values for some of its specialization constants, by id.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The module.
    pub spirv: &'a Spirv,
    /// Little-endian bytes. The other constants keep their defaults.
    pub constants: &'a BTreeMap<u32, Vec<u8>>,
}

/// What [`translate`] writes source for. A GPU's comes with a manifest, from [`gpu::translate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// GNU C, for a shared library that exports an [`abi::Library`].
    Host,
    /// The same, but kernels may use images and samplers, which the caller supplies: see
    /// [`abi::ImageTable`]. It is for simulated drivers.
    HostWithImages,
}

/// Links modules, and writes the source of all their kernels.
pub fn translate(parts: &[Part], target: Target) -> Result<String, Error> {
    let mut program = lower::program(parts, target == Target::HostWithImages)?;
    let kernels = host::prepare(&mut program)?;
    Ok(write::host(&program, &kernels))
}
