//! Virtual and physical memory.

use ur_api::{PhysicalMemInfo as P, VirtualMemAccessFlags as Access};

use crate::harness::{
    commands::{MEMORY_KERNELS, On, in_host_task, scramble, source, target},
    gate::with_each_busy_queue,
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    the_granularities_fit_each_other,
    physical_memory_tells_how_it_was_made: Lifecycle,
    commands_and_kernels_span_adjacent_mappings,
    contents_follow_the_physical_memory,
    physical_memory_is_seen_through_two_mappings,
    a_mapping_starts_at_its_offset,
    a_mapping_is_device_usm_until_it_is_unmapped,
    access_is_kept_for_each_part,
    a_mapping_keeps_its_physical_memory: Lifecycle,
    unmapping_leaves_submitted_work_right: Lifecycle Hardening,
    unmapping_waits_for_the_contexts_work: Synchronization Hardening,
    unmapping_is_refused_in_a_host_task: Hardening,
    a_context_may_go_with_memory_still_mapped: Lifecycle Hardening,
    sizes_and_addresses_are_whole_units,
    mistaken_ranges_change_nothing: Hardening,
    commands_stay_inside_what_they_may_use: Hardening,
    threads_map_parts_of_one_range: Threads,
];

/// A bench, and the minimum granularity of its device.
fn start(env: &Env) -> Outcome<(Bench, usize)> {
    needs!(env.claims(DeviceInfo::VIRTUAL_MEMORY_SUPPORT)?, "virtual memory");
    let bench = env.bench()?;
    unit(&bench).map(|unit| (bench, unit))
}

pub fn unit(bench: &Bench) -> Outcome<usize> {
    let name = VirtualMemGranularityInfo::MINIMUM;
    Ok(query!(usize, urVirtualMemGranularityGetInfo(*bench.context, bench.device, 1, name)))
}

pub fn reserve(bench: &Bench, size: usize) -> Outcome<*mut c_void> {
    let mut start = null_mut();
    ok!(urVirtualMemReserve(*bench.context, null(), size, &mut start));
    check!(!start.is_null());
    Ok(start)
}

pub fn physical(bench: &Bench, size: usize, flags: PhysicalMemFlags) -> Outcome<PhysicalMemHandle> {
    let properties = PhysicalMemProperties { flags, ..Default::default() };
    let mut memory = PhysicalMemHandle::NULL;
    ok!(urPhysicalMemCreate(*bench.context, bench.device, size, &properties, &mut memory));
    Ok(memory)
}

/// Copies bytes to any address that the device reaches.
pub fn write(bench: &Bench, to: *mut c_void, bytes: &[u8]) -> Outcome {
    statuses! { SUCCESS: On::new(bench).memcpy(true, to, source(bytes), bytes.len()); }
    Ok(())
}

/// Copies bytes from any address that the device reaches.
pub fn read(bench: &Bench, from: *mut c_void, size: usize) -> Outcome<Vec<u8>> {
    let mut bytes = vec![0; size];
    statuses! { SUCCESS: On::new(bench).memcpy(true, target(&mut bytes), from, size); }
    Ok(bytes)
}

/// Reserved units, of which the first few are mapped, each to physical memory of its own.
pub struct Range {
    pub bench: Bench,
    pub unit: usize,
    start: *mut c_void,
    units: usize,
    parts: Vec<PhysicalMemHandle>,
}

impl Range {
    pub fn new(env: &Env, units: usize, mapped: usize) -> Outcome<Self> {
        let (bench, unit) = start(env)?;
        let start = reserve(&bench, units * unit)?;
        let mut range = Self { bench, unit, start, units, parts: Vec::new() };
        for at in 0..mapped {
            range.parts.push(physical(&range.bench, unit, PhysicalMemFlags::EMPTY)?);
            range.map(at, range.parts[at])?;
        }
        Ok(range)
    }

    fn context(&self) -> ContextHandle {
        *self.bench.context
    }

    pub fn at(&self, unit: usize) -> *mut c_void {
        self.start.wrapping_byte_add(unit * self.unit)
    }

