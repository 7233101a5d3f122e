#version 460
// One use of an optional feature: the expression USE, on values of type T.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_rotate : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { T results[64]; T in_buffer; };
shared T in_shared;

#ifdef OPPOSITE_DENORMALS
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4464], 4459, 16);
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4465], 4460, OPPOSITE_DENORMALS);
#endif

void main() {
  T x = results[gl_LocalInvocationIndex];
  results[gl_LocalInvocationIndex] = T(USE);
}
