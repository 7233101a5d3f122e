//! The HIP face: the runtime API of ROCm 6.2, on devices like an MI250 and a W7900.

#![allow(
    non_snake_case,
    non_upper_case_globals,
    clippy::too_many_arguments,
    reason = "HIP's names"
)]

mod address_space;
mod graph;

use std::ffi::{c_char, c_void};
use std::sync::Once;

use unirt_hip_sys::*;
use unirt_sim_engine::{Extent, Kind, Memory, Origin, copy_text, engine};

use self::address_space::*;
use self::graph::*;
use crate::call::{self, Out};
use crate::error::{Code, Codes, Result, require};
use crate::model::Vendor;
use crate::model::device::{MAX_BLOCK, MAX_PITCH, MULTIPROCESSORS, RESIDENT_THREADS};
use crate::model::event::{self, Event};
use crate::model::launch::Launch;
use crate::model::memory::{self, Side};
use crate::model::module::{self, Kernel, Module};
use crate::model::stream::{self, Stream};

pub mod exports {
    use std::ffi::*;

    use unirt_hip_sys::*;

    functions!(export);

    // What the adapter must do without.
    export! { others { fn hipEventSynchronize(event: hipEvent_t) -> hipError_t; } }
}

const VENDOR: Vendor = Vendor::Hip;

/// Any call starts HIP.
fn check_started(name: &str) -> Result {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(call::shut_down_at_exit);
    require!(!call::has_shut_down(), ShutDown, "called after HIP's exit handler freed its state");
    let is_allowed = engine().settings.devices > 0 || name == "hipRuntimeGetVersion";
    is_allowed.then_some(()).ok_or(Code::NoDevice.into())
}

fn stream(handle: usize) -> Result<Stream> {
    Stream::get(VENDOR, handle)
}

fn hipGetErrorName(error: hipError_t) -> Result<*const c_char> {
    Ok(Code::name(error, VENDOR).unwrap_or(c"hipErrorUnknown").as_ptr())
}

/// As since ROCm 7: calls that succeed do not clear it.
fn hipGetLastError() -> Result {
    call::take_last_error().map_or(Ok(()), |code| Err(code.into()))
}

fn hipInit(flags: u32) -> Result {
    require!(flags == 0, Value, "the flags must be 0");
    Ok(())
}

fn hipRuntimeGetVersion(version: Out<i32>) -> Result {
    version.put(60_241_134)
}

fn hipGetDeviceCount(count: Out<i32>) -> Result {
    count.put(engine().settings.devices as i32)
}

fn hipGetDevice(device: Out<i32>) -> Result {
    device.put(VENDOR.current()?.index as i32)
}

fn hipSetDevice(device: i32) -> Result {
    VENDOR.device(device).map(|device| VENDOR.set_current(Some(device)))
}

/// No function of this face takes the handle.
fn hipDevicePrimaryCtxRetain(context: Out<hipCtx_t>, device: i32) -> Result {
    context.put((0x004f_0000_0000 + 16 * VENDOR.device(device)?.index) as _)
}

unsafe fn hipDeviceGetPCIBusId(id: Out<c_char>, capacity: i32, device: i32) -> Result {
    // SAFETY: the caller says how much room there is.
    unsafe { id.put_text(capacity, &VENDOR.device(device)?.pci_address()) }
}

