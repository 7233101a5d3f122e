// The shaders for memory.cl. Tests give them addresses of any alignment.
// Target: vulkan1.3

#version 460
#include "common.glsl"

ANY_GROUP;
POINTER(Bytes, uint8_t, 1);

#ifdef KERNEL_scramble
layout(push_constant) uniform Arguments { Bytes bytes; uint key; };

void main() { bytes.at[ID.x] = uint8_t(uint(bytes.at[ID.x]) * 3 + key + ID.x); }
#endif

#ifdef KERNEL_copy
layout(push_constant) uniform Arguments { Bytes to, from; };

void main() { to.at[ID.x] = from.at[ID.x]; }
#endif

#ifdef KERNEL_invert_from
layout(push_constant) uniform Arguments { Bytes bytes; uint64_t start; };

// An index has only 32 bits.
void main() { Bytes(uint64_t(bytes) + start).at[ID.x] ^= uint8_t(0xff); }
#endif
