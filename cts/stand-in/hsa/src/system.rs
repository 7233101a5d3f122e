//! The machine as a whole: its settings, its clock and its extensions.

use std::any::Any;
use std::cell::Cell;
use std::sync::{LazyLock, Once};

use unirt_sim_engine::{read_setting, read_switch};

use crate::abi::{Answer, Error, Out, Status, unknown_attribute};
use crate::agent::{Agent, Model};
use crate::{fatal, memory, signal};

const INFO_TIMESTAMP: u32 = 2;
const INFO_TIMESTAMP_FREQUENCY: u32 = 3;
const INFO_SVM_SUPPORTED: u32 = 0x201;
const INFO_SVM_ACCESSIBLE_BY_DEFAULT: u32 = 0x202;
const INFO_VIRTUAL_MEM_API_SUPPORTED: u32 = 0x205;

const EXTENSION_AMD_LOADER: u16 = 0x201;

/// Timestamps and timeouts are in nanoseconds.
const TICKS_PER_SECOND: u64 = 1_000_000_000;

pub const MOST_GPUS: usize = 8;

/// The `UNIRT_SIM_*` variables.
pub struct Settings {
    pub gpus: Vec<&'static Model>,
    /// Whether all of a GPU's memory shows on PCIe, where the host and the other GPUs reach it.
    pub has_large_bar: bool,
    /// Whether the kernel driver can map ordinary host memory, which managed memory then is.
    pub has_hmm: bool,
}

/// A test that ran on other settings than it asked for would prove nothing, so bad ones are fatal.
pub static SETTINGS: LazyLock<Settings> =
    LazyLock::new(|| Settings::from_environment().unwrap_or_else(|why| fatal(why)));

impl Settings {
    fn from_environment() -> Result<Self, String> {
        let models = |text: &str| {
            let models: Option<Vec<_>> = text.split(',').map(Model::named).collect();
            models.filter(|models| models.len() <= MOST_GPUS)
        };
        let gpus = read_setting("GPUS", "up to 8 of gfx942 and gfx1100, with commas", models)?;
        Ok(Self {
            gpus: gpus.unwrap_or_else(|| Model::ALL.iter().collect()),
            has_large_bar: read_switch("PEER")?,
            has_hmm: read_switch("HMM")?,
        })
    }
}

/// The time, on the one clock that the host and all GPUs share.
pub fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * TICKS_PER_SECOND + time.tv_nsec as u64
}

/// Has `fork` hold the locks that our threads take. HIP's exit handlers need them in the child,
/// which has none of those threads to release them.
fn hold_locks_over_fork() {
    thread_local!(static HELD: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) });
    extern "C" fn acquire() {
        HELD.set(Some(Box::new((memory::page_table(), signal::waiters()))));
    }
    extern "C" fn release() {
        HELD.take();
    }
    // SAFETY: the library is never unloaded, so the handlers stay valid.
    unsafe { libc::pthread_atfork(Some(acquire), Some(release), Some(release)) };
}

#[unsafe(no_mangle)]
extern "C" fn hsa_init() -> Status {
    static STARTED: Once = Once::new();
    LazyLock::force(&SETTINGS);
    STARTED.call_once(hold_locks_over_fork);
    Ok(())
}

/// HIP calls this only as the process ends, which frees everything.
#[unsafe(no_mangle)]
extern "C" fn hsa_shut_down() -> Status {
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_status_string(status: Status, text: Out<*const u8>) -> Status {
    text.put(status.map_or_else(Error::name, |()| "HSA_STATUS_SUCCESS\0").as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_system_get_info(attribute: u32, answer: Answer) -> Status {
    match attribute {
        INFO_TIMESTAMP => answer.put(now()),
        INFO_TIMESTAMP_FREQUENCY => answer.put(TICKS_PER_SECOND),
        INFO_SVM_SUPPORTED => answer.put(SETTINGS.has_hmm),
        // That takes XNACK, with which a GPU retries after a page fault.
        INFO_SVM_ACCESSIBLE_BY_DEFAULT => answer.put(false),
        INFO_VIRTUAL_MEM_API_SUPPORTED => answer.put(true),
        _ => unknown_attribute("the system", attribute),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_system_extension_supported(
    extension: u16,
    _major: u16,
    _minor: u16,
    is_supported: Out<bool>,
) -> Status {
    is_supported.put(extension == EXTENSION_AMD_LOADER)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_agent_extension_supported(
    extension: u16,
    _agent: Agent,
    major: u16,
    minor: u16,
    is_supported: Out<bool>,
) -> Status {
    hsa_system_extension_supported(extension, major, minor, is_supported)
}

/// Gives the first function of the loader's table, which is the one that HIP calls.
#[unsafe(no_mangle)]
extern "C" fn hsa_system_get_major_extension_table(
    extension: u16,
    _major: u16,
    size: usize,
    table: Out<extern "C" fn(u64, Out<u64>) -> Status>,
) -> Status {
    extern "C" fn query_host_address(on_device: u64, on_host: Out<u64>) -> Status {
        on_host.put(on_device)
    }
    Error::INVALID_ARGUMENT.unless(extension == EXTENSION_AMD_LOADER && size > 0)?;
    table.put(query_host_address)
}
