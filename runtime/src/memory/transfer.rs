//! Copies that the runtime runs on queues of its own: a buffer's moves, and the copies between
//! devices that the driver can't make.

use crate::memory::prelude::*;

/// A copy through the host goes in about this many pieces, as a driver's queue holds only so many.
const PIECES: usize = 4;

/// But a piece has at least and at most so many bytes.
const PIECE_SIZES: [usize; 2] = [8 << 20, 64 << 20];

/// One end of a transfer.
#[derive(Clone, Copy)]
pub struct End {
    /// The device whose USM it is, as a place among the context's. `None` if all reach it.
    device: Option<usize>,
    pub start: *mut u8,
    /// Bytes from one row to the next.
    row: usize,
    /// Bytes from one slice to the next.
    slice: usize,
}

impl End {
    /// A single row.
    pub fn at(device: Option<usize>, start: Pointer) -> Self {
        Self { device, start: start.as_ptr(), row: 0, slice: 0 }
    }

    /// Rows that lie `row` bytes apart, wherever they are.
    pub fn rows(start: *mut u8, row: usize) -> Self {
        Self { device: None, start, row, slice: 0 }
    }

    /// The rows of one of its slices.
    pub fn slice(&self, index: usize) -> Self {
        self.after(index * self.slice, 0)
    }

    fn after(&self, bytes: usize, rows: usize) -> Self {
        Self { start: self.start.wrapping_add(bytes + rows * self.row), ..*self }
    }
}

/// Starts a copy of rows of bytes on an in-order queue, and gives its event.
///
/// # Safety
/// Both ends stay valid until it completes.
unsafe fn copy<D: Driver>(
    queue: &Arc<Timeline<D>>,
    [to, from]: [&End; 2],
    [width, rows]: [usize; 2],
    wait: &[&D::Event],
) -> Result<Fence<D>> {
    let pitched =
        |&End { start, row, .. }| Pitched { start: Place::Address(start), row, slice: row * rows };
    let whole = Command::CopyBox { to: pitched(to), from: pitched(from), extent: [width, rows, 1] };
    let row = |y| {
        let [to, from] = [to, from].map(|end| Place::Address(end.after(0, y).start));
        Command::Copy { to, from, size: width }
    };
    // SAFETY: the caller's promise, and each row lies inside both ends.
    let end = unsafe {
        match rows > 1 && queue.raw.takes(&whole) {
            true => queue.submit(&whole, wait, true)?,
            false => (0..rows).try_fold(None, |_, y| queue.submit(&row(y), wait, y + 1 == rows))?,
        }
    };
    queue.raw.flush()?;
    made(end)
}

impl<D: Driver> Context<D> {
    /// Whether the driver copies between the USM of the devices at these places.
    pub fn copies_between(&self, a: usize, b: usize) -> bool {
        a == b || self.raw.copies_between(&self.devices[a].raw, &self.devices[b].raw)
    }

    /// The two ends of a copy, if a queue of `device` can't make it.
    #[inline]
    pub fn out_of_reach(&self, device: usize, ends: [Pitched<D>; 2]) -> Result<Option<[End; 2]>> {
        let ([Place::Address(to), Place::Address(from)], 2..) =
            (ends.map(|end| end.start), self.devices.len())
        else {
            return Ok(None);
        };
        let end = |start, Pitched { row, slice, .. }| -> Result<End> {
            let found =
                Pointer::new(start).map_or(Ok(None), |start| self.heap().allocation(start))?;
            let owner = found.filter(|it| it.kind == UsmType::DEVICE).and_then(|it| it.device);
            Ok(End { device: owner.and_then(|owner| self.position(owner).ok()), start, row, slice })
        };
        let ends = [end(to, ends[0])?, end(from, ends[1])?];
        let [a, b] = ends.each_ref().map(|end| end.device.unwrap_or(device));
        let direct = [(a, b), (a, device), (b, device)].map(|(a, b)| self.copies_between(a, b));
        Ok(direct.contains(&false).then_some(ends))
    }

    /// Starts a copy of `extent`, bytes and rows, after `wait`. One end is a device's.
    ///
    /// # Safety
    /// Both ends stay valid until the event completes.
    pub unsafe fn transfer(
        &self,
        to: &End,
        from: &End,
        extent: [usize; 2],
        wait: &[&D::Event],
    ) -> Result<Fence<D>> {
        fork::refuse_in_child()?;
        let device = to.device.or(from.device).unwrap_or(0);
        let far = from.device.filter(|&source| !self.copies_between(source, device));
        let near = self.transfer_queue(device)?;
        let far = far.map(|source| self.transfer_queue(source)).transpose()?;
        // SAFETY: the caller's promise.
        let started = unsafe {
            match far.is_some() || near.raw.would_wait(to.start, from.start, wait)? {
                false => copy(&near, [to, from], extent, wait),
                true => self
                    .through_host((&near, to), (far.as_ref().unwrap_or(&near), from), extent, wait)
                    .map(|[_, last]| last),
            }
        };
        // Nobody will wait for the steps that did start, so they must not outlast the call.
        started.inspect_err(|_| far.iter().chain([&near]).for_each(|queue| drop(queue.finish())))
    }

    /// Passes the bytes through host USM, a piece at a time, each side on a queue of its device.
    /// Gives the events of the first copy and of the last.
    ///
    /// # Safety
    /// As for [`transfer`](Self::transfer).
    pub unsafe fn through_host(
        &self,
        (up, to): (&Arc<Timeline<D>>, &End),
        (down, from): (&Arc<Timeline<D>>, &End),
        [width, height]: [usize; 2],
        wait: &[&D::Event],
    ) -> Result<[Fence<D>; 2]> {
        let size = (width * height / PIECES).clamp(PIECE_SIZES[0], PIECE_SIZES[1]);
        let row = width.min(size);
        let rows = height.min(size / row);
        let memory = Held::allocate(self, None, row * rows)?;
        let stage = End::rows(memory.start.as_ptr(), row);
        // SAFETY: the caller's promise. Each piece lies in both ends and fits the stage, which is
        // freed only after the work in flight.
        let piece = |x: usize, y: usize, wait: &[&D::Event]| unsafe {
            let extent = [row.min(width - x), rows.min(height - y)];
            let staged = copy(down, [&stage, &from.after(x, y)], extent, wait)?;
            copy(up, [&to.after(x, y), &stage], extent, &[&staged]).map(|last| [staged, last])
        };
        let of_row = |y| (0..width).step_by(row).map(move |x| (x, y));
        let mut rest = (0..height).step_by(rows).flat_map(of_row).skip(1);
        let [first, last] = piece(0, 0, wait)?;
        let last =
            rest.try_fold(last, |last, (x, y)| piece(x, y, &[&last]).map(|[_, last]| last))?;
        // A free of the source waits for the whole copy, though the last step names only the stage.
        let names = |names: &mut Vec<_>| names.extend([to.start.addr(), from.start.addr()]);
        // SAFETY: a marker has no addresses.
        let mark = |raw: &D::Queue, _| unsafe { raw.submit(&Command::Marker, &[&last], true) };
        Ok([first, made(up.submit_with(names, true, mark)?)?])
    }
}
