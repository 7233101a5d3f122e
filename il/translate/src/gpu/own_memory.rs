//! Guards the atomic updates that a GPU's hardware does only in its own memory.
//!
//! PCIe carries integer additions, exchanges and compare-and-swap. On AMD's GPUs any other update of
//! the host's or a peer's memory may do nothing, so it must be a loop of compare-and-swap. That is
//! slow where work-items compete. So if the address comes from a pointer among the arguments, each
//! launch says whether that points into the GPU's own memory, and the hardware's update is safe.

use std::collections::HashMap;

use super::{GpuKernel, MAX_ATOMIC_TARGETS, MAX_BLOCK, OwnTargets};
use crate::{
    ir::*,
    passes::{copy::rewrite, memory::Places, pass},
};

const NO: Operand = Operand::Const(Type::Bool, 0);

/// Guards the updates in a kernel's own functions, and adds its [`OwnTargets`] if it needs them.
pub fn guard_kernel(program: &mut Program, kernel: &mut GpuKernel) {
    let (variants, entry) = (kernel.functions(), &mut kernel.entry);
    let larger = entry.block_size + kernel.block_align;
    if larger > MAX_BLOCK {
        return;
    }
    let targets = &mut entry.atomic_targets;
    let own_targets = larger - size_of::<OwnTargets>() as u64;
    for FunctionId(id) in variants {
        pass!(program, guard_by_launch(&mut program.functions[id], targets, own_targets));
    }
    if !entry.atomic_targets.is_empty() {
        entry.block_size = larger;
    }
}

/// Guards the updates of which nothing is known.
pub fn guard_rest(function: &mut Function) {
    guard(function, |_, _| NO);
}

fn guard_by_launch(function: &mut Function, targets: &mut Vec<u64>, own_targets: u64) {
    let block = function.params(ENTRY)[0];
    let sources = sources(function, block);
    guard(function, |cursor, address| {
        let Some(&source) = sources.get(&address) else { return NO };
        if !targets.contains(&source) && targets.len() < MAX_ATOMIC_TARGETS {
            targets.push(source);
        }
        let Some(index) = targets.iter().position(|&it| it == source) else { return NO };
        let at = cursor.offset(block, Operand::size(own_targets));
        let bits = cursor.load(at, Type::I64);
        let bit = cursor.binary(Binary::And, bits, Operand::size(1 << index));
        cursor.compare(Compare::Ne, bit, Operand::size(0))
    });
}

/// `is_own` tells whether an address is in the GPU's own memory.
fn guard(function: &mut Function, mut is_own: impl FnMut(&mut Cursor, Operand) -> Operand) {
    let types = function.types.clone();
    rewrite(function, |cursor, mut inst| {
        if let Op::Atomic(Atomic::Update(op), order, scope) = inst.op
            && needs_guard(op, types[inst.results[0].0])
        {
            inst.op = Op::Atomic(Atomic::Guarded(op), order, scope);
            inst.args.push(is_own(cursor, inst.args[0]));
        }
        cursor.keep(inst)
    });
}

/// Narrow updates, and the minimum and maximum of floats, are always loops.
fn needs_guard(op: Binary, ty: Type) -> bool {
    ty.size() >= 4 && !matches!(op, Binary::Add | Binary::Sub | Binary::FMin | Binary::FMax)
}

/// For the address of each atomic, where in the block the pointer lies that it is an offset from.
fn sources(function: &Function, block: Operand) -> HashMap<Operand, u64> {
    let (places, definitions) = (Places::new(function), function.definitions());
    let source = |address| {
        let mut pointer = *definitions.get(&places.of(address).0)?;
        // A pointer in a struct may be copied as an integer.
        if let Op::Convert(_) = pointer.op {
            pointer = definitions.get(&pointer.args[0])?;
        }
        let is_read =
            matches!(pointer.op, Op::Load(_)) && function.result_type(pointer).size() == 8;
        let (root, offset) = places.of(*pointer.args.first()?);
        offset.filter(|_| is_read && root == block)
    };
    let atomics = function.insts().filter(|inst| matches!(inst.op, Op::Atomic(..)));
    atomics.filter_map(|inst| Some((inst.args[0], source(inst.args[0])?))).collect()
}
