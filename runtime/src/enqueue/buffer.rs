//! Reads, writes, copies and fills of buffers.

use std::ops::Range;

use ur_api::{Command as Kind, RectOffset, RectRegion};

use super::Order;
use crate::{
    Api, Result,
    boundary::{Bytes, Pointer},
    buffer::{Access, Buffer, Copies, Store},
    driver::{Command, Driver, Native, Pitched, Place},
    handle::Object,
    queue::Queue,
};

impl<D: Driver> Buffer<D> {
    /// The whole buffer and the bytes in it, for `size` bytes at `offset` that `queue` will use.
    pub(super) fn locate(
        &self,
        queue: &Queue<D>,
        offset: usize,
        size: usize,
    ) -> Result<(&Self, Range<usize>)> {
        let same = self.context.is(&queue.context);
        require!(same, ERROR_INVALID_MEM_OBJECT, "the buffer is of another context than the queue");
        require!(
            self.holds(offset, size),
            ERROR_INVALID_SIZE,
            "{size} bytes at offset {offset} pass the end of a buffer of {}",
            self.size
        );
        let (whole, origin) = self.in_whole();
        Ok((whole, origin + offset..origin + offset + size))
    }
}

impl<'a, D: Driver> Order<'a, D> {
    /// Where the command finds `size` bytes at `offset` in a buffer.
    fn place(
        &mut self,
        queue: &Queue<D>,
        buffer: &'a Object<Buffer<D>>,
        offset: usize,
        size: usize,
        access: Access,
    ) -> Result<Place<'a, D>> {
        let (whole, bytes) = buffer.locate(queue, offset, size)?;
        self.name(queue, buffer, (bytes.clone(), access), None);
        match &whole.store {
            Store::Driver(raw) => Ok(Place::Buffer(raw, bytes.start)),
            Store::Usm(copies) => self.place_in(queue, copies, bytes, access),
        }
    }

    /// Likewise in a buffer that is made of USM.
    pub(super) fn place_in(
        &mut self,
        queue: &Queue<D>,
        copies: &'a Copies<D>,
        bytes: Range<usize>,
        access: Access,
    ) -> Result<Place<'a, D>> {
        self.address_in(queue, copies, bytes, access).map(Place::Address)
    }

    /// The address of `bytes` on the queue's device, where they will be when the command runs.
    #[inline]
    pub(super) fn address_in(
        &mut self,
        queue: &Queue<D>,
        copies: &'a Copies<D>,
        bytes: Range<usize>,
        access: Access,
    ) -> Result<*mut u8> {
        let device = copies.device_of_queue(queue)?;
        let address = copies.address(device)?.as_ptr().wrapping_add(bytes.start);
        self.uses.extend(copies.usage(device, bytes, access));
        Ok(address)
    }

    /// Where the command finds a box. A write leaves the gaps between its rows as they are.
    fn boxed(
        &mut self,
        queue: &Queue<D>,
        buffer: &'a Object<Buffer<D>>,
        BoxLayout { offset, span, row, slice }: BoxLayout,
        access: Access,
    ) -> Result<Pitched<'a, D>> {
        Ok(Pitched { start: self.place(queue, buffer, offset, span, access)?, row, slice })
    }
}

/// Where a box lies in linear memory.
struct BoxLayout {
    offset: usize,
    /// From its first byte to its last.
    span: usize,
    row: usize,
    slice: usize,
}

impl BoxLayout {
    /// A pitch of 0 means no gap.
    fn new(origin: RectOffset, region: RectRegion, row: usize, slice: usize) -> Result<Self> {
        let RectRegion { width, height, depth } = region;
        let filled = width != 0 && height != 0 && depth != 0;
        require!(filled, ERROR_INVALID_SIZE, "the region {width}×{height}×{depth} is empty");
        // No product of two of these can overflow, and sums saturate.
        let [x, y, z, width, height, depth] =
            [origin.x, origin.y, origin.z, width, height, depth].map(u128::from);
        let row = if row == 0 { width } else { row as u128 };
        let slice = if slice == 0 { row * height } else { slice as u128 };
        require!(
            row >= width,
            ERROR_INVALID_SIZE,
            "the row pitch {row} is below the width {width}"
        );
        require!(
            slice >= row * height && slice.is_multiple_of(row),
            ERROR_INVALID_SIZE,
            "the slice pitch {slice} is not a whole number of rows of {row}, {height} at least"
        );
        let at = |x: u128, y, z| slice.saturating_mul(z).saturating_add(row * y).saturating_add(x);
        let (offset, span) = (at(x, y, z), at(width, height - 1, depth - 1));
        let fits = offset.saturating_add(span).max(slice) <= isize::MAX as u128;
        require!(fits, ERROR_INVALID_SIZE, "the region passes the end of memory");
        let [offset, span, row, slice] = [offset, span, row, slice].map(|bytes| bytes as usize);
        Ok(Self { offset, span, row, slice })
    }

