//! Drivers: finding them, and what each can do.

use unirt_runtime::support::{properties::PROFILE, unusable_gpu};

use crate::{prelude::*, properties, ze};

/// Every whole device of every driver.
pub static DEVICES: OnceLock<Vec<Device>> = OnceLock::new();

/// One driver. It lasts as long as the process.
pub struct Platform {
    handle: NativeHandle,
    pub api: ze_api_version_t,
    pub version: u32,
    /// As Intel's tools and libraries expect it, such as `1.15.39122`.
    pub version_text: String,
    pub uuid: [u8; 16],
    pub has: Features,
}

/// What a driver, together with the loader, has beyond the core of Level Zero 1.1.
pub struct Features {
    pub in_order_lists: bool,
    pub list_waits: bool,
    pub global_offsets: bool,
    pub static_linking: bool,
    pub relaxed_limits: bool,
    pub pci_properties: bool,
    pub ip_version: bool,
    pub kernel_max_group: bool,
    pub bfloat16: bool,
    pub graphs: bool,
    pub memory_sharing: bool,
    pub registration: bool,
}

impl Platform {
    fn new(driver: ze_driver_handle_t) -> Result<Self> {
        let mut api = 0;
        let mut about = tagged!(ze_driver_properties_t: ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
        // SAFETY: the driver is live, and the places are ours.
        let extensions = unsafe {
            ze!(zeDriverGetApiVersion(driver, &raw mut api))?;
            ze!(zeDriverGetProperties(driver, &raw mut about))?;
            list(Default::default(), |n, to| ze!(zeDriverGetExtensionProperties(driver, n, to)))?
        };
        let mut ipc = tagged!(ze_driver_ipc_properties_t: ZE_STRUCTURE_TYPE_DRIVER_IPC_PROPERTIES);
        // SAFETY: likewise. After a failure the flags are still empty.
        unsafe { code!(zeDriverGetIpcProperties?(driver, &raw mut ipc)) };
        let names = Vec::from_iter(extensions.iter().map(|it| text(&it.name) + "\0"));
        let has = |name: &[u8]| names.iter().any(|it| it.as_bytes() == name);
        // Intel's drivers had them long before they reported 1.7. These events depend on them.
        let in_order_lists = api >= ZE_API_VERSION_1_7 || has(ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME);
        let tells_version = has(ZE_INTEL_GET_DRIVER_VERSION_STRING_EXP_NAME)
            && table().zelLoaderTranslateHandle.is_some();
        let has = Features {
            in_order_lists,
            list_waits: api >= ZE_API_VERSION_1_6 && table().zeCommandListHostSynchronize.is_some(),
            global_offsets: has(ZE_GLOBAL_OFFSET_EXP_NAME)
                && table().zeKernelSetGlobalOffsetExp.is_some(),
            static_linking: has(ZE_MODULE_PROGRAM_EXP_NAME),
            relaxed_limits: has(ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME),
            pci_properties: has(ZE_PCI_PROPERTIES_EXT_NAME)
                && table().zeDevicePciGetPropertiesExt.is_some(),
            ip_version: has(ZE_DEVICE_IP_VERSION_EXT_NAME),
            kernel_max_group: has(ZE_KERNEL_MAX_GROUP_SIZE_PROPERTIES_EXT_NAME),
            bfloat16: has(ZE_BFLOAT16_CONVERSIONS_EXT_NAME),
            graphs: in_order_lists
                && has(ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME)
                && table().zeCommandListImmediateAppendCommandListsExp.is_some(),
            memory_sharing: cfg!(target_os = "linux")
                && ipc.flags & ZE_IPC_PROPERTY_FLAG_MEMORY != 0,
            registration: has(ZE_EXTERNAL_MEMORY_MAPPING_EXT_NAME),
        };
        let version_text = match tells_version {
            true => version_string(driver)?,
            false => unpack_version(about.driverVersion),
        };
        Ok(Self {
            handle: driver as _,
            version_text,
            api,
            version: about.driverVersion,
            uuid: about.uuid.id,
            has,
        })
    }

    pub fn get(&self) -> ze_driver_handle_t {
        self.handle as _
    }

    pub fn create_context(&self) -> Result<Object<_ze_context_handle_t>> {
        let description = tagged!(ze_context_desc_t: ZE_STRUCTURE_TYPE_CONTEXT_DESC);
        // SAFETY: the driver is live.
        Object::create(|to| unsafe { ze!(zeContextCreate(self.get(), &description, to)) })
    }

    /// The version of Level Zero that it implements.
    pub fn api_text(&self) -> String {
        let (major, minor) = version(self.api);
        format!("{major}.{minor}")
    }
}

/// Intel packs a major version, a minor one and a build into 8, 8 and 16 bits. The first two have
/// stood at 1.3 since the driver has had a [`version_string`].
fn unpack_version(packed: u32) -> String {
    format!("{}.{}.{}", packed >> 24, packed >> 16 & 0xff, packed & 0xffff)
}

fn version_string(driver: ze_driver_handle_t) -> Result<String> {
    const NAME: &CStr = c"zeIntelGetDriverVersionString";
    let mut function = None::<zeIntelGetDriverVersionString>;
    // SAFETY: the driver is live, and a function of that name has that signature.
    unsafe {
        ze!(zeDriverGetExtensionFunctionAddress(driver, NAME.as_ptr(), (&raw mut function).cast()))
    }?;
    let Some(function) = function else { fail!(ERROR_UNINITIALIZED, "there is no {NAME:?}") };
    // The call bypasses the loader, which may have wrapped the driver's handle in one of its own.
    let mut own = ptr::null_mut();
    // SAFETY: the driver is live, and the place is ours.
    unsafe { ze!(zelLoaderTranslateHandle?(ZEL_HANDLE_DRIVER, driver.cast(), &raw mut own)) }?;
    let read = |size, to| {
        // SAFETY: the driver is live, and the places are ours.
        check("zeIntelGetDriverVersionString", unsafe { function(own.cast(), to, size) })
    };
    Ok(text(&list(0, read)?))
}

/// Starts the GPU drivers. One from before `zeInitDrivers` answers only to `zeInit`.
fn drivers() -> Result<Vec<ze_driver_handle_t>> {
    let wanted = tagged!(
        ze_init_driver_type_desc_t: ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC,
        flags: ZE_INIT_DRIVER_TYPE_FLAG_GPU,
    );
    // SAFETY: the places are ours.
    unsafe {
        let found =
            list(ptr::null_mut(), |count, to| ze!(zeInitDrivers?(count, to, &mut { wanted })));
        if let Some(found) = found.ok().filter(|found| !found.is_empty()) {
            return Ok(found);
        }
        ze!(zeInit(ZE_INIT_FLAG_GPU_ONLY))?;
        list(ptr::null_mut(), |count, to| ze!(zeDriverGet(count, to)))
    }
}

fn platform(
    driver: ze_driver_handle_t,
    problems: &mut Vec<String>,
) -> Result<(&'static Platform, Vec<Device>)> {
    let platform = &*Box::leak(Box::new(Platform::new(driver)?));
    // SAFETY: the driver is live, and the places are ours.
    let handles =
        list(ptr::null_mut(), |count, to| unsafe { ze!(zeDeviceGet(driver, count, to)) })?;
    let devices = handles.into_iter().enumerate().filter_map(|(index, handle)| {
        let device = Gpu::describe(platform, handle, &[]).and_then(Gpu::find_composite);
        let left_out = |why| unusable_gpu(format!("device {index} is left out: {why}"));
        device.map_err(|why| problems.push(left_out(why))).ok()
    });
    Ok((platform, devices.collect()))
}

pub fn discover() -> Discovery<LevelZero> {
    let (mut platforms, mut problems) = (Vec::new(), Vec::new());
    let was_loaded = ze::is_loaded();
    if let Err(problem) = ze::load() {
        return Discovery { platforms, problems: vec![problem] };
    }
    let drivers = drivers();
    if !was_loaded {
        layer::watch_for_end();
    }
    for &driver in drivers.iter().flatten() {
        match platform(driver, &mut problems) {
            Ok(found) => platforms.extend(Some(found).filter(|it| !it.1.is_empty())),
            Err(why) => problems.push(unusable_gpu(format!("a driver is left out: {why}"))),
        }
    }
    if platforms.is_empty() && problems.is_empty() {
        let why = drivers.err().map(|why| format!(" ({why})")).unwrap_or_default();
        problems.push(format!(
            "Level Zero finds no GPU{why}; install Intel's driver (libze-intel-gpu1), and see that \
             you may open /dev/dri/renderD*"
        ));
    }
    DEVICES.get_or_init(|| platforms.iter().flat_map(|it| it.1.clone()).collect());
    Discovery { platforms, problems }
}

impl Native for &'static Platform {
    fn native(&self) -> NativeHandle {
        self.handle
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Platform for &'static Platform {
    fn text(&self, name: PlatformInfo) -> Result<String> {
        Ok(match name {
            // oneDNN and others look for "Intel" and for "Level-Zero" here.
            PlatformInfo::NAME => "unirt over Intel(R) Level-Zero".into(),
            PlatformInfo::VENDOR_NAME => properties::INTEL.into(),
            PlatformInfo::VERSION => self.api_text(),
            PlatformInfo::PROFILE => PROFILE.into(),
            _ => properties::EXTENSIONS.into(),
        })
    }

    fn option(&self, option: FrontendOption) -> &'static CStr {
        match option {
            FrontendOption::Optimize(0) => c"-ze-opt-disable",
            FrontendOption::Optimize(_) => c"-ze-opt-level=2",
            FrontendOption::CompileFast => c"-igc_opts 'PartitionUnit=1,SubroutineThreshold=50000'",
            FrontendOption::PreciseDivideAndSqrt => c"-ze-fp32-correctly-rounded-divide-sqrt",
        }
    }
}
