//! Devices, which last for good, and sub-devices, which are counted like other objects.

mod answers;
mod info;
mod peer;

use std::{borrow::Cow, ffi::CStr};

use parking_lot::Mutex;
use ur_api::*;

use self::answers::Answers;
use crate::{
    Api, Property, Result,
    adapter::Adapter,
    boundary::{Info, List, Listing, Out, Owned, from_c, known},
    driver::{Device as _, Driver, Import, Limits, Native, Partition},
    handle::{Object, Shared, resource},
    personality,
    platform::{Platform, Platforms},
};

/// A device or a sub-device.
pub struct Device<D: Driver> {
    pub raw: D::Device,
    pub platform: Shared<Platform<D>>,
    parent: Option<Shared<Device<D>>>,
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
            opened_peers: Mutex::default(),
            answers: Answers::default(),
        }
    }

    /// Wraps a sub-device, with one public reference.
    fn part(raw: D::Device, parent: &Object<Self>) -> Shared<Self> {
        Shared::new(Self {
            parent: Some(parent.share()),
            ..Self::whole(raw, parent.platform.clone())
        })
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

    /// Whether the driver claims a kind of launch.
    pub fn launches(&self, kind: KernelLaunchPropertiesFlags) -> Result<bool> {
        let kinds = self.ask(DeviceInfo::KERNEL_LAUNCH_CAPABILITIES)?;
        let kinds = kinds.and_then(|kinds| kinds.bytes().try_into().ok()).map(u32::from_ne_bytes);
        Ok(KernelLaunchPropertiesFlags(kinds.unwrap_or(0)).contains(kind))
    }

    /// Whether it lists its sub-group sizes, and this is none of them.
    pub fn lacks_sub_group(&self, size: u32) -> Result<bool> {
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
    fn known(native: NativeHandle) -> Option<Shared<Self>> {
        let wholes = Platforms::<D>::get().all.iter().flat_map(|platform| platform.devices());
        let parts = D::state().sub_devices.lock();
        wholes.chain(parts.iter()).find(|device| device.raw.native() == native).cloned()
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
    unsafe fn import_part(part: Import) -> Result<Shared<Self>> {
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
    fn list(part: Shared<Self>) -> DeviceHandle {
        let handle = part.handle();
        D::state().sub_devices.lock().push(part);
        handle
    }
}

from_c! {
    [] |properties = *const DevicePartitionProperties, name| -> Partition {
        let properties = <&DevicePartitionProperties>::from_c(properties, name)?;
        let list = List::from_c((properties.PropCount, properties.pProperties), "its pProperties")?;
        let first = list[0];
        let uniform = list.iter().all(|property| property.r#type == first.r#type);
        require!(uniform, ERROR_INVALID_VALUE, "{name} mixes kinds of partition");
        Ok(match known(first.r#type, "the kind of partition")? {
            DevicePartition::EQUALLY => Partition::Equally(first.value.equally),
            DevicePartition::BY_COUNTS => {
                Partition::ByCounts(list.iter().map(|property| property.value.count).collect())
            }
            DevicePartition::BY_AFFINITY_DOMAIN => {
                Partition::ByAffinity(known(first.value.affinity_domain, "the affinity domain")?)
            }
            other => fail!(ERROR_UNSUPPORTED_FEATURE, "the device cannot be split {other:?}"),
        })
    }
}

/// The binaries that `urDeviceSelectBinary` chooses among, each with its target.
pub struct Targets<'a>(Vec<(&'a DeviceBinary, Option<&'a CStr>)>);

from_c! {
    [] |binaries = (*const DeviceBinary, u32), name| -> Targets<'_> {
        let binaries = List::from_c(binaries, name)?.0.iter();
        let binaries = binaries.map(|it| Ok((it, Option::from_c(it.pDeviceTargetSpec, name)?)));
        binaries.collect::<Result<_>>().map(Targets)
    }
}

/// All AMD architectures have one target, so on that backend libsycl also shows the image. It puts
/// an address and a size where UR has a chain of structs.
fn image_of<D: Driver>(binary: &DeviceBinary) -> Option<&[u8]> {
    let is_shown = D::BACKEND == Backend::HIP && binary.stype.0 == 0 && crate::host::has_libsycl();
    // SAFETY: libsycl keeps both the pair and the image during the call.
    unsafe {
        let &[start, size] = is_shown.then_some(binary.pNext)?.cast::<[usize; 2]>().as_ref()?;
        crate::boundary::slice(start as *const u8, size, "an image").ok()
    }
}

impl<D: Driver> Api<D> {
    pub fn urDeviceGet(
        platform: &Object<Platform<D>>,
        kind: DeviceType,
        out: Listing<DeviceHandle>,
    ) -> Result {
        out.require_room()?;
        out.require_array()?;
        let matches = |&(index, device): &(usize, &Shared<Device<D>>)| match kind {
            DeviceType::ALL => true,
            DeviceType::DEFAULT => index == 0,
            _ => device.limits().kind == kind,
        };
        let devices: Vec<_> = platform.devices().iter().enumerate().filter(matches).collect();
        out.give(devices.iter().map(|(_, device)| device.handle()))
    }

    pub fn urDeviceGetInfo(device: &Object<Device<D>>, name: DeviceInfo, out: Info) -> Result {
        out.give(&*info::property(device, name)?)
    }

    pub fn urDeviceRetain(device: &Object<Device<D>>) -> Result {
        if device.parent.is_some() { device.retain() } else { Ok(()) }
    }

    pub fn urDeviceRelease(device: Shared<Device<D>>) -> Result {
        if device.parent.is_some() && device.release()? {
            D::state().sub_devices.lock().retain(|part| part.handle() != device.handle());
        }
        Ok(())
    }

    pub fn urDevicePartition(
        device: &Object<Device<D>>,
        how: Partition,
        out: Listing<DeviceHandle>,
    ) -> Result {
        let parts = device.raw.partition(&how)?;
        out.give(parts.into_iter().map(|raw| Device::list(Device::part(raw, device))))
    }

    pub fn urDeviceSelectBinary(
        device: &Object<Device<D>>,
        offered: Targets,
        out: Out<u32>,
    ) -> Result {
        let mut runs = device.raw.binary_targets().to_vec();
        runs.retain(|&target| device.limits().takes_spirv || target != binary_target::SPIRV64);
        let position = |target| {
            offered.0.iter().position(|&(binary, offer)| {
                let image = image_of::<D>(binary).filter(|_| target != binary_target::SPIRV64);
                offer == Some(target) && image.is_none_or(|image| device.raw.runs(image))
            })
        };
        match runs.iter().copied().find_map(position) {
            Some(index) => out.give(index as u32),
            None => fail!(ERROR_INVALID_BINARY, "the device runs {runs:?}, and none is offered"),
        }
    }

    pub fn urDeviceGetGlobalTimestamps(
        device: &Object<Device<D>>,
        on_device: Option<Out<u64>>,
        on_host: Option<Out<u64>>,
    ) -> Result {
        let (device_time, host_time) = device.raw.timestamps()?;
        on_device.inspect(|out| out.write(device_time));
        on_host.inspect(|out| out.write(host_time));
        Ok(())
    }

    pub fn urDeviceGetNativeHandle(device: &Object<Device<D>>, out: Out<NativeHandle>) -> Result {
        personality::require_native::<D>()?;
        out.give(device.raw.expose())
    }

    pub fn urDeviceCreateWithNativeHandle(
        native: NativeHandle,
        _: &Object<Adapter<D>>,
        owned: Owned,
        out: Out<DeviceHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        // CUDA and HIP number their devices from 0, so only a part's handle cannot be null.
        let import = owned.of(native);
        let Some(device) = Device::<D>::known(native) else {
            // SAFETY: UR has the application pass a live device.
            return out.give(Device::<D>::list(unsafe { Device::import_part(import?) }?));
        };
        if let Some((parent, import)) =
            device.parent.as_ref().zip(import.ok().filter(|it| it.owned))
        {
            // SAFETY: as above. The wrapper has a reference already, so this one is given up.
            drop(unsafe { parent.raw.import_part(import) }?);
        }
        Self::urDeviceRetain(&device)?;
        out.give(device.handle())
    }
}
