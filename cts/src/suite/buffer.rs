//! Buffers and sub-buffers: creation, properties, lifetime and native handles.

use crate::harness::{commands::*, prelude::*, record::Mode};

pub const TESTS: &[Test] = tests![
    reports_its_size_and_context: Smoke,
    kernels_and_copies_reach_it_with_any_flags,
    keeps_its_own_copy_of_the_host_data,
    a_mapping_brings_used_host_memory_up_to_date,
    used_host_memory_counts_until_the_first_command,
    used_host_memory_reaches_each_device: MultiDevice,
    used_host_memory_is_read_once_and_waits_for_nothing: Synchronization,
    create_refuses_bad_arguments,
    create_refuses_contradicting_flags: Hardening,
    create_refuses_absurd_sizes: Hardening,
    get_info_refuses_bad_arguments,
    counts_references: Lifecycle,
    outlives_its_release_while_in_use: Lifecycle,
    a_sub_buffer_is_a_window_on_its_buffer: Smoke,
    a_sub_buffer_may_narrow_the_access,
    a_sub_buffer_outlives_its_buffer: Lifecycle,
    a_misaligned_sub_buffer_is_right_or_refused,
    partition_refuses_bad_arguments,
    partition_refuses_a_region_that_overflows: Hardening,
    partition_refuses_a_sub_buffer: Hardening,
    a_native_handle_names_the_same_memory: Interop,
    native_calls_refuse_bad_arguments: Interop,
];

const ACCESSES: [MemFlags; 4] =
    [MemFlags::EMPTY, MemFlags::READ_WRITE, MemFlags::READ_ONLY, MemFlags::WRITE_ONLY];

fn with_host(host: *mut c_void) -> BufferProperties {
    BufferProperties { pHost: host, ..Default::default() }
}

fn region(origin: usize, size: usize) -> BufferRegion {
    BufferRegion { origin, size, ..Default::default() }
}

fn try_create(
    context: ContextHandle,
    flags: MemFlags,
    size: usize,
    properties: *const BufferProperties,
) -> Outcome<Status> {
    Ok(call!(urMemBufferCreate(context, flags, size, properties, &mut MemHandle::default())))
}

fn try_part(whole: MemHandle, flags: MemFlags, region: *const BufferRegion) -> Outcome<Status> {
    let (kind, mut part) = (BufferCreateType::REGION, MemHandle::NULL);
    Ok(call!(urMemBufferPartition(whole, flags, kind, region, &mut part)))
}

/// A sub-buffer that kernels may read and write.
pub fn part(whole: MemHandle, origin: usize, size: usize) -> Outcome<Owned<MemHandle>> {
    let (flags, kind) = (MemFlags::READ_WRITE, BufferCreateType::REGION);
    Ok(create!(urMemBufferPartition(whole, flags, kind, &region(origin, size))))
}

/// The bytes that a sub-buffer's origin must be a multiple of. As in SYCL, the query gives bits.
pub fn origin_step(device: DeviceHandle) -> Outcome<usize> {
    let bits = query!(u32, urDeviceGetInfo(device, DeviceInfo::MEM_BASE_ADDR_ALIGN));
    Ok((bits as usize / 8).max(1))
}

fn reports_its_size_and_context(env: &Env) -> Outcome {
    let context = env.context()?;
    for size in [1, 3, 4096, (1 << 20) + 1] {
        let buffer = create!(urMemBufferCreate(*context, MemFlags::READ_WRITE, size, null()));
        check_eq!(query!(usize, urMemGetInfo(*buffer, MemInfo::SIZE)), size);
        check_eq!(query!(ContextHandle, urMemGetInfo(*buffer, MemInfo::CONTEXT)), *context);
    }
    Ok(())
}

/// Moves bytes out of and into a buffer that holds `first`, with a kernel, as far as `access` lets.
fn check_access(
    bench: &Bench,
    copy: KernelHandle,
    buffer: MemHandle,
    access: MemFlags,
    first: &[u8],
) -> Outcome {
    let (size, second) = (first.len(), Random(2).bytes(first.len()));
    let launch = |to, from| {
        let (to, from) = (Arg::Buffer(to), Arg::Buffer(from));
        bench.launch(copy, Grid::of(&[size]), &[to, from])
    };
    check_same!(bench.read::<u8>(buffer)?, first);
    if access != MemFlags::WRITE_ONLY {
        let other = bench.buffer(&second)?;
        launch(*other, buffer)?;
        check_computed!(bench.read::<u8>(*other)?, first);
    }
    if access != MemFlags::READ_ONLY {
        let other = bench.buffer(&second)?;
        launch(buffer, *other)?;
        check_computed!(bench.read::<u8>(buffer)?, second);
    }
    Ok(())
}

