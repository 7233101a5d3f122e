//! Devices that are made of several: tiles below a device, and a composite device above some.

use crate::object::prelude::*;

impl<D: Driver> Object<Device<D>> {
    /// Its [tiles](crate::driver::Device::tiles). Each keeps one handle for good, since libsycl
    /// tells devices apart by their handles.
    fn tiles(&self) -> &[Shared<Device<D>>] {
        let wrap = |raw| Shared::internal(Device::below(raw, self));
        self.tiles.get_or_init(|| self.raw.tiles().into_iter().map(wrap).collect())
    }

    /// Its tiles, and theirs.
    pub fn all_tiles(&self) -> Vec<Shared<Device<D>>> {
        let below = self.tiles().iter().flat_map(|tile| tile.all_tiles());
        self.tiles().iter().cloned().chain(below).collect()
    }

    /// Gives the application a reference to a sub-device that the driver has split off this device.
    pub fn hand_out(&self, part: D::Device) -> DeviceHandle {
        let tile = self.tiles().iter().find(|tile| tile.raw.native() == part.native());
        match tile.filter(|tile| tile.retain().is_ok()) {
            Some(tile) => tile.handle(),
            None => Device::list(Device::part(part, self)),
        }
    }
}

impl<D: Driver> Device<D> {
    /// The composite device that it is a component of.
    pub fn composite(&self) -> Option<&Shared<Self>> {
        let native = self.raw.composite()?.native();
        self.platform.composites().iter().find(|composite| composite.raw.native() == native)
    }

    /// The listed devices that it is the composite of.
    pub fn components(&self) -> impl Iterator<Item = &Shared<Self>> {
        let is_own = |it: &&Shared<Self>| it.composite().is_some_and(|whole| whole.is(self));
        self.platform.devices().iter().filter(is_own)
    }
}
