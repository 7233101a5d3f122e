//! Programs: loading, compiling, linking and building.

use unirt_runtime::{driver::Compiler, il::Spirv};

use crate::{cl, identity, prelude::*};

/// A `cl_program`.
pub struct Module {
    pub id: Id<Self>,
    pub functions: &'static Extensions,
}
counted!(Module, clRetainProgram, clReleaseProgram);

/// Its global variables go with it, and a kernel of another program may have their addresses.
impl Drop for Module {
    fn drop(&mut self) {
        crate::arguments::note_memory_change();
    }
}

impl Module {
    fn ask<T: Answer>(&self, name: cl_program_info) -> Result<T> {
        // SAFETY: the program is live.
        unsafe { query!(clGetProgramInfo(self.id.get(), name)) }
    }

    fn ask_build<T: Answer>(&self, device: &Device, name: cl_program_build_info) -> Result<T> {
        // SAFETY: both are live.
        unsafe { query!(clGetProgramBuildInfo(self.id.get(), device.id.get(), name)) }
    }

    fn failure(&self, error: Error, devices: &[&Device]) -> Failure {
        let log =
            |device: &&Device| self.ask_build(device, CL_PROGRAM_BUILD_LOG).unwrap_or_default();
        Failure { error, logs: devices.iter().map(log).collect() }
    }
}

impl Context {
    /// # Safety
    /// The caller gives up a reference to `program`.
    unsafe fn module(&self, program: cl_program) -> Module {
        // SAFETY: the caller's promise.
        Module { id: unsafe { Id::adopt(program) }, functions: self.functions }
    }

    fn load_spirv(
        &self,
        spirv: &Spirv,
        constants: &Constants,
        devices: &[&Device],
    ) -> Result<Module> {
        let (khr, context, bytes) = (self.functions, self.id.get(), spirv.bytes());
        // SAFETY: the context is live, and each pointer goes with its size.
        unsafe {
            let made = match devices.iter().all(|device| device.version >= (2, 1)) {
                true => create!(clCreateProgramWithIL(context, bytes.as_ptr().cast(), bytes.len())),
                false => create!(khr.clCreateProgramWithILKHR(
                    context,
                    bytes.as_ptr().cast(),
                    bytes.len()
                )),
            };
            let module = self.module(
                made.map_err(|error| error.with_status(Status::ERROR_PROGRAM_BUILD_FAILURE))?,
            );
            for (&id, value) in constants {
                let (size, value) = (value.len(), value.as_ptr().cast());
                cl!(clSetProgramSpecializationConstant(module.id.get(), id, size, value))?;
            }
            Ok(module)
        }
    }

    fn load_binaries(&self, binaries: &[&[u8]], devices: &[cl_device_id]) -> Result<Module> {
        let sizes: Vec<_> = binaries.iter().map(|binary| binary.len()).collect();
        let starts: Vec<_> = binaries.iter().map(|binary| binary.as_ptr()).collect();
        let (count, no_status) = (devices.len() as u32, ptr::null_mut());
        // SAFETY: there is a size and a start for each device.
        unsafe {
            let made = create!(clCreateProgramWithBinary(
                self.id.get(),
                count,
                devices.as_ptr(),
                sizes.as_ptr(),
                starts.as_ptr(),
                no_status
            ));
            Ok(self.module(made.map_err(|error| error.with_status(Status::ERROR_INVALID_BINARY))?))
        }
    }

    fn link(
        &self,
        objects: &[&Module],
        devices: &[cl_device_id],
        job: &Job<OpenCl>,
    ) -> Result<Module, Failure> {
        let objects: Vec<_> = objects.iter().map(|object| object.id.get()).collect();
        let mut code = 0;
        // SAFETY: each list goes with its length. A program that is returned is ours, even when
        // the link failed; it then holds the log.
        let (function, module) = unsafe {
            let (function, program) = call!(clLinkProgram(
                self.id.get(),
                devices.len() as u32,
                devices.as_ptr(),
                job.options.as_ptr(),
                objects.len() as u32,
                objects.as_ptr(),
                None,
                ptr::null_mut(),
                &raw mut code
            ))?;
            (function, (!program.is_null()).then(|| self.module(program)))
        };
        // Some drivers report a symbol that is not there as an invalid binary or a failed build.
        let checked = cl::check(function, code).map_err(|error| match code {
            CL_INVALID_BINARY | CL_BUILD_PROGRAM_FAILURE => {
                error.with_status(Status::ERROR_PROGRAM_LINK_FAILURE)
            }
            _ => error,
        });
        match (checked, module) {
            (Ok(()), Some(module)) => Ok(module),
            (Err(error), Some(module)) => Err(module.failure(error, job.devices)),
            (Err(error), None) => Err(error.into()),
            (Ok(()), None) => {
                Err(error!(ERROR_PROGRAM_LINK_FAILURE, "{function} returned null").into())
            }
        }
    }
}

