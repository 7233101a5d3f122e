//! AMD's HIP runtime and hipRTC over the stand-in for the HSA runtime.

use std::process::Command;

use anyhow::Result;

use crate::{Kit, Rig, prepend_path, sim};

const STAND_IN: &str = "libunirt_hsa.so";

/// ROCm needs newer ones than the machine may have, and Python loads the machine's before it.
const CXX_LIBRARIES: [&str; 2] = ["libstdc++.so.6", "libgcc_s.so.1"];

/// Has `command` find AMD's libraries, and the stand-in below them.
pub(crate) fn show(command: &mut Command) -> Result<()> {
    command.env("ROCM_PATH", Kit::Hip.install()?);
    Kit::Basics.show_libraries(&CXX_LIBRARIES, command)?;
    // HIP's run path leads to the real HSA runtime, unless a library of that name is loaded already.
    // `LD_PRELOAD` has no way to escape a space in a path.
    let folder = sim::install_as(Rig::HipRocm.name(), "unirt-hsa", &[STAND_IN])?;
    prepend_path(command, "LD_LIBRARY_PATH", &folder)?;
    prepend_path(command, "LD_PRELOAD", STAND_IN.as_ref())
}

/// Has `command` compile with ROCm 7's compiler. On the rig, it also runs on HIP 6.4.
pub fn use_rocm_7(command: &mut Command) -> Result<()> {
    let kit = Kit::Rocm7.install()?;
    prepend_path(command.env("ROCM_PATH", &kit), "LD_LIBRARY_PATH", &kit.join("lib"))?;
    Kit::Basics.show_libraries(&CXX_LIBRARIES, command)
}
