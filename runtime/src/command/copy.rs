//! Submitting a copy between two places, whatever they are in.

use crate::command::prelude::*;

impl<D: Driver> Order<'_, D> {
    /// Submits a copy between places that have been checked, or that the application gave.
    pub fn copy(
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
        let ends = [to, from].map(|start| Pitched { start, row: 0, slice: 0 });
        // SAFETY: UR has the application keep its memory valid until the command completes.
        unsafe { self.carry(queue, kind, &Command::Copy { to, from, size }, ends, [size, 1, 1]) }
    }

    /// Likewise for a box.
    pub fn copy_box(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        to: Pitched<D>,
        from: Pitched<D>,
        extent: [usize; 3],
    ) -> Result {
        // SAFETY: as in `copy`.
        unsafe {
            self.carry(queue, kind, &Command::CopyBox { to, from, extent }, [to, from], extent)
        }
    }

    /// Submits a copy or, if its `ends` are out of the queue's reach, has other queues make it.
    #[inline(always)]
    unsafe fn carry(
        self,
        queue: &Object<Queue<D>>,
        kind: Kind,
        copy: &Command<D>,
        ends: [Pitched<D>; 2],
        extent: [usize; 3],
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
