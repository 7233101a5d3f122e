//! How a call fails.

pub use unirt_sim_engine::{Codes, require};

use crate::abi::*;

/// What a failed call returns.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Code {
    NotReady = ZE_RESULT_NOT_READY,
    Lost = ZE_RESULT_ERROR_DEVICE_LOST,
    OutOfHostMemory = ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY,
    OutOfDeviceMemory = ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
    Build = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE,
    Link = ZE_RESULT_ERROR_MODULE_LINK_FAILURE,
    Uninitialized = ZE_RESULT_ERROR_UNINITIALIZED,
    Unsupported = ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
    Argument = ZE_RESULT_ERROR_INVALID_ARGUMENT,
    Handle = ZE_RESULT_ERROR_INVALID_NULL_HANDLE,
    InUse = ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
    Null = ZE_RESULT_ERROR_INVALID_NULL_POINTER,
    Size = ZE_RESULT_ERROR_INVALID_SIZE,
    UnsupportedSize = ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
    Alignment = ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT,
    Synchronization = ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT,
    Enumeration = ZE_RESULT_ERROR_INVALID_ENUMERATION,
    ImageFormat = ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
    Binary = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY,
    GlobalName = ZE_RESULT_ERROR_INVALID_GLOBAL_NAME,
    KernelName = ZE_RESULT_ERROR_INVALID_KERNEL_NAME,
    FunctionName = ZE_RESULT_ERROR_INVALID_FUNCTION_NAME,
    GroupSize = ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION,
    GlobalWidth = ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION,
    ArgumentIndex = ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
    ArgumentSize = ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
    Unlinked = ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED,
    ListType = ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE,
    Overlap = ZE_RESULT_ERROR_OVERLAPPING_REGIONS,
    Unknown = ZE_RESULT_ERROR_UNKNOWN,
}

impl Codes for Code {
    const NULL: Self = Self::Null;
}

pub type Error = unirt_sim_engine::Error<Code>;
pub type Result<T = ()> = std::result::Result<T, Error>;

/// The error for a handle that is not live.
pub fn stale(why: String) -> Error {
    Code::Handle.because(why)
}

/// The error for what the engine refuses.
pub fn invalid(why: String) -> Error {
    Code::Argument.because(why)
}
