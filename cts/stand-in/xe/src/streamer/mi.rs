//! The streamer's own commands: jumps, loads, stores, atomics and semaphores.

use super::{Command, Result, Streamer};
use crate::vm::Width::{self, Dword, Qword};

const NOOP: u32 = 0x00;
pub const SET_PREDICATE: u32 = 0x01;
const USER_INTERRUPT: u32 = 0x02;
const ARB_CHECK: u32 = 0x05;
const ARB_ON_OFF: u32 = 0x08;
const MEM_FENCE: u32 = 0x09;
const BATCH_BUFFER_END: u32 = 0x0a;
/// The commands before this one are a single dword.
pub const FIRST_WITH_LENGTH: u32 = 0x10;
const MATH: u32 = 0x1a;
const SEMAPHORE_WAIT: u32 = 0x1c;
const STORE_DATA_IMM: u32 = 0x20;
const LOAD_REGISTER_IMM: u32 = 0x22;
const STORE_REGISTER_MEM: u32 = 0x24;
pub const FLUSH_DW: u32 = 0x26;
const LOAD_REGISTER_MEM: u32 = 0x29;
const LOAD_REGISTER_REG: u32 = 0x2a;
const COPY_MEM_MEM: u32 = 0x2e;
const ATOMIC: u32 = 0x2f;
const BATCH_BUFFER_START: u32 = 0x31;

impl Streamer {
    pub(super) fn execute_mi(&mut self, opcode: u32, command: &Command) -> Result {
        match opcode {
            NOOP | USER_INTERRUPT | ARB_CHECK | ARB_ON_OFF | MEM_FENCE => {}
            BATCH_BUFFER_START => self.start_batch(command),
            BATCH_BUFFER_END => self.next = self.returns.pop(),
            MATH => self.calculate(command)?,
            SEMAPHORE_WAIT => self.wait_for_semaphore(command)?,
            ATOMIC => self.atomic(command)?,
            STORE_DATA_IMM => self.store_data(command)?,
            STORE_REGISTER_MEM => self.store_register(command)?,
            LOAD_REGISTER_IMM => {
                for &[register, value] in command.dwords[1..].as_chunks().0 {
                    self.registers.set(register, value);
                }
            }
            LOAD_REGISTER_MEM => {
                let value = self.vm.load(command.qword(2), Dword)?;
                self.registers.set(command.dword(1), value as u32);
            }
            LOAD_REGISTER_REG => {
                let value = self.registers.get(command.dword(1));
                self.registers.set(command.dword(2), value);
            }
            COPY_MEM_MEM => {
                let value = self.vm.load(command.qword(3), Dword)?;
                self.vm.store(command.qword(1), Dword, value)?;
            }
            FLUSH_DW => {
                self.post_sync(command.field(0, 14..=15), command.qword(1), command.qword(3))?;
            }
            _ => return Err(command.unknown()),
        }
        Ok(())
    }

    pub(super) fn set_predicate(&mut self, command: &Command) -> Result {
        const NEVER_OFF: u32 = 0;
        const OFF_IF_CLEAR: u32 = 1;
        const OFF_IF_SET: u32 = 2;
        const ALWAYS_OFF: u32 = 15;
        self.is_predicated_off = match command.field(0, 0..=5) {
            NEVER_OFF => false,
            OFF_IF_CLEAR => !self.registers.predicate(),
            OFF_IF_SET => self.registers.predicate(),
            ALWAYS_OFF => true,
            _ => return Err(command.unknown()),
        };
        Ok(())
    }

    fn start_batch(&mut self, command: &Command) {
        const IS_PREDICATED: u32 = 15;
        const IS_INDIRECT: u32 = 18;
        const IS_CALL: u32 = 22;
        if command.has(IS_PREDICATED) && !self.registers.predicate() {
            return;
        }
        if command.has(IS_CALL) {
            self.returns.extend(self.next);
        }
        let is_indirect = command.has(IS_INDIRECT);
        self.next = Some(if is_indirect { self.registers.general(0) } else { command.qword(1) });
    }

    fn store_data(&self, command: &Command) -> Result {
        const IS_PARTITIONED: u32 = 11;
        const IS_QWORD: u32 = 21;
        let address = self.for_partition(command.qword(1), command.has(IS_PARTITIONED));
        Ok(self.vm.store(address, width(command.has(IS_QWORD)), command.qword(3))?)
    }

    fn store_register(&self, command: &Command) -> Result {
        const IS_PARTITIONED: u32 = 16;
        let address = self.for_partition(command.qword(2), command.has(IS_PARTITIONED));
        Ok(self.vm.store(address, Dword, self.registers.get(command.dword(1)).into())?)
    }

    fn wait_for_semaphore(&self, command: &Command) -> Result {
        const POLLS_REGISTER: u32 = 16;
        const IS_INDIRECT: u32 = 17;
        const COMPARISONS: [fn(&u64, &u64) -> bool; 6] =
            [u64::gt, u64::ge, u64::lt, u64::le, u64::eq, u64::ne];
        let comparison = COMPARISONS.get(command.field(0, 12..=14) as usize);
        let holds = comparison.ok_or_else(|| command.unknown())?;
        // A register is how the driver gives a value of 64 bits.
        let is_indirect = command.has(IS_INDIRECT);
        let wanted = if is_indirect { self.registers.general(0) } else { command.dword(1).into() };
        self.wait_until(|| {
            let found = match command.has(POLLS_REGISTER) {
                true => self.registers.get(command.dword(2)).into(),
                false => self.vm.load(command.qword(2), width(is_indirect))?,
            };
            Ok(holds(&found, &wanted))
        })
    }

    fn atomic(&mut self, command: &Command) -> Result {
        const RETURNS_DATA: u32 = 16;
        const HAS_OPERAND: u32 = 18;
        const IS_QWORD: u32 = 19;
        const RESULT_REGISTER: u32 = 4;
        const MOVE: u32 = 4;
        const INCREMENT: u32 = 5;
        const DECREMENT: u32 = 6;
        const ADD: u32 = 7;
        const SUBTRACT: u32 = 8;
        let operand = match command.has(HAS_OPERAND) {
            // The dwords of two operands take turns.
            true => u64::from(command.dword(5)) << 32 | u64::from(command.dword(3)),
            false => self.registers.general(0),
        };
        let operation: fn(u64, u64) -> u64 = match command.field(0, 8..=12) {
            MOVE => |_, operand| operand,
            INCREMENT => |old, _| old.wrapping_add(1),
            DECREMENT => |old, _| old.wrapping_sub(1),
            ADD => u64::wrapping_add,
            SUBTRACT => u64::wrapping_sub,
            _ => return Err(command.unknown()),
        };
        let change = |old| Some(operation(old, operand));
        let old = self.vm.update(command.qword(1), width(command.has(IS_QWORD)), change)?;
        if command.has(RETURNS_DATA) {
            self.registers.set_general(RESULT_REGISTER, old);
        }
        Ok(())
    }
}

fn width(is_qword: bool) -> Width {
    if is_qword { Qword } else { Dword }
}
