//! Opening the runtime, and what its codes mean.

use std::{ffi::*, fs::File, path::Path};

use unirt_hip_sys::*;
use unirt_rtc::NAMES;
use unirt_runtime::{support::unusable_gpu, ur_api::Status};
use unirt_stream::{Dialect, Facts};

use crate::{exit, variables::Variables};

functions!(unirt_runtime::table);

/// As [`unirt_stream::call`], but never after HIP's end, and it leaves no last error behind.
macro_rules! guarded_call {
    ($hip:ident.$name:ident $arguments:tt or $harmless:ident) => {
        $crate::exit::unless_ended(|| {
            let succeeded = unirt_stream::call!($hip.$name $arguments or $harmless)?;
            if !succeeded {
                $hip.forget($harmless);
            }
            Ok(succeeded)
        })
    };
    ($($call:tt)+) => { $crate::exit::unless_ended(|| unirt_stream::call!($($call)+)) };
}
pub(crate) use guarded_call as call;

/// The started runtime.
pub struct Library {
    pub table: Table,
    pub facts: Facts,
    pub variables: Variables,
}

impl Library {
    /// Starts the runtime, or says why not.
    pub fn start() -> Result<Self, String> {
        let library = unirt_rtc::open_library(Dialect::Hip, NAMES.hip);
        let has_gpu = || Path::new("/dev/kfd").exists();
        let library = library.map_err(|why| if has_gpu() { unusable_gpu(why) } else { why })?;
        let lacks =
            |name| unusable_gpu(format!("libamdhip64 has no {name}; install ROCm 6 or later"));
        let table = Table::of(Box::leak(Box::new(library))).map_err(lacks)?;
        let facts = Facts {
            name: "HIP",
            maker: "Advanced Micro Devices, Inc.",
            maker_id: 0x1002,
            dialect: Dialect::Hip,
            records_pending: false,
            changes_running_graphs: false,
            shares_hardware_queues: true,
            blocks_on_managed: true,
            copies_without_peers: false,
            managed_must_fit: false,
            loads_wait: false,
            traps_end_process: true,
            version: [0; 2],
        };
        let mut hip = Self { table, facts, variables: Variables::default() };
        let broken = |why| unusable_gpu(format!("HIP does not start: {why}"));
        if !call!(hip.hipInit(0) or hipErrorNoDevice).map_err(broken)? {
            let problem = "HIP finds no AMD GPU; see access to /dev/kfd, and HIP_VISIBLE_DEVICES";
            let is_denied = has_gpu() && File::options().write(true).open("/dev/kfd").is_err();
            return Err(if is_denied { unusable_gpu(problem.into()) } else { problem.into() });
        }
        exit::watch();
        let version: c_int = call!(hip.hipRuntimeGetVersion(_)).map_err(broken)?;
        hip.facts.version = [version / 10_000_000, version / 100_000 % 100];
        Ok(hip)
    }

    #[inline]
    pub fn check(&self, call: &str, code: hipError_t) -> unirt_runtime::Result {
        if code == hipSuccess {
            return Ok(());
        }
        self.forget(code);
        // SAFETY: the runtime gives a static name.
        Err(unsafe {
            unirt_stream::failure(call, code, (self.table.hipGetErrorName)(code), status(code))
        })
    }

    /// Since ROCm 7, an error stays the thread's last until it is read, and the application would
    /// take ours for its own. "Not ready" does not count as one.
    #[cold]
    pub fn forget(&self, code: hipError_t) {
        if code != hipErrorNotReady {
            // SAFETY: it has no conditions.
            unsafe { (self.table.hipGetLastError)() };
        }
    }
}

#[rustfmt::skip]
#[allow(non_upper_case_globals, reason = "HIP's names")]
fn status(code: hipError_t) -> Status {
    match code {
        hipErrorInvalidValue | hipErrorInvalidHandle | hipErrorInvalidDevicePointer
        | hipErrorInvalidPitchValue | hipErrorInvalidConfiguration
        | hipErrorHostMemoryAlreadyRegistered => Status::ERROR_INVALID_VALUE,
        hipErrorNotInitialized | hipErrorDeinitialized => Status::ERROR_UNINITIALIZED,
        hipErrorOutOfMemory => Status::ERROR_OUT_OF_DEVICE_MEMORY,
        hipErrorLaunchOutOfResources | hipErrorCooperativeLaunchTooLarge => Status::ERROR_OUT_OF_RESOURCES,
        hipErrorInvalidDevice => Status::ERROR_INVALID_DEVICE,
        hipErrorInvalidContext | hipErrorContextIsDestroyed => Status::ERROR_INVALID_CONTEXT,
        hipErrorNotSupported | hipErrorPeerAccessUnsupported => Status::ERROR_UNSUPPORTED_FEATURE,
        hipErrorInvalidImage | hipErrorInvalidKernelFile | hipErrorInvalidSource
        | hipErrorNoBinaryForGpu | hipErrorSharedObjectInitFailed
        | hipErrorSharedObjectSymbolNotFound => Status::ERROR_INVALID_BINARY,
        hipErrorIllegalAddress | hipErrorAssert | hipErrorLaunchFailure | hipErrorLaunchTimeOut
        | hipErrorPriorLaunchFailure | hipErrorECCNotCorrectable => Status::ERROR_DEVICE_LOST,
        _ => Status::ERROR_ADAPTER_SPECIFIC,
    }
}
