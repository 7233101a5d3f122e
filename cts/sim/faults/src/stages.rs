//! The stages of the workload. Each stands alone, and can be run again after it has failed.

use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{array, thread};

use ur_api::*;

use crate::bench::{BYTES, Bench, WORDS, buffer, host, launch, local, pointer, word, words};
use crate::call::Outcome;
use crate::foreign::backend;
use crate::{address_space, graphs, images, level_zero, sharing};

pub type Stage = fn(&[DeviceHandle]) -> Outcome;

pub const ALL: &[(&str, Stage)] = &[
    ("queries", queries),
    ("transfers", transfers),
    ("events", events),
    ("host-work", host_work),
    ("programs", programs),
    ("variables", variables),
    ("two-devices", two_devices),
    ("native-handles", native_handles),
    ("foreign-module", crate::foreign::module),
    ("command-buffers", graphs::command_buffers),
    ("native-nodes", graphs::native_nodes),
    ("cooperation", graphs::cooperation),
    ("virtual-memory", address_space::virtual_memory),
    ("registration", address_space::registration),
    ("exports", sharing::exports),
    ("imports", sharing::imports),
    ("images", images::images),
    ("sub-devices", level_zero::sub_devices),
    ("missing-symbols", level_zero::missing_symbols),
    ("links", level_zero::links),
    ("foreign-list", level_zero::foreign_list),
    ("foreign-queue", level_zero::foreign_queue),
    ("held-commands", level_zero::held_commands),
];

pub const BASIC: &[u8] = include_bytes!("../../../kernels/basic.spv");
const GLOBALS: &[u8] = include_bytes!("../../../kernels/globals.spv");
const REVERSE: &[u8] = include_bytes!("../../../kernels/reverse.spv");

fn queries(devices: &[DeviceHandle]) -> Outcome {
    if backend(devices[0])? != Backend::LEVEL_ZERO {
        assert!(query!(u64, urDeviceGetInfo(devices[0], DeviceInfo::GLOBAL_MEM_FREE)) > 0);
    } else if level_zero::has_extensions() {
        assert_eq!(query!([u8; 13], urDeviceGetInfo(devices[0], DeviceInfo::PCI_ADDRESS))[4], b':');
        level_zero::monitoring(devices[0])?;
    }
    let mut device_time = 0;
    let host_time: u64 = get!(urDeviceGetGlobalTimestamps(devices[0], &mut device_time));
    assert!(device_time > 0 && host_time > 0);
    Ok(())
}

fn transfers(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (queue, on_device) = (bench.queue(), bench.allocate(UsmType::DEVICE)?);
    let (pinned, shared) = (bench.allocate(UsmType::HOST)?, bench.allocate(UsmType::SHARED)?);
    // Each fill covers half of what the last did.
    let pattern = host(array::from_fn(|at| if at == 0 { 0x0403_0201 } else { 9 }));
    for (pattern_size, size) in [(1, BYTES), (2, 32), (8, 16), (4, 8)] {
        ur!(urEnqueueUSMFill(
            queue,
            on_device,
            pattern_size,
            pattern,
            size,
            0,
            null(),
            null_mut()
        ))?;
    }
    ur!(urEnqueueUSMAdvise(queue, shared, BYTES, UsmAdviceFlags::SET_READ_MOSTLY, null_mut()))?;
    let towards = UsmMigrationFlags::HOST_TO_DEVICE;
    ur!(urEnqueueUSMPrefetch(queue, shared, BYTES, towards, 0, null(), null_mut()))?;
    ur!(urEnqueueUSMMemcpy(queue, false, shared, host([0; WORDS]), BYTES, 0, null(), null_mut()))?;
    ur!(urEnqueueUSMMemcpy2D(queue, false, shared, 8, on_device, 12, 4, 5, 0, null(), null_mut()))?;
    ur!(urEnqueueUSMMemcpy(queue, false, pinned, shared, BYTES, 0, null(), null_mut()))?;
    let column = [0x0403_0201, 0, 9, 0, 0x0201_0201, 0, 0x0101_0101, 0, 0x0101_0101, 0];
    assert_eq!(bench.read(pinned)?[..10], column);
    let kind = query!(UsmType, urUSMGetMemAllocInfo(*bench.context, shared, UsmAllocInfo::TYPE));
    assert_eq!(kind, UsmType::SHARED);
    Ok(())
}

