//! Results in one lane.

use unirt_gfx::Arch::{self, *};

use crate::bench::{BOTH, Bench, Words};

const ONE: u32 = 1_f32.to_bits();
const MINUS_ZERO: u32 = 1 << 31;

/// Each case has its `v4` to `v7` before, and its `v4` after.
#[track_caller]
fn check(archs: &[Arch], cases: &[(&str, Words, u32)]) {
    for (&arch, &(body, words, expected)) in
        archs.iter().flat_map(|a| cases.iter().map(move |c| (a, c)))
    {
        let result = Bench::new(arch, [words]).run(body).unwrap()[0][0];
        assert_eq!(result, expected, "{arch:?}: {body} gives {result:#x}");
    }
}

#[test]
fn integer_instructions_are_right_at_their_edges() {
    check(
        &BOTH,
        &[
            ("v_bfe_i32 v4, v5, 4, 8", [0, 0x0f80, 0, 0], -8_i32 as u32),
            ("v_bfe_i32 v4, v5, 4, 0", [1, u32::MAX, 0, 0], 0),
            ("v_ffbh_u32 v4, v5", [0; 4], u32::MAX),
            ("v_ffbh_i32 v4, v5", [0, 0xffff_0000, 0, 0], 16),
            ("v_mul_hi_i32_i24 v4, v5, v6", [0, 0x80_0000, 0x7f_ffff, 0], 0xffff_c000),
            ("v_perm_b32 v4, v5, v6, v7", [0, 0x11, 0x8000, 0x0d0c_0804], 0xff00_ff11),
            ("v_alignbit_b32 v4, v5, v6, 36", [0, 0xa, 0xb0, 0], 0xa000_000b),
            ("v_add_u32|v_add_nc_u32 v4, v5, v6 clamp", [0, u32::MAX, 2, 0], u32::MAX),
            ("v_med3_i32 v4, v5, v6, v7", [0, 5, u32::MAX, 3], 3),
            ("v_swap_b32 v4, v5; v_xor_b32 v4, v5, v4", [1, 2, 0, 0], 3),
        ],
    );
}

#[test]
fn dot_products_extend_each_source_in_its_own_way() {
    let words = [1000, 0x02ff, 0x03fe, 0];
    check(&BOTH, &[("v_dot4_u32_u8 v4, v5, v6, v4", words, 1006 + 255 * 254)]);
    check(&[Gfx942], &[("v_dot4c_i32_i8 v4, v5, v6", words, 1008)]);
    check(&[Gfx1100], &[("v_dot4_i32_iu8 v4, v5, v6, v4 neg_lo:[1,0,0]", words, 1006 - 254)]);
}

#[test]
fn scalar_instructions_set_and_read_scc() {
    let result = |body: &str| format!("{body}; v_mov_b32 v4, s8");
    let scc = |body: &str| result(&format!("{body}; s_cselect_b32 s8, 1, 0"));
    check(
        &BOTH,
        &[
            (&result("s_add_u32 s8, -1, 1; s_addc_u32 s8, 5, 0"), [0; 4], 6),
            (&result("s_sub_u32 s8, 0, 1; s_subb_u32 s8, 5, 0"), [0; 4], 4),
            (&result("s_movk_i32 s8, 0xfff0; s_mulk_i32 s8, 0xfffe"), [0; 4], 32),
            (&result("s_bfe_i32 s8, 56, 0x40002"), [0; 4], -2_i32 as u32),
            (&result("s_flbit_i32_b64 s8, 1"), [0; 4], 63),
            (&scc("s_add_i32 s8, 0x7fffffff, 1"), [0; 4], 1),
            (&scc("s_lshl_b32 s8, 2, 31"), [1; 4], 0),
            (&scc("s_mov_b32 s8, -1; s_cmpk_gt_u32 s8, 0xffff"), [0; 4], 1),
            (&scc("s_mov_b32 s8, -1; s_cmpk_gt_i32 s8, 0xffff"), [1; 4], 0),
        ],
    );
}