    fn map(&self, at: usize, memory: PhysicalMemHandle) -> Outcome {
        ok!(urVirtualMemMap(self.context(), self.at(at), self.unit, memory, 0, Access::READ_WRITE));
        Ok(())
    }

    /// Maps one unit from `offset`, and says whether the device can.
    fn map_if_supported(&self, at: usize, memory: PhysicalMemHandle, offset: usize) -> Outcome<bool> {
        let (context, start, both) = (self.context(), self.at(at), Access::READ_WRITE);
        let status = call!(urVirtualMemMap(context, start, self.unit, memory, offset, both));
        statuses! { SUCCESS | ERROR_UNSUPPORTED_FEATURE: Ok(status); }
        Ok(status == Status::SUCCESS)
    }

    fn access(&self, at: usize) -> Outcome<Access> {
        let name = VirtualMemInfo::ACCESS_MODE;
        Ok(query!(Access, urVirtualMemGetInfo(self.context(), self.at(at), self.unit, name)))
    }

    /// Unmaps the first `mapped` units in one call, and gives everything back.
    pub fn end(self, mapped: usize) -> Outcome {
        if mapped != 0 {
            ok!(urVirtualMemUnmap(self.context(), self.start, mapped * self.unit));
        }
        ok!(urVirtualMemFree(self.context(), self.start, self.units * self.unit));
        for &part in &self.parts {
            ok!(urPhysicalMemRelease(part));
        }
        Ok(())
    }
}

fn the_granularities_fit_each_other(env: &Env) -> Outcome {
    let (bench, unit) = start(env)?;
    let context = *bench.context;
    for device in [env.device, DeviceHandle::NULL] {
        let get = |name| -> Outcome<usize> {
            Ok(query!(usize, urVirtualMemGranularityGetInfo(context, device, 1, name)))
        };
        check_eq!(get(VirtualMemGranularityInfo::MINIMUM)?, unit);
        let recommended = get(VirtualMemGranularityInfo::RECOMMENDED)?;
        check!(unit.is_power_of_two() && recommended >= unit && recommended % unit == 0);
    }
    let unknown = VirtualMemGranularityInfo(7);
    refused!(
        ERROR_INVALID_ENUMERATION,
        urVirtualMemGranularityGetInfo(context, env.device, 1, unknown, 0, null_mut(), &mut 0)
    );
    Ok(())
}

fn physical_memory_tells_how_it_was_made(env: &Env) -> Outcome {
    let (bench, unit) = start(env)?;
    let memory = physical(&bench, 3 * unit, PhysicalMemFlags::ENABLE_IPC)?;
    check_eq!(query!(ContextHandle, urPhysicalMemGetInfo(memory, P::CONTEXT)), *bench.context);
    drop(bench);
    check_eq!(query!(DeviceHandle, urPhysicalMemGetInfo(memory, P::DEVICE)), env.device);
    check_eq!(query!(usize, urPhysicalMemGetInfo(memory, P::SIZE)), 3 * unit);
    let properties = query!(PhysicalMemProperties, urPhysicalMemGetInfo(memory, P::PROPERTIES));
    check_eq!(properties.flags, PhysicalMemFlags::ENABLE_IPC);
    ok!(urPhysicalMemRetain(memory));
    for count in [2, 1] {
        check_eq!(query!(u32, urPhysicalMemGetInfo(memory, P::REFERENCE_COUNT)), count);
        ok!(urPhysicalMemRelease(memory));
    }
    Ok(())
}

fn commands_and_kernels_span_adjacent_mappings(env: &Env) -> Outcome {
    let range = Range::new(env, 2, 2)?;
    let (bench, seam) = (&range.bench, range.at(1));
    let (window, mut expected) = (seam.wrapping_byte_sub(512), Random(1).bytes(1024));
    let kernel = bench.kernel(MEMORY_KERNELS, c"scramble")?;
    write(bench, window, &expected)?;
    statuses! { SUCCESS: On::new(bench).usm_fill(seam.wrapping_byte_sub(64), 1, source(&[9]), 128); }
    expected[448..576].fill(9);
    bench.launch(*kernel, Grid::of(&[1024]), &[Arg::Pointer(window), Arg::value(5_u32)])?;
    scramble(&mut expected, 5);
    check_computed!(read(bench, window, 1024)?, expected);

    let (mut rows, from) = ([0; 32], seam.wrapping_byte_sub(16));
    statuses! { SUCCESS: On::new(bench).memcpy_2d(true, target(&mut rows), 16, window, 496, 16, 2); }
    check_same!(rows[16..], read(bench, from, 16)?);
    range.end(2)
}

