//! The leak-checking layer, on the calls that take or give up a reference under another name than
//! `Create`, `Retain` and `Release`.

use std::path::Path;

use anyhow::Result;
use libtest_mimic::Trial;
use unirt_kits::Rig;

use crate::dist;
use crate::outcome::Outcome;

pub fn tests() -> Vec<Trial> {
    let of_rig = |rig| tests! { format!("leak-checker::{rig}"), (rig): it_lists_just_what_is_kept };
    Rig::with_commands().flat_map(of_rig).collect()
}

fn it_lists_just_what_is_kept(rig: Rig, scratch: &Path) -> Result<()> {
    let mut program = dist::c_program("e2e/layers/references.c", scratch)?;
    rig.apply(program.env("UR_ENABLE_LAYERS", "UR_LAYER_LEAK_CHECKING"))?;
    let reports = |outcome: &Outcome| outcome.stderr.matches("<VALIDATION>").count();
    let tidy = Outcome::of_success(&mut program)?;
    tidy.expect(reports(&tidy) == 0, "no leak")?;

    let leaky = Outcome::of_success(program.arg("keep"))?;
    leaky.expect(reports(&leaky) == leaky.stdout.lines().count(), "a leak for each kept handle")?;
    leaky.stdout.lines().try_for_each(|kept| leaky.says(&format!("1 reference(s) to {kept},")))?;
    leaky.says("from urEventCreateExp")?;
    leaky.says("from urUSMPoolCreateExp")?;
    if rig == Rig::CudaSim {
        leaky.says("from urIPCOpenEventHandleExp")?;
        leaky.says("from urIPCOpenPhysMemHandleExp")?;
    }
    Ok(())
}
