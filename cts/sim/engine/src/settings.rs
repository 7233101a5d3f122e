//! The `UNIRT_SIM_*` environment variables.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

/// How the simulated machine is set up.
#[derive(Debug)]
pub struct Settings {
    /// `UNIRT_SIM_DEVICES`: how many devices there are.
    pub devices: usize,
    /// `UNIRT_SIM_PEER`: whether a device can be given access to another's memory.
    pub peer_access: bool,
    /// `UNIRT_SIM_EXTENSIONS`: whether the driver has what is optional, where the face has a choice.
    pub extensions: bool,
    /// `UNIRT_SIM_QUEUES`: whether each command list has a hardware queue of its own.
    pub own_queues: bool,
    /// `UNIRT_SIM_WIDTH`: one sub-group width for all devices, where the face has a choice.
    pub width: Option<u32>,
    /// `UNIRT_SIM_SEED`: what delays and orders are drawn from.
    pub seed: u64,
    /// `UNIRT_SIM_DELAY`: the longest that a command is held back while nobody waits for it.
    pub delay: Duration,
    /// `UNIRT_SIM_WRAP`: how long after it is first read a clock of few bits wraps around.
    pub wrap: Duration,
    /// `UNIRT_SIM_FAIL`: the call that fails.
    pub fail: Option<Trigger>,
    /// `UNIRT_SIM_LOSE`: the call at which every device is lost.
    pub lose: Option<Trigger>,
    /// `UNIRT_SIM_REPORT`: the file to which the ledger is appended.
    pub report: Option<PathBuf>,
}

impl Settings {
    /// The limit of [`Self::devices`].
    pub const MOST_DEVICES: usize = 16;

    pub(crate) fn from_environment() -> Result<Self, String> {
        let devices = |text: &str| text.parse().ok().filter(|&count| count <= Self::MOST_DEVICES);
        let width = |text: &str| text.parse().ok().filter(|width| matches!(width, 32 | 64));
        let delay = |text: &str| text.parse::<u32>().ok().map(u64::from);
        let trigger = "N, FUNCTION or FUNCTION:N";
        Ok(Self {
            devices: read("DEVICES", "0 to 16", devices)?.unwrap_or(2),
            peer_access: read_switch("PEER")?,
            extensions: read_switch("EXTENSIONS")?,
            own_queues: read_switch("QUEUES")?,
            width: read("WIDTH", "32 or 64", width)?,
            seed: read("SEED", "a number", |text| text.parse().ok())?.unwrap_or(1),
            delay: Duration::from_micros(read("DELAY", "microseconds", delay)?.unwrap_or(4000)),
            wrap: Duration::from_micros(read("WRAP", "microseconds", delay)?.unwrap_or(50_000)),
            fail: read("FAIL", trigger, Trigger::parse)?,
            lose: read("LOSE", trigger, Trigger::parse)?,
            report: env::var_os("UNIRT_SIM_REPORT").filter(|path| !path.is_empty()).map(Into::into),
        })
    }
}

/// Whether `UNIRT_SIM_{name}` is on, as it is by default.
pub fn read_switch(name: &str) -> Result<bool, String> {
    let switch = |text: &str| matches!(text, "on" | "off").then_some(text == "on");
    Ok(read(name, "on or off", switch)?.unwrap_or(true))
}

/// `UNIRT_SIM_{name}`, if it is set. The error says that it must be `want`.
pub fn read<T>(
    name: &str,
    want: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    let text = env::var_os(format!("UNIRT_SIM_{name}")).filter(|text| !text.is_empty());
    text.map(|text| {
        let value = text.to_str().and_then(parse);
        value.ok_or_else(|| format!("UNIRT_SIM_{name} is {text:?}, and must be {want}"))
    })
    .transpose()
}

/// Picks calls of the driver. They are counted from 1.
#[derive(Debug, PartialEq)]
pub enum Trigger {
    /// `N`: the Nth call of all.
    Nth(u64),
    /// `FUNCTION`: every call of a function.
    Every(String),
    /// `FUNCTION:N`: the Nth call of a function.
    NthOf(String, u64),
}

impl Trigger {
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|&number| number > 0);
        if text.starts_with(|first: char| !first.is_ascii_alphabetic()) {
            return number(text).map(Self::Nth);
        }
        Some(match text.split_once(':') {
            Some((name, nth)) => Self::NthOf(name.into(), number(nth)?),
            None => Self::Every(text.into()),
        })
    }

    pub(crate) fn fires(&self, called: &str, of_all: u64, of_name: u64) -> bool {
        match self {
            Self::Nth(nth) => *nth == of_all,
            Self::Every(name) => name == called,
            Self::NthOf(name, nth) => name == called && *nth == of_name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trigger_picks_by_number_by_name_or_by_both() {
        let calls = [("a", 1, 1), ("b", 2, 1), ("a", 3, 2)];
        let fired = |text| {
            let trigger = Trigger::parse(text).unwrap();
            calls.map(|(name, of_all, of_name)| trigger.fires(name, of_all, of_name))
        };
        assert_eq!(fired("2"), [false, true, false]);
        assert_eq!(fired("a"), [true, false, true]);
        assert_eq!(fired("a:2"), [false, false, true]);
    }

    #[test]
    fn a_trigger_that_could_never_fire_is_refused() {
        for text in ["0", "-1", "a:0", "a:", ":1", "1a"] {
            assert_eq!(Trigger::parse(text), None, "{text}");
        }
    }
}
