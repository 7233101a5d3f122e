//! Finds where a module reads the built-ins that a global offset changes.

use std::collections::{HashMap, HashSet};

use spirv::{BuiltIn, Decoration, Op};

use crate::module::{Function, Id, Instruction, InstructionSet, Module, TypeKind};

/// The size of a component of those built-ins.
const COMPONENT: u64 = 8;

/// The imports that are known not to read them. Any other might.
const HARMLESS_IMPORTS: [&str; 4] = ["__devicelib_", "__imf_", "llvm.", "__spirv_"];

/// A load of neighbouring components.
#[derive(Clone, Copy)]
pub struct Read {
    pub first: usize,
    pub count: usize,
    /// The type of each, which may be narrower than the built-in's.
    pub component: Id,
}

/// What an offset means for each function of a module.
pub struct Reads {
    /// By the result of each load.
    pub loads: HashMap<Id, Read>,
    /// The functions that have such a load, or call one that does.
    pub readers: HashSet<Id>,
    /// The functions that may read the built-ins in a way that cannot be followed.
    pub obscure: HashSet<Id>,
}

/// The pointers into the built-ins, each with its distance from the start, if that is known.
struct Pointers<'a> {
    module: &'a Module,
    distances: HashMap<Id, Option<u64>>,
}

impl Reads {
    pub fn of(module: &Module) -> Self {
        let pointers = Pointers::of(module);
        let mut reads =
            Self { loads: HashMap::new(), readers: HashSet::new(), obscure: HashSet::new() };
        let mut callers = HashMap::<Id, Vec<Id>>::new();
        for function in module.functions() {
            let mut is_obscure = function.blocks.is_empty() && !is_harmless(module, function);
            for inst in function.blocks.iter().flat_map(|block| module.body(block)) {
                if let (Some(Op::FunctionCall), Some(&callee)) = (inst.op, inst.operands.first()) {
                    callers.entry(callee).or_default().push(function.id);
                }
                match (pointers.read_by(&inst), inst.result) {
                    (Some(read), Some(result)) => {
                        reads.loads.insert(result, read);
                        reads.readers.insert(function.id);
                    }
                    _ => is_obscure |= pointers.is_lost_by(&inst),
                }
            }
            reads.obscure.extend(is_obscure.then_some(function.id));
        }
        add_callers(&mut reads.readers, &callers);
        add_callers(&mut reads.obscure, &callers);
        reads
    }
}

fn is_harmless(module: &Module, import: &Function) -> bool {
    module.linkage(import.id).is_some_and(|linkage| {
        let has = |part: &&str| linkage.name.contains(part);
        HARMLESS_IMPORTS.iter().any(has) && !["GlobalInvocationId", "GlobalOffset"].iter().any(has)
    })
}

fn add_callers(functions: &mut HashSet<Id>, callers: &HashMap<Id, Vec<Id>>) {
    let mut unvisited = Vec::from_iter(functions.iter().copied());
    while let Some(callee) = unvisited.pop() {
        let direct = callers.get(&callee).into_iter().flatten();
        unvisited.extend(direct.filter(|&&caller| functions.insert(caller)));
    }
}

impl<'a> Pointers<'a> {
    fn of(module: &'a Module) -> Self {
        let is_shifted = |&id: &Id| {
            let mut built_ins = module.decoration(id, Decoration::BuiltIn);
            let shifted =
                [BuiltIn::GlobalInvocationId, BuiltIn::GlobalOffset].map(|it| [it as u32]);
            built_ins.any(|operands| shifted.iter().any(|it| it == operands))
        };
        let variables = module.globals().iter().map(|global| global.id).filter(is_shifted);
        let mut pointers = Self { module, distances: variables.map(|id| (id, Some(0))).collect() };
        // Blocks may come in any order, and so a pointer before the one that it is derived from.
        let mut derived = HashMap::<Id, Vec<Instruction>>::new();
        for inst in module.instructions() {
            if let Some((_, &[base, ..])) = derivation(&inst) {
                derived.entry(base).or_default().push(inst);
            }
        }
        let mut unvisited = Vec::from_iter(pointers.distances.keys().copied());
        while let Some(base) = unvisited.pop() {
            for inst in derived.remove(&base).unwrap_or_default() {
                let distance = pointers.distance_of(&inst);
                pointers.distances.extend(inst.result.map(|result| (result, distance)));
                unvisited.extend(inst.result);
            }
        }
        pointers
    }

