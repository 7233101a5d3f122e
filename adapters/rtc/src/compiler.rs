//! NVRTC and hipRTC, whose functions differ only in their names.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    path::{Path, PathBuf},
    ptr,
    sync::OnceLock,
};

use unirt_runtime::{
    host,
    support::{
        building,
        library::{self, Library},
    },
};
use unirt_translate::gpu::Dialect;

use crate::{Arch, NAMES, library::search};

/// A build log has at most this many bytes of the compiler's output.
const MAX_LOG: usize = 64 << 10;

/// CUDA 13 dropped Maxwell, Pascal and Volta.
const OLDEST_FOR_CUDA_13: u32 = 75;

/// How the variables that steer the compilers start.
const SETTINGS: [&str; 3] = ["HIPRTC_", "AMD_COMGR_", "NVRTC_"];

type Program = *mut c_void;
type Texts = *const *const c_char;
type Create =
    unsafe extern "C" fn(*mut Program, *const c_char, *const c_char, c_int, Texts, Texts) -> c_int;

/// A vendor's runtime compiler. Its library is loaded by the first compilation.
pub struct Compiler {
    dialect: Dialect,
    file: PathBuf,
    identity: Option<String>,
    api: OnceLock<Result<Api, String>>,
}

impl Compiler {
    /// Finds the compiler for an architecture without loading it, or says what to install. Call it
    /// once the driver is open, if there is one, so that it picks one whose code the driver can load.
    pub fn get(arch: Arch) -> Result<&'static Self, String> {
        type Found = OnceLock<Result<Compiler, String>>;
        static ANY: [Found; 2] = [const { Found::new() }; 2];
        static FOR_OLD_GPUS: Found = Found::new();
        let dialect = arch.gpu().dialect;
        let found = match arch.capability() {
            Some(..OLDEST_FOR_CUDA_13) => FOR_OLD_GPUS.get_or_init(|| {
                let why_12 = |why| format!("GPUs before sm_75 need CUDA 12's NVRTC: {why}");
                Self::find(dialect, &NAMES.nvrtc[1..]).map_err(why_12)
            }),
            _ => ANY[dialect as usize].get_or_init(|| Self::find(dialect, usable_names(dialect))),
        };
        found.as_ref().map_err(String::clone)
    }

    fn find(dialect: Dialect, names: &[&str]) -> Result<Self, String> {
        search(dialect, names, |file| {
            library::check(file)?;
            Ok(Self { dialect, file: file.into(), identity: identity(file), api: OnceLock::new() })
        })
    }

    /// A text that changes with the compiler's release and settings, for the program cache.
    pub fn identity(&self) -> Option<&str> {
        self.identity.as_deref()
    }

    /// Compiles the translator's source into an image for the driver, or gives the build log.
    pub fn compile(&self, source: &str, arch: Arch) -> Result<Vec<u8>, String> {
        let api = self.api.get_or_init(|| Api::load(self.dialect, &self.file)).as_ref()?;
        building::on_large_stack(|| api.compile(source, arch))
    }
}

/// The compilers whose code the driver can load.
fn usable_names(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Dialect::Hip => NAMES.hiprtc,
        Dialect::Cuda if cuda_driver_major() == Some(12) => &NAMES.nvrtc[1..],
        Dialect::Cuda => &NAMES.nvrtc,
    }
}

/// The newest CUDA that the loaded driver supports, if one is loaded.
fn cuda_driver_major() -> Option<c_int> {
    let loaded = library::loaded();
    let driver = library::open(library::already_loaded(&loaded, &[NAMES.cuda])?).ok()?;
    let mut version = 0;
    // SAFETY: the type is that of `cuda.h`, and the function works before `cuInit`.
    let status = unsafe {
        driver.get::<unsafe extern "C" fn(*mut c_int) -> c_int>(b"cuDriverGetVersion").ok()?(
            &raw mut version,
        )
    };
    (status == 0).then_some(version / 1000)
}

/// Whether comgr has a description of the architecture, if it can be asked.
fn comgr_knows(comgr: &Library, arch: Arch) -> Option<bool> {
    type Describe = unsafe extern "C" fn(*const c_char, *mut u64) -> c_int;
    type Destroy = unsafe extern "C" fn(u64) -> c_int;
    let (name, mut node) = (CString::new(format!("amdgcn-amd-amdhsa--{arch}")).ok()?, 0);
    // SAFETY: the types are those of `amd_comgr.h`, where a node is a struct of one `uint64_t`.
    unsafe {
        let describe = comgr.get::<Describe>(b"amd_comgr_get_isa_metadata").ok()?;
        let destroy = comgr.get::<Destroy>(b"amd_comgr_destroy_metadata").ok()?;
        Some(describe(name.as_ptr(), &raw mut node) == 0 && destroy(node) == 0)
    }
}

/// The first of `names` in the folder of a file, or of what that links to.
fn beside(file: &Path, names: &[&str]) -> Option<PathBuf> {
    let places = [file.canonicalize().ok(), Some(file.into())].into_iter().flatten();
    let mut files =
        places.flat_map(|place| names.iter().map(move |name| place.with_file_name(name)));
    files.find(|file| file.is_file())
}

/// The file's stamp stands for its version, which only the loaded library could tell.
fn identity(file: &Path) -> Option<String> {
    let file = file.canonicalize().ok()?;
    let comgr = beside(&file, NAMES.comgr).and_then(|file| host::file_stamp(&file));
    Some(format!("{} {comgr:?} {}", host::file_stamp(&file)?, host::variables(&SETTINGS)))
}

/// The loaded library. It stays loaded, since it lives in a static.
struct Api {
    library: Library,
    /// How its functions' names start.
    prefix: &'static str,
    /// NVRTC's builtins, or hipRTC's comgr. Each is opened by name, and may be off the library path.
    companion: Option<Library>,
}

