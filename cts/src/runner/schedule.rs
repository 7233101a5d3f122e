//! Hands tests to workers, and decides when a worker is used again.

use std::{
    panic::resume_unwind,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Instant,
};

use super::{
    Options,
    child::Child,
    console::Console,
    device::Device,
    expectations::{Entry, Expectations},
    record::{Record, Verdict},
    worker::Request,
};
use crate::harness::{Level, Outcome, Stop, Tag, Test, start::Place};

/// After this many failed starts, a device's other tests fail untried. A wedged GPU would otherwise
/// use up the time limit of every one.
const MAX_FAILED_STARTS: usize = 3;

/// Runs each test on each device. The console sees results as they come; those returned are in order.
pub fn run(
    options: &Options,
    devices: &[(Place, Device)],
    tests: &[&Test],
    expectations: &Expectations,
    console: &mut Console,
) -> Vec<Record> {
    let cases = Vec::from_iter(devices.iter().flat_map(|it| tests.iter().map(move |t| (it, *t))));
    let next = AtomicUsize::new(0);
    let (sender, results) = mpsc::channel();
    let work = |sender: mpsc::Sender<_>| {
        let mut job = Job { options, idle: None, exits: Vec::new(), failed_starts: Vec::new() };
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(((place, device), test)) = cases.get(index) else { break };
            let record =
                job.run(index, test, *place, device, expectations.find(&test.name(), device));
            // The results are received until every sender is gone.
            let _ = sender.send((index, record));
        }
        job.retire();
        job.exits
    };
    let (mut records, exits): (Vec<_>, Vec<_>) = thread::scope(|scope| {
        let senders = vec![sender; options.jobs.get().min(cases.len())].into_iter();
        let jobs = Vec::from_iter(senders.map(|sender| scope.spawn(|| work(sender))));
        let records = results.iter().inspect(|(_, record)| console.advance(record)).collect();
        let exits = jobs.into_iter().map(|job| job.join().unwrap_or_else(|why| resume_unwind(why)));
        (records, exits.flatten().collect())
    });
    records.sort_by_key(|(index, _)| *index);
    for Exit { index, outcome, output } in exits {
        let record = &mut records[index].1;
        record.output += &output;
        if let Err(Stop::Failed(why)) = outcome {
            (record.verdict, record.reason) = (Verdict::Failed, format!("after many tests, {why}"));
            console.print(record);
        }
    }
    records.into_iter().map(|(_, record)| record).collect()
}

/// How a worker that tests shared has ended. It counts as part of the last of them.
struct Exit {
    index: usize,
    outcome: Outcome,
    output: String,
}

/// Runs one test at a time.
struct Job<'a> {
    options: &'a Options,
    /// A worker whose tests have all gone well, with its device and its last case.
    idle: Option<(Place, usize, Child)>,
    exits: Vec<Exit>,
    /// The device of each worker that did not become ready.
    failed_starts: Vec<Place>,
}

impl Job<'_> {
    fn run(
        &mut self,
        index: usize,
        test: &Test,
        place: Place,
        device: &Device,
        entry: Option<&Entry>,
    ) -> Record {
        let (start, mut output) = (Instant::now(), String::new());
        let (verdict, reason) = match self.attempt(index, test, place, &mut output) {
            Ok(outcome) => Verdict::of(outcome, entry),
            // The test never ran, so no expectation excuses this.
            Err(stop) => (Verdict::Failed, format!("the device did not start: {}", stop.reason())),
        };
        let seconds = start.elapsed().as_secs_f64();
        Record { device: device.id.clone(), test: test.name(), verdict, reason, output, seconds }
    }

    /// The test's outcome, unless no worker could be made ready for it.
    fn attempt(
        &mut self,
        index: usize,
        test: &Test,
        place: Place,
        output: &mut String,
    ) -> Outcome<Outcome> {
        let isolated = test.tags.contains(&Tag::Isolated);
        let limit = self.options.time_limit(test.level());
        let mut child = match self.idle.take_if(|(other, ..)| !isolated && *other == place) {
            Some((.., child)) => child,
            None => self.start_worker(place, isolated, output)?,
        };
        let mut outcome = child.ask(&Request::Run(test.name()), limit);
        // A failed test may have left work running, or memory overwritten.
        let sound = !matches!(outcome, Err(Stop::Failed(_)));
        if sound && isolated {
            outcome = child.exit(limit).and(outcome);
        }
        *output = child.take_output();
        if sound && !isolated {
            self.retire();
            self.idle = Some((place, index, child));
        }
        Ok(outcome)
    }

    /// Lets the idle worker exit, which is when drivers and their layers report leaks.
    fn retire(&mut self) {
        if let Some((_, index, mut child)) = self.idle.take() {
            let outcome = child.exit(self.options.time_limit(Level::Standard));
            self.exits.push(Exit { index, outcome, output: child.take_output() });
        }
    }

    fn start_worker(
        &mut self,
        place: Place,
        isolated: bool,
        output: &mut String,
    ) -> Outcome<Child> {
        if self.failed_starts.iter().filter(|&&other| other == place).count() >= MAX_FAILED_STARTS {
            return Err(Stop::Failed(format!("given up after {MAX_FAILED_STARTS} attempts")));
        }
        let mut child = Child::spawn(self.options)?;
        let limit = self.options.time_limit(Level::Standard);
        if let Err(stop) = child.ask::<()>(&Request::Prepare { place, isolated }, limit) {
            *output = child.take_output();
            self.failed_starts.push(place);
            return Err(stop);
        }
        Ok(child)
    }
}
