//! The pools that the application has a handle of, which every adapter has.

use std::ptr::NonNull;

use parking_lot::Mutex;
use ur_api::{UsmPoolInfo as I, *};

use super::{
    Class,
    cache::{Cache, Lane, Limits},
    traffic::Fence,
};
use crate::{
    Api, Property, Result,
    boundary::{Bytes, Chain, FromC, Info, Out, Pointer, known},
    context::Context,
    device::Device,
    driver::Driver,
    error::unanswered,
    fork,
    handle::{Object, Shared, resource},
    usm::Source,
};

/// What the runtime answers for every device.
pub fn device_property<D: Driver>(device: &Device<D>, name: DeviceInfo) -> Option<Property> {
    let asked = [DeviceInfo::USM_POOL_SUPPORT, DeviceInfo::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP];
    asked.contains(&name).then(|| Property::of(device.limits().device_usm.0 != 0))
}

fn require_usm<D: Driver>(device: &Device<D>) -> Result {
    require!(device.limits().device_usm.0 != 0, ERROR_UNSUPPORTED_FEATURE, "the device has no USM");
    fork::refuse_in_child()
}

/// A pool. Its context owns it, and it owns its context only while the application holds it.
pub struct UsmPool<D: Driver> {
    pub(super) cache: Cache<D>,
    context: NonNull<Object<Context<D>>>,
    owner: Mutex<Option<Shared<Context<D>>>>,
    /// The place of the one device that it is for.
    device: Option<usize>,
    is_default: bool,
}
resource!(UsmPool, UsmPoolHandle);

// SAFETY: the pointer stands for a shared reference to the context.
unsafe impl<D: Driver> Send for UsmPool<D> {}
// SAFETY: likewise.
unsafe impl<D: Driver> Sync for UsmPool<D> {}

/// A device's default pool, and the one that was set in its stead.
pub(super) type OfDevice<D> = (Shared<UsmPool<D>>, Option<Shared<UsmPool<D>>>);

/// Visits a device's default pool, made on first use, and the one that was set in its stead.
fn of_device<D: Driver, T>(
    context: &Object<Context<D>>,
    device: usize,
    visit: impl FnOnce(&Shared<UsmPool<D>>, &mut Option<Shared<UsmPool<D>>>) -> T,
) -> T {
    let mut of_devices = context.pools.of_devices.lock();
    let (default, set) = of_devices.entry(device).or_insert_with(|| {
        let (cache, owner) = (Cache::new(Limits::default(), 0), Mutex::default());
        let (device, pointer) = (Some(device), NonNull::from(context));
        let pool = UsmPool { cache, context: pointer, owner, device, is_default: true };
        (context.pools.add(Shared::internal(pool)), None)
    });
    visit(default, set)
}

/// The pool for a device's allocations that name none.
pub(super) fn current<D: Driver>(
    context: &Object<Context<D>>,
    device: usize,
) -> Shared<UsmPool<D>> {
    of_device(context, device, |default, set| set.as_ref().unwrap_or(default).clone())
}

impl<D: Driver> UsmPool<D> {
    fn create(
        context: &Object<Context<D>>,
        device: Option<usize>,
        description: Chain<UsmPoolDesc>,
    ) -> Result<UsmPoolHandle> {
        let head = crate::boundary::present(description.head, "pPoolDesc")?;
        let flags = known(head.flags, "pPoolDesc->flags")?;
        require!(
            description.find::<UsmPoolBufferDesc>().is_none(),
            ERROR_UNSUPPORTED_FEATURE,
            "a pool cannot be made of the application's memory"
        );
        let zeroed = flags.contains(UsmPoolFlags::ZERO_INITIALIZE_BLOCK);
        let (mut limits, mut threshold) = (Limits { zeroed, ..Limits::default() }, 0);
        if let Some(given) = description.find::<UsmPoolLimitsDesc>() {
            let (most, least) = (given.maxPoolableSize, given.minDriverAllocSize);
            // With this flag, libsycl passes a pool's maximum size and its first threshold.
            if flags.contains(UsmPoolFlags::USE_NATIVE_MEMORY_POOL_EXP) {
                (limits.maximum, threshold) = ((most != 0).then_some(most), least);
            } else {
                (limits.largest_kept, limits.least_slab) = (Some(most), least);
            }
        }
        let (cache, owner) = (Cache::new(limits, threshold), Mutex::new(Some(context.share())));
        let pool = Self { cache, context: context.into(), owner, device, is_default: false };
        Ok(context.pools.add(Shared::new(pool)).handle())
    }

