// Reverses each work-group's values, through local memory whose size the launch sets, and adds a
// program constant and a value that it reaches through a pointer.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x_id = 0) in;
layout(constant_id = 7) const uint CONSTANT = 0;
layout(constant_id = 2000) const uint SCRATCH = 1;

layout(binding = 0) buffer Values { uint values[]; };
layout(binding = 1) uniform Scale { uint scale; };
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Addend { uint value; };
layout(push_constant) uniform Arguments { Addend addend; };
shared uint scratch[SCRATCH];

void main() {
  uint i = gl_GlobalInvocationID.x, id = gl_LocalInvocationID.x;
  scratch[id] = values[i];
  barrier();
  values[i] = scale * scratch[gl_WorkGroupSize.x - 1 - id] + CONSTANT + addend.value;
}
