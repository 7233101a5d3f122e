//! Holding a stream back for a host task, or for another process's signal.
//!
//! Unless it has a [`backlog`](crate::backlog), the stream waits for the next value of a word of
//! pinned memory, which a thread raises. Words only count up, so one that has been raised can be used
//! again before that stream has seen it.

use std::sync::{atomic::Ordering::SeqCst, mpsc};

use unirt_runtime::support::signals::Signal;

use crate::prelude::*;

/// Words are allocated so many bytes at a time.
const PAGE: usize = 4096;

/// The words of one context on one device.
pub struct StreamWaits {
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

impl StreamWaits {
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

    /// A word for a stream to wait on. The device is current.
    fn new_wait(&self) -> Result<StreamWait> {
        let word = self.take()?;
        // SAFETY: the word is aligned, and its page lives as long as `self`.
        let value = unsafe { AtomicU32::from_ptr(word as _) }.load(SeqCst).wrapping_add(1);
        Ok(StreamWait { words: self.words.clone(), word, value })
    }

    /// Holds a stream's later work back until a signal is over. The device is current.
    #[cold]
    pub fn hold(&self, stream: &Stream, signal: Signal) -> Result {
        if signal.is_complete()? {
            return Ok(());
        }
        self.run(stream, move || drop(signal.wait()))
    }

    /// Has a worker run `job` in its turn on a stream, which waits for it. The device is current.
    pub fn run(&self, stream: &Stream, job: impl FnOnce() + Send + 'static) -> Result {
        if self.gpu.api.facts().shares_hardware_queues {
            return stream.hold_for(|| {
                job();
                Ok(())
            });
        }
        workers::start()?;
        if !self.gpu.about.features.word_waits {
            return stream.call_host(|| {
                let (running, ended) = mpsc::channel::<()>();
                workers::run(Box::new(|| {
                    job();
                    drop(running);
                }));
                let _ = ended.recv();
            });
        }
        // CUDA runs one host function at a time, so one that waited would hold up other streams.
        let wait = self.new_wait()?;
        let (word, value) = (wait.word, wait.value);
        let (confirm, is_confirmed) = mpsc::channel();
        stream.call_host(|| {
            workers::run(Box::new(move || {
                if is_confirmed.recv().is_ok() {
                    job();
                }
                drop(wait);
            }))
        })?;
        // SAFETY: the stream is live, and the page is freed only after the context's work.
        unsafe { self.gpu.api.wait_value(stream.handle, word, value) }?;
        let _ = confirm.send(());
        Ok(())
    }
}

impl Drop for StreamWaits {
    fn drop(&mut self) {
        for page in std::mem::take(&mut self.words.lock().pages) {
            // SAFETY: the page is ours, the context is idle, and no wait writes to it any more.
            self.gpu.discard(|api| unsafe { api.free(UsmType::HOST, page) });
        }
    }
}

/// A word that a stream waits for. It is raised as this is dropped.
struct StreamWait {
    words: Arc<Mutex<Words>>,
    word: usize,
    value: u32,
}

impl Drop for StreamWait {
    fn drop(&mut self) {
        let mut words = self.words.lock();
        if !words.pages.is_empty() {
            // SAFETY: the word is aligned, and its page is still there.
            unsafe { AtomicU32::from_ptr(self.word as _) }.store(self.value, SeqCst);
            words.spare.push(self.word);
        }
    }
}
