//! Memory that the driver did not allocate here: another process's, and the program's own.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;
use unirt_cuda_sys::*;
use unirt_sim_engine::{Allocation, Kind, Origin, Ticket, engine, is_own};

use super::Vendor;
use super::device::Device;
use crate::error::{Code, Codes, Result, require};

struct Opened {
    ticket: Ticket,
    /// The device that was current.
    device: Device,
    count: usize,
}

/// By their first address.
static OPENED: Mutex<BTreeMap<usize, Opened>> = Mutex::new(BTreeMap::new());
/// The starts of registered memory that devices may only read.
static READ_ONLY: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

pub fn export(vendor: Vendor, start: usize) -> Result<[i8; 64]> {
    vendor.current()?.health()?;
    let is_on_device = engine().memory.find(start).is_some_and(|it| it.kind == Kind::Device);
    require!(is_on_device, Value, "{start:#x} is not in device memory");
    Ok(engine().memory.export(start).map_err(Code::Value.as_cause())?.map(u8::cast_signed))
}

/// CUDA counts the openings of a handle. HIP gives a new address each time. Peer access that this
/// turns on stays on.
pub fn open(vendor: Vendor, handle: [i8; 64], flags: u32) -> Result<usize> {
    let (ticket, device) = (handle.map(i8::cast_unsigned), vendor.current()?);
    require!(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, Value, "the flags are {flags:#x}");
    require!(!is_own(&ticket), OwnHandle, "the handle is this process's own");
    device.health()?;
    let (memory, mut all) = (&engine().memory, OPENED.lock());
    let is_same =
        |it: &Opened| vendor == Vendor::Cuda && (it.ticket, it.device) == (ticket, device);
    if let Some((&start, opened)) = all.iter_mut().find(|(_, opened)| is_same(opened)) {
        opened.count += 1;
        return Ok(start);
    }
    // A caller can know neither whether a handle is still good, nor which device it is of.
    let Allocation { bytes, device: index, .. } =
        memory.import(&ticket).map_err(|_| Code::Value)?;
    if index != device.index {
        if !device.can_reach(Device { vendor, index }) {
            memory.free(bytes.start).map_err(Code::Unknown.as_cause())?;
            return Err(Code::NoPeer.into());
        }
        memory.set_peer_access(device.index, index, true);
    }
    all.insert(bytes.start, Opened { ticket, device, count: 1 });
    Ok(bytes.start)
}

pub fn close(start: usize) -> Result {
    let mut all = OPENED.lock();
    let unknown = || Code::Value.because(format!("no opened memory starts at {start:#x}"));
    let Opened { device, count, .. } = all.get_mut(&start).ok_or_else(unknown)?;
    let device = *device;
    if device.vendor == Vendor::Cuda {
        device.must_be_current("opened memory")?;
    }
    *count -= 1;
    if *count == 0 {
        all.remove(&start);
        engine().memory.free(start).map_err(Code::Unknown.as_cause())?;
    }
    device.health()
}

/// The vendors' flags have the same numbers. No device has I/O memory.
pub fn register(vendor: Vendor, start: usize, size: usize, flags: u32) -> Result {
    let known =
        CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP | CU_MEMHOSTREGISTER_READ_ONLY;
    require!(flags & !known == 0, Value, "{flags:#x} are not flags of registered memory");
    let device = vendor.current()?;
    device.health()?;
    let is_new = engine().memory.register(device.index, start, size);
    // Some other part of the program may have registered it.
    is_new.map_err(Code::Value.as_cause())?.then_some(()).ok_or(Code::Registered)?;
    if flags & CU_MEMHOSTREGISTER_READ_ONLY != 0 {
        READ_ONLY.lock().insert(start);
    }
    Ok(())
}

pub fn unregister(vendor: Vendor, start: usize) -> Result {
    let (device, found) = (vendor.current()?, engine().memory.find(start));
    let is_it = found.is_some_and(|it| it.origin == Origin::Registered && it.bytes.start == start);
    require!(is_it, NotRegistered, "no registered memory starts at {start:#x}");
    if vendor == Vendor::Hip {
        let _ = super::stream::drain(device);
    }
    READ_ONLY.lock().remove(&start);
    engine().memory.free(start).map_err(Code::NotRegistered.as_cause()).and(device.health())
}

pub fn is_read_only(allocation: &Allocation) -> bool {
    allocation.origin == Origin::Registered && READ_ONLY.lock().contains(&allocation.bytes.start)
}
