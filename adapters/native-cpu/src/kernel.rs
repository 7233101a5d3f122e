//! Kernels, and their launches: the choice of work-group, and how long they take.

use std::{
    ffi::CStr,
    ops::Range as Span,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use unirt_runtime::{
    Property, Result,
    driver::{self, Argument, KernelLimits, Range},
    ur_api::{KernelGroupInfo, KernelSubGroupInfo},
};
use unirt_translate::abi::{self, KernelEntry};

use crate::{
    NativeCpu,
    call::{Call, STACK_MARGIN},
    cpu::{self, CPU},
    device::{Device, MAX_GROUP},
    handle::Handle,
    program::Module,
    thread,
};

/// The scratch memory of one work-group, at most. A kernel that needs much gets smaller groups.
const MAX_SCRATCH: u64 = 1 << 30;

/// A launch that takes fewer nanoseconds than this is not worth waking threads for.
const BRIEF: u64 = 20_000;

/// A work-group that we choose has up to this many work-items, unless its rows would be short.
const CHOSEN_GROUP: usize = 1024;

/// A row of fewer work-items than this gains little from vectors.
const SHORT_ROW: usize = 16;

/// One kernel of a module.
pub type Kernel = Handle<Function>;

/// A kernel's code.
pub struct Function {
    /// Keeps `entry` loaded.
    pub module: Module,
    entry: *const KernelEntry,
    /// What a work-item took in the last launch, in 1024ths of a nanosecond.
    pace: AtomicU64,
}

// SAFETY: the entry is never written.
unsafe impl Send for Function {}
// SAFETY: likewise.
unsafe impl Sync for Function {}

impl Function {
    /// # Safety
    /// `entry` belongs to `module`.
    pub unsafe fn new(module: &Module, entry: &KernelEntry) -> Self {
        Self { module: module.clone(), entry, pace: u64::MAX.into() }
    }

    fn entry(&self) -> &KernelEntry {
        // SAFETY: the module keeps it loaded.
        unsafe { &*self.entry }
    }

    pub fn name(&self) -> &CStr {
        // SAFETY: the name is in the module too.
        unsafe { CStr::from_ptr(self.entry().name) }
    }

    fn max_group(&self) -> usize {
        let fits = MAX_SCRATCH / self.entry().scratch_size.max(1);
        (fits.saturating_sub(abi::SCRATCH_PADDING) as usize).clamp(1, MAX_GROUP)
    }

    fn sub_group(&self) -> u32 {
        match self.entry().required_sub_group {
            0 => abi::DEFAULT_SUB_GROUP_WIDTH,
            required => required as u32,
        }
    }
}

// SAFETY: see `NativeCpu`.
unsafe impl driver::Kernel<NativeCpu> for Kernel {
    fn parameter_count(&self) -> Option<usize> {
        Some(self.entry().parameter_count as usize)
    }

    fn limits(&self, _: &Device) -> Result<KernelLimits> {
        let required = self.entry().required_group.map(|side| side as usize);
        Ok(KernelLimits {
            max_group: self.max_group(),
            required_group: (!required.contains(&0)).then_some(required),
            local_memory: self.entry().local_size,
        })
    }

    fn group_info(&self, _: &Device, name: KernelGroupInfo) -> Result<Option<Property>> {
        Ok(Some(Property::of(match name {
            KernelGroupInfo::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
                (CPU.vector_size() / 4).max(self.sub_group()) as usize
            }
            KernelGroupInfo::PRIVATE_MEM_SIZE => {
                self.entry().stack_size.saturating_add(self.entry().scratch_size) as usize
            }
            _ => return Ok(None),
        })))
    }

    fn sub_group_info(&self, _: &Device, name: KernelSubGroupInfo) -> Result<u32> {
        Ok(match name {
            KernelSubGroupInfo::MAX_SUB_GROUP_SIZE => self.sub_group(),
            KernelSubGroupInfo::MAX_NUM_SUB_GROUPS => {
                (self.max_group() as u32).div_ceil(self.sub_group())
            }
            KernelSubGroupInfo::SUB_GROUP_SIZE_INTEL => self.entry().required_sub_group as u32,
            _ => 0,
        })
    }
}

