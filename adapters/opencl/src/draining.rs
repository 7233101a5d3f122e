//! Waits for a context's work before USM is freed. SVM has no blocking free. PoCL's for USM waits
//! only for the newest command of each queue, and crashes if another thread is still submitting it.
//! Intel's knows nothing of launches with [plain addresses](crate::arguments::Addresses::Plain).

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use parking_lot::Mutex;
use unirt_runtime::{Result, driver::Event as _, ur_api::EventStatus};

use crate::{cl::Id, event::Event, queue::Queue};

/// The work of one context.
#[derive(Default)]
pub struct Work(Mutex<Sources>);

#[derive(Default)]
struct Sources {
    queues: Vec<Listed>,
    /// For each queue that left the list and may still be busy, an event after its commands.
    endings: Vec<Arc<Event>>,
}

struct Listed {
    queue: Id<Queue>,
    /// There if the queue leaves the list at the next wait, which then clears this.
    is_listed: Option<Arc<AtomicBool>>,
}

impl Sources {
    fn add_ending(&mut self, ending: Arc<Event>) {
        self.endings.push(ending);
        self.endings.retain(|ending| {
            !matches!(ending.status(), Ok(EventStatus::COMPLETE | EventStatus::ERROR))
        });
    }
}

impl Work {
    /// Has every wait cover a queue.
    pub fn add(&self, queue: &Id<Queue>) -> Result {
        queue.retain().map(|queue| self.0.lock().queues.push(Listed { queue, is_listed: None }))
    }

    /// Has later waits cover what a queue has been given so far. `is_listed` is that queue's own.
    #[inline]
    pub fn note(&self, queue: &Id<Queue>, is_listed: &Arc<AtomicBool>) -> Result {
        if is_listed.load(SeqCst) { Ok(()) } else { self.add_once(queue, is_listed) }
    }

    #[cold]
    fn add_once(&self, queue: &Id<Queue>, is_listed: &Arc<AtomicBool>) -> Result {
        let (queue, mut sources) = (queue.retain()?, self.0.lock());
        if !is_listed.swap(true, SeqCst) {
            sources.queues.push(Listed { queue, is_listed: Some(is_listed.clone()) });
        }
        Ok(())
    }

    /// Lets go of a queue that will get no more commands.
    pub fn end(&self, queue: &Id<Queue>, may_be_busy: bool) {
        // Without a marker the queue stays listed, and is asked again.
        let Ok(ending) = may_be_busy.then(|| Queue::flushed_marker(queue)).transpose() else {
            return;
        };
        let mut sources = self.0.lock();
        // Through a native handle, a queue may be listed more than once.
        let listed = sources.queues.iter().position(|listed| listed.queue.get() == queue.get());
        drop(listed.map(|index| sources.queues.swap_remove(index)));
        ending.into_iter().for_each(|ending| sources.add_ending(ending.into()));
    }

    /// Waits for all that has been submitted.
    pub fn wait(&self) -> Result {
        let mut sources = self.0.lock();
        let mut events = sources.endings.clone();
        for index in (0..sources.queues.len()).rev() {
            let Listed { queue, is_listed } = &sources.queues[index];
            // A command that still finds the queue listed is then ahead of the marker.
            let leaves = is_listed.as_ref().inspect(|it| it.store(false, SeqCst));
            let marker = Queue::flushed_marker(queue)
                .inspect_err(|_| leaves.into_iter().for_each(|it| it.store(true, SeqCst)));
            let marker = Arc::new(marker?);
            if leaves.is_some() {
                sources.queues.swap_remove(index);
                sources.add_ending(marker.clone());
            }
            events.push(marker);
        }
        drop(sources);
        // A command that failed is over too.
        events.iter().for_each(|event| _ = event.wait());
        Ok(())
    }
}
