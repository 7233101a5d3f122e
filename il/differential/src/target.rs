//! The devices that are compared.
//!
//! The adapters are linked in and called through their tables. The loader's features would do the
//! same, but cargo would then turn them on for every other test of the workspace.

use std::{
    env,
    ffi::CStr,
    mem,
    path::Path,
    process::Command,
    ptr::{null, null_mut},
    sync::{LazyLock, OnceLock},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use libloading::Library;
use unirt_kits::{Kit, Rig, cache_folder, use_rocm_7};
use ur_api::*;

/// Set in the process that [`on_rocm`] starts.
const ON_ROCM: &str = "DIFFERENTIAL_ON_ROCM";

/// Calls an entry point of an [`Adapter`].
macro_rules! call {
    ($adapter:expr, $table:ident.$name:ident($($argument:expr),* $(,)?)) => {
        $adapter.check(stringify!($name), $adapter.tables.$table.$name.map(|f| f($($argument),*)))
    };
}

/// Where a kernel runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The translator and the system's C compiler.
    NativeCpu,
    /// Intel's CPU OpenCL driver: the reference.
    Intel,
    /// PoCL, for a second opinion. It has no `half`.
    Pocl,
    /// The translator's source for a GPU of this architecture, simulated with no adapter.
    Gpu(&'static str),
    /// AMD's hipRTC and HIP runtime, with the machine code for an MI300 run by an interpreter.
    Gfx942,
    /// The same for a W7900.
    Gfx1100,
}

#[derive(Clone, Copy)]
pub struct Adapter {
    pub tables: &'static Tables,
    handle: AdapterHandle,
}

/// A device with a context of its own. It lasts as long as the process.
pub struct Device {
    pub adapter: Adapter,
    pub handle: DeviceHandle,
    pub context: ContextHandle,
}

// SAFETY: UR's handles may be used from any thread.
unsafe impl Send for Device {}
// SAFETY: as above.
unsafe impl Sync for Device {}

impl Target {
    /// Those that use the translator: the CPU, and a GPU of each dialect and width.
    pub const OURS: [Self; 4] =
        [Self::NativeCpu, Self::Gpu("sm_90"), Self::Gpu("gfx90a"), Self::Gpu("gfx1100")];

    /// Those that use the translator and AMD's own compiler. They need [`on_rocm`].
    pub const ROCM: [Self; 2] = [Self::Gfx942, Self::Gfx1100];

    pub(crate) fn device(self) -> Result<&'static Device> {
        static ENVIRONMENT: LazyLock<Result<()>> = LazyLock::new(prepare_environment);
        static DEVICES: [OnceLock<Result<Device>>; 5] = [const { OnceLock::new() }; 5];
        ENVIRONMENT.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let (slot, entry, platform, number) = match self {
            Self::NativeCpu => (&DEVICES[0], &unirt_native_cpu::ADAPTER, "unirt", 0),
            Self::Intel => (&DEVICES[1], &unirt_opencl::ADAPTER, "Intel", 0),
            Self::Pocl => (&DEVICES[2], &unirt_opencl::ADAPTER, "Portable", 0),
            Self::Gfx942 => (&DEVICES[3], &unirt_hip::ADAPTER, "unirt", 0),
            Self::Gfx1100 => (&DEVICES[4], &unirt_hip::ADAPTER, "unirt", 1),
            Self::Gpu(arch) => bail!("{arch} has no adapter here"),
        };
        let device = slot.get_or_init(|| Adapter::new(entry)?.open(platform, number));
        device.as_ref().map_err(|error| anyhow!("{self:?}: {error:#}"))
    }
}

/// Runs the test of this name again, in a process that has [`Target::ROCM`] and no PoCL. The two
/// would share one LLVM library, and both register its options.
pub fn on_rocm(name: &str, test: impl FnOnce() -> Result<()>) -> Result<()> {
    if is_on_rocm() {
        return test();
    }
    run_test(name, &mut this_program_on_rocm()?)
}

/// Like [`on_rocm`], and then once more with ROCm 7's compiler.
pub fn on_each_rocm(name: &str, test: impl FnOnce() -> Result<()>) -> Result<()> {
    on_rocm(name, test)?;
    if is_on_rocm() {
        return Ok(());
    }
    let mut command = this_program_on_rocm()?;
    use_rocm_7(&mut command)?;
    run_test(name, &mut command).context("with ROCm 7's compiler")
}

fn this_program_on_rocm() -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    Rig::HipRocm.apply(command.env(ON_ROCM, "1"))?;
    Ok(command)
}

