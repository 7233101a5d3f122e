//! Finding devices, and what they are like.

use std::{fmt, hash, sync::Arc};

use crate::{
    Error, Result,
    handle::{Owned, Query, list, output},
    program::{self, Flavour},
    raw::*,
    session::Platforms,
};

/// A GPU, a CPU or another accelerator. It prints as its name and its adapter's.
#[derive(Clone, Debug)]
pub struct Device(Arc<(Owned<DeviceHandle>, Properties)>);

/// What sort of hardware a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor.
    Gpu,
    /// The host's processor.
    Cpu,
    /// Anything else. A later release may give it a kind of its own.
    Other,
}

/// What a device is, and what it can do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Properties {
    /// Its name.
    pub name: String,
    /// Who makes it.
    pub vendor: String,
    /// The adapter that drives it, named as its cargo feature is.
    pub adapter: String,
    /// The driver's version, in the vendor's own form.
    pub driver_version: String,
    /// What sort of hardware it is.
    pub kind: DeviceKind,
    /// How many cores or multiprocessors it has.
    pub compute_units: u32,
    /// Bytes of memory.
    pub global_memory: u64,
    /// The most bytes in one allocation.
    pub max_allocation: u64,
    /// Bytes of local memory for a work-group.
    pub local_memory: u64,
    /// The most work-items in a work-group. A kernel may allow fewer.
    pub max_group_size: usize,
    /// The sizes that a sub-group can have.
    pub sub_group_sizes: Vec<u32>,
    /// Whether kernels can compute with `half`.
    pub has_f16: bool,
    /// Whether kernels can compute with `double`.
    pub has_f64: bool,
    /// Whether it takes kernel SPIR-V, as OpenCL C and SYCL are compiled to.
    pub has_spirv: bool,
    /// Whether it takes the SPIR-V of compute shaders, as GLSL, Slang and WGSL are compiled to.
    pub has_shaders: bool,
    /// Whether it has [`DeviceUsm`](crate::DeviceUsm).
    pub has_device_usm: bool,
    /// Whether it has [`HostUsm`](crate::HostUsm).
    pub has_host_usm: bool,
    /// Whether it has [`SharedUsm`](crate::SharedUsm).
    pub has_shared_usm: bool,
    /// Whether it has [`Image`](crate::Image)s.
    pub has_images: bool,
    /// Whether its memory can be [`growable`](crate::DeviceUsm::growable).
    pub has_virtual_memory: bool,
    /// Whether it can [`share`](crate::DeviceUsm::share) memory with another process.
    pub has_ipc_memory: bool,
    /// Whether its queues can [`run_on_host`](crate::Queue::run_on_host).
    pub has_host_tasks: bool,
    /// Whether a [cooperative](crate::NdRange::cooperative) launch can have several work-groups.
    pub has_cooperative_launch: bool,
}

impl Device {
    /// Every device that `ONEAPI_DEVICE_SELECTOR` allows, GPUs first. Finding none is an error,
    /// which says why.
    ///
    /// ```
    /// let devices = unirt::Device::all()?;
    /// let precise = devices.iter().find(|device| device.properties().has_f64);
    /// # assert!(precise.is_some());
    /// # Ok::<(), unirt::Error>(())
    /// ```
    pub fn all() -> Result<Vec<Self>> {
        Self::find(&Platforms::find()?, allowed, "there is no device")
    }

    /// The first of [`all`](Self::all) that takes kernel SPIR-V: a GPU if there is one.
    pub fn preferred() -> Result<Self> {
        let platforms = Platforms::of(|adapter| adapter != "vulkan")?;
        Self::first(&platforms, |it| it.has_spirv, "no device takes kernel SPIR-V")
    }

    /// The first of [`all`](Self::all) that takes this module's kind of SPIR-V, be it kernels or
    /// compute shaders. The drivers for the other kind are not started.
    pub fn preferred_for(spirv: &[u8]) -> Result<Self> {
        match program::read(spirv)? {
            (_, Flavour::Kernels) => Self::preferred(),
            (_, Flavour::Shaders) => {
                let platforms = Platforms::of(|adapter| adapter == "vulkan")?;
                Self::first(&platforms, |it| it.has_shaders, "no device takes compute shaders")
            }
        }
    }

    /// The devices that a selector picks, such as `cuda:0`, `*:gpu` or `level_zero:0.*;!*:cpu`,
    /// GPUs first. Finding none is an error.
    ///
    /// The grammar is that of `ONEAPI_DEVICE_SELECTOR`. What that variable hides stays hidden.
    pub fn select(selector: &str) -> Result<Vec<Self>> {
        let allowed = Self::all()?;
        let picked = |platform| {
            // SAFETY: the platform is live.
            let picked = unsafe { unirt_loader::select_devices(platform, selector) };
            picked.map_err(Error::last)
        };
        let (platforms, nothing) = (Platforms::find()?, format!("no device matches {selector:?}"));
        let mut devices = Self::find(&platforms, picked, &nothing)?;
        devices.retain(|device| allowed.iter().any(|whole| device.is_within(whole)));
        if devices.is_empty() { Err(platforms.no_device(&nothing)) } else { Ok(devices) }
    }

    /// What it is, and what it can do.
    pub fn properties(&self) -> &Properties {
        &self.0.1
    }

    /// Its handle in the [C API](crate::raw).
    pub fn raw(&self) -> DeviceHandle {
        self.0.0.get()
    }

    /// The driver's handle, such as a `CUdevice` or a `cl_device_id`.
    pub fn native(&self) -> Result<NativeHandle> {
        // SAFETY: the device is live.
        output(0, |native| unsafe { urDeviceGetNativeHandle(self.raw(), native) })
    }

