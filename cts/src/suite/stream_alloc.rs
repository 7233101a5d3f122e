//! stream_alloc.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
