// What only hipRTC has. A wavefront's lanes run in step, so nothing here needs their mask.

#define IN_PLACE

//: has_failed
GLOBAL u32 has_failed;

//: end_if_failed
INLINE void $0() {
  if (__hip_atomic_load(&has_failed, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) __builtin_amdgcn_endpgm();
}

//: abort_kernel
// A trap would end the process. The other wavefronts go on, until they look for a failure.
GLOBAL u32 *failure_flag;
INLINE void $0() {
  if (!failure_flag) __builtin_trap();
  __hip_atomic_store(failure_flag, 1u, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
  __hip_atomic_store(&has_failed, 1u, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  __builtin_amdgcn_endpgm();
}

//: PRINT
#define PRINT(...) (end_if_failed(), printf(__VA_ARGS__) < 0 ? -1 : 0)

//: give_way
INLINE void $0() { end_if_failed(); __builtin_amdgcn_s_sleep(1); }

//: query_arrivals
// One word will do, since HIP runs a device's cooperative launches one at a time.
GLOBAL u32 arrivals_of_groups;
INLINE u64 $0() { return (u64)&arrivals_of_groups; }

//: is_in_local
INLINE u1 $0(ptr at) { return __builtin_amdgcn_is_shared(at); }

//: is_in_private
INLINE u1 $0(ptr at) { return __builtin_amdgcn_is_private(at); }

//: KNOWN
#define $0(condition) (__builtin_constant_p(condition) && (condition))

//: dividend | u32 u64
// The compiler divides with floats, or with 32 bits, where it knows that the operands' top bits are alike. That is
// wrong for negative numbers made unsigned, and for some large quotients. So it is kept from knowing: an
// instruction's address is a multiple of 4, which makes a zero that it cannot see through.
INLINE $T $0($T a, $T b) {
  u32 zero = (u32)__builtin_amdgcn_s_getpc() << 30;
  u1 takes_no_short_cut = __builtin_constant_p(b) && ($B == 32 || (b & (b - 1)) == 0);
  return takes_no_short_cut ? a : a ^ (zero | ($T)zero << ($B - 32));
}

//: op_udiv | u32
INLINE $T $0($T a, $T b) { return dividend_$T(a, b) / (b ? b : 1); }

//: op_urem | u32
INLINE $T $0($T a, $T b) { return dividend_$T(a, b) % (b ? b : 1); }

//: op_udiv | u64
INLINE $T $0($T a, $T b) { return KNOWN((a | b) >> 32 == 0) ? op_udiv_u32(a, b) : dividend_$T(a, b) / (b ? b : 1); }

//: op_urem | u64
INLINE $T $0($T a, $T b) { return KNOWN((a | b) >> 32 == 0) ? op_urem_u32(a, b) : dividend_$T(a, b) % (b ? b : 1); }

//: op_sdiv | u32 u64
INLINE $T $0($T a, $T b) { return ($S)dividend_$T(a, b) / divisor_$T(a, b); }

//: op_srem | u32 u64
INLINE $T $0($T a, $T b) { return ($S)dividend_$T(a, b) % divisor_$T(a, b); }

//: convert_f32_f16
INLINE f32 $0(f16 x) { return __builtin_bit_cast(_Float16, x); }

//: convert_f16_f32
// The compiler narrows a product with `v_fma_mixlo_f16`, adding +0, which loses the sign of -0.
INLINE f16 $0(f32 x) { return __builtin_bit_cast(f16, (_Float16)x) | (bits_f32(x) >> 16 & 0x8000); }

//: HALVES
// This becomes one instruction for halves, which the sign above would prevent.
#define $0(a, symbol, b) \
  __builtin_bit_cast(f16, (_Float16)(convert_f32_f16(a) symbol convert_f32_f16(b)))

//: op_fadd_f16
INLINE f16 $0(f16 a, f16 b) { return HALVES(a, +, b); }

//: op_fsub_f16
INLINE f16 $0(f16 a, f16 b) { return HALVES(a, -, b); }

//: op_fmul_f16
INLINE f16 $0(f16 a, f16 b) { return HALVES(a, *, b); }

//: expm1 log1p | f32 f64
// AMD's library gives +0 for -0.
INLINE $T $0($T x) { return copysign_$T($N$f(x), x); }

//: tgamma | f64
// AMD's library gives +0 for every result that underflows.
INLINE $T $0($T x) {
  $T value = $N$f(x);
  return value == 0 && is_odd_$T(floor_$T(x)) ? -($T)0 : value;
}

//: tgamma | f32
// For negative floats it misses OpenCL's 16 ulps, and gives 0 where the result is subnormal.
INLINE $T $0($T x) { return x < 0 ? tgamma_f64(x) : $N$f(x); }

//: warp_active
INLINE mask $0() { return __ballot(1); }

//: warp_wait
INLINE void $0(mask lanes) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

//: warp_ballot
INLINE mask $0(mask lanes, u1 vote) { return __ballot(vote); }

//: warp_from
INLINE u32 $0(mask lanes, u32 x, u32 lane, u32 width) { return __shfl(x, lane, width); }

//: warp | xor up
INLINE u32 $0(mask lanes, u32 x, u32 by, u32 width) { return __shfl_$F(x, by, width); }

//: SCOPED
#define $0(name, ...) \
  (scope == ScopeSystem   ? name(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM) \
   : scope == ScopeDevice ? name(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) \
                          : name(__VA_ARGS__, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP))

//: relaxed_load | u8 u16 u32 u64
INLINE $T $0(ptr at, int scope) { return SCOPED(__hip_atomic_load, ($T *)at); }

//: relaxed_store | u8 u16 u32 u64
INLINE void $0(ptr at, $T x, int scope) { SCOPED(__hip_atomic_store, ($T *)at, x); }

//: relaxed_compareexchange | u32 u64
INLINE $T $0(ptr at, $T old, $T x, int scope) {
  SCOPED(__hip_atomic_compare_exchange_strong, ($T *)at, &old, x, __ATOMIC_RELAXED);
  return old;
}

//: relaxed_exchange | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(__hip_atomic_exchange, ($T *)at, x); }

//: relaxed | add and or xor min max | u32 u64 i32 i64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(__hip_atomic_fetch_$F, ($T *)at, x); }

//: hardware_fadd | f32 f64
INLINE $T $0(ptr at, $T x, int scope) { return SCOPED(__hip_atomic_fetch_add, ($T *)at, x); }

//: updates_any_memory
// These GPUs have LLVM's feature `agent-scope-fine-grained-remote-memory-atomics`.
INLINE u1 $0(int scope) {
#if defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__)
  return scope != ScopeSystem;
#else
  return false;
#endif
}

//: IN_LOCAL
// With its address space named, the instruction cannot reach any other memory.
#define $0(operation, T) \
  __hip_atomic_fetch_##operation((__attribute__((address_space(3))) T *)at, (T)x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)

//: local | and or xor | u32 u64
INLINE $T $0(ptr at, $T x) { return IN_LOCAL($F, $T); }

//: local_fadd | f32 f64
INLINE $T $0(ptr at, $T x) { return IN_LOCAL(add, $T); }

//: local_umin | u32 u64
INLINE $T $0(ptr at, $T x) { return IN_LOCAL(min, $T); }

//: local_umax | u32 u64
INLINE $T $0(ptr at, $T x) { return IN_LOCAL(max, $T); }

//: local_smin | u32 u64
INLINE $T $0(ptr at, $T x) { return IN_LOCAL(min, $S); }

//: local_smax | u32 u64
INLINE $T $0(ptr at, $T x) { return IN_LOCAL(max, $S); }

//: GUARDED
#define $0(T, hardware, in_local, loop) \
  ORDERED(T, is_own || updates_any_memory(scope) ? hardware(at, x, scope) : is_in_local(at) ? in_local(at, x) : loop(at, x, scope))

//: atomic_guarded | and or xor umin umax smin smax | u32 u64
INLINE $T $0(ptr at, $T x, u1 is_own, int order, int scope) {
  GUARDED($T, relaxed_$F_$T, local_$F_$T, retry_$T<op_$F_$T>)
}

//: atomic_guarded | fadd | f32 f64
INLINE $T $0(ptr at, $T x, u1 is_own, int order, int scope) {
  GUARDED($T, relaxed_$F_$T, local_$F_$T, retry_$T<op_$F_$T>)
}
