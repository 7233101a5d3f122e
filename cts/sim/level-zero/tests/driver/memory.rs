//! Virtual memory, and allocations that processes share.

use super::*;

const PAGE: usize = 64 << 10;

#[test]
fn a_mapping_has_only_the_rights_it_is_given_and_keeps_its_physical_memory() {
    let findings = ["not whole pages", "no ReadWrite access", "uses the memory", "still mapped"];
    check(&[LAZY, UNTIDY], &[&findings[..], &["in no live allocation"]].concat(), || {
        let bench = Bench::new();
        let (context, list, cell) = (bench.context, bench.list(zero()), bench.cell(0));
        let odd = unsafe { zeVirtualMemReserve(context, null(), 33 * PAGE, &mut null_mut()) };
        assert_eq!(odd, ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
        let first: *mut _ = make!(zeVirtualMemReserve(context, null(), 2 * PAGE));
        let (second, mut desc) =
            (first.wrapping_add(PAGE), ze_physical_mem_desc_t { size: PAGE, ..zero() });
        let pages = make!(zePhysicalMemCreate(context, bench.devices[0], &mut desc));
        let read_only = ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY;
        ok!(zeVirtualMemMap(context, first, PAGE, pages, 0, read_only));
        let twice = unsafe { zeVirtualMemMap(context, second, PAGE, pages, 0, read_only) };
        assert_eq!(twice, ZE_RESULT_ERROR_INVALID_ARGUMENT);
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, fill(list, first.cast(), &[1], 0));
        let both = ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE;
        ok!(zeVirtualMemSetAccessAttribute(context, first, PAGE, both));
        let mut seen = 0;
        let alike = make!(zeVirtualMemGetAccessAttribute(context, first, 2 * PAGE, &mut seen));
        assert_eq!((seen, alike), (both, PAGE));
        ok!(fill(list, first.cast(), &[1], 0), zeCommandListAppendBarrier(list, 0, 0, null_mut()));
        gives!(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, zeVirtualMemUnmap(context, first, PAGE));
        ok!(zeCommandListHostSynchronize(list, FOR_EVER), zeVirtualMemUnmap(context, first, PAGE));
        ok!(zeVirtualMemMap(context, second, PAGE, pages, 0, read_only));
        ok!(copy(list, cell, second.cast(), 0), zeCommandListHostSynchronize(list, FOR_EVER));
        assert_eq!(unsafe { *cell }, 0x0101_0101);
        gives!(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, zePhysicalMemDestroy(context, pages));
        ok!(zeVirtualMemFree(context, first, 2 * PAGE), zePhysicalMemDestroy(context, pages));
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, copy(list, cell, first.cast(), 0));
    });
}

#[test]
fn an_opened_handle_shows_the_same_memory_and_is_closed_rather_than_freed() {
    check(&[UNTIDY], &["no such allocation"], || {
        let bench = Bench::new();
        let (context, device, cell) = (bench.context, bench.devices[0], bench.cell(7));
        let mut handle = zero();
        ok!(zeMemGetIpcHandle(context, cell.cast(), &mut handle));
        let opened: *mut _ = make!(zeMemOpenIpcHandle(context, device, handle, 0));
        assert_ne!(opened.cast(), cell);
        assert_eq!(unsafe { (opened.cast::<u32>().replace(8), *cell) }, (7, 8));
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, zeMemFree(context, opened));
        ok!(zeMemCloseIpcHandle(context, opened), zeMemFree(context, cell.cast()));
        let stale = unsafe { zeMemOpenIpcHandle(context, device, handle, 0, &mut null_mut()) };
        assert_eq!(stale, ZE_RESULT_ERROR_INVALID_ARGUMENT);
    });
}
