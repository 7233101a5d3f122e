//! What differs between CUDA and HIP: a few facts, and how each call is spelled.

#![allow(clippy::missing_safety_doc, reason = "`Api` states the contract once")]

mod addresses;
mod graphs;

use std::ffi::{c_char, c_int};

use unirt_runtime::prelude::*;

use crate::Dialect;

pub use self::{addresses::*, graphs::*};

/// A context, stream, event, module, function, graph, node or physical memory of the vendor's.
pub type Handle = NativeHandle;

/// A device, as the vendor numbers it.
pub type Ordinal = c_int;

/// Facts about a vendor.
pub struct Facts {
    /// The name of the API.
    pub name: &'static str,
    /// Who makes the devices.
    pub maker: &'static str,
    /// The maker's number on the PCI bus.
    pub maker_id: u32,
    /// The language of its runtime compiler.
    pub dialect: Dialect,
    /// Whether an event may be recorded again before its work is done.
    pub records_pending: bool,
    /// Whether a graph may be updated or destroyed while it runs.
    pub changes_running_graphs: bool,
    /// Whether a stream that waits holds up others, which share its hardware queue.
    pub shares_hardware_queues: bool,
    /// Whether a prefetch, and a copy within managed and pinned memory, return only when they are
    /// done. Such a driver must also share hardware queues, for only a backlog can put them off.
    pub blocks_on_managed: bool,
    /// Whether it copies between devices that are no peers, rightly and without blocking.
    pub copies_without_peers: bool,
    /// Whether a device may hang if its managed memory does not fit on it.
    pub managed_must_fit: bool,
    /// Whether loading a module waits for all the device's work.
    pub loads_wait: bool,
    /// Whether a kernel that traps ends the process.
    pub traps_end_process: bool,
    /// Its driver's major and minor version.
    pub version: [c_int; 2],
}

/// What a device says of itself, with no context.
#[allow(missing_docs, reason = "the rest say what they are")]
pub struct Description {
    pub ordinal: Ordinal,
    pub name: String,
    /// What the runtime compiler is asked for, such as `sm_90` or `gfx942:xnack-`.
    pub arch: String,
    /// The version from which libsycl tells the architecture.
    pub version: String,
    pub uuid: [u8; 16],
    pub pci_address: String,
    /// The lanes of a warp or wavefront.
    pub width: u32,
    pub compute_units: u32,
    pub kilohertz: u32,
    pub memory: usize,
    pub memory_kilohertz: u32,
    pub memory_bus_bits: u32,
    pub cache: usize,
    pub constant_memory: usize,
    /// The local memory that any kernel may use.
    pub default_local_memory: usize,
    /// The local memory that a kernel may use after [`Api::allow_local_memory`].
    pub local_memory: usize,
    pub group_registers: u32,
    pub max_group: usize,
    pub max_group_sides: [usize; 3],
    /// The most work-groups along each side of a grid.
    pub max_grid: [usize; 3],
    /// The most work-items along one side of a grid.
    pub max_grid_items: usize,
    /// The longest step between the rows of a copy.
    pub max_pitch: usize,
    pub corrects_errors: bool,
    pub integrated: bool,
    pub has_managed_memory: bool,
    /// Whether the host may use managed memory while kernels run.
    pub concurrent_managed: bool,
    /// Whether kernels reach memory from the system's allocator.
    pub reaches_pageable: bool,
    /// Whether its atomics are atomic for the host too.
    pub host_atomics: bool,
    pub features: Features,
}

/// What not every device and driver has.
pub struct Features {
    /// [`Graphs`].
    pub graphs: bool,
    /// Reserving addresses, and mapping physical memory there.
    pub virtual_memory: bool,
    /// Exporting physical memory as a file descriptor.
    pub shares_physical: bool,
    /// Opening another process's device memory.
    pub shares_memory: bool,
    /// Pinning the application's memory, which kernels then reach at the same address.
    pub registers: bool,
    /// Pinning it for reading only.
    pub registers_read_only: bool,
    /// Grids whose work-groups all run at once.
    pub cooperative: bool,
    /// [`Api::wait_value`].
    pub word_waits: bool,
}

