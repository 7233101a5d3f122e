//! What is compared: expressions of OpenCL C, with the error that the specification allows.
//!
//! An expression is about a type `T`, whose signed and unsigned integers are `S` and `U`. It has
//! `x`, `y`, `z` and the vectors `v` and `w` of that type, the array `xs` that `x` came from at
//! `i`, and an int `n`. It may assign to `t`, `k`, and the arrays `ts` and `hs`.

use crate::number::Number::{self, *};

pub struct Case {
    pub expression: String,
    pub result: Number,
    pub ulps: u64,
    /// What Intel's driver computes in its place, where its own function breaks the specification.
    pub reference: Option<String>,
}

struct Cases(Vec<Case>);

impl Cases {
    /// A case for each name, which takes the place of `@`.
    fn add(&mut self, result: Number, ulps: u64, pattern: &str, names: &str) {
        self.0.extend(names.split(' ').map(|name| Case {
            expression: pattern.replace('@', name),
            result,
            ulps,
            reference: None,
        }));
    }

    fn exact(&mut self, result: Number, expressions: &[&str]) {
        expressions.iter().for_each(|expression| self.add(result, 0, expression, ""));
    }

    fn instead(&mut self, expression: &str, reference: &str) {
        let case = self.0.iter_mut().find(|case| case.expression == expression);
        case.expect("a listed expression").reference = Some(reference.into());
    }
}

const INT: Number = Signed(32);
const MODES: &str = " _rte _rtz _rtp _rtn";

pub fn cases(ty: Number) -> Vec<Case> {
    let mut cases = Cases(Vec::new());
    if let Float(_) = ty {
        math(&mut cases, ty);
        common(&mut cases, ty);
        conversions(&mut cases, ty);
    } else {
        integers(&mut cases, ty);
    }
    for to in [16, 32, 64].map(Float) {
        cases.add(to, 0, &format!("convert_{}@(x)", to.name()), MODES);
    }
    cases.exact(
        ty,
        &[
            "bitselect(x, y, z)",
            "select(x, y, as(S)(z))",
            "select(v, w, as(V(S, 4))(w.wzyx))[i & 3]",
            "shuffle(v, (V(U, 2))(n, i)).x",
            "shuffle(v, (V(U, 2))(6, 1)).x",
            "shuffle2(v, w, (V(U, 4))(i)).z",
            "(prefetch(xs, 4), vload3(i / 4, xs)[i % 3])",
            "vload8(i / 16, xs + 1).s5",
            "(vstore3(v.xyz, 1, ts), ts[3 + i % 3])",
        ],
    );
    corrections(&mut cases, ty);
    cases.0
}

fn math(cases: &mut Cases, ty: Number) {
    let mut add = |ulps: u64, pattern, names| {
        let for_half = if ulps == 16 { 4 } else { ulps.min(2) };
        cases.add(ty, if ty == Float(16) { for_half } else { ulps }, pattern, names);
    };
    add(0, "@(x)", "ceil fabs floor logb rint round trunc");
    add(if ty == Float(32) { 3 } else { 0 }, "@(x)", "sqrt");
    add(2, "@(x)", "cbrt log1p rsqrt");
    add(3, "@(x)", "exp exp2 exp10 expm1 log log2 log10");
    add(4, "@(x)", "acos acosh asin asinh cos cosh cospi sin sinh sinpi");
    add(5, "@(x)", "acospi asinpi atan atanh atanpi tan tanh");
    add(6, "@(x)", "tanpi");
    // OpenCL sets no bound for lgamma.
    add(16, "@(x)", "erf erfc tgamma lgamma");
    add(0, "@(x, y)", "copysign fdim fmod nextafter remainder");
    add(4, "@(x, y)", "hypot");
    add(6, "@(x, y)", "atan2 atan2pi");
    add(16, "@(x, y)", "pow powr");
    add(0, "@(x, n)", "ldexp");
    add(16, "@(x, n)", "pown rootn");
    add(0, "@(x, y, z)", "fma");
    // Between zeros of both signs these may give either.
    add(0, "x == 0 && y == 0 ? 0 : @(x, y)", "fmax fmin maxmag minmag");
    add(0, "@(x, &t)", "fract modf");
    add(0, "(@(x, &t), t)", "fract modf");
    add(4, "@", "sincos(x,&t) (sincos(x,&t),t)");
    add(16, "@(x, &k)", "lgamma_r");
    add(0, "@", "frexp(x,&k) remquo(x,y,&k) nan(as(U)(x)) (modf(v,&w),w.z)");
    cases.exact(
        INT,
        &[
            "ilogb(x)",
            "(frexp(x, &k), k)",
            "(remquo(x, y, &k), k % 128)",
            "(lgamma_r(x, &k), isfinite(x) ? k : 0)",
            "(t = x * y, t += z, either(mad(x, y, z), t, fma(x, y, z)))",
        ],
    );
    if ty == Float(32) {
        // They may be rough, so the reference is the exact function.
        for prefix in ["half_", "native_"] {
            let unary = "cos exp exp2 exp10 log log2 log10 rsqrt sin sqrt tan".split(' ');
            let same = unary.map(|name| format!("{name}(x)")).chain(["powr(x, y)".into()]);
            let others = [("recip(x)", "1 / x"), ("divide(x, y)", "x / y")];
            let others = others.map(|(call, exact)| (call.into(), exact.into()));
            for (call, exact) in same.map(|call| (call.clone(), call)).chain(others) {
                cases.add(ty, 16, &format!("{prefix}{call}"), "");
                cases.instead(&format!("{prefix}{call}"), &exact);
            }
        }
    }
}

