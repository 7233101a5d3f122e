//! UR's device properties, from a device's description and from what the translator supports.

use unirt_runtime::{
    Personality, Property, Result,
    ur_api::{
        DeviceExecCapabilityFlags, DeviceFpCapabilityFlags as Fp, DeviceInfo as I,
        DeviceLocalMemType, DeviceMemCacheType, KernelLaunchPropertiesFlags as Launches,
        MemoryOrderCapabilityFlags, MemoryScopeCapabilityFlags, QueueFlags,
    },
};
use unirt_translate::gpu as abi;

use crate::{Facts, device::Gpu};

pub const PROFILE: &str = "FULL_PROFILE";

/// libsycl reads several of a device's aspects from OpenCL's names, whatever the backend.
const EXTENSIONS: &str = "cl_khr_fp16 cl_khr_fp64 cl_khr_byte_addressable_store \
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics \
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics \
    cl_khr_int64_extended_atomics cl_ext_float_atomics cl_khr_subgroups cl_intel_subgroups \
    cl_intel_required_subgroup_size cl_intel_unified_shared_memory";

const SPIRV_VERSIONS: &str = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4";

/// The bytes that a translated kernel's arguments may take.
const MAX_ARGUMENTS: usize = abi::MAX_BLOCK as usize - size_of::<abi::Launch>();

pub fn extensions(takes_spirv: bool) -> String {
    format!("{EXTENSIONS}{}", if takes_spirv { " cl_khr_il_program" } else { "" })
}

pub fn driver_version(facts: &Facts) -> String {
    format!("{}.{}", facts.version[0], facts.version[1])
}

/// The version of a platform or a device, in the form of the backend that it reports.
pub fn version(personality: Personality, own: &str) -> String {
    match personality {
        Personality::Native => own.into(),
        Personality::Spirv => format!("OpenCL 3.0 {own}"),
    }
}

