//! Decides which file answers a request for a library, from what the process has loaded so far.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use unirt_loader::libsycl_release;
use ur_api::releases::{CURRENT, Release, STEPS};

use crate::layout::{self, Layout};

const OPENCL: &str = "libOpenCL.so.1";

/// Before 2026.2, `sycl::get_native` looks for `clRetain*` through this library, which links the
/// ICD loader. Ours opens it at run time instead, so libsycl is sent straight to the ICD loader.
const INTELS_ADAPTER: &str = "libur_adapter_opencl.so";

/// One process's way into unirt. An error is a sentence on why the process cannot go on.
pub struct Steering {
    layout: Layout,
    libsycl: Option<(PathBuf, Release)>,
    /// The loader, once one is mapped. The dynamic linker gives it to all who ask later.
    loader: Option<PathBuf>,
    /// The OpenCL ICD loader, once one is mapped.
    opencl: Option<PathBuf>,
}

impl Steering {
    pub fn new(layout: Layout) -> Self {
        Self { layout, libsycl: None, loader: None, opencl: None }
    }

    /// Takes note that `library` has been mapped. Its own dependencies are requested next.
    pub fn opened(&mut self, library: &Path) -> Result<(), String> {
        if is_named(library, "libOpenCL") {
            self.opencl.get_or_insert_with(|| library.to_owned());
        } else if is_named(library, "libur_loader") {
            self.loader.get_or_insert_with(|| library.to_owned());
        }
        if !is_libsycl(library) {
            return Ok(());
        }
        let release = supported_release(library)?;
        // The current release has Intel's loader built in, and never binds to ours.
        if let Some(loader) = &self.loader
            && release != CURRENT
            && *loader != self.layout.loader(release)
        {
            return Err(format!(
                "{} is from oneAPI {}, but this process already uses {}, which is for another \
                 release",
                library.display(),
                name(release),
                loader.display()
            ));
        }
        self.libsycl = Some((library.to_owned(), release));
        Ok(())
    }

    /// The file to load in place of `wanted`, which `requester` links or opens.
    pub fn redirect(&self, wanted: &Path, requester: &Path) -> Result<Option<PathBuf>, String> {
        if is_named(wanted, "libur_loader") {
            layout::require(self.loader_for(wanted, requester)).map(Some)
        } else if self.belongs_beside_libsycl(wanted, requester) {
            Ok(self.bundled(wanted))
        } else if wanted == Path::new(INTELS_ADAPTER)
            && self.libsycl().is_some_and(|it| it == requester)
        {
            Ok(self.opencl.clone())
        } else {
            Ok(None)
        }
    }

    /// The libsycl that is mapped.
    pub fn libsycl(&self) -> Option<PathBuf> {
        self.libsycl.as_ref().map(|(file, _)| file.clone())
    }

    /// Whether every file in a list with commas belongs to this installation.
    pub fn owns_all(&self, files: &OsStr) -> bool {
        let mut files = files.as_bytes().split(|&byte| byte == b',');
        files.all(|file| Path::new(OsStr::from_bytes(file)).starts_with(self.layout.folder()))
    }

    /// A loader may be wanted before any libsycl. Then Intel's compiler has left its release in
    /// the file that is named, or in the one that asks; a plain C program gets the current ABI.
    fn loader_for(&self, wanted: &Path, requester: &Path) -> PathBuf {
        let built_with = |file| libsycl_release(file).ok().flatten();
        let release = (self.libsycl.as_ref().map(|(_, release)| *release))
            .or_else(|| wanted.is_absolute().then_some(wanted).and_then(built_with))
            .or_else(|| built_with(requester));
        self.layout.loader(release.unwrap_or(CURRENT))
    }

    /// Intel's adapter prefers the ICD loader beside libsycl to the system's, and conda's knows
    /// drivers that the system's does not. pip's has no run path to the libraries that it needs.
    fn belongs_beside_libsycl(&self, wanted: &Path, requester: &Path) -> bool {
        let Some((libsycl, _)) = &self.libsycl else { return false };
        if requester.starts_with(self.layout.folder()) {
            return wanted == Path::new(OPENCL);
        }
        // Whoever opened it may have spelt the folder another way, as oneMKL does.
        let folder = |file: &Path| file.parent()?.canonicalize().ok();
        is_named(requester, "libOpenCL")
            && wanted.components().count() == 1
            && folder(requester) == folder(libsycl)
    }

    /// The library of that name beside libsycl, unless `LD_LIBRARY_PATH` has one.
    fn bundled(&self, name: &Path) -> Option<PathBuf> {
        let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let chosen = env::split_paths(&search_path).any(|folder| folder.join(name).is_file());
        let bundled = self.libsycl.as_ref()?.0.with_file_name(name);
        (!chosen && bundled.is_file()).then_some(bundled)
    }
}

pub fn is_libsycl(library: &Path) -> bool {
    is_named(library, "libsycl") || is_named(library, "libsycl-preview")
}

/// Whether the file is `STEM.so`, with or without version numbers after it.
pub fn is_named(library: &Path, stem: &str) -> bool {
    let suffix = library.file_name().and_then(|name| name.to_str()?.strip_prefix(stem));
    suffix.is_some_and(|suffix| suffix == ".so" || suffix.starts_with(".so."))
}

fn supported_release(libsycl: &Path) -> Result<Release, String> {
    let supported = || STEPS.iter().rev().map(|step| step.release).chain([CURRENT]);
    let fault = match libsycl_release(libsycl) {
        Ok(Some(release)) if supported().any(|known| known == release) => return Ok(release),
        Ok(Some(release)) => format!("is from oneAPI {}", name(release)),
        Ok(None) => "does not say which oneAPI release it is from".to_owned(),
        Err(error) => format!("cannot be read ({error})"),
    };
    let supported = supported().map(name).collect::<Vec<_>>().join(", ");
    Err(format!("{} {fault}. The supported releases are {supported}", libsycl.display()))
}

fn name((year, minor): Release) -> String {
    format!("{year}.{minor}")
}
