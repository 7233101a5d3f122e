//! Buffer objects. Each is a nameless file, so that the host can map it and pass it to another process.

use std::ffi::{CStr, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::MetadataExt;
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::model::Card;
use crate::{Errno, INVALID, Result, lock};

pub const PAGE_SIZE: u64 = 4096;

/// Pages of system memory or of a tile's.
pub struct Buffer {
    /// Only for exporting it. Linux's driver needs no descriptor for a buffer, so when those run
    /// short, the older buffers give theirs up.
    pub file: Mutex<Option<File>>,
    pub inode: u64,
    pub size: u64,
    /// Where the engines reach it in this process.
    pub view: u64,
    _charge: Option<Charge>,
}

/// Bytes that count as used on a tile.
struct Charge {
    used: &'static AtomicU64,
    size: u64,
}

impl Buffer {
    /// A buffer of zeros, in the first memory region of `placement`. Region 0 is the system's.
    pub fn create(card: &'static Card, size: u64, placement: u32) -> Result<Self> {
        let region = placement.trailing_zeros() as usize;
        if region > card.model.tiles.into() || !size.is_multiple_of(PAGE_SIZE) {
            return Err(INVALID);
        }
        let charge = region.checked_sub(1).map(|tile| Charge::new(card, tile, size)).transpose()?;
        let file = nameless_file(c"unirt-xe-buffer")?;
        file.set_len(size)?;
        Self::map(file, charge)
    }

    /// A buffer that another client has exported.
    pub fn import(file: File) -> Result<Self> {
        Self::map(file, None)
    }

    fn map(file: File, charge: Option<Charge>) -> Result<Self> {
        let metadata = file.metadata()?;
        let size = metadata.len();
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_SHARED | libc::MAP_NORESERVE;
        // SAFETY: the system chooses the address, so nothing is replaced.
        let view = unsafe { libc::mmap(null_mut(), size as _, access, flags, file.as_raw_fd(), 0) };
        if view == libc::MAP_FAILED {
            return Err(io::Error::last_os_error().into());
        }
        let file = Mutex::new(Some(file));
        Ok(Self { file, inode: metadata.ino(), size, view: view as u64, _charge: charge })
    }

    /// Whether its descriptor is so high that over half of all are taken.
    pub fn shows_shortage(&self) -> bool {
        let half = descriptor_limit().rlim_cur / 2;
        lock(&self.file).as_ref().is_some_and(|file| file.as_raw_fd() as u64 > half)
    }

    /// Shows `size` of its bytes, from `offset` on, at `place`.
    ///
    /// # Safety
    /// Whatever is mapped at `place` may be replaced.
    pub unsafe fn show(
        &self,
        offset: u64,
        size: usize,
        place: *mut c_void,
        access: c_int,
    ) -> Result {
        if offset.saturating_add(size as u64) > self.size {
            return Err(INVALID);
        }
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
        // SAFETY: the caller's promise. With an old size of 0, the view stays where it is.
        let is_shown = unsafe {
            libc::mremap((self.view + offset) as _, 0, size, flags, place) == place
                && libc::mprotect(place, size, access) == 0
        };
        if is_shown { Ok(()) } else { Err(io::Error::last_os_error().into()) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the view is this buffer's, and whoever uses it holds the buffer.
        unsafe { libc::munmap(self.view as _, self.size as _) };
    }
}

impl Charge {
    fn new(card: &'static Card, tile: usize, size: u64) -> Result<Self> {
        let used = &card.used[tile];
        let add = |used: u64| used.checked_add(size).filter(|&sum| sum <= card.model.vram);
        used.fetch_update(SeqCst, SeqCst, add).map_err(|_| Errno(libc::ENOMEM))?;
        Ok(Self { used, size })
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.used.fetch_sub(self.size, SeqCst);
    }
}

pub fn nameless_file(name: &CStr) -> io::Result<File> {
    // SAFETY: the name is a C string.
    match unsafe { libc::memfd_create(name.as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => Err(io::Error::last_os_error()),
        // SAFETY: the descriptor is new, and has no other owner.
        descriptor => Ok(unsafe { File::from_raw_fd(descriptor) }),
    }
}

fn descriptor_limit() -> libc::rlimit {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` can be written.
    unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) };
    limit
}

/// A buffer that can be exported holds a descriptor, and a program may have thousands of them.
pub fn raise_descriptor_limit() {
    let most = descriptor_limit().rlim_max;
    // SAFETY: the limit can be read.
    unsafe {
        libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: most, rlim_max: most })
    };
}
