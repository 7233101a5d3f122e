//! What an immediate list may do with a plain copy, in place of queueing it like any command.
//!
//! Intel's GPUs differ in which they do, and up to which size. This does the worst of them all.

use std::sync::Arc;

use unirt_sim_engine::{Kind, Region, engine};

use crate::command::Command;
use crate::memory::Block;

/// The most bytes that the CPU copies from pageable memory to a device.
const CPU_UPLOAD: usize = 10 << 20;

/// Likewise in the other ways between the host and a device.
const CPU_COPY: usize = 64 << 10;

/// Up to this size the CPU's copy is chosen, where staging would also be possible.
const TINY: usize = 1 << 10;

/// The most bytes that are staged. It saves the simulation's memory.
const STAGED: usize = 64 << 20;

/// Changes a copy that has been checked. `has_waits` says whether it was given events to wait for.
pub fn take(copy: Command, to: usize, from: usize, size: usize, has_waits: bool) -> Command {
    let kind = |address| Block::find(address).map(|block| block.kind);
    let is_on_cpu = match (kind(to), kind(from)) {
        (Some(Kind::Device), None) if size <= TINY => true,
        (Some(_), None) if !has_waits && (1..=STAGED).contains(&size) => {
            return staged(copy, to, from, size);
        }
        (Some(Kind::Device), None) => size <= CPU_UPLOAD,
        (Some(Kind::Device), Some(Kind::Host)) | (Some(Kind::Host), Some(Kind::Device)) => {
            size <= CPU_COPY && !has_waits
        }
        (None, Some(Kind::Device)) => size <= CPU_COPY,
        _ => false,
    };
    Command { blocks: is_on_cpu, ..copy }
}

/// Reads the pageable source now, whatever the list has yet to do to it.
fn staged(copy: Command, to: usize, from: usize, size: usize) -> Command {
    // SAFETY: the client has passed this much of its own memory.
    let stage = unsafe { std::slice::from_raw_parts(from as *const u8, size) }.to_vec();
    let work = Arc::new(move || {
        let from = Region::at(stage.as_ptr() as usize);
        // SAFETY: the stage has that size.
        unsafe { engine().memory.copy(Region::at(to), from, [size, 1, 1]) }
    });
    Command { work, ..copy }
}
