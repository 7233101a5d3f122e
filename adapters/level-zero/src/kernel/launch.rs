//! Readying a kernel for a launch. The driver keeps its arguments, work-group and offset from one
//! launch to the next, so only what differs is set.

use std::array;

use super::{Instance, Kernel};
use crate::prelude::*;

/// What the driver's kernel has been told.
#[derive(Default)]
pub(super) struct Settings {
    /// The size and bytes of each argument. The size is 0 where it is unknown.
    arguments: Vec<(usize, SmallVec<[u8; 16]>)>,
    /// The context's count of frees. After one, the same address may be another allocation.
    frees: u64,
    pub group: [u32; 3],
    /// `None` after a failure.
    offset: Option<[u32; 3]>,
    /// It may reach any USM.
    pub is_indirect: bool,
    /// The kernel that takes its launches with an offset, on a driver that has none.
    pub variant: Option<Box<Instance>>,
}

impl Settings {
    pub fn of_new_kernel() -> Self {
        Self { offset: Some([0; 3]), ..Self::default() }
    }
}

impl Kernel {
    /// Readies the kernel, and keeps other threads from it while `append` hands it to a list.
    #[inline]
    pub(crate) fn launch<T>(
        &self,
        device: Device,
        range: &Range,
        arguments: &[Argument<LevelZero>],
        append: impl FnOnce(ze_kernel_handle_t, &ze_group_count_t) -> Result<T>,
    ) -> Result<T> {
        let (instance, context) = (self.on(device), &self.0.context);
        let known = &mut *instance.settings.lock();
        if self.is_exposed() {
            known.arguments.iter_mut().for_each(|argument| argument.0 = 0);
            known.group = [0; 3];
            known.offset = known.offset.filter(|_| !device.platform.has.global_offsets);
        }
        if range.offset != [0; 3] && !device.platform.has.global_offsets {
            return instance.launch_variant(known, context, device, range, arguments, append);
        }
        instance.launch(known, context, device, range, arguments, append)
    }
}

impl Instance {
    #[inline]
    pub(super) fn launch<T>(
        &self,
        known: &mut Settings,
        context: &Shared,
        device: Device,
        range: &Range,
        arguments: &[Argument<LevelZero>],
        append: impl FnOnce(ze_kernel_handle_t, &ze_group_count_t) -> Result<T>,
    ) -> Result<T> {
        let groups = self.divide(known, device, range)?;
        if known.offset.is_none_or(|offset| offset.map(|it| it as usize) != range.offset) {
            self.set_offset(known, range.offset)?;
        }
        let frees = context.frees.load(Acquire);
        let trusts_addresses = known.frees == frees && !context.is_exposed.load(Relaxed);
        self.set_arguments(known, arguments, trusts_addresses)?;
        known.frees = frees;
        append(self.handle.get(), &groups)
    }

    /// Tells the driver of the arguments that have changed.
    #[inline]
    fn set_arguments(
        &self,
        known: &mut Settings,
        arguments: &[Argument<LevelZero>],
        trusts_addresses: bool,
    ) -> Result {
        known.arguments.resize(arguments.len(), Default::default());
        for (index, (argument, known)) in arguments.iter().zip(&mut known.arguments).enumerate() {
            let address;
            let (size, bytes): (_, &[u8]) = match *argument {
                Argument::Value(bytes) => (bytes.len(), bytes),
                Argument::Pointer(pointer) | Argument::Span(pointer, _) if !pointer.is_null() => {
                    address = (pointer as usize).to_ne_bytes();
                    (address.len(), &address)
                }
                Argument::Pointer(_) | Argument::Span(..) | Argument::Buffer(_) => {
                    (size_of::<usize>(), &[])
                }
                Argument::Local(size) => (size, &[]),
                Argument::Resource(resource) => {
                    // A new image may have the handle of one that is gone.
                    (address, known.0) = (resource.handle().to_ne_bytes(), 0);
                    (address.len(), &address)
                }
                Argument::Native => continue,
            };
            let is_stale = !trusts_addresses && bytes.len() == size_of::<usize>();
            if known.0 == size && *known.1 == *bytes && !is_stale {
                continue;
            }
            known.0 = 0;
            let value = if bytes.is_empty() { ptr::null() } else { bytes.as_ptr().cast() };
            // SAFETY: the kernel is live and locked, and the value is null or has that size.
            unsafe { ze!(zeKernelSetArgumentValue(self.handle.get(), index as u32, size, value)) }?;
            known.0 = size;
            known.1.clear();
            known.1.extend_from_slice(bytes);
        }
        Ok(())
    }

    /// Tells the driver of the work-group if it has changed.
    #[inline]
    pub(super) fn set_group(&self, known: &mut Settings, group: [usize; 3]) -> Result {
        let group @ [x, y, z] = group.map(|side| side as u32);
        if known.group != group {
            known.group = [0; 3];
            // SAFETY: the kernel is live and locked.
            unsafe { ze!(zeKernelSetGroupSize(self.handle.get(), x, y, z)) }?;
            known.group = group;
        }
        Ok(())
    }

    /// Sets the work-group for a range, and gives the number of groups.
    #[inline]
    fn divide(
        &self,
        known: &mut Settings,
        device: Device,
        range: &Range,
    ) -> Result<ze_group_count_t> {
        let Range { global, group, .. } = *range;
        let counts: [usize; 3] = array::from_fn(|axis| global[axis] / group[axis]);
        let most = device.max_groups();
        require!(
            (0..3).all(|axis| counts[axis] <= most[axis]),
            ERROR_INVALID_WORK_GROUP_SIZE,
            "the range {global:?} makes {counts:?} work-groups of {group:?}, and the device runs at most {most:?}"
        );
        self.set_group(known, group)?;
        let [x, y, z] = counts.map(|count| count as u32);
        Ok(ze_group_count_t { groupCountX: x, groupCountY: y, groupCountZ: z })
    }

    #[cold]
    fn set_offset(&self, known: &mut Settings, offset: [usize; 3]) -> Result {
        let [Ok(x), Ok(y), Ok(z)] = offset.map(u32::try_from) else {
            fail!(ERROR_INVALID_VALUE, "the offset {offset:?} does not fit the driver's 32 bits")
        };
        known.offset = None;
        // SAFETY: the kernel is live and locked.
        unsafe { ze!(zeKernelSetGlobalOffsetExp?(self.handle.get(), x, y, z)) }?;
        known.offset = Some([x, y, z]);
        Ok(())
    }
}
