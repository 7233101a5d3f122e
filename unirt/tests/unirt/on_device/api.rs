//! What each call does, and what it says to a mistake.

use unirt::{
    memory::{self, Kind},
    *,
};

use super::{CHECKS, kernel, queue};
use crate::refused;

#[test]
fn a_selector_picks_among_the_devices() -> Result<()> {
    let all = Device::all()?;
    assert_eq!(Device::select("*:*")?, all);
    assert_eq!(Device::select("*:0")?[0], all[0]);
    assert!(!all[0].properties().name.is_empty() && all[0].properties().compute_units > 0);
    refused(Device::select("*:99"), ErrorKind::NoDevice, r#"no device matches "*:99""#);
    refused(Device::select("glide:0"), ErrorKind::InvalidInput, r#"the backend "glide""#);
    Ok(())
}

#[test]
fn every_kind_of_memory_is_filled_and_copied_in_parts() -> Result<()> {
    fn check<K: Kind>(queue: &Queue) -> Result<()> {
        let mut memory = Memory::<[u8; 3], K>::zeroed(queue, 6)?;
        queue.fill([1, 2, 3], memory.view_mut(1..3)?)?;
        queue.write(&[[4; 3]], memory.view_mut(5..)?)?;
        let mut buffer = Buffer::filled(queue, [9; 3], 4)?;
        queue.copy(memory.view(2..=3)?, buffer.view_mut(1..3)?)?;
        queue.copy(buffer.view(3..)?, memory.view_mut(..1)?)?;
        assert_eq!(queue.to_vec(&buffer)?, [[9; 3], [1, 2, 3], [0; 3], [9; 3]]);
        let mut found = [[7; 3]; 6];
        queue.read(&memory, &mut found)?;
        assert_eq!(found, [[9; 3], [1, 2, 3], [1, 2, 3], [0; 3], [0; 3], [4; 3]]);

        assert_eq!(queue.to_vec(&Memory::<u64, K>::zeroed(queue, 0)?)?, [0_u64; 0]);
        assert_eq!(queue.to_vec(&Memory::<(), K>::zeroed(queue, 2)?)?, [(); 2]);
        refused(memory.view(..=usize::MAX), ErrorKind::InvalidInput, "within 6 elements");
        refused(queue.copy(&buffer, &mut memory), ErrorKind::InvalidInput, "4 elements");
        refused(Memory::<u64, K>::zeroed(queue, usize::MAX), ErrorKind::OutOfResources, "8 bytes");
        Ok(())
    }
    let queue = queue();
    check::<memory::InBuffer>(&queue)?;
    check::<memory::OnDevice>(&queue)?;
    check::<memory::OnHost>(&queue)?;
    check::<memory::Shared>(&queue)
}

#[test]
fn memory_is_sent_to_another_context() -> Result<()> {
    let (queue, other) = (queue(), queue());
    let from = DeviceUsm::from_slice(&queue, &[1_u16, 2, 3])?;
    let mut to = Buffer::filled(&other, 9, 4)?;
    queue.send(from.view(1..)?, &other, to.view_mut(1..3)?)?;
    queue.send(from.view(..0)?, &other, to.view_mut(4..)?)?;
    assert_eq!(other.to_vec(&to)?, [9, 2, 3, 9]);
    refused(queue.send(&from, &other, &mut to), ErrorKind::InvalidInput, "3 elements");
    refused(other.send(&from, &queue, to.view_mut(1..)?), ErrorKind::InvalidInput, "context");
    Ok(())
}

#[test]
fn a_launch_takes_groups_offsets_views_and_local_memory() -> Result<()> {
    let queue = queue();
    let mut values = DeviceUsm::from_slice(&queue, &[0_u32, 1, 2, 3, 4, 5, 6, 7])?;
    let range = NdRange::new([4]).group([2]).offset([2]);
    let args = (values.view_mut(1..)?, Local::<u32>::new(2));
    // SAFETY: the ids are within the view, and there is scratch for a group.
    unsafe { queue.launch(&kernel(&queue, "reverse_groups"), range, args) }?;
    assert_eq!(queue.to_vec(&values)?, [0, 1, 2, 4, 3, 6, 5, 7]);
    Ok(())
}

#[test]
fn a_wrong_argument_is_named() -> Result<()> {
    let (queue, other) = (queue(), queue());
    let add = kernel(&queue, "add");
    let (mut to, from) = (DeviceUsm::<u32>::zeroed(&queue, 1)?, Buffer::<u32>::zeroed(&queue, 1)?);
    let foreign = Buffer::<u32>::zeroed(&other, 1)?;
    // SAFETY: none of these runs.
    let outcomes = unsafe {
        [
            (queue.launch(&add, 1, (&mut to, &from)), r#"argument 2 of "add" is missing"#),
            (queue.launch(&add, 1, ()), r#"argument 0 of "add" is missing"#),
            (queue.launch(&add, 1, (&mut to, &from, 1_u64, 1)), "no argument 3"),
            (queue.launch(&add, 1, (&mut to, &from, 1_u32)), r#"2 of "add" takes 8 bytes"#),
            (queue.launch(&add, 1, (&mut to, 1_u64, &from)), r#"1 of "add" takes memory"#),
            (queue.launch(&add, 1, (&mut to, &from, &from)), r#"2 of "add" takes a value"#),
            (queue.launch(&add, 1, (Local::<u8>::new(1), &from, 1_u64)), "argument 0 of"),
            (queue.launch(&add, 1, (&mut to, &foreign, 1_u64)), "another context"),
            (queue.launch(&add, 0, (&mut to, &from, 1_u64)), "the range is empty"),
        ]
    };
    outcomes.into_iter().for_each(|(it, words)| refused(it, ErrorKind::InvalidInput, words));
    Ok(())
}

#[test]
fn a_program_takes_specialization_constants() -> Result<()> {
    let queue = queue();
    let program = Program::builder(queue.context(), CHECKS).constant(7, 42).build()?;
    let mut found = Buffer::<u32>::zeroed(&queue, 1)?;
    // SAFETY: it writes one element.
    unsafe { queue.launch(&program.kernel("store_constant")?, 1, (&mut found,)) }?;
    assert_eq!(queue.to_vec(&found)?, [42]);
    refused(program.kernel("sub"), ErrorKind::InvalidInput, r#"no kernel "sub", only ["add""#);
    Ok(())
}

#[test]
fn a_failed_build_has_its_log() {
    let queue = queue();
    refused(Program::new(queue.context(), &CHECKS[..40]), ErrorKind::Build, "SPIR-V");
    let unlinked = Program::new(queue.context(), include_bytes!("../../kernels/unlinked.spv"));
    let error = unlinked.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Build, "{error:?}");
    let log = error.build_log().unwrap_or_else(|| panic!("{error:?} has no log"));
    assert!(log.contains("defined_nowhere") && error.to_string().ends_with(log), "{error:?}");
}

#[test]
fn an_awaited_event_has_completed() -> Result<()> {
    let queue = queue();
    let memory = HostUsm::filled(&queue, 5_u32, 1 << 18)?;
    let event = queue.record()?;
    pollster::block_on(event.clone().into_future())?;
    // SAFETY: the fill is over.
    assert_eq!(unsafe { memory.raw().add(memory.len() - 1).read() }, 5);
    assert!(event.is_complete()?);
    assert!(event.duration_since(&event).unwrap_err().message().contains("PROFILING"));
    Ok(())
}

#[test]
fn objects_can_be_sent_and_shared() {
    fn check<T: Send + Sync + 'static>() {}
    check::<(Device, Context, Queue, Event, EventFuture, Program, Kernel, Error)>();
    check::<(Buffer<u8>, DeviceUsm<u8>, HostUsm<u8>, SharedUsm<u8>, Transfer<u8>)>();
}
