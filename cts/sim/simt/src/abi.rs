//! What the scheduler shares with compiled code. `shim/core.h` has the same in C++.

use crate::fiber::Switched;
use std::{ffi::c_char, iter};

/// A thread's place in its block.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Place {
    pub id: [u32; 3],
    pub lane: u32,
}

/// `__sim_state`: what the running thread sees. Each host thread has its own.
#[repr(C)]
pub struct State {
    pub place: Place,
    pub block: [u32; 3],
    pub block_size: [u32; 3],
    pub grid_size: [u32; 3],
    /// How many more atomic operations, or turns of a loop, until a thread gives way.
    pub fuel: u32,
    /// The threads of this warp that have not started.
    pub next: *const Place,
    pub end: *const Place,
    pub call: *const Call,
    pub stack: [usize; 2],
    /// The span of the kernel's static shared memory.
    pub shared: [usize; 2],
    pub dynamic: [usize; 2],
    pub scheduler: usize,
    pub switch: unsafe extern "C" fn(*mut Request, usize, *mut usize) -> Switched,
    pub location: Location,
}

/// Where a kernel runs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Location {
    /// Whether `device` reaches an address over PCIe, where AMD's GPUs lose most atomic updates.
    pub is_remote: extern "C" fn(device: usize, address: usize) -> bool,
    /// The device's number.
    pub device: usize,
}

impl Default for Location {
    /// A device that all memory belongs to.
    fn default() -> Self {
        extern "C" fn never(_: usize, _: usize) -> bool {
            false
        }
        Self { is_remote: never, device: 0 }
    }
}

/// A call in progress that leads to a barrier or a warp operation.
#[repr(C)]
pub struct Call {
    caller: *const Call,
    /// Its place in the caller, in the order of running.
    position: u32,
}

/// Why a thread stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "the shim makes them")]
pub enum Wait {
    /// To let others run.
    Yield,
    /// For the whole block.
    Barrier,
    /// For the lanes of a mask.
    Masked,
    /// For the lanes that are active with it.
    Active,
    Trap,
    Assert,
    Misaligned,
    Address,
    /// For good, as if the kernel had returned.
    End,
}

/// What a stopped thread asks for, on its stack.
#[repr(C)]
pub struct Request {
    pub wait: Wait,
    /// The built-in's name, or the fault's text.
    pub name: *const c_char,
    pub call: *const Call,
    /// The lanes that take part: given for `Masked`, and answered for `Active`.
    pub lanes: u64,
    pub value: u64,
    /// Answered: the lanes whose value is not 0. For a barrier, how many threads.
    pub votes: u64,
    /// Answered: each lane's value, to be read at once.
    pub values: *const u64,
}

impl Request {
    /// The positions of the calls that led here, innermost first.
    pub fn path(&self) -> impl Iterator<Item = u32> {
        // SAFETY: the calls are on the same stack as the request, below it.
        let follow = |call: *const Call| unsafe { call.as_ref() };
        iter::successors(follow(self.call), move |call| follow(call.caller)).map(|c| c.position)
    }
}
