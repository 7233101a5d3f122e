//! Queues, the commands that they take, and events.

use std::sync::Arc;

use super::*;
use crate::base::workers::as_host_task;

/// A launch with up to this many arguments takes nothing from the heap.
pub const INLINE_ARGUMENTS: usize = 128;

/// Likewise with up to this many events in its wait list.
pub const INLINE_WAITS: usize = 64;

/// Where some bytes start.
pub enum Place<'a, D: Driver> {
    /// At an offset in a whole buffer.
    Buffer(&'a D::Buffer, usize),
    /// At an address, in USM or in the host's own memory.
    Address(*mut u8),
}

/// Deriving these would ask them of the driver too.
macro_rules! copy {
    ($($name:ident),*) => {$(
        impl<D: Driver> Clone for $name<'_, D> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<D: Driver> Copy for $name<'_, D> {}
    )*};
}
copy!(Place, Pitched, Argument, Command);

impl<D: Driver> Place<'_, D> {
    /// The place so many bytes further on.
    pub fn after(self, bytes: usize) -> Self {
        match self {
            Self::Buffer(buffer, offset) => Self::Buffer(buffer, offset + bytes),
            Self::Address(address) => Self::Address(address.wrapping_add(bytes)),
        }
    }
}

impl<D: Driver<Buffer = NoBuffer>> Place<'_, D> {
    /// Its address, which is all that a driver without buffers is given.
    pub fn address(self) -> *mut u8 {
        match self {
            Self::Address(address) => address,
            Self::Buffer(buffer, _) => match *buffer {},
        }
    }
}

/// Where a box of bytes starts, and how it is laid out.
pub struct Pitched<'a, D: Driver> {
    /// Its first byte.
    pub start: Place<'a, D>,
    /// Bytes from one row to the next.
    pub row: usize,
    /// Bytes from one slice to the next: a multiple of `row`.
    pub slice: usize,
}

/// An index space. Dimensions that are not used have size 1 and offset 0.
#[derive(Clone, Copy)]
pub struct Range {
    /// 1, 2 or 3.
    pub dimensions: u32,
    /// The first global id.
    pub offset: [usize; 3],
    /// How many work-items.
    pub global: [usize; 3],
    /// The work-group that the application asked for. Only the runtime reads it.
    pub local: Option<[usize; 3]>,
    /// The work-group to launch with, which divides `global`.
    pub group: [usize; 3],
    /// All work-groups must run at once. Set only on a device that claims cooperative launches,
    /// and for no more groups than [`cooperative_groups`](super::Kernel::cooperative_groups).
    pub cooperative: bool,
    /// Bytes of local memory that a vendor's image reaches with no argument. SPIR-V has no such
    /// way, so a driver that runs it passes over this.
    pub scratch: usize,
}

impl Range {
    /// Whether it has no work-items. No driver is given such a range.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        matches!(self.global, [0, _, _] | [_, 0, _] | [_, _, 0])
    }
}

