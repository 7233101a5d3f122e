//! Mistakes with command buffers. A refused command must leave no trace in the buffer.

use crate::harness::{
    commands::*,
    digits::Digits,
    prelude::*,
    process::has_libsycl,
    record::{At, Mode},
};

const ORIGIN: RectOffset = RectOffset { x: 0, y: 0, z: 0 };
const WORD: RectRegion = RectRegion { width: 4, height: 1, depth: 1 };
const TO_DEVICE: UsmMigrationFlags = UsmMigrationFlags::HOST_TO_DEVICE;
const SIZE: usize = 16;

/// What the refused commands would work on.
struct Targets {
    kernel: KernelHandle,
    from: MemHandle,
    to: MemHandle,
    usm: *mut c_void,
    host: *mut c_void,
}

impl Targets {
    /// A right call of each kind.
    const APPENDS: [fn(&Self, At) -> Outcome<Status>; 12] = [
        |it, at| at.launch(it.kernel, Grid::of(&[1]), &it.args(), &[]),
        |it, at| at.read(it.from, 0, 4, it.host),
        |it, at| at.write(it.to, 0, 4, it.host),
        |it, at| at.copy(it.from, it.to, 0, 0, 4),
        |it, at| at.fill(it.to, it.host, 4, 0, 4),
        |it, at| at.read_rect(it.from, ORIGIN, ORIGIN, WORD, 4, 4, 4, 4, it.host),
        |it, at| at.write_rect(it.to, ORIGIN, ORIGIN, WORD, 4, 4, 4, 4, it.host),
        |it, at| at.copy_rect(it.from, it.to, ORIGIN, ORIGIN, WORD, 4, 4, 4, 4),
        |it, at| at.memcpy(it.usm, it.host, 4),
        |it, at| at.usm_fill(it.usm, it.host, 4, 4),
        |it, at| at.prefetch(it.usm, 4, TO_DEVICE),
        |it, at| at.advise(it.usm, 4, UsmAdviceFlags::DEFAULT),
    ];

    fn args(&self) -> [Arg; 2] {
        [Arg::Buffer(self.to), Arg::value(1)]
    }

    fn with_each(&self, check: impl Fn(&dyn Fn(At) -> Outcome<Status>) -> Outcome) -> Outcome {
        let mut appends = Self::APPENDS.into_iter().enumerate();
        appends.try_for_each(|(number, append)| during(number, check(&|at| append(self, at))))
    }
}

/// Makes mistakes on a buffer with one command, before or after it is finalised. That command must
/// then be all that a replay runs.
fn harmless(env: &Env, finalised: bool, mistakes: impl FnOnce(&Targets, At) -> Outcome) -> Outcome {
    let bench = env.bench()?;
    let (digits, kernel) = (Digits::new(&bench)?, bench.kernel(module!("basic"), c"add")?);
    let (from, to) = (bench.buffer(&[1_u8; SIZE])?, bench.buffer(&[2_u8; SIZE])?);
    let (usm, mut host) = (bench.usm(UsmType::DEVICE, &[3_u8; SIZE])?, [4; SIZE]);
    let targets =
        Targets { kernel: *kernel, from: *from, to: *to, usm: usm.at(0), host: target(&mut host) };
    let recorded = bench.command_buffer(Mode::PLAIN)?;
    let finalise = || {
        ok!(urCommandBufferFinalizeExp(*recorded));
        Ok(())
    };
    digits.record(At::new(*recorded), 7)?;
    finalised.then(finalise).transpose()?;
    mistakes(&targets, At::new(*recorded))?;
    (!finalised).then(finalise).transpose()?;
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 7);
    check_eq!(
        [bench.read(*to)?, usm.read()?, host.into()],
        [2_u8, 3, 4].map(|byte| vec![byte; SIZE])
    );
    Ok(())
}

