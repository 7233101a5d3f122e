//! USM that is kept for reuse, by size class. It needs no handle, so anything may have a cache.
//!
//! A freed slot waits for the events after which nothing uses it. Until then only the in-order queue
//! that freed it can have it back, and that queue waits for the same events.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use parking_lot::{Mutex, MutexGuard};
use ur_api::{Command as Kind, EventStatus, UsmType};

use super::shelves::{Class, Shelves, Slot};
use crate::{
    Result,
    context::Context,
    driver::{Command, Driver, Event, Memory, Place},
    enqueue::Order,
    handle::Object,
    queue::Queue,
    usm::{Block, Source, next_serial},
};

/// Idle bytes that a cache keeps beyond its threshold, because giving memory back can make a whole
/// device wait.
const SLACK: usize = 64 << 20;

/// How many of a queue's latest frees are searched for a slot to take back.
const SEARCHED: usize = 64;

/// The events after which nothing uses some memory.
pub type Fence<D> = Vec<Arc<<D as Driver>::Event>>;

/// The queue on which a free or an allocation is ordered, or `None` for the host.
pub type Lane = Option<usize>;

/// What a cache is made with.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// Larger allocations go back to the driver when they are freed.
    pub largest_kept: Option<usize>,
    /// The least to ask the driver for.
    pub least_slab: usize,
    /// The most to hold at once.
    pub maximum: Option<usize>,
    /// Memory from the driver is set to zero.
    pub zeroed: bool,
}

/// A number of bytes, and the most that it has been.
#[derive(Clone, Copy, Default)]
pub struct Gauge {
    pub now: usize,
    pub high: usize,
}

impl Gauge {
    fn add(&mut self, bytes: usize) {
        self.now += bytes;
        self.high = self.high.max(self.now);
    }
}

/// What can be read and set while a cache is in use.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    /// So many bytes stay when memory is given back unasked.
    pub threshold: usize,
    /// What it has from the driver.
    pub reserved: Gauge,
    /// What the application asked for, and has not freed.
    pub used: Gauge,
}

struct State<D: Driver> {
    shelves: Shelves,
    waiting: HashMap<Lane, VecDeque<(Slot, Fence<D>)>>,
    figures: Figures,
    /// Bytes that the driver is being asked for.
    ordered: usize,
    /// It gives nothing out any more, and keeps nothing.
    is_closed: bool,
}

pub struct Cache<D: Driver> {
    pub limits: Limits,
    state: Mutex<State<D>>,
}

/// A command that failed is over too.
pub fn is_over(event: &impl Event) -> bool {
    !matches!(
        event.status(),
        Ok(EventStatus::QUEUED | EventStatus::SUBMITTED | EventStatus::RUNNING)
    )
}

impl<D: Driver> State<D> {
    /// Shelves the slots that nothing uses any more. Frees mostly complete in their lane's order, so
    /// the first that has not ends the search.
    fn settle(&mut self) {
        self.waiting.retain(|_, freed| {
            while let Some((slot, fence)) = freed.front()
                && fence.iter().all(|event| is_over(&**event))
            {
                self.shelves.put(*slot);
                freed.pop_front();
            }
            !freed.is_empty()
        });
    }

    fn take(&mut self, class: Class, lane: Lane) -> Option<(Slot, Fence<D>)> {
        let own = lane.and_then(|_| self.waiting.get_mut(&lane)).and_then(|freed| {
            let mut latest = (0..freed.len()).rev().take(SEARCHED);
            let at = latest.find(|&at| self.shelves.class_of(freed[at].0) == Some(class))?;
            freed.remove(at)
        });
        self.settle();
        own.or_else(|| Some((self.shelves.take(class)?, Fence::<D>::new())))
    }
}

