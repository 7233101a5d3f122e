//! What source is written for. The steps ask a target's [`Description`], and never which it is.

use crate::{
    abi,
    gpu::{Dialect, Gpu},
    limits::{MAX_GROUP_RECURSION, MAX_HOST_RECURSION},
};

/// A kind of device, with its compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// GNU C, for a shared library that exports an [`abi::Library`].
    Host,
    /// The same, but kernels may use images and samplers, which the caller supplies: see
    /// [`abi::ImageTable`]. It is for simulated drivers.
    HostWithImages,
    /// CUDA C++ or HIP C++, with a [manifest](crate::gpu::Manifest).
    Gpu(Gpu),
}

/// What a target has, and what it does by itself.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// The sizes of sub-group that a kernel may require, from the least.
    pub sub_group_widths: &'static [u32],
    /// The size of sub-group of a kernel that requires none.
    pub default_sub_group_width: u32,
    /// Whether kernels may use images and samplers.
    pub has_images: bool,
    /// Whether the compiler gives a kernel the registers that it would like, even if the largest
    /// work-group then has too few.
    pub registers_limit_groups: bool,
    /// Whether the compiler gives up speed to fit several work-groups on a multiprocessor, unless
    /// told that one will do.
    pub aims_at_occupancy: bool,
    /// Whether a lane of a GPU can go on while another of its warp spins.
    pub schedules_lanes_apart: bool,
    /// Whether most atomic updates of the hardware's work only in the device's own memory.
    pub atomics_need_own_memory: bool,
    /// Whether a work-item that fails ends its whole kernel, and not just its wavefront.
    pub traps_on_failure: bool,
    /// Whether `printf` takes `%F`, and a precision as an argument.
    pub has_full_printf: bool,
    /// The bytes of stack that a work-item has for recursion.
    pub recursion_stack: u64,
    /// What the compiler is given, besides the source and a GPU's architecture.
    pub compiler_options: &'static [&'static str],
}

const HOST: Description = Description {
    sub_group_widths: &abi::SUB_GROUP_WIDTHS,
    default_sub_group_width: abi::DEFAULT_SUB_GROUP_WIDTH,
    has_images: false,
    registers_limit_groups: false,
    aims_at_occupancy: false,
    schedules_lanes_apart: false,
    atomics_need_own_memory: false,
    traps_on_failure: true,
    has_full_printf: true,
    recursion_stack: MAX_HOST_RECURSION,
    compiler_options: abi::COMPILER_FLAGS,
};

// On GPUs too, the source says where a multiplication and an addition may be fused. Warnings would
// be about text that the user never wrote.
const NVIDIA: Description = Description {
    sub_group_widths: &[4, 8, 16, 32],
    default_sub_group_width: 32,
    has_images: false,
    registers_limit_groups: true,
    aims_at_occupancy: true,
    schedules_lanes_apart: true,
    atomics_need_own_memory: false,
    traps_on_failure: true,
    has_full_printf: false,
    recursion_stack: MAX_GROUP_RECURSION,
    compiler_options: &["--std=c++17", "--fmad=false", "-w"],
};

const AMD_WAVE32: Description = Description {
    registers_limit_groups: false,
    aims_at_occupancy: false,
    schedules_lanes_apart: false,
    atomics_need_own_memory: true,
    traps_on_failure: false,
    has_full_printf: true,
    // The source asks for the hardware's float atomics only where they are safe.
    compiler_options: &["-std=c++17", "-O3", "-ffp-contract=off", "-munsafe-fp-atomics", "-w"],
    ..NVIDIA
};

const AMD_WAVE64: Description = Description {
    sub_group_widths: &[4, 8, 16, 32, 64],
    default_sub_group_width: 64,
    ..AMD_WAVE32
};

impl Target {
    /// What it has.
    pub fn description(self) -> Description {
        match self {
            Self::Host => HOST,
            Self::HostWithImages => Description { has_images: true, ..HOST },
            Self::Gpu(gpu) => gpu.description(),
        }
    }
}

impl Gpu {
    /// What it has.
    pub fn description(self) -> Description {
        match (self.dialect, self.width) {
            (Dialect::Cuda, _) => NVIDIA,
            (Dialect::Hip, 64) => AMD_WAVE64,
            (Dialect::Hip, _) => AMD_WAVE32,
        }
    }
}
