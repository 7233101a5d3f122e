//! Building the suite's kernels, and launching them.

use std::{
    ffi::CStr,
    ptr::{null, null_mut},
};

use ur_api::*;

use super::{Outcome, Stop, env::Bench, memory::Plain, owned::Owned};

/// The same kernels, with the same arguments, in both kinds of SPIR-V.
#[derive(Clone, Copy)]
pub struct Module {
    pub kernels: &'static [u8],
    /// None where a shader cannot say the same.
    pub shaders: Option<&'static [u8]>,
}

/// The bytes of `kernels/PATH.spv`, where the parts make up the path.
macro_rules! spirv {
    ($($part:literal),+) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/", $($part,)+ ".spv"))
    };
}

/// The [`Module`] made from `kernels/NAME.cl` and `kernels/shaders/NAME.comp`.
macro_rules! module {
    ($name:literal) => {
        $crate::harness::prelude::Module {
            kernels: spirv!($name),
            shaders: Some(spirv!("shaders/", $name)),
        }
    };
}

/// An argument of a kernel.
#[derive(Clone)]
pub enum Arg {
    Value(Vec<u8>),
    Pointer(*mut c_void),
    Buffer(MemHandle),
    /// A buffer that the kernel only reads, and says so.
    Input(MemHandle),
    Local(usize),
    Sampler(SamplerHandle),
}

impl Arg {
    pub fn value<T: Plain>(value: T) -> Self {
        // SAFETY: a number has no padding.
        Self::Value(
            unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) }
                .to_vec(),
        )
    }

    /// The arguments as UR takes them, numbered in order. They point into `args`.
    pub fn list(args: &[Self]) -> Vec<ExpKernelArgProperties> {
        let describe = |(index, arg): (u32, &Self)| {
            let (r#type, size, value) = match *arg {
                Self::Value(ref bytes) => (
                    ExpKernelArgType::VALUE,
                    bytes.len(),
                    ExpKernelArgValue { value: bytes.as_ptr().cast() },
                ),
                Self::Pointer(pointer) => {
                    (ExpKernelArgType::POINTER, size_of::<usize>(), ExpKernelArgValue { pointer })
                }
                Self::Buffer(buffer) | Self::Input(buffer) => {
                    let writes = matches!(arg, Self::Buffer(_));
                    let flags = if writes { MemFlags::READ_WRITE } else { MemFlags::READ_ONLY };
                    let tuple = ExpKernelArgMemObjTuple { hMem: buffer, flags };
                    (
                        ExpKernelArgType::MEM_OBJ,
                        size_of::<usize>(),
                        ExpKernelArgValue { memObjTuple: tuple },
                    )
                }
                Self::Sampler(sampler) => {
                    (ExpKernelArgType::SAMPLER, size_of::<usize>(), ExpKernelArgValue { sampler })
                }
                Self::Local(size) => (ExpKernelArgType::LOCAL, size, ExpKernelArgValue::default()),
            };
            ExpKernelArgProperties { r#type, index, size, value, ..Default::default() }
        };
        (0..).zip(args).map(describe).collect()
    }
}

/// An index space. `offset` and `local` are empty, or as long as `global`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid<'a> {
    pub global: &'a [usize],
    pub local: &'a [usize],
    pub offset: &'a [usize],
}

impl<'a> Grid<'a> {
    /// With no offset, and the work-group left to the runtime.
    pub fn of(global: &'a [usize]) -> Self {
        Self { global, ..Self::default() }
    }
}

/// The start of a list, or null for an empty one.
pub fn or_null<T>(list: &[T]) -> *const T {
    if list.is_empty() { null() } else { list.as_ptr() }
}

impl Bench {
    /// Ends the test as unsupported if the device says that it takes no SPIR-V, and means it.
    pub fn needs_spirv(&self) -> Outcome {
        let il = &self.il_version;
        if il.contains("SPIR-V") {
            return Ok(());
        }
        let (context, spirv) = (&self.context, spirv!("basic"));
        let (start, mut program) = (spirv.as_ptr().cast(), ProgramHandle::NULL);
        let status =
            call!(urProgramCreateWithIL(**context, start, spirv.len(), null(), &mut program));
        check!(status != Status::SUCCESS, "the device takes SPIR-V, but its IL version is {il:?}");
        Err(Stop::Unsupported("SPIR-V".into()))
    }

    /// The highest version of SPIR-V in which the device takes shaders, as a header has it.
    fn shader_version(&self) -> Option<[u8; 2]> {
        let version = |name: &str| {
            let (major, minor) = name.strip_prefix("Vulkan-SPIR-V_")?.split_once('.')?;
            Some([major.parse().ok()?, minor.parse().ok()?])
        };
        self.il_version.split_whitespace().filter_map(version).max()
    }

    /// Whether the device takes compute shaders, in the place of kernel SPIR-V.
    pub fn takes_shaders(&self) -> bool {
        self.shader_version().is_some()
    }

