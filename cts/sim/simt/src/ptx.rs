//! Replaces inline PTX, one instruction to a statement, with calls into the shim.

use crate::{Dialect, tokens::Tokens};
use std::ops::Range;

/// An instruction, the constraints of its operands, and its function in `__sim::ptx`.
const INSTRUCTIONS: [(&str, &str, &str); 6] = [
    ("cvt.f32.f16 %0, %1;", "=f h", "widen_half"),
    ("cvt.rn.f16.f32 %0, %1;", "=h f", "round_to_half"),
    ("cvt.rn.f16.f64 %0, %1;", "=h d", "round_to_half"),
    ("mov.u32 %0, %%laneid;", "=r", "lane"),
    ("mov.u32 %0, %%envreg1;", "=r", "workspace<32>"),
    ("mov.u32 %0, %%envreg2;", "=r", "workspace<0>"),
];

/// The call that does what an `asm` statement does, given the tokens between its parentheses.
///
/// # Errors
/// A line for the log, if the table lacks it.
pub fn replace(tokens: &Tokens, inside: Range<usize>, dialect: Dialect) -> Result<String, String> {
    let unquoted = |index| tokens.at(index).trim_matches('"');
    let mut sections = tokens.split(inside, ":").into_iter();
    let text: String = sections.next().into_iter().flatten().map(unquoted).collect();
    let operands = sections.take(2).flat_map(|section| tokens.split(section, ","));
    let (constraints, operands): (Vec<_>, Vec<_>) = operands
        .filter(|operand| !operand.is_empty())
        .map(|operand| (unquoted(operand.start), tokens.line(operand.start + 1..operand.end)))
        .unzip();
    let constraints = constraints.join(" ");
    let is_it = |known: &str| known.split_whitespace().eq(text.split_whitespace());
    match INSTRUCTIONS.iter().find(|known| is_it(known.0) && known.1 == constraints) {
        Some((.., function)) if dialect == Dialect::Cuda => {
            Ok(format!("__sim::ptx::{function}({})", operands.join(", ")))
        }
        _ => Err(format!("error: the simulation lacks the assembly `{text}` ({constraints})")),
    }
}
