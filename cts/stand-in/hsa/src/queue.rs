//! Hardware queues: a ring of AQL packets, and a thread that takes them one at a time.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU16, AtomicU64};
use std::{mem, ptr};

use unirt_gfx::{Dispatch, GROUP_APERTURE_HI, PRIVATE_APERTURE_HI};

use crate::abi::{Error, Out, Status, UserData};
use crate::agent::{Agent, MOST_PACKETS};
use crate::signal::{self, Condition, Signal};
use crate::system::now;
use crate::{dispatch, memory, spawn};

const TYPE_COOPERATIVE: u32 = 2;
const FEATURE_KERNEL_DISPATCH: u32 = 1;

const PACKET_VENDOR_SPECIFIC: u8 = 0;
const PACKET_INVALID: u8 = 1;
const PACKET_KERNEL_DISPATCH: u8 = 2;
const PACKET_BARRIER_AND: u8 = 3;
const AMD_PACKET_BARRIER_VALUE: u8 = 2;

/// `amd_queue_t`, which starts with `hsa_queue_t`. Kernels read it too.
#[repr(C, align(64))]
struct Queue {
    kind: u32,
    features: u32,
    ring: u64,
    doorbell: Signal,
    packet_count: u32,
    id: u64,
    reserved: [u32; 4],
    write_index: AtomicU64,
    group_aperture_hi: u32,
    private_aperture_hi: u32,
    unused: [u32; 14],
    read_index: AtomicU64,
    scratch: [u64; 15],
    /// Ours, past the end of `amd_queue_t`: it is set when the queue is destroyed.
    is_destroyed: Signal,
}

const _: () = assert!(mem::offset_of!(Queue, read_index) == 128);

#[repr(C)]
struct Packet {
    /// The low byte is its type, which the producer writes last.
    header: AtomicU16,
    amd_format: u8,
    body: Body,
    completion: Option<Signal>,
}

