//! The simulated driver catches what it is there to catch. The cases call it without a loader.

#![allow(clippy::undocumented_unsafe_blocks, reason = "the cases break the rules on purpose")]

use std::ffi::CStr;
use std::ptr::{null, null_mut};
use std::{fs, mem, thread};

use unirt_sim_engine::testing::{LAZY, UNTIDY, check};
use unirt_sim_engine::{gives, ok};
use unirt_sim_level_zero::*;

const FOR_EVER: u64 = u64::MAX;
const COPY_ENGINES: u32 = 1;

/// Makes a call whose last argument, left out, is the place for its answer.
macro_rules! make {
    ($function:ident($($argument:expr),*)) => {{
        let mut answer = Default::default();
        ok!($function($($argument,)* &mut answer));
        answer
    }};
}

mod images;
mod lists;
mod memory;
mod shortcuts;

fn zero<T>() -> T {
    unsafe { mem::zeroed() }
}

/// A context of both devices. What it makes is for the first.
struct Bench {
    context: usize,
    devices: [usize; 2],
}

impl Bench {
    fn new() -> Self {
        ok!(zeInit(0));
        let (driver, mut devices) = (make!(zeDriverGet(&mut 1)), [0; 2]);
        ok!(zeDeviceGet(driver, &mut 2, devices.as_mut_ptr()));
        Self { context: make!(zeContextCreate(driver, &zero())), devices }
    }

    fn list(&self, desc: ze_command_queue_desc_t) -> usize {
        make!(zeCommandListCreateImmediate(self.context, self.devices[0], &desc))
    }

    fn event(&self) -> usize {
        let flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
        let desc = ze_event_pool_desc_t { flags, count: 1, ..zero() };
        let pool = make!(zeEventPoolCreate(self.context, &desc, 0, null_mut()));
        make!(zeEventCreate(pool, &zero()))
    }

    fn cell(&self, value: u32) -> *mut u32 {
        let cell: *mut _ = make!(zeMemAllocHost(self.context, &zero(), 4, 0));
        unsafe { cell.cast::<u32>().write(value) };
        cell.cast()
    }

    /// The suite's kernel that adds its second argument to what its first points at.
    fn add(&self) -> (usize, usize) {
        self.kernel("basic", c"add")
    }

    fn kernel(&self, file: &str, name: &CStr) -> (usize, usize) {
        let path = format!("{}/../../kernels/{file}.spv", env!("CARGO_MANIFEST_DIR"));
        let (code, mut module) = (fs::read(path).unwrap(), 0);
        let desc =
            ze_module_desc_t { inputSize: code.len(), pInputModule: code.as_ptr(), ..zero() };
        ok!(zeModuleCreate(self.context, self.devices[0], &desc, &mut module, null_mut()));
        let desc = ze_kernel_desc_t { pKernelName: name.as_ptr(), ..zero() };
        (module, make!(zeKernelCreate(module, &desc)))
    }
}

unsafe fn fill(list: usize, cell: *mut u32, pattern: &[u8], signal: usize) -> u32 {
    let (at, width) = (pattern.as_ptr().cast(), pattern.len());
    unsafe { zeCommandListAppendMemoryFill(list, cell.cast(), at, width, 4, signal, 0, null_mut()) }
}

unsafe fn copy(list: usize, to: *mut u32, from: *mut u32, signal: usize) -> u32 {
    unsafe { zeCommandListAppendMemoryCopy(list, to.cast(), from.cast(), 4, signal, 0, null_mut()) }
}

unsafe fn set<T>(kernel: usize, index: u32, value: T) -> u32 {
    unsafe { zeKernelSetArgumentValue(kernel, index, size_of::<T>(), (&raw const value).cast()) }
}

unsafe fn launch(list: usize, kernel: usize) -> u32 {
    let one = ze_group_count_t { groupCountX: 1, groupCountY: 1, groupCountZ: 1 };
    unsafe { zeCommandListAppendLaunchKernel(list, kernel, &one, 0, 0, null_mut()) }
}

#[test]
fn a_copy_overtakes_a_fill_unless_something_orders_them() {
    check(&[LAZY, UNTIDY], &[], || {
        let bench = Bench::new();
        let sees_the_fill = |flags, between: &dyn Fn(usize, usize)| {
            let list = bench.list(ze_command_queue_desc_t { flags, ..zero() });
            let (from, to, filled, copied) =
                (bench.cell(0), bench.cell(7), bench.event(), bench.event());
            ok!(fill(list, from, &[1], filled));
            between(list, filled);
            ok!(copy(list, to, from, copied), zeEventHostSynchronize(copied, FOR_EVER));
            unsafe { *to != 0 }
        };
        let barrier = |list, on: &mut [usize]| {
            ok!(zeCommandListAppendBarrier(list, 0, on.len() as u32, on.as_mut_ptr()));
        };
        let other = bench.event();
        ok!(zeEventHostSignal(other));
        assert!(!sees_the_fill(0, &|_, _| ()));
        assert!(!sees_the_fill(0, &|list, _| barrier(list, &mut [other])));
        assert!(sees_the_fill(0, &|list, _| barrier(list, &mut [])));
        assert!(sees_the_fill(0, &|list, filled| barrier(list, &mut [filled])));
        assert!(sees_the_fill(ZE_COMMAND_QUEUE_FLAG_IN_ORDER, &|_, _| ()));
    });
}

