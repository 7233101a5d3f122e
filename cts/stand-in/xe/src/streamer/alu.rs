//! `MI_MATH`: the small programs with which the driver compares counters and schedules batches.

use super::command::bits;
use super::{Command, Result, Stop, Streamer};
use crate::vm::Width::Qword;

const NOOP: u32 = 0x000;
const FENCE_READ: u32 = 0x001;
const FENCE_WRITE: u32 = 0x002;
const LOAD: u32 = 0x080;
const LOAD_ZERO: u32 = 0x081;
const LOAD_INDIRECT: u32 = 0x082;
const ADD: u32 = 0x100;
const SUBTRACT: u32 = 0x101;
const AND: u32 = 0x102;
const OR: u32 = 0x103;
const XOR: u32 = 0x104;
const SHIFT_LEFT: u32 = 0x105;
const STORE: u32 = 0x180;
const STORE_INDIRECT: u32 = 0x181;

/// Operands below this are general-purpose registers, and the others the ALU's own.
const GENERAL_REGISTERS: u32 = 16;
const SOURCE_A: usize = 0x20;
const SOURCE_B: usize = 0x21;
const ACCUMULATOR: usize = 0x31;
const ZERO_FLAG: usize = 0x32;
const CARRY_FLAG: usize = 0x33;

type AluRegisters = [u64; 64];

impl Streamer {
    pub(super) fn calculate(&mut self, command: &Command) -> Result {
        let mut alu: AluRegisters = [0; _];
        command.dwords[1..].iter().try_for_each(|&instruction| self.step(&mut alu, instruction))
    }

    fn step(&mut self, alu: &mut AluRegisters, instruction: u32) -> Result {
        let target = bits(instruction, 10..=15);
        let source = self.operand(alu, bits(instruction, 0..=5));
        let [a, b] = [alu[SOURCE_A], alu[SOURCE_B]];
        match bits(instruction, 20..=31) {
            NOOP | FENCE_READ | FENCE_WRITE => {}
            LOAD | STORE => self.set_operand(alu, target, source),
            LOAD_ZERO => self.set_operand(alu, target, 0),
            LOAD_INDIRECT => self.set_operand(alu, target, self.vm.load(source, Qword)?),
            STORE_INDIRECT => self.vm.store(self.operand(alu, target), Qword, source)?,
            ADD => accumulate(alu, a.overflowing_add(b)),
            SUBTRACT => accumulate(alu, a.overflowing_sub(b)),
            AND => accumulate(alu, (a & b, false)),
            OR => accumulate(alu, (a | b, false)),
            XOR => accumulate(alu, (a ^ b, false)),
            SHIFT_LEFT => accumulate(alu, (a.unbounded_shl(b as u32), false)),
            _ => return Err(Stop::Fault(format!("the ALU lacks {instruction:#010x}"))),
        }
        Ok(())
    }

    fn operand(&self, alu: &AluRegisters, number: u32) -> u64 {
        match number {
            ..GENERAL_REGISTERS => self.registers.general(number),
            _ => alu[number as usize],
        }
    }

    fn set_operand(&mut self, alu: &mut AluRegisters, number: u32, value: u64) {
        match number {
            ..GENERAL_REGISTERS => self.registers.set_general(number, value),
            _ => alu[number as usize] = value,
        }
    }
}

fn accumulate(alu: &mut AluRegisters, (result, has_carry): (u64, bool)) {
    let flag = |is_set| if is_set { u64::MAX } else { 0 };
    alu[ACCUMULATOR] = result;
    alu[ZERO_FLAG] = flag(result == 0);
    alu[CARRY_FLAG] = flag(has_carry);
}
