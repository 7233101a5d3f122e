//! The arguments that `urKernelSetArg*` has given each kernel. Adapters keep none.
//!
//! Each kernel's have a lock and a version. A launch works from its thread's own copy, and takes
//! the lock only to renew that, so it holds none while the adapter runs.

use std::{
    cell::Cell,
    ptr, slice,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use parking_lot::Mutex;
use ur_api::{ExpKernelArgProperties, ExpKernelArgType, KernelHandle};

use super::by_address::ByAddress;

/// One kernel's arguments, in the form that a launch takes.
#[derive(Default)]
struct Arguments {
    /// Sorted by index.
    list: Vec<ExpKernelArgProperties>,
    /// For each entry of `list`, the bytes that it points at if it is a value. A copy may have
    /// spare ones.
    values: Vec<Vec<u8>>,
}

// SAFETY: the only pointers that are followed lead into `values`, which changes under `&mut` alone.
unsafe impl Send for Arguments {}

impl Arguments {
    /// Where the argument of an index is, or else where it belongs.
    #[inline]
    fn position(&self, index: u32) -> Result<usize, usize> {
        match self.list.get(index as usize) {
            Some(argument) if argument.index == index => Ok(index as usize),
            _ => self.list.binary_search_by_key(&index, |argument| argument.index),
        }
    }

    /// Stores an argument at a position that exists.
    ///
    /// # Safety
    /// A value must point at `size` bytes, outside `self`.
    #[inline]
    unsafe fn put(&mut self, position: usize, mut argument: ExpKernelArgProperties) {
        if argument.r#type == ExpKernelArgType::VALUE {
            // SAFETY: the caller's promise.
            unsafe { bytes(&argument) }.clone_into(&mut self.values[position]);
            argument.value.value = self.values[position].as_ptr().cast();
        }
        self.list[position] = argument;
    }

    /// Becomes a copy, in the memory that it already has.
    fn copy_from(&mut self, other: &Self) {
        self.list.clone_from(&other.list);
        if self.values.len() < other.list.len() {
            self.values.resize(other.list.len(), Vec::new());
        }
        for (position, &argument) in other.list.iter().enumerate() {
            if argument.r#type == ExpKernelArgType::VALUE {
                // SAFETY: it points at its bytes in `other`.
                unsafe { self.put(position, argument) };
            }
        }
    }
}

/// # Safety
/// The argument is a value, and points at `size` bytes.
#[inline]
unsafe fn bytes(argument: &ExpKernelArgProperties) -> &[u8] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(argument.value.value.cast(), argument.size) }
}

/// What is kept for the address of a kernel. An application orders the setting before the launch
/// that needs it, so a relaxed load sees the new version.
#[derive(Default)]
struct Stored {
    arguments: Mutex<Arguments>,
    /// Moves on, under the lock, with each change.
    version: AtomicU64,
}

impl Stored {
    #[inline]
    fn note_change(&self) {
        self.version.store(self.version.load(Relaxed) + 1, Relaxed);
    }

    fn clear(&self, locked: &mut Arguments) {
        *locked = Arguments::default();
        self.note_change();
    }
}

static KERNELS: ByAddress<Stored> = ByAddress::new();

/// Gives a kernel an argument, in the place of any with the same index.
///
/// # Safety
/// A value must point at `size` bytes.
pub(super) unsafe fn set(kernel: KernelHandle, argument: ExpKernelArgProperties) {
    let stored = KERNELS.get_or_default(kernel.0.addr());
    let mut arguments = stored.arguments.lock();
    let position = arguments.position(argument.index).unwrap_or_else(|position| {
        arguments.list.insert(position, argument);
        arguments.values.insert(position, Vec::new());
        position
    });
    // SAFETY: the caller's promise.
    unsafe { arguments.put(position, argument) };
    stored.note_change();
}

/// Likewise, but only in the place of one that has passed all the checks that this one would get:
/// one of the same type and size, and no handle. Tells whether there was such.
///
/// # Safety
/// As for [`set`].
#[inline(always)]
pub(super) unsafe fn set_again(kernel: KernelHandle, new: ExpKernelArgProperties) -> bool {
    let Some(stored) = KERNELS.get(kernel.0.addr()) else { return false };
    let arguments = &mut *stored.arguments.lock();
    let Ok(position) = arguments.position(new.index) else { return false };
    let old = &mut arguments.list[position];
    if (old.r#type, old.size) != (new.r#type, new.size) {
        return false;
    }
    // SAFETY: the type says which member of the union is there, and the caller vouches for a value.
    unsafe {
        match new.r#type {
            ExpKernelArgType::VALUE if arguments.values[position] != bytes(&new) => {
                arguments.put(position, new)
            }
            ExpKernelArgType::POINTER if old.value.pointer != new.value.pointer => {
                old.value.pointer = new.value.pointer
            }
            ExpKernelArgType::VALUE | ExpKernelArgType::POINTER | ExpKernelArgType::LOCAL => {
                return true;
            }
            _ => return false,
        }
    }
    stored.note_change();
    true
}

/// The arguments of the kernel that a thread used last.
#[derive(Default)]
struct Snapshot {
    kernel: usize,
    version: u64,
    arguments: Arguments,
}

