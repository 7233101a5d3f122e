//! One live object of every kind, for tests that treat all kinds alike.

use crate::harness::{
    prelude::*,
    record::{At, Mode},
};

/// A kind of handle. Each comes after those that it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Adapter,
    Platform,
    Device,
    Context,
    Queue,
    Program,
    Kernel,
    Buffer,
    Event,
    // A device may lack the rest.
    Image,
    Sampler,
    Pool,
    PhysicalMemory,
    OpenCommandBuffer,
    CommandBuffer,
    Appended,
    Graph,
    Executable,
}
use Kind::*;

impl Kind {
    #[rustfmt::skip]
    const ALL: [Self; 18] = [
        Adapter, Platform, Device, Context, Queue, Program, Kernel, Buffer, Event,
        Image, Sampler, Pool, PhysicalMemory, OpenCommandBuffer, CommandBuffer, Appended, Graph,
        Executable,
    ];
    /// The kinds that a test can create and destroy on every device.
    pub const MORTAL: [Self; 6] = [Context, Queue, Program, Kernel, Buffer, Event];

    /// The main kind with its type of handle. A call may take either of two such kinds.
    pub fn by_type(self) -> Self {
        match self {
            Image => Buffer,
            OpenCommandBuffer => CommandBuffer,
            other => other,
        }
    }

    /// The code for a handle that is not a live one of this kind.
    pub fn invalid(self) -> Status {
        match self {
            Adapter | Pool => Status::ERROR_INVALID_ARGUMENT,
            Platform => Status::ERROR_INVALID_PLATFORM,
            Device => Status::ERROR_INVALID_DEVICE,
            Context => Status::ERROR_INVALID_CONTEXT,
            Queue => Status::ERROR_INVALID_QUEUE,
            Program => Status::ERROR_INVALID_PROGRAM,
            Kernel => Status::ERROR_INVALID_KERNEL,
            Buffer | Image | PhysicalMemory => Status::ERROR_INVALID_MEM_OBJECT,
            Event => Status::ERROR_INVALID_EVENT,
            Sampler => Status::ERROR_INVALID_SAMPLER,
            OpenCommandBuffer | CommandBuffer => Status::ERROR_INVALID_COMMAND_BUFFER_EXP,
            Appended => Status::ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
            Graph | Executable => Status::ERROR_INVALID_GRAPH,
        }
    }

    /// Releases a handle of this kind, and gives the status.
    pub fn release(self, handle: *mut c_void) -> Outcome<Status> {
        Ok(match self {
            Adapter | Platform | Device | Appended => {
                fail!("the {self:?} is not the test's to release")
            }
            Context => call!(urContextRelease(ContextHandle(handle))),
            Queue => call!(urQueueRelease(QueueHandle(handle))),
            Program => call!(urProgramRelease(ProgramHandle(handle))),
            Kernel => call!(urKernelRelease(KernelHandle(handle))),
            Buffer | Image => call!(urMemRelease(MemHandle(handle))),
            Event => call!(urEventRelease(EventHandle(handle))),
            Sampler => call!(urSamplerRelease(SamplerHandle(handle))),
            Pool => call!(urUSMPoolRelease(UsmPoolHandle(handle))),
            PhysicalMemory => call!(urPhysicalMemRelease(PhysicalMemHandle(handle))),
            OpenCommandBuffer | CommandBuffer => {
                call!(urCommandBufferReleaseExp(ExpCommandBufferHandle(handle)))
            }
            Graph => call!(urGraphDestroyExp(ExpGraphHandle(handle))),
            Executable => call!(urGraphExecutableGraphDestroyExp(ExpExecutableGraphHandle(handle))),
        })
    }
}

/// The type of a [`Kind`].
pub trait Typed: Handle {
    const KIND: Kind;
}

