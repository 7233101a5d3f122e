//! Graphs, and the executables made of them, whose nodes run in any order that their edges allow.

use parking_lot::{Mutex, MutexGuard};
use unirt_sim_engine::{Handles, Signal, engine};

use super::Vendor;
use super::stream::{Stream, Work};
use crate::call::list;
use crate::error::{Code, Codes, Result, require};

/// A node's handle is its graph's, with the node's index in this many lower bits.
const INDEX_BITS: u32 = 24;

/// What a node does.
#[derive(Clone)]
pub enum Action {
    Nothing,
    Transfer(Work),
    Kernel(Work),
}

#[derive(Clone)]
struct Node {
    /// The indices of earlier nodes.
    after: Vec<usize>,
    action: Action,
}

struct Executable {
    /// The graph that it was made of.
    source: usize,
    nodes: Vec<Node>,
    last_launch: Option<Signal>,
}

static GRAPHS: Handles<Mutex<Vec<Node>>> = Handles::new("graph");
static EXECUTABLES: Handles<Mutex<Executable>> = Handles::new("executable graph");

/// Uses a graph or an executable, which two threads may not do at once.
fn with<T, U>(
    all: &Handles<Mutex<T>>,
    handle: usize,
    act: impl FnOnce(MutexGuard<'_, T>) -> Result<U>,
) -> Result<U> {
    let object = all.get(handle).map_err(Code::Value.as_cause())?;
    act(object
        .try_lock()
        .ok_or_else(|| Code::Value.because("another thread is using the graph"))?)
}

/// The index of one of a graph's first `count` nodes.
fn index_of(node: usize, graph: usize, count: usize) -> Result<usize> {
    let index = node.wrapping_sub(graph << INDEX_BITS);
    require!(index < count, Value, "{node:#x} is not a node of the graph");
    Ok(index)
}

pub fn create(vendor: Vendor, flags: u32) -> Result<usize> {
    require!(flags == 0, Value, "the flags must be 0");
    vendor.current()?.health().map(|()| GRAPHS.insert(Mutex::default()))
}

/// Its nodes go with it. Executables that were made of it go on.
pub fn destroy(graph: usize) -> Result {
    GRAPHS.remove(graph).map(drop).map_err(Code::Value.as_cause())
}

/// Where a new node goes: its graph, and the list of nodes that it follows.
#[derive(Clone, Copy)]
pub struct Place {
    graph: usize,
    after: *const usize,
    count: usize,
}

impl Place {
    /// # Safety
    /// `after` is null or has `count` handles, for as long as this lasts.
    pub unsafe fn new(graph: usize, after: usize, count: usize) -> Self {
        Self { graph, after: after as _, count }
    }

    /// Gives the handle of the new node.
    pub fn add(self, action: Action) -> Result<usize> {
        self.extend(|nodes, after| nodes.push(Node { after, action }))
    }

    /// Adds a copy of all that another graph has now.
    pub fn add_child(self, child: usize) -> Result<usize> {
        require!(child != self.graph, Value, "a graph cannot be its own child");
        let inner = with(&GRAPHS, child, |nodes| Ok(nodes.clone()))?;
        self.extend(|nodes, after| {
            let start = nodes.len();
            nodes.push(Node { after, action: Action::Nothing });
            nodes.extend(inner.into_iter().map(|Node { after, action }| {
                let after = after.into_iter().map(|index| start + 1 + index).chain([start]);
                Node { after: after.collect(), action }
            }));
            nodes.push(Node { after: (start..nodes.len()).collect(), action: Action::Nothing });
        })
    }

    fn extend(self, push: impl FnOnce(&mut Vec<Node>, Vec<usize>)) -> Result<usize> {
        let Self { graph, after, count } = self;
        // SAFETY: the promise to `new`.
        let after = unsafe { list(after, count) }?;
        with(&GRAPHS, graph, |mut nodes| {
            let after = after.iter().map(|&node| index_of(node, graph, nodes.len()));
            let mut after = after.collect::<Result<Vec<_>>>()?;
            after.sort_unstable();
            require!(after.is_sorted_by(|a, b| a < b), Value, "a dependency is given twice");
            push(&mut nodes, after);
            Ok((graph << INDEX_BITS) + nodes.len() - 1)
        })
    }
}

pub fn instantiate(vendor: Vendor, source: usize, flags: u64) -> Result<usize> {
    require!(flags == 0, Value, "the flags {flags:#x} are not simulated");
    vendor.current()?.health()?;
    let nodes = with(&GRAPHS, source, |nodes| Ok(nodes.clone()))?;
    Ok(EXECUTABLES.insert(Mutex::new(Executable { source, nodes, last_launch: None })))
}

/// Its launches go on.
pub fn destroy_executable(executable: usize) -> Result {
    EXECUTABLES.remove(executable).map(drop).map_err(Code::Value.as_cause())
}

/// Changes a kernel node for later launches.
pub fn update(executable: usize, node: usize, new: Work) -> Result {
    with(&EXECUTABLES, executable, |mut executable| {
        let Executable { source, nodes, .. } = &mut *executable;
        require!(GRAPHS.get(*source).is_ok(), Value, "the node went with its graph");
        let index = index_of(node, *source, nodes.len())?;
        let Action::Kernel(old) = &mut nodes[index].action else {
            return Err(Code::Value.because("the node is not a kernel's"));
        };
        require!(old.device == new.device, Value, "the new kernel is of another device");
        new.device.health().map(|()| *old = new)
    })
}

/// Runs an executable after the stream's earlier commands, and after its own last launch.
pub fn launch(executable: usize, stream: Stream) -> Result {
    stream.device.must_be_current("stream")?;
    with(&EXECUTABLES, executable, |mut executable| {
        let Executable { nodes, last_launch, .. } = &mut *executable;
        // CUDA's nodes have contexts of their own. HIP's have only the stream's device.
        let mut works = nodes.iter().filter_map(|node| node.action.work());
        let is_at_home =
            stream.device.vendor.pick(true, works.all(|it| it.device == stream.device));
        require!(is_at_home, Value, "the graph was made for another device");
        let done = stream.append(|mut earlier| {
            earlier.extend(last_launch.take());
            let mut ends = Vec::<Signal>::new();
            for Node { after, action } in &*nodes {
                let after = after.iter().map(|&index| ends[index].clone());
                let after = after.chain(earlier.iter().cloned()).collect();
                ends.push(match action.work() {
                    Some(work) => work.clone().submit(after),
                    None => engine().scheduler.submit(after, || ()),
                });
            }
            engine().scheduler.submit([earlier, ends].concat(), || ())
        })?;
        *last_launch = Some(done);
        Ok(())
    })
}

impl Action {
    fn work(&self) -> Option<&Work> {
        match self {
            Self::Nothing => None,
            Self::Transfer(work) | Self::Kernel(work) => Some(work),
        }
    }
}
