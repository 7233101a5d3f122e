//! Linux.

use std::{
    env,
    ffi::{OsStr, c_int, c_void},
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io, iter, mem,
    os::{fd::AsRawFd, unix::ffi::OsStrExt},
    path::PathBuf,
};

pub use crate::unix::*;

pub const HAS_GPU_RUNTIMES: bool = true;
pub const HAS_ELF: bool = true;

pub fn library_name(stem: &str) -> String {
    format!("lib{stem}.so.0")
}

pub fn library_folders(start: &str) -> impl Iterator<Item = PathBuf> {
    let system = iter::once(start).flat_map(registered);
    let defaults = ["/usr/lib64", "/usr/lib"].map(PathBuf::from);
    crate::paths_in("LD_LIBRARY_PATH").into_iter().chain(system).chain(defaults)
}

/// The folders in which `ldconfig` saw a library whose name starts so. Its cache holds their paths
/// as C strings.
fn registered(start: &str) -> Vec<PathBuf> {
    let cache = fs::read("/etc/ld.so.cache").unwrap_or_default();
    let folder = |path: &[u8]| {
        let (folder, name) = path.split_at(path.iter().rposition(|&byte| byte == b'/')?);
        name[1..].starts_with(start.as_bytes()).then(|| OsStr::from_bytes(folder).into())
    };
    cache
        .split(|&byte| byte == 0)
        .filter(|text| text.starts_with(b"/"))
        .filter_map(folder)
        .collect()
}

pub fn libraries() -> Vec<PathBuf> {
    unsafe extern "C" fn add(info: *mut libc::dl_phdr_info, _: usize, paths: *mut c_void) -> c_int {
        // SAFETY: the linker passes a library's record, and the vector from below.
        unsafe { (*paths.cast::<Vec<PathBuf>>()).extend(path_from((*info).dlpi_name)) };
        0
    }
    let mut paths = Vec::new();
    // SAFETY: `add` expects this vector, which outlives the walk.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut paths).cast()) };
    paths
}

/// The files of those lines of the memory map that `wanted` accepts.
fn mapped(wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let maps = fs::read("/proc/self/maps").unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let lines = maps.lines().filter(|line| wanted(line));
    lines.filter_map(|line| Some(line[line.find('/')?..].into())).collect()
}

pub fn code_files() -> Vec<PathBuf> {
    mapped(|line| line.split(' ').nth(1) == Some("r-xp"))
}

pub fn file_at(address: *const ()) -> Option<PathBuf> {
    let range = |line: &str| {
        let (start, end) = line.split_once(' ')?.0.split_once('-')?;
        let [start, end] = [start, end].map(|number| usize::from_str_radix(number, 16).ok());
        Some(start?..end?)
    };
    mapped(|line| range(line).is_some_and(|range| range.contains(&address.addr()))).pop()
}

/// A claim is a lock, never released, on one byte of a file that each process has its own of.
pub fn claim(key: &str) -> bool {
    let Ok(file) = fs::File::options().write(true).open("/proc/self/comm") else { return true };
    // SAFETY: the struct holds only integers.
    let mut byte: libc::flock = unsafe { mem::zeroed() };
    byte.l_type = libc::F_WRLCK as _;
    byte.l_start = (BuildHasherDefault::<DefaultHasher>::new().hash_one(key) >> 2) as _;
    byte.l_len = 1;
    // SAFETY: the descriptor is open, and the command takes this struct.
    if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &raw const byte) } != 0 {
        return io::Error::last_os_error().kind() != io::ErrorKind::WouldBlock;
    }
    // A copy never takes the number of a standard stream that is closed.
    mem::forget(file.try_clone());
    true
}

pub fn cache_home() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    named.or_else(|| Some(env::home_dir()?.join(".cache")))
}

pub fn flush_standard_output() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library keeps the stream valid. Flushing all would wait for a reader of `stdin`.
    unsafe { libc::fflush(stdout) };
}
