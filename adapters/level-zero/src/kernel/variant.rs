//! Launches with a global offset, on a driver without `ZE_experimental_global_offset`. They go to
//! the kernel's [variant](global_offset), which was added to its module's SPIR-V.

use unirt_runtime::il::global_offset;

use super::{Instance, Settings, name_of};
use crate::prelude::*;

impl Instance {
    /// As [`launch`](Self::launch). The lock on `known` also guards the variant.
    #[cold]
    pub(super) fn launch_variant<T>(
        &self,
        known: &mut Settings,
        context: &Shared,
        device: Device,
        range: &Range,
        arguments: &[Argument<LevelZero>],
        append: impl FnOnce(ze_kernel_handle_t, &ze_group_count_t) -> Result<T>,
    ) -> Result<T> {
        if arguments.iter().any(|argument| matches!(argument, Argument::Native)) {
            return Err(refusal("has arguments that were set through its native handle"));
        }
        let variant = match &mut known.variant {
            Some(variant) => variant,
            none => none.insert(self.create_variant(known.is_indirect)?.into()),
        };
        let offset = range.offset.map(|first| (first as u64).to_ne_bytes());
        let offset = offset.iter().map(|bytes| Argument::Value(bytes));
        let arguments = Vec::from_iter(arguments.iter().copied().chain(offset));
        let range = Range { offset: [0; 3], ..*range };
        variant.launch(&mut variant.settings.lock(), context, device, &range, &arguments, append)
    }

    fn create_variant(&self, is_indirect: bool) -> Result<Self> {
        let module = self.module.as_ref().ok_or_else(|| refusal("was imported"))?;
        // SAFETY: the kernel is live.
        let name = unsafe { name_of(self.handle.get()) }? + global_offset::SUFFIX;
        if !module.kernel_names()?.contains(&name) {
            return Err(refusal(
                "was compiled ahead of time, calls code outside its module or has no room for \
                 three more arguments",
            ));
        }
        let handle = module.create_kernel(&CString::new(name).unwrap_or_default())?;
        let variant = Self::new(self.device, handle, Some(module.clone()))?;
        if is_indirect {
            variant.allow_indirect_access()?;
        }
        Ok(variant)
    }
}

fn refusal(why: &str) -> Error {
    error!(
        ERROR_UNSUPPORTED_FEATURE,
        "the driver lacks ZE_experimental_global_offset, which a launch with an offset needs if \
         its kernel {why}"
    )
}
