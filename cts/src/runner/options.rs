//! The command line, and the tests that it selects.

use std::{
    env,
    num::{NonZeroU32, NonZeroUsize},
    path::{self, PathBuf},
    str::FromStr,
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use super::planted;
use crate::{
    harness::{Level, Tag, Test},
    suite,
};

/// Runs the conformance suite on each device of a Unified Runtime 2026.x
#[derive(clap::Parser)]
#[command(name = "unirt-cts", version)]
pub struct Options {
    /// Run the tests whose names contain one of these
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Take each NAME, and each --skip, as a whole name
    #[arg(long)]
    exact: bool,
    /// Leave out the tests whose names contain this
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
    /// Run the tests that have one of these tags
    #[arg(long, value_delimiter = ',')]
    tag: Vec<Tag>,
    /// Leave out the tests that have one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',', hide_possible_values = true)]
    skip_tag: Vec<Tag>,
    /// Run the tests up to this level
    #[arg(long, default_value = "standard")]
    level: Level,
    /// Run only the Kth of N equal parts of the selected tests, counting from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Print the selected tests' names, and run nothing
    #[arg(long)]
    pub list: bool,

    /// The loader to test [default: ../lib/libur_loader.so.0, from this program's folder]
    #[arg(long, value_name = "PATH")]
    loader: Option<PathBuf>,
    /// Enable a layer of the loader. Intel's checks arguments only with UR_LAYER_FULL_VALIDATION
    #[arg(long, value_name = "NAME")]
    pub layer: Vec<String>,
    /// Keep unirt's program cache in this folder [default: the cache is off]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// Test these adapters, named as in `unirt ls`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub adapter: Vec<String>,
    /// Test this device: ADAPTER:N as in `unirt ls`, or a part of its name
    #[arg(long)]
    pub device: Vec<String>,

    /// How many tests run at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    pub jobs: NonZeroUsize,
    /// How long a test may take [default: 120, and 1200 for a nightly test]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU32>,
    /// Read the known failures from this file, instead of the built-in list
    #[arg(long, value_name = "FILE")]
    pub expectations: Option<PathBuf>,
    /// Over a stand-in that runs no kernels, end a test that needs their results as unchecked
    #[arg(long)]
    pub allow_unchecked: bool,

    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Print every result with its time and output, and not only the failures
    #[arg(long, short)]
    pub verbose: bool,

    /// Replace the suite with tests that misbehave, to test the runner
    #[arg(long, hide = true)]
    pub planted: bool,
    /// Serve a runner, whose socket is the standard input
    #[arg(long, hide = true)]
    pub worker: bool,
}

impl Options {
    /// The loader's path. It is absolute, so the dynamic linker never searches for another.
    pub fn loader(&self) -> Result<PathBuf> {
        if let Some(path) = &self.loader {
            return Ok(path::absolute(path)?);
        }
        let program = env::current_exe().context("cannot find this program's folder")?;
        let prefix = program.ancestors().nth(2).unwrap_or("/".as_ref());
        Ok(prefix.join("lib").join(unirt_system::library_name("ur_loader")))
    }

    /// How long one step of a worker may take, for a test of this level.
    pub fn time_limit(&self, level: Level) -> Duration {
        let usual = if level == Level::Nightly { 1200 } else { 120 };
        Duration::from_secs(self.timeout.map_or(usual, NonZeroU32::get).into())
    }

    /// Every test, selected or not.
    pub fn all_tests(&self) -> Vec<&'static Test> {
        if self.planted { planted::TESTS.iter().collect() } else { suite::all().collect() }
    }

    /// The tests to run. A filter that leaves none is a mistake, though a shard may be empty.
    pub fn selected_tests(&self) -> Result<Vec<&'static Test>> {
        let mut tests = self.all_tests();
        for name in &self.names {
            ensure!(tests.iter().any(|test| self.is_named(test, name)), no_such_test(name, &tests));
        }
        tests.retain(|test| {
            let named = |names: &[String]| names.iter().any(|name| self.is_named(test, name));
            let tagged = |tags: &[Tag]| tags.iter().any(|tag| test.tags.contains(tag));
            (self.names.is_empty() || named(&self.names))
                && (self.tag.is_empty() || tagged(&self.tag))
                && !named(&self.skip)
                && !tagged(&self.skip_tag)
        });
        ensure!(!tests.is_empty(), "no test passes all the filters");
        tests.retain(|test| test.level() <= self.level);
        ensure!(!tests.is_empty(), "the selected tests need a higher --level");
        Ok(tests.into_iter().skip(self.shard.number - 1).step_by(self.shard.count).collect())
    }

    fn is_named(&self, test: &Test, name: &str) -> bool {
        if self.exact { test.name() == name } else { test.name().contains(name) }
    }
}

/// Says that no test has this name, and which is the nearest.
pub fn no_such_test(name: &str, tests: &[&Test]) -> String {
    let names = tests.iter().map(|test| test.name());
    let nearest = names.min_by_key(|other| strsim::levenshtein(name, other)).unwrap_or_default();
    format!("there is no test {name:?}; the nearest is {nearest:?}")
}

#[derive(Clone, Copy)]
struct Shard {
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("expected K/N with K from 1 to N, such as 2/4"),
        }
    }
}
