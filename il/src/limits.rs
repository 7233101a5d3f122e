//! How large and how deep a SPIR-V module may be. Beyond these, reading fails with
//! [`ErrorKind::Limit`](crate::ErrorKind::Limit).

/// The size of a module, in bytes.
pub const MAX_MODULE_BYTES: usize = 1 << 30;

/// The id bound in a module's header.
pub const MAX_ID_BOUND: u32 = 1 << 26;

/// The levels of vectors, arrays, structs, pointers and function types above a scalar.
pub const MAX_TYPE_DEPTH: u32 = 1024;

/// The size of one type, in bytes.
pub const MAX_TYPE_BYTES: u64 = 1 << 48;

/// The decorations that a module applies through decoration groups, counted once per target.
pub const MAX_GROUP_DECORATIONS: usize = 1 << 20;

/// The kernel names that one function may have.
pub const MAX_NAMES_PER_KERNEL: usize = 16;

/// The entry points of a shader module.
pub const MAX_SHADER_KERNELS: usize = 1024;

/// The size of a shader's uniform or push-constant block, in bytes.
pub const MAX_BLOCK_BYTES: u64 = 1 << 24;

/// The levels of structs, arrays, matrices and vectors in such a block.
pub const MAX_BLOCK_DEPTH: u32 = 64;
