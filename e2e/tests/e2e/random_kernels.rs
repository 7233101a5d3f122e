//! Random C++ kernels, compiled by icpx, give the host's results wherever our translator runs them.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::{Rig, compile_random_sycl};
use unirt_random::LEVELS;

use crate::dist::Stack;
use crate::outcome::Outcome;
use crate::test;

const RIGS: [Rig; 3] = [Rig::NativeCpu, Rig::CudaSim, Rig::HipRocm];
const USUAL: Range<u64> = 0..3;
const NIGHTLY: Range<u64> = 0..2000;
const PER_PROGRAM: u64 = 50;

pub fn tests() -> Vec<Trial> {
    let nightly = NIGHTLY.step_by(PER_PROGRAM as usize).map(|first| first..first + PER_PROGRAM);
    let mut tests = Vec::new();
    for seeds in [USUAL].into_iter().chain(nightly) {
        for level in LEVELS {
            let name = format!("random::{}::{seeds:?}", level.trim_start_matches('-'));
            let is_nightly = seeds != USUAL;
            let seeds = seeds.clone();
            let trial = test(name, move |scratch| kernels_pass(seeds, level, scratch));
            tests.push(trial.with_ignored_flag(is_nightly));
        }
    }
    tests
}

fn kernels_pass(seeds: Range<u64>, level: &str, scratch: &Path) -> Result<()> {
    let program = compile_random_sycl(seeds, level)?;
    RIGS.into_iter().try_for_each(|rig| {
        Outcome::of(&mut Stack::Unirt.command(rig, &program, scratch)?)?.passes("random")
    })
}