fn contents_follow_the_physical_memory(env: &Env) -> Outcome {
    let range = Range::new(env, 2, 2)?;
    write(&range.bench, range.at(0), b"first")?;
    write(&range.bench, range.at(1), b"other")?;
    ok!(urVirtualMemUnmap(range.context(), range.start, 2 * range.unit));
    for (at, part) in [1, 0].into_iter().enumerate() {
        range.map(at, range.parts[part])?;
    }
    check_same!(read(&range.bench, range.at(0), 5)?, b"other");
    check_same!(read(&range.bench, range.at(1), 5)?, b"first");
    range.end(2)
}

/// Intel's driver maps physical memory in one place at a time, and no query says so.
fn physical_memory_is_seen_through_two_mappings(env: &Env) -> Outcome {
    let range = Range::new(env, 2, 1)?;
    write(&range.bench, range.at(0), b"first")?;
    if !range.map_if_supported(1, range.parts[0], 0)? {
        let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
        check_eq!(backend, Backend::LEVEL_ZERO);
        check_same!(read(&range.bench, range.at(0), 5)?, b"first");
        return range.end(1).and(Err(Stop::Unsupported("two mappings of one memory".into())));
    }
    write(&range.bench, range.at(1), b"twice")?;
    check_same!(read(&range.bench, range.at(0), 5)?, b"twice");
    range.end(2)
}

fn a_mapping_starts_at_its_offset(env: &Env) -> Outcome {
    let mut range = Range::new(env, 2, 0)?;
    let (context, size) = (range.context(), 2 * range.unit);
    let memory = physical(&range.bench, size, PhysicalMemFlags::EMPTY)?;
    range.parts.push(memory);
    ok!(urVirtualMemMap(context, range.start, size, memory, 0, Access::READ_WRITE));
    write(&range.bench, range.at(0), b"first")?;
    write(&range.bench, range.at(1), b"other")?;
    ok!(urVirtualMemUnmap(context, range.start, size));
    if !range.map_if_supported(0, memory, range.unit)? {
        return range.end(0).and(Err(Stop::Unsupported("offsets into physical memory".into())));
    }
    check_same!(read(&range.bench, range.at(0), 5)?, b"other");
    range.end(1)
}

fn a_mapping_is_device_usm_until_it_is_unmapped(env: &Env) -> Outcome {
    let range = Range::new(env, 2, 2)?;
    let (context, inside) = (range.context(), range.at(1).wrapping_byte_add(8));
    let kind = || Ok(query!(UsmType, urUSMGetMemAllocInfo(context, inside, UsmAllocInfo::TYPE)));
    check_eq!(kind()?, UsmType::DEVICE);
    let device = query!(DeviceHandle, urUSMGetMemAllocInfo(context, inside, UsmAllocInfo::DEVICE));
    check_eq!(device, env.device);
    ok!(urVirtualMemUnmap(context, range.at(1), range.unit));
    check_eq!(kind()?, UsmType::UNKNOWN);
    range.end(1)
}

fn access_is_kept_for_each_part(env: &Env) -> Outcome {
    let range = Range::new(env, 3, 3)?;
    write(&range.bench, range.at(1), b"kept")?;
    for access in [Access::NONE, Access::READ_WRITE, Access::READ_ONLY] {
        ok!(urVirtualMemSetAccess(range.context(), range.at(1), 2 * range.unit, access));
        check_eq!(range.access(0)?, Access::READ_WRITE);
        check_eq!([range.access(1)?, range.access(2)?], [access; 2]);
    }
    check_same!(read(&range.bench, range.at(1), 4)?, b"kept");
    range.end(3)
}

