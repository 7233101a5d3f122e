//! What differs between Linux, macOS and Windows, where several crates need it.
//!
//! This file says what each item does. One file for each system says how, and `unix.rs` has what
//! Linux and macOS share.

use std::{env, path::PathBuf};

#[cfg(target_os = "linux")]
pub mod backing;
pub mod descriptors;
pub mod exit;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(missing_docs, reason = "each item is documented once, below")]
mod own;
pub mod pages;
pub mod private;
#[cfg(unix)]
#[allow(missing_docs, reason = "each item is documented once, below")]
mod unix;

pub use libloading::Library;

/// Whether NVIDIA, AMD and Intel make their GPU runtimes for this system.
pub use own::HAS_GPU_RUNTIMES;

/// Whether libraries are ELF files.
pub use own::HAS_ELF;

/// The folders of a toolkit that may hold its libraries.
pub use own::TOOLKIT_FOLDERS;

/// The file name of one of Unified Runtime's libraries, such as `ur_loader`.
pub use own::library_name;

/// The folders in which the dynamic linker would look for a library whose name starts so, in its
/// order. Some may be relative or missing.
pub use own::library_folders;

/// Loads a library. Every symbol is bound at once, so that a missing one is an error here and not
/// an abort later.
pub use own::open;

/// The library of this name or path, if the process has loaded it. No code of it runs.
pub use own::open_loaded;

/// The libraries that are loaded, as the dynamic linker names them.
pub use own::libraries;

/// The library or program that holds an address, as the dynamic linker names it.
pub use own::library_at;

/// The files of the program and its libraries, with links resolved.
pub use own::code_files;

/// The file that holds an address, with links resolved.
pub use own::file_at;

/// The folder in which the user's programs keep their caches.
pub use own::cache_home;

/// Whether this is the first call with this key in the process, from any of unirt's libraries,
/// which share no statics. It is always true on a system that cannot tell.
pub use own::claim;

/// Whether a path leads to a file that can be run.
pub use own::is_program;

/// Whether two paths lead to one existing file.
pub use own::is_same_file;

/// Writes out what C's `stdout` has buffered.
pub use own::flush_standard_output;

/// The steady clock, in nanoseconds.
pub use own::now;

/// Memory of some size, at a multiple of a power of two that is 8 or more. It is null if there is
/// none.
pub use own::allocate;

/// Gives back what [`allocate`] gave.
pub use own::free;

/// The paths that a variable lists, as `PATH` does.
fn paths_in(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map_or(Vec::new(), |list| env::split_paths(&list).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_holds_its_own_functions() {
        let program = env::current_exe().unwrap().canonicalize().unwrap();
        assert_eq!(file_at(paths_in as *const ()), Some(program.clone()));
        assert!(code_files().contains(&program) && is_program(&program));
        assert!(!is_program(program.parent().unwrap()));
    }

    #[test]
    fn a_key_is_claimed_once() {
        assert_eq!(["one", "two", "one", "two"].map(claim), [true, true, false, false]);
    }

    #[test]
    fn the_c_library_is_found_where_the_dynamic_linker_found_it() {
        let library = library_at(libc::free as *const ()).unwrap();
        assert!(libraries().contains(&library) && open_loaded(&library).is_some());
        let name = library.file_name().unwrap().to_str().unwrap();
        assert!(library_folders(name).any(|folder| is_same_file(&folder.join(name), &library)));
        assert!(open_loaded(library_name("absent").as_ref()).is_none());
    }
}
