//! Regular lists that are appended to immediate ones, and cooperative launches.

use super::*;

unsafe fn replay(on: usize, mut list: usize, signal: usize, waits: &mut [usize]) -> u32 {
    let (n, waits) = (waits.len() as u32, waits.as_mut_ptr());
    unsafe { zeCommandListImmediateAppendCommandListsExp(on, 1, &mut list, signal, n, waits) }
}

#[test]
fn an_appended_list_runs_between_its_waits_and_its_signal() {
    check(&[LAZY, UNTIDY], &["is not closed", "uses the command list"], || {
        let bench = Bench::new();
        let (cell, (_, kernel)) = (bench.cell(0), bench.add());
        let list = make!(zeCommandListCreate(bench.context, bench.devices[0], &zero()));
        ok!(set(kernel, 0, cell), set(kernel, 1, 2), zeKernelSetGroupSize(kernel, 1, 1, 1));
        ok!(launch(list, kernel));
        let (on, gate, end) = (bench.list(zero()), bench.event(), bench.event());
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, replay(on, list, end, &mut []));
        ok!(zeCommandListClose(list), replay(on, list, end, &mut [gate]));
        gives!(ZE_RESULT_NOT_READY, zeEventHostSynchronize(end, 20_000_000));
        gives!(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, replay(on, list, 0, &mut []));
        assert_eq!(unsafe { *cell }, 0);
        ok!(zeEventHostSignal(gate), zeEventHostSynchronize(end, FOR_EVER));
        assert_eq!(unsafe { *cell }, 2);
        ok!(replay(on, list, 0, &mut []), zeCommandListHostSynchronize(on, FOR_EVER));
        assert_eq!(unsafe { *cell }, 4);
    });
}

#[test]
fn a_cooperative_launch_has_at_most_the_suggested_groups() {
    check(&[UNTIDY], &["9 groups are to cooperate"], || {
        let bench = Bench::new();
        let (list, (_, kernel)) = (bench.list(zero()), bench.add());
        let cells: *mut _ = make!(zeMemAllocHost(bench.context, &zero(), 64, 0));
        unsafe { cells.cast::<[u32; 9]>().write([0; _]) };
        ok!(set(kernel, 0, cells), set(kernel, 1, 1), zeKernelSetGroupSize(kernel, 1, 1, 1));
        let most: u32 = make!(zeKernelSuggestMaxCooperativeGroupCount(kernel));
        let codes = [most + 1, most].map(|groups| unsafe {
            let count = ze_group_count_t { groupCountX: groups, groupCountY: 1, groupCountZ: 1 };
            zeCommandListAppendLaunchCooperativeKernel(list, kernel, &count, 0, 0, null_mut())
        });
        assert_eq!(codes, [ZE_RESULT_ERROR_INVALID_ARGUMENT, ZE_RESULT_SUCCESS]);
        ok!(zeCommandListHostSynchronize(list, FOR_EVER));
        assert_eq!(unsafe { *cells.cast::<[u32; 9]>() }, [1, 1, 1, 1, 1, 1, 1, 1, 0]);
    });
}
