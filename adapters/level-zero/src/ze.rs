//! The loader's functions, what their codes mean, and who destroys a handle.

use std::{
    ffi::*,
    ptr,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub use unirt_level_zero_sys::*;
use unirt_runtime::{
    Error, Result,
    driver::Import,
    support::library::{self, Layout},
    ur_api::{NativeHandle, Status},
};

functions!(unirt_runtime::table);

const LOADER: &str = if cfg!(windows) { "ze_loader.dll" } else { "libze_loader.so.1" };

static TABLE: OnceLock<Table> = OnceLock::new();

/// Calls a function, and gives its code. An optional one is written `f?(…)`.
macro_rules! code {
    ($name:ident($($argument:expr),* $(,)?)) => {
        code!(@ Some($crate::ze::table().$name), $($argument),*)
    };
    ($name:ident?($($argument:expr),* $(,)?)) => {
        code!(@ $crate::ze::table().$name, $($argument),*)
    };
    (@ $function:expr, $($argument:expr),*) => {
        match $function {
            _ if $crate::layer::has_ended() => $crate::ze::ZE_RESULT_ERROR_UNINITIALIZED,
            Some(function) => function($($argument),*),
            None => $crate::ze::ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
        }
    };
}

/// Likewise, and turns the code into a `Result`.
macro_rules! ze {
    ($name:ident $($call:tt)+) => { $crate::ze::check(stringify!($name), code!($name $($call)+)) };
}

/// Likewise, for a function that tells whether something has finished.
macro_rules! ready {
    ($name:ident $($call:tt)+) => {
        match code!($name $($call)+) {
            $crate::ze::ZE_RESULT_NOT_READY => Ok(false),
            code => $crate::ze::check(stringify!($name), code).map(|()| true),
        }
    };
}

/// A structure with its `stype`, these fields, and zero in the rest.
macro_rules! tagged {
    ($type:ident: $stype:ident $(, $field:ident: $value:expr)* $(,)?) => {{
        #[allow(clippy::needless_update, reason = "some uses name every field")]
        let structure = $type { stype: $stype, $($field: $value,)* ..Default::default() };
        structure
    }};
}

/// Whether the process has the loader already.
pub fn is_loaded() -> bool {
    library::already_loaded(&library::loaded(), &[LOADER]).is_some()
}

/// Opens the loader, or says why not.
pub fn load() -> std::result::Result<(), String> {
    let layout = Layout { drivers: &["/run/opengl-driver/lib"], ..Layout::default() };
    let table = library::search(&layout, &[LOADER], |file| {
        Table::of(Box::leak(Box::new(library::open(file)?)))
            .map_err(|name| format!("{file:?} has no {name}"))
    });
    let advice = "install the Level Zero loader (Debian: libze1; conda-forge: level-zero)";
    let table = table.map_err(|why| format!("{why}; {advice}"))?;
    TABLE.get_or_init(|| table);
    Ok(())
}

#[inline]
pub fn table() -> &'static Table {
    TABLE.get().expect("every object comes from a platform, and those from the loader")
}

#[inline]
pub fn check(call: &str, code: ze_result_t) -> Result {
    if code == ZE_RESULT_SUCCESS { Ok(()) } else { Err(failure(call, code)) }
}

#[cold]
fn failure(call: &str, code: ze_result_t) -> Error {
    macro_rules! meanings {
        ($($code:ident => $status:ident,)*) => {
            match code {
                $($code => (Status::$status, stringify!($code).into()),)*
                _ => (Status::ERROR_ADAPTER_SPECIFIC, format!("{code:#x}")),
            }
        };
    }
    let (status, name): (_, String) = meanings! {
        ZE_RESULT_ERROR_DEVICE_LOST => ERROR_DEVICE_LOST,
        ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET => ERROR_DEVICE_LOST,
        ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE => ERROR_DEVICE_IN_LOW_POWER_STATE,
        ZE_RESULT_ERROR_UNINITIALIZED => ERROR_UNINITIALIZED,
        ZE_RESULT_ERROR_NOT_AVAILABLE => ERROR_DEVICE_NOT_AVAILABLE,
        ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS => ERROR_DEVICE_NOT_AVAILABLE,
        ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY => ERROR_OUT_OF_HOST_MEMORY,
        ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY => ERROR_OUT_OF_DEVICE_MEMORY,
        ZE_RESULT_ERROR_UNSUPPORTED_FEATURE => ERROR_UNSUPPORTED_FEATURE,
        ZE_RESULT_ERROR_UNSUPPORTED_SIZE => ERROR_INVALID_SIZE,
        ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT => ERROR_UNSUPPORTED_ALIGNMENT,
        ZE_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT => ERROR_UNSUPPORTED_IMAGE_FORMAT,
        ZE_RESULT_ERROR_INVALID_ARGUMENT => ERROR_INVALID_VALUE,
        ZE_RESULT_ERROR_INVALID_SIZE => ERROR_INVALID_SIZE,
        ZE_RESULT_ERROR_INVALID_NULL_HANDLE => ERROR_INVALID_NULL_HANDLE,
        ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT => ERROR_INVALID_EVENT,
        ZE_RESULT_ERROR_OVERLAPPING_REGIONS => ERROR_INVALID_VALUE,
        ZE_RESULT_ERROR_MODULE_BUILD_FAILURE => ERROR_PROGRAM_BUILD_FAILURE,
        ZE_RESULT_ERROR_MODULE_LINK_FAILURE => ERROR_PROGRAM_LINK_FAILURE,
        ZE_RESULT_ERROR_INVALID_NATIVE_BINARY => ERROR_INVALID_BINARY,
        ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED => ERROR_INVALID_PROGRAM_EXECUTABLE,
        ZE_RESULT_ERROR_INVALID_GLOBAL_NAME => ERROR_INVALID_VALUE,
        ZE_RESULT_ERROR_INVALID_KERNEL_NAME => ERROR_INVALID_KERNEL_NAME,
        ZE_RESULT_ERROR_INVALID_FUNCTION_NAME => ERROR_INVALID_KERNEL_NAME,
        ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION => ERROR_INVALID_WORK_GROUP_SIZE,
        ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION => ERROR_INVALID_WORK_DIMENSION,
        ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX => ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
        ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE => ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
    };
    Error::new(status, format!("{call} failed with {name}")).with_vendor_code(code as i32)
}

