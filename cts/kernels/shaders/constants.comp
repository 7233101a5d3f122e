// The shader for constants.cl.
// Target: vulkan1.2

#version 460
#include "common.glsl"

#ifdef KERNEL_report
layout(constant_id = 10) const bool truth = false;
layout(constant_id = 11) const int16_t narrow = 2s;
layout(constant_id = 12) const int plain = 3;
layout(constant_id = 13) const int64_t wide = 4l;
layout(constant_id = 14) const float real = 5.0;
BOUND(0, int64_t, seen);

void main() {
    seen[0] = truth ? 1l : 0l, seen[1] = narrow, seen[2] = plain, seen[3] = wide;
    seen[4] = int64_t(real);
}
#endif
