//! Debian's packages, unpacked without root, from whichever release has them.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{Lock, backdate};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Unpacks the packages of `suite` that `pins` name, and nothing that they depend on. Their
/// libraries are in `lib`, and load on Debian 12.
pub(crate) fn unpack<'a>(
    suite: &str,
    pins: impl Iterator<Item = &'a str>,
    prefix: &Path,
    lock: &Lock,
) -> Result<()> {
    // With sources and lists of its own, apt needs no root, and leaves the machine's as they are.
    let work = prefix.join("apt");
    fs::create_dir_all(work.join("lists/partial"))?;
    let source = format!("deb [signed-by={KEYRING}] {} {suite} main\n", mirror()?);
    fs::write(work.join("sources.list"), source)?;
    let apt = |action| {
        let mut apt = Command::new("apt-get");
        apt.current_dir(&work).args(["-qq", action, "-oAPT::Sandbox::User=root"]);
        apt.args(["-oDir::Etc::SourceParts=/dev/null", "-oAcquire::Languages=none"]);
        apt.arg(format!("-oDir::Etc::SourceList={}/sources.list", work.display()));
        apt.arg(format!("-oDir::State::Lists={}/lists", work.display()));
        apt.arg(format!("-oDir::Cache={}", work.display()));
        apt
    };
    lock.run(&mut apt("update"))?;
    // A suite keeps only Debian's latest revision of a version.
    let wanted = pins.map(|pin| format!("{}-*", pin.replace("==", "=")));
    lock.run(apt("download").args(wanted))
        .with_context(|| format!("if {suite} has moved on, pin its versions in xtask/kits/pins"))?;
    for file in fs::read_dir(&work)? {
        let file = file?.path();
        if file.extension().is_some_and(|ending| ending == "deb") {
            lock.run(Command::new("dpkg-deb").arg("--extract").arg(file).arg(prefix))?;
        }
    }
    fs::remove_dir_all(work)?;
    symlink("usr/lib/x86_64-linux-gnu", prefix.join("lib"))?;
    backdate::libraries_in(&prefix.join("usr/lib"))
}

/// The address from which this machine gets Debian's main archive.
fn mirror() -> Result<String> {
    const NEEDED: &str = "the tests need apt, with a source of Debian's packages";
    let mut apt = Command::new("apt-get");
    apt.args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]);
    let sources = String::from_utf8(apt.output().context(NEEDED)?.stdout)?;
    let main = sources.lines().find(|address| address.trim_end_matches('/').ends_with("debian"));
    main.map(String::from).context(NEEDED)
}
