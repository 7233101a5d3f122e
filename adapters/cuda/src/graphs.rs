//! How CUDA spells the calls for graphs.

use unirt_cuda_sys::*;
use unirt_runtime::Result;
use unirt_stream::*;

use crate::library::Library;

fn kernel(launch: &Launch) -> CUDA_KERNEL_NODE_PARAMS {
    let Launch { function, grid, group, local_memory, arguments, .. } = *launch;
    CUDA_KERNEL_NODE_PARAMS {
        func: function as _,
        gridDimX: grid[0],
        gridDimY: grid[1],
        gridDimZ: grid[2],
        blockDimX: group[0],
        blockDimY: group[1],
        blockDimZ: group[2],
        sharedMemBytes: local_memory,
        kernelParams: arguments,
        ..Default::default()
    }
}

fn slice(rows: &Rows) -> CUDA_MEMCPY3D {
    CUDA_MEMCPY3D {
        srcMemoryType: CU_MEMORYTYPE_UNIFIED,
        srcDevice: rows.from as _,
        srcPitch: rows.from_pitch,
        srcHeight: rows.count,
        dstMemoryType: CU_MEMORYTYPE_UNIFIED,
        dstDevice: rows.to as _,
        dstPitch: rows.to_pitch,
        dstHeight: rows.count,
        WidthInBytes: rows.width,
        Height: rows.count,
        Depth: 1,
        ..Default::default()
    }
}

impl Graphs for Library {
    fn create_graph(&self) -> Result<Handle> {
        call!(self.cuGraphCreate(_, 0)).map(handle)
    }
    unsafe fn destroy_graph(&self, graph: Handle) -> Result {
        call!(self.cuGraphDestroy(graph as _))
    }
    unsafe fn add_node(&self, graph: Handle, after: &[Handle], task: Task) -> Result<Handle> {
        let (graph, (after, count), context) = (graph as _, list(after), self.current()? as _);
        let copy =
            |rows| call!(self.cuGraphAddMemcpyNode(_, graph, after, count, &slice(rows), context));
        let node = match task {
            Task::Join => call!(self.cuGraphAddEmptyNode(_, graph, after, count)),
            Task::Graph(it) => {
                call!(self.cuGraphAddChildGraphNode(_, graph, after, count, it as _))
            }
            Task::Step(Step::Launch(launch)) => {
                call!(self.cuGraphAddKernelNode_v2(_, graph, after, count, &kernel(launch)))
            }
            Task::Step(Step::Copy { to, from, size }) => {
                copy(&Rows { to, to_pitch: size, from, from_pitch: size, width: size, count: 1 })
            }
            Task::Step(Step::CopyRows(rows)) => copy(rows),
            Task::Step(Step::Set { to, word, count: width }) => {
                let (value, size) = word.parts();
                let set = CUDA_MEMSET_NODE_PARAMS {
                    dst: to as _,
                    pitch: 0,
                    value,
                    elementSize: size,
                    width,
                    height: 1,
                };
                call!(self.cuGraphAddMemsetNode(_, graph, after, count, &set, context))
            }
        };
        node.map(handle)
    }
    unsafe fn instantiate(&self, graph: Handle) -> Result<Handle> {
        call!(self.cuGraphInstantiateWithFlags(_, graph as _, 0)).map(handle)
    }
    unsafe fn destroy_executable(&self, executable: Handle) -> Result {
        call!(self.cuGraphExecDestroy(executable as _))
    }
    unsafe fn launch_graph(&self, stream: Handle, executable: Handle) -> Result {
        call!(self.cuGraphLaunch(executable as _, stream as _))
    }
    unsafe fn update_node(&self, executable: Handle, node: Handle, launch: &Launch) -> Result {
        call!(self.cuGraphExecKernelNodeSetParams_v2(executable as _, node as _, &kernel(launch)))
    }
}
