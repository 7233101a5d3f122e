//! Launches: their limits, their parameters, and what a kernel's fault does to its device.

use std::ffi::c_void;
use std::slice;
use std::sync::atomic::Ordering::Relaxed;

use unirt_sim_engine::{Access, User, engine};
use unirt_sim_simt::{Fault, FaultKind, Function};

use super::Vendor;
use super::device::{MAX_BLOCK, MULTIPROCESSORS};
use super::module::{Kernel, Module};
use super::stream::{Stream, Work};
use crate::error::{Code, Codes, Result, require};

/// The keys of the `extra` list. It ends with 0 for CUDA and with 3 for HIP.
const BUFFER_POINTER: usize = 1;
const BUFFER_SIZE: usize = 2;

/// The arguments of a launch or a kernel node, but for the stream or the graph.
#[derive(Clone, Copy)]
pub struct Launch {
    pub kernel: usize,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared: u32,
    pub each: *mut *mut c_void,
    pub extra: *mut *mut c_void,
    /// Whether all of its blocks run at once.
    pub is_cooperative: bool,
}

impl Launch {
    /// # Safety
    /// The lists of parameters are as the vendor asks, and the kernel touches only what it may.
    pub unsafe fn enqueue(self, stream: Stream) -> Result {
        stream.device.must_be_current("stream")?;
        Kernel::get(self.kernel)?.device.must_be_current("kernel")?;
        // SAFETY: the caller's promise.
        stream.enqueue(unsafe { self.prepare() }?).map(drop)
    }

    /// Checks it, and copies its parameters.
    ///
    /// # Safety
    /// As for [`Self::enqueue`].
    pub unsafe fn prepare(self) -> Result<Work> {
        let (kernel, memory) = (Kernel::get(self.kernel)?, &engine().memory);
        let (Self { grid, block, shared, is_cooperative, .. }, device) = (self, kernel.device);
        self.check_limits(&kernel)?;
        // SAFETY: the caller's promise.
        let parameters = unsafe { self.parameters(device.vendor, &kernel.code) }?;
        let used = pointers(&kernel.code, &parameters);
        let mut found = used.iter().filter_map(|&address| memory.find(address));
        let reaches = found.all(|found| memory.reaches(device.index, &found));
        require!(reaches, Address, "a parameter points at a device that is no peer");
        let run = move || {
            let may_read =
                |at| memory.space.permits(User::Device(device.index), at, 1, Access::Read);
            let gone = || {
                let module = Module::get(kernel.module).is_err().then_some("module");
                let is_gone = |&at: &usize| memory.find(at).is_none() || may_read(at).is_err();
                module.or(used.iter().any(is_gone).then_some("memory"))
            };
            let mut fault = None;
            if gone().is_none() {
                let run = if is_cooperative { Function::run_together } else { Function::run };
                let seed = engine().scheduler.random();
                // SAFETY: the caller's promise.
                let run = || unsafe {
                    run(&kernel.code, grid, block, shared as usize, &parameters, seed)
                };
                fault = memory.run_kernel(device.index, run).err();
            }
            let Some(Fault { kind, message }) = fault.or_else(|| {
                let message = format!(
                    "the {} of {:?} went before it was done, or is out of its reach",
                    gone()?,
                    kernel.name
                );
                Some(Fault { kind: FaultKind::Address, message })
            }) else {
                return Ok(());
            };
            if device.vendor == Vendor::Hip && kind == FaultKind::Trap {
                eprintln!("unirt-sim: {message}, for which ROCm 6 aborts");
                std::process::abort();
            }
            device.will_fail_with(code_of(kind));
            // A program may trap or assert. The other faults are undefined behaviour.
            if !matches!(kind, FaultKind::Trap | FaultKind::Assert) {
                engine().ledger.forbidden(&message);
            }
            Err(message)
        };
        Ok(Work::new(device, run))
    }

