//! What a shader does that its capabilities say too little about. A device that has a capability
//! may still lack it for one width, scope or kind of memory.

use spirv::Scope;

use super::*;
use crate::module::Instruction;

/// Something that needs a feature of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// An atomic on anything but a 32-bit integer.
    Atomic {
        /// Whether it is in work-group memory, and not in a buffer.
        is_shared: bool,
        /// What it does.
        kind: AtomicKind,
        /// The width of the value.
        bits: u32,
    },
    /// It reads the clock of this scope.
    Clock(Scope),
    /// An entry point sets how floats of one width round, or treat special values.
    FloatMode {
        /// The entry point's function.
        entry: Id,
        /// The execution mode.
        mode: ExecutionMode,
        /// The width of the floats.
        bits: u32,
    },
    /// A sub-group exchanges 8-, 16- or 64-bit integers, or 16-bit floats.
    ExtendedSubGroupType,
    /// A sub-group rotates in clusters.
    ClusteredRotate,
}

/// The atomics that Vulkan has separate features for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AtomicKind {
    /// Any, on an integer.
    Integer,
    /// A load, store or exchange of a float.
    Float,
    /// An addition of floats.
    FloatAdd,
    /// A minimum or maximum of floats.
    FloatMinMax,
}

pub(super) fn uses(module: &Module) -> BTreeSet<Use> {
    let mut uses = BTreeSet::new();
    for inst in module.instructions() {
        uses.extend(atomic(module, &inst));
        uses.extend(clock(module, &inst));
        uses.extend(float_mode(&inst));
        uses.extend(has_extended_type(module, &inst).then_some(Use::ExtendedSubGroupType));
        if let (Some(Op::GroupNonUniformRotateKHR), [_, _, _, _cluster]) = (inst.op, inst.operands)
        {
            uses.insert(Use::ClusteredRotate);
        }
    }
    uses
}

fn atomic(module: &Module, inst: &Instruction) -> Option<Use> {
    const CORE: RangeInclusive<u32> = Op::AtomicLoad as u32..=Op::AtomicXor as u32;
    let of_floats = match inst.op? {
        Op::AtomicFAddEXT => AtomicKind::FloatAdd,
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => AtomicKind::FloatMinMax,
        op if CORE.contains(&(op as u32)) => AtomicKind::Float,
        _ => return None,
    };
    let (storage, pointee) = variable(module, *inst.operands.first()?)?;
    let (kind, bits) = match module.ty(pointee)?.kind {
        TypeKind::Int { bits: 32 } => return None,
        TypeKind::Int { bits } => (AtomicKind::Integer, bits),
        TypeKind::Float { bits, .. } => (of_floats, bits),
        _ => return None,
    };
    Some(Use::Atomic { is_shared: storage == StorageClass::Workgroup, kind, bits })
}

fn clock(module: &Module, inst: &Instruction) -> Option<Use> {
    let (Some(Op::ReadClockKHR), &[scope]) = (inst.op, inst.operands) else { return None };
    Scope::from_u32(module.integer(scope)?.try_into().ok()?).map(Use::Clock)
}

fn float_mode(inst: &Instruction) -> Option<Use> {
    use ExecutionMode::*;
    let (Some(Op::ExecutionMode), &[entry, mode, bits]) = (inst.op, inst.operands) else {
        return None;
    };
    match ExecutionMode::from_u32(mode)? {
        mode @ (DenormPreserve
        | DenormFlushToZero
        | SignedZeroInfNanPreserve
        | RoundingModeRTE
        | RoundingModeRTZ) => Some(Use::FloatMode { entry, mode, bits }),
        _ => None,
    }
}

fn has_extended_type(module: &Module, inst: &Instruction) -> bool {
    const CORE: RangeInclusive<u32> =
        Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32;
    let value = match inst.op {
        Some(Op::GroupNonUniformAllEqual) => inst.operands.get(1).copied(),
        Some(op) if op == Op::GroupNonUniformRotateKHR || CORE.contains(&(op as u32)) => {
            inst.result
        }
        _ => None,
    };
    let scalar = value.and_then(|id| module.type_of(id)).and_then(|ty| match ty.kind {
        TypeKind::Vector { component, .. } => module.ty(component),
        _ => Some(ty),
    });
    scalar.is_some_and(|ty| {
        matches!(ty.kind, TypeKind::Int { bits: 8 | 16 | 64 } | TypeKind::Float { bits: 16, .. })
    })
}
