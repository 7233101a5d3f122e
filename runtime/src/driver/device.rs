//! Platforms and devices.

use super::*;

/// One installed driver.
pub unsafe trait Platform: Native {
    /// One of the five strings: name, vendor, version, extensions or profile.
    fn text(&self, name: PlatformInfo) -> Result<String>;

    /// What the driver's compiler calls an option of the SYCL compiler, if it takes options.
    fn option(&self, _option: FrontendOption) -> &'static CStr {
        c""
    }

    /// Whether a child can use the devices that its parent has only listed and queried. Few drivers
    /// get that far without starting threads or opening the device.
    fn survives_fork(&self) -> bool {
        false
    }
}

/// An option that the SYCL compiler passes on to the device compiler.
#[derive(Clone, Copy)]
pub enum FrontendOption {
    /// `-O0` to `-O3`.
    Optimize(u8),
    /// Prefer a quick build to quick code.
    CompileFast,
    /// Round single-precision division and square roots correctly.
    PreciseDivideAndSqrt,
}

/// What the runtime checks arguments against. It answers the matching queries from here.
#[derive(Clone, Copy)]
pub struct Limits {
    /// CPU, GPU and so on.
    pub kind: DeviceType,
    /// The largest allocation, in bytes.
    pub max_allocation: u64,
    /// Local memory per work-group, in bytes.
    pub local_memory: u64,
    /// The most work-items in a work-group.
    pub max_group: usize,
    /// The most work-items along each side of a work-group.
    pub max_group_sides: [usize; 3],
    /// How the device reaches host USM.
    pub host_usm: DeviceUsmAccessCapabilityFlags,
    /// How it reaches its own device USM.
    pub device_usm: DeviceUsmAccessCapabilityFlags,
    /// How it reaches its own shared USM.
    pub shared_usm: DeviceUsmAccessCapabilityFlags,
    /// How it reaches memory from the system's allocator.
    pub system_usm: DeviceUsmAccessCapabilityFlags,
    /// Whether it builds the SPIR-V of kernels.
    pub takes_spirv: bool,
    /// The highest SPIR-V version of the compute shaders that it builds, if it builds any.
    pub shader_version: Option<(u8, u8)>,
}

/// How to split a device.
pub enum Partition {
    /// As many parts as fit, each with this many compute units.
    Equally(u32),
    /// One part per entry, with that many compute units.
    ByCounts(Vec<u32>),
    /// One part per cache or NUMA node.
    ByAffinity(DeviceAffinityDomainFlags),
}

/// What a device's kernels can do with another device's USM, once that is turned on.
#[derive(Clone, Copy, Default)]
pub struct PeerAccess {
    /// Read and write it.
    pub access: bool,
    /// Use atomics on it.
    pub atomics: bool,
}

/// A device or a sub-device.
pub unsafe trait Device: Native {
    /// The device's limits.
    fn limits(&self) -> &Limits;

    /// How it reaches host, device or shared USM. A driver that has to try before it can tell
    /// answers here rather than in its limits, which listing the devices reads.
    fn usm(&self, kind: UsmType) -> DeviceUsmAccessCapabilityFlags {
        match kind {
            UsmType::HOST => self.limits().host_usm,
            UsmType::DEVICE => self.limits().device_usm,
            _ => self.limits().shared_usm,
        }
    }

    /// A property, or `None` where the device lacks the feature or the query.
    fn info(&self, name: DeviceInfo) -> Result<Option<Property>>;

    /// The `UR_DEVICE_BINARY_TARGET_*` values that the device runs, best first.
    fn binary_targets(&self) -> &[&CStr];

    /// Whether an image for one of those targets is for this very model of device.
    fn runs(&self, _image: &[u8]) -> bool {
        true
    }

    /// The clock of profiling and the host's clock at one moment, in nanoseconds. Unless a device
    /// says otherwise, the two are one.
    fn timestamps(&self) -> Result<(u64, u64)> {
        let now = crate::base::host::now();
        Ok((now, now))
    }

    /// What it can do with the USM of `peer`, another device of its platform.
    fn peer_access(&self, _peer: &Self) -> Result<PeerAccess> {
        Ok(PeerAccess::default())
    }

    /// Turns that access on or off. Called only where there is some, and only to change it.
    fn set_peer_access(&self, _peer: &Self, _on: bool) -> Result {
        fail!(ERROR_UNSUPPORTED_FEATURE, "the device has no peer access")
    }

    /// New sub-devices.
    fn partition(&self, _how: &Partition) -> Result<Vec<Self>> {
        fail!(ERROR_UNSUPPORTED_FEATURE, "the device has no sub-devices")
    }

    /// The sub-devices that come with the hardware, and last as long as it does. A context that has
    /// this device must serve them too: with queues and USM of their own, and with its modules.
    fn tiles(&self) -> Vec<Self> {
        Vec::new()
    }

    /// The card that a listed device is a component of, which is not listed itself.
    fn composite(&self) -> Option<Self> {
        None
    }

    /// The device that a live native sub-device was split from, or `None` for a whole device.
    unsafe fn parent_of(_device: NativeHandle) -> Result<Option<NativeHandle>> {
        Ok(None)
    }

    /// Wraps a live native sub-device of this device.
    unsafe fn import_part(&self, _part: Import) -> Result<Self> {
        fail!(ERROR_UNSUPPORTED_FEATURE, "the device has no sub-devices")
    }
}
