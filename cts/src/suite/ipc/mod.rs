//! Memory that two processes share.

pub mod side;

use self::side::{SIZE, Step, Thing, try_open};
use super::virtual_memory::{physical, read, unit, write};
use crate::{
    harness::{
        commands::{On, during, source, visible},
        prelude::*,
    },
    runner::Partner,
};

pub const TESTS: &[Test] = tests![
    usm_is_seen_both_ways: Ipc,
    physical_memory_is_seen_both_ways: Ipc,
    usm_leaves_no_file_after_a_kill: Ipc,
    physical_memory_leaves_no_file_after_a_kill: Ipc,
    physical_memory_that_has_gone_is_refused: Ipc Hardening,
    opened_usm_is_known_until_its_last_close: Ipc Hardening,
    a_process_opens_its_own_ticket: Ipc,
    only_live_device_usm_has_a_ticket: Ipc Hardening,
    only_memory_made_for_it_is_shared: Ipc,
    a_bad_ticket_for_usm_is_refused: Ipc Hardening,
    a_bad_ticket_for_physical_memory_is_refused: Ipc Hardening,
];

/// Ends the test unless the device claims to share all of these.
pub fn needs_sharing(env: &Env, things: &[Thing]) -> Outcome {
    for thing in things {
        let feature = match thing {
            Thing::Usm => DeviceInfo::IPC_MEMORY_SUPPORT_EXP,
            Thing::Physical => DeviceInfo::IPC_PHYSICAL_MEMORY_SUPPORT_EXP,
            Thing::Event => DeviceInfo::IPC_EVENT_SUPPORT_EXP,
        };
        needs!(env.claims(feature)?, format!("{feature:?}"));
    }
    Ok(())
}

/// A process that has made some things, and one that has opened them.
pub fn pair(env: &Env, things: &[Thing]) -> Outcome<[Partner; 2]> {
    needs_sharing(env, things)?;
    let (mut maker, mut opener) = (Partner::start()?, Partner::start()?);
    for &thing in things {
        opener.take(Step::Open(thing, maker.take(Step::Export(thing))?))?;
    }
    Ok([maker, opener])
}

/// Shares and uses some things, and kills either process or both.
pub fn leaves_no_file(
    env: &Env,
    things: &[Thing],
    work: impl Fn(&mut Partner, &mut Partner) -> Outcome,
) -> Outcome {
    for killed in [[true, false], [false, true], [true, true]] {
        let [mut maker, mut opener] = pair(env, things)?;
        work(&mut maker, &mut opener)?;
        let mut all = Vec::from_iter(killed.into_iter().zip([maker, opener]));
        all.sort_by_key(|&(is_killed, _)| !is_killed);
        let end = |(is_killed, it): (_, Partner)| if is_killed { Ok(it.kill()) } else { it.exit() };
        let traces = during(killed, all.into_iter().map(end).collect::<Outcome<Vec<_>>>())?;
        let left = Vec::from_iter(traces.iter().flat_map(|traces| traces.left()));
        check!(left.is_empty(), "{left:?} are left, with the maker and opener killed: {killed:?}");
    }
    Ok(())
}

/// Checks that only the whole of another process's ticket, unchanged, opens anything.
pub fn refuses_bad_tickets(env: &Env, thing: Thing) -> Outcome {
    needs_sharing(env, &[thing])?;
    let (bench, mut maker) = (env.bench()?, Partner::start()?);
    let good = maker.take(Step::Export(thing))?;
    let mut bad =
        vec![Random(4).bytes(good.len()), vec![0; good.len()], [&good[..], &[0]].concat()];
    for at in 0..good.len() {
        bad.extend([good[..at].to_vec(), good.clone()]);
        bad.last_mut().into_iter().for_each(|ticket| ticket[at] ^= 0x10);
    }
    for ticket in bad {
        let status = try_open(&bench, thing, &ticket)?.0;
        check!(status == Status::ERROR_INVALID_VALUE, "{ticket:x?} gave {status:?}");
    }
    crate::harness::ur::check_sentence()?;
    maker.exit().map(drop)
}

fn exchange(first: &mut Partner, second: &mut Partner) -> Outcome {
    let mut random = Random(2);
    let (there, back) = (random.bytes(SIZE), random.bytes(SIZE));
    first.take(Step::Write(there.clone()))?;
    check_same!(second.take(Step::Read)?, there);
    second.take(Step::Write(back.clone()))?;
    check_same!(first.take(Step::Read)?, back);
    Ok(())
}

fn is_seen_both_ways(env: &Env, thing: Thing) -> Outcome {
    let [mut maker, mut opener] = pair(env, &[thing])?;
    exchange(&mut maker, &mut opener)?;
    let last = opener.take(Step::Read)?;
    opener.exit()?;
    check_same!(maker.take(Step::Read)?, last);
    maker.exit().map(drop)
}

fn usm_is_seen_both_ways(env: &Env) -> Outcome {
    is_seen_both_ways(env, Thing::Usm)
}

fn physical_memory_is_seen_both_ways(env: &Env) -> Outcome {
    is_seen_both_ways(env, Thing::Physical)
}

