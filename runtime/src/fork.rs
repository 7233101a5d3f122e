//! A child forked after a driver started has the driver's state but none of its threads. Calling
//! the driver there may hang, so the child's work is refused and its objects are left as they are.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Result;

static FORKED: AtomicBool = AtomicBool::new(false);

/// Starts a driver, and watches for forks from then on.
pub fn watch<T>(start: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    {
        extern "C" fn mark_child() {
            FORKED.store(true, Relaxed);
        }
        // SAFETY: the handler only stores to an atomic, which is safe in a forked child.
        unsafe { libc::pthread_atfork(None, None, Some(mark_child)) };
    }
    exit::shield(start)
}

/// Whether this process inherited a started driver.
#[inline]
pub fn in_child() -> bool {
    FORKED.load(Relaxed)
}

/// Fails in a process that inherited a started driver.
#[inline]
pub fn refuse_in_child() -> Result {
    require!(
        !in_child(),
        ERROR_INVALID_OPERATION,
        "this process was forked after the driver started, so it cannot use the device; \
         fork before the first UR call, or exec"
    );
    Ok(())
}

/// A driver's exit handlers run in the child too, and may crash there: NVIDIA's for Vulkan joins
/// threads whose stacks are gone. A handler cannot be taken back, so one that crashes is abandoned,
/// and the exit goes on with the next.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod exit {
    use std::{
        ffi::{c_int, c_void},
        ptr,
        sync::atomic::{AtomicI32, Ordering::Relaxed},
    };

    use parking_lot::Mutex;

    static STATUS: AtomicI32 = AtomicI32::new(0);

    /// What a crash did before the driver's handlers began.
    static EARLIER: Mutex<Option<libc::sigaction>> = Mutex::new(None);

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), data: *mut c_void) -> c_int;
    }

    /// Covers the exit handlers that `start` adds. Later handlers run earlier.
    pub fn shield<T>(start: impl FnOnce() -> T) -> T {
        // SAFETY: no adapter's library is ever unloaded, so the handlers are there until the end.
        unsafe { on_exit(lower, ptr::null_mut()) };
        let started = start();
        // SAFETY: likewise.
        unsafe { on_exit(raise, ptr::null_mut()) };
        started
    }

    extern "C" fn raise(status: c_int, _: *mut c_void) {
        extern "C" fn go_on(_: c_int) {
            // SAFETY: glibc lets a handler exit again, and then runs the handlers that are left.
            unsafe { libc::exit(STATUS.load(Relaxed)) }
        }
        if super::in_child() {
            STATUS.store(status, Relaxed);
            // SAFETY: zeros are an action with no flags and an empty mask.
            let [mut own, mut earlier]: [libc::sigaction; 2] = unsafe { std::mem::zeroed() };
            (own.sa_sigaction, own.sa_flags) = (go_on as *const () as usize, libc::SA_NODEFER);
            // SAFETY: both actions are valid.
            unsafe { libc::sigaction(libc::SIGSEGV, &own, &mut earlier) };
            EARLIER.lock().get_or_insert(earlier);
        }
    }

    extern "C" fn lower(_: c_int, _: *mut c_void) {
        if let Some(earlier) = EARLIER.lock().take() {
            // SAFETY: this is an action that the system gave.
            unsafe { libc::sigaction(libc::SIGSEGV, &earlier, ptr::null_mut()) };
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod exit {
    pub fn shield<T>(start: impl FnOnce() -> T) -> T {
        start()
    }
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use std::{os::unix::process::ExitStatusExt, process::ExitStatus};

    use super::*;

    extern "C" fn crash() {
        // SAFETY: only a child that is meant to crash gets here.
        unsafe { libc::raise(libc::SIGSEGV) };
    }

    /// How a process ends that has these exit handlers and exits with 7, as a driver's child.
    fn ending(application: extern "C" fn(), driver: extern "C" fn()) -> ExitStatus {
        let mut status = 0;
        // SAFETY: the child only adds handlers and exits, and the parent waits for it.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::signal(libc::SIGSEGV, libc::SIG_DFL);
                libc::atexit(application);
                exit::shield(|| libc::atexit(driver));
                FORKED.store(true, Relaxed);
                libc::exit(7);
            }
            libc::waitpid(child, &mut status, 0);
        }
        ExitStatus::from_raw(status)
    }

    #[test]
    fn a_childs_exit_survives_only_the_drivers_handlers() {
        extern "C" fn nothing() {}
        extern "C" fn sign_off() {
            // SAFETY: the child is ending anyway.
            unsafe { libc::_exit(9) }
        }
        assert_eq!(ending(nothing, crash).code(), Some(7));
        assert_eq!(ending(sign_off, crash).code(), Some(9));
        assert_eq!(ending(crash, crash).signal(), Some(libc::SIGSEGV));
    }
}
