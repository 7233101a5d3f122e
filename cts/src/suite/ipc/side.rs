//! What a test can ask of another process: to share memory and events, and to use them.

use serde::{Deserialize, Serialize};

use crate::harness::{
    commands::{On, source, visible},
    gate::{Gate, status},
    prelude::*,
};
use crate::suite::virtual_memory::{physical, read, reserve, unit, write};

/// How many bytes of shared memory the steps use.
pub const SIZE: usize = 4096;

/// What a ticket names.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Thing {
    Usm,
    Physical,
    Event,
}

/// One request. A process has at most one piece of shared memory, and one event.
#[derive(Serialize, Deserialize)]
pub enum Step {
    /// Make one, and answer with its ticket.
    Export(Thing),
    Open(Thing, Vec<u8>),
    /// Check that the ticket is refused, with a sentence.
    Refuse(Thing, Vec<u8>),
    /// Close or free the memory.
    DropMemory,
    Write(Vec<u8>),
    /// Answer with the memory's contents.
    Read,
    /// Submit a command that runs until `OpenGate`.
    CloseGate,
    OpenGate,
    /// Submit a fill of the memory, and then a signal of the event.
    FillAndSignal(u8),
    /// Submit a copy of the memory, which waits for the event.
    CopyAfterEvent,
    /// Answer whether the event, and then the copy if there is one, is complete.
    Poll,
    /// Wait for the copy, and answer with its bytes.
    TakeCopy,
    WaitForEvent,
    ReleaseEvent,
}

/// A ticket that has yet to be put back.
struct Given(Thing, *mut c_void);

/// The shared memory, with what it takes to give it back.
#[derive(Clone, Copy)]
struct Memory {
    start: *mut c_void,
    physical: Option<PhysicalMemHandle>,
    is_opened: bool,
}

/// One process's part in a test.
struct Side<'a> {
    bench: &'a Bench,
    gate: Option<Gate<'a>>,
    given: Vec<Given>,
    memory: Option<Memory>,
    event: Option<Owned<EventHandle>>,
    copy: Option<Owned<EventHandle>>,
    copied: Usm<'a, u8>,
}

/// Tries to open a ticket. Gives the status, and the address or handle.
pub fn try_open(bench: &Bench, thing: Thing, ticket: &[u8]) -> Outcome<(Status, *mut c_void)> {
    let (context, device, data, size) =
        (*bench.context, bench.device, source(ticket), ticket.len());
    let mut opened = null_mut();
    let out = &raw mut opened;
    let status = match thing {
        Thing::Usm => call!(urIPCOpenMemHandleExp(context, device, data, size, out)),
        Thing::Physical => {
            call!(urIPCOpenPhysMemHandleExp(context, device, data, size, out.cast()))
        }
        Thing::Event => call!(urIPCOpenEventHandleExp(context, data, size, out.cast())),
    };
    Ok((status, opened))
}

/// Takes steps until there are no more. `exchange` sends an answer, the first to say that the
/// process is ready, and gives the next step.
pub fn serve(env: &Env, mut exchange: impl FnMut(Outcome<Vec<u8>>) -> Option<Step>) -> Outcome {
    let bench = &env.bench()?;
    let (copied, given) = (bench.allocate(UsmType::HOST, SIZE)?, Vec::new());
    let mut side = Side { bench, gate: None, given, memory: None, event: None, copy: None, copied };
    let mut answer = Ok(Vec::new());
    while let Some(step) = exchange(answer) {
        answer = side.take(step);
    }
    side.end()
}

