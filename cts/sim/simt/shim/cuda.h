// The built-ins that only NVRTC has, as the CUDA C++ Programming Guide and the PTX ISA define them.

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __grid_constant__

[[noreturn]] __SIM_INLINE void __trap() { __sim::fault(__sim::Trap, "it trapped"); }
__SIM_INLINE void __nanosleep(unsigned) { __sim::wait(__sim::Yield, ""); }

__SIM_INLINE unsigned __isShared(const void *at) { return __sim::is_shared(at); }
__SIM_INLINE unsigned __isLocal(const void *at) { return __sim::is_private(at); }

// It returns how many arguments it took.
template <class... Types> static int printf(const char *format, Types... arguments) {
  static_assert(sizeof...(Types) <= 32, "printf takes at most 32 arguments after its format");
  __sim::print(format, arguments...);
  __sim::flush(nullptr);
  return sizeof...(Types);
}

__SIM_INLINE unsigned __activemask() { return __sim::wait(__sim::Active, "__activemask").lanes; }
__SIM_INLINE void __syncwarp(unsigned mask = ~0u) { __sim::wait(__sim::Masked, "__syncwarp", mask); }
__SIM_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
  return __sim::wait(__sim::Masked, "__ballot_sync", mask, vote).votes;
}
__SIM_INLINE int __any_sync(unsigned mask, int vote) {
  return __sim::wait(__sim::Masked, "__any_sync", mask, vote).votes != 0;
}
__SIM_INLINE int __all_sync(unsigned mask, int vote) {
  return __sim::wait(__sim::Masked, "__all_sync", mask, !vote).votes == 0;
}

// Only the low five bits of the lane or distance count.
#define __SIM_SHUFFLE(name, source) \
  template <class T> static inline auto name(unsigned mask, T x, unsigned n, int width = warpSize) -> __SIM_SHUFFLED(x) { \
    using namespace __sim; \
    return bits<decltype(+x)>(shuffle<source>(Masked, #name, mask, bits<u64>(+x), n % 32, width)); \
  }
__SIM_SHUFFLE(__shfl_sync, from)
__SIM_SHUFFLE(__shfl_up_sync, up)
__SIM_SHUFFLE(__shfl_down_sync, down)
__SIM_SHUFFLE(__shfl_xor_sync, across)

namespace __sim {
// What `src/ptx.rs` puts in place of instructions. Each takes its operands in their order.
namespace ptx {
__SIM_INLINE void widen_half(float &to, unsigned short x) { to = __builtin_bit_cast(_Float16, x); }
template <class T> static inline void round_to_half(unsigned short &to, T x) {
  to = __builtin_bit_cast(unsigned short, (_Float16)x);
}
__SIM_INLINE void lane(unsigned &to) { to = __sim_state.place.lane; }
// Half of the address of the words for a grid's barrier. A real driver has some for each launch.
static unsigned grid_words[2];
template <int shift> static inline void workspace(unsigned &to) { to = (size_t)grid_words >> shift; }
}
}

__SIM_ATOMICS(, add_flushing)
__SIM_ATOMICS(_block, add_flushing)
__SIM_ATOMICS(_system, add_flushing)
