//! USM that the runtime uses itself, for buffers and for staging.

use ur_api::UsmType;

use super::{Block, Source};
use crate::{
    Result,
    boundary::Pointer,
    context::Context,
    driver::{Allocation, Driver, Memory},
    handle::{Object, Shared},
    pool::Class,
};

/// Memory that a buffer uses. Unless it is only borrowed, it is freed when this is dropped.
pub struct Held<D: Driver> {
    pub start: Pointer,
    owner: Option<Shared<Context<D>>>,
}

// SAFETY: it is only an address until it is dropped, and any thread may free USM.
unsafe impl<D: Driver> Send for Held<D> {}
// SAFETY: likewise.
unsafe impl<D: Driver> Sync for Held<D> {}

impl<D: Driver> Held<D> {
    /// USM of the context's device at this place, or else of the host.
    pub fn allocate(
        context: &Object<Context<D>>,
        device: Option<usize>,
        size: usize,
    ) -> Result<Self> {
        Ok(Self { start: context.allocate_held(device, size)?, owner: Some(context.share()) })
    }

    /// Takes over the application's `allocation`, which `start` is in.
    pub fn take(
        context: &Object<Context<D>>,
        start: Pointer,
        allocation: Allocation,
    ) -> Result<Self> {
        let base = allocation.base;
        let is_whole = base == start.addr().get();
        require!(is_whole, ERROR_INVALID_VALUE, "{start:?} is only a part of the USM at {base:#x}");
        let is_virtual = context.is_reserved(start);
        require!(!is_virtual, ERROR_INVALID_VALUE, "a buffer cannot own virtual memory");
        let mut blocks = context.allocations.0.write();
        let block = blocks.entry(base).or_insert(Block::whole(start, allocation, Source::Driver));
        require!(
            block.source == Source::Driver,
            ERROR_INVALID_VALUE,
            "a buffer cannot own {start:?}: it {}",
            block.source.describe()
        );
        block.source = Source::Held;
        Ok(Self { start, owner: Some(context.share()) })
    }

    pub fn borrow(start: Pointer) -> Self {
        Self { start, owner: None }
    }
}

impl<D: Driver> Drop for Held<D> {
    fn drop(&mut self) {
        self.owner.as_ref().inspect(|context| context.give_up(self.start.addr().get()));
    }
}

impl<D: Driver> Context<D> {
    /// USM for the runtime's own use: of the device at this place, or else of the host.
    pub fn allocate_held(&self, device: Option<usize>, size: usize) -> Result<Pointer> {
        let kind = if device.is_some() { UsmType::DEVICE } else { UsmType::HOST };
        self.enter(Class { size, align: 0, kind, device, hints: (0, 0) }, Source::Held)
    }

    /// Frees USM that the runtime holds. Nobody could act on a failure.
    pub fn give_up(&self, base: usize) {
        if let Some(block) = self.allocations.remove(base) {
            // SAFETY: the allocation is live, and only one caller can have removed it.
            let _ = unsafe { self.raw.free(block.raw) };
        }
    }
}
