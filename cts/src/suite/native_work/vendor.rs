//! A queue's native handle, used as a library would use it: through the vendor's own API.

use std::{
    sync::mpsc::{self, Receiver},
    thread,
};

use libloading::Library;

use crate::harness::{
    gate::{Gate, await_message},
    prelude::*,
    process::loaded_library,
};

/// Calls a function of the vendor's library, and gives its result. Every argument is an integer or
/// an address, and fits a register.
macro_rules! vendor_gives {
    ($result:ty, $queue:expr, $name:expr, $($argument:expr => $type:ty),*) => {{
        // SAFETY: the types are those of the vendor's header.
        let found = unsafe {
            $queue.library.get::<unsafe extern "C" fn($($type),*) -> $result>($name.as_bytes())
        };
        let Ok(function) = found else { fail!("the driver lacks {}", $name) };
        // SAFETY: the handles are live, and the addresses are valid until the queue is finished.
        unsafe { function($($argument),*) }
    }};
}

/// As `vendor_gives!`, for a function that gives 0 when it succeeds.
macro_rules! vendor {
    ($queue:expr, $name:expr, $($arguments:tt)*) => {{
        let code = vendor_gives!(i32, $queue, $name, $($arguments)*);
        check!(code == 0, "{} returned {code:#x}", $name);
    }};
}

/// The word that a fill writes.
pub const FILLED: u32 = 100;

pub struct NativeQueue {
    backend: Backend,
    library: Library,
    context: NativeHandle,
    pub handle: NativeHandle,
}

/// Level Zero's descriptions of a command queue, an event pool and an event. The last two have
/// fewer numbers.
#[repr(C)]
struct ZeDesc {
    stype: u32,
    next: usize,
    numbers: [u32; 5],
}

impl NativeQueue {
    /// Takes the native handle of the bench's queue.
    pub fn of(env: &Env, bench: &Bench) -> Outcome<Self> {
        let backend = query!(Backend, urPlatformGetInfo(env.platform, PlatformInfo::BACKEND));
        let start = match backend {
            Backend::OPENCL => "libOpenCL.so",
            Backend::LEVEL_ZERO => "libze_loader.so",
            Backend::CUDA => "libcuda.so",
            Backend::HIP => "libamdhip64.so",
            _ => return Err(Stop::Unsupported("native queues that take work".into())),
        };
        let mut is_list = 0_i32;
        let mut description =
            QueueNativeDesc { pNativeData: (&raw mut is_list).cast(), ..Default::default() };
        let handle = native!(urQueueGetNativeHandle(*bench.queue, &mut description));
        needs!(backend != Backend::LEVEL_ZERO || is_list == 1, "an immediate command list");
        let context = if backend == Backend::HIP {
            0
        } else {
            native!(urContextGetNativeHandle(*bench.context))
        };
        let library =
            loaded_library(start).and_then(|path| unirt_system::open_loaded(path.as_ref()));
        let library = library.ok_or_else(|| Stop::Skipped(format!("no {start} is loaded")))?;
        Ok(Self { backend, library, context, handle })
    }

    /// Submits a fill of one word of USM.
    pub fn fill(&self, to: *mut c_void) -> Outcome {
        self.fill_after(to, None)
    }

    /// Waits for all the queue's work.
    pub fn finish(&self) -> Outcome {
        match self.backend {
            Backend::OPENCL => vendor!(self, "clFinish", self.handle => usize),
            // Before Level Zero 1.6, the host can wait only for an event.
            Backend::LEVEL_ZERO => {
                let made @ [event, _] = self.host_event()?;
                vendor!(self, "zeCommandListAppendBarrier", self.handle => usize, event => usize,
                    0 => u32, 0 => usize);
                vendor!(self, "zeEventHostSynchronize", event => usize, u64::MAX => u64);
                self.destroy_event(made)?;
            }
            _ => vendor!(self, self.stream_call("StreamSynchronize")?, self.handle => usize),
        }
        Ok(())
    }

    /// A Level Zero command queue in the same context, on the first group of engines.
    pub fn create_command_queue(&self, device: NativeHandle) -> Outcome<NativeHandle> {
        const COMMAND_QUEUE_DESC: u32 = 0xe;
        let description = ZeDesc { stype: COMMAND_QUEUE_DESC, next: 0, numbers: [0; 5] };
        let mut queue = 0;
        vendor!(self, "zeCommandQueueCreate", self.context => usize, device => usize,
            &description => &ZeDesc, &mut queue => &mut usize);
        Ok(queue)
    }

    pub fn finish_command_queue(&self, queue: NativeHandle) -> Outcome {
        vendor!(self, "zeCommandQueueSynchronize", queue => usize, u64::MAX => u64);
        Ok(())
    }