    fn context(&self) -> &Object<Context<D>> {
        // SAFETY: a handle works only while the application or the context owns the pool.
        unsafe { self.context.as_ref() }
    }

    /// Checks that it can serve a context, and the device at this place.
    fn check_serves(&self, context: &Context<D>, device: Option<usize>) -> Result {
        let is_own = std::ptr::eq(&**self.context(), context);
        require!(is_own, ERROR_INVALID_CONTEXT, "the pool is of another context");
        let suits = self.device.zip(device).is_none_or(|(own, device)| own == device);
        require!(suits, ERROR_INVALID_DEVICE, "the pool is of another device");
        Ok(())
    }

    /// As [`Cache::allocate`], for a request that has been checked.
    pub fn allocate(
        pool: &Object<Self>,
        context: &Object<Context<D>>,
        class: Class,
        lane: Lane,
    ) -> Result<(Pointer, Fence<D>)> {
        fork::refuse_in_child()?;
        pool.check_serves(context, class.device)?;
        pool.cache.allocate(context, class, lane, Source::Pooled(pool.handle()))
    }

    fn property(pool: &Object<Self>, name: I) -> Result<Property> {
        if name == I::RESERVED_CURRENT_EXP && !fork::in_child() {
            pool.cache.trim(pool.context(), pool.cache.figures(|figures| figures.threshold));
        }
        let figures = pool.cache.figures(|figures| *figures);
        Ok(match name {
            I::REFERENCE_COUNT => Property::of(pool.public_count()),
            I::CONTEXT => Property::of(pool.context().lend()),
            I::RELEASE_THRESHOLD_EXP => Property::of(figures.threshold),
            I::MAXIMUM_SIZE_EXP => Property::of(pool.cache.limits.maximum.unwrap_or(0)),
            I::RESERVED_CURRENT_EXP => Property::of(figures.reserved.now),
            I::RESERVED_HIGH_EXP => Property::of(figures.reserved.high),
            I::USED_CURRENT_EXP => Property::of(figures.used.now),
            I::USED_HIGH_EXP => Property::of(figures.used.high),
            _ => return unanswered(name),
        })
    }
}

impl<D: Driver> Context<D> {
    /// The place of a device that has pools.
    fn pooling(&self, device: &Device<D>) -> Result<usize> {
        require_usm(device).and_then(|()| self.index_of(device))
    }
}

impl<D: Driver> Api<D> {
    pub fn urUSMPoolCreate(
        context: &Object<Context<D>>,
        description: Chain<UsmPoolDesc>,
        out: Out<UsmPoolHandle>,
    ) -> Result {
        context.devices.iter().try_for_each(|device| require_usm(device))?;
        out.give(UsmPool::create(context, None, description)?)
    }