#[test]
fn nothing_that_pending_work_uses_may_go() {
    let findings = ["the memory", "the event", "the event", "the command list", "the kernel"];
    check(&[LAZY, UNTIDY], &[&findings[..], &["still has kernels"]].concat(), || {
        let bench = Bench::new();
        let (list, cell, event) = (bench.list(zero()), bench.cell(1), bench.event());
        let (module, kernel) = bench.add();
        ok!(set(kernel, 0, cell), set(kernel, 1, 2), zeKernelSetGroupSize(kernel, 1, 1, 1));
        ok!(launch(list, kernel), zeCommandListAppendSignalEvent(list, event), set(kernel, 1, 9));
        let end_all = |code| {
            gives!(code, zeMemFree(bench.context, cell.cast()), zeEventHostReset(event));
            gives!(code, zeEventDestroy(event), zeCommandListDestroy(list));
            gives!(code, zeKernelDestroy(kernel), zeModuleDestroy(module));
        };
        end_all(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
        ok!(zeCommandListHostSynchronize(list, FOR_EVER));
        assert_eq!(unsafe { *cell }, 3);
        end_all(ZE_RESULT_SUCCESS);
    });
}

#[test]
fn an_event_that_is_used_again_without_a_reset_is_reported() {
    check(&[UNTIDY], &["a fill: its event was signalled already"], || {
        let bench = Bench::new();
        let (list, cell, event) = (bench.list(zero()), bench.cell(0), bench.event());
        let run =
            || ok!(fill(list, cell, &[1], event), zeCommandListHostSynchronize(list, FOR_EVER));
        run();
        ok!(zeEventHostReset(event));
        run();
        run();
    });
}

#[test]
fn a_launch_needs_a_group_size_every_argument_and_a_compute_engine() {
    let findings =
        ["no group size", "[64, 32, 1]", "1 is not set", "4 bytes, not 8", "copy engine"];
    check(&[UNTIDY], &findings, || {
        let bench = Bench::new();
        let (list, (_, kernel)) = (bench.list(zero()), bench.add());
        let bad_group = ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
        gives!(bad_group, launch(list, kernel), zeKernelSetGroupSize(kernel, 64, 32, 1));
        ok!(zeKernelSetGroupSize(kernel, 1, 1, 1), set(kernel, 0, bench.cell(0)));
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, launch(list, kernel));
        gives!(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, set(kernel, 1, 1_u64));
        let list = bench.list(ze_command_queue_desc_t { ordinal: COPY_ENGINES, ..zero() });
        gives!(ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE, launch(list, kernel));
    });
}

#[test]
fn transfers_keep_to_their_engine_their_context_and_their_peers() {
    let findings = ["3 bytes", "8 bytes", "another context", "cannot reach device 1"];
    check(&[UNTIDY, ("UNIRT_SIM_PEER", "off")], &findings, || {
        let bench = Bench::new();
        let list = bench.list(ze_command_queue_desc_t { ordinal: COPY_ENGINES, ..zero() });
        let cell = bench.cell(0);
        let far: *mut _ = make!(zeMemAllocDevice(bench.context, &zero(), 4, 0, bench.devices[1]));
        gives!(
            ZE_RESULT_ERROR_INVALID_SIZE,
            fill(list, cell, &[0; 3], 0),
            fill(list, cell, &[0; 8], 0)
        );
        for from in [Bench::new().cell(0), far.cast()] {
            gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, copy(list, cell, from, 0));
        }
    });
}

#[test]
fn a_second_thread_in_a_list_is_refused() {
    check(&[UNTIDY], &["two threads are in one command list"], || {
        let bench = Bench::new();
        let mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
        let (list, mut gate) =
            (bench.list(ze_command_queue_desc_t { mode, ..zero() }), bench.event());
        let first = thread::spawn(move || ok!(zeCommandListAppendWaitOnEvents(list, 1, &mut gate)));
        while unsafe { zeCommandListHostSynchronize(list, 0) } != ZE_RESULT_NOT_READY {}
        gives!(
            ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
            zeCommandListAppendBarrier(list, 0, 0, null_mut())
        );
        ok!(zeEventHostSignal(gate));
        first.join().unwrap();
    });
}

