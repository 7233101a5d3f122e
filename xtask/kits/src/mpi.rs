//! MPICH: Debian 12's packages, unpacked without root, or else conda-forge's.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::installer::Installer;
use crate::{Lock, cache_folder, make_once};

const DEBIAN: &str = include_str!("../pins/mpich-debian.txt");
const CONDA: &str = include_str!("../pins/mpich-conda.txt");

/// Returns a prefix with `bin/mpiexec.hydra`, `include/mpi.h` and `lib/libmpi*`, which is
/// installed if it is missing. Its programs need `lib` on the library path.
pub fn install_mpich() -> Result<PathBuf> {
    let prefix = cache_folder()?.join("mpich");
    make_once(&prefix, &[DEBIAN, CONDA].concat(), |lock| {
        eprintln!("Installing mpich in {}", prefix.display());
        unpack_debian(&prefix, lock).or_else(|why| {
            eprintln!("Debian's packages are not to be had ({why:#}); taking conda-forge's");
            fs::remove_dir_all(&prefix)?;
            fs::create_dir(&prefix)?;
            Installer::Conda.install(CONDA, &prefix, lock)
        })
    })?;
    Ok(prefix)
}

fn unpack_debian(prefix: &Path, lock: &Lock) -> Result<()> {
    Installer::Debian("bookworm").install(DEBIAN, prefix, lock)?;
    symlink("usr/bin", prefix.join("bin"))?;
    symlink("usr/include/x86_64-linux-gnu/mpich", prefix.join("include"))?;
    Ok(symlink("libmpich.so.12", prefix.join("lib/libmpi.so"))?)
}
