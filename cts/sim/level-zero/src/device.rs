//! Devices and their two tiles each: their properties, engines, clocks and health.

use std::fmt;
use std::sync::OnceLock;

use parking_lot::RwLock;
use unirt_sim_engine::{Memory, Settings, engine};

use crate::abi::*;
use crate::arguments::{Array, Out, Struct, built, name};
use crate::driver;
use crate::error::{Code, Codes, Result, require, stale};

pub const MAX_ALLOCATION: usize = 4 << 30;
pub const MAX_GROUP: u32 = 1024;
pub const LOCAL_MEMORY: usize = 64 << 10;
pub const KERNEL_CLOCK_BITS: u32 = 32;
pub const CLOCK_BITS: u32 = 36;
const TICK_NANOSECONDS: u64 = 80;
pub const TILES: usize = 2;
/// What the driver keeps for itself on each tile.
const RESERVED_MEMORY: u64 = 512 << 20;
const FIRST_HANDLE: usize = 0x0050_0001_0000;

/// Held for reading while a device runs a command.
static RUNNING: [RwLock<()>; Settings::MOST_DEVICES] = [const { RwLock::new(()) }; _];

/// A device, or a tile of one. Tiles share the memory, the clock and the fate of their root.
#[derive(Clone, Copy, PartialEq)]
pub struct Device {
    pub root: usize,
    pub tile: Option<usize>,
}

/// A group of like engines.
#[derive(Clone, Copy, PartialEq)]
pub struct Engines {
    pub runs_kernels: bool,
    pub max_pattern: usize,
    pub count: u32,
}

impl Engines {
    fn all() -> &'static [Self] {
        const COMPUTE: Engines = Engines { runs_kernels: true, max_pattern: 128, count: 2 };
        const COPY: Engines = Engines { runs_kernels: false, max_pattern: 4, count: 1 };
        if driver::is_new() { &[COMPUTE, COPY] } else { &[COMPUTE] }
    }

    pub fn get(ordinal: u32) -> Result<Self> {
        let missing = || Code::Argument.because(format!("there is no engine group {ordinal}"));
        Self::all().get(ordinal as usize).copied().ok_or_else(missing)
    }
}

impl Device {
    pub fn roots() -> impl Iterator<Item = Self> {
        (0..engine().settings.devices).map(|root| Self { root, tile: None })
    }

    /// The roots and their tiles.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::roots().flat_map(|root| root.tiles().chain([root]))
    }

    pub fn card(self) -> Self {
        Self { tile: None, ..self }
    }

    pub fn uuid(self) -> [u8; 16] {
        let mut uuid = *b"unirt-sim-gpu-\0\0";
        let part = self.tile.map_or(0, |tile| tile + 1);
        uuid[14..].copy_from_slice(&[self.root as u8, part as u8]);
        uuid
    }

    pub fn tiles(self) -> impl Iterator<Item = Self> {
        let count = if self.tile.is_none() { TILES } else { 0 };
        (0..count).map(move |tile| Self { tile: Some(tile), ..self })
    }

    pub fn handle(self) -> usize {
        FIRST_HANDLE + 0x100 * self.root + 0x10 * self.tile.map_or(0, |tile| tile + 1)
    }

    pub fn get(handle: usize) -> Result<Self> {
        let found = Self::all().find(|device| device.handle() == handle);
        found.ok_or_else(|| stale(format!("{handle:#x} is not a device")))
    }

    pub fn get_all(count: u32, handles: Array<usize>) -> Result<Vec<Self>> {
        let listed = handles.read(count as usize)?.into_iter().map(Self::get);
        if count == 0 { Ok(Self::roots().collect()) } else { listed.collect() }
    }

    /// Whether what was made for this device may be used on another.
    pub fn covers(self, other: Self) -> bool {
        self.root == other.root && (self.tile.is_none() || self.tile == other.tile)
    }

    pub fn reaches(self, other: Self) -> bool {
        self.root == other.root || engine().settings.peer_access
    }

    /// Fails if it is lost. By then it has stopped, so the client may free what its work used.
    pub fn health(self) -> Result {
        if engine().loss(self.root).is_none() {
            return Ok(());
        }
        drop(RUNNING[self.root].write());
        Err(Code::Lost.into())
    }

    /// Does a command's work, unless the device is lost. Work that fails loses it.
    pub fn run(self, work: impl FnOnce() -> std::result::Result<(), String>) {
        let _running = RUNNING[self.root].read();
        if engine().loss(self.root).is_none()
            && let Err(why) = work()
        {
            engine().ledger.forbidden(&why);
            engine().lose(self.root, &why);
        }
    }

    /// The low `bits` of its clock, now.
    pub fn clock(self, bits: u32) -> u64 {
        static FIRST_READ: [OnceLock<u64>; Settings::MOST_DEVICES] = [const { OnceLock::new() }; _];
        let now = engine().scheduler.now();
        let ticks =
            now.saturating_sub(*FIRST_READ[self.root].get_or_init(|| now)) / TICK_NANOSECONDS;
        ticks.wrapping_sub(engine().settings.wrap.as_nanos() as u64 / TICK_NANOSECONDS)
            % (1 << bits)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "device {}", self.root)?;
        self.tile.map_or(Ok(()), |tile| write!(out, ".{tile}"))
    }
}

