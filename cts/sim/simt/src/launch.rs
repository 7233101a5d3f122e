//! Runs the blocks of a grid: in each one warp at a time, as far as it can go.

use crate::{
    Dialect, Fault, FaultKind, Function,
    abi::{Place, State, Wait},
    dice::Dice,
    fiber::{self, Fiber, Stacks},
    grid::{self, Blocks},
    warp::{Thread, Warp},
};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{mem, ptr, slice};
use unirt_sim_engine::Random;

/// The bytes after dynamic shared memory that are watched for writes. The shim leaves room.
const GUARD_SIZE: usize = 4096;
const GUARD: u8 = 0xa5;
/// Later blocks start their lanes in the order of the last of these, which is cheaper.
const SHUFFLED_BLOCKS: usize = 256;
const MAX_FUEL: u64 = 64;
/// A block is set aside once its threads have given way in so many rounds.
const TIME_SLICE: u32 = 256;

/// Part of the parameters, aligned for any of them.
#[derive(Clone)]
#[repr(align(128))]
struct Aligned([u8; 128]);

/// One block of a grid whose blocks each have a host thread.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub block: u64,
    /// Whether any of them has had a fault, so that the others must not wait for it.
    pub has_failed: &'a AtomicBool,
}

/// A block that has been set aside.
pub struct Suspended {
    id: [u32; 3],
    warps: Vec<Warp>,
    /// What each part of its shared memory held.
    shared: Vec<Vec<u8>>,
}

/// A launch in progress, on the calling thread.
pub struct Launch<'a> {
    function: &'a Function,
    dialect: Dialect,
    parameters: Vec<Aligned>,
    /// The calling thread's. Compiled code writes to it too, so it is never borrowed.
    state: *mut State,
    stacks: Stacks,
    dice: Dice,
    /// The threads that are being resumed; kept for its allocation.
    batch: Vec<Thread>,
    /// The one block to run, if not all.
    member: Option<Member<'a>>,
    /// The address and size of each part of shared memory.
    shared: Vec<(*mut u8, usize)>,
    /// The warps of the last block that ended, for the next.
    spare: Option<Vec<Warp>>,
    started: usize,
}

impl<'a> Launch<'a> {
    /// # Safety
    /// The kernel must touch only memory that it may, given these parameters.
    pub unsafe fn new(
        function: &'a Function,
        bytes: &[u8],
        seed: u64,
        member: Option<Member<'a>>,
    ) -> Option<Self> {
        let state = function.module.address("__sim_state")?.cast();
        let (dialect, stacks) = (function.module.arch().dialect(), Stacks::default());
        let mut parameters = vec![Aligned([0; _]); bytes.len().div_ceil(size_of::<Aligned>())];
        for (to, from) in parameters.iter_mut().zip(bytes.chunks(size_of::<Aligned>())) {
            to.0[..from.len()].copy_from_slice(from);
        }
        Some(Self {
            function,
            dialect,
            parameters,
            state,
            stacks,
            dice: Dice(Random::new(seed)),
            batch: vec![],
            member,
            shared: vec![],
            spare: None,
            started: 0,
        })
    }

    /// Runs its blocks. The sizes have been checked.
    pub fn run(mut self, grid: [u32; 3], block: [u32; 3], dynamic: usize) -> Result<(), Fault> {
        let at = |offset| self.state.cast::<u8>().wrapping_offset(offset);
        let shared: Vec<_> =
            self.function.shared.iter().map(|range| (at(range.start), range.len())).collect();
        let start = shared.iter().map(|&(start, _)| start as usize).min();
        let end = shared.iter().map(|&(start, size)| start as usize + size).max();
        let memory = self.function.module.address("__sim_dynamic");
        let state = State {
            place: Place::default(),
            block: [0; 3],
            block_size: block,
            grid_size: grid,
            fuel: 1,
            next: ptr::null(),
            end: ptr::null(),
            call: ptr::null(),
            stack: [0; 2],
            shared: [start, end].map(Option::unwrap_or_default),
            dynamic: memory.map_or([0; 2], |at| [at as usize, at as usize + dynamic + GUARD_SIZE]),
            scheduler: 0,
            switch: fiber::switch,
            location: self.function.location,
        };
        // SAFETY: the shim defines the variable with this layout.
        unsafe { self.state.write(state) };
        self.shared = shared;
        let guard = memory.map(|start| {
            self.shared.push((start, dynamic));
            // SAFETY: the shim's array holds the most dynamic shared memory, and a guard.
            unsafe { start.add(dynamic).write_bytes(GUARD, GUARD_SIZE) };
            start.wrapping_add(dynamic)
        });

        let count = grid.into_iter().map(u64::from).product();
        let indices = self.member.map_or(0..count, |member| member.block..member.block + 1);
        let order = self.dice.permutation(indices.end - indices.start);
        grid::run(&mut self, indices.clone(), order.map(|place| indices.start + place))?;
        // SAFETY: it was filled above.
        let guard = guard.map(|guard| unsafe { slice::from_raw_parts(guard, GUARD_SIZE) });
        if guard.is_some_and(|guard| guard != [GUARD; GUARD_SIZE]) {
            let message = format!("a write past its {dynamic} bytes of dynamic shared memory");
            return Err(Fault { kind: FaultKind::Address, message });
        }
        Ok(())
    }

