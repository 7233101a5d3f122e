//! AMD's disassembler, in the library that the HIP runtime compiles with.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::{LazyLock, Mutex, PoisonError};

use libloading::Library;

use crate::{Arch, Cause};

/// That of ROCm 6, and of ROCm 7.
const LIBRARIES: [&str; 2] = ["libamd_comgr.so.2", "libamd_comgr.so.3"];
const SUCCESS: u32 = 0;

type Read = unsafe extern "C" fn(u64, *mut u8, u64, *mut c_void) -> u64;
type Print = unsafe extern "C" fn(*const c_char, *mut c_void);
type Annotate = extern "C" fn(u64, *mut c_void);
type Create = unsafe extern "C" fn(*const c_char, Read, Print, Annotate, *mut u64) -> u32;
type Disassemble = unsafe extern "C" fn(u64, u64, *mut c_void, *mut u64) -> u32;

struct Disassembler {
    _library: Library,
    disassemble: Disassemble,
    /// An `amd_comgr_disassembly_info_t`, which has state.
    info: Mutex<u64>,
}

/// What the callbacks work on.
struct Request<'a> {
    bytes: &'a [u8],
    text: String,
}

/// The text of the instruction that `bytes` start with, and its size.
pub fn disassemble(arch: Arch, bytes: &[u8]) -> Result<(String, u64), Cause> {
    type Lazy = LazyLock<Result<Disassembler, String>>;
    static GFX942: Lazy = Lazy::new(|| Disassembler::new(c"amdgcn-amd-amdhsa--gfx942"));
    static GFX1100: Lazy = Lazy::new(|| Disassembler::new(c"amdgcn-amd-amdhsa--gfx1100"));
    let disassembler = match arch {
        Arch::Gfx942 => GFX942.as_ref(),
        Arch::Gfx1100 => GFX1100.as_ref(),
    };
    let why = |error| Cause::Unsupported(format!("running without comgr ({error})"));
    disassembler.map_err(why)?.next(bytes)
}

/// The text of each instruction in `code`, for any processor that comgr knows, such as `gfx90a`.
///
/// # Errors
/// If comgr is not on the library path and not loaded, or the bytes are not all instructions.
pub fn listing(processor: &str, mut code: &[u8]) -> Result<Vec<String>, String> {
    let isa =
        CString::new(format!("amdgcn-amd-amdhsa--{processor}")).map_err(|it| it.to_string())?;
    let disassembler = Disassembler::new(&isa)?;
    let mut lines = Vec::new();
    while !code.is_empty() {
        let (text, size) = disassembler.next(code).map_err(|cause| cause.to_string())?;
        lines.push(text);
        code = &code[size as usize..];
    }
    Ok(lines)
}

impl Disassembler {
    fn next(&self, bytes: &[u8]) -> Result<(String, u64), Cause> {
        let info = self.info.lock().unwrap_or_else(PoisonError::into_inner);
        let mut request = Request { bytes, text: String::new() };
        let mut size = 0;
        // SAFETY: `info` is locked, and its callbacks take the user data for a `Request`.
        match unsafe { (self.disassemble)(*info, 0, (&raw mut request).cast(), &mut size) } {
            SUCCESS => Ok((request.text, size)),
            _ => Err(Cause::Undefined("these bytes are no instruction".into())),
        }
    }

    fn new(isa: &CStr) -> Result<Self, String> {
        let text = |error: libloading::Error| error.to_string();
        let mut info = 0;
        // SAFETY: the library is AMD's, and the types are those of `amd_comgr.h`.
        unsafe {
            let library =
                Library::new(LIBRARIES[0]).or_else(|_| Library::new(LIBRARIES[1])).map_err(text)?;
            let create: Create =
                *library.get(b"amd_comgr_create_disassembly_info").map_err(text)?;
            let disassemble = *library.get(b"amd_comgr_disassemble_instruction").map_err(text)?;
            match create(isa.as_ptr(), read, print, annotate, &mut info) {
                SUCCESS => Ok(Self { _library: library, disassemble, info: Mutex::new(info) }),
                status => Err(format!("it answers {status} to {isa:?}")),
            }
        }
    }
}

unsafe extern "C" fn read(from: u64, to: *mut u8, size: u64, request: *mut c_void) -> u64 {
    // SAFETY: `disassemble` passes a `Request`, and comgr has room for `size` bytes at `to`.
    unsafe {
        let request = &*request.cast::<Request>();
        let bytes = request.bytes.get(from as usize..).unwrap_or_default();
        let count = bytes.len().min(size as usize);
        to.copy_from_nonoverlapping(bytes.as_ptr(), count);
        count as u64
    }
}

unsafe extern "C" fn print(text: *const c_char, request: *mut c_void) {
    // SAFETY: `disassemble` passes a `Request`, and comgr a C string.
    let (request, text) = unsafe { (&mut *request.cast::<Request>(), CStr::from_ptr(text)) };
    request.text = text.to_string_lossy().trim().to_owned();
}

extern "C" fn annotate(_address: u64, _request: *mut c_void) {}
