//! sampler.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
