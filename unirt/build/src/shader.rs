//! The languages of compute shaders, and how to call each one's compiler.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Error, Result, Source, cannot, operand, script::Script};

/// A language that compiles to Vulkan's SPIR-V.
#[derive(Clone, Copy)]
pub enum Language {
    Glsl,
    Slang,
    Wgsl,
}

/// What glslang and slangc put a backslash before, in a make rule.
const ESCAPED: &str = " #:[]\\";

impl Language {
    /// The language that a file's name stands for, if it is one of these.
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()? {
            "comp" | "glsl" => Some(Self::Glsl),
            "slang" => Some(Self::Slang),
            "wgsl" => Some(Self::Wgsl),
            _ => None,
        }
    }

    /// Writes `module`, and has cargo watch the headers.
    pub fn compile(self, source: &Source, module: &Path, script: &mut Script) -> Result<()> {
        let refuse = |what| Err(Error(format!("{} {what}", source.file.display())));
        if !source.translator_options.is_empty() {
            return refuse("is a shader, which does not pass through llvm-spirv: use `option`");
        }
        // The compilers choose their format by the end of the output's name.
        let [made, depfile] = ["spv", "d"].map(|end| module.with_added_extension(end));
        let mut command = Command::new(self.compiler(script)?);
        let (options, depfile_option) = match self {
            Self::Glsl => ("--quiet -V -S comp --target-env vulkan1.2", Some("--depfile")),
            Self::Slang => ("-target spirv -fvk-use-entrypoint-name", Some("-depfile")),
            Self::Wgsl => ("--input-kind wgsl", None),
        };
        command.args(options.split(' '));
        if let Some(depfile_option) = depfile_option {
            command.arg(depfile_option).arg(&depfile).args(source.preprocessor_options());
            command.args(&source.options).arg("-o").arg(&made).arg(operand(&source.file));
            source.run(&mut command, script)?;
            script.watch_rule(&depfile, ESCAPED)?;
        } else if source.includes.is_empty() {
            command.args(source.defines.iter().flat_map(|define| ["--override", define]));
            command.args(&source.options).arg(operand(&source.file)).arg(&made);
            source.run(&mut command, script)?;
        } else {
            return refuse("is WGSL, which includes no files");
        }
        std::fs::rename(made, module).map_err(cannot("write", module))
    }

    /// The program that its variable names, or else the one on `PATH`.
    fn compiler(self, script: &mut Script) -> Result<PathBuf> {
        let (variable, names, advice): (_, &[_], _) = match self {
            // Older releases have only the longer name.
            Self::Glsl => {
                ("GLSLANG", &["glslang", "glslangValidator"], "`apt install glslang-tools`")
            }
            Self::Slang => ("SLANGC", &["slangc"], "the Vulkan SDK"),
            Self::Wgsl => ("NAGA", &["naga"], "`cargo install naga-cli`"),
        };
        script.watch_variable(variable)?;
        if let Some(chosen) = script.variable(variable) {
            return Ok(chosen.into());
        }
        let folders = script.variable("PATH").into_iter().flat_map(env::split_paths);
        let in_folder = |folder: PathBuf| {
            names
                .iter()
                .map(move |name| folder.join(name).with_extension(env::consts::EXE_EXTENSION))
        };
        folders.flat_map(in_folder).find(|file| file.is_file()).ok_or_else(|| {
            let name = names[0];
            Error(format!("there is no {name} on PATH. Get it with {advice}, or set {variable}"))
        })
    }
}
