//! Kernels. The driver keeps a kernel's arguments, work-group and offset from one launch to the
//! next, so a launch sets only what differs.

use std::{
    array,
    ffi::CString,
    ptr,
    sync::{
        Arc,
        atomic::{
            AtomicBool,
            Ordering::{Acquire, Relaxed},
        },
    },
};

use parking_lot::Mutex;
use smallvec::SmallVec;
use unirt_runtime::{
    Property, Result,
    driver::{self, Argument, Import, KernelLimits, Native, Range},
    support::{Exposed, grid},
    ur_api::{KernelGroupInfo, KernelInfo, KernelSubGroupInfo, NativeHandle},
};

use crate::{
    LevelZero,
    context::{Context, Shared},
    device::Device,
    program::{Module, ModuleHandle},
    ze::*,
};

static EXPOSED: Exposed<Function> = Exposed::new();

type KernelHandle = Handle<_ze_kernel_handle_t>;

/// One kernel of a module.
pub struct Kernel(Arc<Function>);

struct Function {
    context: Arc<Shared>,
    /// Unknown for a foreign kernel.
    module: Option<Module>,
    /// At least one. The first stands in for the devices that have none.
    instances: Vec<Instance>,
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

/// What the driver's kernel has been told.
#[derive(Default)]
struct Settings {
    /// The size and bytes of each argument. The size is 0 where it is unknown.
    arguments: Vec<(usize, SmallVec<[u8; 16]>)>,
    /// The context's count of frees. After one, the same address may be another allocation.
    frees: u64,
    group: [u32; 3],
    /// `None` after a failure.
    offset: Option<[u32; 3]>,
    /// The last range that came without a work-group, and the one chosen for it.
    chosen: Option<([usize; 3], [usize; 3])>,
}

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
        let settings = Settings { offset: Some([0; 3]), ..Settings::default() }.into();
        Ok(Self { handle, module, device, about, max_group, settings })
    }

    /// Tells the driver of the arguments that have changed.
    #[inline]
    fn set_arguments(
        &self,
        known: &mut Settings,
        arguments: &[Argument<LevelZero>],
        trusts_addresses: bool,
    ) -> Result {
        known.arguments.resize(arguments.len(), Default::default());
        for (index, (argument, known)) in arguments.iter().zip(&mut known.arguments).enumerate() {
            let address;
            let (size, bytes): (_, &[u8]) = match *argument {
                Argument::Value(bytes) => (bytes.len(), bytes),
                Argument::Pointer(pointer) | Argument::Span(pointer, _) if !pointer.is_null() => {
                    address = (pointer as usize).to_ne_bytes();
                    (address.len(), &address)
                }
                Argument::Pointer(_) | Argument::Span(..) | Argument::Buffer(_) => {
                    (size_of::<usize>(), &[])
                }
                Argument::Local(size) => (size, &[]),
                Argument::Resource(resource) => {
                    // A new image may have the handle of one that is gone.
                    (address, known.0) = (resource.handle().to_ne_bytes(), 0);
                    (address.len(), &address)
                }
                Argument::Native => continue,
            };
            let is_stale = !trusts_addresses && bytes.len() == size_of::<usize>();
            if known.0 == size && *known.1 == *bytes && !is_stale {
                continue;
            }
            known.0 = 0;
            let value = if bytes.is_empty() { ptr::null() } else { bytes.as_ptr().cast() };
            // SAFETY: the kernel is live and locked, and the value is null or has that size.
            unsafe { ze!(zeKernelSetArgumentValue(self.handle.get(), index as u32, size, value)) }?;
            known.0 = size;
            known.1.clear();
            known.1.extend_from_slice(bytes);
        }
        Ok(())
    }

    /// Tells the driver of the work-group if it has changed.
    #[inline]
    fn set_group(&self, known: &mut Settings, group: [usize; 3]) -> Result {
        let group @ [x, y, z] = group.map(|side| side as u32);
        if known.group != group {
            known.group = [0; 3];
            // SAFETY: the kernel is live and locked.
            unsafe { ze!(zeKernelSetGroupSize(self.handle.get(), x, y, z)) }?;
            known.group = group;
        }
        Ok(())
    }

    /// Sets the work-group for a range, and gives the number of groups.
    #[inline]
    fn divide(
        &self,
        known: &mut Settings,
        device: Device,
        range: &Range,
    ) -> Result<ze_group_count_t> {
        let global = range.global;
        let group = match (range.local, known.chosen) {
            (Some(group), _) => group,
            (None, Some((range, group))) if range == global => group,
            _ => {
                let (sides, width) =
                    (device.limits.max_group_sides, self.about.maxSubgroupSize.max(1));
                let group = grid::choose_group(global, self.max_group, sides, width as usize);
                known.chosen.insert((global, group)).1
            }
        };
        let counts: [usize; 3] = array::from_fn(|axis| global[axis] / group[axis]);
        let most = device.max_groups();
        require!(
            (0..3).all(|axis| counts[axis] <= most[axis]),
            ERROR_INVALID_WORK_GROUP_SIZE,
            "the range {global:?} makes {counts:?} work-groups of {group:?}, and the device runs at most {most:?}"
        );
        self.set_group(known, group)?;
        let [x, y, z] = counts.map(|count| count as u32);
        Ok(ze_group_count_t { groupCountX: x, groupCountY: y, groupCountZ: z })
    }

    #[cold]
    fn set_offset(&self, known: &mut Settings, offset: [usize; 3]) -> Result {
        require!(
            self.device.platform.has.global_offsets,
            ERROR_UNSUPPORTED_FEATURE,
            "the offset {offset:?} needs ZE_experimental_global_offset, which the driver lacks"
        );
        let [Ok(x), Ok(y), Ok(z)] = offset.map(u32::try_from) else {
            fail!(ERROR_INVALID_VALUE, "the offset {offset:?} does not fit the driver's 32 bits")
        };
        known.offset = None;
        // SAFETY: the kernel is live and locked.
        unsafe { ze!(zeKernelSetGlobalOffsetExp?(self.handle.get(), x, y, z)) }?;
        known.offset = Some([x, y, z]);
        Ok(())
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        let is_lodger = |it: &Instance| {
            !it.handle.is_borrowed() && it.module.as_ref().is_none_or(|module| module.is_borrowed())
        };
        let must_go_now = self.instances.iter().any(is_lodger);
        self.context.retire(std::mem::take(&mut self.instances));
        if must_go_now {
            // The application may destroy its module next.
            self.context.catch_up();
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
        let name =
            list(0, |size, to| unsafe { ze!(zeKernelGetName(import.handle as _, size, to)) })?;
        let kernel = EXPOSED.find(import.handle).map(Self).map(Ok).unwrap_or_else(|| {
            // SAFETY: the caller's promise. It stays the application's until nothing can fail.
            let handle = unsafe { Handle::import(Import { owned: false, ..import }) };
            Self::new(&context.shared, None, vec![(context.devices[0], handle, None)])
        })?;
        kernel.first().handle.adopt(import);
        kernel.expose();
        let module = kernel.0.module.as_ref().map_or(0, Module::expose);
        Ok((kernel, CString::new(text(&name)).unwrap_or_default(), module))
    }

    fn first(&self) -> &Instance {
        &self.0.instances[0]
    }

    #[inline]
    fn on(&self, device: Device) -> &Instance {
        self.0.instances.iter().find(|it| it.device.is(device)).unwrap_or(self.first())
    }

    /// Readies the kernel, and keeps other threads from it while `append` hands it to a list.
    #[inline]
    pub(crate) fn launch<T>(
        &self,
        device: Device,
        range: &Range,
        arguments: &[Argument<LevelZero>],
        append: impl FnOnce(ze_kernel_handle_t, &ze_group_count_t) -> Result<T>,
    ) -> Result<T> {
        let (instance, context) = (self.on(device), &self.0.context);
        let known = &mut *instance.settings.lock();
        if self.0.is_exposed.load(Relaxed) {
            known.arguments.iter_mut().for_each(|argument| argument.0 = 0);
            known.group = [0; 3];
            known.offset = known.offset.filter(|_| !device.platform.has.global_offsets);
        }
        let groups = instance.divide(known, device, range)?;
        if known.offset.is_none_or(|offset| offset.map(|it| it as usize) != range.offset) {
            instance.set_offset(known, range.offset)?;
        }
        let frees = context.frees.load(Acquire);
        let trusts_addresses = known.frees == frees && !context.is_exposed.load(Relaxed);
        instance.set_arguments(known, arguments, trusts_addresses)?;
        known.frees = frees;
        append(instance.handle.get(), &groups)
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
        const ALL: ze_kernel_indirect_access_flags_t = ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST
            | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
            | ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
        self.0.instances.iter().try_for_each(|instance| {
            let _alone = instance.settings.lock();
            // SAFETY: the kernel is live and locked.
            unsafe { ze!(zeKernelSetIndirectAccess(instance.handle.get(), ALL)) }
        })
    }
}
