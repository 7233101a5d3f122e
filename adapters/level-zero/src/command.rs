//! Each command as calls of the driver.

use unirt_runtime::{support::Kept, ur_api::UsmAdviceFlags as Advice};

use crate::{
    copy, output,
    prelude::*,
    queue::{Placement, Wanted},
};

const ADVICE: [(Advice, ze_memory_advice_t); 8] = [
    (Advice::SET_READ_MOSTLY, ZE_MEMORY_ADVICE_SET_READ_MOSTLY),
    (Advice::CLEAR_READ_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY),
    (Advice::SET_PREFERRED_LOCATION, ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION),
    (Advice::CLEAR_PREFERRED_LOCATION, ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION),
    (Advice::SET_NON_ATOMIC_MOSTLY, ZE_MEMORY_ADVICE_SET_NON_ATOMIC_MOSTLY),
    (Advice::CLEAR_NON_ATOMIC_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_NON_ATOMIC_MOSTLY),
    (Advice::BIAS_CACHED, ZE_MEMORY_ADVICE_BIAS_CACHED),
    (Advice::BIAS_UNCACHED, ZE_MEMORY_ADVICE_BIAS_UNCACHED),
];

/// Whether the driver takes the command as it is.
pub fn is_possible(device: Device, command: &Command<LevelZero>) -> bool {
    match command {
        Command::Fill { pattern, .. } => {
            pattern.len().is_power_of_two() && pattern.len() <= device.max_pattern
        }
        // The driver's sizes and pitches have 32 bits, and so may its offsets.
        Command::CopyBox { to, from, extent } => [to, from].iter().all(|end| {
            let span = end.slice.max(end.row.saturating_mul(extent[1])).saturating_mul(extent[2]);
            u32::try_from(span).is_ok()
        }),
        Command::Prefetch { to_host, .. } => !to_host,
        Command::Advise { advice, .. } => ADVICE.iter().any(|it| advice.contains(it.0)),
        _ => true,
    }
}

/// A command that outlasts the call that submitted it.
pub struct Owned {
    command: Kept<LevelZero>,
    /// What a launch borrows. The box keeps its address.
    _kernel: Option<Box<Kernel>>,
}

// SAFETY: its addresses are only handed on to the driver, and the rest never changes.
unsafe impl Send for Owned {}

impl Owned {
    /// Fails for a launch that the driver would refuse. There is none of a kernel whose handle the
    /// application has, since that may set other arguments meanwhile.
    pub fn new(device: Device, command: &Command<LevelZero>) -> Result<Option<Self>> {
        let Command::Launch { kernel, range, arguments } = *command else {
            // SAFETY: it names no kernel, and this driver has no buffers.
            return Ok(Some(Self { command: unsafe { Kept::in_flight(command) }, _kernel: None }));
        };
        if kernel.is_exposed() {
            return Ok(None);
        }
        kernel.launch(device, range, arguments, |_, _| Ok(()))?;
        let kernel = Box::new(kernel.clone());
        // SAFETY: the kernel is dropped after the command.
        let command =
            unsafe { Kept::in_flight(&Command::Launch { kernel: &*kernel, range, arguments }) };
        Ok(Some(Self { command, _kernel: Some(kernel) }))
    }

    pub fn get(&self) -> &Command<'_, LevelZero> {
        self.command.get()
    }
}

/// Adds a command to a stream. A host task is the queue's to run.
///
/// # Safety
/// Its addresses stay valid until it completes.
#[inline]
pub unsafe fn add(at: Placement, command: &Command<LevelZero>) -> Result<Option<Signal>> {
    let device = at.stream.device();
    // SAFETY: the caller's promise, and the stream gives a locked list and live events.
    let append = |ends| unsafe { append(device, command, ends) };
    match *command {
        Command::Launch { kernel, .. } if kernel.may_print(device) => {
            let signal = at.add_with_event(append)?;
            signal.iter().for_each(|launch| output::note(kernel.handle_on(device), launch));
            Ok(signal)
        }
        // SAFETY: the caller's promise.
        Command::Copy { to, from, size } => unsafe {
            copy::add(at, to.address(), from.address(), size)
        },
        // Hints take no events, so barriers on both sides stand in.
        Command::Prefetch { .. } | Command::Advise { .. } => {
            at.stream.add(at.wait, Wanted::Nothing, Ends::barrier)?;
            at.stream.add_bare(append)?;
            at.stream.add(&[], at.wanted, Ends::barrier)
        }
        _ => at.add(append),
    }
}

/// Appends the device's part of a command to a list. A hint passes over the events.
///
/// # Safety
/// Its addresses are valid whenever it runs, and no other thread uses the list.
#[inline]
pub unsafe fn append(device: Device, command: &Command<LevelZero>, ends: Ends) -> Result {
    let Ends { list, signal, count, wait } = ends;
    // SAFETY: the caller's promise.
    unsafe {
        match *command {
            Command::Launch { kernel, range, arguments } => {
                kernel.launch(device, range, arguments, |kernel, groups| {
                    if range.cooperative {
                        ze!(zeCommandListAppendLaunchCooperativeKernel?(
                            list, kernel, groups, signal, count, wait
                        ))
                    } else {
                        ze!(zeCommandListAppendLaunchKernel(
                            list, kernel, groups, signal, count, wait
                        ))
                    }
                })
            }
            Command::Copy { to, from, size } => {
                copy::append(to.address(), from.address(), size, ends)
            }
            Command::CopyBox { ref to, ref from, extent } => {
                copy::append_box(to, from, extent, ends)
            }
            Command::Fill { to, pattern, size } => {
                let (to, length, pattern) =
                    (to.address().cast(), pattern.len(), pattern.as_ptr().cast());
                ze!(zeCommandListAppendMemoryFill(
                    list, to, pattern, length, size, signal, count, wait
                ))
            }
            Command::Prefetch { start, size, .. } => {
                ze!(zeCommandListAppendMemoryPrefetch(list, start.as_ptr().cast(), size))
            }
            Command::Advise { start, size, advice } => {
                let (device, start) = (device.get(), start.as_ptr().cast());
                ADVICE.iter().filter(|it| advice.contains(it.0)).try_for_each(|&(_, advice)| {
                    ze!(zeCommandListAppendMemAdvise(list, device, start, size, advice))
                })
            }
            Command::Marker | Command::Barrier | Command::Unmap { .. } | Command::HostTask(_) => {
                ends.barrier()
            }
        }
    }
}
