//! Tests of `unirt-il` through its public interface.

mod accepted;
mod allocations;
mod assemble;
mod container;
mod damage;
mod global_offset;
mod limits;
mod malformed;
mod module;
mod random;
mod reflection;
mod shader;

use random::Random;
use unirt_il::{Code, Error, Spirv};

const KERNELS: &[u8] = include_bytes!("../fixtures/kernels.spv");
const SCALE: &[u8] = include_bytes!("../fixtures/scale.spv");
const LIBRARY: &[u8] = include_bytes!("../fixtures/library.spv");
const LIBRARY_DEBUG: &[u8] = include_bytes!("../fixtures/library-debug.spv");
const MODULES: [&[u8]; 4] = [KERNELS, SCALE, LIBRARY, LIBRARY_DEBUG];

#[track_caller]
fn accept(bytes: &[u8]) -> Spirv {
    match Code::read(bytes) {
        Ok(Code::Spirv(spirv)) => spirv,
        other => panic!("expected SPIR-V, got {other:?}"),
    }
}

#[track_caller]
fn refuse(bytes: &[u8], cause: &str) -> Error {
    let Err(error) = Code::read(bytes) else { panic!("accepted; expected {cause:?}") };
    assert!(error.to_string().contains(cause), "{:?} lacks {cause:?}", error.to_string());
    error
}

/// A copy of a little-endian module with one word replaced.
fn with_word(module: &[u8], index: usize, word: u32) -> Vec<u8> {
    let mut copy = module.to_vec();
    copy[index * 4..][..4].copy_from_slice(&word.to_le_bytes());
    copy
}
