//! Signatures, launch requirements and specialization constants.

use unirt_il::Param::{self, *};
use unirt_il::{Code, ImageKind, Interface, Signature, SpecConstant};

use crate::assemble::{PREAMBLE, Parts, annotate, assemble};
use crate::{KERNELS, LIBRARY, MODULES, SCALE, accept};

fn kernel(module: &[u8], name: &str) -> Signature {
    accept(module).interface().kernel(name).unwrap().clone()
}

fn pointer_and_values(sizes: &[usize]) -> Vec<Param> {
    [Pointer].into_iter().chain(sizes.iter().map(|&size| Value { size })).collect()
}

#[test]
fn a_vector_of_three_takes_the_room_of_four() {
    assert_eq!(kernel(KERNELS, "values").params, pointer_and_values(&[1, 2, 4, 8, 16, 16]));
}

#[test]
fn structs_are_padded_unless_packed() {
    assert_eq!(kernel(KERNELS, "structs").params, pointer_and_values(&[24, 11, 80]));
}

#[test]
fn images_samplers_and_memories_are_told_apart() {
    let plane = Image(Some(ImageKind { dimensions: 2, arrayed: false }));
    assert_eq!(kernel(KERNELS, "images").params, [plane, Sampler, plane]);
    assert_eq!(kernel(KERNELS, "memories").params, [Pointer, Pointer, Local]);
}

#[test]
fn launch_requirements_belong_to_their_kernel() {
    let sizes = |k: Signature| (k.work_group_size, k.max_work_group_size, k.sub_group_size);
    assert_eq!(sizes(kernel(KERNELS, "memories")), (Some([8, 4, 2]), None, Some(16)));
    assert_eq!(sizes(kernel(KERNELS, "values")), (None, None, None));
    assert_eq!(sizes(kernel(SCALE, "_ZTS5Scale")), (None, Some([64, 4, 2]), None));
}

#[test]
fn a_work_group_size_by_ids_is_known_unless_it_can_be_specialized() {
    let annotations = "ExecutionModeId %main LocalSizeId %two %one %n";
    let size = |declarations| {
        let module = Parts { annotations, declarations, ..Parts::default() }.assemble();
        kernel(&module, "main").work_group_size
    };
    assert_eq!(size("%n = Constant %int 5"), Some([2, 1, 5]));
    assert_eq!(size("%n = SpecConstant %int 5"), None);
}

#[test]
fn a_sycl_module_tells_its_captures_and_constants() {
    let code = Code::read(SCALE).unwrap();
    let interface = code.interface().unwrap();
    assert_eq!(interface.kernels[0].params, pointer_and_values(&[8]));
    let sizes = [0, 1, 2, 3].map(|id| interface.constant(id).map(|constant| constant.size));
    assert_eq!(sizes, [Some(8), Some(2), Some(1), None]);
    assert_eq!(interface.kernel("missing"), None);
}

#[test]
fn a_boolean_constant_takes_a_byte_and_is_listed_once() {
    let module = Parts {
        annotations: "Decorate %a SpecId 9; Decorate %b SpecId 9",
        declarations: "%a = SpecConstantTrue %bool; %b = SpecConstantTrue %bool",
        ..Parts::default()
    };
    assert_eq!(accept(&module.assemble()).interface().constants, [SpecConstant { id: 9, size: 1 }]);
}

/// A module whose kernel `k` has one parameter, `%p` of type `%t`.
fn taking(annotations: &str, declarations: &str) -> Vec<u8> {
    assemble(&format!(
        r#"{PREAMBLE}; EntryPoint 6 %k "k"; {annotations};
        %void = TypeVoid; %char = TypeInt 8 0; {declarations}; %type = TypeFunction %void %t;
        %k = Function %void 0 %type; %p = FunctionParameter %t; %l = Label; Return; FunctionEnd"#
    ))
}

#[test]
fn decorations_apply_through_groups() {
    let module = taking(
        "Decorate %g CPacked; Decorate %h FuncParamAttr 2; %g = DecorationGroup;
        %h = DecorationGroup; GroupDecorate %g %s; GroupDecorate %h %p",
        "%q = TypePointer Generic %char; %s = TypeStruct %char %q; %t = TypePointer Function %s",
    );
    assert_eq!(kernel(&module, "k").params, [Value { size: 9 }]);
}

#[test]
fn members_in_continuations_count_towards_the_size() {
    let module = taking("", "%t = TypeStruct %char; TypeStructContinuedINTEL %char %char");
    assert_eq!(kernel(&module, "k").params, [Value { size: 3 }]);
}

#[test]
fn a_parameter_of_unknown_size_is_opaque() {
    for declarations in [
        "%t = TypeQueue",
        "60000 %t",
        "%t = TypeInt 24 0",
        "%t = TypePointer 60000 %char",
        "%n = SpecConstant %char 4; %t = TypeArray %char %n",
    ] {
        assert_eq!(kernel(&taking("", declarations), "k").params, [Opaque], "{declarations}");
    }
}

#[test]
fn a_function_may_have_two_kernel_names() {
    let module = annotate(r#"EntryPoint 6 %main "other""#);
    assert_eq!(kernel(&module, "other").params, [Pointer]);
}

#[test]
fn a_library_has_an_empty_interface() {
    assert_eq!(*accept(LIBRARY).interface(), Interface::default());
}

#[test]
fn either_byte_order_gives_the_same_module() {
    for module in MODULES {
        let mut swapped = module.to_vec();
        swapped.chunks_mut(4).for_each(<[u8]>::reverse);
        let host = if cfg!(target_endian = "little") { module } else { &swapped };
        let (little, big) = (accept(module), accept(&swapped));
        assert_eq!((little.bytes(), big.bytes()), (host, host));
        assert_eq!(little.interface(), big.interface());
        assert_eq!(big.version(), (module[6], module[5]));
    }
}

#[test]
fn code_can_be_shared_between_threads() {
    let code = Code::read(KERNELS).unwrap();
    let count = || code.interface().unwrap().kernels.len();
    assert_eq!(std::thread::scope(|scope| scope.spawn(count).join().unwrap()), 4);
    assert!(std::thread::spawn(move || code.interface().is_some()).join().unwrap());
}
