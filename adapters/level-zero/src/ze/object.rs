//! Who destroys an object of the driver.

use unirt_level_zero_sys::*;
use unirt_runtime::prelude::*;

use super::table;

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
    _ze_command_queue_handle_t: zeCommandQueueDestroy,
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
pub struct Object<T: Kind> {
    address: NativeHandle,
    owned: AtomicBool,
    kind: std::marker::PhantomData<fn(T)>,
}

impl<T: Kind> Object<T> {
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

impl<T: Kind> Drop for Object<T> {
    fn drop(&mut self) {
        if !self.is_borrowed() && self.address != 0 {
            // SAFETY: it is ours, and unused. There is nobody to tell of a failure.
            unsafe { code!(@ T::destructor(), self.get()) };
        }
    }
}
