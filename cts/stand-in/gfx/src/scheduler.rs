//! Runs the waves of a dispatch in turn.
//!
//! One work-group is resident at first. Another joins it after each round in which none ends,
//! since they may be waiting for it.

use std::mem;
use std::time::Duration;

use crate::code::Code;
use crate::isa::{ComputeUnit, Exit};
use crate::launch::Launch;
use crate::wave::{GARBAGE, Wave};
use crate::{Cause, Fault, System};

/// The basic blocks that a wave runs before the next wave does.
const TIME_SLICE: u32 = 1024;
/// As many as four compute units hold.
const MOST_RESIDENT_WAVES: usize = 128;
/// A kernel that only polls sleeps this much longer after each round, up to the longest.
const SLEEP_STEP: Duration = Duration::from_micros(20);
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Running,
    AtBarrier,
    Ended,
}

struct Group {
    waves: Vec<Wave>,
    states: Vec<State>,
    lds: Vec<u8>,
}

pub fn run(code: &Code, launch: &Launch, system: &dyn System) -> Result<(), Fault> {
    if !crate::isa::is_supported_by_cpu() {
        return Err(code.fault(Cause::Unsupported("a CPU with no AVX2".into()), launch.entry));
    }
    let mut unit = ComputeUnit::new(system);
    let mut waiting = launch.groups().peekable();
    let mut resident: Vec<Group> = Vec::new();
    let mut sleep = Duration::ZERO;
    let mut has_stalled = true;
    loop {
        let waves: usize = resident.iter().map(|group| group.waves.len()).sum();
        let has_room = launch.is_cooperative || waves < MOST_RESIDENT_WAVES;
        if let Some(id) = waiting.next_if(|_| has_stalled && has_room) {
            resident.push(Group::new(launch, id));
            if launch.is_cooperative {
                continue;
            }
        }
        has_stalled = true;
        let mut is_idle = true;
        for group in &mut resident {
            is_idle &= group.run(code, &mut unit)?;
            if group.has_ended() {
                has_stalled = false;
                waiting.next().into_iter().for_each(|id| group.start(launch, id));
            }
        }
        resident.retain(|group| !group.has_ended());
        let Some(first) = resident.first() else { return Ok(()) };
        if has_stalled && system.is_cancelled() {
            return Err(code.fault(Cause::Cancelled, first.waves[0].pc));
        }
        if is_idle && has_stalled && !(has_room && waiting.peek().is_some()) {
            std::thread::sleep(sleep);
            sleep = LONGEST_SLEEP.min(sleep + SLEEP_STEP);
            unit.memory.flush();
        } else {
            sleep = Duration::ZERO;
        }
    }
}

impl Group {
    fn new(launch: &Launch, id: [u32; 3]) -> Self {
        let lds = vec![GARBAGE; launch.lds_size];
        let mut group = Self { waves: Vec::new(), states: Vec::new(), lds };
        group.start(launch, id);
        group
    }

    fn start(&mut self, launch: &Launch, id: [u32; 3]) {
        launch.start(id, &mut self.waves);
        self.states.clear();
        self.states.resize(self.waves.len(), State::Running);
    }

    fn has_ended(&self) -> bool {
        self.states.iter().all(|&state| state == State::Ended)
    }

    /// Runs the waves until one has had its time slice. Says whether they did nothing but poll.
    fn run(&mut self, code: &Code, unit: &mut ComputeUnit) -> Result<bool, Fault> {
        mem::swap(&mut self.lds, &mut unit.memory.lds);
        let mut is_idle = true;
        for _ in 0..TIME_SLICE {
            let waves = self.waves.iter_mut().zip(&mut self.states);
            for (wave, state) in waves.filter(|(_, state)| **state == State::Running) {
                *state = run_wave(code, wave, unit)?;
                let has_polled = mem::take(&mut unit.memory.has_polled);
                let has_written = mem::take(&mut unit.memory.has_written);
                is_idle &= has_polled && !has_written;
            }
            if self.states.contains(&State::Running) || self.has_ended() {
                break;
            }
            // A barrier does not wait for waves that have ended.
            let released = self.states.iter_mut().filter(|state| **state == State::AtBarrier);
            released.for_each(|state| *state = State::Running);
        }
        mem::swap(&mut self.lds, &mut unit.memory.lds);
        Ok(is_idle)
    }
}

fn run_wave(code: &Code, wave: &mut Wave, unit: &mut ComputeUnit) -> Result<State, Fault> {
    let mut last = wave.pc;
    for _ in 0..TIME_SLICE {
        let Some(block) = code.block(wave.pc) else {
            return Err(code.fault(Cause::Memory { address: wave.pc, is_write: false }, last));
        };
        if block.vgprs >= wave.vgprs.len() {
            let cause = Cause::Undefined("this block uses more VGPRs than its kernel has".into());
            return Err(code.fault(cause, wave.pc));
        }
        for step in &block.steps {
            (step.op)(wave, unit).map_err(|cause| code.fault(*cause, step.address))?;
        }
        last = block.last;
        wave.pc = block.next;
        match &block.exit {
            Exit::Branch { condition, target } if condition(wave) => wave.pc = *target,
            Exit::Branch { .. } => {}
            Exit::Call { target, link } => {
                wave.pc = wave.read(*target);
                wave.write(*link, block.next, true);
            }
            Exit::Sleep => {
                unit.memory.has_polled = true;
                break;
            }
            Exit::Barrier => return Ok(State::AtBarrier),
            Exit::End => return Ok(State::Ended),
            Exit::Fault(cause) => return Err(code.fault(cause.clone(), last)),
        }
    }
    Ok(State::Running)
}
