//! Launching a kernel: its index space and its arguments, checked against what it declares.
//!
//! A launch brings all its arguments and the kernel keeps none, so any number of threads may
//! launch one kernel at once.

use smallvec::SmallVec;
use unirt_il::Param;
use ur_api::{Command as Kind, *};

use super::Order;
use crate::{
    Api, Result,
    boundary::{Chain, FromC, Out, Pointer, from_c, known, present, slice},
    buffer::{Access, Buffer, Store},
    context::Context,
    driver::{Argument, Buffer as _, Command, Driver, Kernel as _, Range},
    handle::Object,
    host,
    kernel::{Built, Kernel},
    queue::Queue,
};

/// Up to this many arguments need no heap.
const INLINE_ARGUMENTS: usize = 32;

/// A kernel whose driver can't tell how many parameters it has takes at most this many.
const MAX_ARGUMENTS: usize = 4096;

/// A suggested work-group has at most this many work-items.
const SUGGESTED_GROUP: usize = 256;

type Sizes = *const usize;

from_c! {
    [] |(dimensions, offset, global, local) = (u32, Sizes, Sizes, Sizes), _| -> Range {
        present(global.as_ref(), "pGlobalWorkSize")?;
        require!(
            (1..=3).contains(&dimensions),
            ERROR_INVALID_WORK_DIMENSION,
            "workDim is {dimensions}, but must be 1, 2 or 3"
        );
        let read = |sizes: Sizes, unused| {
            let side = |axis| if axis < dimensions as usize { sizes.add(axis).read() } else { unused };
            (!sizes.is_null()).then(|| std::array::from_fn(side))
        };
        let (offset, global) = (read(offset, 0).unwrap_or([0; 3]), read(global, 1).unwrap_or([1; 3]));
        Ok(Range { dimensions, offset, global, local: read(local, 1) })
    }
    [] |(dimensions, offset, global) = (u32, Sizes, Sizes), name| -> Range {
        present(offset.as_ref(), "pGlobalWorkOffset")?;
        Range::from_c((dimensions, offset, global, std::ptr::null()), name)
    }
}

fn volume(sides: [usize; 3]) -> Option<usize> {
    sides.into_iter().try_fold(1, usize::checked_mul)
}

impl Range {
    /// Checks the range, and fills in the work-group if the kernel has demands on it.
    #[inline]
    fn fit<D: Driver>(&mut self, built: &Built<D>) -> Result {
        let kernel = &built.limits;
        let Self { offset, global, .. } = *self;
        let ends = (0..3).all(|axis| offset[axis].checked_add(global[axis]).is_some());
        require!(
            ends && volume(global).is_some(),
            ERROR_INVALID_VALUE,
            "the range {global:?} at offset {offset:?} has more ids than a size_t"
        );
        self.local = self.local.or(kernel.required_group);
        if self.local.is_none() && built.is_bounded {
            self.local = Some(self.suggest_group(built));
        }
        let Some(local) = self.local else { return Ok(()) };
        let refuse = |why: std::fmt::Arguments| {
            fail!(ERROR_INVALID_WORK_GROUP_SIZE, "the work-group {local:?} {why}")
        };
        if let Some(required) = kernel.required_group.filter(|&required| required != local) {
            return refuse(format_args!("is not the {required:?} that the kernel requires"));
        }
        if (0..3).any(|axis| local[axis] != 1 && !global[axis].is_multiple_of(local[axis])) {
            return refuse(format_args!("does not divide the range {global:?}"));
        }
        let (sides, most) = (built.max_sides, kernel.max_group);
        if (0..3).any(|axis| local[axis] > sides[axis]) || volume(local).is_none_or(|n| n > most) {
            return refuse(format_args!("is beyond {sides:?}, or has over {most} work-items"));
        }
        Ok(())
    }

    /// A large work-group that divides the range.
    fn suggest_group<D: Driver>(&self, built: &Built<D>) -> [usize; 3] {
        let kernel = &built.limits;
        let own = || built.raw.suggest_group(self.global, kernel.max_group, built.max_sides);
        let mut room = kernel.max_group.clamp(1, SUGGESTED_GROUP);
        kernel.required_group.or_else(own).unwrap_or(std::array::from_fn(|axis| {
            let most = room.min(built.max_sides[axis]).min(self.global[axis]);
            let side =
                (1..=most).rfind(|&side| self.global[axis].is_multiple_of(side)).unwrap_or(1);
            room /= side;
            side
        }))
    }
}

