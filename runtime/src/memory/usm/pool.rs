//! The pools that the application has a handle of, which every adapter has.

use std::collections::HashMap;

use ur_api::UsmPoolInfo as I;

use crate::memory::prelude::*;

pub fn require_usm<D: Driver>(device: &Device<D>) -> Result {
    require!(device.limits().device_usm.0 != 0, ERROR_UNSUPPORTED_FEATURE, "the device has no USM");
    fork::refuse_in_child()
}

/// A pool. Its context owns it, and it owns its context only while the application holds it.
pub struct UsmPool<D: Driver> {
    pub cache: Arc<Cache<D>>,
    context: NonNull<Object<Context<D>>>,
    owner: Mutex<Option<Shared<Context<D>>>>,
    /// The place of the one device that it is for.
    device: Option<usize>,
    pub is_default: bool,
}
resource!(UsmPool, UsmPoolHandle);

// SAFETY: the pointer stands for a shared reference to the context, which is `Sync`.
unsafe impl<D: Driver> Send for UsmPool<D> {}
// SAFETY: the pointer stands for a shared reference to the context, which is `Sync`.
unsafe impl<D: Driver> Sync for UsmPool<D> {}

/// A context's pools.
pub struct Pools<D: Driver> {
    /// Each, until it has been released and has no memory.
    all: RwLock<HashMap<UsmPoolHandle, Shared<UsmPool<D>>>>,
    /// By a device's place.
    of_devices: Mutex<HashMap<usize, OfDevice<D>>>,
}

/// A device's default pool, and the one that was set in its stead.
pub struct OfDevice<D: Driver> {
    pub default: Shared<UsmPool<D>>,
    pub set: Option<Shared<UsmPool<D>>>,
}

impl<D: Driver> Default for Pools<D> {
    fn default() -> Self {
        Self { all: RwLock::default(), of_devices: Mutex::default() }
    }
}

impl<D: Driver> Pools<D> {
    fn add(&self, pool: Shared<UsmPool<D>>) -> Shared<UsmPool<D>> {
        self.all.write().insert(pool.handle(), pool.clone());
        pool
    }

    pub fn find(&self, pool: UsmPoolHandle) -> Option<Shared<UsmPool<D>>> {
        self.all.read().get(&pool).cloned()
    }

    pub(super) fn forget_if_spent(&self, pool: UsmPoolHandle) {
        if self.find(pool).is_some_and(|pool| pool.cache.is_spent()) {
            self.all.write().remove(&pool);
        }
    }

    pub(super) fn add_caches(&self, caches: &mut Vec<Arc<Cache<D>>>) {
        caches.extend(self.all.read().values().map(|pool| pool.cache.clone()));
    }
}

impl<D: Driver> Heap<D> {
    /// The pool that an address was allocated from, or null.
    pub fn pool_of(&self, address: Pointer) -> UsmPoolHandle {
        let pool = match self.allocations.around(address).map(|block| block.source) {
            Some(Source::Pooled(pool)) => self.pools.find(pool),
            _ => None,
        };
        pool.map_or(UsmPoolHandle::NULL, |pool| pool.lend())
    }
}

impl<D: Driver> Object<Context<D>> {
    /// Visits the pools of the device at this place. Its default one is made on first use.
    pub fn pools_of<T>(&self, device: usize, visit: impl FnOnce(&mut OfDevice<D>) -> T) -> T {
        let pools = &self.heap().pools;
        visit(pools.of_devices.lock().entry(device).or_insert_with(|| {
            let default = Shared::internal(UsmPool {
                cache: Cache::new(Limits::default(), 0),
                context: self.into(),
                owner: Mutex::new(None),
                device: Some(device),
                is_default: true,
            });
            OfDevice { default: pools.add(default), set: None }
        }))
    }

    /// The pool for a device's allocations that name none.
    pub fn current_pool(&self, device: usize) -> Shared<UsmPool<D>> {
        self.pools_of(device, |pools| pools.set.as_ref().unwrap_or(&pools.default).clone())
    }
}

impl<D: Driver> UsmPool<D> {
    pub fn create(
        context: &Object<Context<D>>,
        device: Option<usize>,
        description: Chain<UsmPoolDesc>,
    ) -> Result<UsmPoolHandle> {
        let head = present(description.head, "pPoolDesc")?;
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
        Ok(context.heap().pools.add(Shared::new(pool)).handle())
    }

    fn context(&self) -> &Object<Context<D>> {
        // SAFETY: a handle works only while the application or the context owns the pool.
        unsafe { self.context.as_ref() }
    }

    /// Checks that it can serve a context, and the device at this place.
    pub fn check_serves(&self, context: &Context<D>, device: Option<usize>) -> Result {
        let is_own = std::ptr::eq(&**self.context(), context);
        require!(is_own, ERROR_INVALID_CONTEXT, "the pool is of another context");
        let suits = self.device.zip(device).is_none_or(|(own, device)| own == device);
        require!(suits, ERROR_INVALID_DEVICE, "the pool is of another device");
        Ok(())
    }

    pub fn retain(pool: &Object<Self>) -> Result {
        let mut owner = pool.owner.lock();
        pool.retain()?;
        owner.get_or_insert_with(|| pool.context().share());
        Ok(())
    }

    /// Allocations that are still live stay so, until they are freed.
    pub fn release(pool: &Shared<Self>) -> Result {
        let mut owner = pool.owner.lock();
        let context = if pool.release()? { owner.take() } else { None };
        drop(owner);
        if let Some(context) = context.filter(|_| !pool.is_default && !fork::in_child()) {
            let heap = context.heap();
            for of_device in heap.pools.of_devices.lock().values_mut() {
                of_device.set.take_if(|set| set == pool);
            }
            pool.cache.close(heap);
            heap.pools.forget_if_spent(pool.handle());
        }
        Ok(())
    }

    pub fn property(pool: &Object<Self>, name: I) -> Result<Property> {
        if name == I::RESERVED_CURRENT_EXP && !fork::in_child() {
            pool.cache.trim(pool.cache.figures(|figures| figures.threshold));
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
    pub fn pooling(&self, device: &Device<D>) -> Result<usize> {
        require_usm(device).and_then(|()| self.place_of(device.raw.native()))
    }
}
