// The built-ins that CUDA and HIP both have, but for mathematics. `__global__`, `__shared__` and
// `__launch_bounds__` are left to the rewriter.

#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __align__(n) __attribute__((aligned(n)))

#define threadIdx (static_cast<const uint3 &>(__sim_state.place.id))
#define blockIdx (static_cast<const uint3 &>(__sim_state.block))
#define blockDim (static_cast<const uint3 &>(__sim_state.block_size))
#define gridDim (static_cast<const uint3 &>(__sim_state.grid_size))
constexpr int warpSize = __SIM_WIDTH;

#define assert(test) ((test) ? (void)0 : __sim::fault(__sim::Assert, "assertion `" #test "` failed"))

namespace __sim {
constexpr int sequential = 5;

int print(const char *, ...) __asm__("printf");
int flush(void *) __asm__("fflush");

static inline u64 barrier(bool vote) { return wait(Barrier, "a barrier", 0, vote).votes; }

// The lane that each kind of shuffle reads, given the caller's and the start of its segment.
static inline unsigned from(unsigned lane, unsigned first, unsigned n, unsigned width) {
  return first + n % width;
}
static inline unsigned up(unsigned lane, unsigned first, unsigned n, unsigned width) {
  return n <= lane - first ? lane - n : lane;
}
static inline unsigned down(unsigned lane, unsigned first, unsigned n, unsigned width) {
  return n < first + width - lane ? lane + n : lane;
}
static inline unsigned across(unsigned lane, unsigned first, unsigned n, unsigned width) {
  return (lane ^ n) < first + width ? lane ^ n : lane;
}

template <unsigned source(unsigned, unsigned, unsigned, unsigned)> __attribute__((noinline))
static u64 shuffle(Wait kind, const char *name, u64 mask, u64 value, unsigned n, unsigned width) {
  if (width == 0 || width & (width - 1) || width > warpSize)
    fault(Trap, "a shuffle's width is not a power of two within the warp");
  unsigned lane = __sim_state.place.lane;
  return wait(kind, name, mask, value).of(source(lane, lane & -width, n, width));
}

// Checks the address of an atomic access, and sometimes lets other threads go first.
template <class T> static inline T *atomic(T *at) {
  if ((size_t)at % sizeof(T)) fault(Misaligned, "a misaligned atomic access");
  if (!at) fault(Address, "an atomic access through null");
  tick();
  return at;
}

template <class T, class Change> __attribute__((noinline)) static T update(T *at, Change change) {
  if (is_private(at)) fault(Address, "an atomic operation on private memory");
  T old, changed;
  __atomic_load(atomic(at), &old, sequential);
  do changed = change(old);
  while (!__atomic_compare_exchange(at, &old, &changed, true, sequential, sequential));
  return old;
}

template <class T> static inline T add(T *at, T x) { return update(at, [=](T old) { return old + x; }); }
template <class T> static inline T sub(T *at, T x) { return update(at, [=](T old) { return old - x; }); }
template <class T> static inline T both(T *at, T x) { return update(at, [=](T old) { return old & x; }); }
template <class T> static inline T either(T *at, T x) { return update(at, [=](T old) { return old | x; }); }
template <class T> static inline T toggle(T *at, T x) { return update(at, [=](T old) { return old ^ x; }); }
template <class T> static inline T least(T *at, T x) { return update(at, [=](T old) { return x < old ? x : old; }); }
template <class T> static inline T most(T *at, T x) { return update(at, [=](T old) { return x > old ? x : old; }); }
template <class T> static inline T exchange(T *at, T x) { return update(at, [=](T) { return x; }); }
template <class T> static inline T swap_if(T *at, T expected, T x) {
  return update(at, [=](T old) { return bits<u64>(old) == bits<u64>(expected) ? x : old; });
}

// On NVIDIA and gfx90a, a float addition flushes subnormal operands and results in global memory.
template <class T> static inline T add_flushing(T *at, T x) {
  if constexpr (__is_same(T, float)) {
    auto flush = [](T x) { return __builtin_fabsf(x) < 0x1p-126f ? x * 0 : x; };
    if (!is_shared(at)) return update(at, [=](T old) { return flush(flush(old) + flush(x)); });
  }
  return add(at, x);
}

// `Among<T, ...>` is T, and exists only if T is one of the others.
template <bool, class T> struct If {};
template <class T> struct If<true, T> { typedef T Type; };
template <class T, class... Types> struct IfAmong : If<(__is_same(T, Types) || ...), T> {};
template <class... Types> using Among = typename IfAmong<Types...>::Type;
template <class T> using Plain = typename If<true, T>::Type;
}

// The types that a shuffle has overloads for. Narrower integers are promoted.
#define __SIM_SHUFFLED(x) __sim::Among<decltype(+x), int, unsigned, long, unsigned long, long long, __sim::u64, float, double>

#define __SIM_ATOMIC(name, operation, ...) \
  template <class T> static inline T name(T *at, __sim::Among<T, __VA_ARGS__> x) { return __sim::operation(at, x); }
#define __SIM_ATOMICS(scope, addition) \
  __SIM_ATOMIC(atomicAdd##scope, addition, int, unsigned, __sim::u64, float, double) \
  __SIM_ATOMIC(atomicSub##scope, sub, int, unsigned) \
  __SIM_ATOMIC(atomicExch##scope, exchange, int, unsigned, __sim::u64, float) \
  __SIM_ATOMIC(atomicMin##scope, least, int, unsigned, long long, __sim::u64) \
  __SIM_ATOMIC(atomicMax##scope, most, int, unsigned, long long, __sim::u64) \
  __SIM_ATOMIC(atomicAnd##scope, both, int, unsigned, __sim::u64) \
  __SIM_ATOMIC(atomicOr##scope, either, int, unsigned, __sim::u64) \
  __SIM_ATOMIC(atomicXor##scope, toggle, int, unsigned, __sim::u64) \
  template <class T> static inline T atomicCAS##scope(T *at, __sim::Among<T, int, unsigned, __sim::u64> old, __sim::Plain<T> x) { \
    return __sim::swap_if(at, old, x); \
  }

__SIM_INLINE void __syncthreads() { __sim::barrier(false); }
__SIM_INLINE int __syncthreads_count(int vote) { return __sim::barrier(vote); }
__SIM_INLINE int __syncthreads_or(int vote) { return __sim::barrier(vote) != 0; }
__SIM_INLINE int __syncthreads_and(int vote) { return __sim::barrier(!vote) == 0; }

__SIM_INLINE void __threadfence_block() { __atomic_signal_fence(__sim::sequential); }
__SIM_INLINE void __threadfence() { __atomic_thread_fence(__sim::sequential); }
__SIM_INLINE void __threadfence_system() { __atomic_thread_fence(__sim::sequential); }

extern "C" void *memcpy(void *, const void *, size_t);
extern "C" void *memset(void *, int, size_t);
