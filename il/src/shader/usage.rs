//! What a shader uses: the variables of each entry point, and the features of a device.

use std::collections::HashSet;

use super::*;
use crate::check;
use crate::module::{Function, Instruction, InstructionSet, string};

/// The variables and the functions that each function names, by its place in the module.
pub(super) struct Usage(Vec<(BTreeSet<Id>, BTreeSet<usize>)>);

impl Usage {
    pub fn new(module: &Module) -> Result<Usage> {
        let usage = module.functions().iter().map(|function| named(module, function));
        let usage = Usage(usage.collect::<Result<_>>()?);
        ensure!(!usage.is_recursive(), "has a recursive function, which no shader may");
        Ok(usage)
    }

    /// Takes away functions that nothing calls, until only cycles and their callees remain.
    fn is_recursive(&self) -> bool {
        let mut callers = vec![0_usize; self.0.len()];
        self.0.iter().flat_map(|(_, callees)| callees).for_each(|&callee| callers[callee] += 1);
        let mut free = Vec::from_iter((0..callers.len()).filter(|&index| callers[index] == 0));
        while let Some(function) = free.pop() {
            for &callee in &self.0[function].1 {
                callers[callee] -= 1;
                free.extend((callers[callee] == 0).then_some(callee));
            }
        }
        callers.iter().any(|&count| count != 0)
    }

    /// The variables that a function and its callees use, in order.
    pub fn globals(&self, function: usize) -> Vec<Id> {
        let (mut seen, mut pending) = (BTreeSet::from([function]), vec![function]);
        let mut globals = BTreeSet::new();
        while let Some((own, callees)) = pending.pop().map(|function| &self.0[function]) {
            globals.extend(own);
            pending.extend(callees.iter().filter(|&&callee| seen.insert(callee)));
        }
        globals.into_iter().collect()
    }
}

fn named(module: &Module, function: &Function) -> Result<(BTreeSet<Id>, BTreeSet<usize>)> {
    let role = |id| module.definition(id).map(|definition| definition.role);
    let (mut globals, mut callees) = (BTreeSet::new(), BTreeSet::new());
    for inst in function.blocks.iter().flat_map(|block| module.body(block)) {
        if is_non_semantic(module, &inst) {
            continue;
        }
        check::each_id(module, &inst, |id| match role(id) {
            Some(Role::Global) => drop(globals.insert(id)),
            Some(Role::Function(index)) => drop(callees.insert(index as usize)),
            _ => {}
        })?;
    }
    Ok((globals, callees))
}

fn is_non_semantic(module: &Module, inst: &Instruction) -> bool {
    let set = || module.instruction_set(*inst.operands.first()?);
    matches!(inst.op, Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR))
        && set() == Some(InstructionSet::NonSemantic)
}

/// The types that lie in memory whose layout the module decides.
fn laid_out(module: &Module) -> HashSet<Id> {
    use StorageClass::*;
    let kinds = || module.declarations().iter().filter_map(|&id| Some((id, &module.ty(id)?.kind)));
    let mut types = HashSet::from_iter(kinds().filter_map(|(id, kind)| match *kind {
        TypeKind::Pointer {
            storage: Some(Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer),
            pointee,
        } => pointee,
        _ => is_block(module, id).then_some(id),
    }));
    // A type follows its parts.
    for (id, kind) in kinds().rev() {
        match kind {
            TypeKind::Pointer { .. } => types.extend([id]),
            _ if !types.contains(&id) => {}
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                types.extend([element]);
            }
            TypeKind::Struct { members, .. } => types.extend(members),
            _ => {}
        }
    }
    types
}

/// The instructions that a driver gets, which are all but two kinds:
///
/// - naga gives a layout to every type, and Vulkan forbids one in work-group and private memory.
/// - Debug information that refers forward needs an extension which few drivers have, so a module
///   with that loses its non-semantic instructions.
pub(super) fn for_driver(module: &Module) -> impl Iterator<Item = Instruction<'_>> {
    let allows_forward = |inst: &Instruction| {
        inst.op == Some(Op::Extension)
            && string(inst.operands).is_ok_and(|it| it.0 == "SPV_KHR_relaxed_extended_instruction")
    };
    let (strips, laid_out) =
        (module.instructions().any(|it| allows_forward(&it)), laid_out(module));
    module.instructions().filter(move |inst| match (inst.op, inst.operands) {
        (Some(Op::Decorate), &[id, kind, ..]) | (Some(Op::MemberDecorate), &[id, _, kind, ..]) => {
            use Decoration::{ArrayStride, MatrixStride, Offset};
            let kind = Decoration::from_u32(kind);
            !matches!(kind, Some(ArrayStride | MatrixStride | Offset)) || laid_out.contains(&id)
        }
        _ => !(strips && (allows_forward(inst) || is_non_semantic(module, inst))),
    })
}

/// The storage class of a variable, and the type of what it holds.
pub(super) fn variable(module: &Module, id: Id) -> Option<(StorageClass, Id)> {
    let TypeKind::Pointer { storage, pointee } = module.type_of(id)?.kind else { return None };
    storage.zip(pointee)
}

/// The types that those of `globals` hold which are of this storage class, each with its variable.
pub(super) fn in_class<'a>(
    module: &'a Module,
    globals: &'a [Id],
    class: StorageClass,
) -> impl Iterator<Item = (Id, Id)> + 'a {
    globals.iter().filter_map(move |&id| {
        variable(module, id).filter(|(storage, _)| *storage == class).map(|(_, ty)| (id, ty))
    })
}

/// The first operand of a decoration of `id`.
pub(super) fn literal(module: &Module, id: Id, kind: Decoration) -> Option<u32> {
    module.decoration(id, kind).next()?.first().copied()
}

pub(super) fn has(module: &Module, id: Id, kind: Decoration) -> bool {
    module.decoration(id, kind).next().is_some()
}

/// Whether a type is that of a whole buffer, or of the push constants.
pub(super) fn is_block(module: &Module, id: Id) -> bool {
    has(module, id, Decoration::Block) || has(module, id, Decoration::BufferBlock)
}

pub(super) fn needs(module: &Module) -> Needs {
    let mut needs = Needs { uses: uses::uses(module), ..Needs::default() };
    for inst in for_driver(module).take_while(|inst| inst.op != Some(Op::Function)) {
        match (inst.op, inst.operands) {
            (Some(Op::Capability), &[it]) => needs.capabilities.extend(Capability::from_u32(it)),
            (Some(Op::Extension), name) => needs.extensions.extend(string(name).map(|it| it.0)),
            (Some(Op::ExecutionModeId), &[_, mode, ..]) => {
                needs.local_size_id |= mode == ExecutionMode::LocalSizeId as u32;
            }
            (Some(Op::Variable), &[class, _]) => {
                needs.zeroed_local_memory |= class == StorageClass::Workgroup as u32;
            }
            _ => {}
        }
    }
    needs
}
