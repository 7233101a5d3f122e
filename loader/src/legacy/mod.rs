//! Turns the calls of oneAPI 2025.3, 2026.0 and 2026.1 into those of 2026.2, which adapters speak.

mod arguments;
mod by_address;
pub(crate) mod host;
pub(crate) mod kernel;
pub(crate) mod launch;
pub mod oneapi_2025;
