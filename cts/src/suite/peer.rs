//! One device's USM from another: copies, which always work, and kernels' access, once it is on.

use crate::harness::{commands::*, prelude::*};

pub const TESTS: &[Test] = tests![
    answers_agree_with_the_device_query: MultiDevice,
    kernels_reach_a_peer_while_access_is_on: MultiDevice,
    access_is_not_turned_on_or_off_twice: MultiDevice Hardening,
    any_queue_copies_between_devices: MultiDevice,
    a_long_copy_between_devices_is_whole: MultiDevice,
    rows_are_copied_between_devices: MultiDevice,
];

const SIZE: usize = 1 << 16;

fn supports(device: DeviceHandle, peer: DeviceHandle, name: ExpPeerInfo) -> Outcome<bool> {
    let answer = query!(c_int, urUsmP2PPeerAccessGetInfoExp(device, peer, name));
    check!(matches!(answer, 0 | 1), "{name:?} is {answer}");
    Ok(answer == 1)
}

/// A queue of the device, and one of a peer that it can reach.
fn with_peer(env: &Env) -> Outcome<(Bench, Bench)> {
    let mut benches = env.benches(QueueFlags::EMPTY)?;
    needs!(env.claims(DeviceInfo::USM_P2P_SUPPORT_EXP)?, "peer access");
    let here = benches.remove(0);
    for there in benches {
        if supports(env.device, there.device, ExpPeerInfo::UR_PEER_ACCESS_SUPPORT)? {
            return Ok((here, there));
        }
    }
    fail!("the device claims peer access, but has it to no device")
}

/// Runs a test with access on. It outlasts contexts, so it is turned off even after a failure.
fn with_access(here: &Bench, there: &Bench, test: impl FnOnce() -> Outcome) -> Outcome {
    ok!(urUsmP2PEnablePeerAccessExp(here.device, there.device));
    let outcome = test().and(here.finish());
    ok!(urUsmP2PDisablePeerAccessExp(here.device, there.device));
    outcome
}

fn answers_agree_with_the_device_query(env: &Env) -> Outcome {
    with_peer(env)?;
    for &peer in &env.peers {
        let access = supports(env.device, peer, ExpPeerInfo::UR_PEER_ACCESS_SUPPORT)?;
        check!(access || !supports(env.device, peer, ExpPeerInfo::UR_PEER_ATOMICS_SUPPORT)?);
        refused!(
            ERROR_INVALID_ENUMERATION,
            urUsmP2PPeerAccessGetInfoExp(env.device, peer, ExpPeerInfo(2), 0, null_mut(), &mut 0)
        );
    }
    Ok(())
}

/// Whether the memory was allocated before access was turned on, or after.
fn kernels_reach_a_peer_while_access_is_on(env: &Env) -> Outcome {
    let ((here, there), mut model) = (with_peer(env)?, Random(1).bytes(SIZE));
    let (change, copy) = (here.kernel(MEMORY_KERNELS, c"scramble")?, here.kernel(MEMORY_KERNELS, c"copy")?);
    let (older, grid) = (there.usm(UsmType::DEVICE, &model)?, Grid::of(&[SIZE]));
    for key in 0..2_u32 {
        with_access(&here, &there, || {
            let newer = there.allocate::<u8>(UsmType::DEVICE, SIZE)?;
            here.launch(*change, grid, &[Arg::Pointer(older.at(0)), Arg::value(key)])?;
            here.launch(*copy, grid, &[Arg::Pointer(newer.at(0)), Arg::Pointer(older.at(0))])?;
            here.finish()?;
            scramble(&mut model, key);
            check_computed!(newer.read()?, model);
            Ok(())
        })?;
    }
    Ok(())
}

fn access_is_not_turned_on_or_off_twice(env: &Env) -> Outcome {
    let (here, there) = with_peer(env)?;
    let (device, peer) = (here.device, there.device);
    caught!(ERROR_INVALID_OPERATION, urUsmP2PDisablePeerAccessExp(device, peer));
    caught!(ERROR_INVALID_DEVICE, urUsmP2PEnablePeerAccessExp(device, device));
    with_access(&here, &there, || {
        caught!(ERROR_INVALID_OPERATION, urUsmP2PEnablePeerAccessExp(device, peer));
        caught!(ERROR_INVALID_OPERATION, urUsmP2PDisablePeerAccessExp(peer, device));
        Ok(())
    })
}

/// With nothing but the queue's order between the copies, and with access off and on.
fn any_queue_copies_between_devices(env: &Env) -> Outcome {
    let check = |here: &Bench, there: &Bench, carrier: &Bench| {
        let (data, mut back) = (Random(1).bytes(SIZE), vec![0; SIZE]);
        let zeros = |bench| Bench::usm(bench, UsmType::DEVICE, &back);
        let (near, far, farther) = (zeros(here)?, zeros(there)?, zeros(there)?);
        let (on, stops) = (On::new(carrier), [source(&data), near.at(0), far.at(0), farther.at(0)]);
        for pair in stops.windows(2) {
            statuses! { SUCCESS: on.memcpy(false, pair[1], pair[0], SIZE); }
        }
        statuses! { SUCCESS: on.memcpy(true, target(&mut back), farther.at(0), SIZE); }
        check_computed!(back, data);
        Ok(())
    };
    let benches = env.benches(QueueFlags::EMPTY)?;
    benches.iter().try_for_each(|carrier| check(&benches[0], &benches[1], carrier))?;
    if !env.claims(DeviceInfo::USM_P2P_SUPPORT_EXP)? {
        return Ok(());
    }
    let (here, there) = with_peer(env)?;
    with_access(&here, &there, || check(&here, &there, &here).and(check(&here, &there, &there)))
}

/// Longer than a runtime is likely to pass through the host in one piece.
fn a_long_copy_between_devices_is_whole(env: &Env) -> Outcome {
    let (benches, data) = (env.benches(QueueFlags::EMPTY)?, Random(1).bytes(1021).repeat(70_000));
    let from = benches[0].usm(UsmType::DEVICE, &data)?;
    let to = benches[1].allocate::<u8>(UsmType::DEVICE, data.len())?;
    statuses! { SUCCESS: On::new(&benches[1]).memcpy(false, to.at(0), from.at(0), data.len()); }
    check!(computed(to.read()? == data), "the copy differs from its source");
    Ok(())
}

fn rows_are_copied_between_devices(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    let claim = ContextInfo::USM_MEMCPY2D_SUPPORT;
    needs!(query!(bool, urContextGetInfo(*benches[0].context, claim)), "2D copies");
    let (data, mut model) = (Random(1).bytes(100 * 9), Random(2).bytes(70 * 9));
    let (from, to) = (benches[0].usm(UsmType::DEVICE, &data)?, benches[1].usm(UsmType::DEVICE, &model)?);
    statuses! { SUCCESS: On::new(&benches[0]).memcpy_2d(true, to.at(0), 70, from.at(0), 100, 33, 9); }
    for (to, from) in model.chunks_mut(70).zip(data.chunks(100)) {
        to[..33].copy_from_slice(&from[..33]);
    }
    check_same!(to.read()?, model);
    Ok(())
}
