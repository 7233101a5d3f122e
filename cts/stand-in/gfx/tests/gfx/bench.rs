//! Runs a few lines of assembly language as a kernel.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};

use unirt_gfx::{Arch, Code, Dispatch, Fault, Region, System};

use crate::assembler::assemble;

pub const BOTH: [Arch; 2] = [Arch::Gfx942, Arch::Gfx1100];
pub const LDS_SIZE: u32 = 1024;
pub const SCRATCH_SIZE: u32 = 32;

/// The words of memory that each work-item has. They start and end in `v4` to `v7`.
pub type Words = [u32; 4];

/// A kernel starts with the memory's address in `s[0:1]`, its work-group's ID in `s2` and the
/// work-item's in `v0`. It must leave `v1` alone.
pub struct Bench {
    pub arch: Arch,
    pub memory: Vec<[AtomicU32; 4]>,
    pub group_size: u32,
    pub is_cooperative: bool,
    pub is_writable: bool,
    pub is_over_pcie: bool,
    pub is_cancelled: AtomicBool,
    pub interrupts: AtomicU32,
}

impl Bench {
    /// A work-item for each of `words`, in work-groups of 64.
    pub fn new(arch: Arch, words: impl IntoIterator<Item = Words>) -> Self {
        Self {
            arch,
            memory: words.into_iter().map(|words| words.map(AtomicU32::new)).collect(),
            group_size: 64,
            is_cooperative: false,
            is_writable: true,
            is_over_pcie: false,
            is_cancelled: AtomicBool::new(false),
            interrupts: AtomicU32::new(0),
        }
    }

    pub fn zeros(arch: Arch, items: usize) -> Self {
        Self::new(arch, vec![[0; 4]; items])
    }

    /// Gives each work-item's `v4` to `v7`. `body` has `;` between instructions, and `A|B` for a
    /// word that differs between gfx942 and gfx1100.
    pub fn run(&self, body: &str) -> Result<Vec<Words>, Fault> {
        let size = self.group_size;
        self.run_alone(&format!(
            "s_mul_i32 s3, s2, {size}; v_add_u32|v_add_nc_u32 v1, s3, v0; v_lshlrev_b32 v1, 4, v1
             global_load_dwordx4 v[4:7], v1, s[0:1]
             {body}
             global_store_dwordx4 v1, v[4:7], s[0:1]"
        ))
    }

    /// The same, but nothing is loaded or stored round `body`.
    pub fn run_alone(&self, body: &str) -> Result<Vec<Words>, Fault> {
        let source = self.choose_words(&format!("{body}; s_endpgm"));
        let image = [self.descriptor().as_flattened(), &assemble(self.arch, &source)].concat();
        let image = image.as_ptr() as u64..image.as_ptr_range().end as u64;
        let packet = self.packet(image.start);
        let is_cooperative = self.is_cooperative;
        let dispatch = Dispatch { packet: packet.as_ptr() as u64, queue: 0, id: 0, is_cooperative };
        // SAFETY: the image, the packet and the one region outlive the call.
        unsafe { Code::new(self.arch, image).run(&dispatch, self) }?;
        Ok(self.memory.iter().map(|words| words.each_ref().map(|it| it.load(SeqCst))).collect())
    }

    fn choose_words(&self, source: &str) -> String {
        let choose = |word: &str| match word.split_once('|') {
            Some((first, _)) if self.arch == Arch::Gfx942 => first.to_owned(),
            Some((_, second)) => second.to_owned(),
            None => word.to_owned(),
        };
        let line = |line: &str| Vec::from_iter(line.split(' ').map(choose)).join(" ") + "\n";
        source.split([';', '\n']).map(line).collect()
    }

    fn descriptor(&self) -> [[u8; 4]; 16] {
        const ENTRY_OFFSET: u32 = 64;
        const NO_AGPRS: u32 = 7;
        const DENORMALS_AND_32_VGPRS: u32 = 0xf0 << 12 | 3;
        const GROUP_ID_AFTER_TWO_SGPRS: u32 = 1 << 7 | 2 << 1;
        const KERNARG_POINTER: u32 = 1 << 3;
        let wave32 = u32::from(self.arch == Arch::Gfx1100) << 10;
        let mut words = [0; 16];
        words[4] = ENTRY_OFFSET;
        words[11] = NO_AGPRS;
        words[12] = DENORMALS_AND_32_VGPRS;
        words[13] = GROUP_ID_AFTER_TWO_SGPRS;
        words[14] = KERNARG_POINTER | wave32;
        words.map(u32::to_le_bytes)
    }

    fn packet(&self, kernel: u64) -> [u64; 8] {
        let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let items = self.memory.len() as u32;
        [
            pair(0, 1 << 16 | self.group_size),
            pair(1, items),
            pair(1, 1),
            pair(SCRATCH_SIZE, LDS_SIZE),
            kernel,
            self.memory.as_ptr() as u64,
            0,
            0,
        ]
    }
}

impl System for Bench {
    fn region(&self, address: u64) -> Option<Region> {
        let memory = self.memory.as_ptr_range();
        let addresses = memory.start as u64..memory.end as u64;
        let Self { is_writable, is_over_pcie, .. } = *self;
        addresses.contains(&address).then_some(Region { addresses, is_writable, is_over_pcie })
    }

    fn interrupt(&self) {
        self.interrupts.fetch_add(1, SeqCst);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(SeqCst)
    }
}

/// Checks that `body` leaves `expected(lane)` in `v4`, in one work-group of 64.
#[track_caller]
pub fn check_lanes(arch: Arch, body: &str, expected: impl Fn(u32) -> u32) {
    let results = Bench::new(arch, [[99; 4]; 64]).run(body).unwrap();
    let results = Vec::from_iter(results.iter().map(|words| words[0]));
    assert_eq!(results, Vec::from_iter((0..64).map(expected)), "{arch:?}: {body}");
}
