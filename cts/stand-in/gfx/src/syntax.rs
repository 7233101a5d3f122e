//! AMD's assembly language, as its disassembler prints it.

use std::collections::VecDeque;

use crate::value::{Half, Kind, Number, Value};
use crate::wave::{EXEC, FIRST_AGPR, M0, NULL, Scalar, VCC};
use crate::{Arch, GROUP_APERTURE_HI, PRIVATE_APERTURE_HI};

/// One instruction. Decoding takes its operands and modifiers out, and must leave none.
#[derive(Clone)]
pub struct Instruction<'a> {
    pub arch: Arch,
    /// Without the suffix that only names the encoding.
    pub mnemonic: &'a str,
    pub operands: VecDeque<&'a str>,
    modifiers: Vec<&'a str>,
    /// The second half of a dual-issue instruction.
    pub dual: Option<Box<Self>>,
}

/// Where an operand's value is.
#[derive(Clone, Copy)]
pub enum Place {
    /// In this VGPR, and the next if it has 64 bits.
    Vector(usize),
    Scalar(Scalar),
}

impl<'a> Instruction<'a> {
    pub fn parse(arch: Arch, text: &'a str) -> Self {
        if let Some((first, second)) = text.split_once(" :: ") {
            let dual = Some(Box::new(Self::parse(arch, second)));
            return Self { dual, ..Self::parse(arch, first) };
        }
        let (mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
        let strip = |name: &'a str, suffix| name.strip_suffix(suffix).unwrap_or(name);
        let mnemonic = ["_dpp", "_sdwa", "_e32", "_e64"].into_iter().fold(mnemonic, strip);
        let mut operands = VecDeque::from_iter(rest.split(", "));
        let mut words = operands.pop_back().unwrap_or_default().split_whitespace();
        operands.extend(words.next());
        Self { arch, mnemonic, operands, modifiers: words.collect(), dual: None }
    }

    /// One more than the highest VGPR that it names.
    pub fn vgprs(&self) -> usize {
        let own = self.operands.iter().filter_map(|it| vgpr_range(Decorated::parse(it).operand));
        own.map(|(_, last)| last + 1).chain(self.dual.iter().map(|it| it.vgprs())).fold(0, Ord::max)
    }

    pub fn is_used_up(&self) -> bool {
        self.operands.is_empty() && self.modifiers.is_empty() && self.dual.is_none()
    }

    /// Takes everything, for an instruction whose operands make no difference here.
    pub fn ignore_rest(&mut self) {
        self.operands.clear();
        self.modifiers.clear();
    }

    pub fn operand(&mut self) -> Option<&'a str> {
        self.operands.pop_front()
    }

    pub fn vgpr(&mut self) -> Option<usize> {
        vgpr(self.operand()?)
    }

    pub fn sgpr(&mut self) -> Option<u8> {
        sgpr(self.operand()?)
    }

    pub fn scalar(&mut self, kind: Kind) -> Option<Scalar> {
        scalar(self.operand()?, kind)
    }

    /// Takes the next operand if it is `off`.
    pub fn is_off(&mut self) -> bool {
        self.operands.pop_front_if(|it| *it == "off").is_some()
    }

    /// Takes a modifier such as `clamp`.
    pub fn flag(&mut self, name: &str) -> bool {
        let found = self.modifiers.iter().position(|it| *it == name);
        found.map(|at| self.modifiers.remove(at)).is_some()
    }

    /// Takes a modifier such as `dst_sel:WORD_1`.
    pub fn setting(&mut self, name: &str) -> Option<&'a str> {
        let value = |it: &'a str| it.strip_prefix(name)?.strip_prefix(':');
        let at = self.modifiers.iter().position(|it| value(it).is_some())?;
        value(self.modifiers.remove(at))
    }

    /// Takes a modifier such as `offset:16`.
    pub fn number(&mut self, name: &str) -> Option<i64> {
        integer(self.setting(name)?)
    }

    /// Takes a modifier such as `quad_perm:[1,0,3,2]`.
    pub fn list(&mut self, name: &str) -> Option<Vec<usize>> {
        self.setting(name)?.trim_matches(['[', ']']).split(',').map(|it| it.parse().ok()).collect()
    }

    /// Takes a modifier such as `op_sel:[0,1]`, as a mask with the first in bit 0.
    pub fn bits(&mut self, name: &str) -> Option<usize> {
        Some(self.list(name)?.iter().rfold(0, |mask, bit| mask << 1 | bit))
    }
}

