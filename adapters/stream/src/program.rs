//! Programs: built for each architecture, and loaded on each device, a kernel at a time.

use unirt_jit::Builder;
use unirt_rtc::{Arch, Compiler, Executable, FORMAT};
use unirt_runtime::translated::{self, DeviceCache, Format, Part, Toolchain, build_failure};
use unirt_translate::{Target, Translation};

use crate::{
    loaded::{Loaded, Loader},
    prelude::*,
};

static EXPOSED: Exposed<Program> = Exposed::new();

/// Device code at some stage.
pub struct Module(Code);

type Code = translated::Code<Arc<[Arc<Program>]>>;

/// An executable program on one device.
pub type Program = unirt_jit::Program<Loader>;

/// One of ours, or else one of the application's module, which is taken to be on `gpu`.
///
/// # Safety
/// It is a module that lives as long as the result, or null for one that is unknown.
pub(crate) unsafe fn import(gpu: Device, module: Import) -> Arc<Program> {
    EXPOSED.find(module.handle).unwrap_or_else(|| {
        // SAFETY: the caller's promise.
        let program = Program::of_code(Loader(gpu), unsafe { Loaded::import(gpu, module) }).into();
        expose(&program);
        program
    })
}

/// The vendor's module that stands for a program, or null if that cannot be built.
fn native(program: &Program) -> Handle {
    program.representative().map_or(0, |module| module.handle)
}

pub(crate) fn expose(program: &Arc<Program>) -> Handle {
    EXPOSED.add(native(program), program)
}

/// The vendor's run-time compiler, for the architecture of this name.
struct Rtc {
    dialect: crate::Dialect,
    arch: String,
    target: Target,
}

impl unirt_jit::Compiler for Rtc {
    fn format(&self) -> Format {
        FORMAT
    }

    fn target(&self) -> Target {
        self.target
    }

    fn compile(&self, translation: Translation) -> Result<Vec<u8>, String> {
        Ok(Executable::build(translation, Arch::of(self.dialect, &self.arch)?)?.to_bytes())
    }
}

/// Links modules for the architecture of a device, or gives the build log.
fn builder<D: Vendor>(gpu: Device, parts: &[Part]) -> Result<Arc<Builder>, String> {
    let (dialect, arch) = (gpu.api.facts().dialect, &gpu.about.arch);
    let checked = Arch::of(dialect, arch)?;
    let target = Target::Gpu(checked.gpu());
    let identity = Compiler::get(checked)?.identity();
    let cache = DeviceCache::of::<D>(&gpu, || Some(format!("{} {arch}", identity?).into()));
    Builder::new(parts, Rtc { dialect, arch: arch.clone(), target }, cache)
}

impl<D: Vendor> Toolchain<D> for Context {
    type Executable = Arc<[Arc<Program>]>;

    const FORMAT: Format = FORMAT;

    fn code(module: &Module) -> &Code {
        &module.0
    }

    fn load(&self, devices: &[&Device], binaries: &[&[u8]]) -> Result<Self::Executable> {
        let load = |(&&gpu, binary): (&&Device, &&[u8])| Program::of_binary(Loader(gpu), binary);
        devices.iter().zip(binaries).map(|pair| load(pair).map(Arc::new)).collect()
    }

    fn build(&self, devices: &[&Device], parts: &[Part]) -> Result<Self::Executable, Failure> {
        let mut builders = Vec::<(Device, Arc<Builder>)>::new();
        for &&gpu in devices {
            let builder =
                match builders.iter().find(|(other, _)| other.about.arch == gpu.about.arch) {
                    Some((_, alike)) => alike.clone(),
                    None => {
                        builder::<D>(gpu, parts).map_err(|log| build_failure(log, devices.len()))?
                    }
                };
            builders.push((gpu, builder));
        }
        let program = |(gpu, builder)| Program::of_spirv(Loader(gpu), builder).map(Arc::new);
        Ok(builders.into_iter().map(program).collect::<Result<_>>()?)
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::Compiler<D> for Context {
    fn run(&self, job: &Job<D>) -> Result<Module, Failure> {
        Code::run(self, job).map(Module)
    }
}

impl Module {
    /// # Safety
    /// As for [`import`].
    pub(crate) unsafe fn import(gpu: Device, module: Import) -> (Self, Device) {
        // SAFETY: the caller's promise.
        let program = unsafe { import(gpu, module) };
        let gpu = program.loader.0;
        (Self(Code::Executable([program].into())), gpu)
    }

    fn first(&self) -> Result<&Arc<Program>> {
        Ok(&self.0.executable()?[0])
    }

    fn on(&self, gpu: &Gpu) -> Result<&Program> {
        match self.0.executable()?.iter().find(|program| program.loader.0.is(gpu)) {
            Some(program) => Ok(program),
            None => fail!(ERROR_INVALID_DEVICE, "the program is not built for {}", gpu.about.name),
        }
    }
}

impl Native for Module {
    /// That of the first device. The driver has none until the program is built.
    fn native(&self) -> NativeHandle {
        self.first().map_or(0, |program| native(program))
    }

    fn expose(&self) -> NativeHandle {
        self.first().map_or(0, expose)
    }
}

// SAFETY: see `stream_adapter!`.
unsafe impl<D: Vendor> driver::Module<D> for Module {
    fn progress(&self, _: &Device) -> Result<Progress> {
        Ok(self.0.progress())
    }

    fn binary(&self, device: &Device) -> Result<Vec<u8>> {
        self.0.binary(FORMAT, |_| self.on(device)?.binary())
    }

    fn kernel_names(&self) -> Result<Vec<String>> {
        self.first()?.kernel_names()
    }

    fn kernel(&self, name: &CStr) -> Result<Kernel> {
        Kernel::new(self.0.executable()?, name)
    }

    fn global(&self, device: &Device, name: &CStr) -> Result<(NonNull<u8>, usize)> {
        let global = self.on(device)?.globals()?.global(name.to_bytes())?;
        let found = global.and_then(|(at, size)| Some((NonNull::new(at as *mut u8)?, size)));
        found.ok_or_else(|| error!(ERROR_INVALID_VALUE, "the program has no variable {name:?}"))
    }
}