/// Whether the user has asked for this way to list tiles. Unlike Intel's driver, this one lists
/// whole cards by default.
fn hierarchy_is(way: &str) -> bool {
    std::env::var_os("ZE_FLAT_DEVICE_HIERARCHY").is_some_and(|asked| asked == way)
}

pub fn zeDeviceGet(driver: usize, count: Out<u32>, out: Array<usize>) -> Result {
    driver::check(driver)?;
    let lists_tiles = hierarchy_is("FLAT") || hierarchy_is("COMBINED");
    let listed = Device::all().filter(|device| device.tile.is_some() == lists_tiles);
    out.list(count, &Vec::from_iter(listed.map(Device::handle)))
}

pub fn zeDeviceGetSubDevices(device: usize, count: Out<u32>, out: Array<usize>) -> Result {
    out.list(count, &Vec::from_iter(Device::get(device)?.tiles().map(Device::handle)))
}

pub fn zeDeviceGetRootDevice(device: usize, out: Out<usize>) -> Result {
    let device = Device::get(device)?;
    let has_root = device.tile.is_some() && !hierarchy_is("FLAT");
    out.put(if has_root { device.card().handle() } else { 0 })
}

pub fn zeDeviceGetStatus(device: usize) -> Result {
    Device::get(device)?.health()
}

pub fn zeDeviceGetProperties(device: usize, out: Struct<ze_device_properties_t>) -> Result {
    let device @ Device { tile, .. } = Device::get(device)?;
    let in_hertz = out.read()?.stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    out.extend(|it: &mut ze_device_ip_version_ext_t| it.ipVersion = 1);
    out.write(|it| {
        it.type_ = ZE_DEVICE_TYPE_GPU;
        // Intel's clients want its vendor id. The device id is that of no real device.
        (it.vendorId, it.deviceId) = (0x8086, 0xfff0);
        it.flags = tile.map_or(0, |_| ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE);
        it.subdeviceId = tile.unwrap_or(0) as u32;
        it.coreClockRate = 1000;
        it.maxMemAllocSize = MAX_ALLOCATION as u64;
        it.maxHardwareContexts = 1024;
        (it.numThreadsPerEU, it.physicalEUSimdWidth) = (8, 16);
        (it.numEUsPerSubslice, it.numSubslicesPerSlice) = (8, 1);
        it.numSlices = tile.map_or(TILES as u32, |_| 1);
        it.timerResolution = TICK_NANOSECONDS;
        if in_hertz {
            it.timerResolution = 1_000_000_000 / TICK_NANOSECONDS;
        }
        (it.timestampValidBits, it.kernelTimestampValidBits) = (CLOCK_BITS, KERNEL_CLOCK_BITS);
        it.uuid.id = device.uuid();
        it.name = name("Simulated Level Zero GPU");
    })
}

pub fn zeDeviceGetComputeProperties(
    device: usize,
    out: Struct<ze_device_compute_properties_t>,
) -> Result {
    Device::get(device)?;
    out.write(|it| {
        [it.maxTotalGroupSize, it.maxGroupSizeX, it.maxGroupSizeY, it.maxGroupSizeZ] =
            [MAX_GROUP; _];
        [it.maxGroupCountX, it.maxGroupCountY, it.maxGroupCountZ] = [u32::MAX; _];
        it.maxSharedLocalMemory = LOCAL_MEMORY as u32;
        (it.numSubGroupSizes, it.subGroupSizes) = (3, [8, 16, 32, 0, 0, 0, 0, 0]);
    })
}

