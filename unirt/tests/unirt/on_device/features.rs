//! Graphs, and what only some devices have. Those that lack a feature must say so.

use std::{
    env,
    io::{self, Read, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use unirt::{image::*, *};

use super::{kernel, queue};
use crate::refused;

#[test]
fn a_graph_runs_only_when_it_is_replayed() -> Result<()> {
    let queue = queue();
    let other = Queue::builder(queue.device()).context(queue.context()).build()?;
    let mut step = DeviceUsm::filled(&queue, 9_u32, 4)?;
    let (mut sum, mut kept) = (Buffer::filled(&queue, 1_u32, 4)?, Buffer::zeroed(&queue, 4)?);
    let graph = Graph::record(&queue, |graph| {
        graph.fill(2, step.view_mut(..3)?)?;
        // SAFETY: each work-item has its own element of both.
        unsafe { graph.launch(&kernel(&queue, "add"), 4, (&mut sum, &step, 10_u64)) }?;
        graph.copy(&sum, &mut kept)
    })?;
    assert_eq!(queue.to_vec(&step)?, [9; 4]);
    for queue in [&queue, &other, &queue] {
        queue.replay(&graph, (&mut kept, &mut sum, &mut step))?;
    }
    assert_eq!(other.to_vec(&kept)?, [61, 61, 61, 271]);
    Ok(())
}

#[test]
fn a_replay_needs_the_very_memory_that_was_recorded() -> Result<()> {
    let queue = queue();
    let (from, mut to) = (DeviceUsm::filled(&queue, 5_u8, 64)?, DeviceUsm::zeroed(&queue, 64)?);
    let graph = Graph::record(&queue, |graph| graph.copy(&from, &mut to))?;
    refused(queue.replay(&graph, (&mut to,)), ErrorKind::InvalidInput, "reads memory");
    refused(queue.replay(&graph, (&from, &to)), ErrorKind::InvalidInput, "as `&mut`");
    assert_eq!(queue.to_vec(&to)?, [0; 64]);
    drop(to);
    let mut heir = DeviceUsm::<u8>::zeroed(&queue, 64)?;
    refused(queue.replay(&graph, (&from, &mut heir)), ErrorKind::InvalidInput, "writes to");
    let failed = Graph::record(&queue, |graph| graph.copy(from.view(..1)?, &mut heir));
    refused(failed, ErrorKind::InvalidInput, "1 elements");
    Ok(())
}

#[test]
fn a_host_task_lies_between_its_timestamps() -> Result<()> {
    let (queue, pause) = (queue(), Duration::from_millis(20));
    let (done, ran) = mpsc::channel();
    let before = queue.timestamp()?;
    let submitted = queue.run_on_host(move || {
        thread::sleep(pause);
        done.send(()).unwrap();
    });
    if !queue.device().properties().has_host_tasks {
        refused(submitted, ErrorKind::Unsupported, "host tasks");
        return Ok(());
    }
    submitted?;
    let between = queue.timestamp()?.duration_since(&before)?;
    assert!(ran.try_recv().is_ok() && between > pause / 2, "{between:?}");
    Ok(())
}

#[test]
fn a_cooperative_launch_has_as_many_groups_as_fit() -> Result<()> {
    let queue = queue();
    let add = kernel(&queue, "add");
    let most = add.max_cooperative_groups(queue.device(), 8, 0);
    let most = if queue.device().properties().has_cooperative_launch { most? as usize } else { 1 };
    let ones = Buffer::filled(&queue, 1_u32, 8 * most + 8)?;
    let mut sums = Buffer::<u32>::zeroed(&queue, 8 * most + 8)?;
    let mut launch = |groups: usize| {
        let range = NdRange::new([8 * groups]).group([8]).cooperative();
        // SAFETY: each work-item has its own element of both.
        unsafe { queue.launch(&add, range, (&mut sums, &ones, 3_u64)) }
    };
    launch(most)?;
    assert!(launch(most + 1).unwrap_err().message().contains("cooperative"));
    assert_eq!(queue.to_vec(&sums)?, [vec![3; 8 * most], vec![0; 8]].concat());
    Ok(())
}

#[test]
fn growable_memory_keeps_its_address_and_its_elements() -> Result<()> {
    let (queue, long) = (queue(), 1 << 20);
    let array = DeviceUsm::<u32>::growable(&queue, 2 * long);
    if !queue.device().properties().has_virtual_memory {
        refused(array, ErrorKind::Unsupported, "VIRTUAL_MEMORY_SUPPORT");
        return Ok(());
    }
    let mut array = array?;
    let address = array.raw();
    array.grow(&queue, 3)?;
    queue.write(&[1, 2, 3], &mut array)?;
    array.grow(&queue, long)?;
    refused(array.grow(&queue, long), ErrorKind::InvalidInput, "capacity");
    assert_eq!(array.raw(), address);
    assert!(queue.to_vec(&array)? == [vec![1, 2, 3], vec![0; long]].concat());
    let fixed = DeviceUsm::<u32>::zeroed(&queue, 1)?.grow(&queue, 1);
    assert!(fixed.unwrap_err().message().contains("not growable"));
    Ok(())
}

#[test]
fn another_process_writes_to_shared_memory() -> Result<()> {
    let queue = queue();
    if env::var_os("UNIRT_TEST_AS_PEER").is_some() {
        let mut ticket = Vec::new();
        io::stdin().read_to_end(&mut ticket).unwrap();
        // SAFETY: the parent keeps the memory, and leaves it alone, until this process ends.
        let open = |len| unsafe { DeviceUsm::<u32>::open(&queue, &ticket, len) };
        refused(open(1 << 30), ErrorKind::InvalidInput, "do not hold");
        let mut memory = open(3)?;
        assert_eq!(queue.to_vec(&memory)?, [1, 2, 3]);
        return queue.fill(8, memory.view_mut(1..)?);
    }
    let mut memory = DeviceUsm::from_slice(&queue, &[1_u32, 2, 3, 4])?;
    let ticket = memory.share();
    if !queue.device().properties().has_ipc_memory {
        assert_eq!(ticket.unwrap_err().kind(), ErrorKind::Unsupported);
        return Ok(());
    }
    let (ticket, mut peer) = (ticket?, Command::new(env::current_exe().unwrap()));
    peer.args(["--exact", thread::current().name().unwrap()]).env("UNIRT_TEST_AS_PEER", "1");
    let mut peer = peer.stdin(Stdio::piped()).spawn().unwrap();
    peer.stdin.take().unwrap().write_all(ticket.bytes()).unwrap();
    assert!(peer.wait().unwrap().success());
    assert_eq!(queue.to_vec(&memory)?, [1, 8, 8, 4]);
    Ok(())
}

#[test]
fn kernels_convert_and_sample_images() -> Result<()> {
    let queue = queue();
    let pixels = [0, 255].map(|grey| [Unorm8(grey); 4]);
    let bytes = Image::from_slice(&queue, [2, 1], &pixels);
    if !queue.device().properties().has_images {
        refused(bytes, ErrorKind::Unsupported, "images");
        return Ok(());
    }
    refused(Image::from_slice(&queue, [3], &pixels), ErrorKind::InvalidInput, "2 pixels");
    let program =
        Program::new(queue.context(), include_bytes!("../../../../cts/kernels/images.spv"))?;
    let mut floats = Image::from_slice(&queue, [2, 1], &[[9.0_f32; 4]; 2])?;
    let sampler = Sampler::new(queue.context(), Filter::Linear, Edge::Extend)?;
    let mut places = Buffer::from_slice(&queue, &[[1.0_f32, 0.5, 0.0, 0.0], [7.0, 0.5, 0.0, 0.0]])?;
    // SAFETY: each work-item has its own pixel, and then its own place.
    unsafe {
        queue.launch(&program.kernel("convert")?, [2, 1], (&bytes?, &mut floats))?;
        queue.launch(&program.kernel("sample")?, 2, (&floats, &sampler, &mut places))?;
    }
    assert_eq!(floats.to_vec(&queue)?, [[0.0; 4], [1.0; 4]]);
    assert_eq!(queue.to_vec(&places)?, [[0.5; 4], [1.0; 4]]);
    Ok(())
}
