//! Pages of this process's address space, and the files behind those that are shared.

use std::fs::File;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};

use libc::{MAP_ANONYMOUS, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED};

use crate::abi::{Error, Status};

pub const PAGE: u64 = 4096;
pub const HUGE_PAGE: u64 = 2 << 20;
/// The size of the address space.
pub const ADDRESS_LIMIT: u64 = 1 << 47;

const ANONYMOUS: i32 = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;

/// The pages that `size` bytes from `start` touch.
pub fn pages_around(start: u64, size: u64) -> Result<Range<u64>, Error> {
    let end = start.checked_add(size).filter(|&end| start < end && end <= ADDRESS_LIMIT);
    Ok(start / PAGE * PAGE..end.ok_or(Error::INVALID_ARGUMENT)?.next_multiple_of(PAGE))
}

/// Whether the process has all of these pages mapped.
pub fn are_mapped(pages: &Range<u64>) -> bool {
    // SAFETY: with `MS_ASYNC`, Linux only checks the range.
    unsafe { libc::msync(pages.start as _, (pages.end - pages.start) as _, libc::MS_ASYNC) == 0 }
}

/// A file of zeros with no name, whose pages come on first use.
pub fn new_file(size: u64) -> Result<File, Error> {
    // SAFETY: the name ends in a NUL.
    let descriptor = unsafe { libc::memfd_create(c"vram".as_ptr(), libc::MFD_CLOEXEC) };
    Error::OUT_OF_RESOURCES.unless(descriptor >= 0)?;
    // SAFETY: the descriptor is new.
    let file = unsafe { File::from_raw_fd(descriptor) };
    file.set_len(size).map_err(|_| Error::OUT_OF_RESOURCES)?;
    Ok(file)
}

/// Addresses that are ours until this is dropped. A guard page follows them.
pub struct Pages(Range<u64>);

impl Pages {
    /// Takes whole pages that nothing may touch yet, at `hint` if those are free. Like AMD's driver,
    /// it otherwise aligns them by their size, up to a huge page.
    pub fn reserve(size: u64, hint: u64) -> Result<Self, Error> {
        Error::OUT_OF_RESOURCES.unless((1..ADDRESS_LIMIT).contains(&size))?;
        let size = size.next_multiple_of(PAGE);
        let alignment = HUGE_PAGE.min(1 << size.ilog2());
        let padded = size + alignment;
        // SAFETY: without `MAP_FIXED` nothing is replaced.
        let first =
            unsafe { map(hint..hint.saturating_add(padded), libc::PROT_NONE, ANONYMOUS, None) }?;
        let start = if first == hint { first } else { first.next_multiple_of(alignment) };
        // SAFETY: the padding was mapped just now, and nothing points into it.
        unsafe {
            unmap(first..start);
            unmap(start + size + PAGE..first + padded);
        }
        Ok(Self(start..start + size))
    }

    pub fn addresses(&self) -> Range<u64> {
        self.0.clone()
    }

    /// Puts zeros behind all of them.
    pub fn commit(&self) -> Status {
        self.replace(self.addresses(), READ_WRITE, ANONYMOUS, None)
    }

    /// Puts a file, from `offset` on, behind some of them.
    pub fn show(&self, part: Range<u64>, file: &File, offset: u64) -> Status {
        self.replace(part, READ_WRITE, MAP_SHARED, Some((file, offset)))
    }

    /// Takes away what is behind some of them.
    pub fn hide(&self, part: Range<u64>) -> Status {
        self.replace(part, libc::PROT_NONE, ANONYMOUS, None)
    }

    fn replace(&self, part: Range<u64>, rights: i32, flags: i32, source: Source) -> Status {
        Error::INVALID_ARGUMENT.unless(self.0.start <= part.start && part.end <= self.0.end)?;
        // SAFETY: the pages are ours, and the client has given up their contents.
        unsafe { map(part, rights, flags | MAP_FIXED, source) }.map(drop)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the pages are ours, and the client has given them up.
        unsafe { unmap(self.0.start..self.0.end + PAGE) };
    }
}

/// Another descriptor for a file of the client's.
pub fn duplicate(descriptor: i32) -> Result<File, Error> {
    Error::INVALID_ARGUMENT.unless(descriptor >= 0)?;
    // SAFETY: the file is never dropped, so the descriptor stays the client's.
    let borrowed = ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) });
    borrowed.try_clone().map_err(|_| Error::INVALID_ARGUMENT)
}

/// A file and an offset in it, if there is one.
type Source<'a> = Option<(&'a File, u64)>;

/// # Safety
/// With `MAP_FIXED`, nothing may use what was there.
unsafe fn map(at: Range<u64>, rights: i32, flags: i32, source: Source) -> Result<u64, Error> {
    let (file, offset) = source.map_or((-1, 0), |(file, offset)| (file.as_raw_fd(), offset));
    let size = (at.end - at.start) as usize;
    // SAFETY: the caller's promise.
    let start = unsafe { libc::mmap(at.start as _, size, rights, flags, file, offset as _) };
    Error::OUT_OF_RESOURCES.unless(start != libc::MAP_FAILED)?;
    // A core dump would bring every page into being.
    // SAFETY: the advice changes no contents.
    unsafe { libc::madvise(start, size, libc::MADV_DONTDUMP) };
    Ok(start as u64)
}

/// # Safety
/// Nothing may use the pages.
unsafe fn unmap(pages: Range<u64>) {
    if !pages.is_empty() {
        // SAFETY: the caller's promise.
        unsafe { libc::munmap(pages.start as _, (pages.end - pages.start) as _) };
    }
}
