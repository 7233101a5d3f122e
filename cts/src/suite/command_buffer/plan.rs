//! Random plans of every kind of command, with a model on the host of what they do to memory.
//!
//! A step follows only the steps that it has a hazard with, so the rest may run in any order.

use std::cell::Cell;

use crate::harness::{commands::*, prelude::*, record::At};

/// Each block of memory is a box of bytes, with one of two shapes.
const SIZE: usize = 384;
const PITCHES: [[usize; 2]; 2] = [[16, 96], [12, 96]];
const REGION: RectRegion = RectRegion { width: 7, height: 3, depth: 2 };

#[derive(Clone, Copy)]
enum Block {
    Buffer(MemHandle),
    Pointer(*mut c_void),
    /// Memory that the runtime does not know.
    Host(*mut c_void),
}
use Block::*;

#[derive(Debug)]
enum Action {
    Scramble { key: u32 },
    CopyKernel,
    Fill { pattern: Vec<u8>, offset: usize, size: usize },
    CopyBytes { to_offset: usize, from_offset: usize, size: usize },
    CopyBox { to_origin: RectOffset, from_origin: RectOffset },
    Prefetch,
}
use Action::*;

/// One command. It writes the block `to`, and a copy reads the block `from`.
#[derive(Debug)]
pub struct Step {
    action: Action,
    to: usize,
    from: usize,
    /// The places of the steps that it must follow.
    pub after: Vec<usize>,
}

/// Blocks of each kind, and what they should hold.
pub struct World<'a> {
    blocks: Vec<Block>,
    model: Vec<Vec<u8>>,
    usm: Vec<Usm<'a, u8>>,
    buffers: Vec<Owned<MemHandle>>,
    host: Vec<Vec<Cell<u8>>>,
    kernels: [Owned<KernelHandle>; 2],
}

/// Makes a step's call with `At` or `On`. The tokens in brackets are `On`'s `blocking`.
macro_rules! transfer {
    ($at:ident [$($blocking:tt)*], $action:expr, $to:expr, $from:expr) => {{
        let [[to_row, to_slice], [from_row, from_slice]] = PITCHES;
        match (&$action, $to, $from) {
            (&Fill { ref pattern, offset, size }, Buffer(to), _) => {
                $at.fill(to, source(pattern), pattern.len(), offset, size)
            }
            (&CopyBytes { to_offset, from_offset, size }, to, from) => match (to, from) {
                (Buffer(to), Buffer(from)) => $at.copy(from, to, from_offset, to_offset, size),
                (Buffer(to), Pointer(from) | Host(from)) => $at.write(
                    to, $($blocking)* to_offset, size, from.wrapping_byte_add(from_offset),
                ),
                (Pointer(to) | Host(to), Buffer(from)) => {
                    $at.read(from, $($blocking)* from_offset, size, to.wrapping_byte_add(to_offset))
                }
                (Pointer(to) | Host(to), Pointer(from) | Host(from)) => $at.memcpy(
                    $($blocking)* to.wrapping_byte_add(to_offset),
                    from.wrapping_byte_add(from_offset), size,
                ),
            },
            (&CopyBox { to_origin, from_origin }, Buffer(to), Buffer(from)) => $at.copy_rect(
                from, to, from_origin, to_origin, REGION, from_row, from_slice, to_row, to_slice,
            ),
            (&CopyBox { to_origin, from_origin }, Buffer(to), Host(from)) => $at.write_rect(
                to, $($blocking)* to_origin, from_origin, REGION, to_row, to_slice, from_row,
                from_slice, from,
            ),
            (&CopyBox { to_origin, from_origin }, Host(to), Buffer(from)) => $at.read_rect(
                from, $($blocking)* from_origin, to_origin, REGION, from_row, from_slice, to_row,
                to_slice, to,
            ),
            (Prefetch, Pointer(start), _) => {
                $at.prefetch(start, SIZE, UsmMigrationFlags::HOST_TO_DEVICE)
            }
            (action, ..) => fail!("no call does {action:?} on these blocks"),
        }
    }};
}

