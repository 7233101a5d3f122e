//! Devices, which last for good, and sub-devices, which are counted like other objects.

mod answers;
mod peer;
mod tiles;

pub use self::answers::*;

use std::borrow::Cow;

use crate::{driver::Limits, object::prelude::*};

/// A device or a sub-device.
pub struct Device<D: Driver> {
    pub raw: D::Device,
    pub platform: Shared<Platform<D>>,
    pub parent: Option<Shared<Device<D>>>,
    tiles: OnceLock<Vec<Shared<Self>>>,
    /// The devices whose USM its kernels have been given access to.
    opened_peers: Mutex<Vec<NativeHandle>>,
    answers: Answers,
}
resource!(Device, DeviceHandle);

impl<D: Driver> Device<D> {
    pub fn whole(raw: D::Device, platform: Shared<Platform<D>>) -> Self {
        Self {
            raw,
            platform,
            parent: None,
            tiles: OnceLock::new(),
            opened_peers: Mutex::default(),
            answers: Answers::default(),
        }
    }

    /// Wraps a sub-device, with one public reference.
    pub fn part(raw: D::Device, parent: &Object<Self>) -> Shared<Self> {
        Shared::new(Self::below(raw, parent))
    }

    fn below(raw: D::Device, parent: &Object<Self>) -> Self {
        Self { parent: Some(parent.share()), ..Self::whole(raw, parent.platform.clone()) }
    }

    /// The whole device that it is a part of, or else itself.
    pub fn root(&self) -> &Self {
        self.parent.as_ref().map_or(self, |parent| parent.root())
    }

    pub fn limits(&self) -> &Limits {
        self.raw.limits()
    }

    /// The driver's answer to a query, if it has one.
    pub fn ask(&self, name: DeviceInfo) -> Result<Option<Cow<'_, Property>>> {
        self.answers.get(name, || self.raw.info(name))
    }

    /// Whether the driver claims a feature, by a query that gives a boolean.
    pub fn has(&self, feature: DeviceInfo) -> bool {
        matches!(self.ask(feature), Ok(Some(answer)) if answer.bytes().iter().any(|&it| it != 0))
    }

    /// The flags that the driver answers a query with.
    fn flags(&self, name: DeviceInfo) -> Result<u32> {
        let bytes = self.ask(name)?.and_then(|answer| answer.bytes().try_into().ok());
        Ok(bytes.map_or(0, u32::from_ne_bytes))
    }

    /// Whether the driver claims a kind of launch.
    pub fn launches(&self, kind: KernelLaunchPropertiesFlags) -> Result<bool> {
        let kinds = self.flags(DeviceInfo::KERNEL_LAUNCH_CAPABILITIES)?;
        Ok(KernelLaunchPropertiesFlags(kinds).contains(kind))
    }

    /// Whether its queues can time their commands.
    pub fn has_profiling(&self) -> bool {
        let flags = self.flags(DeviceInfo::QUEUE_PROPERTIES).unwrap_or(0);
        QueueFlags(flags).contains(QueueFlags::PROFILING_ENABLE)
    }

    /// Whether it lists its sub-group sizes, and this is none of them.
    pub fn lacks_sub_group(&self, size: u32) -> Result<bool> {
        // In ESIMD a work-item has a hardware thread to itself. No device lists that size.
        if size == 1 && self.has(DeviceInfo::ESIMD_SUPPORT) {
            return Ok(false);
        }
        let Some(sizes) = self.ask(DeviceInfo::SUB_GROUP_SIZES_INTEL)? else {
            return Ok(false);
        };
        let (sizes, _) = sizes.bytes().as_chunks();
        Ok(!sizes.is_empty() && !sizes.contains(&size.to_ne_bytes()))
    }

    /// Whether both stand for the same device of the driver.
    pub fn is(&self, other: &Self) -> bool {
        self.raw.native() == other.raw.native()
    }

    /// The device with this native handle, among those that the application can hold.
    pub fn known(native: NativeHandle) -> Option<Shared<Self>> {
        let platforms = Platforms::<D>::get().all.iter();
        let wholes = platforms.flat_map(|it| it.devices().iter().chain(it.composites()));
        let parts = Adapter::<D>::get().sub_devices.lock();
        let is_it = |device: &Shared<Self>| device.raw.native() == native;
        let held = wholes.chain(parts.iter());
        held.clone().cloned().chain(held.flat_map(|device| device.all_tiles())).find(is_it)
    }

    /// The device with this native handle. A new wrapper gets no public reference.
    ///
    /// # Safety
    /// `native` is a live device of the driver.
    pub unsafe fn resolve(native: NativeHandle) -> Result<Shared<Self>> {
        if let Some(device) = Self::known(native) {
            return Ok(device);
        }
        // SAFETY: the caller's promise.
        let part = unsafe { Self::import_part(Import { handle: native, owned: false }) }?;
        part.release()?;
        Ok(part)
    }

    /// # Safety
    /// As for [`resolve`](Self::resolve).
    pub unsafe fn import_part(part: Import) -> Result<Shared<Self>> {
        // SAFETY: the caller's promise; a live sub-device keeps its parent alive.
        unsafe {
            let Some(parent) = D::Device::parent_of(part.handle)? else {
                fail!(ERROR_INVALID_DEVICE, "{:#x} is none of the adapter's devices", part.handle)
            };
            let parent = Self::resolve(parent)?;
            Ok(Self::part(parent.raw.import_part(part)?, &parent))
        }
    }

    /// Hands a new sub-device to the application.
    pub fn list(part: Shared<Self>) -> DeviceHandle {
        let handle = part.handle();
        Adapter::<D>::get().sub_devices.lock().push(part);
        handle
    }
}
