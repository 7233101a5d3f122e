//! What several adapters need beneath the driver traits.

pub mod ending;
mod exposed;
pub mod library;
mod on_first_use;
pub mod prelude;
pub mod properties;
pub mod signals;
pub mod translated;
pub mod watch;

use self::prelude::*;
pub use self::{exposed::Exposed, on_first_use::OnFirstUse};
pub use crate::{
    base::{building, exit, fork, grid, shards, workers},
    command::Kept,
};

/// Says on stderr why a GPU that is there will not run kernels, since the program may otherwise go
/// on silently with the CPU. Returns the problem, for [`Discovery`].
pub fn unusable_gpu(problem: String) -> String {
    unirt_settings::warn(format_args!("a GPU cannot be used: {problem}"));
    problem
}

/// The address of the memory that a driver says it has allocated, reserved or opened.
pub fn given(address: usize) -> Result<NonNull<u8>> {
    NonNull::new(address as *mut u8)
        .ok_or_else(|| error!(ERROR_OUT_OF_RESOURCES, "the driver gave no memory"))
}

/// The text in a C array, up to the first NUL if there is one.
pub fn text(array: &[c_char]) -> String {
    let bytes = array.iter().map(|&letter| letter as u8).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(bytes)).into()
}
