// Shaders that show how their interfaces become a kernel's arguments.
// Target: vulkan1.3

#version 460
#include "common.glsl"

POINTER(Words, uint, 4);
// Gives every part the same addressing model, as the linker demands.
Words anchor;

// Its arguments are declared in no order, and one binding is never used.
#ifdef KERNEL_gather
layout(push_constant) uniform Pushed {
    layout(offset = 16) Words ninth;
    layout(offset = 4) uint eighth;
};
layout(set = 3, binding = 0) readonly buffer Seventh { uint seventh; };
layout(set = 1, binding = 9) uniform Later { uint sixth; };
layout(set = 1, binding = 2) uniform Earlier { uint third; uvec3 fourth; uint fifth; };
layout(set = 0, binding = 3) buffer Unused { uint unused; };
layout(set = 0, binding = 7) readonly buffer Second { uint second; };
layout(set = 0, binding = 1) writeonly buffer First { uint seen[]; };

void main() {
    seen[0] = second, seen[1] = third, seen[2] = fourth.x, seen[3] = fourth.y, seen[4] = fourth.z;
    seen[5] = fifth, seen[6] = sixth, seen[7] = seventh, seen[8] = eighth, seen[9] = ninth.at[0];
}
#endif

#ifdef KERNEL_measure
BOUND(0, uint, seen);
BOUND(1, uint, words);

void main() { seen[0] = words.length(); }
#endif

#ifdef KERNEL_note
BOUND(0, uint, seen);
layout(binding = 1) uniform Arguments { uint at, value; };

void main() { seen[at] = value; }
#endif

// Only the width of its work-group is open.
#ifdef KERNEL_two_high
layout(local_size_x = 4, local_size_x_id = 0, local_size_y = 2) in;
BOUND(0, uint, sides);

void main() {
    atomicMax(sides[0], gl_LocalInvocationID.x + 1);
    atomicMax(sides[1], gl_LocalInvocationID.y + 1);
}
#endif

// It reads no built-in but the global id, which an offset must still move.
#ifdef KERNEL_mark
layout(local_size_x = 2) in;
BOUND(0, uint, marks);

void main() { marks[ID.x] += 1; }
#endif
