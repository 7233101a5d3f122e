//! Blocks: one `VkDeviceMemory` and one `VkBuffer` over all of it, for each device that reaches it.

use std::{ptr, sync::atomic::Ordering::Relaxed};

use ash::{
    ext, khr,
    vk::{self, MemoryPropertyFlags as Flags},
};
use parking_lot::Mutex;
use range_alloc::RangeAllocator;
use smallvec::{SmallVec, smallvec};
use unirt_runtime::Result;
use unirt_system::pages;

use crate::{
    claim::Claim,
    device::{Device, Gpu, Logical},
    error::failed,
    exit::is_exiting,
};

/// Pieces start and end at multiples of this, the most that Vulkan lets a descriptor demand.
pub const GRAIN: usize = 256;

/// The size of a block is a multiple of this, and so of the size of a page.
const BLOCK_GRAIN: usize = 64 << 10;

/// How often to ask a device for an address that is free on the host.
const TRIES: u32 = 24;

const HOST_PAGES: vk::ExternalMemoryHandleTypeFlags =
    vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT;

const COHERENT: Flags =
    Flags::from_raw(Flags::HOST_VISIBLE.as_raw() | Flags::HOST_COHERENT.as_raw());

/// What a block is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Known by its device address, and out of the host's reach.
    Device,
    /// At one address for the host and for its devices.
    Common(Sharing),
    /// Known by its host address, so copies can use it and pointers in kernels cannot.
    Staging,
}

/// How memory comes to be at one address for the host and a device.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    /// The device takes the host's pages where they are. Only then can several devices agree.
    InPlace,
    /// The device takes the host's pages, which are then mapped again at its address.
    Mirrored,
    /// The driver maps its own memory at the device's address.
    Placed,
}

/// Memory that pieces are cut from.
pub struct Block {
    pub kind: Kind,
    pub vacant: Mutex<RangeAllocator<usize>>,
    start: usize,
    // The devices let go before the host does.
    views: SmallVec<[View; 1]>,
    _claims: Vec<Claim>,
}

/// The largest piece that a block of at most `size` bytes holds.
pub fn room_in(size: u64) -> u64 {
    (size / BLOCK_GRAIN as u64).saturating_sub(1) * BLOCK_GRAIN as u64
}

/// Finds a way of sharing that works on a device.
pub fn probe(gpu: Device) -> Option<Sharing> {
    let imports = gpu.extensions.contains(ext::external_memory_host::NAME);
    let ways = [
        (Sharing::InPlace, imports),
        (Sharing::Mirrored, imports && pages::CAN_MIRROR),
        (Sharing::Placed, gpu.features.placed.memory_map_placed == vk::TRUE),
    ];
    let works = |way| Block::new(Kind::Common(way), &[gpu], 1).is_ok();
    ways.into_iter().find(|&(way, offered)| offered && works(way)).map(|it| it.0)
}

impl Block {
    /// A block with room for a piece of `room` bytes. Only [`Sharing::InPlace`] takes several devices.
    pub fn new(kind: Kind, gpus: &[Device], room: usize) -> Result<Self> {
        let (gpu, size) = (gpus[0], (room + GRAIN).next_multiple_of(BLOCK_GRAIN));
        let cached = [COHERENT | Flags::HOST_CACHED, COHERENT];
        let local = || View::new(gpu, size, &[Flags::DEVICE_LOCAL, Flags::empty()], None);
        let (start, views, claims) = match kind {
            Kind::Staging => {
                let view = View::new(gpu, size, &cached, None)?;
                (view.map()?, smallvec![view], Vec::new())
            }
            // Its addresses are those of the driver's own allocations on the host.
            Kind::Device if gpu.is_cpu() => {
                let view = local()?;
                (view.address, smallvec![view], Vec::new())
            }
            Kind::Device => {
                let (view, claim) = claimed(size, Claim::anywhere, local)?;
                (view.address, smallvec![view], vec![claim])
            }
            Kind::Common(Sharing::InPlace) => {
                let pages = Claim::shared(size)?;
                let import = |&gpu| View::new(gpu, size, &cached, Some(pages.start));
                let views: SmallVec<_> = gpus.iter().map(import).collect::<Result<_>>()?;
                let agree = views.iter().all(|view: &View| view.address == pages.start);
                require!(agree, ERROR_OUT_OF_RESOURCES, "a device moved the host's memory");
                (pages.start, views, vec![pages])
            }
            Kind::Common(Sharing::Mirrored) => {
                let pages = Claim::shared(size)?;
                let import = || View::new(gpu, size, &cached, Some(pages.start));
                let (view, claim) = claimed(size, Claim::on_host, import)?;
                // SAFETY: both ranges are ours, and of this size.
                let mirrored = unsafe { pages::mirror(pages.start, view.address, size) };
                require!(mirrored, ERROR_OUT_OF_RESOURCES, "memory cannot be mapped twice");
                (view.address, smallvec![view], vec![claim, pages])
            }
            Kind::Common(Sharing::Placed) => {
                let own = || View::new(gpu, size, &cached, None);
                let (view, mut claim) = claimed(size, Claim::on_host, own)?;
                view.map_over(&mut claim)?;
                (view.address, smallvec![view], vec![claim])
            }
        };
        // A staging piece is aligned in its buffer. Any other is aligned in memory, and so in both.
        let first = if kind == Kind::Staging { start } else { start.next_multiple_of(GRAIN) };
        let vacant = Mutex::new(RangeAllocator::new(first..start + size));
        Ok(Self { kind, vacant, start, views, _claims: claims })
    }

