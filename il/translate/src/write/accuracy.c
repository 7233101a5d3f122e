// Compares the prelude's own arithmetic with the C library's and the processor's, at numbers spread
// over all bit patterns. Prints what is wrong.

static int wrong;

// OpenCL allows `ulps`, or more.
static void near(const char *name, f32 x, f32 got, f64 exact, f64 ulps) {
  f32 rounded = exact;
  f64 ulp = __builtin_ldexp(1, __builtin_fmax(__builtin_logb(exact), -126) - 23);
  if (got == rounded || (got != got && exact != exact) || __builtin_fabs(got - exact) <= ulps * ulp) return;
  if (wrong++ < 20) PRINT("%s(%a) is %a, not %a\n", name, x, got, exact);
}

#define SAME(ours, theirs) \
  if ((ours) != (theirs) && wrong++ < 20) PRINT("%s is wrong for %llx\n", #ours, n);

int main(void) {
  for (u64 bits = 0; bits >> 32 == 0; bits += 9973) {
    f32 x = from_bits_f32(bits);
    near("exp", x, exp_f32(x), __builtin_exp(x), 2);
    near("exp2", x, exp2_f32(x), __builtin_exp2(x), 2);
    near("exp10", x, exp10_f32(x), __builtin_pow(10, x), 2);
    near("log", x, log_f32(x), __builtin_log(x), 2);
    near("log2", x, log2_f32(x), __builtin_log2(x), 2.5);
    near("log10", x, log10_f32(x), __builtin_log10(x), 2.5);
    near("tanh", x, tanh_f32(x), __builtin_tanh(x), 3);
    // A result near the end of the range magnifies the logarithm's error most.
    f32 y = ((f64)(bits % 280) - 152) / __builtin_log2(x);
    near("pow", x, pow_f32(x, y), __builtin_pow(x, y), 8);

    // Few bits are set, so that ties in rounding come up.
    u64 n = (1ull << bits % 64) + (1ull << bits / 64 % 64) + (bits / 4096 % 3 - 1);
    n = bits / 16384 % 2 ? -n : n;
    SAME(nearest_unsigned_f32(n), (f32)n)
    SAME(nearest_unsigned_f64(n), (f64)n)
    SAME(nearest_signed_f32(n), (f32)(i64)n)
    SAME(nearest_signed_f64(n), (f64)(i64)n)
    u32 a = bits, b = n;
    if (b == 0) continue;
    SAME(op_udiv_u32(a, b), a / b)
    SAME(op_urem_u32(a, b), a % b)
    SAME(op_sdiv_u32(a, b), (u32)((i64)(i32)a / (i32)b))
    SAME(op_srem_u32(a, b), (u32)((i64)(i32)a % (i32)b))
  }
}
