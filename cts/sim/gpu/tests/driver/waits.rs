//! Calls that wait for work which they were not given, as the real ones do.

use super::*;

/// Whether a fill on a new stream has run once `call` has returned. Nothing else would hurry it.
fn waits(call: impl FnOnce(CUstream)) -> bool {
    let (on, filled) = (stream(), cell());
    ok!(cuMemsetD32Async(filled, 7, 1, on));
    call(on);
    let has_run = value(filled) == 7;
    ok!(cuStreamSynchronize(on));
    has_run
}

#[test]
fn a_copy_with_pageable_memory_waits_for_a_busy_stream() {
    check(&[LAZY, UNTIDY], &[], || {
        enter(0);
        let (device, pinned) = (make!(cuMemAlloc_v2(4)), make!(cuMemHostAlloc(4, 0)) as usize);
        let mut word = 0_u32;
        let pageable = &raw mut word as CUdeviceptr;
        // CUDA chooses at random how it copies.
        for (to, from) in [(device, pageable), (pageable, device)].repeat(20) {
            assert!(waits(|on| ok!(cuMemcpyAsync(to, from, 4, on))));
            let any = hip::hipMemcpyDefault;
            assert!(waits(|on| ok!(hipMemcpyAsync(to as _, from as _, 4, any, on as _))));
        }
        assert!(!waits(|on| ok!(cuMemcpyAsync(device, pinned as _, 4, on))));
    });
}

#[test]
fn a_free_a_load_or_an_unload_waits_for_every_stream_of_the_device() {
    check(&[LAZY, UNTIDY], &[], || {
        enter(0);
        let device = || make!(cuMemAlloc_v2(4));
        let pinned = || make!(cuMemHostAlloc(4, 0));
        let module = || make!(cuFuncGetModule(kernel()));
        assert!(waits(|_| ok!(cuMemFree_v2(device()))));
        assert!(waits(|_| ok!(cuMemFree_v2(cell()))));
        assert!(waits(|_| ok!(cuMemFreeHost(pinned()))));
        let first = module();
        assert!(waits(|_| _ = module()));
        assert!(waits(|_| ok!(cuModuleUnload(first))));
        assert!(waits(|_| ok!(hipFree(device() as _))));
        assert!(waits(|_| ok!(hipHostFree(pinned()))));
        assert!(!waits(|_| _ = (device(), pinned())));
    });
}

#[test]
fn hip_waits_to_prefetch_and_to_copy_within_managed_memory() {
    check(&[LAZY, UNTIDY], &[], || {
        enter(0);
        let (from, to, any) = (cell(), cell(), hip::hipMemcpyDefault);
        let on = make!(hipStreamCreateWithPriority(1, 0));
        ok!(hipMemsetD32Async(from as _, 7, 1, on), hipMemPrefetchAsync(from as _, 4, 0, on));
        assert_eq!(value(from), 7);
        ok!(hipMemcpyAsync(to as _, from as _, 4, any, on));
        assert_eq!(value(to), 7);
    });
}

#[test]
fn hips_fifth_stream_shares_the_hardware_queue_of_its_first() {
    check(&[LAZY, UNTIDY], &[], || {
        let streams = [(); 5].map(|()| make!(hipStreamCreateWithPriority(1, 0)));
        let filled = make!(hipMallocManaged(4, hip::hipMemAttachGlobal));
        ok!(hipMemsetD32Async(filled, 7, 1, streams[0]));
        for (index, &other) in streams.iter().enumerate().skip(1) {
            ok!(hipStreamDestroy(other));
            assert_eq!(value(filled as _) == 7, index == 4);
        }
    });
}
