//! Copies and fills that run from one mapping of virtual memory into the next.

use super::virtual_memory::{Range, read, write};
use crate::harness::{
    commands::{On, during, fill, source, target},
    prelude::*,
    record::Mode,
};

pub const TESTS: &[Test] = tests![
    a_fill_crosses_them,
    a_copy_crosses_them,
    a_copy_of_rows_crosses_them,
    recorded_commands_cross_them,
];

/// How far a window reaches into the first and the last of three mappings.
const MARGIN: usize = 1024;

/// Bytes that take in a whole mapping and some of both its neighbours.
struct Window {
    range: Range,
    start: *mut c_void,
    size: usize,
}

impl Window {
    fn new(env: &Env) -> Outcome<Self> {
        let range = Range::new(env, 3, 3)?;
        let start = range.at(1).wrapping_byte_sub(MARGIN);
        let size = range.unit + 2 * MARGIN;
        Ok(Self { range, start, size })
    }

    fn at(&self, offset: usize) -> *mut c_void {
        self.start.wrapping_byte_add(offset)
    }

    /// Writes random bytes, and gives them.
    fn randomize(&self, seed: u64) -> Outcome<Vec<u8>> {
        stand_in::new_case();
        let bytes = Random(seed).bytes(self.size);
        write(&self.range.bench, self.start, &bytes).map(|()| bytes)
    }

    fn holds(&self, expected: &[u8]) -> Outcome {
        check_computed!(read(&self.range.bench, self.start, self.size)?, expected);
        Ok(())
    }
}

fn a_fill_crosses_them(env: &Env) -> Outcome {
    let window = Window::new(env)?;
    for case @ (length, offset) in [(1, 3), (2, 2), (4, 4), (4, 1), (16, 8)] {
        let mut model = window.randomize(1)?;
        let pattern = Random(2).bytes(length);
        let size = window.size - 32;
        let on = On::new(&window.range.bench);
        statuses! { SUCCESS: on.usm_fill(window.at(offset), length, source(&pattern), size); }
        fill(&mut model[offset..][..size], &pattern);
        during(case, window.holds(&model))?;
    }
    window.range.end(3)
}

fn a_copy_crosses_them(env: &Env) -> Outcome {
    let window = Window::new(env)?;
    let bench = &window.range.bench;
    for kind in [UsmType::DEVICE, UsmType::HOST] {
        let bytes = window.randomize(1)?;
        let other = bench.allocate::<u8>(kind, window.size)?;
        statuses! { SUCCESS: On::new(bench).memcpy(true, other.at(0), window.start, window.size); }
        window.randomize(2)?;
        statuses! { SUCCESS: On::new(bench).memcpy(true, window.start, other.at(0), window.size); }
        during(kind, window.holds(&bytes))?;
    }
    window.range.end(3)
}

fn a_copy_of_rows_crosses_them(env: &Env) -> Outcome {
    const PITCH: usize = 400;
    const WIDTH: usize = 300;
    // One row lies across the first seam, and some lie on either side of it.
    const HEIGHT: usize = 5;
    let window = Window::new(env)?;
    let bench = &window.range.bench;
    let mut pageable = [0; WIDTH * HEIGHT];
    let device = bench.allocate::<u8>(UsmType::DEVICE, pageable.len())?;
    let host = bench.allocate::<u8>(UsmType::HOST, pageable.len())?;
    for case @ (_, other) in
        [("pageable", target(&mut pageable)), ("device", device.at(0)), ("host", host.at(0))]
    {
        let on = On::new(bench);
        let rows = window.randomize(1)?;
        statuses! { SUCCESS: on.memcpy_2d(true, other, WIDTH, window.start, PITCH, WIDTH, HEIGHT); }
        let mut model = window.randomize(2)?;
        statuses! { SUCCESS: on.memcpy_2d(true, window.start, PITCH, other, WIDTH, WIDTH, HEIGHT); }
        for row in (0..HEIGHT).map(|row| row * PITCH..row * PITCH + WIDTH) {
            model[row.clone()].copy_from_slice(&rows[row]);
        }
        during(case, window.holds(&model))?;
    }
    drop((device, host));
    window.range.end(3)
}

fn recorded_commands_cross_them(env: &Env) -> Outcome {
    const PATTERN: [u8; 4] = [1, 2, 3, 4];
    let window = Window::new(env)?;
    let bench = &window.range.bench;
    let mut model = window.randomize(1)?;
    let saved = bench.allocate::<u8>(UsmType::DEVICE, window.size)?;
    // The bytes are saved and filled over, and then some are put back.
    let restored = 2 * MARGIN;
    let buffer = bench.record(Mode::IN_ORDER, |at| {
        statuses! { SUCCESS:
            at.memcpy(saved.at(0), window.start, window.size),
            at.usm_fill(window.start, source(&PATTERN), PATTERN.len(), window.size),
            at.memcpy(window.start, saved.at(0), restored);
        }
        Ok(())
    })?;
    bench.replay(*buffer)?;
    fill(&mut model[restored..], &PATTERN);
    window.holds(&model)?;
    drop((buffer, saved));
    window.range.end(3)
}
