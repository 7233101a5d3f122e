//! Graphs. The suite can't tell one from the runtime's replay of its commands.

use std::ptr::NonNull;

use unirt_runtime::{
    Result,
    driver::{Argument, Command, Event as _, Graph, Node, Place, Queue as _, Range, Work},
    ur_api::UsmType,
};
use unirt_stream::{Queue, Vendor};

use crate::{IN_ORDER, ONE_ITEM, rig::Bench};

on_both! {
    a_graph_holds_fills_kernels_and_copies_and_is_updated_in_place,
    a_graph_declines_what_only_a_stream_can_do,
}

const ADD: &str = r#"extern "C" __global__ void add(unsigned *to, unsigned step) { *to += step; }"#;

/// A graph in which each command follows the one before.
fn chain<D: Vendor>(queue: &Queue, commands: &[Command<D>]) -> Result<Option<Box<dyn Graph<D>>>> {
    let places = Vec::from_iter(0..commands.len());
    let node = |at: usize| Node {
        work: Work::Command(commands[at]),
        after: &places[at.saturating_sub(1)..at],
    };
    // SAFETY: the tests keep their memory until their graphs have run.
    unsafe { queue.create_graph(&Vec::from_iter((0..commands.len()).map(node))) }
}

fn at<D: Vendor>(memory: NonNull<u8>) -> Place<'static, D> {
    Place::Address(memory.as_ptr())
}

fn a_graph_holds_fills_kernels_and_copies_and_is_updated_in_place<D: Vendor>(
    bench: &Bench<D>,
) -> Result {
    let (queue, kernel) = (bench.queue(0, IN_ORDER)?, &bench.kernel(ADD, c"add")?);
    let (device, host) = (bench.allocate(UsmType::DEVICE, 24)?, bench.allocate(UsmType::HOST, 24)?);
    let steps = [10_u32, 20].map(u32::to_ne_bytes);
    let arguments =
        steps.each_ref().map(|step| [Argument::Pointer(device.as_ptr()), Argument::Value(step)]);
    let [first, second] = arguments.each_ref().map(|arguments| Command::Launch {
        kernel,
        range: &ONE_ITEM,
        arguments,
    });
    let pattern = &[1_u32, 2].map(u32::to_ne_bytes).concat();
    let fill = Command::Fill { to: at(device), pattern, size: 24 };
    let copy = Command::Copy { to: at(host), from: at(device), size: 24 };
    let mut graph = chain::<D>(&queue, &[fill, Command::Marker, first, copy])?.unwrap();

    // SAFETY: the memory is live, and the host reads it once the graph has written it.
    unsafe {
        graph.launch(&queue, &[], true)?.unwrap().wait()?;
        assert_eq!(host.cast::<[u32; 6]>().read(), [11, 2, 1, 2, 1, 2]);
        assert!(graph.update(2, &second)?);
        graph.launch(&queue, &[], true)?.unwrap().wait()?;
        assert_eq!(host.cast::<[u32; 6]>().read(), [21, 2, 1, 2, 1, 2]);
    }
    bench.free(device).and(bench.free(host))
}

fn a_graph_declines_what_only_a_stream_can_do<D: Vendor>(bench: &Bench<D>) -> Result {
    let (queue, kernel) = (bench.queue(0, IN_ORDER)?, &bench.kernel(ADD, c"add")?);
    let (device, mut pageable) = (bench.allocate(UsmType::DEVICE, 4)?, [0; 4]);
    let pageable = Place::Address(pageable.as_mut_ptr());
    let range = &Range { cooperative: true, ..ONE_ITEM };
    let arguments = &[Argument::Pointer(device.as_ptr()), Argument::Value(&[0; 4])];
    for command in [
        Command::Copy { to: at(device), from: pageable, size: 4 },
        Command::Copy { to: pageable, from: at(device), size: 4 },
        Command::Fill { to: pageable, pattern: &[1], size: 4 },
        Command::Launch { kernel, range, arguments },
    ] {
        assert!(chain::<D>(&queue, &[Command::Marker, command])?.is_none());
    }
    bench.free(device)
}
