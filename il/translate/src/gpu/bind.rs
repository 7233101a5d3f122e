//! Ties a kernel to a GPU's way of launching: where its arguments, ids and local memory come from.

use std::{collections::HashMap, mem::offset_of};

use super::{LOCAL_ALIGN, Launch, Variant, access::WIDEST, local};
use crate::{
    error::{Result, refuse},
    ir::*,
    limits::{MAX_GPU_ARGUMENTS, MAX_GPU_LOCAL_ALIGNMENT},
    passes::{
        copy::{rewrite, substitute},
        kernels::{in_prologue, local_globals},
        simplify::simplify,
    },
};

/// Makes the address of the arguments' block the function's one parameter, and places its local
/// globals. Gives the kernel's entry, without a symbol, and the block's alignment.
pub fn launch(
    function: &mut Function,
    kernel: &Kernel,
    globals: &[Global],
    exchange: Layout,
    variant: Variant,
) -> Result<(super::Kernel, u64)> {
    let (old, declared) = (function.params(ENTRY), local_globals(function, globals));
    let padded = local::padded(&declared, exchange);
    let unpadded = local::packed(&declared);
    function[ENTRY].params.clear();
    let block = function.add_param(ENTRY, Type::Ptr);

    let mut packed = Layout { size: size_of::<Launch>() as u64, align: 8 };
    let (mut parameters, mut replaced) = (Vec::new(), HashMap::new());
    in_prologue(function, |cursor| {
        let memory = cursor.value(Op::Query(Query::LocalMemory), &[], Type::Ptr);
        for (param, &kind) in old.into_iter().zip(&kernel.params) {
            // The kernel only reads the block, and no read needs more alignment than this.
            let layout = Layout { align: kind.layout().align.min(WIDEST), ..kind.layout() };
            let offset = packed.append(layout);
            let address = cursor.offset(block, Operand::size(offset));
            let value = match kind {
                Parameter::Bytes(_) => address,
                Parameter::Pointer => cursor.load(address, Type::Ptr),
                Parameter::Local => {
                    let mut start = cursor.load(address, Type::I32);
                    if variant == Variant::Usual {
                        // This changes nothing, but lets the compiler merge neighbouring accesses.
                        let mask = Operand::Const(Type::I32, !(LOCAL_ALIGN - 1) & Type::I32.mask());
                        start = cursor.binary(Binary::And, start, mask);
                    }
                    let start = cursor.convert(Convert::Unsigned, start, Type::I64);
                    cursor.offset(memory, start)
                }
            };
            parameters.push([offset, layout.size]);
            replaced.insert(param, value);
        }
        let variables = if variant == Variant::Usual { &padded } else { &unpadded };
        for &(global, offset) in &variables.offsets {
            replaced.insert(global, cursor.offset(memory, Operand::size(offset)));
        }
    });
    substitute(function, &replaced);
    let taken = packed.size - size_of::<Launch>() as u64;
    if taken > MAX_GPU_ARGUMENTS {
        refuse!("its arguments take {taken} bytes, and a GPU has room for {MAX_GPU_ARGUMENTS}");
    }
    if padded.whole.align > MAX_GPU_LOCAL_ALIGNMENT {
        refuse!("its local memory is aligned beyond {MAX_GPU_LOCAL_ALIGNMENT} bytes");
    }
    queries(function, block, kernel.required_group);

    let entry = super::Kernel {
        name: kernel.name.clone(),
        symbol: String::new(),
        parameters,
        block_size: packed.size.next_multiple_of(packed.align),
        dynamic_local: padded.whole.size.max(unpadded.whole.size),
        packed_local: unpadded.whole.size,
        required_group: kernel.required_group,
        required_sub_group: kernel.required_sub_group,
        atomic_targets: Vec::new(),
        is_legacy: false,
    };
    Ok((entry, packed.align))
}

/// Answers what the hardware's grid does not tell, or what is known already.
fn queries(function: &mut Function, block: Operand, required_group: Option<[u32; 3]>) {
    let field = |cursor: &mut Cursor, offset: usize, axis: usize| {
        let address = cursor.offset(block, Operand::size((offset + 8 * axis) as u64));
        cursor.load(address, Type::I64)
    };
    let short_field = |cursor: &mut Cursor, offset: usize| {
        let address = cursor.offset(block, Operand::size(offset as u64));
        let value = cursor.load(address, Type::I32);
        cursor.convert(Convert::Unsigned, value, Type::I64)
    };
    rewrite(function, |cursor, inst| {
        let Op::Query(query) = inst.op else { return cursor.keep(inst) };
        Some(match (query, required_group) {
            (Query::Dimensions, _) => short_field(cursor, offset_of!(Launch, dimensions)),
            // In any other launch, the barrier might wait for work-groups that cannot start.
            (Query::Arrivals, _) => {
                let is_cooperative = short_field(cursor, offset_of!(Launch, is_cooperative));
                let arrivals = cursor.query(query);
                cursor.binary(Binary::Mul, arrivals, is_cooperative)
            }
            (Query::GlobalOffset(axis), _) => {
                field(cursor, offset_of!(Launch, global_offset), axis)
            }
            (Query::GroupCount(axis), _) => field(cursor, offset_of!(Launch, group_count), axis),
            (Query::GroupId(axis), _) => {
                let first = field(cursor, offset_of!(Launch, first_group), axis);
                let in_grid = cursor.query(query);
                cursor.binary(Binary::Add, first, in_grid)
            }
            (Query::GroupSize(axis), Some(sizes)) => Operand::size(sizes[axis].into()),
            _ => return cursor.keep(inst),
        })
    });
    simplify(function);
}
