//! Handles that are released when they go out of scope, so that a failed test leaves none behind.

use std::{mem::ManuallyDrop, ops::Deref};

use ur_api::*;

use super::Outcome;

/// A kind of handle with a reference count.
pub trait Counted: Handle {
    /// Gives up one reference.
    fn release(self) -> Outcome;
}

macro_rules! counted {
    ($($type:ty: $release:ident,)*) => {$(
        impl Counted for $type {
            fn release(self) -> Outcome {
                ok!($release(self));
                Ok(())
            }
        }
    )*};
}

counted! {
    LoaderConfigHandle: urLoaderConfigRelease,
    DeviceHandle: urDeviceRelease,
    ContextHandle: urContextRelease,
    QueueHandle: urQueueRelease,
    EventHandle: urEventRelease,
    MemHandle: urMemRelease,
    ProgramHandle: urProgramRelease,
    KernelHandle: urKernelRelease,
    SamplerHandle: urSamplerRelease,
    ExpCommandBufferHandle: urCommandBufferReleaseExp,
    ExpGraphHandle: urGraphDestroyExp,
    ExpExecutableGraphHandle: urGraphExecutableGraphDestroyExp,
}

/// One reference to a handle. `*owned` is the handle.
pub struct Owned<H: Counted>(H);

impl<H: Counted> Owned<H> {
    /// Takes over a reference. Fails if the handle is null.
    pub fn new(handle: H) -> Outcome<Self> {
        check!(!handle.as_ptr().is_null(), "the call succeeded, but gave a null handle");
        Ok(Self(handle))
    }

    /// Releases it now, which must succeed. Gives the handle, which may now be stale.
    pub fn release(self) -> Outcome<H> {
        let handle = ManuallyDrop::new(self).0;
        handle.release().map(|()| handle)
    }
}

impl<H: Counted> Deref for Owned<H> {
    type Target = H;
    fn deref(&self) -> &H {
        &self.0
    }
}

impl<H: Counted> Drop for Owned<H> {
    fn drop(&mut self) {
        // The tests of lifetimes check releases, through `release`.
        let _ = self.0.release();
    }
}
