//! Carries out one UR command as a chain of driver commands, and breaks what a driver can't take
//! at once into plain copies.

use crate::{
    command::prelude::*,
    driver::{Graph, doublings},
};

/// A fill by copies starts from about this many bytes of the pattern, made on the host.
const SEED_SIZE: usize = 64 << 10;

type Ends<'a, D> = (Pitched<'a, D>, Pitched<'a, D>, [usize; 3]);

/// The two ends and the extent of `command`, if it is a copy that the driver would wait to submit.
#[inline(always)]
pub(super) fn would_wait<'a, D: Driver>(
    queue: &Queue<D>,
    command: &Command<'a, D>,
    wait: &[&D::Event],
) -> Result<Option<Ends<'a, D>>> {
    let ends @ (to, from, _) = match *command {
        Command::CopyBox { to, from, extent } => (to, from, extent),
        Command::Copy { to, from, size } => {
            let row = |start| Pitched { start, row: size, slice: size };
            (row(to), row(from), [size, 1, 1])
        }
        _ => return Ok(None),
    };
    let (Place::Address(to), Place::Address(from)) = (to.start, from.start) else {
        return Ok(None);
    };
    Ok(queue.raw.would_wait(to, from, wait)?.then_some(ends))
}

/// Driver commands that run one after the other, even on an out-of-order queue.
pub struct Steps<'a, D: Driver> {
    queue: &'a Queue<D>,
    /// What the first step waits for.
    wait: &'a [&'a D::Event],
    /// Whether the last step needs an event.
    want_event: bool,
    /// The first step's event, once there is a later step.
    first: Option<Fence<D>>,
    latest: Option<Fence<D>>,
    /// Where the steps are kept, if they are not submitted.
    recording: Option<&'a mut Body<D>>,
}