#[test]
fn a_regular_list_runs_each_time_and_only_when_it_is_closed_and_idle() {
    check(&[LAZY, UNTIDY], &["not closed", "pending work uses the command list"], || {
        let bench = Bench::new();
        let (context, device, cell) = (bench.context, bench.devices[0], bench.cell(0));
        let queue = make!(zeCommandQueueCreate(context, device, &zero()));
        let mut list = make!(zeCommandListCreate(context, device, &zero()));
        let fence = make!(zeFenceCreate(queue, &zero()));
        ok!(fill(list, cell, &[1], 0));
        gives!(
            ZE_RESULT_ERROR_INVALID_ARGUMENT,
            zeCommandQueueExecuteCommandLists(queue, 1, &mut list, 0)
        );
        ok!(
            zeCommandListClose(list),
            zeCommandQueueExecuteCommandLists(queue, 1, &mut list, fence)
        );
        gives!(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, zeCommandListReset(list));
        ok!(zeFenceHostSynchronize(fence, FOR_EVER));
        assert_eq!(unsafe { cell.replace(0) }, 0x0101_0101);
        ok!(zeCommandQueueExecuteCommandLists(queue, 1, &mut list, 0));
        ok!(zeCommandQueueSynchronize(queue, FOR_EVER));
        assert_eq!(unsafe { *cell }, 0x0101_0101);
    });
}

#[test]
fn a_huge_allocation_needs_the_relaxed_limits() {
    check(&[], &["leaked 1 context", "leaked 1 device allocation"], || {
        let Bench { context, devices: [device, _] } = Bench::new();
        let relaxed = ze_relaxed_allocation_limits_exp_desc_t {
            stype: ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
            pNext: null(),
            flags: ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE,
        };
        let allocate = |next| {
            let desc = ze_device_mem_alloc_desc_t { pNext: next, ..zero() };
            unsafe { zeMemAllocDevice(context, &desc, 5 << 30, 0, device, &mut null_mut()) }
        };
        assert_eq!(allocate(null()), ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
        assert_eq!(allocate((&raw const relaxed).cast()), ZE_RESULT_SUCCESS);
    });
}

#[test]
fn a_kernel_timestamp_wraps_around() {
    check(&[UNTIDY, ("UNIRT_SIM_WRAP", "1000")], &[], || {
        let bench = Bench::new();
        let (list, event) = (bench.list(zero()), bench.event());
        let first: u64 = make!(zeDeviceGetGlobalTimestamps(bench.devices[0], &mut 0));
        thread::sleep(std::time::Duration::from_millis(2));
        ok!(fill(list, bench.cell(0), &[1], event), zeEventHostSynchronize(event, FOR_EVER));
        let mut times = zero();
        ok!(zeEventQueryKernelTimestamp(event, &mut times));
        assert_eq!(first, (1 << 36) - 1_000_000 / 80);
        assert!((1..1 << 31).contains(&times.global.kernelStart));
    });
}

#[test]
fn a_loss_ends_a_wait_that_nothing_else_would() {
    let settings = [UNTIDY, ("UNIRT_SIM_LOSE", "zeEventHostSynchronize")];
    check(&settings, &["injected"], || {
        let bench = Bench::new();
        let (list, mut never) = (bench.list(zero()), bench.event());
        ok!(zeCommandListAppendWaitOnEvents(list, 1, &mut never));
        gives!(ZE_RESULT_ERROR_DEVICE_LOST, zeEventHostSynchronize(never, FOR_EVER));
        gives!(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(list, FOR_EVER));
        ok!(zeCommandListDestroy(list), zeEventDestroy(never));
    });
}

#[test]
fn an_older_driver_lacks_functions_order_and_copy_engines() {
    let settings = [UNTIDY, ("UNIRT_SIM_EXTENSIONS", "off")];
    check(&settings, &["no in-order lists", "no engine group 1"], || {
        let mut table = [null(); 2];
        ok!(zeGetGlobalProcAddrTable(ZE_API_VERSION_1_12, table.as_mut_ptr()));
        assert_eq!(table.map(<*const ()>::is_null), [false, true]);
        let Bench { context, devices: [device, _] } = Bench::new();
        for (flags, ordinal) in [(ZE_COMMAND_QUEUE_FLAG_IN_ORDER, 0), (0, COPY_ENGINES)] {
            let desc = ze_command_queue_desc_t { flags, ordinal, ..zero() };
            assert_ne!(unsafe { zeCommandListCreateImmediate(context, device, &desc, &mut 0) }, 0);
        }
    });
}

#[test]
fn memory_that_a_structure_points_at_must_be_resident_or_flagged() {
    check(&[LAZY, UNTIDY], &["argument 2 points at absent memory"; 2], || {
        let bench = Bench::new();
        let (list, cell) = (bench.list(zero()), bench.cell(0));
        let (_, kernel) = bench.kernel("values", c"structures");
        let out: *mut _ = make!(zeMemAllocHost(bench.context, &zero(), 256, 0));
        ok!(set(kernel, 0, out), set(kernel, 1, [0_u8; 5]), set(kernel, 2, [0, cell as usize, 0]));
        ok!(zeKernelSetGroupSize(kernel, 1, 1, 1));
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, launch(list, kernel));
        ok!(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST));
        ok!(launch(list, kernel));
        ok!(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE));
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, launch(list, kernel));
        ok!(zeContextMakeMemoryResident(bench.context, bench.devices[0], cell.cast(), 4));
        ok!(launch(list, kernel));
    });
}