#[test]
fn float_instructions_are_right_at_their_edges() {
    let nan = f32::NAN.to_bits();
    check(
        &BOTH,
        &[
            ("v_min_f32 v4, v5, v6", [1, 0, MINUS_ZERO, 0], MINUS_ZERO),
            ("v_max_f32 v4, v5, v6", [0, ONE, nan, 0], ONE),
            ("v_add_f32 v4, -abs(v5), 2.0", [0, ONE | MINUS_ZERO, 0, 0], ONE),
            ("v_mul_f32 v4, v5, 4.0 clamp", [0, ONE, 0, 0], ONE),
            ("v_mul_f32 v4, v5, 1.0 clamp", [1, nan, 0, 0], 0),
            ("v_fract_f32 v4, v5", [0, MINUS_ZERO | 1, 0, 0], ONE - 1),
            ("v_rcp_f32 v4, v5", [0, 0x7f_ffff, 0, 0], f32::INFINITY.to_bits()),
            ("v_cvt_i32_f32 v4, v5", [1, nan, 0, 0], 0),
            ("v_cmp_nlt_f32 vcc|vcc_lo , v5, v5; v_mov_b32 v4, vcc_lo", [0, nan, 0, 0], 1),
            ("v_cmp_class_f32 vcc|vcc_lo , v5, v6; v_mov_b32 v4, vcc_lo", [0, 1, 1 << 7, 0], 1),
            ("v_cvt_u32_f64 v4, 0x40240000", [0; 4], 10),
            ("v_cvt_f16_f32 v4, v5", [0, 65520_f32.to_bits(), 0, 0], 0x7c00),
            ("v_cvt_f16_f32 v4, v5", [0, 9e-8_f32.to_bits(), 0, 0], 2),
            ("v_cvt_pkrtz_f16_f32 v4, v5, 1.0", [0, 1e9_f32.to_bits(), 0, 0], 0x3c00_7bff),
        ],
    );
}

#[test]
fn halves_of_registers_are_chosen_and_kept() {
    check(
        &BOTH,
        &[
            (
                "v_pk_add_f16 v4, v5, v6 op_sel:[1,0] neg_hi:[0,1]",
                [0, 0x4000_0000, 0x3c00_3c00, 0],
                0x3c00_4200,
            ),
            (
                "v_fma_mixhi_f16 v4, v5, v6, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]",
                [7, 0x4000_0000, ONE, 0],
                0x4000_0007,
            ),
            ("v_mad_u16 v4, v5, v6, 1 op_sel:[1,0,0,1]", [7, 0x2_0000, 3, 0], 0x7_0007),
        ],
    );
    check(
        &[Gfx942],
        &[
            ("v_add_f16 v4, 1.0, v5", [u32::MAX, 0x3c00, 0, 0], 0x4000),
            (
                "v_mov_b32_sdwa v4, sext(v5) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1",
                [7, 0x8000, 0, 0],
                0xff80_0007,
            ),
            (
                "v_pk_mov_b32 v[4:5], v[4:5], v[4:5] op_sel:[1,0]; v_sub_u32 v4, v4, v5",
                [1, 5, 0, 0],
                4,
            ),
            (
                "v_pk_mul_f32 v[4:5], v[6:7], 2.0 op_sel:[1,0] op_sel_hi:[1,0]",
                [0, 0, 0, ONE],
                2_f32.to_bits(),
            ),
        ],
    );
    check(
        &[Gfx1100],
        &[
            ("v_add_f16 v4, 1.0, v5", [u32::MAX, 0x3c00, 0, 0], 0xffff_4000),
            ("v_dual_mov_b32 v5, v4 :: v_dual_mov_b32 v4, v5", [1, 2, 0, 0], 2),
        ],
    );
}

