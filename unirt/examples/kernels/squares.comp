// Sets each element to the square of its index, plus `extra`.
#version 460

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Values { uint values[]; };
layout(push_constant) uniform Arguments { uint extra; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  values[i] = i * i + extra;
}
