//! The two builds of `libur_loader.so.0`, and the libsycl of each release.

use std::{collections::BTreeSet, fs, path::Path, process::Command, ptr::null_mut};

use libloading::Library;
use unirt_kits::Kit;
use unirt_loader::libsycl_release;
use ur_api::{releases::Release, *};

use crate::support::*;

const LOADER_2025: &str = "libur_loader_2025.so";
const LOADER_2026: &str = "libur_loader_2026.so";
const RELEASES: [(Release, Kit, &str); 4] = [
    ((2025, 3), Kit::Ur2025_3, "libsycl.so.8"),
    ((2026, 0), Kit::Ur2026_0, "libsycl.so.9"),
    ((2026, 1), Kit::Ur2026_1, "libsycl.so.9"),
    ((2026, 2), Kit::Ur2026_2, "libsycl.so.9"),
];

fn output_of(program: &str, options: &[&str], library: &Path) -> String {
    let output = Command::new(program).args(options).arg(library).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A library's UR symbols, as `name@version`.
fn symbols(which: &str, library: &Path) -> BTreeSet<String> {
    let listing = output_of("nm", &["--dynamic", which], library).replace("@@", "@");
    let names = listing.lines().filter_map(|line| line.split(' ').next_back());
    names.filter(|name| name.contains("@LIBUR_LOADER")).map(Into::into).collect()
}

/// Calls a library's function, whose parameters have the types of these arguments.
macro_rules! call {
    ($library:ident.$name:ident($($argument:expr => $type:ty),*)) => {{
        type Function = unsafe extern "C" fn($($type),*) -> Status;
        unsafe { $library.get::<Function>(stringify!($name).as_bytes()).unwrap()($($argument),*) }
    }};
}

/// Opens a loader and starts it. Returns its first adapter too.
fn open(path: &Path) -> Result<(Library, Mock), Status> {
    let library = unsafe { Library::new(path) }.unwrap();
    match call!(library.urLoaderInit(0 => u32, 0 => usize)) {
        Status::SUCCESS => {}
        refusal => return Err(refusal),
    }
    let mut adapter = AdapterHandle::NULL;
    ok(call!(library.urAdapterGet(1 => u32, &mut adapter => *mut AdapterHandle, 0 => usize)));
    Ok((library, Mock(adapter)))
}

/// Loads a library that has nothing of a libsycl but its name and its compiler's note.
pub fn load_libsycl(folder: &Path, version: &str) -> Library {
    let path = folder.join("libsycl.so.9");
    let note = format!("Intel(R) oneAPI DPC++/C++ Compiler {version} ({version}.20260101)");
    compile_library(&format!("#ident {note:?}\n"), &path);
    unsafe { Library::new(path) }.unwrap()
}

#[test]
fn both_libraries_have_every_symbol_that_any_libsycl_binds() {
    for loader in [LOADER_2025, LOADER_2026].map(built) {
        let header = output_of("readelf", &["--dynamic"], &loader);
        assert_has(&header, "[libur_loader.so.0]");
        assert_has(&header, "NODELETE");
        let exported = symbols("--defined-only", &loader);
        for (_, kit, file) in &RELEASES[..3] {
            let bound = symbols("--undefined-only", &kit.install().unwrap().join("lib").join(file));
            assert!(bound.len() > 150, "{kit:?} binds only {bound:?}");
            assert_eq!(bound.difference(&exported).next(), None, "{kit:?}, {loader:?}");
        }
    }
}

#[test]
fn the_2026_library_exports_what_intels_do_but_for_their_printers() {
    let exported = symbols("--defined-only", &built(LOADER_2026));
    for (_, kit, _) in &RELEASES[1..] {
        let intels = kit.install().unwrap().join("lib/libur_loader.so.0");
        let mut expected = symbols("--defined-only", &intels);
        expected.retain(|name| name.starts_with("ur") && !name.starts_with("urPrint"));
        assert!(expected.len() > 250, "{kit:?} exports only {expected:?}");
        assert_eq!(expected.difference(&exported).next(), None, "{kit:?}");
    }
}

#[test]
fn each_libsycl_tells_its_release() {
    for (release, kit, file) in RELEASES {
        let path = kit.install().unwrap().join("lib").join(file);
        assert_eq!(libsycl_release(&path).unwrap(), Some(release));
    }
    for other in [&mock(), Path::new("Cargo.toml"), Path::new("src")] {
        assert_eq!(libsycl_release(other).unwrap(), None);
    }
}

#[test]
fn a_damaged_elf_header_gives_an_error_or_no_wrong_release() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.so");
    compile_library("#ident \"Intel(R) oneAPI DPC++/C++ Compiler 2026.1.1\"\n", &path);
    assert_eq!(libsycl_release(&path).unwrap(), Some((2026, 1)));
    let intact = fs::read(&path).unwrap();
    for position in (0..64).chain(intact.len() - 512..intact.len()) {
        let mut damaged = intact.clone();
        damaged[position] ^= 0xff;
        fs::write(&path, damaged).unwrap();
        assert!(matches!(libsycl_release(&path), Err(_) | Ok(None | Some((2026, 1)))));
    }
}

