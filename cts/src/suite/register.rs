//! The application's memory, registered as host USM.

use ur_api::{
    ExpUsmHostAllocRegisterFlags as Flags, ExpUsmHostAllocRegisterProperties as Properties,
};

use super::virtual_memory::read;
use crate::harness::{
    commands::{MEMORY_KERNELS, On, in_host_task, scramble, source, target},
    gate::with_each_busy_queue,
    prelude::*,
};

pub const TESTS: &[Test] = tests![
    kernels_and_fills_reach_registered_memory,
    read_only_memory_can_be_copied_from,
    it_is_host_usm_until_it_is_unregistered,
    unregistering_waits_for_the_contexts_work: Synchronization Hardening,
    unregistering_is_refused_in_a_host_task: Hardening,
    bad_arguments_are_refused,
    mistaken_ranges_change_nothing: Hardening,
];

/// A whole number of pages on every system.
const PART: usize = 64 << 10;

#[derive(Clone)]
#[repr(align(65536))]
struct Part([u8; PART]);

/// Two parts of memory, and a bench, which goes first so that nothing stays registered.
fn start(env: &Env) -> Outcome<(Vec<Part>, Bench)> {
    needs!(env.claims(DeviceInfo::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP)?, "registering memory");
    Ok((vec![Part([1; PART]); 2], env.bench()?))
}

fn kernels_and_fills_reach_registered_memory(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (at, kernel) = (target(&mut parts[0].0), bench.kernel(MEMORY_KERNELS, c"scramble")?);
    ok!(urUSMHostAllocRegisterExp(*bench.context, at, PART, null()));
    statuses! { SUCCESS: On::new(&bench).usm_fill(at, 1, source(&[7]), 100); }
    bench.launch(*kernel, Grid::of(&[256]), &[Arg::Pointer(at), Arg::value(3_u32)])?;
    bench.finish()?;
    ok!(urUSMHostAllocUnregisterExp(*bench.context, at));
    let mut expected = vec![1; PART];
    expected[..100].fill(7);
    scramble(&mut expected[..256], 3);
    check_computed!(parts[0].0, expected);
    Ok(())
}

fn read_only_memory_can_be_copied_from(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (at, device) = (target(&mut parts[0].0), bench.usm(UsmType::DEVICE, &[0_u8; 64])?);
    let properties = Properties { flags: Flags::READ_ONLY, ..Default::default() };
    ok!(urUSMHostAllocRegisterExp(*bench.context, at, PART, &properties));
    statuses! { SUCCESS: On::new(&bench).memcpy(false, device.at(0), at, 64); }
    check_same!(device.read()?, [1; 64]);
    ok!(urUSMHostAllocUnregisterExp(*bench.context, at));
    Ok(())
}

fn it_is_host_usm_until_it_is_unregistered(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (context, at) = (*bench.context, parts.as_mut_ptr().cast::<c_void>());
    let inside = at.wrapping_byte_add(PART + 8);
    let kind = || Ok(query!(UsmType, urUSMGetMemAllocInfo(context, inside, UsmAllocInfo::TYPE)));
    for _ in 0..2 {
        ok!(urUSMHostAllocRegisterExp(context, at, 2 * PART, null()));
        check_eq!(kind()?, UsmType::HOST);
        let base = query!(usize, urUSMGetMemAllocInfo(context, inside, UsmAllocInfo::BASE_PTR));
        check_eq!(base, at as usize);
        ok!(urUSMHostAllocUnregisterExp(context, at));
        check_eq!(kind()?, UsmType::UNKNOWN);
    }
    Ok(())
}

/// No command names the memory: a kernel could reach it through an address in memory.
fn unregistering_waits_for_the_contexts_work(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (context, at) = (*bench.context, target(&mut parts[0].0));
    ok!(urUSMHostAllocRegisterExp(context, at, PART, null()));
    with_each_busy_queue(env, &bench, |gate| {
        gate.blocks(|| {
            ok!(urUSMHostAllocUnregisterExp(context, at));
            Ok(())
        })?;
        ok!(urUSMHostAllocRegisterExp(context, at, PART, null()));
        Ok(())
    })?;
    ok!(urUSMHostAllocUnregisterExp(context, at));
    Ok(())
}

fn unregistering_is_refused_in_a_host_task(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (context, at) = (*bench.context, target(&mut parts[0].0));
    ok!(urUSMHostAllocRegisterExp(context, at, PART, null()));
    let address = at as usize;
    in_host_task(&bench, || {
        caught!(
            ERROR_INVALID_OPERATION,
            urUSMHostAllocUnregisterExp(context, address as *mut c_void)
        );
        Ok(())
    })?;
    check_eq!(
        query!(UsmType, urUSMGetMemAllocInfo(context, at, UsmAllocInfo::TYPE)),
        UsmType::HOST
    );
    ok!(urUSMHostAllocUnregisterExp(context, at));
    Ok(())
}

fn bad_arguments_are_refused(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (context, at) = (*bench.context, target(&mut parts[0].0));
    let unknown = Properties { flags: Flags(1 << 9), ..Default::default() };
    refusals! { urUSMHostAllocRegisterExp:
        (ContextHandle::NULL, at, PART, null()) => ERROR_INVALID_NULL_HANDLE,
        (context, null_mut(), PART, null()) => ERROR_INVALID_NULL_POINTER,
        (context, at, PART, &unknown) => ERROR_INVALID_ENUMERATION,
        (context, at, 0, null()) => ERROR_INVALID_VALUE,
        (context, at, PART - 1, null()) => ERROR_INVALID_VALUE,
    }
    refusals! { urUSMHostAllocUnregisterExp:
        (context, null_mut()) => ERROR_INVALID_NULL_POINTER,
        (context, at) => ERROR_INVALID_VALUE,
    }
    Ok(())
}

fn mistaken_ranges_change_nothing(env: &Env) -> Outcome {
    let (mut parts, bench) = start(env)?;
    let (context, first) = (*bench.context, parts.as_mut_ptr().cast::<c_void>());
    let (second, usm) = (first.wrapping_byte_add(PART), bench.usm(UsmType::HOST, &[0_u8; 8])?);
    ok!(urUSMHostAllocRegisterExp(context, second, PART, null()));
    caught!(ERROR_INVALID_VALUE, urUSMHostAllocRegisterExp(context, second, PART, null()));
    caught!(ERROR_INVALID_VALUE, urUSMHostAllocRegisterExp(context, first, 2 * PART, null()));
    caught!(ERROR_INVALID_VALUE, urUSMHostAllocUnregisterExp(context, second.wrapping_byte_add(8)));
    caught!(ERROR_INVALID_VALUE, urUSMHostAllocUnregisterExp(context, usm.at(0)));
    caught!(ERROR_INVALID_MEM_OBJECT, urUSMFree(context, second));
    check_same!(read(&bench, second, 8)?, [1; 8]);
    ok!(urUSMHostAllocUnregisterExp(context, second));
    caught!(ERROR_INVALID_VALUE, urUSMHostAllocUnregisterExp(context, second));
    Ok(())
}
