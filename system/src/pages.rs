//! Whole pages of the address space. Every start and size is a multiple of [`size`].

#[cfg(unix)]
use std::ptr;

#[cfg(windows)]
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

/// Whether [`mirror`] can succeed.
pub const CAN_MIRROR: bool = cfg!(target_os = "linux");

/// The unit in which addresses are given out.
pub fn size() -> usize {
    #[cfg(unix)]
    // SAFETY: it only reads a setting.
    return unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    #[cfg(windows)]
    return 64 << 10;
}

#[cfg(unix)]
fn map(hint: usize, size: usize, access: libc::c_int, flags: libc::c_int) -> Option<usize> {
    let (hint, flags) = (ptr::without_provenance_mut(hint), flags | libc::MAP_ANON);
    // SAFETY: without `MAP_FIXED`, no mapping is replaced.
    let start = unsafe { libc::mmap(hint, size, access, flags, -1, 0) };
    (start != libc::MAP_FAILED).then_some(start as usize)
}

/// Takes a range of addresses, with no memory behind it, if all of it is free.
pub fn reserve(start: usize, size: usize) -> bool {
    #[cfg(unix)]
    let given = map(start, size, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_NORESERVE);
    #[cfg(windows)]
    // SAFETY: a range that is in use is refused.
    let given =
        Some(unsafe { VirtualAlloc(start as _, size, MEM_RESERVE, PAGE_NOACCESS) } as usize)
            .filter(|&given| given != 0);
    if let Some(elsewhere) = given.filter(|&given| given != start) {
        // SAFETY: nobody has seen it.
        unsafe { release(elsewhere, size) };
    }
    given == Some(start)
}

/// Whether somebody has reserved all of a range, with no access to it. Only Linux tells.
pub fn is_fenced(start: usize, size: usize) -> bool {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let fences = maps.lines().filter_map(|line| {
        let (from, to) = line.split_once(" ---")?.0.split_once('-')?;
        Some(usize::from_str_radix(from, 16).ok()?..usize::from_str_radix(to, 16).ok()?)
    });
    let end = fences.fold(start, |at, fence| if fence.contains(&at) { fence.end } else { at });
    end - start >= size
}

/// New memory, which [`mirror`] can map a second time.
pub fn shared(size: usize) -> Option<usize> {
    #[cfg(unix)]
    return map(0, size, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED);
    #[cfg(windows)]
    // SAFETY: the system picks the address.
    return Some(
        unsafe { VirtualAlloc(0 as _, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) } as usize
    )
    .filter(|&start| start != 0);
}

/// Makes the memory at `from` appear at `to` as well. Tells whether it did.
///
/// # Safety
/// `from` is in shared memory, as [`shared`] gives, and `to` in a reserved range, each with at least
/// this size.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables, reason = "only Linux can"))]
pub unsafe fn mirror(from: usize, to: usize, size: usize) -> bool {
    #[cfg(target_os = "linux")]
    {
        let (flags, place) = (libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, to as *mut libc::c_void);
        // SAFETY: the caller's promise. With an old size of 0, the old mapping stays.
        unsafe { libc::mremap(from as _, 0, size, flags, place) == place }
    }
    #[cfg(not(target_os = "linux"))]
    false
}

/// Gives a range back.
///
/// # Safety
/// It is all that one call of [`reserve`] or [`shared`] gave, and is not used again.
#[cfg_attr(windows, allow(unused_variables, reason = "Windows knows the size"))]
pub unsafe fn release(start: usize, size: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        #[cfg(unix)]
        libc::munmap(start as _, size);
        #[cfg(windows)]
        VirtualFree(start as _, 0, MEM_RELEASE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_in_use_cannot_be_reserved() {
        let start = shared(size()).unwrap();
        assert!(!reserve(start, size()) && !is_fenced(start, size()));
    }

    #[test]
    fn a_mirror_shows_the_same_bytes() {
        // Far from where systems put anything by themselves.
        let (from, to) = (shared(size()).unwrap(), 0x2345_6789_0000);
        assert!(reserve(to, size()) && !reserve(to, size()));
        assert_eq!(is_fenced(to, size()), cfg!(target_os = "linux"));
        assert!(!is_fenced(to, 2 * size()));
        // SAFETY: both ranges are ours, and the second is read only if it has memory.
        unsafe {
            assert_eq!(mirror(from, to, size()), CAN_MIRROR);
            (from as *mut u8).write_volatile(7);
            assert!(!CAN_MIRROR || (to as *const u8).read_volatile() == 7);
            release(to, size());
        }
        assert!(reserve(to, size()));
    }
}
