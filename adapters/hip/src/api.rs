//! How HIP spells each call. It has no contexts to speak of: a thread has a current device.

use std::{
    ffi::{CStr, CString, c_int, c_void},
    ptr::null_mut,
    thread,
    time::{Duration, Instant},
};

use unirt_hip_sys::*;
use unirt_runtime::{
    Result,
    driver::{Allocation, PeerAccess},
    fail,
    ur_api::UsmType,
};
use unirt_stream::*;

use crate::{
    describe::describe,
    exit::unless_ended,
    library::{Library, call},
    transfer,
};

/// A wait for an event spins for this long, and then sleeps between its polls.
const SPIN: Duration = Duration::from_micros(500);

/// Such a sleep is this small a part of the wait so far, and no longer than the second.
const PAUSE: (u32, Duration) = (32, Duration::from_micros(500));

impl Api for Library {
    fn facts(&self) -> &Facts {
        &self.facts
    }
    fn device_count(&self) -> Result<c_int> {
        call!(self.hipGetDeviceCount(_))
    }
    fn describe(&self, index: c_int) -> Result<Description> {
        describe(self, index)
    }

    fn start_device(&self, device: Ordinal) -> Result<Handle> {
        Ok(device as Handle)
    }
    fn current(&self) -> Result<Handle> {
        call!(self.hipGetDevice(_)).map(|device: Ordinal| device as Handle)
    }
    unsafe fn make_current(&self, current: Handle) -> Result {
        call!(self.hipSetDevice(current as _))
    }
    fn primary_context(&self, started: Handle) -> Result<Handle> {
        let (Some(get), mut context) = (self.table.hipDevicePrimaryCtxRetain, null_mut()) else {
            fail!(ERROR_UNSUPPORTED_FEATURE, "this release of HIP has no contexts")
        };
        // SAFETY: the place is ours. HIP keeps no count, so there is nothing to release.
        let mut get = || unsafe { get(&mut context, started as _) };
        unless_ended(|| self.check("hipDevicePrimaryCtxRetain", get()))?;
        Ok(handle(context))
    }
    unsafe fn device_of_context(&self, context: Handle) -> Result<Ordinal> {
        for device in 0..self.device_count()? {
            if self.primary_context(device as Handle)? == context {
                return Ok(device);
            }
        }
        fail!(ERROR_INVALID_CONTEXT, "{context:#x} is the context of no HIP device")
    }
    fn peer_access(&self, device: Ordinal, peer: Ordinal) -> Result<PeerAccess> {
        let atomics = hipDevP2PAttrNativeAtomicSupported;
        let access = call!(self.hipDeviceCanAccessPeer(_, device, peer)).map(truth)?;
        let atomics =
            access && truth(call!(self.hipDeviceGetP2PAttribute(_, atomics, device, peer))?);
        Ok(PeerAccess { access, atomics })
    }
    unsafe fn set_peer_access(&self, peer: Handle, on: bool) -> Result {
        let changed = if on {
            call!(self.hipDeviceEnablePeerAccess(peer as _, 0) or hipErrorPeerAccessAlreadyEnabled)
        } else {
            call!(self.hipDeviceDisablePeerAccess(peer as _) or hipErrorPeerAccessNotEnabled)
        };
        changed.map(drop)
    }

    fn priorities(&self) -> Result<[c_int; 2]> {
        let mut highest = 0;
        Ok([call!(self.hipDeviceGetStreamPriorityRange(_, &raw mut highest))?, highest])
    }
    fn create_stream(&self, blocking: bool, priority: c_int) -> Result<Handle> {
        let flags = if blocking { hipStreamDefault } else { hipStreamNonBlocking };
        call!(self.hipStreamCreateWithPriority(_, flags, priority)).map(handle)
    }
    unsafe fn destroy_stream(&self, stream: Handle) -> Result {
        call!(self.hipStreamDestroy(stream as _))
    }
    unsafe fn device_of_stream(&self, stream: Handle) -> Result<Ordinal> {
        call!(self.hipStreamGetDevice(stream as _, _))
    }
    unsafe fn stream_is_idle(&self, stream: Handle) -> Result<bool> {
        call!(self.hipStreamQuery(stream as _) or hipErrorNotReady)
    }
    unsafe fn finish_stream(&self, stream: Handle) -> Result {
        call!(self.hipStreamSynchronize(stream as _))
    }
    unsafe fn wait_event(&self, stream: Handle, event: Handle) -> Result {
        call!(self.hipStreamWaitEvent(stream as _, event as _, 0))
    }
    unsafe fn call_host(&self, stream: Handle, work: HostFunction, data: *mut c_void) -> Result {
        call!(self.hipLaunchHostFunc(stream as _, Some(work), data))
    }

