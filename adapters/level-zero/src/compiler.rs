//! Compiling, building and linking: from a job to the driver's modules.

use std::sync::LazyLock;

use unirt_runtime::translated::of_a_link;

use crate::{
    output,
    prelude::*,
    program::{Loaded, Part},
    source::Source,
};

/// Without it, a kernel's offsets may reach only as far as the driver's limit on allocations.
const LARGE_BUFFERS: &[u8] = b"-ze-opt-greater-than-4GB-buffer-required";

/// Without it, a module's functions are hidden from a dynamic link.
const EXPORT_FUNCTIONS: &[u8] = b"-library-compilation";

/// How the variables that steer Intel's compiler and driver start.
const SETTINGS: [&str; 3] = ["IGC_", "NEO", "Override"];

/// Makes a call that may give a log, and adds that to `log` whether or not the call succeeds.
fn logged<T>(
    log: &mut String,
    call: impl FnOnce(*mut ze_module_build_log_handle_t) -> Result<T>,
) -> Result<T> {
    if layer::checks_lifetimes() {
        // The check misses the log of a failed call, which can then be neither read nor destroyed.
        return call(ptr::null_mut());
    }
    let mut handle = ptr::null_mut();
    let result = call(&raw mut handle);
    if !handle.is_null() {
        // SAFETY: the driver has just made it, for us to destroy.
        unsafe {
            let _owner = Object::<_ze_module_build_log_handle_t>::import(Import {
                handle: handle as _,
                owned: true,
            });
            let read = list(0, |size, to| ze!(zeModuleBuildLogGetString(handle, size, to)));
            *log += &read.map_or_else(|why| why.to_string(), |characters| text(&characters));
        }
    }
    result
}

/// The error of the link within a build, as that of the build.
fn of_a_build(error: Error) -> Error {
    error.recoded(&[Status::ERROR_PROGRAM_LINK_FAILURE], Status::ERROR_PROGRAM_BUILD_FAILURE)
}

/// The build of one device's part.
struct Build<'a> {
    context: &'a Context,
    device: Device,
    options: &'a [u8],
    /// Whether its modules may be linked to others.
    is_library: bool,
    log: String,
}

