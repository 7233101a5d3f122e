//! Opening the driver, and what its codes mean.

use std::{ffi::*, path::Path};

use unirt_cuda_sys::*;
use unirt_rtc::NAMES;
use unirt_runtime::{support::unusable_gpu, ur_api::Status};
use unirt_stream::{Dialect, Facts, call};

functions!(unirt_runtime::table);

/// The oldest driver, as `cuDriverGetVersion` counts.
const OLDEST: c_int = 12_000;

/// The started driver.
pub struct Library {
    pub table: Table,
    pub facts: Facts,
}

impl Library {
    /// Starts the driver, or says why not.
    pub fn start() -> Result<Self, String> {
        let library = unirt_rtc::open_library(Dialect::Cuda, &[NAMES.cuda]);
        let has_gpu = || Path::new("/dev/nvidiactl").exists();
        let library = library.map_err(|why| if has_gpu() { unusable_gpu(why) } else { why })?;
        let advice = "install an NVIDIA driver for CUDA 12 or later";
        let table = Table::of(Box::leak(Box::new(library)))
            .map_err(|name| unusable_gpu(format!("{} has no {name}; {advice}", NAMES.cuda)))?;
        let facts = Facts {
            name: "CUDA",
            maker: "NVIDIA Corporation",
            maker_id: 0x10de,
            dialect: Dialect::Cuda,
            records_pending: true,
            changes_running_graphs: true,
            shares_hardware_queues: false,
            blocks_on_managed: false,
            copies_without_peers: true,
            managed_must_fit: true,
            loads_wait: true,
            traps_end_process: false,
            version: [0; 2],
        };
        let mut cuda = Self { table, facts };
        let broken = |why| unusable_gpu(format!("CUDA does not start: {why}"));
        let version = call!(cuda.cuDriverGetVersion(_)).map_err(broken)?;
        cuda.facts.version = [version / 1000, version % 1000 / 10];
        if version < OLDEST {
            let [major, minor] = cuda.facts.version;
            let problem = format!("{} is for CUDA {major}.{minor}; {advice}", NAMES.cuda);
            return Err(unusable_gpu(problem));
        }
        if !call!(cuda.cuInit(0) or CUDA_ERROR_NO_DEVICE).map_err(broken)? {
            return Err("CUDA finds no NVIDIA GPU; see nvidia-smi and CUDA_VISIBLE_DEVICES".into());
        }
        Ok(cuda)
    }

    #[inline(always)]
    pub fn check(&self, call: &str, code: CUresult) -> unirt_runtime::Result {
        if code == CUDA_SUCCESS { Ok(()) } else { Err(self.failure(call, code)) }
    }

    #[cold]
    fn failure(&self, call: &str, code: CUresult) -> unirt_runtime::Error {
        let mut name = std::ptr::null();
        // SAFETY: the driver gives a static name, or null.
        unsafe {
            (self.table.cuGetErrorName)(code, &raw mut name);
            unirt_stream::failure(call, code, name, status(code))
        }
    }
}

#[rustfmt::skip]
fn status(code: CUresult) -> Status {
    match code {
        CUDA_ERROR_INVALID_VALUE | CUDA_ERROR_INVALID_HANDLE
        | CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED => Status::ERROR_INVALID_VALUE,
        CUDA_ERROR_NOT_INITIALIZED | CUDA_ERROR_DEINITIALIZED => Status::ERROR_UNINITIALIZED,
        CUDA_ERROR_OUT_OF_MEMORY => Status::ERROR_OUT_OF_DEVICE_MEMORY,
        CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES | CUDA_ERROR_TOO_MANY_PEERS
        | CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE => Status::ERROR_OUT_OF_RESOURCES,
        CUDA_ERROR_INVALID_DEVICE => Status::ERROR_INVALID_DEVICE,
        CUDA_ERROR_DEVICE_UNAVAILABLE => Status::ERROR_DEVICE_NOT_AVAILABLE,
        CUDA_ERROR_INVALID_CONTEXT | CUDA_ERROR_CONTEXT_IS_DESTROYED => Status::ERROR_INVALID_CONTEXT,
        CUDA_ERROR_NOT_SUPPORTED | CUDA_ERROR_PEER_ACCESS_UNSUPPORTED
        | CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE => Status::ERROR_UNSUPPORTED_FEATURE,
        CUDA_ERROR_INVALID_IMAGE | CUDA_ERROR_INVALID_PTX | CUDA_ERROR_INVALID_SOURCE
        | CUDA_ERROR_NO_BINARY_FOR_GPU | CUDA_ERROR_UNSUPPORTED_PTX_VERSION
        | CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND => Status::ERROR_INVALID_BINARY,
        // Every later call on the device returns these too.
        CUDA_ERROR_ILLEGAL_ADDRESS | CUDA_ERROR_MISALIGNED_ADDRESS | CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUDA_ERROR_ILLEGAL_INSTRUCTION | CUDA_ERROR_INVALID_PC | CUDA_ERROR_HARDWARE_STACK_ERROR
        | CUDA_ERROR_ASSERT | CUDA_ERROR_LAUNCH_FAILED | CUDA_ERROR_LAUNCH_TIMEOUT
        | CUDA_ERROR_ECC_UNCORRECTABLE | CUDA_ERROR_CONTAINED => Status::ERROR_DEVICE_LOST,
        _ => Status::ERROR_ADAPTER_SPECIFIC,
    }
}
