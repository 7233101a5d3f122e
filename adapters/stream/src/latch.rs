//! An outcome that comes once, and that threads and jobs can wait for.

use parking_lot::Condvar;

use crate::prelude::*;

#[derive(Default)]
pub struct Latch {
    outcome: OnceLock<Result>,
    /// What runs once there is an outcome.
    jobs: Mutex<Vec<Notify>>,
    is_set: Condvar,
}

impl Latch {
    pub fn get(&self) -> Option<Result> {
        self.outcome.get().cloned()
    }

    pub fn set(&self, outcome: Result) {
        let mut jobs = self.jobs.lock();
        let _ = self.outcome.set(outcome);
        jobs.drain(..).for_each(workers::run);
        self.is_set.notify_all();
    }

    pub fn wait(&self) -> Result {
        let mut jobs = self.jobs.lock();
        loop {
            if let Some(outcome) = self.get() {
                return outcome;
            }
            self.is_set.wait(&mut jobs);
        }
    }

    /// Has a worker run `job` once it is set. [`workers::start`] must have succeeded.
    pub fn then(&self, job: Notify) {
        let mut jobs = self.jobs.lock();
        if self.outcome.get().is_some() { workers::run(job) } else { jobs.push(job) }
    }
}