pub fn creation_refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, desc, mut made) =
        (env.bench()?, ExpCommandBufferDesc::default(), Default::default());
    bench.needs(DeviceInfo::COMMAND_BUFFER_SUPPORT_EXP)?;
    let (context, device) = (*bench.context, env.device);
    refusals! { urCommandBufferCreateExp:
        (ContextHandle::NULL, device, &desc, &mut made) => ERROR_INVALID_NULL_HANDLE,
        (context, DeviceHandle::NULL, &desc, &mut made) => ERROR_INVALID_NULL_HANDLE,
        (context, device, null(), &mut made) => ERROR_INVALID_NULL_POINTER,
        (context, device, &desc, null_mut()) => ERROR_INVALID_NULL_POINTER,
    }
    for &stranger in &env.peers {
        refused!(
            ERROR_INVALID_DEVICE,
            urCommandBufferCreateExp(context, stranger, &desc, &mut made)
        );
    }
    Ok(())
}

pub fn every_append_refuses_bad_lists(env: &Env) -> Outcome {
    harmless(env, false, |targets, at| {
        targets.with_each(|append| {
            statuses! {
                ERROR_INVALID_NULL_HANDLE: append(At::new(Default::default()));
                ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP:
                    append(At { points: 1, ..at }), append(At { after: &0, ..at });
                ERROR_INVALID_EVENT_WAIT_LIST:
                    append(At { count: 1, ..at }),
                    append(At { wait: &EventHandle::NULL, ..at }),
                    append(At { count: 1, wait: &EventHandle::NULL, ..at });
            }
            Ok(())
        })
    })
}

pub fn every_append_refuses_an_unknown_sync_point(env: &Env) -> Outcome {
    harmless(env, false, |targets, at| {
        targets.with_each(|append| {
            statuses! { ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP:
                append(at.after(&[2])), append(at.after(&[u32::MAX]));
            }
            crate::harness::ur::check_sentence()
        })
    })
}

pub fn a_finalised_buffer_takes_no_more(env: &Env) -> Outcome {
    harmless(env, true, |targets, at| {
        caught!(ERROR_INVALID_OPERATION, urCommandBufferFinalizeExp(at.buffer));
        targets.with_each(|append| {
            statuses! { ERROR_INVALID_OPERATION: append(at); }
            Ok(())
        })
    })
}

