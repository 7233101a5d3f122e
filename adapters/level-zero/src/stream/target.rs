//! What a stream's commands go to: an immediate command list, or a command queue.

use std::collections::VecDeque;

use super::Engine;
use crate::{
    prelude::*,
    signal::{ContextHandle, Progress},
};

type ListHandle = Object<_ze_command_list_handle_t>;

/// How libsycl tells the two kinds of native queue apart.
#[derive(Clone, Copy, PartialEq)]
pub enum NativeKind {
    CommandQueue = 0,
    ImmediateList = 1,
}

pub enum Target {
    List(ListHandle),
    Queue(CommandQueue),
}

/// A command queue takes only whole lists, so each command gets a regular list of its own.
pub struct CommandQueue {
    /// The lists that it has executed, oldest first, each with the number of its command.
    lists: Mutex<VecDeque<(u64, ListHandle)>>,
    handle: Object<_ze_command_queue_handle_t>,
    engine: Engine,
    context: ContextHandle,
}

/// An empty list that is not in order.
pub fn new_regular_list(context: &ContextHandle, engine: Engine) -> Result<ListHandle> {
    let description = tagged!(
        ze_command_list_desc_t: ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
        commandQueueGroupOrdinal: engine.ordinal,
    );
    // SAFETY: the context and the device are live.
    Object::create(|to| unsafe {
        ze!(zeCommandListCreate?(context.get(), engine.device.get(), &description, to))
    })
}

fn description(engine: Engine, flags: ze_command_queue_flags_t) -> ze_command_queue_desc_t {
    tagged!(
        ze_command_queue_desc_t: ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        ordinal: engine.ordinal,
        flags: flags,
        mode: ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
        priority: engine.priority,
    )
}

impl Target {
    pub fn new_list(context: &ContextHandle, engine: Engine, in_order: bool) -> Result<Self> {
        let flags = if in_order { ZE_COMMAND_QUEUE_FLAG_IN_ORDER } else { 0 };
        let description = description(engine, flags);
        // SAFETY: the context and the device are live.
        let list = Object::create(|to| unsafe {
            ze!(zeCommandListCreateImmediate(context.get(), engine.device.get(), &description, to))
        })?;
        // The validation layer's lifetime check takes a new immediate list for a closed one, and
        // refuses every command until a reset.
        if layer::checks_lifetimes() {
            // SAFETY: the list is live and empty.
            unsafe { ze!(zeCommandListReset(list.get())) }?;
        }
        Ok(Self::List(list))
    }

    pub fn new_queue(context: &ContextHandle, engine: Engine) -> Result<Self> {
        let description = description(engine, 0);
        // SAFETY: the context and the device are live.
        let queue = Object::create(|to| unsafe {
            ze!(zeCommandQueueCreate?(context.get(), engine.device.get(), &description, to))
        })?;
        Ok(Self::Queue(CommandQueue::new(queue, context, engine)))
    }

    /// # Safety
    /// The handle is live, of this kind, and of the context and the engine's device.
    pub unsafe fn import(
        import: Import,
        kind: NativeKind,
        context: &ContextHandle,
        mut engine: Engine,
    ) -> Result<Self> {
        if kind == NativeKind::ImmediateList {
            // SAFETY: the caller's promise.
            return Ok(Self::List(unsafe { Object::import(import) }));
        }
        let ordinal = &raw mut engine.ordinal;
        // SAFETY: the caller's promise. Before Level Zero 1.9, the compute engines must be assumed.
        match unsafe { code!(zeCommandQueueGetOrdinal?(import.handle as _, ordinal)) } {
            ZE_RESULT_ERROR_UNSUPPORTED_FEATURE | ZE_RESULT_ERROR_UNSUPPORTED_VERSION => {}
            code => check("zeCommandQueueGetOrdinal", code)?,
        }
        // SAFETY: the caller's promise.
        Ok(Self::Queue(CommandQueue::new(unsafe { Object::import(import) }, context, engine)))
    }

    pub fn native(&self) -> NativeHandle {
        match self {
            Self::List(list) => list.native(),
            Self::Queue(queue) => queue.handle.native(),
        }
    }

    pub fn is_borrowed(&self) -> bool {
        match self {
            Self::List(list) => list.is_borrowed(),
            Self::Queue(queue) => queue.handle.is_borrowed(),
        }
    }

    pub fn adopt(&self, import: Import) {
        match self {
            Self::List(list) => list.adopt(import),
            Self::Queue(queue) => queue.handle.adopt(import),
        }
    }

    /// Submits what `append` puts in a list, as the stream's command of this number.
    #[inline]
    pub fn submit(
        &self,
        progress: &Progress,
        command: u64,
        append: impl FnOnce(ze_command_list_handle_t) -> Result,
    ) -> Result {
        match self {
            Self::List(list) => append(list.get()),
            Self::Queue(queue) => queue.submit(progress, command, append),
        }
    }

    /// Whether all its work completes within `timeout`. The caller has locked the stream.
    pub fn synchronize(&self, timeout: u64) -> Result<bool> {
        // SAFETY: the handle is live, and no other thread of ours uses it.
        unsafe {
            match self {
                Self::List(list) => ready!(zeCommandListHostSynchronize?(list.get(), timeout)),
                Self::Queue(it) => ready!(zeCommandQueueSynchronize?(it.handle.get(), timeout)),
            }
        }
    }
}

impl CommandQueue {
    fn new(
        handle: Object<_ze_command_queue_handle_t>,
        context: &ContextHandle,
        engine: Engine,
    ) -> Self {
        Self { lists: Mutex::default(), handle, engine, context: context.clone() }
    }

    /// A list may run on for a moment after its event, so it is used again only once the next
    /// command has completed.
    fn empty_list(&self, progress: &Progress) -> Result<ListHandle> {
        let spare = self.lists.lock().pop_front_if(|it| progress.has_completed(it.0 + 1));
        if let Some((_, list)) = spare {
            // SAFETY: the list is live and idle.
            return unsafe { ze!(zeCommandListReset(list.get())) }.map(|()| list);
        }
        new_regular_list(&self.context, self.engine)
    }

    fn submit(
        &self,
        progress: &Progress,
        command: u64,
        append: impl FnOnce(ze_command_list_handle_t) -> Result,
    ) -> Result {
        let list = self.empty_list(progress)?;
        append(list.get())?;
        // SAFETY: the list is live, and nobody else has it.
        unsafe { ze!(zeCommandListClose?(list.get())) }?;
        // SAFETY: it is closed and idle, and is kept until it has run.
        unsafe { self.execute(&mut [list.get()]) }?;
        self.lists.lock().push_back((command, list));
        Ok(())
    }

    /// # Safety
    /// The lists are closed and idle, and live until they have run.
    pub unsafe fn execute(&self, lists: &mut [ze_command_list_handle_t]) -> Result {
        let (queue, no_fence) = (self.handle.get(), ptr::null_mut());
        let (count, lists) = (lists.len() as u32, lists.as_mut_ptr());
        // SAFETY: the caller's promise.
        unsafe { ze!(zeCommandQueueExecuteCommandLists?(queue, count, lists, no_fence)) }
    }
}