fn kernels_and_copies_reach_it_with_any_flags(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let copy = bench.kernel(MEMORY_KERNELS, c"copy")?;
    let (uses, copies) = (MemFlags::USE_HOST_POINTER, MemFlags::ALLOC_COPY_HOST_POINTER);
    let pinned = MemFlags::ALLOC_HOST_POINTER;
    let data = Random(1).bytes(1001);
    for access in ACCESSES {
        for storage in [MemFlags::EMPTY, pinned, uses, copies, pinned | copies] {
            let (flags, size, mut host) = (access | storage, data.len(), data.clone());
            let given = storage.intersects(uses | copies);
            let properties = with_host(if given { target(&mut host) } else { null_mut() });
            let buffer = create!(urMemBufferCreate(*bench.context, flags, size, &properties));
            if !given {
                statuses! { SUCCESS: On::new(&bench).write(*buffer, true, 0, size, source(&data)); }
            }
            during(flags, check_access(&bench, *copy, *buffer, access, &data))?;
        }
    }
    Ok(())
}

fn keeps_its_own_copy_of_the_host_data(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let mut host = vec![7_u8; 4096];
    let buffer = bench.buffer(&host)?;
    host.fill(9);
    check_same!(bench.read::<u8>(*buffer)?, [7; 4096]);
    statuses! { SUCCESS: On::new(&bench).fill(*buffer, source(&[1]), 1, 0, 4096); }
    bench.finish()?;
    check_same!(host, [9; 4096]);
    Ok(())
}

fn a_mapping_brings_used_host_memory_up_to_date(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, kernel) = (On::new(&bench), bench.kernel(MEMORY_KERNELS, c"scramble")?);
    let mut host = Random(1).bytes(5000);
    let mut model = host.clone();
    // At an odd address, which a driver is likely to shadow.
    let (size, properties) = (4097, with_host(target(&mut host[1..])));
    let flags = MemFlags::READ_WRITE | MemFlags::USE_HOST_POINTER;
    let buffer = create!(urMemBufferCreate(*bench.context, flags, size, &properties));
    bench.launch(*kernel, Grid::of(&[size]), &[Arg::Buffer(*buffer), Arg::value(5_u32)])?;
    scramble(&mut model[1..][..size], 5);

    let mut mapping = null_mut();
    statuses! { SUCCESS: on.map(*buffer, true, MapFlags::READ, 0, size, &mut mapping); }
    check_computed!(host, model);
    statuses! { SUCCESS: on.unmap(*buffer, mapping); }
    bench.finish()
}

/// A buffer that uses `host`, which changes after the creation.
fn late_contents(bench: &Bench, host: &mut [u8]) -> Outcome<Owned<MemHandle>> {
    let properties = with_host(target(host));
    let buffer = create!(urMemBufferCreate(*bench.context, MemFlags::USE_HOST_POINTER, host.len(), &properties));
    host.copy_from_slice(&Random(2).bytes(host.len()));
    Ok(buffer)
}

/// The first command is of each kind in turn, and names only a part.
fn used_host_memory_counts_until_the_first_command(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (on, kernel) = (On::new(&bench), bench.kernel(MEMORY_KERNELS, c"scramble")?);
    let step = origin_step(bench.device)?;
    for first in ["read", "fill", "launch", "map", "blank map", "replay"] {
        let mut host = vec![0_u8; 3 * step];
        let buffer = late_contents(&bench, &mut host)?;
        let (mut model, middle) = (host.clone(), part(*buffer, step, step)?);
        let (grid, args) = (Grid::of(std::slice::from_ref(&step)), [Arg::Buffer(*middle), Arg::value(5_u32)]);
        let (expected, mut mapping) = (&mut model[step..][..step], null_mut());
        match first {
            "read" => check_same!(bench.read::<u8>(*middle)?, *expected),
            "fill" => {
                statuses! { SUCCESS: on.fill(*middle, source(&[7]), 1, 0, step); }
                expected.fill(7);
            }
            "launch" => {
                bench.launch(*kernel, grid, &args)?;
                scramble(expected, 5);
            }
            "replay" if env.claims(DeviceInfo::COMMAND_BUFFER_SUPPORT_EXP)? => {
                let recorded = bench.record(Mode::IN_ORDER, |at| {
                    statuses! { SUCCESS: at.launch(*kernel, grid, &args, &[]); }
                    Ok(())
                })?;
                bench.replay(*recorded)?;
                scramble(expected, 5);
            }
            "replay" => {}
            _ => {
                let flags = if first == "map" { MapFlags::WRITE } else { MapFlags::WRITE_INVALIDATE_REGION };
                statuses! { SUCCESS: on.map(*buffer, true, flags, step, step, &mut mapping); }
                check_eq!(mapping, target(&mut host[step..]));
                check!(first != "map" || visible(mapping, step) == expected, "the map shows other bytes");
                visible(mapping, step).fill(9);
                expected.fill(9);
                statuses! { SUCCESS: on.unmap(*buffer, mapping); }
            }
        }
        check!(computed(bench.read::<u8>(*buffer)? == model), "the buffer is wrong after a first {first}");
    }
    Ok(())
}

