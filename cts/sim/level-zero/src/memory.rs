//! Allocations: their contexts, their limits, and where they are resident.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use parking_lot::RwLock;
use unirt_sim_engine::{Access, Kind, Origin, User, engine};

use crate::abi::*;
use crate::arguments::{Out, Struct, SystemMemory};
use crate::context::{Context, Place};
use crate::device::{Device, MAX_ALLOCATION};
use crate::error::{Code, Codes, Result, invalid, require};
use crate::sharing;
use crate::usage::Usage;

pub const PAGE: usize = 64 << 10;
const HOST_PAGE: usize = 4096;

/// What Level Zero knows of an allocation.
pub struct Block {
    bytes: Range<usize>,
    pub kind: Kind,
    context: usize,
    pub device: Option<Device>,
    pub usage: Usage,
    origin: Origin,
    /// A bit for each root on which the client has made it resident.
    resident: AtomicU32,
}

/// By their first address.
static BLOCKS: RwLock<BTreeMap<usize, Arc<Block>>> = RwLock::new(BTreeMap::new());

impl Block {
    pub fn new(
        origin: Origin,
        kind: Kind,
        (context, device): (usize, Option<Device>),
        bytes: Range<usize>,
    ) -> Self {
        let usage = Usage::new("memory");
        Self { bytes, kind, context, device, usage, origin, resident: 0.into() }
    }

    pub fn find(address: usize) -> Option<Arc<Self>> {
        BLOCKS.read().get(&engine().memory.find(address)?.bytes.start).cloned()
    }

    fn find_in(context: usize, address: usize) -> Result<Option<Arc<Self>>> {
        Context::get(context)?;
        Ok(Self::find(address).filter(|block| block.context == context))
    }

    /// The one of a context that starts at an address, and came about in one of these ways.
    pub fn starting(context: usize, start: usize, origins: &[Origin]) -> Result<Arc<Self>> {
        let block = Self::find_in(context, start)?.filter(|block| block.bytes.start == start);
        let none = || Code::Argument.because("no such allocation of the context starts there");
        block.filter(|block| origins.contains(&block.origin)).ok_or_else(none)
    }

    /// Checks bytes that a transfer needs some access to, and gives what its command must hold.
    /// They may lie in several mappings.
    pub fn hold(place: Place, address: usize, size: usize, need: Access) -> Result<Vec<Usage>> {
        let (mut uses, mut at, end) = (Vec::new(), address, address.saturating_add(size));
        while at < end
            && let Some(block) = Self::reach(place, at, end - at)?
        {
            uses.push(block.usage.clone());
            at = block.bytes.end;
        }
        let user = User::Device(place.device.root);
        engine().memory.space.permits(user, address, size, need).map_err(invalid).map(|()| uses)
    }

    /// The allocation of bytes that a device is to use, or none for ordinary host memory.
    pub fn reach(place: Place, address: usize, size: usize) -> Result<Option<Arc<Self>>> {
        engine().memory.locate(address, size).map_err(invalid)?;
        let Some(block) = Self::find(address) else { return Ok(None) };
        require!(block.context == place.context, Argument, "the memory is of another context");
        if let (Kind::Device, Some(owner)) = (block.kind, block.device) {
            let device = place.device;
            require!(device.reaches(owner), Argument, "{device} cannot reach {owner}'s memory");
        }
        Ok(Some(block))
    }

    /// As [`Self::reach`], where ordinary host memory will not do.
    pub fn reach_own(place: Place, address: usize, size: usize) -> Result<Arc<Self>> {
        let foreign = || Code::Argument.because("the memory is not from the driver");
        Self::reach(place, address, size)?.ok_or_else(foreign)
    }

    /// Whether a kernel, with these flags for indirect access, would find the memory absent.
    /// The flags do not bring in another device's memory.
    pub fn is_absent(&self, place: Place, indirect: u32) -> bool {
        let owner = self.device.filter(|_| self.kind == Kind::Device).unwrap_or(place.device);
        let flag = match self.kind {
            Kind::Host => ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST,
            Kind::Shared => ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED,
            Kind::Device => ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE,
        };
        let is_flagged = indirect & flag != 0 && owner.root == place.device.root;
        let is_resident = self.resident.load(SeqCst) >> place.device.root & 1 != 0;
        let could_be_used = self.context == place.context && place.device.reaches(owner);
        could_be_used && !(is_flagged || is_resident || self.origin == Origin::Adopted)
    }

    /// Makes a module's variable known as device memory. False if it is known already.
    pub fn adopt(place: Place, bytes: Range<usize>, usage: Usage) -> bool {
        let (Place { context, device }, kind) = (place, Kind::Device);
        let is_new = engine().memory.adopt(kind, device.root, bytes.clone());
        if is_new {
            Self { usage, ..Self::new(Origin::Adopted, kind, (context, Some(device)), bytes) }
                .register();
        }
        is_new
    }

    pub fn register(self) {
        BLOCKS.write().insert(self.bytes.start, Arc::new(self));
    }

    /// Ends its use, by a recorded command too, and leaves the memory to the caller.
    pub fn forget(start: usize) {
        if let Some(block) = BLOCKS.write().remove(&start) {
            block.usage.abandon();
        }
    }

    /// Frees or closes an allocation, or forgets a variable.
    pub fn remove(start: usize) -> Result {
        BLOCKS.write().remove(&start);
        engine().memory.free(start).map_err(invalid)
    }
}

fn is_relaxed<T: Copy>(desc: Struct<T>) -> Result<bool> {
    let limits = desc.read().and(desc.request::<ze_relaxed_allocation_limits_exp_desc_t>())?;
    Ok(limits.is_some_and(|it| it.flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE != 0))
}