fn hipGetDevicePropertiesR0600(place: Out<hipDeviceProp_tR0600>, device: i32) -> Result {
    let device = VENDOR.device(device)?;
    let width = device.arch().width() as i32;
    let mut properties = hipDeviceProp_tR0600 {
        uuid: hipUUID { bytes: device.uuid() },
        totalGlobalMem: Memory::CAPACITY,
        totalConstMem: i32::MAX as usize,
        sharedMemPerBlock: device.shared_bytes(),
        sharedMemPerBlockOptin: device.most_shared_bytes(),
        sharedMemPerMultiprocessor: device.shared_bytes(),
        maxSharedMemoryPerMultiProcessor: device.shared_bytes(),
        regsPerBlock: 64 << 10,
        regsPerMultiprocessor: 64 << 10,
        warpSize: width,
        memPitch: MAX_PITCH,
        maxThreadsPerBlock: MAX_BLOCK as i32,
        maxThreadsDim: device.max_block().map(u32::cast_signed),
        maxGridSize: device.max_grid().map(u32::cast_signed),
        maxThreadsPerMultiProcessor: RESIDENT_THREADS,
        multiProcessorCount: MULTIPROCESSORS,
        clockRate: 1_000_000,
        memoryClockRate: 1_000_000,
        memoryBusWidth: 4096,
        l2CacheSize: 8 << 20,
        major: if width == 64 { 9 } else { 11 },
        textureAlignment: memory::ALIGNMENT,
        pciBusID: device.pci_bus(),
        asyncEngineCount: 2,
        canMapHostMemory: 1,
        concurrentKernels: 1,
        concurrentManagedAccess: 1,
        cooperativeLaunch: 1,
        hostRegisterSupported: 1,
        managedMemory: 1,
        streamPrioritiesSupported: 1,
        unifiedAddressing: 1,
        ..Default::default()
    };
    copy_text(&mut properties.name, &device.name());
    copy_text(&mut properties.gcnArchName, device.architecture());
    place.put(properties)
}

/// Only what the properties do not tell.
fn hipDeviceGetAttribute(value: Out<i32>, which: hipDeviceAttribute_t, device: i32) -> Result {
    VENDOR.device(device)?;
    let is_known = which == hipDeviceAttributeVirtualMemoryManagementSupported;
    require!(is_known, Value, "attribute {which} is not simulated");
    value.put(1)
}

fn hipDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Result {
    least.offer(VENDOR.priorities().0);
    greatest.offer(VENDOR.priorities().1);
    Ok(())
}

fn hipDeviceCanAccessPeer(can: Out<i32>, device: i32, peer: i32) -> Result {
    can.put(VENDOR.device(device)?.can_reach(VENDOR.device(peer)?).into())
}

fn hipDeviceEnablePeerAccess(peer: i32, flags: u32) -> Result {
    VENDOR.current()?.enable_peer(VENDOR.device(peer)?, flags)
}

fn hipDeviceDisablePeerAccess(peer: i32) -> Result {
    VENDOR.current()?.disable_peer(VENDOR.device(peer)?)
}

fn hipDeviceGetP2PAttribute(value: Out<i32>, which: u32, from: i32, to: i32) -> Result {
    let is_linked = VENDOR.device(from)?.is_linked_to(VENDOR.device(to)?)?;
    require!(which <= hipDevP2PAttrHipArrayAccessSupported, Value, "there is no attribute {which}");
    let has = [hipDevP2PAttrAccessSupported, hipDevP2PAttrNativeAtomicSupported];
    value.put((is_linked && has.contains(&which)).into())
}

fn hipMemGetInfo(free: Out<usize>, total: Out<usize>) -> Result {
    free.put(engine().memory.available(VENDOR.current()?.index))?;
    total.put(Memory::CAPACITY)
}

fn hipMalloc(address: Out<*mut c_void>, size: usize) -> Result {
    address.make(|| Ok(memory::allocate(VENDOR, Kind::Device, size)? as _))
}

fn hipHostMalloc(address: Out<*mut c_void>, size: usize, flags: u32) -> Result {
    let coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
    let others = hipHostMallocPortable
        | hipHostMallocMapped
        | hipHostMallocWriteCombined
        | hipHostMallocNumaUser;
    let are_valid = flags & !(coherence | others) == 0 && flags & coherence != coherence;
    require!(are_valid, Value, "{flags:#x} are not flags of host memory");
    address.make(|| Ok(memory::allocate(VENDOR, Kind::Host, size)? as _))
}

fn hipMallocManaged(address: Out<*mut c_void>, size: usize, flags: u32) -> Result {
    require!(
        matches!(flags, hipMemAttachGlobal | hipMemAttachHost),
        Value,
        "the flags are {flags:#x}"
    );
    address.make(|| Ok(memory::allocate(VENDOR, Kind::Shared, size)? as _))
}

fn hipFree(address: usize) -> Result {
    memory::free(VENDOR, address, false)
}

