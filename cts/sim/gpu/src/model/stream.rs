//! Streams: each command follows the last, and the default stream waits with the blocking ones.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

use parking_lot::Mutex;
use unirt_sim_engine::{Handles, Signal, engine};

use super::device::Device;
use super::hardware_queue::HardwareQueue;
use super::{Vendor, stale};
use crate::error::{Code, Codes, Result, require};

/// The handles that both vendors give the default streams, besides null.
const LEGACY: usize = 1;
const PER_THREAD: usize = 2;
const NON_BLOCKING: u32 = 1;

#[derive(Clone, Copy)]
pub struct Stream {
    pub device: Device,
    id: usize,
    /// Whether it takes turns with the legacy default stream.
    is_blocking: bool,
    /// There for a stream that was created through HIP.
    hardware_queue: Option<HardwareQueue>,
}

/// What a command does as it runs. An error loses the device.
pub type Outcome = std::result::Result<(), String>;

/// A command that has been checked, and that a stream runs once or a graph many times.
#[derive(Clone)]
pub struct Work {
    pub device: Device,
    run: Arc<dyn Fn() -> Outcome + Send + Sync>,
}

impl Work {
    pub fn new(device: Device, run: impl Fn() -> Outcome + Send + Sync + 'static) -> Self {
        Self { device, run: Arc::new(run) }
    }

    /// One that fails only through the client's fault, such as freeing its memory early.
    pub fn blaming(
        device: Device,
        what: &'static str,
        run: impl Fn() -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let blame = move |why: &_| engine().ledger.forbidden(&format!("{what}, as it ran: {why}"));
        Self::new(device, move || run().inspect_err(blame))
    }

    pub fn submit(self, after: Vec<Signal>) -> Signal {
        engine().submit(self.device.index, after, move || (self.run)())
    }
}

static STREAMS: Handles<Stream> = Handles::new("stream");
/// The last command of each stream that may be busy, by device and stream.
static TAILS: Mutex<BTreeMap<(usize, usize), (Stream, Signal)>> = Mutex::new(BTreeMap::new());
/// The last command of each hardware queue.
static QUEUE_TAILS: Mutex<BTreeMap<HardwareQueue, Signal>> = Mutex::new(BTreeMap::new());

thread_local! {
    static IN_HOST_FUNCTION: Cell<bool> = const { Cell::new(false) };
}

pub fn in_host_function() -> bool {
    IN_HOST_FUNCTION.get()
}

pub fn create(vendor: Vendor, flags: u32, priority: i32) -> Result<usize> {
    require!(flags <= NON_BLOCKING, Value, "{flags:#x} are not a stream's flags");
    let device = vendor.current()?;
    device.health()?;
    let hardware_queue =
        (vendor == Vendor::Hip).then(|| HardwareQueue::acquire(device.index, priority));
    Ok(STREAMS.insert(Stream { device, id: 0, is_blocking: flags != NON_BLOCKING, hardware_queue }))
}

/// With CUDA its commands go on. HIP waits for a last one, and so for the hardware queue.
pub fn destroy(vendor: Vendor, handle: usize) -> Result {
    vendor.current()?;
    let stream = Stream { id: handle, ..*STREAMS.remove(handle).map_err(stale)? };
    if let Some(queue) = stream.hardware_queue {
        stream.mark(None).iter().for_each(|last| engine().scheduler.wait(last));
        queue.release();
    }
    TAILS.lock().retain(|_, (_, tail)| !tail.is_set());
    stream.device.health()
}

/// Waits for all that has been asked of a device.
pub fn drain(device: Device) -> Result {
    let of_device = (device.index, 0)..(device.index + 1, 0);
    let tails: Vec<_> = TAILS.lock().range(of_device).map(|(_, (_, tail))| tail.clone()).collect();
    tails.iter().for_each(|tail| engine().scheduler.wait(tail));
    device.health()
}

