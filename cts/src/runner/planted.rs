//! Tests that misbehave on purpose, to show what the runner survives. `--planted` selects them.

use std::{process, thread};

use crate::{harness::prelude::*, system::crash};

pub const TESTS: &[Test] = tests![
    prints_its_process: Smoke,
    is_unsupported,
    is_skipped,
    prints_an_answer,
    fails: Lifecycle,
    hangs,
    crashes,
    panics,
    exits,
    floods_its_output,
    starts_the_loader: Isolated,
    crashes_at_exit: Isolated,
    hangs_at_exit: Isolated,
    comes_last,
    is_nightly: Nightly,
    loses_a_kernel: Nightly,
    loses_a_kernel_and_fails: Nightly,
    loses_a_kernel_and_crashes: Nightly,
    loses_a_kernel_in_an_earlier_case: Nightly,
    loses_no_kernel_but_data: Nightly,
];

fn prints_its_process(env: &Env) -> Outcome {
    check!(env.device != DeviceHandle::NULL);
    print!("{}", process::id());
    Ok(())
}

use self::{prints_its_process as comes_last, prints_its_process as is_nightly};

fn is_unsupported(env: &Env) -> Outcome {
    prints_its_process(env)?;
    Err(Stop::Unsupported("a planted feature".into()))
}

fn is_skipped(env: &Env) -> Outcome {
    prints_its_process(env)?;
    Err(Stop::Skipped("a planted lack".into()))
}

/// Through C's buffered stream, as a driver would.
fn prints_an_answer(_: &Env) -> Outcome {
    // SAFETY: the text is a C string.
    unsafe { libc::puts(cr#"{"Err":{"Failed":"forged"}}"#.as_ptr()) };
    Ok(())
}

fn fails(env: &Env) -> Outcome {
    prints_its_process(env)?;
    fail!("planted <&\"\x1b[2J]]>")
}

fn hangs(_: &Env) -> Outcome {
    hang();
    Ok(())
}

fn crashes(_: &Env) -> Outcome {
    eprintln!("last words");
    crash();
    Ok(())
}

fn panics(_: &Env) -> Outcome {
    panic!("a planted panic")
}

fn exits(_: &Env) -> Outcome {
    process::exit(0)
}

fn floods_its_output(_: &Env) -> Outcome {
    loop {
        println!("{:1000}", "flood");
    }
}

fn starts_the_loader(env: &Env) -> Outcome {
    check_eq!(env.device, DeviceHandle::NULL);
    println!("not started");
    prints_its_process(&Env::start()?)
}

fn crashes_at_exit(_: &Env) -> Outcome {
    at_exit(crash)
}

fn hangs_at_exit(_: &Env) -> Outcome {
    at_exit(hang)
}

fn at_exit(handler: extern "C" fn()) -> Outcome {
    // SAFETY: the handler is part of this program.
    check_eq!(unsafe { libc::atexit(handler) }, 0);
    Ok(())
}

extern "C" fn hang() {
    loop {
        thread::park();
    }
}

/// The mock loader skips a kernel at each flush.
fn loses_a_kernel(_: &Env) -> Outcome {
    ok!(urQueueFlush(QueueHandle::NULL));
    loses_data()
}

fn loses_data() -> Outcome {
    check_computed!([0], [1]);
    check_computed_eq!(0, 1);
    check!(computed(false));
    Ok(())
}

fn loses_a_kernel_and_fails(env: &Env) -> Outcome {
    loses_a_kernel(env)?;
    check_same!([0], [2]);
    Ok(())
}

fn loses_a_kernel_and_crashes(env: &Env) -> Outcome {
    loses_a_kernel(env).and_then(|()| crashes(env))
}

fn loses_a_kernel_in_an_earlier_case(env: &Env) -> Outcome {
    loses_a_kernel(env)?;
    stand_in::new_case();
    loses_data()
}

fn loses_no_kernel_but_data(_: &Env) -> Outcome {
    loses_data()
}