/// An operand with what is written round it, as in `-|v1|`.
pub struct Decorated<'a> {
    pub operand: &'a str,
    pub is_negated: bool,
    pub is_absolute: bool,
    pub is_sign_extended: bool,
    /// Newer disassemblers name the halves of a VGPR `v1.l` and `v1.h`.
    pub is_high_half: bool,
}

impl<'a> Decorated<'a> {
    pub fn parse(mut operand: &'a str) -> Self {
        let is_number = operand.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit());
        let mut strip = |before, after| {
            let inner = operand.strip_prefix(before).and_then(|it| it.strip_suffix(after));
            inner.map(|inner| operand = inner).is_some()
        };
        let is_negated = !is_number && (strip("-", "") || strip("neg(", ")"));
        let is_absolute = strip("|", "|");
        let is_sign_extended = strip("sext(", ")");
        let is_high_half = !strip("", ".l") && strip("", ".h");
        Self { operand, is_negated, is_absolute, is_sign_extended, is_high_half }
    }
}

pub fn place(text: &str, kind: Kind) -> Option<Place> {
    vgpr(text).map(Place::Vector).or_else(|| scalar(text, kind).map(Place::Scalar))
}

pub fn integer(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    Some((magnitude.ok()? as i64).wrapping_mul(sign))
}

fn vgpr(text: &str) -> Option<usize> {
    vgpr_range(text).map(|(first, _)| first)
}

fn vgpr_range(text: &str) -> Option<(usize, usize)> {
    let (base, numbers) = match text.split_at_checked(1)? {
        ("v", numbers) => (0, numbers),
        ("a", numbers) => (FIRST_AGPR, numbers),
        _ => return None,
    };
    range(numbers).map(|(first, last)| (base + usize::from(first), base + usize::from(last)))
}

/// `3` or `[4:7]`.
fn range(text: &str) -> Option<(u8, u8)> {
    let (first, last) = text.trim_matches(['[', ']']).split_once(':').unwrap_or((text, text));
    Some((first.parse().ok()?, last.parse().ok()?))
}

fn sgpr(text: &str) -> Option<u8> {
    Some(match text {
        "vcc" | "vcc_lo" => VCC,
        "vcc_hi" => VCC + 1,
        "m0" => M0,
        "exec" | "exec_lo" => EXEC,
        "exec_hi" => EXEC + 1,
        "null" => NULL,
        _ => range(text.strip_prefix('s')?)?.0,
    })
}

fn scalar(text: &str, kind: Kind) -> Option<Scalar> {
    let bits = match text {
        "null" => 0,
        "src_shared_base" => u64::from(GROUP_APERTURE_HI) << 32,
        "src_private_base" => u64::from(PRIVATE_APERTURE_HI) << 32,
        _ => return sgpr(text).map(Scalar::Sgpr).or_else(|| constant(text, kind)),
    };
    Some(Scalar::Constant(bits))
}

/// An inline constant is printed in decimal, and a literal of 32 bits in hexadecimal.
fn constant(text: &str, kind: Kind) -> Option<Scalar> {
    /// The printed `0.15915494309189532` is this. Its neighbour is nearer to 1 / 2π.
    const INVERSE_TAU: u64 = 0x3fc4_5f30_6dc9_c882;
    let is_literal = text.starts_with("0x");
    Some(Scalar::Constant(match (integer(text), kind) {
        (Some(bits), Kind::F64) if is_literal && bits >> 32 == 0 => (bits as u64) << 32,
        (Some(bits), Kind::I64) if is_literal => bits as i32 as u64,
        (Some(bits), _) => bits as u64,
        (None, Kind::F16) => Half::narrow(text.parse().ok()?).bits(),
        (None, _) if kind.is_wide() && text.starts_with("0.159") => INVERSE_TAU,
        (None, _) if kind.is_wide() => text.parse::<f64>().ok()?.bits(),
        (None, _) => text.parse::<f32>().ok()?.bits(),
    }))
}