    fn first(platforms: &Platforms, suits: fn(&Properties) -> bool, nothing: &str) -> Result<Self> {
        let mut devices = Self::find(platforms, allowed, nothing)?.into_iter();
        devices.find(|it| suits(it.properties())).ok_or_else(|| platforms.no_device(nothing))
    }

    /// `pick` gives a reference to each device that it wants of a platform.
    fn find(
        platforms: &Platforms,
        pick: impl Fn(PlatformHandle) -> Result<Vec<DeviceHandle>>,
        nothing: &str,
    ) -> Result<Vec<Self>> {
        let mut devices = Vec::new();
        for (platform, adapter) in &platforms.found {
            // SAFETY: see above.
            let own = |handle| unsafe { Owned::new(handle) };
            for handle in Vec::from_iter(pick(*platform)?.into_iter().map(own)) {
                let properties = Properties::of(&handle, adapter)?;
                devices.push(Self(Arc::new((handle, properties))));
            }
        }
        // The GPUs of OpenCL and Vulkan may be those of another adapter, which is more direct.
        devices.sort_by_key(|device| match device.properties() {
            Properties { kind: DeviceKind::Gpu, adapter, .. } => {
                u8::from(adapter == "opencl" || adapter == "vulkan")
            }
            _ => 2,
        });
        if devices.is_empty() { Err(platforms.no_device(nothing)) } else { Ok(devices) }
    }

    /// Whether it is `whole`, or a part of that.
    fn is_within(&self, whole: &Self) -> bool {
        let parent = |&device: &DeviceHandle| {
            // SAFETY: a live device keeps its parents alive.
            let parent = unsafe { query(device, DeviceInfo::PARENT_DEVICE) }.number().ok();
            parent.filter(|&address| address != 0).map(|it: usize| DeviceHandle(it as *mut c_void))
        };
        std::iter::successors(Some(self.raw()), parent).any(|device| device == whole.raw())
    }
}

/// The devices of a platform that `ONEAPI_DEVICE_SELECTOR` allows.
fn allowed(platform: PlatformHandle) -> Result<Vec<DeviceHandle>> {
    // SAFETY: platforms last as long as the process, and `list` passes room.
    list(|room, list, n| unsafe { urDeviceGetSelected(platform, DeviceType::ALL, room, list, n) })
}

/// # Safety
/// The device outlives the query.
unsafe fn query(device: DeviceHandle, name: DeviceInfo) -> impl Query {
    // SAFETY: the caller's promise, and `Query` passes room.
    move |room, value, size| unsafe { urDeviceGetInfo(device, name, room, value, size) }
}

impl Properties {
    fn of(device: &Owned<DeviceHandle>, adapter: &str) -> Result<Self> {
        // SAFETY: the device is live.
        let get = |name| unsafe { query(device.get(), name) };
        let has = |name| get(name).number().is_ok_and(|flags: u32| flags != 0);
        let claims = |name| get(name).number().is_ok_and(|answer: u8| answer != 0);
        let formats = get(DeviceInfo::IL_VERSION).text().unwrap_or_default();
        let takes = |format| formats.split_whitespace().any(|it| it.starts_with(format));
        Ok(Self {
            name: get(DeviceInfo::NAME).text()?,
            vendor: get(DeviceInfo::VENDOR).text()?,
            adapter: adapter.into(),
            driver_version: get(DeviceInfo::DRIVER_VERSION).text()?,
            kind: match DeviceType(get(DeviceInfo::TYPE).number()?) {
                DeviceType::GPU => DeviceKind::Gpu,
                DeviceType::CPU => DeviceKind::Cpu,
                _ => DeviceKind::Other,
            },
            compute_units: get(DeviceInfo::MAX_COMPUTE_UNITS).number()?,
            global_memory: get(DeviceInfo::GLOBAL_MEM_SIZE).number()?,
            max_allocation: get(DeviceInfo::MAX_MEM_ALLOC_SIZE).number()?,
            local_memory: get(DeviceInfo::LOCAL_MEM_SIZE).number()?,
            max_group_size: get(DeviceInfo::MAX_WORK_GROUP_SIZE).number()?,
            sub_group_sizes: get(DeviceInfo::SUB_GROUP_SIZES_INTEL).numbers().unwrap_or_default(),
            has_f16: has(DeviceInfo::HALF_FP_CONFIG),
            has_f64: has(DeviceInfo::DOUBLE_FP_CONFIG),
            has_spirv: takes("SPIR-V"),
            has_shaders: takes("Vulkan-SPIR-V"),
            has_device_usm: has(DeviceInfo::USM_DEVICE_SUPPORT),
            has_host_usm: has(DeviceInfo::USM_HOST_SUPPORT),
            has_shared_usm: has(DeviceInfo::USM_SINGLE_SHARED_SUPPORT),
            has_images: claims(DeviceInfo::IMAGE_SUPPORT),
            has_virtual_memory: claims(DeviceInfo::VIRTUAL_MEMORY_SUPPORT),
            has_ipc_memory: claims(DeviceInfo::IPC_MEMORY_SUPPORT_EXP),
            has_host_tasks: claims(DeviceInfo::ENQUEUE_HOST_TASK_SUPPORT_EXP),
            has_cooperative_launch: get(DeviceInfo::KERNEL_LAUNCH_CAPABILITIES)
                .number()
                .is_ok_and(|kinds: u32| kinds & KernelLaunchPropertiesFlags::COOPERATIVE.0 != 0),
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.properties().name, self.properties().adapter)
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }
}
impl Eq for Device {}

impl hash::Hash for Device {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.raw().hash(state);
    }
}