fn allocate(
    kind: Kind,
    (context, device): (usize, Option<usize>),
    (size, align): (usize, usize),
    is_relaxed: bool,
) -> Result<*mut c_void> {
    let device = match device {
        Some(device) => Some(Place::get(context, device)?.device),
        None => Context::get(context)?.health().map(|()| None)?,
    };
    require!(size > 0, UnsupportedSize, "the size is 0");
    require!(align == 0 || align.is_power_of_two(), Alignment, "the alignment is {align}");
    if size > MAX_ALLOCATION && !is_relaxed {
        return Err(Code::UnsupportedSize.into());
    }
    let full = if kind == Kind::Host { Code::OutOfHostMemory } else { Code::OutOfDeviceMemory };
    let root = device.map_or(0, |device| device.root);
    let start = engine().memory.allocate(kind, root, size, align).ok_or(full)?;
    Block::new(Origin::Own, kind, (context, device), start..start + size).register();
    Ok(start as _)
}

/// Makes the program's own pages a host allocation.
fn register(context: usize, pages: SystemMemory) -> Result<*mut c_void> {
    let SystemMemory { start, size, .. } = pages;
    Context::get(context)?.health()?;
    require!((start | size).is_multiple_of(HOST_PAGE), Argument, "the memory is not whole pages");
    let is_new = engine().memory.register(0, start, size).map_err(invalid)?;
    require!(is_new, Argument, "part of the memory is an allocation already");
    Block::new(Origin::Registered, Kind::Host, (context, None), start..start + size).register();
    Ok(start as _)
}

pub fn zeMemAllocHost(
    context: usize,
    desc: Struct<ze_host_mem_alloc_desc_t>,
    size: usize,
    align: usize,
    out: Out<*mut c_void>,
) -> Result {
    out.make(|| match desc.request::<SystemMemory>()? {
        Some(pages) => {
            require!(pages.size == size, Size, "the sizes are {size} and {}", pages.size);
            register(context, pages)
        }
        None => allocate(Kind::Host, (context, None), (size, align), is_relaxed(desc)?),
    })
}

pub fn zeMemAllocDevice(
    context: usize,
    desc: Struct<ze_device_mem_alloc_desc_t>,
    size: usize,
    align: usize,
    device: usize,
    out: Out<*mut c_void>,
) -> Result {
    out.make(|| allocate(Kind::Device, (context, Some(device)), (size, align), is_relaxed(desc)?))
}

pub fn zeMemAllocShared(
    context: usize,
    on_device: Struct<ze_device_mem_alloc_desc_t>,
    on_host: Struct<ze_host_mem_alloc_desc_t>,
    size: usize,
    align: usize,
    device: usize,
    out: Out<*mut c_void>,
) -> Result {
    let is_relaxed = is_relaxed(on_device)? | is_relaxed(on_host)?;
    let device = Some(device).filter(|&device| device != 0);
    out.make(|| allocate(Kind::Shared, (context, device), (size, align), is_relaxed))
}

fn to_free(context: usize, start: usize) -> Result<Arc<Block>> {
    Block::starting(context, start, &[Origin::Own, Origin::Registered])
}

pub fn zeMemFree(context: usize, start: usize) -> Result {
    to_free(context, start)?.usage.end()?;
    sharing::withdraw(start);
    Block::remove(start)
}

pub fn zeMemFreeExt(context: usize, desc: Struct<ze_memory_free_ext_desc_t>, at: usize) -> Result {
    let (policy, block) = (desc.read()?.freePolicy, to_free(context, at)?);
    let blocks = policy == ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE;
    require!(blocks || policy == 0, Enumeration, "the driver has no policy {policy}");
    while blocks && block.usage.must_be_idle().is_err() {
        thread::sleep(Duration::from_micros(200));
    }
    zeMemFree(context, at)
}

pub fn zeMemGetAllocProperties(
    context: usize,
    address: usize,
    out: Struct<ze_memory_allocation_properties_t>,
    device: Out<usize>,
) -> Result {
    let Some(block) = Block::find_in(context, address)? else {
        return out.write(|it| it.type_ = ZE_MEMORY_TYPE_UNKNOWN);
    };
    device.offer(block.device.map_or(0, Device::handle));
    out.write(|it| {
        (it.id, it.pageSize) = (block.bytes.start as u64, PAGE as u64);
        it.type_ = match block.kind {
            Kind::Host => ZE_MEMORY_TYPE_HOST,
            Kind::Device => ZE_MEMORY_TYPE_DEVICE,
            Kind::Shared => ZE_MEMORY_TYPE_SHARED,
        };
    })
}

pub fn zeMemGetAddressRange(
    context: usize,
    address: usize,
    start: Out<*mut c_void>,
    size: Out<usize>,
) -> Result {
    let block = Block::find_in(context, address)?.ok_or(Code::Argument)?;
    start.offer(block.bytes.start as _);
    size.offer(block.bytes.len());
    Ok(())
}

pub fn zeContextMakeMemoryResident(context: usize, on: usize, at: usize, size: usize) -> Result {
    let place = Place::get(context, on)?;
    Block::reach_own(place, at, size)?.resident.fetch_or(1 << place.device.root, SeqCst);
    Ok(())
}

pub fn zeContextEvictMemory(context: usize, on: usize, at: usize, size: usize) -> Result {
    let place = Place::get(context, on)?;
    let block = Block::reach_own(place, at, size)?;
    block.usage.must_be_idle()?;
    block.resident.fetch_and(!(1 << place.device.root), SeqCst);
    Ok(())
}
