//! Freed memory is not handed out, or back to the driver, while earlier work may still reach it.

use super::{LARGE, uses::*, with_each_sort};
use crate::harness::{
    commands::{during, orders},
    gate::{Gate, wait},
    prelude::*,
};
use crate::suite::virtual_memory::read;

/// Frees memory behind a closed gate, and checks that new allocations are elsewhere.
pub fn check_kept<'a>(
    gate: &Gate,
    memory: Usm<'a, u32>,
    allocate: impl Fn() -> Outcome<Usm<'a, u32>>,
) -> Outcome<Vec<Usm<'a, u32>>> {
    let old = memory.at(0);
    gate.does_not_block(|| memory.free())?;
    let new = (0..3).map(|_| gate.does_not_block(&allocate)).collect::<Outcome<Vec<_>>>()?;
    let covers =
        |new: &Usm<u32>| (new.at(0)..new.at(0).wrapping_byte_add(new.size())).contains(&old);
    check!(!new.iter().any(covers), "the memory was handed out while earlier work was in flight");
    Ok(new)
}

/// The kernel adds 1 to a word of the freed memory. If the driver had that back, it would fault.
pub fn memory_is_kept_for_a_kernel_that_finds_its_address(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let follow = pointer_kernel(*bench.build(POINTERS)?, c"follow")?;
    let mut ways = orders(env)?
        .into_iter()
        .flat_map(|order| [(order, false), (order, true)])
        .collect::<Vec<_>>();
    with_each_sort(env, &bench, |allocate| {
        // Each sort of memory meets two of the ways, and the next sort two others.
        ways.rotate_left(1);
        for &(order, is_released) in &ways[..2] {
            let memory = allocate()?;
            let stored = bench.usm(UsmType::DEVICE, &[memory.at(0) as u64])?;
            let own = bench.sibling(order)?;
            let (gate, gated) = own.host_task_gate()?;
            let added = own.launch_after(
                *follow,
                Grid::of(&[1]),
                &[Arg::Pointer(stored.at(0))],
                &[*gated],
            )?;
            let _kept = (!is_released).then_some(own);
            let new = during((order, is_released), check_kept(&gate, memory, allocate))?;
            gate.open();
            wait(&[*added])?;
            for new in new {
                check_computed!(read(&bench, new.at(0), 4)?, VALUE.to_ne_bytes());
            }
        }
        Ok(())
    })
}

pub fn memory_is_kept_for_the_work_of_another_context(env: &Env) -> Outcome {
    let (bench, other) = (env.bench()?, env.bench()?);
    for size in [4096, LARGE] {
        let allocate = || bench.allocate::<u32>(UsmType::HOST, size / 4);
        let memory = allocate()?;
        let (gate, _) = other.host_task_gate()?;
        during(size, check_kept(&gate, memory, allocate))?;
    }
    other.finish()
}
