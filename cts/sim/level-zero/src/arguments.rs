//! What the API's pointers become: arrays, and structures with chains of extensions.
//!
//! Whoever makes one with `from_c` promises that it is as the specification asks, and so that an
//! array is as long as the count that comes with it.

use std::ffi::{CStr, c_char, c_void};
use std::{mem, slice};

use unirt_sim_engine::{copy_text, from_c};

use crate::abi::*;
use crate::driver;
use crate::error::{Code, Result, require};

pub type Out<T> = unirt_sim_engine::Out<T, Code>;

/// An array of the caller's, whose length is given apart.
#[derive(Clone, Copy)]
pub struct Array<T>(*mut T);

/// A structure of the caller's that opens with `stype` and `pNext`.
#[derive(Clone, Copy)]
pub struct Struct<T>(*mut T);

from_c! {
    [T] pointer: *mut T => Array<T> = Array(pointer);
    [T] pointer: *const T => Array<T> = Array(pointer.cast_mut());
    [T] pointer: *mut T => Struct<T> = Struct(pointer);
    [T] pointer: *const T => Struct<T> = Struct(pointer.cast_mut());
}

impl<T: Copy> Array<T> {
    /// An array that a [`Struct`] points at.
    pub fn within(pointer: *const T) -> Self {
        Self(pointer.cast_mut())
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn read(self, count: usize) -> Result<Vec<T>> {
        require!(count == 0 || !self.is_null(), Null, "an array of {count} is null");
        // SAFETY: the promise of this module.
        Ok((0..count).map(|index| unsafe { self.0.add(index).read_unaligned() }).collect())
    }

    /// Answers a query for a list: with its length if the count is 0 or the array null, and
    /// otherwise with as many items as there is room for.
    pub fn list(self, count: Out<u32>, items: &[T]) -> Result {
        // SAFETY: the promise of this module.
        self.answer(count, items, |place, item| unsafe { place.write(item) })
    }

    /// As [`Self::list`], for items that are each a [`Struct`].
    pub fn list_structs(self, count: Out<u32>, items: &[T]) -> Result {
        self.answer(count, items, |place, item| Struct(place).overwrite(item))
    }

    /// Its items, which are structures. A null array has none.
    pub fn structs(self, count: u32) -> impl Iterator<Item = Struct<T>> {
        let count = if self.is_null() { 0 } else { count as usize };
        (0..count).map(move |index| Struct(self.0.wrapping_add(index)))
    }

    fn answer(self, count: Out<u32>, items: &[T], put: impl Fn(*mut T, T)) -> Result {
        let room = count.get()? as usize;
        if room == 0 || self.is_null() {
            return count.put(items.len() as u32);
        }
        (0..room).zip(items).for_each(|(index, item)| put(self.0.wrapping_add(index), *item));
        count.put(room.min(items.len()) as u32)
    }

    /// Answers a query for bytes: with their number if the array is null, and otherwise with them.
    pub fn give(self, size: Out<usize>, bytes: &[u8]) -> Result {
        if !self.is_null() {
            let room = size.get()?;
            require!(room >= bytes.len(), Size, "{room} bytes are too few for {}", bytes.len());
            // SAFETY: the promise of this module.
            unsafe { slice::from_raw_parts_mut(self.0.cast(), bytes.len()) }.copy_from_slice(bytes);
        }
        size.put(bytes.len())
    }
}

impl Array<c_char> {
    /// The text, which is empty for a null pointer.
    pub fn text(&self) -> &CStr {
        // SAFETY: the promise of this module.
        if self.is_null() { c"" } else { unsafe { CStr::from_ptr(self.0) } }
    }
}

/// The bytes at a pointer that a call was given with their number.
pub fn bytes(at: *const c_void, size: usize) -> Result<Vec<u8>> {
    require!(!at.is_null(), Null, "{size} bytes are at a null pointer");
    // SAFETY: the promise of this module.
    Ok(unsafe { slice::from_raw_parts(at.cast(), size) }.to_vec())
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Header {
    stype: u32,
    next: *mut Header,
}

impl<T: Copy> Struct<T> {
    pub fn read(self) -> Result<T> {
        require!(!self.0.is_null(), Null, "a structure is null");
        // SAFETY: the promise of this module.
        Ok(unsafe { *self.0 })
    }

    /// Fills it in, but for its header. What `set` leaves alone is zero.
    pub fn write(self, set: impl FnOnce(&mut T)) -> Result {
        require!(!self.0.is_null(), Null, "the place for the answer is null");
        self.overwrite(built(set));
        Ok(())
    }

    fn overwrite(self, value: T) {
        // SAFETY: the promise of this module.
        unsafe {
            let header = *self.0.cast::<Header>();
            *self.0 = value;
            *self.0.cast() = header;
        }
    }

    /// The extension of a type in its chain.
    fn find<E: Extension>(self) -> Option<Struct<E>> {
        let mut link = self.0.cast::<Header>();
        // SAFETY: the promise of this module.
        while let Some(header) = unsafe { link.as_ref() } {
            if header.stype == E::STYPE {
                return Some(Struct(link.cast()));
            }
            link = header.next;
        }
        None
    }

    /// An extension that asks for something, which an older driver would not do.
    pub fn request<E: Extension>(self) -> Result<Option<E>> {
        let (found, name) = (self.find::<E>(), E::NAME);
        require!(found.is_none() || driver::is_new(), Unsupported, "this driver has no {name}");
        found.map(Struct::read).transpose()
    }

    /// Fills in an extension, if it is in the chain. An older driver leaves it alone.
    pub fn extend<E: Extension>(self, set: impl FnOnce(&mut E)) {
        if let Some(extension) = self.find().filter(|_| driver::is_new()) {
            extension.overwrite(built(set));
        }
    }
}

/// One of the API's structures, zero but for what `set` does.
pub fn built<T: Copy>(set: impl FnOnce(&mut T)) -> T {
    // SAFETY: they hold only numbers and raw pointers.
    let mut value = unsafe { mem::zeroed() };
    set(&mut value);
    value
}

/// A name, as the API's structures hold it.
pub fn name(text: &str) -> [c_char; 256] {
    built(|array: &mut [c_char; 256]| copy_text(array, text))
}

/// A structure that may be in a chain.
pub trait Extension: Copy {
    const STYPE: u32;
    const NAME: &str;
}

macro_rules! extensions {
    ($($type:ty = $stype:ident;)*) => {$(
        impl Extension for $type {
            const STYPE: u32 = $stype;
            const NAME: &str = stringify!($type);
        }
    )*};
}

/// `ze_external_memmap_sysmem_ext_desc_t`, which is newer than the headers of the bindings.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SystemMemory {
    header: Header,
    pub start: usize,
    pub size: usize,
}

const SYSTEM_MEMORY: u32 = 0x0002_0037;

extensions! {
    SystemMemory = SYSTEM_MEMORY;
    ze_device_ip_version_ext_t = ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT;
    ze_device_memory_ext_properties_t = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_EXT_PROPERTIES;
    ze_driver_memory_free_ext_properties_t = ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES;
    ze_event_pool_counter_based_exp_desc_t = ZE_STRUCTURE_TYPE_COUNTER_BASED_EVENT_POOL_EXP_DESC;
    ze_float_atomic_ext_properties_t = ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES;
    ze_kernel_max_group_size_properties_ext_t = ZE_STRUCTURE_TYPE_KERNEL_MAX_GROUP_SIZE_EXT_PROPERTIES;
    ze_kernel_preferred_group_size_properties_t = ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES;
    ze_module_program_exp_desc_t = ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC;
    ze_relaxed_allocation_limits_exp_desc_t = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC;
}
