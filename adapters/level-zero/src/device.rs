//! Devices and sub-devices, as the driver describes them.

use unirt_runtime::ur_api::{
    DeviceAffinityDomainFlags as Domain, DeviceUsmAccessCapabilityFlags as Usm,
};

use crate::{clock::Clock, hardware::usable_memory, platform::DEVICES, prelude::*, properties};

/// The ways to ask for the driver's sub-devices.
pub const DOMAINS: Domain = Domain(Domain::NUMA.0 | Domain::NEXT_PARTITIONABLE.0);

/// Sub-devices are followed to this depth. Intel's have two levels: tiles and compute slices.
const MAX_DEPTH: usize = 4;

/// With this set to 1, as for Intel's adapter, one allocation may exceed the driver's limit.
const RELAXED_LIMITS: &str = "UR_L0_ENABLE_RELAXED_ALLOCATION_LIMITS";

/// A device or a sub-device. It lasts as long as the process.
pub type Device = &'static Gpu;

/// What a device is.
pub struct Gpu {
    handle: NativeHandle,
    pub platform: &'static Platform,
    /// From the whole device down to its parent.
    pub ancestors: Vec<NativeHandle>,
    pub parts: Vec<Device>,
    /// Its card, where the driver lists the tiles as devices and still gives the card.
    composite: OnceLock<Device>,
    pub general: ze_device_properties_t,
    pub compute: ze_device_compute_properties_t,
    pub modules: ze_device_module_properties_t,
    pub access: ze_device_memory_access_properties_t,
    /// All zero on a device without images.
    pub images: ze_device_image_properties_t,
    pub memories: Vec<ze_device_memory_properties_t>,
    pub cache_size: usize,
    pub ip_version: Option<u32>,
    pub limits: Limits,
    /// The ordinal of the engines that run kernels.
    pub compute_engine: u32,
    /// The ordinal of engines that only copy.
    pub copy_engine: Option<u32>,
    /// The longest pattern that the compute engines fill with.
    pub max_pattern: usize,
    /// Whether those engines run all work-groups of a launch at once, if asked to.
    pub cooperates: bool,
    /// Whether it has virtual memory, once that has been asked.
    pub maps_pages: OnceLock<bool>,
    pub clock: Clock,
}

// SAFETY: the only pointers are the structures' `pNext`, which nothing follows.
unsafe impl Sync for Gpu {}
// SAFETY: likewise.
unsafe impl Send for Gpu {}