/// Has `command`, which starts this program, run one test.
pub fn run_test(name: &str, command: &mut Command) -> Result<()> {
    let done = command.args(["--exact", "--include-ignored", name]).output()?;
    let [out, errors] = [&done.stdout, &done.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(done.status.success() && out.contains(" 1 passed"), "{out}{errors}");
    Ok(())
}

fn is_on_rocm() -> bool {
    env::var_os(ON_ROCM).is_some()
}

/// Shows our OpenCL drivers and no other, and keeps what they compile out of the user's caches.
fn prepare_environment() -> Result<()> {
    let mut shown = Command::new("true");
    match is_on_rocm() {
        true => Rig::OpenClIntel.apply(&mut shown)?,
        false => Rig::apply_all(&mut shown)?,
    }
    shown.env_remove("UNIRT_ADAPTERS");
    shown.env("POCL_CACHE_DIR", cache_folder()?.join("rigs/pocl-cache"));
    shown.env("POCL_KERNEL_CACHE", "0").env("UNIRT_CACHE_SIZE", "0");
    // This process has long since read its library path, and its children have no use for that one.
    for (name, value) in shown.get_envs().filter(|(name, _)| *name != "LD_LIBRARY_PATH") {
        // SAFETY: no driver has started, so only `std` reads the environment, and it takes a lock.
        unsafe {
            match value {
                Some(value) => env::set_var(name, value),
                None => env::remove_var(name),
            }
        }
    }
    let loader = Kit::Basics.install()?.join("lib/libOpenCL.so.1");
    let driver = match is_on_rocm() {
        true => Path::new(&env::var("ROCM_PATH")?).join("lib/libamdhip64.so.6"),
        false => Kit::Pocl.install()?.join("lib/libpocl.so.2"),
    };
    // The driver goes first, since it needs its own C++ library, which is newer than the machine's.
    // The adapter finds the loader by name once it is open.
    for library in [driver, loader] {
        // SAFETY: both are pinned, and are never closed.
        mem::forget(unsafe { Library::new(library) }?);
    }
    Ok(())
}

impl Adapter {
    fn new(entry: &AdapterEntry) -> Result<Self> {
        let mut adapter = Self { tables: entry.tables, handle: AdapterHandle::NULL };
        let mut handle = AdapterHandle::NULL;
        // SAFETY: there is room for one handle.
        unsafe { call!(adapter, Adapter.urAdapterGet(1, &mut handle, null_mut())) }?;
        adapter.handle = handle;
        Ok(adapter)
    }

    /// The first or second device of the platform whose name starts so.
    fn open(self, platform: &str, number: usize) -> Result<Device> {
        let (mut platforms, mut count) = ([PlatformHandle::NULL; 2], 0);
        let (mut devices, mut context) = ([DeviceHandle::NULL; 2], ContextHandle::NULL);
        // SAFETY: the handles are the adapter's, and each place has the room that is stated.
        unsafe {
            call!(
                self,
                Platform.urPlatformGet(self.handle, 2, platforms.as_mut_ptr(), &mut count)
            )?;
            let wanted = platforms.into_iter().take(count as usize).find(|&candidate| {
                let mut name = [0_u8; 256];
                let (query, size, place) =
                    (PlatformInfo::NAME, name.len(), name.as_mut_ptr().cast());
                call!(self, Platform.urPlatformGetInfo(candidate, query, size, place, null_mut()))
                    .is_ok_and(|()| name.starts_with(platform.as_bytes()))
            });
            let wanted = wanted.context("the driver did not start")?;
            let room = devices.as_mut_ptr();
            call!(self, Device.urDeviceGet(wanted, DeviceType::ALL, 2, room, null_mut()))?;
            call!(self, Context.urContextCreate(1, &devices[number], null(), &mut context))?;
        }
        Ok(Device { adapter: self, handle: devices[number], context })
    }

    /// Turns what `function` returned into an error with the adapter's sentence.
    pub fn check(self, function: &str, status: Option<Status>) -> Result<()> {
        let status = status.with_context(|| format!("the adapter lacks {function}"))?;
        if status == Status::SUCCESS {
            return Ok(());
        }
        let (mut message, mut code) = (c"".as_ptr(), 0);
        // SAFETY: both places are ours, and the message lasts until this thread's next call.
        let message = unsafe {
            if let Some(get) = self.tables.Adapter.urAdapterGetLastError {
                get(self.handle, &mut message, &mut code);
            }
            CStr::from_ptr(message)
        };
        bail!("{function} gave {status:?}: {}", message.to_string_lossy())
    }
}
