//! Graphs that are captured from a queue, as short calls.

use std::ptr::{null, null_mut};

use ur_api::*;

use super::{Outcome, env::Bench, owned::Owned};

impl Bench {
    /// Starts to capture the queue's commands into a new graph.
    pub fn begin_capture(&self) -> Outcome {
        self.needs(DeviceInfo::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP)?;
        ok!(urQueueBeginGraphCaptureExp(*self.queue));
        Ok(())
    }

    /// Ends the queue's capture, and instantiates its graph.
    pub fn end_capture(&self) -> Outcome<Captured> {
        let graph = create!(urQueueEndGraphCaptureExp(*self.queue));
        Ok(Captured { executable: create!(urGraphInstantiateGraphExp(*graph)), graph })
    }

    /// The graph of what `submit` gives the queue.
    pub fn capture(&self, submit: impl FnOnce() -> Outcome) -> Outcome<Captured> {
        self.begin_capture().and_then(|()| submit()).and_then(|()| self.end_capture())
    }

    pub fn is_capturing(&self) -> Outcome<bool> {
        let mut is = false;
        ok!(urQueueIsGraphCaptureEnabledExp(*self.queue, &mut is));
        Ok(is)
    }

    /// Submits a graph, and waits for it.
    pub fn run(&self, graph: &Captured) -> Outcome {
        ok!(urEnqueueGraphExp(*self.queue, *graph.executable, 0, null(), null_mut()));
        self.finish()
    }
}

/// A graph and one instance of it, in the order in which they must be destroyed.
pub struct Captured {
    pub executable: Owned<ExpExecutableGraphHandle>,
    pub graph: Owned<ExpGraphHandle>,
}
