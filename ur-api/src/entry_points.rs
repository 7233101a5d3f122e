//! Every entry point, written once. Tables, exports, tracing and headers are expanded from here.
//!
//! In a parameter list `,` joins the C parameters that make up one logical argument (a count and
//! its array, say), and `;` ends that argument.

/// Calls `$then!` with the entry points that adapters implement, by dispatch table, in ABI order:
///
/// ```text
/// $($field:ident: $table:ident = $c_table:ident, $getter:ident {
///     $($name:ident($($($param:ident: $type:ty),+);*))*
/// })*
/// ```
///
/// The types are named as in this crate's root, which the caller imports.
#[macro_export]
#[rustfmt::skip]
macro_rules! with_entry_points { ($then:ident) => { $then! {
    Adapter: AdapterTable = ur_adapter_dditable_t, urGetAdapterProcAddrTable {
        urAdapterGet(NumEntries: u32, phAdapters: *mut AdapterHandle, pNumAdapters: *mut u32)
        urAdapterRelease(hAdapter: AdapterHandle)
        urAdapterRetain(hAdapter: AdapterHandle)
        urAdapterGetLastError(
            hAdapter: AdapterHandle; ppMessage: *mut *const c_char; pError: *mut i32
        )
        urAdapterGetInfo(
            hAdapter: AdapterHandle; propName: AdapterInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urAdapterSetLoggerCallback(
            hAdapter: AdapterHandle; pfnLoggerCallback: LoggerCallback; pUserData: *mut c_void;
            level: LoggerLevel
        )
        urAdapterSetLoggerCallbackLevel(hAdapter: AdapterHandle; level: LoggerLevel)
    }
    Platform: PlatformTable = ur_platform_dditable_t, urGetPlatformProcAddrTable {
        urPlatformGet(
            hAdapter: AdapterHandle; NumEntries: u32, phPlatforms: *mut PlatformHandle,
            pNumPlatforms: *mut u32
        )
        urPlatformGetInfo(
            hPlatform: PlatformHandle; propName: PlatformInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urPlatformGetNativeHandle(hPlatform: PlatformHandle; phNativePlatform: *mut NativeHandle)
        urPlatformCreateWithNativeHandle(
            hNativePlatform: NativeHandle; hAdapter: AdapterHandle;
            pProperties: *const PlatformNativeProperties; phPlatform: *mut PlatformHandle
        )
        urPlatformGetApiVersion(hPlatform: PlatformHandle; pVersion: *mut ApiVersion)
        urPlatformGetBackendOption(
            hPlatform: PlatformHandle; pFrontendOption: *const c_char;
            ppPlatformOption: *mut *const c_char
        )
    }
    Context: ContextTable = ur_context_dditable_t, urGetContextProcAddrTable {
        urContextCreate(
            DeviceCount: u32, phDevices: *const DeviceHandle;
            pProperties: *const ContextProperties; phContext: *mut ContextHandle
        )
        urContextRetain(hContext: ContextHandle)
        urContextRelease(hContext: ContextHandle)
        urContextGetInfo(
            hContext: ContextHandle; propName: ContextInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urContextGetNativeHandle(hContext: ContextHandle; phNativeContext: *mut NativeHandle)
        urContextCreateWithNativeHandle(
            hNativeContext: NativeHandle; hAdapter: AdapterHandle; numDevices: u32,
            phDevices: *const DeviceHandle; pProperties: *const ContextNativeProperties;
            phContext: *mut ContextHandle
        )
        urContextSetExtendedDeleter(
            hContext: ContextHandle; pfnDeleter: ContextExtendedDeleter; pUserData: *mut c_void
        )
    }
    Event: EventTable = ur_event_dditable_t, urGetEventProcAddrTable {
        urEventGetInfo(
            hEvent: EventHandle; propName: EventInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urEventGetProfilingInfo(
            hEvent: EventHandle; propName: ProfilingInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urEventWait(numEvents: u32, phEventWaitList: *const EventHandle)
        urEventRetain(hEvent: EventHandle)
        urEventRelease(hEvent: EventHandle)
        urEventGetNativeHandle(hEvent: EventHandle; phNativeEvent: *mut NativeHandle)
        urEventCreateWithNativeHandle(
            hNativeEvent: NativeHandle; hContext: ContextHandle;
            pProperties: *const EventNativeProperties; phEvent: *mut EventHandle
        )
        urEventSetCallback(
            hEvent: EventHandle; execStatus: ExecutionInfo; pfnNotify: EventCallback;
            pUserData: *mut c_void
        )
    }
    EventExp: EventExpTable = ur_event_exp_dditable_t, urGetEventExpProcAddrTable {
        urEventCreateExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pEventDesc: *const ExpEventDesc;
            phEvent: *mut EventHandle
        )
    }
    Program: ProgramTable = ur_program_dditable_t, urGetProgramProcAddrTable {
        urProgramCreateWithIL(
            hContext: ContextHandle; pIL: *const c_void, length: usize;
            pProperties: *const ProgramProperties; phProgram: *mut ProgramHandle
        )
        urProgramCreateWithBinary(
            hContext: ContextHandle; numDevices: u32, phDevices: *mut DeviceHandle,
            pLengths: *mut usize, ppBinaries: *mut *const u8;
            pProperties: *const ProgramProperties; phProgram: *mut ProgramHandle
        )
        urProgramBuild(hContext: ContextHandle; hProgram: ProgramHandle; pOptions: *const c_char)
        urProgramCompile(hContext: ContextHandle; hProgram: ProgramHandle; pOptions: *const c_char)
        urProgramLink(
            hContext: ContextHandle; count: u32, phPrograms: *const ProgramHandle;
            pOptions: *const c_char; phProgram: *mut ProgramHandle
        )
        urProgramRetain(hProgram: ProgramHandle)
        urProgramRelease(hProgram: ProgramHandle)
        urProgramGetFunctionPointer(
            hDevice: DeviceHandle; hProgram: ProgramHandle; pFunctionName: *const c_char;
            ppFunctionPointer: *mut *mut c_void
        )
        urProgramGetGlobalVariablePointer(
            hDevice: DeviceHandle; hProgram: ProgramHandle; pGlobalVariableName: *const c_char;
            pGlobalVariableSizeRet: *mut usize; ppGlobalVariablePointerRet: *mut *mut c_void
        )
        urProgramGetInfo(
            hProgram: ProgramHandle; propName: ProgramInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urProgramGetBuildInfo(
            hProgram: ProgramHandle; hDevice: DeviceHandle; propName: ProgramBuildInfo;
            propSize: usize, pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urProgramSetSpecializationConstants(
            hProgram: ProgramHandle; count: u32, pSpecConstants: *const SpecializationConstantInfo
        )
        urProgramGetNativeHandle(hProgram: ProgramHandle; phNativeProgram: *mut NativeHandle)
        urProgramCreateWithNativeHandle(
            hNativeProgram: NativeHandle; hContext: ContextHandle;
            pProperties: *const ProgramNativeProperties; phProgram: *mut ProgramHandle
        )
    }
    ProgramExp: ProgramExpTable = ur_program_exp_dditable_t, urGetProgramExpProcAddrTable {
        urProgramDynamicLinkExp(
            hContext: ContextHandle; count: u32, phPrograms: *const ProgramHandle
        )
        urProgramBuildExp(
            hProgram: ProgramHandle; numDevices: u32, phDevices: *mut DeviceHandle;
            flags: ExpProgramFlags; pOptions: *const c_char
        )
        urProgramCompileExp(
            hProgram: ProgramHandle; numDevices: u32, phDevices: *mut DeviceHandle;
            flags: ExpProgramFlags; pOptions: *const c_char
        )
        urProgramLinkExp(
            hContext: ContextHandle; numDevices: u32, phDevices: *mut DeviceHandle;
            flags: ExpProgramFlags; count: u32, phPrograms: *const ProgramHandle;
            pOptions: *const c_char; phProgram: *mut ProgramHandle
        )
    }
    Kernel: KernelTable = ur_kernel_dditable_t, urGetKernelProcAddrTable {
        urKernelCreate(
            hProgram: ProgramHandle; pKernelName: *const c_char; phKernel: *mut KernelHandle
        )
        urKernelGetInfo(
            hKernel: KernelHandle; propName: KernelInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urKernelGetGroupInfo(
            hKernel: KernelHandle; hDevice: DeviceHandle; propName: KernelGroupInfo;
            propSize: usize, pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urKernelGetSubGroupInfo(
            hKernel: KernelHandle; hDevice: DeviceHandle; propName: KernelSubGroupInfo;
            propSize: usize, pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urKernelRetain(hKernel: KernelHandle)
        urKernelRelease(hKernel: KernelHandle)
        urKernelGetNativeHandle(hKernel: KernelHandle; phNativeKernel: *mut NativeHandle)
        urKernelCreateWithNativeHandle(
            hNativeKernel: NativeHandle; hContext: ContextHandle; hProgram: ProgramHandle;
            pProperties: *const KernelNativeProperties; phKernel: *mut KernelHandle
        )
        urKernelGetSuggestedLocalWorkSize(
            hKernel: KernelHandle; hQueue: QueueHandle; numWorkDim: u32,
            pGlobalWorkOffset: *const usize, pGlobalWorkSize: *const usize;
            pSuggestedLocalWorkSize: *mut usize
        )
        urKernelGetSuggestedLocalWorkSizeWithArgs(
            hKernel: KernelHandle; hQueue: QueueHandle; numWorkDim: u32,
            pGlobalWorkOffset: *const usize, pGlobalWorkSize: *const usize; numArgs: u32,
            pArgs: *const ExpKernelArgProperties; pSuggestedLocalWorkSize: *mut usize
        )
        urKernelSetExecInfo(
            hKernel: KernelHandle; propName: KernelExecInfo; propSize: usize;
            pProperties: *const KernelExecInfoProperties; pPropValue: *const c_void
        )
        urKernelSetSpecializationConstants(
            hKernel: KernelHandle; count: u32, pSpecConstants: *const SpecializationConstantInfo
        )
        urKernelSuggestMaxCooperativeGroupCount(
            hKernel: KernelHandle; hDevice: DeviceHandle; workDim: u32,
            pLocalWorkSize: *const usize; dynamicSharedMemorySize: usize; pGroupCountRet: *mut u32
        )
    }
    Queue: QueueTable = ur_queue_dditable_t, urGetQueueProcAddrTable {
        urQueueGetInfo(
            hQueue: QueueHandle; propName: QueueInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urQueueCreate(
            hContext: ContextHandle; hDevice: DeviceHandle; pProperties: *const QueueProperties;
            phQueue: *mut QueueHandle
        )
        urQueueRetain(hQueue: QueueHandle)
        urQueueRelease(hQueue: QueueHandle)
        urQueueGetNativeHandle(
            hQueue: QueueHandle; pDesc: *mut QueueNativeDesc; phNativeQueue: *mut NativeHandle
        )
        urQueueCreateWithNativeHandle(
            hNativeQueue: NativeHandle; hContext: ContextHandle; hDevice: DeviceHandle;
            pProperties: *const QueueNativeProperties; phQueue: *mut QueueHandle
        )
        urQueueFinish(hQueue: QueueHandle)
        urQueueFlush(hQueue: QueueHandle)
    }
    QueueExp: QueueExpTable = ur_queue_exp_dditable_t, urGetQueueExpProcAddrTable {
        urQueueBeginGraphCaptureExp(hQueue: QueueHandle)
        urQueueBeginCaptureIntoGraphExp(hQueue: QueueHandle; hGraph: ExpGraphHandle)
        urQueueEndGraphCaptureExp(hQueue: QueueHandle; phGraph: *mut ExpGraphHandle)
        urQueueIsGraphCaptureEnabledExp(hQueue: QueueHandle; pResult: *mut bool)
        urQueueGetGraphExp(hQueue: QueueHandle; phGraph: *mut ExpGraphHandle)
    }
    Sampler: SamplerTable = ur_sampler_dditable_t, urGetSamplerProcAddrTable {
        urSamplerCreate(
            hContext: ContextHandle; pDesc: *const SamplerDesc; phSampler: *mut SamplerHandle
        )
        urSamplerRetain(hSampler: SamplerHandle)
        urSamplerRelease(hSampler: SamplerHandle)
        urSamplerGetInfo(
            hSampler: SamplerHandle; propName: SamplerInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urSamplerGetNativeHandle(hSampler: SamplerHandle; phNativeSampler: *mut NativeHandle)
        urSamplerCreateWithNativeHandle(
            hNativeSampler: NativeHandle; hContext: ContextHandle;
            pProperties: *const SamplerNativeProperties; phSampler: *mut SamplerHandle
        )
    }
    Mem: MemTable = ur_mem_dditable_t, urGetMemProcAddrTable {
        urMemImageCreate(
            hContext: ContextHandle; flags: MemFlags; pImageFormat: *const ImageFormat;
            pImageDesc: *const ImageDesc; pHost: *mut c_void; phMem: *mut MemHandle
        )
        urMemBufferCreate(
            hContext: ContextHandle; flags: MemFlags; size: usize;
            pProperties: *const BufferProperties; phBuffer: *mut MemHandle
        )
        urMemRetain(hMem: MemHandle)
        urMemRelease(hMem: MemHandle)
        urMemBufferPartition(
            hBuffer: MemHandle; flags: MemFlags; bufferCreateType: BufferCreateType;
            pRegion: *const BufferRegion; phMem: *mut MemHandle
        )
        urMemGetNativeHandle(hMem: MemHandle; hDevice: DeviceHandle; phNativeMem: *mut NativeHandle)
        urMemBufferCreateWithNativeHandle(
            hNativeMem: NativeHandle; hContext: ContextHandle;
            pProperties: *const MemNativeProperties; phMem: *mut MemHandle
        )
        urMemImageCreateWithNativeHandle(
            hNativeMem: NativeHandle; hContext: ContextHandle; pImageFormat: *const ImageFormat;
            pImageDesc: *const ImageDesc; pProperties: *const MemNativeProperties;
            phMem: *mut MemHandle
        )
        urMemGetInfo(
            hMemory: MemHandle; propName: MemInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urMemImageGetInfo(
            hMemory: MemHandle; propName: ImageInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
    }
    PhysicalMem: PhysicalMemTable = ur_physical_mem_dditable_t, urGetPhysicalMemProcAddrTable {
        urPhysicalMemCreate(
            hContext: ContextHandle; hDevice: DeviceHandle; size: usize;
            pProperties: *const PhysicalMemProperties; phPhysicalMem: *mut PhysicalMemHandle
        )
        urPhysicalMemRetain(hPhysicalMem: PhysicalMemHandle)
        urPhysicalMemRelease(hPhysicalMem: PhysicalMemHandle)
        urPhysicalMemGetInfo(
            hPhysicalMem: PhysicalMemHandle; propName: PhysicalMemInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
    }
    Enqueue: EnqueueTable = ur_enqueue_dditable_t, urGetEnqueueProcAddrTable {
        urEnqueueEventsWait(
            hQueue: QueueHandle; numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueEventsWaitWithBarrier(
            hQueue: QueueHandle; numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueMemBufferRead(
            hQueue: QueueHandle; hBuffer: MemHandle; blockingRead: bool; offset: usize;
            size: usize; pDst: *mut c_void; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueMemBufferWrite(
            hQueue: QueueHandle; hBuffer: MemHandle; blockingWrite: bool; offset: usize;
            size: usize; pSrc: *const c_void; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueMemBufferReadRect(
            hQueue: QueueHandle; hBuffer: MemHandle; blockingRead: bool; bufferOrigin: RectOffset;
            hostOrigin: RectOffset; region: RectRegion; bufferRowPitch: usize;
            bufferSlicePitch: usize; hostRowPitch: usize; hostSlicePitch: usize; pDst: *mut c_void;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueMemBufferWriteRect(
            hQueue: QueueHandle; hBuffer: MemHandle; blockingWrite: bool; bufferOrigin: RectOffset;
            hostOrigin: RectOffset; region: RectRegion; bufferRowPitch: usize;
            bufferSlicePitch: usize; hostRowPitch: usize; hostSlicePitch: usize; pSrc: *mut c_void;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueMemBufferCopy(
            hQueue: QueueHandle; hBufferSrc: MemHandle; hBufferDst: MemHandle; srcOffset: usize;
            dstOffset: usize; size: usize; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueMemBufferCopyRect(
            hQueue: QueueHandle; hBufferSrc: MemHandle; hBufferDst: MemHandle;
            srcOrigin: RectOffset; dstOrigin: RectOffset; region: RectRegion; srcRowPitch: usize;
            srcSlicePitch: usize; dstRowPitch: usize; dstSlicePitch: usize;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueMemBufferFill(
            hQueue: QueueHandle; hBuffer: MemHandle; pPattern: *const c_void, patternSize: usize;
            offset: usize; size: usize; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueMemImageRead(
            hQueue: QueueHandle; hImage: MemHandle; blockingRead: bool; origin: RectOffset;
            region: RectRegion; rowPitch: usize; slicePitch: usize; pDst: *mut c_void;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueMemImageWrite(
            hQueue: QueueHandle; hImage: MemHandle; blockingWrite: bool; origin: RectOffset;
            region: RectRegion; rowPitch: usize; slicePitch: usize; pSrc: *mut c_void;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueMemImageCopy(
            hQueue: QueueHandle; hImageSrc: MemHandle; hImageDst: MemHandle; srcOrigin: RectOffset;
            dstOrigin: RectOffset; region: RectRegion; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueMemBufferMap(
            hQueue: QueueHandle; hBuffer: MemHandle; blockingMap: bool; mapFlags: MapFlags;
            offset: usize; size: usize; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle;
            ppRetMap: *mut *mut c_void
        )
        urEnqueueMemUnmap(
            hQueue: QueueHandle; hMem: MemHandle; pMappedPtr: *mut c_void;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueUSMFill(
            hQueue: QueueHandle; pMem: *mut c_void; patternSize: usize, pPattern: *const c_void;
            size: usize; numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueUSMMemcpy(
            hQueue: QueueHandle; blocking: bool; pDst: *mut c_void; pSrc: *const c_void;
            size: usize; numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueUSMPrefetch(
            hQueue: QueueHandle; pMem: *const c_void; size: usize; flags: UsmMigrationFlags;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueUSMAdvise(
            hQueue: QueueHandle; pMem: *const c_void; size: usize; advice: UsmAdviceFlags;
            phEvent: *mut EventHandle
        )
        urEnqueueUSMFill2D(
            hQueue: QueueHandle; pMem: *mut c_void; pitch: usize; patternSize: usize,
            pPattern: *const c_void; width: usize; height: usize; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueUSMMemcpy2D(
            hQueue: QueueHandle; blocking: bool; pDst: *mut c_void; dstPitch: usize;
            pSrc: *const c_void; srcPitch: usize; width: usize; height: usize;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urEnqueueDeviceGlobalVariableWrite(
            hQueue: QueueHandle; hProgram: ProgramHandle; name: *const c_char; blockingWrite: bool;
            count: usize; offset: usize; pSrc: *const c_void; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueDeviceGlobalVariableRead(
            hQueue: QueueHandle; hProgram: ProgramHandle; name: *const c_char; blockingRead: bool;
            count: usize; offset: usize; pDst: *mut c_void; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueReadHostPipe(
            hQueue: QueueHandle; hProgram: ProgramHandle; pipe_symbol: *const c_char;
            blocking: bool; pDst: *mut c_void; size: usize; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueWriteHostPipe(
            hQueue: QueueHandle; hProgram: ProgramHandle; pipe_symbol: *const c_char;
            blocking: bool; pSrc: *mut c_void; size: usize; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueEventsWaitWithBarrierExt(
            hQueue: QueueHandle; pProperties: *const ExpEnqueueExtProperties;
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
    }
    EnqueueExp: EnqueueExpTable = ur_enqueue_exp_dditable_t, urGetEnqueueExpProcAddrTable {
        urEnqueueKernelLaunchWithArgsExp(
            hQueue: QueueHandle; hKernel: KernelHandle; workDim: u32,
            pGlobalWorkOffset: *const usize, pGlobalWorkSize: *const usize,
            pLocalWorkSize: *const usize; numArgs: u32, pArgs: *const ExpKernelArgProperties;
            launchPropList: *const KernelLaunchExtProperties; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueUSMDeviceAllocExp(
            hQueue: QueueHandle; pPool: UsmPoolHandle; size: usize;
            pProperties: *const ExpAsyncUsmAllocProperties; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle; ppMem: *mut *mut c_void; phEvent: *mut EventHandle
        )
        urEnqueueUSMSharedAllocExp(
            hQueue: QueueHandle; pPool: UsmPoolHandle; size: usize;
            pProperties: *const ExpAsyncUsmAllocProperties; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle; ppMem: *mut *mut c_void; phEvent: *mut EventHandle
        )
        urEnqueueUSMHostAllocExp(
            hQueue: QueueHandle; pPool: UsmPoolHandle; size: usize;
            pProperties: *const ExpAsyncUsmAllocProperties; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle; ppMem: *mut *mut c_void; phEvent: *mut EventHandle
        )
        urEnqueueUSMFreeExp(
            hQueue: QueueHandle; pPool: UsmPoolHandle; pMem: *mut c_void; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueTimestampRecordingExp(
            hQueue: QueueHandle; blocking: bool; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueCommandBufferExp(
            hQueue: QueueHandle; hCommandBuffer: ExpCommandBufferHandle; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueHostTaskExp(
            hQueue: QueueHandle; pfnHostTask: ExpHostTaskFunction; data: *mut c_void;
            pProperties: *const ExpHostTaskProperties; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueNativeCommandExp(
            hQueue: QueueHandle; pfnNativeEnqueue: ExpEnqueueNativeCommandFunction;
            data: *mut c_void; numMemsInMemList: u32, phMemList: *const MemHandle;
            pProperties: *const ExpEnqueueNativeCommandProperties; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urEnqueueGraphExp(
            hQueue: QueueHandle; hGraph: ExpExecutableGraphHandle; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
    }
    USM: USMTable = ur_usm_dditable_t, urGetUSMProcAddrTable {
        urUSMHostAlloc(
            hContext: ContextHandle; pUSMDesc: *const UsmDesc; pool: UsmPoolHandle; size: usize;
            ppMem: *mut *mut c_void
        )
        urUSMDeviceAlloc(
            hContext: ContextHandle; hDevice: DeviceHandle; pUSMDesc: *const UsmDesc;
            pool: UsmPoolHandle; size: usize; ppMem: *mut *mut c_void
        )
        urUSMSharedAlloc(
            hContext: ContextHandle; hDevice: DeviceHandle; pUSMDesc: *const UsmDesc;
            pool: UsmPoolHandle; size: usize; ppMem: *mut *mut c_void
        )
        urUSMFree(hContext: ContextHandle; pMem: *mut c_void)
        urUSMGetMemAllocInfo(
            hContext: ContextHandle; pMem: *const c_void; propName: UsmAllocInfo; propSize: usize,
            pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urUSMPoolCreate(
            hContext: ContextHandle; pPoolDesc: *mut UsmPoolDesc; ppPool: *mut UsmPoolHandle
        )
        urUSMPoolRetain(pPool: UsmPoolHandle)
        urUSMPoolRelease(pPool: UsmPoolHandle)
        urUSMPoolGetInfo(
            hPool: UsmPoolHandle; propName: UsmPoolInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
    }
    USMExp: USMExpTable = ur_usm_exp_dditable_t, urGetUSMExpProcAddrTable {
        urUSMPoolCreateExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pPoolDesc: *mut UsmPoolDesc;
            pPool: *mut UsmPoolHandle
        )
        urUSMPoolDestroyExp(hContext: ContextHandle; hDevice: DeviceHandle; hPool: UsmPoolHandle)
        urUSMPoolGetDefaultDevicePoolExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pPool: *mut UsmPoolHandle
        )
        urUSMPoolGetInfoExp(
            hPool: UsmPoolHandle; propName: UsmPoolInfo; pPropValue: *mut c_void;
            pPropSizeRet: *mut usize
        )
        urUSMPoolSetInfoExp(
            hPool: UsmPoolHandle; propName: UsmPoolInfo; pPropValue: *mut c_void; propSize: usize
        )
        urUSMPoolSetDevicePoolExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hPool: UsmPoolHandle
        )
        urUSMPoolGetDevicePoolExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pPool: *mut UsmPoolHandle
        )
        urUSMPoolTrimToExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hPool: UsmPoolHandle;
            minBytesToKeep: usize
        )
        urUSMPitchedAllocExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pUSMDesc: *const UsmDesc;
            pool: UsmPoolHandle; widthInBytes: usize; height: usize; elementSizeBytes: usize;
            ppMem: *mut *mut c_void; pResultPitch: *mut usize
        )
        urUSMContextMemcpyExp(
            hContext: ContextHandle; pDst: *mut c_void; pSrc: *const c_void; size: usize
        )
        urUSMHostAllocUnregisterExp(hContext: ContextHandle; pHostMem: *mut c_void)
        urUSMHostAllocRegisterExp(
            hContext: ContextHandle; pHostMem: *mut c_void; size: usize;
            pProperties: *const ExpUsmHostAllocRegisterProperties
        )
        urUSMImportExp(hContext: ContextHandle; pMem: *mut c_void; size: usize)
        urUSMReleaseExp(hContext: ContextHandle; pMem: *mut c_void)
    }
    BindlessImagesExp: BindlessImagesExpTable = ur_bindless_images_exp_dditable_t, urGetBindlessImagesExpProcAddrTable {
        urBindlessImagesUnsampledImageHandleDestroyExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hImage: ExpImageNativeHandle
        )
        urBindlessImagesSampledImageHandleDestroyExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hImage: ExpImageNativeHandle
        )
        urBindlessImagesImageAllocateExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pImageFormat: *const ImageFormat;
            pImageDesc: *const ImageDesc; phImageMem: *mut ExpImageMemNativeHandle
        )
        urBindlessImagesImageFreeExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hImageMem: ExpImageMemNativeHandle
        )
        urBindlessImagesUnsampledImageCreateExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hImageMem: ExpImageMemNativeHandle;
            pImageFormat: *const ImageFormat; pImageDesc: *const ImageDesc;
            phImage: *mut ExpImageNativeHandle
        )
        urBindlessImagesSampledImageCreateExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hImageMem: ExpImageMemNativeHandle;
            pImageFormat: *const ImageFormat; pImageDesc: *const ImageDesc;
            pSamplerDesc: *const SamplerDesc; phImage: *mut ExpImageNativeHandle
        )
        urBindlessImagesImageCopyExp(
            hQueue: QueueHandle; pSrc: *const c_void; pDst: *mut c_void;
            pSrcImageDesc: *const ImageDesc; pDstImageDesc: *const ImageDesc;
            pSrcImageFormat: *const ImageFormat; pDstImageFormat: *const ImageFormat;
            pCopyRegion: *mut ExpImageCopyRegion; imageCopyFlags: ExpImageCopyFlags;
            imageCopyInputTypes: ExpImageCopyInputTypes; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, phEvent: *mut EventHandle
        )
        urBindlessImagesImageGetInfoExp(
            hContext: ContextHandle; hImageMem: ExpImageMemNativeHandle; propName: ImageInfo;
            pPropValue: *mut c_void; pPropSizeRet: *mut usize
        )
        urBindlessImagesGetImageMemoryHandleTypeSupportExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pImageDesc: *const ImageDesc;
            pImageFormat: *const ImageFormat; imageMemHandleType: ExpImageMemType;
            pSupportedRet: *mut Bool
        )
        urBindlessImagesGetImageUnsampledHandleSupportExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pImageDesc: *const ImageDesc;
            pImageFormat: *const ImageFormat; imageMemHandleType: ExpImageMemType;
            pSupportedRet: *mut Bool
        )
        urBindlessImagesGetImageSampledHandleSupportExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pImageDesc: *const ImageDesc;
            pImageFormat: *const ImageFormat; imageMemHandleType: ExpImageMemType;
            pSupportedRet: *mut Bool
        )
        urBindlessImagesMipmapGetLevelExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hImageMem: ExpImageMemNativeHandle;
            mipmapLevel: u32; phImageMem: *mut ExpImageMemNativeHandle
        )
        urBindlessImagesMipmapFreeExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hMem: ExpImageMemNativeHandle
        )
        urBindlessImagesImportExternalMemoryExp(
            hContext: ContextHandle; hDevice: DeviceHandle; size: usize;
            memHandleType: ExpExternalMemType; pExternalMemDesc: *mut ExpExternalMemDesc;
            phExternalMem: *mut ExpExternalMemHandle
        )
        urBindlessImagesMapExternalArrayExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pImageFormat: *const ImageFormat;
            pImageDesc: *const ImageDesc; hExternalMem: ExpExternalMemHandle;
            phImageMem: *mut ExpImageMemNativeHandle
        )
        urBindlessImagesMapExternalLinearMemoryExp(
            hContext: ContextHandle; hDevice: DeviceHandle; offset: u64; size: u64;
            hExternalMem: ExpExternalMemHandle; ppRetMem: *mut *mut c_void
        )
        urBindlessImagesReleaseExternalMemoryExp(
            hContext: ContextHandle; hDevice: DeviceHandle; hExternalMem: ExpExternalMemHandle
        )
        urBindlessImagesFreeMappedLinearMemoryExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pMem: *mut c_void
        )
        urBindlessImagesSupportsImportingHandleTypeExp(
            hDevice: DeviceHandle; memHandleType: ExpExternalMemType; pSupportedRet: *mut Bool
        )
        urBindlessImagesImportExternalSemaphoreExp(
            hContext: ContextHandle; hDevice: DeviceHandle;
            semHandleType: ExpExternalSemaphoreType;
            pExternalSemaphoreDesc: *mut ExpExternalSemaphoreDesc;
            phExternalSemaphore: *mut ExpExternalSemaphoreHandle
        )
        urBindlessImagesReleaseExternalSemaphoreExp(
            hContext: ContextHandle; hDevice: DeviceHandle;
            hExternalSemaphore: ExpExternalSemaphoreHandle
        )
        urBindlessImagesWaitExternalSemaphoreExp(
            hQueue: QueueHandle; hSemaphore: ExpExternalSemaphoreHandle; hasWaitValue: bool;
            waitValue: u64; numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
        urBindlessImagesSignalExternalSemaphoreExp(
            hQueue: QueueHandle; hSemaphore: ExpExternalSemaphoreHandle; hasSignalValue: bool;
            signalValue: u64; numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            phEvent: *mut EventHandle
        )
    }
    CommandBufferExp: CommandBufferExpTable = ur_command_buffer_exp_dditable_t, urGetCommandBufferExpProcAddrTable {
        urCommandBufferCreateExp(
            hContext: ContextHandle; hDevice: DeviceHandle;
            pCommandBufferDesc: *const ExpCommandBufferDesc;
            phCommandBuffer: *mut ExpCommandBufferHandle
        )
        urCommandBufferRetainExp(hCommandBuffer: ExpCommandBufferHandle)
        urCommandBufferReleaseExp(hCommandBuffer: ExpCommandBufferHandle)
        urCommandBufferFinalizeExp(hCommandBuffer: ExpCommandBufferHandle)
        urCommandBufferAppendKernelLaunchExp(
            hCommandBuffer: ExpCommandBufferHandle; hKernel: KernelHandle; workDim: u32,
            pGlobalWorkOffset: *const usize, pGlobalWorkSize: *const usize,
            pLocalWorkSize: *const usize; numKernelAlternatives: u32,
            phKernelAlternatives: *mut KernelHandle; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendKernelLaunchWithArgsExp(
            hCommandBuffer: ExpCommandBufferHandle; hKernel: KernelHandle; workDim: u32,
            pGlobalWorkOffset: *const usize, pGlobalWorkSize: *const usize,
            pLocalWorkSize: *const usize; numArgs: u32, pArgs: *const ExpKernelArgProperties;
            numKernelAlternatives: u32, phKernelAlternatives: *mut KernelHandle;
            numSyncPointsInWaitList: u32, pSyncPointWaitList: *const ExpCommandBufferSyncPoint,
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            pSyncPoint: *mut ExpCommandBufferSyncPoint, phEvent: *mut EventHandle,
            phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendUSMMemcpyExp(
            hCommandBuffer: ExpCommandBufferHandle; pDst: *mut c_void; pSrc: *const c_void;
            size: usize; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendUSMFillExp(
            hCommandBuffer: ExpCommandBufferHandle; pMemory: *mut c_void; pPattern: *const c_void,
            patternSize: usize; size: usize; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferCopyExp(
            hCommandBuffer: ExpCommandBufferHandle; hSrcMem: MemHandle; hDstMem: MemHandle;
            srcOffset: usize; dstOffset: usize; size: usize; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferWriteExp(
            hCommandBuffer: ExpCommandBufferHandle; hBuffer: MemHandle; offset: usize; size: usize;
            pSrc: *const c_void; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferReadExp(
            hCommandBuffer: ExpCommandBufferHandle; hBuffer: MemHandle; offset: usize; size: usize;
            pDst: *mut c_void; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferCopyRectExp(
            hCommandBuffer: ExpCommandBufferHandle; hSrcMem: MemHandle; hDstMem: MemHandle;
            srcOrigin: RectOffset; dstOrigin: RectOffset; region: RectRegion; srcRowPitch: usize;
            srcSlicePitch: usize; dstRowPitch: usize; dstSlicePitch: usize;
            numSyncPointsInWaitList: u32, pSyncPointWaitList: *const ExpCommandBufferSyncPoint,
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            pSyncPoint: *mut ExpCommandBufferSyncPoint, phEvent: *mut EventHandle,
            phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferWriteRectExp(
            hCommandBuffer: ExpCommandBufferHandle; hBuffer: MemHandle; bufferOffset: RectOffset;
            hostOffset: RectOffset; region: RectRegion; bufferRowPitch: usize;
            bufferSlicePitch: usize; hostRowPitch: usize; hostSlicePitch: usize; pSrc: *mut c_void;
            numSyncPointsInWaitList: u32, pSyncPointWaitList: *const ExpCommandBufferSyncPoint,
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            pSyncPoint: *mut ExpCommandBufferSyncPoint, phEvent: *mut EventHandle,
            phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferReadRectExp(
            hCommandBuffer: ExpCommandBufferHandle; hBuffer: MemHandle; bufferOffset: RectOffset;
            hostOffset: RectOffset; region: RectRegion; bufferRowPitch: usize;
            bufferSlicePitch: usize; hostRowPitch: usize; hostSlicePitch: usize; pDst: *mut c_void;
            numSyncPointsInWaitList: u32, pSyncPointWaitList: *const ExpCommandBufferSyncPoint,
            numEventsInWaitList: u32, phEventWaitList: *const EventHandle,
            pSyncPoint: *mut ExpCommandBufferSyncPoint, phEvent: *mut EventHandle,
            phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendMemBufferFillExp(
            hCommandBuffer: ExpCommandBufferHandle; hBuffer: MemHandle; pPattern: *const c_void,
            patternSize: usize; offset: usize; size: usize; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendUSMPrefetchExp(
            hCommandBuffer: ExpCommandBufferHandle; pMemory: *const c_void; size: usize;
            flags: UsmMigrationFlags; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendUSMAdviseExp(
            hCommandBuffer: ExpCommandBufferHandle; pMemory: *const c_void; size: usize;
            advice: UsmAdviceFlags; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint, numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle, pSyncPoint: *mut ExpCommandBufferSyncPoint,
            phEvent: *mut EventHandle, phCommand: *mut ExpCommandBufferCommandHandle
        )
        urCommandBufferAppendNativeCommandExp(
            hCommandBuffer: ExpCommandBufferHandle;
            pfnNativeCommand: ExpCommandBufferNativeCommandFunction; pData: *mut c_void;
            hChildCommandBuffer: ExpCommandBufferHandle; numSyncPointsInWaitList: u32,
            pSyncPointWaitList: *const ExpCommandBufferSyncPoint;
            pSyncPoint: *mut ExpCommandBufferSyncPoint
        )
        urCommandBufferUpdateKernelLaunchExp(
            hCommandBuffer: ExpCommandBufferHandle; numKernelUpdates: u32,
            pUpdateKernelLaunch: *const ExpCommandBufferUpdateKernelLaunchDesc
        )
        urCommandBufferUpdateSignalEventExp(
            hCommand: ExpCommandBufferCommandHandle; phSignalEvent: *mut EventHandle
        )
        urCommandBufferUpdateWaitEventsExp(
            hCommand: ExpCommandBufferCommandHandle; numEventsInWaitList: u32,
            phEventWaitList: *const EventHandle
        )
        urCommandBufferGetInfoExp(
            hCommandBuffer: ExpCommandBufferHandle; propName: ExpCommandBufferInfo;
            propSize: usize, pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
        urCommandBufferGetNativeHandleExp(
            hCommandBuffer: ExpCommandBufferHandle; phNativeCommandBuffer: *mut NativeHandle
        )
    }
    GraphExp: GraphExpTable = ur_graph_exp_dditable_t, urGetGraphExpProcAddrTable {
        urGraphCreateExp(hContext: ContextHandle; phGraph: *mut ExpGraphHandle)
        urGraphInstantiateGraphExp(
            hGraph: ExpGraphHandle; phExecGraph: *mut ExpExecutableGraphHandle
        )
        urGraphDestroyExp(hGraph: ExpGraphHandle)
        urGraphExecutableGraphDestroyExp(hExecutableGraph: ExpExecutableGraphHandle)
        urGraphIsEmptyExp(hGraph: ExpGraphHandle; pResult: *mut bool)
        urGraphGetIdExp(hGraph: ExpGraphHandle; pGraphId: *mut u64)
        urGraphSetDestructionCallbackExp(
            hGraph: ExpGraphHandle; pfnCallback: ExpGraphDestructionCallback;
            pUserData: *mut c_void
        )
        urGraphDumpContentsExp(hGraph: ExpGraphHandle; filePath: *const c_char)
        urGraphGetNativeHandleExp(hGraph: ExpGraphHandle; phNativeGraph: *mut NativeHandle)
        urGraphExecutableGraphGetNativeHandleExp(
            hExecutableGraph: ExpExecutableGraphHandle; phNativeExecutableGraph: *mut NativeHandle
        )
    }
    IPCExp: IPCExpTable = ur_ipc_exp_dditable_t, urGetIPCExpProcAddrTable {
        urIPCGetMemHandleExp(
            hContext: ContextHandle; pMem: *mut c_void; ppIPCMemHandleData: *mut *mut c_void;
            pIPCMemHandleDataSizeRet: *mut usize
        )
        urIPCPutMemHandleExp(hContext: ContextHandle; pIPCMemHandleData: *mut c_void)
        urIPCOpenMemHandleExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pIPCMemHandleData: *mut c_void;
            ipcMemHandleDataSize: usize; ppMem: *mut *mut c_void
        )
        urIPCCloseMemHandleExp(hContext: ContextHandle; pMem: *mut c_void)
        urIPCGetPhysMemHandleExp(
            hContext: ContextHandle; hPhysMem: PhysicalMemHandle;
            ppIPCPhysMemHandleData: *mut *mut c_void; pIPCPhysMemHandleDataSizeRet: *mut usize
        )
        urIPCPutPhysMemHandleExp(hContext: ContextHandle; pIPCPhysMemHandleData: *const c_void)
        urIPCOpenPhysMemHandleExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pIPCPhysMemHandleData: *const c_void;
            ipcPhysMemHandleDataSize: usize; phPhysMem: *mut PhysicalMemHandle
        )
        urIPCClosePhysMemHandleExp(hContext: ContextHandle; hPhysMem: PhysicalMemHandle)
        urIPCGetEventHandleExp(
            hEvent: EventHandle; ppIPCEventHandleData: *mut *mut c_void;
            pIPCEventHandleDataSizeRet: *mut usize
        )
        urIPCPutEventHandleExp(hContext: ContextHandle; pIPCEventHandleData: *mut c_void)
        urIPCOpenEventHandleExp(
            hContext: ContextHandle; pIPCEventHandleData: *const c_void;
            ipcEventHandleDataSize: usize; phEvent: *mut EventHandle
        )
    }
    MemoryExportExp: MemoryExportExpTable = ur_memory_export_exp_dditable_t, urGetMemoryExportExpProcAddrTable {
        urMemoryExportAllocExportableMemoryExp(
            hContext: ContextHandle; hDevice: DeviceHandle; alignment: usize; size: usize;
            handleTypeToExport: ExpExternalMemType; ppMem: *mut *mut c_void
        )
        urMemoryExportFreeExportableMemoryExp(
            hContext: ContextHandle; hDevice: DeviceHandle; pMem: *mut c_void
        )
        urMemoryExportExportMemoryHandleExp(
            hContext: ContextHandle; hDevice: DeviceHandle; handleTypeToExport: ExpExternalMemType;
            pMem: *mut c_void; pMemHandleRet: *mut c_void
        )
    }
    UsmP2PExp: UsmP2PExpTable = ur_usm_p2p_exp_dditable_t, urGetUsmP2PExpProcAddrTable {
        urUsmP2PEnablePeerAccessExp(commandDevice: DeviceHandle; peerDevice: DeviceHandle)
        urUsmP2PDisablePeerAccessExp(commandDevice: DeviceHandle; peerDevice: DeviceHandle)
        urUsmP2PPeerAccessGetInfoExp(
            commandDevice: DeviceHandle; peerDevice: DeviceHandle; propName: ExpPeerInfo;
            propSize: usize, pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
    }
    VirtualMem: VirtualMemTable = ur_virtual_mem_dditable_t, urGetVirtualMemProcAddrTable {
        urVirtualMemGranularityGetInfo(
            hContext: ContextHandle; hDevice: DeviceHandle; allocationSize: usize;
            propName: VirtualMemGranularityInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urVirtualMemReserve(
            hContext: ContextHandle; pStart: *const c_void; size: usize; ppStart: *mut *mut c_void
        )
        urVirtualMemFree(hContext: ContextHandle; pStart: *const c_void; size: usize)
        urVirtualMemMap(
            hContext: ContextHandle; pStart: *const c_void; size: usize;
            hPhysicalMem: PhysicalMemHandle; offset: usize; flags: VirtualMemAccessFlags
        )
        urVirtualMemUnmap(hContext: ContextHandle; pStart: *const c_void; size: usize)
        urVirtualMemSetAccess(
            hContext: ContextHandle; pStart: *const c_void; size: usize;
            flags: VirtualMemAccessFlags
        )
        urVirtualMemGetInfo(
            hContext: ContextHandle; pStart: *const c_void; size: usize; propName: VirtualMemInfo;
            propSize: usize, pPropValue: *mut c_void, pPropSizeRet: *mut usize
        )
    }
    Device: DeviceTable = ur_device_dditable_t, urGetDeviceProcAddrTable {
        urDeviceGet(
            hPlatform: PlatformHandle; DeviceType: DeviceType; NumEntries: u32,
            phDevices: *mut DeviceHandle, pNumDevices: *mut u32
        )
        urDeviceGetInfo(
            hDevice: DeviceHandle; propName: DeviceInfo; propSize: usize, pPropValue: *mut c_void,
            pPropSizeRet: *mut usize
        )
        urDeviceRetain(hDevice: DeviceHandle)
        urDeviceRelease(hDevice: DeviceHandle)
        urDevicePartition(
            hDevice: DeviceHandle; pProperties: *const DevicePartitionProperties; NumDevices: u32,
            phSubDevices: *mut DeviceHandle, pNumDevicesRet: *mut u32
        )
        urDeviceSelectBinary(
            hDevice: DeviceHandle; pBinaries: *const DeviceBinary, NumBinaries: u32;
            pSelectedBinary: *mut u32
        )
        urDeviceGetNativeHandle(hDevice: DeviceHandle; phNativeDevice: *mut NativeHandle)
        urDeviceCreateWithNativeHandle(
            hNativeDevice: NativeHandle; hAdapter: AdapterHandle;
            pProperties: *const DeviceNativeProperties; phDevice: *mut DeviceHandle
        )
        urDeviceGetGlobalTimestamps(
            hDevice: DeviceHandle; pDeviceTimestamp: *mut u64; pHostTimestamp: *mut u64
        )
    }
    DeviceExp: DeviceExpTable = ur_device_exp_dditable_t, urGetDeviceExpProcAddrTable {
        urDeviceWaitExp(hDevice: DeviceHandle)
    }
} } }

/// Calls `$then!` with the entry points that the loader answers itself:
/// `$($name:ident($($($param:ident: $type:ty),+);*))*`.
#[macro_export]
#[rustfmt::skip]
macro_rules! with_loader_entry_points { ($then:ident) => { $then! {
    urLoaderConfigCreate(phLoaderConfig: *mut LoaderConfigHandle)
    urLoaderConfigRetain(hLoaderConfig: LoaderConfigHandle)
    urLoaderConfigRelease(hLoaderConfig: LoaderConfigHandle)
    urLoaderConfigGetInfo(
        hLoaderConfig: LoaderConfigHandle; propName: LoaderConfigInfo; propSize: usize,
        pPropValue: *mut c_void, pPropSizeRet: *mut usize
    )
    urLoaderConfigEnableLayer(hLoaderConfig: LoaderConfigHandle; pLayerName: *const c_char)
    urLoaderConfigSetCodeLocationCallback(
        hLoaderConfig: LoaderConfigHandle; pfnCodeloc: CodeLocationCallback; pUserData: *mut c_void
    )
    urLoaderConfigSetMockingEnabled(hLoaderConfig: LoaderConfigHandle; enable: Bool)
    urLoaderInit(device_flags: DeviceInitFlags; hLoaderConfig: LoaderConfigHandle)
    urLoaderTearDown()
    urDeviceGetSelected(
        hPlatform: PlatformHandle; DeviceType: DeviceType; NumEntries: u32,
        phDevices: *mut DeviceHandle, pNumDevices: *mut u32
    )
} } }

/// Lets a module define functions with the parameters of these lists. One is called `DeviceType`,
/// and may not shadow the constructor of that name, so this hides the constructor.
#[macro_export]
macro_rules! free_parameter_names {
    () => {
        #[allow(dead_code, reason = "only its name matters")]
        fn DeviceType() {}
    };
}
