//! Contexts: devices of one platform that share buffers, USM and programs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use ur_api::*;

use crate::{
    Api, Property, Result,
    adapter::Adapter,
    boundary::{Info, Objects, Out, Owned, known, present},
    device::Device,
    driver::{Context as _, Driver, Interop, Native, Notify},
    enqueue::Carriers,
    error::unanswered,
    fork,
    handle::{Object, Shared, resource},
    host,
    ipc::{Openings, Tickets},
    personality,
    pool::Pools,
    usm::Allocations,
    virtual_memory::Space,
};

/// A group of devices.
pub struct Context<D: Driver> {
    pub raw: D::Context,
    /// At least one, and all different.
    pub devices: Vec<Shared<Device<D>>>,
    pub allocations: Allocations,
    pub pools: Pools<D>,
    pub space: Space,
    pub tickets: Tickets,
    pub openings: Openings,
    pub carriers: Carriers<D>,
    /// The application has the native handle, so the context may hold USM that we never saw.
    exposed: AtomicBool,
    deleters: Mutex<Vec<Notify>>,
}
resource!(Context, ContextHandle);

impl<D: Driver> Context<D> {
    fn publish(raw: D::Context, devices: Vec<Shared<Device<D>>>, exposed: bool) -> ContextHandle {
        let (allocations, space, tickets, openings, carriers, deleters) = Default::default();
        let context = Shared::new(Self {
            raw,
            allocations,
            pools: Pools::new(max_allocation(&devices)),
            devices,
            space,
            tickets,
            openings,
            carriers,
            exposed: false.into(),
            deleters,
        });
        Self::enlist(&context);
        if exposed {
            context.note_exposed();
        }
        context.handle()
    }

    fn note_exposed(&self) {
        self.exposed.store(true, Relaxed);
        self.stop_caching();
    }

    /// Whether both stand for the same context of the driver. HIP and CUDA give all contexts of a
    /// device one native handle, so that counts only where the application has seen it.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.is_exposed() && other.is_exposed() && self.raw.native() == other.raw.native()
    }

    pub fn is_exposed(&self) -> bool {
        self.exposed.load(Relaxed)
    }

    /// Where the device with this native handle is in [`devices`](Self::devices).
    pub fn position(&self, device: NativeHandle) -> Result<usize> {
        let index = self.devices.iter().position(|own| own.raw.native() == device);
        index.ok_or_else(|| error!(ERROR_INVALID_DEVICE, "the device is not one of the context's"))
    }

    /// Where a device is in [`devices`](Self::devices).
    pub fn index_of(&self, device: &Device<D>) -> Result<usize> {
        self.position(device.raw.native())
    }

    /// Fails unless the device at this place claims a feature, and this process may use it.
    pub fn require_of(&self, device: usize, feature: DeviceInfo) -> Result {
        fork::refuse_in_child()?;
        let is_claimed = self.devices[device].has(feature);
        require!(is_claimed, ERROR_UNSUPPORTED_FEATURE, "the device does not claim {feature:?}");
        Ok(())
    }

    /// Likewise for every device.
    pub fn require_all(&self, feature: DeviceInfo) -> Result {
        (0..self.devices.len()).try_for_each(|device| self.require_of(device, feature))
    }

    /// Likewise for some device.
    pub fn require_any(&self, feature: DeviceInfo) -> Result {
        let all = (0..self.devices.len()).map(|device| self.require_of(device, feature));
        all.reduce(Result::or).unwrap_or(Ok(()))
    }

    /// The largest allocation that every device allows.
    pub fn max_allocation(&self) -> u64 {
        max_allocation(&self.devices)
    }
}

fn max_allocation<D: Driver>(devices: &[Shared<Device<D>>]) -> u64 {
    devices.iter().map(|device| device.limits().max_allocation).min().unwrap_or(0)
}

impl<D: Driver> Drop for Context<D> {
    fn drop(&mut self) {
        self.deleters.get_mut().drain(..).for_each(|deleter| deleter());
        self.dismiss_carriers();
        self.clear_pools();
        // Through the native handle, the driver's context and its memory may outlive this one.
        if !self.is_exposed() {
            self.free_all();
        }
    }
}