fn a_mapping_keeps_its_physical_memory(env: &Env) -> Outcome {
    let mut range = Range::new(env, 1, 1)?;
    write(&range.bench, range.start, b"alive")?;
    ok!(urPhysicalMemRelease(range.parts.remove(0)));
    check_same!(read(&range.bench, range.start, 5)?, b"alive");
    range.end(1)
}

fn unmapping_leaves_submitted_work_right(env: &Env) -> Outcome {
    let range = Range::new(env, 2, 1)?;
    for byte in 1..=50 {
        statuses! { SUCCESS: On::new(&range.bench).usm_fill(range.start, 1, source(&[byte]), 4096); }
    }
    ok!(urVirtualMemUnmap(range.context(), range.start, range.unit));
    range.map(1, range.parts[0])?;
    check_same!(read(&range.bench, range.at(1), 4096)?, [50; 4096]);
    ok!(urVirtualMemUnmap(range.context(), range.at(1), range.unit));
    range.end(0)
}

/// No command names the range: a kernel could reach it through an address in memory.
fn unmapping_waits_for_the_contexts_work(env: &Env) -> Outcome {
    let range = Range::new(env, 1, 1)?;
    with_each_busy_queue(env, &range.bench, |gate| {
        gate.blocks(|| {
            ok!(urVirtualMemUnmap(range.context(), range.start, range.unit));
            Ok(())
        })?;
        range.map(0, range.parts[0])
    })?;
    range.end(1)
}

fn unmapping_is_refused_in_a_host_task(env: &Env) -> Outcome {
    let range = Range::new(env, 1, 1)?;
    let (context, start, size) = (range.context(), range.start as usize, range.unit);
    write(&range.bench, range.start, b"kept")?;
    in_host_task(&range.bench, || {
        caught!(ERROR_INVALID_OPERATION, urVirtualMemUnmap(context, start as *mut c_void, size));
        Ok(())
    })?;
    check_same!(read(&range.bench, range.start, 4)?, b"kept");
    range.end(1)
}

fn a_context_may_go_with_memory_still_mapped(env: &Env) -> Outcome {
    let Range { bench, parts, .. } = Range::new(env, 2, 1)?;
    drop(bench);
    ok!(urPhysicalMemRelease(parts[0]));
    caught!(ERROR_INVALID_MEM_OBJECT, urPhysicalMemRetain(parts[0]));
    Range::new(env, 1, 1)?.end(1)
}

