//! The CUDA face: the driver API of CUDA 13.0, on devices like an H100.

#![allow(non_snake_case, clippy::too_many_arguments, reason = "CUDA's functions")]

mod address_space;
mod graph;

use std::ffi::{c_char, c_void};
use std::slice;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use unirt_cuda_sys::*;
use unirt_sim_engine::{Extent, FromC, Kind, Memory, engine};

use self::address_space::*;
use self::graph::*;
use crate::call::{Out, given};
use crate::error::{Code, Codes, Result, require};
use crate::model::Vendor;
use crate::model::device::{
    Device, MAX_BLOCK, MAX_PITCH, MULTIPROCESSORS, RESIDENT_BLOCKS, RESIDENT_THREADS,
};
use crate::model::event::{self, Event};
use crate::model::launch::Launch;
use crate::model::memory::{self, Side};
use crate::model::module::{self, Kernel, Module};
use crate::model::stream::{self, Stream};

pub mod exports {
    use std::ffi::*;

    use unirt_cuda_sys::*;

    functions!(export);
}

const VENDOR: Vendor = Vendor::Cuda;
/// The handle of the first device's primary context. There are no other contexts.
const FIRST_CONTEXT: usize = 0x0050_0000_0000;

static STARTED: AtomicBool = AtomicBool::new(false);
/// A bit for each device whose primary context has been retained.
static RETAINED: AtomicU32 = AtomicU32::new(0);

fn check_started(name: &str) -> Result {
    let is_allowed = STARTED.load(Relaxed) || matches!(name, "cuInit" | "cuDriverGetVersion");
    require!(is_allowed, NotInitialized, "cuInit has not succeeded");
    Ok(())
}

fn context_of(device: usize) -> CUcontext {
    (FIRST_CONTEXT + 16 * device) as CUcontext
}

fn device_of(context: usize) -> Result<Device> {
    let is_it =
        |&i: &usize| RETAINED.load(Relaxed) >> i & 1 == 1 && context_of(i) as usize == context;
    let unknown = || Code::Context.because(format!("{context:#x} is not a retained context"));
    Ok(Device { vendor: VENDOR, index: (0..32).find(is_it).ok_or_else(unknown)? })
}

fn stream(handle: usize) -> Result<Stream> {
    Stream::get(VENDOR, handle)
}

fn cuGetErrorName(error: CUresult, name: Out<*const c_char>) -> Result {
    name.put(Code::name(error, VENDOR).ok_or(Code::Value)?.as_ptr())
}

fn cuInit(flags: u32) -> Result {
    require!(flags == 0, Value, "the flags must be 0");
    crate::call::shut_down_at_exit();
    (engine().settings.devices > 0)
        .then(|| STARTED.store(true, Relaxed))
        .ok_or(Code::NoDevice.into())
}

fn cuDriverGetVersion(version: Out<i32>) -> Result {
    version.put(13_000)
}

fn cuDeviceGet(device: Out<CUdevice>, ordinal: i32) -> Result {
    device.put(VENDOR.device(ordinal)?.index as CUdevice)
}

fn cuDeviceGetCount(count: Out<i32>) -> Result {
    count.put(engine().settings.devices as i32)
}

unsafe fn cuDeviceGetName(name: Out<c_char>, capacity: i32, device: CUdevice) -> Result {
    // SAFETY: the caller says how much room there is.
    unsafe { name.put_text(capacity, &VENDOR.device(device)?.name()) }
}

unsafe fn cuDeviceGetPCIBusId(id: Out<c_char>, capacity: i32, device: CUdevice) -> Result {
    // SAFETY: the caller says how much room there is.
    unsafe { id.put_text(capacity, &VENDOR.device(device)?.pci_address()) }
}

fn cuDeviceGetUuid_v2(uuid: Out<CUuuid>, device: CUdevice) -> Result {
    uuid.put(CUuuid { bytes: VENDOR.device(device)?.uuid() })
}

fn cuDeviceTotalMem_v2(bytes: Out<usize>, device: CUdevice) -> Result {
    VENDOR.device(device).and_then(|_| bytes.put(Memory::CAPACITY))
}

