//! Images and samplers.

use std::any::Any;

use ur_api::NativeHandle;

/// A vendor's image or sampler.
pub trait Resource: Any + Send + Sync {
    /// The vendor's handle.
    fn handle(&self) -> NativeHandle;
}
