//! Device code: decides a program's format, checks SPIR-V, and tells what its kernels take.
//!
//! Start at [`Code::read`]. Tools that need more than the [`Interface`] use [`Spirv::module`].

#![forbid(unsafe_code)]

mod binary;
mod check;
mod error;
pub mod global_offset;
mod interface;
pub mod limits;
pub mod module;
mod read;
mod reflect;
pub mod shader;

pub use binary::{Binary, Stage};
pub use error::{Error, ErrorKind};
pub use interface::{ImageKind, Interface, Param, Signature, SpecConstant};
pub use shader::Shader;
pub use spirv;

use error::{Result, Subject};
use module::Module;

/// A program's code, in one of the formats that can be told apart.
#[derive(Clone, Debug)]
pub enum Code {
    /// A checked SPIR-V module of kernels, as OpenCL and SYCL compilers write it.
    Spirv(Spirv),
    /// A checked SPIR-V module for Vulkan.
    Shader(Shader),
    /// Code that only a driver understands.
    Binary(Binary),
}

impl Code {
    /// Decides the format of `bytes` and reads them: SPIR-V, the container that
    /// [`Binary::encode`] writes, or else a bare vendor binary.
    pub fn read(bytes: &[u8]) -> Result<Code> {
        if bytes.is_empty() {
            Err(Error::malformed("is empty").about(Subject::Program))
        } else if read::is_spirv(bytes) {
            let module = Box::new(read::module(bytes)?);
            check::module(&module)?;
            if module.is_shader {
                Shader::new(module).map(Code::Shader)
            } else {
                Ok(Code::Spirv(Spirv {
                    interface: reflect::interface(&module)?,
                    module: module.into(),
                }))
            }
        } else if binary::is_container(bytes) {
            Binary::decode(bytes).map(Code::Binary)
        } else {
            let payload = bytes.to_vec();
            Ok(Code::Binary(Binary { payload, stage: None, adapter: None, interface: None }))
        }
    }

    /// The kernels and specialization constants, where the format records them.
    pub fn interface(&self) -> Option<&Interface> {
        match self {
            Code::Spirv(spirv) => Some(spirv.interface()),
            Code::Shader(shader) => Some(shader.interface()),
            Code::Binary(binary) => binary.interface.as_ref(),
        }
    }
}

/// A SPIR-V module of kernels that has passed the checks.
#[derive(Clone, Debug)]
pub struct Spirv {
    module: std::sync::Arc<Module>,
    interface: Interface,
}

impl Spirv {
    /// The module as drivers want it: in host byte order, aligned to a word.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.module.words())
    }

    /// The SPIR-V version, as (major, minor).
    pub fn version(&self) -> (u8, u8) {
        self.module.version()
    }

    /// The kernels and specialization constants.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// The parsed module.
    pub fn module(&self) -> &Module {
        &self.module
    }
}
