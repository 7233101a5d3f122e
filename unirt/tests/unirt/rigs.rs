//! The examples and the other tests, on every test driver that takes kernels.

use std::{env, ffi::OsStr, fs, path::Path, process::Command, thread};

use unirt_kits::{Rig, SimReport};

/// Runs a program to success, and gives what it printed.
pub fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{command:?}: {}\n{out}{err}", output.status);
    out
}

/// Likewise on a rig. A simulated driver must find no fault.
fn run(rig: Rig, mut command: Command, folder: &Path) -> String {
    let report = folder.join("report");
    rig.apply(command.current_dir(folder)).unwrap();
    if rig.is_simulated() {
        SimReport::request(&mut command, &report).unwrap();
    }
    let out = printed_by(&mut command);
    if rig.is_simulated() {
        let findings = SimReport::read(&report).unwrap().findings;
        assert!(findings.is_empty(), "{:?} on {rig}: {findings:?}", command.get_program());
    }
    out
}

/// `cargo test` builds the examples beside the tests.
pub fn example(name: &str) -> Command {
    let tests = env::current_exe().unwrap();
    Command::new(tests.ancestors().nth(2).unwrap().join("examples").join(name))
}

fn on_every_rig(check: impl Fn(Rig, &Path) + Sync) {
    thread::scope(|threads| {
        for rig in Rig::with_kernels() {
            let check = &check;
            threads.spawn(move || check(rig, tempfile::tempdir().unwrap().path()));
        }
    });
}

#[test]
fn the_examples_pass_on_every_rig() {
    on_every_rig(|rig, folder| {
        for name in ["saxpy", "pipeline", "split_k_gemm", "mandelbrot"] {
            let printed = run(rig, example(name), folder);
            let passes = printed.lines().filter(|line| line.starts_with(&format!("ok {name} ")));
            let here = passes.filter(|line| line.contains(&format!("({})", rig.adapter())));
            assert_eq!(here.count(), if name == "saxpy" { rig.device_count() } else { 1 });
        }
        assert!(fs::read(folder.join("mandelbrot.png")).unwrap().starts_with(b"\x89PNG"));
    });
}

#[test]
fn the_tests_pass_on_every_rig() {
    on_every_rig(|rig, folder| {
        let mut tests = Command::new(env::current_exe().unwrap());
        // Long enough that work which nobody waits for is still held back on a busy machine.
        tests.args(["on_device::", "--skip", "leaking"]).env("UNIRT_SIM_DELAY", "200000");
        assert!(run(rig, tests, folder).contains("queues_take_turns_with_memory ... ok"));

        let mut tests = Command::new(env::current_exe().unwrap());
        tests.arg("leaking").env("UNIRT_SIM_LEAKS", "ignore");
        assert!(run(rig, tests, folder).contains("1 passed"));
    });
}

#[test]
fn an_adapter_library_is_opened_only_when_forced() {
    let folder = tempfile::tempdir().unwrap();
    let stray = folder.path().join("libur_adapter_vulkan.so.0");
    fs::write(&stray, "no library").unwrap();
    let complaint = |variable: &str, value: &OsStr| {
        let output = example("saxpy").env("UNIRT_ADAPTERS", "none").env(variable, value).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    let searched = complaint("UR_ADAPTERS_SEARCH_PATH", folder.path().as_ref());
    assert!(searched.contains("there is no device; UNIRT_ADAPTERS is"), "{searched}");
    assert!(!searched.contains("libur_adapter_vulkan"), "{searched}");
    assert!(complaint("UR_ADAPTERS_FORCE_LOAD", stray.as_ref()).contains("libur_adapter_vulkan"));
}