impl<'a> World<'a> {
    /// Three buffers, and with `pointers` also three blocks of USM and two of the host.
    pub fn new(bench: &'a Bench, pointers: bool, random: &mut Random) -> Outcome<Self> {
        let model = Vec::from_iter((0..if pointers { 8 } else { 3 }).map(|_| random.bytes(SIZE)));
        let (buffers, rest) = model.split_at(3);
        let buffers: Vec<_> = buffers.iter().map(|it| bench.buffer(it)).collect::<Outcome<_>>()?;
        let kinds = [UsmType::DEVICE, UsmType::DEVICE, UsmType::HOST].into_iter().zip(rest);
        let usm: Vec<_> = kinds.map(|(kind, it)| bench.usm(kind, it)).collect::<Outcome<_>>()?;
        let cells = |bytes: &Vec<u8>| Vec::from_iter(bytes.iter().copied().map(Cell::new));
        let host = Vec::from_iter(rest.iter().skip(usm.len()).map(cells));
        let blocks = (buffers.iter().map(|buffer| Buffer(**buffer)))
            .chain(usm.iter().map(|usm| Pointer(usm.at(0))))
            .chain(host.iter().map(|cells| Host(cells.as_ptr().cast_mut().cast())))
            .collect();
        let program = bench.build(MEMORY_KERNELS)?;
        let kernel = |name: &std::ffi::CStr| Ok(create!(urKernelCreate(*program, name.as_ptr())));
        let kernels = [kernel(c"scramble")?, kernel(c"copy")?];
        Ok(Self { blocks, model, usm, buffers, host, kernels })
    }

    /// A plan of `count` steps.
    pub fn plan(&self, count: usize, random: &mut Random) -> Vec<Step> {
        let mut steps = Vec::<Step>::new();
        while steps.len() < count {
            let [to, from] = [(); 2].map(|()| random.within(0..self.blocks.len()));
            let Some(action) = self.action(to, from, random) else { continue };
            let from = if matches!(action, CopyKernel | CopyBytes { .. } | CopyBox { .. }) {
                from
            } else {
                to
            };
            let writer = |block| steps.iter().rposition(|step| step.to == block);
            let readers =
                (writer(to).map_or(0, |at| at + 1)..steps.len()).filter(|&at| steps[at].from == to);
            let mut after = Vec::from_iter(readers.chain(writer(to)).chain(writer(from)));
            after.sort_unstable();
            after.dedup();
            steps.push(Step { action, to, from, after });
        }
        steps
    }

    /// A random action, if a call can do it on these blocks.
    fn action(&self, to: usize, from: usize, random: &mut Random) -> Option<Action> {
        let mut origin = || {
            let [x, y, z] = [(); 3].map(|()| random.within(0..3) as u64);
            RectOffset { x, y, z }
        };
        let (to_origin, from_origin) = (origin(), origin());
        let [to_offset, from_offset, size] = [(); 3].map(|()| random.within(1..SIZE / 2));
        Some(match (random.within(0..6), self.blocks[to], self.blocks[from]) {
            _ if to == from => return None,
            (0, Buffer(_) | Pointer(_), _) => Scramble { key: random.next() as u32 },
            (1, Buffer(_) | Pointer(_), Buffer(_) | Pointer(_)) => CopyKernel,
            (2, Buffer(_) | Pointer(_), _) => {
                let unit = 1 << random.within(0..6);
                let (offset, size) = (to_offset / unit * unit, size.next_multiple_of(unit));
                Fill { pattern: random.bytes(unit), offset, size }
            }
            (3 | 4, Buffer(_), Pointer(_)) | (3 | 4, Pointer(_), Buffer(_)) => return None,
            (3, ..) | (4, Pointer(_), _) | (4, _, Pointer(_)) => {
                CopyBytes { to_offset, from_offset, size }
            }
            (4 | 5, Buffer(_), Buffer(_) | Host(_)) | (4 | 5, Host(_), Buffer(_)) => {
                CopyBox { to_origin, from_origin }
            }
            (5, Pointer(_), Pointer(_)) => Prefetch,
            _ => return None,
        })
    }

    /// The kernel and arguments of a step that is a launch.
    fn launch(&self, step: &Step) -> Option<(KernelHandle, [Arg; 2])> {
        let arg = |block, of_buffer: fn(MemHandle) -> Arg| match self.blocks[block] {
            Buffer(buffer) => of_buffer(buffer),
            Pointer(start) | Host(start) => Arg::Pointer(start),
        };
        let to = arg(step.to, Arg::Buffer);
        match step.action {
            Scramble { key } => Some((*self.kernels[0], [to, Arg::value(key)])),
            CopyKernel => Some((*self.kernels[1], [to, arg(step.from, Arg::Input)])),
            _ => None,
        }
    }