fn used_host_memory_reaches_each_device(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    let mut host = vec![0_u8; 4096];
    let buffer = late_contents(&benches[0], &mut host)?;
    let model = host.clone();
    for bench in benches.iter().rev() {
        check_same!(bench.read::<u8>(*buffer)?, model);
    }
    Ok(())
}

/// Neither the creation nor the first launch may wait for the gate, or it would never open.
fn used_host_memory_is_read_once_and_waits_for_nothing(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
    let mut host = vec![0_u8; 1 << 16];
    let launch = |buffer: MemHandle, key: u32| bench.launch(*kernel, Grid::of(&[1 << 16]), &[Arg::Buffer(buffer), Arg::value(key)]);
    // A driver may wait for the device to load a kernel, or to allocate a size for the first time.
    launch(*late_contents(&bench, &mut host)?, 0).and_then(|()| bench.finish())?;
    host.fill(0);
    let (gate, _) = bench.gate()?;
    let buffer = late_contents(&bench, &mut host)?;
    let mut model = host.clone();
    for key in 1..=6 {
        launch(*buffer, key)?;
        scramble(&mut model, key);
        if key >= 3 {
            gate.open();
            check_computed!(bench.read::<u8>(*buffer)?, model);
        }
    }
    Ok(())
}

fn create_refuses_bad_arguments(env: &Env) -> Outcome {
    let (context, mut host) = (env.context()?, [0; 64]);
    let (plain, given, missing) =
        (MemFlags::READ_WRITE, with_host(target(&mut host)), with_host(null_mut()));
    statuses! {
        ERROR_INVALID_NULL_HANDLE: try_create(ContextHandle::NULL, plain, 64, null());
        ERROR_INVALID_ENUMERATION: try_create(*context, MemFlags(1 << 6), 64, null());
        ERROR_INVALID_BUFFER_SIZE: try_create(*context, plain, 0, null());
        ERROR_INVALID_HOST_PTR:
            try_create(*context, MemFlags::USE_HOST_POINTER, 64, null()),
            try_create(*context, MemFlags::USE_HOST_POINTER, 64, &missing),
            try_create(*context, MemFlags::ALLOC_COPY_HOST_POINTER, 64, null()),
            try_create(*context, MemFlags::ALLOC_COPY_HOST_POINTER, 64, &missing),
            try_create(*context, MemFlags::ALLOC_HOST_POINTER, 64, &given),
            try_create(*context, plain, 64, &given);
    }
    refused!(
        ERROR_INVALID_NULL_POINTER,
        urMemBufferCreate(*context, plain, 64, null(), null_mut())
    );
    Ok(())
}

fn create_refuses_contradicting_flags(env: &Env) -> Outcome {
    let (bench, mut host) = (env.bench()?, [0; 64]);
    let (context, given) = (*bench.context, with_host(target(&mut host)));
    let uses = MemFlags::USE_HOST_POINTER;
    statuses! {
        ERROR_INVALID_VALUE:
            try_create(context, MemFlags::READ_ONLY | MemFlags::WRITE_ONLY, 64, null()),
            try_create(context, uses | MemFlags::ALLOC_COPY_HOST_POINTER, 64, &given);
    }
    recovers(&bench)
}

fn create_refuses_absurd_sizes(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let most = query!(u64, urDeviceGetInfo(env.device, DeviceInfo::MAX_MEM_ALLOC_SIZE)) as usize;
    for size in [most + 1, 1 << 63, usize::MAX] {
        statuses! {
            ERROR_INVALID_BUFFER_SIZE: try_create(*bench.context, MemFlags::EMPTY, size, null());
        }
    }
    recovers(&bench)
}