    fn create_event(&self, timed: bool) -> Result<Handle> {
        let flags = if timed { hipEventDefault } else { hipEventDisableTiming };
        call!(self.hipEventCreateWithFlags(_, flags)).map(handle)
    }
    unsafe fn destroy_event(&self, event: Handle) -> Result {
        call!(self.hipEventDestroy(event as _))
    }
    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result {
        call!(self.hipEventRecord(event as _, stream as _))
    }
    unsafe fn event_is_done(&self, event: Handle) -> Result<bool> {
        call!(self.hipEventQuery(event as _) or hipErrorNotReady)
    }
    /// `hipEventSynchronize` would hold a lock that every other use of the event needs.
    unsafe fn finish_event(&self, event: Handle) -> Result {
        let (start, (part, longest)) = (Instant::now(), PAUSE);
        // SAFETY: the caller's promise.
        while !unsafe { self.event_is_done(event) }? {
            match start.elapsed() {
                waited if waited < SPIN => thread::yield_now(),
                waited => thread::sleep(longest.min(waited / part)),
            }
        }
        Ok(())
    }
    unsafe fn elapsed(&self, from: Handle, to: Handle) -> Result<f32> {
        call!(self.hipEventElapsedTime(_, from as _, to as _))
    }

    fn free_memory(&self) -> Result<usize> {
        call!(self.hipMemGetInfo(_, &mut 0))
    }
    fn allocate(&self, kind: UsmType, size: usize) -> Result<usize> {
        // Unless it is coherent, the host sees a kernel's writes only after certain calls.
        let everywhere = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;
        let base = match kind {
            UsmType::HOST => call!(self.hipHostMalloc(_, size, everywhere)),
            UsmType::DEVICE => call!(self.hipMalloc(_, size)),
            _ => call!(self.hipMallocManaged(_, size, hipMemAttachGlobal)),
        };
        base.map(handle)
    }
    unsafe fn free(&self, kind: UsmType, base: usize) -> Result {
        match kind {
            UsmType::HOST => call!(self.hipHostFree(base as _)),
            _ => call!(self.hipFree(base as _)),
        }
    }
    #[allow(non_upper_case_globals, reason = "HIP's names")]
    fn find(&self, address: usize) -> Result<Option<Allocation>> {
        if let Some(variable) = self.variables.find(address) {
            return Ok(Some(variable));
        }
        let (mut it, mut size) = (hipPointerAttribute_t::default(), 0);
        let known =
            call!(self.hipPointerGetAttributes(&mut it, address as _) or hipErrorInvalidValue)?;
        let device = Some(it.device as Handle);
        let (kind, device) = match it.type_ {
            _ if !known => return Ok(None),
            memory if memory == hipMemoryTypeManaged || it.isManaged != 0 => {
                (UsmType::SHARED, device)
            }
            hipMemoryTypeDevice => (UsmType::DEVICE, device),
            hipMemoryTypeHost => (UsmType::HOST, None),
            _ => return Ok(None),
        };
        let base = call!(self.hipMemGetAddressRange(_, &mut size, address as _)).map(handle)?;
        Ok(Some(Allocation { kind, base, size, device }))
    }
    unsafe fn prefetch(
        &self,
        stream: Handle,
        at: usize,
        size: usize,
        to: Option<Ordinal>,
    ) -> Result {
        call!(self.hipMemPrefetchAsync(at as _, size, to.unwrap_or(hipCpuDeviceId), stream as _))
    }
    fn advise(
        &self,
        at: usize,
        size: usize,
        advice: (Advice, bool),
        on: Option<Ordinal>,
    ) -> Result {
        let advice = match advice {
            (Advice::ReadMostly, true) => hipMemAdviseSetReadMostly,
            (Advice::ReadMostly, false) => hipMemAdviseUnsetReadMostly,
            (Advice::PreferredLocation, true) => hipMemAdviseSetPreferredLocation,
            (Advice::PreferredLocation, false) => hipMemAdviseUnsetPreferredLocation,
            (Advice::AccessedBy, true) => hipMemAdviseSetAccessedBy,
            (Advice::AccessedBy, false) => hipMemAdviseUnsetAccessedBy,
            (Advice::NonCoherent, true) => hipMemAdviseSetCoarseGrain,
            (Advice::NonCoherent, false) => hipMemAdviseUnsetCoarseGrain,
        };
        call!(self.hipMemAdvise(at as _, size, advice, on.unwrap_or(hipCpuDeviceId)))
    }
    unsafe fn copy(&self, stream: Handle, to: usize, from: usize, size: usize) -> Result {
        call!(self.hipMemcpyAsync(to as _, from as _, size, hipMemcpyDefault, stream as _))
    }
    unsafe fn copy_rows(&self, stream: Handle, rows: &Rows) -> Result {
        // SAFETY: the caller's promise.
        unsafe { transfer::copy_rows(self, stream, *rows) }
    }
    unsafe fn set(&self, stream: Handle, to: usize, word: Word, count: usize) -> Result {
        // SAFETY: the caller's promise.
        unsafe { transfer::set(self, stream, to, word, count) }
    }

