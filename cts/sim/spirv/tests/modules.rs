//! Builds and runs the suite's kernels, as a simulated driver would.

use std::ffi::CStr;

use unirt_sim_spirv::{Argument, Error, ErrorKind, Launch, Module, Param, Source};

fn source(name: &str) -> Source {
    let path = format!("{}/../../kernels/{name}.spv", env!("CARGO_MANIFEST_DIR"));
    Source::read(&std::fs::read(path).unwrap()).unwrap()
}

fn module(names: &[&str]) -> Module {
    Module::build(names.iter().map(|name| source(name)).collect()).unwrap()
}

/// Runs `groups` of `size` from the id `first`, with `values` as the first argument.
fn run<T, const N: usize>(
    (module, name): (&Module, &CStr),
    [groups, size, first]: [u32; 3],
    mut values: [T; N],
    rest: &[Argument],
) -> Result<[T; N], Error> {
    let pointer = Argument::Bytes((values.as_mut_ptr() as usize).to_ne_bytes().into());
    let launch = Launch {
        group_size: [size, 1, 1],
        group_count: [groups, 1, 1],
        offset: [first, 0, 0],
        seed: 1,
        is_cooperative: false,
    };
    // SAFETY: each test's kernel stays within its values.
    unsafe { module.kernel(name)?.run(&launch, &[&[pointer], rest].concat(), drop) }
        .map(|()| values)
}

#[test]
fn a_kernel_runs_from_its_offset_and_refuses_wrong_arguments() {
    let (basic, ten) = (module(&["basic"]), Argument::Bytes(10_u32.to_ne_bytes().into()));
    let parameters = basic.kernel(c"add").unwrap().parameters;
    assert_eq!(parameters, [(Param::Pointer, 8), (Param::Value { size: 4 }, 4)]);
    let add = |rest: &[Argument]| run((&basic, c"add"), [2, 2, 1], [1_u32; 6], rest);
    assert_eq!(add(&[ten]).unwrap(), [1, 11, 11, 11, 11, 1]);
    for wrong in [&[][..], &[Argument::Local(4)], &[Argument::Bytes(vec![0])]] {
        assert_eq!(add(wrong).unwrap_err().kind, ErrorKind::Launch);
    }
}

#[test]
fn constants_are_kept_in_the_native_binary() {
    let mut constants = source("constants");
    assert_eq!(
        [10, 11, 13, 99].map(|id| constants.constant_size(id)),
        [Some(1), Some(2), Some(8), None]
    );
    assert!(constants.specialize(12, &[1]).is_err());
    constants.specialize(12, &30_u32.to_le_bytes()).unwrap();
    let binary = Module::build(vec![constants]).unwrap().binary();
    let loaded = Module::load(&binary).unwrap();
    assert_eq!(run((&loaded, c"report"), [1, 1, 0], [9_u64; 5], &[]).unwrap(), [0, 2, 30, 4, 5]);
    assert!(
        Module::load(&binary[..binary.len() - 1]).is_err_and(|it| it.kind == ErrorKind::Binary)
    );
}

#[test]
fn imports_are_resolved_statically_or_by_a_later_link() {
    let call = |module| run((module, c"call"), [2, 1, 0], [1_u32, 2], &[]);
    let (whole, caller) = (module(&["caller", "callee"]), module(&["caller"]));
    assert_eq!(call(&whole).unwrap(), [3, 6]);
    assert!(caller.has_imports() && !whole.has_imports());
    assert_eq!(call(&caller).unwrap_err().kind, ErrorKind::Unlinked);
    assert!(Module::link(&[&caller]).unwrap_err().message.contains("triple"));
    Module::link(&[&caller, &module(&["callee"])]).unwrap();
    assert_eq!(call(&caller).unwrap(), [3, 6]);
}

#[test]
fn each_module_has_variables_of_its_own() {
    let modules = [module(&["globals"]), module(&["globals"])];
    run((&modules[0], c"count"), [1, 4, 0], [0_u32; 4], &[]).unwrap();
    let counters = modules.each_ref().map(|module| {
        let global = module.global(c"counters").unwrap();
        assert_eq!(global.size, 16);
        // SAFETY: the module is alive, and no kernel is running.
        unsafe { (global.address as *const [u32; 4]).read() }
    });
    assert_eq!(counters, [[2, 3, 4, 5], [1, 2, 3, 4]]);
}
