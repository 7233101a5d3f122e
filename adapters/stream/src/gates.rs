//! Holding a stream back for another process's signal.
//!
//! The stream waits for the next value of a word of pinned memory, which a thread raises. Words only
//! count up, so one that has been raised can be used again before that stream has seen it.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::SeqCst},
};

use parking_lot::Mutex;
use unirt_runtime::{
    Result,
    support::{signals::Signal, workers},
    ur_api::UsmType,
};

use crate::{Device, device::after_work, stream::Stream};

/// Words are allocated so many bytes at a time.
const PAGE: usize = 4096;

/// The words of one context on one device.
pub struct Gates {
    gpu: Device,
    words: Arc<Mutex<Words>>,
}

#[derive(Default)]
struct Words {
    /// The allocations. There are none once they have been freed.
    pages: Vec<usize>,
    /// The addresses that no stream waits for.
    spare: Vec<usize>,
}

impl Gates {
    pub fn new(gpu: Device) -> Arc<Self> {
        Arc::new(Self { gpu, words: Arc::default() })
    }

    fn take(&self) -> Result<usize> {
        loop {
            if let Some(word) = self.words.lock().spare.pop() {
                return Ok(word);
            }
            // Not under the lock, as the driver may first wait for a stream that is held here.
            let page = self.gpu.api.allocate(UsmType::HOST, PAGE)?;
            // SAFETY: the page is new.
            unsafe { (page as *mut u8).write_bytes(0, PAGE) };
            let mut words = self.words.lock();
            words.pages.push(page);
            words.spare.extend((page..page + PAGE).step_by(size_of::<u32>()));
        }
    }

    /// Holds a stream's later work back until a signal is over. The device is current.
    #[cold]
    pub fn hold(&self, stream: &Stream, signal: Signal) -> Result {
        if signal.is_over()? {
            return Ok(());
        }
        if !self.gpu.about.features.word_waits {
            return stream.call_host(move || drop(signal.wait()));
        }
        workers::start()?;
        let (word, words) = (self.take()?, self.words.clone());
        // SAFETY: the word is aligned, and its page lives as long as `self`.
        let open = unsafe { AtomicU32::from_ptr(word as _) }.load(SeqCst).wrapping_add(1);
        // A thread of its own, since one that polls the driver may be stuck behind the stream.
        workers::run(Box::new(move || {
            let _ = signal.wait();
            let mut words = words.lock();
            if !words.pages.is_empty() {
                // SAFETY: the word is aligned, and its page is still there.
                unsafe { AtomicU32::from_ptr(word as _) }.store(open, SeqCst);
                words.spare.push(word);
            }
        }));
        // SAFETY: the stream is live, and the page is freed only after the device's work.
        unsafe { self.gpu.api.follow_word(stream.handle, word, open) }
    }
}

impl Drop for Gates {
    fn drop(&mut self) {
        if self.words.lock().pages.is_empty() {
            return;
        }
        let (gpu, words) = (self.gpu, self.words.clone());
        let _ = after_work(Arc::new([gpu]), move || {
            let pages = std::mem::take(&mut words.lock().pages);
            // SAFETY: the pages are ours, and neither a stream nor a thread uses them any more.
            let free = |page| gpu.release(|api| unsafe { api.free(UsmType::HOST, page) });
            pages.into_iter().try_for_each(free)
        });
    }
}
