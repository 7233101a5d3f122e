//! A loaded code object, decoded one basic block at a time.

use std::ops::Range;
use std::sync::OnceLock;

use crate::isa::{self, Decoded, Exit, Op};
use crate::launch::Launch;
use crate::syntax::Instruction;
use crate::{Arch, Cause, Dispatch, Fault, System, comgr, scheduler};

const LONGEST_INSTRUCTION: u64 = 20;

/// A loaded code object. It keeps each instruction from when it is first run.
pub struct Code {
    arch: Arch,
    image: Range<u64>,
    /// The block that starts at each word.
    blocks: Box<[OnceLock<Box<Block>>]>,
}

/// Instructions that run one after the other.
pub(crate) struct Block {
    pub steps: Vec<Step>,
    /// How many VGPRs a wave needs for them.
    pub vgprs: usize,
    pub exit: Exit,
    /// The address of the last instruction, which `exit` stands for.
    pub last: u64,
    /// The address after it.
    pub next: u64,
}

pub(crate) struct Step {
    pub op: Op,
    pub address: u64,
}

impl Code {
    /// Takes the addresses that the code object's segments were loaded at.
    pub fn new(arch: Arch, image: Range<u64>) -> Self {
        let words = image.end.saturating_sub(image.start) / 4;
        Self { arch, image, blocks: (0..words).map(|_| OnceLock::new()).collect() }
    }

    /// Runs a kernel of this code object to its end. Many threads may do so at once.
    ///
    /// # Safety
    ///
    /// The image, the packet, and each region that `system` gives must be mapped in this process
    /// for as long as the kernel uses them.
    pub unsafe fn run(&self, dispatch: &Dispatch, system: &dyn System) -> Result<(), Fault> {
        // SAFETY: the caller has the packet, the image and the regions mapped.
        let launch = unsafe { Launch::read(self.arch, dispatch, &self.image, system) };
        let launch = launch.map_err(|cause| self.fault(cause, self.image.end))?;
        scheduler::run(self, &launch, system)
    }

    /// The block that starts at `address`, if that is a word of the image.
    #[inline]
    pub(crate) fn block(&self, address: u64) -> Option<&Block> {
        let offset = address.wrapping_sub(self.image.start);
        let block = self.blocks.get(offset as usize / 4).filter(|_| offset.is_multiple_of(4))?;
        Some(block.get_or_init(|| Box::new(self.decode(address))))
    }

    /// Names the instruction at `address`.
    pub(crate) fn fault(&self, cause: Cause, address: u64) -> Fault {
        let instruction = self.disassemble(address).map(|(text, _)| text).unwrap_or_default();
        Fault { cause, offset: address.wrapping_sub(self.image.start), instruction }
    }

    fn decode(&self, start: u64) -> Block {
        let mut steps = Vec::new();
        let mut vgprs = 0;
        let mut next = start;
        loop {
            let address = next;
            let decoded = self.disassemble(address).and_then(|(text, size)| {
                next += size;
                let mut instruction = Instruction::parse(self.arch, &text);
                vgprs = vgprs.max(instruction.vgprs());
                isa::decode(&mut instruction, next)
                    .ok_or_else(|| Cause::Unsupported("this instruction".into()))
            });
            match decoded.unwrap_or_else(|cause| Decoded::Exit(Exit::Fault(cause))) {
                Decoded::Nothing => {}
                Decoded::Op(op) => steps.push(Step { op, address }),
                Decoded::Exit(exit) => return Block { steps, vgprs, exit, last: address, next },
            }
        }
    }

    fn disassemble(&self, address: u64) -> Result<(String, u64), Cause> {
        if !self.image.contains(&address) {
            return Err(Cause::Undefined("the kernel ran out of its code object".into()));
        }
        let size = LONGEST_INSTRUCTION.min(self.image.end - address);
        // SAFETY: the bytes are in the image, which is mapped during `run`, the only way here.
        let bytes = unsafe { std::slice::from_raw_parts(address as *const u8, size as usize) };
        comgr::disassemble(self.arch, bytes)
    }
}