impl Gpu {
    /// Describes a live device and its sub-devices.
    pub fn describe(
        platform: &'static Platform,
        device: ze_device_handle_t,
        ancestors: &[NativeHandle],
    ) -> Result<Device> {
        // The older form rounds the timer's period to whole nanoseconds.
        let tells_hertz = platform.api >= ZE_API_VERSION_1_2;
        let mut ip = tagged!(ze_device_ip_version_ext_t: ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT);
        let mut general = tagged!(ze_device_properties_t: ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
        if tells_hertz {
            general.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
        }
        if platform.has.ip_version {
            general.pNext = (&raw mut ip).cast();
        }
        let mut compute =
            tagged!(ze_device_compute_properties_t: ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
        let mut modules =
            tagged!(ze_device_module_properties_t: ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
        let mut access = tagged!(ze_device_memory_access_properties_t: ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
        let mut images =
            tagged!(ze_device_image_properties_t: ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
        let memory =
            tagged!(ze_device_memory_properties_t: ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
        let cache =
            tagged!(ze_device_cache_properties_t: ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES);
        let group = tagged!(ze_command_queue_group_properties_t: ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
        // SAFETY: the device is live, and the places are ours.
        let (memories, caches, groups, parts) = unsafe {
            ze!(zeDeviceGetProperties(device, &raw mut general))?;
            ze!(zeDeviceGetComputeProperties(device, &raw mut compute))?;
            ze!(zeDeviceGetModuleProperties(device, &raw mut modules))?;
            ze!(zeDeviceGetMemoryAccessProperties(device, &raw mut access))?;
            code!(zeDeviceGetImageProperties?(device, &raw mut images));
            (
                list(memory, |n, to| ze!(zeDeviceGetMemoryProperties(device, n, to)))?,
                list(cache, |n, to| ze!(zeDeviceGetCacheProperties(device, n, to)))?,
                list(group, |n, to| ze!(zeDeviceGetCommandQueueGroupProperties(device, n, to)))?,
                list(ptr::null_mut(), |n, to| ze!(zeDeviceGetSubDevices(device, n, to)))?,
            )
        };
        require!(general.type_ == ZE_DEVICE_TYPE_GPU, ERROR_INVALID_DEVICE, "it is no GPU");

        let (computes, copies) = (
            ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE,
            ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
        );
        let Some(compute_engine) = groups.iter().position(|it| it.flags & computes != 0) else {
            fail!(ERROR_INVALID_DEVICE, "it has no engine that runs kernels")
        };
        let copy_engine = groups.iter().position(|it| it.flags & (computes | copies) == copies);

        let is_relaxed = std::env::var_os(RELAXED_LIMITS).is_some_and(|setting| setting == "1");
        let is_relaxed = is_relaxed && platform.has.relaxed_limits;
        let relaxed = if is_relaxed { usable_memory(&memories) } else { 0 };
        let limits = Limits {
            kind: DeviceType::GPU,
            max_allocation: general.maxMemAllocSize.max(relaxed),
            local_memory: compute.maxSharedLocalMemory.into(),
            max_group: compute.maxTotalGroupSize as usize,
            max_group_sides: [compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ]
                .map(|side| side as usize),
            host_usm: usm(access.hostAllocCapabilities),
            device_usm: usm(access.deviceAllocCapabilities),
            shared_usm: usm(access.sharedSingleDeviceAllocCapabilities),
            system_usm: usm(access.sharedSystemAllocCapabilities),
            shader_version: None,
            takes_spirv: modules.spirvVersionSupported != 0,
        };
        let line = [ancestors, &[device as NativeHandle]].concat();
        let parts = parts.into_iter().filter(|_| line.len() < MAX_DEPTH);
        Ok(Box::leak(Box::new(Self {
            handle: device as NativeHandle,
            platform,
            ancestors: ancestors.into(),
            parts: parts
                .map(|part| Self::describe(platform, part, &line))
                .collect::<Result<_>>()?,
            composite: OnceLock::new(),
            cache_size: caches.iter().map(|cache| cache.cacheSize).max().unwrap_or(0),
            ip_version: platform.has.ip_version.then_some(ip.ipVersion),
            compute_engine: compute_engine as u32,
            copy_engine: copy_engine.map(|ordinal| ordinal as u32),
            max_pattern: groups[compute_engine].maxMemoryFillPatternSize,
            cooperates: groups[compute_engine].flags
                & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS
                != 0
                && table().zeCommandListAppendLaunchCooperativeKernel.is_some(),
            maps_pages: OnceLock::new(),
            clock: Clock::new(device, &general, tells_hertz),
            general,
            compute,
            modules,
            access,
            images,
            memories,
            limits,
        })))
    }

    /// Looks for the card above a listed device, as `ZE_FLAT_DEVICE_HIERARCHY=COMBINED` has it.
    pub fn find_composite(&'static self) -> Result<Device> {
        let mut card = ptr::null_mut();
        // SAFETY: the device is live, and the place is ours. A driver without the call has no card.
        unsafe { code!(zeDeviceGetRootDevice?(self.get(), &raw mut card)) };
        // The layer's check does not learn of handles from that call.
        if !card.is_null() && !layer::checks_lifetimes() {
            let card = Self::describe(self.platform, card, &[])?;
            self.composite.get_or_init(|| card);
        }
        Ok(self)
    }

    #[inline]
    pub fn get(&self) -> ze_device_handle_t {
        self.handle as _
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.handle == other.handle
    }

    /// Whether it is `other`, or has that among its tiles.
    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        self.is(other) || other.ancestors.contains(&self.handle)
    }

    /// The most work-groups along each side of a launch.
    #[inline]
    pub fn max_groups(&self) -> [usize; 3] {
        let compute = &self.compute;
        [compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ]
            .map(|it| it as usize)
    }

    /// What it can do with the device USM of `peer`.
    pub fn reach(&self, peer: &Self) -> Result<PeerAccess> {
        let whole = |gpu: &Self| gpu.ancestors.first().copied().unwrap_or(gpu.handle);
        if whole(self) == whole(peer) {
            return Ok(PeerAccess { access: true, atomics: true });
        }
        let mut link = tagged!(ze_device_p2p_properties_t: ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES);
        // SAFETY: both are live, and the place is ours.
        unsafe { ze!(zeDeviceGetP2PProperties(self.get(), peer.get(), &raw mut link)) }?;
        Ok(PeerAccess {
            access: link.flags & ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS != 0,
            atomics: link.flags & ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS != 0,
        })
    }
}

/// Both number the four capabilities alike.
pub fn usm(capabilities: ze_memory_access_cap_flags_t) -> Usm {
    Usm(capabilities & Usm::ALL.0)
}

/// The device with this handle, among `devices` and their parts.
pub fn find(devices: &[Device], handle: NativeHandle) -> Option<Device> {
    let listed = devices.iter().copied().find(|it| it.handle == handle);
    listed.or_else(|| devices.iter().find_map(|it| find(&it.parts, handle)))
}

impl Native for Device {
    fn native(&self) -> NativeHandle {
        self.handle
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Device for Device {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn info(&self, name: DeviceInfo) -> Result<Option<Property>> {
        properties::get(self, name)
    }

    fn binary_targets(&self) -> &[&CStr] {
        &[binary_target::SPIRV64_GEN, binary_target::SPIRV64]
    }

    fn timestamps(&self) -> Result<(u64, u64)> {
        self.clock.timestamps()
    }

    fn peer_access(&self, peer: &Self) -> Result<PeerAccess> {
        self.reach(peer)
    }

    /// Memory is resident from the start on all devices of its context that can reach it.
    fn set_peer_access(&self, _: &Self, _: bool) -> Result {
        Ok(())
    }

    fn partition(&self, how: &Partition) -> Result<Vec<Self>> {
        require!(
            !self.parts.is_empty(),
            ERROR_UNSUPPORTED_FEATURE,
            "the device has no sub-devices"
        );
        match how {
            Partition::ByAffinity(domain) if DOMAINS.intersects(*domain) => Ok(self.parts.clone()),
            _ => fail!(ERROR_UNSUPPORTED_FEATURE, "the device splits only by {DOMAINS:?}"),
        }
    }

    fn tiles(&self) -> Vec<Self> {
        self.parts.clone()
    }

    fn composite(&self) -> Option<Self> {
        self.composite.get().copied()
    }

    unsafe fn parent_of(device: NativeHandle) -> Result<Option<NativeHandle>> {
        let found = DEVICES.get().and_then(|all| find(all, device));
        Ok(found.and_then(|device| device.ancestors.last().copied()))
    }

    /// Devices are never destroyed, so it makes no difference who owns one.
    unsafe fn import_part(&self, part: Import) -> Result<Self> {
        find(&self.parts, part.handle)
            .ok_or_else(|| error!(ERROR_INVALID_DEVICE, "{:#x} is no sub-device", part.handle))
    }
}