    fn check_limits(&self, kernel: &Kernel) -> Result {
        let (Self { grid, block, shared, .. }, device) = (*self, kernel.device);
        let within =
            |sizes: [u32; 3], most: [u32; 3]| (0..3).all(|i| (1..=most[i]).contains(&sizes[i]));
        require!(within(grid, device.max_grid()), Value, "the grid is {grid:?}");
        require!(within(block, device.max_block()), Value, "the block is {block:?}");
        let threads = block.iter().product::<u32>();
        require!(threads <= MAX_BLOCK, Value, "{block:?} is over {MAX_BLOCK} threads");
        let bound = kernel.code.bound();
        require!(threads <= bound, Bounds, "{block:?} is over the launch bounds of {bound}");
        let most = kernel.code.max_threads();
        require!(threads <= most, Resources, "the registers allow {most} threads, not {block:?}");
        let fits_32_bits = (0..3).all(|i| grid[i].checked_mul(block[i]).is_some());
        require!(
            device.vendor.pick(true, fits_32_bits),
            Value,
            "a dimension has 2³² threads or more"
        );
        let most = kernel.dynamic_shared.load(Relaxed);
        require!(shared as usize <= most, Value, "{shared} bytes of shared memory, of {most}");
        if self.is_cooperative {
            let each = kernel.occupancy(threads as i32, shared as usize)?;
            let most = (each * MULTIPROCESSORS) as u128;
            let fits = grid.map(u128::from).iter().product::<u128>() <= most;
            require!(fits, TooLarge, "{grid:?} is over the {most} blocks that can run at once");
        }
        Ok(())
    }

    /// Copies the parameters, which the caller may change as soon as the call returns.
    unsafe fn parameters(&self, vendor: Vendor, code: &Function) -> Result<Vec<u8>> {
        let size = code.parameter_bytes();
        require!(self.each.is_null() || self.extra.is_null(), Value, "parameters are given twice");
        if self.extra.is_null() {
            require!(size == 0 || !self.each.is_null(), Value, "the parameters are missing");
            let mut bytes = vec![0; size];
            for (index, parameter) in code.parameters().iter().enumerate() {
                // SAFETY: the list has a pointer to the value of each parameter.
                let value = unsafe {
                    slice::from_raw_parts((*self.each.add(index)).cast(), parameter.size)
                };
                bytes[parameter.offset..][..parameter.size].copy_from_slice(value);
            }
            return Ok(bytes);
        }
        let (mut buffer, mut given, mut entry) = (None, None, self.extra);
        // SAFETY: the list is of keys and values, up to the key that ends it.
        unsafe {
            while *entry as usize != vendor.pick(0, 3) {
                match *entry as usize {
                    BUFFER_POINTER => buffer = Some((*entry.add(1)).cast::<u8>()),
                    BUFFER_SIZE => given = (*entry.add(1)).cast::<usize>().as_ref().copied(),
                    key => return Err(Code::Value.because(format!("`extra` has the key {key}"))),
                }
                entry = entry.add(2);
            }
        }
        let missing = || Code::Value.because("`extra` lacks the buffer or its size");
        let (buffer, given) = buffer.zip(given).ok_or_else(missing)?;
        // HIP's documents allow the padding at the end of a structure.
        let fits = (size..=vendor.pick(size, size.next_multiple_of(16))).contains(&given);
        require!(fits, Resources, "the kernel takes {size} bytes of parameters, not {given}");
        // SAFETY: the buffer has at least this size.
        Ok((0..size).map(|offset| unsafe { *buffer.add(offset) }).collect())
    }
}

/// The parameters of a pointer's size that point into an allocation.
fn pointers(code: &Function, bytes: &[u8]) -> Vec<usize> {
    let values = code.parameters().iter().map(|p| &bytes[p.offset..][..p.size]);
    let addresses = values.filter_map(|value| value.try_into().ok().map(usize::from_ne_bytes));
    addresses.filter(|&address| engine().memory.find(address).is_some()).collect()
}

fn code_of(fault: FaultKind) -> Code {
    match fault {
        FaultKind::Assert => Code::Assert,
        FaultKind::Misaligned => Code::Misaligned,
        FaultKind::Address => Code::Address,
        _ => Code::Launch,
    }
}
