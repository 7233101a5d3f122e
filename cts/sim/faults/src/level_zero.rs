//! The stages for what only Level Zero has. On other drivers they do nothing.

use std::ptr::{null, null_mut};
use std::sync::Mutex;

use libloading::Library;
use unirt_level_zero_sys::*;
use ur_api::*;

use crate::bench::{Bench, WORDS, launch, pointer, word};
use crate::call::{Outcome, Owned};
use crate::foreign::backend;
use crate::stages::BASIC;

const CALLER: &[u8] = include_bytes!("../../../kernels/caller.spv");
const CALLEE: &[u8] = include_bytes!("../../../kernels/callee.spv");

pub fn has_extensions() -> bool {
    std::env::var_os("UNIRT_SIM_EXTENSIONS").is_none_or(|setting| setting != "off")
}

fn adds(bench: &Bench, queue: QueueHandle, add: KernelHandle) -> Outcome {
    let values = bench.filled(1)?;
    let added = launch(queue, add, WORDS, &[pointer(values), word(&10)], &[]);
    ur!(urQueueFinish(queue)).and(added)?;
    assert_eq!(bench.read(values)?, [11; WORDS]);
    Ok(())
}

/// The queries that Sysman answers, against what the simulated driver always says.
pub fn monitoring(device: DeviceHandle) -> Outcome {
    use DeviceThrottleReasonsFlags as Reasons;
    assert!(query!(u64, urDeviceGetInfo(device, DeviceInfo::GLOBAL_MEM_FREE)) > 0);
    assert_eq!(query!(i32, urDeviceGetInfo(device, DeviceInfo::FAN_SPEED)), 40);
    assert_eq!(query!(i32, urDeviceGetInfo(device, DeviceInfo::MAX_POWER_LIMIT)), 300_000);
    let reasons = DeviceInfo::CURRENT_CLOCK_THROTTLE_REASONS;
    let reasons = Reasons(query!(u32, urDeviceGetInfo(device, reasons)));
    assert_eq!(reasons, Reasons::THERMAL_LIMIT | Reasons::OTHER);
    Ok(())
}

