//! What a broken streamer could hide from the suite: faults, waits and the count of skipped kernels.

use std::thread;

use super::*;
use crate::buffer::{Buffer, PAGE_SIZE};
use crate::control::{SKIPPED, unirt_xe_gate};
use crate::model::CARDS;
use crate::vm::Pages;

/// The batch is in the first page, and its data in the three that follow.
const BATCH: u32 = 0x10_0000;
const DATA: u32 = BATCH + PAGE;
const PAGE: u32 = PAGE_SIZE as u32;

const END: u32 = 0x0500_0000;

fn store(address: u32, value: u32) -> Vec<u32> {
    vec![0x1000_0002, address, 0, value]
}

fn wait_for_equal(address: u32, value: u32) -> Vec<u32> {
    vec![0x0e00_4003, value, address, 0, 0]
}

fn copy(from: u32, to: u32, size: u32) -> Vec<u32> {
    vec![0x5680_0008, size - 1, 0, 0, 0, from, 0, to, 0, 0]
}

/// A launch with one pointer, which writes 1 at `signal` when it ends.
fn launch(argument: u32, signal: u32) -> Vec<u32> {
    [&[0x7208_0026][..], &[0; 26], &[1, signal, 0, 1, 0], &[argument], &[0; 7]].concat()
}

fn new_vm() -> Arc<Vm> {
    let buffer = Arc::new(Buffer::create(&CARDS[0], 4 * PAGE_SIZE, 1).unwrap());
    let pages = Pages { host: buffer.view, size: buffer.size, buffer: Some(buffer) };
    let vm = Vm::new(48).unwrap();
    vm.bind(BATCH.into(), pages.size, Some(pages));
    Arc::new(vm)
}

fn run(vm: &Arc<Vm>, commands: &[Vec<u32>]) -> Result {
    let dwords = commands.concat().into_iter().chain([END]);
    vm.write(BATCH.into(), &Vec::from_iter(dwords.flat_map(u32::to_le_bytes)))?;
    let mut streamer = Streamer::new(CARDS[0].model, vm.clone(), Arc::default());
    streamer.run(&Batch { address: BATCH.into(), fences: Vec::new() })
}

fn load(vm: &Vm, address: u32) -> u64 {
    vm.load(address.into(), Width::Dword).unwrap()
}

/// Checks that `command` holds the engine back until the word at `DATA` is 7.
fn check_waits(command: Vec<u32>) {
    let vm = new_vm();
    let [started, seen] = [DATA + 8, DATA + 16];
    let commands = [store(started, 1), command, copy(DATA, seen, 4)];
    thread::scope(|scope| {
        scope.spawn(|| run(&vm, &commands).unwrap());
        clock::poll(|| Ok::<_, ()>(load(&vm, started) == 1)).unwrap();
        thread::sleep(std::time::Duration::from_millis(10));
        vm.store(DATA.into(), Width::Dword, 7).unwrap();
    });
    assert_eq!(load(&vm, seen), 7);
}

#[test]
fn a_semaphore_holds_later_commands_back() {
    check_waits(wait_for_equal(DATA, 7));
}

#[test]
fn a_kernel_counts_as_skipped_unless_it_is_a_gate() {
    let signal = DATA + 32;
    unirt_xe_gate(DATA as usize as _);
    check_waits(launch(DATA, signal));
    assert_eq!(SKIPPED.get(), 0);

    let vm = new_vm();
    run(&vm, &[launch(DATA, signal)]).unwrap();
    assert_eq!((SKIPPED.get(), load(&vm, signal)), (1, 1));
}

#[test]
fn an_unbound_page_faults_and_its_neighbours_stay() {
    let vm = new_vm();
    let [hole, last] = [DATA + PAGE, DATA + 2 * PAGE];
    run(&vm, &[store(last, 5)]).unwrap();
    vm.bind(hole.into(), PAGE_SIZE, None);
    run(&vm, &[copy(last, hole - 4, 4)]).unwrap();
    assert_eq!(load(&vm, hole - 4), 5);
    for command in [store(hole, 1), copy(last, hole - 4, 5), wait_for_equal(last - 4, 0)] {
        assert!(matches!(run(&vm, &[command]), Err(Stop::Fault(why)) if why.contains("no memory")));
    }
}

#[test]
fn an_unknown_command_faults() {
    for header in [0x1f80_0000, 0x4000_0000, 0xe000_0000] {
        let result = run(&new_vm(), &[vec![header, 0]]);
        assert!(matches!(result, Err(Stop::Fault(why)) if why.contains("is not known")));
    }
}
