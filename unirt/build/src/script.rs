//! A build script's dealings with cargo: the variables it is given, and the lines it prints.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;

use crate::{Error, Result, cannot, depfile};

pub struct Script<'a> {
    variables: HashMap<OsString, OsString>,
    cargo: &'a mut dyn Write,
}

impl<'a> Script<'a> {
    pub fn new(variables: HashMap<OsString, OsString>, cargo: &'a mut dyn Write) -> Self {
        Self { variables, cargo }
    }

    /// An empty variable counts as unset.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        // Windows has `Path`.
        let named = |it: &OsString| it == name || cfg!(windows) && it.eq_ignore_ascii_case(name);
        let (_, value) = self.variables.iter().find(|(it, _)| named(it))?;
        Some(value.as_os_str()).filter(|value| !value.is_empty())
    }

    /// Has the script run again when the variable changes.
    pub fn watch_variable(&mut self, name: &str) -> Result<()> {
        self.tell("rerun-if-env-changed", name)
    }

    /// Has the script run again when the file changes.
    pub fn watch(&mut self, file: &Path) -> Result<()> {
        // After a line break, cargo would read the rest as an instruction.
        match file.to_str().filter(|file| !file.contains(['\n', '\r'])) {
            Some(file) => self.tell("rerun-if-changed", file),
            None => Err(Error(format!("cargo needs a path on one line of UTF-8, not {file:?}"))),
        }
    }

    /// Likewise for every file in the make rule at `path`, where the `escaped` letters are quoted.
    pub fn watch_rule(&mut self, path: &Path, escaped: &str) -> Result<()> {
        let rule = std::fs::read_to_string(path).map_err(cannot("read", path))?;
        depfile::prerequisites(&rule, escaped).iter().try_for_each(|file| self.watch(file.as_ref()))
    }

    pub fn warn(&mut self, text: &str) -> Result<()> {
        text.lines().filter(|line| !line.is_empty()).try_for_each(|line| self.tell("warning", line))
    }

    fn tell(&mut self, instruction: &str, line: &str) -> Result<()> {
        writeln!(self.cargo, "cargo::{instruction}={line}").map_err(cannot("write to", "cargo"))
    }
}
