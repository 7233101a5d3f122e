// The built-ins that only hipRTC has, as HIP's headers and LLVM's AMDGPU guide define them.

#define __HIP__ 1
#define __HIPCC__ 1
#define __HIPCC_RTC__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __AMDGCN__ 1

#define __builtin_trap() __sim::fault(__sim::Trap, "it trapped")
__SIM_INLINE unsigned long __builtin_amdgcn_s_getpc() { return 0x100; }
#define __builtin_amdgcn_endpgm() __sim::fault(__sim::End, "")
__SIM_INLINE void __builtin_amdgcn_s_sleep(int) { __sim::wait(__sim::Yield, ""); }

__SIM_INLINE bool __builtin_amdgcn_is_shared(const void *at) { return __sim::is_shared(at); }
__SIM_INLINE bool __builtin_amdgcn_is_private(const void *at) { return __sim::is_private(at); }

// HIP leaves the text in the buffer of C's standard output.
template <class... Types> static int printf(const char *format, Types... arguments) {
  return __sim::print(format, arguments...);
}

__SIM_INLINE void __builtin_amdgcn_fence(int order, const char *scope) { __threadfence(); }
__SIM_INLINE void __builtin_amdgcn_s_barrier() { __syncthreads(); }
__SIM_INLINE void __builtin_amdgcn_wave_barrier() { __sim::wait(__sim::Active, "a wave barrier"); }

__SIM_INLINE unsigned __lane_id() { return __sim_state.place.lane; }
__SIM_INLINE __sim::u64 __ballot(int vote) { return __sim::wait(__sim::Active, "__ballot", 0, vote).votes; }
__SIM_INLINE __sim::u64 __activemask() { return __ballot(true); }
__SIM_INLINE int __any(int vote) { return __ballot(vote) != 0; }
__SIM_INLINE int __all(int vote) { return __ballot(!vote) == 0; }

#define __SIM_SHUFFLE(name, source) \
  template <class T> static inline auto name(T x, unsigned n, int width = warpSize) -> __SIM_SHUFFLED(x) { \
    using namespace __sim; \
    return bits<decltype(+x)>(shuffle<source>(Active, #name, 0, bits<u64>(+x), n, width)); \
  }
__SIM_SHUFFLE(__shfl, from)
__SIM_SHUFFLE(__shfl_up, up)
__SIM_SHUFFLE(__shfl_down, down)
__SIM_SHUFFLE(__shfl_xor, across)

__SIM_ATOMICS(, add)
__SIM_ATOMICS(_system, add)

#define __ATOMIC_RELAXED 0
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

template <class T> static inline T __hip_atomic_load(const T *at, int order, int scope) {
  T found;
  __atomic_load(__sim::atomic(at), &found, __ATOMIC_SEQ_CST);
  return found;
}

template <class T> static inline void __hip_atomic_store(T *at, __sim::Plain<T> x, int order, int scope) {
  __atomic_store(__sim::atomic(at), &x, __ATOMIC_SEQ_CST);
}

template <class T> static inline bool
__hip_atomic_compare_exchange_strong(T *at, T *expected, __sim::Plain<T> x, int success, int failure, int scope) {
  T wanted = *expected;
  *expected = __sim::swap_if(at, wanted, x);
  return __sim::bits<__sim::u64>(*expected) == __sim::bits<__sim::u64>(wanted);
}

namespace __sim {
// PCIe carries only integer additions, exchanges and compare-and-swap. Any other update of the
// host's or a peer's memory does nothing, except within the scope of one of the newer devices.
static inline bool is_lost(const void *at, int scope) {
#if defined(__gfx942__) || defined(__gfx950__)
  if (scope != __HIP_MEMORY_SCOPE_SYSTEM) return false;
#endif
  return __sim_state.is_remote(__sim_state.device, at);
}
}

#define __SIM_SCOPED(name, operation, crosses_pcie) \
  template <class T> static inline T __hip_atomic_##name(T *at, __sim::Plain<T> x, int order, int scope) { \
    return crosses_pcie || !__sim::is_lost(at, scope) ? __sim::operation(at, x) : *__sim::atomic(at); \
  }
__SIM_SCOPED(exchange, exchange, true)
__SIM_SCOPED(fetch_add, add_flushing, !(__is_same(T, float) || __is_same(T, double)))
__SIM_SCOPED(fetch_sub, sub, false)
__SIM_SCOPED(fetch_and, both, false)
__SIM_SCOPED(fetch_or, either, false)
__SIM_SCOPED(fetch_xor, toggle, false)
__SIM_SCOPED(fetch_min, least, false)
__SIM_SCOPED(fetch_max, most, false)
