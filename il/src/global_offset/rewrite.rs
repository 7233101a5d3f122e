//! Writes the module that has the variants.

use std::collections::HashMap;

use spirv::{Capability, Decoration, Op};

use super::SUFFIX;
use super::reads::{Read, Reads};
use crate::module::instruction::{emit, literal_string, skip_string};
use crate::module::{BOUND, EntryPoint, Function, HEADER_WORDS, Id, Instruction, Module, TypeKind};

/// The decorations that say how a parameter or a result is passed.
const PASSING: [Decoration; 5] = [
    Decoration::FuncParamAttr,
    Decoration::Alignment,
    Decoration::MaxByteOffset,
    Decoration::Restrict,
    Decoration::Volatile,
];

/// The new module's functions, and what it has beyond the original in the other sections.
pub struct Rewrite<'a> {
    module: &'a Module,
    loads: HashMap<Id, Read>,
    /// For each function that takes the offset, the new one that has its body.
    moved: HashMap<Id, Id>,
    /// The types that a module may declare only once, by opcode and operands.
    types: HashMap<(u16, Vec<u32>), Id>,
    size_type: Id,
    zero: Id,
    bound: Id,
    entry_points: Vec<u32>,
    modes: Vec<u32>,
    annotations: Vec<u32>,
    declarations: Vec<u32>,
    functions: Vec<u32>,
}

impl<'a> Rewrite<'a> {
    pub fn new(module: &'a Module, reads: Reads, kernels: &[&EntryPoint]) -> Self {
        let declared = module.declarations().iter().filter_map(|&id| module.defining(id));
        let types = declared.filter(|inst| matches!(inst.op, Some(Op::TypeInt | Op::TypeFunction)));
        let mut rewrite = Self {
            module,
            loads: reads.loads,
            moved: HashMap::new(),
            types: types
                .filter_map(|it| Some(((it.opcode, it.operands.into()), it.result?)))
                .collect(),
            size_type: 0,
            zero: 0,
            bound: module.words()[BOUND],
            entry_points: Vec::new(),
            modes: Vec::new(),
            annotations: Vec::new(),
            declarations: Vec::new(),
            functions: Vec::new(),
        };
        rewrite.size_type = rewrite.unique_type(Op::TypeInt, vec![64, 0]);
        rewrite.zero = rewrite.new_id();
        emit(&mut rewrite.declarations, Op::Constant, &[rewrite.size_type, rewrite.zero, 0, 0]);
        // Nothing may call an entry point, so a kernel's body moves whatever it reads.
        let mut movers = reads.readers;
        movers.extend(kernels.iter().map(|kernel| kernel.function));
        for function in module.functions().iter().filter(|function| movers.contains(&function.id)) {
            let id = rewrite.new_id();
            rewrite.moved.insert(function.id, id);
        }
        rewrite
    }

    fn new_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    fn unique_type(&mut self, op: Op, operands: Vec<u32>) -> Id {
        let key = (op as u16, operands);
        if let Some(&id) = self.types.get(&key) {
            return id;
        }
        let id = self.new_id();
        emit(&mut self.declarations, op, &[&[id], &key.1[..]].concat());
        self.types.insert(key, id);
        id
    }

    /// Adds an instruction that has a value, and gives that.
    fn compute(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.new_id();
        emit(&mut self.functions, op, &[&[ty, id], operands].concat());
        id
    }

    fn copy(&mut self, inst: &Instruction) {
        self.functions.extend(&self.module.words()[inst.offset..inst.end]);
    }

    /// Has a new parameter or result passed as an old one is.
    fn copy_decorations(&mut self, from: Id, to: Id) {
        for decorated in self.module.decorations(from) {
            if PASSING.iter().any(|&kind| kind as u32 == decorated.kind) {
                let operands = [&[to, decorated.kind], decorated.operands].concat();
                emit(&mut self.annotations, Op::Decorate, &operands);
            }
        }
    }

    /// The result's type and the parameters' types.
    fn signature(&self, function: &Function) -> (Id, &'a [Id]) {
        match self.module.ty(function.ty).map(|ty| &ty.kind) {
            Some(TypeKind::Function { result, params }) => (*result, params),
            _ => (0, &[]),
        }
    }

    /// Starts a function that is like an old one, perhaps with the offset after its parameters.
    fn begin(&mut self, like: &Function, id: Id, takes_offset: bool) {
        let (result, params) = self.signature(like);
        let control = self.module.defining(like.id).map_or(0, |header| header.operands[0]);
        let mut ty = like.ty;
        if takes_offset {
            let operands = [&[result], params, &[self.size_type; 3]].concat();
            ty = self.unique_type(Op::TypeFunction, operands);
            self.copy_decorations(like.id, id);
        }
        emit(&mut self.functions, Op::Function, &[result, id, control, ty]);
    }

    fn offset_parameters(&mut self) -> [Id; 3] {
        [(); 3].map(|()| self.compute(Op::FunctionParameter, self.size_type, &[]))
    }

