//! The variants of kernels that take a global offset. The conformance suite runs some.

use spirv::Op;
use unirt_il::global_offset::{SUFFIX, add_variants};
use unirt_il::{Param, Signature};

use super::assemble::Parts;
use super::*;

const ROOM: usize = 2048;

/// `%ids` is `GlobalInvocationId`.
const BUILT_IN: &str = "Decorate %ids BuiltIn 28";
const DECLARATIONS: &str = "%long3 = TypeVector %long 3; %to_long3 = TypePointer Input %long3;
    %to_long = TypePointer Input %long; %low = TypePointer Input %int; %none = ConstantNull %int;
    %ids = Variable %to_long3 Input";

fn reading(body: &str) -> Spirv {
    accept(
        &Parts { annotations: BUILT_IN, declarations: DECLARATIONS, body, functions: "" }
            .assemble(),
    )
}

fn has_variant(spirv: &Spirv, room: usize) -> bool {
    accept(&add_variants(spirv, room)).interface().kernel(&format!("main{SUFFIX}")).is_some()
}

#[test]
fn a_variant_takes_what_its_kernel_does_and_the_offset() {
    for module in [KERNELS, SCALE] {
        let original = accept(module);
        let rewritten = accept(&add_variants(&original, ROOM));
        for kernel in &original.interface().kernels {
            assert_eq!(rewritten.interface().kernel(&kernel.name), Some(kernel));
            let variant = Signature {
                name: format!("{}{SUFFIX}", kernel.name),
                params: [&kernel.params[..], &[Param::Value { size: 8 }; 3]].concat(),
                ..kernel.clone()
            };
            assert_eq!(rewritten.interface().kernel(&variant.name), Some(&variant));
        }
    }
}

#[test]
fn a_load_through_a_pointer_gets_the_offset_of_its_axis() {
    let cases = [
        ("%at = InBoundsAccessChain %to_long %ids %two; %id = Load %long %at", 2),
        ("%at = InBoundsPtrAccessChain %to_long %ids %none %one; %id = Load %long %at", 1),
        (
            "%x = Bitcast %to_long %ids; %at = PtrAccessChain %to_long %x %two; %id = Load %long %at",
            2,
        ),
        ("%at = Bitcast %low %ids; %id = Load %int %at", 0),
    ];
    for (body, axis) in cases {
        let rewritten = accept(&add_variants(&reading(body), ROOM));
        let module = rewritten.module();
        let moved = module.functions().iter().find(|it| it.params.len() == 4).unwrap();
        let find = |op| module.body(&moved.blocks[0]).find(|inst| inst.op == Some(op));
        let amount =
            find(Op::UConvert).map_or(find(Op::IAdd).unwrap().operands[1], |it| it.operands[0]);
        assert_eq!(amount, moved.params[1 + axis], "{body}");
    }
}

#[test]
fn a_kernel_that_might_miss_the_offset_has_no_variant() {
    assert!(has_variant(&reading("%id = Load %long3 %ids"), ROOM));
    let at_any_axis =
        "%axis = Load %int %out; %at = AccessChain %to_long %ids %axis; %id = Load %long %at";
    assert!(!has_variant(&reading(at_any_axis), ROOM));
    assert!(!has_variant(&reading("%address = ConvertPtrToU %long %ids"), ROOM));
    let calls_an_import = Parts {
        annotations: r#"Decorate %other LinkageAttributes "other" 1"#,
        declarations: "",
        body: "%nothing = FunctionCall %void %other %out",
        functions: "%other = Function %void 0 %main_type; %p = FunctionParameter %to_int; FunctionEnd",
    };
    assert!(!has_variant(&accept(&calls_an_import.assemble()), ROOM));
}

#[test]
fn a_variant_needs_room_for_its_arguments() {
    let kernel = reading("%id = Load %long3 %ids");
    assert_eq!([31, 32].map(|room| has_variant(&kernel, room)), [false, true]);
}

#[test]
fn a_damaged_module_that_passes_the_checks_is_rewritten_without_a_panic() {
    for module in MODULES {
        for index in (5..module.len() / 4).step_by(7) {
            if let Ok(Code::Spirv(spirv)) = Code::read(&with_word(module, index, index as u32 % 64))
            {
                assert!(add_variants(&spirv, ROOM).len() >= module.len());
            }
        }
    }
}
