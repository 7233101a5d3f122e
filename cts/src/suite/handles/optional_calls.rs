//! The calls that take handles, of the features that a device may lack.

use DeviceInfo as I;

use super::{calls::*, scene::image};
use crate::harness::prelude::*;

extern "C" fn on_native(_: QueueHandle, _: *mut c_void) {}

const PIXEL: RectRegion = RectRegion { width: 1, height: 1, depth: 1 };
const NO_POINT: *mut ExpCommandBufferSyncPoint = null_mut();
const NO_COMMAND: *mut ExpCommandBufferCommandHandle = null_mut();

/// An update of the kernel and the buffer of the scene's command.
fn update(h: &Supply) -> ExpCommandBufferUpdateKernelLaunchDesc {
    let argument = h.place::<ExpCommandBufferUpdateMemobjArgDesc>();
    let desc = ExpCommandBufferUpdateKernelLaunchDesc {
        hCommand: h.next(),
        hNewKernel: h.optional(),
        numNewMemObjArgs: 1,
        pNewMemObjArgList: argument,
        newWorkDim: 1,
        ..Default::default()
    };
    let buffer =
        ExpCommandBufferUpdateMemobjArgDesc { hNewMemObjArg: h.optional(), ..Default::default() };
    // SAFETY: the place is large and aligned enough.
    unsafe { argument.write(buffer) };
    desc
}

/// The calls of each feature, by the query that claims it.
pub const OPTIONAL_CALLS: &[(DeviceInfo, &[Call])] = &[
    (I::COMMAND_BUFFER_SUPPORT_EXP, COMMAND_BUFFERS),
    (I::GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP, GRAPHS),
    (I::IMAGE_SUPPORT, IMAGES),
    (I::USM_POOL_SUPPORT, POOLS),
    (I::ASYNC_USM_ALLOCATIONS_SUPPORT_EXP, STREAM_ALLOCATIONS),
    (I::VIRTUAL_MEMORY_SUPPORT, VIRTUAL_MEMORY),
    (
        I::REUSABLE_EVENTS_SUPPORT_EXP,
        calls! { |h|
            urEventCreateExp(h.next(), h.next(), &Default::default(), h.place())
        },
    ),
    (
        I::ENQUEUE_HOST_TASK_SUPPORT_EXP,
        calls! { |h|
            urEnqueueHostTaskExp(
                h.next(), Some(on_deletion), null_mut(), null(), 1, &h.awaited(), NO_EVENT
            )
        },
    ),
    (
        I::ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP,
        calls! { |h|
            urEnqueueNativeCommandExp(
                h.next(), Some(on_native), null_mut(), 1, &h.listed(), null(),
                1, &h.awaited(), NO_EVENT
            )
        },
    ),
    (
        I::TIMESTAMP_RECORDING_SUPPORT_EXP,
        calls! { |h|
            urEnqueueTimestampRecordingExp(h.next(), true, 1, &h.awaited(), h.place())
        },
    ),
    (I::DEVICE_WAIT_SUPPORT_EXP, calls! { |h| urDeviceWaitExp(h.next()) }),
    (
        I::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP,
        calls! { |h|
            urUSMHostAllocRegisterExp(h.next(), h.place(), 4, null())
            urUSMHostAllocUnregisterExp(h.next(), h.place())
        },
    ),
    (
        I::IPC_MEMORY_SUPPORT_EXP,
        calls! { |h|
            urIPCGetMemHandleExp(h.next(), h.other_place(), h.place(), h.place())
            urIPCPutMemHandleExp(h.next(), h.place())
            urIPCOpenMemHandleExp(h.next(), h.next(), h.other_place(), 4, h.place())
            urIPCCloseMemHandleExp(h.next(), h.place())
        },
    ),
    (
        I::IPC_PHYSICAL_MEMORY_SUPPORT_EXP,
        calls! { |h|
            urIPCGetPhysMemHandleExp(h.next(), h.next(), h.place(), h.place())
            urIPCPutPhysMemHandleExp(h.next(), h.place())
            urIPCOpenPhysMemHandleExp(h.next(), h.next(), h.other_place(), 4, h.place())
            urIPCClosePhysMemHandleExp(h.next(), h.next())
        },
    ),
    (
        I::IPC_EVENT_SUPPORT_EXP,
        calls! { |h|
            urIPCGetEventHandleExp(h.next(), h.place(), h.place())
            urIPCPutEventHandleExp(h.next(), h.place())
            urIPCOpenEventHandleExp(h.next(), h.other_place(), 4, h.place())
        },
    ),
];

