//! Kernels: what has been set on them, and launches, which take a copy of that.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use parking_lot::{RwLock, RwLockWriteGuard};
use unirt_sim_engine::{Handles, engine};
use unirt_sim_spirv::{self as spirv, Argument, Launch, Param};

use crate::abi::*;
use crate::arguments::{Array, Out, Struct, bytes};
use crate::command::{Command, Order};
use crate::context::Place;
use crate::device::{LOCAL_MEMORY, MAX_GROUP};
use crate::error::{Code, Codes, Result, require, stale};
use crate::image::{Image, Sampler};
use crate::list::{Events, List};
use crate::memory::Block;
use crate::module::{Module, refusal};
use crate::output::Output;
use crate::usage::{Usage, alone};

const KIND: &str = "kernel";
const POINTER: usize = size_of::<usize>();
/// How many work-items a cooperative launch has room for, in groups of at least a quarter of
/// [`MAX_GROUP`]. Each group takes a thread, which spins while it waits.
const RESIDENT_ITEMS: u32 = 2 * MAX_GROUP;

struct Kernel {
    module: Arc<Module>,
    code: spirv::Kernel,
    usage: Usage,
    settings: RwLock<Settings>,
    output: Arc<Output>,
}

#[derive(Default)]
struct Settings {
    arguments: Vec<Option<Argument>>,
    group: Option<[u32; 3]>,
    offset: [u32; 3],
    indirect: u32,
}

impl Settings {
    /// How many groups can run at once.
    fn resident_groups(&self) -> u32 {
        let items = self.group.map_or(1, |group| group.into_iter().product());
        RESIDENT_ITEMS / items.max(MAX_GROUP / 4)
    }
}

static KERNELS: Handles<Kernel> = Handles::new(KIND);

pub fn any_is_of(module: &Arc<Module>) -> bool {
    KERNELS.any(|kernel| Arc::ptr_eq(&kernel.module, module))
}

impl Kernel {
    fn get(handle: usize) -> Result<Arc<Self>> {
        KERNELS.get(handle).map_err(stale)
    }

    fn enter(&self) -> Result<RwLockWriteGuard<'_, Settings>> {
        alone(self.settings.try_write(), KIND)
    }

    fn launch(
        self: Arc<Self>,
        place: Place,
        group_count: [u32; 3],
        is_cooperative: bool,
    ) -> Result<Command> {
        place.admit(KIND, self.module.place.context, &[self.module.place.device])?;
        let settings = alone(self.settings.try_read(), KIND)?;
        let Settings { group, offset, indirect, .. } = *settings;
        let group_size = group.ok_or_else(|| Code::GroupSize.because("no group size is set"))?;
        let groups = group_count.into_iter().fold(1, u32::saturating_mul);
        let most = if is_cooperative { settings.resident_groups() } else { u32::MAX };
        require!(groups <= most, Argument, "{groups} groups are to cooperate, and {most} can");
        let mut uses = vec![self.usage.clone(), self.module.usage.clone()];
        let (mut arguments, mut images, mut local) = (vec![], vec![], self.code.local_size);
        for (index, argument) in settings.arguments.iter().enumerate() {
            let unset = || Code::Argument.because(format!("argument {index} is not set"));
            let mut argument = argument.clone().ok_or_else(unset)?;
            match (&argument, self.code.parameters[index].0) {
                (Argument::Local(size), _) => local = local.saturating_add(*size),
                (Argument::Bytes(bytes), Param::Pointer) => {
                    for address in pointers(bytes).filter(|&at| Block::find(at).is_some()) {
                        uses.push(Block::reach_own(place, address, 1)?.usage.clone());
                    }
                }
                (Argument::Bytes(bytes), Param::Image { .. }) => {
                    let image = Image::get_for(place, pointers(bytes).next().unwrap_or(0))?;
                    uses.push(image.usage.clone());
                    argument = image.view.argument();
                    images.push(image);
                }
                (Argument::Bytes(bytes), Param::Sampler) => {
                    let sampler = Sampler::get_for(place, pointers(bytes).next().unwrap_or(0))?;
                    uses.push(sampler.usage.clone());
                    argument = sampler.argument.clone();
                }
                (Argument::Bytes(bytes), _) => {
                    let mut blocks = pointers(bytes).filter_map(Block::find);
                    let is_absent = blocks.any(|block| block.is_absent(place, indirect));
                    require!(!is_absent, Argument, "argument {index} points at absent memory");
                }
            }
            arguments.push(argument);
        }
        drop(settings);
        if local > LOCAL_MEMORY {
            return Err(Code::OutOfDeviceMemory.into());
        }
        let seed = engine().scheduler.random();
        let launch = Launch { group_size, group_count, offset, seed, is_cooperative };
        let output = Some(self.output.clone());
        let work = Arc::new(move || {
            // SAFETY: the client sees to it that the kernel touches only what it may.
            let run = || unsafe { self.code.run(&launch, &arguments, |it| self.output.add(it)) };
            let ran = engine().memory.run_kernel(place.device.root, run);
            ran.inspect_err(|_| self.output.print()).map_err(|why| why.message)?;
            images.iter().for_each(|image| image.check_writes());
            Ok(())
        });
        Ok(Command { uses, work, output, ..Command::new("a launch", Order::Free) })
    }
}

