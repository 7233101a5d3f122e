//! The dispatch packet and the kernel descriptor, and the state that they give a new wave. LLVM's
//! "User Guide for AMDGPU Backend" has the layouts, and the order of the registers.

use std::ops::Range;

use crate::value::ones;
use crate::wave::{EXEC, FIRST_AGPR, Indexing, Wave};
use crate::{Arch, Cause, Dispatch, System};

const MOST_WORK_ITEMS: u32 = 1024;
const MOST_LDS: u32 = 64 << 10;
const LDS_GRANULE: u32 = 512;
const MOST_SCRATCH_PER_LANE: u32 = 256 << 10;
const SCRATCH_GRANULE: u32 = 16;
/// Round to nearest even, and keep denormals of every size.
const DEFAULT_FLOAT_MODE: u32 = 0xf0;
/// A kernel with preloaded arguments starts with this much code for firmware that cannot do that.
const PRELOAD_HEADER: u64 = 256;

/// `hsa_kernel_dispatch_packet_t`.
#[repr(C)]
struct Packet {
    _header_and_setup: u32,
    group_size: [u16; 3],
    _reserved: u16,
    grid_size: [u32; 3],
    private_segment_size: u32,
    group_segment_size: u32,
    kernel_object: u64,
    kernarg_address: u64,
}

/// `kernel_descriptor_t`.
#[repr(C)]
struct Descriptor {
    _sizes: [u32; 4],
    entry_offset: i64,
    _reserved: [u32; 5],
    rsrc3: u32,
    rsrc1: u32,
    rsrc2: u32,
    properties: u32,
}

fn field(word: u32, first: u32, count: u32) -> u32 {
    word >> first & ones(count) as u32
}

pub struct Launch {
    pub entry: u64,
    pub lds_size: usize,
    pub is_cooperative: bool,
    wave_size: usize,
    vgprs: usize,
    scratch_per_lane: usize,
    group_size: [u32; 3],
    grid_size: [u32; 3],
    user_sgprs: Vec<u32>,
    /// In which dimensions the kernel is told its work-group's ID.
    has_group_id: [bool; 3],
    /// The bits that the kernel is told of a work-item's packed ID.
    item_id_mask: u32,
}

impl Launch {
    /// # Safety
    ///
    /// The packet, `image` and the regions of `system` must be mapped.
    pub unsafe fn read(
        arch: Arch,
        dispatch: &Dispatch,
        image: &Range<u64>,
        system: &dyn System,
    ) -> Result<Self, Cause> {
        // SAFETY: the caller has the packet mapped.
        let packet = unsafe { (dispatch.packet as *const Packet).read_unaligned() };
        let start = packet.kernel_object;
        if !image.contains(&start) || image.end - start < size_of::<Descriptor>() as u64 {
            return Err(Cause::Memory { address: start, is_write: false });
        }
        // SAFETY: the descriptor is in the image, which the caller has mapped.
        let descriptor = unsafe { (start as *const Descriptor).read_unaligned() };
        packet.check()?;
        descriptor.check(arch)?;
        let scratch_per_lane = packet.private_segment_size.next_multiple_of(SCRATCH_GRANULE);
        // SAFETY: the caller has the regions mapped.
        let preloaded = unsafe { descriptor.preloaded_arguments(&packet, system)? };
        let header = if preloaded.is_empty() { 0 } else { PRELOAD_HEADER };
        Ok(Self {
            entry: (start + header).wrapping_add_signed(descriptor.entry_offset),
            lds_size: packet.group_segment_size.next_multiple_of(LDS_GRANULE) as usize,
            is_cooperative: dispatch.is_cooperative,
            wave_size: arch.wave_size(),
            vgprs: descriptor.vgprs(arch),
            scratch_per_lane: scratch_per_lane as usize,
            group_size: packet.group_size.map(u32::from),
            grid_size: packet.grid_size,
            user_sgprs: descriptor.user_sgprs(dispatch, &packet, &preloaded),
            has_group_id: [7, 8, 9].map(|bit| field(descriptor.rsrc2, bit, 1) != 0),
            item_id_mask: ones(10 * (field(descriptor.rsrc2, 11, 2) + 1)) as u32,
        })
    }

    /// The work-groups' IDs, in the order that they start.
    pub fn groups(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        ids([0, 1, 2].map(|axis| self.grid_size[axis].div_ceil(self.group_size[axis])))
    }