    pub fn urUSMPoolCreateExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        description: Chain<UsmPoolDesc>,
        out: Out<UsmPoolHandle>,
    ) -> Result {
        out.give(UsmPool::create(context, Some(context.pooling(device)?), description)?)
    }

    pub fn urUSMPoolRetain(pool: &Object<UsmPool<D>>) -> Result {
        let mut owner = pool.owner.lock();
        pool.retain()?;
        owner.get_or_insert_with(|| pool.context().share());
        Ok(())
    }

    /// Allocations that are still live stay so, until they are freed.
    pub fn urUSMPoolRelease(pool: Shared<UsmPool<D>>) -> Result {
        let mut owner = pool.owner.lock();
        let context = if pool.release()? { owner.take() } else { None };
        drop(owner);
        if let Some(context) = context.filter(|_| !pool.is_default && !fork::in_child()) {
            for (_, set) in context.pools.of_devices.lock().values_mut() {
                set.take_if(|set| *set == pool);
            }
            pool.cache.close(&context);
            context.pools.forget_if_spent(&pool);
        }
        Ok(())
    }

    pub fn urUSMPoolDestroyExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        pool: Shared<UsmPool<D>>,
    ) -> Result {
        pool.check_serves(context, Some(context.index_of(device)?))?;
        require!(!pool.is_default, ERROR_INVALID_VALUE, "a default pool goes with its context");
        Self::urUSMPoolRelease(pool)
    }

    pub fn urUSMPoolGetInfo(pool: &Object<UsmPool<D>>, name: I, out: Info) -> Result {
        out.give(UsmPool::property(pool, name)?)
    }

    /// It is told no size, so the place must fit the answer.
    pub fn urUSMPoolGetInfoExp(
        pool: &Object<UsmPool<D>>,
        name: I,
        value: *mut c_void,
        size: Option<Out<usize>>,
    ) -> Result {
        let (answer, mut length) = (UsmPool::property(pool, name)?, 0);
        let is_wanted = !value.is_null() || size.is_some();
        require!(is_wanted, ERROR_INVALID_NULL_POINTER, "pPropValue and pPropSizeRet are null");
        let room = if value.is_null() { 0 } else { answer.bytes().len() };
        // SAFETY: UR has the application pass a place of the answer's type.
        unsafe { Info::from_c((room, value, &raw mut length), "pPropValue") }?.give(answer)?;
        size.map_or(Ok(()), |size| size.give(length))
    }

    pub fn urUSMPoolSetInfoExp(
        pool: &Object<UsmPool<D>>,
        name: I,
        value: Pointer,
        size: usize,
    ) -> Result {
        // SAFETY: UR has the application pass `size` bytes.
        let Bytes(bytes) =
            unsafe { Bytes::from_c((size, value.as_ptr().cast_const().cast()), "pPropValue") }?;
        let Ok(value) = bytes.try_into().map(usize::from_ne_bytes) else {
            fail!(ERROR_INVALID_SIZE, "propSize is {size}, but the value is a size_t")
        };
        pool.cache.figures(|figures| {
            let gauge = match name {
                I::RELEASE_THRESHOLD_EXP => {
                    figures.threshold = value;
                    return Ok(());
                }
                I::RESERVED_HIGH_EXP => &mut figures.reserved,
                I::USED_HIGH_EXP => &mut figures.used,
                _ => fail!(ERROR_UNSUPPORTED_ENUMERATION, "{name:?} cannot be set"),
            };
            require!(value == 0, ERROR_INVALID_VALUE, "{name:?} can only be reset, with 0");
            gauge.high = gauge.now;
            Ok(())
        })
    }

    pub fn urUSMPoolGetDefaultDevicePoolExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        out: Out<UsmPoolHandle>,
    ) -> Result {
        out.give(of_device(context, context.pooling(device)?, |default, _| default.lend()))
    }

    pub fn urUSMPoolGetDevicePoolExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        out: Out<UsmPoolHandle>,
    ) -> Result {
        out.give(current(context, context.pooling(device)?).lend())
    }

    /// It holds until the pool is released.
    pub fn urUSMPoolSetDevicePoolExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        pool: Shared<UsmPool<D>>,
    ) -> Result {
        let device = context.pooling(device)?;
        pool.check_serves(context, Some(device))?;
        of_device(context, device, |_, set| *set = Some(pool));
        Ok(())
    }

    pub fn urUSMPoolTrimToExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        pool: &Object<UsmPool<D>>,
        kept: usize,
    ) -> Result {
        pool.check_serves(context, Some(context.pooling(device)?))?;
        pool.cache.trim(context, kept);
        Ok(())
    }
}
