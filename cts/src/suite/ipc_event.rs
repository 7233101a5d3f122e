//! Events that two processes share.

use super::ipc::{
    leaves_no_file, needs_sharing, pair, refuses_bad_tickets,
    side::{SIZE, Step, Thing, try_open},
};
use crate::{harness::prelude::*, runner::Partner};

pub const TESTS: &[Test] = tests![
    an_event_orders_work_both_ways: Ipc Synchronization,
    the_host_waits_for_each_new_signal: Ipc Synchronization,
    releasing_a_pending_event_does_not_block: Ipc Lifecycle,
    releasing_does_not_block_once_the_signaller_is_killed: Ipc Lifecycle,
    an_event_leaves_no_file_after_a_kill: Ipc,
    only_an_event_made_for_it_is_shared: Ipc,
    a_bad_ticket_is_refused: Ipc Hardening,
];

const BOTH: &[Thing] = &[Thing::Usm, Thing::Event];

/// Has one process fill the memory behind a gate, and the other copy it after the event.
fn hand_over(from: &mut Partner, to: &mut Partner, byte: u8) -> Outcome {
    from.take(Step::CloseGate)?;
    from.take(Step::FillAndSignal(byte))?;
    to.take(Step::CopyAfterEvent)?;
    check!(to.take(Step::Poll)? == [0, 0], "the event or the copy completed before the signal");
    from.take(Step::OpenGate)?;
    check_same!(to.take(Step::TakeCopy)?, [byte; SIZE]);
    Ok(())
}

fn exit_both([maker, opener]: [Partner; 2]) -> Outcome {
    opener.exit().and_then(|_| maker.exit()).map(drop)
}

fn an_event_orders_work_both_ways(env: &Env) -> Outcome {
    let [mut maker, mut opener] = pair(env, BOTH)?;
    hand_over(&mut maker, &mut opener, 1)?;
    hand_over(&mut opener, &mut maker, 2)?;
    exit_both([maker, opener])
}

fn the_host_waits_for_each_new_signal(env: &Env) -> Outcome {
    let [mut maker, mut opener] = pair(env, BOTH)?;
    for byte in 1..=40 {
        maker.take(Step::FillAndSignal(byte))?;
        opener.take(Step::WaitForEvent)?;
        check_eq!(opener.take(Step::Poll)?, [1]);
        check_same!(opener.take(Step::Read)?, [byte; SIZE]);
    }
    exit_both([maker, opener])
}

fn releasing_a_pending_event_does_not_block(env: &Env) -> Outcome {
    let [mut maker, mut opener] = pair(env, BOTH)?;
    maker.take(Step::CloseGate)?;
    maker.take(Step::FillAndSignal(3))?;
    opener.take(Step::CopyAfterEvent)?;
    opener.take(Step::ReleaseEvent)?;
    maker.take(Step::ReleaseEvent)?;
    check!(opener.take(Step::Poll)? == [0], "the copy completed before the signal");
    maker.take(Step::OpenGate)?;
    check_same!(opener.take(Step::TakeCopy)?, [3; SIZE]);
    exit_both([maker, opener])
}

fn releasing_does_not_block_once_the_signaller_is_killed(env: &Env) -> Outcome {
    let [mut maker, mut opener] = pair(env, BOTH)?;
    maker.take(Step::CloseGate)?;
    maker.take(Step::FillAndSignal(4))?;
    check_eq!(opener.take(Step::Poll)?, [0]);
    maker.kill();
    opener.take(Step::ReleaseEvent).map(drop)
}

fn an_event_leaves_no_file_after_a_kill(env: &Env) -> Outcome {
    leaves_no_file(env, BOTH, |maker, opener| {
        maker.take(Step::FillAndSignal(5))?;
        opener.take(Step::CopyAfterEvent)?;
        check_same!(opener.take(Step::TakeCopy)?, [5; SIZE]);
        Ok(())
    })
}

fn only_an_event_made_for_it_is_shared(env: &Env) -> Outcome {
    needs_sharing(env, &[Thing::Event])?;
    let (mut maker, bench) = (Partner::start()?, env.bench()?);
    let (status, opened) =
        try_open(&bench, Thing::Event, &maker.take(Step::Export(Thing::Event))?)?;
    check_eq!(status, Status::SUCCESS);
    let reusable = create!(urEventCreateExp(*bench.context, env.device, &Default::default()));
    for event in [Owned::new(EventHandle::from_ptr(opened))?, reusable, bench.marker(&[])?] {
        refused!(ERROR_INVALID_EVENT, urIPCGetEventHandleExp(*event, &mut null_mut(), &mut 0));
    }
    maker.exit().map(drop)
}

fn a_bad_ticket_is_refused(env: &Env) -> Outcome {
    refuses_bad_tickets(env, Thing::Event)
}
