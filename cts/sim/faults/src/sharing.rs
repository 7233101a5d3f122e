//! The stages for what processes share. The one that opens has a partner, whose driver never fails.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::{env, slice};

use ur_api::*;

use crate::address_space::{mapped, physical};
use crate::bench::{BYTES, Bench, WORDS, has, host};
use crate::call::{Outcome, Owned, Undo};

/// The argument that makes the workload a partner.
pub const PARTNER: &str = "--partner";

/// Calls an entry point that gives a handle, and the one that takes it back once `act` has had it.
macro_rules! with_handle {
    ($get:ident($($argument:expr),*), $put:ident($context:expr), $act:expr) => {{
        let mut data = null_mut();
        let size = get!($get($($argument,)* &mut data));
        let _handle = Undo(|| ur!($put($context, data)));
        // SAFETY: the handle has this size until it is put.
        $act(unsafe { slice::from_raw_parts(data.cast::<u8>(), size) })
    }};
}

fn shared_event(bench: &Bench) -> Outcome<Owned<EventHandle>> {
    let description = ExpEventDesc { flags: ExpEventFlags::IPC_EXP, ..Default::default() };
    Ok(create!(urEventCreateExp(*bench.context, bench.devices[0], &description)))
}

/// Exports a signalled event, device memory with 7 in it once the event is over, and physical
/// memory with 8 where that can be shared. `gate` comes before the 7, and `act` gets the handles.
fn export(bench: &Bench, gate: impl Fn() -> Outcome, act: impl Fn(&[&[u8]])) -> Outcome {
    let (context, queue, values) = (*bench.context, bench.queue(), bench.filled(0)?);
    let shares_physical = has(bench.devices[0], DeviceInfo::IPC_PHYSICAL_MEMORY_SUPPORT_EXP)?;
    let block =
        shares_physical.then(|| physical(bench, PhysicalMemFlags::ENABLE_IPC)).transpose()?;
    block.iter().try_for_each(|it| mapped(bench, **it, |to| bench.copy(to, host([8; WORDS]))))?;
    let event = shared_event(bench)?;
    gate()?;
    ur!(urEnqueueUSMFill(queue, values, 4, host([7; WORDS]), BYTES, 0, null(), null_mut()))?;
    ur!(urEnqueueEventsWaitWithBarrierExt(queue, null(), 0, null(), &mut { *event }))?;
    with_handle!(urIPCGetEventHandleExp(*event), urIPCPutEventHandleExp(context), |event| {
        with_handle!(
            urIPCGetMemHandleExp(context, values),
            urIPCPutMemHandleExp(context),
            |memory| {
                match &block {
                    Some(block) => with_handle!(
                        urIPCGetPhysMemHandleExp(context, **block),
                        urIPCPutPhysMemHandleExp(context),
                        |block| act(&[event, memory, block])
                    ),
                    None => act(&[event, memory, &[]]),
                }
                Ok(())
            }
        )
    })
}

pub fn exports(devices: &[DeviceHandle]) -> Outcome {
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    export(&bench, || Ok(()), |handles| assert!(!handles[0].is_empty() && !handles[1].is_empty()))
}

/// Writes its handles, each after its length. Its work goes on at the first byte of its input, and
/// it ends with its input.
pub fn partner(devices: &[DeviceHandle]) -> Outcome {
    extern "C" fn wait(_: *mut c_void) {
        let _ = io::stdin().read(&mut [0]);
    }
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let queue = bench.queue();
    let gate =
        || ur!(urEnqueueHostTaskExp(queue, Some(wait), null_mut(), null(), 0, null(), null_mut()));
    export(&bench, gate, |handles| {
        let framed = handles.iter().map(|it| [&it.len().to_ne_bytes(), *it].concat());
        let sent = io::stdout().write_all(&Vec::from_iter(framed).concat());
        sent.and_then(|()| io::stdout().flush()).expect("the other process reads");
        let _ = bench.finish();
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    })
}

struct Partner(Child);

impl Partner {
    fn start() -> io::Result<(Self, [Vec<u8>; 3])> {
        let mut command = Command::new(env::current_exe()?);
        command
            .env_remove("UNIRT_SIM_FAIL")
            .env_remove("UNIRT_SIM_LOSE")
            .env_remove("UNIRT_SIM_REPORT");
        let mut child =
            command.arg(PARTNER).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut from, mut handles) =
            (child.stdout.take().expect("it is piped"), [const { vec![] }; 3]);
        let partner = Self(child);
        for handle in &mut handles {
            let mut length = [0; size_of::<usize>()];
            from.read_exact(&mut length)?;
            from.by_ref().take(usize::from_ne_bytes(length) as u64).read_to_end(handle)?;
        }
        Ok((partner, handles))
    }

    fn go_on(&self) {
        self.0.stdin.as_ref().expect("it is piped").write_all(&[0]).expect("the partner reads");
    }
}

impl Drop for Partner {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Has a queue wait for the partner's event while that is pending, and reads the partner's memory.
pub fn imports(devices: &[DeviceHandle]) -> Outcome {
    let (partner, [event, mut memory, block]) = Partner::start().expect("the partner starts");
    let bench = Bench::new(&devices[..1], QueueFlags::EMPTY)?;
    let (context, device) = (*bench.context, devices[0]);
    let event = create!(urIPCOpenEventHandleExp(context, event.as_ptr().cast(), event.len()));
    let values =
        get!(urIPCOpenMemHandleExp(context, device, memory.as_mut_ptr().cast(), memory.len()));
    let _opened = Undo(|| bench.finish().and(ur!(urIPCCloseMemHandleExp(context, values))));
    let waits = ur!(urEnqueueEventsWait(bench.queue(), 1, &*event, null_mut()));
    partner.go_on();
    assert_eq!(waits.and_then(|()| bench.read(values))?, [7; WORDS]);
    if !block.is_empty() {
        let block =
            get!(urIPCOpenPhysMemHandleExp(context, device, block.as_ptr().cast(), block.len()));
        let _opened = Undo(|| ur!(urIPCClosePhysMemHandleExp(context, block)));
        assert_eq!(mapped(&bench, block, |start| bench.read(start))?, [8; WORDS]);
    }
    Ok(())
}
