//! Whether a device has what a shader needs: the tables of Vulkan's SPIR-V environment.

use ash::khr;
use unirt_runtime::il::{Shader, spirv::Capability};

use crate::{prelude::*, uses};

/// Fails with all that the device lacks.
pub fn check(gpu: &Gpu, shader: &Shader) -> Result {
    let (needs, features, version) = (shader.needs(), &gpu.features, shader.version());
    let capabilities = needs.capabilities.iter().filter(|&&it| !has_capability(gpu, it));
    let mut lacks = Vec::from_iter(capabilities.map(|it| format!("the capability {it:?}")));
    let extensions = needs.extensions.iter().filter(|name| !has_extension(gpu, name));
    lacks.extend(extensions.map(|name| format!("the extension {name:?}")));
    lacks.extend(uses::lacking(gpu, &needs.uses));
    if Some(version) > gpu.limits.shader_version {
        lacks.push(format!("SPIR-V {}.{}", version.0, version.1));
    }
    if needs.local_size_id && features.maintenance4.maintenance4 == vk::FALSE {
        lacks.push("maintenance4, for LocalSizeId".into());
    }
    let zeroes = features.zero_init.shader_zero_initialize_workgroup_memory;
    if needs.zeroed_local_memory && zeroes == vk::FALSE {
        lacks.push("shaderZeroInitializeWorkgroupMemory".into());
    }
    require!(
        lacks.is_empty(),
        ERROR_PROGRAM_BUILD_FAILURE,
        "the shader needs what the device does not offer: {}",
        lacks.join("; ")
    );
    Ok(())
}

#[rustfmt::skip]
fn has_capability(gpu: &Gpu, capability: Capability) -> bool {
    use {Capability as C, vk::SubgroupFeatureFlags as Group};
    let (has, floats) = (&gpu.features, &gpu.v12);
    let (core, v11, v12) = (&has.core, &has.v11, &has.v12);
    let (atomic, atomic2, layout) = (&has.atomic_float, &has.atomic_float2, &has.workgroup_layout);
    let group = |operations| gpu.v11.subgroup_supported_operations.contains(operations).into();
    vk::FALSE != match capability {
        C::Shader | C::Matrix | C::DeviceGroup  => vk::TRUE,
        C::Float16                              => v12.shader_float16,
        C::Float64                              => core.shader_float64,
        C::Int8                                 => v12.shader_int8,
        C::Int16                                => core.shader_int16,
        C::Int64                                => core.shader_int64,
        C::StorageBuffer8BitAccess              => v12.storage_buffer8_bit_access,
        C::UniformAndStorageBuffer8BitAccess    => v12.uniform_and_storage_buffer8_bit_access,
        C::StoragePushConstant8                 => v12.storage_push_constant8,
        C::StorageBuffer16BitAccess             => v11.storage_buffer16_bit_access,
        C::UniformAndStorageBuffer16BitAccess   => v11.uniform_and_storage_buffer16_bit_access,
        C::StoragePushConstant16                => v11.storage_push_constant16,
        C::StorageInputOutput16                 => v11.storage_input_output16,
        C::VariablePointersStorageBuffer        => v11.variable_pointers_storage_buffer,
        C::VariablePointers                     => v11.variable_pointers,
        C::PhysicalStorageBufferAddresses       => v12.buffer_device_address,
        C::VulkanMemoryModel                    => v12.vulkan_memory_model,
        C::VulkanMemoryModelDeviceScope         => v12.vulkan_memory_model_device_scope,
        C::ShaderNonUniform                     => vk::TRUE,
        C::RuntimeDescriptorArray               => v12.runtime_descriptor_array,
        C::WorkgroupMemoryExplicitLayoutKHR     => layout.workgroup_memory_explicit_layout,
        C::WorkgroupMemoryExplicitLayout8BitAccessKHR  => layout.workgroup_memory_explicit_layout8_bit_access,
        C::WorkgroupMemoryExplicitLayout16BitAccessKHR => layout.workgroup_memory_explicit_layout16_bit_access,

        C::Int64Atomics             => v12.shader_buffer_int64_atomics | v12.shader_shared_int64_atomics,
        C::AtomicFloat16AddEXT      => atomic2.shader_buffer_float16_atomic_add | atomic2.shader_shared_float16_atomic_add,
        C::AtomicFloat32AddEXT      => atomic.shader_buffer_float32_atomic_add | atomic.shader_shared_float32_atomic_add,
        C::AtomicFloat64AddEXT      => atomic.shader_buffer_float64_atomic_add | atomic.shader_shared_float64_atomic_add,
        C::AtomicFloat16MinMaxEXT   => atomic2.shader_buffer_float16_atomic_min_max | atomic2.shader_shared_float16_atomic_min_max,
        C::AtomicFloat32MinMaxEXT   => atomic2.shader_buffer_float32_atomic_min_max | atomic2.shader_shared_float32_atomic_min_max,
        C::AtomicFloat64MinMaxEXT   => atomic2.shader_buffer_float64_atomic_min_max | atomic2.shader_shared_float64_atomic_min_max,

        C::GroupNonUniform                  => group(Group::BASIC),
        C::GroupNonUniformVote              => group(Group::VOTE),
        C::GroupNonUniformArithmetic        => group(Group::ARITHMETIC),
        C::GroupNonUniformBallot            => group(Group::BALLOT),
        C::GroupNonUniformShuffle           => group(Group::SHUFFLE),
        C::GroupNonUniformShuffleRelative   => group(Group::SHUFFLE_RELATIVE),
        C::GroupNonUniformClustered         => group(Group::CLUSTERED),
        C::GroupNonUniformQuad              => group(Group::QUAD),
        C::GroupNonUniformRotateKHR         => has.rotate.shader_subgroup_rotate,

        C::DenormPreserve           => floats.shader_denorm_preserve_float16 | floats.shader_denorm_preserve_float32 | floats.shader_denorm_preserve_float64,
        C::DenormFlushToZero        => floats.shader_denorm_flush_to_zero_float16 | floats.shader_denorm_flush_to_zero_float32 | floats.shader_denorm_flush_to_zero_float64,
        C::RoundingModeRTE          => floats.shader_rounding_mode_rte_float16 | floats.shader_rounding_mode_rte_float32 | floats.shader_rounding_mode_rte_float64,
        C::RoundingModeRTZ          => floats.shader_rounding_mode_rtz_float16 | floats.shader_rounding_mode_rtz_float32 | floats.shader_rounding_mode_rtz_float64,
        C::SignedZeroInfNanPreserve => floats.shader_signed_zero_inf_nan_preserve_float16 | floats.shader_signed_zero_inf_nan_preserve_float32 | floats.shader_signed_zero_inf_nan_preserve_float64,
        C::FloatControls2           => has.float_controls2.shader_float_controls2,

        C::DotProduct | C::DotProductInputAll | C::DotProductInput4x8Bit
        | C::DotProductInput4x8BitPacked    => has.dot_product.shader_integer_dot_product,
        C::ShaderClockKHR                   => has.clock.shader_subgroup_clock | has.clock.shader_device_clock,
        C::ExpectAssumeKHR                  => has.expect_assume.shader_expect_assume,
        C::CooperativeMatrixKHR             => has.matrix.cooperative_matrix,
        _ => vk::FALSE,
    }
}