    fn on_host<'a, D: Driver>(
        self,
        queue: &Queue<D>,
        base: Pointer,
        access: Access,
    ) -> Result<Pitched<'a, D>> {
        let start = host_place(queue, base, self.offset + self.span, access)?.after(self.offset);
        Ok(Pitched { start, row: self.row, slice: self.slice })
    }
}

fn extent(region: RectRegion) -> [usize; 3] {
    [region.width, region.height, region.depth].map(|side| side as usize)
}

/// The host's side of a read or a write. It may be USM, whose size is known.
fn host_place<'a, D: Driver>(
    queue: &Queue<D>,
    start: Pointer,
    size: usize,
    access: Access,
) -> Result<Place<'a, D>> {
    if size != 0 {
        queue.context.check_for(access, start, size, "the host pointer")?;
    }
    Ok(Place::Address(start.as_ptr()))
}

/// Fails unless `size` bytes are a whole number of patterns, and at least one.
pub(super) fn check_pattern(pattern: &[u8], size: usize) -> Result {
    require!(
        size != 0 && size.is_multiple_of(pattern.len()),
        ERROR_INVALID_SIZE,
        "{size} bytes cannot be filled with a pattern of {}",
        pattern.len()
    );
    Ok(())
}

impl<D: Driver> Order<'_, D> {
    /// Submits a copy between places that have been checked, or that the application gave.
    pub(super) fn copy(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        to: Place<D>,
        from: Place<D>,
        size: usize,
    ) -> Result {
        let distance = match (to, from) {
            (Place::Address(to), Place::Address(from)) => to.addr().abs_diff(from.addr()),
            (Place::Buffer(a, to), Place::Buffer(b, from)) if a.native() == b.native() => {
                to.abs_diff(from)
            }
            _ => usize::MAX,
        };
        if size == 0 || distance == 0 {
            return self.mark(queue, kind);
        }
        require!(
            distance >= size,
            ERROR_OVERLAPPING_REGIONS,
            "the copy has {size} bytes, but its source and destination are only {distance} apart"
        );
        // SAFETY: UR has the application keep its memory valid until the command completes.
        unsafe {
            self.carry(
                queue,
                kind,
                &Command::Copy { to, from, size },
                [(to, 0), (from, 0)],
                [size, 1],
            )
        }
    }

    /// Likewise for a box.
    pub(super) fn copy_box(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        to: Pitched<D>,
        from: Pitched<D>,
        extent: [usize; 3],
    ) -> Result {
        let (ends, [width, rows, slices]) = ([(to.start, to.row), (from.start, from.row)], extent);
        let command = Command::CopyBox { to, from, extent };
        // SAFETY: as in `copy`.
        unsafe {
            match slices {
                1 => self.carry(queue, kind, &command, ends, [width, rows]),
                _ => self.submit(queue, kind, &command),
            }
        }
    }

    /// Submits a copy or, if its `ends` are out of the queue's reach, has other queues make it.
    unsafe fn carry(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        copy: &Command<D>,
        ends: [(Place<D>, usize); 2],
        extent: [usize; 2],
    ) -> Result {
        let context = &queue.context;
        // SAFETY: the caller's promise.
        unsafe {
            match context.out_of_reach(queue.device_index, ends)? {
                None => self.submit(queue, kind, copy),
                Some(ends) => self.run(queue, kind, |steps| steps.transfer(context, ends, extent)),
            }
        }
    }
}

