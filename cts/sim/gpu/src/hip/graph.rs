//! HIP's graphs. A node is for the device that is current when it is added.

use unirt_hip_sys::*;

use super::{VENDOR, directed, stream};
use crate::call::{Out, given};
use crate::error::Result;
use crate::model::graph::{self, Action, Place};
use crate::model::launch::Launch;
use crate::model::memory::{self, Side};
use crate::model::stream::Work;

pub fn hipGraphCreate(graph: Out<hipGraph_t>, flags: u32) -> Result {
    graph.make(|| Ok(graph::create(VENDOR, flags)? as _))
}

pub fn hipGraphDestroy(graph: usize) -> Result {
    graph::destroy(graph)
}

node_functions! {
    hipGraphNode_t;
    fn hipGraphAddEmptyNode(place) = place.add(Action::Nothing);
    fn hipGraphAddChildGraphNode(place, child: usize) = place.add_child(child);
    fn hipGraphAddKernelNode(place, node: Option<&hipKernelNodeParams>) =
        // SAFETY: the caller's lists are as HIP asks.
        place.add(Action::Kernel(unsafe { kernel(given(node)?) }?));
    fn hipGraphAddMemcpyNode1D(place, to: usize, from: usize, size: usize, kind: u32) = {
        let (to, from) = directed(Side::at(to), Side::at(from), kind)?;
        // SAFETY: the caller keeps pageable memory valid.
        let copy = unsafe { memory::copy_node(VENDOR.current()?, to, from, [size, 1, 1]) };
        place.add(Action::Transfer(copy?))
    };
    fn hipGraphAddMemsetNode(place, node: Option<&hipMemsetParams>) = {
        let &hipMemsetParams { dst, elementSize, height, pitch, value, width } = given(node)?;
        let (device, rows) = (VENDOR.current()?, [width, height, pitch]);
        place.add(Action::Transfer(memory::fill_node(device, dst as _, value, elementSize, rows)?))
    };
}

unsafe fn kernel(node: &hipKernelNodeParams) -> Result<Work> {
    let [grid, block] = [node.gridDim, node.blockDim].map(|dim3 { x, y, z }| [x, y, z]);
    let (kernel, shared) = (node.func as _, node.sharedMemBytes);
    let (each, extra) = (node.kernelParams, node.extra);
    let launch = Launch { kernel, grid, block, shared, each, extra, is_cooperative: false };
    // SAFETY: the caller's promise.
    let work = unsafe { launch.prepare() }?;
    work.device.must_be_current("kernel").map(|()| work)
}

pub fn hipGraphInstantiateWithFlags(made: Out<hipGraphExec_t>, graph: usize, flags: u64) -> Result {
    made.make(|| Ok(graph::instantiate(VENDOR, graph, flags)? as _))
}

pub fn hipGraphExecDestroy(executable: usize) -> Result {
    graph::destroy_executable(executable)
}

pub fn hipGraphLaunch(executable: usize, on: usize) -> Result {
    graph::launch(executable, stream(on)?)
}

pub unsafe fn hipGraphExecKernelNodeSetParams(
    executable: usize,
    node: usize,
    new: Option<&hipKernelNodeParams>,
) -> Result {
    // SAFETY: the caller's lists are as HIP asks.
    graph::update(executable, node, unsafe { kernel(given(new)?) }?)
}
