//! Writes the modules that a driver gets.
//!
//! Vulkan has no global offset, and dispatches only so many groups at once. For such launches each
//! input becomes a private variable, and a new entry point fills those in from the real built-ins
//! and a [`Shift`] before it calls the old one. No function's body changes.

use super::*;
use crate::module::instruction::{emit, literal_string};
use crate::module::{BOUND, HEADER_WORDS};

/// What a dispatch adds to its built-ins, as a uniform block. The fourth of each row is padding.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Shift {
    /// Added to `GlobalInvocationId`.
    pub first_item: [u32; 4],
    /// Added to `WorkgroupId`.
    pub first_group: [u32; 4],
    /// Stands for `NumWorkgroups`.
    pub groups: [u32; 4],
}

impl Shift {
    /// The contents of the uniform block.
    pub fn to_bytes(self) -> [u8; size_of::<Shift>()] {
        bytemuck::cast([self.first_item, self.first_group, self.groups])
    }
}

/// The built-in that each member of a [`Shift`] is for.
const SHIFTED: [BuiltIn; 3] =
    [BuiltIn::GlobalInvocationId, BuiltIn::WorkgroupId, BuiltIn::NumWorkgroups];

const INPUT: u32 = StorageClass::Input as u32;
const PRIVATE: u32 = StorageClass::Private as u32;
const UNIFORM: u32 = StorageClass::Uniform as u32;

/// Before SPIR-V 1.4 an entry point lists only its inputs.
fn lists_all(module: &Module) -> bool {
    module.version() >= (1, 4)
}

fn entry_point(words: &mut Vec<u32>, function: Id, name: &str, variables: &[Id]) {
    let mut operands = vec![ExecutionModel::GLCompute as u32, function];
    operands.extend(literal_string(name));
    operands.extend(variables);
    emit(words, Op::EntryPoint, &operands);
}

pub(super) fn plain(module: &Module, kernels: &[Kernel]) -> Vec<u32> {
    let mut words = module.words()[..HEADER_WORDS].to_vec();
    let mut kernels = kernels.iter();
    for inst in for_driver(module) {
        if inst.op == Some(Op::EntryPoint)
            && let Some(kernel) = kernels.next()
        {
            let is_input = |id| matches!(variable(module, id), Some((StorageClass::Input, _)));
            let mut listed = kernel.globals.clone();
            listed.retain(|&id| lists_all(module) || is_input(id));
            entry_point(&mut words, kernel.function, &kernel.name, &listed);
        } else {
            words.extend(&module.words()[inst.offset..inst.end]);
        }
    }
    words
}

pub(super) fn shifted(module: &Module, kernel: &Kernel) -> Vec<u32> {
    let mut added = Additions::new(module, kernel);
    let mut words = module.words()[..HEADER_WORDS].to_vec();
    words[BOUND] = added.bound;
    let declarations_begin = module.declarations().first().and_then(|&id| module.definition(id));
    let is_input = |id| matches!(variable(module, id), Some((StorageClass::Input, _)));
    for inst in for_driver(module) {
        let Some(op) = inst.op else { continue };
        if op.is_annotation()
            || declarations_begin.is_some_and(|it| it.offset as usize == inst.offset)
        {
            words.append(&mut added.annotations);
        }
        let mut own = module.words()[inst.offset..inst.end].to_vec();
        match (op, &mut own[1..]) {
            (Op::EntryPoint, _) => own = std::mem::take(&mut added.entry_point),
            (Op::ExecutionMode | Op::ExecutionModeId, [function, ..]) => {
                if *function != kernel.function {
                    continue;
                }
                *function = added.main;
            }
            (Op::Decorate | Op::DecorateString, [target, ..]) if is_input(*target) => {
                let Some(&input) = added.inputs.get(target) else { continue };
                *target = input;
            }
            (Op::TypePointer, [_, class @ INPUT, ..])
            | (Op::Variable, [_, _, class @ INPUT, ..]) => {
                *class = PRIVATE;
            }
            (Op::Function, _) => words.append(&mut added.declarations),
            _ => {}
        }
        words.extend(own);
    }
    words.extend(added.function);
    words
}

/// What a shifted module has beyond the original, by section.
#[derive(Default)]
struct Additions {
    bound: Id,
    main: Id,
    /// The real built-in for each input that the kernel uses.
    inputs: HashMap<Id, Id>,
    entry_point: Vec<u32>,
    annotations: Vec<u32>,
    declarations: Vec<u32>,
    function: Vec<u32>,
}

