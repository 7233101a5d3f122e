// Atomics on a GPU: the vendor's relaxed ones, between the fences that their order needs.

//: fence
INLINE void $0(int order, int scope) {
  scope == ScopeSystem ? __threadfence_system() : scope == ScopeDevice ? __threadfence() : __threadfence_block();
}

//: fence_before
INLINE void $0(int order, int scope) {
  if (order != OrderRelaxed && order != OrderAcquire) fence(order, scope);
}

//: fence_after
INLINE void $0(int order, int scope) {
  if (order != OrderRelaxed && order != OrderRelease) fence(order, scope);
}

//: ORDERED
#define $0(T, access) \
  fence_before(order, scope); \
  T found = access; \
  fence_after(order, scope); \
  return found;

//: relaxed_compareexchange | u8 u16
// Through the word that holds it, again if only its neighbours have changed.
INLINE $T $0(ptr at, $T old, $T x, int scope) {
  u32 place = (u64)at % 4, shift = 8 * place, word = relaxed_load_u32(at - place, scope);
  while (($T)(word >> shift) == old) {
    u32 found = relaxed_compareexchange_u32(at - place, word, word ^ (u32)(old ^ x) << shift, scope);
    if (found == word) break;
    word = found;
  }
  return word >> shift;
}

//: retry | u8 u16 u32 u64 f16 f32 f64
template <$T op($T, $T)> INLINE $T $0(ptr at, $T x, int scope) {
  $U old, found = relaxed_load_$U(at, scope);
  do {
    old = found;
    found = relaxed_compareexchange_$U(at, old, bits_$T(op(from_bits_$T(old), x)), scope);
  } while (found != old);
  return from_bits_$T(old);
}

//: op_exchange | u8 u16
INLINE $T $0($T old, $T x) { return x; }

//: relaxed | exchange add and or xor umin umax smin smax | u8 u16
INLINE $T $0(ptr at, $T x, int scope) { return retry_$T<op_$F_$T>(at, x, scope); }

//: relaxed | fmin fmax | f16 f32 f64
INLINE $T $0(ptr at, $T x, int scope) { return retry_$T<op_$F_$T>(at, x, scope); }

//: relaxed_fadd | f16
INLINE $T $0(ptr at, $T x, int scope) { return retry_$T<op_fadd_$T>(at, x, scope); }

//: relaxed_fadd | f64
INLINE $T $0(ptr at, $T x, int scope) { return hardware_fadd_$T(at, x, scope); }

//: relaxed_fadd | f32
// Hardware may flush subnormal operands and sums to zero. From 2^-100 up that changes nothing: a
// subnormal operand is rounded away, and no sum is subnormal. Anything less, such as zero, seldom
// changes the sum, and then need not compete to store it.
INLINE $T $0(ptr at, $T x, int scope) {
  if (__builtin_expect(!(fabsf(x) < 0x1p-100f), 1)) return hardware_fadd_$T(at, x, scope);
  u32 old = relaxed_load_u32(at, scope);
  if (bits_$T(from_bits_$T(old) + x) == old) return from_bits_$T(old);
  return retry_$T<op_fadd_$T>(at, x, scope);
}

//: relaxed_sub | u8 u16 u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return relaxed_add_$T(at, -x, scope); }

//: relaxed_umin | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return relaxed_min_$T(at, x, scope); }

//: relaxed_umax | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return relaxed_max_$T(at, x, scope); }

//: relaxed_smin | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return relaxed_min_$S(at, x, scope); }

//: relaxed_smax | u32 u64
INLINE $T $0(ptr at, $T x, int scope) { return relaxed_max_$S(at, x, scope); }

//: atomic | add sub and or xor umin umax smin smax | u8 u16 u32 u64
INLINE $T $0(ptr at, $T x, int order, int scope) { ORDERED($T, relaxed_$F_$T(at, x, scope)) }

//: atomic | fadd fmin fmax | f16 f32 f64
INLINE $T $0(ptr at, $T x, int order, int scope) { ORDERED($T, relaxed_$F_$T(at, x, scope)) }

//: atomic_load | u8 u16 u32 u64 f16 f32 f64 ptr
INLINE $T $0(ptr at, int order, int scope) { ORDERED($T, from_bits_$T(relaxed_load_$U(at, scope))) }

//: atomic_store | u8 u16 u32 u64 f16 f32 f64 ptr
INLINE void $0(ptr at, $T x, int order, int scope) {
  fence_before(order, scope);
  relaxed_store_$U(at, bits_$T(x), scope);
}

//: atomic_exchange | u8 u16 u32 u64 f16 f32 f64 ptr
INLINE $T $0(ptr at, $T x, int order, int scope) {
  ORDERED($T, from_bits_$T(relaxed_exchange_$U(at, bits_$T(x), scope)))
}

//: atomic_compareexchange | u8 u16 u32 u64 f16 f32 f64 ptr
INLINE $T $0(ptr at, $T old, $T x, int order, int scope) {
  ORDERED($T, from_bits_$T(relaxed_compareexchange_$U(at, bits_$T(old), bits_$T(x), scope)))
}
