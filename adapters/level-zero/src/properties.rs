//! UR's device properties, from the driver's.

use unirt_runtime::{
    support::properties::{Element, usual},
    ur_api::{
        DeviceAffinityDomainFlags as Domain, DeviceFpCapabilityFlags as Fp, DeviceInfo as I,
        KernelLaunchPropertiesFlags as Launch,
    },
};

use crate::{
    address_space,
    device::{DOMAINS, usm},
    prelude::*,
    sysman,
};

pub const INTEL: &str = "Intel(R) Corporation";
pub const INTEL_ID: u32 = 0x8086;

/// In bytes, where the driver does not say.
const CACHE_LINE: u32 = 64;

/// The first build of Intel's driver whose compiler reads a sub-group's clock.
const BUILD_WITH_CLOCKS: u32 = 34666;

/// libsycl reads several of a device's aspects from OpenCL's names, whatever the backend.
pub const EXTENSIONS: &str = "cl_khr_il_program cl_khr_subgroups cl_intel_subgroups \
    cl_intel_subgroups_short cl_intel_required_subgroup_size";

fn extensions(gpu: &Gpu) -> String {
    let has = |flag| gpu.modules.flags & flag != 0;
    let optional = [
        (has(ZE_DEVICE_MODULE_FLAG_FP16), " cl_khr_fp16"),
        (has(ZE_DEVICE_MODULE_FLAG_FP64), " cl_khr_fp64"),
        (has(ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS), " cl_khr_int64_base_atomics"),
        (has(ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS), " cl_khr_int64_extended_atomics"),
        (gpu.images.maxImageDims3D != 0, " cl_khr_3d_image_writes"),
        (gpu.platform.has.bfloat16, " cl_intel_bfloat16_conversions"),
    ];
    [EXTENSIONS].into_iter().chain(optional.iter().filter(|it| it.0).map(|it| it.1)).collect()
}

fn floats(flags: ze_device_fp_flags_t) -> Property {
    let pairs = [
        (ZE_DEVICE_FP_FLAG_DENORM, Fp::DENORM),
        (ZE_DEVICE_FP_FLAG_INF_NAN, Fp::INF_NAN),
        (ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST, Fp::ROUND_TO_NEAREST),
        (ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO, Fp::ROUND_TO_ZERO),
        (ZE_DEVICE_FP_FLAG_ROUND_TO_INF, Fp::ROUND_TO_INF),
        (ZE_DEVICE_FP_FLAG_FMA, Fp::FMA),
        (ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT, Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT),
        (ZE_DEVICE_FP_FLAG_SOFT_FLOAT, Fp::SOFT_FLOAT),
    ];
    Property::of(translate_flags(flags, &pairs))
}