// SAFETY: see `OpenCl`.
unsafe impl Compiler<OpenCl> for Context {
    fn run(&self, job: &Job<OpenCl>) -> Result<Module, Failure> {
        let devices: Vec<_> = job.devices.iter().map(|device| device.id.get()).collect();
        let module = match job.input {
            Input::Spirv(spirv, constants) => self.load_spirv(spirv, constants, job.devices)?,
            Input::Shader(..) => return Err(Failure::no_shaders()),
            Input::Binaries(binaries) => self.load_binaries(binaries, &devices)?,
            Input::Objects(objects) => return self.link(objects, &devices, job),
            // OpenCL builds in place, so the new module is the old one again.
            Input::Module(module) => Module { id: module.id.retain()?, functions: self.functions },
        };
        let (id, count, list) = (module.id.get(), devices.len() as u32, devices.as_ptr());
        let (options, no_data) = (job.options.as_ptr(), ptr::null_mut());
        // SAFETY: the handles are live, and there is no callback.
        let built = unsafe {
            match job.goal {
                Goal::Load => Ok(()),
                Goal::Build => cl!(clBuildProgram(id, count, list, options, None, no_data)),
                Goal::Compile => {
                    cl!(clCompileProgram(
                        id,
                        count,
                        list,
                        options,
                        0,
                        ptr::null(),
                        ptr::null(),
                        None,
                        no_data
                    ))
                }
            }
        };
        match built {
            Ok(()) => Ok(module),
            Err(error) => {
                // NVIDIA's driver looks at a binary only when it is built.
                let late = [Status::ERROR_INVALID_NATIVE_BINARY];
                let error = error.recoded(&late, Status::ERROR_PROGRAM_BUILD_FAILURE);
                Err(module.failure(error, job.devices))
            }
        }
    }

    fn identity(&self, device: &Device) -> Option<Vec<u8>> {
        identity::of(device)
    }
}

// SAFETY: see `OpenCl`.
unsafe impl driver::Module<OpenCl> for Module {
    fn progress(&self, device: &Device) -> Result<Progress> {
        let stage = match self.ask_build(device, CL_PROGRAM_BINARY_TYPE)? {
            CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT => Some(Stage::Object),
            CL_PROGRAM_BINARY_TYPE_LIBRARY => Some(Stage::Library),
            CL_PROGRAM_BINARY_TYPE_EXECUTABLE => Some(Stage::Executable),
            _ => None,
        };
        let built = self.ask_build::<i32>(device, CL_PROGRAM_BUILD_STATUS)? == CL_BUILD_SUCCESS;
        Ok(Progress {
            stage,
            built,
            log: self.ask_build(device, CL_PROGRAM_BUILD_LOG).unwrap_or_default(),
        })
    }

    fn binary(&self, device: &Device) -> Result<Vec<u8>> {
        let devices: Vec<usize> = self.ask(CL_PROGRAM_DEVICES)?;
        let sizes: Vec<usize> = self.ask(CL_PROGRAM_BINARY_SIZES)?;
        // Not every driver skips a null place, so each binary gets one. Intel's wants null for a
        // device that has none.
        let mut binaries: Vec<_> = sizes.iter().map(|&size| vec![0_u8; size]).collect();
        let place =
            |it: &mut Vec<u8>| if it.is_empty() { ptr::null_mut() } else { it.as_mut_ptr() };
        let mut places: Vec<_> = binaries.iter_mut().map(place).collect();
        let (size, places) = (size_of_val(&*places), places.as_mut_ptr().cast());
        // SAFETY: each place has the size that the driver gave.
        unsafe {
            cl!(clGetProgramInfo(self.id.get(), CL_PROGRAM_BINARIES, size, places, ptr::null_mut()))
        }?;
        let own = devices.into_iter().zip(binaries).find(|(id, _)| *id == device.native());
        Ok(own.map(|(_, binary)| binary).unwrap_or_default())
    }

    fn kernel_names(&self) -> Result<Vec<String>> {
        let names: String = self.ask(CL_PROGRAM_KERNEL_NAMES)?;
        Ok(names.split(';').filter(|name| !name.is_empty()).map(String::from).collect())
    }

    fn kernel(&self, name: &CStr) -> Result<Kernel> {
        // SAFETY: the program is live, and a new kernel comes with a reference.
        match unsafe {
            create!(clCreateKernel(self.id.get(), name.as_ptr())).map(|id| Id::adopt(id))
        } {
            Err(error) if error.vendor_code() == CL_INVALID_KERNEL_NAME => {
                fail!(ERROR_INVALID_KERNEL_NAME, "the program has no kernel {name:?}")
            }
            id => Kernel::new(id?, self.functions),
        }
    }

    fn global(&self, device: &Device, name: &CStr) -> Result<(NonNull<u8>, usize)> {
        let (intel, mut size, mut start) = (self.functions, 0, ptr::null_mut());
        // SAFETY: the handles are live and both places are ours.
        let found = unsafe {
            cl!(intel.clGetDeviceGlobalVariablePointerINTEL(
                device.id.get(),
                self.id.get(),
                name.as_ptr(),
                &raw mut size,
                &raw mut start
            ))
        };
        match (found, NonNull::new(start.cast())) {
            (Ok(()), Some(start)) => Ok((start, size)),
            (Err(error), _) if error.vendor_code() != CL_INVALID_ARG_VALUE => Err(error),
            _ => fail!(ERROR_INVALID_VALUE, "the program has no global variable {name:?}"),
        }
    }

    fn function(&self, device: &Device, name: &CStr) -> Result<usize> {
        // Intel's CPU driver aborts on a name that it lacks, and only kernels can be listed.
        let listed = self.kernel_names()?.iter().any(|kernel| kernel.as_bytes() == name.to_bytes());
        require!(listed, ERROR_INVALID_KERNEL_NAME, "the program has no kernel {name:?}");
        let (intel, mut address) = (self.functions, 0);
        // SAFETY: the handles are live and the place is ours.
        let found = unsafe {
            cl!(intel.clGetDeviceFunctionPointerINTEL(
                device.id.get(),
                self.id.get(),
                name.as_ptr(),
                &raw mut address
            ))
        };
        match found {
            Ok(()) if address != 0 => Ok(address as usize),
            Err(error) if error.status() == Status::ERROR_UNSUPPORTED_FEATURE => Err(error),
            _ => {
                fail!(
                    ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE,
                    "the driver gives no address for {name:?}"
                )
            }
        }
    }
}
