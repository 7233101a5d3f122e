//! Events that processes share: the runtime's [`Signals`], given and awaited by streams.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use parking_lot::Mutex;
use unirt_runtime::{
    Result, driver,
    support::{
        signals::{Signal, Signals},
        watch, workers,
    },
    ur_api::UsmType,
};

use crate::{Device, Event, Queue, Vendor, stream::Stream};

/// A device gets gates so many at a time.
const GATES: usize = 1024;

/// One holder's shared event.
pub struct SharedEvent {
    signals: Signals,
    /// The number of this holder's latest signal, and the event that the driver knows it by.
    own: Mutex<Option<(u64, Event)>>,
}

impl SharedEvent {
    pub fn new(signals: Signals) -> Self {
        Self { signals, own: Mutex::new(None) }
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::SharedEvent<D> for SharedEvent {
    fn export(&self) -> Result<Vec<u8>> {
        self.signals.export()
    }

    fn signal(&self, queue: &Queue) -> Result {
        workers::start()?;
        let reached = queue.after_all(|_| Ok(()))?;
        let signal = self.signals.begin()?;
        let (number, in_turn) = (signal.number(), signal.clone());
        // The stream ends the signal, so that it is over for everybody once the queue has finished.
        // The watcher stands in if the device fails, or other host functions hold that one up.
        let passed = queue.after_all(|stream| stream.call_host(move || in_turn.end()));
        watch::after(reached, Box::new(move || signal.end()));
        *self.own.lock() = Some((number, passed?));
        Ok(())
    }

    fn latest(&self, _: &Queue) -> Result<Event> {
        let signal = self.signals.latest()?;
        Ok(match &*self.own.lock() {
            Some((number, event)) if *number == signal.number() => event.clone(),
            _ => Event::of_signal(signal),
        })
    }
}

/// A device's words of pinned memory that no stream waits for. They last as long as the process.
///
/// A stream waits for a word's next value. Words only count up, so one that has been raised can be
/// used again before that stream has seen it.
#[derive(Default)]
pub struct Gates(Mutex<Vec<&'static AtomicU32>>);

fn take_gate(gpu: Device) -> Result<&'static AtomicU32> {
    loop {
        if let Some(gate) = gpu.gates.0.lock().pop() {
            return Ok(gate);
        }
        let words = gpu.api.allocate(UsmType::HOST, size_of::<[AtomicU32; GATES]>())?;
        // SAFETY: the memory is new, aligned and never freed, and a gate may start at any value.
        gpu.gates.0.lock().extend(unsafe { &*(words as *const [AtomicU32; GATES]) });
    }
}

/// Holds a stream's later work back until a signal is over. Its device is expected to be current.
#[cold]
pub fn follow(stream: &Stream, signal: Signal) -> Result {
    let gpu = stream.gpu;
    if signal.is_over()? {
        return Ok(());
    }
    if !gpu.about.features.word_waits {
        return stream.call_host(move || drop(signal.wait()));
    }
    workers::start()?;
    let gate = take_gate(gpu)?;
    let open = gate.load(SeqCst).wrapping_add(1);
    // A thread of its own, since one that polls the driver may be stuck behind the stream.
    workers::run(Box::new(move || {
        let _ = signal.wait();
        gate.store(open, SeqCst);
        gpu.gates.0.lock().push(gate);
    }));
    // SAFETY: the stream is live, and the word is pinned for good.
    unsafe { gpu.api.follow_word(stream.handle, gate.as_ptr() as usize, open) }
}