fn events(devices: &[DeviceHandle]) -> Outcome {
    let flags = QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueFlags::PROFILING_ENABLE;
    let bench = Bench::new(&devices[..1], flags | QueueFlags::PRIORITY_HIGH)?;
    let (queue, values, add) = (bench.queue(), bench.filled(1)?, bench.kernel(BASIC, c"add")?);
    let arguments = [pointer(values), word(&10)];
    let first = launch(queue, *add, WORDS, &arguments, &[])?;
    let second = launch(queue, *add, WORDS, &arguments, &[*first])?;
    ur!(urEnqueueEventsWaitWithBarrier(queue, 0, null(), null_mut()))?;
    let third = launch(queue, *add, WORDS, &arguments, &[])?;
    query!(u8, urQueueGetInfo(queue, QueueInfo::EMPTY));
    query!(EventStatus, urEventGetInfo(*third, EventInfo::COMMAND_EXECUTION_STATUS));
    ur!(urEventWait(1, &*second))?;
    let time = |which| Ok(query!(u64, urEventGetProfilingInfo(*second, which)));
    assert!(time(ProfilingInfo::COMMAND_START)? <= time(ProfilingInfo::COMMAND_END)?);
    assert_eq!(bench.read(values)?, [31; WORDS]);
    Ok(())
}