    unsafe fn load_module(&self, image: &[u8]) -> Result<Handle> {
        call!(self.hipModuleLoadData(_, image.as_ptr().cast())).map(handle)
    }
    unsafe fn unload_module(&self, module: Handle) -> Result {
        self.variables.remove_all_of(module);
        call!(self.hipModuleUnload(module as _))
    }
    unsafe fn global(&self, module: Handle, name: &CStr) -> Result<Option<(usize, usize)>> {
        let (mut at, mut size, name) = (null_mut(), 0, name.as_ptr());
        if !call!(self.hipModuleGetGlobal(&mut at, &mut size, module as _, name) or hipErrorNotFound)?
        {
            return Ok(None);
        }
        let (base, device) = (handle(at), Some(self.current()?));
        self.variables.insert(module, Allocation { kind: UsmType::DEVICE, base, size, device });
        Ok(Some((base, size)))
    }
    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<Option<Handle>> {
        let (mut function, module, name) = (null_mut(), module as _, name.as_ptr());
        let found =
            call!(self.hipModuleGetFunction(&mut function, module, name) or hipErrorNotFound)?;
        Ok(found.then_some(handle(function)))
    }
    unsafe fn attribute(&self, function: Handle, name: Attribute) -> Result<c_int> {
        let name = match name {
            Attribute::MaxGroup => HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
            Attribute::LocalMemory => HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
            Attribute::PrivateMemory => HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
            Attribute::Registers => HIP_FUNC_ATTRIBUTE_NUM_REGS,
        };
        call!(self.hipFuncGetAttribute(_, name, function as _))
    }
    unsafe fn name_of(&self, function: Handle) -> Result<Option<CString>> {
        // SAFETY: the function is live, and its name with it.
        unless_ended(|| unsafe {
            let name = self.table.hipKernelNameRef.map(|get| get(function as _));
            Ok(name.filter(|name| !name.is_null()).map(|name| CStr::from_ptr(name).into()))
        })
    }
    unsafe fn launch(&self, stream: Handle, launch: &Launch) -> Result {
        let Launch { grid: [gx, gy, gz], group: [x, y, z], local_memory: local, .. } = *launch;
        let (kernel, on, given) = (launch.function as _, stream as _, launch.arguments);
        call!(self.hipModuleLaunchKernel(kernel, gx, gy, gz, x, y, z, local, on, given, null_mut()))
    }
    unsafe fn launch_together(&self, stream: Handle, launch: &Launch) -> Result {
        let Launch { grid: [gx, gy, gz], group: [x, y, z], local_memory: local, .. } = *launch;
        let (kernel, on, given) = (launch.function as _, stream as _, launch.arguments);
        call!(self.hipModuleLaunchCooperativeKernel(kernel, gx, gy, gz, x, y, z, local, on, given))
    }
    unsafe fn occupancy(&self, kernel: Handle, items: c_int, local: usize) -> Result<c_int> {
        call!(self.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(_, kernel as _, items, local))
    }
}
