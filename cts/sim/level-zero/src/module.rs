//! Modules: building, linking, logs and variables.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use parking_lot::Mutex;
use unirt_sim_engine::Handles;
use unirt_sim_spirv::{self as spirv, ErrorKind, Source};

use crate::abi::*;
use crate::arguments::{Array, Out, Struct, bytes};
use crate::context::Place;
use crate::error::{Code, Error, Result, require, stale};
use crate::kernel;
use crate::memory::Block;
use crate::usage::Usage;

pub struct Module {
    pub place: Place,
    pub code: spirv::Module,
    pub usage: Usage,
    kernel_names: Vec<CString>,
    exports: Exports,
    /// The addresses of the variables that it has made known.
    variables: Mutex<Vec<usize>>,
}

/// What the build's flags have exported. Intel's driver finds a module's variables either way.
#[derive(Clone, Copy, Default)]
struct Exports {
    functions: bool,
    variables: bool,
}

/// Intel's code for an unknown name, which depends on whether that kind of symbol was exported.
fn unknown(is_exported: bool, code: Code) -> Code {
    if is_exported { code } else { Code::Unsupported }
}

static MODULES: Handles<Module> = Handles::new("module");
static LOGS: Handles<CString> = Handles::new("build log");

impl Module {
    pub fn get(handle: usize) -> Result<Arc<Self>> {
        MODULES.get(handle).map_err(stale)
    }
}

/// The error for a refusal, where `unknown` is the code for a name that the module lacks.
pub fn refusal(error: &spirv::Error, unknown: Code) -> Error {
    Error::from(match error.kind {
        ErrorKind::Build | ErrorKind::Launch => Code::Build,
        ErrorKind::Binary => Code::Binary,
        ErrorKind::Unlinked => Code::Unlinked,
        ErrorKind::Unknown => unknown,
    })
}

/// What a build or a link has to say.
#[derive(Default)]
struct Log {
    text: String,
    exports: Exports,
}

impl Log {
    fn check<T>(&mut self, result: std::result::Result<T, spirv::Error>) -> Result<T> {
        result.map_err(|error| {
            self.text += &format!("error: {error}\n");
            refusal(&error, Code::Build)
        })
    }

    fn read_flags(&mut self, flags: *const c_char) {
        let flags = Array::within(flags);
        for flag in flags.text().to_string_lossy().split([' ', ',']) {
            match flag {
                "-library-compilation" => self.exports.functions = true,
                "-ze-take-global-address" => self.exports.variables = true,
                "" | "-g" => {}
                _ if flag.starts_with("-ze-") => {}
                _ => self.text += &format!("warning: the flag {flag:?} is ignored\n"),
            }
        }
    }

    fn give(self, out: Out<usize>) {
        out.offer_with(|| {
            LOGS.insert(CString::new(self.text.replace('\0', "")).unwrap_or_default())
        });
    }
}

fn source(code: &[u8], constants: *const ze_module_constants_t, log: &mut Log) -> Result<Source> {
    let mut source = log.check(Source::read(code))?;
    for constants in Array::within(constants).read((!constants.is_null()).into())? {
        let count = constants.numConstants as usize;
        let values = Array::within(constants.pConstantValues).read(count)?;
        for (id, value) in
            Array::within(constants.pConstantIds).read(count)?.into_iter().zip(values)
        {
            let value = bytes(value, source.constant_size(id).unwrap_or(0))?;
            log.check(source.specialize(id, &value))?;
        }
    }
    Ok(source)
}

/// The modules of a static link. Those in the descriptor that it extends are then ignored.
fn sources(program: ze_module_program_exp_desc_t, log: &mut Log) -> Result<Vec<Source>> {
    let count = program.count as usize;
    require!(count > 0, Size, "there are no modules to link");
    let unless_null = |is_null: bool| if is_null { 0 } else { count };
    let flags =
        Array::within(program.pBuildFlags).read(unless_null(program.pBuildFlags.is_null()))?;
    flags.into_iter().for_each(|flags| log.read_flags(flags));
    let constants = Array::within(program.pConstants);
    let mut constants = constants.read(unless_null(constants.is_null()))?.into_iter();
    let sizes = Array::within(program.inputSizes).read(count)?;
    let inputs = Array::within(program.pInputModules).read(count)?.into_iter().zip(sizes);
    let read = |(code, size): (*const u8, usize)| {
        source(&bytes(code.cast(), size)?, constants.next().unwrap_or_default(), log)
    };
    inputs.map(read).collect()
}

