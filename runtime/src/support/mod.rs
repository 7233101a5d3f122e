//! What several adapters need beneath the driver traits.

pub mod ending;
mod exposed;
pub mod grid;
pub mod library;
mod on_first_use;
pub mod properties;
pub mod shards;
pub mod signals;
pub mod watch;
pub mod workers;

pub use self::{exposed::Exposed, on_first_use::OnFirstUse};
