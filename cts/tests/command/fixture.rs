//! Runs the command in a scratch folder that holds the mock loader.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

pub struct Fixture(TempDir);

/// A finished run.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub report: Value,
}

impl Fixture {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("a b").tempdir_in(env!("CARGO_TARGET_TMPDIR"));
        let (fixture, package) = (Self(folder.unwrap()), Path::new(env!("CARGO_MANIFEST_DIR")));
        for folder in ["bin", "lib"] {
            fs::create_dir(fixture.path(folder)).unwrap();
        }
        fs::hard_link(env!("CARGO_BIN_EXE_unirt-cts"), fixture.path("bin/unirt-cts")).unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-I../include", "tests/command/loader.c", "-o"]);
        cc.arg(fixture.path("lib/libur_loader.so.0")).current_dir(package);
        assert!(cc.status().unwrap().success());
        fixture
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command, with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.path("bin/unirt-cts"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Runs planted tests.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_mocking("", arguments)
    }

    /// Runs planted tests, with one of the faults in `loader.c`.
    pub fn run_mocking(&self, fault: &str, arguments: &str) -> Run {
        self.run_planted(self.command(arguments).env("MOCK", fault))
    }

    /// Runs planted tests, with the mock loader as a stand-in that runs no kernels.
    pub fn run_over_stand_in(&self, arguments: &str) -> Run {
        self.run_planted(self.command(arguments).env("LD_PRELOAD", "lib/libur_loader.so.0"))
    }

    fn run_planted(&self, command: &mut Command) -> Run {
        let report = self.path("report.json");
        fs::write(&report, "").unwrap();
        let output = command.args(["--planted", "--json"]).arg(&report).output().unwrap();
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            report: serde_json::from_slice(&fs::read(report).unwrap()).unwrap_or_default(),
        }
    }
}

impl Run {
    /// One field of each result.
    pub fn all(&self, field: &str) -> Vec<&str> {
        let results = self.report["results"].as_array().unwrap_or_else(|| panic!("{self:#?}"));
        results.iter().map(|result| result[field].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn ends(&self, code: i32, closing_line: &str) -> &Self {
        let ending = (self.code, self.stdout.lines().last());
        assert_eq!(ending, (Some(code), Some(closing_line)), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn is_refused(&self, text: &str) {
        assert!(self.code == Some(2) && self.stderr.contains(text), "no {text:?} in {self:#?}");
    }
}
