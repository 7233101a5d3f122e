//! command_buffer.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