impl Side<'_> {
    fn start(&self) -> Outcome<*mut c_void> {
        let Some(memory) = self.memory else { fail!("there is no shared memory") };
        Ok(memory.start)
    }

    fn event(&self) -> Outcome<EventHandle> {
        let Some(event) = &self.event else { fail!("there is no shared event") };
        Ok(**event)
    }

    fn physical_size(&self) -> Outcome<usize> {
        Ok(SIZE.next_multiple_of(unit(self.bench)?))
    }

    fn map(&mut self, physical: PhysicalMemHandle, is_opened: bool) -> Outcome {
        let (size, access) = (self.physical_size()?, VirtualMemAccessFlags::READ_WRITE);
        check_eq!(query!(usize, urPhysicalMemGetInfo(physical, PhysicalMemInfo::SIZE)), size);
        let start = reserve(self.bench, size)?;
        ok!(urVirtualMemMap(*self.bench.context, start, size, physical, 0, access));
        self.memory = Some(Memory { start, physical: Some(physical), is_opened });
        Ok(())
    }

    fn export(&mut self, thing: Thing) -> Outcome<Vec<u8>> {
        let (context, device) = (*self.bench.context, self.bench.device);
        let (mut data, mut size) = (null_mut(), 0);
        match thing {
            Thing::Usm => {
                let mut start = null_mut();
                ok!(urUSMDeviceAlloc(
                    context,
                    device,
                    null(),
                    Default::default(),
                    SIZE,
                    &mut start
                ));
                self.memory = Some(Memory { start, physical: None, is_opened: false });
                ok!(urIPCGetMemHandleExp(context, start, &mut data, &mut size));
            }
            Thing::Physical => {
                let made =
                    physical(self.bench, self.physical_size()?, PhysicalMemFlags::ENABLE_IPC)?;
                self.map(made, false)?;
                ok!(urIPCGetPhysMemHandleExp(context, made, &mut data, &mut size));
            }
            Thing::Event => {
                let description =
                    ExpEventDesc { flags: ExpEventFlags::IPC_EXP, ..Default::default() };
                self.event = Some(create!(urEventCreateExp(context, device, &description)));
                ok!(urIPCGetEventHandleExp(self.event()?, &mut data, &mut size));
            }
        }
        self.given.push(Given(thing, data));
        Ok(visible(data, size).to_vec())
    }

    fn open(&mut self, thing: Thing, ticket: &[u8]) -> Outcome {
        let (status, start) = try_open(self.bench, thing, ticket)?;
        statuses! { SUCCESS: Outcome::Ok(status); }
        match thing {
            Thing::Usm => self.memory = Some(Memory { start, physical: None, is_opened: true }),
            Thing::Physical => self.map(PhysicalMemHandle::from_ptr(start), true)?,
            Thing::Event => self.event = Some(Owned::new(EventHandle::from_ptr(start))?),
        }
        Ok(())
    }

    /// Puts back the tickets of the event, or else those of the memory.
    fn put(&mut self, of_event: bool) -> Outcome {
        let context = *self.bench.context;
        for given in self.given.extract_if(.., |it| matches!(it.0, Thing::Event) == of_event) {
            match given {
                Given(Thing::Usm, data) => ok!(urIPCPutMemHandleExp(context, data)),
                Given(Thing::Physical, data) => ok!(urIPCPutPhysMemHandleExp(context, data)),
                Given(Thing::Event, data) => ok!(urIPCPutEventHandleExp(context, data)),
            }
        }
        Ok(())
    }

    fn drop_memory(&mut self) -> Outcome {
        let context = *self.bench.context;
        let Some(Memory { start, physical, is_opened }) = self.memory.take() else { return Ok(()) };
        self.put(false)?;
        if physical.is_some() {
            ok!(urVirtualMemUnmap(context, start, self.physical_size()?));
            ok!(urVirtualMemFree(context, start, self.physical_size()?));
        }
        match (physical, is_opened) {
            (None, true) => ok!(urIPCCloseMemHandleExp(context, start)),
            (None, false) => ok!(urUSMFree(context, start)),
            (Some(physical), true) => ok!(urIPCClosePhysMemHandleExp(context, physical)),
            (Some(physical), false) => ok!(urPhysicalMemRelease(physical)),
        }
        Ok(())
    }

    fn take(&mut self, step: Step) -> Outcome<Vec<u8>> {
        let (bench, queue) = (self.bench, *self.bench.queue);
        match step {
            Step::Export(thing) => return self.export(thing),
            Step::Open(thing, ticket) => self.open(thing, &ticket)?,
            Step::Refuse(thing, ticket) => crate::harness::ur::explained(|| {
                check!(try_open(bench, thing, &ticket)?.0 != Status::SUCCESS, "it was opened");
                Ok(())
            })?,
            Step::DropMemory => self.drop_memory()?,
            Step::Write(bytes) => write(bench, self.start()?, &bytes)?,
            Step::Read => return read(bench, self.start()?, SIZE),
            Step::CloseGate => self.gate = Some(bench.gate()?.0),
            Step::OpenGate => self.gate.iter().for_each(Gate::open),
            Step::FillAndSignal(byte) => {
                statuses! { SUCCESS: On::new(bench).usm_fill(self.start()?, 1, source(&[byte]), SIZE); }
                let mut event = self.event()?;
                ok!(urEnqueueEventsWaitWithBarrierExt(queue, null(), 0, null(), &mut event));
                check_eq!(event, self.event()?);
                ok!(urQueueFlush(queue));
            }
            Step::CopyAfterEvent => {
                let (to, from, event) = (self.copied.at(0), self.start()?, self.event()?);
                self.copy =
                    Some(create!(urEnqueueUSMMemcpy(queue, false, to, from, SIZE, 1, &event)));
                ok!(urQueueFlush(queue));
            }
            Step::Poll => {
                let all = self.event.iter().chain(&self.copy);
                return all.map(|it| Ok((status(**it)? == EventStatus::COMPLETE).into())).collect();
            }
            Step::TakeCopy => {
                self.copy = None;
                return self.copied.read();
            }
            Step::WaitForEvent => ok!(urEventWait(1, &self.event()?)),
            Step::ReleaseEvent => {
                self.put(true)?;
                self.event.take().map(Owned::release).transpose()?;
            }
        }
        Ok(Vec::new())
    }

    fn end(mut self) -> Outcome {
        self.gate = None;
        self.bench.finish()?;
        self.take(Step::ReleaseEvent)?;
        self.drop_memory()
    }
}
