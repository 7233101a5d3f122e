//! Arguments that are too large to be passed by value, and so go through device memory.
//!
//! Kernels that take the pieces by value put them there. So nothing waits, as a copy from pageable
//! memory would, and the host need keep nothing. A stream runs its work in order, so one buffer
//! serves all its launches.

use unirt_translate::gpu::{MAX_BLOCK, Piece};

use crate::{Launch, prelude::*};

/// The buffers that no stream has. Freeing one would wait for the whole device, so they are kept
/// until its last context goes.
pub struct BufferPool {
    gpu: Device,
    free: Mutex<Vec<usize>>,
}

impl BufferPool {
    /// The device's pool.
    pub fn of(gpu: Device) -> Arc<Self> {
        let mut shared = gpu.argument_buffers.lock();
        shared.upgrade().unwrap_or_else(|| {
            let pool = Arc::new(Self { gpu, free: Mutex::default() });
            *shared = Arc::downgrade(&pool);
            pool
        })
    }
}

impl Drop for BufferPool {
    fn drop(&mut self) {
        for &address in self.free.get_mut().iter() {
            // SAFETY: the buffer is ours, and the stream that last had it was idle when it went.
            self.gpu.discard(|api| unsafe { api.free(UsmType::DEVICE, address) });
        }
    }
}

/// One stream's device memory for a block of arguments.
pub struct ArgumentBuffer {
    pool: Arc<BufferPool>,
    address: usize,
}

impl ArgumentBuffer {
    /// The device is current.
    pub fn new(gpu: Device) -> Result<Self> {
        let pool = BufferPool::of(gpu);
        let free = pool.free.lock().pop();
        let allocate = || gpu.api.allocate(UsmType::DEVICE, MAX_BLOCK as usize);
        Ok(Self { address: free.map_or_else(allocate, Ok)?, pool })
    }
}

impl Drop for ArgumentBuffer {
    fn drop(&mut self) {
        self.pool.free.lock().push(self.address);
    }
}

/// Adds the work that puts a block in the stream's buffer, and gives the buffer's address.
///
/// # Safety
/// `store_piece` is a module's [`STORE_PIECE`](unirt_translate::gpu::STORE_PIECE), and stays loaded
/// until that work completes.
#[cold]
pub unsafe fn store(stream: &Stream, store_piece: Handle, block: &[u8]) -> Result<usize> {
    require!(block.len() as u64 <= MAX_BLOCK, ERROR_INVALID_KERNEL, "the arguments are too large");
    let address = stream.argument_buffer()?.address;
    let (words, _) = block.as_chunks();
    let mut piece = Piece { to: address as u64, words: [0; _] };
    for words in words.chunks(Piece::WORDS) {
        for (to, &from) in piece.words.iter_mut().zip(words) {
            *to = u64::from_ne_bytes(from);
        }
        let launch = Launch {
            function: store_piece,
            grid: [1; 3],
            group: [words.len() as u32, 1, 1],
            local_memory: 0,
            arguments: &mut (&raw mut piece).cast(),
            sizes: &[size_of::<Piece>()],
        };
        // SAFETY: the piece is the kernel's one parameter, and its words go within the buffer.
        unsafe { stream.add(Step::Launch(&launch)) }?;
        piece.to += size_of_val(words) as u64;
    }
    Ok(address)
}
