//! The CPU and the GPUs, and what they say of themselves.

use std::fmt;
use std::sync::atomic::AtomicU32;

use unirt_gfx::Arch;

use crate::abi::{Answer, Error, Status, UserData, Visitor, unknown_attribute};
use crate::system::SETTINGS;
use crate::{copy, memory};

const INFO_NAME: u32 = 0;
const INFO_PROFILE: u32 = 4;
const INFO_WAVEFRONT_SIZE: u32 = 6;
const INFO_WORKGROUP_MAX_DIM: u32 = 7;
const INFO_WORKGROUP_MAX_SIZE: u32 = 8;
const INFO_QUEUE_MAX_SIZE: u32 = 14;
const INFO_DEVICE: u32 = 17;
const INFO_CACHE_SIZE: u32 = 18;
const INFO_EXTENSIONS: u32 = 20;
const INFO_VERSION_MAJOR: u32 = 21;
const INFO_VERSION_MINOR: u32 = 22;
const INFO_CHIP_ID: u32 = 0xa000;
const INFO_CACHELINE_SIZE: u32 = 0xa001;
const INFO_COMPUTE_UNIT_COUNT: u32 = 0xa002;
const INFO_MAX_CLOCK_FREQUENCY: u32 = 0xa003;
const INFO_DRIVER_NODE_ID: u32 = 0xa004;
const INFO_BDFID: u32 = 0xa006;
const INFO_MEMORY_WIDTH: u32 = 0xa007;
const INFO_MEMORY_MAX_FREQUENCY: u32 = 0xa008;
const INFO_PRODUCT_NAME: u32 = 0xa009;
const INFO_MAX_WAVES_PER_CU: u32 = 0xa00a;
const INFO_NUM_SIMDS_PER_CU: u32 = 0xa00b;
const INFO_HDP_FLUSH: u32 = 0xa00e;
const INFO_DOMAIN: u32 = 0xa00f;
const INFO_COOPERATIVE_QUEUES: u32 = 0xa010;
const INFO_UUID: u32 = 0xa011;
const INFO_ASIC_REVISION: u32 = 0xa012;
const INFO_SVM_DIRECT_HOST_ACCESS: u32 = 0xa013;
const INFO_COOPERATIVE_COMPUTE_UNIT_COUNT: u32 = 0xa014;
const INFO_MEMORY_AVAIL: u32 = 0xa015;
const INFO_TIMESTAMP_FREQUENCY: u32 = 0xa016;
const INFO_NUM_SDMA_ENG: u32 = 0xa10a;
const INFO_MEMORY_PROPERTIES: u32 = 0xa114;

const ISA_INFO_NAME_LENGTH: u32 = 0;
const ISA_INFO_NAME: u32 = 1;

const DEVICE_TYPE_CPU: u32 = 0;
const DEVICE_TYPE_GPU: u32 = 1;
const PROFILE_BASE: u32 = 0;

/// Few, since programs size their grids by it and every wave is interpreted.
const COMPUTE_UNITS: u32 = 4;
const MOST_WORK_ITEMS: u16 = 1024;
pub const MOST_PACKETS: u32 = 1 << 17;

/// A kind of GPU.
pub struct Model {
    pub arch: Arch,
    /// `EF_AMDGPU_MACH` in its code objects.
    pub machine: u32,
    name: &'static str,
    /// What follows the name in a target ID.
    features: &'static str,
    product: &'static str,
    chip_id: u32,
    wave_size: u32,
    simds_per_compute_unit: u32,
    memory_bus_bits: u32,
}

impl Model {
    pub const ALL: &[Self] = &[
        Self {
            arch: Arch::Gfx942,
            machine: 0x4c,
            name: "gfx942",
            features: ":sramecc+:xnack-",
            product: "Stand-in for AMD Instinct MI300X",
            chip_id: 0x74a1,
            wave_size: 64,
            simds_per_compute_unit: 4,
            memory_bus_bits: 8192,
        },
        Self {
            arch: Arch::Gfx1100,
            machine: 0x41,
            name: "gfx1100",
            features: "",
            product: "Stand-in for AMD Radeon PRO W7900",
            chip_id: 0x7448,
            wave_size: 32,
            simds_per_compute_unit: 2,
            memory_bus_bits: 384,
        },
    ];

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|model| model.name == name)
    }
}

/// `hsa_agent_t`: one more than its node's number. The CPU is node 0, and the GPUs follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Agent(u64);

impl Agent {
    pub const CPU: Self = Self::of_node(0);

    pub const fn of_node(node: usize) -> Self {
        Self(node as u64 + 1)
    }

    pub const fn node(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }

    /// Fails unless it is a GPU.
    pub fn model(self) -> Result<&'static Model, Error> {
        SETTINGS.gpus.get(self.node().wrapping_sub(1)).copied().ok_or(Error::INVALID_AGENT)
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "node {} ({})", self.node(), self.model().map_or("CPU", |model| model.name))
    }
}

/// A set of agents.
#[derive(Clone, Copy, Default)]
pub struct Agents(u64);