impl<D: Driver> Api<D> {
    pub fn urEnqueueMemBufferRead<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        blocking: bool,
        offset: usize,
        size: usize,
        host: Pointer,
        mut order: Order<'a, D>,
    ) -> Result {
        let from = order.place(queue, buffer, offset, size, Access::Read)?;
        let to = host_place(queue, host, size, Access::Replace)?;
        order.blocking(blocking).copy(queue, Kind::MEM_BUFFER_READ, to, from, size)
    }

    pub fn urEnqueueMemBufferWrite<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        blocking: bool,
        offset: usize,
        size: usize,
        host: Pointer,
        mut order: Order<'a, D>,
    ) -> Result {
        let to = order.place(queue, buffer, offset, size, Access::Replace)?;
        let from = host_place(queue, host, size, Access::Read)?;
        order.blocking(blocking).copy(queue, Kind::MEM_BUFFER_WRITE, to, from, size)
    }

    pub fn urEnqueueMemBufferCopy<'a>(
        queue: &Object<Queue<D>>,
        from: &'a Object<Buffer<D>>,
        to: &'a Object<Buffer<D>>,
        from_offset: usize,
        to_offset: usize,
        size: usize,
        mut order: Order<'a, D>,
    ) -> Result {
        let from = order.place(queue, from, from_offset, size, Access::Read)?;
        let to = order.place(queue, to, to_offset, size, Access::Replace)?;
        order.copy(queue, Kind::MEM_BUFFER_COPY, to, from, size)
    }

    pub fn urEnqueueMemBufferReadRect<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        blocking: bool,
        origin: RectOffset,
        host_origin: RectOffset,
        region: RectRegion,
        row: usize,
        slice: usize,
        host_row: usize,
        host_slice: usize,
        host: Pointer,
        mut order: Order<'a, D>,
    ) -> Result {
        let from = order.boxed(
            queue,
            buffer,
            BoxLayout::new(origin, region, row, slice)?,
            Access::Read,
        )?;
        let to = BoxLayout::new(host_origin, region, host_row, host_slice)?.on_host(
            queue,
            host,
            Access::Update,
        )?;
        order.blocking(blocking).copy_box(
            queue,
            Kind::MEM_BUFFER_READ_RECT,
            to,
            from,
            extent(region),
        )
    }

    pub fn urEnqueueMemBufferWriteRect<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        blocking: bool,
        origin: RectOffset,
        host_origin: RectOffset,
        region: RectRegion,
        row: usize,
        slice: usize,
        host_row: usize,
        host_slice: usize,
        host: Pointer,
        mut order: Order<'a, D>,
    ) -> Result {
        let to = order.boxed(
            queue,
            buffer,
            BoxLayout::new(origin, region, row, slice)?,
            Access::Update,
        )?;
        let from = BoxLayout::new(host_origin, region, host_row, host_slice)?.on_host(
            queue,
            host,
            Access::Read,
        )?;
        order.blocking(blocking).copy_box(
            queue,
            Kind::MEM_BUFFER_WRITE_RECT,
            to,
            from,
            extent(region),
        )
    }

    pub fn urEnqueueMemBufferCopyRect<'a>(
        queue: &Object<Queue<D>>,
        from: &'a Object<Buffer<D>>,
        to: &'a Object<Buffer<D>>,
        from_origin: RectOffset,
        to_origin: RectOffset,
        region: RectRegion,
        from_row: usize,
        from_slice: usize,
        to_row: usize,
        to_slice: usize,
        mut order: Order<'a, D>,
    ) -> Result {
        let from = order.boxed(
            queue,
            from,
            BoxLayout::new(from_origin, region, from_row, from_slice)?,
            Access::Read,
        )?;
        let to = order.boxed(
            queue,
            to,
            BoxLayout::new(to_origin, region, to_row, to_slice)?,
            Access::Update,
        )?;
        order.copy_box(queue, Kind::MEM_BUFFER_COPY_RECT, to, from, extent(region))
    }

    /// Takes patterns of any size, where `ur_api.h` asks for a power of two.
    pub fn urEnqueueMemBufferFill<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        Bytes(pattern): Bytes,
        offset: usize,
        size: usize,
        mut order: Order<'a, D>,
    ) -> Result {
        check_pattern(pattern, size)?;
        let aligned = offset.is_multiple_of(pattern.len());
        require!(aligned, ERROR_INVALID_SIZE, "the offset {offset} is inside a pattern");
        let to = order.place(queue, buffer, offset, size, Access::Replace)?;
        let fill = Command::Fill { to, pattern, size };
        // SAFETY: a buffer's memory is freed only after submitted work.
        unsafe { order.submit(queue, Kind::MEM_BUFFER_FILL, &fill) }
    }
}
