//! What a launch costs through the crate, beside the same call through the C ABI, on each device.
//! It fails if the median ratio of interleaved batches is above the target.

#[path = "../tests/unirt/saxpy.rs"]
mod saxpy;

use std::{process::ExitCode, time::Instant};

use saxpy::Saxpy;
use unirt::{Device, Result};

const TARGET: f64 = 1.05;
const ROUNDS: usize = 2001;
const BATCH: u32 = 100;

/// Nanoseconds to submit a launch.
fn time(saxpy: &mut Saxpy, launch: impl Fn(&mut Saxpy)) -> Result<f64> {
    let start = Instant::now();
    (0..BATCH).for_each(|_| launch(saxpy));
    let each = start.elapsed().as_secs_f64() * 1e9 / f64::from(BATCH);
    saxpy.queue.finish().map(|()| each)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<ExitCode> {
    // `cargo test --benches` runs this too, without the flag and unoptimised.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let mut code = ExitCode::SUCCESS;
    for device in Device::all()?.into_iter().filter(|it| it.properties().has_spirv) {
        let saxpy = &mut Saxpy::new(&device)?;
        let mut pairs = Vec::new();
        for round in 0..ROUNDS {
            // Each goes first in turn.
            let early = (round % 2 == 0).then(|| time(saxpy, Saxpy::through_the_c_abi));
            let safe = time(saxpy, Saxpy::through_the_crate)?;
            pairs.push((safe, early.unwrap_or_else(|| time(saxpy, Saxpy::through_the_c_abi))?));
        }
        let ratio = median(pairs.iter().map(|(safe, raw)| safe / raw));
        let (safe, raw) =
            (median(pairs.iter().map(|it| it.0)), median(pairs.iter().map(|it| it.1)));
        println!("{device}: crate {safe:.0} ns, C ABI {raw:.0} ns, median ratio {ratio:.3}");
        if ratio > TARGET {
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}
