//! What a kernel has printed. It stays in the kernel's buffer until the host waits on the launch's
//! event or on its list, or destroys the kernel. A query prints nothing.

use std::io::{self, Write};

use parking_lot::Mutex;

/// The buffer that all launches of one kernel write to.
#[derive(Default)]
pub struct Output(Mutex<Vec<u8>>);

impl Output {
    pub fn add(&self, text: Vec<u8>) {
        self.0.lock().extend(text);
    }

    pub fn print(&self) {
        let mut text = self.0.lock();
        if !text.is_empty() {
            let mut stdout = io::stdout().lock();
            let _ = stdout.write_all(&text).and_then(|()| stdout.flush());
            text.clear();
        }
    }
}
