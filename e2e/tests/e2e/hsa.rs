//! What the stand-in for AMD's HSA runtime refuses. These show that a test on `hip-rocm` can fail.

use std::path::Path;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::Rig;

use crate::checkout;
use crate::dist::{self, unirt};
use crate::outcome::Outcome;

pub fn tests() -> Vec<Trial> {
    Vec::from(tests! { "hsa", ():
        a_kernel_reaches_only_what_its_gpu_has_mapped,
        an_unknown_gpu_ends_the_process,
    })
}

fn a_kernel_reaches_only_what_its_gpu_has_mapped(scratch: &Path) -> Result<()> {
    let program = dist::c_program("e2e/rocm/stray.c", scratch)?;
    let launch = |memory| {
        let mut command = dist::isolated(program.get_program(), scratch);
        Rig::HipRocm.apply(command.arg(checkout("examples/c/saxpy.spv")).arg(memory))?;
        // A pool would put other allocations beside this one.
        Outcome::of(command.env("UNIRT_POOL_SIZE", "0"))
    };
    for memory in ["own", "enabled-peer"] {
        launch(memory)?.passes("stray")?;
    }
    for memory in ["pageable", "overrun", "peer"] {
        let outcome = launch(memory)?;
        outcome.expect(!outcome.status.success(), "a failure")?;
        outcome.says("memory access fault by node 1 (gfx942) in kernel0_saxpy.kd")?;
    }
    Ok(())
}

fn an_unknown_gpu_ends_the_process(scratch: &Path) -> Result<()> {
    let mut ls = unirt(&["ls"], scratch)?;
    Rig::HipRocm.apply(&mut ls)?;
    Outcome::of(ls.env("UNIRT_SIM_GPUS", "gfx90a"))?
        .says("UNIRT_SIM_GPUS is \"gfx90a\", and must be")
}
