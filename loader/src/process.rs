//! What the dynamic linker knows about this process.

use std::path::PathBuf;

use unirt_system::libraries;

/// Every libsycl that is loaded.
pub(crate) fn libsycls() -> Vec<PathBuf> {
    let mut found = libraries();
    found.retain(|path| {
        path.file_prefix().is_some_and(|it| it == "libsycl" || it == "libsycl-preview")
    });
    found
}

/// The library or program that holds the loader, with links resolved.
pub(crate) fn own_file() -> Option<PathBuf> {
    let path = unirt_system::library_at(own_file as *const ())?;
    // For a program, the linker may give `argv[0]`, which need not be its path.
    let is_library = libraries().contains(&path);
    if is_library { path.canonicalize() } else { std::env::current_exe() }.ok()
}
