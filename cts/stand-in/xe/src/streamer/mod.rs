//! An engine's command streamer, which reads commands from a batch and carries them out.

mod alu;
mod blitter;
mod command;
mod compute;
mod mi;
mod registers;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use self::command::{Command, Unit};
use self::registers::Registers;
use crate::clock;
use crate::model::Model;
use crate::queue::Batch;
use crate::vm::{PageFault, Vm, Width};

/// Why an engine does no more.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    /// Its queue was destroyed.
    Cancelled,
    Fault(String),
}

type Result<T = ()> = std::result::Result<T, Stop>;

impl Stop {
    fn during(self, command: &Command) -> Self {
        match self {
            Self::Fault(why) => Self::Fault(format!("{why}, in {:08x?}", command.dwords)),
            Self::Cancelled => Self::Cancelled,
        }
    }
}

impl From<PageFault> for Stop {
    fn from(PageFault(address): PageFault) -> Self {
        Self::Fault(format!("an engine used the address {address:#x}, where no memory is"))
    }
}

/// The state of an engine, which lasts from batch to batch.
pub struct Streamer {
    model: &'static Model,
    vm: Arc<Vm>,
    is_cancelled: Arc<AtomicBool>,
    registers: Registers,
    /// The address of the next command, until the batch ends.
    next: Option<u64>,
    /// Where each batch that has called another goes on.
    returns: Vec<u64>,
    /// Whether a predicate has turned commands off.
    is_predicated_off: bool,
    /// What the offset of a kernel's arguments counts from.
    general_state_base: u64,
}

impl Streamer {
    pub fn new(model: &'static Model, vm: Arc<Vm>, is_cancelled: Arc<AtomicBool>) -> Self {
        Self {
            model,
            vm,
            is_cancelled,
            registers: Registers::default(),
            next: None,
            returns: Vec::new(),
            is_predicated_off: false,
            general_state_base: 0,
        }
    }

    /// Carries out a batch, and signals its fences.
    pub fn run(&mut self, batch: &Batch) -> Result {
        self.next = Some(batch.address);
        while let Some(address) = self.next {
            self.check_cancelled()?;
            let command = Command::fetch(&self.vm, address)?;
            self.next = Some(address + command.size());
            self.execute(&command).map_err(|stop| stop.during(&command))?;
        }
        for fence in &batch.fences {
            self.vm.store(fence.address, Width::Qword, fence.value)?;
        }
        Ok(())
    }

    fn execute(&mut self, command: &Command) -> Result {
        match command.unit {
            Unit::Mi(mi::SET_PREDICATE) => self.set_predicate(command),
            _ if self.is_predicated_off => Ok(()),
            Unit::Mi(opcode) => self.execute_mi(opcode, command),
            Unit::Blitter(opcode) => self.blit(opcode, command),
            Unit::Pipeline(opcode) => self.execute_in_pipeline(opcode, command),
            Unit::ResourceBarrier => Ok(()),
        }
    }

    fn check_cancelled(&self) -> Result {
        if self.is_cancelled.load(SeqCst) { Err(Stop::Cancelled) } else { Ok(()) }
    }

    fn wait_until(&self, holds: impl Fn() -> Result<bool>) -> Result {
        clock::poll(|| self.check_cancelled().and_then(|()| holds()))
    }

    /// The write that a flush may end with.
    fn post_sync(&self, operation: u32, address: u64, value: u64) -> Result {
        match operation {
            NO_WRITE => Ok(()),
            WRITE_TIMESTAMP => Ok(self.vm.store(address, Width::Qword, clock::ticks())?),
            _ => Ok(self.vm.store(address, Width::Qword, value)?),
        }
    }

    /// Where this tile writes, if `is_partitioned` says that each tile has a place of its own.
    fn for_partition(&self, address: u64, is_partitioned: bool) -> u64 {
        address + if is_partitioned { self.registers.partition_offset() } else { 0 }
    }
}

const NO_WRITE: u32 = 0;
const WRITE_TIMESTAMP: u32 = 3;
