//! The rules of the IR. The lowering checks the types of all that it makes, since a module may be
//! wrong. Debug builds check whole functions after each pass, since a pass may be.

use super::{Type::*, *};
use crate::{
    error::{Result, refuse},
    passes::graph,
};

/// In a debug build, panics if a pass has left one of these functions against the rules.
pub fn after<'a>(pass: &str, program: &Program, functions: impl IntoIterator<Item = &'a Function>) {
    for checked in functions.into_iter().filter(|_| cfg!(debug_assertions)) {
        if let Err(error) = function(program, checked) {
            panic!("after {pass}, the IR {error}:\n{checked}");
        }
    }
}

/// Checks the blocks that can be reached: types, and that each value is defined once, before its uses.
fn function(program: &Program, function: &Function) -> Result<()> {
    let (flow, blocks) = (graph::flow(function), graph::reverse_postorder(function));
    let mut homes = vec![None; function.types.len()];
    for block in blocks {
        let define = |homes: &mut [Option<BlockId>], values: &[Value]| match values
            .iter()
            .find(|value| homes[value.0].replace(block).is_some())
        {
            Some(Value(id)) => refuse!("defines v{id} twice"),
            None => Ok(()),
        };
        let require = |homes: &[Option<BlockId>], operand: &Operand| {
            let dominates = |home: BlockId| flow.dominates(home.0 as u32, block.0 as u32);
            let exists = match *operand {
                Operand::Value(value) => homes[value.0].is_some_and(dominates),
                Operand::Const(ty, bits) => bits <= ty.mask(),
                Operand::Global(id) => id.0 < program.globals.len(),
                Operand::Slot(id) => id.0 < function.slots.len(),
            };
            if exists {
                Ok(())
            } else {
                refuse!("uses {operand} in b{}, where there is none", block.0)
            }
        };
        define(&mut homes, &function[block].params)?;
        for inst in &function[block].insts {
            inst.args.iter().try_for_each(|arg| require(&homes, arg))?;
            instruction(program, function, inst)?;
            define(&mut homes, &inst.results)?;
        }
        let end = &function[block].exit;
        end.operands().try_for_each(|operand| require(&homes, operand))?;
        exit(function, end)?;
        if end.edges().iter().any(|edge| edge.to == ENTRY) {
            refuse!("jumps to the entry from b{}", block.0);
        }
    }
    Ok(())
}

/// Whether operands have exactly these types.
pub fn have_types(
    function: &Function,
    operands: &[Operand],
    types: impl IntoIterator<Item = Type>,
) -> bool {
    operands.iter().map(|&operand| function.type_of(operand)).eq(types)
}

pub fn instruction(program: &Program, function: &Function, inst: &Inst) -> Result<()> {
    let args: Vec<_> = inst.args.iter().map(|&arg| function.type_of(arg)).collect();
    let results: Vec<_> = inst.results.iter().map(|result| function.types[result.0]).collect();
    if let Op::Call(callee) | Op::ForEach(callee) | Op::Once(callee) = inst.op {
        let callee = &program.functions[callee.0];
        if callee.param_types(ENTRY) != args || callee.results != results {
            refuse!("does not agree with the types in its function's definition");
        }
    } else if !fits(&inst.op, &args, &results) {
        refuse!("has operands of the wrong types: {args:?} for {:?}, to {results:?}", inst.op);
    }
    Ok(())
}

pub fn exit(function: &Function, exit: &Exit) -> Result<()> {
    let fits = match exit {
        Exit::Switch { on, cases, .. } => {
            let (ty, mut cases) = (function.type_of(*on), cases.clone());
            cases.sort_unstable();
            is_logical(ty) && cases.windows(2).all(|pair| pair[0] != pair[1])
        }
        Exit::Return(values) => have_types(function, values, function.results.iter().copied()),
        Exit::Jump(_) | Exit::Unreachable => true,
    };
    let agrees = |edge: &Edge| have_types(function, &edge.args, function.param_types(edge.to));
    if !fits || !exit.edges().iter().all(agrees) {
        refuse!("has a case twice, or passes on values of the wrong types");
    }
    Ok(())
}

fn is_integer(ty: Type) -> bool {
    matches!(ty, I8 | I16 | I32 | I64)
}

fn is_logical(ty: Type) -> bool {
    is_integer(ty) || ty == Bool
}

fn takes(op: Binary, ty: Type) -> bool {
    use Binary::*;
    match op {
        And | Or | Xor => is_logical(ty),
        FAdd | FSub | FMul | FDiv | FMin | FMax => ty.is_float(),
        _ => is_integer(ty),
    }
}

fn compares(op: Compare, ty: Type) -> bool {
    use Compare::*;
    match op {
        Eq | Ne => !ty.is_float(),
        ULess | ULessEq | SLess | SLessEq => is_integer(ty),
        FEq | FLess | FLessEq | FUnordered => ty.is_float(),
    }
}