fn pci_address(gpu: &Gpu) -> Result<String> {
    let mut pci = tagged!(ze_pci_ext_properties_t: ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
    // SAFETY: the device is live, and the place is ours.
    unsafe { ze!(zeDevicePciGetPropertiesExt?(gpu.get(), &raw mut pci)) }?;
    let ze_pci_address_ext_t { domain, bus, device, function } = pci.address;
    Ok(format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}"))
}

/// Intel packs an architecture, a release and a revision into 10, 8 and the last 6 bits.
fn device_version(gpu: &Gpu) -> String {
    let unpack = |ip: u32| format!("{}.{}.{}", ip >> 22, ip >> 14 & 0xff, ip & 0x3f);
    gpu.ip_version.map_or_else(|| gpu.platform.api_text(), unpack)
}

fn spirv_versions(newest: u32) -> String {
    let (major, minor) = version(newest);
    Vec::from_iter((0..=minor).map(|minor| format!("SPIR-V_{major}.{minor}"))).join(" ")
}

#[rustfmt::skip]
pub fn get(gpu: &Gpu, name: I) -> Result<Option<Property>> {
    let Gpu { general, compute, modules, images, memories, platform, .. } = gpu;
    let (is, has) = (|flag| general.flags & flag != 0, |flag| modules.flags & flag != 0);
    let (is_intel, splits) = (general.vendorId == INTEL_ID, !gpu.parts.is_empty());
    let sub_groups = compute.subGroupSizes.iter().take(compute.numSubGroupSizes as usize).copied();
    let slowest = |of: fn(&ze_device_memory_properties_t) -> u32| {
        Property::of(memories.iter().map(of).min().unwrap_or(0))
    };
    let topology = |of: fn(ze_intel_xe_device_exp_properties_t) -> u32| {
        Ok(gpu.topology()?.map(of).map(Property::of))
    };
    // Intel's drivers prefer vectors of 16 bytes for the narrow types, and scalars for the rest.
    let lanes = |element| match element {
        Element::Float(2) if !has(ZE_DEVICE_MODULE_FLAG_FP16) => 0,
        Element::Float(8) if !has(ZE_DEVICE_MODULE_FLAG_FP64) => 0,
        Element::Integer(8) | Element::Float(4 | 8) => 1,
        _ => 16 / element.size(),
    };
    Ok(Some(match name {
        I::NAME               => Property::text(text(&general.name)),
        I::VENDOR if is_intel => Property::text(INTEL),
        I::VENDOR             => Property::text(format!("{:#06x}", general.vendorId)),
        I::VENDOR_ID          => Property::of(general.vendorId),
        I::DEVICE_ID          => Property::of(general.deviceId),
        I::UUID               => Property::of(general.uuid.id),
        I::IP_VERSION         => return Ok(gpu.ip_version.map(Property::of)),
        I::VERSION            => Property::text(device_version(gpu)),
        I::EXTENSIONS         => Property::text(extensions(gpu)),
        I::IL_VERSION         => Property::text(spirv_versions(modules.spirvVersionSupported)),
        I::DRIVER_VERSION | I::BACKEND_RUNTIME_VERSION => Property::text(&platform.version_text),
        I::PCI_ADDRESS if platform.has.pci_properties  => Property::text(pci_address(gpu)?),

        I::GLOBAL_VARIABLE_SUPPORT | I::DYNAMIC_LINK_SUPPORT_EXP
        | I::USE_NATIVE_ASSERT => Property::of(true),
        I::COMPILER_AVAILABLE | I::LINKER_AVAILABLE => Property::of(gpu.limits.takes_spirv),
        I::BUILD_ON_SUBDEVICE          => Property::of(false),
        I::ESIMD_SUPPORT               => Property::of(is_intel),
        I::CLOCK_SUB_GROUP_SUPPORT_EXP => Property::of(platform.version & 0xffff >= BUILD_WITH_CLOCKS),
        I::BFLOAT16_CONVERSIONS_NATIVE => Property::of(platform.has.bfloat16),
        I::ATOMIC_64                   => Property::of(has(ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS)),
        I::ERROR_CORRECTION_SUPPORT    => Property::of(is(ZE_DEVICE_PROPERTY_FLAG_ECC)),
        I::_2D_BLOCK_ARRAY_CAPABILITIES_EXP => Property::of(gpu.block_accesses()?),
        I::HOST_UNIFIED_MEMORY | I::IS_INTEGRATED_GPU => {
            Property::of(is(ZE_DEVICE_PROPERTY_FLAG_INTEGRATED))
        }

        I::VIRTUAL_MEMORY_SUPPORT              => Property::of(address_space::is_on(gpu)?),
        I::IPC_MEMORY_SUPPORT_EXP              => Property::of(platform.has.memory_sharing),
        I::IPC_EVENT_SUPPORT_EXP               => Property::of(cfg!(target_os = "linux")),
        I::COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP => Property::of(platform.has.graphs),
        I::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP => Property::of(platform.has.registration),
        I::KERNEL_LAUNCH_CAPABILITIES if gpu.cooperates => {
            Property::of(Launch::COOPERATIVE | Launch::OPPORTUNISTIC_QUEUE_SERIALIZE)
        }

        I::IMAGE_SUPPORT             => Property::of(images.maxImageDims2D != 0),
        I::IMAGE_MAX_ARRAY_SIZE      => Property::of(images.maxImageArraySlices as usize),
        I::IMAGE_MAX_BUFFER_SIZE     => Property::of(images.maxImageBufferSize as usize),
        I::MAX_SAMPLERS              => Property::of(images.maxSamplers),
        I::MAX_READ_IMAGE_ARGS       => Property::of(images.maxReadImageArgs),
        I::MAX_WRITE_IMAGE_ARGS      => Property::of(images.maxWriteImageArgs),
        I::MAX_READ_WRITE_IMAGE_ARGS => Property::of(images.maxReadImageArgs.min(images.maxWriteImageArgs)),
        I::IMAGE2D_MAX_WIDTH | I::IMAGE2D_MAX_HEIGHT => Property::of(images.maxImageDims2D as usize),
        I::IMAGE3D_MAX_WIDTH | I::IMAGE3D_MAX_HEIGHT | I::IMAGE3D_MAX_DEPTH => {
            Property::of(images.maxImageDims3D as usize)
        }

        I::XE_STACK_COUNT          => return topology(|xe| xe.numXeStacks),
        I::XE_REGIONS_PER_STACK    => return topology(|xe| xe.numXeRegionsPerStack),
        I::XE_CLUSTERS_PER_REGION  => return topology(|xe| xe.numXeClustersPerRegion),
        I::XE_CORES_PER_CLUSTER    => return topology(|xe| xe.numXeCorePerCluster),
        I::EUS_PER_XE_CORE         => return topology(|xe| xe.numExecutionEnginesPerXeCore),
        I::MAX_LANES_PER_HW_THREAD => return topology(|xe| xe.maxNumLanesPerHwThread),

        I::GLOBAL_MEM_FREE => match gpu.free_memory()? {
            Some(free) => Property::of(free),
            None => return sysman::get(gpu, name),
        },
        I::CURRENT_CLOCK_THROTTLE_REASONS | I::FAN_SPEED | I::MIN_POWER_LIMIT
        | I::MAX_POWER_LIMIT => return sysman::get(gpu, name),

        I::MAX_COMPUTE_UNITS          => Property::of(gpu.nominal_units()),
        I::NUM_COMPUTE_UNITS          => Property::of(gpu.cores()),
        I::GPU_EU_COUNT               => Property::of(gpu.units()?),
        I::GPU_EU_SIMD_WIDTH          => Property::of(general.physicalEUSimdWidth),
        I::GPU_EU_SLICES              => Property::of(general.numSlices),
        I::GPU_SUBSLICES_PER_SLICE    => Property::of(general.numSubslicesPerSlice),
        I::GPU_EU_COUNT_PER_SUBSLICE  => Property::of(general.numEUsPerSubslice),
        I::GPU_HW_THREADS_PER_EU      => Property::of(general.numThreadsPerEU),
        I::MAX_CLOCK_FREQUENCY        => Property::of(general.coreClockRate),
        I::PROFILING_TIMER_RESOLUTION => Property::of(gpu.clock.nanoseconds(1).max(1) as usize),
        I::MAX_WORK_GROUPS            => {
            Property::of(gpu.max_groups().into_iter().fold(1, usize::saturating_mul))
        }
        I::MAX_WORK_GROUPS_3D         => Property::of(gpu.max_groups()),
        I::SUB_GROUP_SIZES_INTEL      => Property::list(&Vec::from_iter(sub_groups)),
        I::MAX_NUM_SUB_GROUPS         => {
            Property::of(compute.maxTotalGroupSize / sub_groups.min().unwrap_or(1).max(1))
        }

        I::GLOBAL_MEM_SIZE           => Property::of(gpu.physical_memory()?),
        I::GLOBAL_MEM_CACHE_SIZE     => Property::of(gpu.cache_size as u64),
        I::GLOBAL_MEM_CACHELINE_SIZE => Property::of(gpu.cache_line()?.unwrap_or(CACHE_LINE)),
        I::MAX_MEMORY_BANDWIDTH      => Property::of(gpu.bandwidth()?),
        // In bits. Programs for Intel's GPUs start sub-buffers at any byte.
        I::MEM_BASE_ADDR_ALIGN       => Property::of(u8::BITS),
        I::MEMORY_CLOCK_RATE         => slowest(|memory| memory.maxClockRate),
        I::MEMORY_BUS_WIDTH          => slowest(|memory| memory.maxBusWidth),
        I::MAX_CONSTANT_BUFFER_SIZE  => Property::of(general.maxMemAllocSize),
        I::MAX_PARAMETER_SIZE        => Property::of(modules.maxArgumentsSize as usize),
        I::MAX_CONSTANT_ARGS         => Property::of(modules.maxArgumentsSize / 8),
        I::PRINTF_BUFFER_SIZE        => Property::of(modules.printfBufferSize as usize),
        I::USM_CROSS_SHARED_SUPPORT  => {
            Property::of(usm(gpu.access.sharedCrossDeviceAllocCapabilities))
        }

        I::SINGLE_FP_CONFIG                                    => floats(modules.fp32flags),
        I::HALF_FP_CONFIG if has(ZE_DEVICE_MODULE_FLAG_FP16)   => floats(modules.fp16flags),
        I::DOUBLE_FP_CONFIG if has(ZE_DEVICE_MODULE_FLAG_FP64) => floats(modules.fp64flags),

        I::PARTITION_MAX_SUB_DEVICES           => Property::of(gpu.parts.len() as u32),
        I::PARTITION_AFFINITY_DOMAIN if splits => Property::of(DOMAINS),
        I::SUPPORTED_PARTITIONS if splits      => Property::of(DevicePartition::BY_AFFINITY_DOMAIN),
        I::PARTITION_TYPE if !gpu.ancestors.is_empty() => Property::of(DevicePartitionProperty {
            r#type: DevicePartition::BY_AFFINITY_DOMAIN,
            value: DevicePartitionValue { affinity_domain: Domain::NUMA },
        }),
        // The runtime answers these where there are any.
        I::COMPONENT_DEVICES => Property::list::<u8>(&[]),
        I::COMPOSITE_DEVICE  => Property::of(DeviceHandle::NULL),
        _ => return Ok(usual(name, lanes)),
    }))
}
