//! Device code: sources that wait for a link, or the driver's modules for each device.

use unirt_runtime::il::global_offset;

use crate::{prelude::*, source::Source};

static EXPOSED: Exposed<Code> = Exposed::new();

pub type ModuleHandle = Arc<Loaded>;

/// One of the driver's modules.
pub struct Loaded {
    pub handle: Object<_ze_module_handle_t>,
    /// It is known to call `printf`.
    pub prints: bool,
}

impl Loaded {
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        // SAFETY: the module is live, and with it the names that it points at.
        unsafe {
            let names = list(ptr::null(), |n, to| ze!(zeModuleGetKernelNames(self.get(), n, to)))?;
            Ok(names
                .into_iter()
                .map(|name| CStr::from_ptr(name).to_string_lossy().into())
                .collect())
        }
    }

    pub fn create_kernel(&self, name: &CStr) -> Result<Object<_ze_kernel_handle_t>> {
        let description =
            tagged!(ze_kernel_desc_t: ZE_STRUCTURE_TYPE_KERNEL_DESC, pKernelName: name.as_ptr());
        // SAFETY: the module is live, and the name outlasts the call.
        Object::create(|to| unsafe { ze!(zeKernelCreate(self.get(), &description, to)) })
    }
}

impl std::ops::Deref for Loaded {
    type Target = Object<_ze_module_handle_t>;

    fn deref(&self) -> &Self::Target {
        &self.handle
    }
}

/// Device code at some stage, for one or more devices.
#[derive(Clone)]
pub struct Module(Arc<Code>);

struct Code {
    sources: Vec<Source>,
    stage: Stage,
    /// Those of an executable. Sources are the same for any device.
    parts: Vec<Part>,
    context: Arc<Shared>,
}

/// An executable on one device.
pub struct Part {
    device: Device,
    /// One, unless the driver could link its objects only dynamically.
    pub modules: Vec<ModuleHandle>,
    pub log: String,
    /// The modules that it has been linked to, which it keeps alive.
    linked: Mutex<Vec<ModuleHandle>>,
}

impl Part {
    pub fn new(device: Device, modules: Vec<ModuleHandle>, log: String) -> Self {
        Self { device, modules, log, linked: Mutex::default() }
    }

    /// The first answer that one of its modules has, or else the last error.
    fn find<T>(&self, ask: impl Fn(&ModuleHandle) -> Result<T>) -> Result<T> {
        let none = Err(error!(ERROR_INVALID_PROGRAM_EXECUTABLE, "the program has no module"));
        self.modules.iter().fold(none, |found, module| found.or_else(|_| ask(module)))
    }

    /// Those of the application's kernels.
    fn kernel_names(&self) -> Result<Vec<String>> {
        let mut all = Vec::new();
        for module in &self.modules {
            let names = module.kernel_names()?;
            let is_variant = |name: &str| {
                name.strip_suffix(global_offset::SUFFIX)
                    .is_some_and(|of| names.iter().any(|it| it == of))
            };
            all.extend(names.iter().filter(|name| !is_variant(name)).cloned());
        }
        Ok(all)
    }
}

impl Module {
    pub(crate) fn new(
        context: &Context,
        sources: Vec<Source>,
        stage: Stage,
        parts: Vec<Part>,
    ) -> Self {
        Self(Arc::new(Code { context: Arc::clone(&context.shared), sources, stage, parts }))
    }

    /// The driver does not tell a module's device, so a foreign one counts for each.
    ///
    /// # Safety
    /// The handle is a live module of the context.
    pub(crate) unsafe fn import(context: &Context, import: Import) -> Self {
        if let Some(known) = EXPOSED.find(import.handle).map(Self) {
            known.first().inspect(|handle| handle.adopt(import));
            return known;
        }
        // SAFETY: the caller's promise.
        let handle = Arc::new(Loaded { handle: unsafe { Object::import(import) }, prints: false });
        let part = |&device| Part::new(device, vec![handle.clone()], String::new());
        Self::new(
            context,
            Vec::new(),
            Stage::Executable,
            context.devices.iter().map(part).collect(),
        )
    }

    fn first(&self) -> Option<&ModuleHandle> {
        self.0.parts.first()?.modules.first()
    }

    fn part(&self, device: Device) -> Result<&Part> {
        let found = self.0.parts.iter().find(|part| part.device.is(device));
        found.ok_or_else(|| {
            error!(ERROR_INVALID_PROGRAM_EXECUTABLE, "the program is not built for the device")
        })
    }

    pub(crate) fn is_for(&self, device: Device) -> bool {
        !self.handles(device).is_empty()
    }

