//! Waits for a context's work before USM is freed. SVM has no blocking free. PoCL's for USM waits
//! only for the newest command of each queue, and crashes if another thread is still submitting it.

use std::sync::Arc;

use parking_lot::Mutex;
use unirt_runtime::{Result, driver::Event as _, ur_api::EventStatus};

use crate::{cl::Id, event::Event, queue::Queue};

/// The work of one context.
#[derive(Default)]
pub struct Work(Mutex<Sources>);

#[derive(Default)]
struct Sources {
    queues: Vec<Id<Queue>>,
    /// For each released queue that may still be busy, an event after its last command.
    endings: Vec<Arc<Event>>,
}

impl Work {
    pub fn add(&self, queue: &Id<Queue>) -> Result {
        queue.retain().map(|queue| self.0.lock().queues.push(queue))
    }

    /// Lets go of a queue that will get no more commands.
    pub fn end(&self, queue: &Id<Queue>) {
        let is_busy = |ending: &Arc<Event>| {
            !matches!(ending.status(), Ok(EventStatus::COMPLETE | EventStatus::ERROR))
        };
        // Without a marker the queue stays listed, and is asked again.
        let Ok(ending) = Queue::flushed_marker(queue) else { return };
        let mut sources = self.0.lock();
        // Through a native handle, a queue may be listed more than once.
        let listed = sources.queues.iter().position(|listed| listed.get() == queue.get());
        drop(listed.map(|index| sources.queues.swap_remove(index)));
        sources.endings.push(ending.into());
        sources.endings.retain(is_busy);
    }

    /// Waits for all that has been submitted.
    pub fn wait(&self) -> Result {
        let sources = self.0.lock();
        let mut events = sources.endings.clone();
        for queue in &sources.queues {
            events.push(Queue::flushed_marker(queue)?.into());
        }
        drop(sources);
        // A command that failed is over too.
        events.iter().for_each(|event| _ = event.wait());
        Ok(())
    }
}
