//! Which adapters are opened, and what is said about the others.

use std::{fs, path::Path};

use unirt_kits::Kit;
use unirt_loader::*;

use crate::{libraries::load_libsycl, support::*};

fn outcomes(name: &str) -> Vec<Outcome> {
    attempts().into_iter().filter(|attempt| attempt.name == name).map(|it| it.outcome).collect()
}

/// Puts a copy of the mock, which loads as an adapter of its own, in `folder`.
fn install(folder: &Path, name: &str) {
    fs::create_dir_all(folder).unwrap();
    fs::copy(mock(), folder.join(format!("libur_adapter_{name}.so.0"))).unwrap();
}

#[test]
fn a_broken_adapter_is_explained_and_hides_no_other() {
    let older = Kit::Ur2026_1.install().unwrap().join("lib/libur_adapter_opencl.so.0");
    isolated_then(
        |folder| {
            fs::write(folder.join("text.so"), "not a library").unwrap();
            fs::write(folder.join("cut.so"), &fs::read(mock()).unwrap()[..8192]).unwrap();
            let mut paths = ["text.so", "cut.so", "absent.so"].map(|it| folder.join(it)).to_vec();
            paths.extend([older, built("libur_loader_2026.so"), mock(), mock()]);
            let paths: Vec<_> = paths.iter().map(|path| format!("'{}'", path.display())).collect();
            set("UR_ADAPTERS_FORCE_LOAD", paths.join(","));
            let [adapter] = start()[..] else { panic!("{:#?}", attempts()) };
            assert_eq!(outcomes("libmock-adapter"), [Outcome::Loaded(adapter)]);
        },
        |output| {
            assert_eq!(output.stderr.lines().count(), 5, "{}", output.stderr);
            for part in [
                "text.so) cannot be used",
                "cut.so) cannot be used: the ELF file is cut short",
                "absent.so) cannot be used: No such file",
                "an adapter of oneAPI 2026.1, and unirt calls only those of oneAPI 2026.2",
                "it is a loader",
            ] {
                assert_has(&output.stderr, part);
            }
        },
    );
}

#[test]
fn the_first_working_library_on_the_search_path_is_used() {
    isolated(|folder| {
        let [first, second, third] = ["first", "second", "third"].map(|name| folder.join(name));
        fs::create_dir(&first).unwrap();
        fs::write(first.join("libur_adapter_vulkan.so.0"), "").unwrap();
        install(&second, "vulkan");
        install(&third, "vulkan");
        set("UR_ADAPTERS_FORCE_LOAD", "");
        let path = [&first, &second, &third].map(|folder| folder.to_str().unwrap()).join(",");
        set("UR_ADAPTERS_SEARCH_PATH", path);
        start();
        assert!(matches!(outcomes("vulkan")[..], [Outcome::Failed(_), Outcome::Loaded(_)]));
        assert!(
            matches!(&outcomes("hip")[..], [Outcome::Missing(tried)] if tried.contains(&third))
        );
    });
}

#[test]
fn the_selector_skips_only_adapters_that_cannot_report_its_backend() {
    isolated(|folder| {
        install(folder, "level_zero");
        install(folder, "native_cpu");
        install(folder, "vulkan");
        set("UR_ADAPTERS_FORCE_LOAD", "");
        set("UR_ADAPTERS_SEARCH_PATH", folder);
        set("ONEAPI_DEVICE_SELECTOR", "opencl:*");
        start();
        assert_eq!(outcomes("level-zero"), [Outcome::Skipped]);
        assert_eq!(outcomes("vulkan"), [Outcome::Skipped]);
        assert!(matches!(outcomes("native-cpu")[..], [Outcome::Loaded(_)]));

        ok(unsafe { urLoaderTearDown() });
        set("UR_LOADER_PRELOAD_FILTER", "0");
        start();
        assert!(matches!(outcomes("level-zero")[..], [Outcome::Loaded(_)]));
    });
}

#[test]
fn libsycl_gets_no_vulkan_adapter() {
    isolated(|folder| {
        install(folder, "vulkan");
        install(folder, "opencl");
        set("UR_ADAPTERS_FORCE_LOAD", "");
        set("UR_ADAPTERS_SEARCH_PATH", folder);
        let _libsycl = load_libsycl(folder, "2026.1.1");
        start();
        assert_eq!(outcomes("vulkan"), [Outcome::Withheld]);
        assert!(matches!(outcomes("opencl")[..], [Outcome::Loaded(_)]));
        assert!(!fs::read_to_string("/proc/self/maps").unwrap().contains("adapter_vulkan"));
    });
}

#[test]
fn an_adapter_with_no_compilers_note_is_judged_by_its_tables() {
    isolated(|folder| {
        let load = |getters: &[&str]| {
            let mut source = String::from(
                "static void *tables[512], *adapter = tables;
                 static int get(int room, void **out, int *count) { *out = &adapter; return 0; }",
            );
            for getter in getters {
                source += &format!("int {getter}(int v, void **t) {{ *t = get; return 0; }}");
            }
            let library = folder.join(format!("{}.so", getters.len()));
            compile_library(&source, &library);
            set("UR_ADAPTERS_FORCE_LOAD", library);
            start();
            ok(unsafe { urLoaderTearDown() });
            attempts()[0].to_string()
        };
        let mut getters: Vec<_> = ur_api::describe::TABLES.iter().map(|it| it.getter).collect();
        assert_has(&load(&getters), "is loaded");
        getters.retain(|&getter| getter != "urGetEventExpProcAddrTable");
        assert_has(&load(&getters), "it lacks urGetEventExpProcAddrTable");
    });
}
