// Stands for callee.cl. A shader exports only kernels, so the function is one.
// Target: vulkan1.1

#version 460
#include "common.glsl"

#ifdef KERNEL_triple
BOUND(0, uint, values);

void main() { values[ID.x] += 2 * values[ID.x]; }
#endif
