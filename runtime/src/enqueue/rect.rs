//! Reads, writes and copies of boxes in buffers.

use ur_api::{Command as Kind, RectOffset, RectRegion};

use super::{Order, place::host_place};
use crate::{
    Api, Result,
    boundary::Pointer,
    buffer::{Access, Buffer},
    driver::{Driver, Pitched},
    handle::Object,
    queue::Queue,
};

impl<'a, D: Driver> Order<'a, D> {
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

impl<D: Driver> Api<D> {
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
        let layout = BoxLayout::new(origin, region, row, slice)?;
        let from = order.boxed(queue, buffer, layout, Access::Read)?;
        let layout = BoxLayout::new(host_origin, region, host_row, host_slice)?;
        let to = layout.on_host(queue, host, Access::Update)?;
        let order = order.blocking(blocking);
        order.copy_box(queue, Kind::MEM_BUFFER_READ_RECT, to, from, extent(region))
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
        let layout = BoxLayout::new(origin, region, row, slice)?;
        let to = order.boxed(queue, buffer, layout, Access::Update)?;
        let layout = BoxLayout::new(host_origin, region, host_row, host_slice)?;
        let from = layout.on_host(queue, host, Access::Read)?;
        let order = order.blocking(blocking);
        order.copy_box(queue, Kind::MEM_BUFFER_WRITE_RECT, to, from, extent(region))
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
        let layout = BoxLayout::new(from_origin, region, from_row, from_slice)?;
        let from = order.boxed(queue, from, layout, Access::Read)?;
        let layout = BoxLayout::new(to_origin, region, to_row, to_slice)?;
        let to = order.boxed(queue, to, layout, Access::Update)?;
        order.copy_box(queue, Kind::MEM_BUFFER_COPY_RECT, to, from, extent(region))
    }
}
