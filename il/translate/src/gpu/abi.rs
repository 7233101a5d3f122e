//! What the HIP and CUDA adapters and the code written for them agree on.
//!
//! A kernel has one parameter, a block of bytes. It starts with a [`Launch`], and the arguments
//! follow where [`Kernel::parameters`] says. Up to [`MAX_BY_VALUE`] bytes are passed by value. A
//! larger block is passed by its address in device memory, where [`STORE_PIECE`] has put it.

use crate::limits::MAX_GPU_ARGUMENTS;

/// Which C++ a GPU's runtime compiler takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// For NVRTC.
    Cuda,
    /// For hipRTC.
    Hip,
}

/// A kind of GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gpu {
    /// Its source language.
    pub dialect: Dialect,
    /// The lanes of a warp or wavefront, 32 or 64: the size of a sub-group, unless a kernel
    /// requires another.
    pub width: u32,
}

/// What follows a kernel's symbol in that of its wide variant, if it has one. That is slower, but
/// has registers for the largest work-group, and wastes no local memory.
pub const WIDE: &str = "_wide";

/// The most bytes in a kernel's block of arguments, with its [`Launch`].
pub const MAX_BLOCK: u64 = size_of::<Launch>() as u64 + MAX_GPU_ARGUMENTS;

/// The most bytes of parameters that every driver takes.
pub const MAX_BY_VALUE: u64 = 4096;

/// The symbol of a kernel that takes a [`Piece`], of which each work-item stores one word. A module
/// has it if it has a block that is too large to be passed by value.
pub const STORE_PIECE: &str = "store_piece_of_arguments";

/// The symbol of a variable that a HIP module has if its kernels can fail. Given the address of a
/// `u32` there, a kernel that fails sets that to 1 and ends, where it would otherwise trap.
pub const FAILURE_FLAG: &str = "failure_flag";

/// Part of a block, on its way to device memory.
#[repr(C)]
pub struct Piece {
    /// Where the first word goes.
    pub to: u64,
    /// The bytes of the block, in their order.
    pub words: [u64; Self::WORDS],
}

impl Piece {
    /// How many words it holds.
    pub const WORDS: usize = MAX_BY_VALUE as usize / 8 - 1;
}

/// A local argument starts at a multiple of this in dynamic shared memory. A wide variant needs
/// only the alignment of the argument's type.
pub const LOCAL_ALIGN: u64 = 128;

/// The end of a block that has [atomic targets](Kernel::atomic_targets). Each has a bit, from the
/// lowest, which may be set if it points into the GPU's own memory. Atomics are then faster.
pub type OwnTargets = u64;

/// How many atomic targets a kernel may have.
pub const MAX_ATOMIC_TARGETS: usize = OwnTargets::BITS as usize;

/// What the hardware's grid does not tell a kernel. A large range takes several grids.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Launch {
    /// The first global id of the range.
    pub global_offset: [u64; 3],
    /// How many work-groups the whole range has along each axis.
    pub group_count: [u64; 3],
    /// The work-group that this grid's first block stands for.
    pub first_group: [u64; 3],
    /// 1, 2 or 3.
    pub dimensions: u32,
    /// 1 if all the work-groups run at once, and else 0.
    pub is_cooperative: u32,
}

/// What a compiled program holds. Symbols are made of ASCII letters, digits and `_`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// The kernels.
    pub kernels: Vec<Kernel>,
    /// The variables that the host can name.
    pub globals: Vec<Global>,
}

/// A kernel of a [`Manifest`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kernel {
    /// The name that the host asks for.
    pub name: String,
    /// The name that the driver knows.
    pub symbol: String,
    /// The offset and size of each parameter in the block. That of local memory is a `u64` offset
    /// into dynamic shared memory.
    pub parameters: Vec<[u64; 2]>,
    /// The size of the block, exactly as the compiler sees it.
    pub block_size: u64,
    /// The bytes at the start of dynamic shared memory that the kernel takes for itself. It may
    /// have static shared memory too, which the driver reports.
    pub dynamic_local: u64,
    /// Those of them that a wide variant cannot do without: the kernel's variables, unpadded. Local
    /// arguments may lie anywhere after these.
    pub packed_local: u64,
    /// The work-group that it requires.
    pub required_group: Option<[u32; 3]>,
    /// The size of sub-group that it requires.
    pub required_sub_group: Option<u32>,
    /// The offsets in the block of the pointers that it updates through: see [`OwnTargets`].
    pub atomic_targets: Vec<u64>,
    /// Whether it is from a binary of the first layout. It then has no wide variant, and needs
    /// [`Launch::is_cooperative`] to be 0.
    pub is_legacy: bool,
}

/// A global variable of a [`Manifest`], under one of its names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Global {
    /// The name that the host asks for.
    pub name: String,
    /// The name that the driver knows.
    pub symbol: String,
    /// In bytes.
    pub size: u64,
}
