//! Unified shared memory: allocating, asking about it and freeing.

use crate::harness::{check_request, commands::*, prelude::*};

pub const TESTS: &[Test] = tests![
    kernels_reach_each_kind: Smoke,
    the_host_reaches_host_and_shared_memory,
    live_allocations_never_share_bytes,
    keeps_the_alignment_asked_for,
    hints_leave_memory_usable,
    allocations_refuse_bad_arguments,
    a_kind_that_is_not_claimed_is_refused,
    absurd_sizes_are_refused: Hardening,
    any_address_inside_describes_its_allocation: Smoke,
    other_memory_is_of_unknown_kind,
    get_info_refuses_bad_arguments,
    free_refuses_null_arguments,
    a_double_free_is_refused: Hardening,
    a_foreign_free_is_refused: Hardening,
    imported_memory_is_copied_like_any_other,
    import_and_release_refuse_null_arguments,
];

const KINDS: [UsmType; 3] = [UsmType::HOST, UsmType::DEVICE, UsmType::SHARED];

/// The kinds that the device claims. Ends the test as unsupported if there are none.
pub fn kinds(bench: &Bench) -> Outcome<Vec<UsmType>> {
    let mut claimed = Vec::new();
    for kind in KINDS {
        match bench.needs_usm(kind) {
            Err(Stop::Unsupported(_)) => {}
            other => claimed.push(other.map(|()| kind)?),
        }
    }
    needs!(!claimed.is_empty(), "USM");
    Ok(claimed)
}

/// Runs a test on each kind that the device claims.
pub fn of_each_kind(bench: &Bench, mut test: impl FnMut(UsmType) -> Outcome) -> Outcome {
    kinds(bench)?.into_iter().try_for_each(|kind| {
stand_in::new_case();
during(kind, test(kind))})
}

/// The arguments of an allocation of any kind.
#[derive(Clone, Copy)]
pub struct Request {
    kind: UsmType,
    context: ContextHandle,
    device: DeviceHandle,
    description: UsmDesc,
    size: usize,
}

impl Request {
    pub fn new(bench: &Bench, kind: UsmType, size: usize) -> Self {
        let (context, device) = (*bench.context, bench.device);
        Self { kind, context, device, description: UsmDesc::default(), size }
    }

    fn aligned(self, align: u32) -> Self {
        Self { description: UsmDesc { align, ..self.description }, ..self }
    }

    fn hinted(self, hints: UsmAdviceFlags) -> Self {
        Self { description: UsmDesc { hints, ..self.description }, ..self }
    }

    pub fn submit(self, out: *mut *mut c_void) -> Outcome<Status> {
        let Self { kind, context, device, ref description, size } = self;
        check_request(kind, size)?;
        let pool = UsmPoolHandle::NULL;
        Ok(match kind {
            UsmType::HOST => call!(urUSMHostAlloc(context, description, pool, size, out)),
            UsmType::DEVICE => {
                call!(urUSMDeviceAlloc(context, device, description, pool, size, out))
            }
            _ => call!(urUSMSharedAlloc(context, device, description, pool, size, out)),
        })
    }

    /// The status alone. An allocation is freed at once.
    fn status(self) -> Outcome<Status> {
        let mut start = null_mut();
        let status = self.submit(&mut start)?;
        if status == Status::SUCCESS {
            ok!(urUSMFree(self.context, start));
        }
        Ok(status)
    }

    fn allocate(self) -> Outcome<*mut c_void> {
        let mut start = null_mut();
        statuses! { SUCCESS: self.submit(&mut start); }
        Ok(start)
    }
}

/// Checks that `size` bytes keep what is copied there, and frees them.
fn use_and_free(bench: &Bench, start: *mut c_void, size: usize) -> Outcome {
    let (on, data, mut back) = (On::new(bench), Random(1).bytes(size), vec![0; size]);
    statuses! {
        SUCCESS:
            on.memcpy(true, start, source(&data), size),
            on.memcpy(true, target(&mut back), start, size);
    }
    check_same!(back, data);
    ok!(urUSMFree(*bench.context, start));
    Ok(())
}