    fn warps(&self, block: [u32; 3]) -> Vec<Warp> {
        let width = self.function.module.arch().width();
        let place =
            |index: u32| Place { id: coordinates(index.into(), block), lane: index % width };
        let places: Vec<_> = (0..block.into_iter().product()).map(place).collect();
        places.chunks(width as usize).map(|places| Warp::new(places.to_vec())).collect()
    }

    /// Runs a block for a slice of time, and sets it aside if that is not enough.
    fn run_block(&mut self, id: [u32; 3], mut warps: Vec<Warp>, is_new: bool) -> Outcome {
        // SAFETY: no fiber is running.
        unsafe { (*self.state).block = id };
        let has_ended =
            self.run_warps(&mut Vec::from_iter(&mut warps), is_new).map_err(|fault| Fault {
                message: format!("block {id:?}, {}", fault.message),
                ..fault
            })?;
        if has_ended {
            self.spare = Some(warps);
            return Ok(None);
        }
        // SAFETY: these are the calling thread's variables, and no fiber is running.
        let save =
            |&(start, size)| unsafe { slice::from_raw_parts(start as *const u8, size) }.to_vec();
        Ok(Some(Suspended { id, warps, shared: self.shared.iter().map(save).collect() }))
    }

    /// Tells whether the block has ended.
    fn run_warps(&mut self, warps: &mut [&mut Warp], is_new: bool) -> Result<bool, Fault> {
        if is_new {
            self.dice.shuffle(warps);
            for warp in warps.iter_mut() {
                self.start(warp)?;
                self.advance(warp)?;
            }
        }
        let mut spins = 0;
        while spins < TIME_SLICE {
            let is_spinning = warps.iter().any(|warp| !warp.ready.is_empty());
            if !is_spinning && !pass_barrier(warps)? {
                return Ok(true);
            }
            if self.member.is_some_and(|member| member.has_failed.load(Relaxed)) {
                return Ok(true);
            }
            spins += u32::from(is_spinning);
            // The block may be spinning on what another thread of the host has yet to write.
            if is_spinning && spins % self.member.map_or(TIME_SLICE, |_| 8) == 0 {
                std::thread::yield_now();
            }
            self.dice.shuffle(warps);
            for warp in warps.iter_mut() {
                self.resume_ready(warp)?;
                self.advance(warp)?;
            }
        }
        Ok(false)
    }

    /// Runs each thread until it first waits. Those that never do share one fiber.
    fn start(&mut self, warp: &mut Warp) -> Result<(), Fault> {
        let places = warp.places.as_ptr_range();
        // SAFETY: no fiber is running.
        unsafe { ((*self.state).next, (*self.state).end) = (places.start, places.end) };
        // SAFETY: likewise.
        while unsafe { (*self.state).next } != places.end {
            let fiber = self.stacks.spawn(self.function.entry, self.parameters.as_ptr().cast());
            let fiber = fiber.map_err(|error| Fault {
                kind: FaultKind::Launch,
                message: format!("no stack for a thread: {error}"),
            })?;
            self.resume(warp, fiber, Place::default())?;
        }
        Ok(())
    }