#[repr(C)]
union Body {
    dispatch: KernelDispatch,
    dependencies: [Option<Signal>; 5],
    barrier: BarrierValue,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct KernelDispatch {
    sizes: [u32; 6],
    kernel_object: u64,
    arguments: [u64; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
struct BarrierValue {
    signal: Option<Signal>,
    operand: i64,
    mask: i64,
    condition: Condition,
}

const _: () = assert!(size_of::<Packet>() == 64);

type ErrorCallback = extern "C" fn(Status, *const Queue, UserData);

/// The thread behind a queue. It frees the queue's memory once that has been destroyed.
struct PacketProcessor {
    queue: &'static Queue,
    gpu: Agent,
}

impl PacketProcessor {
    /// Runs packets until the queue is destroyed, or one fails.
    fn serve(&self) -> Status {
        let queue = self.queue;
        for index in 0.. {
            let packet = self.slot(index);
            // SAFETY: the ring is mapped, and a header is only ever used atomically.
            let header = unsafe { &(*packet).header };
            self.wait(queue.doorbell, || header.load(SeqCst) as u8 != PACKET_INVALID);
            if self.is_destroyed() {
                break;
            }
            // SAFETY: a packet with a valid header is whole, and stays so until it is retired.
            let packet = unsafe { &*packet };
            let start_time = now();
            self.run(packet, index)?;
            let completion = packet.completion.filter(|_| !self.is_destroyed());
            header.store(PACKET_INVALID.into(), SeqCst);
            queue.read_index.store(index + 1, SeqCst);
            completion.inspect(|signal| signal.complete(start_time));
        }
        Ok(())
    }

    fn run(&self, packet: &Packet, index: u64) -> Status {
        match (packet.header.load(SeqCst) as u8, packet.amd_format) {
            (PACKET_KERNEL_DISPATCH, _) => {
                let launch = Dispatch {
                    packet: ptr::from_ref(packet) as u64,
                    queue: ptr::from_ref(self.queue) as u64,
                    id: index,
                    is_cooperative: self.queue.kind == TYPE_COOPERATIVE,
                };
                // SAFETY: the header gives the body's type.
                let kernel = unsafe { packet.body.dispatch.kernel_object };
                dispatch::run(self.gpu, kernel, &launch, self.queue.is_destroyed)?;
            }
            (PACKET_BARRIER_AND, _) => {
                // SAFETY: the header gives the body's type.
                for signal in unsafe { packet.body.dependencies }.into_iter().flatten() {
                    self.wait(signal, || signal.load() == 0);
                }
            }
            (PACKET_VENDOR_SPECIFIC, AMD_PACKET_BARRIER_VALUE) => {
                // SAFETY: the header gives the body's type.
                let BarrierValue { signal, operand, mask, condition } =
                    unsafe { packet.body.barrier };
                if let Some(signal) = signal {
                    self.wait(signal, || condition.holds(signal.load() & mask, operand));
                }
            }
            _ => return Err(Error::INVALID_PACKET_FORMAT),
        }
        Ok(())
    }

    fn slot(&self, index: u64) -> *const Packet {
        let ring = self.queue.ring as *const Packet;
        ring.wrapping_add((index % u64::from(self.queue.packet_count)) as usize)
    }

    /// Waits for a change of `signal` after which `is_done`, or for the queue's destruction.
    fn wait(&self, signal: Signal, is_done: impl Fn() -> bool) {
        signal::wait(&[signal, self.queue.is_destroyed], || self.is_destroyed() || is_done());
    }

    fn is_destroyed(&self) -> bool {
        self.queue.is_destroyed.load() != 0
    }

    /// Frees the queue, once the application has let go of it.
    fn finish(self) {
        self.wait(self.queue.is_destroyed, || false);
        self.queue.doorbell.destroy();
        self.queue.is_destroyed.destroy();
        let _ = memory::free(ptr::from_ref(self.queue) as u64);
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_create(
    gpu: Agent,
    packet_count: u32,
    kind: u32,
    on_error: Option<ErrorCallback>,
    data: UserData,
    _private_segment_size: u32,
    _group_segment_size: u32,
    created: Out<&'static Queue>,
) -> Status {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    gpu.model()?;
    Error::INVALID_ARGUMENT
        .unless(packet_count.is_power_of_two() && packet_count <= MOST_PACKETS)?;
    let ring_size = packet_count as usize * size_of::<Packet>();
    let address = memory::allocate_for_all((size_of::<Queue>() + ring_size) as u64)?;
    let queue = Queue {
        kind,
        features: FEATURE_KERNEL_DISPATCH,
        ring: address + size_of::<Queue>() as u64,
        doorbell: Signal::new(0)?,
        packet_count,
        id: NEXT_ID.fetch_add(1, SeqCst),
        reserved: [0; _],
        write_index: 0.into(),
        group_aperture_hi: GROUP_APERTURE_HI,
        private_aperture_hi: PRIVATE_APERTURE_HI,
        unused: [0; _],
        read_index: 0.into(),
        scratch: [0; _],
        is_destroyed: Signal::new(0)?,
    };
    // SAFETY: the new allocation has room for both, and lives until the queue is destroyed.
    let queue = unsafe {
        // This makes every header invalid.
        ptr::write_bytes(queue.ring as *mut u8, PACKET_INVALID, ring_size);
        ptr::write(address as *mut Queue, queue);
        &*(address as *const Queue)
    };
    let processor = PacketProcessor { queue, gpu };
    spawn("hsa-queue", move || {
        if let (status @ Err(_), Some(on_error)) = (processor.serve(), on_error) {
            on_error(status, queue, data);
        }
        processor.finish();
    });
    created.put(queue)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_destroy(queue: *const Queue) -> Status {
    // SAFETY: the queue is live until its signal is set.
    let is_destroyed = unsafe { queue.as_ref() }.ok_or(Error::INVALID_QUEUE)?.is_destroyed;
    is_destroyed.store(1);
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_add_write_index_screlease(queue: &Queue, count: u64) -> u64 {
    queue.write_index.fetch_add(count, SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_write_index_relaxed(queue: &Queue) -> u64 {
    queue.write_index.load(SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_relaxed(queue: &Queue) -> u64 {
    queue.read_index.load(SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_scacquire(queue: &Queue) -> u64 {
    queue.read_index.load(SeqCst)
}

/// A priority is a hint, and each queue has a thread to itself.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_queue_set_priority(_queue: &Queue, _priority: u32) -> Status {
    Ok(())
}

/// Every packet is timed, asked or not.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_set_profiler_enabled(_queue: &Queue, _enable: i32) -> Status {
    Ok(())
}
