//! A command as the steps that do it, for a stream and for a graph alike. The device is expected to
//! be current.

use std::slice;

use crate::{
    Launch,
    backlog::Call,
    prelude::*,
    transfer::{self, Block},
};

/// What takes steps, and runs each after the one before.
pub trait Sink {
    fn gpu(&self) -> Device;

    /// # Safety
    /// The step's addresses are valid whenever it runs.
    unsafe fn add(&self, step: Step) -> Result;

    /// The stream, for work that a graph does not hold.
    fn stream(&self) -> Result<&Stream> {
        fail!(ERROR_UNSUPPORTED_FEATURE, "a graph can't hold the command")
    }
}

impl Sink for Stream {
    #[inline]
    fn gpu(&self) -> Device {
        self.gpu
    }

    #[inline(always)]
    unsafe fn add(&self, step: Step) -> Result {
        // SAFETY: the caller's promise, and the stream is live.
        unsafe {
            match self.held()? {
                None => issue(self.gpu.api, self.handle, step)?,
                Some(backlog) => backlog.add(deferred(step)),
            }
        }
        Ok(())
    }

    fn stream(&self) -> Result<&Stream> {
        Ok(self)
    }
}

/// Gives the driver a step.
///
/// # Safety
/// As for [`Sink::add`], and the stream is live.
#[inline(always)]
unsafe fn issue(api: &dyn Api, stream: Handle, step: Step) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        match step {
            Step::Launch(launch) => api.launch(stream, launch),
            Step::Copy { to, from, size } => api.copy(stream, to, from, size),
            Step::CopyRows(rows) => api.copy_rows(stream, rows),
            Step::Set { to, word, count } => api.set(stream, to, word, count),
        }
    }
}

/// A step as a call that can be made later.
///
/// # Safety
/// As for [`Sink::add`].
#[cold]
unsafe fn deferred(step: Step) -> Call {
    // SAFETY: the caller's promise, and a backlog's stream is live.
    unsafe {
        match step {
            Step::Launch(launch) => deferred_launch(launch, |api, on, it| api.launch(on, it)),
            Step::Copy { to, from, size } => Box::new(move |api, on| api.copy(on, to, from, size)),
            Step::CopyRows(&rows) => Box::new(move |api, on| api.copy_rows(on, &rows)),
            Step::Set { to, word, count } => Box::new(move |api, on| api.set(on, to, word, count)),
        }
    }
}

/// A call that gives `start` the launch, with copies of its arguments.
///
/// # Safety
/// The launch has arguments of the sizes that it says.
#[cold]
pub unsafe fn deferred_launch(
    launch: &Launch,
    start: fn(&dyn Api, Handle, &Launch) -> Result,
) -> Call {
    let Launch { function, grid, group, local_memory, arguments, sizes } = *launch;
    // SAFETY: the caller's promise.
    let value = |(at, &size)| unsafe { slice::from_raw_parts(*arguments.add(at) as _, size) };
    let mut values: Vec<Vec<u8>> = sizes.iter().enumerate().map(value).map(Vec::from).collect();
    let sizes = sizes.to_vec();
    Box::new(move |api, stream| {
        let mut addresses = Vec::from_iter(values.iter_mut().map(|it| it.as_mut_ptr().cast()));
        let arguments = addresses.as_mut_ptr();
        start(
            api,
            stream,
            &Launch { function, grid, group, local_memory, arguments, sizes: &sizes },
        )
    })
}

/// Adds a command's own work.
///
/// # Safety
/// Its addresses are valid now and whenever it runs.
#[inline]
pub unsafe fn add<D: Vendor>(sink: &impl Sink, command: &Command<D>) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        match *command {
            Command::Launch { kernel, range, arguments } => {
                kernel.on(sink.gpu())?.for_group(range.group)?.launch(sink, range, arguments)
            }
            Command::Copy { to, from, size } => {
                let block = |place: Place<D>| Block {
                    start: place.address() as usize,
                    row: size,
                    slice: size,
                };
                transfer::copy(sink, block(to), block(from), [size, 1, 1])
            }
            Command::CopyBox { ref to, ref from, extent } => {
                let block = |it: &Pitched<D>| Block {
                    start: it.start.address() as usize,
                    row: it.row,
                    slice: it.slice,
                };
                transfer::copy(sink, block(to), block(from), extent)
            }
            Command::Fill { to, pattern, size } => {
                transfer::fill(sink, to.address() as usize, pattern, size)
            }
            // A hint is not worth giving up a graph for.
            Command::Prefetch { start, size, to_host } => sink.stream().map_or(Ok(()), |stream| {
                transfer::prefetch(stream, start.as_ptr() as usize, size, to_host)
            }),
            Command::Advise { start, size, advice } => {
                transfer::advise(sink.gpu(), start.as_ptr() as usize, size, advice)
            }
            Command::HostTask(_) => fail!(ERROR_UNSUPPORTED_FEATURE, "a graph can't hold a task"),
            Command::Marker | Command::Barrier | Command::Unmap { .. } => Ok(()),
        }
    }
}
