//! A context's memory: allocating USM, and freeing it.

use std::{collections::BTreeSet, ops::Deref};

use crate::{driver::UsmRequest, memory::prelude::*};

/// All that a context has allocated, mapped or opened. It outlasts the context until the work that
/// was in flight then has ended, and gives back what the application left behind.
pub struct Heap<D: Driver> {
    pub allocations: Allocations,
    pub pools: Pools<D>,
    pub space: Space,
    pub tickets: Tickets,
    pub openings: Openings,
    /// The cache of plain USM for each place, and last the host's.
    plain: Vec<Arc<Cache<D>>>,
    /// It tells this context's slots in those caches.
    pub(super) id: u64,
    pub(in crate::memory) core: Arc<ContextCore<D>>,
}

impl<D: Driver> Context<D> {
    #[inline]
    pub fn heap(&self) -> &Arc<Heap<D>> {
        self.memory.get(|| Deferred::<D, _>::memory(Heap::new(&self.core)))
    }
}

impl<D: Driver> Deref for Heap<D> {
    type Target = ContextCore<D>;
    #[inline]
    fn deref(&self) -> &ContextCore<D> {
        &self.core
    }
}

/// What a free waits for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    /// The commands that name the memory.
    Users,
    Nothing,
}

impl<D: Driver> Heap<D> {
    fn new(core: &Arc<ContextCore<D>>) -> Arc<Self> {
        let stock = Stock::get();
        let of_devices = core.places().map(|it| stock.cache(Some(it), it.limits().max_allocation));
        let heap = Arc::new(Self {
            allocations: Allocations::default(),
            pools: Pools::default(),
            space: Space::default(),
            tickets: Tickets::default(),
            openings: Openings::default(),
            plain: of_devices.chain([stock.cache(None, core.max_allocation())]).collect(),
            id: next_serial(),
            core: core.clone(),
        });
        stock.heaps.lock().insert(heap.id, Arc::downgrade(&heap));
        heap
    }

    /// Memory with no alignment or hints, of the device at this place or else of the host.
    pub fn class(&self, kind: UsmType, device: Option<usize>, size: usize) -> Class {
        Class { size, align: 0, kind, device, hints: (0, 0), heap: self.id }
    }

    /// The largest allocation of the device at this place, or else of the host.
    pub fn largest_usm(&self, device: Option<usize>) -> usize {
        let own = device.map(|device| self.device_at(device).limits().max_allocation);
        own.unwrap_or_else(|| self.max_allocation()).try_into().unwrap_or(usize::MAX)
    }

    /// Checks that the application may ask for such memory.
    #[inline]
    pub fn check_usm(&self, Class { size, align, kind, device, .. }: Class) -> Result {
        let aligned = align == 0 || align.is_power_of_two();
        require!(aligned, ERROR_INVALID_VALUE, "the alignment {align} is not a power of two");
        let devices =
            device.map_or(&self.devices[..], |device| std::slice::from_ref(self.device_at(device)));
        let supported = devices.iter().any(|device| device.raw.usm(kind).0 != 0);
        require!(supported, ERROR_INVALID_OPERATION, "the device has no {kind:?} memory");
        require!(
            device.is_some() || self.raw.has_host_usm(),
            ERROR_INVALID_OPERATION,
            "the context's devices cannot agree on an address for host USM; give each its own context"
        );
        let most = self.largest_usm(device);
        let fits = (1..=most).contains(&size);
        require!(fits, ERROR_INVALID_USM_SIZE, "the size is {size}, but must be 1 to {most} bytes");
        Ok(())
    }

    #[inline]
    fn plain_cache(&self, device: Option<usize>) -> &Arc<Cache<D>> {
        &self.plain[device.unwrap_or(self.plain.len() - 1)]
    }

    /// USM of no pool, for a request that has been checked. It is a whole allocation of the driver,
    /// so other processes and libraries see nothing unusual.
    #[inline]
    pub fn allocate(&self, class: Class, source: Source) -> Result<Pointer> {
        Ok(self.plain_cache(class.device).allocate(self, class, None, source)?.0)
    }

    /// Memory from the driver.
    pub(super) fn obtain(&self, class: Class) -> Result<Block> {
        let Class { size, align, kind, device, .. } = class;
        let (host_hints, device_hints) = class.hints();
        let device = device.map(|device| &self.device_at(device).raw);
        let request = UsmRequest { kind, device, size, align, host_hints, device_hints };
        let raw = with_room::<D, _>(|| self.allocate_alignable(&request))?;
        let base = raw.addr().get().next_multiple_of(align.max(1) as usize);
        note_addresses(base..base + size);
        let allocation = Allocation { kind, base, size, device: device.map(Native::native) };
        Ok(Block::whole(raw, allocation, Source::Freed))
    }

    /// Memory that is aligned as asked or, from a driver that ignores that, has room to be.
    fn allocate_alignable(&self, request: &UsmRequest<D>) -> Result<Pointer> {
        let (start, align) = (self.raw.allocate(request)?, request.align.max(1) as usize);
        if start.addr().get().is_multiple_of(align) {
            return Ok(start);
        }
        self.discard(start);
        self.raw.allocate(&UsmRequest { size: request.size + align - 1, ..*request })
    }

