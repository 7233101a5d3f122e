//! Memory pools: whose they are, who can reach them, and how full they are.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use super::pages::{HUGE_PAGE, PAGE};
use crate::abi::{Answer, Error, Status, UserData, Visitor, unknown_attribute};
use crate::agent::Agent;
use crate::system::{MOST_GPUS, SETTINGS};

const INFO_SEGMENT: u32 = 0;
const INFO_GLOBAL_FLAGS: u32 = 1;
const INFO_SIZE: u32 = 2;
const INFO_RUNTIME_ALLOC_GRANULE: u32 = 6;
const INFO_RUNTIME_ALLOC_REC_GRANULE: u32 = 18;

const AGENT_INFO_ACCESS: u32 = 0;
const AGENT_INFO_NUM_LINK_HOPS: u32 = 1;
const AGENT_INFO_LINK_INFO: u32 = 2;

const SEGMENT_GLOBAL: u32 = 0;
const SEGMENT_GROUP: u32 = 3;

const KERNARG: u32 = 1;
pub const FINE_GRAINED: u32 = 2;
pub const COARSE_GRAINED: u32 = 4;
const EXTENDED_SCOPE_FINE_GRAINED: u32 = 8;
/// The flags of a GPU's LDS, which is no global memory.
const GROUP: u32 = 0;

const ACCESS_NEVER_ALLOWED: u32 = 0;
const ACCESS_ALLOWED_BY_DEFAULT: u32 = 1;
const ACCESS_DISALLOWED_BY_DEFAULT: u32 = 2;

const LINK_TYPE_PCIE: u32 = 2;

const HOST_MEMORY_SIZE: u64 = 64 << 30;
const GPU_MEMORY_SIZE: u64 = 16 << 30;
const LDS_SIZE: u64 = 64 << 10;

/// `hsa_amd_memory_pool_t`.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Pool {
    node: u32,
    pub flags: u32,
}

impl Pool {
    pub fn new(owner: Agent, flags: u32) -> Self {
        Self { node: owner.node() as u32, flags }
    }

    pub fn owner(self) -> Agent {
        Agent::of_node(self.node as usize)
    }

    /// Whether `agent` can be given access to it.
    pub fn is_reachable_by(self, agent: Agent) -> bool {
        [agent, Agent::CPU].contains(&self.owner()) || SETTINGS.has_large_bar
    }
}

/// `hsa_amd_memory_pool_link_info_t`.
#[repr(C)]
struct Link {
    latencies_and_bandwidths: [u32; 4],
    has_32_bit_atomics: bool,
    has_64_bit_atomics: bool,
    is_coherent: bool,
    kind: u32,
    numa_distance: u32,
}

const PCIE_LINK: Link = Link {
    latencies_and_bandwidths: [0; 4],
    has_32_bit_atomics: true,
    has_64_bit_atomics: true,
    is_coherent: false,
    kind: LINK_TYPE_PCIE,
    numa_distance: 20,
};

/// The bytes that are taken, for each node.
static USED: [AtomicU64; MOST_GPUS + 1] = [const { AtomicU64::new(0) }; _];

fn capacity(agent: Agent) -> u64 {
    if agent == Agent::CPU { HOST_MEMORY_SIZE } else { GPU_MEMORY_SIZE }
}

/// How much of an agent's memory is free.
pub fn available(agent: Agent) -> u64 {
    capacity(agent) - USED[agent.node()].load(SeqCst)
}

/// Bytes of an agent's memory, which are taken until this is dropped.
pub struct Charge {
    used: &'static AtomicU64,
    size: u64,
}

impl Charge {
    pub fn new(agent: Agent, size: u64) -> Result<Self, Error> {
        let used = USED.get(agent.node()).ok_or(Error::INVALID_AGENT)?;
        let size = size.checked_next_multiple_of(PAGE).filter(|&size| size <= capacity(agent));
        let size = size.ok_or(Error::INVALID_ALLOCATION)?;
        let take = |used| Some(used + size).filter(|&total| total <= capacity(agent));
        used.fetch_update(SeqCst, SeqCst, take).map_err(|_| Error::OUT_OF_RESOURCES)?;
        Ok(Self { used, size })
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.used.fetch_sub(self.size, SeqCst);
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agent_iterate_memory_pools(
    agent: Agent,
    visit: Visitor<Pool>,
    data: UserData,
) -> Status {
    let own = if agent == Agent::CPU { FINE_GRAINED | KERNARG } else { GROUP };
    let kinds = [COARSE_GRAINED, FINE_GRAINED, EXTENDED_SCOPE_FINE_GRAINED, own];
    kinds.into_iter().try_for_each(|flags| visit(Pool::new(agent, flags), data))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_get_info(pool: Pool, attribute: u32, answer: Answer) -> Status {
    let is_lds = pool.flags == GROUP;
    match attribute {
        INFO_SEGMENT => answer.put(if is_lds { SEGMENT_GROUP } else { SEGMENT_GLOBAL }),
        INFO_GLOBAL_FLAGS => answer.put(pool.flags),
        INFO_SIZE => answer.put(if is_lds { LDS_SIZE } else { capacity(pool.owner()) }),
        INFO_RUNTIME_ALLOC_GRANULE => answer.put(PAGE),
        INFO_RUNTIME_ALLOC_REC_GRANULE => answer.put(HUGE_PAGE),
        _ => unknown_attribute("a memory pool", attribute),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agent_memory_pool_get_info(
    agent: Agent,
    pool: Pool,
    attribute: u32,
    answer: Answer,
) -> Status {
    let is_own = pool.owner() == agent;
    let is_reachable = pool.is_reachable_by(agent);
    match attribute {
        AGENT_INFO_ACCESS if is_own => answer.put(ACCESS_ALLOWED_BY_DEFAULT),
        AGENT_INFO_ACCESS if is_reachable => answer.put(ACCESS_DISALLOWED_BY_DEFAULT),
        AGENT_INFO_ACCESS => answer.put(ACCESS_NEVER_ALLOWED),
        AGENT_INFO_NUM_LINK_HOPS => answer.put(u32::from(is_reachable && !is_own)),
        AGENT_INFO_LINK_INFO => answer.put(PCIE_LINK),
        _ => unknown_attribute("a link to a memory pool", attribute),
    }
}
