//! USM on an OpenCL driver that has only SVM: PoCL, under a layer that hides its USM.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::{Kit, Rig};

use crate::dist::{self, Stack, isolated};
use crate::outcome::Outcome;
use crate::{checkout, sycl};

/// The macros that pick the finest grain of SVM in `drivers/svm_only.c`.
const COARSE: &str = "COARSE";
const FINE: &str = "FINE";

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::new();
    // The first program has only device USM.
    for (grain, program) in [(COARSE, "split_k_gemm"), (FINE, "usm_pipeline")] {
        let group = format!("svm::{}", grain.to_lowercase());
        tests.extend(tests! { group, (grain): the_suites_tests_of_usm_pass });
        tests.extend(tests! { group, (grain, program): a_sycl_program_passes });
    }
    tests
}

/// Runs a command that has PoCL's rig, under the layer.
fn run(grain: &str, command: &mut Command, scratch: &Path) -> Result<Outcome> {
    let (layer, mut cc) = (scratch.join("libsvm_only.so"), isolated("cc", scratch));
    cc.args(["-shared", "-fPIC", "-D", grain, "-I"]).arg(Kit::Basics.install()?.join("include"));
    Outcome::of_success(cc.arg("-o").arg(&layer).arg(checkout("e2e/drivers/svm_only.c")))?;
    Outcome::of_success(command.env("OPENCL_LAYERS", layer))
}

fn the_suites_tests_of_usm_pass(grain: &str, scratch: &Path) -> Result<()> {
    let mut suite = isolated(dist::folder()?.join("bin/unirt-cts"), scratch);
    Rig::OpenClPocl.apply(suite.args(["--device", "opencl:0", "--verbose", "usm"]))?;
    let outcome = run(grain, &mut suite, scratch)?;
    let lacks = |query| outcome.stdout.contains(query);
    outcome.expect(!lacks("USM_DEVICE_SUPPORT"), "device USM")?;
    outcome.expect(lacks("USM_HOST_SUPPORT") == (grain == COARSE), "host USM with fine grain alone")
}

fn a_sycl_program_passes(grain: &str, name: &str, scratch: &Path) -> Result<()> {
    let mut command = Stack::Unirt.command(Rig::OpenClPocl, &sycl::program(name)?, scratch)?;
    let outcome = run(grain, &mut command, scratch)?;
    outcome.passes(name)?;
    outcome.says("a kernel reaches all SVM")
}
