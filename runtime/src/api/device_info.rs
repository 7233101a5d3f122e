//! Device properties: those that the runtime knows, then the driver's, then "not there".

use std::borrow::Cow;

use ur_api::{DeviceCommandBufferUpdateCapabilityFlags as Can, DeviceInfo as I};

use crate::api::prelude::*;

pub fn property<D: Driver>(device: &Object<Device<D>>, name: I) -> Result<Cow<'_, Property>> {
    if let Some(property) = known_to_runtime(device, name) {
        return Ok(Cow::Owned(property));
    }
    let lacks_spirv = !device.limits().takes_spirv;
    let property = match name {
        I::USM_P2P_SUPPORT_EXP => Some(Property::of(device.has_peers()?)),
        I::IL_VERSION if lacks_spirv => {
            Some(Property::text(match device.limits().shader_version {
                Some((major, minor)) => format!("Vulkan-SPIR-V_{major}.{minor}"),
                None => String::new(),
            }))
        }
        I::EXTENSIONS if lacks_spirv => device.ask(name)?.as_deref().map(without_il),
        _ => match device.ask(name)? {
            Some(answer) => return Ok(answer),
            None => absent(name),
        },
    };
    property.map(Cow::Owned).map_or_else(|| unanswered(name), Ok)
}

/// Leaves out the extension from which libsycl concludes that a device takes SPIR-V.
fn without_il(extensions: &Property) -> Property {
    let names = extensions.bytes().split(|&byte| byte == b' ' || byte == 0);
    let kept = names.filter(|name| !name.is_empty() && name != b"cl_khr_il_program");
    Property::text(Vec::from_iter(kept).join(&b' '))
}

fn known_to_runtime<D: Driver>(device: &Object<Device<D>>, name: I) -> Option<Property> {
    let limits = device.limits();
    Some(match name {
        I::PLATFORM => Property::of(device.platform.handle()),
        I::PARENT_DEVICE => {
            Property::of(device.parent.as_ref().map_or(DeviceHandle::NULL, |parent| parent.lend()))
        }
        I::COMPOSITE_DEVICE => Property::of(device.composite()?.handle()),
        I::COMPONENT_DEVICES if device.components().next().is_some() => {
            Property::list(&Vec::from_iter(device.components().map(|part| part.handle())))
        }
        I::REFERENCE_COUNT => Property::of(device.public_count()),
        I::TYPE => Property::of(limits.kind),
        I::MAX_MEM_ALLOC_SIZE => Property::of(limits.max_allocation),
        I::LOCAL_MEM_SIZE => Property::of(limits.local_memory),
        I::MAX_WORK_GROUP_SIZE => Property::of(limits.max_group),
        I::MAX_WORK_ITEM_SIZES => Property::of(limits.max_group_sides),
        I::MAX_WORK_ITEM_DIMENSIONS => Property::of(3_u32),
        I::USM_HOST_SUPPORT => Property::of(device.raw.usm(UsmType::HOST)),
        I::USM_DEVICE_SUPPORT => Property::of(limits.device_usm),
        I::USM_SINGLE_SHARED_SUPPORT => Property::of(device.raw.usm(UsmType::SHARED)),
        I::USM_SYSTEM_SHARED_SUPPORT => Property::of(limits.system_usm),
        I::PROGRAM_SET_SPECIALIZATION_CONSTANTS => {
            Property::of(limits.takes_spirv || limits.shader_version.is_some())
        }
        I::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP => {
            Property::of(personality::has_native_queues::<D>())
        }
        I::USM_CONTEXT_MEMCPY_SUPPORT_EXP
        | I::USM_POOL_SUPPORT
        | I::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP => Property::of(limits.device_usm.0 != 0),
        I::MULTI_DEVICE_COMPILE_SUPPORT_EXP
        | I::COMMAND_BUFFER_SUPPORT_EXP
        | I::COMMAND_BUFFER_EVENT_SUPPORT_EXP
        | I::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP
        | I::REUSABLE_EVENTS_SUPPORT_EXP => Property::of(true),
        I::TIMESTAMP_RECORDING_SUPPORT_EXP | I::PER_EVENT_PROFILING_SUPPORT_EXP => {
            Property::of(device.has_profiling())
        }
        I::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP => Property::of(
            Can::KERNEL_ARGUMENTS
                | Can::LOCAL_WORK_SIZE
                | Can::GLOBAL_WORK_SIZE
                | Can::GLOBAL_WORK_OFFSET
                | Can::KERNEL_HANDLE
                | Can::EVENTS,
        ),
        _ => return None,
    })
}

