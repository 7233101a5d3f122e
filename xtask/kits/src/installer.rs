//! The package systems that toolkits come from.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{Kit, Lock, cache_folder, debian};

/// How a list of `name==version` pins becomes a prefix.
#[derive(Clone, Copy)]
pub(crate) enum Installer {
    /// A conda-forge environment with the pinned packages.
    Conda,
    /// A virtual environment with the pinned PyPI packages and nothing else.
    Pip,
    /// The programs of the pinned crates, built with their own lock files.
    Cargo,
    /// The files of the pinned packages of this Debian suite.
    Debian(&'static str),
}

impl Installer {
    /// Installs `pins`, one a line, in the empty folder `prefix`. A line with `#` is a comment.
    pub(crate) fn install(self, pins: &str, prefix: &Path, lock: &Lock) -> Result<()> {
        let pins = pins.lines().filter(|line| !line.starts_with('#'));
        // Conda environments share a cache of unpacked packages, so they take turns.
        let _turn = match self {
            Self::Conda => Some(Lock::acquire(&conda_cache()?)?),
            Self::Pip | Self::Cargo | Self::Debian(_) => None,
        };
        let mut command = match self {
            Self::Conda if is_on_path("micromamba") => micromamba(prefix)?,
            Self::Conda => rattler(prefix)?,
            Self::Pip => pip(prefix, lock)?,
            Self::Cargo => {
                return lock.run(cargo(prefix).args(pins.map(|it| it.replace("==", "@"))));
            }
            Self::Debian(suite) => return debian::unpack(suite, pins, prefix, lock),
        };
        lock.run(command.args(pins))
    }
}

fn conda_cache() -> Result<PathBuf> {
    Ok(cache_folder()?.join("conda-packages"))
}

fn is_on_path(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

fn micromamba(prefix: &Path) -> Result<Command> {
    // micromamba refuses a folder that exists and is not yet an environment.
    std::fs::remove_dir(prefix)?;
    let mut command = Command::new("micromamba");
    command.args(["create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge"]);
    command.arg("--prefix").arg(prefix);
    Ok(command)
}

fn rattler(prefix: &Path) -> Result<Command> {
    let mut command = Command::new(Kit::Rattler.install()?.join("bin/python"));
    command.args(["-I", "-c", include_str!("conda_install.py")]);
    command.arg(prefix).arg(conda_cache()?);
    Ok(command)
}

fn pip(prefix: &Path, lock: &Lock) -> Result<Command> {
    lock.run(Command::new("python3").args(["-m", "venv"]).arg(prefix))
        .context("Python 3.11 or later is needed, with its venv module")?;
    let mut command = Command::new(prefix.join("bin/python"));
    command.args(["-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
    command.args(["--no-deps", "--no-compile", "--only-binary=:all:"]);
    Ok(command)
}

fn cargo(prefix: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(["install", "--quiet", "--locked", "--debug", "--root"]).arg(prefix);
    command.env("CARGO_PROFILE_DEV_DEBUG", "false").env_remove("CARGO_TARGET_DIR");
    command
}
