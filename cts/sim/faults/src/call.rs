//! Calls that may fail, as long as they say why, and handles that are released whatever happens.

use std::ops::Deref;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::{ffi::CStr, ptr};

use unirt_loader::*;
use ur_api::*;

/// A call has failed cleanly, and that has been printed.
pub struct Failed;

pub type Outcome<T = ()> = Result<T, Failed>;

/// Calls an entry point.
macro_rules! ur {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        // SAFETY: the workload is a correct program, whose host memory outlives its commands.
        let status = unsafe { unirt_loader::$function($($argument),*) };
        $crate::call::judge(stringify!($function), status)
    }};
}

/// Calls an entry point whose last argument, left out here, is the place for its answer.
macro_rules! get {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut answer = Default::default();
        ur!($function($($argument,)* &mut answer))?;
        answer
    }};
}

/// As `get!`, for a handle that must be released.
macro_rules! create {
    ($($call:tt)*) => { $crate::call::Owned(get!($($call)*)) };
}

/// Calls a `Get*Info` entry point, with its last three arguments left out.
macro_rules! query {
    ($type:ty, $function:ident($($argument:expr),*)) => {{
        let mut value = <$type>::default();
        ur!($function($($argument,)* size_of::<$type>(), (&raw mut value).cast(), null_mut()))?;
        value
    }};
}

/// Calls an entry point that lists handles, with its last three arguments left out.
macro_rules! list {
    ($function:ident($($argument:expr),*)) => {{
        let count: u32 = get!($function($($argument,)* 0, null_mut()));
        let mut handles = vec![Default::default(); count as usize];
        if count > 0 {
            ur!($function($($argument,)* count, handles.as_mut_ptr(), null_mut()))?;
        }
        handles
    }};
}

/// Whose errors are read.
pub static ADAPTER: OnceLock<AdapterHandle> = OnceLock::new();

/// Prints a failure. Panics if it has no sentence of its own.
pub fn judge(function: &str, status: Status) -> Outcome {
    if status == Status::SUCCESS {
        return Ok(());
    }
    let adapter = *ADAPTER.get().expect("no driver is called before there is an adapter");
    let last_error = || {
        let mut text = ptr::null();
        // SAFETY: the adapter is live, and gives null or a C string.
        unsafe {
            urAdapterGetLastError(adapter, &mut text, &mut 0);
            if text.is_null() { c"" } else { CStr::from_ptr(text) }.to_string_lossy().into_owned()
        }
    };
    let sentence = last_error();
    // A sentence stays until the next. This one takes its place, so that it cannot serve twice.
    // SAFETY: only a size is asked for.
    unsafe { urAdapterGetInfo(adapter, AdapterInfo(999), 0, null_mut(), &mut 0) };
    assert!(!sentence.is_empty() && sentence != last_error(), "{function} gave a bare {status:?}");
    assert!(!sentence.contains("panic"), "{function} gave {status:?}: {sentence}");
    println!("{function} gave {status:?}: {sentence}");
    Err(Failed)
}

/// Something that is given back.
pub trait Release: Copy {
    fn release(self) -> Outcome;
}

macro_rules! releases {
    ($($type:ty: $function:ident,)*) => {$(
        impl Release for $type {
            fn release(self) -> Outcome {
                ur!($function(self))
            }
        }
    )*};
}

releases! {
    ContextHandle: urContextRelease,
    DeviceHandle: urDeviceRelease,
    EventHandle: urEventRelease,
    ExpCommandBufferHandle: urCommandBufferReleaseExp,
    KernelHandle: urKernelRelease,
    MemHandle: urMemRelease,
    PhysicalMemHandle: urPhysicalMemRelease,
    ProgramHandle: urProgramRelease,
    QueueHandle: urQueueRelease,
    SamplerHandle: urSamplerRelease,
}

/// A USM allocation.
#[derive(Clone, Copy)]
pub struct Usm {
    pub context: ContextHandle,
    pub start: *mut c_void,
}

impl Release for Usm {
    fn release(self) -> Outcome {
        ur!(urUSMFree(self.context, self.start))
    }
}

/// Undoes something when it is dropped.
pub struct Undo<F: Fn() -> Outcome>(pub F);

impl<F: Fn() -> Outcome> Drop for Undo<F> {
    fn drop(&mut self) {
        let _ = self.0();
    }
}

/// Releases what it holds when it is dropped.
pub struct Owned<T: Release>(pub T);

impl<T: Release> Deref for Owned<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Release> Drop for Owned<T> {
    fn drop(&mut self) {
        let _ = self.0.release();
    }
}