impl Build<'_> {
    /// # Safety
    /// What `description` points at is live.
    unsafe fn create(
        &mut self,
        description: ze_module_desc_t,
        prints: bool,
    ) -> Result<ModuleHandle> {
        let (context, device) = (self.context.shared.handle.get(), self.device.get());
        // SAFETY: the caller's promise.
        let create =
            |to, log| unsafe { ze!(zeModuleCreate(context, device, &description, to, log)) };
        let handle = logged(&mut self.log, |log| Object::create(|to| create(to, log)))?;
        Ok(Arc::new(Loaded { handle, prints }))
    }

    fn native(&mut self, binary: &[u8]) -> Result<ModuleHandle> {
        let description = tagged!(
            ze_module_desc_t: ZE_STRUCTURE_TYPE_MODULE_DESC,
            format: ZE_MODULE_FORMAT_NATIVE,
            inputSize: binary.len(),
            pInputModule: binary.as_ptr(),
            pBuildFlags: c"".as_ptr(),
        );
        let refusals = [Status::ERROR_PROGRAM_BUILD_FAILURE, Status::ERROR_INVALID_VALUE];
        // SAFETY: the binary outlasts the call.
        unsafe { self.create(description, output::is_in_binary(binary)) }
            .map_err(|error| error.recoded(&refusals, Status::ERROR_INVALID_BINARY))
    }

    fn flags(&self, source: &Source) -> CString {
        let is_large = self.device.limits.max_allocation > self.device.general.maxMemAllocSize;
        let large = if is_large { LARGE_BUFFERS } else { b"" };
        let exports = if self.is_library { EXPORT_FUNCTIONS } else { b"" };
        let all = [&source.options[..], self.options, large, exports];
        let given = Vec::from_iter(all.into_iter().filter(|options| !options.is_empty()));
        CString::new(given.join(&b' ')).unwrap_or_default()
    }

    /// The SPIR-V that the driver gets.
    fn code(&self, source: &Source) -> Arc<[u8]> {
        match self.device.platform.has.global_offsets {
            true => source.code.clone(),
            false => source.with_offset_variants(self.device.modules.maxArgumentsSize as usize),
        }
    }

    /// One module of all the sources. More than one need the driver's static linking.
    fn together(&mut self, sources: &[Source]) -> Result<ModuleHandle> {
        fn each<T, U>(items: &[T], of: impl Fn(&T) -> U) -> Vec<U> {
            items.iter().map(of).collect()
        }
        let flags = each(sources, |source| self.flags(source));
        let values = each(sources, |Source { constants, .. }| {
            let values = constants.values().map(|value| value.as_ptr().cast::<c_void>());
            (Vec::from_iter(constants.keys().copied()), Vec::from_iter(values))
        });
        let constants = each(&values, |(ids, values)| ze_module_constants_t {
            numConstants: ids.len() as u32,
            pConstantIds: ids.as_ptr(),
            pConstantValues: values.as_ptr().cast_mut(),
        });
        let modules = each(sources, |source| self.code(source));
        let (sizes, mut code) = (each(&modules, |it| it.len()), each(&modules, |it| it.as_ptr()));
        let (mut flags, mut pointers) =
            (each(&flags, |it| it.as_ptr()), each(&constants, ptr::from_ref));
        let any =
            |constants: &[ze_module_constants_t]| constants.iter().any(|it| it.numConstants > 0);
        let program = tagged!(
            ze_module_program_exp_desc_t: ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC,
            count: sources.len() as u32,
            inputSizes: sizes.as_ptr(),
            pInputModules: code.as_mut_ptr(),
            pBuildFlags: flags.as_mut_ptr(),
            pConstants: if any(&constants) { pointers.as_mut_ptr() } else { ptr::null_mut() },
        );
        // With a program the driver ignores the first source here, but the loader checks for one.
        let description = tagged!(
            ze_module_desc_t: ZE_STRUCTURE_TYPE_MODULE_DESC,
            pNext: if sources.len() > 1 { (&raw const program).cast() } else { ptr::null() },
            format: ZE_MODULE_FORMAT_IL_SPIRV,
            inputSize: sizes[0],
            pInputModule: code[0],
            pBuildFlags: flags[0],
            pConstants: if any(&constants[..1]) { pointers[0] } else { ptr::null() },
        );
        // SAFETY: all that it points at lasts to the end of this function.
        unsafe { self.create(description, sources.iter().any(|source| source.prints)) }
    }

    /// Builds the sources, unless there are `modules` already, and sees that nothing is unresolved.
    fn run(
        &mut self,
        sources: &[Source],
        mut modules: Vec<ModuleHandle>,
        allow_unresolved: bool,
    ) -> Result<Vec<ModuleHandle>> {
        if modules.is_empty() {
            require!(!sources.is_empty(), ERROR_INVALID_PROGRAM, "the program has no code");
            let step = if self.device.platform.has.static_linking { sources.len() } else { 1 };
            self.is_library = allow_unresolved || step < sources.len();
            modules =
                sources.chunks(step).map(|some| self.together(some)).collect::<Result<_>>()?;
        }
        if modules.len() > 1 || !allow_unresolved {
            match self.context.resolve(&modules, &mut self.log) {
                Err(it)
                    if allow_unresolved && it.status() == Status::ERROR_PROGRAM_LINK_FAILURE => {}
                result => result.inspect_err(|_| self.log += &Source::unresolved(sources))?,
            }
        }
        Ok(modules)
    }
}

