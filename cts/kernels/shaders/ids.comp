// The shaders for ids.cl.
// Target: vulkan1.3

#version 460
#include "common.glsl"

ANY_GROUP;
BOUND(0, uint, visits);
layout(push_constant) uniform Arguments { uint64_t count; };

#ifdef KERNEL_locate
struct Axis { uint64_t global_id, global_size, offset, local_id, local_size, group_id, groups; };
struct Place { uint64_t local_linear_id; Axis axes[3]; };
BOUND(1, Place, places);

#define AXIS(d) Axis(ID.d, SIZE.d, ID.d - PLACE.d, gl_LocalInvocationID.d, gl_WorkGroupSize.d, \
    gl_WorkGroupID.d, gl_NumWorkGroups.d)

void main() {
    uint at = uint(min(LINEAR_ID, count));
    atomicAdd(visits[at], 1);
    if (at < count) places[at] = Place(gl_LocalInvocationIndex, Axis[](AXIS(x), AXIS(y), AXIS(z)));
}
#endif

#ifdef KERNEL_sample
void main() {
    uint64_t at = uint64_t(ID.y) * SIZE.x + ID.x;
    bool is_sample = (at & 0xfffffUL) == 0;
    if (!is_sample && at < count - 1) return;
    uint samples = uint((count - 1) >> 20) + 1;
    if (at >= count - 1) atomicAdd(visits[samples + uint(at >= count)], 1);
    if (at < count && is_sample) atomicAdd(visits[uint(at >> 20)], 1);
}
#endif