fn kernels_reach_each_kind(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
    of_each_kind(&bench, |kind| {
        let mut model = Random(1).bytes(10_000);
        let usm = bench.usm(kind, &model)?;
        for start in [0, 4097] {
            let args = [Arg::Pointer(usm.at(start)), Arg::value(7_u32)];
            bench.launch(*kernel, Grid::of(&[5000]), &args)?;
            scramble(&mut model[start..][..5000], 7);
        }
        check_computed!(usm.read()?, model);
        Ok(())
    })
}

fn the_host_reaches_host_and_shared_memory(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
    let reached: Vec<_> = kinds(&bench)?.into_iter().filter(|&k| k != UsmType::DEVICE).collect();
    needs!(!reached.is_empty(), "host or shared USM");
    for kind in reached {
        let (size, usm) = (10_000, bench.allocate::<u8>(kind, 10_000)?);
        for key in 0..3_u32 {
            let mut model = Random(key.into()).bytes(size);
            visible(usm.at(0), size).copy_from_slice(&model);
            bench.launch(
                *kernel,
                Grid::of(&[size]),
                &[Arg::Pointer(usm.at(0)), Arg::value(key)],
            )?;
            bench.finish()?;
            scramble(&mut model, key);
            check_computed!(visible(usm.at(0), size), model);
        }
    }
    Ok(())
}

/// Sizes of every magnitude come and go, as they would through a pool.
fn live_allocations_never_share_bytes(env: &Env) -> Outcome {
    let (bench, mut random) = (env.bench()?, Random(1));
    let (kinds, mut live) = (kinds(&bench)?, Vec::new());
    for mark in 0..=u8::MAX {
        let magnitude = random.within(0..18);
        let contents = vec![mark; random.within(1..2 << magnitude)];
        live.push((bench.usm(kinds[random.within(0..kinds.len())], &contents)?, contents));
        if live.len() > 32 {
            let (usm, contents) = live.swap_remove(random.within(0..live.len()));
            check_same!(usm.read()?, contents);
        }
    }
    for (usm, contents) in live {
        check_same!(usm.read()?, contents);
    }
    Ok(())
}

fn keeps_the_alignment_asked_for(env: &Env) -> Outcome {
    /// The size of a `long16`. A device may refuse alignments above its largest type.
    const ALWAYS: u32 = 128;
    let bench = env.bench()?;
    of_each_kind(&bench, |kind| {
        for align in (0..=21).map(|bits| 1 << bits) {
            let (request, mut start) = (Request::new(&bench, kind, 24).aligned(align), null_mut());
            match request.submit(&mut start)? {
                Status::SUCCESS => {}
                Status::ERROR_INVALID_VALUE if align > ALWAYS => continue,
                other => fail!("an alignment of {align} gave {other:?}"),
            }
            // A second one is unlikely to be aligned by luck too.
            for start in [start, request.allocate()?] {
                check!(start.addr() % align as usize == 0, "{start:?} is not aligned to {align}");
                use_and_free(&bench, start, 24)?;
            }
        }
        Ok(())
    })
}

fn hints_leave_memory_usable(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let host = UsmHostDesc { flags: UsmHostMemFlags::INITIAL_PLACEMENT, ..Default::default() };
    let devices = [UsmDeviceMemFlags::INITIAL_PLACEMENT, UsmDeviceMemFlags::WRITE_COMBINED]
        .map(|flags| UsmDeviceDesc { flags, ..Default::default() });
    of_each_kind(&bench, |kind| {
        let plain = Request::new(&bench, kind, 4096);
        let chained =
            |next| Request { description: UsmDesc { pNext: next, ..plain.description }, ..plain };
        let mut requests = vec![plain.hinted(UsmAdviceFlags::SET_READ_MOSTLY)];
        if kind != UsmType::DEVICE {
            requests.push(chained((&raw const host).cast()));
        }
        if kind != UsmType::HOST {
            requests.extend(devices.iter().map(|device| chained((&raw const *device).cast())));
        }
        requests.into_iter().try_for_each(|request| use_and_free(&bench, request.allocate()?, 4096))
    })
}

