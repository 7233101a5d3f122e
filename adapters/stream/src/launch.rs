//! Launching a kernel, as a rule with no heap and no lock. The device is expected to be current.

use std::{array, convert::identity, mem::MaybeUninit};

use smallvec::SmallVec;
use unirt_runtime::support::grid;
use unirt_translate::gpu::{self as abi, LOCAL_ALIGN, MAX_BY_VALUE};

use crate::{
    Launch,
    command::deferred_launch,
    kernel::{Convention, Function},
    large_arguments,
    local_memory::{self, Locals},
    prelude::*,
};

/// How a range falls into work-groups.
struct Plan {
    group: [usize; 3],
    groups: [usize; 3],
    /// The most work-groups along each side of one grid.
    max_grid: [usize; 3],
}

impl Plan {
    #[inline(always)]
    fn is_one_grid(&self) -> bool {
        grid::on_all_axes(self.groups, self.max_grid, |count, most| count <= most)
    }
}

/// An argument, as its parameter takes it.
enum Passed<'a> {
    Bytes(&'a [u8]),
    Word([u8; 8]),
}

impl Passed<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Word(bytes) => bytes,
        }
    }
}

/// Starts one grid.
///
/// # Safety
/// As for [`Sink::add`].
#[inline(always)]
unsafe fn run(sink: &impl Sink, range: &Range, launch: &Launch) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        if range.cooperative {
            return run_together(sink.stream()?, launch);
        }
        sink.add(Step::Launch(launch))
    }
}

/// Starts a grid whose work-groups all run at once.
///
/// # Safety
/// As for [`Sink::add`].
unsafe fn run_together(stream: &Stream, launch: &Launch) -> Result {
    // SAFETY: the caller's promise, and the stream is live.
    unsafe {
        let start = |api: &dyn Api, on, launch: &Launch| api.launch_together(on, launch);
        match stream.held()? {
            None => start(stream.gpu.api, stream.handle, launch)?,
            Some(backlog) => backlog.add(deferred_launch(launch, start)),
        }
    }
    Ok(())
}

impl Function {
    /// How many work-groups run at once, with this much local memory besides the kernel's own. So
    /// many are always one grid, whatever their shape.
    pub fn cooperative_groups(&self, group: [usize; 3], local_memory: usize) -> Result<u32> {
        let (gpu, about) = (self.module.gpu, &self.module.gpu.about);
        let besides = |own: u64| own.saturating_add(local_memory as u64);
        let mut bytes = besides(self.translated().map_or(0, |kernel| kernel.dynamic_local));
        if let Some(kernel) = self.translated()
            && (besides(kernel.packed_local)..bytes).contains(&self.local_room())
        {
            if let Some(wide) = self.wide()? {
                return wide.cooperative_groups(group, local_memory);
            }
            if self.is_wide {
                bytes = self.local_room();
            }
        }
        let items = group.into_iter().fold(1, usize::saturating_mul);
        if !(1..=self.max_group).contains(&items) || bytes > self.local_room() {
            return Ok(0);
        }
        let _current = gpu.enter()?;
        let bytes = self.reserve(Locals(bytes))? as usize;
        let mut most = about.max_grid.into_iter().fold(about.max_grid_items / items, usize::min);
        for function in self.variants() {
            // SAFETY: the function is live.
            let each = unsafe { gpu.api.occupancy(function, items as _, bytes) }?;
            most = most.min(each.max(0) as usize * about.compute_units as usize);
        }
        Ok(most as u32)
    }

    /// The functions that a launch may run.
    fn variants(&self) -> impl Iterator<Item = Handle> {
        std::iter::once(self.handle).chain(match self.convention {
            Convention::Native { with_offset, .. } => with_offset,
            Convention::Translated(_) => None,
        })
    }

