//! Modules, each loaded on one device, and the kernels and variables in them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use unirt_cuda_sys::*;
use unirt_sim_engine::{Handles, Kind, engine};
use unirt_sim_simt as simt;

use super::device::{Device, RESIDENT_BLOCKS, RESIDENT_THREADS};
use super::{Vendor, stale, stream};
use crate::error::{Code, Result, require};

pub struct Module {
    device: Device,
    code: simt::Module,
    /// The handles that have been given out, by name.
    kernels: Mutex<BTreeMap<String, usize>>,
    /// The addresses that have been given out.
    variables: Mutex<BTreeSet<usize>>,
}

pub struct Kernel {
    pub device: Device,
    pub module: usize,
    pub name: CString,
    pub code: simt::Function,
    /// The most dynamic shared memory that a launch may have.
    pub dynamic_shared: AtomicUsize,
}

static MODULES: Handles<Module> = Handles::new("module");
static KERNELS: Handles<Kernel> = Handles::new("kernel of a module");

/// # Safety
/// `image` is null, a C string or a whole binary file.
pub unsafe fn load(vendor: Vendor, image: usize) -> Result<usize> {
    let device = vendor.current()?;
    device.health()?;
    require!(image != 0, Value, "the image is null");
    // SAFETY: the caller's promise.
    let code = unsafe { simt::Module::load(image as _) }.map_err(|error| {
        if !matches!(error, simt::LoadError::Foreign) {
            eprintln!("unirt-sim: {error}");
        }
        Code::Image
    })?;
    let (theirs, ours) = (code.arch(), device.arch());
    let runs_here = match theirs.capability().zip(ours.capability()) {
        Some((theirs, ours)) => theirs == ours || theirs < ours && code.arch().is_virtual(),
        None => theirs.name() == ours.name(),
    };
    runs_here.then_some(()).ok_or(Code::NoBinary)?;
    if vendor == Vendor::Cuda {
        // The real driver waits here, for kernels and for host functions.
        stream::drain(device)?;
    }
    let (kernels, variables) = Default::default();
    Ok(MODULES.insert(Module { device, code, kernels, variables }))
}

/// CUDA first waits for the module's device. HIP does not.
pub fn unload(handle: usize) -> Result {
    let device = Module::get(handle)?.device;
    let health = match device.vendor {
        Vendor::Cuda => device.must_be_current("module").map(|()| stream::drain(device))?,
        Vendor::Hip => device.health(),
    };
    let module = MODULES.remove(handle).map_err(stale)?;
    for &kernel in module.kernels.lock().values() {
        KERNELS.remove(kernel).map_err(stale)?;
    }
    for &address in module.variables.lock().iter() {
        engine().memory.free(address).map_err(stale)?;
    }
    health
}

/// The handle of a module's kernel.
pub fn kernel(handle: usize, name: &str) -> Result<usize> {
    let module = Module::get(handle)?;
    let (device, mut kernels) = (module.device, module.kernels.lock());
    device.vendor.current().and(device.health())?;
    if let Some(&known) = kernels.get(name) {
        return Ok(known);
    }
    let mut code = module.code.function(name).ok_or(Code::NotFound)?;
    code.location = simt::Location { is_remote, device: device.index };
    let dynamic_shared = device.shared_bytes().saturating_sub(code.static_shared_bytes()).into();
    let c_name = CString::new(name).unwrap_or_default();
    let new = KERNELS.insert(Kernel { device, module: handle, name: c_name, code, dynamic_shared });
    kernels.insert(name.into(), new);
    Ok(new)
}

extern "C" fn is_remote(device: usize, address: usize) -> bool {
    engine().memory.find(address).is_some_and(|it| it.kind != Kind::Device || it.device != device)
}

impl Module {
    pub fn get(handle: usize) -> Result<Arc<Self>> {
        MODULES.get(handle).map_err(stale)
    }

    pub fn kernel_names(&self) -> Vec<String> {
        self.code.kernels().map(String::from).collect()
    }

    /// The address and size of a variable, which copies can then reach.
    pub fn variable(&self, name: &str) -> Result<(usize, usize)> {
        self.device.vendor.current().and(self.device.health())?;
        let simt::Global { address, size } = self.code.global(name).ok_or(Code::NotFound)?;
        let address = address as usize;
        if engine().memory.adopt(Kind::Device, self.device.index, address..address + size) {
            self.variables.lock().insert(address);
        }
        Ok((address, size))
    }
}

impl Kernel {
    pub fn get(handle: usize) -> Result<Arc<Self>> {
        KERNELS.get(handle).map_err(stale)
    }

    /// HIP's attributes are the first of CUDA's, with the same numbers.
    pub fn attribute(&self, which: CUfunction_attribute) -> Result<i32> {
        let count =
            self.device.vendor.pick(CU_FUNC_ATTRIBUTE_MAX, unirt_hip_sys::HIP_FUNC_ATTRIBUTE_MAX);
        require!(which < count, Value, "there is no attribute {which}");
        Ok(match which {
            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK => self.code.max_threads() as i32,
            CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES => self.code.static_shared_bytes() as i32,
            CU_FUNC_ATTRIBUTE_NUM_REGS => self.code.registers() as i32,
            CU_FUNC_ATTRIBUTE_PTX_VERSION | CU_FUNC_ATTRIBUTE_BINARY_VERSION => 90,
            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => {
                self.dynamic_shared.load(Relaxed) as i32
            }
            _ => 0,
        })
    }

    /// How many blocks of this size, with this much dynamic shared memory, a multiprocessor runs at
    /// once. None, if it could not be launched so.
    pub fn occupancy(&self, threads: i32, dynamic: usize) -> Result<i32> {
        require!(threads > 0, Value, "a block has {threads} threads");
        self.device.must_be_current("kernel").and(self.device.health())?;
        if threads as u32 > self.code.max_threads() || dynamic > self.dynamic_shared.load(Relaxed) {
            return Ok(0);
        }
        let threads = (threads as u32).next_multiple_of(self.device.arch().width()) as i32;
        let shared = (self.code.static_shared_bytes() + dynamic).max(1);
        let by_memory = (self.device.most_shared_bytes() / shared) as i32;
        let by_registers = (simt::REGISTER_FILE / self.code.registers()) as i32 / threads;
        Ok(RESIDENT_BLOCKS.min(RESIDENT_THREADS / threads).min(by_memory).min(by_registers))
    }

    pub fn allow_dynamic_shared(&self, bytes: i32) -> Result {
        let most = self.device.most_shared_bytes().saturating_sub(self.code.static_shared_bytes());
        require!(bytes as usize <= most, Value, "{bytes} bytes of shared memory, of {most}");
        self.dynamic_shared.store(bytes as usize, Relaxed);
        self.device.health()
    }
}
