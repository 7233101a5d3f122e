// The shaders for gemm.cl. A and B are pointers, as they may be too long for a binding.
// Target: vulkan1.3

#version 460
#include "common.glsl"

ANY_GROUP;
POINTER(Floats, float, 4);

#ifdef KERNEL_repeat
layout(push_constant) uniform Arguments { Floats a, pattern; uint period; };

void main() { a.at[ID.y * SIZE.x + ID.x] = pattern.at[ID.y * period + ID.x % period]; }
#endif

#if defined(KERNEL_add_products) || defined(KERNEL_store_products)
layout(push_constant) uniform Arguments { Floats a, b; uint depth, slice; float alpha; };

float product() {
    float sum = 0;
    for (uint k = ID.z * slice; k < min((ID.z + 1) * slice, depth); k++)
        sum += a.at[ID.y * depth + k] * b.at[k * SIZE.x + ID.x];
    return alpha * sum;
}
#endif

#ifdef KERNEL_scale
BOUND(0, float, c);
layout(binding = 1) uniform Arguments { float beta; };

void main() { c[ID.x] *= beta; }
#endif

#ifdef KERNEL_add_products
BOUND(0, uint, c);

void main() {
    float term = product();
    for (uint guess = 0, found;; guess = found) {
        uint sum = floatBitsToUint(uintBitsToFloat(guess) + term);
        found = atomicCompSwap(c[ID.y * SIZE.x + ID.x], guess, sum);
        if (found == guess) return;
    }
}
#endif

#ifdef KERNEL_store_products
BOUND(0, float, parts);

void main() { parts[uint(LINEAR_ID)] = product(); }
#endif

#ifdef KERNEL_add_parts
BOUND(0, float, c);
BOUND(1, float, parts);
layout(binding = 2) uniform Arguments { uint slices; };

void main() {
    for (uint slice = 0; slice < slices; slice++) c[ID.x] += parts[slice * SIZE.x + ID.x];
}
#endif