    /// The device that it was made for, or the first of them.
    pub fn gpu(&self) -> Device {
        self.views[0].gpu
    }

    /// The buffer and the offset of an address in the block, if `gpu` reaches it.
    pub fn locate(&self, gpu: &Gpu, address: usize) -> Option<(vk::Buffer, u64)> {
        let view = self.views.iter().find(|view| view.gpu == gpu)?;
        Some((view.buffer, (address - self.start) as u64))
    }

    /// The same on its own device.
    pub fn location(&self, address: usize) -> (vk::Buffer, u64) {
        (self.views[0].buffer, (address - self.start) as u64)
    }
}

/// Makes views until one is at a range that can be claimed.
fn claimed(
    size: usize,
    claim: fn(usize, usize) -> Option<Claim>,
    make: impl Fn() -> Result<View>,
) -> Result<(View, Claim)> {
    // While these live, the device cannot give their addresses again.
    let mut set_aside = Vec::new();
    for tried in 0..TRIES {
        let view = make()?;
        if let Some(claim) = claim(view.address, size) {
            return Ok((view, claim));
        }
        // No later try would bring it within the host's reach.
        if view.address >= Claim::FAR && Claim::anywhere(view.address, size).is_some() {
            break;
        }
        let gpu = view.gpu;
        set_aside.push(view);
        // A twin device may have taken gigabytes from here on, so the strides grow.
        let stride = (BLOCK_GRAIN << tried.min(15)).min(gpu.limits.max_allocation as usize);
        set_aside.extend(View::new(gpu, stride, &[Flags::DEVICE_LOCAL], None));
    }
    fail!(ERROR_OUT_OF_RESOURCES, "the device gives no address that is free on the host")
}

/// A block as one device has it.
struct View {
    gpu: Device,
    device: &'static Logical,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    address: usize,
}

impl View {
    /// Memory of the first kind in `wanted` that there is: the device's, or the host's at `import`.
    fn new(gpu: Device, size: usize, wanted: &[Flags], import: Option<usize>) -> Result<Self> {
        type Usage = vk::BufferUsageFlags;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS;
        let device = gpu.open()?;
        let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(HOST_PAGES);
        let mut info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        let mut allowed = u32::MAX;
        if let Some(start) = import {
            allowed = importable_types(gpu, usage, start, size)?;
            info = info.push_next(&mut external);
        }
        // SAFETY: the size is within the device's limits, and it imports such buffers.
        let buffer = unsafe { vk!(device.create_buffer(&info, None)) }?;
        let mut view = Self { gpu, device, buffer, memory: vk::DeviceMemory::null(), address: 0 };
        // SAFETY: the buffer is the device's.
        let needs = unsafe { device.get_buffer_memory_requirements(buffer) };
        let fits = import.is_none() || needs.size <= size as u64;
        let index = memory_type(gpu, needs.memory_type_bits & allowed, wanted, needs.size);
        let Some(index) = index.filter(|_| fits) else {
            fail!(ERROR_OUT_OF_DEVICE_MEMORY, "the device has no memory that suits {size} bytes")
        };
        view.allocate(needs.size.max(size as u64), index, import)?;
        // SAFETY: the memory is new, suits the buffer, and has a device address.
        view.address = unsafe {
            vk!(device.bind_buffer_memory(buffer, view.memory, 0))?;
            device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer))
        } as usize;
        Ok(view)
    }

    fn allocate(&mut self, size: u64, index: u32, import: Option<usize>) -> Result {
        let mut addressed =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let mut pages = vk::ImportMemoryHostPointerInfoEXT::default().handle_type(HOST_PAGES);
        let info = vk::MemoryAllocateInfo::default().allocation_size(size).memory_type_index(index);
        let mut info = info.push_next(&mut addressed);
        if let Some(start) = import {
            pages.p_host_pointer = start as *mut _;
            info = info.push_next(&mut pages);
        }
        let (count, most) =
            (&self.device.allocations, self.gpu.properties.limits.max_memory_allocation_count);
        let counted = count.fetch_update(Relaxed, Relaxed, |it| (it < most).then(|| it + 1));
        require!(counted.is_ok(), ERROR_OUT_OF_RESOURCES, "the device has its {most} allocations");
        // SAFETY: the heap is large enough, and imported pages outlive the view.
        let memory = unsafe { vk!(self.device.allocate_memory(&info, None)) };
        self.memory = memory.inspect_err(|_| _ = count.fetch_sub(1, Relaxed))?;
        Ok(())
    }

    fn map(&self) -> Result<usize> {
        let flags = vk::MemoryMapFlags::empty();
        // SAFETY: the memory is visible to the host, and not mapped yet.
        Ok(unsafe { vk!(self.device.map_memory(self.memory, 0, vk::WHOLE_SIZE, flags)) }? as usize)
    }

    /// Maps the memory at its device address. The driver unmaps it when it is freed.
    fn map_over(&self, claim: &mut Claim) -> Result {
        let placing: vk::PhysicalDeviceMapMemoryPlacedPropertiesEXT = self.gpu.ask();
        // SAFETY: the buffer is the device's.
        let size = unsafe { self.device.get_buffer_memory_requirements(self.buffer) }.size;
        let fits = (claim.start, claim.size as u64) == (self.address, size)
            && (self.address as u64 | size).is_multiple_of(placing.min_placed_memory_map_alignment);
        require!(fits, ERROR_OUT_OF_RESOURCES, "memory cannot be mapped at {:#x}", self.address);
        let mut place =
            vk::MemoryMapPlacedInfoEXT::default().placed_address(self.address as *mut _);
        let info = vk::MemoryMapInfoKHR::default().flags(vk::MemoryMapFlags::PLACED_EXT);
        let info = info.memory(self.memory).size(vk::WHOLE_SIZE).push_next(&mut place);
        let table = khr::map_memory2::Device::new(self.gpu.instance, self.device);
        // SAFETY: the mapping replaces the claim, and nothing else.
        let code = unsafe {
            (table.fp().map_memory2_khr)(self.device.handle(), &info, &mut ptr::null_mut())
        };
        code.result().map_err(|code| failed("map_memory2", code))?;
        claim.is_mapped = false;
        Ok(())
    }
}

