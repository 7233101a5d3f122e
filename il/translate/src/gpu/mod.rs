//! The GPU target: CUDA C++ for NVRTC, and HIP C++ for hipRTC.
//!
//! A work-item is a thread, so a kernel keeps its shape. `bind` ties it to the launch, `local` lays
//! out its local memory, `in_place` spares it a copy of its arguments, `groups` tells each collective
//! who takes part, `narrow` finds 64-bit numbers that need only 32, `access` makes memory accesses
//! aligned and wide, `own_memory` keeps atomics right on the host's memory, `failure` ends
//! loops that wait for a failed work-item, and `print` keeps `printf` within CUDA's bounds.

mod abi;
mod access;
mod bind;
mod failure;
mod groups;
mod in_place;
mod local;
mod masks;
mod narrow;
mod own_memory;
mod print;

use std::collections::HashMap;

pub use self::abi::*;
use crate::{
    Description, Unit,
    error::{Result, refuse},
    ir::{self, ENTRY, Exit, Function, FunctionId, GlobalId, Layout, Op, Program, Type},
    limits::MAX_GPU_GROUP,
    passes::{
        in_step,
        inline::callees_first,
        kernels::{flatten, local_memory},
        pass, turns,
    },
};

/// A kernel that is ready to be written.
pub(crate) struct GpuKernel {
    pub entry: Kernel,
    /// Runs one work-item. It takes the address of the arguments' block.
    pub function: FunctionId,
    pub block_align: u64,
    /// The largest work-group that it is compiled for, unless that is left to the compiler.
    pub threads: Option<u32>,
    /// Whether its work-items wait for each other, so that other work-groups must fill the gaps.
    pub waits: bool,
    /// The function of its [`WIDE`] variant, if that is compiled too.
    pub wide: Option<FunctionId>,
}

impl GpuKernel {
    /// The function of each variant.
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> + use<> {
        std::iter::once(self.function).chain(self.wide)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    /// As fast as can be.
    Usual,
    /// For any launch within the device's limits.
    Wide,
}

/// Adds a work-item's function for each kernel, and makes all that it calls fit to be written.
pub(crate) fn prepare(program: &mut Program, gpu: Gpu, unit: &Unit) -> Result<Vec<GpuKernel>> {
    let target = gpu.description();
    if gpu.width != target.default_sub_group_width {
        refuse!("no GPU for {:?} has {} lanes", gpu.dialect, gpu.width);
    }
    let mut kernels = flatten(program, target, |program, kernel, function| {
        let mut build = |function, variant| work_item(program, kernel, function, target, variant);
        match unit {
            Unit::Kernel(_) => build(function, Variant::Usual),
            Unit::WideKernel(_) => build(function, Variant::Wide),
            Unit::All | Unit::Globals => {
                let mut usual = build(function.clone(), Variant::Usual)?;
                let may_lack_registers = usual.threads.is_none() && target.registers_limit_groups;
                if may_lack_registers || local::may_need_packing(&usual.entry, &kernel.params) {
                    usual.wide = Some(build(function, Variant::Wide)?.function);
                }
                Ok(usual)
            }
        }
    })?;
    let mut blocks = HashMap::new();
    for (index, kernel) in kernels.iter_mut().enumerate() {
        kernel.entry.symbol = symbol(index, &kernel.entry.name);
        if target.atomics_need_own_memory {
            own_memory::guard_kernel(program, kernel);
        }
        blocks.extend(kernel.functions().map(|id| (id, kernel.block_align)));
    }
    for id in callees_first(program, kernels.iter().flat_map(GpuKernel::functions)) {
        let block = blocks.get(&id).copied();
        if target.atomics_need_own_memory {
            pass!(program, own_memory::guard_rest(&mut program.functions[id.0]));
        }
        pass!(program, access::widen(&mut program.functions[id.0], &program.globals, block));
        pass!(program, print::split(&mut program.functions[id.0], target));
    }
    Ok(kernels)
}

pub(crate) fn manifest(program: &Program, kernels: Vec<GpuKernel>) -> Manifest {
    let globals = program.named_globals().map(|(GlobalId(id), name)| Global {
        name: name.clone(),
        symbol: format!("g{id}"),
        size: program.globals[id].layout.size,
    });
    let kernels = kernels.into_iter().map(|kernel| kernel.entry).collect();
    Manifest { kernels, globals: globals.collect() }
}

/// A kernel that requires a work-group or a sub-group that the GPU cannot have is listed with its
/// requirements, for which its launch must be refused, and only traps.
fn work_item(
    program: &mut Program,
    kernel: &ir::Kernel,
    mut function: Function,
    target: Description,
    variant: Variant,
) -> Result<GpuKernel> {
    let width = kernel.required_sub_group.unwrap_or(target.default_sub_group_width);
    let threads = kernel.required_group.map(|sizes| sizes.into_iter().fold(1, u32::saturating_mul));
    let is_possible = |threads: &u32| (1..=MAX_GPU_GROUP).contains(threads);
    if !target.sub_group_widths.contains(&width) || !threads.iter().all(is_possible) {
        function = Function::new(&function.param_types(ENTRY), Vec::new());
        function.at(ENTRY).effect(Op::Abort, &[]);
        function[ENTRY].exit = Exit::Return(Vec::new());
    }
    let waits = function.insts().any(|inst| matches!(inst.op, Op::Barrier(_) | Op::Collective(..)));
    let local = local_memory(&function, kernel, &program.globals);
    pass!(program, in_step::keep(&mut function, width, &local));
    if width < target.default_sub_group_width && !target.schedules_lanes_apart {
        pass!(program, turns::in_one_wavefront(&mut function, width, &local));
    }
    if !target.traps_on_failure && failure::is_possible(program, &function) {
        pass!(program, failure::end_waits(&mut function, width));
    }
    let exchange = pass!(program, groups::lower(&mut function, width));
    if variant == Variant::Wide {
        pass!(program, local::borrow_exchange(&mut function, exchange));
    }
    let (entry, block_align) =
        pass!(program, bind::launch(&mut function, kernel, &program.globals, exchange, variant))?;
    let block = Layout { size: entry.block_size, align: block_align };
    pass!(program, in_place::read_in_place(&mut function, block));
    pass!(program, narrow::narrow(&mut function));
    let takes_any_group = variant == Variant::Wide || is_light(&function);
    let threads = threads.filter(is_possible).or(takes_any_group.then_some(MAX_GPU_GROUP));
    Ok(GpuKernel {
        entry,
        function: program.add_function(function),
        block_align,
        threads,
        waits,
        wide: None,
    })
}

/// Whether a kernel carries so little from round to round that the registers of the largest
/// work-group will do. One that keeps a tile of sums is better off with smaller groups.
fn is_light(function: &Function) -> bool {
    const MOST_BYTES: u64 = 128;
    let size = |block| function.param_types(block).into_iter().map(Type::size).sum::<u64>();
    let private = function.slots.iter().map(|slot| slot.size).max().unwrap_or(0);
    function.block_ids().map(size).max().unwrap_or(0).max(private) < MOST_BYTES
}

/// A symbol by which profilers' users can tell the kernel. The number makes it unique.
fn symbol(index: usize, name: &str) -> String {
    const MAX_LETTERS: usize = 200;
    let letters = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("kernel{index}_{}", letters.take(MAX_LETTERS).collect::<String>())
}
