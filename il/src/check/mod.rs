//! The checks that need the whole module: that each id in use is defined, of the right class, in
//! scope and of the right type. Their aim is that no broken module reaches a vendor's compiler.

mod arithmetic;
mod composites;
mod control;
mod declarations;
mod grammar;
mod memory;
mod operands;
mod shader;
mod typing;

use spirv::{Decoration, Op, StorageClass};

use crate::error::{Result, bail, ensure};
use crate::module::instruction::{Grammar, split};
use crate::module::{
    Definition, Flow, Function, HEADER_WORDS, Id, Instruction, InstructionSet, Module, Place, Role,
    Type, TypeKind,
};
use grammar::Use;
use typing::{Family, Typing};

/// The block that an instruction stands in.
#[derive(Clone, Copy)]
struct Scope<'a> {
    function: &'a Function,
    flow: &'a Flow,
    place: Place,
}

pub(crate) fn module(module: &Module) -> Result<()> {
    let check = |inst: Instruction, scope: Option<Scope>| {
        instruction(module, &inst, scope).map_err(|error| error.at(&inst))
    };
    if module.is_shader {
        shader::vocabulary(module)?;
    }
    // The first word that has not been checked yet.
    let mut next = HEADER_WORDS;
    for (index, function) in (0..).zip(module.functions()) {
        let flow = module.flow(function)?;
        if module.is_shader {
            shader::structure(module, function, &flow)?;
        }
        for (block, body) in (0..).zip(&function.blocks) {
            module.instructions_in(next..body.start).try_for_each(|inst| check(inst, None))?;
            let scope = Scope { function, flow: &flow, place: Place { function: index, block } };
            for inst in module.body(body) {
                check(inst, Some(scope))?;
                next = inst.end;
            }
        }
    }
    module.instructions_in(next..module.words().len()).try_for_each(|inst| check(inst, None))
}

/// Calls `visit` with each id that an instruction is known to use.
pub(crate) fn each_id(
    module: &Module,
    inst: &Instruction,
    mut visit: impl FnMut(Id),
) -> Result<()> {
    let Some(op) = inst.op else { return Ok(()) };
    grammar::walk(module, op, inst, |used| {
        visit(used.id);
        Ok(())
    })
}

fn instruction(module: &Module, inst: &Instruction, scope: Option<Scope>) -> Result<()> {
    let Some(op) = inst.op else { return Ok(()) };
    let result = match inst.ty.map(|id| (id, module.ty(id))) {
        Some((_, Some(ty))) => ty,
        Some((id, None)) => bail!("needs a type for %{id}"),
        None => Type::VOID,
    };
    let mut is_foreign = result.is_foreign();
    grammar::walk(module, op, inst, |used| {
        let id = used.id;
        let Some(definition) = module.definition(id) else {
            bail!("uses %{id}, which is never defined")
        };
        is_foreign |= module.type_of(id).is_some_and(Type::is_foreign);
        if is_address_of_function(module, op, used) {
            is_foreign = true;
            return Ok(());
        }
        let class = class(op, inst, used, scope.is_some());
        // icpx may use a pointer to a function before declaring it. That can form no cycle.
        let is_pointer =
            || module.defining(id).and_then(|it| it.op) == Some(Op::ConstantFunctionPointerINTEL);
        if !(matches!(class, Class::ConstantBefore(_)) && is_pointer()) {
            class.check(id, definition)?;
        }
        match scope {
            Some(scope) => scope.check_visible(module, inst, used, definition),
            None => Ok(()),
        }
    })?;

    let typing = Typing { module, inst, result };
    typing.declaration(op, scope.is_some())?;
    if let Some(scope) = scope {
        typing.control(op, scope)?;
    }
    if module.is_shader {
        typing.shader_operands(op)?;
    }
    // Extensions give core instructions new meanings for their own types.
    if !is_foreign {
        typing.arithmetic(op)?;
        typing.composite(op)?;
        typing.memory(op)?;
        if module.is_shader {
            typing.shader(op)?;
        }
    }
    Ok(())
}

