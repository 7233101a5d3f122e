//! Functions that run when a signal meets a condition.
//!
//! As in ROCr, one thread runs them all, so one that blocks holds up the others. HIP's host
//! functions are such handlers.

use std::iter;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::abi::{Status, UserData};
use crate::signal::{self, Condition, Signal};
use crate::{fatal, spawn};

struct Handler {
    signal: Signal,
    condition: Condition,
    operand: i64,
    /// Takes the signal's value, and says whether to stay registered.
    function: Box<dyn FnMut(i64) -> bool + Send>,
}

impl Handler {
    /// The signal's value, if it meets the condition.
    fn due(&self) -> Option<i64> {
        Some(self.signal.load()).filter(|&value| self.condition.holds(value, self.operand))
    }

    fn register(self) {
        static INBOX: LazyLock<(Sender<Handler>, Signal)> = LazyLock::new(|| {
            let (sender, receiver) = mpsc::channel();
            let has_mail = Signal::new(0).unwrap_or_else(|_| fatal("no memory for a signal"));
            spawn("hsa-handlers", move || serve(&receiver, has_mail));
            (sender, has_mail)
        });
        let (sender, has_mail) = &*INBOX;
        sender.send(self).unwrap_or_else(|_| fatal("the handlers' thread has ended"));
        has_mail.store(1);
    }
}

fn serve(inbox: &Receiver<Handler>, has_mail: Signal) {
    let mut handlers = Vec::new();
    loop {
        has_mail.store(0);
        handlers.extend(inbox.try_iter());
        handlers.retain_mut(|handler| handler.due().is_none_or(&mut handler.function));
        let signals: Vec<_> =
            iter::once(has_mail).chain(handlers.iter().map(|it| it.signal)).collect();
        let is_any_due = || handlers.iter().any(|handler| handler.due().is_some());
        signal::wait(&signals, || has_mail.load() != 0 || is_any_due());
    }
}

/// Does `work` once all of `dependencies` are zero: at once if there are none, or else as a handler.
pub fn after(mut dependencies: Vec<Signal>, work: Box<dyn FnOnce() + Send>) {
    let Some(signal) = dependencies.pop() else { return work() };
    let mut rest = Some((dependencies, work));
    let function = Box::new(move |_| {
        if let Some((dependencies, work)) = rest.take() {
            after(dependencies, work);
        }
        false
    });
    Handler { signal, condition: Condition::EQ, operand: 0, function }.register();
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_async_handler(
    signal: Signal,
    condition: Condition,
    operand: i64,
    handler: extern "C" fn(i64, UserData) -> bool,
    data: UserData,
) -> Status {
    let function = Box::new(move |value| handler(value, data));
    Handler { signal, condition, operand, function }.register();
    Ok(())
}