/// The common, geometric and relational functions, and the operators.
fn common(cases: &mut Cases, ty: Number) {
    cases.add(ty, 0, "x @ y", "+ - *");
    cases.add(ty, if ty == Float(32) { 2 } else { 0 }, "x @ y", "/");
    cases.add(ty, 2, "@(x)", "degrees radians");
    cases.add(ty, 0, "isfinite(x) && isfinite(y) && x != y ? @(x, y) : 0", "min max");
    cases.exact(
        ty,
        &["-x", "sign(x)", "step(x, y)", "y < z && x != y && x != z ? clamp(x, y, z) : 0"],
    );
    // These bounds are absolute, so the results are moved to where an ulp has a known size.
    let absolute = if ty == Float(16) { 4 } else { 32 };
    for expression in [
        "mix(unit(x), unit(y), fabs(unit(z)))",
        "smoothstep((T)-2, unit(y), unit(x))",
        "cross(unit4(v), unit4(w))[i & 3]",
        "cross(unit4(v).xyz, unit4(w).xyz)[i % 3]",
    ] {
        cases.add(ty, absolute, &format!("(T)6 + {expression}"), "");
    }
    cases.add(ty, 3, "@", "length(x) length(v.xy) length(v) distance(v.xyz,w.xyz)");
    cases.add(ty, 4, "@", "normalize(x) normalize(v.xy).y normalize(v)[i&3]");
    if ty == Float(32) {
        let rough = "fast_length(v) fast_distance(v,w) fast_normalize(v).y";
        cases.add(ty, 8192, "(v = unit4(v) + 2, w = unit4(w), @)", rough);
    }
    cases.add(INT, 0, "@(x)", "isfinite isinf isnan isnormal signbit");
    let relations = "isequal isnotequal isgreater isgreaterequal isless islessequal \
                     islessgreater isordered isunordered";
    cases.add(INT, 0, "@(x, y)", relations);
    cases.add(INT, 0, "@(isless(v, w))", "any all");
}

fn conversions(cases: &mut Cases, ty: Number) {
    for to in [8, 16, 32, 64].into_iter().flat_map(|bits| [Signed(bits), Unsigned(bits)]) {
        let (name, limit) = (to.name(), to.bits() - u32::from(to != Unsigned(to.bits())));
        let modes = if to.bits() == 32 { MODES } else { "" };
        cases.add(to, 0, &format!("convert_{name}_sat@(x)"), modes);
        // Out of range the result is anything, but it must be computed without harm.
        let least = if to == Signed(to.bits()) { format!("-0x1p{limit}") } else { "0".into() };
        let within = format!("(double)x >= {least} && (double)x < 0x1p{limit}");
        cases.add(to, 0, &format!("select(({name})0, convert_{name}(x), ({name})({within}))"), "");
    }
    if ty != Float(16) {
        let half = Float(16);
        cases.add(half, 0, "(vstore_half@(x, 1, hs), hs[1])", MODES);
        cases.add(half, 0, "(vstore_half3@(v.xyz, 1, hs), hs[3 + i % 3])", " _rtp");
        cases.add(half, 0, "(vstorea_half3@(v.xyz, 1, hs), hs[4 + i % 3])", " _rtn");
        cases.add(Float(32), 0, "vload_half(i, (global half *)xs)", "");
        cases.add(Float(32), 0, "@(i / 4, (global half *)xs)[i % 3]", "vload_half3 vloada_half3");
    }
}

