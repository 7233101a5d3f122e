//! Counters that processes share, from which a face makes its shared events.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;
use std::{slice, thread};

use parking_lot::Mutex;

use crate::store::{Part, Subject, Ticket};
use crate::{Signal, engine};

/// Numbers that start at zero. They last while any process has them.
#[derive(Clone)]
pub struct Counters(Arc<View>);

struct View {
    part: Part,
    start: usize,
}

/// Each signal that is to be set once a counter has reached a value.
static WATCHED: Mutex<Vec<(Counters, usize, u64, Signal)>> = Mutex::new(Vec::new());

impl Counters {
    /// Makes `count` of them, at least one.
    pub fn new(count: usize) -> Result<Self, String> {
        Self::view(engine().memory.host_arena().lasting(8 * count)?)
    }

    /// Opens those of a [`Self::ticket`], and gives its note.
    pub fn open(ticket: &Ticket) -> Result<(Self, usize), String> {
        let (part, [note, _]) = Part::redeem(ticket, Subject::Counters)?;
        Ok((Self::view(part)?, note))
    }

    fn view(part: Part) -> Result<Self, String> {
        // SAFETY: the system chooses the addresses.
        let start = unsafe { part.map(None, libc::PROT_READ | libc::PROT_WRITE) }?;
        Ok(Self(Arc::new(View { part, start })))
    }

    /// A ticket for them, which carries a note.
    pub fn ticket(&self, note: usize) -> Result<Ticket, String> {
        self.0.part.ticket(Subject::Counters, [note, 0])
    }

    /// Makes their tickets worthless. Whoever has opened them keeps them.
    pub fn revoke(&self) {
        self.0.part.revoke();
    }

    /// The counters themselves.
    pub fn all(&self) -> &[AtomicU64] {
        // SAFETY: the view is mapped until it is dropped, and every process uses it atomically.
        unsafe { slice::from_raw_parts(self.0.start as _, self.0.part.length / 8) }
    }

    /// A signal that is set once a counter has been seen at `least` or above. Nothing in another
    /// process is hurried: its commands run when their delays are over.
    pub fn reached(&self, index: usize, least: u64) -> Signal {
        let signal = Signal::default();
        if self.all()[index].load(SeqCst) >= least {
            engine().scheduler.set(&signal);
            return signal;
        }
        let mut watched = WATCHED.lock();
        if watched.is_empty() {
            thread::spawn(watch);
        }
        watched.push((self.clone(), index, least, signal.clone()));
        signal
    }
}

/// Polls until there is nothing to watch.
fn watch() {
    loop {
        thread::sleep(Duration::from_micros(200));
        let mut watched = WATCHED.lock();
        watched
            .extract_if(.., |(counters, index, least, _)| {
                counters.all()[*index].load(SeqCst) >= *least
            })
            .for_each(|(.., signal)| engine().scheduler.set(&signal));
        if watched.is_empty() {
            return;
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and nothing borrows it any more.
        unsafe { libc::munmap(self.start as _, self.part.length) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_view_sees_a_counter_rise_and_outlasts_the_ticket() {
        let counters = Counters::new(2).unwrap();
        let ticket = counters.ticket(7).unwrap();
        let (other, note) = Counters::open(&ticket).unwrap();
        counters.revoke();
        assert!(note == 7 && Counters::open(&ticket).is_err());
        let reached = other.reached(1, 2);
        counters.all()[1].store(1, SeqCst);
        assert!(!engine().scheduler.wait_for(&reached, Duration::from_millis(5)));
        counters.all()[1].store(2, SeqCst);
        engine().scheduler.wait(&reached);
    }
}