#[test]
fn registers_can_be_indexed() {
    let body = "s_set_gpr_idx_on 2, gpr_idx(SRC0); v_mov_b32 v4, v5; s_set_gpr_idx_off";
    check(&[Gfx942], &[(body, [0, 1, 2, 3], 3)]);
    let body =
        "s_mov_b32 m0, 2; s_movreld_b32 s8, 5; s_movrels_b32 s9, s8; v_add3_u32 v4, s9, s9, s9";
    check(&BOTH, &[(body, [0; 4], 15)]);
    check(&[Gfx1100], &[("s_mov_b32 m0, 2; v_movrels_b32 v4, v5", [0, 1, 2, 3], 3)]);
}

/// Pairs of floats of `bits` bits. Many have short fractions, so that quotients come near ties.
fn operands(bits: u32, fraction_bits: u32) -> impl Iterator<Item = [u64; 2]> {
    let mut state = 1_u64;
    let mut next = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state ^ state >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
    };
    let mut float = move || {
        let cleared = next() as u32 % (fraction_bits + 1);
        (next() >> (64 - bits) >> cleared << cleared) ^ (next() % 2)
    };
    (0..200_000).map(move |_| [float(), float()])
}

/// Divides `v4` by `v6`, or the pairs that start there, as a compiler does.
fn divide(arch: Arch, operands: &[[u64; 2]], ty: &str) -> Vec<u64> {
    let register = |first: u32| match ty {
        "f32" => format!("v{first}"),
        _ => format!("v[{first}:{}]", first + 1),
    };
    let [top, bottom, n, d, r, e, q] = [4, 6, 8, 10, 12, 14, 16].map(register);
    let refine_reciprocal =
        format!("v_fma_{ty} {e}, -{d}, {r}, 1.0; v_fma_{ty} {r}, {e}, {r}, {r}");
    let residual = format!("v_fma_{ty} {e}, -{d}, {q}, {n}");
    let product = format!("v_mul_{ty} {q}, {n}, {r}");
    let middle = match ty {
        "f32" => format!("{product}; {residual}; v_fma_f32 {q}, {e}, {r}, {q}"),
        _ => format!("{refine_reciprocal}; {product}"),
    };
    let body = format!(
        "v_div_scale_{ty} {d}, s[8:9]|s8 , {bottom}, {bottom}, {top}
         v_div_scale_{ty} {n}, vcc|vcc_lo , {top}, {bottom}, {top}
         v_rcp_{ty} {r}, {d}; {refine_reciprocal}; {middle}; {residual}
         v_div_fmas_{ty} {q}, {e}, {r}, {q}; v_div_fixup_{ty} {top}, {q}, {bottom}, {top}"
    );
    let words = operands.iter().map(|&[a, b]| [a, a >> 32, b, b >> 32].map(|it| it as u32));
    let results = Bench::new(arch, words).run(&body).unwrap();
    results.iter().map(|words| u64::from(words[1]) << 32 | u64::from(words[0])).collect()
}

#[test]
fn division_is_rounded_correctly_over_the_whole_range() {
    let singles = Vec::from_iter(operands(32, 23));
    let doubles = Vec::from_iter(operands(64, 52));
    for arch in BOTH {
        for (pair, bits) in singles.iter().zip(divide(arch, &singles, "f32")) {
            let [a, b, got] = [pair[0], pair[1], bits].map(|it| f32::from_bits(it as u32));
            let is_right = got.total_cmp(&(a / b)).is_eq() || (got.is_nan() && (a / b).is_nan());
            assert!(is_right, "{a:e} / {b:e} is {:e}, not {got:e}", a / b);
        }
        for (pair, bits) in doubles.iter().zip(divide(arch, &doubles, "f64")) {
            let [a, b, got] = [pair[0], pair[1], bits].map(f64::from_bits);
            let is_right = got.total_cmp(&(a / b)).is_eq() || (got.is_nan() && (a / b).is_nan());
            assert!(is_right, "{a:e} / {b:e} is {:e}, not {got:e}", a / b);
        }
    }
}
