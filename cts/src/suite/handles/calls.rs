//! A call of each entry point that takes handles, and a way to spoil any one of those handles.

use std::cell::RefCell;

use super::{
    optional_calls::OPTIONAL_CALLS,
    scene::{Kind, Scene, Typed},
};
use crate::harness::prelude::*;

/// How an entry point takes a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Required,
    /// It may be null.
    Optional,
    /// In an array.
    Listed,
    /// In a wait list.
    Awaited,
}

/// One of the handles in one of the calls.
#[derive(Clone, Copy)]
pub struct Position {
    call: &'static Call,
    index: usize,
    pub kind: Kind,
    pub role: Role,
}

impl Position {
    /// Every position of every call that the device has.
    pub fn all(scene: &Scene) -> Outcome<Vec<Self>> {
        let (mut all, mut calls) = (Vec::new(), Vec::from_iter(CALLS));
        for &(feature, more) in OPTIONAL_CALLS {
            if query!(bool, urDeviceGetInfo(scene.get(), feature)) {
                calls.extend(more);
            }
        }
        for call in calls {
            // A call shows what it takes by taking it. With a required handle null, that is all.
            let supply = Supply::new(scene, None, null_mut());
            (call.make)(&supply)?;
            let taken = supply.taken.into_inner().into_iter().enumerate();
            let positions = taken.map(|(index, (kind, role))| Self { call, index, kind, role });
            all.extend(positions.filter(|position| scene.kinds().any(|has| has == position.kind)));
        }
        Ok(all)
    }

    /// Makes the call with `handle` here, and the scene's handles elsewhere.
    pub fn call_with(self, scene: &Scene, handle: *mut c_void) -> Outcome<Status> {
        (self.call.make)(&Supply::new(scene, Some(self.index), handle))
    }
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "handle {} of {} ({:?})", self.index + 1, self.call.name, self.kind)
    }
}

/// Gives a call the scene's handle of whichever type it asks for, or a substitute.
pub struct Supply<'a> {
    scene: &'a Scene,
    /// The index of the handle to replace. With none, all the required ones are replaced.
    spoiled: Option<usize>,
    substitute: *mut c_void,
    taken: RefCell<Vec<(Kind, Role)>>,
    memory: RefCell<[u64; Scene::BYTES]>,
}

impl<'a> Supply<'a> {
    fn new(scene: &'a Scene, spoiled: Option<usize>, substitute: *mut c_void) -> Self {
        let memory = RefCell::new([0; Scene::BYTES]);
        Self { scene, spoiled, substitute, taken: RefCell::default(), memory }
    }

    fn take<H: Typed>(&self, role: Role) -> H {
        H::from_ptr(self.take_raw(H::KIND, role))
    }

    fn take_raw(&self, kind: Kind, role: Role) -> *mut c_void {
        let mut taken = self.taken.borrow_mut();
        let is_spoiled = self.spoiled.map_or(role == Role::Required, |index| index == taken.len());
        taken.push((kind, role));
        if is_spoiled { self.substitute } else { self.scene.raw(kind) }
    }

    /// A command buffer that is not finalised.
    pub fn open(&self) -> ExpCommandBufferHandle {
        ExpCommandBufferHandle(self.take_raw(Kind::OpenCommandBuffer, Role::Required))
    }

    pub fn image(&self) -> MemHandle {
        MemHandle(self.take_raw(Kind::Image, Role::Required))
    }

    pub fn next<H: Typed>(&self) -> H {
        self.take(Role::Required)
    }

    pub fn optional<H: Typed>(&self) -> H {
        self.take(Role::Optional)
    }

    pub fn listed<H: Typed>(&self) -> H {
        self.take(Role::Listed)
    }

    pub fn awaited(&self) -> EventHandle {
        self.take(Role::Awaited)
    }

    /// The kernel's arguments, whose buffer is the next handle.
    pub fn args(&self) -> [ExpKernelArgProperties; 2] {
        let list = Arg::list(&[Arg::Buffer(self.optional()), Arg::value(0_u32)]);
        let value = ExpKernelArgValue { value: self.place() };
        [list[0], ExpKernelArgProperties { value, ..list[1] }]
    }

    /// Zeroed memory, for any input or result.
    pub fn place<T>(&self) -> *mut T {
        self.memory.as_ptr().cast()
    }

    /// More of it, which does not overlap [`place`](Self::place).
    pub fn other_place(&self) -> *mut c_void {
        self.place::<u8>().wrapping_add(Scene::BYTES).cast()
    }
}

