//! Builds SPIR-V for the CPU and runs it: the device half of a simulated driver that takes SPIR-V.
//!
//! [`Source`]s make a [`Module`], which gives [`Kernel`]s. The code is the native CPU adapter's.
//! Kernels call back into an [`Image`] for its texels.

mod image;
mod kernel;
mod module;
mod output;
mod sampler;
mod texel;

pub use image::Image;
pub use kernel::{Argument, Kernel, Launch};
pub use module::{Global, Module, Source};
pub use sampler::{Addressing, Sampler};
pub use texel::{Format, Number, Swizzle};
pub use unirt_il::Param;
pub use unirt_translate::abi::SUB_GROUP_WIDTHS;

/// Why something was refused. Its text serves as a build log.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What a driver would report it as.
    pub kind: ErrorKind,
    /// The cause.
    pub message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The SPIR-V is damaged, or cannot be translated or compiled.
    Build,
    /// The bytes are not what [`Module::binary`] gave.
    Binary,
    /// The module has imports that no link has resolved.
    Unlinked,
    /// The module has no kernel, variable or specialization constant of that name or id.
    Unknown,
    /// The arguments or the range do not suit the kernel. Nothing ran.
    Launch,
}

impl ErrorKind {
    fn because(self, cause: impl ToString) -> Error {
        Error { kind: self, message: cause.to_string() }
    }
}
