//! The end of a process.

/// Has `handler` run at exit, on any thread, before all handlers that were added earlier.
pub fn add_handler(handler: extern "C" fn()) {
    // SAFETY: unirt's libraries are never unloaded.
    unsafe { libc::atexit(handler) };
}

/// Keeps children that are forked from now on from running the exit handlers that they inherit. One
/// handler cannot be taken back alone, so they skip them all. Only glibc has a way.
pub fn end_children_early() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::{ffi::c_void, process, ptr};

        unsafe extern "C" {
            fn on_exit(handler: extern "C" fn(i32, *mut c_void), data: *mut c_void) -> i32;
        }
        extern "C" fn end_if_child(status: i32, parent: *mut c_void) {
            if parent.addr() != process::id() as usize {
                // SAFETY: these are the last two steps of an exit.
                unsafe {
                    libc::fflush(ptr::null_mut());
                    libc::_exit(status);
                }
            }
        }
        /// The parent adds it, since the child may inherit the list of handlers locked.
        extern "C" fn before_fork() {
            // SAFETY: unirt's libraries are never unloaded.
            unsafe { on_exit(end_if_child, ptr::without_provenance_mut(process::id() as usize)) };
        }
        // SAFETY: likewise.
        unsafe { libc::pthread_atfork(Some(before_fork), None, None) };
    }
}
