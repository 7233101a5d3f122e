//! A vendor's calls for virtual memory, for memory that processes share, and for pinning.

use std::ffi::{c_char, c_int};

use unirt_runtime::prelude::*;

use super::{Handle, Ordinal};

/// What names an allocation to other processes.
pub type Passport = [c_char; 64];

/// The part of [`Api`](super::Api) for the memory [`Features`](super::Features) of a device.
pub trait Addresses {
    /// The least unit of a device's physical memory, or else the recommended one.
    fn granularity(&self, device: Ordinal, least: bool) -> Result<usize>;
    /// Reserves aligned addresses, from `hint` if that is not 0 and they are free.
    fn reserve(&self, hint: usize, size: usize, align: usize) -> Result<usize>;
    /// Frees exactly what one call reserved.
    unsafe fn unreserve(&self, start: usize, size: usize) -> Result;
    /// Physical memory.
    fn create_physical(&self, device: Ordinal, size: usize, shareable: bool) -> Result<Handle>;
    /// Releases physical memory.
    unsafe fn release_physical(&self, physical: Handle) -> Result;
    /// Maps physical memory from its start, with no access for any device.
    unsafe fn map(&self, start: usize, size: usize, physical: Handle) -> Result;
    /// Undoes exactly one mapping.
    unsafe fn unmap(&self, start: usize, size: usize) -> Result;
    /// Sets what a device may do with whole mappings.
    unsafe fn protect(&self, start: usize, size: usize, device: Ordinal, to: Protection) -> Result;
    /// A new file descriptor for shareable physical memory.
    unsafe fn export_physical(&self, physical: Handle) -> Result<c_int>;
    /// The physical memory of such a descriptor, which stays the caller's.
    unsafe fn import_physical(&self, descriptor: c_int) -> Result<Handle>;

    /// Names the device memory that starts at `base`.
    unsafe fn export_memory(&self, base: usize) -> Result<Passport>;
    /// The address here of another process's device memory.
    fn open_memory(&self, passport: Passport) -> Result<usize>;
    /// Closes that.
    unsafe fn close_memory(&self, base: usize) -> Result;

    /// Pins the application's memory, and maps it for every device.
    unsafe fn register(&self, start: usize, size: usize, read_only: bool) -> Result;
    /// Where the current device finds registered memory.
    unsafe fn device_address(&self, start: usize) -> Result<usize> {
        Ok(start)
    }
    /// Undoes a registration.
    unsafe fn unregister(&self, start: usize) -> Result;
}