    /// # Safety
    /// The addresses among the arguments stay valid until the kernel completes.
    #[inline]
    pub unsafe fn launch<D: Vendor>(
        &self,
        sink: &impl Sink,
        range: &Range,
        arguments: &[Argument<D>],
    ) -> Result {
        let (about, most_items) = (&sink.gpu().about, sink.gpu().about.max_grid_items);
        let group = range.group;
        let plan = Plan {
            group,
            groups: array::from_fn(|axis| match group[axis] {
                0 | 1 => range.global[axis],
                side if side.is_power_of_two() => range.global[axis] >> side.trailing_zeros(),
                side => range.global[axis] / side,
            }),
            max_grid: array::from_fn(|axis| match about.max_grid[axis] {
                most if range.global[axis] <= most_items => most,
                most => most.min(most_items / group[axis]),
            }),
        };
        // SAFETY: the caller's promise.
        unsafe {
            match &self.convention {
                Convention::Translated(kernel) => {
                    self.launch_translated(sink, kernel, range, &plan, arguments)
                }
                Convention::Native { sizes, with_offset } => {
                    let (sizes, with_offset) = (sizes.as_deref(), *with_offset);
                    self.launch_native(sink, (sizes, with_offset), range, &plan, arguments)
                }
            }
        }
    }