fn sizes_and_addresses_are_whole_units(env: &Env) -> Outcome {
    let range = Range::new(env, 2, 1)?;
    let (context, device, unit, part) = (range.context(), env.device, range.unit, range.parts[0]);
    let (free, odd, both) = (range.at(1), range.start.wrapping_byte_add(64), Access::READ_WRITE);
    let (out, memory) = (&mut null_mut(), &mut PhysicalMemHandle::default());
    let unknown = PhysicalMemProperties { flags: PhysicalMemFlags(1 << 9), ..Default::default() };
    refusals! { urPhysicalMemCreate:
        (context, device, unit - 1, null(), memory) => ERROR_INVALID_SIZE,
        (context, device, 0, null(), memory) => ERROR_INVALID_SIZE,
        (context, device, unit, &unknown, memory) => ERROR_INVALID_ENUMERATION,
        (context, device, unit, null(), null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    refusals! { urVirtualMemReserve:
        (context, null(), unit + 1, out) => ERROR_INVALID_SIZE,
        (context, null(), 0, out) => ERROR_INVALID_SIZE,
        (context, odd, unit, out) => ERROR_INVALID_VALUE,
    }
    refusals! { urVirtualMemMap:
        (context, null(), unit, part, 0, both) => ERROR_INVALID_NULL_POINTER,
        (context, free, unit, part, 0, Access(1 << 9)) => ERROR_INVALID_ENUMERATION,
        (context, free, unit / 2, part, 0, both) => ERROR_INVALID_SIZE,
        (context, free, unit, part, 64, both) => ERROR_INVALID_VALUE,
        (context, free, unit, part, unit, both) => ERROR_INVALID_SIZE,
    }
    refused!(ERROR_INVALID_VALUE, urVirtualMemSetAccess(context, odd, unit, both));
    range.end(1)
}

fn mistaken_ranges_change_nothing(env: &Env) -> Outcome {
    let mut range = Range::new(env, 3, 1)?;
    let (context, start, unit, both) =
        (range.context(), range.start, range.unit, Access::READ_WRITE);
    let (double, other) =
        (physical(&range.bench, 2 * unit, PhysicalMemFlags::EMPTY)?, env.context()?);
    range.parts.push(double);
    write(&range.bench, start, b"same")?;
    caught!(ERROR_INVALID_OPERATION, urVirtualMemMap(context, start, 2 * unit, double, 0, both));
    caught!(ERROR_INVALID_SIZE, urVirtualMemMap(context, range.at(2), 2 * unit, double, 0, both));
    caught!(ERROR_INVALID_VALUE, urVirtualMemMap(context, range.at(3), unit, double, 0, both));
    caught!(ERROR_INVALID_CONTEXT, urVirtualMemMap(*other, range.at(1), unit, double, 0, both));
    caught!(ERROR_INVALID_VALUE, urVirtualMemUnmap(context, start, 2 * unit));
    caught!(ERROR_INVALID_VALUE, urVirtualMemSetAccess(context, start, 2 * unit, Access::NONE));
    ok!(urVirtualMemMap(context, range.at(1), 2 * unit, double, 0, both));
    caught!(ERROR_INVALID_VALUE, urVirtualMemUnmap(context, start, 2 * unit));
    caught!(ERROR_INVALID_VALUE, urVirtualMemFree(context, start, unit));
    caught!(ERROR_INVALID_OPERATION, urVirtualMemFree(context, start, 3 * unit));
    caught!(ERROR_INVALID_MEM_OBJECT, urUSMFree(context, start));
    caught!(ERROR_INVALID_MEM_OBJECT, urUSMFree(context, range.at(1)));
    check_same!(read(&range.bench, start, 4)?, b"same");
    let _kept = range.bench.sibling(QueueFlags::EMPTY)?;
    range.end(3)?;
    caught!(ERROR_INVALID_VALUE, urVirtualMemFree(context, start, 3 * unit));
    Ok(())
}

fn commands_stay_inside_what_they_may_use(env: &Env) -> Outcome {
    let range = Range::new(env, 4, 3)?;
    let (on, mut bytes) = (On::new(&range.bench), [0; 16]);
    let (host, before) = (target(&mut bytes), |at| range.at(at).wrapping_byte_sub(8));
    ok!(urVirtualMemSetAccess(range.context(), range.at(0), range.unit, Access::NONE));
    ok!(urVirtualMemSetAccess(range.context(), range.at(2), range.unit, Access::READ_ONLY));
    statuses! {
        SUCCESS: on.memcpy(true, host, before(2), 16);
        ERROR_INVALID_OPERATION:
            on.memcpy(true, host, before(1), 16),
            on.memcpy(true, before(2), host, 16),
            on.usm_fill(range.at(2), 1, host, 16);
        ERROR_INVALID_SIZE: on.memcpy(true, host, before(3), 16);
        ERROR_INVALID_MEM_OBJECT:
            on.memcpy(true, host, range.at(3), 16), on.usm_fill(range.at(3), 1, host, 16);
    }
    range.end(3)
}

fn threads_map_parts_of_one_range(env: &Env) -> Outcome {
    let range = Range::new(env, 4, 0)?;
    let (bench, unit, start) = (&range.bench, range.unit, range.start as usize);
    on_threads(4, |number| {
        let (own, at) = (bench.sibling(QueueFlags::EMPTY)?, (start + number * unit) as *mut c_void);
        for round in 0..4 {
            let memory = physical(&own, unit, PhysicalMemFlags::EMPTY)?;
            ok!(urVirtualMemMap(*own.context, at, unit, memory, 0, Access::READ_WRITE));
            ok!(urPhysicalMemRelease(memory));
            write(&own, at, &[number as u8, round])?;
            check_same!(read(&own, at, 2)?, [number as u8, round]);
            ok!(urVirtualMemUnmap(*own.context, at, unit));
        }
        Ok(())
    })?;
    range.end(0)
}
