//! The SPIR-V that is shipped beside each source file.

use std::{env, fs, path::Path, process::Command, thread};

use unirt_build::Source;
use unirt_kits::Kit;

use crate::rigs::printed_by;

/// Checks the files that end in `extension`. `tools` has variables, with their paths in `kit`.
fn check(extension: &str, kit: Kit, tools: &[(&str, &str)]) {
    // `unirt-build` takes its settings from the environment, so the test runs itself with those.
    if env::var_os("UNIRT_TEST_AS_BUILD_SCRIPT").is_none() {
        let prefix = kit.install().unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels");
        fs::create_dir_all(&folder).unwrap();
        let mut test = Command::new(env::current_exe().unwrap());
        test.args(["--include-ignored", "--exact", thread::current().name().unwrap()]);
        test.envs(tools.iter().map(|(variable, path)| (variable, prefix.join(path))));
        test.env("UNIRT_TEST_AS_BUILD_SCRIPT", "1").env("OUT_DIR", folder);
        return assert!(printed_by(&mut test).contains("ok. 1 passed"));
    }
    let files = ["examples/kernels", "tests/kernels", "../bench/gpu"].map(fs::read_dir);
    let files = files.into_iter().flat_map(Result::unwrap).map(|file| file.unwrap().path());
    let sources = Vec::from_iter(files.filter(|it| it.extension() == Some(extension.as_ref())));
    assert!(!sources.is_empty());
    for source in sources {
        let (made, shipped) = (Source::new(&source).compile(), source.with_extension("spv"));
        let made = made.unwrap();
        let is_current = fs::read(&made).unwrap() == fs::read(&shipped).unwrap_or_default();
        assert!(is_current, "{shipped:?} is stale: copy {made:?} over it");
    }
}

#[test]
fn the_spirv_of_opencl_c_is_current() {
    let tools = [("CLANG", "bin/compiler/clang"), ("LLVM_SPIRV", "bin/compiler/llvm-spirv")];
    check("cl", Kit::Icpx, &tools);
}

#[test]
fn the_spirv_of_glsl_is_current() {
    check("comp", Kit::Vulkan, &[("GLSLANG", "bin/glslang")]);
}

#[test]
#[ignore = "slow: builds naga"]
fn the_spirv_of_wgsl_is_current() {
    check("wgsl", Kit::Naga, &[("NAGA", "bin/naga")]);
}
