//! Binaries: images from the vendors' own tools, ours, and both when damaged.

#[allow(dead_code, reason = "the rest is for SPIR-V")]
#[path = "../../../il/tests/il/random.rs"]
mod random;

use std::{fs, path::PathBuf, process::Command, sync::LazyLock};

use random::Random;
use unirt_kits::Kit;
use unirt_rtc::{Arch, Compiler, Executable, NativeKernel};
use unirt_runtime::il::Code;
use unirt_translate::gpu::{Dialect, Global, Kernel, Manifest};

const SOURCE: &str = "struct Pair { long a, b; };
    extern \"C\" __global__ void add(int *to, short n, Pair pair) {
        __shared__ int tile[8192];
        tile[threadIdx.x] = n;
        __syncthreads();
        to[blockIdx.x * blockDim.x] = tile[pair.a];
    }";

const MI250: &str = "gfx90a:sramecc+:xnack-";

fn cuda_folder() -> PathBuf {
    let python = fs::read_dir(Kit::Cuda.install().unwrap().join("lib")).unwrap().next();
    python.unwrap().unwrap().path().join("site-packages/nvidia/cu13/lib")
}

fn compile(library: PathBuf, arch: &str) -> Vec<u8> {
    // SAFETY: the vendors' libraries are safe to open. Once loaded, this copy is the one used.
    std::mem::forget(unsafe { libloading::Library::new(library) }.unwrap());
    let arch = Arch::parse(arch).unwrap();
    Compiler::get(arch).unwrap().compile(SOURCE, arch).unwrap()
}

static OBJECTS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let hiprtc = Kit::Hip.install().unwrap().join("lib/libhiprtc.so.6");
    ["gfx90a:xnack-", "gfx1100"].map(|arch| compile(hiprtc.clone(), arch))
});

/// A cubin, and PTX.
static NVIDIA: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    ["sm_90", "sm_99"].map(|arch| compile(cuda_folder().join("libnvrtc.so.13"), arch))
});

fn bundle(options: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let tool = Kit::Icpx.install().unwrap().join("bin/compiler/clang-offload-bundler");
    let mut bundler = Command::new(tool);
    for (name, bytes) in [("host", &Vec::new()), ("a", &OBJECTS[0]), ("b", &OBJECTS[1])] {
        fs::write(folder.path().join(name), bytes).unwrap();
        bundler.arg(format!("-input={name}"));
    }
    bundler.args(["-type=o", "-output=bundle"]).args(options).current_dir(&folder).arg(
        "-targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-,\
         hipv4-amdgcn-amd-amdhsa--gfx1100",
    );
    unirt_kits::run(&mut bundler).unwrap();
    fs::read(folder.path().join("bundle")).unwrap()
}

/// The fatbin in CUDA's device runtime.
fn fatbin() -> Vec<u8> {
    let archive = fs::read(cuda_folder().join("libcudadevrt.a")).unwrap();
    let start = archive.windows(8).position(|it| it == b"\x50\xed\x55\xba\x01\0\x10\0").unwrap();
    let size = u64::from_le_bytes(*archive[start + 8..].first_chunk().unwrap());
    archive[start..][..16 + size as usize].into()
}

