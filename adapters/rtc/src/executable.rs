//! Code that is ready for a GPU's driver, and the binary that keeps it.
//!
//! The binary's fields are the architecture and the image, and then those of a manifest, if any.

use unirt_runtime::{
    Result,
    translated::{Contents, Format},
};
use unirt_translate::{
    Translation,
    gpu::{Dialect, Manifest},
};

use crate::{Arch, Compiler, NativeKernel, image, manifest};

/// The binaries of the HIP and CUDA adapters. Users store them, so a change to their layout, or to
/// how a kernel takes its arguments, must leave the older ones working.
pub const FORMAT: Format = Format { name: "unirt-gpu", version: 2 };

/// A program for one architecture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Executable {
    /// The architecture that it was built or read for.
    pub arch: String,
    /// What is in it, if the translator wrote it. A native image has none.
    pub manifest: Option<Manifest>,
    /// What the driver loads. It holds all that the driver will read.
    pub image: Vec<u8>,
}

impl Executable {
    /// Compiles a translation, or gives the build log.
    pub fn build(translation: Translation, arch: Arch) -> std::result::Result<Self, String> {
        let image = Compiler::get(arch)?.compile(&translation.source, arch)?;
        Ok(Self { arch: arch.to_string(), manifest: Some(translation.manifest), image })
    }

    /// The binary that [`read`](Self::read) takes back.
    pub fn to_bytes(&self) -> Vec<u8> {
        let manifest = self.manifest.as_ref().map(manifest::write);
        let fields = [self.arch.as_bytes(), &self.image].into_iter();
        let manifest = manifest.iter().flatten().map(Vec::as_slice);
        FORMAT.of_executable(&Vec::from_iter(fields.chain(manifest)))
    }

    /// Reads a binary for a GPU of this architecture: one of ours, an AMD code object, a clang
    /// offload bundle, PTX, a cubin or a fatbin.
    pub fn read(bytes: &[u8], dialect: Dialect, arch: &str) -> Result<Self> {
        let device =
            Arch::of(dialect, arch).map_err(|why| error!(ERROR_INVALID_DEVICE, "{why}"))?;
        if !FORMAT.matches(bytes) {
            let image = image::prepare(bytes, device)?;
            return Ok(Self { arch: arch.into(), manifest: None, image });
        }
        let Contents::Executable(fields) = FORMAT.read(bytes)? else {
            fail!(ERROR_INVALID_BINARY, "the binary is not an executable")
        };
        let damaged = || error!(ERROR_INVALID_BINARY, "the binary is damaged");
        let executable = Self::from_fields(&fields).ok_or_else(damaged)?;
        let own = Arch::parse(&executable.arch).map_err(|_| damaged())?;
        // The driver compiles PTX for any later GPU.
        let is_later = own.capability().zip(device.capability()).is_some_and(|(a, b)| a <= b);
        if !(device.runs(own) || is_later && image::is_ptx(&executable.image)) {
            return Err(image::other_arch(&executable.arch, device));
        }
        Ok(executable)
    }

    fn from_fields(fields: &[&[u8]]) -> Option<Self> {
        let [arch, image, rest @ ..] = fields else { return None };
        let manifest = if rest.is_empty() { None } else { Some(manifest::read(rest)?) };
        Some(Self { arch: str::from_utf8(arch).ok()?.into(), manifest, image: image.to_vec() })
    }

    /// The kernels of an AMD code object, from its metadata. `None` for any other image.
    pub fn native_kernels(&self) -> Option<Vec<NativeKernel>> {
        image::kernels(&self.image)
    }
}