/// Each of some devices once, if they are of one platform.
fn distinct<D: Driver>(listed: &[&Object<Device<D>>]) -> Result<Vec<Shared<Device<D>>>> {
    let mut devices: Vec<Shared<Device<D>>> = Vec::new();
    for device in listed {
        let together = device.platform.handle() == listed[0].platform.handle();
        require!(together, ERROR_INVALID_DEVICE, "the devices are of different platforms");
        if !devices.iter().any(|earlier| earlier.is(device)) {
            devices.push(device.share());
        }
    }
    Ok(devices)
}

impl<D: Driver> Api<D> {
    pub fn urContextCreate(
        listed: Objects<Device<D>>,
        properties: Option<&ContextProperties>,
        out: Out<ContextHandle>,
    ) -> Result {
        if let Some(properties) = properties {
            known(properties.flags, "pProperties->flags")?;
        }
        fork::refuse_in_child()?;
        let (platform, devices) = (&listed[0].platform, distinct(&listed)?);
        let raw: Vec<_> = devices.iter().map(|device| &device.raw).collect();
        out.give(Context::publish(D::Context::new(&platform.raw, &raw)?, devices, false))
    }

    pub fn urContextRetain(context: &Object<Context<D>>) -> Result {
        context.retain()
    }

    pub fn urContextRelease(context: Shared<Context<D>>) -> Result {
        context.release().map(drop)
    }

    pub fn urContextGetInfo(context: &Object<Context<D>>, name: ContextInfo, out: Info) -> Result {
        let devices = context.devices.iter();
        out.give(match name {
            ContextInfo::NUM_DEVICES => Property::of(devices.len() as u32),
            ContextInfo::DEVICES => Property::list(&Vec::from_iter(devices.map(|d| d.lend()))),
            ContextInfo::REFERENCE_COUNT => Property::of(context.public_count()),
            // libsycl would pass the width and the pitch in elements, where UR has bytes. Told
            // "no", it fills with a kernel of its own.
            ContextInfo::USM_FILL2D_SUPPORT if host::has_libsycl() => Property::of(false),
            ContextInfo::USM_MEMCPY2D_SUPPORT | ContextInfo::USM_FILL2D_SUPPORT => {
                Property::of(devices.into_iter().all(|device| device.limits().device_usm.0 != 0))
            }
            _ => return unanswered(name),
        })
    }

    pub fn urContextSetExtendedDeleter(
        context: &Object<Context<D>>,
        deleter: ContextExtendedDeleter,
        user_data: *mut c_void,
    ) -> Result {
        let (deleter, user_data) = (present(deleter, "pfnDeleter")?, user_data as usize);
        // SAFETY: UR has the application keep both valid until the context goes.
        let call = move || unsafe { deleter(user_data as *mut c_void) };
        context.deleters.lock().push(Box::new(call));
        Ok(())
    }

    pub fn urContextGetNativeHandle(
        context: &Object<Context<D>>,
        out: Out<NativeHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        context.note_exposed();
        out.give(context.raw.expose())
    }

    /// The driver is asked for the devices, since the application need not list them.
    pub fn urContextCreateWithNativeHandle(
        native: NativeHandle,
        _: &Object<Adapter<D>>,
        listed: Option<Objects<Device<D>>>,
        owned: Owned,
        out: Out<ContextHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        let import = owned.of(native)?;
        // SAFETY: UR has the application pass a live context, which keeps its devices alive.
        unsafe {
            let devices = D::Context::devices_of(native)?.into_iter();
            let mut devices =
                devices.map(|device| Device::resolve(device)).collect::<Result<Vec<_>>>()?;
            if devices.is_empty() {
                devices = distinct(&listed.unwrap_or_default())?;
            }
            let Some(first): Option<&Shared<Device<D>>> = devices.first() else {
                fail!(ERROR_INVALID_CONTEXT, "the native context has no device, and none is listed")
            };
            let raw: Vec<_> = devices.iter().map(|device| &device.raw).collect();
            let raw = D::Context::import(&first.platform.raw, &raw, import)?;
            out.give(Context::publish(raw, devices, true))
        }
    }
}
