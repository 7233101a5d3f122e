//! The numbers and layouts of Linux's `drm.h` and `xe_drm.h`. A request's reserved tail is left out.

/// The letter in every DRM request.
pub const DRM_IOCTL_TYPE: u8 = b'd';

/// The low byte of each request.
pub mod request {
    pub const VERSION: u8 = 0x00;
    pub const GEM_CLOSE: u8 = 0x09;
    pub const PRIME_HANDLE_TO_FD: u8 = 0x2d;
    pub const PRIME_FD_TO_HANDLE: u8 = 0x2e;
    pub const DEVICE_QUERY: u8 = 0x40;
    pub const GEM_CREATE: u8 = 0x41;
    pub const GEM_MMAP_OFFSET: u8 = 0x42;
    pub const VM_CREATE: u8 = 0x43;
    pub const VM_DESTROY: u8 = 0x44;
    pub const VM_BIND: u8 = 0x45;
    pub const EXEC_QUEUE_CREATE: u8 = 0x46;
    pub const EXEC_QUEUE_DESTROY: u8 = 0x47;
    pub const EXEC_QUEUE_GET_PROPERTY: u8 = 0x48;
    pub const EXEC: u8 = 0x49;
    pub const WAIT_USER_FENCE: u8 = 0x4a;
    pub const MADVISE: u8 = 0x4c;
    pub const EXEC_QUEUE_SET_PROPERTY: u8 = 0x4e;
}

pub const VM_CREATE_FAULT_MODE: u32 = 1 << 2;

pub const BIND_MAP: u32 = 0;
pub const BIND_UNMAP: u32 = 1;
pub const BIND_MAP_USERPTR: u32 = 2;
pub const BIND_PREFETCH: u32 = 4;

pub const SYNC_USER_FENCE: u32 = 2;

#[repr(C)]
pub struct Version {
    pub numbers: [i32; 3],
    pub name_len: usize,
    pub name: *mut u8,
}

#[repr(C)]
pub struct PrimeHandle {
    pub handle: u32,
    pub flags: u32,
    pub fd: i32,
}

#[repr(C)]
pub struct DeviceQuery {
    pub extensions: u64,
    pub query: u32,
    pub size: u32,
    pub data: *mut u8,
}

#[repr(C)]
pub struct GemCreate {
    pub extensions: u64,
    pub size: u64,
    /// A bit for each memory region.
    pub placement: u32,
    pub flags: u32,
    pub vm_id: u32,
    pub handle: u32,
}

#[repr(C)]
pub struct GemMmapOffset {
    pub extensions: u64,
    pub handle: u32,
    pub flags: u32,
    pub offset: u64,
}

#[repr(C)]
pub struct VmCreate {
    pub extensions: u64,
    pub flags: u32,
    pub vm_id: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindOp {
    pub extensions: u64,
    pub obj: u32,
    pub pat_index: u16,
    pub pad: u16,
    /// An offset into `obj`, or a user pointer.
    pub source: u64,
    pub range: u64,
    pub addr: u64,
    pub op: u32,
    pub flags: u32,
    pub prefetch_region: u32,
    pub pad2: u32,
    pub reserved: [u64; 3],
}

#[repr(C)]
pub struct VmBind {
    pub extensions: u64,
    pub vm_id: u32,
    pub exec_queue_id: u32,
    pub pad: u32,
    pub num_binds: u32,
    pub binds: Binds,
    pub pad2: u32,
    pub num_syncs: u32,
    pub syncs: *const Sync,
}

#[repr(C)]
pub union Binds {
    pub one: BindOp,
    pub many: *const BindOp,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sync {
    pub extensions: u64,
    pub kind: u32,
    pub flags: u32,
    pub addr: u64,
    pub timeline_value: u64,
    pub reserved: [u64; 2],
}

#[repr(C)]
pub struct ExecQueueCreate {
    pub extensions: u64,
    pub width: u16,
    pub num_placements: u16,
    pub vm_id: u32,
    pub flags: u32,
    pub exec_queue_id: u32,
}

#[repr(C)]
pub struct ExecQueueProperty {
    pub extensions: u64,
    pub exec_queue_id: u32,
    pub property: u32,
    pub value: u64,
}

#[repr(C)]
pub struct Exec {
    pub extensions: u64,
    pub exec_queue_id: u32,
    pub num_syncs: u32,
    pub syncs: *const Sync,
    pub address: u64,
}

#[repr(C)]
pub struct WaitUserFence {
    pub extensions: u64,
    pub addr: u64,
    pub op: u16,
    pub flags: u16,
    pub pad: u32,
    pub value: u64,
    pub mask: u64,
    /// Nanoseconds, or negative for no limit.
    pub timeout: i64,
    pub exec_queue_id: u32,
}
