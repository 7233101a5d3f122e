//! Graphs that are captured from queues, and their executable forms.

use std::{
    ffi::CStr,
    fmt::Write,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use ur_api::{Command as Kind, *};

use crate::{
    Api, Result,
    boundary::{Out, present},
    context::Context,
    device::Device,
    driver::{Driver, Notify},
    enqueue::Order,
    handle::{Object, Shared, resource},
    queue::Queue,
    record::{Capture, Node, Replay},
};

/// The commands of one capture.
pub struct Graph<D: Driver> {
    contents: Mutex<Contents<D>>,
    context: Shared<Context<D>>,
    id: u64,
}
resource!(Graph, ExpGraphHandle);

struct Contents<D: Driver> {
    /// Made for the sake of the native handle.
    native: Option<Replay<D>>,
    nodes: Vec<Node<D>>,
    device: Shared<Device<D>>,
    /// The capture that is filling the graph.
    capture: Weak<Capture<D>>,
    farewells: Vec<Notify>,
}

/// A graph that is ready to run.
pub struct Executable<D: Driver> {
    replay: Mutex<Replay<D>>,
    /// Its destruction callbacks may free what the commands use.
    _graph: Shared<Graph<D>>,
}
resource!(Executable, ExpExecutableGraphHandle);

impl<D: Driver> Graph<D> {
    fn new(context: &Object<Context<D>>) -> Shared<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let (native, nodes, capture, farewells) = Default::default();
        let device = context.devices[0].clone();
        Shared::new(Self {
            contents: Contents { native, nodes, device, capture, farewells }.into(),
            context: context.share(),
            id: NEXT_ID.fetch_add(1, Relaxed),
        })
    }

    /// Makes this the graph of a capture.
    pub fn open(&self, capture: &Arc<Capture<D>>) -> Result {
        let mut contents = self.contents.lock();
        let is_free = contents.capture.strong_count() == 0;
        require!(is_free, ERROR_INVALID_OPERATION, "the graph is being captured already");
        require!(contents.nodes.is_empty(), ERROR_INVALID_ARGUMENT, "the graph is not empty");
        contents.capture = Arc::downgrade(capture);
        Ok(())
    }

    /// Takes what its capture has gathered.
    pub fn close(&self, nodes: Vec<Node<D>>, device: Shared<Device<D>>) {
        let contents = &mut *self.contents.lock();
        (contents.native, contents.capture) = (None, Weak::new());
        (contents.nodes, contents.device) = (nodes, device);
    }

    fn capture(&self) -> Option<Arc<Capture<D>>> {
        self.contents.lock().capture.upgrade()
    }

    /// Shows the nodes, also while they are being captured.
    fn inspect<T>(&self, look: impl FnOnce(&[Node<D>]) -> T) -> T {
        match self.capture() {
            Some(capture) => capture.inspect(look),
            None => look(&self.contents.lock().nodes),
        }
    }
}

impl<D: Driver> Contents<D> {
    fn instantiate(&self, context: &Object<Context<D>>) -> Result<Replay<D>> {
        let is_closed = self.capture.strong_count() == 0;
        require!(is_closed, ERROR_INVALID_OPERATION, "the graph is still being captured");
        Replay::new(Queue::internal(context, context.index_of(&self.device)?)?, self.nodes.clone())
    }
}

impl<D: Driver> Drop for Graph<D> {
    fn drop(&mut self) {
        self.contents.get_mut().farewells.drain(..).for_each(|farewell| farewell());
    }
}

/// The nodes in Graphviz's language.
fn as_dot<D: Driver>(nodes: &[Node<D>]) -> String {
    let mut text = String::from("digraph {\n");
    for (index, Node { command, after, .. }) in nodes.iter().enumerate() {
        let label = match &command.kernel {
            Some(kernel) => kernel.name.to_string_lossy().into_owned(),
            None => format!("{:?}", command.kind),
        };
        let label = label.replace('\\', "\\\\").replace('"', "\\\"");
        let _ = writeln!(text, "  n{index} [label=\"{label}\"];");
        for earlier in after {
            let _ = writeln!(text, "  n{earlier} -> n{index};");
        }
    }
    text + "}\n"
}

impl<D: Driver> Api<D> {
    pub fn urGraphCreateExp(context: &Object<Context<D>>, out: Out<ExpGraphHandle>) -> Result {
        out.give(Graph::new(context).handle())
    }

