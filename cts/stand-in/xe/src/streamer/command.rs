//! One command, as dwords.

use std::ops::RangeInclusive;

use super::{Result, Stop, compute, mi};
use crate::vm::{Vm, Width};

/// The part of an engine that a command is for, with its opcode there.
#[derive(Clone, Copy)]
pub enum Unit {
    /// The memory interface, which is the streamer itself.
    Mi(u32),
    Blitter(u32),
    Pipeline(u32),
    /// Xe2's light barrier between kernels.
    ResourceBarrier,
}

pub struct Command {
    pub unit: Unit,
    pub dwords: Vec<u32>,
}

impl Command {
    pub fn fetch(vm: &Vm, address: u64) -> Result<Self> {
        let header = vm.load(address, Width::Dword)? as u32;
        let unit = match bits(header, 29..=31) {
            0 => Unit::Mi(bits(header, 23..=28)),
            2 => Unit::Blitter(bits(header, 22..=28)),
            3 => Unit::Pipeline(bits(header, 16..=31)),
            5 => Unit::ResourceBarrier,
            _ => return Err(unknown(header)),
        };
        let length = match unit {
            Unit::Mi(..mi::FIRST_WITH_LENGTH) | Unit::Pipeline(compute::PIPELINE_SELECT) => 1,
            Unit::Mi(mi::FLUSH_DW) => bits(header, 0..=5) + 2,
            _ => bits(header, 0..=7) + 2,
        };
        let mut bytes = vec![0; 4 * length as usize];
        vm.read(address, &mut bytes)?;
        let dwords = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(Self { unit, dwords })
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        size_of_val(&*self.dwords) as u64
    }

    /// Zero beyond the end, since many commands have a short form.
    pub fn dword(&self, index: usize) -> u32 {
        self.dwords.get(index).copied().unwrap_or(0)
    }

    pub fn qword(&self, index: usize) -> u64 {
        u64::from(self.dword(index + 1)) << 32 | u64::from(self.dword(index))
    }

    pub fn field(&self, index: usize, range: RangeInclusive<u32>) -> u32 {
        bits(self.dword(index), range)
    }

    /// A bit of the first dword.
    pub fn has(&self, bit: u32) -> bool {
        self.field(0, bit..=bit) == 1
    }

    pub fn unknown(&self) -> Stop {
        unknown(self.dword(0))
    }
}

fn unknown(header: u32) -> Stop {
    Stop::Fault(format!("the command {header:#010x} is not known"))
}

pub fn bits(dword: u32, range: RangeInclusive<u32>) -> u32 {
    (dword & (u32::MAX >> (31 - range.end()))) >> range.start()
}
