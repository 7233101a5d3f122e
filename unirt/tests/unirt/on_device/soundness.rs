//! Programs that never wait, and are right all the same. The simulated drivers hold work back, so
//! there a missing wait gives a wrong result or a report.

use std::{
    mem,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    thread,
};

use unirt::{memory::Kind, *};

use super::{kernel, queue};

const N: usize = 1024;

/// Adds `from` to `to`.
fn add<K: Kind, L: Kind>(
    queue: &Queue,
    kernel: &Kernel,
    to: &mut Memory<u32, K>,
    from: &Memory<u32, L>,
) -> Result<()> {
    assert_eq!(to.len(), from.len());
    // SAFETY: each work-item has its own element of both.
    unsafe { queue.launch(kernel, to.len(), (to, from, 1_u64)) }
}

fn beside(queue: &Queue) -> Result<Queue> {
    Queue::builder(queue.device()).context(queue.context()).build()
}

#[test]
fn the_host_reads_after_the_writer_and_writes_after_the_readers() -> Result<()> {
    let first = queue();
    let (second, kernel) = (beside(&first)?, kernel(&first, "add"));
    let mut from = HostUsm::filled(&first, 1, N)?;
    let mut to = SharedUsm::zeroed(&first, N)?;
    for round in 1..=4 {
        add(&second, &kernel, &mut to, &from)?;
        from.as_mut_slice()?.fill(round + 1);
        add(&first, &kernel, &mut to, &from)?;
        assert_eq!(to.as_slice()?, [round * (round + 2); N]);
    }
    Ok(())
}

#[test]
fn queues_take_turns_with_memory() -> Result<()> {
    let first = queue();
    let (second, kernel) = (beside(&first)?, kernel(&first, "add"));
    let (mut a, mut b) = (DeviceUsm::filled(&first, 1, N)?, Buffer::filled(&second, 1, N)?);
    for _ in 0..5 {
        add(&first, &kernel, &mut a, &b)?;
        add(&second, &kernel, &mut b, &a)?;
    }
    // Only the read of `a` orders this after the second queue.
    first.fill(0, &mut a)?;
    assert_eq!(first.to_vec(&b)?, [144; N]);
    Ok(())
}

#[test]
fn threads_read_one_allocation_on_queues_of_their_own() -> Result<()> {
    let first = queue();
    let kernel = kernel(&first, "add");
    let mut from = DeviceUsm::filled(&first, 3, N)?;
    let sum = || -> Result<_> {
        let queue = beside(&first)?;
        let mut to = HostUsm::zeroed(&queue, N)?;
        (0..4).try_for_each(|_| add(&queue, &kernel, &mut to, &from)).map(|()| to)
    };
    let sums = thread::scope(|all| [(); 3].map(|()| all.spawn(sum)).map(|it| it.join().unwrap()));
    first.fill(0, &mut from)?;
    first.finish()?;
    sums.into_iter().try_for_each(|sum| sum?.as_slice().map(|sum| assert_eq!(sum, [12; N])))
}

#[test]
fn memory_that_a_panic_drops_outlasts_the_kernel() -> Result<()> {
    let queue = queue();
    let mut to = DeviceUsm::zeroed(&queue, N)?;
    // These outlive the panic, or dropping them might do the waiting.
    let (other, kernel) = (beside(&queue)?, kernel(&queue, "add"));
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let from = HostUsm::filled(&other, 7, N).unwrap();
        add(&other, &kernel, &mut to, &from).unwrap();
        resume_unwind(Box::new(other.record().unwrap()))
    }));
    assert!(outcome.unwrap_err().downcast::<Event>().unwrap().is_complete()?);
    assert_eq!(queue.to_vec(&to)?, [7; N]);
    Ok(())
}

#[test]
fn a_dropped_transfer_ends_before_its_vector_is_freed() -> Result<()> {
    let queue = queue();
    let mut memory = Buffer::zeroed(&queue, N)?;
    for round in 1..=8_u32 {
        drop(queue.upload(vec![round; N], &mut memory)?);
        drop(queue.download(&memory)?);
        // This is likely to lie where those vectors did.
        let reused = vec![0_u32; N];
        assert_eq!(pollster::block_on(queue.download(&memory)?)?, [round; N]);
        assert_eq!(reused, [0; N]);
    }
    Ok(())
}

/// A forgotten transfer leaks its queue and event, which a simulated driver would report.
#[test]
fn leaking_a_transfer_leaves_the_memory_guarded() -> Result<()> {
    let queue = queue();
    let mut memory = HostUsm::zeroed(&queue, N)?;
    mem::forget(queue.upload(vec![5_u32; N], &mut memory)?);
    assert_eq!(memory.as_slice()?, [5; N]);
    Ok(())
}

#[test]
fn another_device_shares_a_buffer_but_only_copies_usm() -> Result<()> {
    let mut devices = Device::all()?;
    devices.retain(|device| device.properties().has_spirv);
    let context = Context::new(devices.iter().take(2)).or_else(|_| Context::new(&devices[..1]))?;
    devices = context.devices().into();
    let on = |device| Queue::builder(device).context(&context).build();
    let (first, last) = (on(&devices[0])?, on(&devices[devices.len() - 1])?);
    let kernel = kernel(&first, "add");
    let (near, mut far) = (DeviceUsm::filled(&first, 2, N)?, DeviceUsm::zeroed(&last, N)?);
    let mut sum = Buffer::zeroed(&first, N)?;
    add(&first, &kernel, &mut sum, &near)?;
    last.copy(&near, &mut far)?;
    add(&last, &kernel, &mut sum, &far)?;
    assert_eq!(first.to_vec(&sum)?, [4; N]);
    assert_eq!(add(&last, &kernel, &mut sum, &near).is_err(), devices.len() > 1);
    Ok(())
}
