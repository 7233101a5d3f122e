// What the host takes from the C library, or from the compiler's knowledge of it.

//: exp2 expm1 log2 log10 log1p logb tgamma | f32 f64
INLINE $T $0($T x) { return __builtin_$N$f(x); }

//: ceil fabs floor rint sqrt trunc | f32 f64
INLINE $T $0($T x) { return __builtin_$N$f(x); }

//: copysign fmod nextafter remainder | f32 f64
INLINE $T $0($T x, $T y) { return __builtin_$N$f(x, y); }

//: ldexp | f32 f64
INLINE $T $0($T x, i32 n) { return __builtin_ldexp$f(x, n); }

//: fma | f32 f64
INLINE $T $0($T x, $T y, $T z) { return __builtin_fma$f(x, y, z); }

//: mad | f32 f64
#if defined __FMA__ || defined __aarch64__ || defined __FP_FAST_FMA
INLINE $T $0($T x, $T y, $T z) { return fma_$T(x, y, z); }
#else
INLINE $T $0($T x, $T y, $T z) { return x * y + z; }
#endif

//: VECTORISED
// glibc has vector forms of a few functions on x86-64, which gcc calls from vectorised loops.
#if defined __x86_64__ && defined __gnu_linux__ && !defined __clang__
#define VECTORISED __attribute__((const, nothrow, simd("notinbranch")))
#else
#define VECTORISED __attribute__((const, nothrow))
#endif

//: LATELY_VECTORISED
// glibc 2.35 has more. They can be 4 ulp off, so only those are used for which OpenCL allows that.
#if __has_include(<features.h>)
#include <features.h>
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 35
#define LATELY_VECTORISED VECTORISED
#else
#define LATELY_VECTORISED __attribute__((const, nothrow))
#endif

//: acos acosh asin asinh atan atanh cosh erf erfc sinh tan tanh | f32 f64
LATELY_VECTORISED $T $0($T) __asm__("$N$f");

//: atan2 hypot | f32 f64
LATELY_VECTORISED $T $0($T, $T) __asm__("$N$f");

//: cos exp log sin | f32 f64
// Under its own name gcc would join a sine and a cosine into a call that has no vector form.
VECTORISED $T $0($T) __asm__("$N$f");

//: pow | f64
VECTORISED $T $0($T, $T) __asm__("$N");

//: exp10 | f64
$T $0($T) __asm__("$N");

//: lgamma | f32 f64
// The plain one writes to a global.
$T lgamma$f_r($T, int *);
INLINE $T $0($T x) { int sign; return lgamma$f_r(x, &sign); }

//: cbrt | f32 f64
// glibc's can be 4 ulp off, where OpenCL allows 2. A step of Newton's mends that.
INLINE $T $0($T x) {
  $T root = __builtin_cbrt$f(x);
  return is_regular_$T(x) ? root - (root - x / (root * root)) / 3 : root;
}