/// Each append, with the arguments that all of them start and end with.
macro_rules! with_appends {
    (|$h:ident| $($append:ident($($argument:expr),*))*; $($others:tt)*) => {
        calls! { |$h|
            $($append(
                $h.open(), $($argument,)* 0, null(), 1, &$h.awaited(),
                NO_POINT, NO_EVENT, NO_COMMAND
            ))*
            $($others)*
        }
    };
}

const COMMAND_BUFFERS: &[Call] = with_appends! { |h|
    urCommandBufferAppendKernelLaunchWithArgsExp(
        h.next(), 1, null(), &1, null(), 2, h.args().as_ptr(), 0, null_mut()
    )
    urCommandBufferAppendMemBufferReadExp(h.next(), 0, 4, h.place())
    urCommandBufferAppendMemBufferWriteExp(h.next(), 0, 4, h.place())
    urCommandBufferAppendMemBufferCopyExp(h.next(), h.next(), 0, 4, 4)
    urCommandBufferAppendMemBufferFillExp(h.next(), h.place(), 4, 0, 4)
    urCommandBufferAppendMemBufferReadRectExp(h.next(), ORIGIN, ORIGIN, WORD, 0, 0, 0, 0, h.place())
    urCommandBufferAppendMemBufferWriteRectExp(
        h.next(), ORIGIN, ORIGIN, WORD, 0, 0, 0, 0, h.place()
    )
    urCommandBufferAppendMemBufferCopyRectExp(h.next(), h.next(), ORIGIN, FURTHER, WORD, 0, 0, 0, 0)
    urCommandBufferAppendUSMMemcpyExp(h.place(), h.other_place(), 4)
    urCommandBufferAppendUSMFillExp(h.place(), h.other_place(), 4, 4)
    urCommandBufferAppendUSMPrefetchExp(h.place(), 4, UsmMigrationFlags::HOST_TO_DEVICE)
    urCommandBufferAppendUSMAdviseExp(h.place(), 4, UsmAdviceFlags::DEFAULT);

    urCommandBufferCreateExp(h.next(), h.next(), &Default::default(), h.place())
    urCommandBufferRetainExp(h.next())
    urCommandBufferReleaseExp(h.next())
    urCommandBufferFinalizeExp(h.next())
    urCommandBufferGetInfoExp(h.next(), ExpCommandBufferInfo::DESCRIPTOR, 0, null_mut(), h.place())
    urCommandBufferGetNativeHandleExp(h.next(), h.place())
    urCommandBufferAppendNativeCommandExp(
        h.open(), Some(on_deletion), null_mut(), Default::default(), 0, null(), NO_POINT
    )
    urCommandBufferUpdateKernelLaunchExp(h.next(), 1, &update(h))
    urCommandBufferUpdateSignalEventExp(h.next(), h.place())
    urCommandBufferUpdateWaitEventsExp(h.next(), 0, null())
    urEnqueueCommandBufferExp(h.next(), h.next(), 1, &h.awaited(), NO_EVENT)
};

const GRAPHS: &[Call] = calls! { |h|
    urGraphCreateExp(h.next(), h.place())
    urGraphDestroyExp(h.next())
    urGraphInstantiateGraphExp(h.next(), h.place())
    urGraphIsEmptyExp(h.next(), h.place())
    urGraphGetIdExp(h.next(), h.place())
    urGraphSetDestructionCallbackExp(h.next(), Some(on_deletion), null_mut())
    urGraphDumpContentsExp(h.next(), c"".as_ptr())
    urGraphGetNativeHandleExp(h.next(), h.place())
    urGraphExecutableGraphDestroyExp(h.next())
    urGraphExecutableGraphGetNativeHandleExp(h.next(), h.place())
    urQueueBeginGraphCaptureExp(h.next())
    urQueueBeginCaptureIntoGraphExp(h.next(), h.next())
    urQueueEndGraphCaptureExp(h.next(), h.place())
    urQueueIsGraphCaptureEnabledExp(h.next(), h.place())
    urQueueGetGraphExp(h.next(), h.place())
    urEnqueueGraphExp(h.next(), h.next(), 1, &h.awaited(), NO_EVENT)
};

