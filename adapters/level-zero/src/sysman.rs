//! Sysman, the driver's interface for monitoring: free memory, throttling, fans and power limits.
//!
//! Starting it is slow, so that waits for the first such query.

use unirt_runtime::ur_api::{DeviceInfo as I, DeviceThrottleReasonsFlags as Throttle};

use crate::prelude::*;

/// With this set to 1, the driver's own devices are Sysman's too, and `zesInit` fails.
const LEGACY_MODE: &str = "ZES_ENABLE_SYSMAN";

/// A device as Sysman knows it.
struct Monitor {
    card: zes_device_handle_t,
    /// Which of the card's tiles it is, if it is not the whole.
    tile: Option<u32>,
}

/// The answer to one of those queries, or `None` where the driver or the card cannot tell.
pub fn get(gpu: &Gpu, name: I) -> Result<Option<Property>> {
    if layer::checks_lifetimes() {
        // The check does not learn of the handle of a device that is found by its UUID.
        return Ok(None);
    }
    let answer = Monitor::of(gpu).and_then(|monitor| match name {
        I::GLOBAL_MEM_FREE => monitor.free_memory(gpu).map(Property::of),
        I::CURRENT_CLOCK_THROTTLE_REASONS => monitor.throttle_reasons().map(Property::of),
        I::FAN_SPEED => monitor.fan_speed().map(Property::of),
        I::MIN_POWER_LIMIT => monitor.power().map(|power| Property::of(power.minLimit)),
        _ => monitor.power().map(|power| Property::of(power.maxLimit)),
    });
    let cannot_tell = [
        Status::ERROR_UNINITIALIZED,
        Status::ERROR_UNSUPPORTED_FEATURE,
        Status::ERROR_UNSUPPORTED_ENUMERATION,
        Status::ERROR_DEVICE_NOT_AVAILABLE,
    ];
    match answer {
        Err(error) if cannot_tell.contains(&error.status()) => Ok(None),
        answer => answer.map(Some),
    }
}

fn lacks(what: &str) -> Error {
    error!(ERROR_UNSUPPORTED_ENUMERATION, "Sysman knows no {what}")
}

impl Monitor {
    fn of(gpu: &Gpu) -> Result<Self> {
        let general = &gpu.general;
        if std::env::var_os(LEGACY_MODE).is_some_and(|mode| mode == "1") {
            let is_tile = general.flags & ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE != 0;
            return Ok(Self { card: gpu.get(), tile: is_tile.then_some(general.subdeviceId) });
        }
        // SAFETY: Sysman may be started any number of times, and the places are ours.
        let drivers = unsafe {
            ze!(zesInit?(0))?;
            list(ptr::null_mut(), |count, to| ze!(zesDriverGet?(count, to)))?
        };
        let found = drivers.into_iter().find_map(|driver| {
            let uuid = zes_uuid_t { id: general.uuid.id };
            let (mut card, mut is_tile, mut tile) = (ptr::null_mut(), 0, 0);
            // SAFETY: the driver is live, and the places are ours.
            unsafe {
                ze!(zesDriverGetDeviceByUuidExp?(driver, uuid, &mut card, &mut is_tile, &mut tile))
            }
            .ok()?;
            Some(Self { card, tile: (is_tile != 0).then_some(tile) })
        });
        found.ok_or_else(|| lacks("such device"))
    }

    /// Whether a part of the card belongs to the device, by what the part says of its place.
    fn owns(&self, is_on_tile: ze_bool_t, tile: u32) -> bool {
        self.tile.is_none_or(|own| is_on_tile == 0 || own == tile)
    }