    /// Ends a capture into the graph, if there is one.
    pub fn urGraphDestroyExp(graph: Shared<Graph<D>>) -> Result {
        graph.release()?;
        graph.capture().inspect(|capture| capture.abandon());
        Ok(())
    }

    pub fn urQueueBeginGraphCaptureExp(queue: &Object<Queue<D>>) -> Result {
        Capture::begin(queue, Graph::new(&queue.context), true)
    }

    pub fn urQueueBeginCaptureIntoGraphExp(
        queue: &Object<Queue<D>>,
        graph: Shared<Graph<D>>,
    ) -> Result {
        let is_same = graph.context.is(&queue.context);
        require!(is_same, ERROR_INVALID_GRAPH, "the graph is of another context than the queue");
        Capture::begin(queue, graph, false)
    }

    pub fn urQueueEndGraphCaptureExp(queue: &Object<Queue<D>>, out: Out<ExpGraphHandle>) -> Result {
        let Some(capture) = queue.capture() else {
            fail!(ERROR_COMMAND_LIST_NOT_CAPTURING, "the queue is not capturing")
        };
        require!(
            capture.began_on(queue),
            ERROR_INVALID_OPERATION,
            "only the queue that began a capture can end it"
        );
        capture.end()?;
        out.give(capture.graph.handle())
    }

    pub fn urQueueIsGraphCaptureEnabledExp(queue: &Object<Queue<D>>, out: Out<bool>) -> Result {
        out.give(queue.is_capturing())
    }

    pub fn urQueueGetGraphExp(queue: &Object<Queue<D>>, out: Out<ExpGraphHandle>) -> Result {
        let graph = queue.capture().map(|capture| capture.graph.handle());
        out.write(graph.unwrap_or(ExpGraphHandle::NULL));
        require!(graph.is_some(), ERROR_INVALID_OPERATION, "the queue is not capturing");
        Ok(())
    }

    pub fn urGraphIsEmptyExp(graph: &Object<Graph<D>>, out: Out<bool>) -> Result {
        out.give(graph.inspect(<[_]>::is_empty))
    }

    pub fn urGraphGetIdExp(graph: &Object<Graph<D>>, out: Out<u64>) -> Result {
        out.give(graph.id)
    }

    pub fn urGraphSetDestructionCallbackExp(
        graph: &Object<Graph<D>>,
        callback: ExpGraphDestructionCallback,
        data: *mut c_void,
    ) -> Result {
        let (callback, data) = (present(callback, "pfnCallback")?, data as usize);
        // SAFETY: UR has the application keep both valid until the callback has run.
        let farewell = move || unsafe { callback(data as *mut c_void) };
        graph.contents.lock().farewells.push(Box::new(farewell));
        Ok(())
    }

    pub fn urGraphDumpContentsExp(graph: &Object<Graph<D>>, path: &CStr) -> Result {
        let Ok(path) = path.to_str() else { fail!(ERROR_INVALID_VALUE, "{path:?} is not UTF-8") };
        std::fs::write(path, graph.inspect(as_dot))
            .map_err(|why| error!(ERROR_UNKNOWN, "{path:?} can't be written: {why}"))
    }

    /// The vendor's graph is a copy to look at: changes to it reach no executable graph.
    pub fn urGraphGetNativeHandleExp(graph: &Object<Graph<D>>, out: Out<NativeHandle>) -> Result {
        let mut contents = graph.contents.lock();
        let native =
            contents.native.take().map_or_else(|| contents.instantiate(&graph.context), Ok);
        out.give(contents.native.insert(native?).native(|graph| graph.native())?)
    }

    pub fn urGraphInstantiateGraphExp(
        graph: Shared<Graph<D>>,
        out: Out<ExpExecutableGraphHandle>,
    ) -> Result {
        let replay = graph.contents.lock().instantiate(&graph.context)?.into();
        out.give(Shared::publish(Executable { replay, _graph: graph }))
    }

    pub fn urGraphExecutableGraphDestroyExp(executable: Shared<Executable<D>>) -> Result {
        executable.release().map(drop)
    }

    pub fn urGraphExecutableGraphGetNativeHandleExp(
        executable: &Object<Executable<D>>,
        out: Out<NativeHandle>,
    ) -> Result {
        out.give(executable.replay.lock().native(|graph| graph.native_executable())?)
    }

    pub fn urEnqueueGraphExp(
        queue: &Object<Queue<D>>,
        executable: &Object<Executable<D>>,
        order: Order<D>,
    ) -> Result {
        executable.replay.lock().enqueue(queue, Kind::ENQUEUE_GRAPH_EXP, order)
    }
}
