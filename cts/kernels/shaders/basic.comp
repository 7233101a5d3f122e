// The shader for basic.cl.
// Target: vulkan1.2

#version 460
#include "common.glsl"

#ifdef KERNEL_add
ANY_GROUP;
POINTER(Words, uint, 4);
layout(push_constant) uniform Arguments { Words values; uint amount; };

void main() { values.at[ID.x] += amount; }
#endif