pub fn sub_devices(devices: &[DeviceHandle]) -> Outcome {
    if backend(devices[0])? != Backend::LEVEL_ZERO {
        return Ok(());
    }
    let value =
        DevicePartitionValue { affinity_domain: DeviceAffinityDomainFlags::NEXT_PARTITIONABLE };
    let way = DevicePartitionProperty { r#type: DevicePartition::BY_AFFINITY_DOMAIN, value };
    let ways = DevicePartitionProperties { pProperties: &way, PropCount: 1, ..Default::default() };
    let parts = Vec::from_iter(list!(urDevicePartition(devices[0], &ways)).into_iter().map(Owned));
    let bench = Bench::new(&[*parts[0]], QueueFlags::EMPTY)?;
    adds(&bench, bench.queue(), *bench.kernel(BASIC, c"add")?)
}

/// Asks for a symbol that no module defines, which must fail whatever else does.
pub fn missing_symbols(devices: &[DeviceHandle]) -> Outcome {
    if backend(devices[0])? != Backend::LEVEL_ZERO {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (caller, basic, name) = (bench.program(CALLER)?, bench.build(BASIC)?, c"triple".as_ptr());
    // SAFETY: the handles are live, and the place is ours.
    let statuses = unsafe {
        [
            unirt_loader::urProgramBuild(*bench.context, *caller, null()),
            unirt_loader::urProgramGetFunctionPointer(devices[0], *basic, name, &mut null_mut()),
        ]
    };
    assert!(!statuses.contains(&Status::SUCCESS), "{statuses:?}");
    Ok(())
}

/// A link, which is dynamic on a driver without extensions. With them, its kernel runs from an
/// offset.
pub fn links(devices: &[DeviceHandle]) -> Outcome {
    if backend(devices[0])? != Backend::LEVEL_ZERO {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (context, objects) = (*bench.context, [bench.program(CALLER)?, bench.program(CALLEE)?]);
    objects.iter().try_for_each(|object| ur!(urProgramCompile(context, **object, null())))?;
    // A link that fails still gives a program, which holds the log.
    let mut linked = ProgramHandle::NULL;
    let outcome =
        ur!(urProgramLink(context, 2, [*objects[0], *objects[1]].as_ptr(), null(), &mut linked));
    let linked = (linked != ProgramHandle::NULL).then(|| Owned(linked));
    outcome?;
    let linked = linked.expect("a link that succeeds gives a program");
    let names = query!([u8; 5], urProgramGetInfo(*linked, ProgramInfo::KERNEL_NAMES));
    assert_eq!(&names, b"call\0");
    let (call, values) = (create!(urKernelCreate(*linked, c"call".as_ptr())), bench.filled(2)?);
    let _: usize = get!(urKernelGetInfo(*call, KernelInfo::ATTRIBUTES, 0, null_mut()));
    let (name, yes) = (KernelExecInfo::USM_INDIRECT_ACCESS, &true);
    ur!(urKernelSetExecInfo(*call, name, 1, null(), std::ptr::from_ref(yes).cast()))?;
    let offset = usize::from(has_extensions());
    ur!(urEnqueueKernelLaunchWithArgsExp(
        bench.queue(),
        *call,
        1,
        &offset,
        &2,
        null(),
        1,
        &pointer(values),
        null(),
        0,
        null(),
        null_mut()
    ))?;
    assert_eq!(bench.read(values)?[offset..][..3], [6, 6, 2]);
    Ok(())
}

/// Hands the adapter a command list that the program made itself.
pub fn foreign_list(devices: &[DeviceHandle]) -> Outcome {
    foreign(devices, true)
}

/// Likewise a command queue.
pub fn foreign_queue(devices: &[DeviceHandle]) -> Outcome {
    foreign(devices, false)
}

fn foreign(devices: &[DeviceHandle], is_list: bool) -> Outcome {
    if backend(devices[0])? != Backend::LEVEL_ZERO {
        return Ok(());
    }
    // SAFETY: the adapter has loaded it already.
    let library = unsafe { Library::new("libze_loader.so.1") }.expect("the rig has the loader");
    let bench = Bench::new(devices, QueueFlags::EMPTY)?;
    let add = bench.kernel(BASIC, c"add")?;
    let context = get!(urContextGetNativeHandle(*bench.context));
    let device = get!(urDeviceGetNativeHandle(devices[0]));
    let description = ze_command_queue_desc_t {
        stype: ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
        ..Default::default()
    };
    let (create, destroy) = match is_list {
        true => ("zeCommandListCreateImmediate", "zeCommandListDestroy"),
        false => ("zeCommandQueueCreate", "zeCommandQueueDestroy"),
    };
    let (mut native, mut queue, mut number) = (0, QueueHandle::NULL, i32::from(is_list));
    driver!(library, create, context => NativeHandle, device => NativeHandle,
        &description => &ze_command_queue_desc_t, &mut native => &mut NativeHandle)?;
    let mut kind = QueueNativeDesc { pNativeData: (&raw mut number).cast(), ..Default::default() };
    let properties = QueueNativeProperties {
        pNext: (&raw mut kind).cast(),
        isNativeHandleOwned: true,
        ..Default::default()
    };
    // The adapter must ask which of the context's devices the list is for, if the driver tells.
    let named = if has_extensions() { DeviceHandle::NULL } else { devices[0] };
    // The validation layer takes a new immediate list for a closed one.
    let reset = if is_list {
        driver!(library, "zeCommandListReset", native => NativeHandle)
    } else {
        Ok(())
    };
    let made = reset.and_then(|()| {
        ur!(urQueueCreateWithNativeHandle(native, *bench.context, named, &properties, &mut queue))
    });
    match made {
        Ok(()) => adds(&bench, *Owned(queue), *add),
        failed => driver!(library, destroy, native => NativeHandle).and(failed),
    }
}

/// Commands that reach the driver only after their calls have returned, as a host task ends.
pub fn held_commands(devices: &[DeviceHandle]) -> Outcome {
    static GATE: Mutex<()> = Mutex::new(());
    extern "C" fn pass(_: *mut c_void) {
        drop(GATE.lock());
    }
    if backend(devices[0])? != Backend::LEVEL_ZERO {
        return Ok(());
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (queue, add, values) = (bench.queue(), bench.kernel(BASIC, c"add")?, bench.filled(1)?);
    let closed = GATE.lock();
    let submitted =
        ur!(urEnqueueHostTaskExp(queue, Some(pass), null_mut(), null(), 0, null(), null_mut()))
            .and_then(|()| launch(queue, *add, WORDS, &[pointer(values), word(&10)], &[]))
            .and_then(|_| launch(queue, *add, WORDS, &[pointer(values), word(&100)], &[]));
    drop(closed);
    ur!(urQueueFinish(queue)).and(submitted)?;
    assert_eq!(bench.read(values)?, [111; WORDS]);
    Ok(())
}
