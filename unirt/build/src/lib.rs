//! Compiles OpenCL C and compute shaders to SPIR-V in a build script.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), unirt_build::Error> {
//!     unirt_build::Source::new("src/saxpy.cl").define("TILE", 16).compile()?;
//!     Ok(())
//! }
//! ```
//!
//! The crate then has the module as `include_bytes!(concat!(env!("OUT_DIR"), "/saxpy.spv"))`.
//!
//! | The file's name ends in | Language | Tools on `PATH` | Variables that name others |
//! |---|---|---|---|
//! | `.comp`, `.glsl` | GLSL | glslang | `GLSLANG` |
//! | `.slang` | Slang | slangc | `SLANGC` |
//! | `.wgsl` | WGSL | naga | `NAGA` |
//! | Anything else | OpenCL C | clang and llvm-spirv | `CLANG`, `LLVM_SPIRV` |
//!
//! The last two are found as a pair from one LLVM release, with or without a suffix such as `-19`.

mod depfile;
mod script;
mod shader;
#[cfg(all(test, unix))]
mod tests;
mod tools;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, io};

use crate::{script::Script, shader::Language, tools::Tools};

/// The caller's options follow these, and so override them.
const CLANG_OPTIONS: &[&str] =
    &["-c", "-target", "spir64", "-emit-llvm", "-O2", "-cl-std=CL2.0", "-cl-kernel-arg-info"];

/// Why no module was made, with all that the compiler said.
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same text, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

type Result<T, E = Error> = std::result::Result<T, E>;

/// A source file, and how to compile it.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `compile` is called"]
pub struct Source {
    file: PathBuf,
    output: Option<PathBuf>,
    /// Each as `NAME=VALUE`.
    defines: Vec<String>,
    includes: Vec<PathBuf>,
    options: Vec<OsString>,
    translator_options: Vec<OsString>,
}

impl Source {
    /// The file at `path`, from the package's root. By default, OpenCL C is compiled as version
    /// 2.0, with `-O2`, to SPIR-V 1.2 at most, and GLSL is compiled for Vulkan 1.2.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            file: path.into(),
            output: None,
            defines: Vec::new(),
            includes: Vec::new(),
            options: Vec::new(),
            translator_options: Vec::new(),
        }
    }

    /// Defines the macro `name`, or sets WGSL's `override` of that name.
    pub fn define(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.defines.push(format!("{name}={value}"));
        self
    }

    /// Adds a folder in which `#include` looks.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.includes.push(folder.into());
        self
    }

    /// Passes one argument to the compiler, such as clang's `-cl-fast-relaxed-math`.
    pub fn option(mut self, option: impl Into<OsString>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Passes one argument to llvm-spirv, such as `--spirv-max-version=1.4`.
    pub fn translator_option(mut self, option: impl Into<OsString>) -> Self {
        self.translator_options.push(option.into());
        self
    }

    /// Names the module's file in `OUT_DIR`. The default is the source's name, ending in `.spv`.
    pub fn output(mut self, name: impl Into<PathBuf>) -> Self {
        self.output = Some(name.into());
        self
    }

    /// Writes the module and returns its path. Cargo is told of the compiler's warnings, and to
    /// run the script again when the source or a header changes.
    pub fn compile(&self) -> Result<PathBuf, Error> {
        self.compile_in(&mut Script::new(env::vars_os().collect(), &mut io::stdout()))
    }

    fn compile_in(&self, script: &mut Script) -> Result<PathBuf> {
        let module = self.module(script)?;
        script.watch(&self.file)?;
        match Language::of(&self.file) {
            Some(language) => language.compile(self, &module, script)?,
            None => self.compile_opencl_c(&module, script)?,
        }
        Ok(module)
    }

    fn compile_opencl_c(&self, module: &Path, script: &mut Script) -> Result<()> {
        let [bitcode, depfile] = ["bc", "d"].map(|end| module.with_added_extension(end));
        let tools = Tools::find(script)?;

        let mut clang = Command::new(tools.clang);
        clang.args(CLANG_OPTIONS).args(["-MMD", "-MT", depfile::TARGET, "-MF"]).arg(&depfile);
        clang.args(self.preprocessor_options()).args(&self.options);
        self.run(
            clang.arg("-o").arg(&bitcode).args(["-x", "cl"]).arg(operand(&self.file)),
            script,
        )?;
        script.watch_rule(&depfile, " #")?;

        let mut translator = Command::new(tools.translator);
        let sets_version = |it: &OsString| it.to_string_lossy().contains("-spirv-max-version");
        if !self.translator_options.iter().any(sets_version) {
            translator.arg("--spirv-max-version=1.2");
        }
        translator.args(&self.translator_options).arg(&bitcode).arg("-o").arg(module);
        self.run(&mut translator, script)
    }

    fn preprocessor_options(&self) -> impl Iterator<Item = OsString> {
        let joined = |option, value: &OsStr| OsString::from_iter([OsStr::new(option), value]);
        let defines = self.defines.iter().map(move |define| joined("-D", define.as_ref()));
        defines.chain(self.includes.iter().map(move |it| joined("-I", operand(it).as_ref())))
    }

    /// Where the module goes.
    fn module(&self, script: &Script) -> Result<PathBuf> {
        let folder = script.variable("OUT_DIR");
        let folder = folder.ok_or(Error("OUT_DIR is not set: call this from build.rs".into()))?;
        let default = Path::new(self.file.file_name().unwrap_or_default()).with_extension("spv");
        let name = self.output.as_ref().unwrap_or(&default);
        if name.file_name() != Some(name.as_os_str()) {
            let file = self.file.display();
            return Err(Error(format!("the output of {file} needs a file name, not {name:?}")));
        }
        Ok(Path::new(folder).join(name))
    }

    fn run(&self, command: &mut Command, script: &mut Script) -> Result<()> {
        let tool = PathBuf::from(command.get_program());
        let output = command.output().map_err(cannot("run", &tool))?;
        // Some releases of glslang report on their standard output.
        let said = [output.stderr, output.stdout].concat();
        let said = String::from_utf8_lossy(&said);
        if output.status.success() {
            return script.warn(&said);
        }
        let (tool, file) = (tool.display(), self.file.display());
        Err(Error(format!("{tool} failed on {file} ({}):\n{said}", output.status)))
    }
}

/// `path` in a form that no tool takes for an option or a response file.
fn operand(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

fn cannot(verb: &str, path: impl AsRef<OsStr>) -> impl FnOnce(io::Error) -> Error {
    move |error| Error(format!("cannot {verb} {}: {error}", path.as_ref().display()))
}
