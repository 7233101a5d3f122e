//! What must pass through to drivers: the habits of real compilers, and unknown extensions.

use crate::assemble::{Parts, annotate, append, assemble, declare, run};
use crate::{KERNELS, accept, with_word};

#[test]
fn versions_up_to_1_6_are_read() {
    for minor in 0..=6 {
        let module = with_word(KERNELS, 1, 0x1_0000 | u32::from(minor) << 8);
        assert_eq!(accept(&module).version(), (1, minor));
    }
}

#[test]
fn unknown_enumerants_pass() {
    accept(&assemble("Capability 60000; Capability Linkage; MemoryModel 2 2"));
    accept(&annotate("ExecutionMode %main 60000 1 2 3; Decorate %out 60000 4 5"));
    accept(&run("%x = Load %int %out 1073741824 7 7; %y = ExtInst %int %cl 60000 0 0"));
}

#[test]
fn unknown_instructions_may_define_types_and_values() {
    let module = Parts {
        annotations: r#"Name %matrix "matrix""#,
        declarations: "60000 %matrix %float 8; %to_matrix = TypePointer Function %matrix",
        body: "%slot = Variable %to_matrix Function; 60001 %matrix %m %out; 60002 %long %n %m;
            %sum = FAdd %matrix %m %m; Store %slot %sum; Switch %n %end 5 0 %end; %end = Label",
        ..Parts::default()
    };
    accept(&module.assemble());
}

#[test]
fn an_unknown_instruction_may_end_a_block_or_refer_ahead() {
    accept(&run("60000 %later; %next = Label; %later = IAdd %int %one %one"));
}

#[test]
fn alias_declarations_may_precede_decorations() {
    let module = Parts {
        annotations: "%d = AliasDomainDeclINTEL; %s = AliasScopeDeclINTEL %d;
            %list = AliasScopeListDeclINTEL %s; Decorate %out Restrict",
        body: "Store %out %one 65538 4 %list",
        ..Parts::default()
    };
    accept(&module.assemble());
}

#[test]
fn a_struct_may_point_at_itself() {
    accept(&declare(
        "TypeForwardPointer %p Generic; %node = TypeStruct %p; %p = TypePointer Generic %node",
    ));
}

#[test]
fn types_that_are_declared_twice_are_interchangeable() {
    let module = Parts {
        declarations: "%again = TypeInt 32 0",
        body: "%x = IAdd %again %one %two; Store %out %x",
        ..Parts::default()
    };
    accept(&module.assemble());
}

#[test]
fn blocks_may_come_in_any_order() {
    accept(&run("Branch %first; %second = Label; Store %out %x; Return;
        %first = Label; %x = IAdd %int %one %one; Branch %second; %unreachable = Label"));
}

#[test]
fn a_phi_may_name_a_block_twice() {
    accept(&run("Switch %one %a 1 %a; %a = Label; %x = Phi %int %one %entry %one %entry"));
}

#[test]
fn functions_may_be_called_through_pointers_and_recursively() {
    let module = Parts {
        declarations: "%p = TypePointer CodeSectionINTEL %main_type;
            %early = SpecConstantOp %long 117 %f; %f = ConstantFunctionPointerINTEL %p %main",
        body: "%r = FunctionPointerCallINTEL %void %f %out; %s = FunctionCall %void %main %out;
            %number = ConvertPtrToU %long %main; %same = PtrEqual %bool %f %main",
        ..Parts::default()
    };
    accept(&module.assemble());
}

#[test]
fn only_a_function_that_is_called_indirectly_may_be_an_argument() {
    let passing = |annotations| Parts {
        annotations,
        body: "%r = FunctionCall %void %main %main",
        ..Parts::default()
    };
    accept(&passing("Decorate %main ReferencedIndirectlyINTEL").assemble());
    let refusal = unirt_il::Code::read(&passing("").assemble()).unwrap_err();
    assert!(refusal.to_string().contains("needs a value"), "{refusal}");
}

#[test]
fn line_numbers_may_stand_between_functions() {
    accept(&append("NoLine"));
}

#[test]
fn a_private_global_may_have_a_function_pointer_type() {
    accept(&declare("%p = TypePointer Function %int; %register = Variable %p Private"));
}