pub fn a_launch_refuses_bad_arguments(env: &Env) -> Outcome {
    harmless(env, false, |targets, at| {
        let (kernel, args, one) = (targets.kernel, targets.args(), Grid::of(&[1]));
        let (list, mut other) = (Arg::list(&args), kernel);
        let with = |global, args, count, others| {
            at.launch_with(kernel, 1, null(), global, null(), 2, args, count, others)
        };
        let odd = [ExpKernelArgProperties { r#type: ExpKernelArgType(99), ..list[0] }, list[1]];
        let huge = Grid { global: &[1 << 24], local: &[1 << 24], ..one };
        let twice = [list[0], list[0]];
        statuses! {
            ERROR_INVALID_NULL_HANDLE: at.launch(KernelHandle::NULL, one, &args, &[]);
            ERROR_INVALID_NULL_POINTER:
                with(null(), list.as_ptr(), 0, null_mut()), with(&1, null(), 0, null_mut());
            ERROR_INVALID_ENUMERATION: with(&1, odd.as_ptr(), 0, null_mut());
            ERROR_INVALID_WORK_DIMENSION: at.launch(kernel, Grid::of(&[1; 4]), &args, &[]);
            ERROR_INVALID_WORK_GROUP_SIZE: at.launch(kernel, huge, &args, &[]);
            ERROR_INVALID_KERNEL_ARGUMENT_INDEX:
                at.launch(kernel, one, &args[..1], &[]), with(&1, twice.as_ptr(), 0, null_mut());
            ERROR_INVALID_VALUE:
                with(&1, list.as_ptr(), 1, null_mut()),
                with(&1, list.as_ptr(), 0, &mut other);
            ERROR_INVALID_OPERATION:
                At { command: &mut Default::default(), ..at }.launch(kernel, one, &args, &[]);
        }
        // With libsycl it is no mistake, as the module `libsycl` checks.
        if !has_libsycl() {
            statuses! { ERROR_INVALID_VALUE: at.launch(kernel, one, &args, &[kernel]); }
        }
        Ok(())
    })
}

pub fn a_transfer_refuses_bad_arguments(env: &Env) -> Outcome {
    harmless(env, false, |&Targets { from, to, usm, host, .. }, at| {
        statuses! {
            ERROR_INVALID_NULL_POINTER:
                at.read(from, 0, 4, null_mut()),
                at.write(to, 0, 4, null_mut()),
                at.fill(to, null_mut(), 4, 0, 4),
                at.read_rect(from, ORIGIN, ORIGIN, WORD, 4, 4, 4, 4, null_mut()),
                at.write_rect(to, ORIGIN, ORIGIN, WORD, 4, 4, 4, 4, null_mut()),
                at.memcpy(null_mut(), usm, 4),
                at.memcpy(usm, null_mut(), 4),
                at.usm_fill(null_mut(), host, 4, 4),
                at.usm_fill(usm, null_mut(), 4, 4),
                at.prefetch(null_mut(), 4, TO_DEVICE),
                at.advise(null_mut(), 4, UsmAdviceFlags::DEFAULT);
            ERROR_INVALID_SIZE:
                at.fill(to, host, 4, SIZE, 4),
                at.memcpy(usm, host, 0),
                at.memcpy(usm, host, SIZE + 1),
                at.usm_fill(usm, host, 0, 4),
                at.usm_fill(usm, host, 4, 0),
                at.usm_fill(usm, host, 8, 4),
                at.usm_fill(usm, host, 4, 6),
                at.usm_fill(usm, host, 4, SIZE + 4),
                at.prefetch(usm, 0, TO_DEVICE),
                at.prefetch(usm, SIZE + 1, TO_DEVICE),
                at.advise(usm, 0, UsmAdviceFlags::DEFAULT),
                at.advise(usm, SIZE + 1, UsmAdviceFlags::DEFAULT);
            ERROR_INVALID_ENUMERATION:
                at.prefetch(usm, 4, UsmMigrationFlags(1 << 30)),
                at.advise(usm, 4, UsmAdviceFlags(1 << 30));
        }
        Ok(())
    })
}

pub fn a_transfer_refuses_a_range_beyond_its_memory(env: &Env) -> Outcome {
    harmless(env, false, |&Targets { from, to, host, .. }, at| {
        let below = RectOffset { y: 4, ..ORIGIN };
        statuses! { ERROR_INVALID_SIZE:
            at.read(from, SIZE - 3, 4, host),
            at.write(to, usize::MAX, 4, host),
            at.copy(from, to, SIZE, 0, 1),
            at.copy(from, to, 0, SIZE, 1),
            at.read_rect(from, below, ORIGIN, WORD, 4, 4, 4, 4, host),
            at.write_rect(to, below, ORIGIN, WORD, 4, 4, 4, 4, host),
            at.copy_rect(from, to, ORIGIN, below, WORD, 4, 4, 4, 4);
        }
        Ok(())
    })
}

pub fn a_replay_refuses_bad_arguments(env: &Env) -> Outcome {
    let (bench, stranger) = (env.bench()?, env.bench()?);
    let (digits, recorded) = (Digits::new(&bench)?, bench.command_buffer(Mode::PLAIN)?);
    let replay = |on: On| {
        Ok(call!(urEnqueueCommandBufferExp(on.queue, *recorded, on.count, on.wait, on.event)))
    };
    digits.record(At::new(*recorded), 1)?;
    statuses! { ERROR_INVALID_OPERATION: replay(On::new(&bench)); }
    ok!(urCommandBufferFinalizeExp(*recorded));
    refuses_bad_orders(&bench, replay)?;
    statuses! { ERROR_INVALID_CONTEXT | ERROR_INVALID_QUEUE: replay(On::new(&stranger)); }
    bench.replay(*recorded)?;
    check_computed_eq!(digits.read()?, 1);
    recovers(&bench)
}

pub fn a_replay_refuses_another_device(env: &Env) -> Outcome {
    let benches = env.benches(QueueFlags::EMPTY)?;
    let recorded = benches[0].record(Mode::PLAIN, |_| Ok(()))?;
    caught!(
        ERROR_INVALID_DEVICE | ERROR_INVALID_QUEUE,
        urEnqueueCommandBufferExp(*benches[1].queue, *recorded, 0, null(), null_mut())
    );
    Ok(())
}