/// Calls the function `PREFIX name`, whose parameters have these types, and checks its result.
macro_rules! call {
    ($api:expr, $name:expr $(, $argument:expr => $type:ty)*) => {
        $api.function::<unsafe extern "C" fn($($type),*) -> c_int>($name)
            .and_then(|function| $api.check($name, function($($argument),*)))
    };
}

impl Api {
    fn load(dialect: Dialect, file: &Path) -> Result<Self, String> {
        let prefix = if dialect == Dialect::Hip { "hiprtc" } else { "nvrtc" };
        let mut api = Self { library: library::open(file)?, prefix, companion: None };
        let companion = if dialect == Dialect::Hip {
            beside(file, NAMES.comgr)
        } else {
            let (mut major, mut minor) = (0, 0);
            // SAFETY: the types are those of `nvrtc.h`.
            unsafe { call!(api, "Version", &mut major => &mut c_int, &mut minor => &mut c_int) }?;
            beside(file, &[&(NAMES.nvrtc_builtins)(major, minor)])
        };
        api.companion = companion.map(|file| library::open(&file)).transpose()?;
        Ok(api)
    }

    /// # Safety
    /// `F` is the function's type.
    unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, String> {
        // SAFETY: the caller's promise.
        let symbol = unsafe { self.library.get(format!("{}{name}", self.prefix).as_bytes()) };
        symbol.map(|symbol| *symbol).map_err(|why| format!("the compiler is too old: {why}"))
    }

    fn check(&self, name: &str, status: c_int) -> Result<(), String> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: the type is that of both headers, and the text is static.
        let text = unsafe {
            let describe: unsafe extern "C" fn(c_int) -> *const c_char =
                self.function("GetErrorString")?;
            describe(status).as_ref().map(|text| CStr::from_ptr(text).to_string_lossy())
        };
        Err(format!("{}{name} failed with {status} ({})", self.prefix, text.unwrap_or_default()))
    }

    /// The option that names the architecture, and what the compiler then calls its output.
    fn target(&self, arch: Arch) -> Result<(String, &'static str), String> {
        let Some(wanted) = arch.capability() else {
            // hipRTC crashes on an architecture or a feature that it does not know.
            if self.companion.as_ref().and_then(|comgr| comgr_knows(comgr, arch)) == Some(false) {
                return Err(format!("this hipRTC does not know {arch}; a newer ROCm may"));
            }
            return Ok((format!("--offload-arch={arch}"), "Code"));
        };
        let mut count = 0;
        // SAFETY: the types are those of `nvrtc.h`, and the list has the length that it asked for.
        let known = unsafe {
            call!(self, "GetNumSupportedArchs", &mut count => &mut c_int)?;
            let mut known = vec![0; count.try_into().unwrap_or(0)];
            call!(self, "GetSupportedArchs", known.as_mut_ptr() => *mut u32)?;
            known
        };
        match known.iter().filter(|&&known| known <= wanted).max() {
            Some(&best) if best == wanted => Ok((format!("--gpu-architecture={arch}"), "CUBIN")),
            // The driver compiles PTX for a GPU that is newer than NVRTC.
            Some(best) => Ok((format!("--gpu-architecture=compute_{best}"), "PTX")),
            None => Err(format!("{arch} is too old for this NVRTC, which knows {known:?}")),
        }
    }

    /// One of a program's outputs.
    ///
    /// # Safety
    /// The program is this library's, and alive.
    unsafe fn output(&self, program: Program, what: &str) -> Result<Vec<u8>, String> {
        let mut size = 0;
        // SAFETY: the types are those of both headers, and there is room for the size and a NUL.
        unsafe {
            call!(self, &format!("Get{what}Size"), program => Program, &mut size => &mut usize)?;
            let mut bytes = vec![0; size + 1];
            if size > 0 {
                call!(self, &format!("Get{what}"), program => Program, bytes.as_mut_ptr() => *mut u8)?;
            }
            bytes.truncate(size);
            Ok(bytes)
        }
    }

    fn compile(&self, source: &str, arch: Arch) -> Result<Vec<u8>, String> {
        let text = |text: &str| CString::new(text).map_err(|_| "the source has a NUL".to_owned());
        let (target, output) = self.target(arch)?;
        let options =
            arch.gpu().description().compiler_options.iter().copied().chain([target.as_str()]);
        let options: Vec<_> = options.map(text).collect::<Result<_, _>>()?;
        let options = Vec::from_iter(options.iter().map(|option| option.as_ptr()));
        let (source, name, none) = (text(source)?, c"kernels.cu".as_ptr(), ptr::null());
        let mut program = ptr::null_mut();
        // SAFETY: the types are those of both headers. The texts outlive the program, which is
        // used only between its creation and its destruction.
        unsafe {
            let create: Create = self.function("CreateProgram")?;
            let status = create(&raw mut program, source.as_ptr(), name, 0, none, none);
            self.check("CreateProgram", status)?;
            let (count, list) = (options.len() as c_int, options.as_ptr());
            let image =
                call!(self, "CompileProgram", program => Program, count => c_int, list => Texts)
                    .and_then(|()| self.output(program, output))
                    .map_err(|why| {
                        let log = self.output(program, "ProgramLog").unwrap_or_default();
                        let log = String::from_utf8_lossy(&log[..log.len().min(MAX_LOG)]);
                        format!("{why} for {arch}:\n{}", log.trim_end_matches(['\0', '\n']))
                    });
            let destroyed = call!(self, "DestroyProgram", &mut program => &mut Program);
            image.and_then(|image| destroyed.map(|()| image))
        }
    }
}
