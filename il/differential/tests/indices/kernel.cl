// Guards, clamps and strides of the shapes that the translator takes short cuts for. `first` moves
// an index of type T, so that it may wrap within a row of work-items. Sums are unsigned, and so defined.

#define SIZE 4096
#define ID ((T)(get_global_id(0) + first))
#define KERNEL(name) kernel void name(global uint *out, global const uint *in, ulong first, ulong bound)

KERNEL(guards) {
  size_t id = get_global_id(0);
  T i = ID, n = bound;
  if (i < n) out[id] += in[id] * 3;
  if (i != n) out[id + 256] += in[id] * 5;
  if ((T)(first - id) >= n && bound != 7) out[id + 512] += in[id + 1] * in[0];
  if (i == (T)first || (long)i > (long)bound) return;
  out[id + 768] = in[id + 2] ^ in[1];
}

KERNEL(clamps) {
  size_t id = get_global_id(0);
  out[id] = in[clamp(ID, (T)3, (T)150)];
  out[id + 256] = in[(uint)min(ID, (T)bound) % SIZE];
}

KERNEL(strides) {
  size_t stride = get_global_size(0);
  uint sum = 0, rounds = 0;
  T i = get_global_id(0), n = bound % 2000;
  for (; i < n; i += stride) out[i + 256] += in[i], sum += in[i] * ++rounds;
  out[get_global_id(0)] = sum + i;
}

KERNEL(wrapping_strides) {
  global const uint *from = in + get_global_id(0);
  ulong end = first + 1000;
  uint sum = 0, rounds = 0;
  for (ulong i = get_global_id(0) + first; (T)i < (T)end & rounds < 9; i += 192) sum += from[256 * rounds++];
  out[get_global_id(0)] = sum;
}

// libsycl's loop around a range that it has rounded up.
KERNEL(rounded) {
  size_t id = get_global_id(0), i = id, n = bound % 2000;
  for (bool more = i < n; more;) {
    for (T k = 0; k < (T)(first % 5); k++) out[i] += in[i + k];
    more = i + get_global_size(0) < n;
    i = more ? i + get_global_size(0) : id;
  }
}

KERNEL(histogram) {
  local uint counts[7];
  size_t id = get_local_id(0);
  if (id == 0) for (int bin = 0; bin < 7; bin++) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[in[get_global_id(0)] % 7], ID);
  atomic_add(&out[7], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) for (int bin = 0; bin < 7; bin++) atomic_add(&out[bin], counts[bin]);
}
