// A shader with an array of descriptors, which no kernel's arguments can serve.
// Target: vulkan1.2

#version 460
#include "common.glsl"

#ifdef KERNEL_pair
layout(binding = 0) buffer Word { uint value; } words[2];

void main() { words[0].value = words[1].value; }
#endif