    /// An argument for a parameter of `size` bytes, if that is known.
    #[inline(always)]
    fn pass<'a, D: Vendor>(
        &self,
        (index, argument): (usize, &Argument<'a, D>),
        size: Option<usize>,
        place_local: impl FnOnce(usize) -> u64,
    ) -> Result<Passed<'a>> {
        let name = &self.name;
        let (passed, may_be_narrow) = match *argument {
            Argument::Value(bytes) => (Passed::Bytes(bytes), false),
            Argument::Pointer(address) | Argument::Span(address, _) => {
                (Passed::Word((address as u64).to_le_bytes()), false)
            }
            Argument::Buffer(_) => (Passed::Word([0; 8]), false),
            Argument::Local(bytes) => (Passed::Word(place_local(bytes).to_le_bytes()), true),
            Argument::Resource(_) | Argument::Native => {
                fail!(ERROR_INVALID_KERNEL_ARGS, "argument {index} of {name:?} is missing")
            }
        };
        let given = passed.bytes().len();
        match size {
            Some(size) if size != given && !(may_be_narrow && size == 4) => fail!(
                ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
                "argument {index} of {name:?} takes {size} bytes, but was given {given}"
            ),
            _ => Ok(passed),
        }
    }

    /// The most dynamic local memory that a launch can have.
    #[inline]
    fn local_room(&self) -> u64 {
        self.module.gpu.about.local_memory.saturating_sub(self.static_local) as u64
    }

    /// Makes sure that a launch can have this much dynamic local memory.
    #[inline]
    fn reserve(&self, Locals(bytes): Locals) -> Result<u32> {
        let gpu = self.module.gpu;
        let (needed, most) = (bytes + self.static_local as u64, gpu.about.local_memory);
        require!(
            needed <= most as u64,
            ERROR_OUT_OF_RESOURCES,
            "with padding, the launch needs {needed} bytes of local memory; the device has {most}"
        );
        if needed > gpu.about.default_local_memory as u64 && !self.has_all_local.load(Acquire) {
            // All at once, so that no thread lowers the limit under another.
            for function in self.variants() {
                // SAFETY: both functions are live.
                unsafe { gpu.api.allow_local_memory(function, (most - self.static_local) as _) }?;
            }
            self.has_all_local.store(true, Release);
        }
        Ok(bytes as u32)
    }

    #[inline]
    unsafe fn launch_translated<D: Vendor>(
        &self,
        sink: &impl Sink,
        kernel: &abi::Kernel,
        range: &Range,
        plan: &Plan,
        arguments: &[Argument<D>],
    ) -> Result {
        let size = kernel.block_size as usize;
        let is_by_value = kernel.block_size <= MAX_BY_VALUE;
        let mut on_stack = MaybeUninit::<[u128; MAX_BY_VALUE as usize / 16]>::uninit();
        let mut on_heap;
        let start: *mut u8 = if is_by_value {
            on_stack.as_mut_ptr().cast()
        } else {
            on_heap = Box::<[u128]>::new_uninit_slice(size.div_ceil(16));
            on_heap.as_mut_ptr().cast()
        };
        // SAFETY: there is room for that much.
        let block = unsafe {
            start.write_bytes(0, size);
            std::slice::from_raw_parts_mut(start, size)
        };
        let mut locals = Locals(kernel.dynamic_local);
        for (argument, &[at, size]) in arguments.iter().enumerate().zip(&kernel.parameters) {
            let (at, size) = (at as usize, size as usize);
            let passed =
                self.pass(argument, Some(size), |bytes| locals.take(bytes, LOCAL_ALIGN))?;
            let Some(place) = block.get_mut(at..).and_then(|rest| rest.get_mut(..size)) else {
                fail!(ERROR_INVALID_KERNEL, "{:?} has a parameter outside its block", self.name)
            };
            // With a constant length, a copy is one move.
            match size {
                8 => place.copy_from_slice(&passed.bytes()[..8]),
                4 => place.copy_from_slice(&passed.bytes()[..4]),
                _ => place.copy_from_slice(&passed.bytes()[..size]),
            }
        }
        if !kernel.atomic_targets.is_empty() {
            sink.gpu().own_memory.mark(&kernel.atomic_targets, block);
        }
        if locals.0 > self.local_room() {
            if let Some(wide) = self.wide()? {
                // SAFETY: the caller's promise.
                return unsafe { wide.launch_instead(sink, range, arguments) };
            }
            if self.is_wide {
                locals = self.pack_locals(kernel, arguments, block).unwrap_or(locals);
            }
        }
        let (group, local_memory) = (plan.group.map(|side| side as u32), self.reserve(locals)?);
        let wide = |sides: [usize; 3]| sides.map(|side| side as u64);
        // Only as an argument can a closure have an attribute.
        let run_grid = identity(
            #[inline(always)]
            |(first, grid)| {
                let header = abi::Launch {
                    global_offset: wide(range.offset),
                    group_count: wide(plan.groups),
                    first_group: wide(first),
                    dimensions: range.dimensions,
                    is_cooperative: (range.cooperative && !kernel.is_legacy).into(),
                };
                // SAFETY: the block starts with room for the header. The block, or else the address of
                // its copy, is the kernel's one parameter.
                unsafe {
                    start.cast::<abi::Launch>().write(header);
                    let mut copy;
                    let mut parameter = if is_by_value {
                        start.cast()
                    } else {
                        copy = self.store_block(sink, std::slice::from_raw_parts(start, size))?;
                        (&raw mut copy).cast()
                    };
                    let (function, arguments) = (self.handle, &raw mut parameter);
                    let sizes = &[if is_by_value { size } else { size_of::<usize>() }];
                    run(
                        sink,
                        range,
                        &Launch { function, grid, group, local_memory, arguments, sizes },
                    )
                }
            },
        );
        if plan.is_one_grid() {
            return run_grid(([0; 3], plan.groups.map(|count| count as u32)));
        }
        grid::split(plan.groups, plan.max_grid).try_for_each(run_grid)
    }

    /// Launches this variant, for one that lacks the room. It keeps the usual path free of calls.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    #[cold]
    #[inline(never)]
    unsafe fn launch_instead<D: Vendor>(
        &self,
        sink: &impl Sink,
        range: &Range,
        arguments: &[Argument<D>],
    ) -> Result {
        // SAFETY: the caller's promise.
        unsafe { self.launch(sink, range, arguments) }
    }

    /// Moves a wide variant's local arguments so close that they fit, if that can be done.
    #[cold]
    fn pack_locals<D: Vendor>(
        &self,
        kernel: &abi::Kernel,
        arguments: &[Argument<D>],
        block: &mut [u8],
    ) -> Option<Locals> {
        let local = |(argument, &parameter): (&Argument<D>, &[u64; 2])| match *argument {
            Argument::Local(size) => Some((parameter.map(|it| it as usize), size as u64)),
            _ => None,
        };
        let (parameters, sizes): (Vec<_>, Vec<_>) =
            arguments.iter().zip(&kernel.parameters).filter_map(local).unzip();
        let offsets = local_memory::pack(&sizes, kernel.packed_local, self.local_room())?;
        for ([at, size], offset) in parameters.into_iter().zip(offsets) {
            block[at..][..size].copy_from_slice(&offset.to_le_bytes()[..size]);
        }
        Some(Locals(self.local_room()))
    }

    /// Adds the work that puts a large block in device memory, and gives its address there.
    #[cold]
    fn store_block(&self, sink: &impl Sink, block: &[u8]) -> Result<usize> {
        let Some(store_piece) = self.store_piece else {
            fail!(ERROR_INVALID_KERNEL, "the module of {:?} can't take its arguments", self.name)
        };
        // SAFETY: it is of this kernel's module, which the runtime keeps until the launch completes.
        unsafe { large_arguments::store(sink.stream()?, store_piece, block) }
    }

    /// SYCL compilers make a local argument an offset into dynamic local memory, and look for the
    /// scratch memory at its start.
    unsafe fn launch_native<D: Vendor>(
        &self,
        sink: &impl Sink,
        (sizes, with_offset): (Option<&[usize]>, Option<Handle>),
        range: &Range,
        plan: &Plan,
        arguments: &[Argument<D>],
    ) -> Result {
        let Plan { group, groups, max_grid } = *plan;
        require!(
            plan.is_one_grid(),
            ERROR_INVALID_VALUE,
            "a native kernel runs as one grid of at most {max_grid:?} work-groups of {group:?}, \
             but the range has {groups:?}"
        );
        let variant = with_offset.filter(|_| range.offset != [0; 3]);
        require!(
            variant.is_none() || range.offset.iter().all(|&side| u32::try_from(side).is_ok()),
            ERROR_INVALID_VALUE,
            "a native kernel takes a global offset of 32 bits, but was given {:?}",
            range.offset
        );

        let mut locals = Locals(range.scratch as u64);
        let mut passed = SmallVec::<[_; INLINE_ARGUMENTS]>::new();
        for argument @ (index, _) in arguments.iter().enumerate() {
            let size = sizes.and_then(|sizes| sizes.get(index).copied());
            // An array's size is a multiple of what its elements are aligned to.
            let align = |bytes: usize| 1 << (bytes as u64 | LOCAL_ALIGN).trailing_zeros();
            passed.push(self.pass(argument, size, |bytes| locals.take(bytes, align(bytes)))?);
        }
        let offset = range.offset.map(|side| side as u32);
        let addresses = passed.iter().map(|it| it.bytes().as_ptr().cast::<c_void>());
        let addresses = addresses.chain([offset.as_ptr().cast()]).map(<*const _>::cast_mut);
        let mut addresses = SmallVec::<[_; INLINE_ARGUMENTS + 1]>::from_iter(addresses);
        let sizes = passed.iter().map(|it| it.bytes().len()).chain([size_of_val(&offset)]);
        let sizes = &SmallVec::<[_; INLINE_ARGUMENTS + 1]>::from_iter(sizes);

        let [grid, group] = [groups, group].map(|sides| sides.map(|side| side as u32));
        let (function, local_memory) = (variant.unwrap_or(self.handle), self.reserve(locals)?);
        let arguments = addresses.as_mut_ptr();
        // SAFETY: the arguments suit the parameters where those are known; else UR has the
        // application see to that.
        unsafe {
            run(sink, range, &Launch { function, grid, group, local_memory, arguments, sizes })
        }
    }
}
