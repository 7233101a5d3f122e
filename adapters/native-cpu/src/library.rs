//! A compiled program, loaded into the process.

use std::{
    ffi::CStr,
    io::{self, Write},
    path::Path,
};

use unirt_translate::abi::{self, GlobalEntry, KernelEntry};

use crate::system::from_memory;

/// A loaded library. Each load has global variables of its own.
pub struct Loaded {
    table: *const abi::Library,
    library: libloading::Library,
}

// SAFETY: the table is never written.
unsafe impl Send for Loaded {}
// SAFETY: likewise.
unsafe impl Sync for Loaded {}

impl Loaded {
    /// Loads a shared library's bytes, or says why not.
    ///
    /// # Safety
    /// `image` was compiled from the translator's source, for this CPU.
    pub unsafe fn new(image: &[u8]) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let open =
            |path: &Path| unsafe { libloading::Library::new(path) }.map_err(io::Error::other);
        let loaded = from_memory(image, open).or_else(|first| {
            from_file(image, open).map_err(|second| {
                format!("the code loads neither from memory ({first}) nor from a file ({second})")
            })
        })?;
        // SAFETY: the symbol's name stands for its layout.
        let table = unsafe { loaded.get(abi::LIBRARY_SYMBOL.to_bytes_with_nul()) };
        let table = *table.map_err(|why| format!("the code has no table of kernels: {why}"))?;
        Ok(Self { table, library: loaded })
    }

    /// The library itself, for what a caller has added to the translator's source.
    pub fn library(&self) -> &libloading::Library {
        &self.library
    }

    /// Each kernel, with its name.
    pub fn kernels(&self) -> impl Iterator<Item = (&CStr, &KernelEntry)> {
        // SAFETY: all of it is in the library, which stays loaded.
        unsafe {
            let kernels = list((*self.table).kernels, (*self.table).kernel_count);
            kernels.iter().map(|kernel| (CStr::from_ptr(kernel.name), kernel))
        }
    }

    /// The variable that has this name.
    pub fn global(&self, name: &CStr) -> Option<&GlobalEntry> {
        // SAFETY: as in `kernels`.
        unsafe {
            let globals = list((*self.table).globals, (*self.table).global_count);
            globals.iter().find(|global| CStr::from_ptr(global.name) == name)
        }
    }
}

/// A C array, which may be null if it is empty.
///
/// # Safety
/// It has `count` items, during `'a`.
pub unsafe fn list<'a, T>(first: *const T, count: u64) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

fn from_file<T>(image: &[u8], open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    let mut file = tempfile::Builder::new().prefix("unirt-").rand_bytes(16).tempfile()?;
    file.write_all(image)?;
    open(file.path())
}
