//! Which loader a process gets under `unirt run`.

use std::fs;
use std::process::Command;

use crate::fixture::{Fixture, PRINT_LOADER, assert_fails, built_with, stdout};

/// Opens each argument, as Python does, and prints what the last one's `sycl` returns.
const INTERPRETER: &str = r#"#include <dlfcn.h>
    #include <stdio.h>
    int main(int count, char **arguments) {
        void *library = 0;
        for (int i = 1; i < count; i++) library = dlopen(arguments[i], RTLD_NOW);
        puts(((const char *(*)(void))dlsym(library, "sycl"))());
    }"#;

const OPENS_OPENCL: &str = r#"#include <dlfcn.h>
    char *sycl(void) { return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "who"); }"#;

#[test]
fn each_program_that_a_script_starts_gets_the_loader_of_its_release() {
    let fixture = Fixture::new();
    let apps = ["2025.3", "2026.0", "2026.1"].map(|release| fixture.oneapi(release));
    assert_eq!(stdout(&mut Command::new(&apps[0])), "Intel's");
    let script = ["-c", "for app; do env \"$app\"; done", "sh"];
    let loaders = stdout(fixture.run("sh").args(script).args(apps));
    assert_eq!(loaders, "ours for 2025.3\nours for 2026\nours for 2026");
}

#[test]
fn a_libsycl_that_is_opened_later_gets_the_loader_of_its_release() {
    let fixture = Fixture::new();
    fixture.oneapi("2025.3");
    let python = fixture.program("python", INTERPRETER, &[]);
    assert_eq!(stdout(fixture.run(python).arg("2025.3/lib/libsycl.so.9")), "ours for 2025.3");
}

#[test]
fn intels_loader_is_replaced_even_when_opened_first_by_its_path() {
    let fixture = Fixture::new();
    fixture.oneapi("2025.3");
    let intel = fixture.library("2025.3/lib/libur_loader.so.0.12.0", &built_with("2025.3"), &[]);
    let mut python = fixture.run(fixture.program("python", INTERPRETER, &[]));
    assert_eq!(stdout(python.arg(intel).arg("2025.3/lib/libsycl.so.9")), "ours for 2025.3");
}

#[test]
fn a_program_that_links_the_loader_itself_gets_the_one_it_was_built_for() {
    let fixture = Fixture::new();
    fixture.oneapi("2025.3");
    let libraries = ["2025.3/lib/libur_loader.so.0", "2025.3/lib/libsycl.so.9"];
    let plain = fixture.program("plain", PRINT_LOADER, &libraries[..1]);
    assert_eq!(stdout(&mut fixture.run(plain)), "ours for 2026");
    let both = fixture.program("both", &(built_with("2025.3") + PRINT_LOADER), &libraries);
    assert_eq!(stdout(&mut fixture.run(both)), "ours for 2025.3");
    let unmarked = fixture.program("unmarked", PRINT_LOADER, &libraries);
    assert_fails(&mut fixture.run(unmarked), 125, "2025.3, but this process already uses");
}

#[test]
fn a_libsycl_with_the_loader_built_in_is_left_to_load_our_adapter() {
    let fixture = Fixture::new();
    let source = built_with("2026.2")
        + "#include <stdlib.h>\nchar *sycl(void) { return getenv(\"UR_ADAPTERS_FORCE_LOAD\"); }";
    let libsycl = fixture.library("lib/libsycl.so.9", &source, &[]);
    let adapters = stdout(fixture.run(fixture.program("python", INTERPRETER, &[])).arg(libsycl));
    assert_eq!(adapters, fixture.path("unirt/lib/libur_adapter_opencl.so.0").to_str().unwrap());
}

#[test]
fn an_unsupported_release_is_named_beside_the_supported_ones() {
    let fixture = Fixture::new();
    let supported = "The supported releases are 2025.3, 2026.0, 2026.1, 2026.2";
    for release in ["2025.2", "2026.3"] {
        let reason = format!("libsycl.so.9 is from oneAPI {release}. {supported}");
        assert_fails(&mut fixture.run(fixture.oneapi(release)), 125, &reason);
    }
    fixture.library("2025.2/lib/libsycl.so.9", "void sycl(void) {}", &[]);
    assert_fails(&mut fixture.run("2025.2/bin/app"), 125, "does not say which oneAPI release");
}

#[test]
fn a_missing_library_never_leaves_the_program_on_intels() {
    let fixture = Fixture::new();
    let app = fixture.oneapi("2025.3");
    for library in ["oneapi-2025.3/libur_loader.so.0", "libunirt_audit.so"] {
        fs::remove_file(fixture.path("unirt/lib").join(library)).unwrap();
        assert_fails(&mut fixture.run(&app), 125, &format!("{library} is missing"));
    }
}