impl<'a, D: Driver> Steps<'a, D> {
    pub fn new(queue: &'a Queue<D>, wait: &'a [&'a D::Event], want_event: bool) -> Self {
        Self { queue, wait, want_event, first: None, latest: None, recording: None }
    }

    /// Steps that are only kept, for a queue like `queue`. The caller keeps alive the kernel and
    /// the buffers that they name.
    pub fn recording(queue: &'a Queue<D>, recording: &'a mut Body<D>) -> Self {
        Self { recording: Some(recording), ..Self::new(queue, &[], false) }
    }

    /// The events of the first step, if there were several, and of the last, if it was wanted.
    pub fn into_events(self) -> (Option<Fence<D>>, Option<Fence<D>>) {
        (self.first, self.latest)
    }

    /// Adds the last step.
    ///
    /// # Safety
    /// The addresses in `command` stay valid until it completes.
    #[inline]
    pub unsafe fn last(&mut self, command: &Command<D>) -> Result {
        // SAFETY: the caller's promise.
        unsafe { self.add(command, true) }
    }

    /// Adds a step.
    ///
    /// # Safety
    /// As for [`last`](Self::last).
    #[inline]
    pub unsafe fn add(&mut self, command: &Command<D>, is_last: bool) -> Result {
        // SAFETY: the caller's promise, and the parts of a command stay inside it.
        unsafe {
            match *command {
                Command::Prefetch { .. } | Command::Advise { .. }
                    if !self.queue.raw.takes(command) =>
                {
                    self.submit(&Command::Marker, is_last)
                }
                _ if self.recording.is_some() => self.submit(command, is_last),
                Command::Fill { to, pattern, size } if !self.queue.raw.takes(command) => {
                    self.fill_by_copies(to, pattern, size, is_last)
                }
                Command::CopyBox { ref to, ref from, extent } if !self.queue.raw.takes(command) => {
                    self.copy_by_rows(to, from, extent, is_last)
                }
                _ => match self.would_wait(command)? {
                    Some((to, from, extent)) => self.copy_through_host(to, from, extent, is_last),
                    None => self.submit(command, is_last),
                },
            }
        }
    }

    /// The two ends and the extent of a copy that the driver would wait to submit.
    #[inline]
    fn would_wait<'c>(&self, command: &Command<'c, D>) -> Result<Option<Ends<'c, D>>> {
        let previous = self.latest.as_deref();
        let wait = if previous.is_some() { previous.as_slice() } else { self.wait };
        would_wait(self.queue, command, wait)
    }

    unsafe fn copy_through_host(
        &mut self,
        to: Pitched<D>,
        from: Pitched<D>,
        [width, rows, slices]: [usize; 3],
        is_last: bool,
    ) -> Result {
        let queue = self.queue;
        for slice in 0..slices {
            let (Place::Address(to_start), Place::Address(from_start)) =
                (to.start.after(slice * to.slice), from.start.after(slice * from.slice))
            else {
                fail!(ERROR_UNKNOWN, "only a copy between addresses passes through the host")
            };
            let (to, from) = (End::rows(to_start, to.row), End::rows(from_start, from.row));
            let mut first = None;
            self.step(is_last && slice + 1 == slices, |_, wait, want_event| {
                // SAFETY: the promise of `add`'s caller, and each slice lies inside its box.
                let [start, end] = unsafe {
                    queue.context.through_host((queue, &to), (queue, &from), [width, rows], wait)
                }?;
                first = Some(start);
                Ok(want_event.then_some(end))
            })?;
            self.first = self.first.take().or(first);
        }
        Ok(())
    }

    /// Adds, as the last step, a call that no [`Command`] stands for, and that uses the addresses
    /// that `name` adds. It is given the queue, what to wait for and whether to make an event.
    pub fn call(
        &mut self,
        name: impl FnOnce(&mut Vec<usize>),
        call: impl FnOnce(&D::Queue, &[&D::Event], bool) -> Result<Option<D::Event>>,
    ) -> Result {
        let is_live = self.recording.is_none();
        require!(is_live, ERROR_GRAPH_CAPTURE_UNSUPPORTED, "the command can't be captured");
        self.step(true, |queue, wait, want_event| {
            queue.submit_with(name, want_event, |raw, want_event| call(raw, wait, want_event))
        })
    }

    /// Adds a marker as the last step, and gives its event whether or not that is wanted.
    pub fn mark(&mut self) -> Result<Fence<D>> {
        let is_live = self.recording.is_none();
        require!(is_live, ERROR_GRAPH_CAPTURE_UNSUPPORTED, "the command can't be captured");
        self.step(false, |queue, wait, _| queue.mark(wait).map(Some))?;
        made(if self.want_event { self.latest.clone() } else { self.latest.take() })
    }

    /// Adds, as the last step, a run of a graph whose nodes have these `names`.
    ///
    /// # Safety
    /// The addresses in its nodes stay valid until it completes.
    pub unsafe fn launch(&mut self, graph: &mut dyn Graph<D>, names: &[usize]) -> Result {
        // SAFETY: the caller's promise.
        self.call(
            |all| all.extend(names),
            |queue, wait, want_event| unsafe { graph.launch(queue, wait, want_event) },
        )
    }

    /// Adds, as the only step, a copy of bytes, rows and slices that the context's own queues make.
    ///
    /// # Safety
    /// Both ends stay valid until it completes.
    pub unsafe fn transfer(
        &mut self,
        context: &Context<D>,
        [to, from]: [End; 2],
        extent @ [width, rows, slices]: [usize; 3],
    ) -> Result {
        if let Some(recording) = &mut self.recording {
            **recording = Body::Transfer([to, from], extent);
            return Ok(());
        }
        // SAFETY: the caller's promise, and a marker has no addresses.
        unsafe {
            self.submit(&Command::Marker, false)?;
            self.queue.raw.flush()?;
            for [to, from] in (0..slices).map(|index| [to.slice(index), from.slice(index)]) {
                let copy = |wait: &[&D::Event]| context.transfer(&to, &from, [width, rows], wait);
                self.step(false, |_, wait, _| copy(wait).map(Some))?;
            }
            self.submit(&Command::Marker, true)
        }
    }

    #[inline]
    unsafe fn submit(&mut self, command: &Command<D>, is_last: bool) -> Result {
        let Some(recording) = &mut self.recording else {
            // SAFETY: the caller's promise.
            return self
                .step(is_last, |queue, wait, want| unsafe { queue.submit(command, wait, want) });
        };
        // The order that these two stand for is kept apart from the steps.
        if let (Body::Steps(steps), false) =
            (recording, matches!(command, Command::Marker | Command::Barrier))
        {
            // SAFETY: the promise of `recording`'s caller.
            steps.push(unsafe { Kept::new(command) });
        }
        Ok(())
    }

    #[inline]
    fn step(
        &mut self,
        is_last: bool,
        call: impl FnOnce(&Arc<Timeline<D>>, &[&D::Event], bool) -> Result<Option<Fence<D>>>,
    ) -> Result {
        let previous = self.latest.as_deref();
        let wait = if previous.is_some() { previous.as_slice() } else { self.wait };
        let event = call(self.queue, wait, self.want_event || !is_last)?;
        let previous = std::mem::replace(&mut self.latest, event);
        self.first = self.first.take().or(previous);
        Ok(())
    }

    /// Copies a run of the pattern from the host, then doubles what is there until it is enough.
    unsafe fn fill_by_copies(
        &mut self,
        to: Place<D>,
        pattern: &[u8],
        size: usize,
        is_last: bool,
    ) -> Result {
        let seed = pattern.repeat((size.min(SEED_SIZE) / pattern.len()).max(1));
        let mut seed = Deferred::<D, _>::new(seed);
        let done = seed.len();
        let from = Place::Address(seed.as_mut_ptr());
        // SAFETY: the seed is freed only after the work in flight.
        unsafe { self.add(&Command::Copy { to, from, size: done }, false) }?;
        for (at, more) in doublings(done, size) {
            let copy = Command::Copy { to: to.after(at), from: to, size: more };
            // SAFETY: both halves lie inside the fill.
            unsafe { self.submit(&copy, is_last && at + more == size) }?;
        }
        Ok(())
    }

    unsafe fn copy_by_rows(
        &mut self,
        to: &Pitched<D>,
        from: &Pitched<D>,
        [mut width, mut rows, slices]: [usize; 3],
        is_last: bool,
    ) -> Result {
        if to.row == width && from.row == width {
            (width, rows) = (width * rows, 1);
        }
        for slice in 0..slices {
            for row in 0..rows {
                let to = to.start.after(slice * to.slice + row * to.row);
                let from = from.start.after(slice * from.slice + row * from.row);
                let ends = is_last && slice + 1 == slices && row + 1 == rows;
                // SAFETY: each row lies inside its box.
                unsafe { self.submit(&Command::Copy { to, from, size: width }, ends) }?;
            }
        }
        Ok(())
    }
}