fn get_info_refuses_bad_arguments(env: &Env) -> Outcome {
    let buffer = env.bench()?.buffer(&[0_u8; 64])?;
    let mut value = [0; 8];
    let (out, name) = (target(&mut value), MemInfo::SIZE);
    refusals! { urMemGetInfo:
        (MemHandle::NULL, name, 8, out, null_mut()) => ERROR_INVALID_NULL_HANDLE,
        (*buffer, MemInfo(3), 8, out, null_mut()) => ERROR_INVALID_ENUMERATION,
        (*buffer, name, 0, out, null_mut()) => ERROR_INVALID_SIZE,
        (*buffer, name, 7, out, null_mut()) => ERROR_INVALID_SIZE,
        (*buffer, name, 8, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
        (*buffer, name, 0, null_mut(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}

fn counts_references(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let buffer = bench.buffer(&[1_u8, 2])?;
    let before = query!(u32, urMemGetInfo(*buffer, MemInfo::REFERENCE_COUNT));
    ok!(urMemRetain(*buffer));
    check_eq!(query!(u32, urMemGetInfo(*buffer, MemInfo::REFERENCE_COUNT)), before + 1);
    ok!(urMemRelease(*buffer));
    check_eq!(query!(u32, urMemGetInfo(*buffer, MemInfo::REFERENCE_COUNT)), before);
    check_same!(bench.read::<u8>(*buffer)?, [1, 2]);
    refused!(ERROR_INVALID_NULL_HANDLE, urMemRetain(MemHandle::NULL));
    refused!(ERROR_INVALID_NULL_HANDLE, urMemRelease(MemHandle::NULL));
    buffer.release().map(drop)
}

fn outlives_its_release_while_in_use(env: &Env) -> Outcome {
    const SIZE: usize = 1 << 20;
    let bench = env.bench()?;
    let (data, zeros) = (Random(1).bytes(SIZE), vec![0_u8; SIZE]);
    let (from, to) = (bench.buffer(&data)?, bench.buffer(&zeros)?);
    statuses! { SUCCESS: On::new(&bench).copy(*from, *to, 0, 0, SIZE); }
    from.release()?;
    // This one would get the memory, had it been freed too soon.
    let _next = bench.buffer(&zeros)?;
    check_computed!(bench.read::<u8>(*to)?, data);
    Ok(())
}

fn a_sub_buffer_is_a_window_on_its_buffer(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
    let step = origin_step(env.device)?;
    let mut model = Random(1).bytes(4 * step);
    let whole = bench.buffer(&model)?;
    for (origin, size) in [(0, 1), (step, step + 1), (3 * step, step), (0, 4 * step)] {
        let part = part(*whole, origin, size)?;
        check_eq!(query!(usize, urMemGetInfo(*part, MemInfo::SIZE)), size);
        check_eq!(query!(ContextHandle, urMemGetInfo(*part, MemInfo::CONTEXT)), *bench.context);
        check_computed!(bench.read::<u8>(*part)?, model[origin..][..size]);
        bench.launch(*kernel, Grid::of(&[size]), &[Arg::Buffer(*part), Arg::value(1_u32)])?;
        scramble(&mut model[origin..][..size], 1);
        check_computed!(bench.read::<u8>(*whole)?, model);
    }
    Ok(())
}

fn a_sub_buffer_may_narrow_the_access(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let copy = bench.kernel(MEMORY_KERNELS, c"copy")?;
    let (step, kind) = (origin_step(env.device)?, BufferCreateType::REGION);
    let data = Random(1).bytes(2 * step);
    for access in ACCESSES {
        let whole = bench.buffer(&data)?;
        let part = create!(urMemBufferPartition(*whole, access, kind, &region(step, step)));
        during(access, check_access(&bench, *copy, *part, access, &data[step..]))?;
    }
    Ok(())
}

fn a_sub_buffer_outlives_its_buffer(env: &Env) -> Outcome {
    let (bench, step) = (env.bench()?, origin_step(env.device)?);
    let data = Random(1).bytes(2 * step);
    let whole = bench.buffer(&data)?;
    let part = part(*whole, step, step)?;
    whole.release()?;
    let _next = bench.buffer(&vec![0_u8; 2 * step])?;
    check_same!(bench.read::<u8>(*part)?, data[step..]);
    part.release().map(drop)
}

fn a_misaligned_sub_buffer_is_right_or_refused(env: &Env) -> Outcome {
    let (bench, data) = (env.bench()?, Random(1).bytes(64));
    let (whole, mut part) = (bench.buffer(&data)?, MemHandle::NULL);
    let (flags, kind) = (MemFlags::READ_WRITE, BufferCreateType::REGION);
    match call!(urMemBufferPartition(*whole, flags, kind, &region(1, 8), &mut part)) {
        Status::ERROR_MISALIGNED_SUB_BUFFER_OFFSET | Status::ERROR_INVALID_VALUE => Ok(()),
        Status::SUCCESS => {
            let (part, copy) = (Owned::new(part)?, bench.kernel(MEMORY_KERNELS, c"copy")?);
            check_access(&bench, *copy, *part, flags, &data[1..9])
        }
        other => fail!("urMemBufferPartition returned {other:?}"),
    }
}

fn partition_refuses_bad_arguments(env: &Env) -> Outcome {
    let (context, step, plain) = (env.context()?, origin_step(env.device)?, MemFlags::READ_WRITE);
    let whole = create!(urMemBufferCreate(*context, plain, 2 * step, null()));
    let constant = create!(urMemBufferCreate(*context, MemFlags::READ_ONLY, 2 * step, null()));
    let half = region(0, step);
    statuses! {
        ERROR_INVALID_NULL_HANDLE: try_part(MemHandle::NULL, plain, &half);
        ERROR_INVALID_NULL_POINTER: try_part(*whole, plain, null());
        ERROR_INVALID_ENUMERATION: try_part(*whole, MemFlags(1 << 6), &half);
        ERROR_INVALID_BUFFER_SIZE:
            try_part(*whole, plain, &region(0, 0)),
            try_part(*whole, plain, &region(step, step + 1)),
            try_part(*whole, plain, &region(2 * step, 1));
        ERROR_INVALID_VALUE:
            try_part(*constant, plain, &half), try_part(*constant, MemFlags::WRITE_ONLY, &half);
    }
    let mut part = MemHandle::NULL;
    refusals! { urMemBufferPartition:
        (*whole, plain, BufferCreateType(1), &half, &mut part) => ERROR_INVALID_ENUMERATION,
        (*whole, plain, BufferCreateType::REGION, &half, null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}

fn partition_refuses_a_region_that_overflows(env: &Env) -> Outcome {
    let (bench, step) = (env.bench()?, origin_step(env.device)?);
    let whole = bench.buffer(&vec![0_u8; 2 * step])?;
    statuses! {
        ERROR_INVALID_BUFFER_SIZE:
            try_part(*whole, MemFlags::READ_WRITE, &region(step, usize::MAX)),
            try_part(*whole, MemFlags::READ_WRITE, &region(step.wrapping_neg(), 2 * step));
    }
    recovers(&bench)
}

fn partition_refuses_a_sub_buffer(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let whole = bench.buffer(&[0_u8; 64])?;
    let part = part(*whole, 0, 32)?;
    statuses! { ERROR_INVALID_MEM_OBJECT: try_part(*part, MemFlags::READ_WRITE, &region(0, 16)); }
    recovers(&bench)
}

fn native(buffer: MemHandle, device: DeviceHandle) -> Outcome<NativeHandle> {
    let mut native = 0;
    optional!(urMemGetNativeHandle(buffer, device, &mut native));
    Ok(native)
}

fn a_native_handle_names_the_same_memory(env: &Env) -> Outcome {
    let (bench, mut model) = (env.bench()?, Random(1).bytes(256));
    let buffer = bench.buffer(&model)?;
    let lent = MemNativeProperties { isNativeHandleOwned: false, ..Default::default() };
    for (byte, properties) in [(1, null()), (2, &raw const lent)] {
        let (native, mut twin) = (native(*buffer, env.device)?, MemHandle::NULL);
        let context = *bench.context;
        optional!(urMemBufferCreateWithNativeHandle(native, context, properties, &mut twin));
        let twin = Owned::new(twin)?;
        check_eq!(query!(ContextHandle, urMemGetInfo(*twin, MemInfo::CONTEXT)), context);
        check_same!(bench.read::<u8>(*twin)?, model);
        statuses! { SUCCESS: On::new(&bench).write(*twin, true, 9, 1, source(&[byte])); }
        model[9] = byte;
        twin.release()?;
        check_same!(bench.read::<u8>(*buffer)?, model);
    }
    Ok(())
}

fn native_calls_refuse_bad_arguments(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (buffer, mut twin) = (bench.buffer(&[0_u8; 64])?, MemHandle::NULL);
    let native = native(*buffer, env.device)?;
    refusals! { urMemGetNativeHandle:
        (MemHandle::NULL, env.device, &mut 0) => ERROR_INVALID_NULL_HANDLE,
        (*buffer, env.device, null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    refusals! { urMemBufferCreateWithNativeHandle:
        (native, ContextHandle::NULL, null(), &mut twin) => ERROR_INVALID_NULL_HANDLE,
        (native, *bench.context, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    Ok(())
}
