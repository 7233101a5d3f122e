//! A loaded image, and the kernels and variables in it.

use crate::{
    Arch, Dialect, Fault, FaultKind, MAX_DYNAMIC_SHARED, MAX_THREADS, image,
    launch::{Launch, Member},
    registers,
};
use libloading::Library;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::{
    ffi::{CStr, c_char},
    io::Write,
    ops::Range,
    slice,
    sync::Arc,
};

/// Why an image was not loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// It was not made by [`compile`](crate::compile), or is damaged.
    #[error("the image was not made by the simulated compiler")]
    Foreign,
    /// Its temporary file was not written.
    #[error("cannot write the image to a temporary file: {0}")]
    File(#[from] std::io::Error),
    /// The system's loader refused it.
    #[error("cannot load the image: {0}")]
    Loader(#[from] libloading::Error),
}

/// A loaded image, with global variables of its own. Its functions keep it loaded.
#[derive(Clone)]
pub struct Module(Arc<Loaded>);

struct Loaded {
    library: Library,
    arch: Arch,
    symbols: Vec<image::Symbol>,
    /// Held by a launch whose blocks run at once, since the shim has one barrier for grids.
    grid_barrier: parking_lot::Mutex<()>,
}

/// A `__device__` or `__constant__` variable.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// Where it is, for as long as the module is loaded.
    pub address: *mut u8,
    /// In bytes.
    pub size: usize,
}

/// Where a kernel's parameter is in the block of them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Parameter {
    /// In bytes.
    pub offset: usize,
    /// In bytes.
    pub size: usize,
}

/// Runs threads of a kernel, with these parameters, until none is left to start. It returns the
/// scheduler's stack pointer.
pub(crate) type Entry = unsafe extern "C" fn(*const u8) -> usize;

/// `__sim::Kernel` of the shim.
#[repr(C)]
struct Description {
    entry: Entry,
    /// Its launch bounds, or 0.
    bound: u32,
    live_words: u32,
    /// The functions and variables that it uses, with spaces between.
    uses: *const c_char,
    count: usize,
    parameters: [Parameter; 0],
}

impl Module {
    /// Loads what `nvrtcGetCUBIN`, `nvrtcGetPTX` or `hiprtcGetCode` gave.
    ///
    /// # Errors
    /// If it is anything else.
    ///
    /// # Safety
    /// `image` is a C string or a whole binary file.
    pub unsafe fn load(image: *const u8) -> Result<Self, LoadError> {
        // SAFETY: the caller's promise.
        let bytes = unsafe { image::read(image) }.ok_or(LoadError::Foreign)?;
        let symbols = image::symbols(&bytes).ok_or(LoadError::Foreign)?;
        let arch = symbols.iter().find_map(|symbol| symbol.name.strip_prefix("__sim_arch_"));
        let arch = arch.and_then(Arch::parse).ok_or(LoadError::Foreign)?;
        // The system's loader would share the variables of one file that is loaded twice.
        let mut file = tempfile::Builder::new().prefix("unirt-sim-").rand_bytes(12).tempfile()?;
        file.write_all(&bytes)?;
        // SAFETY: the image is ours, so has no code that runs on loading.
        let library = unsafe { Library::new(file.path()) }?;
        Ok(Self(Arc::new(Loaded { library, arch, symbols, grid_barrier: ().into() })))
    }

    /// What it was compiled for.
    pub fn arch(&self) -> &Arch {
        &self.0.arch
    }

    /// The names of its kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.0.symbols.iter().filter_map(|symbol| symbol.name.strip_prefix("__sim_kernel_"))
    }

    /// The `extern "C"` kernel of this name.
    pub fn function(&self, name: &str) -> Option<Function> {
        let address = self.address(&format!("__sim_kernel_{name}"))?.cast::<Description>();
        // SAFETY: the shim defines this symbol as a description, followed by its parameters.
        let (description, uses, parameters) = unsafe {
            let parameters = (&raw const (*address).parameters).cast::<Parameter>();
            let parameters = slice::from_raw_parts(parameters, (*address).count);
            (&*address, CStr::from_ptr((*address).uses).to_string_lossy(), parameters)
        };
        let shared = self.0.symbols.iter().filter(|symbol| {
            symbol.info & 15 == image::THREAD_LOCAL
                && uses.split(' ').any(|name| name == outermost_name(&symbol.name))
        });
        let state = self.0.symbols.iter().find(|symbol| symbol.name == "__sim_state")?.value;
        let from_state = |symbol: &image::Symbol| {
            let start = symbol.value as isize - state as isize;
            start..start + symbol.size as isize
        };
        // Without launch bounds, NVRTC gives a kernel the registers that it wants, and hipRTC as
        // many as the largest block can have.
        let bound = if description.bound == 0 { MAX_THREADS } else { description.bound };
        let is_free = description.bound == 0 && self.arch().dialect() == Dialect::Cuda;
        let registers =
            registers::allotted(description.live_words, if is_free { 1 } else { bound });
        Some(Function {
            module: self.clone(),
            name: name.to_owned(),
            entry: description.entry,
            bound,
            registers,
            parameters: parameters.to_vec(),
            shared: shared.map(from_state).collect(),
            location: crate::Location::default(),
        })
    }

    /// The variable of this name.
    pub fn global(&self, name: &str) -> Option<Global> {
        let mut symbols = self.0.symbols.iter();
        let symbol = symbols.find(|s| s.name == name && s.info == image::GLOBAL_OBJECT)?;
        Some(Global { address: self.address(name)?, size: symbol.size })
    }

    /// For a thread-local variable, that of the calling thread.
    pub(crate) fn address(&self, name: &str) -> Option<*mut u8> {
        // SAFETY: any symbol is an address.
        unsafe { self.0.library.get(name.as_bytes()) }.ok().map(|symbol| *symbol)
    }
}