    pub fn destroy_command_queue(&self, queue: NativeHandle) -> Outcome {
        vendor!(self, "zeCommandQueueDestroy", queue => usize);
        Ok(())
    }

    /// Runs a test while a fill waits behind a gate of the vendor's, of which UR knows nothing.
    pub fn with_held_fill<T>(
        &self,
        to: *mut c_void,
        test: impl FnOnce(&Gate) -> Outcome<T>,
    ) -> Outcome<T> {
        let (sender, receiver) = mpsc::channel();
        let gate = Gate::Message(sender);
        if matches!(self.backend, Backend::CUDA | Backend::HIP) {
            let receiver = Box::into_raw(Box::new(receiver)).cast::<c_void>();
            vendor!(self, self.stream_call("LaunchHostFunc")?, self.handle => usize,
                await_message => unsafe extern "C" fn(*mut c_void), receiver => *mut c_void);
            let outcome = self.fill(to).and_then(|()| test(&gate));
            drop(gate);
            return self.finish().and(outcome);
        }
        let [event, pool] = self.host_event()?;
        let outcome = thread::scope(|scope| {
            let opener = scope.spawn(move || self.signal_after(&receiver, event));
            let outcome = self.fill_after(to, Some(event)).and_then(|()| test(&gate));
            drop(gate);
            opener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(outcome)
        });
        self.finish()?;
        self.destroy_event([event, pool]).and(outcome)
    }

    fn destroy_event(&self, [event, pool]: [usize; 2]) -> Outcome {
        if self.backend == Backend::OPENCL {
            vendor!(self, "clReleaseEvent", event => usize);
        } else {
            vendor!(self, "zeEventDestroy", event => usize);
            vendor!(self, "zeEventPoolDestroy", pool => usize);
        }
        Ok(())
    }

    /// The name of a function that CUDA and HIP both have. CUDA's needs a current context.
    fn stream_call(&self, name: &str) -> Outcome<String> {
        if self.backend == Backend::HIP {
            return Ok(format!("hip{name}"));
        }
        vendor!(self, "cuCtxSetCurrent", self.context => usize);
        Ok(format!("cu{name}"))
    }

    /// Only OpenCL and Level Zero are given an event.
    fn fill_after(&self, to: *mut c_void, event: Option<usize>) -> Outcome {
        static PATTERN: u32 = FILLED;
        let (count, list) = (event.iter().len() as u32, or_null(event.as_slice()));
        match self.backend {
            Backend::OPENCL => {
                vendor!(self, "clEnqueueSVMMemFill", self.handle => usize, to => *mut c_void,
                    &PATTERN => &u32, 4 => usize, 4 => usize, count => u32,
                    list => *const usize, 0 => usize);
                vendor!(self, "clFlush", self.handle => usize);
            }
            Backend::LEVEL_ZERO => {
                vendor!(self, "zeCommandListAppendMemoryFill", self.handle => usize,
                    to => *mut c_void, &PATTERN => &u32, 4 => usize, 4 => usize, 0 => usize,
                    count => u32, list => *const usize);
            }
            _ => {
                vendor!(self, self.stream_call("MemsetD32Async")?, to => *mut c_void, FILLED => u32,
                1 => usize, self.handle => usize)
            }
        }
        Ok(())
    }

    /// An event that the host signals, and on Level Zero its pool.
    fn host_event(&self) -> Outcome<[usize; 2]> {
        const EVENT_POOL_DESC: u32 = 0x10;
        const EVENT_DESC: u32 = 0x11;
        const HOST_VISIBLE: u32 = 1;
        let (mut event, mut pool) = (0, 0);
        if self.backend == Backend::OPENCL {
            event =
                vendor_gives!(usize, self, "clCreateUserEvent", self.context => usize, 0 => usize);
            check!(event != 0, "clCreateUserEvent gave no event");
        } else {
            let of_pool = ZeDesc { stype: EVENT_POOL_DESC, next: 0, numbers: [HOST_VISIBLE, 1, 0, 0, 0] };
            vendor!(self, "zeEventPoolCreate", self.context => usize, &of_pool => &ZeDesc, 0 => u32,
                0 => usize, &mut pool => &mut usize);
            let of_event = ZeDesc { stype: EVENT_DESC, next: 0, numbers: [0; 5] };
            vendor!(self, "zeEventCreate", pool => usize, &of_event => &ZeDesc,
                &mut event => &mut usize);
        }
        Ok([event, pool])
    }

    fn signal_after(&self, message: &Receiver<()>, event: usize) -> Outcome {
        const CL_COMPLETE: i32 = 0;
        let _ = message.recv();
        match self.backend {
            Backend::OPENCL => {
                vendor!(self, "clSetUserEventStatus", event => usize, CL_COMPLETE => i32)
            }
            _ => vendor!(self, "zeEventHostSignal", event => usize),
        }
        Ok(())
    }
}
