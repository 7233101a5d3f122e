//! The part of a simulated driver that belongs to no vendor. A face gives it a vendor's ABI.
//!
//! It is meant to be harder to please than a real driver: see [`Memory`], [`Scheduler`] and
//! [`Ledger`]. Its [`Settings`] come from the environment.

mod arena;
mod boundary;
mod cache;
mod counters;
mod handles;
mod ledger;
mod memory;
mod physical;
mod random;
mod scheduler;
mod settings;
mod sharing;
mod space;
mod store;
pub mod testing;
mod transfer;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use boundary::{Codes, Error, FromC, Out, copy_text};
pub use cache::cached;
pub use counters::Counters;
pub use handles::Handles;
pub use ledger::Ledger;
pub use memory::{Allocation, Kind, Memory, Origin};
pub use physical::Physical;
pub use random::Random;
pub use scheduler::{Scheduler, Signal};
pub use settings::{Settings, Trigger, read as read_setting, read_switch};
pub use space::{Access, Space, User, Window};
pub use store::{Ticket, is_own};
pub use transfer::{Extent, Region};

/// The simulated machine of this process.
pub struct Engine {
    /// How it was set up.
    pub settings: Settings,
    /// The memory of its devices, and the host memory that they can reach.
    pub memory: Memory,
    /// What runs its commands.
    pub scheduler: Scheduler,
    /// What it has seen the client do.
    pub ledger: Ledger,
    /// Why each device was lost, if it was.
    losses: Vec<OnceLock<String>>,
}

static ENGINE: OnceLock<Engine> = OnceLock::new();
static FORKED: AtomicBool = AtomicBool::new(false);

/// The engine, started on first use. Settings that make no sense end the process, since a test
/// that ran on other settings than it asked for would prove nothing.
pub fn engine() -> &'static Engine {
    extern "C" fn in_child() {
        FORKED.store(true, Relaxed);
    }
    ENGINE.get_or_init(|| {
        // SAFETY: the handler only stores a flag.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
        Settings::from_environment().and_then(Engine::new).unwrap_or_else(|why| {
            eprintln!("unirt-sim: {why}");
            std::process::abort()
        })
    })
}

/// Whether this process was forked from one whose engine had started. It has none of the threads,
/// so a face refuses every call.
pub fn is_forked() -> bool {
    FORKED.load(Relaxed)
}

/// Closes the ledger. A library's finalizer runs after the program's exit handlers and static
/// destructors, which may still release things.
#[used]
#[unsafe(link_section = ".fini_array")]
static AT_EXIT: extern "C" fn() = {
    extern "C" fn close() {
        if let Some(engine) = ENGINE.get().filter(|_| !is_forked()) {
            engine.ledger.close();
        }
    }
    close
};

impl Engine {
    fn new(settings: Settings) -> Result<Self, String> {
        Ok(Self {
            memory: Memory::new(settings.devices)?,
            scheduler: Scheduler::new(settings.seed, settings.delay),
            ledger: Ledger::new(settings.report.clone()),
            losses: vec![OnceLock::new(); settings.devices],
            settings,
        })
    }

    /// Counts a call of the driver, and says whether the settings ask for it to fail.
    /// If they ask for the devices to be lost here, they are.
    #[must_use]
    pub fn call_must_fail(&self, name: &'static str) -> bool {
        let (of_all, of_name) = self.ledger.count_call(name);
        let fires = |trigger: &Option<Trigger>| {
            trigger.as_ref().is_some_and(|trigger| trigger.fires(name, of_all, of_name))
        };
        if fires(&self.settings.lose) {
            self.ledger.injected(name);
            (0..self.losses.len()).for_each(|device| self.lose(device, "UNIRT_SIM_LOSE asked"));
        }
        let fails = fires(&self.settings.fail);
        if fails {
            self.ledger.injected(name);
        }
        fails
    }

    /// Loses a device for good. Its commands are no longer run, though they still complete.
    pub fn lose(&self, device: usize, why: &str) {
        if self.losses[device].set(why.into()).is_ok() {
            eprintln!("unirt-sim: device {device} is lost: {why}");
        }
    }

    /// Why a device was lost, if it was.
    pub fn loss(&self, device: usize) -> Option<&str> {
        self.losses[device].get().map(String::as_str)
    }

    /// Has a device do `work` once all of `after` are set, and gives the signal of its end.
    /// An error from the work loses the device.
    pub fn submit(
        &'static self,
        device: usize,
        after: Vec<Signal>,
        work: impl FnOnce() -> Result<(), String> + Send + 'static,
    ) -> Signal {
        self.scheduler.submit(after, move || {
            if self.loss(device).is_none()
                && let Err(why) = work()
            {
                self.lose(device, &why);
            }
        })
    }

    /// A device's clock, in nanoseconds, at a [`Signal::time`] or at [`Scheduler::now`].
    /// No two devices agree, and none agrees with the host.
    pub fn device_time(&self, device: usize, time: u64) -> u64 {
        const SKEW: u64 = 86_400_000_000_000;
        time + SKEW * (device as u64 + 1)
    }
}