impl Context {
    /// Links modules of one device to each other, if any has imports.
    fn resolve(&self, modules: &[ModuleHandle], log: &mut String) -> Result {
        let mut handles = Vec::from_iter(modules.iter().map(|module| module.get()));
        let mut about = tagged!(ze_module_properties_t: ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
        let mut flags = 0;
        for &module in &handles {
            // SAFETY: the module is live, and the place is ours.
            unsafe { ze!(zeModuleGetProperties(module, &raw mut about)) }?;
            flags |= about.flags;
        }
        if flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS == 0 {
            return Ok(());
        }
        let (count, _alone) = (handles.len() as u32, self.shared.linking.lock());
        // SAFETY: the modules are live, and no other thread links them.
        logged(log, |log| unsafe { ze!(zeModuleDynamicLink(count, handles.as_mut_ptr(), log)) })
    }

    /// Makes each device's part with `make`, and stops at the first failure.
    fn parts(
        &self,
        job: &Job<LevelZero>,
        make: impl Fn(usize, &mut Build) -> Result<Vec<ModuleHandle>>,
    ) -> Result<Vec<Part>, Failure> {
        let mut parts = Vec::<Part>::new();
        for (index, &&device) in job.devices.iter().enumerate() {
            let options = job.options.to_bytes();
            let mut build =
                Build { context: self, device, options, is_library: false, log: String::new() };
            match make(index, &mut build) {
                Ok(modules) => parts.push(Part::new(device, modules, build.log)),
                Err(error) => {
                    let logs = parts.into_iter().map(|part| part.log).chain([build.log]).collect();
                    return Err(Failure { error, logs });
                }
            }
        }
        Ok(parts)
    }

    fn load(&self, job: &Job<LevelZero>, binaries: &[&[u8]]) -> Result<Module, Failure> {
        let Some(sources) = Source::decode(binaries[0])? else {
            let parts = self.parts(job, |index, build| Ok(vec![build.native(binaries[index])?]))?;
            return Ok(Module::new(self, Vec::new(), Stage::Executable, parts));
        };
        if binaries.iter().any(|binary| *binary != binaries[0]) {
            return Err(
                error!(ERROR_INVALID_BINARY, "objects must be alike for all devices").into()
            );
        }
        Ok(Module::new(self, sources, Stage::Object, Vec::new()))
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Compiler<LevelZero> for Context {
    const LINKS_DYNAMICALLY: bool = true;
    const BINARIES_ARE_FINAL: bool = true;

    fn run(&self, job: &Job<LevelZero>) -> Result<Module, Failure> {
        let options = job.options.to_bytes();
        let is_link = matches!(job.input, Input::Objects(_));
        let (sources, loaded) = match job.input {
            Input::Shader(..) => return Err(Failure::no_shaders()),
            Input::Binaries(binaries) => return self.load(job, binaries),
            Input::Spirv(..) if job.goal == Goal::Load => {
                return Err(
                    error!(ERROR_INVALID_OPERATION, "there is no module before a build").into()
                );
            }
            Input::Spirv(spirv, constants) => {
                let options = if job.goal == Goal::Compile { options } else { b"" };
                (vec![Source::new(spirv, constants.clone(), options)], None)
            }
            Input::Module(module) => (module.sources().into(), Some(module)),
            Input::Objects(all) => {
                (all.iter().flat_map(|it| it.sources()).cloned().collect(), None)
            }
        };
        if job.goal != Goal::Build {
            return Ok(Module::new(self, sources, Stage::Object, Vec::new()));
        }
        if is_link && job.wants_library() {
            return Ok(Module::new(self, sources, Stage::Library, Vec::new()));
        }
        let parts = self.parts(job, |_, build| {
            let modules = loaded.map(|it| it.handles(build.device).to_vec()).unwrap_or_default();
            let recode = if is_link { of_a_link } else { of_a_build };
            build.run(&sources, modules, job.allow_unresolved).map_err(recode)
        })?;
        // Several modules make no one binary, so their sources must stand in for it.
        let is_split = parts.iter().any(|part| part.modules.len() > 1);
        Ok(Module::new(self, if is_split { sources } else { Vec::new() }, Stage::Executable, parts))
    }

    fn link_dynamically(&self, device: &Device, modules: &[&Module]) -> Result {
        let mut all = Vec::from_iter(modules.iter().flat_map(|it| it.handles(device)).cloned());
        all.sort_by_key(|module| module.native());
        all.dedup_by_key(|module| module.native());
        let mut log = String::new();
        self.resolve(&all, &mut log).map_err(|error| {
            let message = format!("{error}:\n{}", log.trim());
            Error::new(error.status(), message).with_vendor_code(error.vendor_code())
        })?;
        Module::tie(modules, device);
        Ok(())
    }

    fn identity(&self, device: &Device) -> Option<Vec<u8>> {
        static VARIABLES: LazyLock<String> = LazyLock::new(|| host::variables(&SETTINGS));
        let (platform, general) = (device.platform, &device.general);
        let model =
            (general.vendorId, general.deviceId, device.ip_version, device.limits.max_allocation);
        let driver = (platform.uuid, platform.version, device.modules.nativeKernelSupported.id);
        Some(format!("{model:?} {driver:?} {}", *VARIABLES).into())
    }
}
