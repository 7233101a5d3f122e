//! What each id stands for.

use std::collections::HashMap;
use std::num::NonZeroU32;

/// The number by which instructions refer to what another one defines.
pub type Id = u32;

/// What an id stands for, and where it is defined.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// The word offset of the defining instruction.
    pub offset: u32,
    /// The type of the value, or what the function returns.
    pub ty: Option<Id>,
    /// What kind of thing it is.
    pub role: Role,
}

/// The kinds of thing that an id can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A type, by its place among the module's types.
    Type(u32),
    /// A constant, a specialization constant, or an undefined value outside functions.
    Constant,
    /// A variable outside functions.
    Global,
    /// A function, by its place in [`Module::functions`](super::Module::functions).
    Function(u32),
    /// The label of a block.
    Label(Place),
    /// A value computed in a block. Parameters belong to the first block.
    Local(Place),
    /// An imported set of extended instructions.
    InstructionSet(InstructionSet),
    /// A string, a decoration group, debug information or another thing that is not a value.
    Other,
    /// What an instruction with an unknown opcode appears to define.
    Foreign,
}

/// A block of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The function's place in the module.
    pub function: u32,
    /// The block's place in the function.
    pub block: u32,
}

/// A set of extended instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// `OpenCL.std`: OpenCL C's built-in functions.
    OpenCl,
    /// `GLSL.std.450`: the built-in functions of shaders.
    Glsl,
    /// Debug information, or another set that does not change what a program does.
    NonSemantic,
    /// Any other set.
    Foreign,
}

/// Definitions by id. Its size follows the module's, whatever bound the header claims.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    all: Vec<Definition>,
    /// Positions in `all`, counted from one.
    dense: Vec<Option<NonZeroU32>>,
    sparse: HashMap<Id, Option<NonZeroU32>>,
}

impl Definitions {
    /// An empty table that is fastest for ids below `dense`.
    pub fn new(dense: usize) -> Self {
        Definitions { dense: vec![None; dense], ..Self::default() }
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&Definition> {
        let position = (*self.dense.get(id as usize).or_else(|| self.sparse.get(&id))?)?;
        self.all.get(position.get() as usize - 1)
    }

    pub fn set(&mut self, id: Id, definition: Definition) {
        self.all.push(definition);
        let slot =
            self.dense.get_mut(id as usize).unwrap_or_else(|| self.sparse.entry(id).or_default());
        *slot = NonZeroU32::new(self.all.len() as u32);
    }
}
