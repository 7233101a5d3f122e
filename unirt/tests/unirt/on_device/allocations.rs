//! What a launch takes from the heap.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    hint::black_box,
    ptr::{null, null_mut},
};

use unirt::{Context, Device, DeviceUsm, Program, Queue, raw::*};
use unirt_loader::{urEnqueueKernelLaunch, urKernelSetArgPointer, urKernelSetArgValue};

use crate::saxpy::Saxpy;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(start, layout) }
    }
}

fn allocations(work: impl FnOnce()) -> usize {
    let before = COUNT.get();
    work();
    COUNT.get() - before
}

#[test]
fn a_launch_allocates_no_more_than_the_c_abi() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
    let saxpy = &mut Saxpy::new(&Device::preferred().unwrap()).unwrap();
    // An adapter's own lists grow now and then, so the median launch is compared.
    let [safe, raw] = [Saxpy::through_the_crate, Saxpy::through_the_c_abi].map(|launch| {
        let mut counts = [(); 21].map(|()| {
            saxpy.queue.finish().unwrap();
            allocations(|| launch(saxpy))
        });
        counts.sort();
        counts[10]
    });
    assert_eq!(safe, raw);
}

#[track_caller]
fn ok(status: Status) {
    assert_eq!(status, Status::SUCCESS);
}

/// What `launch` takes from the heap in a round of launches, once it has settled. Each is told
/// which of two sets of arguments to use.
fn in_steady_state(queue: &Queue, launch: impl Fn(usize)) -> usize {
    let round = |_| {
        let count = allocations(|| (0..16).for_each(|turn| launch(turn % 2)));
        queue.finish().unwrap();
        count
    };
    // How much an adapter keeps in stock depends on how far the device lagged so far.
    (0..6).map(round).min().unwrap()
}

#[test]
fn a_steady_launch_takes_nothing_from_the_heap() {
    let device = Device::preferred().unwrap();
    // With several devices in the context, the runtime keeps track of where a buffer is.
    let siblings = Device::all().unwrap();
    let context = Context::new(
        siblings.iter().filter(|it| it.properties().adapter == device.properties().adapter),
    );
    let context = context.unwrap();
    let [queue, other] =
        [(); 2].map(|()| Queue::builder(&device).context(&context).build().unwrap());
    let program = Program::new(&context, include_bytes!("../../../examples/kernels/saxpy.spv"));
    let kernel = program.unwrap().kernel("saxpy").unwrap();
    let usm = [(); 2].map(|()| DeviceUsm::<f32>::zeroed(&queue, 1).unwrap());
    let buffers = [(); 2].map(|()| {
        let mut buffer = MemHandle::NULL;
        // SAFETY: there is room for the handle.
        ok(unsafe {
            urMemBufferCreate(context.raw(), MemFlags::READ_WRITE, 4, null(), &mut buffer)
        });
        buffer
    });
    let earlier = [(); 20].map(|()| other.record().unwrap());
    let earlier = earlier.each_ref().map(|event| event.raw());

    let factors = [0.0_f32, 1.0];
    let arguments = |set: usize, of_buffers: bool| {
        let memory = |which: usize| match of_buffers {
            true => {
                let (buffer, flags) = (buffers[which], MemFlags::READ_WRITE);
                let tuple = ExpKernelArgMemObjTuple { hMem: buffer, flags };
                (ExpKernelArgType::MEM_OBJ, 8, ExpKernelArgValue { memObjTuple: tuple })
            }
            false => {
                let pointer = usm[which].raw().cast();
                (ExpKernelArgType::POINTER, 8, ExpKernelArgValue { pointer })
            }
        };
        let value = ExpKernelArgValue { value: (&raw const factors[set]).cast() };
        let all = [(ExpKernelArgType::VALUE, 4, value), memory(set), memory(1 - set)];
        [0, 1, 2].map(|index| {
            let (r#type, size, value) = all[index as usize];
            ExpKernelArgProperties { index, r#type, size, value, ..Default::default() }
        })
    };
    let (on, kernel) = (queue.raw(), kernel.raw());
    // SAFETY: the one work-item has its elements, and each list goes with its length.
    let launch = |args: &[ExpKernelArgProperties], wait: &[EventHandle], wants_event: bool| unsafe {
        let mut event = EventHandle::NULL;
        let place = if wants_event { &raw mut event } else { null_mut() };
        let list = if wait.is_empty() { null() } else { wait.as_ptr() };
        #[rustfmt::skip]
        ok(urEnqueueKernelLaunchWithArgsExp(
            on, kernel, 1, null(), &1, null(), args.len() as u32, args.as_ptr(), null(),
            wait.len() as u32, list, place,
        ));
        if wants_event {
            ok(urEventRelease(event));
        }
    };
    // SAFETY: likewise.
    let set_and_launch = |set: usize| unsafe {
        ok(urKernelSetArgValue(kernel, 0, 4, null(), (&raw const factors[set]).cast()));
        ok(urKernelSetArgPointer(kernel, 1, null(), usm[set].raw().cast()));
        ok(urKernelSetArgPointer(kernel, 2, null(), usm[1 - set].raw().cast()));
        ok(urEnqueueKernelLaunch(on, kernel, 1, null(), &1, null(), null(), 0, null(), null_mut()));
    };
    let cases: [(&str, &dyn Fn(usize)); 5] = [
        ("no event", &|set| launch(&arguments(set, false), &[], false)),
        ("an event", &|set| launch(&arguments(set, false), &[], true)),
        ("a wait list", &|set| launch(&arguments(set, false), &earlier, true)),
        ("buffers", &|set| launch(&arguments(set, true), &[], false)),
        ("arguments set one by one", &set_and_launch),
    ];
    let counts = cases.map(|(name, launch)| (name, in_steady_state(&queue, launch)));
    let too_long = earlier.repeat(10);
    let spilt = in_steady_state(&queue, |set| launch(&arguments(set, false), &too_long, false));
    assert_ne!(spilt, 0, "the runtime's allocations are not counted");
    // SAFETY: each is ours, and the queue has finished.
    buffers.into_iter().for_each(|buffer| ok(unsafe { urMemRelease(buffer) }));
    assert_eq!(counts, counts.map(|(name, _)| (name, 0)));
}