/// Where it means a function's address, icpx may name the function itself: in a comparison, and as
/// the argument that tells `invoke_simd` what to call.
fn is_address_of_function(module: &Module, op: Op, Use { id, index, .. }: Use) -> bool {
    let is_called_indirectly =
        || module.decoration(id, Decoration::ReferencedIndirectlyINTEL).next().is_some();
    !module.is_shader
        && module.function(id).is_some()
        && match op {
            Op::ConvertPtrToU | Op::PtrEqual | Op::PtrNotEqual => true,
            Op::FunctionCall => index > 0 && is_called_indirectly(),
            _ => false,
        }
}

/// What an operand must name.
#[derive(Clone, Copy)]
enum Class {
    Any,
    Type,
    Label,
    Function,
    Value,
    /// A constant that precedes the word offset, or the address of a global or a function.
    ConstantBefore(usize),
}

fn class(op: Op, inst: &Instruction, used: Use, in_block: bool) -> Class {
    use Op::*;
    match (op, used.index) {
        _ if used.is_parameter => Class::Any,
        (FunctionCall | ConstantFunctionPointerINTEL | ExecutionMode | ExecutionModeId, 0) => {
            Class::Function
        }
        (EnqueueKernel, 6) | (GetKernelLocalSizeForSubgroupCount, 1) => Class::Function,
        (GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize, 1) => Class::Function,
        (GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple, 0) => Class::Function,
        (GetKernelMaxNumSubgroups, 0) => Class::Function,
        (Branch | LoopMerge | SelectionMerge, _) | (BranchConditional, 1..) => Class::Label,
        (Phi, index) if index % 2 == 1 => Class::Label,
        (TypePointer | TypeImage | TypeSampledImage | Function, _) => Class::Type,
        (ConstantComposite | SpecConstantComposite | SpecConstantOp | Variable, _) => {
            Class::ConstantBefore(inst.offset)
        }
        (ConstantCompositeContinuedINTEL | SpecConstantCompositeContinuedINTEL, _) => {
            Class::ConstantBefore(inst.offset)
        }
        (Line, _) => Class::Any,
        _ if in_block && inst.is_core() => Class::Value,
        _ => Class::Any,
    }
}

impl Class {
    fn check(self, id: Id, definition: &Definition) -> Result<()> {
        let role = definition.role;
        let (fits, wanted) = match self {
            Class::Any => return Ok(()),
            Class::Type => (matches!(role, Role::Type(_)), "a type"),
            Class::Label => (matches!(role, Role::Label(_)), "a label"),
            Class::Function => (matches!(role, Role::Function(_)), "a function"),
            Class::Value => {
                (matches!(role, Role::Constant | Role::Global | Role::Local(_)), "a value")
            }
            Class::ConstantBefore(offset) => (
                matches!(role, Role::Global | Role::Function(_))
                    || role == Role::Constant && (definition.offset as usize) < offset,
                "a constant declared earlier",
            ),
        };
        ensure!(fits || role == Role::Foreign, "needs {wanted} for %{id}");
        Ok(())
    }
}

impl Scope<'_> {
    /// A local value may be used only where every path has passed its definition.
    fn check_visible(
        self,
        module: &Module,
        inst: &Instruction,
        Use { id, index, .. }: Use,
        definition: &Definition,
    ) -> Result<()> {
        let (Role::Local(home) | Role::Label(home)) = definition.role else { return Ok(()) };
        ensure!(home.function == self.place.function, "uses %{id}, which is in another function");
        let here = self.place.block;
        let is_ready = match definition.role {
            Role::Label(_) => true,
            // A phi reads its operand at the end of the block that control came from.
            _ if inst.op == Some(Op::Phi) => {
                let [from] = split(&inst.operands[index + 1..])?.0;
                self.flow.dominates(home.block, module.block_of(self.function, from)?)
            }
            _ if home.block == here => {
                (definition.offset as usize) < inst.offset || !self.flow.is_reachable(here)
            }
            _ => self.flow.dominates(home.block, here),
        };
        ensure!(is_ready, "uses %{id} where it may not have been computed");
        Ok(())
    }
}
