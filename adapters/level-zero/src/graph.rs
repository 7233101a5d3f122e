//! Graphs, as regular command lists that run in order.
//!
//! The driver may rewrite a list as it is submitted, so its last run must be over by then.

use std::any::Any;

use crate::{command, prelude::*, promise::Completion};

/// One regular list. If the application has filled it, several graphs may have it.
#[derive(Clone)]
pub struct List(Arc<Recording>);

struct Recording {
    state: Mutex<Use>,
    handle: Object<_ze_command_list_handle_t>,
}

#[derive(Default)]
struct Use {
    is_closed: bool,
    last_run: Option<Completion>,
}

impl List {
    pub fn new(context: &Arc<Shared>, device: Device) -> Result<Self> {
        require!(
            device.platform.has.graphs,
            ERROR_UNSUPPORTED_FEATURE,
            "a command list needs ZE_experimental_immediate_command_list_append, which the driver lacks"
        );
        let description = tagged!(
            ze_command_list_desc_t: ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
            commandQueueGroupOrdinal: device.compute_engine,
            flags: ZE_COMMAND_LIST_FLAG_IN_ORDER,
        );
        // SAFETY: the context and the device are live.
        let list = Object::create(|to| unsafe {
            ze!(zeCommandListCreate?(context.handle.get(), device.get(), &description, to))
        })?;
        Ok(Self(Arc::new(Recording { state: Mutex::default(), handle: list })))
    }

    fn get(&self) -> ze_command_list_handle_t {
        self.0.handle.get()
    }

    fn last_run(&self) -> Option<Completion> {
        self.0.state.lock().last_run.clone()
    }

    fn close(&self) -> Result {
        let mut state = self.0.state.lock();
        if !state.is_closed {
            // Lists start in order, but nothing says that one ends before the next starts.
            Ends::bare(self.get()).barrier()?;
            // SAFETY: the list is live and locked.
            unsafe { ze!(zeCommandListClose?(self.get())) }?;
            state.is_closed = true;
        }
        Ok(())
    }
}

// SAFETY: see `LevelZero`.
unsafe impl OpenGraph for List {
    fn native(&self) -> NativeHandle {
        self.get() as NativeHandle
    }
}

/// A list for each native node, and one for each stretch of commands between those. At least one.
pub struct Graph(Vec<List>);

impl Graph {
    /// # Safety
    /// The addresses in the nodes are valid now and whenever the graph runs.
    pub unsafe fn new(
        context: &Arc<Shared>,
        device: Device,
        nodes: &[Node<LevelZero>],
    ) -> Result<Option<Self>> {
        // A task needs a new event for each run, and Intel's driver may refuse a list that mixes
        // cooperative launches with others.
        let is_unfit = |node: &Node<_>| match node.work {
            Work::Command(Command::Launch { range, .. }) => range.cooperative,
            ref work => matches!(work, Work::Command(Command::HostTask(_))),
        };
        // A launch needs an event of its own to print in time, but a native node needs a graph.
        let prints = |node: &Node<LevelZero>| match node.work {
            Work::Command(Command::Launch { kernel, .. }) => kernel.may_print(device),
            _ => false,
        };
        let is_native = |node: &Node<_>| matches!(node.work, Work::Native(_));
        if !device.platform.has.graphs
            || nodes.iter().any(is_unfit)
            || nodes.iter().any(prints) && !nodes.iter().any(is_native)
        {
            return Ok(None);
        }
        let (mut lists, mut own) = (Vec::<List>::new(), None);
        for node in nodes {
            match node.work {
                Work::Command(Command::Marker) => {}
                Work::Command(ref command) => {
                    let list = match &mut own {
                        Some(list) => list,
                        none => none.insert(List::new(context, device)?),
                    };
                    // SAFETY: the caller's promise, and nobody else has the list yet.
                    unsafe { command::append(device, command, Ends::bare(list.get())) }?;
                }
                Work::Native(open) => {
                    let list = (open as &dyn Any).downcast_ref::<List>();
                    let is_new = |list: &&List| lists.iter().all(|it| it.get() != list.get());
                    let Some(list) = list.filter(is_new) else { return Ok(None) };
                    lists.extend(own.take().into_iter().chain([list.clone()]));
                }
            }
        }
        lists.extend(own);
        if lists.is_empty() {
            lists.push(List::new(context, device)?);
        }
        lists.iter().try_for_each(List::close)?;
        Ok(Some(Self(lists)))
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Graph<LevelZero> for Graph {
    fn is_busy(&self) -> bool {
        self.0.iter().filter_map(List::last_run).any(|run| run.is_pending())
    }

    unsafe fn launch(
        &mut self,
        queue: &Queue,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        self.0.iter().filter_map(List::last_run).try_for_each(|run| run.wait())?;
        let kept: SmallVec<[_; 4]> = self.0.iter().cloned().collect();
        let event = queue.append(wait, true, move |at| {
            let mut lists: SmallVec<[_; 4]> = kept.iter().map(List::get).collect();
            // SAFETY: the lists are closed and idle, and the runtime keeps the graph as it runs.
            unsafe { at.stream.add_lists(&mut lists, at.wait, at.wanted) }
        })?;
        for list in &self.0 {
            list.0.state.lock().last_run = event.as_ref().map(|event| event.completion.clone());
        }
        Ok(event.filter(|_| want_event))
    }

    fn native(&self) -> NativeHandle {
        self.0[0].native()
    }
}
