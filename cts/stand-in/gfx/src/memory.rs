//! Turns the addresses that a kernel uses into this process's, if the kernel may use them.

use crate::{Cause, GROUP_APERTURE_HI, PRIVATE_APERTURE_HI, Region, System};

/// The most regions to remember, as they are searched in turn.
const CACHED_REGIONS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Lds,
    Scratch,
    /// Any of the others, by the high half of the address.
    Flat,
}

/// What an instruction does at each of its addresses.
#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    pub size: u64,
    pub is_write: bool,
}

/// A wave's scratch, which has `per_lane` bytes for each lane in turn.
#[derive(Clone, Copy)]
pub struct Scratch {
    pub start: *mut u8,
    pub per_lane: u64,
}

/// Addresses at which an access is allowed. It spares most lanes a search.
#[derive(Clone, Copy)]
pub struct Window {
    start: u64,
    /// How many addresses the access may start at.
    count: u64,
    host: u64,
    /// How far apart the lanes' own copies are.
    stride: u64,
    pub is_over_pcie: bool,
}

impl Window {
    #[inline(always)]
    pub fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.count
    }

    #[inline(always)]
    pub fn pointer(&self, address: u64, lane: usize) -> *mut u8 {
        (self.host + (address - self.start) + self.stride * lane as u64) as *mut u8
    }
}

/// What the running work-group can reach.
pub struct Memory<'a> {
    pub system: &'a dyn System,
    pub lds: Vec<u8>,
    regions: Vec<Region>,
    /// Whether a wave has read memory in a way that sees what others write meanwhile.
    pub has_polled: bool,
    /// Whether a wave has written memory that others can read.
    pub has_written: bool,
}

impl<'a> Memory<'a> {
    pub fn new(system: &'a dyn System) -> Self {
        Self { system, lds: Vec::new(), regions: Vec::new(), has_polled: false, has_written: false }
    }

    /// Forgets the regions, which the host may have unmapped.
    pub fn flush(&mut self) {
        self.regions.clear();
    }

    /// A window that holds `address`.
    pub fn window(
        &mut self,
        access: &Access,
        address: u64,
        scratch: Scratch,
    ) -> Result<Window, Box<Cause>> {
        let (name, host, length, stride) = match (access.space, (address >> 32) as u32) {
            (Space::Lds, _) | (Space::Flat, GROUP_APERTURE_HI) => {
                self.has_written |= access.is_write;
                ("LDS", self.lds.as_mut_ptr(), self.lds.len() as u64, 0)
            }
            (Space::Scratch, _) | (Space::Flat, PRIVATE_APERTURE_HI) => {
                ("scratch", scratch.start, scratch.per_lane, scratch.per_lane)
            }
            _ => return self.global_window(access, address),
        };
        let start = address >> 32 << 32;
        let count = (length + 1).saturating_sub(access.size);
        let window = Window { start, count, host: host as u64, stride, is_over_pcie: false };
        if window.holds(address) { Ok(window) } else { Err(past_end(name, address, length)) }
    }

    fn global_window(&mut self, access: &Access, address: u64) -> Result<Window, Box<Cause>> {
        self.has_written |= access.is_write;
        let Region { addresses, is_over_pcie, .. } = self.region(access, address)?;
        let mut end = addresses.end;
        if end - address < access.size {
            end = self.region(access, end)?.addresses.end.min(address + access.size);
        }
        let start = addresses.start;
        let count = (end - start + 1).saturating_sub(access.size);
        Ok(Window { start, count, host: start, stride: 0, is_over_pcie })
    }

    #[inline]
    fn region(&mut self, access: &Access, address: u64) -> Result<Region, Box<Cause>> {
        let cached = self.regions.iter().find(|it| it.addresses.contains(&address)).cloned();
        let region = cached.or_else(|| self.look_up(address));
        let is_write = access.is_write;
        let allowed = region.filter(|region| region.is_writable || !is_write);
        allowed.ok_or_else(|| Box::new(Cause::Memory { address, is_write }))
    }

    #[cold]
    fn look_up(&mut self, address: u64) -> Option<Region> {
        let region = self.system.region(address).filter(|it| it.addresses.contains(&address))?;
        self.regions.truncate(CACHED_REGIONS - 1);
        self.regions.insert(0, region.clone());
        Some(region)
    }
}

#[cold]
fn past_end(name: &str, address: u64, length: u64) -> Box<Cause> {
    let offset = address as u32;
    Box::new(Cause::Undefined(format!("an access at {offset} is past {length} bytes of {name}")))
}