const IMAGES: &[Call] = calls! { |h|
    urMemImageCreate(h.next(), MemFlags::READ_WRITE, &image().0, &image().1, null_mut(), h.place())
    urMemImageCreateWithNativeHandle(NATIVE, h.next(), &image().0, &image().1, null(), h.place())
    urMemImageGetInfo(h.image(), ImageInfo::WIDTH, 0, null_mut(), h.place())
    urEnqueueMemImageRead(
        h.next(), h.image(), true, ORIGIN, PIXEL, 0, 0, h.place(), 1, &h.awaited(), NO_EVENT
    )
    urEnqueueMemImageWrite(
        h.next(), h.image(), true, ORIGIN, PIXEL, 0, 0, h.place(), 1, &h.awaited(), NO_EVENT
    )
    urEnqueueMemImageCopy(
        h.next(), h.image(), h.image(), ORIGIN, FURTHER, PIXEL, 1, &h.awaited(), NO_EVENT
    )
    urSamplerCreate(h.next(), &Default::default(), h.place())
    urSamplerCreateWithNativeHandle(NATIVE, h.next(), null(), h.place())
    urSamplerRetain(h.next())
    urSamplerRelease(h.next())
    urSamplerGetInfo(h.next(), SamplerInfo::CONTEXT, 0, null_mut(), h.place())
    urSamplerGetNativeHandle(h.next(), h.place())
};

const POOLS: &[Call] = calls! { |h|
    urUSMPoolCreate(h.next(), &mut Default::default(), h.place())
    urUSMPoolRetain(h.next())
    urUSMPoolRelease(h.next())
    urUSMPoolGetInfo(h.next(), UsmPoolInfo::CONTEXT, 0, null_mut(), h.place())
    urUSMHostAlloc(h.next(), null(), h.optional(), 4, h.place())
    urUSMDeviceAlloc(h.next(), h.next(), null(), h.optional(), 4, h.place())
    urUSMSharedAlloc(h.next(), h.next(), null(), h.optional(), 4, h.place())
};

const STREAM_ALLOCATIONS: &[Call] = calls! { |h|
    urUSMPoolCreateExp(h.next(), h.next(), &mut Default::default(), h.place())
    urUSMPoolDestroyExp(h.next(), h.next(), h.next())
    urUSMPoolGetDefaultDevicePoolExp(h.next(), h.next(), h.place())
    urUSMPoolGetDevicePoolExp(h.next(), h.next(), h.place())
    urUSMPoolSetDevicePoolExp(h.next(), h.next(), h.next())
    urUSMPoolTrimToExp(h.next(), h.next(), h.next(), 0)
    urUSMPoolGetInfoExp(h.next(), UsmPoolInfo::USED_HIGH_EXP, h.other_place(), h.place())
    urUSMPoolSetInfoExp(h.next(), UsmPoolInfo::USED_HIGH_EXP, h.place(), size_of::<usize>())
    urEnqueueUSMDeviceAllocExp(
        h.next(), h.optional(), 4, null(), 1, &h.awaited(), h.place(), NO_EVENT
    )
    urEnqueueUSMSharedAllocExp(
        h.next(), h.optional(), 4, null(), 1, &h.awaited(), h.place(), NO_EVENT
    )
    urEnqueueUSMHostAllocExp(
        h.next(), h.optional(), 4, null(), 1, &h.awaited(), h.place(), NO_EVENT
    )
    urEnqueueUSMFreeExp(h.next(), h.optional(), h.place(), 1, &h.awaited(), NO_EVENT)
};

const VIRTUAL_MEMORY: &[Call] = calls! { |h|
    urVirtualMemGranularityGetInfo(
        h.next(), h.optional(), 1, VirtualMemGranularityInfo::MINIMUM, 0, null_mut(), h.place()
    )
    urVirtualMemReserve(h.next(), null(), 4, h.place())
    urVirtualMemFree(h.next(), h.place(), 4)
    urVirtualMemMap(h.next(), h.place(), 4, h.next(), 0, VirtualMemAccessFlags::READ_WRITE)
    urVirtualMemUnmap(h.next(), h.place(), 4)
    urVirtualMemSetAccess(h.next(), h.place(), 4, VirtualMemAccessFlags::READ_WRITE)
    urVirtualMemGetInfo(
        h.next(), h.other_place(), 4, VirtualMemInfo::ACCESS_MODE, 0, null_mut(), h.place()
    )
    urPhysicalMemCreate(h.next(), h.next(), 4, null(), h.place())
    urPhysicalMemRetain(h.next())
    urPhysicalMemRelease(h.next())
    urPhysicalMemGetInfo(h.next(), PhysicalMemInfo::SIZE, 0, null_mut(), h.place())
};