impl<D: Driver> Cache<D> {
    pub fn new(limits: Limits, threshold: usize) -> Self {
        let (shelves, waiting) = Default::default();
        let figures = Figures { threshold, ..Figures::default() };
        Self {
            limits,
            state: State { shelves, waiting, figures, ordered: 0, is_closed: false }.into(),
        }
    }

    pub fn figures<T>(&self, visit: impl FnOnce(&mut Figures) -> T) -> T {
        visit(&mut self.state.lock().figures)
    }

    fn keeps(&self, class: Class) -> bool {
        self.limits.largest_kept.is_none_or(|largest| class.size <= largest)
    }

    /// Memory for `wanted`, entered in the context's books as of `source`, and what must complete
    /// before it is used. That is nothing, unless `lane` is an in-order queue.
    pub fn allocate(
        &self,
        context: &Object<Context<D>>,
        wanted: Class,
        lane: Lane,
        source: Source,
    ) -> Result<(Block, Fence<D>)> {
        // Under a maximum, what was rounded up could not be had by a later allocation.
        let is_exact = self.limits.maximum.is_some() || !self.keeps(wanted);
        let most = context.largest_usm(wanted.device);
        let largest = most.min(self.limits.largest_kept.unwrap_or(most));
        let class = if is_exact { wanted } else { wanted.rounded(largest) };
        let least = if self.keeps(class) { self.limits.least_slab } else { 0 };

        let mut state = self.state.lock();
        require!(!state.is_closed, ERROR_INVALID_ARGUMENT, "the pool has been released");
        let found = loop {
            if let Some(found) = state.take(class, lane) {
                break found;
            }
            self.grow(context, &mut state, class, class.slots(least, most) * class.size)?;
        };
        let Some(mut block) = state.shelves.block_of(found.0) else {
            fail!(ERROR_UNKNOWN, "a pool has lost a slab; this is a bug in unirt")
        };
        (block.allocation.size, block.source) = (wanted.size, source);
        state.figures.used.add(wanted.size);
        context.allocations.insert(block);
        self.tidy(context, state);
        Ok((block, found.1))
    }

    /// Adds a slab of `size` bytes, or makes room for one. The lock is let go meanwhile.
    fn grow(
        &self,
        context: &Object<Context<D>>,
        state: &mut MutexGuard<State<D>>,
        class: Class,
        size: usize,
    ) -> Result {
        let held = state.figures.reserved.now + state.ordered;
        if let Some(maximum) = self.limits.maximum.filter(|&maximum| held + size > maximum) {
            require!(
                MutexGuard::unlocked(state, || self.give_back(context)),
                ERROR_OUT_OF_RESOURCES,
                "the pool holds {held} bytes and may hold {maximum}, so it has no room for {size}"
            );
            return Ok(());
        }
        state.ordered += size;
        let slab = MutexGuard::unlocked(state, || self.new_slab(context, Class { size, ..class }));
        state.ordered -= size;
        state.shelves.add(class, slab?);
        state.figures.reserved.add(size);
        Ok(())
    }

    fn new_slab(&self, context: &Object<Context<D>>, whole: Class) -> Result<Block> {
        let slab = context.obtain(whole, Source::Cached)?;
        if self.limits.zeroed {
            // SAFETY: the slab is live, and nobody else has seen it.
            unsafe { zero(context, whole, &slab).inspect_err(|_| _ = context.raw.free(slab.raw)) }?;
        }
        Ok(Block { serial: next_serial(), ..slab })
    }

    /// Takes back a block that the context's books show as cached.
    pub fn free(&self, context: &Context<D>, block: &Block, lane: Lane, fence: Fence<D>) {
        let mut state = self.state.lock();
        state.figures.used.now -= block.allocation.size;
        // The driver's own free is safe while work is in flight.
        if fence.is_empty() || state.is_closed {
            state.shelves.put(Slot::of(block));
        } else {
            state.waiting.entry(lane).or_default().push_back((Slot::of(block), fence));
        }
        state.settle();
        self.tidy(context, state);
    }

