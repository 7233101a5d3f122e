//! A context with a queue on each of its devices, and the memory and kernels that stages use.

use std::cell::RefCell;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

use ur_api::*;

use crate::call::{Outcome, Owned, Usm};

/// The words in each piece of memory.
pub const WORDS: usize = 16;
pub const BYTES: usize = 4 * WORDS;

/// Host memory that lives for ever, since after a failure nobody knows when a command is done.
pub fn host(words: [u32; WORDS]) -> *mut c_void {
    Box::into_raw(Box::new(words)).cast()
}

/// What is in host memory that no command is writing.
pub fn words(start: *mut c_void) -> [u32; WORDS] {
    // SAFETY: every piece of memory has this size.
    unsafe { start.cast::<[u32; WORDS]>().read_volatile() }
}

pub fn pointer(pointer: *mut c_void) -> ExpKernelArgProperties {
    argument(ExpKernelArgType::POINTER, size_of::<usize>(), ExpKernelArgValue { pointer })
}

pub fn buffer(handle: MemHandle) -> ExpKernelArgProperties {
    let tuple = ExpKernelArgMemObjTuple { hMem: handle, flags: MemFlags::READ_WRITE };
    argument(
        ExpKernelArgType::MEM_OBJ,
        size_of::<usize>(),
        ExpKernelArgValue { memObjTuple: tuple },
    )
}

pub fn word(value: &'static u32) -> ExpKernelArgProperties {
    argument(
        ExpKernelArgType::VALUE,
        4,
        ExpKernelArgValue { value: std::ptr::from_ref(value).cast() },
    )
}

pub fn local(size: usize) -> ExpKernelArgProperties {
    argument(ExpKernelArgType::LOCAL, size, ExpKernelArgValue::default())
}

fn argument(
    r#type: ExpKernelArgType,
    size: usize,
    value: ExpKernelArgValue,
) -> ExpKernelArgProperties {
    ExpKernelArgProperties { r#type, size, value, ..Default::default() }
}

/// Gives each argument the index of its place.
pub fn numbered(arguments: &[ExpKernelArgProperties]) -> Vec<ExpKernelArgProperties> {
    let number = |(index, argument): (u32, _)| ExpKernelArgProperties { index, ..argument };
    (0..).zip(arguments.iter().copied()).map(number).collect()
}

pub fn has(device: DeviceHandle, feature: DeviceInfo) -> Outcome<bool> {
    Ok(query!(u8, urDeviceGetInfo(device, feature)) != 0)
}

/// Its fields are dropped in this order.
pub struct Bench {
    pub queues: Vec<Owned<QueueHandle>>,
    allocations: RefCell<Vec<Owned<Usm>>>,
    pub context: Owned<ContextHandle>,
    pub devices: Vec<DeviceHandle>,
}

impl Bench {
    pub fn new(devices: &[DeviceHandle], flags: QueueFlags) -> Outcome<Self> {
        let context = create!(urContextCreate(devices.len() as u32, devices.as_ptr(), null()));
        let properties = QueueProperties { flags, ..Default::default() };
        let queue = |&device| Ok(create!(urQueueCreate(*context, device, &properties)));
        let queues = devices.iter().map(queue).collect::<Outcome<_>>()?;
        Ok(Self { queues, allocations: RefCell::default(), context, devices: devices.into() })
    }

    /// The first device's queue.
    pub fn queue(&self) -> QueueHandle {
        *self.queues[0]
    }

    /// USM of the first device, which lasts as long as the bench.
    pub fn allocate(&self, kind: UsmType) -> Outcome<*mut c_void> {
        let (context, device, pool) = (*self.context, self.devices[0], UsmPoolHandle::NULL);
        let start = match kind {
            UsmType::HOST => get!(urUSMHostAlloc(context, null(), pool, BYTES)),
            UsmType::DEVICE => get!(urUSMDeviceAlloc(context, device, null(), pool, BYTES)),
            _ => get!(urUSMSharedAlloc(context, device, null(), pool, BYTES)),
        };
        self.allocations.borrow_mut().push(Owned(Usm { context, start }));
        Ok(start)
    }

    /// Device USM with this in every word.
    pub fn filled(&self, value: u32) -> Outcome<*mut c_void> {
        let start = self.allocate(UsmType::DEVICE)?;
        self.copy(start, host([value; WORDS])).map(|()| start)
    }

    /// Waits for the first queue. After a failure its work may still run, so it tries once more.
    pub fn finish(&self) -> Outcome {
        ur!(urQueueFinish(self.queue())).inspect_err(|_| _ = ur!(urQueueFinish(self.queue())))
    }

    pub fn copy(&self, to: *mut c_void, from: *mut c_void) -> Outcome {
        ur!(urEnqueueUSMMemcpy(self.queue(), true, to, from, BYTES, 0, null(), null_mut()))
    }

    /// What is in USM once the first queue has finished.
    pub fn read(&self, from: *mut c_void) -> Outcome<[u32; WORDS]> {
        let to = host([0; WORDS]);
        ur!(urQueueFinish(self.queue()))?;
        self.copy(to, from).map(|()| words(to))
    }

    pub fn program(&self, spirv: &[u8]) -> Outcome<Owned<ProgramHandle>> {
        Ok(create!(urProgramCreateWithIL(
            *self.context,
            spirv.as_ptr().cast(),
            spirv.len(),
            null()
        )))
    }

    pub fn build(&self, spirv: &[u8]) -> Outcome<Owned<ProgramHandle>> {
        let program = self.program(spirv)?;
        ur!(urProgramBuild(*self.context, *program, null())).map(|()| program)
    }

    pub fn kernel(&self, spirv: &[u8], name: &CStr) -> Outcome<Owned<KernelHandle>> {
        let program = self.build(spirv)?;
        Ok(create!(urKernelCreate(*program, name.as_ptr())))
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        for queue in &self.queues {
            let _ = ur!(urQueueFinish(**queue));
        }
    }
}

/// Launches one group of `items` work-items.
pub fn launch(
    queue: QueueHandle,
    kernel: KernelHandle,
    items: usize,
    arguments: &[ExpKernelArgProperties],
    after: &[EventHandle],
) -> Outcome<Owned<EventHandle>> {
    let arguments = numbered(arguments);
    let wait = if after.is_empty() { null() } else { after.as_ptr() };
    Ok(create!(urEnqueueKernelLaunchWithArgsExp(
        queue,
        kernel,
        1,
        null(),
        &items,
        &items,
        arguments.len() as u32,
        arguments.as_ptr(),
        null(),
        after.len() as u32,
        wait,
    )))
}