/// The arguments of a launch, as the application gave them.
pub struct Given<'a>(&'a [ExpKernelArgProperties]);

from_c! {
    [] |list = (u32, *const ExpKernelArgProperties), name| -> Given<'_> {
        FromC::from_c(list, name).map(Given)
    }
}

impl<'a> Given<'a> {
    /// How many parameters the launch has.
    fn count<D: Driver>(&self, kernel: &Kernel<D>) -> usize {
        let highest = || self.0.iter().map(|given| given.index as usize).max();
        let given = || highest().map_or(0, |index| MAX_ARGUMENTS.min(index + 1));
        kernel.parameter_count.unwrap_or_else(given)
    }

    /// Checks the arguments, with no launch in view.
    fn validate<D: Driver>(&self, kernel: &Kernel<D>) -> Result {
        self.check(kernel, |_, _, _| Ok(Argument::Buffer(None))).try_for_each(|it| it.map(drop))
    }

    /// Each argument with its index, once it is known to suit its parameter. `pass` gives the
    /// argument for a buffer at an index.
    fn check<D: Driver>(
        &self,
        kernel: &Kernel<D>,
        mut pass: impl FnMut(usize, &'a Buffer<D>, Access) -> Result<Argument<'a, D>>,
    ) -> impl Iterator<Item = Result<(usize, Argument<'a, D>)>> {
        self.0.iter().map(move |given| {
            let (index, name) = (given.index as usize, &kernel.name);
            let count = kernel.parameter_count.unwrap_or(MAX_ARGUMENTS);
            known(given.r#type, "an argument's type")?;
            require!(
                index < count,
                ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
                "there is no argument {index}: the kernel {name:?} takes at most {count}"
            );
            // SAFETY: `from_c`'s caller vouched for what the arguments point at.
            let argument =
                unsafe { read(given, kernel, |buffer, access| pass(index, buffer, access)) }?;
            let parameter = kernel.signature.as_ref().and_then(|known| known.params.get(index));
            suit(argument, given, parameter.copied(), kernel)
                .map(|argument| (index, argument))
                .map_err(|(status, why)| {
                    crate::Error::new(status, format!("argument {index} of {name:?} {why}"))
                })
        })
    }
}

/// # Safety
/// `given` is as `ur_api.h` requires, during `'a`.
#[inline(always)]
unsafe fn read<'a, D: Driver>(
    given: &'a ExpKernelArgProperties,
    kernel: &Kernel<D>,
    pass: impl FnOnce(&'a Buffer<D>, Access) -> Result<Argument<'a, D>>,
) -> Result<Argument<'a, D>> {
    // SAFETY: the type says which member of the union is there, and the caller vouches for it.
    unsafe {
        Ok(match given.r#type {
            ExpKernelArgType::VALUE => {
                Argument::Value(slice(given.value.value.cast(), given.size, "an argument's value")?)
            }
            ExpKernelArgType::POINTER => Argument::Pointer(given.value.pointer.cast()),
            ExpKernelArgType::LOCAL => Argument::Local(given.size),
            ExpKernelArgType::MEM_OBJ => {
                let ExpKernelArgMemObjTuple { hMem, flags } = given.value.memObjTuple;
                let buffer: Option<&Object<Buffer<D>>> = FromC::from_c(hMem, "an argument's hMem")?;
                let Some(buffer) = buffer else { return Ok(Argument::Buffer(None)) };
                require!(
                    buffer.context.is(&kernel.program.context),
                    ERROR_INVALID_MEM_OBJECT,
                    "argument {} is a buffer of another context than the kernel",
                    given.index
                );
                // Even a kernel that only writes may leave some bytes as they are.
                let only_reads = [flags, buffer.access].contains(&MemFlags::READ_ONLY);
                pass(buffer, if only_reads { Access::Read } else { Access::Update })?
            }
            _ => fail!(ERROR_UNSUPPORTED_FEATURE, "the device has no samplers"),
        })
    }
}

