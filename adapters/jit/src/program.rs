//! A program on one device: the units that have been loaded so far.

use parking_lot::Mutex;
use unirt_runtime::{prelude::*, translated::Format};
use unirt_translate::{Refusal, Unit};

use crate::{Builder, binary, builder::failure, memo::Memo};

/// The bytes of SPIR-V that a GPU's compiler takes about a second for.
const SMALL: usize = 96 << 10;

/// Puts binaries on one device.
pub trait Loader {
    /// A loaded binary.
    type Code;

    /// The format of the adapter's own binaries.
    const FORMAT: Format;

    /// Whether a small program is better built at once: the compiler is slow to start, or a later
    /// load would [wait](Self::waits).
    const BUILDS_SMALL_PROGRAMS_WHOLE: bool;

    /// Whether a load may wait for all the work that the device has been given.
    fn waits(&self) -> bool {
        false
    }

    /// Checks and loads an executable's binary.
    fn load(&self, binary: &[u8]) -> Result<Self::Code>;

    /// The kernels that code has.
    fn kernel_names(code: &Self::Code) -> Result<Vec<String>>;
}

/// A loaded unit of several kernels, which has the program's variables.
struct Shared<C> {
    code: Arc<C>,
    refusals: Vec<Refusal>,
    /// Whether it is the whole program.
    is_whole: bool,
}

/// An executable program. Its code stays loaded for as long as it lives, since a kernel may leave
/// the address of a constant for another.
pub struct Program<L: Loader> {
    /// The device.
    pub loader: L,
    origin: Origin,
    shared: OnceLock<Shared<L::Code>>,
    /// Held while `shared` is made.
    making: Mutex<()>,
    kernels: Memo<Unit, Arc<L::Code>>,
    /// Set once all kernels have been loaded ahead of their use, or that has been tried.
    preloaded: OnceLock<()>,
}

enum Origin {
    Spirv(Arc<Builder>),
    Binary(Vec<u8>),
    /// The application loaded it.
    Imported,
}

impl<L: Loader> Program<L> {
    fn new(loader: L, origin: Origin, shared: OnceLock<Shared<L::Code>>) -> Self {
        let (making, kernels, preloaded) = Default::default();
        Self { loader, origin, shared, making, kernels, preloaded }
    }

    /// A program of which nothing is built yet, unless it is small and better built whole.
    pub fn of_spirv(loader: L, builder: Arc<Builder>) -> Result<Self> {
        let is_eager = L::BUILDS_SMALL_PROGRAMS_WHOLE && builder.size <= SMALL;
        let program = Self::new(loader, Origin::Spirv(builder), OnceLock::new());
        // If the compiler refuses one kernel, the others can still be built one by one.
        match is_eager.then(|| program.shared(&Unit::All)) {
            Some(Err(error)) if !is_build_failure(&error) => Err(error),
            _ => Ok(program),
        }
    }

    /// Checks and loads the binary of a whole program.
    pub fn of_binary(loader: L, binary: &[u8]) -> Result<Self> {
        let shared = Self::load_shared(&loader, binary, true)?;
        Ok(Self::new(loader, Origin::Binary(binary.into()), shared.into()))
    }

    /// A program of the application's own code.
    pub fn of_code(loader: L, code: L::Code) -> Self {
        let shared = Shared { code: code.into(), refusals: Vec::new(), is_whole: true };
        Self::new(loader, Origin::Imported, shared.into())
    }

    fn load_shared(loader: &L, bytes: &[u8], is_whole: bool) -> Result<Shared<L::Code>> {
        let (binary, refusals) = binary::split(L::FORMAT, bytes)?;
        Ok(Shared { code: loader.load(binary)?.into(), refusals, is_whole })
    }

    /// What builds more of it, unless all is loaded.
    fn builder(&self) -> Option<&Builder> {
        match &self.origin {
            Origin::Spirv(builder) if !self.shared.get().is_some_and(|it| it.is_whole) => {
                Some(builder)
            }
            _ => None,
        }
    }

