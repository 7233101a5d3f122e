//! A worker process as the runner holds it: requests under a time limit, and captured output.

use std::{
    io::{self, Read, Write},
    mem,
    path::Path,
    process::{self, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};

use super::Options;
use crate::{
    harness::{Outcome, Stop},
    system,
};

/// How much of a test's output is kept. The end is, since it is nearest to the failure.
const OUTPUT_LIMIT: usize = 64 << 10;

/// A worker. Dropping it kills the process, and any that it started.
pub struct Child {
    process: process::Child,
    socket: system::Socket,
    printed: io::PipeReader,
    answer: Vec<u8>,
    output: Vec<u8>,
}

impl Child {
    /// Starts a worker. On Linux it dies with the calling thread, even if the runner is killed.
    pub fn spawn(options: &Options) -> Outcome<Self> {
        Self::spawn_in(options, None)
    }

    /// Likewise, perhaps with a temporary folder of its own.
    pub fn spawn_in(options: &Options, temporary: Option<&Path>) -> Outcome<Self> {
        Self::try_spawn(options, temporary)
            .map_err(|error| Stop::Failed(format!("cannot start a worker: {error}")))
    }

    fn try_spawn(options: &Options, temporary: Option<&Path>) -> Result<Self> {
        let (printed, printer) = io::pipe()?;
        let (mut command, socket) = system::worker(printer)?;
        command.arg("--worker").arg("--loader").arg(options.loader()?);
        command.args(options.layer.iter().map(|layer| format!("--layer={layer}")));
        command.args(options.allow_unchecked.then_some("--allow-unchecked"));
        command.args(options.planted.then_some("--planted"));
        // The user's own cache would stand in for the compiler, and fill with the suite's kernels.
        match &options.cache {
            Some(folder) => command.env("UNIRT_CACHE_DIR", folder).env_remove("UNIRT_CACHE_SIZE"),
            None => command.env("UNIRT_CACHE_SIZE", "0"),
        };
        command
            .envs(temporary.into_iter().flat_map(|folder| [("TMPDIR", folder), ("TMP", folder)]));
        let process = command.spawn()?;
        Ok(Self { process, socket, printed, answer: Vec::new(), output: Vec::new() })
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// The worker's answer. A crash, an exit or a hang is a failure.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        limit: Duration,
    ) -> Outcome<T> {
        // A worker that has died cannot be written to, and the wait says how it died.
        let _ = writeln!(&self.socket, "{}", serde_json::json!(request));
        match self.wait(limit, |child| child.answer.ends_with(b"\n"))? {
            Some(status) => Err(Stop::Failed(format!("the process ended early ({status})"))),
            None => serde_json::from_slice(&mem::take(&mut self.answer))
                .map_err(|error| Stop::Failed(format!("the answer is garbled: {error}")))?,
        }
    }

    /// Lets the process exit, which must go well: drivers and loaders run code at exit.
    pub fn exit(&mut self, limit: Duration) -> Outcome {
        system::end_writing(&mut self.socket);
        match self.wait(limit, |_| false) {
            Ok(Some(status)) if status.success() => Ok(()),
            Ok(Some(status)) => Err(Stop::Failed(format!("the process failed at exit ({status})"))),
            _ => Err(Stop::Failed(format!("the process hung at exit for {limit:?}"))),
        }
    }

    /// What the worker has printed since the last call.
    pub fn take_output(&mut self) -> String {
        let output = mem::take(&mut self.output);
        let cut = output.len().saturating_sub(OUTPUT_LIMIT);
        let mark = if cut == 0 { "" } else { "[earlier output is left out]\n" };
        format!("{mark}{}", String::from_utf8_lossy(&output[cut..]))
    }

    /// Reads until `done` holds, or until the process ends, which gives its status.
    fn wait(&mut self, limit: Duration, done: fn(&Self) -> bool) -> Outcome<Option<ExitStatus>> {
        let start = Instant::now();
        while start.elapsed() < limit {
            // Processes that the worker started may hold the socket open, so its end proves nothing.
            let status = self.process.try_wait().ok().flatten();
            let [answered, printed] = self.poll(if status.is_some() { 0 } else { 20 });
            let mut read = 0;
            if answered {
                read += read_some(&self.socket, &mut self.answer);
            }
            if printed {
                read += self.read_output();
            }
            if done(self) || status.is_some() && read == 0 {
                // The worker printed before it answered, and one read empties a pipe.
                if self.poll(0)[1] {
                    self.read_output();
                }
                return Ok(status.filter(|_| !done(self)));
            }
            if read == 0 && (answered || printed) {
                // A closed descriptor is always ready.
                thread::sleep(Duration::from_millis(1));
            }
        }
        Err(Stop::Failed(format!("timed out after {limit:?}")))
    }

    /// Whether the socket and the pipe can be read without blocking.
    fn poll(&self, milliseconds: u16) -> [bool; 2] {
        system::poll(&self.socket, &self.printed, milliseconds)
    }

    fn read_output(&mut self) -> usize {
        self.output.drain(..self.output.len().saturating_sub(2 * OUTPUT_LIMIT));
        read_some(&self.printed, &mut self.output)
    }
}

fn read_some(mut source: impl Read, bytes: &mut Vec<u8>) -> usize {
    let mut chunk = [0; 64 << 10];
    let count = source.read(&mut chunk).unwrap_or(0);
    bytes.extend(&chunk[..count]);
    count
}

impl Drop for Child {
    fn drop(&mut self) {
        system::kill(&mut self.process);
        // A process that is stuck in a GPU's kernel driver may never die, so the wait has a limit.
        let _ = self.wait(Duration::from_secs(10), |_| false);
    }
}
