//! Who is using an object: commands that have not ended, and threads that are inside a call.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

use crate::device::Device;
use crate::error::{Code, Codes, Result, require};

/// The uses that devices make of one object.
#[derive(Clone)]
pub struct Usage(Arc<State>);

struct State {
    kind: &'static str,
    pending: AtomicUsize,
    is_destroyed: AtomicBool,
}

/// One use, by a command that has not ended.
pub struct Hold(Arc<State>);

impl Usage {
    pub fn new(kind: &'static str) -> Self {
        Self(Arc::new(State { kind, pending: 0.into(), is_destroyed: false.into() }))
    }

    pub fn hold(&self) -> Result<Hold> {
        self.must_exist()?;
        self.0.pending.fetch_add(1, SeqCst);
        Ok(Hold(self.0.clone()))
    }

    pub fn must_exist(&self) -> Result {
        require!(!self.0.is_destroyed.load(SeqCst), Handle, "the {} is gone", self.0.kind);
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        self.0.pending.load(SeqCst) == 0
    }

    /// Once a device is lost, no wait can tell the client that work has ended, so this passes.
    pub fn must_be_idle(&self) -> Result {
        let any_is_lost = || Device::roots().filter(|device| device.health().is_err()).count() > 0;
        let kind = self.0.kind;
        require!(self.is_idle() || any_is_lost(), InUse, "pending work uses the {kind}");
        Ok(())
    }

    /// Ends the object, if nothing uses it.
    pub fn end(&self) -> Result {
        self.must_be_idle().map(|()| self.abandon())
    }

    /// Ends an object that is known to be idle.
    pub fn abandon(&self) {
        self.0.is_destroyed.store(true, SeqCst);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.pending.fetch_sub(1, SeqCst);
    }
}

/// The guard of a lock that the client must never contend for. Other threads get time to try.
pub fn alone<G>(guard: Option<G>, kind: &str) -> Result<G> {
    thread::yield_now();
    guard.ok_or_else(|| Code::InUse.because(format!("two threads are in one {kind} at once")))
}
