//! EXEC, and the instructions that reach across lanes. `v4` starts as 99.

use unirt_gfx::Arch::*;

use crate::bench::{BOTH, check_lanes};

/// Runs `body` in the odd lanes only.
fn in_odd_lanes(body: &str) -> String {
    format!(
        "v_and_b32 v8, 1, v0; v_cmp_eq_u32 vcc|vcc_lo , 1, v8
         s_and_saveexec_b64|s_and_saveexec_b32 s[8:9]|s8 , vcc|vcc_lo
         {body}
         s_mov_b64|s_mov_b32 exec|exec_lo , s[8:9]|s8"
    )
}

#[test]
fn inactive_lanes_keep_their_registers_and_do_not_vote() {
    for arch in BOTH {
        let body = in_odd_lanes("v_cmp_eq_u32 vcc|vcc_lo , v0, v0; v_mov_b32 v4, vcc_lo");
        check_lanes(arch, &body, |lane| if lane % 2 == 1 { 0xaaaa_aaaa } else { 99 });
    }
}

#[test]
fn a_permute_wraps_round_the_wave_and_reads_inactive_lanes_as_zero() {
    for (arch, size) in [(Gfx942, 64), (Gfx1100, 32)] {
        let next = |lane| lane / size * size + (lane + 1) % size;
        let pull = "v_lshlrev_b32 v9, 2, v0; ds_bpermute_b32 v4, v9, v0 offset:4";
        check_lanes(arch, pull, next);
        check_lanes(arch, &in_odd_lanes(pull), |lane| if lane % 2 == 1 { 0 } else { 99 });
        let push = "v_lshlrev_b32 v9, 2, v0; ds_permute_b32 v4, v9, v0 offset:4";
        check_lanes(arch, push, |lane| lane / size * size + (lane + size - 1) % size);
    }
}

#[test]
fn lanes_are_counted_read_and_written() {
    for (arch, size) in [(Gfx942, 64), (Gfx1100, 32)] {
        let count = "v_mbcnt_lo_u32_b32 v4, -1, 0; v_mbcnt_hi_u32_b32 v4, -1, v4";
        check_lanes(arch, count, |lane| lane % size);
        let first = in_odd_lanes("v_readfirstlane_b32 s10, v0") + "; v_writelane_b32 v4, s10, 2";
        check_lanes(arch, &first, |lane| if lane % size == 2 { lane - 1 } else { 99 });
    }
}

#[test]
fn dpp_leaves_a_lane_with_no_source_unless_it_has_bound_control() {
    for arch in BOTH {
        let shifted = |edge| move |lane| if lane % 16 < 2 { edge } else { lane - 2 };
        check_lanes(arch, "v_mov_b32_dpp v4, v0 row_shr:2", shifted(99));
        check_lanes(arch, "v_mov_b32_dpp v4, v0 row_shr:2 bound_ctrl:1", shifted(0));
        let body = "v_xor_b32_dpp v4, v0, v0 quad_perm:[1,0,3,2] bank_mask:0x1";
        check_lanes(arch, body, |lane| if lane % 16 < 4 { 1 } else { 99 });
    }
    let broadcast = "v_mov_b32_dpp v4, v0 row_bcast:15 row_mask:0xa";
    check_lanes(Gfx942, broadcast, |lane| if lane & 16 == 0 { 99 } else { lane / 16 * 16 - 1 });
    let other_row = "v_permlanex16_b32 v4, v0, -1, -1";
    check_lanes(Gfx1100, other_row, |lane| lane ^ 16 | 15);
}
