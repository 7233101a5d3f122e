//! Programs: each kernel is translated to C, compiled, and loaded as a shared library.

use unirt_jit::Builder;
use unirt_runtime::translated::{self, DeviceCache, Format, Part, Toolchain, build_failure};
use unirt_translate::{Target, Translation};

use crate::{binary, compiler::Compiler, kernel::Function, library::Loaded, prelude::*};

/// Device code at some stage.
pub type Module = Handle<Code>;

/// What a module holds.
pub type Code = translated::Code<Arc<Program>>;

type Program = unirt_jit::Program<Loader>;

impl unirt_jit::Compiler for Compiler {
    fn format(&self) -> Format {
        binary::FORMAT
    }

    fn target(&self) -> Target {
        Target::Host
    }

    fn compile(&self, translation: Translation) -> Result<Vec<u8>, String> {
        Compiler::compile(self, &translation.source).map(|image| binary::of_executable(&image))
    }
}

/// Loads binaries into the process.
pub struct Loader;

impl unirt_jit::Loader for Loader {
    type Code = Loaded;

    const FORMAT: Format = binary::FORMAT;
    const BUILDS_SMALL_PROGRAMS_WHOLE: bool = false;

    fn load(&self, bytes: &[u8]) -> Result<Loaded> {
        // SAFETY: the binary is whole, and we wrote it for a CPU like this one.
        let loaded = unsafe { Loaded::new(binary::read(bytes)?) };
        loaded.map_err(|why| error!(ERROR_INVALID_BINARY, "{why}"))
    }

    fn kernel_names(code: &Loaded) -> Result<Vec<String>> {
        Ok(code.kernels().map(|(name, _)| name.to_string_lossy().into()).collect())
    }
}

impl Toolchain<NativeCpu> for Context {
    type Executable = Arc<Program>;

    const FORMAT: Format = binary::FORMAT;

    fn code(module: &Module) -> &Code {
        module
    }

    fn load(&self, _: &[&Device], binaries: &[&[u8]]) -> Result<Arc<Program>> {
        Program::of_binary(Loader, binaries[0]).map(Arc::new)
    }

    fn build(&self, devices: &[&Device], parts: &[Part]) -> Result<Arc<Program>, Failure> {
        let compiler = &devices[0].compiler;
        let identity =
            || Some(format!("{} {} {}", compiler.identity()?, CPU.name, CPU.features).into());
        let cache = DeviceCache::of::<NativeCpu>(devices[0], identity);
        let builder = Builder::new(parts, Compiler::clone(compiler), cache);
        let builder = builder.map_err(|log| build_failure(log, 1))?;
        Ok(Program::of_spirv(Loader, builder)?.into())
    }
}

// SAFETY: see `NativeCpu`.
unsafe impl driver::Compiler<NativeCpu> for Context {
    fn run(&self, job: &Job<NativeCpu>) -> Result<Module, Failure> {
        Code::run(self, job).map(Module::new)
    }
}

// SAFETY: see `NativeCpu`.
unsafe impl driver::Module<NativeCpu> for Module {
    fn progress(&self, _: &Device) -> Result<Progress> {
        Ok(Code::progress(self))
    }

    fn binary(&self, _: &Device) -> Result<Vec<u8>> {
        Code::binary(self, binary::FORMAT, |program| program.binary())
    }

    fn kernel_names(&self) -> Result<Vec<String>> {
        self.executable()?.kernel_names()
    }

    fn kernel(&self, name: &CStr) -> Result<Kernel> {
        let code = self.executable()?.kernel(name)?;
        let Some((_, entry)) = code.kernels().find(|&(own, _)| own == name) else {
            fail!(ERROR_INVALID_KERNEL_NAME, "the program has no kernel {name:?}")
        };
        // SAFETY: the module keeps all its code loaded.
        Ok(Kernel::new(unsafe { Function::new(self, entry) }))
    }

    fn global(&self, _: &Device, name: &CStr) -> Result<(NonNull<u8>, usize)> {
        let global = self.executable()?.globals()?.global(name);
        let found = global.and_then(|it| Some((NonNull::new(it.address)?, it.size as usize)));
        found.ok_or_else(|| error!(ERROR_INVALID_VALUE, "the program has no variable {name:?}"))
    }
}
