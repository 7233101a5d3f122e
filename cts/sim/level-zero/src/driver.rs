//! The driver itself: starting it, its version and its extensions.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Once;

use unirt_sim_engine::{FromC, engine};

use crate::abi::*;
use crate::arguments::{Array, Out, Struct, name};
use crate::call::{LAST_ERROR, call};
use crate::error::{Code, Result, require};

const HANDLE: usize = 0x0050_0000_0000;

const EXTENSIONS: [&CStr; 12] = [
    c"ZE_intel_get_driver_version_string",
    c"ZE_extension_external_memmap_sysmem",
    ZE_DEVICE_IP_VERSION_EXT_NAME,
    ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME,
    ZE_FLOAT_ATOMICS_EXT_NAME,
    ZE_GLOBAL_OFFSET_EXP_NAME,
    ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME,
    ZE_KERNEL_MAX_GROUP_SIZE_PROPERTIES_EXT_NAME,
    ZE_MEMORY_FREE_POLICIES_EXT_NAME,
    ZE_MODULE_PROGRAM_EXP_NAME,
    ZE_PCI_PROPERTIES_EXT_NAME,
    ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME,
];

static STARTED: Once = Once::new();

/// Whether it has the extensions and the later functions, rather than being a driver of API 1.1.
pub fn is_new() -> bool {
    engine().settings.extensions
}

pub fn check(driver: usize) -> Result {
    require!(STARTED.is_completed(), Uninitialized, "the driver has not been started");
    require!(driver == HANDLE, Handle, "{driver:#x} is not the driver");
    Ok(())
}

fn start(wants_gpus: bool) -> Result {
    let (settings, memory) = (&engine().settings, &engine().memory);
    if !wants_gpus || settings.devices == 0 {
        return Err(Code::Uninitialized.into());
    }
    // Level Zero has no call that turns peer access on.
    STARTED.call_once(|| {
        for device in 0..settings.devices {
            for owner in 0..settings.devices {
                memory.set_peer_access(device, owner, settings.peer_access);
            }
        }
    });
    Ok(())
}

pub fn zeInit(flags: u32) -> Result {
    start(flags == 0 || flags & ZE_INIT_FLAG_GPU_ONLY != 0)
}

pub fn zeInitDrivers(
    count: Out<u32>,
    drivers: Array<usize>,
    desc: Struct<ze_init_driver_type_desc_t>,
) -> Result {
    start(desc.read()?.flags & ZE_INIT_DRIVER_TYPE_FLAG_GPU != 0)?;
    zeDriverGet(count, drivers)
}

pub fn zeDriverGet(count: Out<u32>, drivers: Array<usize>) -> Result {
    if !STARTED.is_completed() {
        return Err(Code::Uninitialized.into());
    }
    drivers.list(count, &[HANDLE])
}

pub fn zeDriverGetApiVersion(driver: usize, version: Out<u32>) -> Result {
    check(driver)?;
    version.put(if is_new() { ZE_API_VERSION_1_12 } else { ZE_API_VERSION_1_1 })
}

pub fn zeDriverGetProperties(driver: usize, out: Struct<ze_driver_properties_t>) -> Result {
    check(driver)?;
    out.extend(|it: &mut ze_driver_memory_free_ext_properties_t| {
        it.freePolicies = ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE;
    });
    out.write(|it| {
        it.uuid.id = *b"unirt-sim-driver";
        // Clients read Intel's packing into it: a byte each for major and minor, and a build. As in
        // Intel's driver, only the version string has the true minor version.
        it.driverVersion = if is_new() { 0x0103_0000 | 39122 } else { 0x0101_0000 | 20000 };
    })
}

pub fn zeDriverGetExtensionProperties(
    driver: usize,
    count: Out<u32>,
    out: Array<ze_driver_extension_properties_t>,
) -> Result {
    check(driver)?;
    let all = EXTENSIONS.map(|text| ze_driver_extension_properties_t {
        name: name(&text.to_string_lossy()),
        version: ZE_API_VERSION_1_0,
    });
    out.list(count, if is_new() { &all } else { &[] })
}

/// # Safety
/// `size` is live, and `text` is null or has room for that many characters.
unsafe extern "C" fn zeIntelGetDriverVersionString(
    driver: usize,
    text: *mut c_char,
    size: *mut usize,
) -> ze_result_t {
    // SAFETY: the caller's promise.
    let (text, size): (Array<c_char>, _) = unsafe { (FromC::from_c(text), FromC::from_c(size)) };
    call("zeIntelGetDriverVersionString", || check(driver).and(text.give(size, b"1.6.39122")))
}

pub fn zeDriverGetExtensionFunctionAddress(
    driver: usize,
    name: String,
    function: Out<*mut c_void>,
) -> Result {
    check(driver)?;
    if is_new() && name == "zeIntelGetDriverVersionString" {
        return function.put(zeIntelGetDriverVersionString as _);
    }
    Err(Code::Argument.into())
}

pub fn zeDriverGetLastErrorDescription(driver: usize, out: Out<*const c_char>) -> Result {
    check(driver)?;
    out.put(LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr()))
}
