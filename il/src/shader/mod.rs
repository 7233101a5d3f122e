//! Compute shaders as kernels. adapters/vulkan/README.md gives the mapping.
//!
//! A Vulkan adapter needs nothing but a [`Shader`], whatever produced it.

mod blocks;
mod reflect;
mod rewrite;
mod sizes;
mod usage;
mod uses;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

pub use rewrite::Shift;
pub use uses::{AtomicKind, Use};

use crate::error::{Result, bail, ensure};
use crate::limits::*;
use crate::module::{Constant, Id, Module, Role, TypeKind};
use crate::{Error, ErrorKind, Interface, Param};
use usage::*;

/// The specialization ids that make a work-group array a parameter, when one is its length.
pub const LOCAL_IDS: RangeInclusive<u32> = 2000..=2031;

/// The bytes of specialization constants, by id. Those that are left out have their defaults.
pub type Values = BTreeMap<u32, Vec<u8>>;

/// A SPIR-V module for Vulkan that has passed the checks.
#[derive(Clone, Debug)]
pub struct Shader {
    module: Box<Module>,
    interface: Interface,
    kernels: Result<Vec<Kernel>>,
}

/// Where the arguments of one entry point go.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The entry point's name.
    pub name: String,
    /// Its descriptors, by set and number.
    pub bindings: Vec<Binding>,
    /// The size of its push constants from offset 0: a multiple of 4.
    pub push_size: u32,
    /// One for each parameter of its signature.
    pub slots: Vec<Slot>,
    /// The sides of its work-group.
    pub group: [Side; 3],
    /// The uniform block from which [`Shader::shifted_words`] reads a [`Shift`].
    pub shift: Binding,
    function: Id,
    /// The variables that it uses, in order.
    globals: Vec<Id>,
}

/// A descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// Its set.
    pub set: u32,
    /// Its number in the set.
    pub number: u32,
    /// The size of a uniform block. A storage buffer has none.
    pub uniform_size: Option<u32>,
}

/// Where one argument goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// It is the storage buffer at this place of [`Kernel::bindings`].
    Storage(usize),
    /// Into the uniform block at this place of [`Kernel::bindings`].
    Uniform(usize, Member),
    /// Into the push constants.
    Push(Member),
    /// Its size sets the length of work-group arrays.
    Local {
        /// The specialization constant that is their length.
        id: u32,
    },
}

/// A member of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// Where it begins.
    pub offset: u32,
    /// The bytes that the shader reads. The next member may begin right after them.
    pub extent: u32,
    /// Its size on a host that aligns vectors, as OpenCL C does.
    pub padded_size: u32,
}

/// One side of a work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The shader says how long it is.
    Fixed(u32),
    /// The launch does.
    Chosen {
        /// The specialization constant to set.
        id: u32,
        /// The constant's default.
        default: u32,
    },
}

/// What a module asks of a device.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The capabilities that it declares.
    pub capabilities: Vec<Capability>,
    /// The SPIR-V extensions that a driver will see.
    pub extensions: Vec<String>,
    /// It has the execution mode `LocalSizeId`.
    pub local_size_id: bool,
    /// It has work-group variables with an initializer.
    pub zeroed_local_memory: bool,
    /// What its capabilities say too little about.
    pub uses: BTreeSet<Use>,
}

impl Shader {
    /// A sound module that cannot be mapped to kernels is kept, so that a build can log why.
    pub(crate) fn new(module: Box<Module>) -> Result<Shader> {
        let (interface, kernels) = match reflect::module(&module) {
            Ok((interface, kernels)) => (interface, Ok(kernels)),
            Err(why) if why.kind() == ErrorKind::Unsupported => (Interface::default(), Err(why)),
            Err(why) => return Err(why),
        };
        Ok(Shader { module, interface, kernels })
    }

    /// The module as it was given, in host byte order.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.module.words())
    }

    /// The SPIR-V version, as (major, minor).
    pub fn version(&self) -> (u8, u8) {
        self.module.version()
    }

    /// The kernels and the program's constants. Empty where [`kernels`](Self::kernels) fails.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The parsed module.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The layout of each kernel of the interface, or what the module has that no kernel can:
    /// another stage, an image, a sampler or an array of descriptors.
    pub fn kernels(&self) -> Result<&[Kernel], &Error> {
        self.kernels.as_deref()
    }

    /// What a device must have to run it.
    pub fn needs(&self) -> Needs {
        usage::needs(&self.module)
    }

    /// Whether the specialization constant with this id is a boolean.
    pub fn is_boolean(&self, id: u32) -> bool {
        let module = &self.module;
        let mut constants =
            module.declarations().iter().filter(|&&it| module.spec_id(it) == Some(id));
        constants.any(|&it| module.type_of(it).is_some_and(|ty| ty.kind == TypeKind::Bool))
    }

    /// The bytes of work-group memory that one of its kernels takes with these constants. Fails if
    /// they leave an array without elements.
    pub fn local_memory(&self, kernel: &Kernel, values: &Values) -> Result<u64> {
        sizes::Sizes::new(&self.module, values).local_memory(&kernel.globals)
    }

    /// The bytes that each element adds to the arrays of a kernel's [`Slot::Local`]. At least one.
    pub fn local_stride(&self, kernel: &Kernel, id: u32, values: &Values) -> u64 {
        sizes::Sizes::new(&self.module, values).local_stride(&kernel.globals, id)
    }

    /// The module for a driver. Each entry point lists just the variables that it uses, since
    /// Vulkan wants a descriptor for each one listed.
    pub fn words(&self) -> Vec<u32> {
        rewrite::plain(&self.module, self.kernels().unwrap_or_default())
    }

    /// A module with only this kernel of the shader, whose built-ins have a [`Shift`] applied.
    pub fn shifted_words(&self, kernel: &Kernel) -> Vec<u32> {
        rewrite::shifted(&self.module, kernel)
    }
}
