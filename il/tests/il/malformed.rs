//! Each kind of fault in a module, and the words that it is reported in.

use unirt_il::ErrorKind;

use crate::assemble::{PREAMBLE, Parts, annotate, append, assemble, declare, run};
use crate::{LIBRARY, accept, refuse, with_word};

/// Each case is a piece of assembly, and part of the error that it must give.
#[track_caller]
fn all_refused(module: impl Fn(&str) -> Vec<u8>, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        assert_eq!(refuse(&module(text), cause).kind(), ErrorKind::Malformed, "{text}");
    }
}

#[test]
fn the_error_names_the_instruction_and_its_offset() {
    // The new instruction takes the place of the last two words, OpReturn and OpFunctionEnd.
    let offset = accept(&run("")).module().words().len() - 2;
    let error = refuse(&run("Store %out 999"), "");
    let sentence =
        format!("SPIR-V instruction OpStore at word {offset} uses %999, which is never defined");
    assert_eq!((error.to_string(), error.offset()), (sentence, Some(offset)));
}

#[test]
fn the_header_is_checked() {
    refuse(&with_word(LIBRARY, 1, 0x0001_0001), "malformed version");
    refuse(&with_word(LIBRARY, 3, 0), "id bound of 0");
    refuse(&with_word(LIBRARY, 3, 2), "outside the id bound");
    refuse(&with_word(LIBRARY, 4, 1), "reserved word");
    refuse(&[LIBRARY, &[0]].concat(), "not a whole number of words");
    refuse(&[LIBRARY, &[0; 4]].concat(), "has a length of 0");
    refuse(&[LIBRARY, &[1, 0, 2, 0]].concat(), "runs past the end");
}

