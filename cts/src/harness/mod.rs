//! What tests are written with: the loader's functions, checks, and owned objects.

#[macro_use]
mod check;
#[macro_use]
pub mod ur;
#[macro_use]
mod test;

pub mod capture;
mod env;
#[macro_use]
mod kernel;
#[macro_use]
pub mod commands;
pub mod digits;
pub mod gate;
mod memory;
mod owned;
pub mod process;
mod random;
pub mod record;
pub mod stand_in;
#[macro_use]
pub mod start;

pub use self::{
    env::Env,
    memory::check_request,
    test::{Level, Outcome, Stop, Tag, Test},
};

/// Everything that a module of tests needs.
pub mod prelude {
    pub use std::ptr::{null, null_mut};

    pub use ur_api::*;

    pub use super::{
        env::{Bench, Env},
        kernel::{Arg, Grid, Module, or_null},
        memory::Usm,
        owned::Owned,
        random::Random,
        stand_in::{self, computed},
        test::{Outcome, Stop, Test, on_threads},
    };
}
