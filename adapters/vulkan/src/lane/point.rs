//! A point in a lane's work, which can be asked about and waited for.

use std::sync::{Arc, atomic::Ordering::Acquire};

use unirt_runtime::{Result, support::watch::Watched};

use super::Lane;

/// The end of a step.
#[derive(Clone)]
pub struct Point {
    pub lane: Arc<Lane>,
    pub value: u64,
}

impl Point {
    pub(super) fn is_known_done(&self) -> bool {
        self.lane.completed.load(Acquire) >= self.value
    }

    pub fn is_submitted(&self) -> bool {
        self.lane.submitted.load(Acquire) >= self.value
    }

    pub fn is_done(&self) -> Result<bool> {
        if self.is_known_done() {
            Ok(true)
        } else if self.is_submitted() {
            Ok(self.lane.poll()? >= self.value)
        } else {
            self.lane.state.lock().check().map(|()| false)
        }
    }

    pub fn wait(&self) -> Result {
        if !self.is_submitted() {
            let mut state = self.lane.state.lock();
            self.lane.send(&mut state);
            while !self.is_submitted() {
                state.check()?;
                self.lane.progress.wait(&mut state);
            }
        }
        self.lane.wait_for_device(self.value)
    }
}

impl Watched for Point {
    fn is_pending(&self) -> bool {
        self.is_done().is_ok_and(|done| !done)
    }

    fn place(&self) -> Option<(u64, u64)> {
        Some((Arc::as_ptr(&self.lane) as u64, self.value))
    }
}