    /// Adds a function that only calls the moved body of another: with its own offset, or zeros.
    fn add_wrapper(&mut self, of: &Function, id: Id, takes_offset: bool) {
        let (result, types) = self.signature(of);
        self.begin(of, id, takes_offset);
        let mut operands = vec![self.moved[&of.id]];
        for (&old, &ty) in of.params.iter().zip(types) {
            let param = self.compute(Op::FunctionParameter, ty, &[]);
            self.copy_decorations(old, param);
            operands.push(param);
        }
        operands.extend(if takes_offset { self.offset_parameters() } else { [self.zero; 3] });
        let label = self.new_id();
        emit(&mut self.functions, Op::Label, &[label]);
        let value = self.compute(Op::FunctionCall, result, &operands);
        match self.module.ty(result).map(|ty| &ty.kind) {
            Some(TypeKind::Void) => emit(&mut self.functions, Op::Return, &[]),
            _ => emit(&mut self.functions, Op::ReturnValue, &[value]),
        }
        emit(&mut self.functions, Op::FunctionEnd, &[]);
    }

    pub fn add_function(&mut self, function: &Function) {
        let module = self.module;
        let Some(header) = module.defining(function.id) else { return };
        let rest = module.instructions_in(header.end..module.words().len());
        let rest = rest.take_while(|inst| inst.op != Some(Op::FunctionEnd));
        let Some(&moved) = self.moved.get(&function.id) else {
            [header].into_iter().chain(rest).for_each(|inst| self.copy(&inst));
            return emit(&mut self.functions, Op::FunctionEnd, &[]);
        };
        self.add_wrapper(function, function.id, false);
        self.begin(function, moved, true);
        let mut offset = None;
        for inst in rest {
            if inst.op == Some(Op::Label) && offset.is_none() {
                offset = Some(self.offset_parameters());
            }
            match offset {
                Some(offset) => self.add_with_offset(&inst, offset),
                None => self.copy(&inst),
            }
        }
        emit(&mut self.functions, Op::FunctionEnd, &[]);
    }

    /// Adds an instruction of a moved body.
    fn add_with_offset(&mut self, inst: &Instruction, offset: [Id; 3]) {
        let (Some(ty), Some(result)) = (inst.ty, inst.result) else { return self.copy(inst) };
        if let (Some(Op::FunctionCall), [callee, arguments @ ..]) = (inst.op, inst.operands)
            && let Some(&moved) = self.moved.get(callee)
        {
            let operands = [&[ty, result, moved], arguments, &offset].concat();
            return emit(&mut self.functions, Op::FunctionCall, &operands);
        }
        let Some(&Read { first, count, component }) = self.loads.get(&result) else {
            return self.copy(inst);
        };
        let loaded = self.compute(Op::Load, ty, inst.operands);
        let is_whole =
            self.module.ty(component).is_some_and(|it| it.kind == TypeKind::Int { bits: 64 });
        let amount = match count {
            1 if is_whole => offset[first],
            1 => self.compute(Op::UConvert, ty, &[offset[first]]),
            _ => self.compute(Op::CompositeConstruct, ty, &offset[first..first + count]),
        };
        emit(&mut self.functions, Op::IAdd, &[ty, result, loaded, amount]);
    }

    pub fn add_variant(&mut self, kernel: &EntryPoint) {
        let module = self.module;
        let (Some(function), Some(entry)) =
            (module.function(kernel.function), module.instruction_at(kernel.offset))
        else {
            return;
        };
        let Ok(([model, _], rest)) = entry.split() else { return };
        let variant = self.new_id();
        self.add_wrapper(function, variant, true);
        let name = literal_string(&(kernel.name.clone() + SUFFIX));
        let variables = skip_string(rest).unwrap_or_default();
        emit(
            &mut self.entry_points,
            Op::EntryPoint,
            &[&[model, variant], &name[..], variables].concat(),
        );
        for mode in module.mode_instructions(kernel.function) {
            let own = self.modes.len();
            self.modes.extend(&module.words()[mode.offset..mode.end]);
            self.modes[own + 1] = variant;
        }
    }

    /// Puts each addition in its section.
    pub fn finish(mut self) -> Vec<u32> {
        let module = self.module;
        let mut words = module.words()[..HEADER_WORDS].to_vec();
        words[BOUND] = self.bound;
        let head = || module.instructions().take_while(|inst| inst.op != Some(Op::Function));
        let int64 = [Capability::Int64 as u32];
        if !head().any(|inst| inst.op == Some(Op::Capability) && inst.operands == int64) {
            emit(&mut words, Op::Capability, &int64);
        }
        let last = |is_it: fn(Op) -> bool| head().filter(|it| it.op.is_some_and(is_it)).last();
        let last_entry = last(|op| op == Op::EntryPoint).map(|inst| inst.offset);
        let last_annotation = last(|op| op.is_annotation()).map(|inst| inst.offset);
        for inst in head() {
            words.extend(&module.words()[inst.offset..inst.end]);
            if Some(inst.offset) == last_entry {
                words.append(&mut self.entry_points);
                words.append(&mut self.modes);
            }
            // Annotations are only copied, so there are none to add to a module without.
            if Some(inst.offset) == last_annotation {
                words.append(&mut self.annotations);
            }
        }
        [words, self.declarations, self.functions].concat()
    }
}
