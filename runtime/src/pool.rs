//! USM pools.

use ur_api::DeviceInfo;

use crate::{Property, device::Device, driver::Driver};

/// What the runtime answers for every device.
pub fn device_property<D: Driver>(_device: &Device<D>, _name: DeviceInfo) -> Option<Property> {
    None
}