fn cuDeviceGetAttribute(value: Out<i32>, which: CUdevice_attribute, device: CUdevice) -> Result {
    let device = VENDOR.device(device)?;
    require!((1..CU_DEVICE_ATTRIBUTE_MAX).contains(&which), Value, "there is no attribute {which}");
    let side = |first, sides: [u32; 3]| sides[(which - first) as usize] as i32;
    value.put(match which {
        CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK => MAX_BLOCK as i32,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X..=CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z => {
            side(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, device.max_block())
        }
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X..=CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z => {
            side(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, device.max_grid())
        }
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK => device.shared_bytes() as i32,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN => device.most_shared_bytes() as i32,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR => 228 << 10,
        CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY
        | CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK
        | CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR => 64 << 10,
        CU_DEVICE_ATTRIBUTE_WARP_SIZE => 32,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR => RESIDENT_BLOCKS,
        CU_DEVICE_ATTRIBUTE_MAX_PITCH => MAX_PITCH as i32,
        CU_DEVICE_ATTRIBUTE_CLOCK_RATE | CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE => 1_000_000,
        CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT => memory::ALIGNMENT as i32,
        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT => MULTIPROCESSORS,
        CU_DEVICE_ATTRIBUTE_PCI_BUS_ID => device.pci_bus(),
        CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH => 5120,
        CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE => 50 << 20,
        CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR => RESIDENT_THREADS,
        CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT => 3,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR => 9,
        CU_DEVICE_ATTRIBUTE_GPU_OVERLAP
        | CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY
        | CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS
        | CU_DEVICE_ATTRIBUTE_ECC_ENABLED
        | CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING
        | CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY
        | CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS
        | CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH
        | CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM => 1,
        _ => 0,
    })
}

fn cuDevicePrimaryCtxRetain(context: Out<CUcontext>, device: CUdevice) -> Result {
    let index = VENDOR.device(device)?.index;
    RETAINED.fetch_or(1 << index, Relaxed);
    context.put(context_of(index))
}

fn cuCtxSetCurrent(context: usize) -> Result {
    VENDOR.set_current((context != 0).then(|| device_of(context)).transpose()?);
    Ok(())
}

fn cuCtxGetCurrent(context: Out<CUcontext>) -> Result {
    context.put(
        VENDOR.current_if_any().map_or(std::ptr::null_mut(), |device| context_of(device.index)),
    )
}

fn cuCtxGetDevice(device: Out<CUdevice>) -> Result {
    device.put(VENDOR.current()?.index as CUdevice)
}

fn cuCtxGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Result {
    VENDOR.current()?;
    least.offer(VENDOR.priorities().0);
    greatest.offer(VENDOR.priorities().1);
    Ok(())
}

fn cuDeviceCanAccessPeer(can: Out<i32>, device: CUdevice, peer: CUdevice) -> Result {
    can.put(VENDOR.device(device)?.can_reach(VENDOR.device(peer)?).into())
}

fn cuCtxEnablePeerAccess(peer: usize, flags: u32) -> Result {
    VENDOR.current()?.enable_peer(device_of(peer)?, flags)
}

fn cuCtxDisablePeerAccess(peer: usize) -> Result {
    VENDOR.current()?.disable_peer(device_of(peer)?)
}

fn cuDeviceGetP2PAttribute(value: Out<i32>, which: u32, from: CUdevice, to: CUdevice) -> Result {
    let is_linked = VENDOR.device(from)?.is_linked_to(VENDOR.device(to)?)?;
    let known = 1..=CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED;
    require!(known.contains(&which), Value, "there is no attribute {which}");
    let has =
        [CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED];
    value.put((is_linked && has.contains(&which)).into())
}

fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) -> Result {
    free.put(engine().memory.available(VENDOR.current()?.index))?;
    total.put(Memory::CAPACITY)
}

fn cuMemAlloc_v2(address: Out<CUdeviceptr>, size: usize) -> Result {
    address.make(|| Ok(memory::allocate(VENDOR, Kind::Device, size)? as _))
}