/// What would be the pointers in a value, if it held only pointers.
fn pointers(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.as_chunks::<POINTER>().0.iter().copied().map(usize::from_ne_bytes)
}

pub fn zeKernelCreate(module: usize, desc: Struct<ze_kernel_desc_t>, out: Out<usize>) -> Result {
    let (module, desc) = (Module::get(module)?, desc.read()?);
    module.place.device.health()?;
    let code = module.code.kernel(Array::within(desc.pKernelName).text());
    let code = code.map_err(|why| refusal(&why, Code::KernelName))?;
    let mut settings = Settings { arguments: vec![None; code.parameters.len()], ..<_>::default() };
    if desc.flags & ZE_KERNEL_FLAG_FORCE_RESIDENCY != 0 {
        settings.indirect = ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE;
    }
    let (usage, settings) = (Usage::new(KIND), settings.into());
    let kernel = Kernel { module, code, usage, settings, output: Arc::default() };
    out.make(|| Ok(KERNELS.insert(kernel)))
}

pub fn zeKernelDestroy(handle: usize) -> Result {
    let kernel = Kernel::get(handle)?;
    let _alone = kernel.enter()?;
    kernel.usage.end()?;
    kernel.output.print();
    KERNELS.remove(handle).map(drop).map_err(stale)
}

pub fn zeKernelGetName(kernel: usize, size: Out<usize>, out: Array<c_char>) -> Result {
    out.give(size, format!("{}\0", Kernel::get(kernel)?.code.name).as_bytes())
}

pub fn zeKernelGetProperties(kernel: usize, out: Struct<ze_kernel_properties_t>) -> Result {
    let code = &Kernel::get(kernel)?.code;
    out.extend(|it: &mut ze_kernel_max_group_size_properties_ext_t| it.maxGroupSize = MAX_GROUP);
    out.extend(|it: &mut ze_kernel_preferred_group_size_properties_t| {
        it.preferredMultiple = code.sub_group;
    });
    out.write(|it| {
        it.numKernelArgs = code.parameters.len() as u32;
        [it.requiredGroupSizeX, it.requiredGroupSizeY, it.requiredGroupSizeZ] =
            code.required_group.unwrap_or_default();
        it.requiredSubgroupSize = code.required_sub_group.unwrap_or(0);
        (it.maxSubgroupSize, it.maxNumSubgroups) = (code.sub_group, MAX_GROUP / code.sub_group);
        (it.localMemSize, it.privateMemSize) = (code.local_size as u32, code.private_size as u32);
    })
}

pub fn zeKernelGetSourceAttributes(
    kernel: usize,
    size: Out<u32>,
    out: Array<*mut c_char>,
) -> Result {
    let code = &Kernel::get(kernel)?.code;
    let group = code.required_group.map(|[x, y, z]| format!("reqd_work_group_size({x},{y},{z})"));
    let width = code.required_sub_group.map(|size| format!("intel_reqd_sub_group_size({size})"));
    let text = Vec::from_iter(group.into_iter().chain(width)).join(" ") + "\0";
    let place = out.read((!out.is_null()).into())?.pop().unwrap_or_default();
    Array::within(place.cast_const().cast()).list(size, text.as_bytes())
}

