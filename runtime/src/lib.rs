//! What every adapter shares: handles, argument checks, errors and tracing.
//!
//! An adapter implements the traits in [`driver`] and calls [`adapter!`]. This crate turns that
//! into UR's entry points, each of which looks up its handles, checks the rest, and only then
//! calls the driver.

#![allow(non_snake_case, reason = "entry points keep their C names")]
#![allow(clippy::too_many_arguments, reason = "entry points keep their C parameters")]

#[macro_use]
mod error;

mod adapter;
mod boundary;
mod buffer;
mod cache;
mod command_buffer;
mod context;
mod device;
pub mod driver;
mod enqueue;
mod event;
#[doc(hidden)]
pub mod export;
mod fork;
mod graph;
mod handle;
pub mod host;
mod image;
mod ipc;
mod kernel;
mod personality;
mod platform;
mod pool;
mod program;
mod queue;
mod record;
mod sampler;
mod setting;
pub mod support;
pub mod translated;
mod usm;
mod virtual_memory;

pub use boundary::Property;
pub use error::{Error, Result};
pub use personality::Personality;
pub use {unirt_il as il, ur_api};

/// The entry points over driver `D`. Each module adds those of its own objects.
struct Api<D>(std::marker::PhantomData<D>);