fn host_work(devices: &[DeviceHandle]) -> Outcome {
    extern "C" fn task(count: *mut c_void) {
        // SAFETY: it is a counter that lives for ever.
        unsafe { AtomicU32::from_ptr(count.cast()) }.fetch_add(1, SeqCst);
    }
    extern "C" fn callback(_: EventHandle, _: ExecutionInfo, count: *mut c_void) {
        task(count);
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let [tasks, callbacks] = [(); 2].map(|()| &*Box::leak(Box::new(AtomicU32::new(0))));
    let data = |count: &AtomicU32| count.as_ptr().cast();
    let done =
        create!(urEnqueueHostTaskExp(bench.queue(), Some(task), data(tasks), null(), 0, null()));
    ur!(urEventSetCallback(*done, ExecutionInfo::COMPLETE, Some(callback), data(callbacks)))?;
    while callbacks.load(SeqCst) == 0 {
        thread::sleep(Duration::from_micros(200));
    }
    ur!(urQueueFinish(bench.queue()))?;
    assert_eq!([tasks.load(SeqCst), callbacks.load(SeqCst)], [1, 1]);
    Ok(())
}

/// A kernel with much local memory, from a saved binary.
fn programs(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (built, mut device) = (bench.build(REVERSE)?, devices[0]);
    let mut size = query!(usize, urProgramGetInfo(*built, ProgramInfo::BINARY_SIZES));
    let mut binary = vec![0_u8; size];
    let mut place = binary.as_mut_ptr();
    ur!(urProgramGetInfo(*built, ProgramInfo::BINARIES, 8, (&raw mut place).cast(), null_mut()))?;
    let (context, start) = (*bench.context, &mut binary.as_ptr());
    let loaded =
        create!(urProgramCreateWithBinary(context, 1, &mut device, &mut size, start, null()));
    ur!(urProgramBuild(context, *loaded, null()))?;
    let reverse = create!(urKernelCreate(*loaded, c"reverse".as_ptr()));
    let most =
        query!(usize, urKernelGetGroupInfo(*reverse, device, KernelGroupInfo::WORK_GROUP_SIZE));
    assert!(most >= WORDS);
    let values = bench.filled(0)?;
    let ascending = host(array::from_fn(|at| at as u32));
    ur!(urEnqueueUSMMemcpy(bench.queue(), false, values, ascending, BYTES, 0, null(), null_mut()))?;
    launch(bench.queue(), *reverse, WORDS, &[pointer(values), local(60 << 10)], &[])?;
    assert_eq!(bench.read(values)?, array::from_fn(|at| (WORDS - 1 - at) as u32));
    Ok(())
}

fn variables(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (queue, program, name) = (bench.queue(), bench.build(GLOBALS)?, c"counters".as_ptr());
    let (count, seen) = (create!(urKernelCreate(*program, c"count".as_ptr())), host([7; WORDS]));
    ur!(urEnqueueDeviceGlobalVariableWrite(
        queue,
        *program,
        name,
        false,
        4,
        4,
        seen,
        0,
        null(),
        null_mut()
    ))?;
    launch(queue, *count, 4, &[pointer(bench.filled(0)?)], &[])?;
    ur!(urEnqueueDeviceGlobalVariableRead(
        queue,
        *program,
        name,
        true,
        16,
        0,
        seen,
        0,
        null(),
        null_mut()
    ))?;
    assert_eq!(words(seen)[..4], [2, 8, 4, 5]);
    Ok(())
}

/// A buffer that follows its use, and USM that a peer reaches.
fn two_devices(devices: &[DeviceHandle]) -> Outcome {
    let &[near, far, ..] = devices else { return Ok(()) };
    let bench = Bench::new(&[near, far], QueueFlags::EMPTY)?;
    let (here, there, add) = (bench.queue(), *bench.queues[1], bench.kernel(BASIC, c"add")?);
    let values = create!(urMemBufferCreate(*bench.context, MemFlags::READ_WRITE, BYTES, null()));
    ur!(urEnqueueMemBufferWrite(
        here,
        *values,
        false,
        0,
        BYTES,
        host([1; WORDS]),
        0,
        null(),
        null_mut()
    ))?;
    let first = launch(here, *add, WORDS, &[buffer(*values), word(&10)], &[])?;
    launch(there, *add, WORDS, &[buffer(*values), word(&100)], &[*first])?;
    let mapped = get!(urEnqueueMemBufferMap(
        there,
        *values,
        true,
        MapFlags::READ,
        0,
        BYTES,
        0,
        null(),
        null_mut()
    ));
    let seen = words(mapped);
    ur!(urEnqueueMemUnmap(there, *values, mapped, 0, null(), null_mut()))?;
    assert_eq!(seen, [111; WORDS]);

    let link = |which| Ok(query!(i32, urUsmP2PPeerAccessGetInfoExp(far, near, which)) != 0);
    assert!(link(ExpPeerInfo::UR_PEER_ACCESS_SUPPORT)?);
    // The simulated Level Zero devices have no atomics between them.
    let has_atomics = backend(near)? != Backend::LEVEL_ZERO;
    assert_eq!(link(ExpPeerInfo::UR_PEER_ATOMICS_SUPPORT)?, has_atomics);
    let remote = bench.filled(1)?;
    ur!(urUsmP2PEnablePeerAccessExp(far, near))?;
    let launched = launch(there, *add, WORDS, &[pointer(remote), word(&10)], &[]);
    let finished = ur!(urQueueFinish(there));
    // The kernel may still be running after a failure, and must not lose its access.
    if finished.is_err() {
        let _ = ur!(urQueueFinish(there));
    }
    ur!(urUsmP2PDisablePeerAccessExp(far, near)).and(launched).and(finished)?;
    assert_eq!(bench.read(remote)?, [11; WORDS]);
    Ok(())
}

/// Takes each object's native handle, and works through a second object that borrows it.
fn native_handles(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (context, device, values) = (*bench.context, devices[0], bench.filled(1)?);
    let (adapter, native) =
        (crate::call::ADAPTER.get().copied(), get!(urContextGetNativeHandle(context)));
    let other = create!(urContextCreateWithNativeHandle(
        native,
        adapter.unwrap_or_default(),
        1,
        &device,
        null()
    ));
    // That context did not make the memory, so it must ask the driver.
    query!(UsmType, urUSMGetMemAllocInfo(*other, values, UsmAllocInfo::TYPE));

    let native = get!(urQueueGetNativeHandle(bench.queue(), null_mut()));
    let queue = create!(urQueueCreateWithNativeHandle(native, context, device, null()));
    let built = bench.build(BASIC)?;
    let native = get!(urProgramGetNativeHandle(*built));
    let program = create!(urProgramCreateWithNativeHandle(native, context, null()));
    let original = create!(urKernelCreate(*built, c"add".as_ptr()));
    let native = get!(urKernelGetNativeHandle(*original));
    let _borrowed = create!(urKernelCreateWithNativeHandle(native, context, *program, null()));
    let added = launch(*queue, *original, WORDS, &[pointer(values), word(&10)], &[])?;
    let native = get!(urEventGetNativeHandle(*added));
    let event = create!(urEventCreateWithNativeHandle(native, context, null()));
    ur!(urEventWait(1, &*event))?;
    assert_eq!(bench.read(values)?, [11; WORDS]);
    Ok(())
}