/// Gets a list in two calls: for its length, then for its items, which start out as `blank`.
pub fn list<T: Clone, N: Copy + Default + TryInto<usize>>(
    blank: T,
    get: impl Fn(*mut N, *mut T) -> Result,
) -> Result<Vec<T>> {
    let mut count = N::default();
    get(&raw mut count, ptr::null_mut())?;
    let mut items = vec![blank; count.try_into().unwrap_or(0)];
    if !items.is_empty() {
        get(&raw mut count, items.as_mut_ptr())?;
        items.truncate(count.try_into().unwrap_or(0));
    }
    Ok(items)
}

/// The text up to the first NUL, if there is one.
pub fn text(characters: &[c_char]) -> String {
    let bytes = characters.iter().map(|&it| it as u8).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(bytes)).into()
}

/// A version as `ZE_MAKE_VERSION` packs it, as (major, minor).
pub fn version(packed: u32) -> (u32, u32) {
    (packed >> 16, packed & 0xffff)
}

/// A kind of object that must be destroyed.
pub trait Kind {
    fn destructor() -> Option<unsafe extern "C" fn(*mut Self) -> ze_result_t>;
}

macro_rules! kinds {
    ($($kind:ty: $destructor:ident,)*) => {$(
        impl Kind for $kind {
            fn destructor() -> Option<unsafe extern "C" fn(*mut Self) -> ze_result_t> {
                table().$destructor.into()
            }
        }
    )*};
}
kinds! {
    _ze_context_handle_t: zeContextDestroy,
    _ze_command_list_handle_t: zeCommandListDestroy,
    _ze_event_pool_handle_t: zeEventPoolDestroy,
    _ze_event_handle_t: zeEventDestroy,
    _ze_module_handle_t: zeModuleDestroy,
    _ze_module_build_log_handle_t: zeModuleBuildLogDestroy,
    _ze_kernel_handle_t: zeKernelDestroy,
    _ze_image_handle_t: zeImageDestroy,
    _ze_sampler_handle_t: zeSamplerDestroy,
}

/// A live object. If it is ours, dropping this destroys it, so no work may use it by then.
pub struct Handle<T: Kind> {
    address: NativeHandle,
    owned: AtomicBool,
    kind: std::marker::PhantomData<fn(T)>,
}

impl<T: Kind> Handle<T> {
    /// Takes what `create` writes through its argument.
    pub fn create(create: impl FnOnce(*mut *mut T) -> Result) -> Result<Self> {
        let mut handle = ptr::null_mut();
        create(&raw mut handle)?;
        // SAFETY: the driver has just made it.
        Ok(unsafe { Self::import(Import { handle: handle as NativeHandle, owned: true }) })
    }

    /// # Safety
    /// The handle is live, and of this kind.
    pub unsafe fn import(Import { handle, owned }: Import) -> Self {
        Self { address: handle, owned: owned.into(), kind: std::marker::PhantomData }
    }

    /// Notes that the application has brought this very handle, perhaps for us to keep.
    pub fn adopt(&self, import: Import) {
        self.owned.fetch_or(import.owned, Relaxed);
    }

    pub fn is_borrowed(&self) -> bool {
        !self.owned.load(Relaxed)
    }

    #[inline]
    pub fn get(&self) -> *mut T {
        self.address as *mut T
    }

    pub fn native(&self) -> NativeHandle {
        self.address
    }
}

impl<T: Kind> Drop for Handle<T> {
    fn drop(&mut self) {
        if !self.is_borrowed() && self.address != 0 {
            // SAFETY: it is ours, and unused. There is nobody to tell of a failure.
            unsafe { code!(@ T::destructor(), self.get()) };
        }
    }
}
