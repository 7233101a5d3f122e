//! The dispatch tables, and what happens around every call.

use std::cell::RefCell;
use std::ffi::CString;

use unirt_sim_engine::{engine, is_forked};

use crate::abi::*;
use crate::driver;
use crate::error::{Code, Result};

/// Exports the function that fills each table, and defines the functions that it puts there.
macro_rules! tables {
    ($($table:ident { $($place:literal $age:ident fn $name:ident($($parameter:ident: $type:ty),*);)* })*) => {
        use std::ffi::{c_char, c_void};

        use super::types::*;
    $(
        #[doc = concat!("`", stringify!($table), "`.")]
        ///
        /// # Safety
        /// The table is one of that version.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $table(version: u32, table: *mut *const ()) -> ze_result_t {
            let entries = [$(($place, stringify!($age) == "new", $name as *const ())),*];
            // SAFETY: the caller's promise.
            unsafe { $crate::call::fill(version, table, &entries) }
        }
        $(
            #[doc = concat!("`", stringify!($name), "`.")]
            ///
            /// # Safety
            /// Its pointers are as the specification asks.
            pub unsafe extern "C" fn $name($($parameter: $type),*) -> ze_result_t {
                use unirt_sim_engine::FromC;
                // SAFETY: the caller's promise.
                let body = || unsafe { $crate::api::$name($(FromC::from_c($parameter)),*) };
                $crate::call::call(stringify!($name), body)
            }
        )*
    )*};
}

thread_local! {
    /// The rule that this thread's last failed call broke.
    pub static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Puts functions in a table. Each has its place, and says whether an older driver lacks it.
///
/// # Safety
/// The table is one of that version.
pub unsafe fn fill(version: u32, table: *mut *const (), with: &[(usize, bool, *const ())]) -> u32 {
    if version < ZE_API_VERSION_1_12 {
        return ZE_RESULT_ERROR_UNSUPPORTED_VERSION;
    }
    for &(place, _, function) in with.iter().filter(|(_, is_new, _)| driver::is_new() || !is_new) {
        // SAFETY: tables only grow, and the places are those of version 1.12.
        unsafe { table.add(place).write(function) };
    }
    ZE_RESULT_SUCCESS
}

/// Counts a call, fails it if the settings say so, and reports a rule that it breaks.
pub fn call(name: &'static str, body: impl FnOnce() -> Result) -> ze_result_t {
    if is_forked() {
        return Code::Uninitialized as u32;
    }
    let is = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let body = || body().inspect_err(|error| error.report(name));
    let result = if name == "zeDriverGetLastErrorDescription" || !engine().call_must_fail(name) {
        body()
    } else if is(&["Synchronize", "Destroy", "zeMemFree", "CloseIpc"]) {
        body().and(Err(Code::Unknown.into()))
    } else if is(&["MemAlloc", "Create", "Resident"]) {
        Err(Code::OutOfDeviceMemory.into())
    } else {
        Err(Code::Unknown.into())
    };
    let Err(error) = result else { return ZE_RESULT_SUCCESS };
    let why = CString::new(error.broken.unwrap_or_default()).unwrap_or_default();
    // Static destructors call the driver when the thread's variables are gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(why));
    error.code as u32
}
