//! LDS, scratch, flat addresses and atomics.

use crate::bench::{BOTH, Bench, check_lanes};

#[test]
fn a_flat_address_reaches_lds_and_each_lanes_own_scratch() {
    let through = |aperture: &str, offset: &str| {
        format!(
            "s_mov_b64 s[8:9], {aperture}; v_mov_b32 v9, s9; v_mov_b32 v8, {offset}
             flat_store_dword v[8:9], v0"
        )
    };
    for arch in BOTH {
        let scratch =
            through("src_private_base", "8") + "; scratch_load_dword v4, off, off offset:8";
        check_lanes(arch, &scratch, |lane| lane);
        let lds = through("src_shared_base", "v1") + "; ds_read_b32 v4, v1";
        check_lanes(arch, &lds, |lane| lane);
    }
}

#[test]
fn a_load_of_two_lds_words_may_overwrite_its_address() {
    for arch in BOTH {
        let body = "ds_write_b128 v1, v[4:7]; v_mov_b32 v4, v1; ds_read2_b32 v[4:5], v4 offset0:3 offset1:2";
        assert_eq!(Bench::new(arch, [[1, 2, 3, 4]]).run(body).unwrap(), [[4, 3, 3, 4]]);
    }
}

#[test]
fn small_loads_extend_their_values_or_keep_the_other_half() {
    let body = "global_load_sbyte v5, v1, s[0:1]; global_load_ushort v6, v1, s[0:1] offset:1
                global_load_sbyte_d16_hi v7, v1, s[0:1]";
    for arch in BOTH {
        let results = Bench::new(arch, [[0xff_0180, 0, 0, 0x1_0007]]).run(body).unwrap();
        assert_eq!(results, [[0xff_0180, 0xffff_ff80, 0xff01, 0xff80_0007]]);
    }
}

#[test]
fn atomics_of_one_wave_see_each_other() {
    let body = "v_mov_b32 v2, 0; v_mov_b32 v3, 1; v_sub_u32|v_sub_nc_u32 v4, 9, v0
                global_atomic_add v2, v3, s[0:1]
                global_atomic_smin v2, v4, s[0:1] offset:4
                global_atomic_umax v2, v4, s[0:1] offset:8
                v_mov_b32 v4, 1.0; global_atomic_add_f32 v2, v4, s[0:1] offset:12";
    for arch in BOTH {
        let results = Bench::zeros(arch, 64).run_alone(body).unwrap();
        assert_eq!(results[0], [64, -54_i32 as u32, u32::MAX, 64_f32.to_bits()]);
    }
}

#[test]
fn the_two_sets_give_the_operands_of_an_lds_exchange_in_opposite_orders() {
    let body = "ds_write_b32 v1, v4; ds_cmpst_rtn_b32|ds_cmpstore_rtn_b32 v6, v1, v4,|v5, v5|v4
                ds_read_b32 v7, v1";
    for arch in BOTH {
        assert_eq!(Bench::new(arch, [[1, 2, 0, 0]]).run(body).unwrap(), [[1, 2, 1, 2]]);
    }
}