pub fn zeKernelSetArgumentValue(
    kernel: usize,
    index: u32,
    size: usize,
    at: *const c_void,
) -> Result {
    let (kernel, index) = (Kernel::get(kernel)?, index as usize);
    let (mut settings, count) = (kernel.enter()?, kernel.code.parameters.len());
    require!(index < count, ArgumentIndex, "a kernel of {count} arguments has no number {index}");
    settings.arguments[index] = Some(match kernel.code.parameters[index] {
        (Param::Local, _) => {
            require!(
                at.is_null(),
                Argument,
                "argument {index} is local memory, which has no value"
            );
            require!(size > 0, ArgumentSize, "argument {index} is local memory of no size");
            Argument::Local(size)
        }
        (_, own) => {
            require!(size == own, ArgumentSize, "argument {index} has {own} bytes, not {size}");
            Argument::Bytes(if at.is_null() { vec![0; size] } else { bytes(at, size)? })
        }
    });
    Ok(())
}

pub fn zeKernelSetGroupSize(kernel: usize, x: u32, y: u32, z: u32) -> Result {
    let (kernel, group) = (Kernel::get(kernel)?, [x, y, z]);
    let items = group.into_iter().fold(1, u32::saturating_mul);
    require!((1..=MAX_GROUP).contains(&items), GroupSize, "no device takes groups of {group:?}");
    // A client may leave this check to the driver, as Intel's adapter does.
    if kernel.code.required_group.is_some_and(|own| own != group) {
        return Err(Code::GroupSize.into());
    }
    kernel.enter()?.group = Some(group);
    Ok(())
}

pub fn zeKernelSuggestGroupSize(
    kernel: usize,
    width: u32,
    height: u32,
    depth: u32,
    x: Out<u32>,
    y: Out<u32>,
    z: Out<u32>,
) -> Result {
    let (global, mut room) = ([width, height, depth], MAX_GROUP / 4);
    require!(!global.contains(&0), GlobalWidth, "the range is {global:?}");
    let dividing = global.map(|side| {
        let part = (1..=room).rfind(|part| side % part == 0).unwrap_or(1);
        room /= part;
        part
    });
    let group = Kernel::get(kernel)?.code.required_group.unwrap_or(dividing);
    [x, y, z].into_iter().zip(group).try_for_each(|(out, side)| out.put(side))
}

pub fn zeKernelSetGlobalOffsetExp(kernel: usize, x: u32, y: u32, z: u32) -> Result {
    Kernel::get(kernel)?.enter()?.offset = [x, y, z];
    Ok(())
}

pub fn zeKernelSetIndirectAccess(kernel: usize, flags: u32) -> Result {
    Kernel::get(kernel)?.enter()?.indirect = flags;
    Ok(())
}

pub fn zeKernelGetIndirectAccess(kernel: usize, out: Out<u32>) -> Result {
    out.put(alone(Kernel::get(kernel)?.settings.try_read(), KIND)?.indirect)
}

pub fn zeKernelSuggestMaxCooperativeGroupCount(kernel: usize, out: Out<u32>) -> Result {
    out.put(alone(Kernel::get(kernel)?.settings.try_read(), KIND)?.resident_groups())
}

fn append(
    list: usize,
    kernel: usize,
    groups: Option<&ze_group_count_t>,
    events: Events,
    is_cooperative: bool,
) -> Result {
    let groups = groups.ok_or_else(|| Code::Null.because("the count of groups is null"))?;
    let groups = [groups.groupCountX, groups.groupCountY, groups.groupCountZ];
    List::append(list, events, |list| {
        require!(list.engines.runs_kernels, ListType, "a copy engine runs no kernels");
        Kernel::get(kernel)?.launch(list.place, groups, is_cooperative)
    })
}

pub fn zeCommandListAppendLaunchKernel(
    list: usize,
    kernel: usize,
    groups: Option<&ze_group_count_t>,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    append(list, kernel, groups, (signal, n, waits), false)
}

pub fn zeCommandListAppendLaunchCooperativeKernel(
    list: usize,
    kernel: usize,
    groups: Option<&ze_group_count_t>,
    signal: usize,
    n: u32,
    waits: Array<usize>,
) -> Result {
    append(list, kernel, groups, (signal, n, waits), true)
}
