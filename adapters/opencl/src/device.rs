//! Devices and sub-devices.

use crate::{platform, prelude::*, properties, svm};

const INTEL: u32 = 0x8086;
const NVIDIA: u32 = 0x10de;

/// A device or a sub-device.
pub struct Device {
    pub id: Id<Self>,
    pub functions: &'static Extensions,
    /// The OpenCL version, as major and minor.
    pub version: (u32, u32),
    pub is_intel: bool,
    /// Its SVM capabilities, where USM is made of that.
    pub svm: cl_device_svm_capabilities,
    /// Found out at the first build.
    pub identity: OnceLock<Option<String>>,
    extensions: String,
    limits: Limits,
    targets: Vec<&'static CStr>,
}
counted!(Device, clRetainDevice, clReleaseDevice);

/// A property of a live device.
fn ask<T: Answer>(device: &Id<Device>, name: cl_device_info) -> Result<T> {
    // SAFETY: the `Id` keeps the device alive.
    unsafe { query!(clGetDeviceInfo(device.get(), name)) }
}

/// The numbers in `OpenCL 3.0 …`.
fn parse_version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split(' ').nth(1)?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Whether a device's extensions include Intel's USM.
pub fn lists_usm(extensions: &str) -> bool {
    extensions.split(' ').any(|name| name == "cl_intel_unified_shared_memory")
}

impl Device {
    pub fn new(id: Id<Self>, functions: &'static Extensions) -> Result<Self> {
        let extensions: String = ask(&id, CL_DEVICE_EXTENSIONS)?;
        // Before OpenCL 2.0 there is no such query.
        let svm =
            if functions.has_usm { 0 } else { ask(&id, CL_DEVICE_SVM_CAPABILITIES).unwrap_or(0) };
        let usm = |name, grain| {
            let access = match lists_usm(&extensions) {
                true => ask::<u64>(&id, name)? as u32,
                false => svm::access(svm, grain).0,
            };
            Result::Ok(DeviceUsmAccessCapabilityFlags(
                access & DeviceUsmAccessCapabilityFlags::ALL.0,
            ))
        };
        let kind = match ask::<u64>(&id, CL_DEVICE_TYPE)? {
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceType::CPU,
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceType::GPU,
            bits if bits & CL_DEVICE_TYPE_ACCELERATOR != 0 => DeviceType::FPGA,
            _ => DeviceType::CUSTOM,
        };
        let sides: Vec<usize> = ask(&id, CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        let limits = Limits {
            kind,
            max_allocation: ask(&id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            local_memory: ask(&id, CL_DEVICE_LOCAL_MEM_SIZE)?,
            max_group: ask(&id, CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            max_group_sides: std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1)),
            host_usm: usm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_DEVICE_SVM_FINE_GRAIN_BUFFER)?,
            device_usm: usm(
                CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
                CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
            )?,
            shared_usm: usm(
                CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
                CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
            )?,
            system_usm: usm(
                CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
                CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
            )?,
            shader_version: None,
            takes_spirv: ask(&id, CL_DEVICE_IL_VERSION)
                .is_ok_and(|il: String| il.contains("SPIR-V")),
        };
        let version = ask::<String>(&id, CL_DEVICE_VERSION)?;
        let Some(version) = parse_version(&version) else {
            fail!(ERROR_ADAPTER_SPECIFIC, "{version:?} is not an OpenCL version")
        };

        // Code compiled ahead of time is for Intel's drivers alone. Other vendors' drivers for
        // Intel's CPUs report its vendor id too, so the platform decides.
        let platform: cl_platform_id = ask(&id, CL_DEVICE_PLATFORM)?;
        // SAFETY: platforms last for good.
        let vendor: String = unsafe { query!(clGetPlatformInfo(platform, CL_PLATFORM_VENDOR)) }?;
        let is_intel =
            vendor.starts_with("Intel") && ask::<u32>(&id, CL_DEVICE_VENDOR_ID)? == INTEL;
        let ahead_of_time = match kind {
            DeviceType::CPU => Some(binary_target::SPIRV64_X86_64),
            DeviceType::GPU => Some(binary_target::SPIRV64_GEN),
            DeviceType::FPGA => Some(binary_target::SPIRV64_FPGA),
            _ => None,
        };
        let portable = limits.takes_spirv.then_some(binary_target::SPIRV64);
        let targets = ahead_of_time.filter(|_| is_intel).into_iter().chain(portable).collect();
        let identity = OnceLock::new();
        let device =
            Self { id, functions, version, is_intel, svm, identity, extensions, limits, targets };
        if device.is_intel_cpu() {
            waiting::one_at_a_time();
        }
        Ok(device)
    }

