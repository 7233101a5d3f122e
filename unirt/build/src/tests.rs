//! Compiles with the pinned tools, and searches among stand-ins that only say their release.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::{TempDir, tempdir};
use unirt_kits::Kit;

use crate::{Language, Result, Script, Source, Tools, operand};

const KERNEL: &str = "kernel void NAME(global int *answers) { *answers = 1; }";

/// What `body` returns, and what it told cargo.
fn in_script<T>(variables: &[(&str, &Path)], body: impl FnOnce(&mut Script) -> T) -> (T, String) {
    let variables = variables.iter().map(|(name, value)| (name.into(), value.into())).collect();
    let mut told = Vec::new();
    let result = body(&mut Script::new(variables, &mut told));
    (result, String::from_utf8(told).unwrap())
}

fn compile(folder: &TempDir, source: Source) -> (Result<PathBuf>, String) {
    let (kit, bin) = match Language::of(&source.file) {
        None => (Kit::Icpx, "bin/compiler"),
        Some(Language::Glsl) => (Kit::Vulkan, "bin"),
        Some(Language::Slang) => (Kit::Slang, "lib"),
        Some(Language::Wgsl) => (Kit::Naga, "bin"),
    };
    let mut tools = kit.install().unwrap().join(bin);
    if kit == Kit::Slang {
        let python = fs::read_dir(tools).unwrap().next().unwrap().unwrap().path();
        tools = python.join("site-packages/slangtorch/bin");
    }
    in_script(&[("OUT_DIR", folder.path()), ("PATH", &tools)], |script| source.compile_in(script))
}

