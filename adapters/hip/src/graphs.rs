//! How HIP spells the calls for graphs.

use std::ptr::null_mut;

use unirt_hip_sys::*;
use unirt_runtime::{Result, fail};
use unirt_stream::*;

use crate::{
    library::{Library, call},
    transfer::words_at_once,
};

/// HIP takes a module's function where it documents a host's.
fn kernel(launch: &Launch) -> hipKernelNodeParams {
    let sides = |[x, y, z]: [u32; 3]| dim3 { x, y, z };
    hipKernelNodeParams {
        func: launch.function as _,
        gridDim: sides(launch.grid),
        blockDim: sides(launch.group),
        sharedMemBytes: launch.local_memory,
        kernelParams: launch.arguments,
        extra: null_mut(),
    }
}

impl Graphs for Library {
    fn create_graph(&self) -> Result<Handle> {
        call!(self.hipGraphCreate(_, 0)).map(handle)
    }
    unsafe fn destroy_graph(&self, graph: Handle) -> Result {
        call!(self.hipGraphDestroy(graph as _))
    }
    unsafe fn add_node(&self, graph: Handle, after: &[Handle], task: Task) -> Result<Handle> {
        let (graph, (after, count)) = (graph as _, list(after));
        let node = match task {
            Task::Join => call!(self.hipGraphAddEmptyNode(_, graph, after, count)),
            Task::Graph(it) => {
                call!(self.hipGraphAddChildGraphNode(_, graph, after, count, it as _))
            }
            Task::Step(Step::Launch(launch)) => {
                call!(self.hipGraphAddKernelNode(_, graph, after, count, &kernel(launch)))
            }
            Task::Step(Step::Copy { to, from, size }) => {
                let (to, from, kind) = (to as _, from as _, hipMemcpyDefault);
                call!(self.hipGraphAddMemcpyNode1D(_, graph, after, count, to, from, size, kind))
            }
            Task::Step(Step::CopyRows(_)) => {
                fail!(ERROR_UNSUPPORTED_FEATURE, "a graph does not hold a copy of rows")
            }
            Task::Step(Step::Set { to, word, count: width }) => {
                if words_at_once(self, to, word, width)? < width {
                    fail!(ERROR_UNSUPPORTED_FEATURE, "a graph does not hold a fill of two mappings")
                }
                let (value, size) = word.parts();
                let (dst, pitch) = (to as _, width * size as usize);
                let set =
                    hipMemsetParams { dst, pitch, value, elementSize: size, width, height: 1 };
                call!(self.hipGraphAddMemsetNode(_, graph, after, count, &set))
            }
        };
        node.map(handle)
    }
    unsafe fn instantiate(&self, graph: Handle) -> Result<Handle> {
        call!(self.hipGraphInstantiateWithFlags(_, graph as _, 0)).map(handle)
    }
    unsafe fn destroy_executable(&self, executable: Handle) -> Result {
        call!(self.hipGraphExecDestroy(executable as _))
    }
    unsafe fn launch_graph(&self, stream: Handle, executable: Handle) -> Result {
        call!(self.hipGraphLaunch(executable as _, stream as _))
    }
    unsafe fn update_node(&self, executable: Handle, node: Handle, launch: &Launch) -> Result {
        call!(self.hipGraphExecKernelNodeSetParams(executable as _, node as _, &kernel(launch)))
    }
}
