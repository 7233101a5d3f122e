//! What several adapters need beneath the driver traits.

mod exposed;
pub mod grid;
pub mod library;
pub mod signals;
pub mod watch;
pub mod workers;

pub use exposed::Exposed;