    /// Makes `waves` those of a new work-group. It keeps the ones that are there, to save time.
    pub fn start(&self, group: [u32; 3], waves: &mut Vec<Wave>) {
        // The last work-group of a dimension may be smaller.
        let size = [0, 1, 2].map(|axis| {
            self.group_size[axis].min(self.grid_size[axis] - group[axis] * self.group_size[axis])
        });
        let count = (size.iter().product::<u32>() as usize).div_ceil(self.wave_size);
        waves.resize_with(count, || Wave::new(self.wave_size, self.vgprs, self.scratch_per_lane));
        let mut items = ids(size).map(|[x, y, z]| (x | y << 10 | z << 20) & self.item_id_mask);
        for wave in waves {
            wave.pc = self.entry;
            wave.indexing = Indexing::default();
            let group_ids = (0..3).filter(|&axis| self.has_group_id[axis]).map(|axis| group[axis]);
            let sgprs = self.user_sgprs.iter().copied().chain(group_ids);
            wave.sgprs.iter_mut().zip(sgprs).for_each(|(sgpr, value)| *sgpr = value);
            let mut active = 0;
            for (lane, item) in wave.vgprs[0][..self.wave_size].iter_mut().zip(&mut items) {
                *lane = item;
                active += 1;
            }
            wave.write(EXEC, ones(active), true);
        }
    }
}

/// The points of a box, with x changing fastest.
fn ids(size: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let first = (!size.contains(&0)).then_some([0; 3]);
    std::iter::successors(first, move |&[x, y, z]| {
        if x + 1 < size[0] {
            Some([x + 1, y, z])
        } else if y + 1 < size[1] {
            Some([0, y + 1, z])
        } else {
            (z + 1 < size[2]).then_some([0, 0, z + 1])
        }
    })
}

impl Packet {
    fn check(&self) -> Result<(), Cause> {
        let items: u64 = self.group_size.iter().map(|&it| u64::from(it)).product();
        let problem = if !(1..=MOST_WORK_ITEMS.into()).contains(&items) {
            format!("work-groups of {items} work-items")
        } else if self.group_segment_size > MOST_LDS {
            format!("{} bytes of LDS", self.group_segment_size)
        } else if self.private_segment_size > MOST_SCRATCH_PER_LANE {
            format!("{} bytes of scratch for each lane", self.private_segment_size)
        } else {
            return Ok(());
        };
        Err(Cause::Undefined(format!("the packet asks for {problem}")))
    }
}

impl Descriptor {
    fn check(&self, arch: Arch) -> Result<(), Cause> {
        let wave_size = if field(self.properties, 10, 1) == 0 { 64 } else { 32 };
        let float_mode = field(self.rsrc1, 12, 8);
        let problem = if wave_size != arch.wave_size() {
            format!("waves of {wave_size} on {arch:?}")
        } else if float_mode != DEFAULT_FLOAT_MODE {
            format!("the float mode {float_mode:#x}")
        } else if self.properties & 0b10_0001 != 0 || field(self.rsrc2, 10, 1) != 0 {
            "SGPRs that describe scratch or the work-group".into()
        } else {
            return Ok(());
        };
        Err(Cause::Unsupported(problem))
    }

    fn vgprs(&self, arch: Arch) -> usize {
        let all = (field(self.rsrc1, 0, 6) as usize + 1) * 8;
        let before_agprs = (field(self.rsrc3, 0, 6) as usize + 1) * 4;
        // The count is rounded up, so that a few AGPRs may be there and not be used.
        if arch == Arch::Gfx942 && all > before_agprs {
            FIRST_AGPR + all - before_agprs
        } else {
            all
        }
    }

    /// # Safety
    ///
    /// The regions of `system` must be mapped.
    unsafe fn preloaded_arguments(
        &self,
        packet: &Packet,
        system: &dyn System,
    ) -> Result<Vec<u32>, Cause> {
        let first = field(self.properties, 23, 9);
        let words = (first..first + field(self.properties, 16, 7)).map(|word| {
            let address = packet.kernarg_address.wrapping_add(4 * u64::from(word)) & !3;
            system.region(address).ok_or(Cause::Memory { address, is_write: false })?;
            // SAFETY: the word is aligned, and in a region.
            Ok(unsafe { (address as *const u32).read() })
        });
        words.collect()
    }

    fn user_sgprs(&self, dispatch: &Dispatch, packet: &Packet, preloaded: &[u32]) -> Vec<u32> {
        let is_enabled = |bit| field(self.properties, bit, 1) != 0;
        let pairs = [dispatch.packet, dispatch.queue, packet.kernarg_address, dispatch.id];
        let enabled = (1..).zip(pairs).filter(|&(bit, _)| is_enabled(bit));
        let mut sgprs = Vec::from_iter(enabled.flat_map(|(_, it)| [it as u32, (it >> 32) as u32]));
        sgprs.extend(is_enabled(6).then_some(packet.private_segment_size));
        sgprs.extend(preloaded);
        sgprs.resize(field(self.rsrc2, 1, 5) as usize, 0);
        sgprs
    }
}
