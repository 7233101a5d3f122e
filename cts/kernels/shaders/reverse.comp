// The shader for reverse.cl, in the oldest form: its storage buffer is of the uniform class.
// Target: vulkan1.0

#version 460
#include "common.glsl"

#ifdef KERNEL_reverse
ANY_GROUP;
BOUND(0, uint, values);
layout(constant_id = 2000) const uint kept_count = 1;
shared uint kept[kept_count];

void main() {
    uint id = gl_LocalInvocationID.x;
    kept[id] = values[id];
    barrier();
    values[id] = kept[gl_WorkGroupSize.x - 1 - id];
}
#endif
