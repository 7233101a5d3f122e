//! A number on the device whose decimal digits spell the launches that have run, in their order.

use ur_api::*;

use super::{
    Outcome,
    env::Bench,
    kernel::{Arg, Grid},
    memory::Usm,
    owned::Owned,
    record::At,
};

/// It is USM, so that nothing but what the test asks for orders the launches.
pub struct Digits<'a> {
    pub number: Usm<'a, u32>,
    pub kernel: Owned<KernelHandle>,
}

impl<'a> Digits<'a> {
    pub const GRID: Grid<'static> = Grid { global: &[1], local: &[], offset: &[] };

    /// A zero. Its kernel has run once, so that a launch behind a gate has nothing left to load.
    pub fn new(bench: &'a Bench) -> Outcome<Self> {
        let kernel = bench.kernel(module!("events"), c"append")?;
        let digits = Self { number: bench.usm(UsmType::DEVICE, &[0])?, kernel };
        digits.launch(bench, 0, &[])?;
        bench.finish().map(|()| digits)
    }

    pub fn args(&self, digit: u32) -> [Arg; 2] {
        [Arg::Pointer(self.number.at(0)), Arg::value(digit)]
    }

    /// Submits a launch that appends a digit.
    pub fn launch(
        &self,
        bench: &Bench,
        digit: u32,
        wait: &[EventHandle],
    ) -> Outcome<Owned<EventHandle>> {
        bench.launch_after(*self.kernel, Self::GRID, &self.args(digit), wait)
    }

    /// Records such a launch.
    pub fn record(&self, at: At, digit: u32) -> Outcome {
        statuses! { SUCCESS: at.launch(*self.kernel, Self::GRID, &self.args(digit), &[]); }
        Ok(())
    }

    /// The number, once the first bench's queue has finished.
    #[track_caller]
    pub fn read(&self) -> Outcome<u32> {
        Ok(self.number.read()?[0])
    }
}