    /// Gives back idle slabs that are too large or too many to keep.
    fn tidy(&self, context: &Context<D>, state: MutexGuard<State<D>>) {
        let allowed =
            if state.is_closed { 0 } else { state.figures.threshold.saturating_add(SLACK) };
        let mut idle = state.shelves.idle();
        let shed = state.shelves.empty().map_while(|(class, slab)| {
            let goes = idle > allowed || !self.keeps(class);
            idle -= slab.allocation.size;
            goes.then_some(*slab)
        });
        let shed = Vec::from_iter(shed);
        Self::shed(context, state, &shed);
    }

    /// Gives back idle slabs, as far as that leaves `kept` bytes. Tells whether it gave any.
    pub fn trim(&self, context: &Context<D>, kept: usize) -> bool {
        let mut state = self.state.lock();
        state.settle();
        let mut spare = state.figures.reserved.now.saturating_sub(kept);
        let shed = state.shelves.empty().filter_map(|(_, slab)| {
            spare = spare.checked_sub(slab.allocation.size)?;
            Some(*slab)
        });
        let shed = Vec::from_iter(shed);
        Self::shed(context, state, &shed);
        !shed.is_empty()
    }

    /// Gives back what is idle or, if nothing is, waits for what has been freed. Tells whether that
    /// was anything.
    pub fn give_back(&self, context: &Context<D>) -> bool {
        if self.trim(context, 0) {
            return true;
        }
        let state = self.state.lock();
        let fences = state.waiting.values().flatten().flat_map(|(_, fence)| fence);
        let events = Vec::from_iter(fences.cloned());
        drop(state);
        // A command that failed is over too.
        events.iter().for_each(|event| _ = event.wait());
        self.trim(context, 0) || events.iter().any(|event| is_over(&**event))
    }

    /// Gives back all that is not in use now, and the rest as it is freed.
    pub fn close(&self, context: &Context<D>) {
        let mut state = self.state.lock();
        state.is_closed = true;
        for (slot, _) in std::mem::take(&mut state.waiting).into_values().flatten() {
            state.shelves.put(slot);
        }
        self.tidy(context, state);
    }

    /// Whether it is closed, and holds nothing.
    pub fn is_spent(&self) -> bool {
        let state = self.state.lock();
        state.is_closed && state.figures.reserved.now == 0
    }

    /// Gives back everything, as the context goes.
    pub fn clear(&self, context: &Context<D>) {
        let mut state = self.state.lock();
        state.waiting.clear();
        let slabs = std::mem::take(&mut state.shelves).into_slabs();
        Self::shed(context, state, &slabs);
    }

    /// Nobody could act on a failure.
    fn shed(context: &Context<D>, mut state: MutexGuard<State<D>>, slabs: &[Block]) {
        for slab in slabs {
            state.shelves.remove(slab);
            state.figures.reserved.now -= slab.allocation.size;
        }
        drop(state);
        for slab in slabs {
            context.allocations.remove_within(slab);
            // SAFETY: the slab is live, and is in no books.
            let _ = unsafe { context.raw.free(slab.raw) };
        }
    }
}

/// # Safety
/// `slab` is live memory of this class, which nothing else uses.
unsafe fn zero<D: Driver>(context: &Object<Context<D>>, class: Class, slab: &Block) -> Result {
    let Some(device) = class.device.filter(|_| class.kind != UsmType::HOST) else {
        // SAFETY: the caller's promise, and the host reaches host USM.
        unsafe { slab.start().write_bytes(0, class.size) };
        return Ok(());
    };
    let queue = Queue::internal(context, device)?;
    let to = Place::Address(slab.start().as_ptr());
    let fill = Command::Fill { to, pattern: &[0], size: class.size };
    // SAFETY: the caller's promise, and the call waits for the fill.
    unsafe { Order::unordered(None).blocking(true).submit(&queue, Kind::USM_FILL, &fill) }
}
