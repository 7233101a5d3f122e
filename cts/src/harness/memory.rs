//! Buffers and USM, with blocking reads and writes.

use std::{
    marker::PhantomData,
    mem::ManuallyDrop,
    ptr::{null, null_mut},
};

use ur_api::*;

use super::{Outcome, env::Bench, owned::Owned, stand_in};

/// A number, for which any bytes are a value.
pub trait Plain: Copy + Default + PartialEq + std::fmt::Debug {}
impl Plain for u8 {}
impl Plain for i32 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for f32 {}

/// Fails before a test asks for much shared USM, even to see it refused. A driver may grant more of
/// that than the device has free, and hang it.
pub fn check_request(kind: UsmType, size: usize) -> Outcome {
    const MOST_SHARED: usize = 16 << 20;
    check!(
        kind != UsmType::SHARED || size <= MOST_SHARED,
        "{size} bytes of shared USM are too many"
    );
    Ok(())
}

/// A USM allocation of `T`s. It is freed when the bench's queue has finished.
pub struct Usm<'a, T> {
    bench: &'a Bench,
    address: usize,
    count: usize,
    element: PhantomData<T>,
}

impl Bench {
    /// A buffer with these contents.
    pub fn buffer<T: Plain>(&self, values: &[T]) -> Outcome<Owned<MemHandle>> {
        let flags = MemFlags::READ_WRITE | MemFlags::ALLOC_COPY_HOST_POINTER;
        let from =
            BufferProperties { pHost: values.as_ptr().cast_mut().cast(), ..Default::default() };
        Ok(create!(urMemBufferCreate(*self.context, flags, size_of_val(values), &from)))
    }

    /// All of a buffer, once the queue has finished.
    #[track_caller]
    pub fn read<T: Plain>(&self, buffer: MemHandle) -> Outcome<Vec<T>> {
        self.finish()?;
        stand_in::note_read();
        let count = query!(usize, urMemGetInfo(buffer, MemInfo::SIZE)) / size_of::<T>();
        let mut values = vec![T::default(); count];
        let (size, to) = (size_of_val(&*values), values.as_mut_ptr().cast());
        ok!(urEnqueueMemBufferRead(*self.queue, buffer, true, 0, size, to, 0, null(), null_mut()));
        Ok(values)
    }

    /// Ends the test as unsupported unless the device claims this kind of USM.
    pub fn needs_usm(&self, kind: UsmType) -> Outcome {
        let support = match kind {
            UsmType::HOST => DeviceInfo::USM_HOST_SUPPORT,
            UsmType::DEVICE => DeviceInfo::USM_DEVICE_SUPPORT,
            _ => DeviceInfo::USM_SINGLE_SHARED_SUPPORT,
        };
        needs!(query!(u32, urDeviceGetInfo(self.device, support)) != 0, format!("{support:?}"));
        Ok(())
    }

    /// USM for `count` values, not initialised.
    pub fn allocate<T: Plain>(&self, kind: UsmType, count: usize) -> Outcome<Usm<'_, T>> {
        self.allocate_from(UsmPoolHandle::NULL, kind, count)
    }

    /// As `allocate`, from a pool unless that is null.
    pub fn allocate_from<T: Plain>(
        &self,
        pool: UsmPoolHandle,
        kind: UsmType,
        count: usize,
    ) -> Outcome<Usm<'_, T>> {
        self.needs_usm(kind)?;
        let (context, device, size) = (*self.context, self.device, count * size_of::<T>());
        check_request(kind, size)?;
        let mut start = null_mut();
        match kind {
            UsmType::HOST => ok!(urUSMHostAlloc(context, null(), pool, size, &mut start)),
            UsmType::DEVICE => {
                ok!(urUSMDeviceAlloc(context, device, null(), pool, size, &mut start))
            }
            _ => ok!(urUSMSharedAlloc(context, device, null(), pool, size, &mut start)),
        }
        check!(!start.is_null());
        Ok(Usm { bench: self, address: start as usize, count, element: PhantomData })
    }

    /// USM with these contents.
    pub fn usm<T: Plain>(&self, kind: UsmType, values: &[T]) -> Outcome<Usm<'_, T>> {
        let usm = self.allocate(kind, values.len())?;
        let (from, size) = (values.as_ptr().cast(), size_of_val(values));
        ok!(urEnqueueUSMMemcpy(*self.queue, true, usm.at(0), from, size, 0, null(), null_mut()));
        Ok(usm)
    }
}

impl<T: Plain> Usm<'_, T> {
    /// The address of an element.
    pub fn at(&self, index: usize) -> *mut c_void {
        (self.address + index * size_of::<T>()) as *mut c_void
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.count * size_of::<T>()
    }

    /// An element of host or shared USM as it is now, with no call of the runtime.
    #[track_caller]
    pub fn peek(&self, index: usize) -> T {
        stand_in::note_read();
        assert!(index < self.count);
        // SAFETY: the element is inside the allocation, which the test made visible to the host.
        unsafe { self.at(index).cast::<T>().read_volatile() }
    }

    /// Frees it now, whatever is in flight.
    pub fn free(self) -> Outcome {
        let usm = ManuallyDrop::new(self);
        ok!(urUSMFree(*usm.bench.context, usm.at(0)));
        Ok(())
    }

    /// All of it, once the bench's queue has finished.
    #[track_caller]
    pub fn read(&self) -> Outcome<Vec<T>> {
        self.bench.finish()?;
        stand_in::note_read();
        let mut values = vec![T::default(); self.count];
        let (queue, to) = (*self.bench.queue, values.as_mut_ptr().cast());
        ok!(urEnqueueUSMMemcpy(queue, true, to, self.at(0), self.size(), 0, null(), null_mut()));
        Ok(values)
    }
}

impl<T> Drop for Usm<'_, T> {
    fn drop(&mut self) {
        let free = || -> Outcome {
            self.bench.finish()?;
            ok!(urUSMFree(*self.bench.context, self.address as *mut c_void));
            Ok(())
        };
        // The tests of USM check frees themselves.
        let _ = free();
    }
}