    fn free_memory(&self, gpu: &Gpu) -> Result<u64> {
        // SAFETY: the card is live, and the places are ours.
        let modules = list(ptr::null_mut(), |count, to| unsafe {
            ze!(zesDeviceEnumMemoryModules?(self.card, count, to))
        })?;
        let mut free = None;
        for module in modules {
            let mut about = tagged!(zes_mem_properties_t: ZES_STRUCTURE_TYPE_MEM_PROPERTIES);
            let mut state = tagged!(zes_mem_state_t: ZES_STRUCTURE_TYPE_MEM_STATE);
            // SAFETY: the module is live, and the places are ours.
            unsafe {
                ze!(zesMemoryGetProperties?(module, &raw mut about))?;
                ze!(zesMemoryGetState?(module, &raw mut state))?;
            }
            if self.owns(about.onSubdevice, about.subdeviceId) {
                *free.get_or_insert(0) += state.free;
            }
        }
        Ok(gpu.physical_memory()?.min(free.ok_or_else(|| lacks("memory"))?))
    }

    fn throttle_reasons(&self) -> Result<Throttle> {
        let named = [
            (ZES_FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP, Throttle::POWER_CAP),
            (ZES_FREQ_THROTTLE_REASON_FLAG_CURRENT_LIMIT, Throttle::CURRENT_LIMIT),
            (ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT, Throttle::THERMAL_LIMIT),
            (ZES_FREQ_THROTTLE_REASON_FLAG_PSU_ALERT, Throttle::PSU_ALERT),
            (ZES_FREQ_THROTTLE_REASON_FLAG_SW_RANGE, Throttle::SW_RANGE),
            (ZES_FREQ_THROTTLE_REASON_FLAG_HW_RANGE, Throttle::HW_RANGE),
        ];
        // SAFETY: the card is live, and the places are ours.
        let clocks = list(ptr::null_mut(), |count, to| unsafe {
            ze!(zesDeviceEnumFrequencyDomains?(self.card, count, to))
        })?;
        let mut reasons = 0;
        for clock in clocks {
            let mut about = tagged!(zes_freq_properties_t: ZES_STRUCTURE_TYPE_FREQ_PROPERTIES);
            let mut state = tagged!(zes_freq_state_t: ZES_STRUCTURE_TYPE_FREQ_STATE);
            // SAFETY: the clock is live, and the place is ours.
            unsafe { ze!(zesFrequencyGetProperties?(clock, &raw mut about)) }?;
            if about.type_ == ZES_FREQ_DOMAIN_GPU && self.owns(about.onSubdevice, about.subdeviceId)
            {
                // SAFETY: the clock is live, and the place is ours.
                unsafe { ze!(zesFrequencyGetState?(clock, &raw mut state)) }?;
                reasons |= state.throttleReasons;
            }
        }
        let unnamed = named.iter().fold(u32::MAX, |rest, pair| rest & !pair.0);
        Ok(translate_flags(reasons, &named)
            | translate_flags(reasons, &[(unnamed, Throttle::OTHER)]))
    }

    /// That of the fastest fan, in percent of its maximum.
    fn fan_speed(&self) -> Result<i32> {
        // SAFETY: the card is live, and the places are ours.
        let fans = list(ptr::null_mut(), |count, to| unsafe {
            ze!(zesDeviceEnumFans?(self.card, count, to))
        })?;
        let mut fastest = None;
        for fan in fans {
            let mut speed = 0;
            // SAFETY: the fan is live, and the place is ours.
            unsafe { ze!(zesFanGetState?(fan, ZES_FAN_SPEED_UNITS_PERCENT, &raw mut speed)) }?;
            fastest = fastest.max(Some(speed));
        }
        fastest.ok_or_else(|| lacks("fan"))
    }

    fn power(&self) -> Result<zes_power_properties_t> {
        let mut about = tagged!(zes_power_properties_t: ZES_STRUCTURE_TYPE_POWER_PROPERTIES);
        let mut domain = ptr::null_mut();
        // SAFETY: the card is live, and so is a domain that it gives. The places are ours.
        unsafe {
            ze!(zesDeviceGetCardPowerDomain?(self.card, &raw mut domain))?;
            if domain.is_null() {
                return Err(lacks("power domain"));
            }
            ze!(zesPowerGetProperties?(domain, &raw mut about))?;
        }
        Ok(about)
    }
}
