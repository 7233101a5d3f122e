//! The program cache under real processes: ranks that race, writers that die, and bad folders.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use unirt_kits::{Rig, install_mpich, prepend_path, run};

use crate::dist::{self, Stack, isolated};
use crate::outcome::Outcome;
use crate::{c_example, checkout, sycl, test};

pub const STORED: &str = "the program cache stored";
pub const SUPPLIED: &str = "the program cache supplied";
const UNWRITTEN: &str = "the program cache cannot be written";
const SIGKILL: i32 = 9;

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::from(tests! { "cache", (Rig::OpenClIntel):
        it_is_private_and_in_the_users_cache_folder_unless_turned_off,
        a_setting_of_the_driver_is_part_of_the_key,
    });
    tests.extend(tests! { "cache", (Rig::OpenClPocl): a_driver_with_its_own_is_left_to_it });
    for rig in [Rig::OpenClIntel, Rig::NativeCpu] {
        tests.extend(tests! { format!("cache::{rig}"), (rig):
            four_ranks_that_start_cold_at_once_all_get_right_results,
            a_run_after_a_kill_in_mid_write_is_right_and_tidies_up,
            a_damaged_or_refused_entry_is_rebuilt,
            a_full_disk_or_a_file_size_limit_costs_only_time,
            a_read_only_cache_is_read_and_costs_only_time,
            nothing_is_loaded_from_a_folder_that_others_can_write,
            another_build_of_unirt_has_entries_of_its_own,
        });
    }
    // PoCL has a cache of its own, and `hip-rocm` shows all that `hip-sim` would.
    for rig in Rig::with_kernels().filter(|rig| ![Rig::OpenClPocl, Rig::HipSim].contains(rig)) {
        let names = ["device_globals", "kernel_bundles", "spec_constants", "sub_devices"];
        for name in names.into_iter().filter(|name| !sycl::UNSUPPORTED.contains(&(rig, name))) {
            let full_name = format!("cache::{rig}::{name}_passes_again_without_a_build");
            tests.push(test(full_name, move |scratch| passes_again(rig, name, scratch)));
        }
    }
    tests
}

/// Shows `command` the rig, and has the adapter say what the cache does.
pub fn logging(rig: Rig, mut command: Command) -> Result<Command> {
    rig.apply(&mut command)?;
    let adapter = rig.adapter().to_uppercase().replace('-', "_");
    command.env(format!("UR_LOG_{adapter}"), "level:info;output:stderr");
    Ok(command)
}

fn saxpy(rig: Rig, scratch: &Path) -> Result<Command> {
    logging(rig, c_example::built(scratch)?)
}

/// Checks that the example gets right results, and that the cache says `what`.
pub fn passes_saying(saxpy: &mut Command, what: &str) -> Result<()> {
    let outcome = Outcome::of(saxpy)?;
    outcome.passes("saxpy")?;
    outcome.says(what)
}

fn with_fault<'a>(
    fault: &str,
    command: &'a mut Command,
    scratch: &Path,
) -> Result<&'a mut Command> {
    let mut cc = isolated("cc", scratch);
    run(cc.args(["-shared", "-fPIC", "-o", "faults.so"]).arg(checkout("e2e/cache/faults.c")))?;
    Ok(command.env("LD_PRELOAD", scratch.join("faults.so")).env("FAULT", fault))
}

/// The files in a folder of the cache that are named by a key.
fn files(folder: &str, scratch: &Path) -> Result<Vec<PathBuf>> {
    let all = fs::read_dir(scratch.join("unirt-cache").join(folder))?.flatten();
    let is_key = |path: &PathBuf| path.file_stem().is_some_and(|name| name.len() == 64);
    Ok(all.map(|file| file.path()).filter(is_key).collect())
}

fn only_entry(scratch: &Path) -> Result<PathBuf> {
    let entries = <[_; 1]>::try_from(files("programs", scratch)?);
    entries.map(|[entry]| entry).map_err(|all| anyhow!("expected one entry, not {all:?}"))
}

