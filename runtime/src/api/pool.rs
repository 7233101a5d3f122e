//! The pools that the application has a handle of.

use ur_api::UsmPoolInfo as I;

use crate::api::prelude::*;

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
        UsmPool::retain(pool)
    }

    pub fn urUSMPoolRelease(pool: Shared<UsmPool<D>>) -> Result {
        UsmPool::release(&pool)
    }

    pub fn urUSMPoolDestroyExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        pool: Shared<UsmPool<D>>,
    ) -> Result {
        pool.check_serves(context, Some(context.place_of(device.raw.native())?))?;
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
        out.give(context.pools_of(context.pooling(device)?, |pools| pools.default.lend()))
    }

    pub fn urUSMPoolGetDevicePoolExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        out: Out<UsmPoolHandle>,
    ) -> Result {
        out.give(context.current_pool(context.pooling(device)?).lend())
    }

    /// It holds until the pool is released.
    pub fn urUSMPoolSetDevicePoolExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        pool: Shared<UsmPool<D>>,
    ) -> Result {
        let device = context.pooling(device)?;
        pool.check_serves(context, Some(device))?;
        context.pools_of(device, |pools| pools.set = Some(pool));
        Ok(())
    }

    pub fn urUSMPoolTrimToExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        pool: &Object<UsmPool<D>>,
        kept: usize,
    ) -> Result {
        pool.check_serves(context, Some(context.pooling(device)?))?;
        pool.cache.trim(kept);
        Ok(())
    }
}
