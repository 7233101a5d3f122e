//! Kernels, and what they tell about themselves.

mod launch;
mod variant;

use self::launch::Settings;
use crate::{output, prelude::*};

static EXPOSED: Exposed<Function> = Exposed::new();

type KernelHandle = Object<_ze_kernel_handle_t>;

/// One kernel of a module.
#[derive(Clone)]
pub struct Kernel(Arc<Function>);

struct Function {
    /// At least one. The first stands in for the devices that have none.
    instances: Vec<Instance>,
    /// Unknown for a foreign kernel.
    module: Option<Module>,
    context: Arc<Shared>,
    /// The application has a handle, and may set anything without us.
    is_exposed: AtomicBool,
}

/// A kernel on one device.
struct Instance {
    handle: KernelHandle,
    /// It must go after the kernel.
    module: Option<ModuleHandle>,
    device: Device,
    about: ze_kernel_properties_t,
    max_group: usize,
    settings: Mutex<Settings>,
}

// SAFETY: the only pointer is the `pNext` of its properties, which nothing follows.
unsafe impl Send for Instance {}
// SAFETY: likewise.
unsafe impl Sync for Instance {}

impl Instance {
    fn new(device: Device, handle: KernelHandle, module: Option<ModuleHandle>) -> Result<Self> {
        let mut most = tagged!(ze_kernel_max_group_size_properties_ext_t: ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES);
        let mut about = tagged!(ze_kernel_properties_t: ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
        if device.platform.has.kernel_max_group {
            about.pNext = (&raw mut most).cast();
        }
        // SAFETY: the kernel is live, and the places are ours.
        unsafe { ze!(zeKernelGetProperties(handle.get(), &raw mut about)) }?;
        let bounds =
            [most.maxGroupSize, about.maxNumSubgroups.saturating_mul(about.maxSubgroupSize)];
        let bound = bounds.into_iter().find(|&bound| bound != 0).unwrap_or(u32::MAX);
        let max_group = device.limits.max_group.min(bound as usize);
        Ok(Self {
            handle,
            module,
            device,
            about,
            max_group,
            settings: Settings::of_new_kernel().into(),
        })
    }

    #[inline]
    fn may_print(&self) -> bool {
        self.module.as_ref().is_some_and(|module| module.prints)
    }

    fn allow_indirect_access(&self) -> Result {
        const ALL: ze_kernel_indirect_access_flags_t = ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST
            | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
            | ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
        let mut known = self.settings.lock();
        // SAFETY: the kernel is live and locked.
        unsafe { ze!(zeKernelSetIndirectAccess(self.handle.get(), ALL)) }?;
        known.is_indirect = true;
        known.variant.as_deref().map_or(Ok(()), Self::allow_indirect_access)
    }
}

/// # Safety
/// The kernel is live.
unsafe fn name_of(kernel: ze_kernel_handle_t) -> Result<String> {
    // SAFETY: the caller's promise.
    list(0, |size, to| unsafe { ze!(zeKernelGetName(kernel, size, to)) }).map(|name| text(&name))
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.may_print() {
            output::forget(self.handle.native());
        }
    }
}

impl Kernel {
    pub(crate) fn new(
        context: &Arc<Shared>,
        module: Option<Module>,
        handles: Vec<(Device, KernelHandle, Option<ModuleHandle>)>,
    ) -> Result<Self> {
        let instances =
            handles.into_iter().map(|(device, it, module)| Instance::new(device, it, module));
        let instances = instances.collect::<Result<Vec<_>>>()?;
        require!(
            !instances.is_empty(),
            ERROR_INVALID_PROGRAM_EXECUTABLE,
            "the program is not built"
        );
        Ok(Self(Arc::new(Function {
            context: context.clone(),
            module,
            instances,
            is_exposed: false.into(),
        })))
    }

    /// The kernel, with its name and, if it is one of ours, its module.
    ///
    /// # Safety
    /// The handle is a live kernel of the context.
    pub(crate) unsafe fn import(
        context: &Context,
        import: Import,
    ) -> Result<(Self, CString, NativeHandle)> {
        // SAFETY: the caller's promise.
        let name = unsafe { name_of(import.handle as _) }?;
        let kernel = EXPOSED.find(import.handle).map(Self).map(Ok).unwrap_or_else(|| {
            // SAFETY: the caller's promise. It stays the application's until nothing can fail.
            let handle = unsafe { Object::import(Import { owned: false, ..import }) };
            Self::new(&context.shared, None, vec![(context.devices[0], handle, None)])
        })?;
        kernel.first().handle.adopt(import);
        kernel.expose();
        let module = kernel.0.module.as_ref().map_or(0, Module::expose);
        Ok((kernel, CString::new(name).unwrap_or_default(), module))
    }

    pub(crate) fn is_exposed(&self) -> bool {
        self.0.is_exposed.load(Relaxed)
    }

