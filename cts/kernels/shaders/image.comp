// A shader that no kernel's arguments can serve.
// Target: vulkan1.2

#version 460
#include "common.glsl"

#ifdef KERNEL_paint
layout(binding = 0, r32ui) uniform writeonly uimage2D canvas;

void main() { imageStore(canvas, ivec2(ID.xy), uvec4(1)); }
#endif
