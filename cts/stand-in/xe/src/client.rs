//! An open render node, and the requests that it serves.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fs::File;
use std::os::fd::{BorrowedFd, IntoRawFd};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, slice};

use crate::buffer::{Buffer, PAGE_SIZE};
use crate::model::Card;
use crate::queue::{Batch, Queue, UserFence};
use crate::uapi::{self, request};
use crate::vm::{Pages, Vm};
use crate::{Errno, INVALID, NOT_FOUND, Result, clock, control, lock, query};

/// An offset for `mmap` has the buffer's handle above this many bits.
const OFFSET_BITS: u32 = 38;

pub struct Client {
    card: &'static Card,
    buffers: Mutex<Table<Arc<Buffer>>>,
    vms: Mutex<Table<Arc<Vm>>>,
    queues: Mutex<Table<Queue>>,
}

/// Objects by their handles, of which none is given twice.
struct Table<T> {
    objects: BTreeMap<u32, T>,
    last_handle: u32,
}

impl<T> Table<T> {
    fn new() -> Mutex<Self> {
        Mutex::new(Self { objects: BTreeMap::new(), last_handle: 0 })
    }

    fn add(&mut self, object: T) -> u32 {
        self.last_handle += 1;
        self.objects.insert(self.last_handle, object);
        self.last_handle
    }

    fn get(&mut self, handle: u32) -> Result<&mut T> {
        self.objects.get_mut(&handle).ok_or(NOT_FOUND)
    }

    fn remove(&mut self, handle: u32) -> Result {
        self.objects.remove(&handle).map(drop).ok_or(NOT_FOUND)
    }
}

impl Client {
    pub fn new(card: &'static Card) -> Self {
        Self { card, buffers: Table::new(), vms: Table::new(), queues: Table::new() }
    }

    /// # Safety
    /// `argument` is the structure of the request, and each pointer in it is valid.
    pub unsafe fn ioctl(&self, number: u8, argument: *mut c_void) -> Result {
        // SAFETY: the caller passes the request's structure, with valid pointers.
        unsafe {
            match number {
                request::VERSION => version(&mut *argument.cast()),
                request::DEVICE_QUERY => self.query(&mut *argument.cast()),
                request::GEM_CREATE => self.create_buffer(&mut *argument.cast()),
                request::GEM_CLOSE => lock(&self.buffers).remove(*argument.cast()),
                request::GEM_MMAP_OFFSET => self.mmap_offset(&mut *argument.cast()),
                request::PRIME_HANDLE_TO_FD => self.export(&mut *argument.cast()),
                request::PRIME_FD_TO_HANDLE => self.import(&mut *argument.cast()),
                request::VM_CREATE => self.create_vm(&mut *argument.cast()),
                request::VM_DESTROY => lock(&self.vms).remove(*argument.cast()),
                request::VM_BIND => self.bind(&*argument.cast()),
                request::EXEC_QUEUE_CREATE => self.create_queue(&mut *argument.cast()),
                request::EXEC_QUEUE_DESTROY => lock(&self.queues).remove(*argument.cast()),
                request::EXEC_QUEUE_GET_PROPERTY => self.report_ban(&mut *argument.cast()),
                request::EXEC => self.exec(&*argument.cast()),
                request::WAIT_USER_FENCE => self.wait(&*argument.cast()),
                // Priorities and advice change nothing here.
                request::EXEC_QUEUE_SET_PROPERTY | request::MADVISE => Ok(()),
                _ => Err(INVALID),
            }
        }
    }

    /// The buffer that an offset for `mmap` stands for, and the offset into it.
    pub fn buffer_at(&self, offset: i64) -> Result<(Arc<Buffer>, i64)> {
        let buffer = self.buffer((offset >> OFFSET_BITS) as u32).map_err(|_| INVALID)?;
        Ok((buffer, offset & ((1 << OFFSET_BITS) - 1)))
    }

    fn buffer(&self, handle: u32) -> Result<Arc<Buffer>> {
        lock(&self.buffers).get(handle).cloned()
    }