impl Agents {
    pub const ALL: Self = Self(u64::MAX);

    pub fn of(agents: &[Agent]) -> Self {
        let mut set = Self::default();
        agents.iter().for_each(|&agent| set.set(agent, true));
        set
    }

    pub fn contains(self, agent: Agent) -> bool {
        self.0 & Self::bit(agent) != 0
    }

    pub fn set(&mut self, agent: Agent, is_member: bool) {
        self.0 = if is_member { self.0 | Self::bit(agent) } else { self.0 & !Self::bit(agent) };
    }

    fn bit(agent: Agent) -> u64 {
        1_u64.unbounded_shl(agent.node() as u32)
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_iterate_agents(visit: Visitor<Agent>, data: UserData) -> Status {
    (0..=SETTINGS.gpus.len()).try_for_each(|node| visit(Agent::of_node(node), data))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_agent_get_info(agent: Agent, attribute: u32, answer: Answer) -> Status {
    /// The registers that flush the host's writes to a GPU's memory, which here need no flush.
    static FLUSH_REGISTERS: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
    if agent == Agent::CPU {
        return match attribute {
            INFO_DEVICE => answer.put(DEVICE_TYPE_CPU),
            _ => unknown_attribute("the CPU", attribute),
        };
    }
    let model = agent.model()?;
    let node = agent.node() as u32;
    match attribute {
        INFO_DEVICE => answer.put(DEVICE_TYPE_GPU),
        INFO_NAME => answer.put_text(model.name),
        INFO_PRODUCT_NAME => answer.put_text(model.product),
        INFO_CHIP_ID => answer.put(model.chip_id),
        INFO_ASIC_REVISION | INFO_DOMAIN => answer.put(0_u32),
        INFO_DRIVER_NODE_ID => answer.put(node),
        // Each is on the PCI bus of its node's number.
        INFO_BDFID => answer.put(node << 8),
        INFO_UUID => answer.put_text(&format!("GPU-{:08x}{node:08x}", model.chip_id)),
        INFO_PROFILE => answer.put(PROFILE_BASE),
        INFO_VERSION_MAJOR | INFO_VERSION_MINOR => answer.put(1_u16),
        INFO_EXTENSIONS => answer.put([0_u8; 128]),

        INFO_COMPUTE_UNIT_COUNT | INFO_COOPERATIVE_COMPUTE_UNIT_COUNT => answer.put(COMPUTE_UNITS),
        INFO_NUM_SIMDS_PER_CU => answer.put(model.simds_per_compute_unit),
        INFO_MAX_WAVES_PER_CU => answer.put(32_u32),
        INFO_WAVEFRONT_SIZE => answer.put(model.wave_size),
        INFO_WORKGROUP_MAX_DIM => answer.put([MOST_WORK_ITEMS; 3]),
        INFO_WORKGROUP_MAX_SIZE => answer.put(u32::from(MOST_WORK_ITEMS)),
        INFO_QUEUE_MAX_SIZE => answer.put(MOST_PACKETS),
        INFO_COOPERATIVE_QUEUES => answer.put(true),
        INFO_NUM_SDMA_ENG => answer.put(copy::SDMA_ENGINES),
        INFO_MAX_CLOCK_FREQUENCY => answer.put(2100_u32),
        INFO_TIMESTAMP_FREQUENCY => answer.put(100_000_000_u64),

        INFO_CACHE_SIZE => answer.put([32_u32 << 10, 4 << 20, 0, 0]),
        INFO_CACHELINE_SIZE => answer.put(128_u32),
        INFO_MEMORY_WIDTH => answer.put(model.memory_bus_bits),
        INFO_MEMORY_MAX_FREQUENCY => answer.put(1300_u32),
        INFO_MEMORY_AVAIL => answer.put(memory::available(agent)),
        // It is no APU.
        INFO_MEMORY_PROPERTIES => answer.put([0_u8; 8]),
        INFO_SVM_DIRECT_HOST_ACCESS => answer.put(false),
        INFO_HDP_FLUSH => answer.put(FLUSH_REGISTERS.each_ref().map(AtomicU32::as_ptr)),
        _ => unknown_attribute("a GPU", attribute),
    }
}

/// A GPU has one instruction set, whose handle is the GPU's own.
#[unsafe(no_mangle)]
extern "C" fn hsa_agent_iterate_isas(gpu: Agent, visit: Visitor<Agent>, data: UserData) -> Status {
    visit(gpu, data)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_isa_get_info_alt(gpu: Agent, attribute: u32, answer: Answer) -> Status {
    let Model { name, features, .. } = gpu.model()?;
    let name = format!("amdgcn-amd-amdhsa--{name}{features}");
    match attribute {
        ISA_INFO_NAME_LENGTH => answer.put(name.len() as u32 + 1),
        ISA_INFO_NAME => answer.put_text(&name),
        _ => unknown_attribute("an instruction set", attribute),
    }
}

/// Only a Kaveri APU ever had a choice.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_coherency_set_type(gpu: Agent, _coherency: u32) -> Status {
    gpu.model().map(drop)
}
