//! Graphs, cooperative launches and waits for a value.

use super::*;

fn graph() -> CUgraph {
    make!(cuGraphCreate(0))
}

/// Calls `act` with a node that has `put` write 7 to a cell, and spoils its parameters afterwards.
fn with_put<T>(
    func: CUfunction,
    to: CUdeviceptr,
    act: impl Fn(&CUDA_KERNEL_NODE_PARAMS) -> T,
) -> T {
    let mut values = [to, 7];
    let mut each = values.each_mut().map(|value| std::ptr::from_mut(value).cast::<c_void>());
    let mut node =
        CUDA_KERNEL_NODE_PARAMS { func, kernelParams: each.as_mut_ptr(), ..Default::default() };
    [node.gridDimX, node.gridDimY, node.gridDimZ] = [1; 3];
    [node.blockDimX, node.blockDimY, node.blockDimZ] = [1; 3];
    let answer = act(&node);
    unsafe { each[1].cast::<u64>().write_volatile(0) };
    answer
}

fn add_fill(graph: CUgraph, after: &[CUgraphNode], dst: CUdeviceptr, value: u32) -> CUgraphNode {
    let fill =
        CUDA_MEMSET_NODE_PARAMS { dst, pitch: 0, value, elementSize: 4, width: 1, height: 1 };
    make!(cuGraphAddMemsetNode(graph, after.as_ptr(), after.len(), &fill, enter(0)))
}

#[test]
fn nodes_keep_to_their_edges_and_to_no_other_order() {
    check(&[LAZY, UNTIDY], &[], || {
        enter(0);
        let (outer, inner, on, chained, raced) = (graph(), graph(), stream(), cell(), cell());
        add_fill(inner, &[], chained, 2);
        let first = add_fill(outer, &[], chained, 1);
        let child = make!(cuGraphAddChildGraphNode(outer, &first, 1, inner));
        add_fill(outer, &[child], chained, 3);
        add_fill(inner, &[], chained, 9);
        (1..=2).for_each(|value| _ = add_fill(outer, &[], raced, value));
        let executable = make!(cuGraphInstantiateWithFlags(outer, 0));
        let winners = std::collections::BTreeSet::from_iter((0..64).map(|_| {
            ok!(cuGraphLaunch(executable, on), cuStreamSynchronize(on));
            assert_eq!(value(chained), 3);
            value(raced)
        }));
        assert_eq!(winners, [1, 2].into());
    });
}

#[test]
fn launches_of_an_executable_are_ordered_and_keep_the_parameters_they_had() {
    check(&[LAZY, UNTIDY], &[], || {
        enter(0);
        let (graph, put, cells, last) = (graph(), kernel(), [cell(), cell()], stream());
        let node =
            with_put(put, cells[0], |it| make!(cuGraphAddKernelNode_v2(graph, null(), 0, it)));
        let executable = make!(cuGraphInstantiateWithFlags(graph, 0));
        ok!(cuGraphLaunch(executable, stream()));
        with_put(put, cells[1], |it| ok!(cuGraphExecKernelNodeSetParams_v2(executable, node, it)));
        ok!(cuGraphLaunch(executable, last), cuGraphExecDestroy(executable));
        assert!(!cells.map(value).contains(&7));
        ok!(cuStreamSynchronize(last));
        assert_eq!(cells.map(value), [7, 7]);
    });
}

#[test]
fn bad_edges_and_updates_are_refused_and_graphs_are_counted() {
    let findings = [
        "given twice",
        "not a node of the graph",
        "not a kernel's",
        "went with its graph",
        "leaked 1 executable graph",
        "leaked 1 graph",
    ];
    check(&[], &findings, || {
        enter(0);
        let (graph, other, put) = (graph(), graph(), kernel());
        let empty: CUgraphNode = make!(cuGraphAddEmptyNode(graph, null(), 0));
        let executable = make!(cuGraphInstantiateWithFlags(graph, 0));
        let update = || {
            with_put(put, 0, |it| unsafe {
                cuGraphExecKernelNodeSetParams_v2(executable, empty, it)
            })
        };
        gives!(
            CUDA_ERROR_INVALID_VALUE,
            cuGraphAddEmptyNode(&mut null_mut(), graph, [empty; 2].as_ptr(), 2),
            cuGraphAddEmptyNode(&mut null_mut(), other, &empty, 1)
        );
        assert_eq!(update(), CUDA_ERROR_INVALID_VALUE);
        ok!(cuGraphDestroy(graph));
        assert_eq!(update(), CUDA_ERROR_INVALID_VALUE);
        ok!(cuModuleUnload(make!(cuFuncGetModule(put))));
    });
}

#[test]
fn the_blocks_of_a_cooperative_launch_meet_if_they_fit() {
    check(&[UNTIDY], &["can run at once"], || {
        enter(0);
        let meet = function(
            r#"extern "C" __global__ void meet(unsigned *count) {
                atomicAdd(count, 1);
                while (atomicAdd(count, 0) < gridDim.x * blockDim.x) {}
            }"#,
            c"meet",
        );
        let each: i32 = make!(cuOccupancyMaxActiveBlocksPerMultiprocessor(meet, 4, 0));
        let units: i32 = make!(cuDeviceGetAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
        let (most, on, count) = ((each * units) as u32, stream(), cell());
        let launch = |blocks| unsafe {
            let each = &mut (&raw const count).cast_mut().cast();
            cuLaunchCooperativeKernel(meet, blocks, 1, 1, 4, 1, 1, 0, on, each)
        };
        ok!(cuMemsetD32Async(count, 0, 1, on));
        assert_eq!([most + 1, most].map(launch), [CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 0]);
        ok!(cuStreamSynchronize(on));
        assert!(most > 1 && value(count) == 4 * most);
    });
}

#[test]
fn a_stream_waits_for_a_value_that_may_have_wrapped() {
    check(&[UNTIDY], &["managed"], || {
        enter(0);
        let (on, at): (_, *mut c_void) = (stream(), make!(cuMemHostAlloc(4, 0)));
        let word = unsafe { AtomicU32::from_ptr(at.cast()) };
        word.store(u32::MAX - 1, SeqCst);
        gives!(CUDA_ERROR_INVALID_VALUE, cuStreamWaitValue32_v2(on, cell(), 0, 0));
        ok!(cuStreamWaitValue32_v2(on, at as _, u32::MAX, CU_STREAM_WAIT_VALUE_GEQ));
        for _ in 0..10 {
            gives!(CUDA_ERROR_NOT_READY, cuStreamQuery(on));
            thread::sleep(std::time::Duration::from_millis(1));
        }
        word.store(1, SeqCst);
        ok!(cuStreamSynchronize(on));
    });
}
