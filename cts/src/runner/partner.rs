//! A further process for a test to work with: another worker, on the same loader and device.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use clap::Parser;
use serde::{Serialize, de::DeserializeOwned};

use super::{Options, child::Child, worker::Request};
use crate::{
    harness::{Outcome, Stop, start::PLACE},
    suite::side::Step,
};

/// How long a step may take. One that blocks when it should not fails this way.
const PATIENCE: Duration = Duration::from_secs(30);

/// A process that takes [`Step`]s. Dropping it kills it.
pub struct Partner {
    child: Child,
    traces: Traces,
}

/// Where a process may have left files. Other processes use `/dev/shm` at the same time, so only
/// the files that it had open or mapped count there.
pub struct Traces {
    /// Its own temporary folder, which goes with this.
    folder: PathBuf,
    shared: BTreeSet<PathBuf>,
}

impl Partner {
    pub fn start() -> Outcome<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("unirt-cts-{}-{}", process::id(), COUNT.fetch_add(1, Relaxed));
        let folder = env::temp_dir().join(name);
        if let Err(error) = fs::create_dir(&folder) {
            fail!("cannot make {}: {error}", folder.display());
        }
        let traces = Traces { folder, shared: BTreeSet::new() };
        let Some(&place) = PLACE.get() else { fail!("no device is under test") };
        let child = Child::spawn_in(&Options::parse(), Some(&traces.folder))?;
        let mut partner = Self { child, traces };
        partner.ask::<()>(&Request::Prepare { place, isolated: false })?;
        partner.ask::<Vec<u8>>(&Request::Partner).map(|_| partner)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Outcome<T> {
        let answer = self.child.ask(request, PATIENCE);
        print!("{}", self.child.take_output());
        self.traces.shared.extend(files_held(self.child.id(), "/dev/shm".as_ref()));
        answer
    }

    /// Has it take a step, and gives the bytes that it answers with.
    #[track_caller]
    pub fn take(&mut self, step: Step) -> Outcome<Vec<u8>> {
        let place = std::panic::Location::caller();
        self.ask(&step).map_err(|stop| match stop {
            Stop::Failed(reason) => Stop::Failed(format!("{place}: in another process, {reason}")),
            other => other,
        })
    }

    /// Lets it release everything and exit, which must go well.
    pub fn exit(mut self) -> Outcome<Traces> {
        let ending = self.child.exit(PATIENCE);
        print!("{}", self.child.take_output());
        ending.map(|()| self.traces)
    }

    /// Ends it with no warning.
    pub fn kill(self) -> Traces {
        self.traces
    }
}

/// The files in a folder that a process has open or mapped. Only Linux tells.
fn files_held(process: u32, folder: &Path) -> Vec<PathBuf> {
    let maps = fs::read_to_string(format!("/proc/{process}/maps")).unwrap_or_default();
    let mapped = maps.lines().filter_map(|line| Some(PathBuf::from(&line[line.find('/')?..])));
    let open = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
    let open = open.filter_map(|entry| fs::read_link(entry.path()).ok());
    mapped.chain(open).filter(|file| file.starts_with(folder)).collect()
}

impl Traces {
    /// The files that are still there.
    pub fn left(&self) -> Vec<PathBuf> {
        let temporary = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let shared = self.shared.iter().filter(|file| file.exists()).cloned();
        temporary.map(|entry| entry.path()).chain(shared).collect()
    }
}

impl Drop for Traces {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_held_or_is_temporary_counts_until_it_goes() {
        let [shared, own] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [held, temporary] =
            [&shared, &own].map(|it| tempfile::NamedTempFile::new_in(it).unwrap());
        let found = files_held(process::id(), shared.path());
        let traces = Traces { folder: own.path().into(), shared: found.into_iter().collect() };
        assert_eq!(traces.left(), [temporary.path(), held.path()]);
        drop((held, temporary));
        assert!(traces.left().is_empty());
    }
}
