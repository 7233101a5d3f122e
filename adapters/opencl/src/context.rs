//! Contexts, and wrapping the native handles that belong to one.

use unirt_runtime::ur_api::Command;

use crate::{event, parking, prelude::*, properties::QUEUE_PROPERTIES};

/// Devices of one platform.
pub struct Context {
    pub id: Id<Self>,
    pub functions: &'static Extensions,
    /// Where USM is made of SVM.
    pub svm: Option<Arc<Svm>>,
    /// Whether launches can have [plain addresses](crate::arguments::Addresses::Plain).
    pub takes_plain: bool,
    /// Whether its copies need [more care](crate::nvidia).
    pub is_nvidia: bool,
    /// It has no native handle of the context or a queue, with which to allocate and free USM.
    pub sees_memory: Arc<AtomicBool>,
}
counted!(
    Context,
    clRetainContext,
    clReleaseContext,
    fn expose(&self) -> usize {
        self.sees_memory.store(false, Relaxed);
        self.native()
    }
);

impl Context {
    fn wrap(id: Id<Self>, platform: &Platform, devices: &[&Device], exposed: bool) -> Self {
        let svm = Svm::of(id.get() as NativeHandle, devices);
        let takes_plain = |device: &&Device| {
            let svm = || device.ask::<u64>(CL_DEVICE_SVM_CAPABILITIES).unwrap_or(0);
            device.is_intel_cpu() && svm() & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM != 0
        };
        let takes_plain = svm.is_none() && devices.iter().all(takes_plain);
        let (functions, sees_memory) = (platform.extensions, Arc::new((!exposed).into()));
        let is_nvidia = devices.iter().any(|device| device.is_nvidia());
        Self { id, functions, svm, takes_plain, is_nvidia, sees_memory }
    }

    /// Fails unless `context`, which a native object named as its own, is this one.
    pub fn owns(&self, context: Result<usize>) -> Result {
        require!(
            context? == self.native(),
            ERROR_INVALID_CONTEXT,
            "the handle is of another context"
        );
        Ok(())
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Context<OpenCl> for Context {
    fn new(platform: &Platform, devices: &[&Device]) -> Result<Self> {
        let ids: Vec<_> = devices.iter().map(|device| device.id.get()).collect();
        let properties = [CL_CONTEXT_PLATFORM, platform.native() as isize, 0];
        let (count, no_data) = (ids.len() as u32, ptr::null_mut());
        // SAFETY: the devices are live and the properties end with zero.
        let id = unsafe {
            Id::adopt(create!(clCreateContext(
                properties.as_ptr(),
                count,
                ids.as_ptr(),
                None,
                no_data
            ))?)
        };
        Ok(Self::wrap(id, platform, devices, false))
    }

    fn images(&self) -> Option<&dyn Images<OpenCl>> {
        Some(self)
    }

    fn create_queue(&self, device: &Device, flags: QueueFlags) -> Result<Queue> {
        let mut properties = u64::from(flags.0 & QUEUE_PROPERTIES.0);
        if properties != 0 {
            properties &= device.ask::<u64>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)?;
        }
        let (context, id, list) =
            (self.id.get(), device.id.get(), [CL_QUEUE_PROPERTIES.into(), properties, 0]);
        // Reading a list is a sixth of what Intel's CPU driver does for a queue.
        let list = if properties == 0 { ptr::null() } else { list.as_ptr() };
        // SAFETY: both are live and the list ends with zero.
        let id = unsafe {
            Id::adopt(match device.version.0 {
                2.. => create!(clCreateCommandQueueWithProperties(context, id, list)),
                _ => create!(clCreateCommandQueue(context, id, properties)),
            }?)
        };
        let mut queue = Queue::new(id, self, false);
        if device.is_intel_cpu() && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            queue.is_fragile = true;
            parking::sweep();
        }
        Ok(queue)
    }
}

// SAFETY: see `OpenCl`. Each handle is queried before it is taken over, so a refused one is
// still the application's.
unsafe impl Interop<OpenCl> for Context {
    unsafe fn devices_of(context: NativeHandle) -> Result<Vec<NativeHandle>> {
        // SAFETY: the caller's promise.
        unsafe { query!(clGetContextInfo(context as _, CL_CONTEXT_DEVICES)) }
    }

    unsafe fn import(platform: &Platform, devices: &[&Device], context: Import) -> Result<Self> {
        // SAFETY: the caller's promise.
        let id = unsafe { Id::import(context) }?;
        Ok(Self::wrap(id, platform, devices, true))
    }

    unsafe fn import_queue(
        &self,
        queue: Import,
        _: QueueClaims,
    ) -> Result<(Queue, NativeHandle, QueueFlags)> {
        let id = queue.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetCommandQueueInfo(id, CL_QUEUE_CONTEXT)))?;
            let device = query!(clGetCommandQueueInfo(id, CL_QUEUE_DEVICE))?;
            let properties: u64 = query!(clGetCommandQueueInfo(id, CL_QUEUE_PROPERTIES))?;
            let flags = QueueFlags(properties as u32 & QUEUE_PROPERTIES.0);
            self.sees_memory.store(false, Relaxed);
            Ok((Queue::new(Id::import(queue)?, self, true), device, flags))
        }
    }

    unsafe fn import_event(&self, event: Import) -> Result<(Event, Command)> {
        let id = event.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetEventInfo(id, CL_EVENT_CONTEXT)))?;
            let command = event::command_of(query!(clGetEventInfo(id, CL_EVENT_COMMAND_TYPE))?);
            Ok((Event { id: Id::import(event)? }, command))
        }
    }

    unsafe fn import_buffer(&self, buffer: Import) -> Result<(Buffer, usize)> {
        let id = buffer.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetMemObjectInfo(id, CL_MEM_CONTEXT)))?;
            let kind: u32 = query!(clGetMemObjectInfo(id, CL_MEM_TYPE))?;
            require!(
                kind == CL_MEM_OBJECT_BUFFER,
                ERROR_INVALID_MEM_OBJECT,
                "the handle is no buffer"
            );
            let size = query!(clGetMemObjectInfo(id, CL_MEM_SIZE))?;
            Ok((Buffer { id: Id::import(buffer)? }, size))
        }
    }

    unsafe fn import_module(&self, module: Import) -> Result<(Module, Vec<NativeHandle>)> {
        let id = module.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetProgramInfo(id, CL_PROGRAM_CONTEXT)))?;
            let devices = query!(clGetProgramInfo(id, CL_PROGRAM_DEVICES))?;
            Ok((Module { id: Id::import(module)?, functions: self.functions }, devices))
        }
    }

    unsafe fn import_kernel(&self, kernel: Import) -> Result<(Kernel, CString, NativeHandle)> {
        let id = kernel.handle as _;
        // SAFETY: the caller's promise.
        unsafe {
            self.owns(query!(clGetKernelInfo(id, CL_KERNEL_CONTEXT)))?;
            let name: String = query!(clGetKernelInfo(id, CL_KERNEL_FUNCTION_NAME))?;
            let module = query!(clGetKernelInfo(id, CL_KERNEL_PROGRAM))?;
            let kernel = Kernel::new(Id::import(kernel)?, self.functions)?;
            kernel.expose();
            Ok((kernel, CString::new(name).unwrap_or_default(), module))
        }
    }
}