fn write(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn defines_and_headers_reach_the_module_and_cargo_watches_every_file() {
    let folder = tempdir().unwrap();
    let header = write(&folder, "a b#$(c);'é/kernel.h", KERNEL);
    let file = write(&folder, "my kernel.txt", "#include <kernel.h>\n#warning take care");
    let source = Source::new(&file).include(header.parent().unwrap()).define("NAME", "chosen");
    let (module, told) = compile(&folder, source);
    assert_eq!(module.unwrap(), folder.path().join("my kernel.spv"));
    let module = fs::read(folder.path().join("my kernel.spv")).unwrap();
    assert_eq!(module[..4], 0x0723_0203_u32.to_le_bytes());
    let text = String::from_utf8_lossy(&module);
    assert!(text.contains("chosen\0") && text.contains("answers\0"));
    for file in [file, header] {
        assert!(told.contains(&format!("cargo::rerun-if-changed={}\n", file.display())), "{told}");
    }
    assert!(told.lines().any(|it| it.starts_with("cargo::warning=") && it.contains("take care")));
    assert!(told.contains("cargo::rerun-if-env-changed=LLVM_SPIRV\n"));
}

/// Compiles a shader whose header, in an awkward place, has a warning and uses the macro `NAME`.
fn check_shader(name: &str, text: &str, header: &str, option: &str) {
    let folder = tempdir().unwrap();
    let (file, header) = (write(&folder, name, text), write(&folder, "a b#$[c]:é/it.h", header));
    let source = Source::new(&file).include(header.parent().unwrap()).define("NAME", "chosen");
    let (module, told) = compile(&folder, source.option(option).output("k: 1.bin"));
    let module = fs::read(module.unwrap()).unwrap();
    assert_eq!(module[..4], 0x0723_0203_u32.to_le_bytes());
    assert!(String::from_utf8_lossy(&module).contains("chosen\0"));
    for file in [file, header] {
        assert!(told.contains(&format!("cargo::rerun-if-changed={}\n", file.display())), "{told}");
    }
    assert!(told.lines().any(|it| it.starts_with("cargo::warning=") && it.contains("take_care")));
}

#[test]
fn glsl_has_defines_headers_and_warnings() {
    let text =
        "#version 460\n#extension GL_GOOGLE_include_directive : require\n#include \"it.h\"\n";
    let header = "#extension take_care : warn\nvoid main() { int NAME = 1; }\n";
    check_shader("my shader.comp", text, header, "-Od");
}

#[test]
#[ignore = "slow: installs slangc"]
fn slang_has_defines_headers_and_warnings() {
    let header = "#warning take_care\n[shader(\"compute\")] [numthreads(1, 1, 1)] void NAME() {}";
    // This copy of slangc comes without the optimiser.
    check_shader("my shader.slang", "#include \"it.h\"", header, "-O0");
}

#[test]
#[ignore = "slow: builds naga"]
fn a_define_sets_an_override_of_wgsl() {
    let folder = tempdir().unwrap();
    let text = "override N = 1u; @group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn k() { out = N; }";
    let source = Source::new(write(&folder, "k.wgsl", text));
    let module = compile(&folder, source.clone().define("N", u32::from_le_bytes(*b"mark"))).0;
    assert!(String::from_utf8_lossy(&fs::read(module.unwrap()).unwrap()).contains("mark"));
    let error = |source| compile(&folder, source).0.unwrap_err().to_string();
    assert!(error(source.clone().define("M", 1)).contains("'M' not found"));
    assert!(error(source.include("headers")).contains("includes no files"));
}

#[test]
fn a_shaders_mistakes_and_missing_compiler_are_named() {
    let folder = tempdir().unwrap();
    let source = Source::new(write(&folder, "k.comp", "#version 460\nvoid main() { missing; }"));
    let error = |source| compile(&folder, source).0.unwrap_err().to_string();
    assert!(error(source.clone()).contains("k.comp:2: 'missing' : undeclared identifier"));
    assert!(error(source.translator_option("-x")).contains("does not pass through llvm-spirv"));

    let variables = [("OUT_DIR", folder.path()), ("SLANGC", "mine".as_ref())];
    for (file, fault) in [
        ("k.comp", "there is no glslang on PATH"),
        ("k.wgsl", "`cargo install naga-cli`, or set NAGA"),
        ("k.slang", "cannot run mine"),
    ] {
        let (result, _) = in_script(&variables, |script| Source::new(file).compile_in(script));
        assert!(result.unwrap_err().to_string().contains(fault), "{file}");
    }
}

#[test]
fn options_override_the_defaults() {
    let folder = tempdir().unwrap();
    let text = format!("#if __OPENCL_C_VERSION__ != 120\n#error wrong standard\n#endif\n{KERNEL}");
    let source = Source::new(write(&folder, "k.cl", &text)).option("-cl-std=CL1.2");
    let source = source.translator_option("--spirv-max-version=1.0").output("old.spv");
    compile(&folder, source).0.unwrap();
    assert_eq!(fs::read(folder.path().join("old.spv")).unwrap()[4..8], [0, 0, 1, 0]);
}

#[test]
fn the_compilers_errors_are_shown_as_it_wrote_them() {
    let folder = tempdir().unwrap();
    let file = write(&folder, "k.cl", "kernel void k() {\n  missing = 1;\n}");
    let error = format!("{:?}", compile(&folder, Source::new(file)).0.unwrap_err());
    assert!(error.contains("k.cl:2:3: error: use of undeclared identifier 'missing'\n"), "{error}");
}

#[test]
fn paths_are_never_read_as_instructions() {
    let folder = tempdir().unwrap();
    let (result, told) = compile(&folder, Source::new("k\ncargo::rustc-cfg=x.cl"));
    assert!(result.unwrap_err().to_string().contains("on one line") && told.is_empty());
    let (result, _) = compile(&folder, Source::new("k.cl").output("../k.spv"));
    assert!(result.unwrap_err().to_string().contains("needs a file name"));
    assert_eq!(operand("-o.cl".as_ref()).as_os_str(), "./-o.cl");
}

#[test]
fn outside_a_build_script_the_missing_variable_is_named() {
    let (result, _) = in_script(&[], |script| Source::new("k.cl").compile_in(script));
    assert!(result.unwrap_err().to_string().contains("OUT_DIR is not set"));
}

/// A folder of tools, each with a name and a release.
fn stand_ins(tools: &[(&str, u32)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, release) in tools {
        let before = if name.starts_with("clang") { "" } else { "LLVM:\n  LLVM version " };
        let text = write(&folder, "text", &format!("#!/bin/sh\necho '{before}{release}.1.0'"));
        // A file that this process wrote can be busy, if another test forks meanwhile.
        unirt_kits::run(Command::new("install").arg(text).arg(folder.path().join(name))).unwrap();
    }
    folder
}

fn found(variables: &[(&str, &Path)]) -> String {
    let name = |path: PathBuf| path.file_name().unwrap().display().to_string();
    match in_script(variables, Tools::find).0 {
        Ok(tools) => format!("{} {}", name(tools.clang), name(tools.translator)),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_tools_come_from_one_release() {
    let among = |tools: &[_]| found(&[("PATH", stand_ins(tools).path())]);
    let (old, new) = (("llvm-spirv-9", 9), ("llvm-spirv-19", 19));
    assert_eq!(among(&[("clang", 9), ("clang-19", 19), old, new]), "clang llvm-spirv-9");
    let clangs = [("clang", 20), ("clang-9", 9), ("clang-19", 19)];
    assert_eq!(among(&[&clangs[..], &[old, new]].concat()), "clang-19 llvm-spirv-19");
    for (tools, fault) in [
        (&[("clang", 20), new][..], "clang is from 20"),
        (&[("clang", 20)], "no working llvm-spirv"),
        (&[("clang-format", 19), new], "no working clang"),
    ] {
        let error = among(tools);
        assert!(error.contains(fault) && error.contains("apt install"), "{error}");
    }
}

#[test]
fn the_variables_choose_the_tools() {
    let folder = stand_ins(&[("clang", 18), ("llvm-spirv-18", 18), ("llvm-spirv", 19)]);
    let [clang, newer, mine] = ["clang", "llvm-spirv", "mine"].map(|it| folder.path().join(it));
    assert!(found(&[("CLANG", &mine)]).starts_with("CLANG names no working clang: cannot run"));
    symlink(clang, &mine).unwrap();
    assert_eq!(found(&[("CLANG", &mine)]), "mine llvm-spirv-18");
    assert_eq!(found(&[("CLANG", &mine), ("LLVM_SPIRV", &newer)]), "mine llvm-spirv");
}
