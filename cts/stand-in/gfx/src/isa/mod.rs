//! What the instructions do. The two instruction sets share most, often under two names.

mod address;
mod atomic;
mod compare;
mod control;
mod scalar;
mod simd;
mod transfer;
mod vector;

pub use self::control::Exit;
pub use self::simd::is_supported_by_cpu;
use crate::memory::Memory;
use crate::syntax::Instruction;
use crate::wave::Wave;
use crate::{Cause, System};

/// An instruction, ready to run. It may use any VGPR that the instruction names.
pub type Op = Box<dyn Fn(&mut Wave, &mut ComputeUnit) -> Result<(), Box<Cause>> + Send + Sync>;

pub enum Decoded {
    /// It only concerns timing, which is not modelled.
    Nothing,
    Op(Op),
    Exit(Exit),
}

/// What waves run on.
pub struct ComputeUnit<'a> {
    pub memory: Memory<'a>,
    latches: Box<vector::Latches>,
}

impl<'a> ComputeUnit<'a> {
    pub fn new(system: &'a dyn System) -> Self {
        Self { memory: Memory::new(system), latches: Box::default() }
    }
}

/// `None` unless the instruction is understood, with all of its operands and modifiers. `next` is
/// the address after it.
pub fn decode(it: &mut Instruction, next: u64) -> Option<Decoded> {
    let decoded = control::decode(it, next).or_else(|| {
        let op = match it.mnemonic.split_once('_')? {
            ("s", name) if name.starts_with("load_") => transfer::scalar_load(it, name),
            ("s", name) => scalar::decode(it, name),
            ("v", name) => vector::decode(it, name),
            ("ds", name) if name.contains("permute") => vector::decode(it, name),
            (space, name) => transfer::decode(it, space, name),
        };
        op.map(Decoded::Op)
    });
    decoded.filter(|_| it.is_used_up())
}

/// An instruction that only changes registers.
fn op(work: impl Fn(&mut Wave) + Send + Sync + 'static) -> Op {
    Box::new(move |wave, _| {
        work(wave);
        Ok(())
    })
}