/// What a query must say when the feature that it asks about is not there.
#[rustfmt::skip]
fn absent(name: I) -> Option<Property> {
    Some(match name {
        I::IMAGE_SUPPORT | I::IMAGE_SRGB | I::IMAGE_ARRAY_SUPPORT_EXP | I::ASYNC_BARRIER
        | I::ATOMIC_64 | I::BFLOAT16_CONVERSIONS_NATIVE | I::BINDLESS_IMAGES_1D_USM_SUPPORT_EXP
        | I::BINDLESS_IMAGES_2D_USM_SUPPORT_EXP | I::BINDLESS_IMAGES_GATHER_SUPPORT_EXP
        | I::BINDLESS_IMAGES_SHARED_USM_SUPPORT_EXP | I::BINDLESS_IMAGES_SUPPORT_EXP
        | I::BINDLESS_SAMPLED_IMAGE_FETCH_1D_SUPPORT_EXP
        | I::BINDLESS_SAMPLED_IMAGE_FETCH_1D_USM_SUPPORT_EXP
        | I::BINDLESS_SAMPLED_IMAGE_FETCH_2D_SUPPORT_EXP
        | I::BINDLESS_SAMPLED_IMAGE_FETCH_2D_USM_SUPPORT_EXP
        | I::BINDLESS_SAMPLED_IMAGE_FETCH_3D_SUPPORT_EXP | I::BINDLESS_SAMPLE_1D_USM_SUPPORT_EXP
        | I::BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP | I::BINDLESS_UNIQUE_ADDRESSING_PER_DIM_SUPPORT_EXP
        | I::CLOCK_DEVICE_SUPPORT_EXP | I::CLOCK_SUB_GROUP_SUPPORT_EXP
        | I::CLOCK_WORK_GROUP_SUPPORT_EXP | I::COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP
        | I::CUBEMAP_SEAMLESS_FILTERING_SUPPORT_EXP | I::CUBEMAP_SUPPORT_EXP
        | I::DEVICE_WAIT_SUPPORT_EXP | I::DYNAMIC_LINK_SUPPORT_EXP
        | I::ENQUEUE_HOST_TASK_SUPPORT_EXP | I::ESIMD_SUPPORT
        | I::EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP | I::EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP
        | I::GLOBAL_VARIABLE_SUPPORT | I::HOST_PIPE_READ_WRITE_SUPPORT | I::IPC_EVENT_SUPPORT_EXP
        | I::IPC_MEMORY_SUPPORT_EXP | I::IPC_PHYSICAL_MEMORY_SUPPORT_EXP | I::IS_INTEGRATED_GPU
        | I::KERNEL_SET_SPECIALIZATION_CONSTANTS | I::LOW_POWER_EVENTS_SUPPORT_EXP
        | I::MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP | I::MEM_CHANNEL_SUPPORT
        | I::MIPMAP_ANISOTROPY_SUPPORT_EXP | I::MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP
        | I::MIPMAP_SUPPORT_EXP | I::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS | I::USE_NATIVE_ASSERT
        | I::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP | I::VIRTUAL_MEMORY_SUPPORT => Property::of(false),

        I::MAX_READ_IMAGE_ARGS | I::MAX_WRITE_IMAGE_ARGS | I::MAX_READ_WRITE_IMAGE_ARGS
        | I::MAX_SAMPLERS | I::IMAGE_PITCH_ALIGN_EXP | I::MIPMAP_MAX_ANISOTROPY_EXP
        | I::HALF_FP_CONFIG | I::DOUBLE_FP_CONFIG | I::MAX_NUM_SUB_GROUPS
        | I::_2D_BLOCK_ARRAY_CAPABILITIES_EXP | I::QUEUE_ON_DEVICE_PROPERTIES
        | I::USM_CROSS_SHARED_SUPPORT => Property::of(0_u32),

        I::IMAGE2D_MAX_WIDTH | I::IMAGE2D_MAX_HEIGHT | I::IMAGE3D_MAX_WIDTH
        | I::IMAGE3D_MAX_HEIGHT | I::IMAGE3D_MAX_DEPTH | I::IMAGE_MAX_BUFFER_SIZE
        | I::IMAGE_MAX_ARRAY_SIZE | I::MAX_IMAGE_LINEAR_WIDTH_EXP
        | I::MAX_IMAGE_LINEAR_HEIGHT_EXP | I::MAX_IMAGE_LINEAR_PITCH_EXP => Property::of(0_usize),

        // A hint, which any queue may pass over.
        I::KERNEL_LAUNCH_CAPABILITIES => {
            Property::of(ur_api::KernelLaunchPropertiesFlags::OPPORTUNISTIC_QUEUE_SERIALIZE)
        }
        I::BUILD_ON_SUBDEVICE => Property::of(true),
        I::MAX_COMPUTE_QUEUE_INDICES => Property::of(1_u32),
        _ => return None,
    })
}