pub struct Call {
    pub name: &'static str,
    pub make: fn(&Supply) -> Outcome<Status>,
}

macro_rules! calls {
    (|$supply:ident| $($function:ident $arguments:tt)*) => {
        &[$(Call {
            name: stringify!($function),
            make: |$supply| Ok(call!($function $arguments)),
        }),*]
    };
}
pub(super) use calls;

extern "C" fn on_log(_: LoggerLevel, _: *const c_char, _: *mut c_void) {}
pub extern "C" fn on_deletion(_: *mut c_void) {}
extern "C" fn on_event(_: EventHandle, _: ExecutionInfo, _: *mut c_void) {}

const SPIRV: &[u8] = spirv!("basic");
const NAME: *const c_char = c"add".as_ptr();
const NO_POOL: UsmPoolHandle = UsmPoolHandle::NULL;
pub const NO_EVENT: *mut EventHandle = null_mut();
pub const ORIGIN: RectOffset = RectOffset { x: 0, y: 0, z: 0 };
pub const FURTHER: RectOffset = RectOffset { x: 0, y: 1, z: 0 };
pub const WORD: RectRegion = RectRegion { width: 4, height: 1, depth: 1 };
/// Stands for a native handle in calls that must be refused before they look at it.
pub const NATIVE: NativeHandle = 8;

fn partition() -> DevicePartitionProperties {
    const ONE_EACH: &DevicePartitionProperty = &DevicePartitionProperty {
        r#type: DevicePartition::EQUALLY,
        value: DevicePartitionValue { equally: 1 },
    };
    DevicePartitionProperties { pProperties: ONE_EACH, PropCount: 1, ..Default::default() }
}

fn binary() -> DeviceBinary {
    DeviceBinary { pDeviceTargetSpec: binary_target::SPIRV64.as_ptr(), ..Default::default() }
}

