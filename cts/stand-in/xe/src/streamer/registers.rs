//! An engine's registers.

use std::collections::BTreeMap;

use crate::clock;

const PARTITION_ID: u32 = 0x221c;
const GLOBAL_TIME: u32 = 0x2358;
const GLOBAL_TIME_HIGH: u32 = 0x235c;
const CONTEXT_TIME: u32 = 0x23a8;
const CONTEXT_TIME_HIGH: u32 = 0x23ac;
const PARTITION_STRIDE: u32 = 0x23b4;
const PREDICATE_RESULT: u32 = 0x23bc;
const FIRST_GENERAL: u32 = 0x2600;

/// Commands name a register by its address on the render engine, or on their own.
const RENDER_ENGINE: u32 = 0x2000;
const OTHER_ENGINES: u32 = 0x18000;

#[derive(Default)]
pub struct Registers(BTreeMap<u32, u32>);

impl Registers {
    pub fn get(&self, address: u32) -> u32 {
        match on_render_engine(address) {
            GLOBAL_TIME | CONTEXT_TIME => clock::ticks() as u32,
            GLOBAL_TIME_HIGH | CONTEXT_TIME_HIGH => (clock::ticks() >> 32) as u32,
            address => self.0.get(&address).copied().unwrap_or(0),
        }
    }

    pub fn set(&mut self, address: u32, value: u32) {
        self.0.insert(on_render_engine(address), value);
    }

    /// One of the sixteen general-purpose registers.
    pub fn general(&self, number: u32) -> u64 {
        let address = FIRST_GENERAL + 8 * number;
        u64::from(self.get(address + 4)) << 32 | u64::from(self.get(address))
    }

    pub fn set_general(&mut self, number: u32, value: u64) {
        let address = FIRST_GENERAL + 8 * number;
        self.set(address, value as u32);
        self.set(address + 4, (value >> 32) as u32);
    }

    pub fn predicate(&self) -> bool {
        self.get(PREDICATE_RESULT) & 1 == 1
    }

    pub fn partition_offset(&self) -> u64 {
        u64::from(self.get(PARTITION_ID)) * u64::from(self.get(PARTITION_STRIDE))
    }
}

fn on_render_engine(address: u32) -> u32 {
    match address & 0x7f_fffc {
        address @ ..OTHER_ENGINES => address,
        address => RENDER_ENGINE | address & 0xfff,
    }
}
