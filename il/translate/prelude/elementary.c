// Exponentials and logarithms of floats without branches or calls, so that loops over them are
// vectorised. The polynomials are fitted for the least relative error, and are summed in pairs of
// terms, since one long chain of products would leave the processor waiting.

//: LN2
#define LN2 0.69314718055994530942

//: LN10
#define LN10 2.30258509299404568402

//: WHOLE
// Adding this rounds a small float to a whole number, which is then in the low bits of the sum.
#define WHOLE 0x1.8p23f

//: pick
// A choice by masks. Of plain ones gcc makes branches, and copies the code after them into each.
INLINE f32 $0(u1 first, f32 a, f32 b) {
  u32 mask = -(u32)first;
  return from_bits_f32((bits_f32(a) & mask) | (bits_f32(b) & ~mask));
}

//: in_range
// An exponential of x, unless x is beyond `most`. Choosing last keeps the test out of the way.
INLINE f32 $0(f32 x, f32 most, f32 power) {
  return pick(fabs_f32(x) > most, pick(x > 0, infinity_f32, 0), power);
}

//: near_expm1
// For |r| up to ln(2) / 2.
INLINE f32 $0(f32 r) {
  f32 square = r * r, high = mad_f32(square, 0.0013882518f, mad_f32(r, 0.008366538f, 0.0416672f));
  return mad_f32(mad_f32(high, square, mad_f32(r, 0.16666543f, 0.49999997f)), square, r);
}

//: scaled_exp
// exp(r) * 2^k, given k + WHOLE. Two factors reach both the subnormal numbers and infinity.
INLINE f32 $0(f32 r, f32 shifted) {
  u32 biased = bits_f32(shifted) + 254, half = biased >> 1;
  f32 first = from_bits_f32(half << 23), second = from_bits_f32((biased - half) << 23);
  return mad_f32(near_expm1(r), first, first) * second;
}

//: less_ln2s
// x - k * ln(2). The first product is exact.
INLINE f32 $0(f32 x, f32 k) { return mad_f32(k, 0x1.62ep-1 - LN2, mad_f32(k, -0x1.62ep-1f, x)); }

//: exp | f32
INLINE f32 $0(f32 x) {
  f32 shifted = mad_f32(x, 1 / LN2, WHOLE);
  return in_range(x, 110, scaled_exp(less_ln2s(x, shifted - WHOLE), shifted));
}

//: exp2 | f32
INLINE f32 $0(f32 x) {
  f32 shifted = x + WHOLE;
  return in_range(x, 160, scaled_exp((x - (shifted - WHOLE)) * (f32)LN2, shifted));
}

//: wide_exp2
// Of an exponent whose fraction would be lost in a float.
INLINE f32 $0(f64 x) {
  f32 rough = x, shifted = rough + WHOLE;
  return in_range(rough, 160, scaled_exp((f32)(x - (shifted - WHOLE)) * (f32)LN2, shifted));
}

//: exp10 | f32
INLINE f32 $0(f32 x) { return wide_exp2(x * (LN10 / LN2)); }

//: tanh | f32
INLINE f32 $0(f32 x) {
  f32 twice = 2 * fabs_f32(x), shifted = mad_f32(fabs_f32(x), 2 / LN2, WHOLE);
  f32 power = from_bits_f32((bits_f32(shifted) + 127) << 23);
  f32 grown = mad_f32(near_expm1(less_ln2s(twice, shifted - WHOLE)), power, power - 1);
  return copysign_f32(pick(twice > 20, 1, grown / (grown + 2)), x);
}

//: octaves
// A positive x is 2^e * (1 + f), with 1 + f within a factor sqrt(2) of 1. For any other x, and
// for infinity, e is its logarithm.
typedef struct { f32 e, f; } $0;
INLINE $0 in_octaves(f32 x) {
  u1 tiny = x < 0x1p-126f;
  u32 bits = bits_f32(pick(tiny, x * 0x1p23f, x));
  i32 e = (i32)(bits - bits_f32(0.70710678f)) >> 23;
  f32 odd = pick(x == 0, -infinity_f32, pick(x < 0, nan_f32, x));
  f32 rest = pick((x > 0) & (x < infinity_f32), pick(tiny, -23, 0), odd);
  $0 parts = {e + rest, from_bits_f32(bits - ((u32)e << 23)) - 1};
  return parts;
}

//: log_base
// The logarithm to a base, given those of 2 and of e.
INLINE f32 $0(f32 x, f32 of_2, f64 of_e) {
  octaves parts = in_octaves(x);
  f32 f = parts.f, square = f * f;
  f32 high = mad_f32(mad_f32(f, 0.087367214f, -0.14309621f), square, mad_f32(f, 0.14918263f, -0.16570264f));
  f32 low = mad_f32(mad_f32(f, 0.19962025f, -0.25001764f), square, mad_f32(f, 0.3333395f, -0.4999999f));
  f32 sum = mad_f32(high, square * square, low);
  return mad_f32(parts.e, of_2, mad_f32(sum, square, f) * (f32)of_e);
}

//: log | f32
INLINE f32 $0(f32 x) { return log_base(x, LN2, 1); }

//: log2 | f32
INLINE f32 $0(f32 x) { return log_base(x, 1, 1 / LN2); }

//: log10 | f32
INLINE f32 $0(f32 x) { return log_base(x, LN2 / LN10, 1 / LN10); }

//: wide_log2
// Good to 29 bits. log(1 + f) is 2 * atanh(s), in whose series only the first term needs a double.
INLINE f64 $0(f32 x) {
  octaves parts = in_octaves(x);
  f64 s = parts.f / (parts.f + 2.0);
  f32 q = (f32)s * (f32)s, tail = mad_f32(mad_f32(q, 0.14935927f, 0.1998877f), q, 0.33333388f) * q;
  return mad_f64(s, mad_f64(tail, 2 / LN2, 2 / LN2), parts.e);
}

//: pow | f32
INLINE f32 $0(f32 x, f32 y) {
  f32 size = fabs_f32(x), power = wide_exp2(y * wide_log2(size));
  u1 whole = floor_f32(y) == y;
  power = pick((y == 0) | (x == 1) | ((size == 1) & whole), 1, power);
  power = copysign_f32(power, pick(whole & is_odd_f32(y), x, 1));
  return pick((x < 0) & (size < infinity_f32) & !whole, nan_f32, power);
}
