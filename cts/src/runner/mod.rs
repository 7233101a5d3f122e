//! Picks tests and devices, runs each pair in a worker process, and reports.
//!
//! The loader is opened only in workers, so nothing that it or a driver does can stop a run.

mod child;
mod console;
mod device;
mod expectations;
mod options;
mod partner;
mod planted;
mod record;
mod reports;
mod schedule;
mod worker;

use std::io::{self, Write};

use anyhow::{Result, ensure};

use self::{console::Console, expectations::Expectations, record::Tally, reports::Reports};
pub use self::{options::Options, partner::Partner};
use crate::harness::stand_in;

/// Does what the command line asks. Gives whether nothing failed.
pub fn run(options: &Options) -> Result<bool> {
    ensure!(
        !options.allow_unchecked || stand_in::attach(),
        "--allow-unchecked needs a preloaded stand-in that counts the kernels that it skips"
    );
    if options.worker {
        return worker::serve(options).map(|()| true);
    }
    let expectations = Expectations::load(options)?;
    let tests = options.selected_tests()?;
    if options.list {
        let names: String = tests.iter().map(|test| test.name() + "\n").collect();
        return match io::stdout().write_all(names.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(true),
        };
    }
    let loader = options.loader()?;
    ensure!(loader.is_file(), "there is no loader at {}; name one with --loader", loader.display());
    let reports = Reports::create(options)?;

    let (devices, mut records) = device::discover(options);
    let mut console = Console::new(devices.len() * tests.len(), options.verbose);
    records.iter().for_each(|record| console.print(record));
    records.extend(schedule::run(options, &devices, &tests, &expectations, &mut console));
    console.summarise(&devices, &records);
    reports.write(&loader, &devices, &records)?;
    Ok(Tally::of(&records).failed == 0)
}
