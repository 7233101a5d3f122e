//! Global offsets for a driver that has none.
//!
//! Each kernel gets a *variant*, which takes the offset as three more arguments of 64 bits. The body
//! of a function that needs the offset moves to a new function, which takes it too and adds it to
//! what it loads. The old function calls that with zeros, so it keeps its id, type and linkage.

mod reads;
mod rewrite;

use spirv::Op;

use self::reads::Reads;
use self::rewrite::Rewrite;
use crate::module::{BOUND, EntryPoint, Module};
use crate::{Param, Signature, Spirv};

/// A variant is named as its kernel, with this after it.
pub const SUFFIX: &str = "__with_offset";

/// The size of each of a variant's three last arguments.
const ARGUMENT: usize = size_of::<u64>();

/// The module with a variant of each kernel that can have one. A kernel can't if its arguments would
/// then take more than `room` bytes, or if it calls code that is not in the module.
pub fn add_variants(spirv: &Spirv, room: usize) -> Vec<u8> {
    let (module, interface) = (spirv.module(), spirv.interface());
    let reads = Reads::of(module);
    let suits = |kernel: &&EntryPoint| {
        let fits = |signature| argument_bytes(signature).saturating_add(3 * ARGUMENT) <= room;
        !reads.obscure.contains(&kernel.function)
            && interface.kernel(&kernel.name).is_some_and(fits)
            && interface.kernel(&(kernel.name.clone() + SUFFIX)).is_none()
    };
    let kernels = Vec::from_iter(module.entry_points().iter().filter(suits));
    if kernels.is_empty() || module.pointer_bits() != 64 || !can_grow(module) {
        return spirv.bytes().to_vec();
    }
    let mut rewrite = Rewrite::new(module, reads, &kernels);
    module.functions().iter().for_each(|function| rewrite.add_function(function));
    kernels.iter().for_each(|kernel| rewrite.add_variant(kernel));
    bytemuck::cast_slice(&rewrite.finish()).to_vec()
}

/// Whether new ids will fit their 32 bits, and longer instructions their 16 bits of length.
fn can_grow(module: &Module) -> bool {
    const IDS_PER_WORD: u64 = 8;
    const LONGEST: usize = 0xfff0;
    let grows = |op| matches!(op, Op::EntryPoint | Op::TypeFunction | Op::FunctionCall);
    let bound = u64::from(module.words()[BOUND]) + IDS_PER_WORD * module.words().len() as u64;
    bound <= u32::MAX.into()
        && !module.instructions().any(|it| it.operands.len() > LONGEST && it.op.is_some_and(grows))
}

/// No less than a kernel's arguments take.
fn argument_bytes(signature: &Signature) -> usize {
    let size = |param: &Param| match *param {
        Param::Value { size } => size.saturating_add(ARGUMENT - 1) / ARGUMENT * ARGUMENT,
        _ => ARGUMENT,
    };
    signature.params.iter().map(size).fold(0, usize::saturating_add)
}