fn cuMemHostAlloc(address: Out<*mut c_void>, size: usize, flags: u32) -> Result {
    let known =
        CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
    require!(flags & !known == 0, Value, "{flags:#x} are not flags of host memory");
    address.make(|| Ok(memory::allocate(VENDOR, Kind::Host, size)? as _))
}

fn cuMemAllocManaged(address: Out<CUdeviceptr>, size: usize, flags: u32) -> Result {
    require!(
        matches!(flags, CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST),
        Value,
        "the flags are {flags:#x}"
    );
    address.make(|| Ok(memory::allocate(VENDOR, Kind::Shared, size)? as _))
}

fn cuMemFree_v2(address: usize) -> Result {
    memory::free(VENDOR, address, false)
}

fn cuMemFreeHost(address: usize) -> Result {
    memory::free(VENDOR, address, true)
}

unsafe fn cuPointerGetAttributes(
    count: u32,
    which: *mut CUpointer_attribute,
    values: *mut *mut c_void,
    address: usize,
) -> Result {
    require!(count > 0 && !which.is_null() && !values.is_null(), Value, "the lists are missing");
    let found = engine().memory.find(address);
    for index in 0..count as usize {
        // SAFETY: both lists have `count` entries.
        let (which, place) = unsafe { (*which.add(index), *values.add(index)) };
        let (is_wide, value) = pointer_attribute(which)?;
        let value = found.as_ref().map_or(0, |found| value(found, address));
        // SAFETY: each place has room for its attribute's type.
        unsafe {
            if is_wide {
                <Out<usize>>::from_c(place.cast::<usize>()).put(value)?;
            } else {
                <Out<u32>>::from_c(place.cast::<u32>()).put(value as u32)?;
            }
        }
    }
    Ok(())
}

type PointerAttribute = fn(&unirt_sim_engine::Allocation, usize) -> usize;

/// Whether an attribute has 64 bits, and how to find it.
fn pointer_attribute(which: CUpointer_attribute) -> Result<(bool, PointerAttribute)> {
    Ok(match which {
        CU_POINTER_ATTRIBUTE_CONTEXT => (true, |found, _| context_of(found.device) as usize),
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE => (false, |found, _| match found.kind {
            Kind::Host => CU_MEMORYTYPE_HOST as usize,
            Kind::Device | Kind::Shared => CU_MEMORYTYPE_DEVICE as usize,
        }),
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER => (true, |_, address| address),
        CU_POINTER_ATTRIBUTE_HOST_POINTER => {
            (true, |found, address| if found.kind == Kind::Device { 0 } else { address })
        }
        CU_POINTER_ATTRIBUTE_IS_MANAGED => (false, |found, _| (found.kind == Kind::Shared).into()),
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => (false, |found, _| found.device),
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR => (true, |found, _| found.bytes.start),
        CU_POINTER_ATTRIBUTE_RANGE_SIZE => (true, |found, _| found.bytes.len()),
        _ => return Err(Code::Value.because(format!("attribute {which} is not simulated"))),
    })
}

unsafe fn cuMemcpyAsync(to: usize, from: usize, size: usize, on: usize) -> Result {
    // SAFETY: the caller keeps pageable memory valid.
    unsafe { memory::copy(stream(on)?, Side::at(to), Side::at(from), [size, 1, 1]) }
}

/// One side of a copy, from its memory type with its two addresses, its origin, and its pitch and
/// height. A single row needs no pitch, and a single slice no height.
fn side(
    (kind, host, device): (CUmemorytype, usize, CUdeviceptr),
    [x, y, z]: [usize; 3],
    [pitch, height]: [usize; 2],
    [width, rows, slices]: Extent,
) -> Result<Side> {
    let (start, on_device) = match kind {
        CU_MEMORYTYPE_HOST => (host, Some(false)),
        CU_MEMORYTYPE_DEVICE => (device as usize, Some(true)),
        CU_MEMORYTYPE_UNIFIED => (device as usize, None),
        _ => return Err(Code::Value.because(format!("the memory type is {kind}"))),
    };
    let is_flat = height == 0 && z + slices <= 1;
    require!(is_flat || y + rows <= height, Value, "a height of {height} for {rows} rows at {y}");
    let mut side = match pitch {
        0 if y + rows <= 1 && z + slices <= 1 => Side::at(start + x),
        _ => Side::pitched(start + (z * height + y) * pitch, pitch, x, width)?,
    };
    (side.on_device, side.region.slice_pitch) = (on_device, height * pitch);
    Ok(side)
}

