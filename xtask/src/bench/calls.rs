//! The cost of single calls: beside Intel's runtime, and as a process holds more objects.

use anyhow::Result;

use super::row::{Row, Table, Times, take_turns};
use super::side::{Side, Stage, Worker};

/// A process keeps its luck with addresses for life, so each side is started several times.
const SITTINGS: usize = 9;
const ROUNDS: usize = 18;

/// Each row's name, its work in `workload.cpp`, and its target as a ratio to Intel's runtime.
const COSTS: &[(&str, &str, f64)] = &[
    ("Launch, all arguments new", "launch", 1.0),
    ("Launch with an event", "launch-event", 1.0),
    ("Launch, two sets of arguments in turn", "launch-swap", 1.0),
    ("Launch with unchanged arguments", "launch-same", 0.8),
    ("Copy of 64 bytes", "copy", 1.0),
    ("USM allocate and free, 4 KiB", "usm-small", 0.2),
    ("USM allocate and free, 1 MiB", "usm-large", 0.2),
    ("Queue create and release", "queue", 0.7),
    ("Four device queries", "query", 0.5),
    ("USM capability query", "query-usm", 0.1),
];

/// In the order of their numbers.
const SIDES: [Side; 6] =
    [Side::Driver, Side::Intel, Side::Unirt, Side::Plugin, Side::Intel2025, Side::Unirt2025];

/// Each way in, with Intel's side and unirt's.
const WAYS_IN: [(&str, Side, Side); 3] = [
    ("Through unirt's loader, beside UR 2026.2.1", Side::Intel, Side::Unirt),
    ("Under Intel's loader, beside UR 2026.2.1", Side::Intel, Side::Plugin),
    ("Through unirt's loader for 2025.3, beside UR 2025.3", Side::Intel2025, Side::Unirt2025),
];

/// Each row's name, what the process holds, and the work that is timed meanwhile.
const GROWTH: &[(&str, &str, &str)] = &[
    ("Among live allocations, free one and allocate", "allocations", "replace-held"),
    ("Among live allocations, copy from one", "allocations", "copy-held"),
    ("Among live allocations, launch", "allocations", "launch"),
    ("Among live events, launch with an event", "events", "launch-event"),
    ("Behind queued commands, launch", "commands", "launch"),
];

/// The times of one work on each worker's side, and its instructions there.
#[derive(Clone)]
struct Figures {
    times: Vec<Times>,
    instructions: Vec<f64>,
}

/// Measures each work on the workers that `hire` starts.
fn measure<const N: usize>(
    works: &[&str],
    sittings: usize,
    hire: impl Fn(usize) -> Result<Worker>,
) -> Result<Vec<Figures>> {
    let none = Figures { times: vec![Times::default(); N], instructions: Vec::new() };
    let mut all = vec![none; works.len()];
    for sitting in (0..sittings).filter(|_| !works.is_empty()) {
        let mut workers = (0..N).map(&hire).collect::<Result<Vec<_>>>()?;
        for (work, Figures { times, instructions }) in works.iter().zip(&mut all) {
            take_turns(ROUNDS, times, |side| workers[side].ask(&format!("time {work}")))?;
            for worker in workers.iter_mut().filter(|_| sitting == 0) {
                instructions.push(worker.ask(&format!("count {work}"))?);
            }
        }
        workers.into_iter().try_for_each(Worker::dismiss)?;
    }
    Ok(all)
}

impl Figures {
    fn row(&self, name: &str, target: f64, baseline: usize, judged: usize) -> Row {
        let mut row = Row::new(name, target, &self.times[baseline], &self.times[judged]);
        row.instructions = Some(self.instructions[judged] / self.instructions[baseline]);
        row
    }
}

/// A table for each way in.
pub fn costs(stage: &Stage, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Table>> {
    let chosen = Vec::from_iter(COSTS.iter().filter(|(name, ..)| wanted(name)));
    let works = Vec::from_iter(chosen.iter().map(|&&(_, work, _)| work));
    let all = measure::<{ SIDES.len() }>(&works, SITTINGS, |side| stage.hire(SIDES[side]))?;
    let table = |(title, intel, unirt): (_, Side, Side)| {
        let rows = chosen.iter().zip(&all).map(|(&&(name, _, target), figures)| {
            let mut row = figures.row(name, target, intel as usize, unirt as usize);
            row.driver = Some(figures.times[Side::Driver as usize].median());
            row
        });
        Table { title, sides: ["Intel", "unirt"], rows: rows.collect() }
    };
    Ok(WAYS_IN.map(table).into())
}

/// What ten times as many objects do to a call on unirt.
pub fn growth(stage: &Stage, wanted: &dyn Fn(&str) -> bool) -> Result<Table> {
    let mut rows = Vec::new();
    for &(name, held, work) in GROWTH.iter().filter(|(name, ..)| wanted(name)) {
        let all = measure::<2>(&[work], 3, |side| {
            let mut worker = stage.hire(Side::Unirt)?;
            worker.ask(&format!("hold {held} {}", [10_000, 100_000][side])).map(|_| worker)
        })?;
        rows.extend(all.iter().map(|figures| figures.row(name, 1.5, 0, 1)));
    }
    Ok(Table { title: "unirt, as a process holds more", sides: ["10,000", "100,000"], rows })
}
