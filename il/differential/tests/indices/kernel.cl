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

// Two pointers to the same structs, which only the launch shows to be the same.
KERNEL(fields) {
  global uint *own = out + 4 * get_global_id(0), *same = own + (bound == 5);
  uint sum = own[1] + bound;
  own[2] = sum;
  same[3] = sum + 2;
  sum = sum * 5 + own[3];
  same[1] += own[0];
  out[1024 + get_global_id(0)] = sum;
}

// An item that has the lock must get to release it before the next one tries.
void add_locked(global uint *out, uint amount) {
  while (atomic_cmpxchg(out, 1, 0) == 0) {}
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  out[1] += amount;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(out, 1);
}

KERNEL(lock_in_strides) {
  for (T i = get_global_id(0); i < bound; i += get_global_size(0)) add_locked(out, in[i]);
}

KERNEL(lock_behind_guard) {
  size_t id = get_global_id(0);
  if (id >= bound) return;
  uint sum = 0;
  for (T row = 0; row < first; row++) sum += in[row * 192 + id];
  add_locked(out, sum);
}

KERNEL(lock_after_barrier) {
  uint sum = 0;
  for (T i = get_global_id(0); i < bound; i += get_global_size(0)) sum += in[i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  add_locked(out, sum);
}
