//! Where unirt departs from `ur_api.h` when libsycl is in the process. Each test checks the state
//! that it finds, so the suite is run in both. The test of empty ranges is in `launch_errors`.

use super::program_symbols::{COUNTERS, GLOBALS};
use crate::harness::{
    commands::{On, source, target},
    digits::Digits,
    prelude::*,
    process::has_libsycl,
    record::Mode,
};

pub const TESTS: &[Test] = tests![
    an_empty_launch_keeps_its_place_in_the_order: Hardening,
    rows_may_end_short_of_a_whole_pitch: Hardening,
    the_2d_fill_is_denied_but_works: Hardening,
    a_kernel_may_be_its_own_alternative: Hardening,
    setting_up_a_device_global_waits_for_the_queue: Hardening,
];

/// `with` if libsycl is loaded, and otherwise `without`.
fn either<T>(with: T, without: T) -> T {
    if has_libsycl() { with } else { without }
}

fn an_empty_launch_keeps_its_place_in_the_order(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let (gate, gated) = other.host_task_gate()?;
    let mut event = EventHandle::NULL;
    let status =
        bench.try_launch(*digits.kernel, Grid::of(&[0]), &digits.args(1), &[*gated], &mut event)?;
    check_eq!(status, either(Status::SUCCESS, Status::ERROR_INVALID_WORK_DIMENSION));
    if status == Status::SUCCESS {
        bench.holds_back(*Owned::new(event)?)?;
    }
    gate.open();
    check_computed_eq!(digits.read()?, 0);
    other.finish()
}

fn rows_may_end_short_of_a_whole_pitch(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, usm, mut seen) = (On::new(&bench), bench.usm(UsmType::DEVICE, b"ab..cd")?, *b"....");
    let status = on.memcpy_2d(true, target(&mut seen), 2, usm.at(0), 4, 2, 2)?;
    check_eq!(
        (status, &seen),
        either((Status::SUCCESS, b"abcd"), (Status::ERROR_INVALID_SIZE, b"...."))
    );
    let status = on.memcpy_2d(true, usm.at(0), 4, source(b"wxyz"), 2, 2, 2)?;
    check_eq!(status, either(Status::SUCCESS, Status::ERROR_INVALID_SIZE));
    // The last row itself must fit.
    statuses! { ERROR_INVALID_SIZE: on.memcpy_2d(true, usm.at(1), 4, source(b"1234"), 2, 2, 2); }
    check_same!(usm.read()?, either(b"wx..yz", b"ab..cd"));
    Ok(())
}

fn the_2d_fill_is_denied_but_works(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let is_claimed =
        query!(bool, urContextGetInfo(*bench.context, ContextInfo::USM_FILL2D_SUPPORT));
    check_eq!(is_claimed, !has_libsycl());
    let usm = bench.usm(UsmType::DEVICE, b"........")?;
    statuses! { SUCCESS: On::new(&bench).usm_fill_2d(usm.at(0), 4, 2, source(b"ab"), 2, 2); }
    check_computed!(usm.read()?, b"ab..ab..");
    Ok(())
}

fn a_kernel_may_be_its_own_alternative(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let digits = Digits::new(&bench)?;
    let recorded = bench.record(Mode::UPDATABLE, |at| {
        let status = at.launch(*digits.kernel, Digits::GRID, &digits.args(1), &[*digits.kernel])?;
        check_eq!(status, either(Status::SUCCESS, Status::ERROR_INVALID_VALUE));
        digits.record(at, 2)
    })?;
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, either(12, 2));
    Ok(())
}

/// libsycl writes an address there, with no wait list.
fn setting_up_a_device_global_waits_for_the_queue(env: &Env) -> Outcome {
    needs!(env.claims(DeviceInfo::GLOBAL_VARIABLE_SUPPORT)?, "global variables");
    let bench = env.bench()?;
    let (program, on, mut seen) = (bench.build(GLOBALS)?, On::new(&bench), [0; 8]);
    let write = || on.write_global(*program, COUNTERS, false, 8, 0, source(b"8 bytes."));
    let (gate, _) = bench.host_task_gate()?;
    let written = if has_libsycl() { gate.blocks(write) } else { gate.does_not_block(write) };
    statuses! { SUCCESS: written; }
    gate.open();
    statuses! { SUCCESS: on.read_global(*program, COUNTERS, true, 8, 0, target(&mut seen)); }
    check_same!(seen, b"8 bytes.");
    Ok(())
}
