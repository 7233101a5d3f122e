// The triad of shader_triad.cpp, with a work-item for each element.
#version 460

layout(local_size_x = 256) in;
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { float b[]; };
layout(binding = 2) restrict writeonly buffer Sums { float sums[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  sums[i] = a[i] + 3 * b[i];
}
