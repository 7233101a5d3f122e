// The shaders for groups.cl.
// Target: vulkan1.3

#version 460
#include "common.glsl"

#ifdef KERNEL_mirror
ANY_GROUP;
BOUND(0, uint, values);
layout(constant_id = 2000) const uint byte_count = 1;
layout(constant_id = 2001) const uint long_count = 1;
shared uint8_t bytes[byte_count];
shared uint64_t longs[long_count];
shared uint words[16];

void main() {
    uint own = gl_LocalInvocationID.x, other = gl_WorkGroupSize.x - 1 - own, value = values[ID.x];
    bytes[own] = uint8_t(value), words[own] = 100 * value, longs[own] = 10000 * value;
    barrier();
    values[ID.x] = uint(bytes[other] + words[other] + longs[other]);
}
#endif

#ifdef KERNEL_four_by_two
layout(local_size_x = 4, local_size_y = 2) in;
BOUND(0, uint, sides);

// `gl_WorkGroupSize` would be a literal, whatever the launch did.
void main() {
    atomicMax(sides[0], gl_LocalInvocationID.x + 1);
    atomicMax(sides[1], gl_LocalInvocationID.y + 1);
}
#endif