/// Advice on managed memory.
#[derive(Clone, Copy)]
pub enum Advice {
    /// Each reader may keep a copy.
    ReadMostly,
    /// It should stay at a place.
    PreferredLocation,
    /// It should stay mapped for a place.
    AccessedBy,
    /// It need be coherent only between commands.
    NonCoherent,
}

/// What a function says of itself.
#[derive(Clone, Copy)]
pub enum Attribute {
    /// The most work-items in a work-group.
    MaxGroup,
    /// Bytes of static local memory.
    LocalMemory,
    /// Bytes of private memory outside registers, per work-item.
    PrivateMemory,
    /// Registers per work-item.
    Registers,
}

/// A function that a stream calls on the host.
pub type HostFunction = unsafe extern "C" fn(*mut c_void);

/// A vendor's calls. Those that name no device act on the thread's current one.
///
/// The caller of an `unsafe` one passes live handles of the kinds named, and addresses that stay
/// valid until the work completes.
pub trait Api: Graphs + Addresses + Send + Sync {
    /// Facts about the vendor.
    fn facts(&self) -> &Facts;
    /// How many devices there are.
    fn device_count(&self) -> Result<c_int>;
    /// Describes the device at an index.
    fn describe(&self, index: c_int) -> Result<Description>;

    /// Starts a device for good. Returns what [`make_current`](Self::make_current) takes for it.
    fn start_device(&self, device: Ordinal) -> Result<Handle>;
    /// The thread's current context or device.
    fn current(&self) -> Result<Handle>;
    /// Sets that.
    unsafe fn make_current(&self, current: Handle) -> Result;
    /// The context that applications know a started device by.
    fn primary_context(&self, started: Handle) -> Result<Handle>;
    /// The device of a context.
    unsafe fn device_of_context(&self, context: Handle) -> Result<Ordinal>;
    /// What a device could do with a peer's memory.
    fn peer_access(&self, device: Ordinal, peer: Ordinal) -> Result<PeerAccess>;
    /// Turns access to a started peer on or off, unless it already is.
    unsafe fn set_peer_access(&self, peer: Handle, on: bool) -> Result;

    /// The lowest and the highest priority of a stream.
    fn priorities(&self) -> Result<[c_int; 2]>;
    /// A stream, which takes turns with the default stream if it is `blocking`.
    fn create_stream(&self, blocking: bool, priority: c_int) -> Result<Handle>;
    /// Destroys a stream. It may wait for its work, or let that go on.
    unsafe fn destroy_stream(&self, stream: Handle) -> Result;
    /// The device of a stream.
    unsafe fn device_of_stream(&self, stream: Handle) -> Result<Ordinal>;
    /// Whether a stream's work is done.
    unsafe fn stream_is_idle(&self, stream: Handle) -> Result<bool>;
    /// Waits for a stream's work.
    unsafe fn finish_stream(&self, stream: Handle) -> Result;
    /// Holds a stream back for the work that an event stands for now.
    unsafe fn wait_event(&self, stream: Handle, event: Handle) -> Result;
    /// Has a stream call a function, which must not call the driver.
    unsafe fn call_host(&self, stream: Handle, function: HostFunction, data: *mut c_void)
    -> Result;

    /// An event.
    fn create_event(&self, timed: bool) -> Result<Handle>;
    /// Destroys an event. Streams that follow it still do.
    unsafe fn destroy_event(&self, event: Handle) -> Result;
    /// Makes an event stand for a stream's work so far.
    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result;
    /// Whether an event's work is done.
    unsafe fn event_is_done(&self, event: Handle) -> Result<bool>;
    /// Waits for an event's work. Other threads can use the event meanwhile.
    unsafe fn finish_event(&self, event: Handle) -> Result;
    /// The milliseconds between two timed events that are done.
    unsafe fn elapsed(&self, from: Handle, to: Handle) -> Result<f32>;