    /// Appends a step to a command buffer.
    pub fn append(&self, step: &Step, at: At) -> Outcome {
        let status = match (self.launch(step), &step.action, self.blocks[step.to]) {
            (Some((kernel, args)), ..) => at.launch(kernel, Grid::of(&[SIZE]), &args, &[]),
            (_, &Fill { ref pattern, offset, size }, Pointer(to)) => {
                at.usm_fill(to.wrapping_byte_add(offset), source(pattern), pattern.len(), size)
            }
            (.., to) => transfer!(at [], step.action, to, self.blocks[step.from]),
        };
        succeeded(step, status)
    }

    /// Submits a step to a queue after some events, and gives its own.
    pub fn submit(
        &self,
        step: &Step,
        bench: &Bench,
        wait: &[EventHandle],
    ) -> Outcome<Owned<EventHandle>> {
        let (mut event, count) = (EventHandle::NULL, wait.len() as u32);
        let on = On { count, wait: or_null(wait), event: &mut event, ..On::new(bench) };
        let status = match (self.launch(step), &step.action, self.blocks[step.to]) {
            (Some((kernel, args)), ..) => {
                bench.try_launch(kernel, Grid::of(&[SIZE]), &args, wait, on.event)
            }
            (_, &Fill { ref pattern, offset, size }, Pointer(to)) => {
                on.usm_fill(to.wrapping_byte_add(offset), pattern.len(), source(pattern), size)
            }
            (.., to) => transfer!(on [false,], step.action, to, self.blocks[step.from]),
        };
        succeeded(step, status).and_then(|()| Owned::new(event))
    }

    /// Does to the model what a run of the plan does to the blocks.
    pub fn expect(&mut self, plan: &[Step]) {
        for step in plan {
            let from = self.model[step.from].clone();
            let to = &mut self.model[step.to];
            match step.action {
                Scramble { key } => scramble(to, key),
                CopyKernel => *to = from,
                Fill { ref pattern, offset, size } => fill(&mut to[offset..][..size], pattern),
                CopyBytes { to_offset, from_offset, size } => {
                    to[to_offset..][..size].copy_from_slice(&from[from_offset..][..size]);
                }
                CopyBox { to_origin, from_origin } => {
                    let width = REGION.width as usize;
                    let pairs = rows(to_origin, PITCHES[0]).zip(rows(from_origin, PITCHES[1]));
                    pairs.for_each(|(a, b)| to[a..][..width].copy_from_slice(&from[b..][..width]));
                }
                Prefetch => {}
            }
        }
    }

    /// Gives the host's blocks new bytes, which the next run must see.
    pub fn stir(&mut self, random: &mut Random) {
        for (cells, model) in self.host.iter().rev().zip(self.model.iter_mut().rev()) {
            *model = random.bytes(SIZE);
            cells.iter().zip(model).for_each(|(cell, byte)| cell.set(*byte));
        }
    }

    /// Checks every block against the model, once `bench` has finished. It reads the buffers.
    pub fn check(&self, bench: &Bench) -> Outcome {
        bench.finish()?;
        let found = (self.buffers.iter().map(|buffer| bench.read::<u8>(**buffer)))
            .chain(self.usm.iter().map(|usm| usm.read()))
            .chain(self.host.iter().map(|cells| Ok(cells.iter().map(Cell::get).collect())));
        for (block, (found, model)) in found.zip(&self.model).enumerate() {
            check!(computed(found? == *model), "block {block} differs from the model");
        }
        Ok(())
    }
}

/// Where each row of [`REGION`] starts.
fn rows(origin: RectOffset, [row, slice]: [usize; 2]) -> impl Iterator<Item = usize> {
    (0..REGION.height * REGION.depth).map(move |at| {
        let (y, z) = (origin.y + at % REGION.height, origin.z + at / REGION.height);
        origin.x as usize + y as usize * row + z as usize * slice
    })
}

fn succeeded(step: &Step, status: Outcome<Status>) -> Outcome {
    let status = status?;
    let why = crate::harness::ur::explain(status);
    check!(status == Status::SUCCESS, "{step:?} returned {status:?}{why}");
    Ok(())
}
