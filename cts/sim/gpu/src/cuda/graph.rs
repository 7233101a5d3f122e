//! CUDA's graphs.

use unirt_cuda_sys::*;

use super::{VENDOR, device_of, side, stream};
use crate::call::{Out, given};
use crate::error::{Result, require};
use crate::model::graph::{self, Action, Place};
use crate::model::launch::Launch;
use crate::model::memory;
use crate::model::stream::Work;

pub fn cuGraphCreate(graph: Out<CUgraph>, flags: u32) -> Result {
    graph.make(|| Ok(graph::create(VENDOR, flags)? as _))
}

pub fn cuGraphDestroy(graph: usize) -> Result {
    graph::destroy(graph)
}

node_functions! {
    CUgraphNode;
    fn cuGraphAddEmptyNode(place) = place.add(Action::Nothing);
    fn cuGraphAddChildGraphNode(place, child: usize) = place.add_child(child);
    fn cuGraphAddKernelNode_v2(place, node: Option<&CUDA_KERNEL_NODE_PARAMS>) =
        // SAFETY: the caller's lists are as CUDA asks.
        place.add(Action::Kernel(unsafe { kernel(given(node)?) }?));
    fn cuGraphAddMemcpyNode(place, node: Option<&CUDA_MEMCPY3D>, context: usize) =
        // SAFETY: the caller keeps pageable memory valid.
        place.add(Action::Transfer(unsafe { copy(given(node)?, context) }?));
    fn cuGraphAddMemsetNode(place, node: Option<&CUDA_MEMSET_NODE_PARAMS>, context: usize) = {
        let &CUDA_MEMSET_NODE_PARAMS { dst, pitch, value, elementSize, width, height } = given(node)?;
        let (device, rows) = (device_of(context)?, [width, height, pitch]);
        place.add(Action::Transfer(memory::fill_node(device, dst as _, value, elementSize, rows)?))
    };
}

unsafe fn kernel(node: &CUDA_KERNEL_NODE_PARAMS) -> Result<Work> {
    VENDOR.current()?;
    let launch = Launch {
        kernel: node.func as _,
        grid: [node.gridDimX, node.gridDimY, node.gridDimZ],
        block: [node.blockDimX, node.blockDimY, node.blockDimZ],
        shared: node.sharedMemBytes,
        each: node.kernelParams,
        extra: node.extra,
        is_cooperative: false,
    };
    // SAFETY: the caller's promise.
    unsafe { launch.prepare() }
}

unsafe fn copy(c: &CUDA_MEMCPY3D, context: usize) -> Result<Work> {
    let is_clear = c.srcLOD == 0 && c.dstLOD == 0 && c.reserved0.is_null() && c.reserved1.is_null();
    require!(is_clear, Value, "a level of detail or a reserved field is set");
    let extent = [c.WidthInBytes, c.Height, c.Depth];
    let to = (c.dstMemoryType, c.dstHost as _, c.dstDevice);
    let to = side(to, [c.dstXInBytes, c.dstY, c.dstZ], [c.dstPitch, c.dstHeight], extent)?;
    let from = (c.srcMemoryType, c.srcHost as _, c.srcDevice);
    let from = side(from, [c.srcXInBytes, c.srcY, c.srcZ], [c.srcPitch, c.srcHeight], extent)?;
    // SAFETY: the caller's promise.
    unsafe { memory::copy_node(device_of(context)?, to, from, extent) }
}

pub fn cuGraphInstantiateWithFlags(made: Out<CUgraphExec>, graph: usize, flags: u64) -> Result {
    made.make(|| Ok(graph::instantiate(VENDOR, graph, flags)? as _))
}

pub fn cuGraphExecDestroy(executable: usize) -> Result {
    graph::destroy_executable(executable)
}

pub fn cuGraphLaunch(executable: usize, on: usize) -> Result {
    graph::launch(executable, stream(on)?)
}

pub unsafe fn cuGraphExecKernelNodeSetParams_v2(
    executable: usize,
    node: usize,
    new: Option<&CUDA_KERNEL_NODE_PARAMS>,
) -> Result {
    // SAFETY: the caller's lists are as CUDA asks.
    graph::update(executable, node, unsafe { kernel(given(new)?) }?)
}