    pub(crate) fn handles(&self, device: Device) -> &[ModuleHandle] {
        self.part(device).map_or(&[], |part| &part.modules)
    }

    pub(crate) fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    /// Makes each keep alive, on a device, the others and whatever those were linked to before.
    pub(crate) fn tie(modules: &[&Self], device: Device) {
        let parts = || modules.iter().filter_map(|module| module.part(device).ok());
        let all =
            Vec::from_iter(parts().flat_map(|it| [&it.modules[..], &it.linked.lock()].concat()));
        for part in parts() {
            let mut linked = part.linked.lock();
            linked.extend(all.iter().cloned());
            linked.sort_by_key(|module| module.native());
            linked.dedup_by_key(|module| module.native());
        }
    }
}

/// Intel's driver has had each of these answers for a name that a module lacks. It says
/// `UNSUPPORTED_FEATURE` unless the module was built with a flag that exports every symbol.
fn is_unknown_symbol(error: &Error) -> bool {
    matches!(
        error.status(),
        Status::ERROR_INVALID_KERNEL_NAME
            | Status::ERROR_INVALID_VALUE
            | Status::ERROR_UNSUPPORTED_FEATURE
    )
}

impl Native for Module {
    fn native(&self) -> NativeHandle {
        self.first().map_or(0, |handle| handle.native())
    }

    fn expose(&self) -> NativeHandle {
        EXPOSED.add(self.native(), &self.0)
    }
}

// SAFETY: see `LevelZero`.
unsafe impl driver::Module<LevelZero> for Module {
    fn progress(&self, device: &Device) -> Result<Progress> {
        let log = self.part(device).map(|part| part.log.clone()).unwrap_or_default();
        Ok(Progress { stage: Some(self.0.stage), built: true, log })
    }

    fn binary(&self, device: &Device) -> Result<Vec<u8>> {
        if !self.sources().is_empty() {
            return Ok(Source::encode(self.sources()));
        }
        self.part(device)?.find(|module| {
            // SAFETY: the module is live, and the places are ours.
            list(0, |size, to| unsafe { ze!(zeModuleGetNativeBinary(module.get(), size, to)) })
        })
    }

    fn kernel_names(&self) -> Result<Vec<String>> {
        self.0.parts.first().map_or(Ok(Vec::new()), Part::kernel_names)
    }

    fn kernel(&self, name: &CStr) -> Result<Kernel> {
        let create = |module: &ModuleHandle| Ok((module.create_kernel(name)?, module.clone()));
        let mut kernels = Vec::new();
        for (index, part) in self.0.parts.iter().enumerate() {
            // All devices share a foreign module.
            if index == 0 || !Arc::ptr_eq(&part.modules[0], &self.0.parts[0].modules[0]) {
                let (handle, module) = part.find(create).map_err(|error| match error.status() {
                    Status::ERROR_INVALID_KERNEL_NAME => {
                        error!(ERROR_INVALID_KERNEL_NAME, "the program has no kernel {name:?}")
                    }
                    _ => error,
                })?;
                kernels.push((part.device, handle, Some(module)));
            }
        }
        Kernel::new(&self.0.context, Some(self.clone()), kernels)
    }

    fn global(&self, device: &Device, name: &CStr) -> Result<(NonNull<u8>, usize)> {
        let missing = || error!(ERROR_INVALID_VALUE, "the program has no global variable {name:?}");
        let found = self.part(device)?.find(|module| {
            let (mut size, mut start) = (0, ptr::null_mut());
            // SAFETY: the module is live, and the places are ours.
            unsafe {
                ze!(zeModuleGetGlobalPointer(
                    module.get(),
                    name.as_ptr(),
                    &raw mut size,
                    &raw mut start
                ))
            }?;
            Ok((NonNull::new(start.cast()).ok_or_else(missing)?, size))
        });
        found.map_err(|it| if is_unknown_symbol(&it) { missing() } else { it })
    }

    fn function(&self, device: &Device, name: &CStr) -> Result<usize> {
        let part = self.part(device)?;
        let found = part.find(|module| {
            let mut address = ptr::null_mut();
            // SAFETY: the module is live, and the place is ours.
            unsafe {
                ze!(zeModuleGetFunctionPointer(module.get(), name.as_ptr(), &raw mut address))
            }?;
            Ok(address as usize)
        });
        if !found.as_ref().is_err_and(is_unknown_symbol) {
            return found;
        }
        let is_kernel = part.kernel_names()?.iter().any(|it| it.as_bytes() == name.to_bytes());
        require!(
            !is_kernel,
            ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE,
            "{name:?} is a kernel, which has no address"
        );
        fail!(ERROR_INVALID_KERNEL_NAME, "the program has no function {name:?}")
    }
}
