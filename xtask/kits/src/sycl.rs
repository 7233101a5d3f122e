//! Compiles SYCL programs with the pinned icpx. That is slow, so the results are kept.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{Kit, cache_folder, make_once};

const FLAGS: &[&str] =
    &["-fsycl", "-O2", "-fp-model=precise", "-Wl,--as-needed", "-lOpenCL", "-lpthread"];

/// The device code that a program is built with.
#[derive(Clone, Copy, PartialEq)]
pub enum Images {
    /// SPIR-V.
    Spirv,
    /// SPIR-V in which a multiplication and an addition may be fused, as is CUDA's default.
    FusedSpirv,
    /// SPIR-V that is not optimised, with debug information.
    DebugSpirv,
    /// SPIR-V, with oneDPL's kernels to draw on.
    OneDplSpirv,
    /// SPIR-V, in a program that links oneDNN.
    OneDnnSpirv,
    /// PTX and a cubin, for sm_70.
    Nvidia,
    /// Code objects for gfx90a, gfx942 and gfx1100.
    Amd,
}

impl Images {
    fn flags(self) -> Result<Vec<String>> {
        Ok(match self {
            Self::Spirv => Vec::new(),
            Self::FusedSpirv => vec!["-ffp-contract=fast".into(), "-Wno-overriding-option".into()],
            Self::DebugSpirv => vec!["-O0".into(), "-g".into()],
            Self::OneDplSpirv => {
                let headers = format!("-I{}", Kit::OneDpl.install()?.join("include").display());
                vec![headers, "-DONEDPL_USE_TBB_BACKEND=0".into()]
            }
            Self::OneDnnSpirv => {
                let kit = Kit::OneDnn.install()?.display().to_string();
                let (headers, libraries) = (format!("{kit}/include"), format!("{kit}/lib"));
                let flags =
                    ["-I", &headers, "-L", &libraries, "-ldnnl", "-Wl,--allow-shlib-undefined"];
                let run_path = ["-Xlinker", "-rpath", "-Xlinker", &libraries];
                flags.into_iter().chain(run_path).map(String::from).collect()
            }
            Self::Nvidia => {
                // clang knows a CUDA toolkit by these folders, and wants no header from it.
                let kit = Kit::Offload.install()?;
                fs::create_dir_all(kit.join("include"))?;
                let path = format!("--cuda-path={}", kit.display());
                let flags = [
                    "-fsycl-targets=nvptx64-nvidia-cuda",
                    "-Wno-unknown-cuda-version",
                    "-Xsycl-target-backend",
                    "--cuda-gpu-arch=sm_70",
                    &path,
                ];
                flags.map(String::from).into()
            }
            Self::Amd => {
                let bitcode = Kit::Offload.install()?.join("lib/amdgcn/bitcode");
                let path = format!("--rocm-device-lib-path={}", bitcode.display());
                vec!["-fsycl-targets=amd_gpu_gfx90a,amd_gpu_gfx942,amd_gpu_gfx1100".into(), path]
            }
        })
    }
}

/// Returns the program built from `source`, which may include the `.hpp` files beside it.
///
/// It finds oneAPI 2025.3 by its run path, so it runs on Intel's own stack as it is.
pub fn compile_sycl(source: &Path) -> Result<PathBuf> {
    compile_sycl_for(source, Images::Spirv)
}

/// Likewise, with other device code.
pub fn compile_sycl_for(source: &Path, images: Images) -> Result<PathBuf> {
    compile_with(source, images.flags()?)
}

/// Returns the program `random`, which has a random kernel for each seed. `level` is such as `-O2`.
pub fn compile_random_sycl(seeds: Range<u64>, level: &str) -> Result<PathBuf> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("random.cpp");
    fs::write(&source, unirt_random::program(seeds))?;
    compile_with(&source, [level].iter().chain(unirt_random::FLAGS).map(|&f| f.into()).collect())
}

fn compile_with(source: &Path, more_flags: Vec<String>) -> Result<PathBuf> {
    let text = fs::read_to_string(source).with_context(|| format!("in {}", source.display()))?;
    let own = text.lines().find_map(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let given = FLAGS.iter().copied().chain(own.split_whitespace());
    let flags: Vec<_> = given.map(String::from).chain(more_flags).collect();
    let name = source.file_stem().context("a SYCL source needs a file name")?;
    let kit = Kit::Icpx.install()?;
    let texts = read_with_headers(source).with_context(|| format!("in {}", source.display()))?;
    let recipe = [Kit::Icpx.pins(), &flags.join(" "), &texts].join("\n");

    // With the hash in its name, checkouts that differ do not evict each other's programs.
    let mut hasher = DefaultHasher::new();
    recipe.hash(&mut hasher);
    let folder = cache_folder()?.join(format!("sycl/{:016x}", hasher.finish()));
    let program = folder.join(name);
    make_once(&folder, &recipe, |lock| {
        let mut icpx = Command::new(kit.join("bin/icpx"));
        // This picks the toolkit's C++ library over the machine's, which may have none.
        icpx.env("ICPXCFG", kit.join("bin/x86_64-conda-linux-gnu-icpx.cfg"));
        icpx.arg(source).arg("-o").arg(&program).args(&flags);
        icpx.arg("-L").arg(kit.join("lib")).args(["-Xlinker", "-rpath", "-Xlinker"]);
        lock.run(icpx.arg(kit.join("lib")))
    })?;
    Ok(program)
}

/// The names and texts of `source` and of the headers beside it.
fn read_with_headers(source: &Path) -> Result<String> {
    let source = source.canonicalize()?;
    let mut files = Vec::new();
    for entry in fs::read_dir(source.parent().context("it is not a file")?)? {
        files.push(entry?.path());
    }
    files.retain(|file| *file == source || file.extension().is_some_and(|end| end == "hpp"));
    files.sort();
    let read =
        |file: &PathBuf| Ok(format!("{:?}\n{}", file.file_name(), fs::read_to_string(file)?));
    files.iter().map(read).collect()
}