pub fn zeDeviceGetModuleProperties(
    device: usize,
    out: Struct<ze_device_module_properties_t>,
) -> Result {
    const FLOATS: u32 = ZE_DEVICE_FP_FLAG_DENORM
        | ZE_DEVICE_FP_FLAG_INF_NAN
        | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST
        | ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO
        | ZE_DEVICE_FP_FLAG_ROUND_TO_INF
        | ZE_DEVICE_FP_FLAG_FMA;
    const ATOMICS: u32 = ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_LOAD_STORE
        | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD
        | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_MIN_MAX
        | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_LOAD_STORE
        | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD
        | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_MIN_MAX;
    Device::get(device)?;
    out.extend(|it: &mut ze_float_atomic_ext_properties_t| {
        (it.fp32Flags, it.fp64Flags) = (ATOMICS, ATOMICS);
    });
    out.write(|it| {
        it.spirvVersionSupported = 1 << 16 | 4;
        it.flags = ZE_DEVICE_MODULE_FLAG_FP16
            | ZE_DEVICE_MODULE_FLAG_FP64
            | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
        [it.fp16flags, it.fp32flags, it.fp64flags] = [FLOATS; _];
        (it.maxArgumentsSize, it.printfBufferSize) = (2048, 4 << 20);
        it.nativeKernelSupported.id = *b"unirt-sim-spirv\0";
    })
}

pub fn zeDeviceGetCommandQueueGroupProperties(
    device: usize,
    count: Out<u32>,
    out: Array<ze_command_queue_group_properties_t>,
) -> Result {
    Device::get(device)?;
    let groups = Engines::all().iter().map(|engines| {
        built(|it: &mut ze_command_queue_group_properties_t| {
            it.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
            if engines.runs_kernels {
                it.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE
                    | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS;
            }
            (it.maxMemoryFillPatternSize, it.numQueues) = (engines.max_pattern, engines.count);
        })
    });
    out.list_structs(count, &Vec::from_iter(groups))
}

pub fn zeDeviceGetMemoryProperties(
    device: usize,
    count: Out<u32>,
    out: Array<ze_device_memory_properties_t>,
) -> Result {
    let of_a_tile = built(|it: &mut ze_device_memory_properties_t| {
        (it.maxClockRate, it.maxBusWidth, it.name) = (1600, 64, name("HBM"));
        it.totalSize = (Memory::CAPACITY / TILES) as u64;
    });
    let memories = vec![of_a_tile; Device::get(device)?.tiles().count().max(1)];
    for memory in out.structs(count.get()?).take(memories.len()) {
        memory.extend(|it: &mut ze_device_memory_ext_properties_t| {
            it.physicalSize = of_a_tile.totalSize + RESERVED_MEMORY;
            (it.readBandwidth, it.writeBandwidth) = (400, 200);
            it.bandwidthUnit = ZE_BANDWIDTH_UNIT_BYTES_PER_NANOSEC;
        });
    }
    out.list_structs(count, &memories)
}

pub fn zeDeviceGetMemoryAccessProperties(
    device: usize,
    out: Struct<ze_device_memory_access_properties_t>,
) -> Result {
    const ATOMIC: u32 = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    Device::get(device)?;
    out.write(|it| {
        (it.deviceAllocCapabilities, it.sharedSingleDeviceAllocCapabilities) = (ATOMIC, ATOMIC);
        it.hostAllocCapabilities =
            ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT;
        it.sharedCrossDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    })
}

pub fn zeDeviceGetCacheProperties(
    device: usize,
    count: Out<u32>,
    out: Array<ze_device_cache_properties_t>,
) -> Result {
    Device::get(device)?;
    out.list_structs(count, &[ze_device_cache_properties_t { cacheSize: 4 << 20, ..built(|_| ()) }])
}

pub fn zeDevicePciGetPropertiesExt(device: usize, out: Struct<ze_pci_ext_properties_t>) -> Result {
    let root = Device::get(device)?.root as u32;
    out.write(|it| {
        it.address.bus = 0x20 + root;
        it.maxSpeed = ze_pci_speed_ext_t { genVersion: -1, width: -1, maxBandwidth: -1 };
    })
}

pub fn zeDeviceCanAccessPeer(device: usize, peer: usize, out: Out<u8>) -> Result {
    out.put(Device::get(device)?.reaches(Device::get(peer)?).into())
}

pub fn zeDeviceGetP2PProperties(
    device: usize,
    peer: usize,
    out: Struct<ze_device_p2p_properties_t>,
) -> Result {
    let (device, peer) = (Device::get(device)?, Device::get(peer)?);
    out.write(|it| {
        if device.reaches(peer) {
            it.flags = ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS;
        }
        if device.root == peer.root {
            it.flags |= ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS;
        }
    })
}

pub fn zeDeviceGetGlobalTimestamps(device: usize, host: Out<u64>, ticks: Out<u64>) -> Result {
    let device = Device::get(device)?;
    device.health()?;
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: there is room for the answer.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_RAW, &mut now) };
    require!(status == 0, Unknown, "the host has no clock");
    host.put(now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64)?;
    ticks.put(device.clock(CLOCK_BITS))
}