fn has_drafts(count: usize, scratch: &Path) -> Result<()> {
    let drafts = files("programs/drafts", scratch)?;
    ensure!(drafts.len() == count, "expected {count} drafts, not {drafts:?}");
    Ok(())
}

fn four_ranks_that_start_cold_at_once_all_get_right_results(
    rig: Rig,
    scratch: &Path,
) -> Result<()> {
    let (mpich, unirt) = (install_mpich()?, dist::folder()?);
    let mut cc = isolated("cc", scratch);
    cc.arg(checkout("e2e/cache/ranks.c")).args(["-o", "ranks", "-lmpi", "-lur_loader"]);
    let mut mpiexec = logging(rig, isolated(mpich.join("bin/mpiexec.hydra"), scratch))?;
    mpiexec.args(["-n", "4", "./ranks"]).arg(checkout("examples/c/saxpy.spv"));
    // The ranks talk through memory alone.
    mpiexec.env("UCX_TLS", "self,sm");
    for prefix in [&mpich, unirt] {
        cc.arg("-I").arg(prefix.join("include")).arg("-L").arg(prefix.join("lib"));
        cc.args(["-Xlinker", "-rpath-link", "-Xlinker"]).arg(prefix.join("lib"));
        prepend_path(&mut mpiexec, "LD_LIBRARY_PATH", &prefix.join("lib"))?;
    }
    Outcome::of_success(&mut cc)?;

    // Other options for the compiler make another entry, so each round starts cold.
    for (entries, (options, cc)) in (1..).zip([("", "cc"), ("-cl-opt-disable", "cc -g0")]) {
        mpiexec.env("CC", cc);
        for is_warm in [false, true] {
            let outcome = Outcome::of_success(mpiexec.env("BUILD_OPTIONS", options))?;
            outcome
                .expect(outcome.stdout.matches("ok saxpy").count() == 4, "four right results")?;
            let supplied = outcome.stderr.matches(SUPPLIED).count();
            outcome.expect((supplied == 4) == is_warm, "no build if, and only if, it is warm")?;
            outcome.expect(!outcome.stderr.contains("cache cannot"), "no fault of the cache")?;
        }
        ensure!(files("programs", scratch)?.len() == entries, "expected {entries} entries");
    }
    has_drafts(0, scratch)
}

fn a_run_after_a_kill_in_mid_write_is_right_and_tidies_up(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    let killed = Outcome::of(with_fault("kill", &mut saxpy, scratch)?)?;
    killed.expect(killed.status.signal() == Some(SIGKILL), "a kill")?;
    killed.expect(files("programs", scratch)?.is_empty(), "no entry")?;
    has_drafts(1, scratch)?;
    passes_saying(saxpy.env_remove("LD_PRELOAD"), STORED)?;
    has_drafts(0, scratch)?;
    passes_saying(&mut saxpy, SUPPLIED)
}

fn a_damaged_or_refused_entry_is_rebuilt(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    passes_saying(&mut saxpy, STORED)?;
    let entry = only_entry(scratch)?;
    let whole = fs::read(&entry)?;
    let mut changed = whole.clone();
    changed[whole.len() / 2] ^= 1;
    // A well-formed entry with an empty log, whose binary is none.
    let key = blake3::Hash::from_hex(entry.file_name().unwrap_or_default().as_encoded_bytes())?;
    let body = [&[0; 8][..], &[b'?'; 200]].concat();
    let refused = [&blake3::keyed_hash(key.as_bytes(), &body).as_bytes()[..], &body].concat();
    let cut = whole[..whole.len() / 2].to_vec();
    for (bytes, complaint) in [(changed, "is damaged"), (cut, "is damaged"), (refused, "refuses")] {
        fs::write(&entry, bytes)?;
        passes_saying(&mut saxpy, complaint)?;
        passes_saying(&mut saxpy, SUPPLIED)?;
    }
    Ok(())
}