/// The argument in the form that its parameter takes, or why it doesn't suit.
#[inline(always)]
fn suit<'a, D: Driver>(
    argument: Argument<'a, D>,
    given: &'a ExpKernelArgProperties,
    parameter: Option<Param>,
    kernel: &Kernel<D>,
) -> std::result::Result<Argument<'a, D>, (Status, String)> {
    const ADDRESS: usize = size_of::<usize>();
    let wrong_size = |why| Err((Status::ERROR_INVALID_KERNEL_ARGUMENT_SIZE, why));
    match (parameter, argument) {
        (_, Argument::Local(0) | Argument::Value([])) => wrong_size("has size 0".into()),
        (Some(Param::Value { size }), Argument::Value(bytes)) if bytes.len() != size => {
            if kernel.padded_size(given.index as usize) == Some(bytes.len()) {
                return Ok(Argument::Value(bytes));
            }
            wrong_size(format!("takes {size} bytes, but was given {}", bytes.len()))
        }
        // An address may come as a value, and a value of that size as an address.
        (Some(Param::Pointer), Argument::Value(bytes)) => match bytes.try_into() {
            Ok(address) => Ok(Argument::Pointer(usize::from_ne_bytes(address) as *const u8)),
            Err(_) => wrong_size(format!("takes a pointer, but was given {} bytes", bytes.len())),
        },
        (Some(Param::Value { size: ADDRESS }), Argument::Pointer(_))
            if given.r#type == ExpKernelArgType::POINTER =>
        {
            // SAFETY: the union holds a pointer, whose bytes are all initialised.
            Ok(Argument::Value(unsafe { &*(&raw const given.value).cast::<[u8; ADDRESS]>() }))
        }
        (None | Some(Param::Opaque), argument)
        | (Some(Param::Value { .. }), argument @ Argument::Value(_))
        | (
            Some(Param::Pointer),
            argument @ (Argument::Pointer(_) | Argument::Span(..) | Argument::Buffer(_)),
        )
        | (Some(Param::Local), argument @ Argument::Local(_)) => Ok(argument),
        (Some(parameter), _) => {
            let takes = match parameter {
                Param::Value { .. } => "a value",
                Param::Pointer => "a pointer or a buffer",
                Param::Local => "local memory",
                _ => "an image or a sampler",
            };
            let why = format!("takes {takes}, but was given {:?}", given.r#type);
            Err((Status::ERROR_INVALID_KERNEL_ARGS, why))
        }
    }
}

/// An address with the rest of its allocation, as the application sized it, if it is in one.
fn span<'a, D: Driver>(context: &Context<D>, address: *const u8) -> Result<Argument<'a, D>> {
    let found = Pointer::new(address.cast_mut()).map(|start| context.allocation(start));
    Ok(match found.transpose()?.flatten() {
        Some(it) => Argument::Span(address, it.base + it.size - address.addr()),
        None => Argument::Pointer(address),
    })
}

/// Checks one argument as a launch would, for a loader that collects them one by one.
///
/// # Safety
/// Both are as `ur_api.h` requires for a launch.
pub unsafe fn check_argument<D: Driver>(
    kernel: KernelHandle,
    argument: *const ExpKernelArgProperties,
) -> Result {
    // SAFETY: the caller's promise.
    let (kernel, given) = unsafe {
        (Object::<Kernel<D>>::lookup(kernel, "hKernel")?, Given::from_c((1, argument), "pArgs")?)
    };
    given.validate(kernel)
}

/// Refuses the launch properties that need more than a plain launch gives.
fn check_properties(properties: &Chain<KernelLaunchExtProperties>, range: &mut Range) -> Result {
    let Some(head) = properties.head else { return Ok(()) };
    if known(head.flags, "launchPropList->flags")?.contains(KernelLaunchFlags::COOPERATIVE) {
        // The work-items of a single group can always wait for each other.
        let single = *range.local.get_or_insert(range.global) == range.global;
        require!(single, ERROR_INVALID_OPERATION, "the device has no cooperative launches");
    }
    let clusters = properties.find::<KernelLaunchClusterProperty>();
    require!(clusters.is_none(), ERROR_INVALID_OPERATION, "the device has no clusters");
    let scratch = properties.find::<KernelLaunchWorkgroupProperty>();
    let none = scratch.is_none_or(|scratch| scratch.workgroup_mem_size == 0);
    require!(none, ERROR_INVALID_OPERATION, "the device has no work-group scratch memory");
    Ok(())
}