    /// The distance of the pointer that a cast or an access chain gives.
    fn distance_of(&self, inst: &Instruction) -> Option<u64> {
        let (op, &[base, ref indices @ ..]) = derivation(inst)? else { return None };
        let start = (*self.distances.get(&base)?)?;
        if indices.is_empty() {
            return Some(start);
        }
        let TypeKind::Pointer { pointee: Some(pointee), .. } = self.module.type_of(base)?.kind
        else {
            return None;
        };
        let steps_over_whole = matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        let component = match self.module.ty(pointee)?.kind {
            TypeKind::Vector { component, .. } => Some(component),
            _ => None,
        };
        let mut types = steps_over_whole.then_some(pointee).into_iter().chain(component);
        indices.iter().try_fold(start, |distance, &index| {
            let stride = self.module.ty(types.next()?)?.layout?.size;
            distance.checked_add(stride.checked_mul(self.module.integer(index)?)?)
        })
    }

    /// What an instruction loads of the built-ins, if it is a load that can be adjusted.
    fn read_by(&self, inst: &Instruction) -> Option<Read> {
        let (Some(Op::Load), Some(ty), &[pointer, ..]) = (inst.op, inst.ty, inst.operands) else {
            return None;
        };
        let distance = (*self.distances.get(&pointer)?)?;
        let (component, count) = match self.module.ty(ty)?.kind {
            TypeKind::Vector { component, count } => (component, count as usize),
            _ => (ty, 1),
        };
        let TypeKind::Int { bits } = self.module.ty(component)?.kind else { return None };
        let first = usize::try_from(distance / COMPONENT).ok()?;
        let is_whole = distance % COMPONENT == 0 && (bits == 64 || bits < 64 && count == 1);
        (is_whole && first.checked_add(count)? <= 3).then_some(Read { first, count, component })
    }

    /// Whether it may reach the built-ins, other than by a [`Read`].
    fn is_lost_by(&self, inst: &Instruction) -> bool {
        let ids = match inst.op {
            Some(Op::FunctionPointerCallINTEL) => return true,
            Some(Op::Load) => inst.operands.get(..1),
            Some(Op::Store | Op::CopyMemory | Op::CopyMemorySized) => inst.operands.get(..2),
            Some(Op::ExtInst) => inst.operands.get(2..),
            Some(
                Op::FunctionCall
                | Op::Phi
                | Op::Select
                | Op::ConvertPtrToU
                | Op::ReturnValue
                | Op::CompositeConstruct,
            ) => Some(inst.operands),
            _ => None,
        };
        let is_debug = || inst.op == Some(Op::ExtInst) && !self.is_opencl(inst);
        ids.into_iter().flatten().any(|id| self.distances.contains_key(id)) && !is_debug()
    }

    fn is_opencl(&self, extended: &Instruction) -> bool {
        let set = extended.operands.first().and_then(|&set| self.module.instruction_set(set));
        set == Some(InstructionSet::OpenCl)
    }
}

/// The opcode and the operands of an instruction or a constant that makes a pointer of another.
fn derivation<'a>(inst: &Instruction<'a>) -> Option<(Op, &'a [u32])> {
    let (op, operands) = match (inst.op?, inst.operands) {
        (Op::SpecConstantOp, &[inner, ref operands @ ..]) => (Op::from_u32(inner)?, operands),
        own => own,
    };
    let derives = matches!(
        op,
        Op::Bitcast
            | Op::CopyObject
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain
    );
    derives.then_some((op, operands))
}
