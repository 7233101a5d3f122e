//! Kernels: their arguments and their properties.

use std::ptr;

use opencl_sys::*;
use parking_lot::Mutex;
use unirt_runtime::{
    Property, Result,
    driver::{self, Argument, Device as _, KernelLimits},
    host,
    ur_api::{KernelGroupInfo, KernelInfo, KernelSubGroupInfo},
};

use crate::{
    OpenCl,
    cl::{Answer, Id},
    device::Device,
    platform::Extensions,
    svm::Svm,
};

/// A `cl_kernel`.
pub struct Kernel {
    id: Id<Self>,
    functions: &'static Extensions,
    parameter_count: usize,
    /// A `cl_kernel` holds its arguments, so setting them and launching must be one step.
    /// With indirect access to SVM, this has the version of the allocations that it was told.
    launching: Mutex<Option<u64>>,
}
counted!(Kernel, clRetainKernel, clReleaseKernel);

impl Kernel {
    pub fn new(id: Id<Self>, functions: &'static Extensions) -> Result<Self> {
        // SAFETY: the kernel is live.
        let count: u32 = unsafe { query!(clGetKernelInfo(id.get(), CL_KERNEL_NUM_ARGS)) }?;
        // SYCL's kernels may reach any USM, but libsycl says so only where Intel's extension is.
        let launching = Mutex::new((!functions.has_usm && host::has_libsycl()).then_some(0));
        Ok(Self { id, functions, parameter_count: count as usize, launching })
    }

    /// Runs `launch` while the kernel has these arguments.
    #[inline]
    pub fn with(
        &self,
        arguments: &[Argument<OpenCl>],
        svm: Option<&Svm>,
        launch: impl FnOnce(cl_kernel) -> Result,
    ) -> Result {
        let (usm, id, mut launching) = (self.functions, self.id.get(), self.launching.lock());
        for (index, argument) in (0..).zip(arguments) {
            // SAFETY: the kernel is live and locked, and each value goes with its size.
            unsafe {
                let set_object = |object: cl_mem| {
                    cl!(clSetKernelArg(id, index, size_of::<cl_mem>(), (&raw const object).cast()))
                };
                match *argument {
                    Argument::Value(bytes) => {
                        cl!(clSetKernelArg(id, index, bytes.len(), bytes.as_ptr().cast()))
                    }
                    Argument::Local(size) => cl!(clSetKernelArg(id, index, size, ptr::null())),
                    Argument::Buffer(buffer) => {
                        set_object(buffer.map_or(ptr::null_mut(), |b| b.id.get()))
                    }
                    Argument::Pointer(address) if address.is_null() => set_object(ptr::null_mut()),
                    Argument::Pointer(address) | Argument::Span(address, _) => match svm {
                        Some(_) => cl!(clSetKernelArgSVMPointer(id, index, address.cast())),
                        None => cl!(usm.clSetKernelArgMemPointerINTEL(id, index, address.cast())),
                    },
                    Argument::Resource(resource) => set_object(resource.handle() as _),
                    Argument::Native => Ok(()),
                }?;
            }
        }
        match svm.zip(launching.as_mut()) {
            // SAFETY: the kernel is live and locked.
            Some((svm, told)) => unsafe { svm.with_all(id, told, || launch(id)) },
            None => launch(id),
        }
    }

    fn ask_group<T: Answer>(&self, device: &Device, name: cl_kernel_work_group_info) -> Result<T> {
        // SAFETY: both are live.
        unsafe { query!(clGetKernelWorkGroupInfo(self.id.get(), device.id.get(), name)) }
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Kernel<OpenCl> for Kernel {
    fn parameter_count(&self) -> Option<usize> {
        Some(self.parameter_count)
    }

    fn limits(&self, device: &Device) -> Result<KernelLimits> {
        let required: [usize; 3] = self.ask_group(device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
        Ok(KernelLimits {
            max_group: self.ask_group(device, CL_KERNEL_WORK_GROUP_SIZE)?,
            required_group: (!required.contains(&0)).then_some(required),
            local_memory: self.ask_group(device, CL_KERNEL_LOCAL_MEM_SIZE)?,
        })
    }

    fn info(&self, _: &Device, name: KernelInfo) -> Result<Option<Property>> {
        if name != KernelInfo::ATTRIBUTES {
            return Ok(None);
        }
        // SAFETY: the kernel is live.
        let attributes: String =
            unsafe { query!(clGetKernelInfo(self.id.get(), CL_KERNEL_ATTRIBUTES)) }?;
        Ok(Some(Property::text(attributes)))
    }

    fn group_info(&self, device: &Device, name: KernelGroupInfo) -> Result<Option<Property>> {
        Ok(Some(Property::of(match name {
            KernelGroupInfo::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => {
                self.ask_group(device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?
            }
            KernelGroupInfo::PRIVATE_MEM_SIZE => {
                self.ask_group::<u64>(device, CL_KERNEL_PRIVATE_MEM_SIZE)? as usize
            }
            _ => return Ok(None),
        })))
    }

    fn sub_group_info(&self, device: &Device, name: KernelSubGroupInfo) -> Result<u32> {
        let largest = [device.limits().max_group.min(device.limits().max_group_sides[0]), 1, 1];
        let (query, input, without_sub_groups) = match name {
            KernelSubGroupInfo::MAX_SUB_GROUP_SIZE => {
                (CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &largest[..], 1)
            }
            KernelSubGroupInfo::MAX_NUM_SUB_GROUPS => (CL_KERNEL_MAX_NUM_SUB_GROUPS, &[][..], 1),
            KernelSubGroupInfo::COMPILE_NUM_SUB_GROUPS => {
                (CL_KERNEL_COMPILE_NUM_SUB_GROUPS, &[][..], 0)
            }
            _ if device.has("cl_intel_required_subgroup_size") => {
                (CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, &[][..], 0)
            }
            _ => return Ok(0),
        };
        if device.version < (2, 1) {
            return Ok(without_sub_groups);
        }
        let (size, input) = (size_of_val(input), input.first().map_or(ptr::null(), ptr::from_ref));
        // SAFETY: both are live, and the input goes with its size.
        let answer: Result<usize> = unsafe {
            query!(clGetKernelSubGroupInfo(
                self.id.get(),
                device.id.get(),
                query,
                size,
                input.cast()
            ))
        };
        match answer {
            // The second is how a driver says that it doesn't know a query.
            Err(error)
                if [CL_INVALID_OPERATION, CL_INVALID_VALUE].contains(&error.vendor_code()) =>
            {
                Ok(without_sub_groups)
            }
            answer => Ok(answer? as u32),
        }
    }

    fn allow_indirect_access(&self) -> Result {
        let (yes, mut launching) = (CL_TRUE, self.launching.lock());
        if !self.functions.has_usm {
            launching.get_or_insert(0);
            return Ok(());
        }
        for kind in [
            CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
            CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
            CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
        ] {
            // SAFETY: the kernel is live and locked, and the value goes with its size.
            unsafe {
                cl!(clSetKernelExecInfo(
                    self.id.get(),
                    kind,
                    size_of_val(&yes),
                    (&raw const yes).cast()
                ))
            }?;
        }
        Ok(())
    }
}
