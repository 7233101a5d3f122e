//! Allocations that another process opens.

use crate::arena::PAGE;
use crate::memory::{MARGIN, Origin};
use crate::store::{Part, Subject, Ticket};
use crate::{Allocation, Kind, Memory, engine};

impl Memory {
    /// A ticket for the allocation that starts at an address. It is good until that is freed, and
    /// whoever has it open then sees the poison.
    pub fn export(&self, start: usize) -> Result<Ticket, String> {
        let found =
            self.find(start).filter(|it| it.bytes.start == start && it.origin == Origin::Own);
        let Allocation { bytes, kind, device, .. } =
            found.ok_or_else(|| format!("no allocation of this process starts at {start:#x}"))?;
        let part = self.arena_of(kind, device).part(&(start..bytes.end + MARGIN));
        part.ticket(Subject::Allocation, [kind as usize, device])
    }

    /// Opens the allocation of a ticket, at a new address each time. [`Self::free`] closes it.
    pub fn import(&self, ticket: &Ticket) -> Result<Allocation, String> {
        let (part, words) = Part::redeem(ticket, Subject::Allocation)?;
        let (kind, device) = self.place(words)?;
        let (arena, skew) = (self.arena_of(kind, device), part.offset % PAGE);
        let size = part.length.saturating_sub(MARGIN);
        let block = arena.take(skew + part.length).ok_or("there are no addresses left")?;
        arena.show(&block, &Part { offset: part.offset - skew, length: block.len(), ..part })?;
        let bytes = block.start + skew..block.start + skew + size;
        let opened = Allocation { bytes, kind, device, origin: Origin::Opened, block };
        engine().ledger.created(opened.name());
        self.insert(opened.clone());
        Ok(opened)
    }

    /// The kind and the device that a ticket names.
    pub(crate) fn place(&self, [kind, device]: [usize; 2]) -> Result<(Kind, usize), String> {
        let kind =
            [Kind::Host, Kind::Device, Kind::Shared].into_iter().find(|it| *it as usize == kind);
        let place = kind.zip(Some(device).filter(|&device| device < self.devices()));
        place.ok_or_else(|| "the handle is of a device that this process lacks".into())
    }
}