impl Stream {
    /// The stream behind a handle. With CUDA, some context must be current.
    pub fn get(vendor: Vendor, handle: usize) -> Result<Self> {
        let default = |id| {
            Ok(Self { device: vendor.current()?, id, is_blocking: true, hardware_queue: None })
        };
        match handle {
            0 | LEGACY => default(LEGACY),
            // SAFETY: it has no conditions.
            PER_THREAD => default(unsafe { libc::pthread_self() } as usize),
            _ => vendor.current().and_then(|_| Self::created(handle)),
        }
    }

    /// The device of the stream behind a handle, whichever is current.
    pub fn device_of(vendor: Vendor, handle: usize) -> Result<Device> {
        if handle <= PER_THREAD { vendor.current() } else { Ok(Self::created(handle)?.device) }
    }

    fn created(handle: usize) -> Result<Self> {
        Ok(Self { id: handle, ..*STREAMS.get(handle).map_err(stale)? })
    }

    /// What its next command must follow.
    fn predecessors(self, tails: &BTreeMap<(usize, usize), (Self, Signal)>) -> Vec<Signal> {
        let device = self.device.index;
        let tail = |id| tails.get(&(device, id));
        let earlier: Vec<_> = match self.id {
            LEGACY => {
                let all = tails.range((device, 0)..(device + 1, 0)).map(|(_, tail)| tail);
                all.filter(|(stream, _)| stream.is_blocking).collect()
            }
            id => tail(id).into_iter().chain(tail(LEGACY).filter(|_| self.is_blocking)).collect(),
        };
        earlier.into_iter().map(|(_, signal)| signal.clone()).collect()
    }

    /// Adds whatever `submit` does, given what that must follow. It gives the signal of its end.
    pub fn append(self, submit: impl FnOnce(Vec<Signal>) -> Signal) -> Result<Signal> {
        self.device.health()?;
        let mut tails = TAILS.lock();
        let mut queue_tails = QUEUE_TAILS.lock();
        let mut after = self.predecessors(&tails);
        after.extend(self.hardware_queue.and_then(|queue| queue_tails.get(&queue)).cloned());
        let done = submit(after);
        queue_tails.extend(self.hardware_queue.map(|queue| (queue, done.clone())));
        tails.insert((self.device.index, self.id), (self, done.clone()));
        Ok(done)
    }

    pub fn enqueue(self, work: Work) -> Result<Signal> {
        self.append(|after| work.submit(after))
    }

    /// Adds a command that does nothing, but also waits for `also`.
    pub fn mark(self, also: Option<Signal>) -> Result<Signal> {
        self.append(|mut after| {
            after.extend(also);
            engine().scheduler.submit(after, || ())
        })
    }

    /// Whether its next command would have to wait. Unlike a query, this hurries nothing.
    pub fn is_busy(self) -> bool {
        !self.predecessors(&TAILS.lock()).iter().all(Signal::is_set)
    }

    pub fn query(self) -> Result {
        let signals = self.predecessors(&TAILS.lock());
        let is_idle = signals.iter().all(|signal| engine().scheduler.poll(signal));
        self.device.health()?;
        is_idle.then_some(()).ok_or(Code::NotReady.into())
    }

    pub fn synchronize(self) -> Result {
        let signals = self.predecessors(&TAILS.lock());
        signals.iter().for_each(|signal| engine().scheduler.wait(signal));
        self.device.health()
    }

    /// # Safety
    /// The function can be called with `data` on any thread, at any later time.
    pub unsafe fn call_host(
        self,
        function: Option<unsafe extern "C" fn(*mut c_void)>,
        data: usize,
    ) -> Result {
        /// Host functions run one at a time, whatever their streams.
        static TURN: Mutex<()> = Mutex::new(());
        let function = function.ok_or_else(|| Code::Value.because("the function is null"))?;
        let run = move || {
            let _turn = TURN.lock();
            IN_HOST_FUNCTION.set(true);
            // SAFETY: the caller's promise.
            unsafe { function(data as _) };
            IN_HOST_FUNCTION.set(false);
            Ok(())
        };
        self.enqueue(Work::new(self.device, run)).map(drop)
    }
}
