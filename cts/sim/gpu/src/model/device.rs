//! The devices: what they are, which is current, which are peers, and which are lost.

use std::cell::Cell;
use std::collections::BTreeMap;

use parking_lot::Mutex;
use unirt_sim_engine::engine;
use unirt_sim_simt::Arch;

use super::Vendor;
use crate::error::{Code, Codes, Result, require};

pub const MAX_BLOCK: u32 = 1024;
pub const MULTIPROCESSORS: i32 = 4;
/// The most threads, and the most blocks, that one of them runs at once.
pub const RESIDENT_THREADS: i32 = 2048;
pub const RESIDENT_BLOCKS: i32 = 4;
pub const MAX_PITCH: usize = i32::MAX as usize;

/// A device as one vendor's API shows it.
#[derive(Clone, Copy, PartialEq)]
pub struct Device {
    pub vendor: Vendor,
    pub index: usize,
}

thread_local! {
    /// The device of CUDA's current context, and HIP's current device.
    static CURRENT: [Cell<Option<usize>>; 2] = const { [Cell::new(None), Cell::new(Some(0))] };
}

/// What each device that a kernel's fault has lost returns from then on.
static STICKY: Mutex<BTreeMap<usize, Code>> = Mutex::new(BTreeMap::new());

impl Vendor {
    /// The device of this number.
    pub fn device(self, ordinal: i32) -> Result<Device> {
        let index = ordinal as usize;
        require!(index < engine().settings.devices, Device, "there is no device {ordinal}");
        Ok(Device { vendor: self, index })
    }

    /// The calling thread's device, if it has one.
    pub fn current_if_any(self) -> Option<Device> {
        let index = CURRENT.with(|current| current[self as usize].get());
        index.map(|index| Device { vendor: self, index })
    }

    /// The calling thread's device, for a call that needs one.
    pub fn current(self) -> Result<Device> {
        self.current_if_any().ok_or_else(|| Code::Context.because("no context is current"))
    }

    pub fn set_current(self, device: Option<Device>) {
        CURRENT.with(|current| current[self as usize].set(device.map(|device| device.index)));
    }

    /// The least and the greatest priority of a stream.
    pub fn priorities(self) -> (i32, i32) {
        self.pick((0, -5), (1, -1))
    }
}

impl Device {
    /// HIP's devices take turns at the two wavefront widths.
    pub fn architecture(self) -> &'static str {
        let is_wide = engine().settings.width.map_or(self.index.is_multiple_of(2), |n| n == 64);
        self.vendor.pick("sm_90", if is_wide { "gfx90a:sramecc+:xnack-" } else { "gfx1100" })
    }

    pub fn arch(self) -> Arch {
        Arch::parse(self.architecture()).expect("an architecture that the compiler knows")
    }

    pub fn name(self) -> String {
        format!("Simulated {} {}", self.vendor.pick("NVIDIA", "AMD"), self.arch().name())
    }

    pub fn uuid(self) -> [i8; 16] {
        let mut bytes = *b"unirt-simulated-";
        bytes[15] = self.index as u8 * 2 + self.vendor as u8;
        bytes.map(u8::cast_signed)
    }

    pub fn pci_bus(self) -> i32 {
        0x1a + self.index as i32
    }

    pub fn pci_address(self) -> String {
        format!("0000:{:02x}:00.0", self.pci_bus())
    }

    pub fn max_block(self) -> [u32; 3] {
        [MAX_BLOCK, MAX_BLOCK, self.vendor.pick(64, MAX_BLOCK)]
    }

    pub fn max_grid(self) -> [u32; 3] {
        let side = self.vendor.pick(65_535, 65_536);
        [i32::MAX as u32, side, side]
    }

    /// The shared memory that any block may have.
    pub fn shared_bytes(self) -> usize {
        self.vendor.pick(48 << 10, 64 << 10)
    }

    /// The shared memory that a kernel can ask to be allowed.
    pub fn most_shared_bytes(self) -> usize {
        self.vendor.pick(227 << 10, 64 << 10)
    }

    /// Fails unless it is the calling thread's device.
    pub fn must_be_current(self, owner_of: &str) -> Result {
        let (theirs, ours) = (self.index, self.vendor.current()?.index);
        require!(
            theirs == ours,
            Context,
            "the {owner_of} is of device {theirs}, but {ours} is current"
        );
        Ok(())
    }

    /// Fails once it is lost.
    pub fn health(self) -> Result {
        match engine().loss(self.index) {
            Some(_) => Err(STICKY.lock().get(&self.index).copied().unwrap_or(Code::Launch).into()),
            None => Ok(()),
        }
    }

    /// Chooses what it will return once it is lost.
    pub fn will_fail_with(self, code: Code) {
        STICKY.lock().entry(self.index).or_insert(code);
    }

    pub fn can_reach(self, peer: Self) -> bool {
        self != peer && engine().settings.peer_access
    }

    /// As [`Self::can_reach`], for a query that takes two different devices.
    pub fn is_linked_to(self, peer: Self) -> Result<bool> {
        require!(self != peer, Device, "a device has no link to itself");
        Ok(self.can_reach(peer))
    }

    pub fn enable_peer(self, peer: Self, flags: u32) -> Result {
        require!(flags == 0, Value, "the flags must be 0");
        require!(self != peer, Context, "a device is not its own peer");
        require!(self.can_reach(peer), NoPeer, "the devices cannot be peers");
        self.set_peer(peer, true, Code::PeerIsOn)
    }

    pub fn disable_peer(self, peer: Self) -> Result {
        self.set_peer(peer, false, Code::PeerIsOff)
    }

    fn set_peer(self, peer: Self, on: bool, unchanged: Code) -> Result {
        self.health()?;
        let changed = engine().memory.set_peer_access(self.index, peer.index, on);
        changed.then_some(()).ok_or(unchanged.into())
    }
}
