//! The C boundary: what happens around every call, and what its pointers become.

use std::cell::Cell;
use std::ffi::c_char;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{ptr, slice};

use unirt_sim_engine::{FromC, engine, is_forked};
use unirt_sim_simt::rtc;

use crate::error::{Code, Codes, Error, Result, require};
use crate::model::{Vendor, stream};

/// Exports each function of a binding's list, as a call of the face's function of that name.
macro_rules! export {
    ($($list:ident { $(fn $name:ident($($parameter:ident: $type:ty),*) -> $returned:ty;)* })*) => {$($(
        #[doc = concat!("`", stringify!($name), "`.")]
        ///
        /// # Safety
        /// Its pointers are as the vendor's documents ask.
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe, clippy::redundant_closure)]
        pub unsafe extern "C" fn $name($($parameter: $type),*) -> $returned {
            // SAFETY: the caller's promise.
            let body = || unsafe { super::$name($(unirt_sim_engine::FromC::from_c($parameter)),*) };
            let result = $crate::call::call(stringify!($name), super::check_started, body);
            $crate::call::Returned::from_result(result, super::VENDOR)
        }
    )*)*};
}

/// Defines a face's function for launches, whose parameters are the same in both. A cooperative
/// launch has no `extra`.
macro_rules! launch_function {
    ($name:ident, cooperative: $is_cooperative:literal $(, $extra:ident)?) => {
        unsafe fn $name(
            kernel: usize,
            x: u32,
            y: u32,
            z: u32,
            width: u32,
            height: u32,
            depth: u32,
            shared: u32,
            on: usize,
            each: *mut *mut c_void,
            $($extra: *mut *mut c_void,)?
        ) -> Result {
            let (grid, block) = ([x, y, z], [width, height, depth]);
            let extra = [$($extra,)? std::ptr::null_mut()][0];
            let is_cooperative = $is_cooperative;
            let launch = Launch { kernel, grid, block, shared, each, extra, is_cooperative };
            // SAFETY: the caller's lists are as the vendor asks.
            unsafe { launch.enqueue(stream(on)?) }
        }
    };
}

/// Defines a face's functions that add a node to a graph. Their first four parameters, which give
/// the answer's place and the node's `Place`, are left out.
macro_rules! node_functions {
    ($node:ty; $(fn $name:ident($place:ident $(, $parameter:ident: $type:ty)*) = $add:expr;)*) => {$(
        pub unsafe fn $name(
            node: Out<$node>,
            graph: usize,
            after: usize,
            count: usize,
            $($parameter: $type),*
        ) -> Result {
            // SAFETY: the caller's list has `count` entries.
            let $place = unsafe { Place::new(graph, after, count) };
            node.make(|| Ok($add? as _))
        }
    )*};
}

/// Where the caller wants an answer.
pub type Out<T> = unirt_sim_engine::Out<T, Code>;

/// The place for an answer that is given as a `void *`.
///
/// # Safety
/// It is null, or has room for a `T`.
pub unsafe fn out<T>(place: usize) -> Out<T> {
    // SAFETY: the caller's promise.
    unsafe { FromC::from_c(place as *mut T) }
}

/// A structure that may not be left out.
pub fn given<T>(description: Option<&T>) -> Result<&T> {
    description.ok_or_else(|| Code::Value.because("the description is null"))
}

/// # Safety
/// `start` is null, or has `count` entries for the call.
pub unsafe fn list<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    require!(count == 0 || !start.is_null(), Value, "a list of {count} is null");
    // SAFETY: the caller's promise.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } })
}

static SHUT_DOWN: AtomicBool = AtomicBool::new(false);

thread_local! {
    static LAST_ERROR: Cell<Option<Code>> = const { Cell::new(None) };
    /// The thread's last call found an event of HIP's not ready.
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
}

pub fn take_last_error() -> Option<Code> {
    LAST_ERROR.take()
}

pub fn has_shut_down() -> bool {
    SHUT_DOWN.load(Relaxed)
}

/// A driver stops in an exit handler, before the destructors of objects that are older than its start.
pub fn shut_down_at_exit() {
    extern "C" fn shut_down() {
        SHUT_DOWN.store(true, Relaxed);
    }
    // SAFETY: the handler only stores a flag.
    unsafe { libc::atexit(shut_down) };
}

/// Counts a call, fails it if the settings say so, and reports a rule that it breaks.
pub fn call<T>(
    name: &'static str,
    check_started: fn(&str) -> Result,
    body: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if name.ends_with("GetErrorName") || name.ends_with("GetLastError") {
        return body();
    }
    let result = counted_call(name, check_started, body);
    let code = result.as_ref().err().map(|error| error.code);
    let is_not_ready = matches!(code, Some(Code::NotReady));
    IS_POLLING.set(is_not_ready && name == "hipEventQuery");
    if code.is_some() && !is_not_ready {
        LAST_ERROR.set(code);
    }
    result
}

fn counted_call<T>(
    name: &'static str,
    check_started: fn(&str) -> Result,
    body: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if is_forked() {
        return Err(Code::NotInitialized.into());
    }
    let body = || {
        require!(!stream::in_host_function(), NotPermitted, "called from a host function");
        check_started(name).and_then(|()| body())
    };
    let is = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let report = |error: &Error| error.report(name);
    let ends_work = || {
        is(&["Synchronize", "Destroy", "Free", "Unload", "Release", "Unmap", "Unregister", "Close"])
    };
    // A run of polls counts as one call, or their number would be a matter of chance.
    if IS_POLLING.get() && name == "hipEventQuery" || !engine().call_must_fail(name) {
        let answer = body().inspect_err(report)?;
        // It has taken effect all the same, so that a leak can be told from a late release.
        if SHUT_DOWN.load(Relaxed) && ends_work() { Err(Code::ShutDown.into()) } else { Ok(answer) }
    } else if ends_work() && !is(&["Unmap", "AddressFree"]) {
        // A driver fails these for work that went wrong, when there is no more to wait for or hold.
        // Addresses are different: they stay the caller's, who can try again.
        body().inspect_err(report).and(Err(Code::Unknown.into()))
    } else if is(&["Alloc", "Malloc", "Create"]) {
        Err(Code::OutOfMemory.into())
    } else {
        Err(Code::Unknown.into())
    }
}

/// Puts the runtime compilers' calls and programs in the ledger too.
#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = {
    static UNDESTROYED: AtomicU64 = AtomicU64::new(0);
    fn must_fail(name: &'static str) -> bool {
        let leaked = || (rtc::live_programs() as u64).saturating_sub(UNDESTROYED.load(Relaxed));
        engine().ledger.count_at_exit("compiler program", leaked);
        let fails = engine().call_must_fail(name);
        UNDESTROYED.fetch_add(u64::from(fails && name.ends_with("DestroyProgram")), Relaxed);
        fails
    }
    extern "C" fn hook() {
        rtc::set_hook(|name| !is_forked() && must_fail(name));
    }
    hook
};

/// What a C function returns.
pub trait Returned {
    type Value;
    fn from_result(result: Result<Self::Value>, vendor: Vendor) -> Self;
}

impl Returned for u32 {
    type Value = ();
    fn from_result(result: Result, vendor: Vendor) -> Self {
        result.map_or_else(|error| error.code, |()| Code::Success).number(vendor)
    }
}

impl Returned for *const c_char {
    type Value = Self;
    fn from_result(result: Result<Self>, _: Vendor) -> Self {
        result.unwrap_or(ptr::null())
    }
}
