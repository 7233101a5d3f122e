//! Exec queues. Each has a thread that carries out its batches in turn.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

use crate::model::Model;
use crate::streamer::{Stop, Streamer};
use crate::vm::Vm;
use crate::{Errno, Result, control};

/// Commands, and the values that tell the driver of their end.
pub struct Batch {
    pub address: u64,
    pub fences: Vec<UserFence>,
}

pub struct UserFence {
    pub address: u64,
    pub value: u64,
}

pub struct Queue {
    model: &'static Model,
    vm: Arc<Vm>,
    /// The driver makes many queues that it never uses, so the thread starts with the first batch.
    thread: Option<mpsc::Sender<Batch>>,
    is_banned: Arc<AtomicBool>,
}

impl Queue {
    pub fn new(model: &'static Model, vm: Arc<Vm>) -> Self {
        Self { model, vm, thread: None, is_banned: Arc::default() }
    }

    /// Whether a batch has faulted. The driver then reports a lost device.
    pub fn is_banned(&self) -> bool {
        self.is_banned.load(SeqCst)
    }

    pub fn submit(&mut self, batch: Batch) -> Result {
        control::SUBMISSIONS.add_one();
        let thread = match &self.thread {
            Some(thread) => thread,
            None => self.thread.insert(self.start()?),
        };
        thread.send(batch).map_err(|_| Errno(libc::ECANCELED))
    }

    fn start(&self) -> Result<mpsc::Sender<Batch>> {
        let (sender, batches) = mpsc::channel();
        let is_banned = self.is_banned.clone();
        let mut streamer = Streamer::new(self.model, self.vm.clone(), is_banned.clone());
        thread::Builder::new().name("unirt-xe".into()).spawn(move || {
            if let Err(Stop::Fault(why)) = batches.iter().try_for_each(|it| streamer.run(&it))
                && !is_banned.swap(true, SeqCst)
            {
                eprintln!("unirt-xe: {why}");
            }
        })?;
        Ok(sender)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.is_banned.store(true, SeqCst);
    }
}
