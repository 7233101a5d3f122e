// What the random kernels have in common.

typedef struct __attribute__((packed)) { uchar a; uint b; short c; ulong d; } Packed;
typedef struct { char a; long b; ushort c[3]; Packed p; } Mixed;

constant uint table[4] = {3, 0x80000001, 77, 0xffff};

// `own` has four words for each item and `rows` one struct. `parts` has a word for each item, which
// its work-group shares. `any` is 64 random words, and `alike` has the same word for every item.
#define BUFFERS                                                                     \
  global uint *own, global Packed *rows, global uint *parts, global uint *counters, \
      global const uint *any, global const uint *alike, local uint *lent
#define KERNEL_PARAMETERS global ulong *out, BUFFERS, Mixed given
#define PARAMETERS BUFFERS, local uint *tile
#define SHARED own, rows, parts, counters, any, alike, lent, tile

#define IDS                                                                                    \
  const uint gid = get_global_linear_id(), lid = get_local_linear_id();                        \
  const uint n = get_local_size(0) * get_local_size(1) * get_local_size(2);                    \
  const uint total = get_global_size(0) * get_global_size(1) * get_global_size(2);             \
  global uint *part = parts + n * (get_group_id(0) + get_num_groups(0) *                       \
                                   (get_group_id(1) + get_num_groups(1) * get_group_id(2)));

// Of an array that is partly constant, clang would make a vector of a length that SPIR-V lacks.
#define START IDS local uint tile[96]; Mixed s = given; uint a[8] = {gid, -n, lid, -gid, n, ~lid, ~gid, ~n};
#define SHARE tile[lid] = own[gid], lent[lid] = ~gid; barrier(CLK_LOCAL_MEM_FENCE);

#define SIDE(index, axis) (size_t)((index) % get_local_size(axis))
#define BROADCAST_1D(x, i) work_group_broadcast(x, SIDE(i, 0))
#define BROADCAST_2D(x, i) work_group_broadcast(x, SIDE(i, 0), SIDE(i, 1))
#define BROADCAST_3D(x, i) work_group_broadcast(x, SIDE(i, 0), SIDE(i, 1), SIDE(i, 2))

__attribute__((noinline)) Mixed turned(Mixed s) {
  return (Mixed){s.p.a, s.p.d, {s.c[1], s.c[2], s.c[0]}, {s.a, s.p.b + 1, s.p.c, s.b}};
}

ulong digest(Mixed s, const uint *a) {
  ulong sum = (ulong)s.b * 3 + s.p.d * 5 + s.a + s.p.a + s.p.b + s.p.c;
  for (int i = 0; i < 8; i++) sum = sum * 31 + a[i] + s.c[i % 3];
  return sum;
}
