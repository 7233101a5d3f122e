//! The result of one test on one device, and how it follows from what was expected.

use serde::Serialize;

use super::expectations::{Entry, Kind};
use crate::harness::{Outcome, Stop};

/// One result. The JSON report has these fields.
#[derive(Serialize)]
pub struct Record {
    /// The device's id; for a failed discovery, an adapter's name or `loader`.
    pub device: String,
    pub test: String,
    pub verdict: Verdict,
    /// Empty for a pass.
    pub reason: String,
    /// What the worker printed during the test.
    pub output: String,
    pub seconds: f64,
}

/// How a test counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    KnownFailure,
    Unsupported,
    Skipped,
    Unchecked,
}

impl Verdict {
    /// The verdicts that any run can have, in the order of the summary's columns.
    pub const USUAL: [Self; 5] =
        [Self::Passed, Self::Failed, Self::KnownFailure, Self::Unsupported, Self::Skipped];

    /// The verdict on a test that ran, and the reason for it.
    pub fn of(outcome: Outcome, expected: Option<&Entry>) -> (Self, String) {
        match (outcome, expected) {
            (Ok(()), None) => (Self::Passed, String::new()),
            (Ok(()), Some(entry)) => (Self::Failed, format!("passed unexpectedly; {entry}")),
            (Err(Stop::Failed(reason)), Some(entry)) if entry.kind == Kind::Fails => {
                (Self::KnownFailure, format!("{reason}; {entry}"))
            }
            (Err(Stop::Failed(reason)), _) => (Self::Failed, reason),
            (Err(Stop::Unsupported(feature)), _) => (Self::Unsupported, feature),
            (Err(Stop::Skipped(reason)), _) => (Self::Skipped, reason),
            (Err(Stop::Unchecked(reason)), _) => (Self::Unchecked, reason),
        }
    }

    /// Its name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::KnownFailure => "known failure",
            Self::Unsupported => "unsupported",
            Self::Skipped => "skipped",
            Self::Unchecked => "unchecked",
        }
    }
}

/// The counts of the closing line. Known failures and unsupported tests are among the skipped.
#[derive(Default, Serialize)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub unchecked: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Tally {
    /// Counts the records.
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut tally = Self::default();
        for record in records {
            match record.verdict {
                Verdict::Passed => tally.passed += 1,
                Verdict::Failed => tally.failed += 1,
                Verdict::Unchecked => tally.unchecked += 1,
                _ => tally.skipped += 1,
            }
        }
        tally
    }
}
