//! Signals, and waiting for them.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{ops, ptr};

use crate::abi::{Array, Error, Out, Status};
use crate::agent::Agent;
use crate::system::now;
use crate::{lock, memory};

const KIND_USER: i64 = 1;
const SLAB_SIZE: u64 = 1 << 16;
/// How often a wait looks at a signal that may be changed without a call.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// `amd_signal_t`, which kernels use too.
#[repr(C, align(64))]
pub struct State {
    kind: i64,
    value: AtomicI64,
    /// Where a kernel that changes the value writes `event_id`, before it raises an interrupt.
    event_mailbox: u64,
    event_id: u32,
    start_time: AtomicU64,
    end_time: AtomicU64,
    /// Ours, in reserved bytes: what `event_mailbox` points at.
    mailbox: AtomicU64,
    /// Ours, in reserved bytes: whether the address of the value was given out.
    is_exposed: AtomicBool,
}

/// `hsa_signal_t`. Its memory is never unmapped.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Signal(&'static State);

static FREE_LIST: Mutex<Vec<u64>> = Mutex::new(Vec::new());

impl Signal {
    pub fn new(value: i64) -> Result<Self, Error> {
        let mut free_list = lock(&FREE_LIST);
        if free_list.is_empty() {
            let slab = memory::allocate_for_all(SLAB_SIZE)?;
            free_list.extend((slab..slab + SLAB_SIZE).step_by(size_of::<State>()));
        }
        let address = free_list.pop().ok_or(Error::OUT_OF_RESOURCES)?;
        let state = State {
            kind: KIND_USER,
            value: value.into(),
            event_mailbox: address + std::mem::offset_of!(State, mailbox) as u64,
            event_id: 1,
            start_time: 0.into(),
            end_time: 0.into(),
            mailbox: 0.into(),
            is_exposed: false.into(),
        };
        let place = address as *mut State;
        // SAFETY: the place is aligned, stays mapped, and belongs to no live signal.
        unsafe {
            place.write(state);
            Ok(Self(&*place))
        }
    }

    pub fn destroy(self) {
        lock(&FREE_LIST).push(self.address());
    }

    pub fn load(self) -> i64 {
        self.value.load(SeqCst)
    }

    pub fn store(self, value: i64) {
        self.value.store(value, SeqCst);
        self.notify();
    }

    pub fn add(self, amount: i64) {
        self.value.fetch_add(amount, SeqCst);
        self.notify();
    }

    /// Signals the end of a packet or a copy.
    pub fn complete(self, start_time: u64) {
        self.start_time.store(start_time, SeqCst);
        self.end_time.store(now(), SeqCst);
        self.add(-1);
    }

    fn notify(self) {
        let waiters = waiters();
        let concerned = waiters.iter().filter(|waiter| waiter.signal == self.address());
        concerned.for_each(|waiter| waiter.wake_up.notify_one());
    }

    fn address(self) -> u64 {
        ptr::from_ref(self.0) as u64
    }

    fn times(self) -> [u64; 2] {
        [self.start_time.load(SeqCst), self.end_time.load(SeqCst)]
    }
}

impl ops::Deref for Signal {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

/// `hsa_signal_condition_t`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Condition(u32);

impl Condition {
    pub const EQ: Self = Self(0);

    pub fn holds(self, value: i64, operand: i64) -> bool {
        match self.0 {
            0 => value == operand,
            1 => value != operand,
            2 => value < operand,
            _ => value >= operand,
        }
    }
}

/// One of the signals that a thread sleeps on.
pub struct Waiter {
    signal: u64,
    wake_up: Arc<Condvar>,
}

pub fn waiters() -> MutexGuard<'static, Vec<Waiter>> {
    static WAITERS: Mutex<Vec<Waiter>> = Mutex::new(Vec::new());
    lock(&WAITERS)
}

/// Has every wait look again. A kernel does not say which signal it has changed.
pub fn interrupt() {
    waiters().iter().for_each(|waiter| waiter.wake_up.notify_one());
}

/// Sleeps until `is_done`, which is asked whenever one of `signals` changes.
pub fn wait(signals: &[Signal], is_done: impl FnMut() -> bool) {
    wait_at_most(Duration::MAX, signals, is_done);
}

fn wait_at_most(timeout: Duration, signals: &[Signal], mut is_done: impl FnMut() -> bool) {
    if is_done() {
        return;
    }
    let start = Instant::now();
    let must_poll = signals.iter().any(|signal| signal.is_exposed.load(SeqCst));
    let longest_sleep = if must_poll { POLL_INTERVAL } else { Duration::MAX };
    let wake_up = Arc::new(Condvar::new());
    let mut all = waiters();
    all.extend(signals.iter().map(|it| Waiter { signal: it.address(), wake_up: wake_up.clone() }));
    while !is_done()
        && let Some(left) = timeout.checked_sub(start.elapsed())
    {
        let woken = wake_up.wait_timeout(all, left.min(longest_sleep));
        (all, _) = woken.unwrap_or_else(PoisonError::into_inner);
    }
    all.retain(|waiter| !Arc::ptr_eq(&waiter.wake_up, &wake_up));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_create(
    value: i64,
    _consumer_count: u32,
    _consumers: Array<Agent>,
    signal: Out<Signal>,
) -> Status {
    signal.put(Signal::new(value)?)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_create(
    value: i64,
    _consumer_count: u32,
    _consumers: Array<Agent>,
    _attributes: u64,
    signal: Out<Signal>,
) -> Status {
    signal.put(Signal::new(value)?)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_destroy(signal: Option<Signal>) -> Status {
    signal.map(Signal::destroy).ok_or(Error::INVALID_ARGUMENT)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_value_pointer(signal: Signal, pointer: Out<*mut i64>) -> Status {
    signal.is_exposed.store(true, SeqCst);
    pointer.put(signal.value.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_load_relaxed(signal: Signal) -> i64 {
    signal.load()
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_silent_store_relaxed(signal: Signal, value: i64) {
    signal.value.store(value, SeqCst);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_relaxed(signal: Signal, value: i64) {
    signal.store(value);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_screlease(signal: Signal, value: i64) {
    signal.store(value);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_add_relaxed(signal: Signal, amount: i64) {
    signal.add(amount);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_subtract_relaxed(signal: Signal, amount: i64) {
    signal.add(amount.wrapping_neg());
}

/// Sleeps even if asked to spin, since the GPUs need the host's cores.
#[unsafe(no_mangle)]
extern "C" fn hsa_signal_wait_scacquire(
    signal: Signal,
    condition: Condition,
    operand: i64,
    timeout: u64,
    _wait_state: u32,
) -> i64 {
    let mut value = 0;
    wait_at_most(Duration::from_nanos(timeout), &[signal], || {
        value = signal.load();
        condition.holds(value, operand)
    });
    value
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_dispatch_time(
    _gpu: Agent,
    signal: Signal,
    times: Out<[u64; 2]>,
) -> Status {
    times.put(signal.times())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_async_copy_time(
    signal: Signal,
    times: Out<[u64; 2]>,
) -> Status {
    times.put(signal.times())
}
