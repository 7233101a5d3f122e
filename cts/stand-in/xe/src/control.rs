//! What a test can ask of the stand-in. It finds these functions with `dlsym`.

use std::ffi::{CStr, c_char};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::lock;
use crate::model::CARDS;

/// How often something has happened in this process.
pub struct Count(AtomicU64);

pub static SUBMISSIONS: Count = Count::new();
pub static LAUNCHES: Count = Count::new();
pub static SKIPPED: Count = Count::new();
pub static BLITS: Count = Count::new();
pub static BINDS: Count = Count::new();
pub static CREATIONS: Count = Count::new();

/// The flags of the gates that no kernel has reached yet.
static GATES: Mutex<Vec<u64>> = Mutex::new(Vec::new());

impl Count {
    const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    pub fn add_one(&self) {
        self.0.fetch_add(1, SeqCst);
    }

    pub fn get(&self) -> u64 {
        self.0.load(SeqCst)
    }
}

/// The count with this name, or `u64::MAX` if there is none.
///
/// # Safety
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn unirt_xe_count(name: *const c_char) -> u64 {
    // SAFETY: the caller passes a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"submissions" => SUBMISSIONS.get(),
        b"launches" => LAUNCHES.get(),
        b"skipped" => SKIPPED.get(),
        b"blits" => BLITS.get(),
        b"binds" => BINDS.get(),
        b"creations" => CREATIONS.get(),
        b"vram" => CARDS.iter().flat_map(|card| &card.used).map(|used| used.load(SeqCst)).sum(),
        _ => u64::MAX,
    }
}

/// Has the next kernel that gets `flag` as an argument last until the word there is not zero.
#[unsafe(no_mangle)]
pub extern "C" fn unirt_xe_gate(flag: *const u32) {
    lock(&GATES).push(flag as u64);
}

/// The flag of the gate that is among a kernel's arguments. Each is given once.
pub fn take_gate(arguments: &[u64]) -> Option<u64> {
    let mut gates = lock(&GATES);
    let index = gates.iter().position(|flag| arguments.contains(flag))?;
    Some(gates.swap_remove(index))
}