    /// # Safety
    /// The request's data has the size that it says.
    unsafe fn query(&self, request: &mut uapi::DeviceQuery) -> Result {
        let answer = query::answer(self.card, request.query)?;
        match request.size as usize {
            0 => request.size = answer.len() as u32,
            // SAFETY: the data has room for the answer.
            size if size >= answer.len() => unsafe {
                request.data.copy_from(answer.as_ptr(), answer.len());
            },
            _ => return Err(INVALID),
        }
        Ok(())
    }

    fn create_buffer(&self, request: &mut uapi::GemCreate) -> Result {
        control::CREATIONS.add_one();
        let buffer = Buffer::create(self.card, request.size, request.placement)?;
        let mut buffers = lock(&self.buffers);
        if buffer.shows_shortage() {
            buffers.objects.values().for_each(|older| *lock(&older.file) = None);
        }
        request.handle = buffers.add(Arc::new(buffer));
        Ok(())
    }

    fn mmap_offset(&self, request: &mut uapi::GemMmapOffset) -> Result {
        // The only flag asks for a page of the PCI device.
        if request.flags != 0 {
            return Err(INVALID);
        }
        self.buffer(request.handle)?;
        request.offset = u64::from(request.handle) << OFFSET_BITS;
        Ok(())
    }

    fn export(&self, request: &mut uapi::PrimeHandle) -> Result {
        let buffer = self.buffer(request.handle)?;
        request.fd =
            lock(&buffer.file).as_ref().ok_or(Errno(libc::EMFILE))?.try_clone()?.into_raw_fd();
        Ok(())
    }

    /// A buffer that the client has already keeps its handle.
    fn import(&self, request: &mut uapi::PrimeHandle) -> Result {
        if request.fd < 0 {
            return Err(Errno(libc::EBADF));
        }
        // SAFETY: the descriptor is only duplicated, which fails if it is not open.
        let file = File::from(unsafe { BorrowedFd::borrow_raw(request.fd) }.try_clone_to_owned()?);
        let buffer = Buffer::import(file).map_err(|_| INVALID)?;
        let mut buffers = lock(&self.buffers);
        request.handle = match buffers.objects.iter().find(|(_, it)| it.inode == buffer.inode) {
            Some((&handle, _)) => handle,
            None => buffers.add(Arc::new(buffer)),
        };
        Ok(())
    }

    fn create_vm(&self, request: &mut uapi::VmCreate) -> Result {
        let model = self.card.model;
        if request.flags & uapi::VM_CREATE_FAULT_MODE != 0 && !model.has_page_faults {
            return Err(INVALID);
        }
        request.vm_id = lock(&self.vms).add(Arc::new(Vm::new(model.address_bits)?));
        Ok(())
    }

    /// # Safety
    /// The request's lists have the lengths that it says, and its fences can be written.
    unsafe fn bind(&self, request: &uapi::VmBind) -> Result {
        let vm = lock(&self.vms).get(request.vm_id)?.clone();
        // SAFETY: the count says which member of the union is in use.
        let operations = unsafe {
            match request.num_binds {
                1 => slice::from_ref(&request.binds.one),
                count => list(request.binds.many, count),
            }
        };
        for operation in operations.iter().filter(|it| it.op != uapi::BIND_PREFETCH) {
            control::BINDS.add_one();
            vm.bind(operation.addr, operation.range, self.pages_for(operation)?);
        }
        // SAFETY: the caller passes that many.
        for fence in user_fences(unsafe { list(request.syncs, request.num_syncs) })? {
            // SAFETY: the fence of a bind is a number in the host's memory.
            unsafe { AtomicU64::from_ptr(fence.address as _) }.store(fence.value, SeqCst);
        }
        Ok(())
    }