fn build(desc: Struct<ze_module_desc_t>, log: &mut Log) -> Result<spirv::Module> {
    let (program, desc) = (desc.request::<ze_module_program_exp_desc_t>()?, desc.read()?);
    let input = || bytes(desc.pInputModule.cast(), desc.inputSize);
    log.read_flags(desc.pBuildFlags);
    if desc.format == ZE_MODULE_FORMAT_NATIVE {
        let is_plain = program.is_none() && desc.pConstants.is_null();
        require!(is_plain, Argument, "constants and static links are for SPIR-V alone");
        // Its binaries do not record their flags.
        log.exports.functions = true;
        return log.check(spirv::Module::load(&input()?));
    }
    let sources = match program {
        Some(program) => sources(program, log)?,
        None => vec![source(&input()?, desc.pConstants, log)?],
    };
    log.check(spirv::Module::build(sources))
}

pub fn zeModuleCreate(
    context: usize,
    device: usize,
    desc: Struct<ze_module_desc_t>,
    out: Out<usize>,
    log_out: Out<usize>,
) -> Result {
    let (place, mut log) = (Place::get(context, device)?, Log::default());
    let result = out.make(|| {
        let code = build(desc, &mut log)?;
        let kernel_names = code.kernel_names().flat_map(CString::new).collect();
        let (usage, variables) = (Usage::new("module"), Mutex::default());
        let exports = log.exports;
        Ok(MODULES.insert(Module { place, code, usage, kernel_names, exports, variables }))
    });
    log.give(log_out);
    result
}

pub fn zeModuleDestroy(handle: usize) -> Result {
    let module = Module::get(handle)?;
    require!(!kernel::any_is_of(&module), InUse, "the module still has kernels");
    module.usage.end()?;
    module.variables.lock().drain(..).try_for_each(Block::remove)?;
    MODULES.remove(handle).map(drop).map_err(stale)
}

pub fn zeModuleDynamicLink(count: u32, modules: Array<usize>, log_out: Out<usize>) -> Result {
    let modules = modules.read(count as usize)?.into_iter().map(Module::get);
    let modules = modules.collect::<Result<Vec<_>>>()?;
    for pair in modules.windows(2) {
        let [first, second] = [pair[0].place, pair[1].place];
        require!(first.context == second.context, Argument, "the modules are of two contexts");
        require!(first.device.root == second.device.root, Argument, "they are of two devices");
    }
    let mut log = Log::default();
    // A module that exports nothing resolves nothing.
    let is_visible = |it: &&Arc<Module>| it.exports.functions || it.exports.variables;
    let linked = modules.iter().filter(|it| is_visible(it) || it.code.has_imports());
    let code = Vec::from_iter(linked.map(|module| &module.code));
    let result = log.check(spirv::Module::link(&code)).or(Err(Code::Link.into()));
    log.give(log_out);
    result
}

pub fn zeModuleBuildLogGetString(log: usize, size: Out<usize>, out: Array<c_char>) -> Result {
    out.give(size, LOGS.get(log).map_err(stale)?.as_bytes_with_nul())
}

pub fn zeModuleBuildLogDestroy(log: usize) -> Result {
    LOGS.remove(log).map(drop).map_err(stale)
}

pub fn zeModuleGetProperties(module: usize, out: Struct<ze_module_properties_t>) -> Result {
    let has_imports = Module::get(module)?.code.has_imports();
    out.write(|it| it.flags = if has_imports { ZE_MODULE_PROPERTY_FLAG_IMPORTS } else { 0 })
}

pub fn zeModuleGetNativeBinary(module: usize, size: Out<usize>, out: Array<u8>) -> Result {
    out.give(size, &Module::get(module)?.code.binary())
}

pub fn zeModuleGetKernelNames(module: usize, count: Out<u32>, out: Array<*const c_char>) -> Result {
    let module = Module::get(module)?;
    out.list(count, &Vec::from_iter(module.kernel_names.iter().map(|name| name.as_ptr())))
}

pub fn zeModuleGetGlobalPointer(
    module: usize,
    name: Array<c_char>,
    size: Out<usize>,
    out: Out<*mut c_void>,
) -> Result {
    let module = Module::get(module)?;
    let unknown = unknown(module.exports.variables, Code::GlobalName);
    let global = module.code.global(name.text()).map_err(|why| refusal(&why, unknown))?;
    let (start, mut variables) = (global.address, module.variables.lock());
    if Block::adopt(module.place, start..start + global.size, module.usage.clone()) {
        variables.push(start);
    }
    size.offer(global.size);
    out.offer(start as _);
    Ok(())
}

/// Only a kernel has an address, as with Intel's driver. Nothing can be called through it.
pub fn zeModuleGetFunctionPointer(
    module: usize,
    name: Array<c_char>,
    out: Out<*mut c_void>,
) -> Result {
    let module = Module::get(module)?;
    let kernel = module.kernel_names.iter().find(|it| it.as_c_str() == name.text());
    let kernel = kernel.ok_or(unknown(module.exports.functions, Code::FunctionName))?;
    out.put(kernel.as_ptr() as _)
}
