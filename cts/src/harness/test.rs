//! What a test is, and how it ends.

use super::Env;

/// Why a test did not pass.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub enum Stop {
    /// The runtime did something wrong.
    Failed(String),
    /// The device's own queries say that it lacks a feature which the test needs.
    Unsupported(String),
    /// The machine lacks something, such as a second device.
    Skipped(String),
    /// All else held, but a comparison needed a kernel that a [stand-in](super::stand_in) skipped.
    Unchecked(String),
}

impl Stop {
    pub fn reason(self) -> String {
        let (Self::Failed(why)
        | Self::Unsupported(why)
        | Self::Skipped(why)
        | Self::Unchecked(why)) = self;
        why
    }
}

/// The result of a test, or of one of its steps.
pub type Outcome<T = ()> = Result<T, Stop>;

/// How often a test is meant to run. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Level {
    Smoke,
    Standard,
    Nightly,
}

/// What a test is about, across modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tag {
    /// Shows quickly that the device works at all. Puts the test in the smoke level.
    Smoke,
    /// Takes long or much memory. Puts the test in the nightly level.
    Nightly,
    Lifecycle,
    Synchronization,
    MultiDevice,
    Threads,
    Interop,
    Ipc,
    /// A mistake that the specification gives no code for, or that crashes an unchecked runtime.
    Hardening,
    /// Needs a process in which the loader has not started, and spoils it for other tests.
    Isolated,
}

/// One test. It runs once on each device.
pub struct Test {
    /// The path of its module.
    pub path: &'static str,
    pub function: &'static str,
    pub tags: &'static [Tag],
    pub run: fn(&Env) -> Outcome,
}

impl Test {
    /// `module::function`.
    pub fn name(&self) -> String {
        format!("{}::{}", self.path.rsplit("::").next().unwrap_or_default(), self.function)
    }

    pub fn level(&self) -> Level {
        match (self.tags.contains(&Tag::Smoke), self.tags.contains(&Tag::Nightly)) {
            (true, _) => Level::Smoke,
            (false, false) => Level::Standard,
            (false, true) => Level::Nightly,
        }
    }
}

/// Runs `work` on `count` threads at once, each with its number. Gives the first failure.
pub fn on_threads(count: usize, work: impl Fn(usize) -> Outcome + Sync) -> Outcome {
    let start = std::sync::Barrier::new(count);
    let run = |number| {
        start.wait();
        work(number)
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..count).map(|number| scope.spawn(move || run(number))));
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// Lists a module's tests, as `function` or `function: Tag Tag`.
macro_rules! tests {
    ($($function:ident $(: $($tag:ident)+)?),* $(,)?) => {
        &[$($crate::harness::Test {
            path: module_path!(),
            function: stringify!($function),
            tags: &[$($($crate::harness::Tag::$tag),+)?],
            run: $function,
        }),*]
    };
}
