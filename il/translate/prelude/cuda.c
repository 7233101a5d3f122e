// What only NVRTC has. All inline PTX is here.

// Without this, a kernel that indexes its arguments copies them to its stack.
#if __CUDA_ARCH__ >= 700
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

//: abort_kernel
INLINE void $0() { __trap(); }

//: give_way
INLINE void $0() {}

//: query_arrivals
// The driver gives a cooperative launch two words, of which the second is for barriers.
INLINE u64 $0() {
  u32 high, low;
  asm("mov.u32 %0, %%envreg1;" : "=r"(high));
  asm("mov.u32 %0, %%envreg2;" : "=r"(low));
  return high | low ? ((u64)high << 32 | low) + 4 : 0;
}

//: is_in_local
INLINE u1 $0(ptr at) { return __isShared(at); }

//: is_in_private
INLINE u1 $0(ptr at) { return __isLocal(at); }

//: convert_f32_f16
INLINE f32 $0(f16 x) { f32 y; asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x)); return y; }

//: convert_f16_f32
INLINE f16 $0(f32 x) { f16 y; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y; }

//: warp_active
INLINE mask $0() { return __activemask(); }

//: warp_wait
INLINE void $0(mask lanes) { __syncwarp(lanes); }

//: warp_ballot
INLINE mask $0(mask lanes, u1 vote) { return __ballot_sync(lanes, vote); }

//: warp_from
INLINE u32 $0(mask lanes, u32 x, u32 lane, u32 width) { return __shfl_sync(lanes, x, lane, width); }

//: warp | xor up
INLINE u32 $0(mask lanes, u32 x, u32 by, u32 width) { return __shfl_$F_sync(lanes, x, by, width); }

//: SCOPED
// Before Pascal, every atomic has the device's scope.
#if __CUDA_ARCH__ >= 600
#define $0(name, ...) \
  (scope == ScopeSystem ? name##_system(__VA_ARGS__) : scope == ScopeDevice ? name(__VA_ARGS__) : name##_block(__VA_ARGS__))
#else
#define $0(name, ...) name(__VA_ARGS__)
#endif

//: relaxed_load | u8 u16 u32 u64
// PTX defines a volatile access as a relaxed one for the whole system.
INLINE $T $0(ptr at, int scope) { return *(volatile $T *)at; }

//: relaxed_store | u8 u16 u32 u64
INLINE void $0(ptr at, $T x, int scope) { *(volatile $T *)at = x; }

//: relaxed_compareexchange | u32 u64
INLINE $T $0(ptr at, $T old, $T x, int scope) { return SCOPED(atomicCAS, ($T *)at, old, x); }

//: relaxed_exchange | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicExch, ($T *)at, x); }

//: relaxed_add | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicAdd, ($T *)at, x); }

//: hardware_fadd | f32
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicAdd, ($T *)at, x); }

//: hardware_fadd | f64
INLINE $T $0(ptr at, $T x, int scope) {
#if __CUDA_ARCH__ >= 600
  return SCOPED(atomicAdd, ($T *)at, x);
#else
  return retry_$T<op_fadd_$T>(at, x, scope);
#endif
}

//: relaxed_and | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicAnd, ($T *)at, x); }

//: relaxed_or | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicOr, ($T *)at, x); }

//: relaxed_xor | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicXor, ($T *)at, x); }

//: relaxed_min | u32 u64 i32 i64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicMin, ($T *)at, x); }

//: relaxed_max | u32 u64 i32 i64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(atomicMax, ($T *)at, x); }
