//! Launches: the choice of work-group, and how long they take.

use std::{ops::Range as Span, sync::atomic::Ordering::Relaxed};

use unirt_runtime::{
    Result,
    driver::{Argument, Range},
};

use crate::{
    NativeCpu,
    call::{Call, STACK_MARGIN},
    cpu::{self, CPU},
    kernel::Kernel,
    thread,
};

/// A launch that takes fewer nanoseconds than this is not worth waking threads for.
const BRIEF: u64 = 20_000;

/// A work-group that we choose has up to this many work-items, unless its rows would be short.
/// In a larger one, more items stand idle while a few go round a loop.
const CHOSEN_GROUP: usize = 256;

/// A row that is a multiple of this leaves none of its work-items outside a vector.
const LANES: usize = 8;

/// A row of fewer work-items than this gains little from vectors.
const SHORT_ROW: usize = 16;

/// A work-group for a launch that gives none: long in x, where the loop over its items is
/// vectorised, yet small enough that every core gets several.
fn choose_group(global: [usize; 3], most: usize, cores: usize) -> [usize; 3] {
    let share = (global.iter().product::<usize>() / (8 * cores)).clamp(1, most);
    let mut room = share.min(CHOSEN_GROUP);
    let within = |length: usize, room: usize| {
        (1..=room.min(length)).rfind(|&side| length.is_multiple_of(side)).unwrap_or(1)
    };
    let unit = if global[0].is_multiple_of(LANES) && room >= LANES { LANES } else { 1 };
    let mut group = [unit * within(global[0] / unit, room / unit), 1, 1];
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
    use crate::device::MAX_GROUP;

    #[test]
    fn a_chosen_group_is_long_in_x_and_leaves_work_for_every_core() {
        for (global, group) in [
            ([1 << 20, 1, 1], [256, 1, 1]),
            ([2000, 2000, 1], [200, 1, 1]),
            ([64, 1, 1], [2, 1, 1]),
            ([4, 4096, 4096], [4, 64, 1]),
            ([4099, 4099, 1], [4099, 1, 1]),
            ([2 * 5003, 100, 1], [5003, 1, 1]),
        ] {
            assert_eq!(choose_group(global, MAX_GROUP, 4), group, "for {global:?}");
        }
    }
}
