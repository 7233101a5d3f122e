// Stands for caller.cl. A shader imports nothing, so a link only gathers kernels.
// Target: vulkan1.1

#version 460
#include "common.glsl"

#ifdef KERNEL_call
BOUND(0, uint, values);

void main() { values[ID.x] *= 3; }
#endif
