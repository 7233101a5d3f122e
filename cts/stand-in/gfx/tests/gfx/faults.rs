//! What ends a dispatch early.

use unirt_gfx::Arch::*;
use unirt_gfx::Cause;

use crate::bench::{BOTH, Bench, LDS_SIZE, SCRATCH_SIZE};

#[track_caller]
fn check_fault(bench: &Bench, body: &str, words: &str) {
    let message = bench.run(body).unwrap_err().to_string();
    assert!(message.contains(words), "{:?}: {body}: {message}", bench.arch);
}

#[test]
fn an_unknown_instruction_or_modifier_is_named_if_it_is_reached() {
    for bench in BOTH.map(|arch| Bench::zeros(arch, 1)) {
        check_fault(
            &bench,
            "v_cubeid_f32 v4, v5, v6, v7",
            "not support this instruction, at `v_cubeid",
        );
        check_fault(
            &bench,
            "v_add_f32 v4, v5, v6 mul:2",
            "not support this instruction, at `v_add_f32",
        );
        check_fault(&bench, ".long -1, -1", "no instruction");
        bench.run("s_branch after; v_cubeid_f32 v4, v5, v6, v7; after:").unwrap();
    }
}

#[test]
fn a_trap_ends_the_dispatch() {
    for arch in BOTH {
        let fault = Bench::zeros(arch, 1).run_alone("s_nop 0; s_trap 2").unwrap_err();
        assert_eq!((fault.cause, fault.offset, &*fault.instruction), (Cause::Trap, 68, "s_trap 2"));
    }
}

#[test]
fn an_access_must_end_in_mapped_memory() {
    for bench in BOTH.map(|arch| Bench::zeros(arch, 1)) {
        let end = bench.memory.as_ptr_range().end as u64;
        for body in
            ["global_load_dword v4, v1, s[0:1] offset:13", "s_load_dwordx2 s[8:9], s[0:1], 12"]
        {
            let cause = bench.run(body).unwrap_err().cause;
            assert_eq!(cause, Cause::Memory { address: end, is_write: false });
        }
        check_fault(&bench, "s_mov_b64 s[8:9], 0; s_setpc_b64 s[8:9]", "may not read address 0x0");
        check_fault(&Bench { is_writable: false, ..bench }, "", "may not write");
    }
}

#[test]
fn an_access_must_end_in_lds_scratch_or_the_vgprs() {
    let lds = |offset| format!("ds_read_b32 v4, v1 offset:{offset}");
    let scratch = |offset| format!("scratch_store_dword off, v4, off offset:{offset}");
    for bench in BOTH.map(|arch| Bench::zeros(arch, 1)) {
        bench
            .run(&format!("{}; {}; v_mov_b32 v31, 0", lds(LDS_SIZE - 4), scratch(SCRATCH_SIZE - 4)))
            .unwrap();
        check_fault(&bench, &lds(LDS_SIZE - 3), "bytes of LDS");
        check_fault(&bench, &scratch(SCRATCH_SIZE - 3), "bytes of scratch");
        check_fault(&bench, "v_mov_b32 v32, 0", "more VGPRs");
        check_fault(&bench, "global_atomic_add v1, v4, s[0:1] offset:2", "not aligned");
    }
}

#[test]
fn only_some_atomics_work_over_pcie() {
    for (arch, name, scope, works) in [
        (Gfx1100, "add", "", true),
        (Gfx1100, "swap", "", true),
        (Gfx1100, "smin", "", false),
        (Gfx1100, "or", "", false),
        (Gfx1100, "add_f32", "", false),
        (Gfx942, "add", "sc1", true),
        (Gfx942, "or", "", true),
        (Gfx942, "or", "sc1", false),
        (Gfx942, "add_f32", "sc1", false),
    ] {
        let body = format!("global_atomic_{name} v1, v4, s[0:1] {scope}");
        Bench::zeros(arch, 1).run(&body).unwrap();
        let remote = Bench { is_over_pcie: true, ..Bench::zeros(arch, 1) };
        match works {
            true => drop(remote.run(&body).unwrap()),
            false => check_fault(&remote, &body, "over PCIe"),
        }
    }
}
