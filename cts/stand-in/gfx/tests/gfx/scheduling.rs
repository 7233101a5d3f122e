//! Barriers, calls, and kernels that wait.

use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use unirt_gfx::Cause;

use crate::bench::{BOTH, Bench};

/// Loops until the first word of memory is `value`.
fn wait_for(value: usize) -> String {
    format!(
        "v_mov_b32 v2, 0
         again: global_load_dword v3, v2, s[0:1] sc1|glc
         v_cmp_ne_u32 vcc|vcc_lo , {value}, v3; s_cbranch_vccnz again"
    )
}

#[test]
fn a_barrier_waits_for_every_wave_of_a_short_work_group() {
    let body = "v_lshlrev_b32 v8, 2, v0; ds_write_b32 v8, v1; s_barrier
                v_mov_b32 v8, 0; ds_read_b32 v4, v8 offset:4*129";
    for arch in BOTH {
        let results = Bench { group_size: 256, ..Bench::zeros(arch, 256 + 130) }.run(body).unwrap();
        let expected = (0..256 + 130).map(|item| [16 * (item / 256 * 256 + 129), 0, 0, 0]);
        assert_eq!(results, Vec::from_iter(expected));
    }
}

#[test]
fn a_call_returns() {
    let body = "s_getpc_b64 s[8:9]; s_branch start
                v_lshlrev_b32 v4, 1, v4; s_setpc_b64 s[30:31]
                start: s_add_u32 s8, s8, 4; s_addc_u32 s9, s9, 0
                s_swappc_b64 s[30:31], s[8:9]; s_swappc_b64 s[30:31], s[8:9]";
    for arch in BOTH {
        assert_eq!(Bench::new(arch, [[3; 4]]).run(body).unwrap(), [[12, 3, 3, 3]]);
    }
}

#[test]
fn work_groups_can_wait_for_each_other() {
    for (arch, (groups, is_cooperative)) in BOTH.into_iter().zip([(300, true), (8, false)]) {
        let arrive = "v_mov_b32 v2, 0; v_mov_b32 v3, 1; global_atomic_add v2, v3, s[0:1]";
        let bench = Bench { group_size: 1, is_cooperative, ..Bench::zeros(arch, groups) };
        let results = bench.run_alone(&format!("{arrive}; {}", wait_for(groups))).unwrap();
        assert_eq!(results[0][0], groups as u32);
    }
}

#[test]
fn a_kernel_can_interrupt_the_host_and_wait_for_its_answer() {
    for arch in BOTH {
        let bench = Bench::zeros(arch, 1);
        let body = format!("s_sendmsg sendmsg(MSG_INTERRUPT); {}; v_mov_b32 v5, v3", wait_for(7));
        thread::scope(|scope| {
            let kernel = scope.spawn(|| bench.run(&body));
            while bench.interrupts.load(SeqCst) == 0 && !kernel.is_finished() {
                thread::yield_now();
            }
            bench.memory[0][0].store(7, SeqCst);
            assert_eq!(kernel.join().unwrap().unwrap(), [[0, 7, 0, 0]]);
        });
    }
}

#[test]
fn an_endless_kernel_can_be_cancelled() {
    for (arch, body) in
        BOTH.into_iter().zip(["again: s_branch again", "again: s_barrier; s_branch again"])
    {
        let bench = Bench { is_cancelled: true.into(), ..Bench::zeros(arch, 64) };
        assert_eq!(bench.run(body).unwrap_err().cause, Cause::Cancelled);
    }
}
