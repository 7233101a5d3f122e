//! Passes a call, unchanged, to the adapter that owns its first handle.

use std::{mem::MaybeUninit, ptr};

use ur_api::*;

use crate::error::{Result, from_adapter};

/// No object lies in the first page, so a smaller handle is a stray number.
const FIRST_PAGE: usize = 4096;

/// The tables of the adapter that owns `handle`, which the caller knows as `name`.
///
/// # Safety
/// If it looks like an address, the handle's first word must be null or point at tables.
#[inline]
pub(crate) unsafe fn tables_of(name: &str, handle: impl Handle) -> Result<&'static Tables> {
    #[cold]
    fn refuse(name: &str, address: usize) -> Result<&'static Tables> {
        match address {
            0 => fail!(ERROR_INVALID_NULL_HANDLE, "{name} is null"),
            _ => fail!(ERROR_INVALID_NULL_HANDLE, "{name} ({address:#x}) is not a handle"),
        }
    }
    let word = handle.as_ptr().cast::<Option<&'static Tables>>();
    let plausible = word.addr() >= FIRST_PAGE && word.is_aligned();
    // SAFETY: the caller's promise; adapters are never unloaded.
    match plausible.then(|| unsafe { *word }).flatten() {
        Some(tables) => Ok(tables),
        None => refuse(name, word.addr()),
    }
}

unsafe fn tables_of_devices(count: u32, phDevices: *const DeviceHandle) -> Result<&'static Tables> {
    require!(phDevices);
    if count == 0 {
        fail!(ERROR_INVALID_SIZE, "DeviceCount is 0");
    }
    // SAFETY: the caller passes `count` handles.
    unsafe { tables_of("phDevices[0]", *phDevices) }
}

unsafe fn tables_of_events(
    count: u32,
    phEventWaitList: *const EventHandle,
) -> Result<&'static Tables> {
    require!(phEventWaitList);
    if count == 0 {
        fail!(ERROR_INVALID_VALUE, "numEvents is 0");
    }
    // SAFETY: the caller passes `count` handles.
    unsafe { tables_of("phEventWaitList[0]", *phEventWaitList) }
        .map_err(|_| Status::ERROR_INVALID_EVENT)
}

#[cold]
fn unsupported(function: &str) -> Result {
    fail!(ERROR_UNSUPPORTED_FEATURE, "the adapter does not implement {function}")
}

free_parameter_names!();

/// Finds the adapter from how a parameter list starts.
macro_rules! owner {
    (($native:ident: NativeHandle; $($rest:tt)*)) => { owner!(($($rest)*)) };
    (($count:ident: u32, $list:ident: *const DeviceHandle $($rest:tt)*)) => {
        tables_of_devices($count, $list)
    };
    (($count:ident: u32, $list:ident: *const EventHandle)) => { tables_of_events($count, $list) };
    (($handle:ident $($rest:tt)*)) => { tables_of(stringify!($handle), $handle) };
}

macro_rules! forward {
    // It has no handle, and goes to every adapter.
    ($field:ident urAdapterGet $($rest:tt)*) => {};
    // It always goes as its `WithArgs` form.
    ($field:ident urCommandBufferAppendKernelLaunchExp $($rest:tt)*) => {};
    ($field:ident $name:ident ($($($param:ident: $type:ty),+);*) $params:tt) => {
        #[inline]
        pub(crate) unsafe fn $name($($($param: $type),+),*) -> Result {
            // SAFETY: the caller keeps the entry point's contract, which is the adapter's too.
            unsafe {
                let tables = owner!($params)?;
                match tables.$field.$name {
                    Some(function) => from_adapter(tables, function($($($param),+),*)),
                    None => unsupported(stringify!($name)),
                }
            }
        }
    };
}

macro_rules! forward_all {
    ($($field:ident: $table:ident = $c:ident, $getter:ident { $($name:ident $params:tt)* })*) => {
        $($(forward!($field $name $params $params);)*)*
    };
}
with_entry_points!(forward_all);

/// A function such as [`urDeviceGetInfo`].
type GetInfo<H, N> = unsafe fn(H, N, usize, *mut c_void, *mut usize) -> Result;

/// Asks an adapter for a property of fixed size.
///
/// # Safety
/// `handle` must suit [`tables_of`], and `T` must be the property's type.
pub(crate) unsafe fn query<H, N, T>(get: GetInfo<H, N>, handle: H, name: N) -> Result<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller's promise; on success the adapter has written a `T`.
    unsafe {
        get(handle, name, size_of::<T>(), value.as_mut_ptr().cast(), ptr::null_mut())?;
        Ok(value.assume_init())
    }
}
