//! Graphs that are captured from queues, and their executable forms.

use crate::graph::prelude::*;

/// The commands of one capture.
pub struct Graph<D: Driver> {
    contents: Mutex<Contents<D>>,
    pub context: Shared<Context<D>>,
    pub id: u64,
}
resource!(Graph, ExpGraphHandle);

struct Contents<D: Driver> {
    /// Made for the sake of the native handle.
    native: Option<Replay<D>>,
    nodes: Vec<Node<D>>,
    device: Shared<Device<D>>,
    /// The capture that is filling the graph.
    capture: Weak<Capture<D>>,
    callbacks: Vec<Notify>,
}

/// A graph that is ready to run.
pub struct Executable<D: Driver> {
    pub replay: Mutex<Replay<D>>,
    /// Its destruction callbacks may free what the commands use.
    _graph: Shared<Graph<D>>,
}
resource!(Executable, ExpExecutableGraphHandle);

impl<D: Driver> Graph<D> {
    pub fn new(context: &Object<Context<D>>) -> Shared<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let (native, nodes, capture, callbacks) = Default::default();
        let device = context.devices[0].clone();
        Shared::new(Self {
            contents: Contents { native, nodes, device, capture, callbacks }.into(),
            context: context.share(),
            id: NEXT_ID.fetch_add(1, Relaxed),
        })
    }

    pub fn capture(&self) -> Option<Arc<Capture<D>>> {
        self.contents.lock().capture.upgrade()
    }

    pub fn on_destruction(&self, callback: Notify) {
        self.contents.lock().callbacks.push(callback);
    }

    /// The vendor's handle of a copy of the graph.
    pub fn native(&self) -> Result<NativeHandle> {
        let mut contents = self.contents.lock();
        let native = contents.native.take().map_or_else(|| contents.instantiate(&self.context), Ok);
        contents.native.insert(native?).native(|graph| graph.native())
    }

    /// Shows the nodes, also while they are being captured.
    pub fn inspect<T>(&self, look: impl FnOnce(&[Node<D>]) -> T) -> T {
        match self.capture() {
            Some(capture) => capture.inspect(look),
            None => look(&self.contents.lock().nodes),
        }
    }
}

impl<D: Driver> Executable<D> {
    pub fn new(graph: Shared<Graph<D>>) -> Result<Self> {
        let replay = graph.contents.lock().instantiate(&graph.context)?;
        Ok(Self { replay: replay.into(), _graph: graph })
    }
}

impl<D: Driver> Contents<D> {
    fn instantiate(&self, context: &Object<Context<D>>) -> Result<Replay<D>> {
        let is_closed = self.capture.strong_count() == 0;
        require!(is_closed, ERROR_INVALID_OPERATION, "the graph is still being captured");
        Replay::new(
            Queue::internal(context, context.place_of(self.device.raw.native())?)?,
            self.nodes.clone(),
        )
    }
}

impl<D: Driver> Drop for Graph<D> {
    fn drop(&mut self) {
        self.contents.get_mut().callbacks.drain(..).for_each(|callback| callback());
    }
}

/// A graph, as a capture fills it.
pub struct Filled<D: Driver> {
    pub graph: Shared<Graph<D>>,
    /// It was made for the capture, and the application gets it only if that ends well.
    pub is_new: bool,
}

impl<D: Driver> Destination<D> for Filled<D> {
    fn handle(&self) -> ExpGraphHandle {
        self.graph.handle()
    }

    fn open(&self, capture: &Arc<Capture<D>>) -> Result {
        let mut contents = self.graph.contents.lock();
        let is_free = contents.capture.strong_count() == 0;
        require!(is_free, ERROR_INVALID_OPERATION, "the graph is being captured already");
        require!(contents.nodes.is_empty(), ERROR_INVALID_ARGUMENT, "the graph is not empty");
        contents.capture = Arc::downgrade(capture);
        Ok(())
    }

    fn close(&self, nodes: Vec<Node<D>>, device: Shared<Device<D>>) {
        let contents = &mut *self.graph.contents.lock();
        (contents.native, contents.capture) = (None, Weak::new());
        (contents.nodes, contents.device) = (nodes, device);
    }

    fn discard(&self) {
        if self.is_new {
            // The application may have got the graph by a query, and destroyed it.
            let _ = self.graph.release();
        }
    }
}
