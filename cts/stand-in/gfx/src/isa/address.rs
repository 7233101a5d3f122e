//! The addresses of a vector memory instruction.

use crate::memory::{Access, Memory, Scratch, Space, Window};
use crate::syntax::Instruction;
use crate::value::ones;
use crate::wave::{MOST_LANES, Row, Scalar, Wave, join, lanes, span};
use crate::{Arch, Cause};

/// `glc` and `dlc` on gfx1100, `sc0` and `sc1` on gfx942.
pub struct CachePolicy {
    /// On an atomic, it asks for the old value.
    pub bit0: bool,
    /// On an atomic of gfx942, it means the scope of the whole system.
    pub bit1: bool,
}

impl CachePolicy {
    pub fn take(it: &mut Instruction) -> Self {
        let [bit0, bit1, _is_streaming] = match it.arch {
            Arch::Gfx942 => ["sc0", "sc1", "nt"].map(|name| it.flag(name)),
            Arch::Gfx1100 => ["glc", "dlc", "slc"].map(|name| it.flag(name)),
        };
        Self { bit0, bit1 }
    }
}

/// The sum of a VGPR, an SGPR and a constant.
pub struct Address {
    pub space: Space,
    vgpr: Option<usize>,
    base: Option<Scalar>,
    offset: u64,
}

impl Address {
    /// Takes the operand that comes before the data.
    pub fn begin(it: &mut Instruction, space: Space) -> Option<Self> {
        let vgpr = if it.is_off() { None } else { Some(it.vgpr()?) };
        Some(Self { space, vgpr, base: None, offset: 0 })
    }

    /// Takes what comes after the data.
    pub fn finish(&mut self, it: &mut Instruction) -> Option<()> {
        if matches!(self.space, Space::Global | Space::Scratch) && !it.is_off() {
            self.base = Some(Scalar::Sgpr(it.sgpr()?));
        }
        self.offset = it.number("offset").unwrap_or(0) as u64;
        Some(())
    }

    /// The lanes' addresses. They are worked out first, as a load may overwrite their VGPRs.
    #[inline(always)]
    pub fn resolve(&self, wave: &Wave) -> Addresses {
        static ZERO: Row = Row([0; MOST_LANES]);
        let is_wide = matches!(self.space, Space::Global | Space::Flat);
        let low = self.vgpr.map_or(&ZERO, |vgpr| &wave.vgprs[vgpr]);
        let high = self.vgpr.filter(|_| is_wide && self.base.is_none());
        let high = high.map_or(&ZERO, |vgpr| &wave.vgprs[vgpr + 1]);
        let base = self.base.map_or(0, |base| wave.read(base)).wrapping_add(self.offset);
        let exec = wave.exec();
        let mask = if is_wide { u64::MAX } else { ones(32) };
        let mut addresses = Addresses { each: [0; MOST_LANES], exec, mask };
        for lane in 0..span(exec) {
            addresses.each[lane] = join(low[lane], high[lane]).wrapping_add(base);
        }
        addresses
    }
}

pub struct Addresses {
    each: [u64; MOST_LANES],
    exec: u64,
    /// The bits that an address of this space has.
    mask: u64,
}

impl Addresses {
    /// Calls `work` with each active lane, and a pointer at which `access` is allowed.
    #[inline(always)]
    pub fn visit(
        &self,
        memory: &mut Memory,
        scratch: Scratch,
        access: &Access,
        offset: u64,
        mut work: impl FnMut(usize, *mut u8, &Window) -> Result<(), Box<Cause>>,
    ) -> Result<(), Box<Cause>> {
        let address = |lane: usize| self.each[lane].wrapping_add(offset) & self.mask;
        let Some(first) = lanes(self.exec).next() else { return Ok(()) };
        let mut window = memory.window(access, address(first), scratch)?;
        let count = span(self.exec);
        // Most often no lane is left out, and one window holds all. That check is vectorized.
        let is_dense = self.exec == ones(count as u32);
        if is_dense && (0..count).fold(true, |all, lane| all & window.holds(address(lane))) {
            for lane in 0..count {
                work(lane, window.pointer(address(lane), lane), &window)?;
            }
            return Ok(());
        }
        for lane in lanes(self.exec) {
            let address = address(lane);
            if !window.holds(address) {
                window = memory.window(access, address, scratch)?;
            }
            work(lane, window.pointer(address, lane), &window)?;
        }
        Ok(())
    }
}

#[inline(always)]
pub fn scratch(wave: &mut Wave) -> Scratch {
    let per_lane = wave.scratch.len() >> wave.size.trailing_zeros();
    Scratch { start: wave.scratch.as_mut_ptr(), per_lane: per_lane as u64 }
}
