//! The events that single commands of a command buffer wait for and signal.

use crate::harness::{
    commands::*,
    digits::Digits,
    gate::{status, wait},
    prelude::*,
    record::{At, Mode},
};

const EVENTS: DeviceInfo = DeviceInfo::COMMAND_BUFFER_EVENT_SUPPORT_EXP;

pub fn a_command_waits_for_an_event(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        bench.needs(EVENTS)?;
        let (digits, other) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        let recorded = bench.command_buffer(Mode::IN_ORDER)?;
        let ((gate, _), at) = (other.gate()?, At::new(*recorded));
        // The command keeps the event, which the test releases at once.
        digits.record(At { count: 1, wait: &*digits.launch(&other, 1, &[])?, ..at }, 2)?;
        digits.record(at, 3)?;
        ok!(urCommandBufferFinalizeExp(*recorded));
        bench.holds_back(*bench.replay_after(*recorded, &[])?)?;
        gate.open();
        bench.replay(*recorded)?;
        check_computed_eq!(digits.read()?, 12_323);
        Ok(())
    })
}

pub fn a_commands_event_completes_with_the_next_replay(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        bench.needs(EVENTS)?;
        let (digits, other) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        let (copy, mut events) = (bench.usm(UsmType::DEVICE, &[0_u32])?, [EventHandle::NULL; 2]);
        let recorded = bench.record(Mode::IN_ORDER, |at| {
            digits.record(At { event: &mut events[0], ..at }, 1)?;
            let at = At { event: &mut events[1], ..at };
            statuses! { SUCCESS: at.memcpy(copy.at(0), digits.number.at(0), 4); }
            Ok(())
        })?;
        let (launched, copied) = (Owned::new(events[0])?, Owned::new(events[1])?);
        let kind = |event| -> Outcome<Command> {
            Ok(query!(Command, urEventGetInfo(event, EventInfo::COMMAND_TYPE)))
        };
        check_eq!(
            [kind(*launched)?, kind(*copied)?],
            [Command::KERNEL_LAUNCH, Command::USM_MEMCPY]
        );
        let (gate, running) = other.gate()?;
        bench.replay_after(*recorded, &[*running])?;
        bench.holds_back(*launched)?;
        let third = bench.sibling(QueueFlags::EMPTY)?;
        let last = digits.launch(&third, 2, &[*copied])?;
        third.holds_back(*last)?;
        gate.open();
        wait(&[*launched, *last])?;
        check_eq!(status(*copied)?, EventStatus::COMPLETE);
        check_computed_eq!((copy.read()?, digits.read()?), (vec![1], 12));
        Ok(())
    })
}

pub fn commands_of_two_buffers_wait_for_each_other(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs(EVENTS)?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let mut event = EventHandle::NULL;
    let first = bench.record(Mode::PLAIN, |at| digits.record(At { event: &mut event, ..at }, 1))?;
    let event = Owned::new(event)?;
    let second =
        bench.record(Mode::PLAIN, |at| digits.record(At { count: 1, wait: &*event, ..at }, 2))?;
    let (gate, _) = other.gate()?;
    other.replay(*first)?;
    bench.holds_back(*bench.replay_after(*second, &[])?)?;
    gate.open();
    check_computed_eq!(digits.read()?, 12);
    Ok(())
}

pub fn a_commands_event_outlives_a_buffer_that_never_ran(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs(EVENTS)?;
    let (digits, mut event) = (Digits::new(&bench)?, EventHandle::NULL);
    bench.record(Mode::PLAIN, |at| digits.record(At { event: &mut event, ..at }, 1))?.release()?;
    check_eq!(query!(ContextHandle, urEventGetInfo(event, EventInfo::CONTEXT)), *bench.context);
    Owned::new(event)?.release()?;
    check_computed_eq!(digits.read()?, 0);
    Ok(())
}

pub fn events_are_refused_where_they_are_not_claimed(env: &Env) -> Outcome {
    if env.claims(EVENTS)? {
        return Err(Stop::Skipped(format!("the device has {EVENTS:?}")));
    }
    let bench = env.bench()?;
    let (recorded, buffer) = (bench.command_buffer(Mode::PLAIN)?, bench.buffer(&[0_u8; 2])?);
    let (at, event) = (At::new(*recorded), bench.marker(&[])?);
    statuses! { ERROR_UNSUPPORTED_FEATURE:
        At { count: 1, wait: &*event, ..at }.copy(*buffer, *buffer, 0, 1, 1),
        At { event: &mut Default::default(), ..at }.copy(*buffer, *buffer, 0, 1, 1);
    }
    Ok(())
}