thread_local! {
    /// Empty while it is in use, since a callback may launch from inside a launch.
    static SNAPSHOT: Cell<Option<Box<Snapshot>>> = const { Cell::new(None) };
}

/// Whether a kernel may have any.
#[inline(always)]
pub(super) fn may_exist(kernel: KernelHandle) -> bool {
    KERNELS.get(kernel.0.addr()).is_some()
}

/// Runs `work` with a kernel's arguments as they are now.
#[inline(never)]
pub(super) fn with<T>(
    kernel: KernelHandle,
    work: impl FnOnce(&[ExpKernelArgProperties]) -> T,
) -> T {
    let snapshot = KERNELS.get(kernel.0.addr()).map(|stored| Snapshot::take(kernel, stored));
    let result = work(snapshot.as_ref().map_or(&[], |snapshot| &snapshot.arguments.list));
    if snapshot.is_some() {
        // A thread that is exiting keeps none.
        let _ = SNAPSHOT.try_with(|own| own.set(snapshot));
    }
    result
}

impl Snapshot {
    fn take(kernel: KernelHandle, stored: &Stored) -> Box<Self> {
        let mut own = SNAPSHOT.try_with(Cell::take).ok().flatten().unwrap_or_default();
        if (own.kernel, own.version) != (kernel.0.addr(), stored.version.load(Relaxed)) {
            let arguments = stored.arguments.lock();
            own.arguments.copy_from(&arguments);
            (own.kernel, own.version) = (kernel.0.addr(), stored.version.load(Relaxed));
        }
        own
    }
}

/// Drops a kernel's arguments.
pub(super) fn forget(kernel: KernelHandle) {
    if let Some(stored) = KERNELS.get(kernel.0.addr()) {
        stored.clear(&mut stored.arguments.lock());
    }
}

/// Runs `release`, and drops the kernel's arguments if `is_last` says that this ends the kernel.
pub(super) fn release<T>(
    kernel: KernelHandle,
    is_last: impl FnOnce() -> bool,
    release: impl FnOnce() -> T,
) -> T {
    if let Some(stored) = KERNELS.get(kernel.0.addr()) {
        let mut arguments = stored.arguments.lock();
        if !arguments.list.is_empty() && !is_last() {
            // Still locked, or two releases at once could each see the other's reference.
            return release();
        }
        stored.clear(&mut arguments);
    }
    release()
}

/// A list as C takes it: a count, and a pointer that is null if the count is 0.
pub(super) fn raw(list: &[ExpKernelArgProperties]) -> (u32, *const ExpKernelArgProperties) {
    (list.len() as u32, if list.is_empty() { ptr::null() } else { list.as_ptr() })
}

#[cfg(test)]
mod tests {
    use ur_api::ExpKernelArgValue;

    use super::*;

    fn kernel(address: usize) -> KernelHandle {
        KernelHandle(ptr::without_provenance_mut(address))
    }

    fn argument(bytes: &[u8]) -> ExpKernelArgProperties {
        let value = ExpKernelArgValue { value: bytes.as_ptr().cast() };
        ExpKernelArgProperties { size: bytes.len(), value, ..Default::default() }
    }

    fn set_byte(kernel: KernelHandle, byte: u8) {
        // SAFETY: the value has its size.
        unsafe { set(kernel, argument(&[byte])) };
    }

    fn first_byte(list: &[ExpKernelArgProperties]) -> Option<u8> {
        // SAFETY: these tests store only values.
        list.first().map(|argument| unsafe { bytes(argument) }[0])
    }

    #[test]
    fn a_launch_keeps_the_arguments_that_it_started_with() {
        let kernel = kernel(0x1000);
        set_byte(kernel, 1);
        with(kernel, |launch| {
            set_byte(kernel, 2);
            assert_eq!([with(kernel, first_byte), first_byte(launch)], [Some(2), Some(1)]);
        });
        assert_eq!(with(kernel, first_byte), Some(2));
    }

    #[test]
    fn arguments_go_with_the_last_reference_and_no_sooner() {
        let kernel = kernel(0x2000);
        set_byte(kernel, 1);
        release(kernel, || false, || ());
        assert_eq!(with(kernel, first_byte), Some(1));
        release(kernel, || true, || assert_eq!(with(kernel, first_byte), None));
    }

    #[test]
    fn only_an_argument_like_the_last_goes_unchecked() {
        let kernel = kernel(0x3000);
        // SAFETY: the value has its size.
        let again = |bytes: &[u8]| unsafe { set_again(kernel, argument(bytes)) };
        assert!(!again(&[1]));
        set_byte(kernel, 1);
        assert_eq!((again(&[2, 2]), with(kernel, first_byte)), (false, Some(1)));
        assert_eq!((again(&[3]), with(kernel, first_byte)), (true, Some(3)));
    }

    #[test]
    fn a_launch_with_unchanged_arguments_takes_no_lock() {
        let kernel = kernel(0x4000);
        set_byte(kernel, 1);
        with(kernel, first_byte);
        let _locked = KERNELS.get_or_default(kernel.0.addr()).arguments.lock();
        assert_eq!(with(kernel, first_byte), Some(1));
    }
}