    fn pages_for(&self, operation: &uapi::BindOp) -> Result<Option<Pages>> {
        let &uapi::BindOp { source, range: size, addr, .. } = operation;
        if size == 0 || !(size | addr).is_multiple_of(PAGE_SIZE) {
            return Err(INVALID);
        }
        match operation.op {
            uapi::BIND_UNMAP => Ok(None),
            uapi::BIND_MAP => {
                let buffer = self.buffer(operation.obj)?;
                source.checked_add(size).filter(|&end| end <= buffer.size).ok_or(INVALID)?;
                Ok(Some(Pages { host: buffer.view + source, size, buffer: Some(buffer) }))
            }
            uapi::BIND_MAP_USERPTR => {
                check_mapped(source, size).map_err(|_| Errno(libc::EFAULT))?;
                Ok(Some(Pages { host: source, size, buffer: None }))
            }
            _ => Err(INVALID),
        }
    }

    fn create_queue(&self, request: &mut uapi::ExecQueueCreate) -> Result {
        let vm = lock(&self.vms).get(request.vm_id)?.clone();
        request.exec_queue_id = lock(&self.queues).add(Queue::new(self.card.model, vm));
        Ok(())
    }

    fn report_ban(&self, request: &mut uapi::ExecQueueProperty) -> Result {
        request.value = lock(&self.queues).get(request.exec_queue_id)?.is_banned().into();
        Ok(())
    }

    /// # Safety
    /// The request has as many fences as it says.
    unsafe fn exec(&self, request: &uapi::Exec) -> Result {
        // SAFETY: the caller passes that many.
        let fences = user_fences(unsafe { list(request.syncs, request.num_syncs) })?;
        let batch = Batch { address: request.address, fences };
        lock(&self.queues).get(request.exec_queue_id)?.submit(batch)
    }

    /// # Safety
    /// The request's address is that of a number in the host's memory.
    unsafe fn wait(&self, request: &uapi::WaitUserFence) -> Result {
        const COMPARISONS: [fn(&u64, &u64) -> bool; 6] =
            [u64::eq, u64::ne, u64::gt, u64::ge, u64::lt, u64::le];
        let holds = COMPARISONS.get(usize::from(request.op)).ok_or(INVALID)?;
        // SAFETY: the caller passes the address of a number.
        let fence = unsafe { AtomicU64::from_ptr(request.addr as _) };
        let limit = request.timeout.try_into().map_or(Duration::MAX, Duration::from_nanos);
        let start = Instant::now();
        clock::poll(|| {
            if holds(&(fence.load(SeqCst) & request.mask), &(request.value & request.mask)) {
                Ok(true)
            } else if lock(&self.queues).get(request.exec_queue_id).is_ok_and(|it| it.is_banned()) {
                Err(Errno(libc::EIO))
            } else if start.elapsed() >= limit {
                Err(Errno(libc::ETIME))
            } else {
                Ok(false)
            }
        })
    }
}

/// # Safety
/// The request's name has the room that it says.
unsafe fn version(request: &mut uapi::Version) -> Result {
    const NAME: &[u8] = b"xe";
    request.numbers = [1, 1, 0];
    if !request.name.is_null() {
        // SAFETY: no more is written than there is room for.
        unsafe { request.name.copy_from(NAME.as_ptr(), NAME.len().min(request.name_len)) };
    }
    request.name_len = NAME.len();
    Ok(())
}

/// # Safety
/// There are `count` entries at `start`.
unsafe fn list<'a, T>(start: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller passes that many, so the pointer is not null.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count as usize) } }
}

/// Intel's driver uses no other kind of fence.
fn user_fences(syncs: &[uapi::Sync]) -> Result<Vec<UserFence>> {
    let fence = |sync: &uapi::Sync| match sync.kind {
        uapi::SYNC_USER_FENCE => Ok(UserFence { address: sync.addr, value: sync.timeline_value }),
        _ => Err(INVALID),
    };
    syncs.iter().map(fence).collect()
}

fn check_mapped(start: u64, size: u64) -> io::Result<()> {
    // SAFETY: this advice is the default, and changes no contents.
    match unsafe { libc::madvise(start as _, size as _, libc::MADV_NORMAL) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
