//! What people read: failures as they happen, a progress bar, and the closing summary.

use std::io::{self, IsTerminal, Write};

use super::{
    device::Device,
    record::{Record, Tally, Verdict},
};
use crate::harness::start::Place;

const BAR_WIDTH: usize = 30;

/// Results go to the standard output, and the bar to the standard error if that is a terminal.
pub struct Console {
    total: usize,
    done: usize,
    failed: usize,
    verbose: bool,
    terminal: bool,
}

impl Console {
    /// For a run of `total` results.
    pub fn new(total: usize, verbose: bool) -> Self {
        let console =
            Self { total, done: 0, failed: 0, verbose, terminal: io::stderr().is_terminal() };
        console.draw_bar();
        console
    }

    /// Counts a finished test, and prints it if it is worth reading.
    pub fn advance(&mut self, record: &Record) {
        self.done += 1;
        self.failed += usize::from(record.verdict == Verdict::Failed);
        if self.verbose || record.verdict == Verdict::Failed {
            self.print(record);
        }
        self.draw_bar();
    }

    /// Prints a result with its reason and output.
    pub fn print(&self, record: &Record) {
        let Record { device, test, seconds, .. } = record;
        let label = record.verdict.label().to_uppercase();
        self.line(&format!("{label} {device} {test} ({seconds:.2} s)"));
        record.reason.lines().for_each(|line| self.line(&format!("    {line}")));
        record.output.lines().for_each(|line| self.line(&format!("    | {line}")));
    }

    /// Prints the table of devices, and the closing line.
    pub fn summarise(&self, devices: &[(Place, Device)], records: &[Record]) {
        let width = devices.iter().map(|(_, device)| device.id.len()).fold(6, usize::max);
        let Tally { passed, failed, skipped, unchecked } = Tally::of(records);
        let mut columns = Verdict::USUAL.to_vec();
        columns.extend((unchecked > 0).then_some(Verdict::Unchecked));
        if !devices.is_empty() {
            let labels = Vec::from_iter(columns.iter().map(|it| it.label())).join("  ");
            self.line("");
            self.line(&format!("{:width$}  {labels}  seconds", "device"));
        }
        for (_, Device { id, name, platform, driver, .. }) in devices {
            let own = || records.iter().filter(|record| record.device == *id);
            let counts = columns.iter().map(|&verdict| {
                let count = own().filter(|record| record.verdict == verdict).count();
                format!("{count:0$}", verdict.label().len())
            });
            let seconds = own().fold(0.0, |sum, record| sum + record.seconds);
            let counts = Vec::from_iter(counts).join("  ");
            self.line(&format!(
                "{id:width$}  {counts}  {seconds:7.1}  {name} ({platform} {driver})"
            ));
        }
        let rest = if unchecked > 0 { format!(", {unchecked} unchecked") } else { String::new() };
        self.line("");
        self.line(&format!("{passed} passed, {failed} failed, {skipped} skipped{rest}"));
    }

    /// A reader that has gone away does not stop the run, whose reports and exit code still count.
    fn line(&self, text: &str) {
        self.replace_bar("");
        // A driver's text must not move the cursor.
        let _ = writeln!(io::stdout(), "{}", text.replace(char::is_control, " "));
    }

    fn draw_bar(&self) {
        let Self { total, done, failed, .. } = *self;
        let bar = "=".repeat(BAR_WIDTH * done / total.max(1));
        self.replace_bar(&format!("[{bar:BAR_WIDTH$}] {done}/{total}, {failed} failed"));
    }

    fn replace_bar(&self, text: &str) {
        if self.terminal {
            let _ = write!(io::stderr(), "\r{text}\x1b[K");
        }
    }
}
