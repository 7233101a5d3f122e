//! Kernels that fail without a trap, for a driver in which a trap would end the process.
//!
//! Such a kernel sets a word in the host's memory and ends. Its device is then lost, as on a driver
//! that survives traps.

use std::sync::Once;

use unirt_translate::gpu::FAILURE_FLAG;

use crate::{loaded::Loaded, prelude::*};

/// A page of its own, so that no other memory is registered with it.
#[derive(Default)]
#[repr(align(4096))]
struct Page(AtomicU32);

/// A device's word. The driver knows it while a module does.
#[derive(Default)]
pub struct FailureFlag {
    page: Box<Page>,
    modules: Mutex<usize>,
}

impl FailureFlag {
    /// Fails once a kernel has.
    #[inline]
    pub fn health(&self) -> Result {
        if self.page.0.load(Acquire) == 0 { Ok(()) } else { Err(lost()) }
    }

    fn address(&self) -> usize {
        self.page.0.as_ptr() as usize
    }
}

#[cold]
fn lost() -> Error {
    // The kernel has printed why, and a program that does not catch the error aborts.
    static FLUSH: Once = Once::new();
    FLUSH.call_once(unirt_system::flush_standard_output);
    error!(
        ERROR_DEVICE_LOST,
        "a kernel failed, and the device takes no more work from this process"
    )
}

/// A module's use of its device's word.
pub struct Attachment(Device);

impl Attachment {
    /// Tells a new module where the word is, if its kernels can fail.
    pub fn of(module: &Loaded) -> Result<Option<Self>> {
        let gpu = module.gpu;
        let Some((variable, size)) = module.variable(FAILURE_FLAG.as_bytes())? else {
            return Ok(None);
        };
        require!(size == size_of::<usize>(), ERROR_INVALID_BINARY, "{FAILURE_FLAG} is no address");
        let _current = gpu.enter()?;
        let attachment = Self::new(gpu)?;
        // SAFETY: the page is registered.
        let address = unsafe { gpu.api.device_address(gpu.failure.address()) }?;
        let stream = Stream::internal(gpu)?;
        let copy = Step::Copy { to: variable, from: &raw const address as usize, size };
        // SAFETY: both ends have that size, and outlive the wait.
        unsafe { stream.add(copy) }.and(stream.finish())?;
        Ok(Some(attachment))
    }

    fn new(gpu: Device) -> Result<Self> {
        let mut modules = gpu.failure.modules.lock();
        if *modules == 0 {
            // SAFETY: the page lasts as long as the process.
            unsafe { gpu.api.register(gpu.failure.address(), size_of::<Page>(), false) }?;
        }
        *modules += 1;
        Ok(Self(gpu))
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let mut modules = self.0.failure.modules.lock();
        *modules -= 1;
        if *modules == 0 {
            // SAFETY: it is registered, and no module is left to write to it.
            self.0.discard(|api| unsafe { api.unregister(self.0.failure.address()) });
        }
    }
}
