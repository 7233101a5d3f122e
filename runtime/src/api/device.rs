//! Listing and splitting devices, choosing their binaries, and their access to each other's USM.

use crate::api::{device_info, prelude::*};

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
        let devices: Vec<_> =
            sycl::selection::devices(platform).iter().enumerate().filter(matches).collect();
        out.give(devices.iter().map(|(_, device)| device.handle()))
    }

    pub fn urDeviceGetInfo(device: &Object<Device<D>>, name: DeviceInfo, out: Info) -> Result {
        out.give(&*device_info::property(device, name)?)
    }

    pub fn urDeviceRetain(device: &Object<Device<D>>) -> Result {
        if device.parent.is_some() { device.retain() } else { Ok(()) }
    }

    pub fn urDeviceRelease(device: Shared<Device<D>>) -> Result {
        if device.parent.is_some() && device.release()? {
            Adapter::<D>::get().sub_devices.lock().retain(|part| part.handle() != device.handle());
        }
        Ok(())
    }

    pub fn urDevicePartition(
        device: &Object<Device<D>>,
        how: Partition,
        out: Listing<DeviceHandle>,
    ) -> Result {
        device.platform.start()?;
        let parts = device.raw.partition(&how)?;
        out.give(parts.into_iter().map(|raw| device.hand_out(raw)))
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
                let image =
                    sycl::image_of::<D>(binary).filter(|_| target != binary_target::SPIRV64);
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

    pub fn urUsmP2PEnablePeerAccessExp(
        device: &Object<Device<D>>,
        peer: &Object<Device<D>>,
    ) -> Result {
        device.set_peer_access(peer, true)
    }

    pub fn urUsmP2PDisablePeerAccessExp(
        device: &Object<Device<D>>,
        peer: &Object<Device<D>>,
    ) -> Result {
        device.set_peer_access(peer, false)
    }

    pub fn urUsmP2PPeerAccessGetInfoExp(
        device: &Object<Device<D>>,
        peer: &Object<Device<D>>,
        name: ExpPeerInfo,
        out: Info,
    ) -> Result {
        let PeerAccess { access, atomics } = device.peer_access(peer)?;
        let answer = access && (atomics || name == ExpPeerInfo::UR_PEER_ACCESS_SUPPORT);
        out.give(Property::of(c_int::from(answer)))
    }
}
