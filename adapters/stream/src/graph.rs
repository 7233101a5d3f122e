//! Graphs. Their nodes are added one by one, since capturing a stream would fail whenever another
//! thread waits for the device, as freeing memory does.

use std::{
    any::Any,
    cell::{Cell, RefCell},
};

use crate::{Task, command, prelude::*};

/// A graph that can't run yet.
pub struct Draft {
    gpu: Device,
    handle: Handle,
}

impl Draft {
    pub fn new(gpu: Device) -> Result<Self> {
        require!(gpu.about.features.graphs, ERROR_UNSUPPORTED_FEATURE, "the driver has no graphs");
        Ok(Self { gpu, handle: gpu.with(|api| api.create_graph())? })
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // SAFETY: it is ours, and this is its last use.
        self.gpu.discard(|api| unsafe { api.destroy_graph(self.handle) });
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl OpenGraph for Draft {
    fn native(&self) -> NativeHandle {
        self.handle
    }
}

/// Turns the steps of one command into nodes, each after the one before.
struct Chain<'a> {
    draft: &'a Draft,
    after: &'a [Handle],
    nodes: RefCell<Vec<Handle>>,
}

impl Chain<'_> {
    /// # Safety
    /// As for [`Sink::add`].
    unsafe fn push(&self, task: Task) -> Result {
        let mut nodes = self.nodes.borrow_mut();
        let after = nodes.last().map_or(self.after, std::slice::from_ref);
        // SAFETY: the caller's promise, and the nodes are this graph's.
        let node = unsafe { self.gpu().api.add_node(self.draft.handle, after, task) }?;
        nodes.push(node);
        Ok(())
    }

    /// The nodes for some work: at least one, so that others can follow it.
    ///
    /// # Safety
    /// As for [`command::add`].
    unsafe fn of<D: Vendor>(self, work: &Work<D>) -> Result<Vec<Handle>> {
        // SAFETY: the caller's promise.
        unsafe {
            match *work {
                Work::Command(ref command) => command::add(&self, command),
                Work::Native(graph) => match (graph as &dyn Any).downcast_ref::<Draft>() {
                    Some(draft) => self.push(Task::Graph(draft.handle)),
                    None => fail!(ERROR_INVALID_VALUE, "the native graph is another driver's"),
                },
            }?;
            if self.nodes.borrow().is_empty() {
                self.push(Task::Join)?;
            }
        }
        Ok(self.nodes.take())
    }
}

impl Sink for Chain<'_> {
    fn gpu(&self) -> Device {
        self.draft.gpu
    }

    unsafe fn add(&self, step: Step) -> Result {
        // SAFETY: the caller's promise.
        unsafe { self.push(Task::Step(step)) }
    }
}

/// Puts the grids of a launch in the kernel nodes of an earlier one.
struct Rewrite<'a> {
    executable: &'a Executable,
    /// Those that are still to change.
    nodes: Cell<&'a [Handle]>,
}

impl Sink for Rewrite<'_> {
    fn gpu(&self) -> Device {
        self.executable.draft.gpu
    }

    unsafe fn add(&self, step: Step) -> Result {
        let (Step::Launch(launch), [node, rest @ ..]) = (step, self.nodes.get()) else {
            fail!(ERROR_UNSUPPORTED_FEATURE, "the launch needs more nodes than it had")
        };
        self.nodes.set(rest);
        // SAFETY: the caller's promise, and the node is of this graph.
        unsafe { self.gpu().api.update_node(self.executable.handle, *node, launch) }
    }
}

/// A graph that can run.
struct Executable {
    handle: Handle,
    /// An update names its nodes.
    draft: Draft,
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: it is ours, and this is its last use.
        self.draft.gpu.discard(|api| unsafe { api.destroy_executable(self.handle) });
    }
}

/// The commands of a command buffer.
pub struct Graph {
    executable: Executable,
    /// The vendor's nodes for each of the runtime's.
    nodes: Vec<Vec<Handle>>,
    /// The latest launch, where the driver may not keep apart a graph and its launches.
    latest: Option<Event>,
}

/// `None` for work that a stream may take although a graph does not, such as a copy of some shapes.
fn unless_declined<T>(result: Result<T>) -> Result<Option<T>> {
    let declines = |error: &Error| match error.status() {
        Status::ERROR_INVALID_VALUE => error.vendor_code() != 0,
        status => status == Status::ERROR_UNSUPPORTED_FEATURE,
    };
    result.map(Some).or_else(|error| if declines(&error) { Ok(None) } else { Err(error) })
}

impl Graph {
    /// # Safety
    /// The addresses in the nodes are valid now and whenever the graph runs.
    pub unsafe fn new<D: Vendor>(gpu: Device, given: &[Node<D>]) -> Result<Option<Self>> {
        unless_declined(gpu.with(|api| {
            let (draft, mut nodes) = (Draft::new(gpu)?, Vec::<Vec<Handle>>::new());
            for node in given {
                let after =
                    Vec::from_iter(node.after.iter().flat_map(|&at| nodes[at].last().copied()));
                let chain = Chain { draft: &draft, after: &after, nodes: RefCell::default() };
                // SAFETY: the caller's promise.
                nodes.push(unsafe { chain.of(&node.work) }?);
            }
            // SAFETY: the graph is live.
            let handle = unsafe { api.instantiate(draft.handle) }?;
            Ok(Self { executable: Executable { handle, draft }, nodes, latest: None })
        }))
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::Graph<D> for Graph {
    unsafe fn launch(
        &mut self,
        queue: &Queue,
        wait: &[&Event],
        want_event: bool,
    ) -> Result<Option<Event>> {
        let (api, executable) = (self.executable.draft.gpu.api, self.executable.handle);
        let launch = |stream: &Stream| {
            // SAFETY: both are live, and the caller vouches for the graph's addresses.
            stream.call(move |api, stream| unsafe { api.launch_graph(stream, executable) })
        };
        if api.facts().changes_running_graphs {
            return queue.run(wait, want_event, launch);
        }
        self.latest = queue.run(wait, true, launch)?;
        Ok(self.latest.clone().filter(|_| want_event))
    }

    unsafe fn update(&mut self, node: usize, launch: &Command<D>) -> Result<bool> {
        if self.latest.as_ref().is_some_and(Event::is_pending) {
            return Ok(false);
        }
        let rewrite = Rewrite { executable: &self.executable, nodes: Cell::new(&self.nodes[node]) };
        // SAFETY: the caller's promise.
        let added = rewrite.gpu().with(|_| unsafe { command::add(&rewrite, launch) });
        Ok(unless_declined(added)?.is_some() && rewrite.nodes.get().is_empty())
    }

    fn native(&self) -> NativeHandle {
        self.executable.draft.handle
    }

    fn native_executable(&self) -> NativeHandle {
        self.executable.handle
    }
}
