//! AMD's assembler, which is in the same library as the disassembler.

use std::ffi::{CString, c_char};
use std::ptr::null_mut;
use std::sync::LazyLock;

use libloading::Library;
use unirt_gfx::Arch;
use unirt_kits::Kit;

const SOURCE: u32 = 1;
const LOG: u32 = 5;
const RELOCATABLE: u32 = 7;
const ASSEMBLE: u32 = 10;

/// Once it is open, the interpreter finds it by name.
static COMGR: LazyLock<Library> = LazyLock::new(|| {
    let file = Kit::Hip.install().unwrap().join("lib/libamd_comgr.so.2");
    // SAFETY: it is pinned, and is never closed.
    unsafe { Library::new(file) }.unwrap()
});

/// Calls a function of comgr, and says whether it succeeded.
macro_rules! comgr {
    ($name:ident($($argument:expr => $type:ty),*)) => {{
        let name = concat!("amd_comgr_", stringify!($name)).as_bytes();
        COMGR.get::<unsafe extern "C" fn($($type),*) -> u32>(name).unwrap()($($argument),*) == 0
    }};
}

/// The machine code for `source`.
pub fn assemble(arch: Arch, source: &str) -> Vec<u8> {
    let isa = CString::new(format!("amdgcn-amd-amdhsa--{arch:?}").to_lowercase()).unwrap();
    let [mut data, mut inputs, mut outputs, mut action] = [0; 4];
    // SAFETY: the types are those of `amd_comgr.h`, and each pointer goes with its size.
    let object = unsafe {
        let is_assembled = comgr!(create_data(SOURCE => u32, &mut data => &mut u64))
            && comgr!(set_data(data => u64, source.len() => usize, source.as_ptr() => *const u8))
            && comgr!(set_data_name(data => u64, c"test.s".as_ptr() => *const c_char))
            && comgr!(create_data_set(&mut inputs => &mut u64))
            && comgr!(create_data_set(&mut outputs => &mut u64))
            && comgr!(data_set_add(inputs => u64, data => u64))
            && comgr!(create_action_info(&mut action => &mut u64))
            && comgr!(action_info_set_isa_name(action => u64, isa.as_ptr() => *const c_char))
            && comgr!(action_info_set_logging(action => u64, true => bool))
            && comgr!(do_action(ASSEMBLE => u32, action => u64, inputs => u64, outputs => u64));
        assert!(is_assembled, "{arch:?}: {}", String::from_utf8_lossy(&output(outputs, LOG)));
        output(outputs, RELOCATABLE)
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, object).unwrap();
    unirt_elf::section(file.path(), b".text").unwrap()
}

/// # Safety
///
/// `set` must be a data set.
unsafe fn output(set: u64, kind: u32) -> Vec<u8> {
    let mut data = 0;
    let mut size = 0;
    // SAFETY: the types are those of `amd_comgr.h`, and the bytes have the size that it asks for.
    unsafe {
        assert!(
            comgr!(action_data_get_data(set => u64, kind => u32, 0 => usize, &mut data => &mut u64))
        );
        assert!(comgr!(get_data(data => u64, &mut size => &mut usize, null_mut() => *mut u8)));
        let mut bytes = vec![0; size];
        assert!(
            comgr!(get_data(data => u64, &mut size => &mut usize, bytes.as_mut_ptr() => *mut u8))
        );
        bytes
    }
}
