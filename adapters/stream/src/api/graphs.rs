//! The steps that streams and graphs are made of, and a vendor's calls for graphs.

use unirt_runtime::prelude::*;

use super::Handle;

/// Rows of bytes to copy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "two addresses, each with the step between its rows")]
pub struct Rows {
    pub to: usize,
    pub to_pitch: usize,
    pub from: usize,
    pub from_pitch: usize,
    pub width: usize,
    pub count: usize,
}

/// A value that the driver can repeat over memory that is aligned for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "named by their size")]
pub enum Word {
    Byte(u8),
    Short(u16),
    Int(u32),
}

impl Word {
    /// Its value, and its size in bytes.
    pub fn parts(self) -> (u32, u32) {
        match self {
            Self::Byte(word) => (word.into(), 1),
            Self::Short(word) => (word.into(), 2),
            Self::Int(word) => (word, 4),
        }
    }
}

/// One grid of a kernel.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    /// The kernel.
    pub function: Handle,
    /// Work-groups along each side.
    pub grid: [u32; 3],
    /// Work-items along each side of one.
    pub group: [u32; 3],
    /// Bytes of dynamic local memory.
    pub local_memory: u32,
    /// Points at the address of each argument. The driver copies them at once.
    pub arguments: *mut *mut c_void,
    /// The size of each argument.
    pub sizes: &'a [usize],
}

/// What one node of a graph does, or one call adds to a stream.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Step<'a> {
    /// Runs a kernel.
    Launch(&'a Launch<'a>),
    /// Copies `size` bytes.
    Copy { to: usize, from: usize, size: usize },
    /// Copies rows.
    CopyRows(&'a Rows),
    /// Writes a word `count` times.
    Set { to: usize, word: Word, count: usize },
}

/// What a node of a graph does.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// Nothing but join the nodes that it follows.
    Join,
    /// A step.
    Step(Step<'a>),
    /// All that another graph has now.
    Graph(Handle),
}

/// The part of [`Api`](super::Api) for a device with [`graphs`](super::Features::graphs).
pub trait Graphs {
    /// An empty graph.
    fn create_graph(&self) -> Result<Handle>;
    /// Destroys a graph.
    unsafe fn destroy_graph(&self, graph: Handle) -> Result;
    /// Adds a node that follows some others, of which none is named twice.
    unsafe fn add_node(&self, graph: Handle, after: &[Handle], task: Task) -> Result<Handle>;
    /// The executable form of a graph.
    unsafe fn instantiate(&self, graph: Handle) -> Result<Handle>;
    /// Destroys an executable graph.
    unsafe fn destroy_executable(&self, executable: Handle) -> Result;
    /// Adds a run of an executable graph to a stream.
    unsafe fn launch_graph(&self, stream: Handle, executable: Handle) -> Result;
    /// Changes what an executable graph does for a kernel node of its graph.
    unsafe fn update_node(&self, executable: Handle, node: Handle, launch: &Launch) -> Result;
}