#[test]
fn a_shader_among_kernels_is_refused() {
    refuse(&annotate(r#"EntryPoint 5 %main "compute""#), "in a module of kernels");
}

#[test]
fn logical_kernels_and_later_versions_are_unsupported() {
    for (module, cause) in [
        (assemble(r#"MemoryModel 0 2; EntryPoint 6 %main "main""#), "without physical addresses"),
        (with_word(LIBRARY, 1, 0x0001_0700), "has version 1.7"),
    ] {
        assert_eq!(refuse(&module, cause).kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn sections_come_in_order() {
    all_refused(
        assemble,
        &[
            ("Capability Linkage", "has no OpMemoryModel"),
            ("Capability Linkage; %t = TypeVoid", "before any OpMemoryModel"),
            ("MemoryModel 2 2; MemoryModel 2 2", "is the second"),
            ("MemoryModel 77 2", "unknown addressing model"),
            ("Capability Kernel; MemoryModel 2 2", "has no kernel"),
            ("MemoryModel 2 2; Capability Linkage", "out of place"),
        ],
    );
    all_refused(
        declare,
        &[
            ("Decorate %pair CPacked", "out of place"),
            ("%x = IAdd %int %one %one", "outside any function"),
        ],
    );
}

#[test]
fn operands_follow_the_grammar() {
    all_refused(
        run,
        &[
            ("%x = IAdd %int %one", "too few operands"),
            ("IAdd %int", "too few operands"),
            ("%x = IAdd %int %one %one %one", "too many operands"),
            ("Store %out %one 2", "too few operands"),
            ("Store %out %one 2 3", "alignment 3"),
            ("%x = ExtInst %float %cl 26 %zero", "too few operands"),
            ("%x = AtomicFAddEXT %float %out %one %one", "too few operands"),
        ],
    );
    all_refused(
        annotate,
        &[
            ("Name %main 1633771873", "string with no end"),
            ("EntryPoint 6 %main 255", "not UTF-8"),
            ("ExecutionMode %main LocalSize 1 1", "too few operands"),
            ("Decorate %out Alignment", "too few operands"),
        ],
    );
}

#[test]
fn ids_are_defined_once_and_used_as_what_they_are() {
    all_refused(
        run,
        &[
            ("%one = IAdd %int %two %two", "already defined"),
            ("0 = IAdd %int %two %two", "outside the id bound"),
            ("Store %out %nothing", "never defined"),
            ("%x = SubgroupShuffleINTEL %int %one %nothing", "never defined"),
            ("Store %out %int", "needs a value"),
            ("%x = IAdd %one %two %two", "needs a type"),
            ("%x = FunctionCall %void %one", "needs a function"),
            ("%x = ExtInst %float %one 23 %zero", "needs an imported instruction set"),
            ("Line %one 1 1", "needs a string"),
        ],
    );
    all_refused(
        annotate,
        &[
            (r#"Name %nothing "x""#, "never defined"),
            ("GroupDecorate %cl %out", "needs a group"),
            ("Decorate %one SpecId 1", "needs a scalar specialization constant"),
            ("MemberDecorate %int 0 Restrict", "needs a struct"),
            ("MemberDecorate %pair 2 Restrict", "member 2 of a struct of 2"),
        ],
    );
}

#[test]
fn types_and_constants_are_well_formed() {
    all_refused(
        declare,
        &[
            ("%t = TypeInt 0 0", "width of 0"),
            ("%t = TypeFloat 7", "width of 7"),
            ("%t = TypeVector %int 0", "no components"),
            ("%t = TypeVector %pair 2", "needs a scalar type"),
            ("%t = TypeArray %int %zero", "needs an integer constant"),
            ("%t = TypeStruct %t", "declared earlier"),
            ("%t = TypeStruct %void", "has no values"),
            ("%t = TypePointer Generic %t", "needs a struct or a type declared earlier"),
            ("TypeForwardPointer %t Generic", "never declares"),
            ("%c = ConstantTrue %int", "needs a boolean"),
            ("%c = Constant %long 1", "1 words for 64 bits"),
            ("%c = Constant %pair 1", "needs an integer or floating-point"),
            ("%c = ConstantNull %void", "has no values"),
            ("%c = ConstantComposite %pair %one", "gives 1 parts"),
            ("%c = ConstantComposite %pair %one %one", "type of part 1"),
            ("%c = SpecConstantOp %int 128 %c %one", "constant declared earlier"),
            ("%c = SpecConstantOp %int 62 %one %one", "cannot compute a constant with OpStore"),
            ("%v = Variable %to_int Workgroup", "storage class"),
            ("%v = Variable %to_int CrossWorkgroup %zero", "type of the variable"),
        ],
    );
}

#[test]
fn functions_are_made_of_terminated_blocks() {
    let function = |rest: &str| {
        append(&format!("%f = Function %void 0 %main_type; %p = FunctionParameter %to_int; {rest}"))
    };
    all_refused(
        function,
        &[
            ("%a = Label; Return", "ends inside a function"),
            ("%a = Label; FunctionEnd", "no terminator"),
            ("%a = Label; %b = Label; Return; FunctionEnd", "no terminator"),
            ("%a = Label; Return; Return; FunctionEnd", "outside any block"),
            ("%a = Label; %q = FunctionParameter %int", "after the function's first block"),
            ("%g = Function %void 0 %main_type", "inside another"),
            ("FunctionEnd", "has no body, and is not imported"),
            ("%a = Label; Return; FunctionEnd; FunctionEnd", "outside any function"),
            ("%q = FunctionParameter %int; %a = Label; Return; FunctionEnd", "has 2 parameters"),
            ("%a = Label; Branch %entry; FunctionEnd", "block of its own function"),
            ("%a = Label; Store %out %one; Return; FunctionEnd", "in another function"),
        ],
    );
}

#[test]
fn control_flow_is_consistent() {
    all_refused(
        run,
        &[
            ("Branch %entry; %a = Label", "first block"),
            ("Branch %one; %a = Label", "block of its own function"),
            ("BranchConditional %one %a %a; %a = Label", "needs a boolean"),
            ("Switch %zero %a; %a = Label", "needs an integer"),
            ("Switch %big %a 1 %a; %a = Label", "incomplete case"),
            ("Switch %one %a 1 %a 1 %a; %a = Label", "has a case twice"),
            ("ReturnValue %one; %a = Label", "type of the function's result"),
            ("%x = IAdd %int %x %one", "may not have been computed"),
            (
                "BranchConditional %true %a %b; %a = Label; %x = Load %int %out; Branch %b;
            %b = Label; Store %out %x",
                "may not have been computed",
            ),
            ("Branch %a; %a = Label; %x = Phi %int %x %entry", "may not have been computed"),
            ("Branch %a; %a = Label; %x = Phi %int %one %a", "exactly the blocks"),
            ("Branch %a; %a = Label; %x = Phi %int %zero %entry", "type of its result"),
            ("Branch %a; %a = Label; Store %out %one; %x = Phi %int %one %entry", "not at the top"),
        ],
    );
}

#[test]
fn calls_fit_their_functions() {
    all_refused(
        run,
        &[
            ("%x = FunctionCall %void %main", "has 0 arguments"),
            ("%x = FunctionCall %void %main %one", "type of its parameter"),
            ("%x = FunctionCall %int %main %out", "type of the function's result"),
        ],
    );
    let module = Parts {
        declarations: "%t = TypeFunction %int",
        functions: "%f = Function %int 0 %t; %a = Label; Return; FunctionEnd",
        ..Parts::default()
    };
    refuse(&module.assemble(), "lacks the value");
}

#[test]
fn kernels_are_void_functions_with_distinct_names() {
    all_refused(
        annotate,
        &[
            (r#"EntryPoint 6 %main "main""#, r#"second kernel named "main""#),
            (r#"EntryPoint 6 %one "k""#, "not a function with a body"),
            (r#"EntryPoint 6 %main "k" %nothing"#, "never defined"),
        ],
    );
    let returning = format!(
        r#"{PREAMBLE}; EntryPoint 6 %k "k"; %int = TypeInt 32 0; %t = TypeFunction %int;
        %k = Function %int 0 %t; %a = Label; Unreachable; FunctionEnd"#
    );
    refuse(&assemble(&returning), "returns a value");
}

#[test]
fn operands_and_results_have_the_right_types() {
    all_refused(
        run,
        &[
            ("%x = IAdd %int %one %big", "type of its result"),
            ("%x = FAdd %int %one %one", "needs a floating-point type"),
            ("%x = ShiftLeftLogical %int %one %zero", "needs an integer type"),
            ("%x = IEqual %bool %ints %ints", "needs 1 components"),
            ("%x = IEqual %bool %one %big", "type of the operand before"),
            ("%x = Select %int %one %one %two", "needs a boolean"),
            ("%x = ConvertFToS %int %one", "needs a floating-point type"),
            ("%x = Bitcast %long %one", "turns 32 bits into 64"),
            ("%x = Bitcast %long %both", "needs scalars"),
            ("%x = GroupFAdd %float %two 0 %one", "type of its result"),
            ("%x = Load %float %out", "what the pointer points at"),
            ("%x = Load %int %one", "needs a pointer"),
            ("Store %out %zero", "what the pointer points at"),
            ("%x = Variable %to_int CrossWorkgroup", "needs Function storage"),
            ("%x = PtrCastToGeneric %to_int %out", "generic pointer"),
            ("%x = AccessChain %to_int %pairs %two", "member 2 of a struct of 2"),
            ("%x = AccessChain %to_int %pairs %one", "that its indexes lead to"),
            ("%i = Load %int %out; %x = AccessChain %to_int %pairs %i", "needs a constant"),
            ("%x = AccessChain %to_int %out %one", "a type that has none"),
            ("%x = AtomicIAdd %int %out %one %one %big", "type of its result"),
            ("ControlBarrier %two %two %zero", "needs an integer"),
            ("%x = CompositeExtract %int %ints 2", "part 2 of a type that has 2"),
            ("%x = CompositeExtract %int %both 1", "part that it picks"),
            ("%x = CompositeInsert %pair %one %both 1", "part that it replaces"),
            ("%x = CompositeConstruct %int2 %ints %one", "gives 3 parts"),
            ("%x = VectorShuffle %int2 %ints %ints 0 4", "component 4 of 4"),
            ("%x = VectorExtractDynamic %float %ints %one", "type of the components"),
        ],
    );
}