/// A work-group for a launch that gives none: long in x, where the loop over its items is
/// vectorised, yet small enough that every core gets several.
fn choose_group(global: [usize; 3], most: usize, cores: usize) -> [usize; 3] {
    let share = (global.iter().product::<usize>() / (8 * cores)).clamp(1, most);
    let mut room = share.min(CHOSEN_GROUP);
    let within = |length: usize, room: usize| {
        (1..=room.min(length)).rfind(|&side| length.is_multiple_of(side)).unwrap_or(1)
    };
    let mut group = [within(global[0], room), 1, 1];
    // A row that has no good divisor is better taken in longer parts, or whole.
    if group[0] < SHORT_ROW {
        group[0] = within(global[0], share);
    }
    for axis in 1..3 {
        room = (room / group[axis - 1]).max(1);
        group[axis] = within(global[axis], room);
    }
    group
}

/// A kernel with its arguments and its range. Each work-group is a piece.
pub struct Launch {
    kernel: Kernel,
    call: Call,
}

impl Launch {
    pub fn new(kernel: &Kernel, range: &Range, arguments: &[Argument<NativeCpu>]) -> Result<Self> {
        let (entry, name) = (kernel.entry(), || kernel.name());
        let most = thread::STACK_SIZE - 2 * STACK_MARGIN;
        require!(
            entry.stack_size <= most as u64,
            ERROR_OUT_OF_RESOURCES,
            "the kernel {:?} has {} bytes of private memory, and the device allows {most}",
            name(),
            entry.stack_size
        );
        let group = range
            .local
            .unwrap_or_else(|| choose_group(range.global, kernel.max_group(), CPU.cores));
        // SAFETY: the kernel keeps its entry loaded.
        let call = unsafe { Call::new(entry, range, group, arguments) }?;
        Ok(Self { kernel: kernel.clone(), call })
    }

    pub fn pieces(&self) -> usize {
        self.call.groups()
    }

    fn items(&self, groups: usize) -> u64 {
        self.call.group_size() * groups as u64
    }

    /// Goes by the kernel's last launch. If that misleads, the pool's overseer soon calls for help.
    pub fn is_brief(&self) -> bool {
        self.kernel.pace.load(Relaxed).saturating_mul(self.items(self.pieces())) < BRIEF << 10
    }

    pub fn stack_size(&self) -> usize {
        self.kernel.entry().stack_size as usize + STACK_MARGIN
    }

    /// Runs work-groups on this thread.
    ///
    /// # Safety
    /// The memory that the arguments lead to is valid, and the stack has `stack_size` to spare.
    pub unsafe fn run(&self, shares: impl Iterator<Item = Span<usize>>) -> Result {
        let (start, mut groups) = (cpu::now(), 0);
        // SAFETY: the caller's promise.
        unsafe { self.call.run(shares.inspect(|share| groups += share.len())) }?;
        if let Some(pace) = ((cpu::now() - start) << 10).checked_div(self.items(groups)) {
            self.kernel.pace.store(pace, Relaxed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_group_is_long_in_x_and_leaves_work_for_every_core() {
        for (global, group) in [
            ([1 << 20, 1, 1], [1024, 1, 1]),
            ([64, 1, 1], [2, 1, 1]),
            ([4, 4096, 4096], [4, 256, 1]),
            ([4099, 4099, 1], [4099, 1, 1]),
            ([2 * 5003, 100, 1], [5003, 1, 1]),
        ] {
            assert_eq!(choose_group(global, MAX_GROUP, 4), group, "for {global:?}");
        }
    }
}
