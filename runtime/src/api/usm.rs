//! Unified shared memory: allocating, freeing and asking about it.

use crate::api::prelude::*;

fn allocate<D: Driver>(
    context: &Object<Context<D>>,
    kind: UsmType,
    device: Option<&Device<D>>,
    description: Chain<UsmDesc>,
    pool: Option<&Object<UsmPool<D>>>,
    size: usize,
) -> Result<*mut c_void> {
    let UsmDesc { hints, align, .. } = description.head.copied().unwrap_or_default();
    known(hints, "pUSMDesc->hints")?;
    let host_hints = description.find::<UsmHostDesc>().copied().unwrap_or_default().flags;
    let device_hints = description.find::<UsmDeviceDesc>().copied().unwrap_or_default().flags;
    let device = device.map(|device| context.place_of(device.raw.native())).transpose()?;
    let heap = context.heap();
    let class =
        Class { align, hints: (host_hints.0, device_hints.0), ..heap.class(kind, device, size) };
    heap.check_usm(class)?;
    let start = match pool {
        Some(pool) => {
            pool.check_serves(context, device)?;
            pool.cache.allocate(heap, class, None, Source::Pooled(pool.handle()))?.0
        }
        None => heap.allocate(class, Source::Plain)?,
    };
    Ok(start.as_ptr().cast())
}

impl<D: Driver> Api<D> {
    pub fn urUSMHostAlloc(
        context: &Object<Context<D>>,
        description: Chain<UsmDesc>,
        pool: Option<&Object<UsmPool<D>>>,
        size: usize,
        out: Out<*mut c_void>,
    ) -> Result {
        out.give(allocate(context, UsmType::HOST, None, description, pool, size)?)
    }

    pub fn urUSMDeviceAlloc(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        description: Chain<UsmDesc>,
        pool: Option<&Object<UsmPool<D>>>,
        size: usize,
        out: Out<*mut c_void>,
    ) -> Result {
        out.give(allocate(context, UsmType::DEVICE, Some(device), description, pool, size)?)
    }

    pub fn urUSMSharedAlloc(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        description: Chain<UsmDesc>,
        pool: Option<&Object<UsmPool<D>>>,
        size: usize,
        out: Out<*mut c_void>,
    ) -> Result {
        out.give(allocate(context, UsmType::SHARED, Some(device), description, pool, size)?)
    }

    pub fn urUSMFree(context: &Object<Context<D>>, address: Pointer) -> Result {
        let heap = context.heap();
        let block = heap.reclaim(address)?;
        if !fork::in_child() {
            heap.free(&block, Wait::Users);
        }
        Ok(())
    }

    pub fn urUSMGetMemAllocInfo(
        context: &Object<Context<D>>,
        address: Pointer,
        name: UsmAllocInfo,
        out: Info,
    ) -> Result {
        let Some(allocation) = context.heap().allocation(address)? else {
            let asks_kind = name == UsmAllocInfo::TYPE;
            require!(asks_kind, ERROR_INVALID_MEM_OBJECT, "{address:?} is not USM of this context");
            return out.give(Property::of(UsmType::UNKNOWN));
        };
        out.give(match name {
            UsmAllocInfo::TYPE => Property::of(allocation.kind),
            UsmAllocInfo::BASE_PTR => Property::of(allocation.base),
            UsmAllocInfo::SIZE => Property::of(allocation.size),
            UsmAllocInfo::DEVICE => Property::of(match allocation.device {
                Some(device) => context.device_at(context.place_of(device)?).lend(),
                None => DeviceHandle::NULL,
            }),
            UsmAllocInfo::POOL => Property::of(context.heap().pool_of(address)),
            _ => return unanswered(name),
        })
    }

    /// A hint that copies from this memory will follow. Copies are right without it.
    pub fn urUSMImportExp(_: &Object<Context<D>>, _: Pointer, size: usize) -> Result {
        require!(size != 0, ERROR_INVALID_SIZE, "the size is 0");
        Ok(())
    }

    /// Takes back the hint of `urUSMImportExp`.
    pub fn urUSMReleaseExp(_: &Object<Context<D>>, _: Pointer) -> Result {
        Ok(())
    }
}
