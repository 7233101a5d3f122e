// The shaders for values.cl.
// Target: vulkan1.2

#version 460
#include "common.glsl"

BOUND(0, uint64_t, seen);

#ifdef KERNEL_scalars
layout(push_constant) uniform Arguments { uint8_t a; uint64_t b; uint16_t c; float d; uint e; };

void main() { seen[0] = a, seen[1] = b, seen[2] = c, seen[3] = floatBitsToUint(d), seen[4] = e; }
#endif

#ifdef KERNEL_vectors
layout(binding = 1) uniform Arguments { u8vec2 a; uvec3 b; u64vec2 c; };

void main() {
    seen[0] = a.x, seen[1] = a.y, seen[2] = b.x, seen[3] = b.y, seen[4] = b.z;
    seen[5] = c.x, seen[6] = c.y;
}
#endif

#ifdef KERNEL_structures
struct Padded { uint8_t a; uint64_t b; uint16_t c[3]; };
// No layout has a misaligned word.
struct Packed { uint8_t a, b[4]; };
layout(push_constant) uniform Arguments { Packed first; Padded second; };

void main() {
    uint at = 7 * ID.x;
    seen[at] = first.a;
    seen[at + 1] = pack32(u8vec4(first.b[0], first.b[1], first.b[2], first.b[3]));
    seen[at + 2] = second.a, seen[at + 3] = second.b;
    for (uint i = 0; i < 3; i++) seen[at + 4 + i] = second.c[i] + uint(i == ID.x);
}
#endif

#ifdef KERNEL_forty
#define EIGHT(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7
#define FORTY EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e)
// They are more than the 128 bytes of push constants that every device has.
layout(binding = 1) uniform Arguments { uint FORTY; };

void main() {
    uint values[] = uint[](FORTY);
    for (uint i = 0; i < 40; i++) seen[i] = values[i];
}
#endif