impl<D: Driver> Api<D> {
    pub fn urEnqueueKernelLaunchWithArgsExp<'a>(
        queue: &Object<Queue<D>>,
        kernel: &Object<Kernel<D>>,
        mut range: Range,
        given: Given<'a>,
        properties: Chain<KernelLaunchExtProperties>,
        mut order: Order<'a, D>,
    ) -> Result {
        let (built, device) = (kernel.for_queue(queue)?, queue.device().limits());
        if let Some(size) = built.lacks_sub_group {
            fail!(
                ERROR_UNSUPPORTED_FEATURE,
                "the kernel {:?} requires sub-groups of {size}, which the device lacks",
                kernel.name
            );
        }
        check_properties(&properties, &mut range)?;
        if range.global.contains(&0) {
            // SYCL allows an empty range, and libsycl passes it on.
            require!(host::has_libsycl(), ERROR_INVALID_WORK_DIMENSION, "the range is empty");
            return order.mark(queue, Kind::KERNEL_LAUNCH);
        }
        range.fit(built)?;

        let mut arguments = SmallVec::<[_; INLINE_ARGUMENTS]>::new();
        (0..given.count(kernel)).for_each(|_| arguments.push(Argument::Native));
        let pass = |index, buffer: &'a Buffer<D>, access| match &buffer.store {
            Store::Driver(raw) => Ok(Argument::Buffer(Some(raw))),
            Store::Usm(copies) => {
                let origin = buffer.in_whole().1;
                let address = order.address_in(queue, copies, origin..origin + buffer.size, access);
                Ok(match built.raw.needs_size(index) {
                    true => Argument::Span(address?, buffer.size),
                    false => Argument::Pointer(address?),
                })
            }
        };
        for argument in given.check(kernel, pass) {
            let (index, argument) = argument?;
            arguments[index] = match argument {
                Argument::Buffer(None) if !D::Buffer::IN_DRIVER => {
                    Argument::Pointer(std::ptr::null())
                }
                Argument::Pointer(address) if built.raw.needs_size(index) => {
                    span(&queue.context, address)?
                }
                argument => argument,
            };
        }
        let mut local_memory = built.limits.local_memory;
        for (index, argument) in arguments.iter().enumerate() {
            match *argument {
                Argument::Local(size) => local_memory = local_memory.saturating_add(size as u64),
                Argument::Native if !kernel.is_exposed() => {
                    fail!(
                        ERROR_INVALID_KERNEL_ARGS,
                        "argument {index} of {:?} is missing",
                        kernel.name
                    )
                }
                _ => {}
            }
        }
        require!(
            local_memory <= device.local_memory,
            ERROR_OUT_OF_RESOURCES,
            "the launch needs {local_memory} bytes of local memory, and the device has {}",
            device.local_memory
        );
        let launch = Command::Launch { kernel: &*built.raw, range: &range, arguments: &arguments };
        // SAFETY: UR has the application keep its memory valid until the command completes.
        unsafe { order.submit(queue, Kind::KERNEL_LAUNCH, &launch) }
    }

    pub fn urKernelGetSuggestedLocalWorkSize(
        kernel: &Object<Kernel<D>>,
        queue: &Object<Queue<D>>,
        range: Range,
        out: Out<usize>,
    ) -> Result {
        let group = range.suggest_group(kernel.for_queue(queue)?);
        // SAFETY: UR has the application give room for a size per dimension.
        unsafe { out.write_all(&group[..range.dimensions as usize]) };
        Ok(())
    }

    pub fn urKernelGetSuggestedLocalWorkSizeWithArgs(
        kernel: &Object<Kernel<D>>,
        queue: &Object<Queue<D>>,
        range: Range,
        given: Given,
        out: Out<usize>,
    ) -> Result {
        given.validate(kernel)?;
        Self::urKernelGetSuggestedLocalWorkSize(kernel, queue, range, out)
    }
}