/// The name of a variable, or of the function that it is declared in, from its mangled symbol.
fn outermost_name(symbol: &str) -> &str {
    let name = symbol.strip_prefix("_Z").and_then(|rest| {
        let rest = rest.trim_start_matches(['Z', 'L', 'N']);
        let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    });
    name.unwrap_or(symbol)
}

/// The most blocks that run at once.
const MAX_TOGETHER: u128 = 256;

/// A kernel.
#[derive(Clone)]
pub struct Function {
    pub(crate) module: Module,
    name: String,
    pub(crate) entry: Entry,
    bound: u32,
    registers: u32,
    parameters: Vec<Parameter>,
    /// Its `__shared__` variables, as offsets from `__sim_state`.
    pub(crate) shared: Vec<Range<isize>>,
    /// Where it runs.
    pub location: crate::Location,
}

impl Function {
    /// Its parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The size of the block of its parameters.
    pub fn parameter_bytes(&self) -> usize {
        self.parameters.last().map_or(0, |last| last.offset + last.size)
    }

    /// The size of the `__shared__` variables that it uses.
    pub fn static_shared_bytes(&self) -> usize {
        self.shared.iter().map(Range::len).sum()
    }

    /// Its launch bounds, or else [`MAX_THREADS`].
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The registers of each thread.
    pub fn registers(&self) -> u32 {
        self.registers
    }

    /// The most threads in a block: those within its [bound](Self::bound) whose registers fit.
    pub fn max_threads(&self) -> u32 {
        self.bound.min(registers::threads_that_fit(self.registers))
    }

    /// Runs a grid to its end on the calling thread, in an order that `seed` chooses. Several
    /// threads may do so at once.
    ///
    /// # Errors
    /// The first fault. The launch stops there.
    ///
    /// # Safety
    /// The kernel must touch only memory that it may.
    pub unsafe fn run(
        &self,
        grid: [u32; 3],
        block: [u32; 3],
        dynamic_shared: usize,
        parameters: &[u8],
        seed: u64,
    ) -> Result<(), Fault> {
        // SAFETY: the caller's promise.
        unsafe { self.run_as(None, [grid, block], dynamic_shared, parameters, seed) }
    }

    /// As [`Self::run`], with a host thread for each block, so that blocks can wait for each other.
    ///
    /// # Errors
    /// A fault of one of the blocks, which stops them all.
    ///
    /// # Safety
    /// As for [`Self::run`].
    pub unsafe fn run_together(
        &self,
        grid: [u32; 3],
        block: [u32; 3],
        dynamic_shared: usize,
        parameters: &[u8],
        seed: u64,
    ) -> Result<(), Fault> {
        let blocks = grid.map(u128::from).iter().product::<u128>();
        if !(1..=MAX_TOGETHER).contains(&blocks) {
            let message = format!("kernel {}: the grid {grid:?} cannot run at once", self.name);
            return Err(Fault { kind: FaultKind::Launch, message });
        }
        let _turn = self.module.0.grid_barrier.lock();
        let has_failed = &AtomicBool::new(false);
        let run = |index| {
            let member = Some(Member { block: index, has_failed });
            // SAFETY: the caller's promise.
            unsafe { self.run_as(member, [grid, block], dynamic_shared, parameters, seed ^ index) }
                .inspect_err(|_| has_failed.store(true, Relaxed))
        };
        thread::scope(|scope| {
            let threads =
                Vec::from_iter((0..blocks as u64).map(|index| scope.spawn(move || run(index))));
            threads.into_iter().try_for_each(|it| it.join().expect("a block does not panic"))
        })
    }

    unsafe fn run_as(
        &self,
        member: Option<Member<'_>>,
        [grid, block]: [[u32; 3]; 2],
        dynamic_shared: usize,
        parameters: &[u8],
        seed: u64,
    ) -> Result<(), Fault> {
        let [blocks, threads] =
            [grid, block].map(|size| size.map(u128::from).iter().product::<u128>());
        let named = |fault: Fault| Fault {
            message: format!("kernel {}: {}", self.name, fault.message),
            ..fault
        };
        let refusal = if threads == 0 || threads > self.max_threads().into() {
            format!("a block has 1 to {} threads, not {block:?}", self.max_threads())
        } else if blocks == 0 || blocks > i64::MAX as u128 {
            format!("the grid {grid:?} is empty or too large")
        } else if dynamic_shared > MAX_DYNAMIC_SHARED {
            format!("{dynamic_shared} bytes of dynamic shared memory are too many")
        } else if parameters.len() < self.parameter_bytes() {
            format!("it takes {} bytes, not {}", self.parameter_bytes(), parameters.len())
        // SAFETY: the caller's promise.
        } else if let Some(launch) = unsafe { Launch::new(self, parameters, seed, member) } {
            return launch.run(grid, block, dynamic_shared).map_err(named);
        } else {
            LoadError::Foreign.to_string()
        };
        Err(named(Fault { kind: FaultKind::Launch, message: refusal }))
    }
}