    /// Whether its module is known to call `printf`.
    #[inline]
    pub(crate) fn may_print(&self, device: Device) -> bool {
        self.on(device).may_print()
    }

    pub(crate) fn handle_on(&self, device: Device) -> NativeHandle {
        self.on(device).handle.native()
    }

    fn first(&self) -> &Instance {
        &self.0.instances[0]
    }

    #[inline]
    fn on(&self, device: Device) -> &Instance {
        let own = self.0.instances.iter().find(|it| it.device.is(device));
        let of_parent = || self.0.instances.iter().find(|it| it.device.covers(device));
        own.or_else(of_parent).unwrap_or(self.first())
    }
}

impl Native for Kernel {
    fn native(&self) -> NativeHandle {
        self.first().handle.native()
    }

    fn expose(&self) -> NativeHandle {
        if !self.0.is_exposed.swap(true, Relaxed) {
            EXPOSED.add(self.native(), &self.0);
        }
        self.native()
    }

    fn is_borrowed(&self) -> bool {
        let is_in_borrowed = |it: &Instance| it.module.as_ref().is_none_or(|it| it.is_borrowed());
        self.0.instances.iter().any(|it| !it.handle.is_borrowed() && is_in_borrowed(it))
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Kernel<LevelZero> for Kernel {
    fn parameter_count(&self) -> Option<usize> {
        Some(self.first().about.numKernelArgs as usize)
    }

    fn limits(&self, device: &Device) -> Result<KernelLimits> {
        let Instance { about, max_group, .. } = self.on(device);
        let required =
            [about.requiredGroupSizeX, about.requiredGroupSizeY, about.requiredGroupSizeZ];
        Ok(KernelLimits {
            max_group: *max_group,
            required_group: (required != [0; 3]).then(|| required.map(|side| side.max(1) as usize)),
            local_memory: about.localMemSize.into(),
            shape: Shape::Warps(about.maxSubgroupSize as usize),
        })
    }

    fn info(&self, device: &Device, name: KernelInfo) -> Result<Option<Property>> {
        let handle = &self.on(device).handle;
        Ok(Some(match name {
            KernelInfo::SPILL_MEM_SIZE => Property::list(&Vec::from_iter(
                self.0.instances.iter().map(|it| it.about.spillMemSize),
            )),
            KernelInfo::ATTRIBUTES => Property::text(text(&list(0, |size, mut to| {
                // Unlike its kin, this takes the address of the buffer's address.
                let to = if <*mut _>::is_null(to) { ptr::null_mut() } else { &raw mut to };
                // SAFETY: the kernel is live, and the places are ours.
                unsafe { ze!(zeKernelGetSourceAttributes(handle.get(), size, to)) }
            })?)),
            _ => return Ok(None),
        }))
    }

    fn group_info(&self, device: &Device, name: KernelGroupInfo) -> Result<Option<Property>> {
        let about = &self.on(device).about;
        Ok(Some(Property::of(match name {
            KernelGroupInfo::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => about.maxSubgroupSize.max(1),
            KernelGroupInfo::PRIVATE_MEM_SIZE => about.privateMemSize,
            _ => return Ok(None),
        } as usize)))
    }

    fn sub_group_info(&self, device: &Device, name: KernelSubGroupInfo) -> Result<u32> {
        let about = &self.on(device).about;
        Ok(match name {
            KernelSubGroupInfo::MAX_SUB_GROUP_SIZE => about.maxSubgroupSize,
            KernelSubGroupInfo::MAX_NUM_SUB_GROUPS => about.maxNumSubgroups,
            KernelSubGroupInfo::COMPILE_NUM_SUB_GROUPS => about.requiredNumSubGroups,
            _ => about.requiredSubgroupSize,
        })
    }

    fn cooperative_groups(&self, device: &Device, group: [usize; 3], local: usize) -> Result<u32> {
        let (instance, mut most) = (self.on(device), 0);
        let known = &mut *instance.settings.lock();
        // The application may have set another through the handle.
        known.group = [0; 3];
        instance.set_group(known, group)?;
        // SAFETY: the kernel is live and locked, and the place is ours.
        unsafe {
            ze!(zeKernelSuggestMaxCooperativeGroupCount?(instance.handle.get(), &raw mut most))
        }?;
        if local == 0 {
            return Ok(most);
        }
        // The driver counts only the arguments of the last launch. Each sub-slice has its own local
        // memory, and rounds a group's share up, at worst to a power of two.
        let need = local.saturating_add(instance.about.localMemSize as usize) as u64;
        let room = device.limits.local_memory;
        let each = if need > room { 0 } else { (room / need.next_power_of_two()).max(1) as u32 };
        Ok(most.min(
            each.saturating_mul(device.general.numSlices * device.general.numSubslicesPerSlice),
        ))
    }

    fn allow_indirect_access(&self) -> Result {
        self.0.instances.iter().try_for_each(Instance::allow_indirect_access)
    }
}