fn hipHostFree(address: usize) -> Result {
    memory::free(VENDOR, address, true)
}

/// For a pointer that HIP does not know, its header promises an error, and also has a type for it.
/// A caller gets either.
fn hipPointerGetAttributes(place: Out<hipPointerAttribute_t>, address: usize) -> Result {
    let Some(found) = engine().memory.find(address) else {
        engine().scheduler.random().is_multiple_of(2).then_some(()).ok_or(Code::Value)?;
        return place.put(hipPointerAttribute_t { device: -2, ..Default::default() });
    };
    // ROCm takes a module's variable for the first device's, and fails if that cannot reach it.
    let device = if found.origin == Origin::Adopted { 0 } else { found.device };
    if device != found.device && !engine().settings.peer_access {
        return Err(Code::OutOfMemory.into());
    }
    place.put(hipPointerAttribute_t {
        type_: match found.kind {
            Kind::Host => hipMemoryTypeHost,
            Kind::Device => hipMemoryTypeDevice,
            Kind::Shared => hipMemoryTypeManaged,
        },
        device: device as i32,
        devicePointer: address as _,
        hostPointer: if found.kind == Kind::Device { 0 } else { address } as _,
        isManaged: (found.kind == Kind::Shared).into(),
        allocationFlags: 0,
    })
}

fn hipMemGetAddressRange(start: Out<*mut c_void>, size: Out<usize>, address: usize) -> Result {
    let bytes = engine().memory.find(address).ok_or(Code::NotFound)?.bytes;
    start.put(bytes.start as _).and_then(|()| size.put(bytes.len()))
}

/// A copy's target and source, with what its direction says of them.
fn directed(mut to: Side, mut from: Side, kind: hipMemcpyKind) -> Result<(Side, Side)> {
    (from.on_device, to.on_device) = match kind {
        hipMemcpyHostToHost => (Some(false), Some(false)),
        hipMemcpyHostToDevice => (Some(false), Some(true)),
        hipMemcpyDeviceToHost => (Some(true), Some(false)),
        hipMemcpyDeviceToDevice | hipMemcpyDeviceToDeviceNoCU => (Some(true), Some(true)),
        hipMemcpyDefault => (None, None),
        _ => return Err(Code::Direction.because(format!("there is no direction {kind}"))),
    };
    Ok((to, from))
}

unsafe fn copy(to: Side, from: Side, extent: Extent, kind: hipMemcpyKind, on: usize) -> Result {
    let (to, from) = directed(to, from, kind)?;
    // SAFETY: the caller keeps pageable memory valid.
    unsafe { memory::copy(stream(on)?, to, from, extent) }
}

unsafe fn hipMemcpyAsync(to: usize, from: usize, size: usize, kind: u32, on: usize) -> Result {
    // SAFETY: the caller keeps pageable memory valid.
    unsafe { copy(Side::at(to), Side::at(from), [size, 1, 1], kind, on) }
}

unsafe fn hipMemcpy2DAsync(
    to: usize,
    to_pitch: usize,
    from: usize,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: hipMemcpyKind,
    on: usize,
) -> Result {
    let is_inside_host_allocation = |address| {
        let found = engine().memory.find(address);
        found.is_some_and(|it| it.kind != Kind::Device && it.bytes.start != address)
    };
    require!(
        kind != hipMemcpyDefault || ![to, from].into_iter().any(is_inside_host_allocation),
        Direction,
        "with no direction, ROCm 6.0 counts an offset into managed or pinned memory twice"
    );
    let (to, from) =
        (Side::pitched(to, to_pitch, 0, width)?, Side::pitched(from, from_pitch, 0, width)?);
    // SAFETY: the caller keeps pageable memory valid.
    unsafe { copy(to, from, [width, height, 1], kind, on) }
}

fn hipMemsetD8Async(to: usize, value: u8, count: usize, on: usize) -> Result {
    memory::fill(stream(on)?, to, [value], count)
}

fn hipMemsetD16Async(to: usize, value: u16, count: usize, on: usize) -> Result {
    memory::fill(stream(on)?, to, value.to_ne_bytes(), count)
}