fn has_extension(gpu: &Gpu, name: &str) -> bool {
    let in_1_3 = gpu.api >= vk::API_VERSION_1_3;
    let vulkan = match name.strip_prefix("SPV_").unwrap_or_default() {
        "KHR_storage_buffer_storage_class" | "KHR_variable_pointers" => return true,
        "KHR_8bit_storage" | "KHR_16bit_storage" | "KHR_float_controls" => return true,
        "KHR_physical_storage_buffer" | "KHR_vulkan_memory_model" => return true,
        "KHR_device_group" | "EXT_descriptor_indexing" => return true,
        "KHR_non_semantic_info" | "KHR_integer_dot_product" if in_1_3 => return true,
        "KHR_subgroup_uniform_control_flow" | "KHR_terminate_invocation" if in_1_3 => return true,
        "KHR_non_semantic_info" => khr::shader_non_semantic_info::NAME,
        "KHR_integer_dot_product" => khr::shader_integer_dot_product::NAME,
        "KHR_subgroup_uniform_control_flow" => khr::shader_subgroup_uniform_control_flow::NAME,
        "KHR_workgroup_memory_explicit_layout" => khr::workgroup_memory_explicit_layout::NAME,
        "KHR_shader_clock" => khr::shader_clock::NAME,
        "KHR_maximal_reconvergence" => khr::shader_maximal_reconvergence::NAME,
        "KHR_subgroup_rotate" => khr::shader_subgroup_rotate::NAME,
        "KHR_expect_assume" => khr::shader_expect_assume::NAME,
        "KHR_float_controls2" => khr::shader_float_controls2::NAME,
        "KHR_cooperative_matrix" => khr::cooperative_matrix::NAME,
        "EXT_shader_atomic_float_add" => ash::ext::shader_atomic_float::NAME,
        "EXT_shader_atomic_float_min_max" | "EXT_shader_atomic_float16_add" => {
            ash::ext::shader_atomic_float2::NAME
        }
        _ => return false,
    };
    gpu.extensions.enabled().any(|enabled| enabled == vulkan)
}
