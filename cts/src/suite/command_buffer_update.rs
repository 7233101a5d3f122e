//! command_buffer_update.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
