//! Asks one adapter for its devices, through the loader's C ABI. This runs driver code, so only
//! the probe's child process calls it.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr::{null, null_mut};

use anyhow::{Context, Result, ensure};
use unirt_system::Library;
use ur_api::*;

use crate::report::{Adapter, Device};

/// Calls an entry point, with the signature that it has in its dispatch table.
macro_rules! call {
    ($loader:expr, $table:ident.$name:ident($($argument:expr),*)) => {{
        let function = $loader.symbol(stringify!($name), |table: $table| table.$name)?;
        check(stringify!($name), function($($argument),*))
    }};
}

/// The report on the adapter in `library`, which is the only one that the loader will load.
pub fn adapter(name: &str, library: &Path, loader: &Path) -> Result<Adapter> {
    // The loader passes over an adapter that it cannot open; this keeps the reason.
    open(library)?;
    let loader = Loader(open(loader)?);
    let adapter = loader.start()?;
    let platforms = loader.platforms(adapter);
    let mut problems = Vec::from_iter(loader.last_error(adapter));
    let mut devices = Vec::new();
    let mut found = 0;
    let mut note = |error: anyhow::Error| {
        let detail = loader.last_error(adapter);
        problems.push(detail.map_or(format!("{error}"), |detail| format!("{error}: {detail}")));
    };
    for platform in platforms.map_err(&mut note).unwrap_or_default() {
        for device in loader.devices(platform).map_err(&mut note).unwrap_or_default() {
            let described = loader.describe(platform, device, format!("{name}:{found}"));
            devices.extend(described.map_err(&mut note));
            found += 1;
        }
    }
    if devices.is_empty() && problems.is_empty() {
        problems.push("the driver reports no devices".to_owned());
    }
    let problem = (!problems.is_empty()).then(|| problems.join("\n"));
    Ok(Adapter { name: name.to_owned(), devices, problem })
}

/// Libraries stay open: a driver's threads may still be running in them.
fn open(path: &Path) -> Result<ManuallyDrop<Library>> {
    // SAFETY: this is one of unirt's own libraries, and a crash ends only the probe.
    Ok(ManuallyDrop::new(unsafe { unirt_system::open(path) }?))
}

fn check(function: &str, status: Status) -> Result<()> {
    ensure!(status == Status::SUCCESS, "{function} returned {status:?}");
    Ok(())
}

/// Gets a list in UR's way: its length, then its items.
fn list<T: Default + Clone>(get: impl Fn(u32, *mut T, *mut u32) -> Result<()>) -> Result<Vec<T>> {
    let mut count = 0;
    get(0, null_mut(), &mut count)?;
    let mut items = vec![T::default(); count as usize];
    if count > 0 {
        get(count, items.as_mut_ptr(), null_mut())?;
    }
    Ok(items)
}

/// Gets a property in UR's way: its size, then its bytes.
fn property(get: impl Fn(usize, *mut c_void, *mut usize) -> Result<()>) -> Result<Vec<u8>> {
    let mut size = 0;
    get(0, null_mut(), &mut size)?;
    let mut bytes = vec![0; size];
    if size > 0 {
        get(size, bytes.as_mut_ptr().cast(), null_mut())?;
    }
    Ok(bytes)
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().to_owned()
}

fn number<const SIZE: usize>(bytes: Vec<u8>) -> Result<[u8; SIZE]> {
    bytes.try_into().ok().context("a device property has the wrong size")
}

struct Loader(ManuallyDrop<Library>);

impl Loader {
    /// # Safety
    /// `_entry` gives a value of the function's type. It is never called.
    unsafe fn symbol<T, F: Copy>(&self, name: &str, _entry: fn(T) -> Option<F>) -> Result<F> {
        // SAFETY: the caller's promise; the library is never closed.
        Ok(*unsafe { self.0.get(name.as_bytes()) }?)
    }

    fn start(&self) -> Result<AdapterHandle> {
        type Init = unsafe extern "C" fn(DeviceInitFlags, LoaderConfigHandle) -> Status;
        // SAFETY: that is its signature, and the configuration is optional.
        check("urLoaderInit", unsafe {
            self.0.get::<Init>(b"urLoaderInit")?(DeviceInitFlags::EMPTY, LoaderConfigHandle::NULL)
        })?;
        // SAFETY: `list` passes room for `n` items.
        let adapters = list(|n, items, count| unsafe {
            call!(self, AdapterTable.urAdapterGet(n, items, count))
        })?;
        adapters.first().copied().context("the loader did not accept the adapter")
    }

    fn platforms(&self, adapter: AdapterHandle) -> Result<Vec<PlatformHandle>> {
        // SAFETY: `list` passes room for `n` items.
        list(|n, items, count| unsafe {
            call!(self, PlatformTable.urPlatformGet(adapter, n, items, count))
        })
    }

    fn devices(&self, platform: PlatformHandle) -> Result<Vec<DeviceHandle>> {
        // SAFETY: `list` passes room for `n` items.
        list(|n, items, count| unsafe {
            call!(self, DeviceTable.urDeviceGet(platform, DeviceType::ALL, n, items, count))
        })
    }

    fn last_error(&self, adapter: AdapterHandle) -> Option<String> {
        let (mut message, mut code) = (null(), 0);
        // SAFETY: both outputs are writable, and the message lasts until this thread's next call.
        unsafe {
            // The status may be the stored error's own code, so only the message counts.
            let get =
                self.symbol("urAdapterGetLastError", |t: AdapterTable| t.urAdapterGetLastError);
            get.ok()?(adapter, &mut message, &mut code);
            let message =
                message.as_ref().map(|start| text(CStr::from_ptr(start).to_bytes().into()));
            message.filter(|message| !message.is_empty())
        }
    }

    fn describe(
        &self,
        platform: PlatformHandle,
        device: DeviceHandle,
        id: String,
    ) -> Result<Device> {
        let info = |query| {
            // SAFETY: `property` passes room for `n` bytes.
            property(|n, value, size| unsafe {
                call!(self, DeviceTable.urDeviceGetInfo(device, query, n, value, size))
            })
        };
        // SAFETY: as above.
        let platform = property(|n, value, size| unsafe {
            call!(
                self,
                PlatformTable.urPlatformGetInfo(platform, PlatformInfo::NAME, n, value, size)
            )
        })?;
        let kind = u32::from_ne_bytes(number(info(DeviceInfo::TYPE)?)?);
        let kind = DeviceType::MEMBERS.iter().find(|member| member.1 == kind);
        let formats = info(DeviceInfo::IL_VERSION).map(text).unwrap_or_default();
        let takes = |format| formats.split_whitespace().any(|it| it.starts_with(format));
        Ok(Device {
            id,
            name: text(info(DeviceInfo::NAME)?),
            kind: kind.map_or("unknown", |member| member.0).to_lowercase(),
            vendor: text(info(DeviceInfo::VENDOR)?),
            platform: text(platform),
            driver_version: text(info(DeviceInfo::DRIVER_VERSION)?),
            compute_units: u32::from_ne_bytes(number(info(DeviceInfo::MAX_COMPUTE_UNITS)?)?),
            memory_bytes: u64::from_ne_bytes(number(info(DeviceInfo::GLOBAL_MEM_SIZE)?)?),
            shaders_only: takes("Vulkan-SPIR-V") && !takes("SPIR-V"),
        })
    }
}
