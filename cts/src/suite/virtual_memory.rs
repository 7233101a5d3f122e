//! virtual_memory.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