fn a_full_disk_or_a_file_size_limit_costs_only_time(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    passes_saying(with_fault("full", &mut saxpy, scratch)?, "No space left")?;
    has_drafts(0, scratch)?;

    // The tally of a cache this large may grow beyond the limit, and writing there is fatal.
    let mut limited = logging(rig, isolated("sh", scratch))?;
    limited.args(["-c", r#"ulimit -f 4096 && exec ./saxpy "$0""#]).args(saxpy.get_args());
    fs::File::options()
        .write(true)
        .open(scratch.join("unirt-cache/programs/tally"))?
        .set_len(8 << 20)?;
    passes_saying(limited.env("UNIRT_CACHE_SIZE", "64G"), UNWRITTEN)?;
    ensure!(files("programs", scratch)?.is_empty(), "expected no entry");
    Ok(())
}

fn a_read_only_cache_is_read_and_costs_only_time(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    passes_saying(&mut saxpy, STORED)?;
    let chmod = |mode| run(isolated("chmod", scratch).args(["-R", mode, "unirt-cache"]));
    chmod("a-w")?;
    passes_saying(with_fault("unroot", &mut saxpy, scratch)?, SUPPLIED)?;
    chmod("u+w")?;
    fs::remove_file(only_entry(scratch)?)?;
    chmod("a-w")?;
    passes_saying(&mut saxpy, "Permission denied")?;
    chmod("u+w")
}

fn nothing_is_loaded_from_a_folder_that_others_can_write(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    passes_saying(&mut saxpy, STORED)?;
    fs::set_permissions(scratch.join("unirt-cache"), Permissions::from_mode(0o777))?;
    passes_saying(&mut saxpy, "cannot be read: another user can write")
}

fn another_build_of_unirt_has_entries_of_its_own(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    let name = format!("libur_adapter_{}.so.0", rig.adapter().replace('-', "_"));
    let library = fs::read(dist::folder()?.join("lib").join(&name))?;
    for ending in [b"old", b"new"] {
        fs::write(scratch.join(&name), [&library[..], ending].concat())?;
        passes_saying(saxpy.env("UR_ADAPTERS_FORCE_LOAD", scratch.join(&name)), STORED)?;
    }
    Ok(())
}

fn a_setting_of_the_driver_is_part_of_the_key(rig: Rig, scratch: &Path) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    passes_saying(&mut saxpy, STORED)?;
    passes_saying(saxpy.env("CL_CONFIG_USE_VECTORIZER", "false"), STORED)
}

fn it_is_private_and_in_the_users_cache_folder_unless_turned_off(
    rig: Rig,
    scratch: &Path,
) -> Result<()> {
    let mut saxpy = saxpy(rig, scratch)?;
    saxpy.env_remove("UNIRT_CACHE_DIR").env_remove("XDG_CACHE_HOME").env("HOME", scratch);
    Outcome::of(saxpy.env("UNIRT_CACHE_SIZE", "0"))?.passes("saxpy")?;
    ensure!(!scratch.join(".cache/unirt").exists(), "expected no cache");
    passes_saying(saxpy.env("UNIRT_CACHE_SIZE", "lots"), "UNIRT_CACHE_SIZE is ignored")?;
    passes_saying(saxpy.env("XDG_CACHE_HOME", scratch.join("xdg")), STORED)?;
    for folder in [".cache/unirt", "xdg/unirt"] {
        let mode = fs::metadata(scratch.join(folder))?.permissions().mode() & 0o777;
        ensure!(mode == 0o700, "{folder} has the mode {mode:o}");
    }
    Ok(())
}

fn a_driver_with_its_own_is_left_to_it(rig: Rig, scratch: &Path) -> Result<()> {
    Outcome::of(&mut saxpy(rig, scratch)?)?.passes("saxpy")?;
    ensure!(!scratch.join("unirt-cache").exists(), "expected no cache");
    Ok(())
}

fn passes_again(rig: Rig, name: &str, scratch: &Path) -> Result<()> {
    let mut command = logging(rig, Stack::Unirt.command(rig, &sycl::program(name)?, scratch)?)?;
    Outcome::of(&mut command)?.passes(name)?;
    let warm = Outcome::of(&mut command)?;
    warm.passes(name)?;
    warm.says(SUPPLIED)?;
    warm.expect(!warm.stderr.contains(STORED), "nothing new in the cache")
}