const CALLS: &[Call] = calls! { |h|
    urAdapterRetain(h.next())
    urAdapterRelease(h.next())
    urAdapterGetInfo(h.next(), AdapterInfo::BACKEND, 0, null_mut(), h.place())
    urAdapterSetLoggerCallback(h.next(), Some(on_log), null_mut(), LoggerLevel::QUIET)
    urAdapterSetLoggerCallbackLevel(h.next(), LoggerLevel::QUIET)

    urPlatformGet(h.next(), 0, null_mut(), h.place())
    urPlatformGetInfo(h.next(), PlatformInfo::NAME, 0, null_mut(), h.place())
    urPlatformGetApiVersion(h.next(), h.place())
    urPlatformGetBackendOption(h.next(), c"-O2".as_ptr(), h.place())
    urPlatformGetNativeHandle(h.next(), h.place())
    urPlatformCreateWithNativeHandle(NATIVE, h.next(), null(), h.place())

    urDeviceGet(h.next(), DeviceType::ALL, 0, null_mut(), h.place())
    urDeviceGetSelected(h.next(), DeviceType::ALL, 0, null_mut(), h.place())
    urDeviceRetain(h.next())
    urDeviceRelease(h.next())
    urDeviceGetInfo(h.next(), DeviceInfo::NAME, 0, null_mut(), h.place())
    urDevicePartition(h.next(), &partition(), 0, null_mut(), h.place())
    urDeviceSelectBinary(h.next(), &binary(), 1, h.place())
    urDeviceGetGlobalTimestamps(h.next(), h.place(), null_mut())
    urDeviceGetNativeHandle(h.next(), h.place())
    urDeviceCreateWithNativeHandle(NATIVE, h.next(), null(), h.place())
    urUsmP2PEnablePeerAccessExp(h.next(), h.next())
    urUsmP2PDisablePeerAccessExp(h.next(), h.next())
    urUsmP2PPeerAccessGetInfoExp(
        h.next(), h.next(), ExpPeerInfo::UR_PEER_ACCESS_SUPPORT, 0, null_mut(), h.place()
    )

    // It has no required handle, so the lack of a place is what keeps it from making a context.
    urContextCreate(2, [h.listed(), h.listed()].as_ptr(), null(), null_mut())
    urContextRetain(h.next())
    urContextRelease(h.next())
    urContextGetInfo(h.next(), ContextInfo::DEVICES, 0, null_mut(), h.place())
    urContextSetExtendedDeleter(h.next(), Some(on_deletion), null_mut())
    urContextGetNativeHandle(h.next(), h.place())
    urContextCreateWithNativeHandle(NATIVE, h.next(), 1, &h.listed(), null(), h.place())

    urQueueCreate(h.next(), h.next(), null(), h.place())
    urQueueRetain(h.next())
    urQueueRelease(h.next())
    urQueueGetInfo(h.next(), QueueInfo::FLAGS, 0, null_mut(), h.place())
    urQueueFlush(h.next())
    urQueueFinish(h.next())
    urQueueGetNativeHandle(h.next(), null_mut(), h.place())
    urQueueCreateWithNativeHandle(NATIVE, h.next(), h.optional(), null(), h.place())

    urEventRetain(h.next())
    urEventRelease(h.next())
    urEventWait(2, [h.listed(), h.listed()].as_ptr())
    urEventGetInfo(h.next(), EventInfo::CONTEXT, 0, null_mut(), h.place())
    urEventGetProfilingInfo(h.next(), ProfilingInfo::COMMAND_END, 0, null_mut(), h.place())
    urEventSetCallback(h.next(), ExecutionInfo::COMPLETE, Some(on_event), null_mut())
    urEventGetNativeHandle(h.next(), h.place())
    urEventCreateWithNativeHandle(NATIVE, h.next(), null(), h.place())

    urMemBufferCreate(h.next(), MemFlags::READ_WRITE, 4, null(), h.place())
    urMemBufferPartition(
        h.next(), MemFlags::READ_WRITE, BufferCreateType::REGION,
        &BufferRegion { size: 4, ..Default::default() }, h.place()
    )
    urMemRetain(h.next())
    urMemRelease(h.next())
    urMemGetInfo(h.next(), MemInfo::SIZE, 0, null_mut(), h.place())
    urMemGetNativeHandle(h.next(), h.optional(), h.place())
    urMemBufferCreateWithNativeHandle(NATIVE, h.next(), null(), h.place())

    urUSMHostAlloc(h.next(), null(), NO_POOL, 4, h.place())
    urUSMDeviceAlloc(h.next(), h.next(), null(), NO_POOL, 4, h.place())
    urUSMSharedAlloc(h.next(), h.next(), null(), NO_POOL, 4, h.place())
    urUSMFree(h.next(), h.place())
    urUSMGetMemAllocInfo(h.next(), h.other_place(), UsmAllocInfo::TYPE, 0, null_mut(), h.place())
    urUSMContextMemcpyExp(h.next(), h.place(), h.other_place(), 4)
    urUSMImportExp(h.next(), h.place(), 4)
    urUSMReleaseExp(h.next(), h.place())

    urProgramCreateWithIL(h.next(), SPIRV.as_ptr().cast(), SPIRV.len(), null(), h.place())
    urProgramCreateWithBinary(
        h.next(), 1, &mut h.listed(), &mut SPIRV.len(), &mut SPIRV.as_ptr(), null(), h.place()
    )
    urProgramRetain(h.next())
    urProgramRelease(h.next())
    urProgramBuild(h.next(), h.next(), null())
    urProgramCompile(h.next(), h.next(), null())
    urProgramLink(h.next(), 1, &h.listed(), null(), h.place())
    urProgramBuildExp(h.next(), 1, &mut h.listed(), ExpProgramFlags::EMPTY, null())
    urProgramCompileExp(h.next(), 1, &mut h.listed(), ExpProgramFlags::EMPTY, null())
    urProgramLinkExp(
        h.next(), 1, &mut h.listed(), ExpProgramFlags::EMPTY, 1, &h.listed(), null(), h.place()
    )
    urProgramGetInfo(h.next(), ProgramInfo::CONTEXT, 0, null_mut(), h.place())
    urProgramGetBuildInfo(h.next(), h.next(), ProgramBuildInfo::LOG, 0, null_mut(), h.place())
    urProgramGetFunctionPointer(h.next(), h.next(), NAME, h.place())
    urProgramGetGlobalVariablePointer(h.next(), h.next(), NAME, null_mut(), h.place())
    urProgramSetSpecializationConstants(h.next(), 1, h.place())
    urProgramGetNativeHandle(h.next(), h.place())
    urProgramCreateWithNativeHandle(NATIVE, h.next(), null(), h.place())

    urKernelCreate(h.next(), NAME, h.place())
    urKernelRetain(h.next())
    urKernelRelease(h.next())
    urKernelGetInfo(h.next(), KernelInfo::CONTEXT, 0, null_mut(), h.place())
    urKernelGetGroupInfo(
        h.next(), h.next(), KernelGroupInfo::WORK_GROUP_SIZE, 0, null_mut(), h.place()
    )
    urKernelGetSubGroupInfo(
        h.next(), h.next(), KernelSubGroupInfo::MAX_SUB_GROUP_SIZE, 0, null_mut(), h.place()
    )
    urKernelSetExecInfo(h.next(), KernelExecInfo::USM_INDIRECT_ACCESS, 1, null(), h.place())
    urKernelSetSpecializationConstants(h.next(), 1, h.place())
    urKernelGetSuggestedLocalWorkSize(h.next(), h.next(), 1, &0, &1, h.place())
    urKernelGetSuggestedLocalWorkSizeWithArgs(
        h.next(), h.next(), 1, &0, &1, 2, h.args().as_ptr(), h.place()
    )
    urKernelGetNativeHandle(h.next(), h.place())
    urKernelCreateWithNativeHandle(NATIVE, h.next(), h.optional(), null(), h.place())

    urEnqueueKernelLaunchWithArgsExp(
        h.next(), h.next(), 1, null(), &1, null(), 2, h.args().as_ptr(), null(),
        1, &h.awaited(), NO_EVENT
    )
    urEnqueueEventsWait(h.next(), 2, [h.awaited(), h.awaited()].as_ptr(), NO_EVENT)
    urEnqueueEventsWaitWithBarrier(h.next(), 1, &h.awaited(), NO_EVENT)
    urEnqueueEventsWaitWithBarrierExt(h.next(), null(), 1, &h.awaited(), NO_EVENT)
    urEnqueueMemBufferRead(h.next(), h.next(), true, 0, 4, h.place(), 1, &h.awaited(), NO_EVENT)
    urEnqueueMemBufferWrite(h.next(), h.next(), true, 0, 4, h.place(), 1, &h.awaited(), NO_EVENT)
    urEnqueueMemBufferCopy(h.next(), h.next(), h.next(), 0, 4, 4, 1, &h.awaited(), NO_EVENT)
    urEnqueueMemBufferFill(h.next(), h.next(), h.place(), 4, 0, 4, 1, &h.awaited(), NO_EVENT)
    urEnqueueMemBufferReadRect(
        h.next(), h.next(), true, ORIGIN, ORIGIN, WORD, 0, 0, 0, 0, h.place(),
        1, &h.awaited(), NO_EVENT
    )
    urEnqueueMemBufferWriteRect(
        h.next(), h.next(), true, ORIGIN, ORIGIN, WORD, 0, 0, 0, 0, h.place(),
        1, &h.awaited(), NO_EVENT
    )
    urEnqueueMemBufferCopyRect(
        h.next(), h.next(), h.next(), ORIGIN, FURTHER, WORD, 0, 0, 0, 0, 1, &h.awaited(), NO_EVENT
    )
    urEnqueueMemBufferMap(
        h.next(), h.next(), true, MapFlags::READ, 0, 4, 1, &h.awaited(), NO_EVENT, h.place()
    )
    urEnqueueMemUnmap(h.next(), h.next(), h.place(), 1, &h.awaited(), NO_EVENT)
    urEnqueueUSMMemcpy(h.next(), true, h.place(), h.other_place(), 4, 1, &h.awaited(), NO_EVENT)
    urEnqueueUSMMemcpy2D(
        h.next(), true, h.place(), 4, h.other_place(), 4, 4, 1, 1, &h.awaited(), NO_EVENT
    )
    urEnqueueUSMFill(h.next(), h.place(), 4, h.other_place(), 4, 1, &h.awaited(), NO_EVENT)
    urEnqueueUSMFill2D(h.next(), h.place(), 4, 4, h.other_place(), 4, 1, 1, &h.awaited(), NO_EVENT)
    urEnqueueUSMPrefetch(
        h.next(), h.place(), 4, UsmMigrationFlags::HOST_TO_DEVICE, 1, &h.awaited(), NO_EVENT
    )
    urEnqueueUSMAdvise(h.next(), h.place(), 4, UsmAdviceFlags::DEFAULT, NO_EVENT)
    urEnqueueDeviceGlobalVariableRead(
        h.next(), h.next(), NAME, true, 4, 0, h.place(), 1, &h.awaited(), NO_EVENT
    )
    urEnqueueDeviceGlobalVariableWrite(
        h.next(), h.next(), NAME, true, 4, 0, h.place(), 1, &h.awaited(), NO_EVENT
    )
};