    pub fn ask<T: Answer>(&self, name: cl_device_info) -> Result<T> {
        ask(&self.id, name)
    }

    pub fn has(&self, extension: &str) -> bool {
        self.extensions.split(' ').any(|name| name == extension)
    }

    pub fn is_intel_cpu(&self) -> bool {
        self.is_intel && self.limits.kind == DeviceType::CPU
    }

    pub fn is_nvidia(&self) -> bool {
        self.ask::<u32>(CL_DEVICE_VENDOR_ID).is_ok_and(|vendor| vendor == NVIDIA)
    }

    pub fn has_usm(&self) -> bool {
        self.limits.device_usm.0 != 0
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Device for Device {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn info(&self, name: DeviceInfo) -> Result<Option<Property>> {
        match properties::get(self, name) {
            // This is how a driver says that it doesn't know a query.
            Err(error) if error.vendor_code() == CL_INVALID_VALUE => Ok(None),
            other => other,
        }
    }

    fn binary_targets(&self) -> &[&CStr] {
        &self.targets
    }

    fn timestamps(&self) -> Result<(u64, u64)> {
        let unsupported = || error!(ERROR_UNSUPPORTED_FEATURE, "the driver can't read its clocks");
        if self.version < (2, 1) {
            return Err(unsupported());
        }
        let (mut device, mut host) = (0, 0);
        // SAFETY: both places are ours.
        match unsafe { cl!(clGetDeviceAndHostTimer(self.id.get(), &raw mut device, &raw mut host)) }
        {
            Err(error) if error.vendor_code() == CL_INVALID_OPERATION => Err(unsupported()),
            other => other.map(|()| (device, host)),
        }
    }

    fn partition(&self, how: &Partition) -> Result<Vec<Self>> {
        let (kind, values) = match how {
            Partition::Equally(units) => (CL_DEVICE_PARTITION_EQUALLY, vec![*units]),
            Partition::ByCounts(counts) => (CL_DEVICE_PARTITION_BY_COUNTS, counts.clone()),
            Partition::ByAffinity(domain) => {
                (CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, vec![domain.0])
            }
        };
        // A zero would end the list early.
        require!(
            !values.contains(&0),
            ERROR_INVALID_DEVICE_PARTITION_COUNT,
            "a part would be empty"
        );
        let values = values.into_iter().map(|value| value as isize);
        let properties: Vec<_> = [kind].into_iter().chain(values).chain([0, 0]).collect();
        // SAFETY: the properties end with zeros, and `list` gives room for as many as it says.
        let parts = platform::list(|room, ids, count| unsafe {
            cl!(clCreateSubDevices(self.id.get(), properties.as_ptr(), room, ids, count))
        });
        // Some drivers answer so when the device is too small, and UR has a code for that.
        let parts = match parts {
            Err(error) if error.vendor_code() == CL_INVALID_VALUE => {
                fail!(ERROR_DEVICE_PARTITION_FAILED, "the device cannot be split so: {error}")
            }
            other => other?,
        };
        // SAFETY: each new sub-device comes with a reference.
        let parts: Vec<_> = parts.into_iter().map(|part| unsafe { Id::adopt(part) }).collect();
        parts.into_iter().map(|part| Self::new(part, self.functions)).collect()
    }

    unsafe fn parent_of(device: NativeHandle) -> Result<Option<NativeHandle>> {
        // SAFETY: the caller's promise.
        let parent: usize =
            unsafe { query!(clGetDeviceInfo(device as _, CL_DEVICE_PARENT_DEVICE)) }?;
        Ok(Some(parent).filter(|&parent| parent != 0))
    }

    unsafe fn import_part(&self, part: Import) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::new(unsafe { Id::import(part) }?, self.functions)
    }
}
