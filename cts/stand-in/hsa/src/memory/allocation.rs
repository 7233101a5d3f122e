//! Allocations from a pool. At first only the pool's owner reaches one.

use super::ipc::Vram;
use super::page_table::{Backing, Entry, page_table};
use super::pages::Pages;
use super::pool::{COARSE_GRAINED, Charge, FINE_GRAINED, Pool};
use crate::abi::{Array, Error, Out, Status};
use crate::agent::{Agent, Agents};

const POINTER_TYPE_UNKNOWN: u32 = 0;
const POINTER_TYPE_HSA: u32 = 1;
const POINTER_TYPE_LOCKED: u32 = 2;
const POINTER_TYPE_IPC: u32 = 4;

/// Allocates host memory that every GPU reaches.
pub fn allocate_for_all(size: u64) -> Result<u64, Error> {
    allocate(Pool::new(Agent::CPU, FINE_GRAINED), size, Agents::ALL)
}

/// Allocates a GPU's own memory.
pub fn allocate_on(gpu: Agent, size: u64) -> Result<u64, Error> {
    allocate(Pool::new(gpu, COARSE_GRAINED), size, Agents::of(&[gpu]))
}

fn allocate(pool: Pool, size: u64, users: Agents) -> Result<u64, Error> {
    Error::INVALID_ARGUMENT.unless(size > 0)?;
    let charge = Charge::new(pool.owner(), size)?;
    let pages = Pages::reserve(size, 0)?;
    let addresses = pages.addresses();
    let backing = if pool.owner() == Agent::CPU {
        pages.commit()?;
        Backing::Host(pages, charge)
    } else {
        Backing::Device(Vram::commit(pages)?, charge)
    };
    page_table().insert(Entry::new(addresses.clone(), pool, users), backing);
    Ok(addresses.start)
}

pub fn free(start: u64) -> Status {
    let mut table = page_table();
    let backing = table.mappings.get(&start).map(|mapping| &mapping.backing);
    Error::INVALID_ALLOCATION
        .unless(matches!(backing, Some(Backing::Host(..) | Backing::Device(..))))?;
    table.mappings.remove(&start);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_allocate(
    pool: Pool,
    size: u64,
    _flags: u32,
    start: Out<u64>,
) -> Status {
    start.put(allocate(pool, size, Agents::of(&[pool.owner()]))?)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_free(start: u64) -> Status {
    if start == 0 { Ok(()) } else { free(start) }
}

/// From now on just these agents and the owner reach the allocation.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agents_allow_access(
    agent_count: u32,
    agents: Array<Agent>,
    _flags: Array<u32>,
    address: u64,
) -> Status {
    let agents = agents.first(agent_count as usize);
    Error::INVALID_ARGUMENT.unless(!agents.is_empty())?;
    let mut table = page_table();
    let mapping = table.mapping_at(address).ok_or(Error::INVALID_ARGUMENT)?;
    // Virtual memory has rights of its own.
    Error::INVALID_ARGUMENT.unless(!matches!(mapping.backing, Backing::Virtual(_)))?;
    let Entry { pages, pool, .. } = mapping.entry.clone();
    Error::OUT_OF_RESOURCES.unless(agents.iter().all(|&agent| pool.is_reachable_by(agent)))?;
    let mut users = Agents::of(agents);
    users.set(pool.owner(), true);
    mapping.entry = Entry::new(pages, pool, users);
    Ok(())
}

/// `hsa_amd_pointer_info_t`.
#[repr(C)]
struct PointerInfo {
    struct_size: u32,
    kind: u32,
    agent_base: u64,
    host_base: u64,
    size: u64,
    user_data: u64,
    owner: Agent,
    global_flags: u32,
}

/// HIP never asks for the agents that have access, which three more arguments are for.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_pointer_info(address: u64, info: &mut PointerInfo) -> Status {
    Error::INVALID_ARGUMENT.unless(info.struct_size as usize >= size_of::<PointerInfo>())?;
    let mut table = page_table();
    let mapped = table.mapping_at(address).map(|mapping| {
        let is_imported = matches!(mapping.backing, Backing::Imported(_));
        let kind = if is_imported { POINTER_TYPE_IPC } else { POINTER_TYPE_HSA };
        (kind, mapping.entry.pages.clone(), mapping.entry.pool)
    });
    let pin = table.pins.iter().find(|pin| pin.bytes.contains(&address));
    let pinned = pin.map(|pin| (POINTER_TYPE_LOCKED, pin.bytes.clone(), pin.entry.pool));
    let Some((kind, bytes, pool)) = mapped.or(pinned) else {
        info.kind = POINTER_TYPE_UNKNOWN;
        return Ok(());
    };
    *info = PointerInfo {
        struct_size: size_of::<PointerInfo>() as u32,
        kind,
        agent_base: bytes.start,
        host_base: bytes.start,
        size: bytes.end - bytes.start,
        user_data: 0,
        owner: pool.owner(),
        global_flags: pool.flags,
    };
    Ok(())
}