fn converts(how: Convert, from: Type, to: Type) -> bool {
    use Convert::*;
    match how {
        Bits => from.size() == to.size() && from != Bool && to != Bool,
        Unsigned => is_logical(from) && is_integer(to),
        Signed => is_integer(from) && is_integer(to),
        Float(_) => from.is_float() && to.is_float(),
        FromUnsigned(_) | FromSigned(_) => is_integer(from) && to.is_float(),
        ToUnsigned { .. } | ToSigned { .. } => from.is_float() && is_integer(to),
    }
}

fn fits(op: &Op, args: &[Type], results: &[Type]) -> bool {
    use Collective::*;
    match (op, args, results) {
        (&Op::Binary(op), &[a, b], &[to]) => a == to && b == to && takes(op, to),
        (&Op::Compare(op), &[a, b], [Bool]) => a == b && compares(op, a),
        (Op::Select, &[Bool, a, b], &[to]) => a == to && b == to,
        (&Op::Convert(how), &[from], &[to]) => converts(how, from, to),
        (Op::Math(_), _, [_]) => !args.contains(&Ptr),
        (Op::Print(_), values, [I32]) | (Op::PrintFrom(_), [I32, values @ ..], [I32]) => {
            values.iter().all(|ty| matches!(ty, I32 | I64 | F64 | Ptr))
        }
        (Op::Offset, [Ptr, I64], [Ptr]) | (Op::IsIn(_), [Ptr], [Bool]) => true,
        (Op::Load(_), [Ptr], [_]) | (Op::Store(_), [Ptr, _], []) => true,
        (Op::Copy(_), [Ptr, Ptr, I64], []) | (Op::Fill, [Ptr, I8, I64], []) => true,
        (Op::Fence(..) | Op::Together | Op::Abort | Op::Fail(_) | Op::EndIfFailed, [], []) => true,
        (Op::Barrier(_), [] | [I32], []) | (Op::Reconverge, [] | [I32, Bool, I64], []) => true,
        (Op::Query(Query::LocalMemory) | Op::Array(_), [], [Ptr]) => true,
        (Op::Agreed, [Bool], [Bool]) => true,
        (Op::Query(_), [], [I64]) | (Op::CallHost, [Ptr, Ptr, Ptr], []) => true,
        (Op::MeetGroups, [Bool, I64, I64], []) => true,
        (&Op::Atomic(kind, ..), [Ptr, values @ ..], _) => match (kind, values, results) {
            (Atomic::Load, [], &[ty]) | (Atomic::Store, &[ty], []) => ty != Bool,
            (Atomic::Exchange, &[ty], &[to]) => ty == to && ty != Bool,
            (Atomic::CompareExchange, &[a, b], &[to]) => a == to && b == to && is_integer(to),
            (Atomic::Update(op), &[ty], &[to]) | (Atomic::Guarded(op), &[ty, Bool], &[to]) => {
                ty == to && ty != Bool && takes(op, ty)
            }
            _ => false,
        },
        // The GPU target adds operands to these.
        (
            &Op::Collective(Reduce(op) | InclusiveScan(op) | ExclusiveScan(op), _),
            &[ty, ..],
            &[to],
        ) => ty == to && takes(op, ty),
        (Op::Collective(Shuffle, _), [ty, I64, ..], [to]) => ty == to,
        (Op::Collective(Ballot, Scope::SubGroup), [Bool, ..], [I64]) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is said of a diamond, whose one side computes a value, once `spoil` has changed it.
    fn verdict(spoil: impl FnOnce(&mut Function, Operand, BlockId)) -> Option<String> {
        let mut diamond = Function::new(&[Bool, I32], Vec::new());
        let (params, side, end) =
            (diamond.params(ENTRY), diamond.add_block(&[]), diamond.add_return());
        diamond.at(ENTRY).exit(Exit::branch(params[0], side, end));
        let square = diamond.at(side).binary(Binary::Mul, params[1], params[1]);
        diamond.at(side).jump(end, &[]);
        spoil(&mut diamond, square, end);
        function(&Program::default(), &diamond).err().map(|error| error.to_string())
    }

    #[test]
    fn each_rule_is_checked() {
        assert_eq!(verdict(|_, _, _| ()), None);
        let says = |verdict: Option<String>, words| assert!(verdict.unwrap().contains(words));
        let null = Operand::Const(Ptr, 0);
        says(verdict(|it, square, end| it.at(end).store(null, square)), "uses v2 in b2");
        says(verdict(|it, square, end| it[end].params.extend(square.value())), "wrong types");
        says(verdict(|it, _, end| _ = it.at(end).load(Operand::size(0), I8)), "wrong types");
        says(verdict(|it, _, end| _ = it.at(end).load(Operand::Slot(SlotId(0)), I8)), "uses s0");
        let again = |it: &mut Function, _, end| it[end].insts = it[BlockId(1)].insts.clone();
        says(verdict(again), "defines v2 twice");
    }
}