macro_rules! typed {
    ($($type:ty = $kind:ident),*) => {
        $(impl Typed for $type { const KIND: Kind = $kind; })*
    };
}
typed!(AdapterHandle = Adapter, PlatformHandle = Platform, DeviceHandle = Device);
typed!(ContextHandle = Context, QueueHandle = Queue, ProgramHandle = Program);
typed!(KernelHandle = Kernel, MemHandle = Buffer, EventHandle = Event);
typed!(SamplerHandle = Sampler, UsmPoolHandle = Pool, PhysicalMemHandle = PhysicalMemory);
typed!(ExpCommandBufferHandle = CommandBuffer, ExpCommandBufferCommandHandle = Appended);
typed!(ExpGraphHandle = Graph, ExpExecutableGraphHandle = Executable);

/// The format and shape of a small image that every device with images has.
pub fn image() -> (ImageFormat, ImageDesc) {
    let format =
        ImageFormat { channelOrder: ImageChannelOrder::RGBA, channelType: ImageChannelType::FLOAT };
    (
        format,
        ImageDesc { r#type: MemType::IMAGE2D, width: 4, height: 4, depth: 1, ..Default::default() },
    )
}

/// A kernel that has been launched on a buffer, and everything that it took.
pub struct Scene {
    /// By [`Kind`], and null for a kind that it lacks.
    handles: [*mut c_void; Kind::ALL.len()],
    /// What is still to be released.
    live: Vec<Kind>,
}

impl Scene {
    /// The size of the buffer.
    pub const BYTES: usize = 64;

    /// The launch may still be running.
    pub fn new(env: &Env) -> Outcome<Self> {
        let bench = env.bench_with(QueueFlags::PROFILING_ENABLE)?;
        let program = bench.build(module!("basic"))?;
        let kernel = create!(urKernelCreate(*program, c"add".as_ptr()));
        let buffer = bench.buffer(&[0_u8; Self::BYTES])?;
        let args = [Arg::Buffer(*buffer), Arg::value(1_u32)];
        let event = bench.launch_after(*kernel, Grid::of(&[1]), &args, &[])?;
        #[rustfmt::skip]
        let made = [
            env.adapter.0, env.platform.0, env.device.0, bench.context.as_ptr(),
            bench.queue.as_ptr(), program.as_ptr(), kernel.as_ptr(), buffer.as_ptr(),
            event.as_ptr(),
        ];
        let handles = std::array::from_fn(|kind| made.get(kind).copied().unwrap_or(null_mut()));
        std::mem::forget((bench, program, kernel, buffer, event));
        Ok(Self { handles, live: Kind::MORTAL.into() })
    }

    /// A scene whose launch has completed.
    pub fn settled(env: &Env) -> Outcome<Self> {
        let scene = Self::new(env)?;
        ok!(urQueueFinish(scene.get()));
        Ok(scene)
    }

    /// A settled and furnished scene.
    pub fn full(env: &Env) -> Outcome<Self> {
        Self::settled(env)?.furnished(env)
    }

    /// Adds an object of each optional kind that the device claims.
    pub fn furnished(self, env: &Env) -> Outcome<Self> {
        let mut scene = self;
        let (context, bench) =
            (scene.get(), Bench::new(scene.get(), env.device, QueueFlags::EMPTY)?);
        macro_rules! add {
            ($kind:ident, $function:ident($($argument:expr),*)) => {{
                let mut handle = Default::default();
                ok!($function($($argument,)* &mut handle));
                scene.handles[$kind as usize] = Handle::as_ptr(handle);
                scene.live.push($kind);
            }};
        }
        if env.claims(DeviceInfo::IMAGE_SUPPORT)? {
            let (format, desc) = image();
            add!(
                Image,
                urMemImageCreate(context, MemFlags::READ_WRITE, &format, &desc, null_mut())
            );
            add!(Sampler, urSamplerCreate(context, &SamplerDesc::default()));
        }
        if env.claims(DeviceInfo::USM_POOL_SUPPORT)? {
            add!(Pool, urUSMPoolCreate(context, &mut UsmPoolDesc::default()));
        }
        if env.claims(DeviceInfo::VIRTUAL_MEMORY_SUPPORT)? {
            let name = VirtualMemGranularityInfo::MINIMUM;
            let page = query!(usize, urVirtualMemGranularityGetInfo(context, env.device, 1, name));
            add!(PhysicalMemory, urPhysicalMemCreate(context, env.device, page, null()));
        }
        if env.claims(DeviceInfo::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP)? {
            add!(Graph, urGraphCreateExp(context));
            add!(Executable, urGraphInstantiateGraphExp(scene.get()));
        }
        if env.claims(DeviceInfo::COMMAND_BUFFER_SUPPORT_EXP)? {
            add!(
                OpenCommandBuffer,
                urCommandBufferCreateExp(context, env.device, &Default::default())
            );
        }
        match bench.command_buffer(Mode::UPDATABLE) {
            Err(Stop::Unsupported(_)) => {}
            recorded => scene.record_in(recorded?)?,
        }
        Ok(scene)
    }

    /// Takes a command buffer, and finalises it with one launch.
    fn record_in(&mut self, recorded: Owned<ExpCommandBufferHandle>) -> Outcome {
        let (mut command, args) = (Default::default(), [Arg::Buffer(self.get()), Arg::value(0)]);
        let at = At { command: &mut command, ..At::new(*recorded) };
        statuses! { SUCCESS: at.launch(self.get(), Grid::of(&[1]), &args, &[]); }
        ok!(urCommandBufferFinalizeExp(*recorded));
        self.handles[Appended as usize] = command.as_ptr();
        self.handles[CommandBuffer as usize] = std::mem::ManuallyDrop::new(recorded).as_ptr();
        self.live.push(CommandBuffer);
        Ok(())
    }

    /// The kinds that it has, or had.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|&kind| !self.raw(kind).is_null())
    }

    /// The kinds that are still to be released, parents first.
    pub fn live(&self) -> Vec<Kind> {
        self.live.clone()
    }

    pub fn raw(&self, kind: Kind) -> *mut c_void {
        self.handles[kind as usize]
    }

    pub fn get<H: Typed>(&self) -> H {
        H::from_ptr(self.raw(H::KIND))
    }

    /// Releases one object, and checks that the others still know their context.
    pub fn release(&mut self, kind: Kind) -> Outcome {
        self.live.retain(|&live| live != kind);
        check_eq!((kind, kind.release(self.raw(kind))?), (kind, Status::SUCCESS));
        for &live in &self.live {
            let context = match live {
                Queue => query!(ContextHandle, urQueueGetInfo(self.get(), QueueInfo::CONTEXT)),
                Program => {
                    query!(ContextHandle, urProgramGetInfo(self.get(), ProgramInfo::CONTEXT))
                }
                Kernel => query!(ContextHandle, urKernelGetInfo(self.get(), KernelInfo::CONTEXT)),
                Buffer => query!(ContextHandle, urMemGetInfo(self.get(), MemInfo::CONTEXT)),
                Event => query!(ContextHandle, urEventGetInfo(self.get(), EventInfo::CONTEXT)),
                _ => continue,
            };
            check_eq!((live, context), (live, self.get()));
            check_eq!(query!(u32, urContextGetInfo(context, ContextInfo::NUM_DEVICES)), 1);
        }
        Ok(())
    }

    /// A scene whose objects have all been released, children first.
    pub fn released(env: &Env) -> Outcome<Self> {
        let mut scene = Self::full(env)?;
        scene.live().into_iter().rev().try_for_each(|kind| scene.release(kind))?;
        Ok(scene)
    }

    /// Checks that the kernel's next launch gives the right value.
    pub fn still_works(&self) -> Outcome {
        Bench::new(self.get(), self.get(), QueueFlags::EMPTY)?.adds(self.get())
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        for &kind in self.live.iter().rev() {
            // Tests that care use `release`.
            let _ = kind.release(self.raw(kind));
        }
    }
}
