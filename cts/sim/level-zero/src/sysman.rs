//! Sysman. It knows only whole cards, each with a memory for each tile, a clock, a fan and a power
//! domain. The handle of such a part is that of its card or tile.

use unirt_sim_engine::engine;

use crate::abi::*;
use crate::arguments::{Array, Out, Struct};
use crate::device::{Device, TILES};
use crate::driver;
use crate::error::{Code, Result, require};

const FAN_PERCENT: i32 = 40;
const POWER_MILLIWATTS: [i32; 2] = [50_000, 300_000];

fn card(handle: usize) -> Result<Device> {
    let device = Device::get(handle)?;
    require!(device.tile.is_none(), Handle, "{device} is a tile, which is no device of Sysman");
    Ok(device)
}

pub fn zesInit(_flags: u32) -> Result {
    driver::zeInit(0)
}

pub fn zesDriverGet(count: Out<u32>, drivers: Array<usize>) -> Result {
    driver::zeDriverGet(count, drivers)
}

pub fn zesDriverGetDeviceByUuidExp(
    driver: usize,
    uuid: zes_uuid_t,
    card: Out<usize>,
    is_tile: Out<u8>,
    tile: Out<u32>,
) -> Result {
    driver::check(driver)?;
    let device = Device::all().find(|device| device.uuid() == uuid.id).ok_or(Code::Argument)?;
    card.put(device.card().handle())?;
    is_tile.put(device.tile.is_some().into())?;
    tile.put(device.tile.unwrap_or(0) as u32)
}

pub fn zesDeviceEnumMemoryModules(device: usize, count: Out<u32>, out: Array<usize>) -> Result {
    out.list(count, &Vec::from_iter(card(device)?.tiles().map(Device::handle)))
}

pub fn zesMemoryGetProperties(memory: usize, out: Struct<zes_mem_properties_t>) -> Result {
    let tile = Device::get(memory)?.tile;
    out.write(|it| {
        it.onSubdevice = tile.is_some().into();
        it.subdeviceId = tile.unwrap_or(0) as u32;
    })
}

pub fn zesMemoryGetState(memory: usize, out: Struct<zes_mem_state_t>) -> Result {
    let free = engine().memory.available(Device::get(memory)?.root) / TILES;
    out.write(|it| it.free = free as u64)
}

pub fn zesDeviceEnumFrequencyDomains(device: usize, count: Out<u32>, out: Array<usize>) -> Result {
    out.list(count, &[card(device)?.handle()])
}

pub fn zesFrequencyGetProperties(clock: usize, out: Struct<zes_freq_properties_t>) -> Result {
    card(clock).and(out.write(|it| it.type_ = ZES_FREQ_DOMAIN_GPU))
}

pub fn zesFrequencyGetState(clock: usize, out: Struct<zes_freq_state_t>) -> Result {
    const REASONS: u32 =
        ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP | ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT;
    card(clock).and(out.write(|it| it.throttleReasons = REASONS))
}

pub fn zesDeviceEnumFans(device: usize, count: Out<u32>, out: Array<usize>) -> Result {
    out.list(count, &[card(device)?.handle()])
}

pub fn zesFanGetState(fan: usize, units: u32, speed: Out<i32>) -> Result {
    require!(units == ZES_FAN_SPEED_UNITS_PERCENT, Unsupported, "the fan tells only percent");
    card(fan).and(speed.put(FAN_PERCENT))
}

pub fn zesDeviceGetCardPowerDomain(device: usize, domain: Out<usize>) -> Result {
    domain.put(card(device)?.handle())
}

pub fn zesPowerGetProperties(domain: usize, out: Struct<zes_power_properties_t>) -> Result {
    card(domain).and(out.write(|it| [it.minLimit, it.maxLimit] = POWER_MILLIWATTS))
}
