//! Compute shaders: what they reflect, what is refused, and the modules written for a driver.

use std::panic::catch_unwind;

use spirv::{Capability, Decoration, Op};
use unirt_il::shader::{Binding, Member, Side, Slot, Values};
use unirt_il::{Code, ErrorKind, Param, Shader, SpecConstant};

use crate::allocations::counted;
use crate::assemble::assemble;
use crate::random::{Random, mutate};
use crate::refuse;

const MAPPINGS: [&[u8]; 3] = [
    include_bytes!("../fixtures/shaders/mapping-1.0.spv"),
    include_bytes!("../fixtures/shaders/mapping-1.6.spv"),
    include_bytes!("../fixtures/shaders/mapping-debug.spv"),
];
const PAIR: &[u8] = include_bytes!("../fixtures/shaders/pair.spv");
const AXPY: &[u8] = include_bytes!("../fixtures/shaders/axpy.spv");
const SHADERS: [&[u8]; 5] = [MAPPINGS[0], MAPPINGS[1], MAPPINGS[2], PAIR, AXPY];

#[track_caller]
fn accept(bytes: &[u8]) -> Shader {
    match Code::read(bytes) {
        Ok(Code::Shader(shader)) => shader,
        other => panic!("expected a shader, got {other:?}"),
    }
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn value(size: usize) -> Param {
    Param::Value { size }
}

/// A compute shader with these annotations, declarations and body.
fn shader(annotations: &str, declarations: &str, body: &str) -> Vec<u8> {
    assemble(&format!(
        r#"Capability Shader; MemoryModel 0 1; EntryPoint 5 %main "main";
        ExecutionMode %main LocalSize 1 1 1; {annotations};
        %void = TypeVoid; %bool = TypeBool; %int = TypeInt 32 0; %float = TypeFloat 32;
        %two = Constant %int 2; %true = ConstantTrue %bool; %main_type = TypeFunction %void;
        {declarations};
        %main = Function %void 0 %main_type; %entry = Label; {body}; Return; FunctionEnd"#
    ))
}

/// A shader that uses a variable of the type `%held`, at set 1 and binding 2.
fn using(class: &str, annotations: &str, declarations: &str) -> Vec<u8> {
    shader(
        &format!("Decorate %it DescriptorSet 1; Decorate %it Binding 2; {annotations}"),
        &format!("{declarations}; %to = TypePointer {class} %held; %it = Variable %to {class}"),
        "%copy = CopyObject %to %it",
    )
}

#[test]
fn parameters_are_bindings_then_push_constants_then_local_arrays() {
    let member = |offset, extent, padded_size| Member { offset, extent, padded_size };
    let expected = [
        (Param::Pointer, Slot::Storage(0)),
        (value(12), Slot::Uniform(1, member(0, 12, 16))),
        (value(4), Slot::Uniform(1, member(12, 4, 4))),
        (value(48), Slot::Uniform(1, member(16, 40, 48))),
        (value(32), Slot::Uniform(1, member(64, 20, 32))),
        (Param::Pointer, Slot::Storage(2)),
        (Param::Pointer, Slot::Push(member(0, 8, 8))),
        (value(16), Slot::Push(member(8, 12, 16))),
        (value(4), Slot::Push(member(24, 4, 4))),
        (Param::Local, Slot::Local { id: 2001 }),
    ];
    let binding = |set, number, uniform_size| Binding { set, number, uniform_size };
    for shader in MAPPINGS.map(accept) {
        let (signature, kernel) = (&shader.interface().kernels[0], &shader.kernels().unwrap()[0]);
        assert_eq!(signature.params, expected.map(|it| it.0));
        assert_eq!(kernel.slots, expected.map(|it| it.1));
        let bindings = [binding(0, 0, None), binding(0, 2, Some(96)), binding(1, 0, None)];
        assert_eq!((&kernel.bindings[..], kernel.push_size), (&bindings[..], 28));
        assert_eq!(kernel.shift, binding(0, 1, Some(48)));
    }
}

#[test]
fn what_a_launch_sets_is_no_constant_of_the_program() {
    for shader in MAPPINGS.map(accept) {
        let sides = [Side::Chosen { id: 0, default: 8 }, Side::Fixed(2), Side::Fixed(1)];
        assert_eq!(shader.kernels().unwrap()[0].group, sides);
        assert_eq!(shader.interface().kernels[0].work_group_size, None);
        let constants = [SpecConstant { id: 5, size: 4 }, SpecConstant { id: 6, size: 1 }];
        assert_eq!(shader.interface().constants, constants);
    }
}

#[test]
fn local_memory_follows_the_constants() {
    for shader in MAPPINGS.map(accept) {
        let kernel = &shader.kernels().unwrap()[0];
        let size = |values: &[(u32, i32)]| {
            let values = values.iter().map(|(id, value)| (*id, value.to_le_bytes().into()));
            shader.local_memory(kernel, &values.collect())
        };
        assert_eq!(size(&[]).unwrap(), 16 + 4 * (8 * 3 + 4));
        assert_eq!(size(&[(0, 4), (5, 10), (2001, 7)]).unwrap(), 16 * 7 + 4 * (4 * 10 + 4));
        assert!(size(&[(0, 4), (5, -1)]).unwrap_err().to_string().contains("size is 0"));
        assert_eq!(shader.local_stride(kernel, 2001, &Values::new()), 16);
    }
}

#[test]
fn each_entry_point_takes_what_it_uses_and_wrapped_blocks_are_opened() {
    let shader = accept(PAIR);
    let signature = |name| {
        let kernel = shader.interface().kernel(name).unwrap();
        (kernel.params.clone(), kernel.work_group_size)
    };
    assert_eq!(signature("scale"), (vec![Param::Pointer, value(4), value(8)], Some([64, 1, 1])));
    assert_eq!(signature("count"), (vec![value(4), Param::Pointer], Some([4, 4, 1])));
}

#[test]
fn the_uniform_parameters_of_a_slang_entry_point_are_the_kernels() {
    let shader = accept(AXPY);
    let params = |name| &shader.interface().kernel(name).unwrap().params;
    assert_eq!(*params("axpy"), [value(4), Param::Pointer, Param::Pointer]);
    assert_eq!(*params("project"), [Param::Pointer, value(64), value(12)]);
}

#[test]
fn needs_name_capabilities_extensions_and_modes() {
    let [old, new, _] = MAPPINGS.map(|bytes| accept(bytes).needs());
    assert!(old.capabilities.contains(&Capability::Float64));
    assert!(old.extensions.iter().any(|name| name.ends_with("_physical_storage_buffer")));
    assert_eq!((old.local_size_id, new.local_size_id), (false, true));
}

#[test]
fn what_no_kernel_can_have_is_kept_for_the_build_log() {
    let fragment = assemble(
        r#"Capability Shader; MemoryModel 0 1; EntryPoint 4 %main "paint"; %void = TypeVoid;
        %type = TypeFunction %void; %main = Function %void 0 %type; %entry = Label; Return;
        FunctionEnd"#,
    );
    let (block, array) = ("Decorate %block Block", "%held = TypeArray %block %two");
    for (module, cause) in [
        (fragment, "the Fragment shader \"paint\""),
        (using("UniformConstant", "", "%held = TypeSampler"), "a sampler at set 1, binding 2"),
        (using("UniformConstant", "", "%held = TypeImage %float 1 0 0 0 2 3"), "an image"),
        (
            using("StorageBuffer", block, &format!("%block = TypeStruct %int; {array}")),
            "an array of descriptors",
        ),
    ] {
        let shader = accept(&module);
        let why = shader.kernels().unwrap_err();
        assert!(why.to_string().contains(cause), "{why}");
        assert_eq!((why.kind(), shader.interface().kernels.len()), (ErrorKind::Unsupported, 0));
    }
}

#[test]
fn what_would_crash_a_driver_is_refused() {
    let pair = |offsets: &str| {
        let annotations =
            format!("Decorate %held Block; MemberDecorate %held 0 Offset 0; {offsets}");
        using("Uniform", &annotations, "%held = TypeStruct %int %int")
    };
    let open = |offset: &str, stride: u32| {
        let annotations =
            format!("Decorate %held Block; Decorate %ints ArrayStride {stride}; {offset}");
        using(
            "StorageBuffer",
            &annotations,
            "%ints = TypeRuntimeArray %int; %held = TypeStruct %ints",
        )
    };
    let run = |body| shader("", "", body);
    for (module, cause) in [
        (pair(""), "no offset"),
        (pair("MemberDecorate %held 1 Offset 0"), "overlap"),
        (pair("MemberDecorate %held 1 Offset 6"), "misaligned"),
        (pair("MemberDecorate %held 1 Offset 16777216"), "too large a block"),
        (using("StorageBuffer", "", "%held = TypeStruct %int"), "needs a block"),
        (using("Input", "", "%held = TypeVector %int 3"), "no built-in"),
        (using("Input", "Decorate %it BuiltIn 28", "%held = TypeVector %int 2"), "needs 3 32-bit"),
        (shader("", "%double = TypeFloat 64", ""), "needs the capability Float64"),
        (run("%again = FunctionCall %void %main"), "recursive"),
        (pair("MemberDecorate %held 1 Offset 4; Decorate %it Binding 3"), "different Binding"),
        (shader("Decorate %int Block", "", ""), "cannot have it"),
        (open("", 4), "no offset"),
        (open("MemberDecorate %held 0 Offset 0", 2), "the stride 2"),
        (shader("", "%nine = Constant %int 9", "MemoryBarrier %nine %two"), "invalid scope 9"),
        (shader("", "%six = Constant %int 6", "MemoryBarrier %two %six"), "memory semantics 6"),
        (shader("", "%sum = SpecConstantOp %int 129 %two %two", ""), "with opcode 129"),
        (run("4000 1"), "is unknown"),
        (run("BranchConditional %true %a %b; %a = Label; Return; %b = Label"), "OpSelectionMerge"),
        (run("Branch %a; %a = Label; Branch %a; %b = Label"), "declares no loop"),
        (assemble("Capability Shader; MemoryModel 0 1"), "no entry point"),
    ] {
        refuse(&module, cause);
    }
}

#[test]
fn a_shifted_module_has_one_kernel_with_one_more_block() {
    for shader in SHADERS.map(accept) {
        assert_eq!(accept(&bytes(&shader.words())).interface(), shader.interface());
        for kernel in shader.kernels().unwrap() {
            let shifted = accept(&bytes(&shader.shifted_words(kernel)));
            let [only] = shifted.kernels().unwrap() else { panic!("not one kernel") };
            let mut bindings = [&kernel.bindings[..], &[kernel.shift]].concat();
            bindings.sort_by_key(|binding| (binding.set, binding.number));
            assert_eq!((&only.name, only.group), (&kernel.name, kernel.group));
            assert_eq!(only.bindings, bindings);
        }
    }
}

#[test]
fn an_entry_point_lists_no_variable_that_it_does_not_use() {
    let listed = |shader: &Shader| {
        let mut instructions = shader.module().instructions();
        instructions.find(|inst| inst.op == Some(Op::EntryPoint)).unwrap().operands.len()
    };
    let given = accept(MAPPINGS[1]);
    assert_eq!(listed(&accept(&bytes(&given.words()))), listed(&given) - 1);
}

#[test]
fn an_array_that_is_only_in_local_memory_loses_its_stride() {
    let strides = |shader: &Shader| {
        let module = shader.module();
        let ids = module.declarations().iter();
        ids.flat_map(|&id| module.decoration(id, Decoration::ArrayStride)).count()
    };
    let given = accept(PAIR);
    assert_eq!((strides(&given), strides(&accept(&bytes(&given.words())))), (2, 1));
}

#[test]
fn no_cut_is_accepted() {
    for bytes in SHADERS {
        assert_eq!(
            (0..bytes.len()).step_by(4).find(|&end| Code::read(&bytes[..end]).is_ok()),
            None
        );
    }
}

/// Reads a module, and uses it as an adapter would. Tells whether it was accepted.
fn exercise(words: &[u32]) -> bool {
    let Ok(Code::Shader(shader)) = Code::read(&bytes(words)) else { return false };
    drop((shader.needs(), shader.words()));
    for kernel in shader.kernels().unwrap_or_default() {
        drop((shader.local_memory(kernel, &Values::new()), shader.shifted_words(kernel)));
        assert_ne!(shader.local_stride(kernel, 2001, &Values::new()), 0);
    }
    true
}

/// `UNIRT_TEST_MUTATIONS` sets the number of cases.
#[test]
fn no_mutation_causes_a_panic_or_runaway_memory() {
    /// The modules have at most 16 KB.
    const MOST_ALLOCATED: usize = 2 << 20;
    let cases = std::env::var("UNIRT_TEST_MUTATIONS").map_or(2000, |n| n.parse().unwrap());
    let originals = SHADERS.map(|bytes| accept(bytes).module().words().to_vec());
    let (mut random, mut accepted) = (Random(2), 0);
    for case in 0..cases {
        let mut words = originals[case % originals.len()].clone();
        (0..=random.below(3)).for_each(|_| mutate(&mut words, &mut random));
        let (outcome, allocated) = counted(|| catch_unwind(|| exercise(&words)));
        assert!(allocated < MOST_ALLOCATED, "case {case} allocated {allocated} bytes");
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("case {case} panicked")));
    }
    assert!((1..cases / 2).contains(&accepted), "{accepted} of {cases} cases were accepted");
}