/// Where Intel's driver breaks the specification, the specification's own words stand in.
fn corrections(cases: &mut Cases, ty: Number) {
    // It does not ignore the high bits of a constant index.
    cases.instead("shuffle(v, (V(U, 2))(6, 1)).x", "z");
    if let Signed(32 | 64) | Unsigned(32 | 64) = ty {
        // It misjudges which sums fit. One that wraps is far from its rough value.
        let (wrapped, rough) = ("(T)((U)x * (U)y + (U)z)", "((double)x * y + z)");
        let fits = format!("fabs({wrapped} - {rough}) < 0x1p30");
        let limit = format!("convert_{}_sat({rough} * 4)", ty.name());
        cases.instead("mad_sat(x, y, z)", &format!("{fits} ? {wrapped} : {limit}"));
    }
    let Float(bits) = ty else { return };
    // It gives 0 for a NaN.
    cases.instead("step(x, y)", "y < x ? 0 : 1");
    // It gives a sign at the poles.
    let sign = "(lgamma_r(x, &k), isfinite(x) ? k : 0)";
    cases.instead(sign, &format!("x <= 0 && x == floor(x) ? 0 : {sign}"));
    // It gives NaN for infinite components, and for some vectors of zeros.
    let widen = if bits == 16 { "convert_float4" } else { "" };
    cases.instead("normalize(v.xy).y", &format!("(v.zw = 0, normalized(v, {widen}).y)"));
    cases.instead("normalize(v)[i&3]", &format!("normalized(v, {widen})[i & 3]"));
    // It loses the sign of a result that underflows.
    cases.instead("pown(x, n)", "copysign(pown(x, n), n & 1 ? x : (T)1)");
    if bits != 64 {
        // It does not turn NaN into 0.
        for call in ["convert_uint_sat(x)", "convert_uint_sat_rtz(x)"] {
            cases.instead(call, &format!("isnan(x) ? 0 : {call}"));
        }
    }
    if bits == 16 {
        // It has no shuffles of halves.
        cases.instead("shuffle(v, (V(U, 2))(n, i)).x", "v[n & 3]");
        cases.instead("shuffle2(v, w, (V(U, 4))(i)).z", "(i & 4 ? w : v)[i & 3]");
        // Its `fract` lacks the edge cases, and its geometry overflows and loses signs.
        let fract = "(t = fract((float)x, (float *)hs), t == 1 ? 0x1.ffcp-1h : t)";
        cases.instead("fract(x, &t)", fract);
        cases.instead("length(x)", "fabs(x)");
        cases.instead("length(v.xy)", "length(convert_float2(v.xy))");
        cases.instead("length(v)", "length(convert_float4(v))");
        let distance = "distance(convert_float3(v.xyz), convert_float3(w.xyz))";
        cases.instead("distance(v.xyz,w.xyz)", distance);
        cases.instead("normalize(x)", "isnan(x) ? x : sign(x)");
    }
}

fn integers(cases: &mut Cases, ty: Number) {
    cases.add(ty, 0, "@(x)", "abs clz ctz popcount");
    cases.add(ty, 0, "@(x, y)", "abs_diff add_sat sub_sat hadd rhadd max min mul_hi rotate");
    cases.add(ty, 0, "@(x, y, z)", "mad_hi mad_sat");
    cases.exact(ty, &["clamp(x, min(y, z), max(y, z))"]);
    cases.add(ty, 0, "(as(V(U, 4))(v) @ as(V(U, 4))(w)).x", "+ - * <<");
    cases.add(ty, 0, "(v >> w).x", "");
    // Intel's driver would trap on the divisions that give any value.
    // A compiler may take a short cut with operands whose top bits it knows to be alike.
    cases.add(ty, 0, "(T)((ulong)(int)x @ 1000)", "/ %");
    cases.add(ty, 0, "(T)((ulong)(int)x @ (((ulong)y & 0xffff) + 1))", "/ %");
    cases.add(ty, 0, "(T)((uint)(short)x @ (((uint)y & 127) + 1))", "/ %");
    cases.add(ty, 0, "(T)(((uint)x & 0xffffff) @ ((uint)y & 0xfff | 1))", "/ %");
    cases.add(ty, 0, "(T)((long)(int)x @ (long)((int)y | 1))", "/ %");
    for operator in ["/", "%"] {
        let defined = "y != 0 && y != (T)-1";
        let ours =
            format!("select((T)0, (T)(x {operator} *(volatile global T *)&ys[i]), (T)({defined}))");
        cases.exact(ty, &[&ours]);
        cases.instead(&ours, &format!("{defined} ? x {operator} y : 0"));
    }
    if ty.bits() < 64 {
        cases.exact(Signed(64), &["upsample(x, (U)y)"]);
    }
    if ty.bits() == 32 {
        cases.exact(ty, &["mul24(x >> 8, y >> 8)", "mad24(x >> 8, y >> 8, z)"]);
    }
}