fn allocations_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    of_each_kind(&bench, |kind| {
        let good = Request::new(&bench, kind, 64);
        statuses! {
            ERROR_INVALID_NULL_HANDLE: Request { context: ContextHandle::NULL, ..good }.status();
            ERROR_INVALID_NULL_POINTER: good.submit(null_mut());
            ERROR_INVALID_ENUMERATION: good.hinted(UsmAdviceFlags(1 << 30)).status();
            ERROR_INVALID_VALUE: good.aligned(3).status(), good.aligned(96).status();
            ERROR_INVALID_USM_SIZE: Request { size: 0, ..good }.status();
        }
        if kind != UsmType::HOST {
            let nowhere = Request { device: DeviceHandle::NULL, ..good };
            statuses! { ERROR_INVALID_NULL_HANDLE: nowhere.status(); }
        }
        Ok(())
    })
}

fn a_kind_that_is_not_claimed_is_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    for kind in KINDS {
        let claimed = bench.needs_usm(kind).is_ok();
        let expected = if claimed { Status::SUCCESS } else { Status::ERROR_INVALID_OPERATION };
        check_eq!((kind, Request::new(&bench, kind, 64).status()?), (kind, expected));
    }
    Ok(())
}

fn absurd_sizes_are_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let most = query!(u64, urDeviceGetInfo(env.device, DeviceInfo::MAX_MEM_ALLOC_SIZE)) as usize;
    // An unchecked driver may grant more shared memory than the device has, and hang it.
    for kind in kinds(&bench)?.into_iter().filter(|&kind| kind != UsmType::SHARED) {
        for size in [most + 1, 1 << 63, usize::MAX - 4095, usize::MAX] {
            statuses! { ERROR_INVALID_USM_SIZE: Request::new(&bench, kind, size).status(); }
        }
    }
    recovers(&bench)
}

fn any_address_inside_describes_its_allocation(env: &Env) -> Outcome {
    use UsmAllocInfo as Info;
    let bench = env.bench()?;
    let context = *bench.context;
    of_each_kind(&bench, |kind| {
        let usm = bench.allocate::<u8>(kind, 1000)?;
        for at in [0, 1, 999].map(|index| usm.at(index)) {
            check_eq!(query!(UsmType, urUSMGetMemAllocInfo(context, at, Info::TYPE)), kind);
            let base = query!(usize, urUSMGetMemAllocInfo(context, at, Info::BASE_PTR));
            check_eq!(base, usm.at(0).addr());
            check!(query!(usize, urUSMGetMemAllocInfo(context, at, Info::SIZE)) >= 1000);
            if kind != UsmType::HOST {
                let device = query!(DeviceHandle, urUSMGetMemAllocInfo(context, at, Info::DEVICE));
                check_eq!(device, env.device);
            }
        }
        Ok(())
    })
}

/// `sycl::get_pointer_type` asks this of any pointer.
fn other_memory_is_of_unknown_kind(env: &Env) -> Outcome {
    let (bench, own) = (env.bench()?, Random(1).bytes(64));
    kinds(&bench)?;
    let (context, name) = (*bench.context, UsmAllocInfo::TYPE);
    check_eq!(query!(UsmType, urUSMGetMemAllocInfo(context, source(&own), name)), UsmType::UNKNOWN);
    Ok(())
}