#[rustfmt::skip]
pub fn get(gpu: &Gpu, name: I) -> Result<Option<Property>> {
    let (about, facts, takes_spirv) = (&gpu.about, gpu.api.facts(), gpu.limits.takes_spirv);
    let ieee = Fp::DENORM | Fp::INF_NAN | Fp::ROUND_TO_NEAREST | Fp::FMA;
    // Only translated kernels can be split over several grids.
    let max_groups = match gpu.personality {
        Personality::Native => about.max_grid,
        Personality::Spirv => [usize::MAX; 3],
    };
    let (features, shares) = (&about.features, unirt_system::descriptors::ARE_SHARED);
    Ok(Some(match name {
        I::NAME             => Property::text(&about.name),
        I::VENDOR           => Property::text(facts.maker),
        I::VENDOR_ID        => Property::of(facts.maker_id),
        I::DEVICE_ID        => Property::of(about.ordinal as u32),
        I::UUID             => Property::of(about.uuid),
        I::PCI_ADDRESS      => Property::text(&about.pci_address),
        I::VERSION          => Property::text(version(gpu.personality, &about.version)),
        I::DRIVER_VERSION   => Property::text(driver_version(facts)),
        I::PROFILE          => Property::text(PROFILE),
        I::EXTENSIONS       => Property::text(extensions(takes_spirv)),
        I::BUILT_IN_KERNELS => Property::text(""),
        I::IL_VERSION       => Property::text(if takes_spirv { SPIRV_VERSIONS } else { "" }),
        I::BACKEND_RUNTIME_VERSION => Property::text(&about.version),

        I::AVAILABLE | I::COMPILER_AVAILABLE | I::LINKER_AVAILABLE | I::ENDIAN_LITTLE
        | I::ATOMIC_64 | I::GLOBAL_VARIABLE_SUPPORT | I::USE_NATIVE_ASSERT
        | I::PREFERRED_INTEROP_USER_SYNC | I::USM_P2P_SUPPORT_EXP
        | I::ENQUEUE_HOST_TASK_SUPPORT_EXP            => Property::of(true),
        I::ERROR_CORRECTION_SUPPORT                   => Property::of(about.corrects_errors),
        I::HOST_UNIFIED_MEMORY | I::IS_INTEGRATED_GPU => Property::of(about.integrated),

        I::COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP => Property::of(features.graphs),
        I::VIRTUAL_MEMORY_SUPPORT              => Property::of(features.virtual_memory),
        I::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP => Property::of(features.registers),
        I::IPC_MEMORY_SUPPORT_EXP              => Property::of(features.shares_memory),
        I::IPC_EVENT_SUPPORT_EXP               => Property::of(shares),
        I::IPC_PHYSICAL_MEMORY_SUPPORT_EXP     => {
            Property::of(shares && features.virtual_memory && features.shares_physical)
        }
        I::KERNEL_LAUNCH_CAPABILITIES => {
            let always = Launches::WORK_GROUP_MEMORY | Launches::OPPORTUNISTIC_QUEUE_SERIALIZE;
            Property::of(if features.cooperative { always | Launches::COOPERATIVE } else { always })
        }

        I::MAX_COMPUTE_UNITS | I::NUM_COMPUTE_UNITS => Property::of(about.compute_units),
        I::MAX_CLOCK_FREQUENCY          => Property::of(about.kilohertz / 1000),
        I::ADDRESS_BITS                 => Property::of(usize::BITS),
        I::PROFILING_TIMER_RESOLUTION   => Property::of(1000_usize),
        I::EXECUTION_CAPABILITIES       => Property::of(DeviceExecCapabilityFlags::KERNEL),
        I::MAX_WORK_GROUPS              => Property::of(max_groups[0]),
        I::MAX_WORK_GROUPS_3D           => Property::of(max_groups),
        I::MAX_REGISTERS_PER_WORK_GROUP => Property::of(about.group_registers),
        I::MAX_NUM_SUB_GROUPS           => {
            let narrowest = gpu.sub_group_widths.last().unwrap_or(&1);
            Property::of(about.max_group as u32 / narrowest)
        }
        I::SUB_GROUP_SIZES_INTEL        => Property::list(&gpu.sub_group_widths),
        I::QUEUE_PROPERTIES | I::QUEUE_ON_HOST_PROPERTIES => {
            Property::of(QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueFlags::PROFILING_ENABLE)
        }

        I::GLOBAL_MEM_SIZE           => Property::of(about.memory as u64),
        I::GLOBAL_MEM_FREE           => Property::of(gpu.with(|api| api.free_memory())? as u64),
        I::GLOBAL_MEM_CACHE_TYPE     => Property::of(DeviceMemCacheType::READ_WRITE_CACHE),
        I::GLOBAL_MEM_CACHE_SIZE     => Property::of(about.cache as u64),
        I::GLOBAL_MEM_CACHELINE_SIZE => Property::of(128_u32),
        I::MEMORY_CLOCK_RATE         => Property::of(about.memory_kilohertz / 1000),
        I::MEMORY_BUS_WIDTH          => Property::of(about.memory_bus_bits),
        // Two transfers a cycle, of eight bits to the byte.
        I::MAX_MEMORY_BANDWIDTH => {
            Property::of(u64::from(about.memory_kilohertz) * 250 * u64::from(about.memory_bus_bits))
        }
        I::LOCAL_MEM_TYPE            => Property::of(DeviceLocalMemType::LOCAL),
        I::MEM_BASE_ADDR_ALIGN       => Property::of(128 * u8::BITS),
        I::MAX_CONSTANT_BUFFER_SIZE  => Property::of(about.constant_memory as u64),
        I::MAX_PARAMETER_SIZE        => Property::of(MAX_ARGUMENTS),
        I::MAX_CONSTANT_ARGS         => Property::of(MAX_ARGUMENTS as u32 / 8),
        I::PRINTF_BUFFER_SIZE        => Property::of(1_usize << 20),
        I::USM_CROSS_SHARED_SUPPORT if about.concurrent_managed => {
            Property::of(gpu.limits.shared_usm)
        }

        I::SINGLE_FP_CONFIG => Property::of(ieee | Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT),
        I::HALF_FP_CONFIG | I::DOUBLE_FP_CONFIG => Property::of(ieee),
        I::ATOMIC_MEMORY_ORDER_CAPABILITIES | I::ATOMIC_FENCE_ORDER_CAPABILITIES => {
            Property::of(MemoryOrderCapabilityFlags::ALL)
        }
        I::ATOMIC_MEMORY_SCOPE_CAPABILITIES | I::ATOMIC_FENCE_SCOPE_CAPABILITIES => {
            Property::of(MemoryScopeCapabilityFlags::ALL)
        }

        // A work-item is one lane, so vectors gain it nothing.
        I::NATIVE_VECTOR_WIDTH_CHAR | I::NATIVE_VECTOR_WIDTH_SHORT | I::NATIVE_VECTOR_WIDTH_INT
        | I::NATIVE_VECTOR_WIDTH_LONG | I::NATIVE_VECTOR_WIDTH_LONG_LONG
        | I::NATIVE_VECTOR_WIDTH_HALF | I::NATIVE_VECTOR_WIDTH_FLOAT | I::NATIVE_VECTOR_WIDTH_DOUBLE
        | I::PREFERRED_VECTOR_WIDTH_CHAR | I::PREFERRED_VECTOR_WIDTH_SHORT
        | I::PREFERRED_VECTOR_WIDTH_INT | I::PREFERRED_VECTOR_WIDTH_LONG
        | I::PREFERRED_VECTOR_WIDTH_LONG_LONG | I::PREFERRED_VECTOR_WIDTH_HALF
        | I::PREFERRED_VECTOR_WIDTH_FLOAT | I::PREFERRED_VECTOR_WIDTH_DOUBLE => Property::of(1_u32),

        I::SUPPORTED_PARTITIONS | I::PARTITION_TYPE                 => Property::list::<u8>(&[]),
        I::PARTITION_MAX_SUB_DEVICES | I::PARTITION_AFFINITY_DOMAIN => Property::of(0_u32),
        _ => return Ok(None),
    }))
}