impl Drop for View {
    fn drop(&mut self) {
        if is_exiting() {
            return;
        }
        // SAFETY: a block lives as long as work uses it. Null memory is passed over.
        unsafe {
            self.device.destroy_buffer(self.buffer, None);
            self.device.free_memory(self.memory, None);
        }
        self.device
            .allocations
            .fetch_sub((self.memory != vk::DeviceMemory::null()).into(), Relaxed);
    }
}

/// Vulkan lists the plainest and fastest types first.
fn memory_type(gpu: &Gpu, allowed: u32, wanted: &[Flags], size: u64) -> Option<u32> {
    let special = Flags::PROTECTED | Flags::LAZILY_ALLOCATED | Flags::DEVICE_COHERENT_AMD;
    let usable = (0..).zip(gpu.memory.memory_types_as_slice()).filter(|(index, it)| {
        allowed >> index & 1 == 1
            && !it.property_flags.intersects(special)
            && gpu.memory.memory_heaps[it.heap_index as usize].size >= size
    });
    let first = |&flags| usable.clone().find(|(_, it)| it.property_flags.contains(flags));
    wanted.iter().find_map(first).map(|it| it.0)
}

/// The memory types as which a device takes these pages of the host.
fn importable_types(
    gpu: Device,
    usage: vk::BufferUsageFlags,
    start: usize,
    size: usize,
) -> Result<u32> {
    let demands: vk::PhysicalDeviceExternalMemoryHostPropertiesEXT = gpu.ask();
    let info = vk::PhysicalDeviceExternalBufferInfo::default().usage(usage).handle_type(HOST_PAGES);
    let (mut offer, device) = (vk::ExternalBufferProperties::default(), gpu.open()?);
    // SAFETY: the device is the instance's, and the place is ours.
    unsafe {
        gpu.instance.get_physical_device_external_buffer_properties(gpu.physical, &info, &mut offer)
    };
    let features = offer.external_memory_properties.external_memory_features;
    let takes = features.contains(vk::ExternalMemoryFeatureFlags::IMPORTABLE)
        && ((start | size) as u64).is_multiple_of(demands.min_imported_host_pointer_alignment);
    require!(takes, ERROR_UNSUPPORTED_FEATURE, "the device does not import the host's pages");
    let table = ext::external_memory_host::Device::new(gpu.instance, device);
    let (ask, mut types) = (
        table.fp().get_memory_host_pointer_properties_ext,
        vk::MemoryHostPointerPropertiesEXT::default(),
    );
    // SAFETY: the extension is enabled, the pages are mapped, and the place is ours.
    let code =
        unsafe { ask(device.handle(), HOST_PAGES, ptr::without_provenance(start), &mut types) };
    code.result().map_err(|code| failed("get_memory_host_pointer_properties", code))?;
    Ok(types.memory_type_bits)
}