fn usm_leaves_no_file_after_a_kill(env: &Env) -> Outcome {
    leaves_no_file(env, &[Thing::Usm], exchange)
}

fn physical_memory_leaves_no_file_after_a_kill(env: &Env) -> Outcome {
    leaves_no_file(env, &[Thing::Physical], exchange)
}

fn physical_memory_that_has_gone_is_refused(env: &Env) -> Outcome {
    needs_sharing(env, &[Thing::Physical])?;
    let (mut maker, mut opener) = (Partner::start()?, Partner::start()?);
    let freed = maker.take(Step::Export(Thing::Physical))?;
    maker.take(Step::DropMemory)?;
    let orphaned = maker.take(Step::Export(Thing::Physical))?;
    opener.take(Step::Refuse(Thing::Physical, freed))?;
    maker.kill();
    opener.take(Step::Refuse(Thing::Physical, orphaned))?;
    opener.exit().map(drop)
}

fn opened_usm_is_known_until_its_last_close(env: &Env) -> Outcome {
    needs_sharing(env, &[Thing::Usm])?;
    let (mut maker, bench) = (Partner::start()?, env.bench()?);
    let (context, ticket) = (*bench.context, maker.take(Step::Export(Thing::Usm))?);
    maker.take(Step::Write(b"there".into()))?;
    let (status, at) = try_open(&bench, Thing::Usm, &ticket)?;
    check_eq!((status, try_open(&bench, Thing::Usm, &ticket)?), (Status::SUCCESS, (status, at)));
    check_eq!(
        query!(UsmType, urUSMGetMemAllocInfo(context, at, UsmAllocInfo::TYPE)),
        UsmType::DEVICE
    );
    statuses! { ERROR_INVALID_SIZE: On::new(&bench).usm_fill(at, 1, source(&[0]), SIZE + 1); }
    caught!(ERROR_INVALID_MEM_OBJECT, urUSMFree(context, at));
    for _ in 0..2 {
        check_same!(read(&bench, at, 5)?, b"there");
        ok!(urIPCCloseMemHandleExp(context, at));
    }
    caught!(ERROR_INVALID_VALUE, urIPCCloseMemHandleExp(context, at));
    maker.exit().map(drop)
}

fn a_process_opens_its_own_ticket(env: &Env) -> Outcome {
    needs_sharing(env, &[Thing::Usm])?;
    let bench = env.bench()?;
    let (context, usm) = (*bench.context, bench.usm(UsmType::DEVICE, &[0_u8; 8])?);
    let (mut data, mut size, mut size_alone) = (null_mut(), 0, 0);
    ok!(urIPCGetMemHandleExp(context, usm.at(0), null_mut(), &mut size_alone));
    ok!(urIPCGetMemHandleExp(context, usm.at(0), &mut data, &mut size));
    check_eq!(size_alone, size);
    let (status, at) = try_open(&bench, Thing::Usm, visible(data, size))?;
    check_eq!(status, Status::SUCCESS);
    write(&bench, at, b"the same")?;
    ok!(urIPCCloseMemHandleExp(context, at));
    ok!(urIPCPutMemHandleExp(context, data));
    check_same!(usm.read()?, b"the same");
    Ok(())
}

fn only_live_device_usm_has_a_ticket(env: &Env) -> Outcome {
    needs_sharing(env, &[Thing::Usm])?;
    let bench = env.bench()?;
    let (context, mut data, mut size) = (*bench.context, null_mut(), 0);
    let [host, usm] = [UsmType::HOST, UsmType::DEVICE].map(|kind| bench.allocate::<u8>(kind, 8));
    let (host, usm) = (host?, usm?);
    for other in [host.at(0), source(&[0])] {
        caught!(ERROR_INVALID_VALUE, urIPCGetMemHandleExp(context, other, &mut data, &mut size));
    }
    ok!(urIPCGetMemHandleExp(context, usm.at(0), &mut data, &mut size));
    let ticket = visible(data, size).to_vec();
    ok!(urIPCPutMemHandleExp(context, data));
    caught!(ERROR_INVALID_VALUE, urIPCPutMemHandleExp(context, data));
    drop(usm);
    let _perhaps_in_its_place = bench.allocate::<u8>(UsmType::DEVICE, 8)?;
    check_eq!(try_open(&bench, Thing::Usm, &ticket)?.0, Status::ERROR_INVALID_VALUE);
    Ok(())
}

fn only_memory_made_for_it_is_shared(env: &Env) -> Outcome {
    needs_sharing(env, &[Thing::Physical])?;
    let bench = env.bench()?;
    let (context, memory) = (*bench.context, physical(&bench, unit(&bench)?, Default::default())?);
    refused!(
        ERROR_INVALID_ARGUMENT,
        urIPCGetPhysMemHandleExp(context, memory, &mut null_mut(), &mut 0)
    );
    ok!(urPhysicalMemRelease(memory));
    Ok(())
}

fn a_bad_ticket_for_usm_is_refused(env: &Env) -> Outcome {
    refuses_bad_tickets(env, Thing::Usm)
}

fn a_bad_ticket_for_physical_memory_is_refused(env: &Env) -> Outcome {
    refuses_bad_tickets(env, Thing::Physical)
}
