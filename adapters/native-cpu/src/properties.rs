//! UR's device properties, from the CPU and from what the translator supports.

use unirt_runtime::{
    Personality, Property,
    ur_api::{
        DeviceExecCapabilityFlags, DeviceFpCapabilityFlags as Fp, DeviceInfo as I,
        DeviceLocalMemType, DeviceMemCacheType, DeviceUsmAccessCapabilityFlags,
        MemoryOrderCapabilityFlags, MemoryScopeCapabilityFlags, QueueFlags,
    },
};
use unirt_translate::{abi, limits::MAX_HOST_MEMORY};

use crate::{NativeCpu, cpu::CPU, device::MAX_GROUP, memory};

pub const PROFILE: &str = "FULL_PROFILE";

/// libsycl reads several of a device's aspects from OpenCL's names, whatever the backend.
pub const EXTENSIONS: &str = "cl_khr_il_program cl_khr_fp16 cl_khr_fp64 \
    cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics \
    cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics \
    cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics \
    cl_ext_float_atomics cl_khr_subgroups cl_intel_subgroups cl_intel_required_subgroup_size \
    cl_intel_unified_shared_memory";

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The version of the platform and of the device, in the form of the backend that they report.
pub fn version() -> &'static str {
    match Personality::of::<NativeCpu>() {
        Personality::Native => RELEASE,
        Personality::Spirv => concat!("OpenCL 3.0 unirt ", env!("CARGO_PKG_VERSION")),
    }
}

#[rustfmt::skip]
pub fn get(name: I) -> Option<Property> {
    let lanes = |size: u32| Property::of(CPU.vector_size() / size);
    let ieee = Fp::DENORM | Fp::INF_NAN | Fp::ROUND_TO_NEAREST | Fp::FMA;
    Some(match name {
        I::NAME                    => Property::text(&CPU.name),
        I::VENDOR                  => Property::text(CPU.maker().0),
        I::VENDOR_ID               => Property::of(CPU.maker().1),
        I::VERSION                 => Property::text(version()),
        I::DRIVER_VERSION          => Property::text(RELEASE),
        I::BACKEND_RUNTIME_VERSION => Property::text(RELEASE),
        I::PROFILE                 => Property::text(PROFILE),
        I::EXTENSIONS              => Property::text(EXTENSIONS),
        I::BUILT_IN_KERNELS        => Property::text(""),
        I::IL_VERSION => Property::text("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4"),

        I::AVAILABLE | I::COMPILER_AVAILABLE | I::LINKER_AVAILABLE | I::HOST_UNIFIED_MEMORY
        | I::ATOMIC_64 | I::GLOBAL_VARIABLE_SUPPORT | I::USE_NATIVE_ASSERT
        | I::ENQUEUE_HOST_TASK_SUPPORT_EXP | I::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP
                                                                           => Property::of(true),
        I::VIRTUAL_MEMORY_SUPPORT | I::IPC_PHYSICAL_MEMORY_SUPPORT_EXP => {
            Property::of(cfg!(target_os = "linux"))
        }
        I::ERROR_CORRECTION_SUPPORT | I::PREFERRED_INTEROP_USER_SYNC       => Property::of(false),

        I::MAX_COMPUTE_UNITS | I::NUM_COMPUTE_UNITS => Property::of(CPU.cores as u32),
        I::MAX_CLOCK_FREQUENCY        => Property::of(CPU.megahertz),
        I::ADDRESS_BITS               => Property::of(usize::BITS),
        I::ENDIAN_LITTLE              => Property::of(cfg!(target_endian = "little")),
        I::PROFILING_TIMER_RESOLUTION => Property::of(1_usize),
        I::EXECUTION_CAPABILITIES     => Property::of(DeviceExecCapabilityFlags::KERNEL),
        I::MAX_WORK_GROUPS            => Property::of(usize::MAX),
        I::MAX_WORK_GROUPS_3D         => Property::of([usize::MAX; 3]),
        I::MAX_NUM_SUB_GROUPS         => Property::of(MAX_GROUP as u32 / abi::SUB_GROUP_WIDTHS[0]),
        I::SUB_GROUP_SIZES_INTEL      => Property::list(&abi::SUB_GROUP_WIDTHS),
        I::QUEUE_PROPERTIES | I::QUEUE_ON_HOST_PROPERTIES => {
            Property::of(QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueFlags::PROFILING_ENABLE)
        }

        I::GLOBAL_MEM_SIZE | I::MAX_CONSTANT_BUFFER_SIZE => Property::of(CPU.memory),
        I::GLOBAL_MEM_CACHE_TYPE     => Property::of(DeviceMemCacheType::READ_WRITE_CACHE),
        I::GLOBAL_MEM_CACHE_SIZE     => Property::of(CPU.cache),
        I::GLOBAL_MEM_CACHELINE_SIZE => Property::of(CPU.cache_line),
        I::LOCAL_MEM_TYPE            => Property::of(DeviceLocalMemType::GLOBAL),
        I::MEM_BASE_ADDR_ALIGN       => Property::of(memory::ALIGN as u32 * u8::BITS),
        I::MAX_PARAMETER_SIZE        => Property::of(MAX_HOST_MEMORY as usize),
        I::MAX_CONSTANT_ARGS         => Property::of(MAX_HOST_MEMORY as u32 / 8),
        I::USM_CROSS_SHARED_SUPPORT  => Property::of(DeviceUsmAccessCapabilityFlags::ALL),
        // Output goes straight to the C library, so there is no buffer to fill.
        I::PRINTF_BUFFER_SIZE        => Property::of(isize::MAX),

        I::SINGLE_FP_CONFIG => Property::of(ieee | Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT),
        I::HALF_FP_CONFIG | I::DOUBLE_FP_CONFIG => Property::of(ieee),
        I::ATOMIC_MEMORY_ORDER_CAPABILITIES | I::ATOMIC_FENCE_ORDER_CAPABILITIES => {
            Property::of(MemoryOrderCapabilityFlags::ALL)
        }
        I::ATOMIC_MEMORY_SCOPE_CAPABILITIES | I::ATOMIC_FENCE_SCOPE_CAPABILITIES => {
            Property::of(MemoryScopeCapabilityFlags::ALL)
        }

        I::NATIVE_VECTOR_WIDTH_CHAR | I::PREFERRED_VECTOR_WIDTH_CHAR => lanes(1),
        I::NATIVE_VECTOR_WIDTH_SHORT | I::PREFERRED_VECTOR_WIDTH_SHORT
        | I::NATIVE_VECTOR_WIDTH_HALF | I::PREFERRED_VECTOR_WIDTH_HALF => lanes(2),
        I::NATIVE_VECTOR_WIDTH_INT | I::PREFERRED_VECTOR_WIDTH_INT
        | I::NATIVE_VECTOR_WIDTH_FLOAT | I::PREFERRED_VECTOR_WIDTH_FLOAT => lanes(4),
        I::NATIVE_VECTOR_WIDTH_LONG | I::PREFERRED_VECTOR_WIDTH_LONG
        | I::NATIVE_VECTOR_WIDTH_LONG_LONG | I::PREFERRED_VECTOR_WIDTH_LONG_LONG
        | I::NATIVE_VECTOR_WIDTH_DOUBLE | I::PREFERRED_VECTOR_WIDTH_DOUBLE => lanes(8),

        I::SUPPORTED_PARTITIONS | I::PARTITION_TYPE                 => Property::list::<u8>(&[]),
        I::PARTITION_MAX_SUB_DEVICES | I::PARTITION_AFFINITY_DOMAIN => Property::of(0_u32),
        _ => return None,
    })
}
