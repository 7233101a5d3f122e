//! The file behind all simulated memory, and the tickets with which another process reaches it.
//!
//! The file has no name, so nothing is left of it however the process ends, and one descriptor
//! serves any number of allocations. Another process opens that descriptor through `/proc`.

use std::ffi::CStr;
use std::fs::File;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::Arc;
use std::{io, process, ptr};

/// What another process needs to open something. It is good while that is alive.
pub type Ticket = [u8; 64];

/// What a ticket is for. The numbers make a stray one unlikely.
#[derive(Clone, Copy)]
pub enum Subject {
    Allocation = 0x5171_a110,
    Physical = 0x5171_b10c,
    Counters = 0x5171_c047,
}

/// Some bytes of this process's file, or of another's. The word after them is their stamp.
#[derive(Clone)]
pub struct Part {
    pub file: Arc<File>,
    pub offset: usize,
    pub length: usize,
}

/// A new file of zeros, whose pages come on first use. The name shows only in `/proc`.
pub fn create(name: &CStr, length: usize) -> Result<Arc<File>, String> {
    let failed = |error| format!("cannot make a file for device memory: {error}");
    // SAFETY: the name ends in a NUL.
    let descriptor = unsafe { libc::memfd_create(name.as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(failed(io::Error::last_os_error()));
    }
    // SAFETY: the descriptor is new.
    let file = unsafe { File::from_raw_fd(descriptor) };
    file.set_len(length as u64).map(|()| Arc::new(file)).map_err(failed)
}

/// Takes addresses that nothing may touch: those from `at`, or else any.
///
/// # Safety
/// Those from `at` are the caller's, and no reference points into them.
pub unsafe fn reserve(at: Option<usize>, length: usize) -> Result<usize, String> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the caller's promise.
    unsafe { map(at, length, libc::PROT_NONE, flags, (-1, 0)) }
}

unsafe fn map(
    at: Option<usize>,
    length: usize,
    protection: i32,
    flags: i32,
    (file, offset): (i32, usize),
) -> Result<usize, String> {
    let (at, fixed) = at.map_or((ptr::null_mut(), 0), |at| (at as _, libc::MAP_FIXED));
    // SAFETY: the caller's promise.
    let start = unsafe { libc::mmap(at, length, protection, flags | fixed, file, offset as _) };
    if start == libc::MAP_FAILED {
        return Err(format!("cannot map {length} bytes: {}", io::Error::last_os_error()));
    }
    // A core dump would bring every page of the file into being.
    // SAFETY: the advice changes no contents.
    unsafe { libc::madvise(start, length, libc::MADV_DONTDUMP) };
    Ok(start as usize)
}

/// Changes who may touch some whole pages of ours.
pub fn protect(pages: &Range<usize>, protection: i32) {
    // SAFETY: no reference points into simulated memory while it is out of reach.
    let status = unsafe { libc::mprotect(pages.start as _, pages.len(), protection) };
    assert_eq!(status, 0, "cannot protect device memory: {}", io::Error::last_os_error());
}

impl Part {
    /// Maps it, from a page's boundary, at `at` or else anywhere.
    ///
    /// # Safety
    /// As for [`reserve`].
    pub unsafe fn map(&self, at: Option<usize>, protection: i32) -> Result<usize, String> {
        let source = (self.file.as_raw_fd(), self.offset);
        // SAFETY: the caller's promise.
        unsafe { map(at, self.length, protection, libc::MAP_SHARED, source) }
    }

    /// Some of it, by offsets from its start.
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        Self { file: self.file.clone(), offset: self.offset + bytes.start, length: bytes.len() }
    }

    /// Returns its whole pages to the system.
    pub fn discard(&self) {
        let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
        // SAFETY: no reference points into memory that was freed.
        unsafe { libc::fallocate(self.file.as_raw_fd(), mode, self.offset as _, self.length as _) };
    }

    fn stamp(&self) -> ([u8; 8], u64) {
        let place = (self.offset + self.length) as u64;
        ((!place).to_le_bytes(), place)
    }

    /// A ticket for it, with two words of the caller's. It is good until the stamp is overwritten.
    pub fn ticket(&self, subject: Subject, [first, second]: [usize; 2]) -> Result<Ticket, String> {
        let ((stamp, place), file) = (self.stamp(), &self.file);
        let written = file.write_all_at(&stamp, place).and_then(|()| file.metadata());
        let inode = written.map_err(|error| format!("cannot export: {error}"))?.ino() as usize;
        let (process, file) = (process::id() as usize, file.as_raw_fd() as usize);
        let words = [subject as _, process, file, inode, self.offset, self.length, first, second];
        Ok(std::array::from_fn(|index| words[index / 8].to_le_bytes()[index % 8]))
    }

    /// Makes its tickets worthless.
    pub fn revoke(&self) {
        self.file.write_all_at(&[0; 8], self.stamp().1).expect("a page for the stamp");
    }

    /// What a ticket is for, and its two words.
    pub fn redeem(ticket: &Ticket, subject: Subject) -> Result<(Self, [usize; 2]), String> {
        let [found, process, file, inode, offset, length, first, second] = words(ticket);
        if found != subject as usize || offset.checked_add(length).is_none() {
            return Err("the handle is not one that was exported for this".into());
        }
        let path = format!("/proc/{process}/fd/{file}");
        // The numbers may by now be those of another process's file, which must not be opened.
        let is_same = std::fs::metadata(&path).is_ok_and(|file| file.ino() == inode as u64);
        let file = is_same.then(|| File::options().read(true).write(true).open(path).ok());
        let file = file.flatten().ok_or("the process that exported the handle has ended")?;
        let part = Self { file: Arc::new(file), offset, length };
        let ((stamp, place), mut read) = (part.stamp(), [0; 8]);
        if part.file.read_exact_at(&mut read, place).is_err() || read != stamp {
            return Err("what the handle stood for has been freed".into());
        }
        Ok((part, [first, second]))
    }
}

fn words(ticket: &Ticket) -> [usize; 8] {
    std::array::from_fn(|index| usize::from_le_bytes(ticket.as_chunks().0[index]))
}

/// Whether this process gave out a ticket.
pub fn is_own(ticket: &Ticket) -> bool {
    words(ticket)[1] == process::id() as usize
}
