//! Why a dispatch did not finish.

use thiserror::Error;

/// The end of a dispatch that did not finish.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{cause}, at `{instruction}` ({offset:#x} in the code object)")]
pub struct Fault {
    /// What went wrong.
    pub cause: Cause,
    /// Where the instruction is in the loaded code object.
    pub offset: u64,
    /// The instruction, in AMD's assembly language.
    pub instruction: String,
}

/// What went wrong.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Cause {
    /// `s_trap`, as in a failed assertion. ROCr reports `HSA_STATUS_ERROR_EXCEPTION`.
    #[error("the kernel trapped")]
    Trap,
    /// An access that the page tables do not allow. ROCr prints a message and aborts.
    #[error("the kernel may not {} address {address:#x}", if *is_write { "write" } else { "read" })]
    Memory {
        /// The first byte of the access.
        address: u64,
        /// Whether it was a store or an atomic.
        is_write: bool,
    },
    /// What a GPU would get wrong in silence, such as an access past the end of LDS.
    #[error("{0}")]
    Undefined(String),
    /// What a GPU can do and this interpreter cannot.
    #[error("the interpreter does not support {0}")]
    Unsupported(String),
    /// [`System::is_cancelled`](crate::System::is_cancelled) said so.
    #[error("the dispatch was cancelled")]
    Cancelled,
}
