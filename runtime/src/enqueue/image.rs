//! Reads, writes and copies of images.

use ur_api::{Command as Kind, RectOffset, RectRegion};

use super::Order;
use crate::{
    Api, Result,
    boundary::Pointer,
    buffer::Access,
    driver::{Driver, ImageMove, ImagePlace},
    handle::Object,
    image::{Image, pieces},
    queue::Queue,
};

/// A box that lies inside an image of the queue's context.
struct Part<'a, D: Driver> {
    image: &'a Image<D>,
    origin: [usize; 3],
    extent: [usize; 3],
}

impl<'a, D: Driver> Part<'a, D> {
    fn new(
        queue: &Queue<D>,
        image: &'a Image<D>,
        at: RectOffset,
        region: RectRegion,
    ) -> Result<Self> {
        let same = image.raw.context.is(&queue.context);
        require!(same, ERROR_INVALID_MEM_OBJECT, "the image is of another context than the queue");
        let [origin, extent] = image.shape.locate(at, region)?;
        Ok(Self { image, origin, extent })
    }

    /// Where the queue's next command finds it.
    fn place(&self, queue: &Object<Queue<D>>, access: Access) -> Result<ImagePlace<'a>> {
        let Self { image, origin, .. } = *self;
        Ok(ImagePlace { image: image.bring(queue, access)?, shape: &image.shape, origin })
    }

    /// Likewise, for a command that writes all of the box.
    fn target(&self, queue: &Object<Queue<D>>) -> Result<ImagePlace<'a>> {
        let is_whole = self.extent == self.image.shape.size;
        self.place(queue, if is_whole { Access::Replace } else { Access::Update })
    }
}

impl<D: Driver> Order<'_, D> {
    /// `describe` brings the images to the queue's device, so it runs only once nothing else can
    /// refuse the command.
    fn move_pixels<'a>(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        extent: [usize; 3],
        describe: impl FnOnce() -> Result<ImageMove<'a>>,
    ) -> Result {
        let (images, _) = queue.context.images()?;
        self.refuse_capture(queue, "a move of an image's pixels")?;
        self.run(queue, kind, |steps| {
            pieces(images, describe()?, extent).try_for_each(|(part, extent)| {
                // SAFETY: UR has the application keep its memory valid until the command completes.
                steps.call(|queue, wait, want_event| unsafe {
                    images.move_pixels(queue, part, extent, wait, want_event)
                })
            })
        })
    }
}

impl<D: Driver> Api<D> {
    pub fn urEnqueueMemImageRead(
        queue: &Object<Queue<D>>,
        image: &Object<Image<D>>,
        blocking: bool,
        origin: RectOffset,
        region: RectRegion,
        row: usize,
        slice: usize,
        host: Pointer,
        order: Order<D>,
    ) -> Result {
        let part = Part::new(queue, image, origin, region)?;
        let to = image.shape.pixels(host, part.extent, [row, slice])?;
        order.blocking(blocking).move_pixels(queue, Kind::MEM_IMAGE_READ, part.extent, || {
            Ok(ImageMove::Read { to, from: part.place(queue, Access::Read)? })
        })
    }

    pub fn urEnqueueMemImageWrite(
        queue: &Object<Queue<D>>,
        image: &Object<Image<D>>,
        blocking: bool,
        origin: RectOffset,
        region: RectRegion,
        row: usize,
        slice: usize,
        host: Pointer,
        order: Order<D>,
    ) -> Result {
        let part = Part::new(queue, image, origin, region)?;
        let from = image.shape.pixels(host, part.extent, [row, slice])?;
        order.blocking(blocking).move_pixels(queue, Kind::MEM_IMAGE_WRITE, part.extent, || {
            Ok(ImageMove::Write { to: part.target(queue)?, from })
        })
    }

    pub fn urEnqueueMemImageCopy(
        queue: &Object<Queue<D>>,
        source: &Object<Image<D>>,
        target: &Object<Image<D>>,
        source_origin: RectOffset,
        target_origin: RectOffset,
        region: RectRegion,
        order: Order<D>,
    ) -> Result {
        let from = Part::new(queue, source, source_origin, region)?;
        let to = Part::new(queue, target, target_origin, region)?;
        let [a, b] =
            [source, target].map(|it| it.shape.format).map(|it| (it.channelOrder, it.channelType));
        require!(
            a == b,
            ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the formats {a:?} and {b:?} differ"
        );
        let meet = |axis: usize| from.origin[axis].abs_diff(to.origin[axis]) < to.extent[axis];
        let overlap = source.raw.first.handle() == target.raw.first.handle() && (0..3).all(meet);
        require!(!overlap, ERROR_OVERLAPPING_REGIONS, "the two regions of the image overlap");
        order.move_pixels(queue, Kind::MEM_IMAGE_COPY, to.extent, || {
            Ok(ImageMove::Copy { from: from.place(queue, Access::Read)?, to: to.target(queue)? })
        })
    }
}