impl Additions {
    fn new(module: &Module, kernel: &Kernel) -> Self {
        let mut added = Additions { bound: module.words()[BOUND], ..Self::default() };
        let word = added.unique_type(module, Op::TypeInt, &[32, 0]);
        let row = added.unique_type(module, Op::TypeVector, &[word, 3]);
        let shift = added.block(kernel, row);
        let to_row = added.declare(Op::TypePointer, &[], &[UNIFORM, row]);

        let signature = module.defining(kernel.function);
        let (void, ty) = signature.map_or((0, 0), |it| (it.ty.unwrap_or(0), it.operands[1]));
        added.main = added.compute(Op::Function, &[void], &[0, ty]);
        added.compute(Op::Label, &[], &[]);
        let mut listed = Vec::new();
        for (private, ty) in in_class(module, &kernel.globals, StorageClass::Input) {
            let pointer = added.declare(Op::TypePointer, &[], &[INPUT, ty]);
            let input = added.declare(Op::Variable, &[pointer], &[INPUT]);
            added.inputs.insert(private, input);
            listed.push(input);

            let built_in = literal(module, private, Decoration::BuiltIn);
            let mut value = added.compute(Op::Load, &[ty], &[input]);
            if let Some(member) = SHIFTED.iter().position(|&it| Some(it as u32) == built_in) {
                if SHIFTED[member] == BuiltIn::NumWorkgroups {
                    value = added.declare(Op::ConstantNull, &[ty], &[]);
                }
                let index = added.declare(Op::Constant, &[word], &[member as u32]);
                let address = added.compute(Op::AccessChain, &[to_row], &[shift, index]);
                let amount = added.compute(Op::Load, &[row], &[address]);
                value = added.compute(Op::IAdd, &[ty], &[value, amount]);
            }
            emit(&mut added.function, Op::Store, &[private, value]);
        }
        added.compute(Op::FunctionCall, &[void], &[kernel.function]);
        emit(&mut added.function, Op::Return, &[]);
        emit(&mut added.function, Op::FunctionEnd, &[]);

        if lists_all(module) {
            listed.extend(kernel.globals.iter().chain([&shift]));
        }
        entry_point(&mut added.entry_point, added.main, &kernel.name, &listed);
        added
    }

    /// Declares the variable that holds a [`Shift`].
    fn block(&mut self, kernel: &Kernel, row: Id) -> Id {
        let block = self.declare(Op::TypeStruct, &[], &[row; SHIFTED.len()]);
        let pointer = self.declare(Op::TypePointer, &[], &[UNIFORM, block]);
        let shift = self.declare(Op::Variable, &[pointer], &[UNIFORM]);
        let out = &mut self.annotations;
        emit(out, Op::Decorate, &[block, Decoration::Block as u32]);
        for member in 0..SHIFTED.len() as u32 {
            emit(out, Op::MemberDecorate, &[block, member, Decoration::Offset as u32, 16 * member]);
        }
        emit(out, Op::Decorate, &[shift, Decoration::DescriptorSet as u32, kernel.shift.set]);
        emit(out, Op::Decorate, &[shift, Decoration::Binding as u32, kernel.shift.number]);
        shift
    }

    /// A type that a module may declare only once.
    fn unique_type(&mut self, module: &Module, op: Op, operands: &[u32]) -> Id {
        let mut declarations = module.declarations().iter().filter_map(|&id| module.defining(id));
        let found = declarations.find(|inst| inst.op == Some(op) && inst.operands == operands);
        found.and_then(|inst| inst.result).unwrap_or_else(|| self.declare(op, &[], operands))
    }

    /// Adds an instruction to the declarations, and gives its result. `ty` is empty or its type.
    fn declare(&mut self, op: Op, ty: &[Id], operands: &[u32]) -> Id {
        emit(&mut self.declarations, op, &[ty, &[self.bound], operands].concat());
        self.take_id()
    }

    /// The same for the new function.
    fn compute(&mut self, op: Op, ty: &[Id], operands: &[u32]) -> Id {
        emit(&mut self.function, op, &[ty, &[self.bound], operands].concat());
        self.take_id()
    }

    fn take_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }
}
