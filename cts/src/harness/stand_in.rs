//! Testing over a stand-in for a GPU's kernel driver, which runs no kernels and counts those that
//! it skips, the driver's own included.
//!
//! A comparison that is marked as [`computed`] is left out once a kernel has been skipped, and the
//! test goes on. Every other check holds there as it does anywhere.

use std::{
    ffi::{c_char, c_void},
    panic::Location,
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
};

use super::{Outcome, Stop};

/// The functions of `cts/stand-in/xe`.
struct StandIn {
    count: unsafe extern "C" fn(name: *const c_char) -> u64,
    gate: extern "C" fn(flag: *const c_void),
}

static STAND_IN: OnceLock<StandIn> = OnceLock::new();

/// How many kernels had been skipped before the test, or before its current case.
static SKIPPED_BEFORE: AtomicU64 = AtomicU64::new(0);

/// Where the test first looked at memory after a skipped kernel.
static FIRST_DOUBT: Mutex<Option<&Location>> = Mutex::new(None);

/// Finds the stand-in among the preloaded libraries, and says whether it is there. Without this,
/// no comparison is left out.
pub fn attach() -> bool {
    // SAFETY: these are the types of the stand-in's functions, and it is never unloaded.
    let find = || unsafe {
        let process = crate::system::this_process()?;
        let count = *process.get(b"unirt_xe_count").ok()?;
        let gate = *process.get(b"unirt_xe_gate").ok()?;
        Some(StandIn { count, gate })
    };
    find().map(|found| STAND_IN.get_or_init(|| found)).is_some()
}

/// Whether the tests run over the stand-in.
pub fn is_attached() -> bool {
    STAND_IN.get().is_some()
}

fn skipped() -> u64 {
    // SAFETY: the name is a C string.
    STAND_IN.get().map_or(0, |stand_in| unsafe { (stand_in.count)(c"skipped".as_ptr()) })
}

/// Runs a test. It does not pass if it has looked at memory after a skipped kernel.
pub fn watch(test: impl FnOnce() -> Outcome) -> Outcome {
    new_case();
    let outcome = test();
    match (outcome, FIRST_DOUBT.lock().ok().and_then(|mut place| place.take())) {
        (Ok(()), Some(place)) => Err(Stop::Unchecked(format!(
            "{}:{}: this depends on a kernel that did not run",
            place.file(),
            place.line()
        ))),
        (outcome, _) => outcome,
    }
}

/// Says that nothing from here on depends on an earlier kernel, so that a skipped one does not
/// excuse the later cases of a table.
pub fn new_case() {
    SKIPPED_BEFORE.store(skipped(), SeqCst);
}

fn all_ran() -> bool {
    skipped() == SKIPPED_BEFORE.load(SeqCst)
}

/// Notes that the test looks at device memory. After a skipped kernel it may be right by chance,
/// so the test then ends as unchecked, unless it fails.
#[track_caller]
pub fn note_read() {
    if !all_ran()
        && let Ok(mut place) = FIRST_DOUBT.lock()
    {
        place.get_or_insert(Location::caller());
    }
}

/// Whether what kernels have computed can be compared. If not, the test ends as unchecked.
#[track_caller]
pub fn can_compare() -> bool {
    // A kernel may be skipped at any moment, and no comparison may be left out without a note.
    let all_ran = all_ran();
    note_read();
    all_ran
}

/// A condition on what kernels have computed, for `check!`.
#[track_caller]
pub fn computed(holds: bool) -> bool {
    !can_compare() || holds
}

/// Has the stand-in do what the next kernel that spins on `flag` would.
pub fn announce_gate(flag: *const c_void) {
    if let Some(stand_in) = STAND_IN.get() {
        (stand_in.gate)(flag);
    }
}