unsafe fn cuMemcpy2DAsync_v2(copy: Option<&CUDA_MEMCPY2D>, on: usize) -> Result {
    let c = given(copy)?;
    let extent = [c.WidthInBytes, c.Height, 1];
    let to = (c.dstMemoryType, c.dstHost as _, c.dstDevice);
    let to = side(to, [c.dstXInBytes, c.dstY, 0], [c.dstPitch, 0], extent)?;
    let from = (c.srcMemoryType, c.srcHost as _, c.srcDevice);
    let from = side(from, [c.srcXInBytes, c.srcY, 0], [c.srcPitch, 0], extent)?;
    // SAFETY: the caller keeps pageable memory valid.
    unsafe { memory::copy(stream(on)?, to, from, extent) }
}

fn cuMemsetD8Async(to: usize, value: u8, count: usize, on: usize) -> Result {
    memory::fill(stream(on)?, to, [value], count)
}

fn cuMemsetD16Async(to: usize, value: u16, count: usize, on: usize) -> Result {
    memory::fill(stream(on)?, to, value.to_ne_bytes(), count)
}

fn cuMemsetD32Async(to: usize, value: u32, count: usize, on: usize) -> Result {
    memory::fill(stream(on)?, to, value.to_ne_bytes(), count)
}

fn cuMemPrefetchAsync(address: usize, size: usize, to: CUdevice, on: usize) -> Result {
    memory::prefetch(stream(on)?, address, size, to)
}

fn cuMemAdvise(address: usize, size: usize, advice: CUmem_advise, device: CUdevice) -> Result {
    memory::advise(VENDOR, address, size, advice, device)
}

fn cuStreamCreateWithPriority(stream: Out<CUstream>, flags: u32, priority: i32) -> Result {
    stream.make(|| Ok(stream::create(VENDOR, flags, priority)? as _))
}

fn cuStreamDestroy_v2(stream: usize) -> Result {
    stream::destroy(VENDOR, stream)
}

fn cuStreamGetCtx(stream: usize, context: Out<CUcontext>) -> Result {
    context.put(context_of(Stream::device_of(VENDOR, stream)?.index))
}

fn cuStreamWaitEvent(on: usize, event: usize, flags: u32) -> Result {
    Event::get(event)?.hold(stream(on)?, flags)
}

/// The devices can neither wait for a cleared bit nor flush remote writes.
fn cuStreamWaitValue32_v2(on: usize, at: usize, value: u32, flags: u32) -> Result {
    let test: fn(u32, u32) -> bool = match flags {
        CU_STREAM_WAIT_VALUE_GEQ => |word, value| word.wrapping_sub(value).cast_signed() >= 0,
        CU_STREAM_WAIT_VALUE_EQ => |word, value| word == value,
        CU_STREAM_WAIT_VALUE_AND => |word, value| word & value != 0,
        _ => return Err(Code::NotSupported.because(format!("the flags are {flags:#x}"))),
    };
    memory::wait_for(stream(on)?, at, move |word| test(word, value))
}

fn cuStreamQuery(on: usize) -> Result {
    stream(on)?.query()
}

fn cuStreamSynchronize(on: usize) -> Result {
    stream(on)?.synchronize()
}

unsafe fn cuLaunchHostFunc(on: usize, function: CUhostFn, data: usize) -> Result {
    // SAFETY: the caller asks for just this.
    unsafe { stream(on)?.call_host(function, data) }
}

fn cuEventCreate(event: Out<CUevent>, flags: u32) -> Result {
    event.make(|| Ok(event::create(VENDOR, flags)? as _))
}

