//! What a program offers its host, whatever its format: kernels and specialization constants.

/// A program's kernels and specialization constants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// The kernels, in the order that the program declares them.
    pub kernels: Vec<Signature>,
    /// The specialization constants, each id once.
    pub constants: Vec<SpecConstant>,
}

impl Interface {
    /// The kernel with this name.
    pub fn kernel(&self, name: &str) -> Option<&Signature> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The specialization constant with this id.
    pub fn constant(&self, id: u32) -> Option<&SpecConstant> {
        self.constants.iter().find(|constant| constant.id == id)
    }
}

/// What a kernel takes, and what it requires of a launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The name that the host asks for.
    pub name: String,
    /// The parameters, in order.
    pub params: Vec<Param>,
    /// The only work-group size that the kernel may run with.
    pub work_group_size: Option<[u32; 3]>,
    /// The largest work-group size, in each dimension.
    pub max_work_group_size: Option<[u32; 3]>,
    /// The only sub-group size that the kernel may run with.
    pub sub_group_size: Option<u32>,
}

/// The kind of argument that a kernel parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// A scalar, a vector or a struct, copied from the host.
    Value {
        /// Its size in bytes, by OpenCL's layout rules.
        size: usize,
    },
    /// A pointer to global, constant or generic memory.
    Pointer,
    /// A pointer to work-group memory, of which the host gives only the size.
    Local,
    /// An image, of this kind if that is known.
    Image(Option<ImageKind>),
    /// A sampler.
    Sampler,
    /// Something whose size only the driver knows.
    Opaque,
}

/// The images that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKind {
    /// 1, 2 or 3.
    pub dimensions: u8,
    /// Whether it is an array of such images.
    pub arrayed: bool,
}

/// A constant that the host may set before the program is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpecConstant {
    /// The number that the host knows it by.
    pub id: u32,
    /// Its size in bytes. A boolean takes one.
    pub size: usize,
}