/// One argument of a kernel.
pub enum Argument<'a, D: Driver> {
    /// Bytes, to be copied before the submission returns.
    Value(&'a [u8]),
    /// An address, perhaps null.
    Pointer(*const u8),
    /// An address with the bytes from there to the end of its buffer, sub-buffer or allocation.
    /// Only for a parameter that [`needs_size`](super::Kernel::needs_size).
    Span(*const u8, usize),
    /// A buffer or a part of one; `None` is a null pointer.
    Buffer(Option<&'a D::Buffer>),
    /// So many bytes of local memory.
    Local(usize),
    /// An image or a sampler, which only a device with images is given.
    Resource(&'a Arc<dyn Resource>),
    /// Whatever the application set through the native handle.
    Native,
}

/// Work for a queue.
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Command<'a, D: Driver> {
    /// Completes after its wait list or, if that is empty, after all earlier commands.
    Marker,
    /// A marker that also holds back all later commands.
    Barrier,
    /// Copies `size` bytes. The two ranges are apart.
    Copy { to: Place<'a, D>, from: Place<'a, D>, size: usize },
    /// Copies a box of `extent`: bytes, rows and slices.
    CopyBox { to: Pitched<'a, D>, from: Pitched<'a, D>, extent: [usize; 3] },
    /// Repeats `pattern` over `size` bytes, a multiple of its length. The pattern is copied before
    /// the submission returns.
    Fill { to: Place<'a, D>, pattern: &'a [u8], size: usize },
    /// Ends a mapping that [`Queue::map`] made.
    Unmap { buffer: &'a D::Buffer, address: NonNull<u8> },
    /// Runs a kernel, with an argument for each parameter.
    Launch { kernel: &'a D::Kernel, range: &'a Range, arguments: &'a [Argument<'a, D>] },
    /// A hint to move shared USM to the host, or else to the queue's device.
    Prefetch { start: NonNull<u8>, size: usize, to_host: bool },
    /// Hints on how the queue's device and the host will use shared USM.
    Advise { start: NonNull<u8>, size: usize, advice: UsmAdviceFlags },
    /// Runs the application's function.
    HostTask(HostTask),
}

/// For a fill by copies: those that spread the first `done` bytes over `size`, each as where it goes
/// and how long it is.
pub fn doublings(done: usize, size: usize) -> impl Iterator<Item = (usize, usize)> {
    let starts = std::iter::successors(Some(done), |done| done.checked_mul(2));
    starts.take_while(move |&done| done < size).map(move |done| (done, done.min(size - done)))
}

/// A function of the application's, with its data.
#[derive(Clone, Copy)]
pub struct HostTask {
    function: unsafe extern "C" fn(*mut c_void),
    data: usize,
}

impl HostTask {
    /// A call of `function` with `data`.
    pub fn new(function: unsafe extern "C" fn(*mut c_void), data: *mut c_void) -> Self {
        Self { function, data: data as usize }
    }

    /// Calls it. Any thread will do on which the function may call the driver.
    ///
    /// # Safety
    /// Its command's turn has come, and the command completes only after this.
    pub unsafe fn run(self) {
        // SAFETY: UR has the application keep both valid until the command completes.
        as_host_task(|| unsafe { (self.function)(self.data as *mut c_void) });
    }
}

/// Where commands are submitted to one device.
pub unsafe trait Queue<D: Driver>: Native {
    /// Whether the backend has several kinds of native queue. The kind travels in `pNativeData`.
    const HAS_NATIVE_KINDS: bool = false;

    /// The kind of the handle that [`expose`](Native::expose) has given.
    fn native_kind(&self) -> i32 {
        0
    }

    /// Whether the driver takes this `Fill`, `CopyBox`, hint or `HostTask` as it is. Where not, the
    /// runtime breaks the first two into plain copies, makes a hint a marker, and refuses a task.
    fn takes(&self, command: &Command<D>) -> bool;

    /// Whether a copy between these addresses could be submitted only once earlier commands and
    /// `wait` have completed, as with pageable memory on some drivers. The runtime then passes it
    /// through host USM.
    #[inline]
    fn would_wait(&self, _to: *mut u8, _from: *mut u8, _wait: &[&D::Event]) -> Result<bool> {
        Ok(false)
    }

    /// Submits a command to run after `wait`, whose events may be of other queues. Makes an event
    /// exactly when `want_event` is set.
    ///
    /// The addresses in `command` must stay valid until it completes.
    unsafe fn submit(
        &self,
        command: &Command<D>,
        wait: &[&D::Event],
        want_event: bool,
    ) -> Result<Option<D::Event>>;

    /// Shows the host a range of a whole buffer, at the address returned, once the event completes.
    /// Not called for a [`NoBuffer`].
    fn map(
        &self,
        _buffer: &D::Buffer,
        _flags: MapFlags,
        _bytes: std::ops::Range<usize>,
        _wait: &[&D::Event],
    ) -> Result<(NonNull<u8>, D::Event)> {
        NoBuffer::refuse()
    }

    /// A graph of `nodes`, perhaps of none, for every queue of this context and device. With `None`
    /// the runtime submits the commands one by one, which it can't do with a native node.
    ///
    /// The addresses in the nodes must be valid now and whenever the graph runs.
    unsafe fn create_graph(&self, _nodes: &[Node<D>]) -> Result<Option<Box<dyn Graph<D>>>> {
        Ok(None)
    }

    /// An empty graph for this context and device, if `create_graph` takes native nodes.
    fn open_graph(&self) -> Result<Box<dyn OpenGraph>> {
        fail!(ERROR_UNSUPPORTED_FEATURE, "the driver has no graphs of its own")
    }

    /// Makes sure that submitted commands will start without a further call. Most drivers start
    /// work as it comes.
    fn flush(&self) -> Result {
        Ok(())
    }

    /// Waits for all submitted commands.
    fn finish(&self) -> Result;

    /// Whether all submitted commands have completed.
    fn is_idle(&self) -> Result<bool>;
}

/// What to run when an event gets somewhere. It may run on any thread, and at once.
pub type Notify = Box<dyn FnOnce() + Send>;

/// The completion of one command.
pub unsafe trait Event: Native {
    /// How far the command has come.
    fn status(&self) -> Result<EventStatus>;

    /// Waits for the command. Its writes to host-visible memory can be read afterwards.
    fn wait(&self) -> Result;

    /// Likewise, but the thread takes on none of the device's work, which may be another command's.
    fn wait_idly(&self) -> Result {
        self.wait()
    }

    /// A moment of a completed command on a profiling queue, in nanoseconds on the device's clock.
    fn time(&self, moment: ProfilingInfo) -> Result<u64>;

    /// The native queue of its command, if the driver can tell. The event keeps that alive.
    fn native_queue(&self) -> Result<Option<ur_api::NativeHandle>> {
        Ok(None)
    }

    /// Runs `notify` once the command has reached or passed `status`, or has failed.
    fn notify(&self, status: EventStatus, notify: Notify) -> Result;
}