#[test]
fn a_libsycl_of_another_release_is_refused_with_both_named() {
    isolated_then(
        |folder| {
            let _libsycl = load_libsycl(folder, "2026.1.1");
            assert_eq!(open(&built(LOADER_2025)).err(), Some(Status::ERROR_UNSUPPORTED_VERSION));
        },
        |Output { stderr, .. }| {
            assert_has(&stderr, "oneAPI 2026.1, but this libur_loader.so.0 is for oneAPI 2025.3");
        },
    );
}

fn query_133(library: &Library, mock: Mock) -> String {
    ok(call!(library.urDeviceGetInfo(
        mock.any() => DeviceHandle, 133 => u32, 4 => usize, &mut 0 => *mut u32, 0 => usize
    )));
    mock.said()
}

#[test]
fn a_query_that_moved_means_what_its_caller_meant() {
    isolated(|folder| {
        let (library, mock) = open(&built(LOADER_2026)).unwrap();
        assert_eq!(query_133(&library, mock), "UR_DEVICE_INFO_MAX_WORK_GROUPS");
        let _libsycl = load_libsycl(folder, "2026.1.1");
        let (library, mock) = open(&built(LOADER_2026)).unwrap();
        assert_eq!(query_133(&library, mock), "UR_DEVICE_INFO_XE_STACK_COUNT");
    });
}

#[test]
fn the_2025_library_finds_adapters_above_it_and_takes_the_older_signatures() {
    isolated(|folder| {
        let loader = folder.join("oneapi-2025.3/libur_loader.so.0");
        fs::create_dir(loader.parent().unwrap()).unwrap();
        fs::copy(built(LOADER_2025), &loader).unwrap();
        fs::copy(mock(), folder.join("libur_adapter_opencl.so.0")).unwrap();
        set("UR_ADAPTERS_FORCE_LOAD", "");
        let (library, mock) = open(&loader).unwrap();
        ok(call!(library.urProgramBuildExp(
            mock.any() => ProgramHandle, 2 => u32, 0 => usize, c"-g".as_ptr() => *const c_char
        )));
        assert_eq!(mock.said(), "build 2 0 \"-g\"");
    });
}

#[test]
fn a_table_from_the_2026_library_dispatches() {
    isolated(|_| {
        let (library, mock) = open(&built(LOADER_2026)).unwrap();
        let get = |version, table| call!(library.urGetQueueProcAddrTable(version => ApiVersion, table => *mut QueueTable));
        let mut table = QueueTable::default();
        assert_eq!(get(ApiVersion::CURRENT, null_mut()), Status::ERROR_INVALID_NULL_POINTER);
        assert_eq!(get(ApiVersion::_0_11, &raw mut table), Status::ERROR_UNSUPPORTED_VERSION);
        ok(get(ApiVersion::CURRENT, &raw mut table));
        assert_eq!(unsafe { table.urQueueFinish.unwrap()(mock.any()) }, Status::ERROR_DEVICE_LOST);
    });
}
