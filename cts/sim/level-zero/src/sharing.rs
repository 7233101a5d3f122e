//! Allocations that other processes open.
//!
//! As with Intel's driver, a handle holds a file descriptor. A newer driver adds the number of the
//! exporting process, and fetches the descriptor itself. With an older one, the client must pass
//! the descriptor on, and put the number that it has in the opening process into the handle.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fs::{self, File};
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};
use std::process;

use parking_lot::Mutex;
use unirt_sim_engine::{Kind, Origin, Ticket, engine};

use crate::abi::*;
use crate::arguments::{Out, Struct};
use crate::context::Place;
use crate::driver;
use crate::error::{Code, Codes, Result, invalid, require};
use crate::memory::Block;

/// Where a handle has its two numbers, each of four bytes.
const DESCRIPTOR: usize = 0;
const PROCESS: usize = 16;

/// The file that holds the ticket of each exported allocation, by its first address.
static EXPORTS: Mutex<BTreeMap<usize, File>> = Mutex::new(BTreeMap::new());

fn number(handle: &ze_ipc_mem_handle_t, at: usize) -> u32 {
    u32::from_ne_bytes(std::array::from_fn(|index| handle.data[at + index] as u8))
}

fn file_with(ticket: &Ticket) -> Option<File> {
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"unirt-sim-ipc".as_ptr(), libc::MFD_CLOEXEC) };
    // SAFETY: the descriptor is new.
    let mut file = (descriptor >= 0).then(|| unsafe { File::from_raw_fd(descriptor) })?;
    file.write_all(ticket).ok().map(|()| file)
}

fn ticket_of(handle: &ze_ipc_mem_handle_t) -> Option<Ticket> {
    let process = if driver::is_new() { number(handle, PROCESS) } else { process::id() };
    let path = format!("/proc/{process}/fd/{}", number(handle, DESCRIPTOR));
    // The numbers may be those of any file, which must not be opened.
    fs::read_link(&path).ok()?.to_str()?.strip_prefix("/memfd:unirt-sim-ipc")?;
    fs::read(path).ok()?.try_into().ok()
}

/// Closes the descriptor of an allocation that is freed.
pub fn withdraw(start: usize) {
    EXPORTS.lock().remove(&start);
}

pub fn zeDriverGetIpcProperties(driver: usize, out: Struct<ze_driver_ipc_properties_t>) -> Result {
    driver::check(driver)?;
    out.write(|it| it.flags = ZE_IPC_PROPERTY_FLAG_MEMORY)
}

pub fn zeMemGetIpcHandle(context: usize, start: usize, out: Out<ze_ipc_mem_handle_t>) -> Result {
    let block = Block::starting(context, start, &[Origin::Own])?;
    require!(block.kind != Kind::Shared, Argument, "a shared allocation cannot be exported");
    out.make(|| {
        let (ticket, mut exports) =
            (engine().memory.export(start).map_err(invalid)?, EXPORTS.lock());
        let file = exports.remove(&start).or_else(|| file_with(&ticket));
        let file = exports.entry(start).or_insert(file.ok_or(Code::OutOfHostMemory)?);
        let mut data = [0; _];
        let mut put = |at: usize, number: u32| {
            data[at..at + 4].copy_from_slice(&number.to_ne_bytes().map(|byte| byte as _));
        };
        put(DESCRIPTOR, file.as_raw_fd() as u32);
        put(PROCESS, if driver::is_new() { process::id() } else { 0 });
        Ok(ze_ipc_mem_handle_t { data })
    })
}

/// A client cannot know that a handle is still good, so one that is not breaks no rule.
pub fn zeMemOpenIpcHandle(
    context: usize,
    device: usize,
    handle: ze_ipc_mem_handle_t,
    flags: u32,
    out: Out<*mut c_void>,
) -> Result {
    let place = Place::get(context, device)?;
    let known = ZE_IPC_MEMORY_FLAG_BIAS_CACHED | ZE_IPC_MEMORY_FLAG_BIAS_UNCACHED;
    require!(flags & !known == 0, Enumeration, "the flags are {flags:#x}");
    out.make(|| {
        let opened = ticket_of(&handle).and_then(|ticket| engine().memory.import(&ticket).ok());
        let opened = opened.ok_or(Code::Argument)?;
        let (start, is_on_device) = (opened.bytes.start, opened.kind == Kind::Device);
        if is_on_device && opened.device != place.device.root && !engine().settings.peer_access {
            engine().memory.free(start).map_err(|why| Code::Unknown.because(why))?;
            return Err(Code::Argument.into());
        }
        let owner = (context, is_on_device.then_some(place.device));
        Block::new(Origin::Opened, opened.kind, owner, opened.bytes).register();
        Ok(start as _)
    })
}

pub fn zeMemCloseIpcHandle(context: usize, start: usize) -> Result {
    Block::starting(context, start, &[Origin::Opened])?.usage.end()?;
    Block::remove(start)
}
