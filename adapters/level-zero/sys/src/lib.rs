//! The part of Level Zero that unirt calls, as `functions.txt` lists it. Nothing is linked:
//! [`functions!`] gives the signatures to whoever looks the functions up.

mod functions;
mod newer;
#[allow(missing_docs, nonstandard_style, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod types;

pub use newer::*;
pub use types::*;
