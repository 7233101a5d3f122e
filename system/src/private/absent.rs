//! Where owners cannot be told, nothing is trusted.

use std::fs::Metadata;
pub(super) use std::{convert::identity as private_file, fs::create_dir_all as create_closed};

pub(super) fn has_trusted_owner(_: &Metadata) -> bool {
    false
}

pub(super) fn others_can_write(_: &Metadata) -> bool {
    true
}

/// The most bytes that this process may write to a file.
pub fn largest_file() -> u64 {
    u64::MAX
}