    /// The device's free bytes.
    fn free_memory(&self) -> Result<usize>;
    /// Pinned, device or managed memory, which every device knows.
    fn allocate(&self, kind: UsmType, size: usize) -> Result<usize>;
    /// Frees memory of a kind.
    unsafe fn free(&self, kind: UsmType, base: usize) -> Result;
    /// The allocation around an address; none for pageable memory.
    fn find(&self, address: usize) -> Result<Option<Allocation>>;
    /// Moves managed memory to a device, or else to the host.
    unsafe fn prefetch(
        &self,
        stream: Handle,
        at: usize,
        size: usize,
        to: Option<Ordinal>,
    ) -> Result;
    /// Gives or withdraws advice about a device, or else the host. Unknown advice is passed over.
    fn advise(&self, at: usize, size: usize, advice: (Advice, bool), on: Option<Ordinal>)
    -> Result;
    /// Copies bytes.
    unsafe fn copy(&self, stream: Handle, to: usize, from: usize, size: usize) -> Result;
    /// Copies rows.
    unsafe fn copy_rows(&self, stream: Handle, rows: &Rows) -> Result;
    /// Writes a word so many times.
    unsafe fn set(&self, stream: Handle, to: usize, word: Word, count: usize) -> Result;

    /// Loads a checked image.
    unsafe fn load_module(&self, image: &[u8]) -> Result<Handle>;
    /// Unloads a module that no work uses.
    unsafe fn unload_module(&self, module: Handle) -> Result;
    /// The address and size of a module's variable.
    unsafe fn global(&self, module: Handle, name: &CStr) -> Result<Option<(usize, usize)>>;
    /// A module's kernel.
    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<Option<Handle>>;
    /// A number that describes a kernel.
    unsafe fn attribute(&self, function: Handle, name: Attribute) -> Result<c_int>;
    /// A kernel's name, if the driver tells.
    unsafe fn name_of(&self, function: Handle) -> Result<Option<CString>>;
    /// Launches a kernel.
    unsafe fn launch(&self, stream: Handle, launch: &Launch) -> Result;
    /// Launches a kernel whose work-groups all run at once.
    unsafe fn launch_together(&self, stream: Handle, launch: &Launch) -> Result;
    /// How many work-groups of a kernel fit on one compute unit, given their dynamic local memory.
    unsafe fn occupancy(&self, function: Handle, items: c_int, local: usize) -> Result<c_int>;

    /// Holds a stream back until a word of pinned memory has counted up to a value.
    unsafe fn wait_value(&self, _stream: Handle, _word: usize, _value: u32) -> Result {
        fail!(ERROR_UNSUPPORTED_FEATURE, "a stream can't wait for memory")
    }
    /// A module's kernels, if the driver tells.
    unsafe fn functions(&self, _module: Handle) -> Result<Option<Vec<Handle>>> {
        Ok(None)
    }
    /// A kernel's module, if the driver tells.
    unsafe fn module_of(&self, _function: Handle) -> Result<Option<Handle>> {
        Ok(None)
    }
    /// The size of each of a kernel's parameters, if the driver tells.
    unsafe fn parameters(&self, _function: Handle) -> Result<Option<Vec<usize>>> {
        Ok(None)
    }
    /// Raises a kernel's limit on dynamic local memory, where there is one.
    unsafe fn allow_local_memory(&self, _function: Handle, _bytes: c_int) -> Result {
        Ok(())
    }
}

/// The error for a call that returned `code`, whose name is null if the driver has none for it.
#[cold]
pub unsafe fn failure(call: &str, code: u32, name: *const c_char, status: Status) -> Error {
    // SAFETY: the caller's promise.
    let name = if name.is_null() { c"an unknown error" } else { unsafe { CStr::from_ptr(name) } };
    let sequel = match status {
        Status::ERROR_DEVICE_LOST => {
            ": a kernel failed, and the device takes no more work from this process"
        }
        _ => "",
    };
    let message = format!("{call} returned {} ({code}){sequel}", name.to_string_lossy());
    Error::new(status, message).with_vendor_code(code as i32)
}

/// A vendor's pointer as a handle or an address.
pub fn handle<T>(pointer: *mut T) -> Handle {
    pointer as Handle
}

/// Handles as C takes them: null for none, and their number.
pub fn list<T>(handles: &[Handle]) -> (*const *mut T, usize) {
    (handles.first().map_or(std::ptr::null(), |_| handles.as_ptr().cast()), handles.len())
}

/// C's truth.
pub fn truth(answer: c_int) -> bool {
    answer != 0
}
