// A kernel that ends only if all its work-groups run at once.

// Each group adds itself to `counts[0]`, waits for the others, and reports how many came.
kernel void meet(volatile global uint *counts) {
    if (get_local_id(0) != 0) return;
    uint seen = atomic_inc(counts) + 1;
    while (seen < get_num_groups(0)) seen = atomic_add(counts, 0);
    counts[1 + get_group_id(0)] = seen;
}