    /// The unit that has the variables. If none is loaded yet, that will be `unit`.
    fn shared(&self, unit: &Unit) -> Result<&Shared<L::Code>> {
        let _making = self.shared.get().is_none().then(|| self.making.lock());
        match (self.shared.get(), &self.origin) {
            (Some(shared), _) => Ok(shared),
            (None, Origin::Spirv(builder)) => {
                let load = |it: &Arc<[u8]>| Self::load_shared(&self.loader, it, *unit == Unit::All);
                let shared = builder.load(unit, load)?;
                Ok(self.shared.get_or_init(|| shared))
            }
            (None, _) => unreachable!("any other program starts with its code"),
        }
    }

    fn load_kernel(&self, builder: &Builder, unit: &Unit) -> Result<Arc<L::Code>> {
        self.kernels
            .get(unit, || builder.load(unit, |binary| self.loader.load(binary).map(Arc::new)))
    }

    /// If `kernel` may wait for another, whose load would wait for it in turn, loads them all now.
    /// What fails here fails again for whoever needs it.
    fn preload_for(&self, kernel: &str) {
        let is_due = self.loader.waits() && self.preloaded.get().is_none();
        if let Some(builder) = self.builder().filter(|it| is_due && it.may_wait(kernel)) {
            let load = |name| _ = self.find(name);
            self.preloaded.get_or_init(|| builder.linked.kernels().for_each(load));
        }
    }

    /// The code that has a kernel, if any has. It is built if need be.
    pub fn kernel(&self, name: &CStr) -> Result<Arc<L::Code>> {
        let name = name.to_string_lossy();
        self.preload_for(&name);
        self.find(&name).inspect_err(show)
    }

    fn find(&self, name: &str) -> Result<Arc<L::Code>> {
        if let Some(builder) = self.builder() {
            let exists = builder.linked.has_kernel(name);
            require!(exists, ERROR_INVALID_KERNEL_NAME, "the program has no kernel {name:?}");
            let unit = builder.unit_of(name)?;
            if unit != Unit::Globals {
                return self.load_kernel(builder, &unit);
            }
        }
        let Shared { code, refusals, .. } = self.shared(&Unit::Globals)?;
        match refusals.iter().find(|refusal| refusal.kernel == name) {
            Some(refusal) => Err(failure(refusal.reason.clone())),
            None => Ok(code.clone()),
        }
    }

    /// Whether code has several kernels, each with all the variants that it will ever have.
    pub fn is_shared(&self, code: &Arc<L::Code>) -> bool {
        self.shared.get().is_some_and(|shared| Arc::ptr_eq(&shared.code, code))
    }

    /// The wide variant of a kernel whose code [is not shared](Self::is_shared).
    pub fn wide_kernel(&self, name: &CStr) -> Result<Arc<L::Code>> {
        let Origin::Spirv(builder) = &self.origin else { return self.kernel(name) };
        self.load_kernel(builder, &Unit::WideKernel(name.to_string_lossy().into()))
            .inspect_err(show)
    }

    /// The code that has the variables.
    pub fn globals(&self) -> Result<&Arc<L::Code>> {
        Ok(&self.shared(&Unit::Globals).inspect_err(show)?.code)
    }

    /// The code that stands for the program outside: all of it, unless the variables are in use
    /// already.
    pub fn representative(&self) -> Result<&Arc<L::Code>> {
        Ok(&self.shared(&Unit::All)?.code)
    }

    /// Its kernels, built or not.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        if let Origin::Spirv(builder) = &self.origin {
            return Ok(builder.linked.kernels().map(String::from).collect());
        }
        let Shared { code, refusals, .. } = self.shared(&Unit::All)?;
        let mut names = L::kernel_names(code)?;
        names.extend(refusals.iter().map(|refusal| refusal.kernel.clone()));
        Ok(names)
    }

    /// The binary of all its kernels, which needs no compiler to load.
    pub fn binary(&self) -> Result<Vec<u8>> {
        match &self.origin {
            Origin::Spirv(builder) => builder.load(&Unit::All, |binary| Ok(binary.to_vec())),
            Origin::Binary(binary) => Ok(binary.clone()),
            Origin::Imported => {
                fail!(ERROR_UNSUPPORTED_ENUMERATION, "a native module gives no binary back")
            }
        }
    }
}

fn is_build_failure(error: &Error) -> bool {
    error.status() == Status::ERROR_PROGRAM_BUILD_FAILURE
}

/// libsycl shows only an error's code, so its user is told of a failed build directly.
fn show(error: &Error) {
    if is_build_failure(error) && unirt_runtime::sycl::folder().is_some() {
        unirt_settings::warn(error);
    }
}
