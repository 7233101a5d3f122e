//! The public face of every entry point: a C function that can be traced and cannot unwind.

use ur_api::*;

/// Each entry point's body: the adapter's, unless the loader has one of its own.
mod bodies {
    pub(super) use crate::{
        config::{
            urLoaderConfigCreate, urLoaderConfigEnableLayer, urLoaderConfigGetInfo,
            urLoaderConfigRelease, urLoaderConfigRetain, urLoaderConfigSetCodeLocationCallback,
            urLoaderConfigSetMockingEnabled,
        },
        devices::urDeviceGetSelected,
        dispatch::*,
        error::urAdapterGetLastError,
        legacy::{
            host::urDeviceGetInfo,
            kernel::{
                urKernelCreate, urKernelCreateWithNativeHandle, urKernelRelease,
                urKernelSetArgLocal, urKernelSetArgMemObj, urKernelSetArgPointer,
                urKernelSetArgSampler, urKernelSetArgValue,
            },
            launch::{
                urCommandBufferAppendKernelLaunchExp, urEnqueueKernelLaunch,
                urEnqueueKernelLaunchWithArgsExp, urKernelGetSuggestedLocalWorkSize,
            },
        },
        session::{urAdapterGet, urLoaderInit, urLoaderTearDown},
    };
}

/// Defines entry points over the functions of the same names in the caller's `bodies`.
macro_rules! entry_points {
    ($($name:ident($($($param:ident: $type:ty),+);*))*) => {$(
        #[doc = concat!("`", stringify!($name), "`.")]
        ///
        /// # Safety
        /// The arguments must be as `ur_api.h` describes them.
        #[inline]
        pub unsafe extern "C" fn $name($($($param: $type),+),*) -> Status {
            #[inline(always)]
            unsafe fn call($($($param: $type),+),*) -> Status {
                // SAFETY: the caller keeps the entry point's contract.
                $crate::error::status_of(|| unsafe { bodies::$name($($($param),+),*) })
            }
            // Apart, so that the usual path need not keep the arguments in memory.
            #[cold]
            #[inline(never)]
            unsafe extern "C" fn observed($($($param: $type),+),*) -> Status {
                let args: &$crate::layers::Args = &[$($((stringify!($param), &$param)),+),*];
                // SAFETY: as above, and `args` are this call's.
                unsafe {
                    $crate::layers::observe(stringify!($name), args, &|| call($($($param),+),*))
                }
            }
            // SAFETY: as above.
            unsafe {
                match $crate::layers::observing() {
                    true => observed($($($param),+),*),
                    false => call($($($param),+),*),
                }
            }
        }
    )*};
    ($($field:ident: $table:ident = $c:ident, $getter:ident { $($functions:tt)* })*) => {
        $(entry_points!($($functions)*);)*
    };
}

free_parameter_names!();

with_entry_points!(entry_points);
with_loader_entry_points!(entry_points);
with_removed_entry_points!(entry_points);
