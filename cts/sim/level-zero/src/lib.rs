//! A simulated Level Zero driver, which the real loader opens through `ZE_ENABLE_ALT_DRIVERS`.
//!
//! Each function of the API is written under its own name, beside the object that it acts on.

#![allow(non_snake_case, clippy::too_many_arguments, reason = "the signatures are the API's")]

#[macro_use]
mod call;
mod abi;
mod append;
mod arguments;
mod command;
mod context;
mod device;
mod driver;
mod error;
mod event;
mod image;
mod kernel;
mod list;
mod memory;
mod module;
mod output;
mod queue;
mod sharing;
mod shortcut;
mod sysman;
mod usage;
mod virtual_memory;

pub use abi::tables::*;
pub use abi::types::*;

/// The bodies of the functions in the tables.
mod api {
    pub(crate) use crate::{append::*, context::*, device::*, driver::*, event::*};
    pub(crate) use crate::{image::*, sharing::*, sysman::*, virtual_memory::*};
    pub(crate) use crate::{kernel::*, list::*, memory::*, module::*, queue::*};
}