    /// Gives `shaders` back, or ends the test as unsupported if they are too new for the device.
    pub fn shaders<'a>(&self, shaders: &'a [u8]) -> Outcome<&'a [u8]> {
        let (major, minor) = (shaders[6], shaders[5]);
        needs!(
            self.shader_version() >= Some([major, minor]),
            format!("shaders in SPIR-V {major}.{minor}")
        );
        Ok(shaders)
    }

    /// The kind of a module's SPIR-V that the device takes. If it has no shaders and the device
    /// takes only those, the test ends as unsupported once its kernels have been cleanly refused.
    pub fn il(&self, module: Module) -> Outcome<&'static [u8]> {
        match (self.takes_shaders(), module.shaders) {
            (false, _) => self.needs_spirv().map(|()| module.kernels),
            (true, Some(shaders)) => self.shaders(shaders),
            (true, None) => {
                self.fails_to_build(module.kernels, "kernel")?;
                Err(Stop::Unsupported("kernel SPIR-V".into()))
            }
        }
    }

    /// Checks that the build of some SPIR-V fails, with a log that has `word` in any case.
    pub fn fails_to_build(&self, il: &[u8], word: &str) -> Outcome {
        let (program, log) = (self.program_of(il)?, ProgramBuildInfo::LOG);
        caught!(ERROR_PROGRAM_BUILD_FAILURE, urProgramBuild(*self.context, *program, null()));
        let log = query!(String, urProgramGetBuildInfo(*program, self.device, log));
        check!(log.to_lowercase().contains(word), "the log does not say {word:?}: {log:?}");
        Ok(())
    }

    /// A program that is not built yet, from any bytes.
    pub fn program_of(&self, il: &[u8]) -> Outcome<Owned<ProgramHandle>> {
        Ok(create!(urProgramCreateWithIL(*self.context, il.as_ptr().cast(), il.len(), null())))
    }

    /// A program that is not built yet.
    pub fn program(&self, module: Module) -> Outcome<Owned<ProgramHandle>> {
        self.program_of(self.il(module)?)
    }

    /// A program built for all the context's devices.
    pub fn build(&self, module: Module) -> Outcome<Owned<ProgramHandle>> {
        let program = self.program(module)?;
        ok!(urProgramBuild(*self.context, *program, null()));
        Ok(program)
    }

    /// A kernel of a newly built program.
    pub fn kernel(&self, module: Module, name: &CStr) -> Outcome<Owned<KernelHandle>> {
        let program = self.build(module)?;
        Ok(create!(urKernelCreate(*program, name.as_ptr())))
    }

    /// Launches a kernel, and gives the status. `event` may be null.
    pub fn try_launch(
        &self,
        kernel: KernelHandle,
        Grid { global, local, offset }: Grid,
        args: &[Arg],
        wait: &[EventHandle],
        event: *mut EventHandle,
    ) -> Outcome<Status> {
        let args = Arg::list(args);
        Ok(call!(urEnqueueKernelLaunchWithArgsExp(
            *self.queue,
            kernel,
            global.len() as u32,
            or_null(offset),
            global.as_ptr(),
            or_null(local),
            args.len() as u32,
            or_null(&args),
            null(),
            wait.len() as u32,
            or_null(wait),
            event,
        )))
    }

    /// Launches a kernel with no event.
    pub fn launch(&self, kernel: KernelHandle, grid: Grid, args: &[Arg]) -> Outcome {
        launched(self.try_launch(kernel, grid, args, &[], null_mut())?)
    }

    /// Launches a kernel after some events, and gives its own.
    pub fn launch_after(
        &self,
        kernel: KernelHandle,
        grid: Grid,
        args: &[Arg],
        wait: &[EventHandle],
    ) -> Outcome<Owned<EventHandle>> {
        let mut event = EventHandle::NULL;
        launched(self.try_launch(kernel, grid, args, wait, &mut event)?)?;
        Owned::new(event)
    }

    /// Checks that an ordinary launch gives the right values, as it must after any refused call.
    pub fn still_works(&self) -> Outcome {
        self.adds(*self.kernel(module!("basic"), c"add")?)
    }

    /// Checks that an `add` kernel of `basic.cl` gives the right values.
    pub fn adds(&self, kernel: KernelHandle) -> Outcome {
        let buffer = self.buffer(&[1_u32, 2, 3])?;
        self.launch(kernel, Grid::of(&[3]), &[Arg::Buffer(*buffer), Arg::value(10_u32)])?;
        check_computed!(self.read::<u32>(*buffer)?, [11, 12, 13]);
        Ok(())
    }
}

fn launched(status: Status) -> Outcome {
    check!(
        status == Status::SUCCESS,
        "the launch returned {status:?}{}",
        super::ur::explain(status)
    );
    Ok(())
}
