// The shaders for events.cl, but for the gate: a driver may cut an endless loop short.
// Target: vulkan1.3

#version 460
#include "common.glsl"

ANY_GROUP;
BOUND(0, uint, values);

#ifdef KERNEL_append
layout(binding = 1) uniform Arguments { uint digit; };

void main() { values[ID.x] = values[ID.x] * 10 + digit; }
#endif

#ifdef KERNEL_add
layout(push_constant) uniform Arguments { uint amount; };

void main() { values[ID.x] += amount; }
#endif