fn hipMemsetD32Async(to: usize, value: i32, count: usize, on: usize) -> Result {
    memory::fill(stream(on)?, to, value.to_ne_bytes(), count)
}

fn hipMemPrefetchAsync(address: usize, size: usize, to: i32, on: usize) -> Result {
    memory::prefetch(stream(on)?, address, size, to)
}

fn hipMemAdvise(address: usize, size: usize, advice: hipMemoryAdvise, device: i32) -> Result {
    match advice {
        hipMemAdviseSetCoarseGrain | hipMemAdviseUnsetCoarseGrain => {
            memory::check_hint(VENDOR, address, size, None)
        }
        _ => memory::advise(VENDOR, address, size, advice, device),
    }
}

fn hipStreamCreateWithPriority(stream: Out<hipStream_t>, flags: u32, priority: i32) -> Result {
    stream.make(|| Ok(stream::create(VENDOR, flags, priority)? as _))
}

fn hipStreamDestroy(stream: usize) -> Result {
    stream::destroy(VENDOR, stream)
}

fn hipStreamGetDevice(stream: usize, device: Out<i32>) -> Result {
    device.put(Stream::device_of(VENDOR, stream)?.index as i32)
}

fn hipStreamWaitEvent(on: usize, event: usize, flags: u32) -> Result {
    Event::get(event)?.hold(stream(on)?, flags)
}

fn hipStreamQuery(on: usize) -> Result {
    stream(on)?.query()
}

fn hipStreamSynchronize(on: usize) -> Result {
    stream(on)?.synchronize()
}

unsafe fn hipLaunchHostFunc(on: usize, function: hipHostFn_t, data: usize) -> Result {
    // SAFETY: the caller asks for just this.
    unsafe { stream(on)?.call_host(function, data) }
}

fn hipEventCreateWithFlags(event: Out<hipEvent_t>, flags: u32) -> Result {
    event.make(|| Ok(event::create(VENDOR, flags)? as _))
}

fn hipEventDestroy(event: usize) -> Result {
    event::destroy(event)
}

fn hipEventRecord(event: usize, on: usize) -> Result {
    Event::get(event)?.record(stream(on)?)
}

fn hipEventQuery(event: usize) -> Result {
    Event::get(event)?.query()
}

fn hipEventSynchronize(event: usize) -> Result {
    Event::get(event)?.synchronize()
}

fn hipEventElapsedTime(milliseconds: Out<f32>, start: usize, end: usize) -> Result {
    milliseconds.put(Event::get(start)?.until(&*Event::get(end)?)?)
}

unsafe fn hipModuleLoadData(module: Out<hipModule_t>, image: usize) -> Result {
    // SAFETY: the caller gives a whole image.
    module.make(|| Ok(unsafe { module::load(VENDOR, image) }? as _))
}

fn hipModuleUnload(module: usize) -> Result {
    module::unload(module)
}

fn hipModuleGetFunction(kernel: Out<hipFunction_t>, module: usize, name: String) -> Result {
    kernel.put(module::kernel(module, &name)? as _)
}

fn hipModuleGetGlobal(
    address: Out<*mut c_void>,
    size: Out<usize>,
    module: usize,
    name: String,
) -> Result {
    let variable = Module::get(module)?.variable(&name)?;
    address.put(variable.0 as _).and_then(|()| size.put(variable.1))
}

fn hipFuncGetAttribute(value: Out<i32>, which: hipFunction_attribute, kernel: usize) -> Result {
    value.put(Kernel::get(kernel)?.attribute(which)?)
}

fn hipKernelNameRef(kernel: usize) -> Result<*const c_char> {
    Ok(Kernel::get(kernel)?.name.as_ptr())
}

fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    blocks: Out<i32>,
    kernel: usize,
    threads: i32,
    shared: usize,
) -> Result {
    blocks.put(Kernel::get(kernel)?.occupancy(threads, shared)?)
}

launch_function!(hipModuleLaunchKernel, cooperative: false, extra);
launch_function!(hipModuleLaunchCooperativeKernel, cooperative: true);
