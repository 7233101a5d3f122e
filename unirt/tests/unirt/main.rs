//! The crate, as a program uses it. `rigs` runs the tests in `on_device` again on each test driver.

mod kernels;
mod rigs;
mod saxpy;
mod with_vulkan;

use std::fmt::Debug;

use unirt::{ErrorKind, Result};

#[track_caller]
fn refused<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.message().contains(words), "{error:?}");
}

mod on_device {
    mod allocations;
    mod api;
    mod features;
    mod soundness;

    use unirt::{Device, Kernel, Program, Queue};

    const CHECKS: &[u8] = include_bytes!("../kernels/checks.spv");

    fn queue() -> Queue {
        Queue::new(&Device::preferred().unwrap()).unwrap()
    }

    fn kernel(queue: &Queue, name: &str) -> Kernel {
        Program::new(queue.context(), CHECKS).unwrap().kernel(name).unwrap()
    }
}
