//! A parsed SPIR-V module: its words, and indexes into them.
//!
//! Instructions are not copied out. They are viewed in place, so that reading stays cheap for
//! drivers that take the module as it is.

mod constants;
mod decorations;
mod flow;
mod ids;
pub(crate) mod instruction;
mod types;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use spirv::Op;

pub use constants::Constant;
pub(crate) use decorations::{Annotation, equal_range};
pub use decorations::{Decorated, Linkage};
pub use flow::Flow;
pub(crate) use ids::Definitions;
pub use ids::{Definition, Id, InstructionSet, Place, Role};
pub use instruction::{Instruction, string};
pub use types::{Layout, Type, TypeKind};

pub(crate) const HEADER_WORDS: usize = 5;

/// The place of the id bound in the header.
pub(crate) const BOUND: usize = 3;

/// A checked module, of kernels or of shaders.
#[derive(Clone, Default)]
pub struct Module {
    pub(crate) words: Vec<u32>,
    pub(crate) pointer_bits: u32,
    pub(crate) is_shader: bool,
    pub(crate) definitions: Definitions,
    pub(crate) types: Vec<Type>,
    /// Sorted.
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) declarations: Vec<Id>,
    pub(crate) globals: Vec<Global>,
    pub(crate) functions: Vec<Function>,
    pub(crate) entry_points: Vec<EntryPoint>,
    /// The function and the word offset of each execution mode, sorted.
    pub(crate) modes: Vec<(Id, usize)>,
}

/// A variable outside functions.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// Its address, whose pointer type tells the storage class.
    pub id: Id,
    /// The type of what it holds, unless it is untyped.
    pub ty: Option<Id>,
    /// Its first value.
    pub initializer: Option<Id>,
}

/// A function, defined here or imported.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its id.
    pub id: Id,
    /// Its function type.
    pub ty: Id,
    /// Its parameters.
    pub params: Vec<Id>,
    /// Its blocks, with the entry first. An imported function has none.
    pub blocks: Vec<Block>,
}

/// A run of instructions that is entered at the top and left at the bottom.
#[derive(Clone, Debug)]
pub struct Block {
    /// The id that branches name it by.
    pub label: Id,
    /// The word offset of the instruction after the label.
    pub(crate) start: usize,
    /// The word offset of the terminator.
    pub(crate) last: usize,
}

/// A function that the host can launch.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// The kernel's name.
    pub name: String,
    /// The function.
    pub function: Id,
    pub(crate) offset: usize,
}

impl Module {
    /// The whole module, in host byte order.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The SPIR-V version, as (major, minor).
    pub fn version(&self) -> (u8, u8) {
        let [_, major, minor, _] = self.words.get(1).map_or([0; 4], |word| word.to_be_bytes());
        (major, minor)
    }

    /// The width of a pointer: 32 or 64.
    pub fn pointer_bits(&self) -> u32 {
        self.pointer_bits
    }

    /// The types, constants and global variables, in the module's order.
    pub fn declarations(&self) -> &[Id] {
        &self.declarations
    }

    /// The variables outside functions.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// The functions, in the module's order.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The kernels. A library has none.
    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.entry_points
    }

    /// The execution modes of a kernel's function: each a [`spirv::ExecutionMode`] or a vendor's
    /// number, with its operands.
    pub fn execution_modes(&self, function: Id) -> impl Iterator<Item = (u32, &[u32])> {
        self.mode_instructions(function).filter_map(|inst| {
            let ([_, mode], operands) = inst.split().ok()?;
            Some((mode, operands))
        })
    }

    pub(crate) fn mode_instructions(&self, function: Id) -> impl Iterator<Item = Instruction<'_>> {
        let modes = equal_range(&self.modes, function, |mode| mode.0);
        modes.iter().filter_map(|&(_, offset)| self.instruction_at(offset))
    }

    /// What `id` stands for.
    #[inline]
    pub fn definition(&self, id: Id) -> Option<&Definition> {
        self.definitions.get(id)
    }

    /// The instruction that defines `id`.
    pub fn defining(&self, id: Id) -> Option<Instruction<'_>> {
        self.instruction_at(self.definition(id)?.offset as usize)
    }

    /// The type that `id` names.
    #[inline]
    pub fn ty(&self, id: Id) -> Option<&Type> {
        match self.definition(id)?.role {
            Role::Type(index) => self.types.get(index as usize),
            Role::Foreign => Some(Type::FOREIGN),
            _ => None,
        }
    }

    /// The type of the value `id`.
    #[inline]
    pub fn type_of(&self, id: Id) -> Option<&Type> {
        let definition = self.definition(id)?;
        match definition.role {
            Role::Constant | Role::Global | Role::Local(_) => self.ty(definition.ty?),
            Role::Foreign => Some(Type::FOREIGN),
            _ => None,
        }
    }

    /// The function that `id` names.
    pub fn function(&self, id: Id) -> Option<&Function> {
        let Role::Function(index) = self.definition(id)?.role else { return None };
        self.functions.get(index as usize)
    }

    /// The set of extended instructions that `id` names.
    pub fn instruction_set(&self, id: Id) -> Option<InstructionSet> {
        let Role::InstructionSet(set) = self.definition(id)?.role else { return None };
        Some(set)
    }

    /// Every instruction of the module.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions_in(HEADER_WORDS..self.words.len())
    }

    /// The instructions of a block, from after its label to its terminator.
    pub fn body(&self, block: &Block) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions_in(block.start..block.last + 1)
    }

    /// The operands of a struct or composite, with those that overflow into the next instructions.
    pub fn continued_operands<'a>(&'a self, inst: &Instruction<'a>) -> Cow<'a, [u32]> {
        const CONTINUATIONS: [Op; 4] = [
            Op::TypeStructContinuedINTEL,
            Op::ConstantCompositeContinuedINTEL,
            Op::SpecConstantCompositeContinuedINTEL,
            Op::CompositeConstructContinuedINTEL,
        ];
        let mut operands = Cow::Borrowed(inst.operands);
        self.instructions_in(inst.end..self.words.len())
            .take_while(|next| CONTINUATIONS.iter().any(|&op| op as u16 == next.opcode))
            .for_each(|next| operands.to_mut().extend(next.operands));
        operands
    }

    pub(crate) fn instruction_at(&self, offset: usize) -> Option<Instruction<'_>> {
        self.words.get(offset).and_then(|_| Instruction::decode(&self.words, offset).ok())
    }

    pub(crate) fn instructions_in(
        &self,
        mut range: Range<usize>,
    ) -> impl Iterator<Item = Instruction<'_>> {
        std::iter::from_fn(move || {
            let inst = self.instruction_at(range.next()?)?;
            range.start = inst.end;
            Some(inst)
        })
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Module")
            .field("version", &self.version())
            .field("words", &self.words.len())
            .finish_non_exhaustive()
    }
}