fn get_info_refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, mut value) = (env.bench()?, [0; 8]);
    let usm = bench.allocate::<u8>(kinds(&bench)?[0], 64)?;
    let (context, name, out) = (*bench.context, UsmAllocInfo::SIZE, target(&mut value));
    let (at, none) = (usm.at(0), null_mut());
    refusals! { urUSMGetMemAllocInfo:
        (ContextHandle::NULL, at, name, 8, out, none) => ERROR_INVALID_NULL_HANDLE,
        (context, null(), name, 8, out, none) => ERROR_INVALID_NULL_POINTER,
        (context, at, UsmAllocInfo(5), 8, out, none) => ERROR_INVALID_ENUMERATION,
        (context, at, name, 7, out, none) => ERROR_INVALID_SIZE | ERROR_INVALID_VALUE,
        (context, at, UsmAllocInfo::POOL, 8, out, none) => SUCCESS | ERROR_UNSUPPORTED_ENUMERATION,
    }
    Ok(())
}

fn free_refuses_null_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let start = Request::new(&bench, kinds(&bench)?[0], 64).allocate()?;
    refused!(ERROR_INVALID_NULL_HANDLE, urUSMFree(ContextHandle::NULL, start));
    refused!(ERROR_INVALID_NULL_POINTER, urUSMFree(*bench.context, null_mut()));
    use_and_free(&bench, start, 64)
}

fn a_double_free_is_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    of_each_kind(&bench, |kind| {
        let start = Request::new(&bench, kind, 64).allocate()?;
        ok!(urUSMFree(*bench.context, start));
        refused!(ERROR_INVALID_MEM_OBJECT, urUSMFree(*bench.context, start));
        Ok(())
    })?;
    recovers(&bench)
}

fn a_foreign_free_is_refused(env: &Env) -> Outcome {
    let (bench, other, own) = (env.bench()?, env.context()?, Random(1).bytes(64));
    of_each_kind(&bench, |kind| {
        let start = Request::new(&bench, kind, 64).allocate()?;
        refused!(ERROR_INVALID_MEM_OBJECT, urUSMFree(*other, start));
        refused!(ERROR_INVALID_MEM_OBJECT, urUSMFree(*bench.context, start.wrapping_byte_add(8)));
        refused!(ERROR_INVALID_MEM_OBJECT, urUSMFree(*bench.context, source(&own)));
        use_and_free(&bench, start, 64)
    })?;
    recovers(&bench)
}

fn imported_memory_is_copied_like_any_other(env: &Env) -> Outcome {
    const SIZE: usize = 1 << 16;
    let (bench, data) = (env.bench()?, Random(1).bytes(SIZE));
    let (usm, mut host) = (bench.allocate::<u8>(UsmType::DEVICE, SIZE)?, vec![0; 2 * SIZE]);
    let (on, start) = (On::new(&bench), target(&mut host));
    ok!(urUSMImportExp(*bench.context, start, 2 * SIZE));
    host[..SIZE].copy_from_slice(&data);
    statuses! {
        SUCCESS:
            on.memcpy(true, usm.at(0), start, SIZE),
            on.memcpy(true, start.wrapping_byte_add(SIZE), usm.at(0), SIZE);
    }
    ok!(urUSMReleaseExp(*bench.context, start));
    check_same!(host, data.repeat(2));
    Ok(())
}

fn import_and_release_refuse_null_arguments(env: &Env) -> Outcome {
    let (context, mut host) = (env.context()?, [0; 64]);
    refused!(ERROR_INVALID_NULL_HANDLE, urUSMImportExp(ContextHandle::NULL, target(&mut host), 64));
    refused!(ERROR_INVALID_NULL_POINTER, urUSMImportExp(*context, null_mut(), 64));
    refused!(ERROR_INVALID_NULL_HANDLE, urUSMReleaseExp(ContextHandle::NULL, target(&mut host)));
    refused!(ERROR_INVALID_NULL_POINTER, urUSMReleaseExp(*context, null_mut()));
    Ok(())
}
