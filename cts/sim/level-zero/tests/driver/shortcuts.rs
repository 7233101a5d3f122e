//! What Intel's driver does of its own accord to copies and events.

use super::*;

const IN_ORDER: u32 = ZE_COMMAND_QUEUE_FLAG_IN_ORDER;
const WORDS: usize = 1024;
const SIZE: usize = 4 * WORDS;

#[test]
fn a_pageable_source_is_read_during_the_append_unless_there_is_an_event_to_wait_for() {
    check(&[LAZY, UNTIDY], &[], || {
        let bench = Bench::new();
        let list = bench.list(ze_command_queue_desc_t { flags: IN_ORDER, ..zero() });
        let to: *mut _ = make!(zeMemAllocHost(bench.context, &zero(), SIZE, 0));
        let mut signalled = bench.event();
        ok!(zeEventHostSignal(signalled));
        for (waits, expected) in [(0, 1), (1, 2)] {
            let (mut from, mut gate) = ([1_u32; WORDS], bench.event());
            let start = from.as_mut_ptr();
            ok!(zeCommandListAppendWaitOnEvents(list, 1, &mut gate));
            ok!(zeCommandListAppendMemoryCopy(
                list,
                to,
                start.cast(),
                SIZE,
                0,
                waits,
                &mut signalled
            ));
            unsafe { start.write(2) };
            ok!(zeEventHostSignal(gate), zeCommandListHostSynchronize(list, FOR_EVER));
            assert_eq!(unsafe { *to.cast::<u32>() }, expected);
        }
    });
}

#[test]
fn a_short_copy_from_a_device_has_ended_when_its_append_returns() {
    check(&[LAZY, UNTIDY], &[], || {
        let bench = Bench::new();
        let list = bench.list(ze_command_queue_desc_t { flags: IN_ORDER, ..zero() });
        let cell: *mut _ = make!(zeMemAllocDevice(bench.context, &zero(), 4, 0, bench.devices[0]));
        let mut seen = 0;
        ok!(fill(list, cell.cast(), &[1], 0), copy(list, &mut seen, cell.cast(), 0));
        assert_eq!(seen, 0x0101_0101);
    });
}

#[test]
fn the_host_cannot_signal_an_event_that_an_in_order_list_has() {
    check(&[UNTIDY], &["made the event counter-based", "no command signals it"], || {
        let bench = Bench::new();
        let used = |flags| {
            let (list, event) =
                (bench.list(ze_command_queue_desc_t { flags, ..zero() }), bench.event());
            ok!(
                fill(list, bench.cell(0), &[1], event),
                zeCommandListHostSynchronize(list, FOR_EVER)
            );
            ok!(zeEventHostReset(event));
            (list, event)
        };
        ok!(zeEventHostSignal(used(0).1));
        let (list, mut event) = used(IN_ORDER);
        gives!(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, zeEventHostSignal(event));
        gives!(
            ZE_RESULT_ERROR_INVALID_ARGUMENT,
            zeCommandListAppendWaitOnEvents(list, 1, &mut event)
        );
    });
}

#[test]
fn a_wait_for_the_host_holds_up_the_lists_that_share_its_hardware_queue() {
    check(&[UNTIDY, ("UNIRT_SIM_QUEUES", "off")], &[], || {
        let bench = Bench::new();
        let (first, second, mut gate) = (bench.list(zero()), bench.list(zero()), bench.event());
        ok!(zeCommandListAppendWaitOnEvents(first, 1, &mut gate));
        ok!(fill(second, bench.cell(0), &[1], 0));
        gives!(ZE_RESULT_NOT_READY, zeCommandListHostSynchronize(second, 20_000_000));
        ok!(zeEventHostSignal(gate), zeCommandListHostSynchronize(second, FOR_EVER));
    });
}
