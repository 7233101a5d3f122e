//! `unirt compile`.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use unirt_rtc::{Dialect, Executable};
use unirt_runtime::il::{Binary, Code, Stage};

use crate::fixture::{Fixture, assert_fails, stdout};

fn kernel(name: &str) -> String {
    format!("{}/../cts/kernels/{name}.spv", env!("CARGO_MANIFEST_DIR"))
}

/// Compiles the suite's modules of these names into the file `out`.
fn compile(fixture: &Fixture, names: &[&str], target: &str) -> Command {
    let mut command = fixture.unirt(&["compile", "--target", target, "-o", "out"]);
    command.args(names.iter().map(|name| kernel(name))).env("LD_LIBRARY_PATH", fixture.path("nv"));
    command
}

fn output(fixture: &Fixture, command: &mut Command) -> Vec<u8> {
    stdout(command);
    fs::read(fixture.path("out")).unwrap()
}

fn binary(fixture: &Fixture, command: &mut Command) -> Binary {
    let Ok(Code::Binary(binary)) = Code::read(&output(fixture, command)) else { panic!() };
    binary
}

/// Its builtins lie beside the real file, and so off the library path.
fn with_nvrtc() -> Fixture {
    let fixture = Fixture::new();
    let source = format!("#define WHO \"mock\"\n{}", include_str!("mocks/nvrtc.c"));
    let nvrtc = fixture.library("toolkit/libnvrtc.so.13", &source, &[]);
    fixture.library("toolkit/libnvrtc-builtins.so.13.4", "", &[]);
    symlink(nvrtc, fixture.place("nv/libnvrtc.so.13")).unwrap();
    fixture
}

#[test]
fn modules_are_linked_into_a_container_with_their_kernels() {
    let fixture = Fixture::new();
    let binary = binary(&fixture, &mut compile(&fixture, &["caller", "callee", "basic"], "host"));
    assert_eq!(binary.adapter.as_deref(), Some("native-cpu"));
    assert_eq!(binary.stage, Some(Stage::Executable));
    let kernels = ["caller", "basic"].map(|name| {
        Code::read(&fs::read(kernel(name)).unwrap()).unwrap().interface().unwrap().kernels.clone()
    });
    assert_eq!(binary.interface.unwrap().kernels, kernels.concat());
    assert_fails(&mut compile(&fixture, &["caller"], "host"), 125, "cannot compile for host");
}

#[test]
fn a_shader_is_refused() {
    let fixture = Fixture::new();
    let mut command = compile(&fixture, &["../../unirt/examples/kernels/squares"], "host");
    assert_fails(&mut command, 125, "squares.spv\": the file is a shader");
    assert!(!fixture.path("out").exists());
}

#[test]
fn a_gpu_binary_is_for_its_adapter_and_its_architecture() {
    let fixture = with_nvrtc();
    let binary = binary(&fixture, &mut compile(&fixture, &["basic"], "sm_90"));
    assert_eq!(binary.adapter.as_deref(), Some("cuda"));
    let read = |arch| Executable::read(&binary.payload, Dialect::Cuda, arch);
    let kernels = read("sm_90").unwrap().manifest.unwrap().kernels;
    assert_eq!(kernels.len(), binary.interface.as_ref().unwrap().kernels.len());
    assert!(
        read("sm_80").unwrap_err().to_string().contains("is for sm_90, but the device is sm_80")
    );
}

#[test]
fn nvrtc_makes_a_cubin_for_a_gpu_that_it_knows_and_ptx_for_a_newer_one() {
    let fixture = with_nvrtc();
    for (target, image) in [
        ("sm_80", "mock CUBIN --gpu-architecture=sm_80"),
        ("sm_89", "mock PTX --gpu-architecture=compute_80"),
        ("sm_130", "mock PTX --gpu-architecture=compute_90"),
    ] {
        let made = output(&fixture, compile(&fixture, &["basic"], target).arg("--emit=image"));
        assert_eq!(String::from_utf8(made).unwrap(), image);
    }
    assert_fails(&mut compile(&fixture, &["basic"], "sm_75"), 125, "sm_75 is too old");
    assert_fails(&mut compile(&fixture, &["basic"], "sm_70"), 125, "need CUDA 12's NVRTC");
}

