//! The vendor's modules, each on one device.

use unirt_rtc::{Executable, FORMAT};
use unirt_runtime::translated::Format;
use unirt_translate::gpu::Manifest;

use crate::{failure::Attachment, kernel::WITH_OFFSET, prelude::*};

/// Loads binaries on a device.
pub struct Loader(pub(crate) Device);

impl unirt_jit::Loader for Loader {
    type Code = Loaded;

    const FORMAT: Format = FORMAT;
    const BUILDS_SMALL_PROGRAMS_WHOLE: bool = true;

    fn waits(&self) -> bool {
        self.0.api.facts().loads_wait
    }

    fn load(&self, binary: &[u8]) -> Result<Loaded> {
        let gpu = self.0;
        let executable = Executable::read(binary, gpu.api.facts().dialect, &gpu.about.arch)?;
        // SAFETY: an executable holds all that the driver will read.
        let handle = gpu.with(|api| unsafe { api.load_module(&executable.image) })?;
        let mut module =
            Loaded { gpu, handle, owned: true, executable: Some(executable), failure_flag: None };
        if gpu.api.facts().traps_end_process && module.manifest().is_some() {
            module.failure_flag = Attachment::of(&module)?;
        }
        Ok(module)
    }

    fn kernel_names(code: &Loaded) -> Result<Vec<String>> {
        code.kernel_names()
    }
}

/// A module of the vendor's, on one device.
pub struct Loaded {
    pub(crate) gpu: Device,
    pub(crate) handle: Handle,
    owned: bool,
    /// Unknown for the application's own module.
    executable: Option<Executable>,
    failure_flag: Option<Attachment>,
}

impl Loaded {
    /// The application's module, which is taken to be on `gpu`.
    ///
    /// # Safety
    /// It is a module that lives as long as the result, or null for one that is unknown.
    pub(crate) unsafe fn import(gpu: Device, Import { handle, owned }: Import) -> Self {
        Self { gpu, handle, owned, executable: None, failure_flag: None }
    }

    pub(crate) fn manifest(&self) -> Option<&Manifest> {
        self.executable.as_ref()?.manifest.as_ref()
    }

    /// The size of each parameter of a native kernel, if the image tells.
    pub(crate) fn parameters(&self, name: &CStr) -> Option<Vec<usize>> {
        let kernels = self.executable.as_ref()?.native_kernels()?;
        let kernel = kernels.into_iter().find(|it| it.name.as_bytes() == name.to_bytes())?;
        Some(kernel.parameters.iter().map(|&[_, size]| size as usize).collect())
    }

    /// Asks the driver about a symbol.
    fn look_up<T>(
        &self,
        symbol: &[u8],
        ask: impl FnOnce(&CStr) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        match CString::new(symbol) {
            Ok(symbol) if self.handle != 0 => self.gpu.with(|_| ask(&symbol)),
            _ => Ok(None),
        }
    }

    pub(crate) fn function(&self, symbol: &[u8]) -> Result<Option<Handle>> {
        // SAFETY: the module is live.
        self.look_up(symbol, |symbol| unsafe { self.gpu.api.function(self.handle, symbol) })
    }

    /// The address and size of the variable with this symbol.
    pub(crate) fn variable(&self, symbol: &[u8]) -> Result<Option<(usize, usize)>> {
        // SAFETY: the module is live.
        self.look_up(symbol, |symbol| unsafe { self.gpu.api.global(self.handle, symbol) })
    }

    pub(crate) fn global(&self, name: &[u8]) -> Result<Option<(usize, usize)>> {
        let Some(manifest) = self.manifest() else { return self.variable(name) };
        let Some(global) = manifest.globals.iter().find(|it| it.name.as_bytes() == name) else {
            return Ok(None);
        };
        let found = self.variable(global.symbol.as_bytes())?;
        Ok(found.map(|(address, size)| (address, size.min(global.size as usize))))
    }

    /// The kernels of a native image, with the compiler's variants. None if nothing tells.
    fn native_names(&self) -> Result<Option<Vec<String>>> {
        if let Some(kernels) = self.executable.as_ref().and_then(|it| it.native_kernels()) {
            return Ok(Some(kernels.into_iter().map(|kernel| kernel.name).collect()));
        }
        // SAFETY: the module is live, and so are its functions.
        self.gpu.with(|api| unsafe {
            let Some(functions) = api.functions(self.handle)? else { return Ok(None) };
            let name = |it| Ok(api.name_of(it)?.map(|name| name.to_string_lossy().into()));
            functions.into_iter().map(name).collect()
        })
    }

    fn kernel_names(&self) -> Result<Vec<String>> {
        if let Some(manifest) = self.manifest() {
            return Ok(manifest.kernels.iter().map(|kernel| kernel.name.clone()).collect());
        }
        let Some(names) = self.native_names()? else {
            fail!(ERROR_UNSUPPORTED_ENUMERATION, "the driver cannot list a native image's kernels")
        };
        let is_variant = |name: &str| {
            name.strip_suffix(WITH_OFFSET).is_some_and(|plain| names.iter().any(|it| it == plain))
        };
        Ok(names.iter().filter(|name| !is_variant(name)).cloned().collect())
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: it is ours, and the runtime drops only idle modules.
            self.gpu.discard(|api| unsafe { api.unload_module(self.handle) });
        }
    }
}
