//! native_command.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