#[test]
fn a_failed_build_shows_its_log_and_leaves_the_output_alone() {
    let fixture = with_nvrtc();
    fs::write(fixture.path("out"), "earlier").unwrap();
    let mut command = compile(&fixture, &["basic"], "sm_90");
    let log = "(NVRTC_ERROR_COMPILATION) for sm_90:\nout of ink";
    assert_fails(command.env("MOCK_LOG", "out of ink"), 125, log);
    assert_eq!(fs::read(fixture.path("out")).unwrap(), b"earlier");
}

#[test]
fn source_needs_no_compiler_and_can_go_to_a_pipe() {
    let fixture = Fixture::new();
    for (target, word) in [("host", "unirt"), ("gfx942", "__global__"), ("sm_90", "__global__")] {
        let mut command = fixture.unirt(&["compile", "--emit=source", "-o/dev/stdout", "--target"]);
        assert!(stdout(command.args([target, &kernel("basic")]).env("PATH", "")).contains(word));
    }
}

#[test]
fn the_ir_needs_no_compiler_and_is_each_targets_own() {
    let fixture = Fixture::new();
    let [host, gpu] = ["host", "sm_90"].map(|target| {
        let mut command = fixture.unirt(&["compile", "--emit=ir", "-o/dev/stdout", "--target"]);
        stdout(command.args([target, &kernel("basic")]).env("PATH", ""))
    });
    assert!(host.starts_with("kernel \"") && gpu.starts_with("kernel \""));
    assert!(host.contains("ForEach") && !gpu.contains("ForEach"));
}

#[test]
fn an_output_that_is_a_link_stays_one() {
    let fixture = Fixture::new();
    fs::write(fixture.path("real"), "").unwrap();
    symlink("real", fixture.path("out")).unwrap();
    let source = output(&fixture, compile(&fixture, &["basic"], "host").arg("--emit=source"));
    assert!(!source.is_empty() && source == fs::read(fixture.path("real")).unwrap());
}

#[test]
fn constants_are_read_by_their_types() {
    let fixture = Fixture::new();
    let with = |constant| {
        let mut command = compile(&fixture, &["constants"], "host");
        command.args(["--emit=source", "--constant", constant]);
        command
    };
    let source = |constant| output(&fixture, &mut with(constant));
    let defaults = source("10=false");
    for same in ["11=2", "12=0x3", "14=5", "14=0x40a00000"] {
        assert!(source(same) == defaults, "{same}");
    }
    for other in ["10=true", "13=-4", "14=5.5"] {
        assert!(source(other) != defaults, "{other}");
    }
    assert!(source("11=-1") == source("11=65535"));
    assert_fails(&mut with("11=65536"), 125, "constant 11 takes an integer of 16 bits");
    assert_fails(&mut with("10=yes"), 125, "constant 10 takes true or false");
    assert_fails(&mut with("9=1"), 125, "no module has a specialization constant 9");
    assert_fails(&mut with("9"), 2, "it has no '='");
}

#[test]
fn bad_files_and_targets_are_named() {
    let fixture = Fixture::new();
    let whole = fs::read(kernel("basic")).unwrap();
    fs::write(fixture.path("whole"), &whole).unwrap();
    fs::write(fixture.path("cut"), &whole[..400]).unwrap();
    for (file, target, out, code, reason) in [
        ("absent", "host", "out", 125, "in \"absent\": No such file"),
        ("source.c", "host", "out", 125, "in \"source.c\": "),
        ("unirt/lib/libunirt_audit.so", "host", "out", 125, "the file is not SPIR-V"),
        ("cut", "host", "out", 125, "in \"cut\": "),
        ("whole", "gfx942 -O0", "out", 2, "is not a GPU architecture"),
        ("whole", "host", "./whole", 125, "is one of the inputs"),
        ("whole", "host", "absent/out", 125, "cannot write \"absent/out\""),
    ] {
        let mut command = fixture.unirt(&["compile", file, "--target", target, "-o", out]);
        assert_fails(command.arg("--emit=source"), code, reason);
    }
    assert!(!fixture.path("out").exists() && fs::read(fixture.path("whole")).unwrap() == whole);
}

#[test]
fn the_case_of_an_options_value_and_the_spaces_around_it_do_not_matter() {
    let fixture = Fixture::new();
    let source = |[target, emit, constant]: [&str; 3]| {
        let mut command = compile(&fixture, &["constants"], target);
        output(&fixture, command.args(["--emit", emit, "--constant", constant]))
    };
    assert_eq!(source([" HOST", "Source", " 10 = True"]), source(["host", "source", "10=true"]));
    assert_eq!(source(["SM_90 ", "SOURCE", "11=0XFF"]), source(["sm_90", "source", "11=255"]));
}
