//! One instruction, viewed in place in a module's words.

use std::sync::LazyLock;

use rspirv::grammar::{self, INSTRUCTION_TABLE, LogicalOperand, OperandKind};
use spirv::{Capability, Op};

use super::Id;
use crate::Error;
use crate::error::{Result, Subject, bail};

/// Opcodes and enumerants from here up are handed out to vendors and extensions.
pub(crate) const FIRST_VENDOR_VALUE: u32 = 4096;

/// An instruction. If its opcode is unknown, all its words but the first count as operands.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// Where it begins, in words from the start of the module.
    pub offset: usize,
    /// Where the next one begins.
    pub end: usize,
    /// The opcode as a number.
    pub opcode: u16,
    /// The opcode, if it is known.
    pub op: Option<Op>,
    /// The type of its result.
    pub ty: Option<Id>,
    /// The id that it defines.
    pub result: Option<Id>,
    /// The words after the result type and the result.
    pub operands: &'a [u32],
}

/// What the specification says an opcode's instructions look like.
#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    pub op: Op,
    pub declares_type: bool,
    has_type: bool,
    has_result: bool,
    /// The operands after the result type and the result.
    pub operands: &'static [LogicalOperand],
    /// Any one of these allows it.
    pub capabilities: &'static [Capability],
}

impl Grammar {
    fn new(entry: &grammar::Instruction<'static>) -> Self {
        let has = |kind| entry.operands.iter().any(|operand| operand.kind == kind);
        let (has_type, has_result) = (has(OperandKind::IdResultType), has(OperandKind::IdResult));
        let operands = &entry.operands[usize::from(has_type) + usize::from(has_result)..];
        let declares_type = has_result && entry.opname.starts_with("Type");
        let capabilities = entry.capabilities;
        Grammar { op: entry.opcode, declares_type, has_type, has_result, operands, capabilities }
    }

    pub fn gives_value(&self) -> bool {
        self.has_type
    }

    #[inline]
    pub fn of(opcode: u32) -> Option<&'static Grammar> {
        // rspirv looks an opcode up by linear search.
        static BY_OPCODE: LazyLock<Vec<Option<Box<Grammar>>>> = LazyLock::new(|| {
            let mut table = Vec::new();
            // Compilers write this one without the result that the grammar gives it.
            let disputed = Op::CompositeConstructContinuedINTEL;
            for entry in INSTRUCTION_TABLE.iter().filter(|entry| entry.opcode != disputed) {
                let index = entry.opcode as usize;
                table.resize(table.len().max(index + 1), None);
                table[index] = Some(Box::new(Grammar::new(entry)));
            }
            table
        });
        BY_OPCODE.get(opcode as usize)?.as_deref()
    }
}

impl<'a> Instruction<'a> {
    /// The instruction that begins at `offset`, which must be inside `words`.
    #[inline]
    pub(crate) fn decode(words: &'a [u32], offset: usize) -> Result<Self> {
        let (count, opcode) = ((words[offset] >> 16) as usize, words[offset] as u16);
        let fail = |text| Error::malformed(text).about(Subject::Instruction { opcode, offset });
        let end = offset + count;
        let mut operands = words.get(offset + 1..end).ok_or_else(|| {
            fail(if count == 0 { "has a length of 0" } else { "runs past the end of the module" })
        })?;
        let grammar = Grammar::of(opcode.into());
        let mut take = |present| match present {
            true => operands.split_off_first().copied().map(Some).ok_or_else(|| fail(TOO_FEW)),
            false => Ok(None),
        };
        let ty = take(grammar.is_some_and(|grammar| grammar.has_type))?;
        let result = take(grammar.is_some_and(|grammar| grammar.has_result))?;
        let op = grammar.map(|grammar| grammar.op);
        Ok(Instruction { offset, end, opcode, op, ty, result, operands })
    }

    /// Whether the instruction is known and belongs to SPIR-V itself, not to an extension.
    pub fn is_core(&self) -> bool {
        self.op.is_some() && u32::from(self.opcode) < FIRST_VENDOR_VALUE
    }

    /// The first `N` operands, and the rest.
    pub fn split<const N: usize>(&self) -> Result<([u32; N], &'a [u32])> {
        split(self.operands)
    }

    /// The first `N` operands.
    pub fn first<const N: usize>(&self) -> Result<[u32; N]> {
        self.split().map(|(first, _)| first)
    }
}

const TOO_FEW: &str = "has too few operands";

/// The first `N` of some operands, and the rest.
#[inline]
pub(crate) fn split<const N: usize>(operands: &[u32]) -> Result<([u32; N], &[u32])> {
    let (first, rest) = operands.split_first_chunk().ok_or_else(|| Error::malformed(TOO_FEW))?;
    Ok((*first, rest))
}

/// The operands after the string that `operands` begin with.
pub(crate) fn skip_string(operands: &[u32]) -> Result<&[u32]> {
    let Some(last) = operands.iter().position(|word| word.to_le_bytes().contains(&0)) else {
        bail!("has a string with no end")
    };
    Ok(&operands[last + 1..])
}

/// The string that `operands` begin with, and the operands after it.
pub fn string(operands: &[u32]) -> Result<(String, &[u32])> {
    let rest = skip_string(operands)?;
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    let Ok(text) = String::from_utf8(bytes.collect()) else {
        bail!("has a name that is not UTF-8")
    };
    Ok((text, rest))
}

/// The operands that stand for a string.
pub(crate) fn literal_string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect()
}

/// Adds an instruction to a module's words.
pub(crate) fn emit(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | op as u32);
    words.extend(operands);
}