    /// Has the driver free an allocation that nobody has seen.
    pub(super) fn discard(&self, raw: Pointer) {
        let (core, raw) = (self.core.clone(), raw.expose_provenance());
        self.work.destroy_idle(move || {
            // SAFETY: the allocation is live, and no work uses it. Nobody could act on a failure.
            let _ = unsafe { core.raw.free(Pointer::with_exposed_provenance(raw)) };
        });
    }

    /// Takes the allocation that starts at an address from the application, once only.
    #[inline]
    pub fn reclaim(&self, address: Pointer) -> Result<Block> {
        let base = address.addr().get();
        let is_users = |source| matches!(source, Source::Plain | Source::Pooled(_));
        if let Some(taken) = self.allocations.take(base, is_users) {
            return taken;
        }
        let is_seen = self.allocations.around(address).is_some();
        match self.allocation(address)? {
            Some(allocation) if allocation.base == base && !is_seen => {
                let block = Block::whole(address, allocation, Source::Plain);
                self.allocations.insert(Block { source: Source::Freed, ..block });
                Ok(block)
            }
            Some(_) if self.is_reserved(address) => {
                fail!(ERROR_INVALID_MEM_OBJECT, "{base:#x} {}", Source::Reserved.describe())
            }
            Some(Allocation { base: start, .. }) => fail!(
                ERROR_INVALID_MEM_OBJECT,
                "{base:#x} is inside the allocation at {start:#x}, not at its start"
            ),
            None => fail!(
                ERROR_INVALID_MEM_OBJECT,
                "{base:#x} has been freed already, or is not USM of this context"
            ),
        }
    }

    /// Frees a block that was reclaimed. It is reused, or goes back to the driver, only after all
    /// the work that is in flight now, since a kernel may reach it through any pointer.
    #[inline]
    pub fn free(self: &Arc<Self>, block: &Block, wait: Wait) {
        if self.work.is_quiet() {
            return self.recycle(block, true);
        }
        self.with_cache(block, |cache| cache.note_free(block));
        let (heap, block) = (self.clone(), *block);
        let awaited = if wait == Wait::Users { block.allocation.base..block.end() } else { 0..0 };
        self.work.free(awaited, move || heap.recycle(&block, false));
    }

    /// Likewise, where the application says that nothing uses it after `end`, an event of `queue`.
    /// Only a pool takes its word for that.
    pub fn free_after(self: &Arc<Self>, block: &Block, queue: usize, end: Fence<D>) {
        let mut is_taken = false;
        if let Source::Pooled(_) = block.source {
            self.with_cache(block, |cache| is_taken = cache.put_after(block, queue, end));
        }
        if !is_taken {
            self.free(block, Wait::Nothing);
        }
    }

    /// Takes back a block that no work uses. Its cache may not have been told that it `is_freed_now`.
    #[inline]
    pub(super) fn recycle(self: &Arc<Self>, block: &Block, is_freed_now: bool) {
        if !block.is_slot() {
            let (heap, block) = (self.clone(), *block);
            return self.work.destroy_idle(move || heap.free_slab(&block));
        }
        self.with_cache(block, |cache| cache.put(block, is_freed_now));
        if let Source::Pooled(pool) = block.source {
            self.pools.forget_if_spent(pool);
        }
    }

    /// Visits the cache that a block came from, if it did.
    #[inline]
    fn with_cache(&self, block: &Block, visit: impl FnOnce(&Arc<Cache<D>>)) {
        match block.source {
            Source::Pooled(pool) => _ = self.pools.find(pool).map(|pool| visit(&pool.cache)),
            _ if block.is_slot() => visit(self.plain_cache(block.home.class.device)),
            _ => {}
        }
    }

    /// Has the driver free a slab that no cache has and no work uses.
    pub(super) fn free_slab(&self, slab: &Block) {
        self.allocations.remove_within(slab);
        // SAFETY: the slab is live and idle, and has left the table. Nobody could act on a failure.
        let _ = unsafe { self.raw.free(slab.raw) };
    }
}

impl<D: Driver> Drop for Heap<D> {
    /// Nobody could act on a failure.
    fn drop(&mut self) {
        Stock::<D>::get().heaps.lock().remove(&self.id);
        self.plain.iter().for_each(|cache| cache.forget(self.id));
        // Through the native handle, the driver's context and its memory may outlive this one.
        let keeps_live = self.is_exposed();
        if !keeps_live {
            self.close_all();
            self.unmap_all();
        }
        let mut freed = BTreeSet::new();
        for block in std::mem::take(self.allocations.0.get_mut()).into_blocks() {
            let is_cached = matches!(block.source, Source::Freed | Source::Pooled(_));
            // SAFETY: the range is live and idle, and its context is going away.
            let _ = unsafe {
                match (block.source, self.raw.address_space()) {
                    _ if keeps_live && !is_cached || !freed.insert(block.raw) => Ok(()),
                    (Source::Registered, _) => self.raw.unregister(block.raw),
                    (Source::Reserved, Some(space)) => {
                        space.unreserve(block.raw, block.allocation.size)
                    }
                    (Source::Reserved | Source::Opened, _) => Ok(()),
                    _ => self.raw.free(block.raw),
                }
            };
        }
    }
}