    /// Goes through warp operations until all lanes are at a barrier or have ended, or one spins.
    fn advance(&mut self, warp: &mut Warp) -> Result<(), Fault> {
        while !warp.crossing.is_empty() {
            let spinning = !warp.ready.is_empty();
            warp.release(self.dialect, self.dice.0.number())?;
            if spinning {
                break;
            }
            self.resume_ready(warp)?;
        }
        Ok(())
    }

    fn resume_ready(&mut self, warp: &mut Warp) -> Result<(), Fault> {
        let mut batch = mem::replace(&mut warp.ready, mem::take(&mut self.batch));
        self.dice.shuffle(&mut batch);
        for thread in batch.drain(..) {
            self.resume(warp, thread.fiber, thread.place)?;
        }
        self.batch = batch;
        Ok(())
    }

    fn resume(&mut self, warp: &mut Warp, mut fiber: Fiber, place: Place) -> Result<(), Fault> {
        let state = self.state;
        // SAFETY: the fiber has not ended, and the caller of `new` vouches for the kernel.
        let (request, place) = unsafe {
            (*state).place = place;
            (*state).call = ptr::null();
            (*state).stack = [fiber.stack().start, fiber.stack().end];
            (fiber.resume(&raw mut (*state).scheduler), (*state).place)
        };
        if request.is_null() {
            self.stacks.recycle(fiber);
            return Ok(());
        }
        let thread = Thread { fiber, place, request };
        let fault = |kind| Err(thread.fault(kind, &thread.name()));
        match thread.request().wait {
            Wait::Yield => {
                // SAFETY: no fiber is running.
                unsafe { (*state).fuel = 1 + self.dice.0.below(MAX_FUEL) as u32 };
                warp.ready.push(thread);
            }
            Wait::Barrier => warp.at_barrier.push(thread),
            Wait::Masked | Wait::Active => warp.crossing.push(thread),
            Wait::End => self.stacks.recycle(thread.fiber),
            Wait::Trap => return fault(FaultKind::Trap),
            Wait::Assert => return fault(FaultKind::Assert),
            Wait::Misaligned => return fault(FaultKind::Misaligned),
            Wait::Address => return fault(FaultKind::Address),
        }
        Ok(())
    }
}

type Outcome = Result<Option<Suspended>, Fault>;

impl Blocks for Launch<'_> {
    type Suspended = Suspended;

    fn start_block(&mut self, index: u64) -> Outcome {
        // SAFETY: `run` has written the state, and no fiber is running.
        let State { grid_size, block_size, .. } = *unsafe { &*self.state };
        let mut warps = self.spare.take().unwrap_or_else(|| self.warps(block_size));
        // Read as a float of any size, this is too large to vanish in a sum.
        let junk = 0x58 + self.dice.0.below(0x20) as u8;
        // SAFETY: these are the calling thread's variables, and no fiber is running.
        self.shared.iter().for_each(|&(start, size)| unsafe { start.write_bytes(junk, size) });
        if self.started < SHUFFLED_BLOCKS {
            warps.iter_mut().for_each(|warp| self.dice.shuffle(&mut warp.places));
        }
        self.started += 1;
        self.run_block(coordinates(index, grid_size), warps, true)
    }

    fn resume_block(&mut self, block: Suspended) -> Outcome {
        for (&(start, size), saved) in self.shared.iter().zip(&block.shared) {
            // SAFETY: the bytes were saved from this variable, and no fiber is running.
            unsafe { start.copy_from_nonoverlapping(saved.as_ptr(), size) };
        }
        self.run_block(block.id, block.warps, false)
    }
}

/// Readies the threads at a barrier, now that all others have ended. False if there are none.
fn pass_barrier(warps: &mut [&mut Warp]) -> Result<bool, Fault> {
    let waiting = || warps.iter().flat_map(|warp| &warp.at_barrier);
    let Some(first) = waiting().next() else { return Ok(false) };
    if let Some(other) = waiting().find(|other| !other.is_with(first)) {
        let what = format!("it waits at one barrier, and thread {:?} at another", other.place.id);
        return Err(first.fault(FaultKind::Deadlock, &what));
    }
    let votes = waiting().filter(|thread| thread.request().value != 0).count() as u64;
    for warp in warps {
        warp.at_barrier.iter_mut().for_each(|thread| thread.answer().votes = votes);
        mem::swap(&mut warp.ready, &mut warp.at_barrier);
    }
    Ok(true)
}

fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = size.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|coordinate| coordinate as u32)
}
