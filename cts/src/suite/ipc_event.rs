//! ipc_event.

use crate::harness::prelude::*;

pub const TESTS: &[Test] = &[];