fn read(bytes: &[u8], arch: &str) -> Result<Executable, String> {
    let dialect = Arch::parse(arch).unwrap().gpu().dialect;
    Executable::read(bytes, dialect, arch).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(bytes: &[u8], arch: &str, reason: &str) {
    let error = read(bytes, arch).map(drop).unwrap_err();
    assert!(error.contains(reason), "{error}");
}

fn ours(arch: &str, image: &[u8]) -> Executable {
    let plain =
        Kernel { name: "é k".into(), symbol: "k0".into(), block_size: 80, ..Kernel::default() };
    let full = Kernel {
        parameters: vec![[80, 8], [96, 16]],
        block_size: 112,
        dynamic_local: 1 << 40,
        packed_local: 7,
        atomic_targets: vec![96, 80],
        required_group: Some([8, 4, 1]),
        required_sub_group: Some(16),
        ..plain.clone()
    };
    let globals = vec![Global { name: "table".into(), symbol: "g0".into(), size: 12 }];
    let manifest =
        Some(Manifest { kernels: vec![Kernel { is_legacy: true, ..plain }, full], globals });
    Executable { arch: arch.into(), manifest, image: image.into() }
}

#[test]
fn our_binaries_round_trip_with_any_image() {
    let full = ours(MI250, b"any bytes");
    let empty = Executable { manifest: Some(Manifest::default()), ..full.clone() };
    for executable in [Executable { manifest: None, ..full.clone() }, empty, full] {
        assert_eq!(read(&executable.to_bytes(), MI250), Ok(executable));
    }
}

#[test]
fn our_binaries_are_refused_on_another_architecture_unless_they_hold_ptx() {
    let [cubin, ptx] = NVIDIA.each_ref().map(|image| ours("sm_90", image).to_bytes());
    assert_refused(&cubin, "sm_100", "the binary is for sm_90, but the device is sm_100");
    assert_refused(&cubin, "gfx942", "is for sm_90");
    assert_refused(&ptx, "sm_89", "is for sm_90");
    assert!(read(&ptx, "sm_100").is_ok());
    assert_refused(&ours("gfx90a:xnack+", b"code").to_bytes(), MI250, "is for gfx90a:xnack+");
}

#[test]
fn a_manifest_whose_parameters_leave_their_block_is_refused() {
    let mut executable = ours("sm_90", b"code");
    executable.manifest.as_mut().unwrap().kernels[1].block_size = 111;
    assert_refused(&executable.to_bytes(), "sm_90", "damaged");
}

#[test]
fn a_code_object_tells_its_architecture_and_its_explicit_parameters() {
    let add = NativeKernel { name: "add".into(), parameters: vec![[0, 8], [8, 2], [16, 16]] };
    assert_eq!(read(&OBJECTS[0], MI250).unwrap().native_kernels(), Some(vec![add]));
    assert_refused(&OBJECTS[0], "gfx942", "is for gfx90a:xnack-, but the device is gfx942");
}

#[test]
fn a_bundle_gives_the_code_object_for_the_device() {
    let bundle = bundle(&[]);
    assert!(read(&bundle, MI250).unwrap().image == OBJECTS[0]);
    assert!(read(&bundle, "gfx1100").unwrap().image == OBJECTS[1]);
    assert_refused(&bundle, "gfx90a:xnack+", "is for gfx90a:xnack- and gfx1100");
}

#[test]
fn ptx_gets_its_nul() {
    let text = NVIDIA[1].strip_suffix(b"\0").unwrap();
    assert!(read(text, "sm_90").unwrap().image == NVIDIA[1]);
}

#[test]
fn foreign_images_are_named() {
    assert_refused(&OBJECTS[0], "sm_90", "is for an AMD GPU, not an NVIDIA GPU");
    assert_refused(&NVIDIA[0], MI250, "is for an NVIDIA GPU, not an AMD GPU");
    assert_refused(&NVIDIA[1], MI250, "is not for an AMD GPU");
    assert_refused(b"/* .version 8.0", "sm_90", "is not for an NVIDIA GPU");
    assert_refused(&fs::read("/bin/sh").unwrap(), "sm_90", "another kind of processor");
}

/// Each kind of binary that states its own size, and a GPU that takes it.
static SIZED: LazyLock<[(Vec<u8>, &str); 6]> = LazyLock::new(|| {
    [
        (OBJECTS[0].clone(), MI250),
        (bundle(&[]), MI250),
        (bundle(&["-compress"]), MI250),
        (NVIDIA[0].clone(), "sm_90"),
        (fatbin(), "sm_90"),
        (ours("sm_90", b"code").to_bytes(), "sm_90"),
    ]
});

#[test]
fn a_binary_that_is_cut_anywhere_is_refused() {
    for (kind, (whole, arch)) in SIZED.iter().enumerate() {
        read(whole, arch).unwrap_or_else(|error| panic!("kind {kind}: {error}"));
        for size in (0..whole.len()).rev().step_by(1 + whole.len() / 5000) {
            assert!(read(&whole[..size], arch).is_err(), "kind {kind}, cut at {size}");
        }
    }
}

#[test]
fn damage_gives_an_error_or_an_image_that_is_whole() {
    let mut random = Random(5);
    for (whole, arch) in SIZED.iter() {
        let mut refused = 0;
        for _ in 0..2000 {
            let mut bytes = whole.clone();
            for _ in 0..=random.below(3) {
                // Headers and tables are near the ends.
                let near = [64, 2000, bytes.len()][random.below(3)].min(bytes.len());
                let at = random.below(near);
                let at = [at, bytes.len() - 1 - at][random.below(2)];
                let end = bytes.len().min(at + [1, 1, 8][random.below(3)]);
                bytes[at..end].fill([0, 0xff, random.below(256) as u8][random.below(3)]);
            }
            let Ok(executable) = read(&bytes, arch) else {
                refused += 1;
                continue;
            };
            executable.native_kernels();
            assert!(executable.manifest.is_some() || read(&executable.image, arch).is_ok());
        }
        assert!(refused > 50, "only {refused} were refused");
    }
}

#[test]
fn binaries_of_version_1_are_read_whole() {
    for (bytes, dialect, arch) in [
        (&include_bytes!("../../../e2e/compile/saxpy-cuda-1.bin")[..], Dialect::Cuda, "sm_90"),
        (&include_bytes!("../../../e2e/compile/saxpy-hip-1.bin")[..], Dialect::Hip, "gfx942"),
    ] {
        let Ok(Code::Binary(container)) = Code::read(bytes) else { panic!("it is no container") };
        let executable = Executable::read(&container.payload, dialect, arch).unwrap();
        let [kernel] = &executable.manifest.unwrap().kernels[..] else { panic!("one is expected") };
        assert!(kernel.name == "saxpy" && kernel.is_legacy, "{kernel:?}");
        assert_eq!(kernel.parameters, [[80, 4], [88, 8], [96, 8]]);
    }
}