fn cuEventDestroy_v2(event: usize) -> Result {
    event::destroy(event)
}

fn cuEventRecord(event: usize, on: usize) -> Result {
    Event::get(event)?.record(stream(on)?)
}

fn cuEventQuery(event: usize) -> Result {
    Event::get(event)?.query()
}

fn cuEventSynchronize(event: usize) -> Result {
    Event::get(event)?.synchronize()
}

fn cuEventElapsedTime(milliseconds: Out<f32>, start: usize, end: usize) -> Result {
    milliseconds.put(Event::get(start)?.until(&*Event::get(end)?)?)
}

unsafe fn cuModuleLoadDataEx(
    module: Out<CUmodule>,
    image: usize,
    count: u32,
    options: *mut CUjit_option,
    values: usize,
) -> Result {
    if count > 0 {
        require!(!options.is_null() && values != 0, Value, "the options are missing");
        // SAFETY: the list has `count` entries.
        let options = unsafe { slice::from_raw_parts(options, count as usize) };
        require!(
            options.iter().all(|&key| key < CU_JIT_NUM_OPTIONS),
            Value,
            "an option is unknown"
        );
    }
    // SAFETY: the caller gives a whole image.
    module.make(|| Ok(unsafe { module::load(VENDOR, image) }? as _))
}

fn cuModuleUnload(module: usize) -> Result {
    module::unload(module)
}

fn cuModuleGetFunction(kernel: Out<CUfunction>, module: usize, name: String) -> Result {
    kernel.put(module::kernel(module, &name)? as _)
}

fn cuModuleGetGlobal_v2(
    address: Out<CUdeviceptr>,
    size: Out<usize>,
    module: usize,
    name: String,
) -> Result {
    let variable = Module::get(module)?.variable(&name)?;
    address.offer(variable.0 as _);
    size.offer(variable.1);
    Ok(())
}

fn cuModuleGetFunctionCount(count: Out<u32>, module: usize) -> Result {
    count.put(Module::get(module)?.kernel_names().len() as u32)
}

unsafe fn cuModuleEnumerateFunctions(kernels: *mut CUfunction, room: u32, module: usize) -> Result {
    require!(!kernels.is_null(), Value, "the list is null");
    for (index, name) in Module::get(module)?.kernel_names().iter().take(room as usize).enumerate()
    {
        // SAFETY: the list has this much room.
        unsafe { kernels.add(index).write(module::kernel(module, name)? as _) };
    }
    Ok(())
}

fn cuFuncGetAttribute(value: Out<i32>, which: CUfunction_attribute, kernel: usize) -> Result {
    value.put(Kernel::get(kernel)?.attribute(which)?)
}

fn cuFuncSetAttribute(kernel: usize, which: CUfunction_attribute, value: i32) -> Result {
    let kernel = Kernel::get(kernel)?;
    match which {
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => kernel.allow_dynamic_shared(value),
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT if (-1..=100).contains(&value) => Ok(()),
        _ => Err(Code::Value.because(format!("attribute {which} cannot be set to {value}"))),
    }
}

fn cuFuncGetModule(module: Out<CUmodule>, kernel: usize) -> Result {
    module.put(Kernel::get(kernel)?.module as _)
}

fn cuFuncGetName(name: Out<*const c_char>, kernel: usize) -> Result {
    name.put(Kernel::get(kernel)?.name.as_ptr())
}

/// Asking past the last parameter is the only way to count them, so it breaks no rule.
fn cuFuncGetParamInfo(kernel: usize, index: usize, offset: Out<usize>, size: Out<usize>) -> Result {
    let parameter = *Kernel::get(kernel)?.code.parameters().get(index).ok_or(Code::Value)?;
    size.offer(parameter.size);
    offset.put(parameter.offset)
}

fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<i32>,
    kernel: usize,
    threads: i32,
    shared: usize,
) -> Result {
    blocks.put(Kernel::get(kernel)?.occupancy(threads, shared)?)
}

launch_function!(cuLaunchKernel, cooperative: false, extra);
launch_function!(cuLaunchCooperativeKernel, cooperative: true);
