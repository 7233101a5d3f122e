//! macOS.

use std::{env, ffi::c_char, path::PathBuf};

pub use crate::unix::*;

pub const HAS_GPU_RUNTIMES: bool = false;
pub const HAS_ELF: bool = false;

// From `mach-o/dyld.h`.
unsafe extern "C" {
    safe fn _dyld_image_count() -> u32;
    safe fn _dyld_get_image_name(index: u32) -> *const c_char;
}

pub fn library_name(stem: &str) -> String {
    format!("lib{stem}.0.dylib")
}

pub fn library_folders(_: &str) -> impl Iterator<Item = PathBuf> {
    let defaults = ["/usr/local/lib", "/usr/lib"].map(PathBuf::from);
    crate::paths_in("DYLD_LIBRARY_PATH").into_iter().chain(defaults)
}

pub fn libraries() -> Vec<PathBuf> {
    // SAFETY: a name is a C string, or null if the list has become shorter.
    let name = |index| unsafe { path_from(_dyld_get_image_name(index)) };
    (0.._dyld_image_count()).filter_map(name).collect()
}

pub fn code_files() -> Vec<PathBuf> {
    libraries().iter().flat_map(|library| library.canonicalize()).collect()
}

pub fn file_at(address: *const ()) -> Option<PathBuf> {
    library_at(address)?.canonicalize().ok()
}

pub fn claim(_: &str) -> bool {
    true
}

pub fn cache_home() -> Option<PathBuf> {
    Some(env::home_dir()?.join("Library/Caches"))
}

pub fn flush_standard_output() {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
