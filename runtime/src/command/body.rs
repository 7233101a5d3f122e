//! Driver commands that outlive the call that made them.

use std::any::Any;

use crate::command::prelude::*;

/// What carries out a recorded command.
pub enum Body<D: Driver> {
    /// One after the other. There are none in a command that only keeps its place in the order.
    Steps(Vec<Kept<D>>),
    /// A copy of bytes and rows, to and from ends that the queue can't reach.
    Transfer([End; 2], [usize; 3]),
    /// What the application added through the vendor's API.
    Native(Deferred<D, Box<dyn OpenGraph>>),
}

// SAFETY: the addresses are only handed on to the driver, and the rest never changes.
unsafe impl<D: Driver> Send for Body<D> {}
// SAFETY: as above.
unsafe impl<D: Driver> Sync for Body<D> {}

/// A command with its own copies of its pattern, range and arguments.
pub struct Kept<D: Driver> {
    command: Command<'static, D>,
    _copies: Copies,
}

/// Values at addresses that stay fixed.
#[derive(Default)]
struct Copies(Vec<Box<dyn Any>>);

impl Copies {
    /// # Safety
    /// The reference is not used once `self` is dropped.
    unsafe fn keep<T: ?Sized + 'static>(&mut self, value: Arc<T>) -> &'static T {
        let address = Arc::as_ptr(&value);
        self.0.push(Box::new(value));
        // SAFETY: the caller's promise.
        unsafe { &*address }
    }

    /// # Safety
    /// As for [`keep`](Self::keep).
    unsafe fn argument<D: Driver>(
        &mut self,
        given: Argument<'static, D>,
        is_in_flight: bool,
    ) -> Argument<'static, D> {
        // SAFETY: the caller's promise.
        unsafe {
            match given {
                Argument::Value(bytes) => Argument::Value(self.keep(bytes.into())),
                Argument::Resource(it) if is_in_flight => {
                    Argument::Resource(self.keep(Arc::new(it.clone())))
                }
                Argument::Resource(it) => {
                    let kept = self.keep(Arc::new(Deferred::<D, _>::new(it.clone())));
                    Argument::Resource(kept)
                }
                other => other,
            }
        }
    }
}

impl<D: Driver> Kept<D> {
    /// # Safety
    /// The kernel and the buffers that `command` names outlive the result.
    pub(crate) unsafe fn new(command: &Command<D>) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::of(command, false) }
    }

    /// One that has been submitted, so that the runtime keeps its images until it completes.
    /// Dropping it does not call the runtime, and is safe under an adapter's locks.
    ///
    /// # Safety
    /// The kernel and the buffers that `command` names outlive the result.
    pub unsafe fn in_flight(command: &Command<D>) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::of(command, true) }
    }

    /// # Safety
    /// As for [`in_flight`](Self::in_flight).
    unsafe fn of(command: &Command<D>, is_in_flight: bool) -> Self {
        let mut copies = Copies::default();
        // SAFETY: all else that the command borrows is replaced by copies, which `get` lends for
        // no longer than they live.
        let command = unsafe {
            match std::mem::transmute::<Command<D>, Command<'static, D>>(*command) {
                Command::Fill { to, pattern, size } => {
                    Command::Fill { to, pattern: copies.keep(pattern.into()), size }
                }
                Command::Launch { kernel, range, arguments } => {
                    let keep = |&it| copies.argument(it, is_in_flight);
                    let arguments = Arc::from_iter(arguments.iter().map(keep));
                    let range = copies.keep(Arc::new(*range));
                    Command::Launch { kernel, range, arguments: copies.keep::<[_]>(arguments) }
                }
                other => other,
            }
        };
        Self { command, _copies: copies }
    }

    /// The command.
    pub fn get(&self) -> &Command<'_, D> {
        &self.command
    }
}

impl<D: Driver> super::Recorded<D> {
    /// Whether the command does nothing.
    pub fn is_marker(&self) -> bool {
        matches!(&self.body, Body::Steps(steps) if steps.is_empty())
    }

    /// The launch, if that is what the command is.
    pub fn launch(&self) -> Option<&Command<'_, D>> {
        let Body::Steps(steps) = &self.body else { return None };
        steps.first().map(Kept::get).filter(|it| matches!(it, Command::Launch { .. }))
    }
}
