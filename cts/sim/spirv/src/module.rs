//! Modules. They are translated at once, which finds what is wrong with them, and compiled only
//! when a kernel or a variable is first needed, since that is what takes time.

use std::ffi::CStr;
use std::sync::{Arc, OnceLock};

use unirt_il::{Code, Stage};
use unirt_native_cpu::{Compiler, Loaded};
use unirt_runtime::support::building::on_large_stack;
use unirt_runtime::translated::{Contents, Format, Part};
use unirt_translate::{Target, Translation, abi};

use crate::{Error, ErrorKind, Kernel, output};

const FORMAT: Format = Format { name: "unirt-sim-spirv", version: 1 };

/// It ends the binary of a module that prints, as Intel's binaries name such an argument.
const PRINTS: &[u8] = b"printf_buffer";

/// Test kernels take longer to compile than to run.
const FLAGS: &[&str] = &["-O1"];

/// Checked SPIR-V, with values for its specialization constants.
#[derive(Clone)]
pub struct Source(Part);

impl Source {
    /// Checks a SPIR-V module.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        match Code::read(bytes).map_err(|why| ErrorKind::Build.because(why))? {
            Code::Spirv(spirv) => Ok(Self((spirv, Default::default()))),
            _ => Err(ErrorKind::Build.because("the module is not SPIR-V")),
        }
    }

    /// The bytes that a specialization constant takes, if the module has it.
    pub fn constant_size(&self, id: u32) -> Option<usize> {
        Some(self.0.0.interface().constant(id)?.size)
    }

    /// Gives a specialization constant a value, of [`Self::constant_size`] bytes.
    pub fn specialize(&mut self, id: u32, value: &[u8]) -> Result<(), Error> {
        if self.constant_size(id) != Some(value.len()) {
            let why = format!("the module has no constant {id} of {} bytes", value.len());
            return Err(ErrorKind::Unknown.because(why));
        }
        self.0.1.insert(id, value.into());
        Ok(())
    }
}

/// A module's variable. It lives as long as the module, or any of its kernels.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// Where it is, in ordinary host memory.
    pub address: usize,
    /// In bytes.
    pub size: usize,
}

/// Device code, with variables of its own.
pub struct Module {
    parts: Vec<Part>,
    /// The module by itself, or what it lacks.
    alone: Result<Arc<Program>, Error>,
    /// Settled by a link, or else by the first use.
    chosen: OnceLock<Arc<Program>>,
}

impl Module {
    /// Links `sources` statically. Imports may stay unresolved, until [`Self::link`].
    pub fn build(sources: Vec<Source>) -> Result<Self, Error> {
        Self::of(sources.into_iter().map(|source| source.0).collect())
    }

    /// Loads what [`Self::binary`] gave.
    pub fn load(binary: &[u8]) -> Result<Self, Error> {
        match FORMAT.read(binary.strip_suffix(PRINTS).unwrap_or(binary)) {
            Ok(Contents::Parts(_, parts)) => Self::of(parts),
            _ => Err(ErrorKind::Binary.because("the binary is damaged, or for another device")),
        }
    }

    fn of(parts: Vec<Part>) -> Result<Self, Error> {
        match Program::translate(&parts) {
            Err(error) if error.kind != ErrorKind::Unlinked => Err(error),
            alone => Ok(Self { parts, alone, chosen: OnceLock::new() }),
        }
    }

    /// The native binary. It holds the module as it was before any dynamic link.
    pub fn binary(&self) -> Vec<u8> {
        let prints = self.alone.as_ref().is_ok_and(|it| it.source.starts_with(output::PRELUDE));
        let ending = if prints { PRINTS } else { b"" };
        [&FORMAT.of_parts(Stage::Object, &self.parts)[..], ending].concat()
    }

    /// Whether it needs symbols of other modules, linked since or not.
    pub fn has_imports(&self) -> bool {
        self.alone.is_err()
    }

    /// Resolves the modules' imports from each other. They then share their variables, except that
    /// a module which has been used or linked before keeps what it had.
    pub fn link(modules: &[&Self]) -> Result<(), Error> {
        if modules.iter().any(|module| module.has_imports() && module.chosen.get().is_none()) {
            let program = Program::translate(modules.iter().flat_map(|module| &module.parts))?;
            modules.iter().for_each(|module| _ = module.chosen.set(program.clone()));
        }
        Ok(())
    }

    /// The names of its own kernels.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.signatures().map(|kernel| &*kernel.name)
    }

    fn signatures(&self) -> impl Iterator<Item = &unirt_il::Signature> {
        self.parts.iter().flat_map(|(spirv, _)| &spirv.interface().kernels)
    }

    /// One of its own kernels.
    pub fn kernel(&self, name: &CStr) -> Result<Kernel, Error> {
        let unknown = || ErrorKind::Unknown.because(format!("the module has no kernel {name:?}"));
        let signature = self.signatures().find(|kernel| kernel.name.as_bytes() == name.to_bytes());
        let signature = signature.ok_or_else(unknown)?;
        Kernel::find(self.loaded()?, signature).ok_or_else(unknown)
    }

    /// One of its variables.
    pub fn global(&self, name: &CStr) -> Result<Global, Error> {
        let global = self.loaded()?.global(name);
        global
            .map(|global| Global { address: global.address as usize, size: global.size as usize })
            .ok_or_else(|| {
                ErrorKind::Unknown.because(format!("the module has no variable {name:?}"))
            })
    }

    fn loaded(&self) -> Result<&Arc<Loaded>, Error> {
        let program = match (self.chosen.get(), &self.alone) {
            (Some(program), _) => program,
            (None, Ok(alone)) => self.chosen.get_or_init(|| alone.clone()),
            (None, Err(unlinked)) => return Err(unlinked.clone()),
        };
        let loaded = program.loaded.get_or_init(|| program.compile().map(Arc::new));
        loaded.as_ref().map_err(|log| ErrorKind::Build.because(log))
    }
}

/// The C of modules that need no others.
struct Program {
    source: String,
    loaded: OnceLock<Result<Arc<Loaded>, String>>,
}

impl Program {
    fn translate<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Result<Arc<Self>, Error> {
        let parts = parts.into_iter();
        let parts = parts.map(|(spirv, constants)| unirt_translate::Part { spirv, constants });
        let parts = Vec::from_iter(parts);
        let translate = || Ok(unirt_translate::translate(&parts, Target::HostWithImages));
        match on_large_stack(translate).map_err(|why| ErrorKind::Build.because(why))? {
            Ok(Translation { source, .. }) => {
                let prints = source.contains("printf");
                let source = if prints { output::PRELUDE.to_owned() + &source } else { source };
                Ok(Arc::new(Self { source, loaded: OnceLock::new() }))
            }
            Err(why) if why.is_undefined_symbol() => Err(ErrorKind::Unlinked.because(why)),
            Err(why) => Err(ErrorKind::Build.because(why)),
        }
    }

    fn compile(&self) -> Result<Loaded, String> {
        let compiler = Compiler::find()?;
        let identity = compiler.identity().unwrap_or_default();
        // Even an empty executable names the features of this CPU.
        let cpu = unirt_native_cpu::of_executable(&[]);
        let texts =
            abi::COMPILER_FLAGS.iter().chain(FLAGS).copied().chain([&*identity, &self.source]);
        let recipe = texts.map(str::as_bytes).chain([&*cpu]);
        let image =
            unirt_sim_engine::cached(recipe, || compiler.compile_with(&self.source, FLAGS))?;
        // SAFETY: it was compiled from the translator's source, for this CPU.
        unsafe { Loaded::new(&image) }
    }
}