#[test]
fn the_adapter_gets_the_icd_loader_beside_libsycl_unless_the_user_chose_one() {
    let fixture = Fixture::new();
    fixture.oneapi("2026.1");
    for (folder, who) in [("2026.1/lib", "bundled"), ("mine", "chosen")] {
        let source = format!("char who[] = \"{who}\";");
        fixture.library(&format!("{folder}/libOpenCL.so.1"), &source, &[]);
    }
    let adapter = fixture.library("unirt/lib/libur_adapter_opencl.so.0", OPENS_OPENCL, &[]);
    let mut python = fixture.run(fixture.program("python", INTERPRETER, &[]));
    python.arg("2026.1/lib/libsycl.so.9").arg(adapter);
    assert_eq!(stdout(&mut python), "bundled");
    assert_eq!(stdout(python.env("LD_LIBRARY_PATH", "mine")), "chosen");
}

#[test]
fn a_bundled_icd_loader_without_a_run_path_finds_the_libraries_beside_it() {
    let fixture = Fixture::new();
    fixture.oneapi("2026.1");
    fixture.library("built/libsvml.so", "char who[] = \"svml\";", &[]);
    fixture.library("2026.1/lib/libOpenCL.so.1", "", &["built/libsvml.so"]);
    fs::rename(fixture.path("built/libsvml.so"), fixture.path("2026.1/lib/libsvml.so")).unwrap();
    let adapter = fixture.library("unirt/lib/libur_adapter_opencl.so.0", OPENS_OPENCL, &[]);
    let by_detour = OPENS_OPENCL.replace("libOpenCL", "2026.1/bin/../lib/libOpenCL");
    let mkl = fixture.library("libmkl.so", &by_detour, &[]);
    let python = fixture.program("python", INTERPRETER, &[]);
    for opener in [adapter, mkl] {
        assert_eq!(stdout(fixture.run(&python).arg("2026.1/lib/libsycl.so.9").arg(opener)), "svml");
    }
}

#[test]
fn libsycl_finds_opencl_functions_where_it_expects_intels_adapter() {
    let fixture = Fixture::new();
    let opencl = fixture.library("mine/libOpenCL.so.1", "char who[] = \"in use\";", &[]);
    let source = built_with("2025.3")
        + r#"#include <dlfcn.h>
        char *sycl(void) {
            return dlsym(dlopen("libur_adapter_opencl.so", RTLD_LAZY | RTLD_NOLOAD), "who");
        }"#;
    let libsycl = fixture.library("lib/libsycl.so.8", &source, &[]);
    let mut python = fixture.run(fixture.program("python", INTERPRETER, &[]));
    assert_eq!(stdout(python.arg(opencl).arg(libsycl)), "in use");
}

#[test]
fn a_device_number_is_checked_against_the_drivers_beside_the_programs_libsycl() {
    let fixture = Fixture::new();
    fs::rename(fixture.oneapi("2026.1"), fixture.path("app")).unwrap();
    fixture.library("2026.1/lib/libbundled.so", "", &[]);
    let source = r#"#include <dlfcn.h>
        #include <stdlib.h>
        __attribute__((constructor)) static void start(void) {
            if (!dlopen("libbundled.so", RTLD_NOW)) setenv("MOCK_OPENCL", "absent", 1);
        }"#;
    fixture.library("unirt/lib/libur_adapter_opencl.so.0", source, &[]);
    let run = |program| fixture.unirt(&["run", "--device", "opencl:0", program]);
    assert_eq!(stdout(&mut run("./app")), "ours for 2026");
    assert_fails(&mut run("true"), 125, "no driver; install one");
}

#[test]
fn only_libsycl_misses_the_selector_and_only_while_the_adapters_are_ours() {
    let fixture = Fixture::new();
    let source = built_with("2026.2")
        + "char *getenv(const char *); char *sycl(const char *name) { return getenv(name); }";
    fixture.library("lib/libsycl.so.9", &source, &[]);
    let source = "#include <stdio.h>\n#include <stdlib.h>\nchar *sycl(const char *);
        int main(void) {
            const char *name = \"ONEAPI_DEVICE_SELECTOR\";
            setenv(\"LATE\", \"set\", 1);
            printf(\"%s %s %s\", getenv(name), sycl(name) ?: \"unset\", sycl(\"LATE\"));
        }";
    let app = fixture.program("app", source, &["lib/libsycl.so.9"]);
    let seen = |change: &str| {
        stdout(fixture.run("env").arg(change).arg(&app).env("ONEAPI_DEVICE_SELECTOR", "cuda:0"))
    };
    assert_eq!(seen("OTHER=1"), "cuda:0 unset set");
    assert_eq!(seen("UR_ADAPTERS_FORCE_LOAD=/intel/adapter.so"), "cuda:0 cuda:0 set");
}
