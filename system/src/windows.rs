//! Windows.

use std::{
    env,
    ffi::OsString,
    os::windows::ffi::OsStringExt,
    path::{Path, PathBuf},
    ptr,
};

use libloading::{Error, Library, os::windows};
use windows_sys::Win32::{
    Foundation::HMODULE,
    System::{
        LibraryLoader::{
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
            GetModuleFileNameW, GetModuleHandleExW,
        },
        Performance::{QueryPerformanceCounter, QueryPerformanceFrequency},
        ProcessStatus::K32EnumProcessModules,
        SystemInformation::GetSystemDirectoryW,
        Threading::GetCurrentProcess,
    },
};

pub const HAS_GPU_RUNTIMES: bool = true;
pub const HAS_ELF: bool = false;
pub const TOOLKIT_FOLDERS: &[&str] = &[r"bin\x64", "bin"];

/// Room for the longest path and its NUL, in UTF-16 units.
const PATH_ROOM: u32 = 1 << 15;

/// The path that `write` leaves in a buffer of some size. It gives the length, or 0.
fn path_from(write: impl FnOnce(*mut u16, u32) -> u32) -> Option<PathBuf> {
    let mut units = vec![0; PATH_ROOM as usize];
    let length = write(units.as_mut_ptr(), PATH_ROOM);
    (1..PATH_ROOM).contains(&length).then(|| OsString::from_wide(&units[..length as usize]).into())
}

fn path_of(module: HMODULE) -> Option<PathBuf> {
    // SAFETY: the buffer goes with its size, and the handle is only looked up.
    path_from(|units, room| unsafe { GetModuleFileNameW(module, units, room) })
}

pub fn library_name(stem: &str) -> String {
    format!("{stem}.dll")
}

pub fn library_folders(_: &str) -> impl Iterator<Item = PathBuf> {
    let own = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    // SAFETY: the buffer goes with its size.
    let system = path_from(|units, room| unsafe { GetSystemDirectoryW(units, room) });
    own.into_iter().chain(system).chain(crate::paths_in("PATH"))
}

/// # Safety
/// The library's initialisers are safe to run.
pub unsafe fn open(file: &Path) -> Result<Library, Error> {
    // Its own dependencies are looked for beside it. That takes an absolute path, with backslashes.
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    // SAFETY: the caller's promise.
    unsafe { windows::Library::load_with_flags(file, windows::LOAD_WITH_ALTERED_SEARCH_PATH) }
        .map(Library::from)
}

pub fn open_loaded(name: &Path) -> Option<Library> {
    windows::Library::open_already_loaded(name).ok().map(Library::from)
}

pub fn libraries() -> Vec<PathBuf> {
    let mut modules: Vec<HMODULE> = Vec::new();
    loop {
        let (room, mut needed) = (size_of_val(&modules[..]) as u32, 0);
        // SAFETY: the list goes with its size in bytes.
        let listed = unsafe {
            K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), room, &raw mut needed)
        };
        modules.resize(needed as usize / size_of::<HMODULE>(), ptr::null_mut());
        if listed == 0 || needed <= room {
            return modules.into_iter().filter(|it| !it.is_null()).filter_map(path_of).collect();
        }
    }
}

pub fn library_at(address: *const ()) -> Option<PathBuf> {
    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (address, mut module) = (ptr::without_provenance(address.addr()), ptr::null_mut());
    // SAFETY: with these flags the address is only looked up.
    let found = unsafe { GetModuleHandleExW(flags, address, &raw mut module) } != 0;
    found.then(|| path_of(module))?
}

pub fn code_files() -> Vec<PathBuf> {
    libraries().iter().flat_map(|library| library.canonicalize()).collect()
}

pub fn file_at(address: *const ()) -> Option<PathBuf> {
    library_at(address)?.canonicalize().ok()
}

pub fn claim(_: &str) -> bool {
    true
}

pub fn cache_home() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(PathBuf::from).filter(|path| path.is_absolute())
}

pub fn is_program(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"))
}

/// Two hard links count as two files.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub fn now() -> u64 {
    let (mut ticks, mut per_second) = (0, 1);
    // SAFETY: the places are ours.
    unsafe {
        QueryPerformanceCounter(&raw mut ticks);
        QueryPerformanceFrequency(&raw mut per_second);
    }
    (i128::from(ticks) * 1_000_000_000 / i128::from(per_second)) as u64
}

pub fn allocate(size: usize, align: usize) -> *mut u8 {
    // The C library ends the process on any other alignment.
    if !align.is_power_of_two() {
        return ptr::null_mut();
    }
    // SAFETY: the alignment is a power of two.
    unsafe { libc::aligned_malloc(size, align) }.cast()
}

/// # Safety
/// The block came from `allocate`, and is not used again.
pub unsafe fn free(block: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { libc::aligned_free(block.cast()) }
}

pub fn flush_standard_output() {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
