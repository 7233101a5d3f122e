//! Ending a kernel in which a work-item has failed, on a GPU where that ends only its own wavefront.

use crate::{
    ir::{Function, Inst, Op, Program, Scope},
    passes::{
        inline::{callee, callees_first},
        loops::loops,
        simplify::sort_blocks,
        waits,
    },
};

/// Whether a function, or one that it calls, can fail.
pub fn is_possible(program: &Program, function: &Function) -> bool {
    let fails = |it: &Function| it.insts().any(|inst| matches!(inst.op, Op::Abort | Op::Fail(_)));
    let called = callees_first(program, function.insts().filter_map(callee));
    fails(function) || called.into_iter().any(|id| fails(&program.functions[id.0]))
}

/// Looks for a failure in each round of the loops that depend on other work-items. They might
/// otherwise wait for ever for one that has ended.
pub fn end_waits(function: &mut Function, width: u32) {
    sort_blocks(function);
    let meets = |inst: &Inst| {
        matches!(inst.op, Op::Barrier(Scope::Group) | Op::Collective(_, Scope::Group))
    };
    let meeting = loops(function)
        .into_iter()
        .filter(|it| it.0.iter().any(|&block| function[block].insts.iter().any(meets)));
    let spinning = waits::find(function, width).into_iter().map(|wait| wait.of);
    for header in Vec::from_iter(meeting.chain(spinning).map(|it| it.header())) {
        function.at(header).effect(Op::EndIfFailed, &[]);
    }
}
