//! Command buffers, as short calls.

use std::ptr::{null, null_mut};

use ur_api::*;

use super::{
    Outcome,
    env::Bench,
    kernel::{Arg, Grid, or_null},
    owned::Owned,
};

/// The arguments that every appended command starts and ends with.
#[derive(Clone, Copy)]
pub struct At {
    pub buffer: ExpCommandBufferHandle,
    pub points: u32,
    pub after: *const ExpCommandBufferSyncPoint,
    pub count: u32,
    pub wait: *const EventHandle,
    pub point: *mut ExpCommandBufferSyncPoint,
    pub event: *mut EventHandle,
    pub command: *mut ExpCommandBufferCommandHandle,
}

macro_rules! appends {
    ($($method:ident: $function:ident($($name:ident: $type:ty),*);)*) => {$(
        #[allow(clippy::too_many_arguments, reason = "they are those of the entry point")]
        pub fn $method(self, $($name: $type),*) -> Outcome<Status> {
            let Self { buffer, points, after, count, wait, point, event, command } = self;
            Ok(call!($function(
                buffer, $($name,)* points, after, count, wait, point, event, command
            )))
        }
    )*};
}

impl At {
    /// With no sync points and no events.
    pub fn new(buffer: ExpCommandBufferHandle) -> Self {
        let (point, event, command) = (null_mut(), null_mut(), null_mut());
        Self { buffer, points: 0, after: null(), count: 0, wait: null(), point, event, command }
    }

    /// After some sync points, which must outlive the result.
    pub fn after(self, points: &[ExpCommandBufferSyncPoint]) -> Self {
        Self { points: points.len() as u32, after: or_null(points), ..self }
    }

    // The methods that `On` has too take the same arguments, but for `blocking`.
    appends! {
        read: urCommandBufferAppendMemBufferReadExp(
            from: MemHandle, offset: usize, size: usize, to: *mut c_void
        );
        write: urCommandBufferAppendMemBufferWriteExp(
            to: MemHandle, offset: usize, size: usize, from: *mut c_void
        );
        copy: urCommandBufferAppendMemBufferCopyExp(
            from: MemHandle, to: MemHandle, from_offset: usize, to_offset: usize, size: usize
        );
        fill: urCommandBufferAppendMemBufferFillExp(
            to: MemHandle, pattern: *mut c_void, pattern_size: usize, offset: usize, size: usize
        );
        read_rect: urCommandBufferAppendMemBufferReadRectExp(
            from: MemHandle, from_origin: RectOffset, to_origin: RectOffset, region: RectRegion,
            from_row: usize, from_slice: usize, to_row: usize, to_slice: usize, to: *mut c_void
        );
        write_rect: urCommandBufferAppendMemBufferWriteRectExp(
            to: MemHandle, to_origin: RectOffset, from_origin: RectOffset, region: RectRegion,
            to_row: usize, to_slice: usize, from_row: usize, from_slice: usize, from: *mut c_void
        );
        copy_rect: urCommandBufferAppendMemBufferCopyRectExp(
            from: MemHandle, to: MemHandle, from_origin: RectOffset, to_origin: RectOffset,
            region: RectRegion, from_row: usize, from_slice: usize, to_row: usize, to_slice: usize
        );
        memcpy: urCommandBufferAppendUSMMemcpyExp(to: *mut c_void, from: *mut c_void, size: usize);
        usm_fill: urCommandBufferAppendUSMFillExp(
            to: *mut c_void, pattern: *mut c_void, pattern_size: usize, size: usize
        );
        prefetch: urCommandBufferAppendUSMPrefetchExp(
            start: *mut c_void, size: usize, flags: UsmMigrationFlags
        );
        advise: urCommandBufferAppendUSMAdviseExp(
            start: *mut c_void, size: usize, advice: UsmAdviceFlags
        );
        launch_as_set: urCommandBufferAppendKernelLaunchExp(
            kernel: KernelHandle, dimensions: u32, offset: *const usize, global: *const usize,
            local: *const usize, alternatives: u32, others: *mut KernelHandle
        );
        launch_with: urCommandBufferAppendKernelLaunchWithArgsExp(
            kernel: KernelHandle, dimensions: u32, offset: *const usize, global: *const usize,
            local: *const usize, arguments: u32, args: *const ExpKernelArgProperties,
            alternatives: u32, others: *mut KernelHandle
        );
    }

    /// A launch, which an update may change to one of `others`.
    pub fn launch(
        self,
        kernel: KernelHandle,
        Grid { global, local, offset }: Grid,
        args: &[Arg],
        others: &[KernelHandle],
    ) -> Outcome<Status> {
        let args = Arg::list(args);
        self.launch_with(
            kernel,
            global.len() as u32,
            or_null(offset),
            global.as_ptr(),
            or_null(local),
            args.len() as u32,
            or_null(&args),
            others.len() as u32,
            or_null(others).cast_mut(),
        )
    }
}

/// What a command buffer is made with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    pub updatable: bool,
    pub in_order: bool,
    pub profiling: bool,
}

impl Mode {
    pub const PLAIN: Self = Self { updatable: false, in_order: false, profiling: false };
    pub const IN_ORDER: Self = Self { in_order: true, ..Self::PLAIN };
    pub const UPDATABLE: Self = Self { updatable: true, ..Self::IN_ORDER };
}

impl Bench {
    /// Ends the test as unsupported unless the device can update all of these.
    pub fn needs_updates(&self, kinds: DeviceCommandBufferUpdateCapabilityFlags) -> Outcome {
        self.needs(DeviceInfo::COMMAND_BUFFER_SUPPORT_EXP)?;
        let name = DeviceInfo::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP;
        let claimed = query!(u32, urDeviceGetInfo(self.device, name));
        needs!(claimed != 0 && claimed & kinds.0 == kinds.0, format!("updates of {kinds:?}"));
        Ok(())
    }

    /// A new, empty command buffer for the device.
    pub fn command_buffer(&self, mode: Mode) -> Outcome<Owned<ExpCommandBufferHandle>> {
        self.needs(DeviceInfo::COMMAND_BUFFER_SUPPORT_EXP)?;
        if mode.updatable {
            self.needs_updates(DeviceCommandBufferUpdateCapabilityFlags::EMPTY)?;
        }
        let desc = ExpCommandBufferDesc {
            isUpdatable: mode.updatable.into(),
            isInOrder: mode.in_order.into(),
            enableProfiling: mode.profiling.into(),
            ..Default::default()
        };
        Ok(create!(urCommandBufferCreateExp(*self.context, self.device, &desc)))
    }

    /// A finalised command buffer, with what `append` adds.
    pub fn record(
        &self,
        mode: Mode,
        append: impl FnOnce(At) -> Outcome,
    ) -> Outcome<Owned<ExpCommandBufferHandle>> {
        let buffer = self.command_buffer(mode)?;
        append(At::new(*buffer))?;
        ok!(urCommandBufferFinalizeExp(*buffer));
        Ok(buffer)
    }

    /// Submits a command buffer with no events.
    pub fn replay(&self, buffer: ExpCommandBufferHandle) -> Outcome {
        ok!(urEnqueueCommandBufferExp(*self.queue, buffer, 0, null(), null_mut()));
        Ok(())
    }

    /// Submits a command buffer after some events, and gives its own.
    pub fn replay_after(
        &self,
        buffer: ExpCommandBufferHandle,
        wait: &[EventHandle],
    ) -> Outcome<Owned<EventHandle>> {
        let (count, wait) = (wait.len() as u32, or_null(wait));
        Ok(create!(urEnqueueCommandBufferExp(*self.queue, buffer, count, wait)))
    }
}
