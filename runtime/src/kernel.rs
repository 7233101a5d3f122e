//! Kernels and their queries. Launching is in [`enqueue`](crate::enqueue).

use std::{
    ffi::{CStr, CString},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use unirt_il::{Param, Signature};
use ur_api::*;

use crate::{
    Api, Property, Result,
    boundary::{Info, List, Out, Owned, Pointer, Unused, from_c, present},
    context::Context,
    device::Device,
    driver::{Driver, Import, Interop, Kernel as _, KernelLimits, Module as _, Native, Range},
    error::unanswered,
    handle::{Object, Shared, resource},
    personality,
    program::{Demands, Program},
    queue::Queue,
    support::grid,
};

/// A kernel of a program.
pub struct Kernel<D: Driver> {
    /// By device of the context. A device that the program is built for later fills in on use.
    built: Vec<OnceLock<Built<D>>>,
    pub program: Shared<Program<D>>,
    pub name: CString,
    /// Unknown for a vendor's own binary.
    pub signature: Option<Signature>,
    /// Unknown where neither the driver nor a signature tells.
    pub parameter_count: Option<usize>,
    demands: Demands,
    indirect_access: AtomicBool,
    /// The application has the native handle, so it may set arguments that we never see.
    exposed: AtomicBool,
}
resource!(Kernel, KernelHandle);

/// A kernel on one device.
pub struct Built<D: Driver> {
    /// Shared by the devices that share a module.
    pub raw: Arc<D::Kernel>,
    module: Arc<D::Module>,
    /// The driver's, narrowed by what the kernel demands.
    pub limits: KernelLimits,
    /// The most work-items along each side of a work-group.
    pub max_sides: [usize; 3],
    /// The kernel bounds its work-groups, which a driver that chooses one may not know.
    pub is_bounded: bool,
    /// The sub-group size that the kernel requires, if the device has no such.
    pub lacks_sub_group: Option<u32>,
}

impl<D: Driver> Built<D> {
    /// Whether a work-group is within its limits.
    #[inline(always)]
    pub fn takes_group(&self, group: [usize; 3]) -> bool {
        let items = grid::volume(group);
        grid::on_all_axes(group, self.max_sides, |side, most| side <= most)
            && items.is_some_and(|items| (1..=self.limits.max_group).contains(&items))
    }
}

impl<D: Driver> Kernel<D> {
    /// Makes the kernel on every device that the program is built for. `imported` stands in for
    /// that of the first.
    fn new(
        program: Shared<Program<D>>,
        name: CString,
        imported: Option<D::Kernel>,
    ) -> Result<Self> {
        let signature = name.to_str().ok().and_then(|name| program.signature(name));
        let mut kernel = Self {
            built: program.context.devices.iter().map(|_| OnceLock::new()).collect(),
            demands: program.demands(&name, signature.as_ref()),
            parameter_count: signature.as_ref().map(|signature| signature.params.len()),
            signature,
            name,
            program,
            indirect_access: false.into(),
            exposed: imported.is_some().into(),
        };
        let mut imported = imported;
        for index in kernel.program.executable_devices()? {
            let told = kernel.make(index, imported.take())?.raw.parameter_count();
            kernel.parameter_count = told.or(kernel.parameter_count);
        }
        Ok(kernel)
    }

    #[cold]
    fn make(&self, index: usize, imported: Option<D::Kernel>) -> Result<&Built<D>> {
        let module = self.program.executable(index)?;
        let sibling = self.all().find(|(_, built)| Arc::ptr_eq(&built.module, &module));
        let raw = match (imported, sibling) {
            (Some(raw), _) => Arc::new(raw),
            (None, Some((_, sibling))) => sibling.raw.clone(),
            (None, None) => Arc::new(module.kernel(&self.name)?),
        };
        if self.indirect_access.load(Relaxed) {
            raw.allow_indirect_access()?;
        }
        let (device, demands) = (&self.program.context.devices[index], self.demands);
        let mut limits = raw.limits(&device.raw)?;
        limits.required_group = limits.required_group.or(demands.group);
        limits.max_group = limits.max_group.min(demands.max_items.unwrap_or(usize::MAX));
        let (sides, most) = (device.limits().max_group_sides, demands.max_sides);
        let built = Built {
            max_sides: std::array::from_fn(|axis| sides[axis].min(most.unwrap_or(sides)[axis])),
            is_bounded: most.is_some() || demands.max_items.is_some(),
            lacks_sub_group: match demands.sub_group {
                Some(size) if device.lacks_sub_group(size)? => Some(size),
                _ => None,
            },
            raw,
            module,
            limits,
        };
        Ok(self.built[index].get_or_init(|| built))
    }

    /// Each device that has the kernel so far.
    fn all(&self) -> impl Iterator<Item = (&D::Device, &Built<D>)> {
        let devices = self.program.context.devices.iter().map(|device| &device.raw);
        devices.zip(&self.built).filter_map(|(device, built)| Some((device, built.get()?)))
    }

    fn first(&self) -> Result<(&D::Device, &Built<D>)> {
        self.all().next().ok_or_else(|| error!(ERROR_INVALID_KERNEL, "no device has the kernel"))
    }

    fn on(&self, device: &Device<D>) -> Result<&Built<D>> {
        self.at(self.program.context.index_of(device)?)
    }

    #[inline(always)]
    fn at(&self, index: usize) -> Result<&Built<D>> {
        self.built[index].get().map_or_else(|| self.make(index, None), Ok)
    }

    /// The kernel as `queue` runs it.
    #[inline(always)]
    pub fn for_queue(&self, queue: &Queue<D>) -> Result<&Built<D>> {
        if self.program.context == queue.context {
            return self.at(queue.device_index);
        }
        let same = self.program.context.is(&queue.context);
        require!(same, ERROR_INVALID_KERNEL, "the kernel is of another context than the queue");
        self.on(queue.device())
    }

    /// What it declares for each parameter, as far as that is known.
    #[inline]
    pub fn parameters(&self) -> &[Param] {
        self.signature.as_ref().map_or(&[], |signature| &signature.params)
    }

    /// The larger size that a value parameter takes too, if there is one.
    pub fn padded_size(&self, parameter: usize) -> Option<usize> {
        self.all().next()?.1.raw.padded_size(parameter)
    }

    pub fn is_exposed(&self) -> bool {
        self.exposed.load(Relaxed)
    }
}

/// The sides of a work-group.
pub struct Group([usize; 3]);

from_c! {
    [] |(dimensions, sides) = (u32, *const usize), name| -> Group {
        present(sides.as_ref(), "pLocalWorkSize")?;
        let none = std::ptr::null();
        Range::from_c((dimensions, none, sides, none), name).map(|range| Group(range.global))
    }
}

impl<D: Driver> Api<D> {
    pub fn urKernelCreate(
        program: Shared<Program<D>>,
        name: &CStr,
        out: Out<KernelHandle>,
    ) -> Result {
        crate::fork::refuse_in_child()?;
        out.give(Shared::publish(Kernel::new(program, name.into(), None)?))
    }

    pub fn urKernelRetain(kernel: &Object<Kernel<D>>) -> Result {
        kernel.retain()
    }

    pub fn urKernelRelease(kernel: Shared<Kernel<D>>) -> Result {
        kernel.release().map(drop)
    }

    pub fn urKernelGetInfo(kernel: &Object<Kernel<D>>, name: KernelInfo, out: Info) -> Result {
        out.give(match name {
            KernelInfo::FUNCTION_NAME => Property::text(kernel.name.as_bytes()),
            KernelInfo::NUM_ARGS => match kernel.parameter_count {
                Some(count) => Property::of(count as u32),
                None => return unanswered(name),
            },
            KernelInfo::REFERENCE_COUNT => Property::of(kernel.public_count()),
            KernelInfo::CONTEXT => Property::of(kernel.program.context.lend()),
            KernelInfo::PROGRAM => Property::of(kernel.program.lend()),
            _ => {
                let (device, built) = kernel.first()?;
                built.raw.info(device, name)?.map_or_else(|| unanswered(name), Ok)?
            }
        })
    }

    pub fn urKernelGetGroupInfo(
        kernel: &Object<Kernel<D>>,
        device: &Object<Device<D>>,
        name: KernelGroupInfo,
        out: Info,
    ) -> Result {
        let Built { raw, limits, .. } = kernel.on(device)?;
        let Demands { max_sides, max_items, .. } = kernel.demands;
        // A signature has all of a kernel's demands, so without one the driver may know more.
        let declared_most = max_sides.or(kernel.signature.as_ref().map(|_| [0; 3]));
        out.give(match (name, declared_most, max_items) {
            (KernelGroupInfo::WORK_GROUP_SIZE, ..) => Property::of(limits.max_group),
            (KernelGroupInfo::LOCAL_MEM_SIZE, ..) => Property::of(limits.local_memory as usize),
            (KernelGroupInfo::COMPILE_WORK_GROUP_SIZE, ..) => {
                Property::of(limits.required_group.unwrap_or_default())
            }
            (KernelGroupInfo::COMPILE_MAX_WORK_GROUP_SIZE, Some(sides), _) => Property::of(sides),
            (KernelGroupInfo::COMPILE_MAX_LINEAR_WORK_GROUP_SIZE, _, Some(most)) => {
                Property::of(most)
            }
            _ => raw.group_info(&device.raw, name)?.map_or_else(|| unanswered(name), Ok)?,
        })
    }

    pub fn urKernelGetSubGroupInfo(
        kernel: &Object<Kernel<D>>,
        device: &Object<Device<D>>,
        name: KernelSubGroupInfo,
        out: Info,
    ) -> Result {
        let built = kernel.on(device)?;
        out.give(Property::of(match (name, kernel.demands.sub_group) {
            (KernelSubGroupInfo::SUB_GROUP_SIZE_INTEL, Some(size)) => size,
            _ => built.raw.sub_group_info(&device.raw, name)?,
        }))
    }

    pub fn urKernelSuggestMaxCooperativeGroupCount(
        kernel: &Object<Kernel<D>>,
        device: &Object<Device<D>>,
        Group(group): Group,
        local_memory: usize,
        out: Out<u32>,
    ) -> Result {
        let has = device.launches(KernelLaunchPropertiesFlags::COOPERATIVE)?;
        require!(has, ERROR_UNSUPPORTED_FEATURE, "the device has no cooperative launches");
        let built = kernel.on(device)?;
        let memory = built.limits.local_memory.saturating_add(local_memory as u64);
        let fits = built.takes_group(group) && memory <= device.limits().local_memory;
        out.give(if fits {
            built.raw.cooperative_groups(&device.raw, group, local_memory)?
        } else {
            0
        })
    }

    /// A list of pointers opens all USM, which covers the list. The cache setting is a hint.
    pub fn urKernelSetExecInfo(
        kernel: &Object<Kernel<D>>,
        name: KernelExecInfo,
        size: usize,
        _: Unused<*const KernelExecInfoProperties>,
        value: Pointer,
    ) -> Result {
        require!(size != 0, ERROR_INVALID_SIZE, "propSize is 0");
        let indirect = match name {
            // SAFETY: UR has the application pass `size` bytes, which is at least one.
            KernelExecInfo::USM_INDIRECT_ACCESS => (unsafe { value.read() }) != 0,
            _ => name == KernelExecInfo::USM_PTRS,
        };
        if indirect && !kernel.indirect_access.load(Relaxed) {
            kernel.all().try_for_each(|(_, built)| built.raw.allow_indirect_access())?;
            kernel.indirect_access.store(true, Relaxed);
        }
        Ok(())
    }

    pub fn urKernelSetSpecializationConstants(
        _: &Object<Kernel<D>>,
        _: List<SpecializationConstantInfo>,
    ) -> Result {
        fail!(ERROR_UNSUPPORTED_FEATURE, "set the constants on the program, before building it")
    }

    pub fn urKernelGetNativeHandle(kernel: &Object<Kernel<D>>, out: Out<NativeHandle>) -> Result {
        personality::require_native::<D>()?;
        kernel.exposed.store(true, Relaxed);
        out.give(kernel.first()?.1.raw.expose())
    }

    pub fn urKernelCreateWithNativeHandle(
        native: NativeHandle,
        context: &Object<Context<D>>,
        program: Option<&Object<Program<D>>>,
        owned: Owned,
        out: Out<KernelHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        let import = owned.of(native)?;
        if program.is_none() {
            // SAFETY: UR has the application pass a live kernel, which stays its own for now.
            let (.., module) =
                unsafe { context.raw.import_kernel(Import { owned: false, ..import }) }?;
            require!(module != 0, ERROR_INVALID_NULL_HANDLE, "the driver needs hProgram");
        }
        // SAFETY: UR has the application pass a live kernel.
        let (raw, name, module) = unsafe { context.raw.import_kernel(import) }?;
        let program = match program.filter(|program| module == 0 || program.runs_only(module)) {
            Some(program) => program.share(),
            None => {
                // SAFETY: a live kernel keeps its module alive.
                let program =
                    unsafe { Program::import(context, Import { handle: module, owned: false }) }?;
                Shared::internal(program)
            }
        };
        out.give(Shared::publish(Kernel::new(program, name, Some(raw))?))
    }
}
