//! The C library's functions that a driver reaches a GPU through. Other files get the system's own.
//!
//! `open` and `ioctl` are variadic in C. On x86-64 their last argument arrives as a fixed one does.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::mem::{self, MaybeUninit};
use std::os::fd::IntoRawFd;
use std::os::unix::fs::MetadataExt;
use std::ptr::null_mut;
use std::sync::{Arc, Mutex};

use crate::buffer::{nameless_file, raise_descriptor_limit};
use crate::client::Client;
use crate::model::CARDS;
use crate::{Errno, NOT_FOUND, Result, lock, uapi};

const RENDER_NODE: &str = "/dev/dri/renderD";
const FIRST_RENDER_NODE: usize = 128;

/// Where the driver looks first, and would find the machine's real GPUs.
const NODES_BY_PATH: &CStr = c"/dev/dri/by-path";

/// A render node is a nameless file of this size, so calls on other files seldom need the lock.
const NODE_SIZE: u64 = 0x7865;

/// Each open render node, with the inode of its file.
static CLIENTS: Mutex<Vec<(u64, Arc<Client>)>> = Mutex::new(Vec::new());

fn open_node(number: &str) -> Result<c_long> {
    let index = number.parse::<usize>().ok().and_then(|it| it.checked_sub(FIRST_RENDER_NODE));
    let card = index.and_then(|index| CARDS.get(index)).ok_or(NOT_FOUND)?;
    raise_descriptor_limit();
    let file = nameless_file(c"unirt-xe")?;
    file.set_len(NODE_SIZE)?;
    lock(&CLIENTS).push((file.metadata()?.ino(), Arc::new(Client::new(card))));
    Ok(file.into_raw_fd().into())
}

fn client_of(descriptor: c_int) -> Option<Arc<Client>> {
    let mut status = MaybeUninit::uninit();
    // SAFETY: `status` can be written, and is read only if it was.
    let status = unsafe {
        (descriptor >= 0 && libc::fstat(descriptor, status.as_mut_ptr()) == 0)
            .then(|| status.assume_init())
    };
    let status = status.filter(|status| status.st_size as u64 == NODE_SIZE)?;
    lock(&CLIENTS).iter().find(|(inode, _)| *inode == status.st_ino).map(|(_, it)| it.clone())
}

/// Gives a result as a system call does.
fn returned(result: Result<c_long>) -> c_long {
    result.unwrap_or_else(|Errno(code)| {
        // SAFETY: each thread has an `errno`.
        unsafe { *libc::__errno_location() = code };
        -1
    })
}

/// # Safety
/// `path` is null or a C string.
unsafe fn open_any(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    // SAFETY: the path is a C string.
    let text = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) });
    match text.and_then(|text| text.to_str().ok()?.strip_prefix(RENDER_NODE)) {
        Some(number) => returned(open_node(number)) as c_int,
        // SAFETY: these are the caller's own arguments.
        None => unsafe { libc::openat(libc::AT_FDCWD, path, flags, mode) },
    }
}

/// Exports `open` under each name that a C compiler may give it.
macro_rules! export_open {
    ($($name:ident),+) => {$(
        /// # Safety
        /// As for the C library's. The mode is used only with flags for which it was passed.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
            // SAFETY: the caller passes a C string.
            unsafe { open_any(path, flags, mode) }
        }
    )+};
}
export_open!(open, open64, __open_2, __open64_2);

/// # Safety
/// As for the C library's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn opendir(path: *const c_char) -> *mut libc::DIR {
    // SAFETY: the caller passes a C string.
    if unsafe { CStr::from_ptr(path) } == NODES_BY_PATH {
        returned(Err(NOT_FOUND));
        return null_mut();
    }
    type OpenDir = unsafe extern "C" fn(*const c_char) -> *mut libc::DIR;
    // SAFETY: the C library has the function, with this type.
    unsafe {
        let next = libc::dlsym(libc::RTLD_NEXT, c"opendir".as_ptr());
        mem::transmute::<*mut c_void, OpenDir>(next)(path)
    }
}

/// # Safety
/// As for the C library's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ioctl(descriptor: c_int, request: c_ulong, data: *mut c_void) -> c_int {
    let [number, kind, ..] = request.to_le_bytes();
    let client = (kind == uapi::DRM_IOCTL_TYPE).then(|| client_of(descriptor)).flatten();
    // SAFETY: the caller passes the request's structure.
    let result = unsafe {
        match client {
            Some(client) => returned(client.ioctl(number, data).map(|()| 0)),
            None => libc::syscall(libc::SYS_ioctl, c_long::from(descriptor), request, data),
        }
    };
    result as c_int
}

/// Exports `mmap` under each name that a C compiler may give it.
macro_rules! export_mmap {
    ($($name:ident),+) => {$(
        /// # Safety
        /// As for the C library's.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            address: *mut c_void,
            size: usize,
            access: c_int,
            flags: c_int,
            descriptor: c_int,
            offset: i64,
        ) -> *mut c_void {
            let map = |flags: c_int, descriptor: c_int, offset: i64| {
                let [access, flags, descriptor] = [access, flags, descriptor].map(c_long::from);
                // SAFETY: the caller answers for what is at the address.
                unsafe {
                    libc::syscall(libc::SYS_mmap, address, size, access, flags, descriptor, offset)
                }
            };
            let Some(client) = client_of(descriptor) else {
                return map(flags, descriptor, offset) as _;
            };
            returned(client.buffer_at(offset).and_then(|(buffer, offset)| {
                let place = map(flags | libc::MAP_ANONYMOUS, -1, 0);
                if place != -1 {
                    // SAFETY: the place has just been mapped for this.
                    unsafe { buffer.show(offset as u64, size, place as _, access) }?;
                }
                Ok(place)
            })) as _
        }
    )+};
}
export_mmap!(mmap, mmap64);
